//! Compiles benchmarks and calls them in plain JVMs, to time them and to see that they work. Each such loop of calls is
//! a trial.

mod loops;

use crate::jvm::codegen::source::{self, BenchmarkSource};
use crate::jvm::embedded::BENCHMARK_CALLERS;
use crate::jvm::jar;
use crate::jvm::module_path;
use crate::jvm::project::{Module, Project};
use crate::jvm::worker::Worker;
use crate::settings::{OutputFolder, TraceSettings};
use crate::system::progress::Progress;
use crate::system::text::counted;
use crate::system::threads::map_in_parallel;
use crate::system::{errors, files, secrets};
use anyhow::Result;
use loops::LoopRunner;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use tempfile::TempDir;

/// The detail of a failure starts with this if a busy machine or a signal may have caused it. `selection.json` stores
/// only the detail, so there these words are the only sign of that.
pub const UNFINISHED: &str = "it did not finish: ";

/// These are the kinds of trial.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trial {
    /// The benchmark runs a short loop, in a JVM that earlier loops have warmed.
    Timing,
    /// The benchmark is called many times in a JVM of its own, as in a JMH fork. The members of a bundle then
    /// start again in reverse order.
    Alone,
}

/// A trial gives the nanoseconds of one call for each test of the benchmark, or says why it failed.
pub type TrialResult = Result<Vec<u64>, TrialFailure>;

#[derive(Clone, Serialize, Deserialize)]
pub struct TrialFailure {
    pub detail: String,
    /// This generated class was running, if that is known.
    pub class: Option<String>,
    /// A busy machine or a signal may be all that was wrong. Such a failure is not stored.
    #[serde(skip)]
    is_unfinished: bool,
}

impl TrialFailure {
    fn in_class(class: String, detail: &str) -> TrialFailure {
        TrialFailure { detail: secrets::hide(detail), class: Some(class), is_unfinished: false }
    }

    fn unfinished(detail: &str, class: Option<String>) -> TrialFailure {
        TrialFailure { detail: format!("{UNFINISHED}{detail}"), class, is_unfinished: true }
    }

    pub fn is_unfinished(&self) -> bool {
        self.is_unfinished
    }
}

/// Runs trials, and stores their results in the output folder.
pub struct TrialRunner<'a> {
    out: &'a OutputFolder,
    project: &'a Project,
    settings: &'a TraceSettings,
    /// If this is set, the runner gives only stored results, and starts no JVM.
    pub uses_only_stored_results: bool,
    /// The key of a result names the kind of trial and the benchmark.
    results: BTreeMap<String, StoredResult>,
    /// Each compiled file has the checksum of its text here.
    compiled: BTreeMap<String, u64>,
    scratch: TempDir,
}

#[derive(Serialize, Deserialize)]
struct StoredResult {
    /// The result holds as long as the benchmark's source has this checksum.
    checksum: u64,
    #[serde(rename = "verdict")]
    result: TrialResult,
}

impl<'a> TrialRunner<'a> {
    pub fn new(out: &'a OutputFolder, project: &'a Project, settings: &'a TraceSettings) -> Result<Self> {
        let results = files::read_compressed(&out.trial_results()).filter(|_| !settings.retrace).unwrap_or_default();

        Ok(TrialRunner {
            out,
            project,
            settings,
            uses_only_stored_results: false,
            results,
            compiled: BTreeMap::new(),
            scratch: out.scratch()?,
        })
    }

    /// Gives a result for each benchmark, and runs only those for which no stored result holds. With
    /// `uses_only_stored_results`, those are `None`.
    pub fn verdicts(&mut self, trial: Trial, sources: &[BenchmarkSource]) -> Result<Vec<Option<TrialResult>>> {
        let key = |source: &BenchmarkSource| format!("{trial:?} {} {}", source.name, source.all_assertions);
        let known = |results: &BTreeMap<String, StoredResult>, source: &BenchmarkSource| {
            results
                .get(&key(source))
                .filter(|stored| stored.checksum == source.checksum)
                .map(|stored| stored.result.clone())
        };
        let mut due: Vec<_> = sources.iter().filter(|source| known(&self.results, source).is_none()).collect();
        due.sort_by_key(|source| source.module);
        if !due.is_empty() && !self.uses_only_stored_results {
            let task = match trial {
                _ if due.iter().all(|source| source.all_assertions) => {
                    format!("Trying {} with assertions enabled", counted(due.len(), "test"))
                }
                Trial::Timing => format!("Timing a shortlist of {}", counted(due.len(), "test")),
                Trial::Alone => format!("Trying {}", counted(due.len(), "benchmark")),
            };
            let progress = Progress::new(&task, due.len());
            for group in due.chunk_by(|a, b| a.module == b.module) {
                for (source, result) in group.iter().zip(self.run_uncached(trial, group, &progress)?) {
                    self.results.insert(key(source), StoredResult { checksum: source.checksum, result });
                }
                store_results(&self.out.trial_results(), &self.results)?;
            }
        }
        Ok(sources.iter().map(|source| known(&self.results, source)).collect())
    }

    /// Runs a trial of each benchmark, and stores nothing. The sources must all be of one module.
    pub fn run_uncached(
        &mut self,
        trial: Trial,
        sources: &[&BenchmarkSource],
        progress: &Progress,
    ) -> Result<Vec<TrialResult>> {
        let module = &self.project.modules[sources[0].module];
        let folder = self.scratch.path().join(sources[0].module.to_string());
        let broken = self.compile(module, sources.iter().flat_map(|source| source.callers()).collect(), &folder)?;
        let mut classpath = vec![folder.join("classes")];
        classpath.extend(module.benchmark_classpath());
        classpath.push(BENCHMARK_CALLERS.compile_for(self.out, &module.jdk, &[])?);
        let launcher = folder.join("exercise.jar");
        jar::write_runnable(&launcher, "dev.jmhmin.exercise.TrialRunner", &classpath, None)?;
        let module_path = module_path::arguments(module, &[&folder.join("classes")], &folder)?;
        let loops = LoopRunner { out: self.out, module, settings: self.settings, launcher: &launcher, module_path };
        map_in_parallel(sources, self.settings.jobs(), |jvm: &mut Option<Worker>, source| {
            let callers: Vec<_> = source.callers().iter().collect();
            let result = match callers.iter().find_map(|caller| Some((caller, broken.get(&caller.name.class)?))) {
                Some((caller, error)) => {
                    Err(TrialFailure::in_class(caller.name.qualified_class(), &format!("it does not compile: {error}")))
                }
                None if trial == Trial::Alone => loops.try_alone(callers, source.is_large_bundle)?,
                None if source.all_assertions => loops.time(&mut None, &callers)?,
                None => loops.time(jvm, &callers)?,
            };
            progress.step();
            Ok(result)
        })
    }

    /// Compiles the sources that have changed, and gives the first error of each class that does not compile.
    fn compile(
        &mut self,
        module: &Module,
        mut due: Vec<&BenchmarkSource>,
        folder: &Path,
    ) -> Result<BTreeMap<String, String>> {
        let mut broken = BTreeMap::new();
        due.retain(|source| self.compiled.get(&source.name.file()) != Some(&files::checksum(&source.text)));
        while !due.is_empty() {
            let options = source::javac_options(module, &self.scratch.path().join("support"))?;
            let files: Vec<_> =
                due.iter().map(|source| source.write_in(&folder.join("sources"))).collect::<Result<_>>()?;
            let log = self.out.log("javac");
            let output =
                module.jdk.compile(&files, &module.benchmark_classpath(), &options, &folder.join("classes"), &log)?;
            if output.succeeded {
                self.compiled.extend(due.iter().map(|source| (source.name.file(), files::checksum(&source.text))));
                break;
            }
            let before = due.len();
            due.retain(|source| {
                let file = format!("{}.java:", source.name.class);
                let error = output
                    .lines
                    .iter()
                    .filter(|line| line.contains(&file))
                    .find_map(|line| line.split_once(" error: "));
                broken.extend(error.map(|(_, message)| (source.name.class.clone(), message.to_owned())));
                error.is_none()
            });
            // Those are faults of the machine, and would otherwise be stored as the test's.
            if due.len() == before || output.mentions("error while writing") || output.mentions("error reading") {
                return Err(errors::failed(
                    format!("the benchmarks of {} do not compile:{}", module.name, output.excerpt("error")),
                    format!("Check the class path with `jmhmin project`. The whole output is in {}.", log.display()),
                ));
            }
        }
        Ok(broken)
    }
}

/// Stores the results, except the unfinished ones, which the next command tries again.
fn store_results(file: &Path, results: &BTreeMap<String, StoredResult>) -> Result<()> {
    let lasting = results.iter().filter(|(_, stored)| !stored.result.as_ref().is_err_and(TrialFailure::is_unfinished));
    files::write_compressed(file, &BTreeMap::from_iter(lasting))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unfinished_trial_is_left_unstored_whatever_the_details_say() {
        let results = [
            ("passed", Ok(vec![1])),
            ("failed", Err(TrialFailure::in_class("C".into(), UNFINISHED))),
            ("unfinished", Err(TrialFailure::unfinished("", None))),
        ];
        let results = results.map(|(name, result)| (name.to_owned(), StoredResult { checksum: 0, result }));
        let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        store_results(&file, &results.into()).unwrap();
        let stored: BTreeMap<String, StoredResult> = files::read_compressed(&file).unwrap();
        assert_eq!(Vec::from_iter(stored.keys()), ["failed", "passed"]);
    }
}
