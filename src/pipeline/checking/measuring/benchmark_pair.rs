//! Runs one JMH fork for each side of a benchmark. A fork warms up, and then measures many short iterations.

use super::measurer::{PairOutcome, PairTimes};
use super::{turns, warm_up};
use crate::domain::benchmark::Benchmark;
use crate::domain::schedule::Schedule;
use crate::domain::side::{PerSide, Side};
use crate::jvm::codegen::timed_code;
use crate::jvm::jmh::{self, Launch, results};
use crate::jvm::trace::TracedTest;
use crate::pipeline::test_filter::rough_nanos;
use crate::settings::OutputFolder;
use crate::system::progress::Progress;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use statrs::statistics::{Data, OrderStatistics};
use std::cell::Cell;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const SHORTEST_ITERATION_SECONDS: f64 = 0.025;

/// A fork measures for this long after its warm-up.
const MEASURED_SECONDS: f64 = 1.0;
const MEASURED_SECONDS_IN_TURNS: f64 = 0.6;

/// Forks take turns only if an operation is shorter than this, since the quicker side has to run for as long as each
/// operation of the slower.
const LONGEST_OPERATION_IN_TURNS_SECONDS: f64 = 0.25;

/// An operation this long evens out its own noise, so one iteration is enough.
const LONG_OPERATION_SECONDS: f64 = 1.0;

/// Describes the base and the head of one benchmark. Plans store it.
#[derive(Clone, Serialize, Deserialize)]
pub struct BenchmarkPair {
    pub benchmark: Benchmark,
    /// The base runs this benchmark instead, if it runs its own version of the test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_base: Option<Benchmark>,
    /// This is JMH's mode, such as `avgt`.
    pub mode: String,
    /// This is the best estimate so far of how long one operation takes.
    #[serde(rename = "seconds")]
    operation_seconds: PerSide<f64>,
    /// This is true if both forks may be alive at once.
    #[serde(rename = "in_turns")]
    may_take_turns: bool,
}

/// Says where and how one pair of forks runs.
pub struct PairOptions<'a> {
    pub out: &'a OutputFolder,
    pub launches: PerSide<&'a Launch>,
    /// This side's fork starts first.
    pub first: Side,
    /// Each fork warms up for this many seconds.
    pub warm_up: f64,
    /// The forks are stopped at this time, which is put off by as long as they waited.
    pub deadline: Instant,
    /// The forks add here how long they waited for another JMH on this machine.
    pub waited: Mutex<Duration>,
    pub progress: &'a Progress,
}

impl PairOptions<'_> {
    pub fn waited(&self) -> Duration {
        *self.waited.lock().expect("nothing panics under this lock")
    }

    fn is_past_deadline(&self) -> bool {
        Instant::now() >= self.deadline + self.waited()
    }
}

/// Says how many iterations a fork has, and how long each lasts.
struct Iterations {
    warm_up: usize,
    measured: usize,
    seconds_each: f64,
}

/// Holds what one fork measured.
struct ForkResult {
    /// These are the times of one operation in each measured iteration.
    nanos: Vec<f64>,
    /// The JIT compiler was busy for this many seconds of iterations.
    warm_up_needed: f64,
    is_steady: bool,
}

impl BenchmarkPair {
    /// Describes a benchmark from each side's traces of its tests.
    pub fn new(benchmark: Benchmark, mode: &str, tests: PerSide<&[&TracedTest]>) -> BenchmarkPair {
        let nanos =
            |test: &&TracedTest| test.outcome.profile().map_or(0, |run| rough_nanos(test, run) / run.operations.max(1));
        // Other threads would go on out of turn, and a hand-written benchmark may need a port or all the memory.
        let can_take_turns =
            |test: &&TracedTest| test.kind.is_test() && test.outcome.profile().is_some_and(|run| !run.threads);
        BenchmarkPair {
            benchmark,
            on_base: None,
            mode: mode.into(),
            // Probes make a traced run several times slower. The first fork shows the true time.
            operation_seconds: tests.map(|tests| tests.iter().map(nanos).sum::<u64>() as f64 / 4e9),
            may_take_turns: tests.base.iter().chain(tests.head).all(can_take_turns),
        }
    }

    /// Gives the benchmark that this side runs.
    pub fn benchmark_on(&self, side: Side) -> &Benchmark {
        self.on_base.as_ref().filter(|_| side == Side::Base).unwrap_or(&self.benchmark)
    }

    /// Estimates how long one operation of the base and one of the head take together.
    pub fn seconds_of_both_sides(&self) -> f64 {
        self.operation_seconds.base + self.operation_seconds.head
    }

    /// Estimates how long a pair of forks takes with this many seconds of warm-up.
    pub fn expected_seconds(&self, warm_up: f64) -> f64 {
        let fork_seconds = |side| {
            let Iterations { warm_up, measured, seconds_each } = self.iterations(side, warm_up);
            (warm_up + measured) as f64 * seconds_each + 2.0 * Schedule::JVM_SECONDS
        };
        fork_seconds(Side::Base) + fork_seconds(Side::Head)
    }

    /// Measures one fork of each side, and keeps their times for planning the next pair.
    pub fn measure(&mut self, options: &PairOptions) -> Result<PairOutcome> {
        let (first, in_turns) = (options.first, self.takes_turns());
        let run_fork = |side, jvm_args| self.run_fork(options, side, jvm_args);
        let forks = if in_turns {
            turns::run_in_turns(options.out, first, run_fork)?
        } else {
            PerSide::starting_with(first, run_fork(first, Vec::new())?, run_fork(first.other(), Vec::new())?)
        };
        let forks = match forks {
            PerSide { base: Ok(base), head: Ok(head) } => PerSide { base, head },
            _ if options.is_past_deadline() => return Ok(PairOutcome::TimedOut),
            // The two may have been in each other's way.
            _ if in_turns => {
                self.may_take_turns = false;
                return self.measure(options);
            }
            forks => return Ok(PairOutcome::Failed(forks.map(Result::err))),
        };
        let iterations = forks.as_ref().map(|fork| fork.nanos.as_slice());
        let nanos = if in_turns { turns::typical_times(iterations) } else { iterations.map(typical_time) };
        self.operation_seconds = nanos.map(|nanos| nanos / 1e9);
        Ok(PairOutcome::Measured(PairTimes {
            nanos,
            warm_up_needed: forks.base.warm_up_needed.max(forks.head.warm_up_needed),
            is_steady: forks.base.is_steady && forks.head.is_steady,
        }))
    }

    fn takes_turns(&self) -> bool {
        self.may_take_turns && self.operation_seconds.larger() < LONGEST_OPERATION_IN_TURNS_SECONDS
    }

    /// Plans a fork's iterations. An iteration can't be shorter than one operation, and turns are equally long.
    fn iterations(&self, side: Side, warm_up: f64) -> Iterations {
        let (operation, measured) = if self.takes_turns() {
            (self.operation_seconds.larger(), MEASURED_SECONDS_IN_TURNS)
        } else {
            (self.operation_seconds[side], MEASURED_SECONDS)
        };
        let seconds_each = operation.max(SHORTEST_ITERATION_SECONDS);
        let count = |seconds: f64, least: usize| ((seconds / seconds_each).ceil() as usize).max(least);
        Iterations {
            warm_up: count(warm_up, 1),
            measured: count(measured, if seconds_each < LONG_OPERATION_SECONDS { 3 } else { 1 }),
            seconds_each,
        }
    }

    /// Runs one fork with these further JVM arguments. It gives the fork's times, or JMH's message if there are none.
    fn run_fork(&self, options: &PairOptions, side: Side, jvm_args: Vec<String>) -> Result<Result<ForkResult, String>> {
        let Iterations { warm_up, measured, seconds_each } = self.iterations(side, options.warm_up);
        let launch = options.launches[side];
        // A hand-written benchmark may be about the heap that its author chose.
        let heap =
            Vec::from_iter((!self.benchmark.is_hand_written()).then(|| timed_code::SMALL_YOUNG_GENERATION.to_owned()));
        let launch = Launch { jvm_args: [heap, launch.jvm_args.clone(), jvm_args].concat(), ..launch.clone() };
        // This is called for each start of JMH, which is started again only if another JMH had the machine.
        let last_start = Cell::new(None);
        let deadline = || {
            let waited = last_start.replace(Some(Instant::now())).map(|start| start.elapsed());
            *options.waited.lock().expect("nothing panics under this lock") += waited.unwrap_or_default();
            Some(options.deadline + options.waited())
        };
        // JMH profiles only what it measures, so the warm-up is measured too, and left out here.
        let (mode, all, millis) = (&self.mode, warm_up + measured, 1e3 * seconds_each);
        let flags = format!("-bm {mode} -tu ns -f 1 -wf 0 -wi 0 -i {all} -r {millis:.0}ms -prof comp");
        let flags: Vec<_> = flags.split(' ').map(String::from).collect();
        let benchmark = self.benchmark_on(side);
        let rows = match jmh::measure(options.out, &launch, benchmark, &flags, deadline, options.progress)? {
            Ok(rows) => rows,
            Err(cause) => return Ok(Err(cause.detail())),
        };
        let nanos = results::from_json(&rows[0]).map(|found| found.forks.concat()).unwrap_or_default();
        let Some(nanos) = nanos.rchunks_exact(measured).next() else { return Ok(Err("JMH gave no times".into())) };
        // The compiler works on while the other fork has its turn.
        let wall_seconds = (typical_time(nanos) / 1e9).max(seconds_each) * if self.takes_turns() { 2.0 } else { 1.0 };
        // A single shot is meant to be cold.
        let needed = if mode == "ss" { Some(0) } else { warm_up::iterations_needed(&rows[0], measured, wall_seconds) };
        let Some(needed) = needed else {
            return Ok(Err(
                "JMH did not report the JIT compiler's time, which tells when a fork is warm. Use JMH 1.37".into(),
            ));
        };
        Ok(Ok(ForkResult {
            nanos: nanos.to_vec(),
            warm_up_needed: needed as f64 * seconds_each,
            is_steady: needed <= warm_up + measured / 8,
        }))
    }
}

/// Gives the upper quartile of a fork's times. That ignores a shared machine's faster and slower bursts, and still
/// shows a cost that comes only now and then, such as collecting garbage.
fn typical_time(times: &[f64]) -> f64 {
    Data::new(times.to_vec()).upper_quartile()
}
