//! Measures the benchmarks of a run. Each result is stored as it arrives, so a run can be resumed.

use super::counts;
use super::report::MissingResult;
use crate::domain::benchmark::Benchmark;
use crate::jvm::jmh::{self, results};
use crate::pipeline::shards::{CompiledWork, PlannedWork, WorkUnit};
use crate::settings::OutputFolder;
use crate::system::files;
use crate::system::progress::{self, Progress};
use crate::system::text::counted;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// A run's plan lists its benchmarks in the order of the selection.
#[derive(Default, Serialize, Deserialize)]
pub struct RunPlan {
    pub items: Vec<RunBenchmark>,
    /// The results so far are kept up to date in this file, unless this is a shard.
    #[serde(skip)]
    pub results_file: Option<PathBuf>,
    /// This changes with the project's resources and settings too. A shard has none, since it may be built anew.
    #[serde(skip)]
    pub build_checksum: u64,
}

#[derive(Serialize, Deserialize)]
pub struct RunBenchmark {
    pub benchmark: Benchmark,
    /// These are the options for JMH.
    pub options: Vec<String>,
    pub seconds: f64,
}

/// These are the findings of a run, or of one of its shards.
#[derive(Default, Serialize, Deserialize)]
pub struct RunResults {
    /// These are rows of JMH's JSON.
    pub jmh: Vec<Value>,
    /// This holds the index of each row's benchmark.
    #[serde(rename = "places")]
    indexes: Vec<usize>,
    pub missing: Vec<MissingResult>,
}

impl PlannedWork for RunPlan {
    const COMMAND: &'static str = "run";

    type Findings = RunResults;

    fn units(&self) -> Vec<WorkUnit> {
        self.items
            .iter()
            .enumerate()
            .map(|(index, item)| WorkUnit { indexes: vec![index], seconds: item.seconds })
            .collect()
    }

    fn measure(&self, out: &OutputFolder, compiled: &CompiledWork, indexes: &[usize]) -> Result<RunResults> {
        let _alone = jmh::wait_for_the_machine()?;
        let checksum =
            files::checksum((self.build_checksum, compiled.checksum(), serde_json::to_string(self)?, indexes));
        let state = out.unfinished_run();
        let resumed = files::read_compressed::<(u64, RunResults)>(&state).filter(|(stored, _)| *stored == checksum);
        let mut run = RunResults { missing: Vec::new(), ..resumed.unwrap_or_default().1 };
        let done = BTreeSet::from_iter(run.indexes.clone());
        if !done.is_empty() {
            progress::say(format!("Resuming, with {} already measured", counted(done.len(), "benchmark")));
        }
        let publish = |run: &RunResults| {
            let mut rows = run.jmh.clone();
            rows.iter_mut().for_each(|row| row[results::UNFINISHED] = true.into());
            self.results_file.iter().try_for_each(|file| files::write_json(file, &rows))
        };
        // An older file must not pass for this run's.
        publish(&run)?;
        let due: Vec<_> = indexes.iter().copied().filter(|index| !done.contains(index)).collect();
        // All are counted even on resuming, since a count depends a little on what ran before it.
        let counts = counts::count(out, compiled, indexes.iter().map(|index| &self.items[*index]).collect())?;
        let progress = Progress::new(&format!("Measuring {}", counted(due.len(), "benchmark")), due.len());
        for index in due {
            let RunBenchmark { benchmark, options, .. } = &self.items[index];
            match jmh::measure(out, compiled.launch(&benchmark.module)?, benchmark, options, || None, &progress)? {
                Ok(mut rows) => {
                    if let Some(counts) = counts.get(&benchmark.name) {
                        let counts = serde_json::to_value(counts)?;
                        rows.iter_mut().for_each(|row| row[results::COUNTS] = counts.clone());
                    }
                    run.indexes.extend(rows.iter().map(|_| index));
                    run.jmh.extend(rows);
                    files::write_compressed(&state, &(checksum, &run))?;
                    publish(&run)?;
                }
                Err(cause) => {
                    let detail = cause.detail();
                    run.missing.push(MissingResult {
                        name: benchmark.name.clone(),
                        params: benchmark.params.clone(),
                        detail,
                    })
                }
            }
            progress.step();
        }
        files::remove(&state)?;
        Ok(run)
    }
}

impl RunPlan {
    /// Joins the shards' results in the order of the selection. A benchmark whose rows were taken out of a shard's file
    /// is missing.
    pub fn join(&self, parts: Vec<RunResults>) -> RunResults {
        let (mut rows, mut missing) = (Vec::new(), Vec::new());
        for part in parts {
            rows.extend(part.indexes.into_iter().zip(part.jmh));
            missing.extend(part.missing);
        }
        rows.sort_by_key(|(index, _)| *index);
        for (index, RunBenchmark { benchmark: Benchmark { name, params, .. }, .. }) in self.items.iter().enumerate() {
            let is_named = missing.iter().any(|other: &MissingResult| other.name == *name && other.params == *params);
            if !is_named && !rows.iter().any(|(own, row)| *own == index && row["benchmark"] == *name) {
                missing.push(MissingResult {
                    name: name.clone(),
                    params: params.clone(),
                    detail: " is in no shard".into(),
                });
            }
        }
        let (indexes, jmh) = rows.into_iter().unzip();
        RunResults { jmh, indexes, missing }
    }
}
