//! Describes and compiles a project without running a build tool. The modules are declared in `jmhmin.toml`, in build
//! files that are only read, or in a normalised project's `build.properties`.

pub mod compile;
mod gradle_script;
pub mod jars;
mod normalised;
mod pom;
mod reactor;
pub mod repository;
pub mod xml;

pub use compile::java_files;

use super::workspace::Workspace;
use super::{model, surefire, tool_jars};
use crate::jvm::jdk::Jdk;
use crate::jvm::project::surefire::SurefireExecution;
use crate::jvm::project::{BuildFilter, JavacSettings, Module, Project};
use crate::settings::{BuildTool, DeclaredModule};
use crate::system::{errors, files};
use anyhow::Result;
use compile::ModuleCompiler;
use repository::{Dependencies, Repository};
use std::path::PathBuf;

/// Holds a module as it is declared, before its class path is resolved.
#[derive(Default)]
struct UnresolvedModule {
    declared: DeclaredModule,
    dependencies: Dependencies,
    /// The build tool puts the production classes and the test classes here. They are used if they are up to date.
    class_folders: Option<[PathBuf; 2]>,
    surefire: Vec<SurefireExecution>,
}

/// Reads the modules, resolves their jars, and compiles whatever has no up-to-date classes.
pub fn describe(workspace: &Workspace) -> Result<Project> {
    if workspace.is_normalised() {
        return normalised::describe(workspace);
    }
    let mut repository = Repository::new(workspace)?;
    let (mut project, modules) = read(workspace, &mut repository)?;
    for unresolved in in_build_order(modules)? {
        let module = compile_module(workspace, &mut repository, &mut project, unresolved)?;
        project.modules.push(module);
    }
    project.gaps.sort();
    project.gaps.dedup();
    Ok(project)
}

/// Gives the modules' folders and filters. Nothing is compiled, so only a module that is up to date has classes.
pub fn outline(workspace: &Workspace) -> Result<Project> {
    if workspace.is_normalised() {
        return normalised::outline(workspace);
    }
    let (mut project, modules) = read(workspace, &mut Repository::new(workspace)?)?;
    for unresolved in &modules {
        let mut module = unresolved.to_module(workspace);
        module.build_folder = match workspace.tool {
            Some(BuildTool::Maven) => module.folder.join("target"),
            Some(BuildTool::Gradle) => module.folder.join("build"),
            None => module.build_folder,
        };
        surefire::apply(&mut module, &mut project.warnings)?;
        project.modules.push(module);
    }
    Ok(Project { root: workspace.root.clone(), ..project })
}

fn read(workspace: &Workspace, repository: &mut Repository) -> Result<(Project, Vec<UnresolvedModule>)> {
    let mut project = Project { format: model::FORMAT, ..Default::default() };
    let modules = match workspace.tool {
        Some(BuildTool::Maven) => reactor::read(workspace, repository, &mut project)?,
        Some(BuildTool::Gradle) => gradle_script::read(workspace, &mut project)?,
        None => read_declared_modules(workspace, &mut project)?,
    };
    Ok((project, modules))
}

/// Reads and checks each `[[module]]` of `jmhmin.toml`.
fn read_declared_modules(workspace: &Workspace, project: &mut Project) -> Result<Vec<UnresolvedModule>> {
    project.tool = "jmhmin.toml".into();
    let read_module = |declared: &DeclaredModule| {
        let folder = files::with_native_separators(&workspace.root.join(&declared.folder));
        let named = [
            &declared.sources,
            &declared.test_sources,
            &declared.benchmark_sources,
            &declared.resources,
            &declared.test_resources,
        ]
        .into_iter()
        .flatten()
        .flatten();
        let mut named = named.chain(&declared.classes).chain(&declared.test_classes).chain([&declared.working_folder]);
        if let Some(missing) = named.find(|path| !folder.join(path).is_dir()) {
            let cause = format!("jmhmin.toml names {}, which is not a folder", folder.join(missing).display());
            return Err(errors::wrong_input(cause, "Paths in a [[module]] are relative to its `folder`."));
        }
        let name = declared.name.clone().unwrap_or_else(|| files::file_name(&folder));
        if name.contains(['/', '\\', ':']) || name.trim_matches('.').is_empty() {
            return Err(errors::wrong_input(
                format!("`{name}` can't be a module's name, which also names a folder"),
                "Choose a plain word.",
            ));
        }
        let dependencies = Dependencies::parse(&declared.dependencies)?;
        Ok(UnresolvedModule {
            declared: DeclaredModule { name: Some(name), folder, ..declared.clone() },
            dependencies,
            ..Default::default()
        })
    };
    workspace.settings_file.modules.iter().map(read_module).collect()
}

fn in_build_order(mut modules: Vec<UnresolvedModule>) -> Result<Vec<UnresolvedModule>> {
    let mut ordered: Vec<UnresolvedModule> = Vec::new();
    while !modules.is_empty() {
        let ready = |unresolved: &UnresolvedModule| {
            unresolved
                .declared
                .depends_on
                .iter()
                .all(|name| ordered.iter().any(|done| done.declared.name.as_ref() == Some(name)))
        };
        let Some(next) = modules.iter().position(ready) else {
            let DeclaredModule { name, depends_on, .. } = &modules[0].declared;
            return Err(errors::wrong_input(
                format!(
                    "the module {} depends on {}: one of those is unknown, or they form a cycle",
                    name.as_deref().unwrap_or(""),
                    depends_on.join(", ")
                ),
                "Correct `depends-on`.",
            ));
        };
        ordered.push(modules.remove(next));
    }
    Ok(ordered)
}

impl UnresolvedModule {
    /// Gives the module without its JDK and class path.
    fn to_module(&self, workspace: &Workspace) -> Module {
        let declared = self.declared.clone();
        let mut jvm_args = declared.jvm_args;
        if self.surefire.is_empty() {
            jvm_args.insert(0, "-ea".into());
        }
        jvm_args.extend(declared.properties.iter().map(|(key, value)| format!("-D{key}={value}")));
        let patterns = surefire::filter_from_patterns(&declared.includes, &declared.excludes);
        let mut module = Module {
            build_folder: workspace.out.root().into(),
            sources: self.paths_or_default(&declared.sources, "src/main/java"),
            test_sources: self.paths_or_default(&declared.test_sources, "src/test/java"),
            benchmark_sources: self.paths_or_default(&declared.benchmark_sources, "src/jmh/java"),
            resources: self.resources().concat(),
            classes: self.absolute_paths(&declared.classes),
            test_classes: self.absolute_paths(&declared.test_classes),
            encoding: declared.encoding,
            release: declared.release.map(|release| release.as_str().map_or_else(|| release.to_string(), String::from)),
            working_folder: declared.working_folder,
            jvm_args,
            environment: declared.environment,
            filter: BuildFilter {
                include_tags: declared.include_tags,
                exclude_tags: declared.exclude_tags,
                ..patterns
            },
            surefire: self.surefire.clone(),
            name: declared.name.unwrap_or_default(),
            folder: declared.folder,
            ..Default::default()
        };
        let release =
            module.release.iter().flat_map(|release| ["--release".into(), release.trim_start_matches("1.").into()]);
        module.main_javac =
            JavacSettings { options: release.chain(declared.compiler_args).collect(), classpath: Vec::new() };
        module.test_javac = module.main_javac.clone();
        if let Some([main, test]) =
            self.class_folders.clone().filter(|class_folders| compile::is_up_to_date(class_folders, &module))
        {
            (module.classes, module.test_classes) = (vec![main], vec![test]);
        }
        module
    }

    /// Gives the resource folders of the production code, and those of the tests.
    fn resources(&self) -> [Vec<PathBuf>; 2] {
        let DeclaredModule { resources, test_resources, .. } = &self.declared;
        [
            self.paths_or_default(resources, "src/main/resources"),
            self.paths_or_default(test_resources, "src/test/resources"),
        ]
    }

    fn paths_or_default(&self, paths: &Option<Vec<PathBuf>>, default: &str) -> Vec<PathBuf> {
        self.absolute_paths(paths.as_deref().unwrap_or(&[default.into()]))
    }

    fn absolute_paths(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        paths.iter().map(|path| files::with_native_separators(&self.declared.folder.join(path))).collect()
    }
}

/// Resolves the module's class path and compiles it. The modules that it depends on must already be in `project`.
fn compile_module(
    workspace: &Workspace,
    repository: &mut Repository,
    project: &mut Project,
    unresolved: UnresolvedModule,
) -> Result<Module> {
    let (declared, mut module) = (&unresolved.declared, unresolved.to_module(workspace));
    let mut libraries = jars::expand_patterns(&module.folder, &declared.classpath)?;
    libraries.extend(jars::resolve_dependencies(workspace, repository, &unresolved.dependencies, &mut project.gaps)?);
    for other in project.modules.iter().filter(|other| declared.depends_on.contains(&other.name)) {
        // The entries before its production classes belong to its tests.
        let shared = other.classpath.iter().skip_while(|entry| !other.classes.contains(entry));
        libraries.extend(shared.filter(|entry| !libraries.contains(entry)).cloned().collect::<Vec<_>>());
    }
    let jdk = declared.jdk.as_ref().map(|jdk| module.folder.join(jdk));
    module.jdk = Jdk::find(jdk.as_deref().or(workspace.build.jdk.as_deref()))?;
    let compiler = ModuleCompiler { workspace, arguments: &declared.compiler_args, gaps: &project.gaps };
    compiler.compile_main_and_tests(&mut module, &libraries)?;
    let [main_resources, test_resources] = unresolved.resources();
    module.classpath =
        [&module.test_classes[..], &test_resources, &module.classes, &main_resources, &libraries].concat();
    module.tools = match &workspace.build.jars {
        Some(folder) => tool_jars::read_folder(folder)?,
        None => tool_jars::resolve(workspace, repository, &module)?,
    };
    compiler.compile_benchmarks(&mut module)?;
    // A new jar in a folder that a wildcard names must be noticed.
    project
        .build_files
        .extend(declared.classpath.iter().filter_map(|entry| Some(module.folder.join(entry.split_once("/*")?.0))));
    Ok(module)
}
