//! Runs generated benchmarks in a JVM that grows their inputs and counts their cost. `exercise/GrowingJvm.java` is the
//! other end.

use crate::domain::cost::CallProfile;
use crate::domain::growth::{Callee, Ending, GrownInput};
use crate::domain::ids::MethodId;
use crate::jvm::codegen::grown::Statements;
use crate::jvm::codegen::name::GeneratedName;
use crate::jvm::codegen::source::{self, BenchmarkSource};
use crate::jvm::embedded::BENCHMARK_CALLERS;
use crate::jvm::module_path;
use crate::jvm::project::Module;
use crate::jvm::trace::TraceInputs;
use crate::jvm::worker::{Reply, Worker};
use crate::jvm::{cost_agent, counting, jar};
use crate::settings::OutputFolder;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

const LIMITS: [&str; 3] = ["-Djmhmin.limitsWork=true", "-Xms64m", "-Xmx1g"];

/// A run that waits does no work, so only this limit stops it.
const LONGEST_RUN: Duration = Duration::from_secs(10);

/// The runs of a batch are lost once they have ended this many JVMs since the first.
const MOST_RESTARTS: usize = 3;

#[derive(Serialize)]
struct GrowRequest<'a> {
    benchmark_class: String,
    method: &'a str,
    test_class: &'a str,
    growths: &'a [GrownInput],
    work_limit: u64,
    /// This asks for profiles that have every method, for the statements of a benchmark, and for the results' size.
    explains: bool,
    /// The watchdog ends the JVM when the test's set-up takes this long, or when a grown run takes `run_ms`.
    set_up_ms: u128,
    run_ms: u128,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Event {
    /// The test has run as it is written.
    Started {
        callees: Vec<Callee>,
    },
    Ran {
        run: ReportedRun,
        statements: Option<Statements>,
        result_size: Option<u64>,
    },
    Finished {},
}

/// Holds one run. `GrownRun` explains the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReportedRun {
    pub ending: Ending,
    pub course: i32,
    pub values: i32,
    pub work: u64,
    pub work_by_call: Vec<u64>,
    pub profile: CallProfile,
}

/// Says which runs of one test are wanted.
#[derive(Clone, Copy)]
pub struct BatchRequest<'a> {
    pub benchmark: &'a GeneratedName,
    pub test_class: &'a str,
    pub inputs: &'a [GrownInput],
    pub work_limit: u64,
    pub explains: bool,
}

/// Holds one side's answer to a [`BatchRequest`].
#[derive(Default)]
pub struct ReportedBatch {
    pub callees: Vec<Callee>,
    /// These are in the order of the inputs, and may end early. A run that ended its JVM has nothing.
    pub runs: Vec<Option<ReportedRun>>,
    pub statements: Option<Statements>,
    /// This is the length as text of all that the calls of an explained run have returned, if it is known.
    pub result_size: Option<u64>,
}

/// Grows the tests of one module on one side. Its JVM starts with the first batch.
pub struct GrowingJvm<'a> {
    inputs: TraceInputs<'a>,
    module: &'a Module,
    arguments: Vec<String>,
    launcher: PathBuf,
    worker: Option<Worker>,
    restarts: usize,
    _scratch: TempDir,
}

/// Compiles the benchmarks that both sides call, and gives the folder of their classes. Any that does not compile is
/// left out.
pub fn compile<'s>(
    out: &OutputFolder,
    module: &Module,
    sources: impl Iterator<Item = &'s BenchmarkSource>,
    folder: &Path,
) -> Result<PathBuf> {
    let options = source::javac_options(module, &folder.join("support"))?;
    let files: Vec<_> = sources.map(|source| source.write_in(&folder.join("sources"))).collect::<Result<_>>()?;
    let classes = folder.join("classes");
    module.jdk.compile_skipping_errors(&files, &module.benchmark_classpath(), &options, &classes, &out.log("javac"))?;
    Ok(classes)
}

impl<'a> GrowingJvm<'a> {
    /// Prepares a JVM for the benchmarks that were compiled into this folder.
    pub fn new<'m>(
        inputs: TraceInputs<'a>,
        module: usize,
        benchmarks: &Path,
        watched: impl Iterator<Item = &'m MethodId>,
    ) -> Result<Self> {
        let TraceInputs { out, project, index, .. } = inputs;
        let (module, scratch) = (&project.modules[module], out.scratch()?);
        let mut classpath = vec![benchmarks.to_owned()];
        classpath.extend(module.benchmark_classpath());
        classpath.push(BENCHMARK_CALLERS.compile_for(out, &module.jdk, &[])?);
        let launcher = scratch.path().join("grow.jar");
        jar::write_runnable(&launcher, "dev.jmhmin.exercise.GrowingJvm", &classpath, None)?;

        let mut arguments =
            counting::arguments(inputs.out, inputs.index, module, &cost_agent::GROWING, watched, scratch.path())?;
        arguments.extend(module_path::arguments(module, &[benchmarks], scratch.path())?);
        arguments.extend(LIMITS.map(String::from));
        arguments.push(cost_agent::test_classes_argument(scratch.path(), index)?);
        Ok(GrowingJvm { inputs, module, arguments, launcher, worker: None, restarts: 0, _scratch: scratch })
    }

    /// Runs a test with each input. A run that ends the JVM costs only itself, since a new JVM takes the rest.
    pub fn run(&mut self, request: BatchRequest) -> Result<ReportedBatch> {
        let TraceInputs { out, settings, .. } = self.inputs;
        let mut batch = ReportedBatch::default();
        while batch.runs.len() < request.inputs.len() && self.restarts <= MOST_RESTARTS {
            let start =
                || Worker::start(self.module.worker_command(out, &self.arguments, &self.launcher), &out.log("grow"));
            let mut worker = self.worker.take().map_or_else(start, Ok)?;
            worker.send(&GrowRequest {
                benchmark_class: request.benchmark.qualified_class(),
                method: &request.benchmark.method,
                test_class: request.test_class,
                growths: &request.inputs[batch.runs.len()..],
                work_limit: request.work_limit,
                explains: request.explains,
                set_up_ms: settings.test_timeout().as_millis(),
                run_ms: LONGEST_RUN.as_millis(),
            })?;
            let mut has_started = false;
            while let Reply::Event(event) = worker.reply(settings.test_timeout().max(LONGEST_RUN))? {
                match event {
                    Event::Started { callees } => (batch.callees, has_started) = (callees, true),
                    Event::Ran { run, statements, result_size } => {
                        batch.runs.push(Some(run));
                        (batch.statements, batch.result_size) = (statements, result_size);
                    }
                    Event::Finished {} => {
                        self.worker = Some(worker);
                        return Ok(batch);
                    }
                }
            }
            self.restarts += 1;
            if !has_started {
                break;
            }
            batch.runs.push(None);
        }
        Ok(batch)
    }
}
