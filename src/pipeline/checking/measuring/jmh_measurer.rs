//! Measures pairs with real forks, by the real clock. JMH times a whole test, and [`method_pair`] only some methods.

use super::benchmark_pair::{BenchmarkPair, PairOptions};
use super::measurer::{Measurer, PairOutcome};
use super::method_pair;
use crate::domain::side::{PerSide, Side};
use crate::pipeline::checking::plan::{self, PlannedBenchmark};
use crate::pipeline::shards::CompiledWork;
use crate::settings::OutputFolder;
use crate::system::progress::Progress;
use anyhow::Result;
use rand::{RngExt, SeedableRng};
use std::time::{Duration, Instant};

pub struct JmhMeasurer<'a> {
    out: &'a OutputFolder,
    compiled: &'a CompiledWork,
    progress: &'a Progress,
    planned: &'a [PlannedBenchmark],
    /// These are copies of the plan's, in its order, since each learns its true times from the forks.
    benchmarks: Vec<BenchmarkPair>,
    /// This chooses the side that goes first in each pair.
    random: rand_chacha::ChaCha8Rng,
    start: Instant,
    /// This much time went to waiting for another JMH on this machine.
    waited: Duration,
}

impl<'a> JmhMeasurer<'a> {
    pub fn new(
        out: &'a OutputFolder,
        compiled: &'a CompiledWork,
        planned: &'a [PlannedBenchmark],
        seed: u64,
        progress: &'a Progress,
    ) -> Self {
        let benchmarks = planned.iter().map(|planned| planned.pair.clone()).collect();
        let random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
        JmhMeasurer {
            out,
            compiled,
            progress,
            planned,
            benchmarks,
            random,
            start: Instant::now(),
            waited: Duration::ZERO,
        }
    }
}

impl Measurer for JmhMeasurer<'_> {
    fn seconds_spent(&self) -> f64 {
        self.start.elapsed().saturating_sub(self.waited).as_secs_f64()
    }

    fn expected_seconds(&self, index: usize, warm_up: f64) -> f64 {
        match self.planned[index].method_timing {
            Some(_) => method_pair::expected_seconds(&self.benchmarks[index]),
            None => self.benchmarks[index].expected_seconds(warm_up),
        }
    }

    fn measure_pair(&mut self, index: usize, warm_up: f64, time_limit: f64) -> Result<PairOutcome> {
        let options = PairOptions {
            out: self.out,
            launches: PerSide::try_from_fn(|side| self.compiled.launch(&plan::launch_name(side, index)))?,
            first: if self.random.random() { Side::Base } else { Side::Head },
            warm_up,
            deadline: Instant::now() + Duration::from_secs_f64(time_limit.min(1e9)),
            waited: Default::default(),
            progress: self.progress,
        };
        let outcome = match &self.planned[index].method_timing {
            Some(timing) => method_pair::measure(&self.benchmarks[index], timing, &options),
            None => self.benchmarks[index].measure(&options),
        };
        self.waited += options.waited();
        outcome
    }
}
