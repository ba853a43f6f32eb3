//! Measures quickly and without noise, for end-to-end tests of `check` that are not about timing.
//!
//! It runs each side's real benchmark once, and takes the bytes that a call allocates for its nanoseconds. A test
//! therefore still fails if the wrong code or test is packaged for a side. A slowdown that allocates nothing
//! is not seen.

use super::measurer::{Measurer, PairOutcome, PairTimes};
use crate::domain::cost::Metric;
use crate::domain::side::{PerSide, Side};
use crate::jvm::jmh::{self, results};
use crate::jvm::method_timer::MethodTimer;
use crate::pipeline::checking::plan::{self, PlannedBenchmark};
use crate::pipeline::shards::CompiledWork;
use crate::settings::OutputFolder;
use crate::system::progress::Progress;
use anyhow::Result;
use std::collections::BTreeMap;
use std::time::Duration;

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// A call that allocates nothing is taken to cost this much.
const LEAST_NANOS: f64 = 20.0;

/// The fake clock moves on by this many seconds for each pair of forks.
const SECONDS_FOR_A_PAIR: f64 = 5.0;

/// The head's time is this share too high and too low by turns, since the statistics need some variance.
const SCATTER: f64 = 0.005;

/// JMH's own few kilobytes are spread over so many calls that they come to less than the alignment of an object.
const CALLS: f64 = 2000.0;
const OBJECT_ALIGNMENT: f64 = 8.0;

pub struct FakeMeasurer<'a> {
    out: &'a OutputFolder,
    compiled: &'a CompiledWork,
    benchmarks: &'a [PlannedBenchmark],
    progress: &'a Progress,
    /// These are the times of the base and the head in each pair so far, for each benchmark by its index.
    pairs: BTreeMap<usize, Vec<PerSide<f64>>>,
}

impl<'a> FakeMeasurer<'a> {
    /// Gives a fake measurer if the variable `JMHMIN_FAKE_MEASURER` is set.
    pub fn if_requested(
        out: &'a OutputFolder,
        compiled: &'a CompiledWork,
        benchmarks: &'a [PlannedBenchmark],
        progress: &'a Progress,
    ) -> Option<Self> {
        std::env::var_os("JMHMIN_FAKE_MEASURER")?;
        Some(FakeMeasurer { out, compiled, benchmarks, progress, pairs: BTreeMap::new() })
    }

    /// Runs one side of a benchmark, and gives its fake time for a call, or JMH's message if it fails.
    fn nanos(&self, index: usize, side: Side) -> Result<Result<f64, String>> {
        let benchmark = self.benchmarks[index].pair.benchmark_on(side);
        let launch = self.compiled.launch(&plan::launch_name(side, index))?;
        if let Some(timing) = &self.benchmarks[index].method_timing {
            let (methods, input) = (&timing.methods[side], timing.grown_input.as_ref());
            let mut timer = MethodTimer::start(self.out, launch, benchmark, methods, Metric::Allocation, input)?;
            let mut take_turn = |millis| {
                timer.start_turn(Duration::from_millis(millis))?;
                timer.await_turn(TIME_LIMIT)
            };
            let mut turn = take_turn(0)?;
            if timing.metric != Metric::FirstCall {
                turn = take_turn(20)?;
            }
            return Ok(turn.map(|turn| LEAST_NANOS + turn.amount).map_err(|_| " the turn failed".into()));
        }
        let options = format!("-bm ss -f 0 -wf 0 -wi 1 -wbs {CALLS} -i 1 -bs {CALLS} -prof gc");
        let options: Vec<_> = options.split(' ').map(String::from).collect();
        let rows = jmh::measure(self.out, launch, benchmark, &options, || None, self.progress)?;
        let rows = rows.map_err(|cause| cause.detail());
        let bytes = rows.and_then(|rows| results::from_json(&rows[0])?.allocated.ok_or("JMH gave no bytes".into()));
        Ok(bytes.map(|bytes| LEAST_NANOS + (bytes / CALLS / OBJECT_ALIGNMENT).floor() * OBJECT_ALIGNMENT))
    }
}

impl Measurer for FakeMeasurer<'_> {
    fn seconds_spent(&self) -> f64 {
        self.pairs.values().flatten().count() as f64 * SECONDS_FOR_A_PAIR
    }

    fn expected_seconds(&self, _index: usize, _warm_up: f64) -> f64 {
        SECONDS_FOR_A_PAIR
    }

    fn measure_pair(&mut self, index: usize, _warm_up: f64, _time_limit: f64) -> Result<PairOutcome> {
        let PerSide { base, head } = match self.pairs.get(&index) {
            Some(earlier) => earlier[0],
            None => match PerSide::try_from_fn(|side| self.nanos(index, side))? {
                PerSide { base: Ok(base), head: Ok(head) } => PerSide { base, head },
                sides => return Ok(PairOutcome::Failed(sides.map(Result::err))),
            },
        };
        let pairs = self.pairs.entry(index).or_default();
        pairs.push(PerSide { base, head });
        let scatter = if pairs.len().is_multiple_of(2) { SCATTER } else { -SCATTER };
        Ok(PairOutcome::Measured(PairTimes {
            nanos: PerSide { base, head: head * (1.0 + scatter) },
            warm_up_needed: 0.0,
            is_steady: true,
        }))
    }
}
