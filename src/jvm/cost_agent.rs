//! Builds the Java agent that counts cost or times methods, and the arguments that start it.

use crate::jvm::embedded::EmbeddedJar;
use crate::jvm::project::Module;
use crate::settings::OutputFolder;
use crate::system::files;
use anyhow::Result;
use std::fmt::Display;
use std::path::{Path, PathBuf};

const AGENT: EmbeddedJar = EmbeddedJar {
    name: "cost-agent.jar",
    classes: &["cost/CostAgent", "cost/Stopwatch"],
    manifest: &[
        ("Premain-Class", "dev.jmhmin.cost.CostAgent"),
        ("Boot-Class-Path", "cost-agent.jar"),
        ("Can-Retransform-Classes", "true"),
    ],
    resources: &[],
};

const INSTRUMENTERS: EmbeddedJar = EmbeddedJar {
    name: "cost-instrumenters.jar",
    classes: &["instrument/CostInstrumenter", "instrument/StopwatchInstrumenter"],
    manifest: &[],
    resources: &[],
};

/// Gives the JVM's arguments that install this class of the package `instrument`.
pub fn arguments(out: &OutputFolder, module: &Module, instrumenter: &str) -> Result<Vec<String>> {
    let agent = AGENT.compile_for(out, &module.jdk, &[])?;
    let instrumenters = INSTRUMENTERS.compile_for(out, &module.jdk, &module.tools.asm)?;
    let path = std::env::join_paths(module.tools.asm.iter().chain([&instrumenters]))?;
    Ok(vec![
        format!("-javaagent:{}=dev.jmhmin.instrument.{instrumenter}", agent.display()),
        format!("-Djmhmin.instrumenter={}", path.display()),
    ])
}

/// Writes names into a file in this folder, and gives the argument under which an instrumenter finds it.
pub fn names_argument(folder: &Path, list: &str, names: impl Iterator<Item = impl Display>) -> Result<String> {
    let file: PathBuf = folder.join(format!("{list}.txt"));
    files::write(&file, names.map(|name| format!("{name}\n")).collect::<String>())?;
    Ok(format!("-Djmhmin.{list}={}", file.display()))
}
