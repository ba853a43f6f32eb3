//! Runs Gradle. One call compiles the tests, and a plugin that an init script applies describes each project.

use super::launcher::{self, BuildLauncher};
use super::model;
use super::workspace::Workspace;
use crate::jvm::embedded::EmbeddedJar;
use crate::jvm::project::Project;
use crate::system::process::{self, ProcessOutput};
use crate::system::{files, progress};
use anyhow::Result;
use std::path::Path;
use std::process::Command;

pub const GRADLE: BuildLauncher = BuildLauncher {
    id: "gradle",
    excerpt,
    name: "Gradle",
    program: "gradle",
    wrapper: "gradlew",
    options_variable: "GRADLE_OPTS",
};

/// Every call has these flags. A daemon would keep running after jmhmin ends or is interrupted. The plugin looks at all
/// projects at once, so they must not be isolated.
const FLAGS: [&str; 5] = [
    "--no-daemon",
    "--console=plain",
    "--no-configuration-cache",
    "-Dorg.gradle.unsafe.isolated-projects=false",
    "-Dorg.gradle.isolated-projects=false",
];

const PLUGIN: EmbeddedJar =
    EmbeddedJar { name: "gradle-model.jar", classes: &["gradle/ModelInitPlugin"], manifest: &[], resources: &[] };

/// Builds and describes the project in `folder`. A folder other than the workspace's root holds a build that only
/// fetches jars.
pub fn describe(workspace: &Workspace, folder: &Path) -> Result<Project> {
    let only_fetches = folder != workspace.root;
    progress::say(if only_fetches { "Fetching jars with Gradle" } else { "Building with Gradle" });
    let (mut gradle, scratch) = (command(workspace)?, workspace.out.scratch()?);
    let models = scratch.path().join("models");
    gradle.current_dir(folder).env("JMHMIN_MODELS", &models);
    gradle.args((workspace.build.jars.is_some() || only_fetches).then_some("-Pjmhmin.jars")).arg(":jmhminDescribeAll");
    let test_tasks = workspace.build.test_task.join(",");
    gradle.args((!test_tasks.is_empty()).then(|| format!("-Pjmhmin.testTask={test_tasks}")));
    run(workspace, gradle)?;
    model::read(&files::children(&models))
}

/// Runs the tests, and does not fail if they do. `gradle/TestOutcomes.java` writes a line for each test into
/// `outcomes`.
pub fn test(workspace: &Workspace, outcomes: &Path) -> Result<()> {
    let mut gradle = command(workspace)?;
    gradle.env("JMHMIN_OUTCOMES", outcomes).args(["--no-build-cache", "test"]);
    run(workspace, gradle)
}

fn run(workspace: &Workspace, gradle: Command) -> Result<()> {
    let log = workspace.out.log("gradle");
    let output = process::run(gradle, &log)?;
    if output.succeeded { Ok(()) } else { Err(GRADLE.failure(&output, &log)) }
}

fn command(workspace: &Workspace) -> Result<Command> {
    let (log, settings) = (workspace.out.log("gradle"), &workspace.build);
    let scratch = workspace.out.scratch()?;
    let plugin = PLUGIN.compile_for_any_jdk(&workspace.out, workspace.build.jdk.as_deref(), || {
        let empty = scratch.path().join("empty");
        files::write(&empty.join("settings.gradle"), include_str!("../../../templates/home.gradle"))?;
        let mut find_home = GRADLE.command(&workspace.root, settings)?;
        find_home.args(FLAGS).args(["--quiet", "--dry-run", "help", "--project-dir"]).arg(empty);
        let output = process::run(find_home, &log)?;
        let home = output.lines.iter().find_map(|line| line.strip_prefix("Gradle home:"));
        home.map(launcher::jars_of_installation).ok_or_else(|| GRADLE.failure(&output, &log))
    })?;
    // Gradle compiles a script again whenever its path changes.
    let script = plugin.with_file_name("model.init.gradle");
    files::write(&script, include_str!("../../../templates/model.init.gradle"))?;
    let mut gradle = GRADLE.command(&workspace.root, settings)?;
    gradle.args(FLAGS).args(["--no-configure-on-demand", "--init-script"]).arg(script).env("JMHMIN_PLUGIN", plugin);
    gradle.args(settings.offline.then_some("--offline")).args(&settings.build_arg);
    Ok(gradle)
}

fn excerpt(output: &ProcessOutput) -> String {
    let before_advice = output.lines.iter().take_while(|line| !line.starts_with("* Try:"));
    let errors = ProcessOutput { succeeded: false, lines: before_advice.cloned().collect() };
    let marker = [": error:", "* Where:", "* What went wrong:"].into_iter().find(|marker| errors.mentions(marker));
    errors.excerpt(marker.unwrap_or("Exception"))
}
