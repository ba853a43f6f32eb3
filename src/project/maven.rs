//! One Maven call compiles the tests, and an extension describes the reactor as it then stands.

use super::Project;
use super::build_tool::{self, Launcher};
use crate::java::embedded::Recipe;
use crate::process::{self, Output};
use crate::progress;
use crate::workspace::Workspace;
use anyhow::Result;
use std::path::Path;

pub const MAVEN: Launcher = Launcher { name: "Maven", program: "mvn", wrapper: "mvnw" };

const EXTENSION: Recipe = Recipe {
    name: "maven-extension.jar",
    classes: &["maven/ModelExtension"],
    manifest: &[],
    resources: &[("META-INF/plexus/components.xml", include_str!("../../templates/components.xml"))],
};

pub fn describe(workspace: &Workspace, folder: &Path) -> Result<Project> {
    progress::say("Building with Maven");
    let (log, settings) = (workspace.log("maven"), &workspace.build);
    let extension = EXTENSION.portable(workspace, || {
        let mut version = MAVEN.command(workspace)?;
        version.args(["-B", "-v"]);
        let output = process::run(version, &log)?;
        let home = output.lines.iter().find_map(|line| line.strip_prefix("Maven home:"));
        home.map(build_tool::libraries).ok_or_else(|| failure(&output, &log))
    })?;
    let scratch = workspace.scratch()?;
    let model = scratch.path().join("model.json");
    let mut maven = MAVEN.command(workspace)?;
    maven.current_dir(folder).args(["-B", "-ntp", "-Dstyle.color=never"]);
    maven.arg(format!("-Dmaven.ext.class.path={}", extension.display()));
    maven.arg(format!("-Djmhmin.model={}", model.display()));
    maven.args((settings.jars.is_some() || folder != workspace.root).then_some("-Djmhmin.jars"));
    maven.args(settings.offline.then_some("--offline"));
    maven.args(settings.profile.iter().map(|profile| format!("-P{profile}")));
    if let Some(file) = &settings.settings {
        maven.arg("--settings").arg(file);
    }
    maven.args(&settings.build_arg).arg("process-test-classes");
    let output = process::run(maven, &log)?;
    if !output.succeeded || !model.exists() {
        return Err(failure(&output, &log));
    }
    build_tool::read_model(&model)
}

fn failure(output: &Output, log: &Path) -> anyhow::Error {
    // Maven ends with advice on its own flags, which would mislead here.
    let advice = |line: &&String| line.contains("To see the full stack trace");
    let errors = output.lines.iter().take_while(|line| !advice(line)).filter(|line| line.starts_with("[ERROR] "));
    let errors = Output { succeeded: false, lines: errors.cloned().collect() };
    let shown = if errors.lines.is_empty() { output.excerpt("Exception") } else { errors.excerpt("") };
    MAVEN.failure(output, &shown, log)
}
