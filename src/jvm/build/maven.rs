//! Runs Maven. One call compiles the tests, and an extension then describes the reactor.

use super::launcher::{self, BuildLauncher};
use super::maven_options::OwnOptions;
use super::model;
use super::workspace::Workspace;
use crate::jvm::embedded::EmbeddedJar;
use crate::jvm::project::Project;
use crate::system::process::{self, ProcessOutput};
use crate::system::progress;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const MAVEN: BuildLauncher = BuildLauncher {
    id: "maven",
    excerpt,
    name: "Maven",
    program: "mvn",
    wrapper: "mvnw",
    options_variable: "MAVEN_OPTS",
};

/// These properties skip checks that change no class. The checks take seconds after every edit, and may object to
/// jmhmin's own files.
pub const SKIPPED_CHECKS: [&str; 6] =
    ["rat.skip", "checkstyle.skip", "pmd.skip", "spotless.check.skip", "animal.sniffer.skip", "license.skip"];

/// This property turns off Maven's build cache, which would skip the compiler and restore a jar in place of the
/// classes.
pub const BUILD_CACHE: &str = "maven.build.cache.enabled";

/// These flags name the user's modules, so they are not passed to the pom that only fetches jars.
const MODULE_FLAGS: [&str; 4] = ["-pl", "--projects", "-rf", "--resume-from"];

const EXTENSION: EmbeddedJar = EmbeddedJar {
    name: "maven-extension.jar",
    classes: &["maven/ModelExtension", "maven/ToolchainRecorder"],
    manifest: &[],
    resources: &[("META-INF/plexus/components.xml", include_str!("../../../templates/components.xml"))],
};

/// Builds and describes the project in `folder`. A folder other than the workspace's root holds a pom that only fetches
/// jars.
pub fn describe(workspace: &Workspace, folder: &Path) -> Result<Project> {
    let only_fetches = folder != workspace.root;
    progress::say(if only_fetches { "Fetching jars with Maven" } else { "Building with Maven" });
    let (log, settings) = (workspace.out.log("maven"), &workspace.build);
    let extension =
        EXTENSION.compile_for_any_jdk(&workspace.out, settings.jdk.as_deref(), || own_jars(workspace, &log))?;
    let scratch = workspace.out.scratch()?;
    let model = scratch.path().join("model.json");
    let own_options = OwnOptions::read(folder);
    let arguments = if only_fetches { without_module_flags(&settings.build_arg) } else { settings.build_arg.clone() };
    let mut maven = command(workspace, &own_options.with_extension(&arguments, &extension))?;
    MAVEN.set_jvm_options(maven.current_dir(folder), &own_options.jvm_options());
    maven.arg(format!("-Djmhmin.model={}", model.display()));
    maven
        .args((settings.jars.is_some() || only_fetches).then_some("-Djmhmin.jars"))
        .args(["--fail-at-end", "process-test-classes"]);
    let output = process::run(maven, &log)?;
    // The extension decides which failures still leave a model.
    if !model.exists() {
        return Err(MAVEN.failure(&output, &log));
    }
    model::read(&[model])
}

/// Runs the tests, and does not fail if they do.
pub fn test(workspace: &Workspace) -> Result<()> {
    let (mut maven, log) = (command(workspace, &workspace.build.build_arg)?, workspace.out.log("maven"));
    maven.args(["-Dmaven.test.failure.ignore=true", "test"]);
    let output = process::run(maven, &log)?;
    if output.succeeded { Ok(()) } else { Err(MAVEN.failure(&output, &log)) }
}

/// Lists the jars of the Maven that builds the project.
fn own_jars(workspace: &Workspace, log: &Path) -> Result<Vec<PathBuf>> {
    let ask = |jvm_options: Option<String>, log: &Path| {
        let mut maven = MAVEN.command(&workspace.root, &workspace.build)?;
        jvm_options.iter().for_each(|options| MAVEN.set_jvm_options(&mut maven, options));
        maven.args(["-B", "--version"]);
        process::run(maven, log)
    };
    let jars = |output: &ProcessOutput, label: &str| {
        output.lines.iter().find_map(|line| line.trim().strip_prefix(label)).map(launcher::jars_of_installation)
    };
    let output = ask(None, log)?;
    if let Some(jars) = jars(&output, "Maven home:") {
        return Ok(jars);
    }
    // With `--quiet` in maven.config, only Maven's JVM tells the home. Its properties may be secret, so no log keeps them.
    let options = format!("-XshowSettings:properties {}", OwnOptions::read(&workspace.root).jvm_options());
    let scratch = workspace.out.scratch()?;
    jars(&ask(Some(options), &scratch.path().join("log"))?, "maven.home =").ok_or_else(|| MAVEN.failure(&output, log))
}

fn command(workspace: &Workspace, arguments: &[String]) -> Result<Command> {
    let settings = &workspace.build;
    let mut maven = MAVEN.command(&workspace.root, settings)?;
    maven.args(["-B", "-ntp", "-Dstyle.color=never"]);
    maven.args(SKIPPED_CHECKS.map(|property| format!("-D{property}=true")));
    // A goal that the pom binds to a phase would start jmhmin again, and wait for this one for ever.
    maven.arg("-Djmhmin.skip=true");
    maven.arg(format!("-D{BUILD_CACHE}=false"));
    maven.args(settings.offline.then_some("--offline"));
    maven.args(settings.profile.iter().map(|profile| format!("-P{profile}")));
    if let Some(file) = &settings.settings {
        maven.arg("--settings").arg(file);
    }
    maven.args(arguments);
    Ok(maven)
}

fn without_module_flags(arguments: &[String]) -> Vec<String> {
    let (mut kept, mut given) = (Vec::new(), arguments.iter());
    while let Some(argument) = given.next() {
        if MODULE_FLAGS.contains(&argument.as_str()) {
            given.next();
        } else if !MODULE_FLAGS.iter().any(|flag| argument.starts_with(flag)) {
            kept.push(argument.clone());
        }
    }
    kept
}

fn excerpt(output: &ProcessOutput) -> String {
    // Maven ends with advice on its own flags, which would mislead here.
    let advice = |line: &&String| line.contains("To see the full stack trace");
    let errors = output.lines.iter().take_while(|line| !advice(line)).filter(|line| line.starts_with("[ERROR] "));
    let errors = ProcessOutput { succeeded: false, lines: errors.cloned().collect() };
    if errors.lines.is_empty() { output.excerpt("Exception") } else { errors.excerpt("") }
}

#[test]
fn a_choice_of_modules_does_not_reach_the_pom_that_fetches() {
    let given = ["-pl", "!app", "-Dmaven.repo.local=r", "--projects=core", "-rf", ":core", "-U"].map(String::from);
    assert_eq!(without_module_flags(&given), ["-Dmaven.repo.local=r", "-U"]);
}
