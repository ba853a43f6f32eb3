//! Writes the build of an exported module, and the files that people read.

use super::libraries::Library;
use super::{ExportedFiles, path_from};
use crate::jvm::jar;
use crate::jvm::project::{Module, Project};
use crate::system::text::markdown_code;
use crate::system::{errors, files};
use anyhow::Result;
use askama::Template;
use std::path::{Path, PathBuf};

/// Holds what the build of one exported module needs. Its paths lead from the exported module's folder.
pub struct ModuleBuild<'a> {
    pub module: &'a Module,
    pub folder: PathBuf,
    is_gradle: bool,
    /// This is a name that both build tools take.
    name: String,
    root: String,
    /// This leads from the project's root to the module whose tests are called.
    module_in_project: String,
    /// These are in the order of the class path.
    class_folders: Vec<String>,
    /// Each library comes with its jar on this machine.
    pub libraries: Vec<(PathBuf, Library)>,
    /// These jars are in the project's own folders.
    own_jars: Vec<String>,
    jmh_version: String,
}

#[derive(Template)]
#[template(path = "export/pom.xml")]
struct Pom<'a> {
    build: &'a ModuleBuild<'a>,
}

#[derive(Template)]
#[template(path = "export/modules.pom.xml")]
struct PomOfModules<'a> {
    builds: &'a [ModuleBuild<'a>],
}

#[derive(Template)]
#[template(path = "export/build.gradle", escape = "none")]
struct GradleScript<'a> {
    build: &'a ModuleBuild<'a>,
}

#[derive(Template)]
#[template(path = "export/README.md", escape = "none")]
struct Readme {
    build_command: &'static str,
    property_flag: &'static str,
    /// Each is a folder as seen from the exported one, and the command to run there.
    runs: Vec<(String, String)>,
    /// These system properties and environment variables have values that are not exported.
    unset: Vec<String>,
}

impl<'a> ModuleBuild<'a> {
    pub fn new(project: &Project, module: &'a Module, folder: &Path) -> Result<ModuleBuild<'a>> {
        let (mut class_folders, mut libraries, mut own_jars) = (Vec::new(), Vec::new(), Vec::new());
        for entry in project.with_folders_for_jars(module).benchmark_classpath() {
            match Library::of_jar(&entry) {
                _ if !entry.is_file() => class_folders.push(path_from(folder, &entry)?),
                Some(library) => libraries.push((entry, library)),
                None if entry.starts_with(&project.root) => own_jars.push(path_from(folder, &entry)?),
                None => {
                    return Err(errors::failed(
                        format!(
                            "the tests need {}, which is neither in the project nor from a repository",
                            entry.display()
                        ),
                        "Make it a dependency of the build, or move it into the project.",
                    ));
                }
            }
        }
        let jmh = libraries.iter().find(|(_, library)| library.artifact == "jmh-core").ok_or_else(|| {
            errors::wrong_input("JMH is not from a repository, so no build could name it", "Leave out --jars.")
        })?;
        let name = module.name.replace(|c: char| !c.is_ascii_alphanumeric(), "-") + "-benchmarks";
        let build = ModuleBuild {
            module,
            folder: folder.into(),
            is_gradle: is_gradle(project),
            name,
            root: path_from(folder, &project.root)?,
            module_in_project: path_from(&project.root, &module.folder)?,
            jmh_version: jmh.1.version.clone(),
            class_folders,
            libraries,
            own_jars,
        };
        // Maven has no way to keep such text from being read as a property.
        match build.class_folders.iter().chain(&build.own_jars).find(|path| path.contains("${")) {
            Some(path) => Err(errors::wrong_input(format!("the path {path} has `${{` in it"), "Rename that folder.")),
            None => Ok(build),
        }
    }

    pub fn files(&self) -> Result<ExportedFiles> {
        Ok(match self.is_gradle {
            true => [("build.gradle".into(), GradleScript { build: self }.render()? + "\n")].into(),
            false => [("pom.xml".into(), Pom { build: self }.render()? + "\n")].into(),
        })
    }

    fn jmh_generator(&self) -> String {
        format!("org.openjdk.jmh:jmh-generator-annprocess:{}", self.jmh_version)
    }

    /// Gives the class path of `target/benchmarks.jar`, in the form of a manifest.
    fn manifest_class_path(&self) -> String {
        let own = self.own_jars.iter().map(|path| jar::escaped_in_manifest(&format!("../{path}")));
        Vec::from_iter(["classes/".to_owned()].into_iter().chain(own)).join(" ")
    }
}

fn is_gradle(project: &Project) -> bool {
    project.tool.starts_with("gradle")
}

/// Writes any text as a string of Groovy.
fn groovy(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n"))
}

/// Gives the files at the top of the exported folder that belong to no single module.
pub fn for_whole_folder(project: &Project, folder: &Path, builds: &[ModuleBuild]) -> Result<ExportedFiles> {
    let run = |build: &ModuleBuild| {
        let jar = path_from(&build.module.working_folder, &build.folder.join("target/benchmarks.jar"))?;
        anyhow::Ok((path_from(folder, &build.module.working_folder)?, format!("java -jar {}", shlex::try_quote(&jar)?)))
    };
    let unset = builds.iter().flat_map(|build| {
        let arguments = build.module.public_and_private_args().1;
        let properties =
            arguments.into_iter().map(|argument| argument.split('=').next().unwrap_or_default().to_owned());
        properties.chain(build.module.environment.keys().cloned())
    });
    let readme = Readme {
        build_command: if is_gradle(project) { "gradle build" } else { "mvn package" },
        property_flag: if is_gradle(project) { "-P" } else { "-D" },
        runs: builds.iter().map(run).collect::<Result<_>>()?,
        unset: Vec::from_iter(std::collections::BTreeSet::from_iter(unset)),
    };
    let ignored = if is_gradle(project) { "target/\nbuild/\n.gradle/\n" } else { "target/\n" };
    let mut all =
        ExportedFiles::from([("README.md".into(), readme.render()? + "\n"), (".gitignore".into(), ignored.into())]);
    let nested = builds.iter().filter(|build| build.folder != folder);
    if is_gradle(project) {
        let includes = nested.map(|build| format!("include {}\n", groovy(&files::file_name(&build.folder))));
        all.insert(
            "settings.gradle".into(),
            format!("rootProject.name = 'jmh-benchmarks'\n{}", includes.collect::<String>()),
        );
    } else if nested.count() > 0 {
        all.insert("pom.xml".into(), PomOfModules { builds }.render()? + "\n");
    }
    Ok(all)
}
