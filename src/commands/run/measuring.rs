//! Measures the benchmarks of a run. Each result is stored as it arrives, so a run can be resumed.

use super::counts;
use super::plan::{RunBenchmark, RunPlan, RunResults};
use super::report::MissingResult;
use crate::domain::rounds;
use crate::jvm::jmh::results::{self, forks};
use crate::jvm::jmh::{self, NoResult};
use crate::pipeline::shards::CompiledWork;
use crate::settings::OutputFolder;
use crate::system::files;
use crate::system::progress::{self, Progress};
use crate::system::text::counted;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, VecDeque};

/// A row that was measured in rounds has under this key how many forks were left out as disturbed.
const DISTURBED_FORKS: &str = "jmhminDisturbedForks";

/// This is what an interrupted run goes on from.
#[derive(Default, Serialize, Deserialize)]
struct StoredRun {
    checksum: u64,
    finished: RunResults,
    /// This maps the index of each benchmark that needs more rounds to its row so far.
    begun: BTreeMap<usize, Value>,
}

pub struct Measuring<'a> {
    plan: &'a RunPlan,
    out: &'a OutputFolder,
    run: StoredRun,
}

impl<'a> Measuring<'a> {
    /// Goes on from the stored run, if that has this checksum.
    pub fn resume(plan: &'a RunPlan, out: &'a OutputFolder, checksum: u64) -> Measuring<'a> {
        let stored = files::read_compressed::<StoredRun>(&out.unfinished_run()).filter(|run| run.checksum == checksum);
        let mut run = StoredRun { checksum, ..stored.unwrap_or_default() };
        run.finished.missing.clear();
        Measuring { plan, out, run }
    }

    pub fn measure(mut self, compiled: &CompiledWork, indexes: &[usize]) -> Result<RunResults> {
        let mut due: VecDeque<_> = indexes.iter().copied().filter(|i| !self.run.finished.indexes.contains(i)).collect();
        let started = indexes.len() - due.len() + self.run.begun.len();
        if started > 0 {
            progress::say(format!("Resuming, with results for {} already", counted(started, "benchmark")));
        }
        // An older file must not pass for this run's.
        self.publish()?;
        // All are counted even on resuming, since a count depends a little on what ran before it.
        let counts = counts::count(self.out, compiled, indexes.iter().map(|index| &self.plan.items[*index]).collect())?;
        let steps = due.iter().map(|index| self.steps_left(*index)).sum();
        let in_rounds = if steps > due.len() { format!(" in {steps} steps") } else { String::new() };
        let progress = Progress::new(&format!("Measuring {}{in_rounds}", counted(due.len(), "benchmark")), steps);
        while let Some(index) = due.pop_front() {
            let (benchmark, before) = (&self.plan.items[index].benchmark, self.steps_left(index));
            let mut left = 0;
            match self.start_jmh(compiled, index, &progress)? {
                Ok(None) => {
                    left = self.steps_left(index);
                    due.push_back(index);
                }
                Ok(Some(mut rows)) => {
                    if let Some(counts) = counts.get(&benchmark.name) {
                        let counts = serde_json::to_value(counts)?;
                        rows.iter_mut().for_each(|row| row[results::COUNTS] = counts.clone());
                    }
                    self.run.finished.indexes.extend(rows.iter().map(|_| index));
                    self.run.finished.jmh.extend(rows);
                }
                Err(cause) => {
                    let (name, params) = (benchmark.name.clone(), benchmark.params.clone());
                    self.run.finished.missing.push(MissingResult { name, params, detail: cause.detail() });
                }
            }
            files::write_compressed(&self.out.unfinished_run(), &self.run)?;
            self.publish()?;
            (left..before).for_each(|_| progress.step());
        }
        files::remove(&self.out.unfinished_run())?;
        Ok(self.run.finished)
    }

    /// Starts JMH once for a benchmark, and gives its rows unless it needs another round.
    fn start_jmh(
        &mut self,
        compiled: &CompiledWork,
        index: usize,
        progress: &Progress,
    ) -> Result<Result<Option<Vec<Value>>, NoResult>> {
        let RunBenchmark { benchmark, options, forks_in_rounds, .. } = &self.plan.items[index];
        let launch = compiled.launch(&benchmark.module)?;
        let measure = |options: &[String]| jmh::measure(self.out, launch, benchmark, options, || None, progress);
        let Some(wanted) = *forks_in_rounds else { return Ok(measure(options)?.map(Some)) };
        let due = rounds::forks_in_next_round(&self.forks_so_far(index), wanted);
        let new = match measure(&["-f".into(), due.to_string()])? {
            Ok(mut rows) if forks::forks(&rows[0]).len() == due => rows.swap_remove(0),
            Ok(_) => return Ok(Err(NoResult::Failed("\n  JMH gave no time for one of its forks".into()))),
            Err(cause) => return Ok(Err(cause)),
        };
        self.run.begun.entry(index).and_modify(|row| forks::add_forks(row, &new)).or_insert(new);
        let measured = self.forks_so_far(index);
        if rounds::forks_in_next_round(&measured, wanted) > 0 {
            return Ok(Ok(None));
        }
        Ok(Ok(self.run.begun.remove(&index).map(|mut row| {
            forks::keep_forks(&mut row, &rounds::steadiest(&measured, wanted));
            row[DISTURBED_FORKS] = (measured.len() - usize::from(wanted)).into();
            vec![row]
        })))
    }

    fn forks_so_far(&self, index: usize) -> Vec<Vec<f64>> {
        self.run.begun.get(&index).map(forks::forks).unwrap_or_default()
    }

    /// Counts the steady forks that a benchmark in rounds still lacks. Any other benchmark is one step.
    fn steps_left(&self, index: usize) -> usize {
        let wanted = self.plan.items[index].forks_in_rounds;
        wanted.map_or(1, |wanted| rounds::forks_lacking(&self.forks_so_far(index), wanted))
    }

    /// Writes the finished rows to the result file.
    fn publish(&self) -> Result<()> {
        let mut rows = self.run.finished.jmh.clone();
        rows.iter_mut().for_each(|row| row[results::UNFINISHED] = true.into());
        self.plan.results_file.iter().try_for_each(|file| files::write_json(file, &rows))
    }
}
