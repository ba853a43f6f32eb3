//! Builds the Java agent that counts cost or times methods, and the arguments that start it.

use crate::jvm::classes::ClassIndex;
use crate::jvm::embedded::{self, EmbeddedJar};
use crate::jvm::project::Module;
use crate::settings::OutputFolder;
use crate::system::files;
use anyhow::Result;
use std::fmt::Display;
use std::path::{Path, PathBuf};

const AGENT: EmbeddedJar = EmbeddedJar {
    name: "cost-agent.jar",
    classes: &[
        "cost/CostAgent",
        "cost/Stopwatch",
        "grow/BenchmarkStatements",
        "grow/GrowableCalls",
        "grow/MutedAssertion",
        "grow/ResultSizes",
    ],
    manifest: &[
        ("Premain-Class", "dev.jmhmin.cost.CostAgent"),
        ("Boot-Class-Path", "cost-agent.jar"),
        ("Can-Retransform-Classes", "true"),
    ],
    resources: &[],
};

const INSTRUMENTERS: EmbeddedJar = EmbeddedJar {
    name: "cost-instrumenters.jar",
    classes: &[
        "instrument/CostInstrumenter",
        "instrument/StopwatchInstrumenter",
        "instrument/TestCallInstrumenter",
        "instrument/EffectGuards",
        "instrument/LoaderDelegation",
    ],
    manifest: &[],
    resources: &[],
};

/// These instrumenters grow a test's inputs, and keep it from acting outside its JVM.
pub const GROWING: [&str; 2] = ["TestCallInstrumenter", "EffectGuards"];

/// Gives the JVM's arguments that install these classes of the package `instrument`.
pub fn arguments(out: &OutputFolder, module: &Module, names: &[&str]) -> Result<Vec<String>> {
    let [agent, instrumenters] =
        embedded::compile_all(out, &module.jdk, [(&AGENT, &[]), (&INSTRUMENTERS, &module.tools.asm)])?;
    let path = std::env::join_paths(module.tools.asm.iter().chain([&instrumenters]))?;
    Ok(vec![
        format!("-javaagent:{}=LoaderDelegation,{}", agent.display(), names.join(",")),
        format!("-Djmhmin.instrumenter={}", path.display()),
    ])
}

/// Gives the argument under which an instrumenter finds the production code's classes.
pub fn production_classes_argument(folder: &Path, index: &ClassIndex) -> Result<String> {
    let classes = &index.symbols[index.method_count..index.first_test_class];
    names_argument(folder, "production", classes.iter().map(|class| &class.name))
}

/// Gives the argument under which an instrumenter finds the tests' classes.
pub fn test_classes_argument(folder: &Path, index: &ClassIndex) -> Result<String> {
    names_argument(folder, "tests", index.symbols[index.first_test_class..].iter().map(|class| &class.name))
}

/// Writes names into a file in this folder, and gives the argument under which an instrumenter finds it.
pub fn names_argument(folder: &Path, list: &str, names: impl Iterator<Item = impl Display>) -> Result<String> {
    let file: PathBuf = folder.join(format!("{list}.txt"));
    files::write(&file, names.map(|name| format!("{name}\n")).collect::<String>())?;
    Ok(format!("-Djmhmin.{list}={}", file.display()))
}
