//! Makes the plan of a run from the stored selection, and compiles its benchmarks.

use super::options::JmhOptions;
use super::plan::{RunBenchmark, RunPlan};
use crate::domain::benchmark::Benchmark;
use crate::jvm::classes::ClassIndex;
use crate::jvm::codegen::generated::{GeneratedFiles, GeneratedSources};
use crate::jvm::jmh::Launch;
use crate::jvm::package;
use crate::jvm::project::{Module, Project};
use crate::pipeline::selection::json::Selection;
use crate::pipeline::shards::{CompiledWork, PlanInputs, Planner};
use crate::settings::{OutputFolder, SuiteFiles};
use crate::system::errors;
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub struct RunPlanner<'a> {
    pub out: &'a OutputFolder,
    pub project: &'a Project,
    pub index: &'a ClassIndex,
    /// There is no selection if the user names a plan.
    pub selection: Option<&'a Selection>,
    pub options: &'a JmhOptions,
    pub results_file: Option<PathBuf>,
    pub build_checksum: u64,
}

impl RunPlanner<'_> {
    fn items(&self) -> Vec<RunBenchmark> {
        let Some(selection) = self.selection else { return Vec::new() };
        let schedules = selection.schedules();
        let item = |benchmark: &Benchmark| {
            let (options, tests) = (self.options.for_benchmark(benchmark, selection.jmh), benchmark.tests.len());
            // The user's own options may ask for results that can't be joined as means.
            let in_rounds = schedules.is_large_bundle(tests) && options.is_empty();
            RunBenchmark {
                benchmark: benchmark.for_a_plan(),
                options,
                seconds: self.options.expected_seconds(benchmark),
                forks_in_rounds: in_rounds.then(|| schedules.for_tests(tests).forks),
            }
        };
        selection.benchmarks.iter().map(item).collect()
    }

    /// Gives a module with the files of its selected suite.
    fn module(&self, name: &str) -> Result<(&Module, SuiteFiles)> {
        let named = self.project.modules.iter().find(|module| module.name == name);
        let found = named.map(|module| (module, package::files_of(self.out, self.project, module)));
        found.filter(|(_, suite)| suite.sources.exists()).ok_or_else(|| {
            let cause = format!("the module {name}, or its generated sources, are gone");
            errors::wrong_input(cause, "Run `jmhmin select` again.")
        })
    }
}

impl Planner for RunPlanner<'_> {
    type Work = RunPlan;

    fn inputs(&self) -> Result<PlanInputs> {
        PlanInputs::new(self.index, self.options)
    }

    fn still_holds(&self, work: &RunPlan) -> bool {
        serde_json::to_value(self.items()).ok() == serde_json::to_value(&work.items).ok()
    }

    fn plan(&mut self) -> Result<(RunPlan, GeneratedSources)> {
        let items = self.items();
        let read = |name: &String| Ok((name.clone(), GeneratedFiles::read(&self.module(name)?.1.sources)?));
        let modules = BTreeSet::from_iter(items.iter().map(|item| &item.benchmark.module));
        let sources = modules.into_iter().map(read).collect::<Result<_>>()?;
        Ok((RunPlan { items, results_file: self.results_file.clone(), build_checksum: self.build_checksum }, sources))
    }

    fn compile(&mut self, _: &RunPlan, sources: &GeneratedSources, folder: Option<&Path>) -> Result<CompiledWork> {
        let selected = |(name, picks): (&String, &GeneratedFiles)| {
            let (module, SuiteFiles { jar, sources, .. }) = self.module(name)?;
            // The tests' JVM arguments may have changed since they were selected.
            picks.write(&sources, module)?;
            package::refresh(self.out, self.project, self.index, module)?;
            Ok((name.clone(), Launch::new(module.clone(), jar)))
        };
        let launches = match folder {
            Some(folder) => package::package_in_folder(self.out, self.project, folder, sources)?,
            None => sources.iter().map(selected).collect::<Result<_>>()?,
        };
        Ok(CompiledWork::new(self.project.clone(), launches))
    }
}
