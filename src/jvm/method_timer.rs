//! Starts a JVM that calls a generated benchmark in short turns, and measures only some of the methods below it.
//! `exercise/MethodTimer.java` is the other end.

use crate::domain::benchmark::Benchmark;
use crate::domain::cost::Metric;
use crate::domain::growth::GrownInput;
use crate::domain::ids::MethodId;
use crate::jvm::codegen::timed_code::SMALL_YOUNG_GENERATION;
use crate::jvm::cost_agent;
use crate::jvm::embedded::BENCHMARK_CALLERS;
use crate::jvm::jmh::Launch;
use crate::jvm::worker::{Reply, Worker};
use crate::settings::OutputFolder;
use crate::system::secrets;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tempfile::TempDir;

/// A test's fixtures get this long to clean up.
const TEAR_DOWN_LIMIT: Duration = Duration::from_secs(30);

const QUICK_WARM_UP: [&str; 7] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    // A compilation is reported only when it ends, so one in the background would pass for a compiler at rest.
    "-XX:-BackgroundCompilation",
    // A method that is a small part of its test is called rarely, and would wait long for the optimising compiler.
    "-XX:Tier4InvocationThreshold=1000",
    "-XX:Tier4MinInvocationThreshold=200",
    "-XX:Tier4CompileThreshold=3000",
    "-XX:Tier3InvokeNotifyFreqLog=8",
    SMALL_YOUNG_GENERATION,
];

#[derive(Serialize)]
struct TurnRequest {
    turn_ms: u128,
    /// This asks for the class's tear-down instead of a turn.
    ends: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Event {
    Turn(Turn),
    Ended {},
    Failed { detail: String },
}

/// Holds what one turn measured.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Turn {
    /// These are the nanoseconds or the bytes of the methods in one call of the benchmark, without the probes' own.
    pub amount: f64,
    /// The methods were entered this often from outside.
    pub entries: u64,
    /// The JIT compiler has worked for this long since the JVM started.
    pub compiler_ms: u64,
}

/// Says why a turn gave no result.
pub enum NoTurn {
    Failed(String),
    TimedOut,
}

pub struct MethodTimer {
    worker: Worker,
    _scratch: TempDir,
}

impl MethodTimer {
    /// Starts a JVM that measures these methods while it calls a generated benchmark. For a grown input, the launch
    /// must name the classes of the production code and of the tests.
    pub fn start(
        out: &OutputFolder,
        launch @ Launch { module, jar, jvm_args, .. }: &Launch,
        benchmark: &Benchmark,
        methods: &[MethodId],
        metric: Metric,
        input: Option<&GrownInput>,
    ) -> Result<MethodTimer> {
        let (scratch, mut java) = (out.scratch()?, module.java());
        java.arg(format!("-XX:ErrorFile={}", out.log("crash-%p").display()));
        let growing = cost_agent::GROWING.into_iter().filter(|_| input.is_some());
        let instrumenters: Vec<_> = growing.chain(["StopwatchInstrumenter"]).collect();
        java.args(module.timed_args()).args(jvm_args).args(cost_agent::arguments(out, module, &instrumenters)?);
        java.args(launch.module_path_args(scratch.path())?);
        java.arg(cost_agent::names_argument(scratch.path(), "timed", methods.iter())?);
        java.arg(format!("-Djmhmin.readsBytes={}", metric == Metric::Allocation));
        if metric != Metric::FirstCall {
            java.args(QUICK_WARM_UP);
        }
        java.arg("-cp").arg(std::env::join_paths([jar, &BENCHMARK_CALLERS.compile_for(out, &module.jdk, &[])?])?);
        let (class, method) = benchmark.name.rsplit_once('.').unwrap_or_default();
        java.args(["dev.jmhmin.exercise.MethodTimer", class, method]).args(input.map(GrownInput::to_string));
        Ok(MethodTimer { worker: Worker::start(java, &out.log("method-timer"))?, _scratch: scratch })
    }

    /// Has the benchmark called for this long. A first turn of no length is the first call, with the class's set-up.
    pub fn start_turn(&mut self, length: Duration) -> Result<()> {
        self.worker.send(&TurnRequest { turn_ms: length.as_millis(), ends: false })
    }

    /// Waits at most this long for the turn that was started.
    pub fn await_turn(&mut self, limit: Duration) -> Result<Result<Turn, NoTurn>> {
        Ok(match self.worker.reply_within(limit)? {
            Reply::Event(Event::Turn(turn)) => Ok(turn),
            Reply::Event(Event::Ended {}) => Err(NoTurn::Failed("it has ended".into())),
            Reply::Event(Event::Failed { detail }) | Reply::Died(detail) => Err(NoTurn::Failed(secrets::hide(&detail))),
            Reply::Stuck => Err(NoTurn::TimedOut),
        })
    }

    pub fn process_id(&self) -> u32 {
        self.worker.process_id()
    }

    /// Lets the test's class clean up, and ends the JVM.
    pub fn finish(mut self) -> Result<()> {
        self.worker.send(&TurnRequest { turn_ms: 0, ends: true })?;
        self.worker.reply_within::<Event>(TEAR_DOWN_LIMIT).map(drop)
    }
}
