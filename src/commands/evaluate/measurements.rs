//! Runs benchmarks with and without mutants. Each result is stored as it arrives, and holds until its tests change.

use super::inject::Injector;
use super::mutant::Mutant;
use super::suites::SuiteBenchmark;
use crate::domain::measurement::Measurement;
use crate::domain::schedule::Schedule;
use crate::jvm::jmh::NoResult;
use crate::jvm::timing::{self, BenchmarkTimes};
use crate::pipeline::shards::CompiledWork;
use crate::settings::{Operator, OutputFolder};
use crate::system::files;
use crate::system::process::TimeOut;
use crate::system::progress::Progress;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

const FORMAT: u32 = 1;

/// A mutant's fork is stopped once it has taken this many times as long as the baseline's, and some seconds more.
const OVERRUN: f64 = 3.0;
const GRACE_SECONDS: f64 = 5.0;

/// Says under which condition a benchmark runs.
#[derive(Clone, Copy)]
pub enum Condition<'m> {
    Baseline,
    /// The run repeats the baseline. Each number is another run.
    Control(usize),
    Mutated(&'m [Mutant]),
}

pub enum RunOutcome {
    Timed(Box<Measurement>),
    /// A single operation has become longer than whole iterations were.
    Overran,
    /// The run gave no result, and the text is what JMH said.
    Failed(String),
}

#[derive(Serialize, Deserialize)]
struct StoredRuns {
    format: u32,
    /// The key is the benchmark, with a checksum of its code, settings and condition.
    runs: BTreeMap<String, MeasuredRun>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct MeasuredRun {
    #[serde(flatten)]
    times: BenchmarkTimes,
    /// All forks together took this long on the wall clock.
    seconds: f64,
    overran: bool,
}

/// These are the runs that one evaluation, or one shard of it, has asked for.
#[derive(Default, Serialize, Deserialize)]
pub struct RecordedRuns {
    runs: BTreeMap<String, MeasuredRun>,
    /// These runs gave no result, each with what JMH said.
    failed: BTreeMap<String, String>,
}

/// Gives the result of any run, by measuring it or by looking it up.
pub struct Measurements<'a> {
    operator: Operator,
    pub record: RecordedRuns,
    /// There is no runner where the runs of shards are only looked up.
    runner: Option<ForkRunner<'a>>,
}

/// Has JMH run forks, and stores their times.
struct ForkRunner<'a> {
    out: &'a OutputFolder,
    compiled: &'a CompiledWork,
    injector: Injector<'a>,
    stored: StoredRuns,
}

impl<'a> Measurements<'a> {
    /// Opens the stored runs, and will measure whatever they lack.
    pub fn open(out: &'a OutputFolder, compiled: &'a CompiledWork, operator: Operator) -> Measurements<'a> {
        let stored =
            files::read_compressed::<StoredRuns>(&out.mutant_measurements()).filter(|stored| stored.format == FORMAT);
        let stored = stored.unwrap_or(StoredRuns { format: FORMAT, runs: BTreeMap::new() });
        let runner = ForkRunner { out, compiled, injector: Injector::new(out, &compiled.project, operator), stored };
        Measurements { operator, record: RecordedRuns::default(), runner: Some(runner) }
    }

    /// Joins the runs of shards, and will measure nothing.
    pub fn replay(records: Vec<RecordedRuns>, operator: Operator) -> Measurements<'a> {
        let mut record = RecordedRuns::default();
        for RecordedRuns { runs, failed } in records {
            record.runs.extend(runs);
            record.failed.extend(failed);
        }
        Measurements { operator, record, runner: None }
    }

    /// Gives a progress bar, which is hidden if nothing is measured.
    pub fn progress(&self, task: &str, steps: usize) -> Progress {
        if self.runner.is_some() { Progress::new(task, steps) } else { Progress::hidden() }
    }

    fn key(&self, bench: &SuiteBenchmark, condition: Condition) -> String {
        let condition = match condition {
            Condition::Baseline => "baseline".into(),
            Condition::Control(number) => format!("control {number}"),
            Condition::Mutated(mutants) => {
                let words = |one: &Mutant| {
                    format!("{} {} {} {}\n", self.operator, one.slowdown, one.site.method, one.site.instruction)
                };
                mutants.iter().map(words).collect()
            }
        };
        let checksum = files::checksum((&bench.benchmark.module, bench.checksum, bench.schedule, condition));
        format!("{} {checksum:016x}", bench.benchmark.case())
    }

    /// Gives the seconds that it would take to have this many forks.
    pub fn due(&self, bench: &SuiteBenchmark, condition: Condition, forks: u16) -> f64 {
        match self.missing(&self.key(bench, condition), forks) {
            0 => 0.0,
            forks => Schedule { forks, ..bench.schedule }.seconds(),
        }
    }

    fn missing(&self, key: &str, forks: u16) -> u16 {
        match self.runner.as_ref().map(|runner| runner.stored.runs.get(key)) {
            Some(None) => forks,
            Some(Some(run)) if !run.overran => forks.saturating_sub(run.times.forks.len() as u16),
            _ => 0,
        }
    }

    /// Gives the first forks under this condition, and runs only the missing ones. The baseline must be run before any
    /// mutant.
    pub fn run(
        &mut self,
        bench: &SuiteBenchmark,
        condition: Condition,
        forks: u16,
        progress: &Progress,
    ) -> Result<RunOutcome> {
        let (key, baseline) = (self.key(bench, condition), self.key(bench, Condition::Baseline));
        let missing = self.missing(&key, forks);
        if let Some(runner) = &mut self.runner {
            if missing > 0
                && !self.record.failed.contains_key(&key)
                && let Err(detail) = runner.measure(bench, condition, missing, [&key, &baseline], progress)?
            {
                self.record.failed.insert(key.clone(), detail);
            }
            self.record.runs.extend(runner.stored.runs.get(&key).map(|run| (key.clone(), run.clone())));
        }
        let run = self.record.runs.get(&key).filter(|run| run.overran || !run.times.forks.is_empty());
        Ok(match (run, self.record.failed.get(&key)) {
            (Some(run), _) if run.overran => RunOutcome::Overran,
            (Some(run), failed) if failed.is_none() || run.times.forks.len() >= forks.into() => {
                RunOutcome::Timed(run.times.measurement(forks.into()).into())
            }
            (_, failed) => RunOutcome::Failed(failed.cloned().unwrap_or(" no shard has measured it".into())),
        })
    }

    /// Gives the time that the forks under this condition took.
    pub fn seconds(&self, bench: &SuiteBenchmark, condition: Condition) -> f64 {
        self.record.runs.get(&self.key(bench, condition)).map_or(0.0, |run| run.seconds)
    }
}

impl ForkRunner<'_> {
    /// Adds forks to the run with the first key, or says why not. The second key is the baseline's.
    fn measure(
        &mut self,
        bench: &SuiteBenchmark,
        condition: Condition,
        forks: u16,
        [key, baseline]: [&str; 2],
        progress: &Progress,
    ) -> Result<Result<(), String>> {
        let scratch = self.out.scratch()?;
        let (mut launch, mut limit) = (self.compiled.launch(&bench.benchmark.module)?.clone(), None);
        if let Condition::Mutated(mutants) = condition {
            let reached: Vec<_> = mutants.iter().filter(|mutant| bench.reach.includes(&mutant.site)).collect();
            launch = match self.injector.inject(&launch, &reached, scratch.path())? {
                Ok(launch) => launch,
                Err(detail) => return Ok(Err(detail)),
            };
            let baseline = &self.stored.runs[baseline];
            let fork = OVERRUN * baseline.seconds / baseline.times.forks.len() as f64 + GRACE_SECONDS;
            limit = Some(Duration::from_secs_f64(fork * f64::from(forks)));
        }
        let (start, how) = (Instant::now(), (bench.mode.as_str(), Schedule { forks, ..bench.schedule }));
        let found = match timing::measure_forks(self.out, &launch, &bench.benchmark, how, limit, progress)? {
            Ok(times) => Some(times),
            Err(NoResult::TimedOut(TimeOut::Deadline)) => None,
            Err(other) => return Ok(Err(other.detail())),
        };
        let run = self.stored.runs.entry(key.into()).or_default();
        (run.seconds, run.overran) = (run.seconds + start.elapsed().as_secs_f64(), found.is_none());
        run.times.add_forks(found.unwrap_or_default());
        files::write_compressed(&self.out.mutant_measurements(), &self.stored).map(Ok)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_still_opens() {
        let stored: StoredRuns = serde_json::from_str(include_str!("../../../tests/formats/1/measured.json")).unwrap();
        let runs: Vec<_> = stored.runs.values().map(|run| (run.times.forks.len(), run.overran)).collect();
        assert_eq!((stored.format, runs), (1, vec![(2, false), (0, true)]));
    }
}
