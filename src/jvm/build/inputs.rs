//! Lists what a build depends on, and gives the checksum that tells whether the build must run again.

use super::gradle_inputs;
use super::origin::{GRADLE_FILES, ModelOrigin};
use super::workspace::Workspace;
use crate::jvm::jdk::Jdk;
use crate::jvm::project::Project;
use crate::jvm::{embedded, layout};
use crate::settings::BuildSettings;
use crate::system::files;
use anyhow::Result;
use std::path::PathBuf;

/// These paths below the root affect a build, although the build does not name them.
const BUILD_INPUTS: [&str; 4] = [".mvn", "gradle", "gradle.properties", "build-logic/src"];

/// Lists the files and folders that people edit, as opposed to those that the build writes.
pub fn list(workspace: &Workspace, project: &Project) -> Vec<PathBuf> {
    let mut inputs = project.build_files.clone();
    inputs.extend(BUILD_INPUTS.iter().chain(&GRADLE_FILES).map(|name| workspace.root.join(name)));
    inputs.extend(workspace.build.settings.iter().chain(&workspace.build.extra_tests).cloned());
    let other_builds = project.included_builds.iter().cloned().chain([workspace.root.join("buildSrc")]);
    inputs.extend(other_builds.flat_map(|folder| gradle_inputs::list_other_build(&folder)));
    inputs.extend(project.unbuilt.iter().map(|folder| folder.join("src")));
    // A folder of normalised projects may have gained one.
    inputs.extend(layout::find_projects(&workspace.root).iter().map(|folder| folder.join(layout::PROPERTIES_FILE)));
    for module in &project.modules {
        let folders =
            module.sources.iter().chain(&module.test_sources).chain(&module.benchmark_sources).chain(&module.resources);
        // Poms often name the whole module as a resource folder, to include its licence.
        let is_mixed =
            |folder: &PathBuf| workspace.out.root().starts_with(folder) || module.build_folder.starts_with(folder);
        let own = |folder: &&PathBuf| !folder.starts_with(&module.build_folder) && !is_mixed(folder);
        let src = module.folder.join("src");
        inputs.extend(folders.filter(own).filter(|folder| !folder.starts_with(&src)).cloned());
        let holds_output = module.sources.iter().chain(&module.test_sources).filter(|folder| is_mixed(folder));
        inputs.extend(holds_output.flat_map(|f| files::under(f)).filter(|file| {
            !file.starts_with(workspace.out.root())
                && !file.starts_with(&module.build_folder)
                && files::has_extension(file, "java")
        }));
        inputs.push(src);
    }
    inputs
}

/// Gives a checksum that changes with any source, build file, class, jar, JDK or build setting.
pub fn checksum(workspace: &Workspace, project: &Project) -> Result<u64> {
    let mut outputs: Vec<&PathBuf> = Vec::new();
    for module in &project.modules {
        let tools = module.tools.asm.iter().chain(&module.tools.jmh).chain(&module.tools.junit);
        outputs.extend(module.classpath.iter().chain(&module.classes).chain(&module.benchmark_needs).chain(tools));
    }
    outputs.sort();
    outputs.dedup();
    let jdks: Vec<_> = project.modules.iter().map(|module| module.jdk.checksum()).collect();
    let environment = ["MAVEN_ARGS", "MAVEN_OPTS", "GRADLE_OPTS", layout::MORE_JVM_ARGS].map(std::env::var_os);
    // A plugin has built the project already, and the flags are only for building the base of a check.
    let build = match workspace.model_origin() {
        ModelOrigin::Plugin(_) => None,
        // What a build gives offline, it gives online too.
        _ => Some(BuildSettings { offline: false, ..workspace.build.clone() }),
    };
    let settings = serde_json::to_string(&(build, &workspace.settings_file.modules, project))?;
    let jdk = Jdk::find(workspace.build.jdk.as_deref()).ok();
    let program = (env!("CARGO_PKG_VERSION"), embedded::SourceSet::All.checksum());
    let contents = (files::checksum_of_metadata(list(workspace, project)), files::checksum_of_metadata(outputs));
    Ok(files::checksum((&workspace.root, contents, jdks, jdk, environment, settings, program)))
}
