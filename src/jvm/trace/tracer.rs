//! Has instrumented JVMs trace units, and goes on in a new JVM after a test takes one down.

use super::call_trees::CallTreeStore;
use super::chosen_tests::ChosenTests;
use super::jit_choice::{Jit, JitChoice};
use super::jmh_harness::JmhHarness;
use super::messages::{FatalContainer, Position, TraceEvent, TraceRequest};
use super::read_files::TrackedPaths;
use super::record::{TestDependencies, TestTrace};
use super::rejection::{Rejection, RejectionReason};
use super::store::UnitTrace;
use super::unit::TraceUnit;
use super::{TraceInputs, custom_features};
use crate::jvm::embedded::{self, EmbeddedJar};
use crate::jvm::project::Module;
use crate::jvm::worker::{Reply, Worker};
use crate::jvm::{jar, module_path};
use crate::system::progress::Progress;
use crate::system::{files, interrupt, secrets};
use anyhow::Result;
use std::path::PathBuf;
use std::time::Duration;
use tempfile::TempDir;

const AGENT: EmbeddedJar = EmbeddedJar {
    name: "agent.jar",
    classes: &["recorder/Agent"],
    manifest: &[
        ("Premain-Class", "dev.jmhmin.recorder.Agent"),
        ("Boot-Class-Path", "agent.jar"),
        ("Can-Retransform-Classes", "true"),
    ],
    resources: &[],
};

const JMH: &[&str] = &["jmh-core"];

/// Says how one request to trace a unit ended.
enum AttemptOutcome {
    /// The unit is traced. Its tests raced threads for this long.
    Complete(Duration),
    /// The rest of the unit needs a new JVM, with these arguments.
    NeedsJvm(Vec<String>),
    Died(JvmDeath),
}

/// Says where a JVM died and why, and what the test had used if the JVM could still report that.
struct JvmDeath {
    position: Position,
    rejection: Rejection,
    reach: Option<TestDependencies>,
}

/// Traces one module's tests, or its hand-written benchmarks.
pub struct Tracer<'a> {
    inputs: TraceInputs<'a>,
    module: &'a Module,
    tracked_paths: TrackedPaths,
    trees: Option<&'a CallTreeStore>,
    arguments: Vec<String>,
    jit_choice: JitChoice,
    launcher: PathBuf,
    harness: JmhHarness,
    scratch: TempDir,
}

/// This is a worker that is kept between units, with what a benchmark's `@Fork` added to its arguments.
#[derive(Default)]
pub struct TracingJvm {
    worker: Option<Worker>,
    fork_arguments: Vec<String>,
    jit: Jit,
}

impl<'a> Tracer<'a> {
    /// Prepares the jars and the arguments for the JVMs. The units must all be of one module and kind.
    pub fn new(
        inputs: TraceInputs<'a>,
        module: &'a Module,
        units: &[&TraceUnit],
        trees: Option<&'a CallTreeStore>,
    ) -> Result<Self> {
        let TraceInputs { out, project, index, settings, .. } = inputs;
        let tracked_paths = TrackedPaths::new(out, project);
        let scratch = out.scratch()?;
        let artifact = |entry: &PathBuf| jar::coordinates(entry).map_or("", |(artifact, _)| artifact).to_owned();
        let mut classes = vec!["instrument/Instrumenter"];
        let mut harness = JmhHarness::default();
        let (main, framework, classpath, mut arguments) = if units[0].kind.is_benchmark() {
            harness = JmhHarness::generate(out, module, units, scratch.path())?;
            ("jmh/BenchmarkTracer", JMH, module.benchmark_classpath(), module.class_loading_args())
        } else {
            let classpath = module.test_classpath();
            classes.extend(classpath.iter().any(|entry| artifact(entry) == "junit").then_some("plan/VintagePlanner"));
            let arguments = [module.jvm_args.clone(), module_path::arguments(module, &[], scratch.path())?].concat();
            ("trace/Tracer", jar::JUNIT_ARTIFACTS, classpath, arguments)
        };
        classes.push(main);
        let of_framework = |entry: &&PathBuf| jar::is_part_of(entry, framework);
        let libraries: Vec<_> = module.tools.asm.iter().chain(classpath.iter().filter(of_framework)).cloned().collect();
        let tracer_jar = EmbeddedJar { name: "tracer.jar", classes: &classes, ..Default::default() };
        let [agent, runtime] = embedded::compile_all(out, &module.jdk, [(&AGENT, &[]), (&tracer_jar, &libraries)])?;

        let (table, launcher) = (scratch.path().join("symbols.txt"), scratch.path().join("tests.jar"));
        files::write(&table, index.symbols.iter().map(|symbol| format!("{}\n", symbol.name)).collect::<String>())?;
        let instrumenter = std::env::join_paths(module.tools.asm.iter().chain([&runtime]))?;
        let classpath = [harness.folders.clone(), classpath, vec![runtime]].concat();
        jar::write_runnable(&launcher, &format!("dev.jmhmin.{}", main.replace('/', ".")), &classpath, None)?;
        arguments.extend([
            format!("-javaagent:{}", agent.display()),
            format!("-Djmhmin.instrumenter={}", instrumenter.display()),
            format!("-Djmhmin.table={}", table.display()),
            format!("-Djmhmin.root={}", tracked_paths.root.display()),
            format!("-Djmhmin.symbols={}", index.symbols.len()),
            format!("-Djmhmin.methods={}", index.method_count),
            format!("-Djmhmin.firstTestClass={}", index.first_test_class),
        ]);
        arguments.extend(custom_features::jvm_arguments(&settings.feature, scratch.path())?);
        arguments.extend(trees.iter().flat_map(|trees| trees.jvm_arguments(scratch.path())));
        let jit_choice = JitChoice::default();
        Ok(Tracer { inputs, module, tracked_paths, trees, arguments, jit_choice, launcher, harness, scratch })
    }

    /// Adds to the trace the tests with these unique ids, or if none is given all the chosen ones that it lacks. Gives the time for
    /// which they raced threads.
    pub fn trace(
        &self,
        jvm: &mut TracingJvm,
        unit: &TraceUnit,
        (only_ids, chosen): (&[String], &ChosenTests),
        trace: &mut UnitTrace,
        progress: &Progress,
    ) -> Result<Duration> {
        let (settings, [wanted, excluded]) = (self.inputs.settings, chosen.regexes());
        let benchmark_list = match self.harness.lists.get(&unit.name) {
            Some(Ok(list)) => Some(list.as_path()),
            Some(Err(why)) => {
                trace.tests.push(TestTrace::for_class(&unit.name, RejectionReason::Fails.because(why)));
                return Ok(Duration::ZERO);
            }
            None => None,
        };
        let mut request = TraceRequest {
            classes: &unit.engine_classes,
            excluded_by_build: &unit.excluded_by_build,
            tag_condition: unit.tag_condition.as_deref(),
            only_ids,
            only_methods: &unit.only_methods,
            wanted,
            excluded,
            done: Vec::new(),
            fatal_containers: Vec::new(),
            max_invocations: settings.max_invocations(),
            slow_ms: settings.max_test_time().as_millis(),
            stops_slow_tests: chosen.may_stop_as(RejectionReason::TooSlow),
            stops_noisy_tests: chosen.may_stop_as(RejectionReason::Noisy),
            hang_ms: settings.test_timeout().as_millis(),
            benchmark_list,
            max_cases: settings.max_cases(),
            fork_arguments: Vec::new(),
        };
        let mut blamed = Vec::new();
        loop {
            let put_off = trace.put_off.iter().map(|run| &run.unique_id);
            request.done = trace.tests.iter().map(|test| &test.unique_id).chain(put_off).cloned().collect();
            request.fork_arguments.clone_from(&jvm.fork_arguments);
            let JvmDeath { position, rejection, reach } = match self.attempt(jvm, &request, trace, progress)? {
                AttemptOutcome::Complete(raced) => return Ok(raced),
                AttemptOutcome::NeedsJvm(fork_arguments) => {
                    *jvm = TracingJvm { fork_arguments, ..Default::default() };
                    continue;
                }
                AttemptOutcome::Died(death) => death,
            };
            // A runner that can't be filtered would run into the same test for ever.
            let culprit = position.unique_id.filter(|id| !blamed.contains(id));
            blamed.extend(culprit.clone());
            match (culprit, position.test) {
                (Some(unique_id), Some(id)) => trace.tests.push(TestTrace::rejected(unique_id, id, rejection, reach)),
                (Some(unique_id), None) => {
                    let detail = format!("in a class fixture or a source of arguments: {}", rejection.detail);
                    request.fatal_containers.push(FatalContainer { unique_id, reason: rejection.reason, detail });
                }
                (None, _) => {
                    trace.tests.push(TestTrace::for_class(&unit.name, rejection));
                    return Ok(Duration::ZERO);
                }
            }
        }
    }

    /// Removes from the trace the files that are not tracked, such as the build's output.
    pub fn drop_untracked_files(&self, trace: &mut UnitTrace) {
        let reaches = trace.tests.iter_mut().flat_map(|test| &mut test.reach).chain([&mut trace.fixtures]);
        reaches.for_each(|reach| self.tracked_paths.keep_tracked(&mut reach.files));
    }

    /// Sends one request, and adds the events to the trace until the JVM finishes or dies.
    fn attempt(
        &self,
        jvm: &mut TracingJvm,
        request: &TraceRequest,
        trace: &mut UnitTrace,
        progress: &Progress,
    ) -> Result<AttemptOutcome> {
        let TraceInputs { out, index, settings, .. } = self.inputs;
        let jit = self.jit_choice.current();
        if std::mem::replace(&mut jvm.jit, jit) != jit {
            jvm.worker = None;
        }
        let start = || {
            let arguments = [&jit.options()[..], &jvm.fork_arguments, &self.arguments].concat();
            Worker::start(self.module.serial_worker_command(out, &arguments, &self.launcher), &out.log("trace"))
        };
        let mut worker = match jvm.worker.take().map_or_else(start, Ok) {
            Ok(worker) => worker,
            // The cause may be a flag that this JDK no longer has, which is the benchmark's fault alone.
            Err(e) if !jvm.fork_arguments.is_empty() && interrupt::check_interrupt().is_ok() => {
                *jvm = TracingJvm::default();
                let rejection = RejectionReason::Fails.because(format!("with the arguments of its @Fork, {e}"));
                return Ok(AttemptOutcome::Died(JvmDeath { position: Position::default(), rejection, reach: None }));
            }
            Err(e) => return Err(e),
        };
        worker.send(request)?;
        let (mut position, mut needed) = (Position::default(), None);
        let (rejection, reach) = loop {
            match worker.reply(settings.test_timeout())? {
                Reply::Event(TraceEvent::At(now)) => position = now,
                Reply::Event(TraceEvent::Test { trace: reported, recording }) => {
                    let mut test = TestTrace::from(*reported);
                    test.hide_secrets();
                    let take =
                        |(trees, reported): (&CallTreeStore, _)| trees.take(reported, self.scratch.path(), index);
                    trace.tests.push(TestTrace { recording: self.trees.zip(recording).map(take).transpose()?, ..test });
                }
                Reply::Event(TraceEvent::Listed { listing }) => {
                    trace.listings.retain(|other| other.name != listing.name);
                    trace.listings.push(listing);
                }
                Reply::Event(TraceEvent::NeedsJvm { arguments }) => needed = Some(arguments),
                Reply::Event(TraceEvent::Excluded { test }) => drop(trace.excluded.insert(test)),
                Reply::Event(TraceEvent::LeftOut { test }) => drop(trace.left_out.insert(test)),
                Reply::Event(TraceEvent::Warning { text }) => {
                    progress.say(format!("warning: {}", secrets::hide(&text)))
                }
                Reply::Event(TraceEvent::Finished {
                    fixtures,
                    fixture_nanos,
                    racing_nanos,
                    instructions,
                    untraced,
                    retire,
                }) => {
                    self.jit_choice.add_instructions(instructions);
                    trace.untraced.extend(untraced);
                    trace.fixtures.add(fixtures.into());
                    trace.fixture_nanos = fixture_nanos;
                    jvm.worker = (!retire).then_some(worker);
                    return Ok(needed.map_or(
                        AttemptOutcome::Complete(Duration::from_nanos(racing_nanos)),
                        AttemptOutcome::NeedsJvm,
                    ));
                }
                Reply::Event(TraceEvent::Dying { cause, reach, fixtures }) => {
                    trace.fixtures.add(fixtures.into());
                    break (cause.rejection(), Some(reach.into()));
                }
                Reply::Stuck => break (RejectionReason::Hangs.because("the JVM stopped answering"), None),
                Reply::Died(how) => break (RejectionReason::Exits.because(how), None),
            }
        };
        Ok(AttemptOutcome::Died(JvmDeath { position, rejection, reach }))
    }
}
