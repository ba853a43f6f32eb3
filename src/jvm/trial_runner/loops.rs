//! Runs the loops of calls that trials consist of, and starts the JVMs for them.

use super::{TrialFailure, TrialResult};
use crate::jvm::codegen::source::BenchmarkSource;
use crate::jvm::codegen::timed_code::LARGE_BUNDLE_OPTIONS;
use crate::jvm::project::Module;
use crate::jvm::trace::DeathCause;
use crate::jvm::worker::{Reply, Worker};
use crate::settings::{OutputFolder, TraceSettings};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Duration;

/// A loop of calls goes on for at least `min_ms`, and then until it has `min_calls` or `max_ms` have passed.
#[derive(Clone, Copy, Serialize)]
struct LoopLength {
    min_ms: u32,
    min_calls: u32,
    max_ms: u32,
}

const TIMING: LoopLength = LoopLength { min_ms: 10, min_calls: 20, max_ms: 300 };

/// Some tests fail only after dozens of calls.
const ALONE: LoopLength = LoopLength { min_ms: 100, min_calls: 200, max_ms: 1000 };

/// The first trial of a bundle has shown that it lasts, so the second only has to start.
const OTHER_WAY_ROUND: LoopLength = LoopLength { min_ms: 0, min_calls: 2, max_ms: 100 };

/// The optimising compiler seldom makes code more than this many times as fast as the quick one does.
const MOST_GAIN_FROM_OPTIMISING: u32 = 4;

/// Asks for one loop of calls. `exercise/TrialRunner.java` is the other end.
#[derive(Serialize)]
struct TrialRequest<'a> {
    /// This is one benchmark, or the members of a bundle.
    benchmarks: Vec<TimedMethod<'a>>,
    /// The project's classes are loaded again if this is set, so that they lose their static state.
    reloads_classes: bool,
    #[serde(flatten)]
    length: LoopLength,
    /// The watchdog ends the JVM when the loop takes this much longer than its `max_ms`.
    hang_ms: u128,
}

#[derive(Serialize)]
struct TimedMethod<'a> {
    class: String,
    method: &'a str,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Event {
    Timed { nanos: Vec<u64> },
    Failed { detail: String, class: String },
    Dying { cause: DeathCause, class: String },
}

/// Runs the loops of one module's compiled benchmarks.
pub struct LoopRunner<'a> {
    pub out: &'a OutputFolder,
    pub module: &'a Module,
    pub settings: &'a TraceSettings,
    /// This jar starts a worker that has the benchmarks on its class path.
    pub launcher: &'a Path,
    /// These are the JVM's arguments for the module path, if the tests need it.
    pub module_path: Vec<String>,
}

impl LoopRunner<'_> {
    /// Times a benchmark in the given JVM if there is one, and leaves a JVM there if it may be used again.
    pub fn time(&self, jvm: &mut Option<Worker>, callers: &[&BenchmarkSource]) -> Result<TrialResult> {
        let limit = self.settings.max_test_time();
        let may_be_quick_enough = limit..limit.saturating_mul(MOST_GAIN_FROM_OPTIMISING);
        loop {
            let is_shared = jvm.is_some();
            let mut worker = jvm.take().map_or_else(|| self.start_quick(), Ok)?;
            let result = self.call(&mut worker, callers, TIMING, false)?;
            *jvm = result.is_ok().then_some(worker);
            match result {
                // What an earlier benchmark left behind may be to blame.
                Err(_) if is_shared => continue,
                // A test must not count as too slow for lack of the optimising compiler.
                Ok(nanos) if may_be_quick_enough.contains(&Duration::from_nanos(nanos.iter().sum())) => {
                    let optimised = self.call(&mut self.start(self.module.timed_args())?, callers, TIMING, false)?;
                    return Ok(Ok(optimised.into_iter().fold(nanos, Ord::min)));
                }
                result => return Ok(result),
            }
        }
    }

    /// Calls a benchmark, or the members of a bundle, in a new JVM.
    pub fn try_alone(&self, mut callers: Vec<&BenchmarkSource>, is_large_bundle: bool) -> Result<TrialResult> {
        let as_in_forks =
            || self.start([LARGE_BUNDLE_OPTIONS.map(String::from).into(), self.module.timed_args()].concat());
        let mut worker = if is_large_bundle { as_in_forks()? } else { self.start_quick()? };
        let result = self.call(&mut worker, &callers, ALONE, false)?;
        if result.is_err() || callers.len() == 1 {
            return Ok(result);
        }
        callers.reverse();
        // Starting the JDK and the libraries again would take most of the time.
        if self.call(&mut worker, &callers, OTHER_WAY_ROUND, true)?.is_ok() {
            return Ok(result);
        }
        // A library may still hold on to the classes of the first loop, so only a new JVM can prove a failure.
        drop(worker);
        Ok(self.call(&mut self.start_quick()?, &callers, OTHER_WAY_ROUND, false)?.and(result))
    }

    /// Runs one loop.
    fn call(
        &self,
        worker: &mut Worker,
        callers: &[&BenchmarkSource],
        length: LoopLength,
        reloads_classes: bool,
    ) -> Result<TrialResult> {
        let benchmarks = callers
            .iter()
            .map(|caller| TimedMethod { class: caller.name.qualified_class(), method: &caller.name.method });
        let hang_ms = self.settings.test_timeout().as_millis();
        worker.send(&TrialRequest { benchmarks: benchmarks.collect(), reloads_classes, length, hang_ms })?;
        Ok(match worker.reply(self.settings.test_timeout())? {
            Reply::Event(Event::Timed { nanos }) => Ok(nanos),
            Reply::Event(Event::Failed { detail, class }) => Err(TrialFailure::in_class(class, &detail)),
            Reply::Event(Event::Dying { cause, class }) if cause.may_be_chance() => {
                Err(TrialFailure::unfinished(&cause.rejection().detail, Some(class)))
            }
            Reply::Event(Event::Dying { cause, class }) => {
                Err(TrialFailure::in_class(class, &cause.rejection().detail))
            }
            Reply::Died(detail) => Err(TrialFailure::unfinished(&detail, None)),
            Reply::Stuck => Err(TrialFailure::unfinished("the JVM stopped answering", None)),
        })
    }

    /// Starts a JVM with the quick compiler alone. In short loops, that gives truer times than code which is still being
    /// profiled for the optimising compiler.
    fn start_quick(&self) -> Result<Worker> {
        self.start([vec!["-XX:TieredStopAtLevel=1".to_owned()], self.module.timed_args()].concat())
    }

    fn start(&self, arguments: Vec<String>) -> Result<Worker> {
        let arguments = [arguments, self.module_path.clone()].concat();
        Worker::start(self.module.serial_worker_command(self.out, &arguments, self.launcher), &self.out.log("exercise"))
    }
}
