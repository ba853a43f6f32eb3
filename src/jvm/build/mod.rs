//! Loads a project: it builds and describes the project, or reuses the last description if nothing has changed.

mod committed;
mod complete;
pub mod declared;
mod extra_tests;
pub mod gradle;
mod gradle_inputs;
mod inputs;
mod launcher;
pub mod maven;
mod maven_options;
mod model;
mod origin;
mod scanned_tests;
mod stored;
mod surefire;
mod tool_jars;
pub mod workspace;

pub use committed::CommittedValues;
pub use complete::MULTI_RELEASE_FOLDER;
pub use declared::jars::resolve_libraries;
pub use declared::outline;
pub use gradle::GRADLE;
pub use launcher::BuildLauncher;
pub use maven::MAVEN;
pub use origin::{ModelOrigin, find_tool};
pub use stored::last_flags;
pub use workspace::Workspace;

use crate::jvm::jdk::Jdk;
use crate::jvm::project::Project;
use crate::settings::BuildTool;
use crate::system::{errors, files, progress};
use anyhow::Result;
use std::time::SystemTime;

/// Holds a project whose classes are up to date.
pub struct BuiltProject {
    pub project: Project,
    /// This checksum changes with any source, build file, class, jar or build setting.
    pub checksum: u64,
}

/// Gives the project with its classes up to date, and warns of whatever its description lacks.
pub fn load(workspace: &Workspace) -> Result<BuiltProject> {
    let built = match workspace.model_origin() {
        // A plugin's build may have had profiles or properties that other commands know nothing of, so it is not stored.
        ModelOrigin::Plugin(_) => build(workspace)?,
        _ => reuse_or_build(workspace)?,
    };
    let android = built.project.android_projects.join(", ");
    if !android.is_empty() && built.project.modules.is_empty() {
        return Err(errors::failed(
            format!("jmhmin can't measure Android code, and this build has no other: {android}"),
            "Move the code that needs no Android into a Java or Kotlin JVM project, or use Jetpack Microbenchmark.",
        ));
    } else if !android.is_empty() {
        progress::warn(format!("jmhmin can't measure Android code, and leaves out {android}"));
    }
    for gap in &built.project.gaps {
        progress::warn(format!("without the build, {gap}"));
    }
    built.project.warnings.iter().for_each(progress::warn);
    for module in built.project.unbuilt.iter().map(|folder| files::relative(folder, &workspace.root)) {
        progress::warn(format!(
            "{module} is left out, with all that need it: it builds only once other modules are packaged"
        ));
    }
    Ok(built)
}

fn reuse_or_build(workspace: &Workspace) -> Result<BuiltProject> {
    if let Some(built) = stored::load(workspace)
        && built.checksum == inputs::checksum(workspace, &built.project)?
    {
        return Ok(built);
    }
    // A missing JDK is named before a build tool fails for lack of it.
    Jdk::find(workspace.build.jdk.as_deref())?;
    let built = build(workspace)?;
    stored::save(workspace, &built)?;
    Ok(built)
}

fn build(workspace: &Workspace) -> Result<BuiltProject> {
    let given_tools = workspace.build.jars.as_deref().map(tool_jars::read_folder).transpose()?;
    let started = SystemTime::now();
    let mut project = match workspace.model_origin() {
        ModelOrigin::Plugin(model) => model.clone(),
        ModelOrigin::Build(BuildTool::Maven) => maven::describe(workspace, &workspace.root)?,
        ModelOrigin::Build(BuildTool::Gradle) => gradle::describe(workspace, &workspace.root)?,
        ModelOrigin::BuildFiles | ModelOrigin::SettingsFile | ModelOrigin::Normalised => declared::describe(workspace)?,
    };
    complete::complete_project(workspace, &mut project, given_tools.as_ref())?;
    let during_build = started..=SystemTime::now();
    let edited = files::last_change(inputs::list(workspace, &project)).is_some_and(|time| during_build.contains(&time));
    // The build may have missed an edit that was made while it ran, so the checksum must not match next time.
    Ok(BuiltProject { checksum: inputs::checksum(workspace, &project)? ^ u64::from(edited), project })
}
