//! Defines the plan of a run and its findings.

use super::measuring::Measuring;
use super::report::MissingResult;
use crate::domain::benchmark::Benchmark;
use crate::jvm::jmh;
use crate::pipeline::shards::{CompiledWork, PlannedWork, WorkUnit};
use crate::settings::OutputFolder;
use crate::system::files;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;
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
    /// With this, so many forks are wanted, and they are measured a few at a time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forks_in_rounds: Option<u16>,
}

/// These are the findings of a run, or of one of its shards.
#[derive(Default, Serialize, Deserialize)]
pub struct RunResults {
    /// These are rows of JMH's JSON.
    pub jmh: Vec<Value>,
    /// This holds the index of each row's benchmark.
    #[serde(rename = "places")]
    pub indexes: Vec<usize>,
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
        Measuring::resume(self, out, checksum).measure(compiled, indexes)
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
