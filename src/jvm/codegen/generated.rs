//! Holds a suite's generated files as text. They name no path of any machine until they are written for it.

use super::file::GeneratedFile;
use super::source::BenchmarkSource;
use crate::domain::ids::top_level;
use crate::jvm::project::{Module, Project};
use crate::jvm::trace::TracedTest;
use crate::system::{errors, files};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

/// This generated file lists the top-level classes of the hand-written picks.
pub const HAND_WRITTEN_LIST: &str = "hand-written.txt";

/// These arguments make a fork end promptly. Tests often leave a server's threads running, for which JMH would wait
/// 30 s in each fork.
const PROMPT_SHUTDOWN_ARGS: [&str; 2] = ["-Djmh.shutdownTimeout=2", "-Djmh.shutdownTimeout.step=2"];

/// This maps the name of each module to its generated files.
pub type GeneratedSources = BTreeMap<String, GeneratedFiles>;

/// This holds the generated files of one module, by their paths.
#[derive(Default, Serialize, Deserialize)]
pub struct GeneratedFiles(BTreeMap<String, GeneratedFile>);

/// Collects the files of these picks for each module.
pub fn by_module(project: &Project, picks: &[PickSource]) -> GeneratedSources {
    let module = |number: usize| {
        let own: Vec<_> = picks.iter().filter(|(test, _)| test.module == number).collect();
        let sources = own.iter().flat_map(|(_, source)| source);
        // Members come first, since a test that is also a pick by itself needs its class with JMH's annotations.
        let sources = sources.clone().flat_map(|source| &source.members).chain(sources);
        let listed = own.iter().filter(|(_, source)| source.is_none()).map(|(test, _)| top_level(&test.id));
        let listed: String = BTreeSet::from_iter(listed).into_iter().map(|class| format!("{class}\n")).collect();
        let files = sources.map(|source| (source.name.file(), source.text.clone()));
        let files = files.chain((!listed.is_empty()).then(|| (HAND_WRITTEN_LIST.into(), listed.into())));
        (project.modules[number].name.clone(), GeneratedFiles(files.collect()))
    };
    BTreeSet::from_iter(picks.iter().map(|(test, _)| test.module)).into_iter().map(module).collect()
}

impl GeneratedFiles {
    /// Reads the files that [`GeneratedFiles::write`] left in a folder.
    pub fn read(folder: &Path) -> Result<GeneratedFiles> {
        let read = |file: std::path::PathBuf| Ok((files::relative(&file, folder), files::read_text(&file)?.into()));
        Ok(GeneratedFiles(files::under(folder).map(read).collect::<Result<_>>()?))
    }

    /// Gives each file's path and its text, without any machine's JVM arguments.
    pub fn files(&self) -> impl Iterator<Item = (&String, String)> {
        self.0.iter().map(|(path, file)| (path, file.text()))
    }

    /// Gives each file's path and its text, with these JVM arguments for the benchmarks' forks.
    pub fn with_jvm_args(&self, arguments: &[String]) -> impl Iterator<Item = (&String, String)> {
        self.0.iter().map(|(path, file)| (path, file.with_jvm_args(arguments)))
    }

    /// Replaces the folder, unless it has this content. The benchmarks' forks get the module's public arguments.
    pub fn write(&self, folder: &Path, module: &Module) -> Result<()> {
        let stays_inside =
            |path: &&String| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        if let Some(path) = self.0.keys().find(|path| !stays_inside(path)) {
            let cause = format!("the plan has a source outside its folder: {path}");
            return Err(errors::wrong_input(cause, "Use the file as jmhmin wrote it."));
        }
        let due: BTreeMap<_, _> =
            self.with_jvm_args(&fork_args(module)).map(|(path, text)| (folder.join(path), text)).collect();
        let there = files::under(folder).map(|file| (file.clone(), files::read_text(&file).unwrap_or_default()));
        if due != there.collect() {
            files::remove(folder)?;
            due.iter().try_for_each(|(file, text)| files::write(file, text))?;
        }
        Ok(())
    }
}

/// Gives the JVM arguments that a module's benchmarks have in their source.
pub fn fork_args(module: &Module) -> Vec<String> {
    [PROMPT_SHUTDOWN_ARGS.map(String::from).into(), module.public_and_private_args().0].concat()
}

/// This pairs a pick's first test with its generated source. A hand-written benchmark has no source.
pub type PickSource<'a> = (&'a TracedTest, Option<BenchmarkSource>);
