//! Runs tests in a JVM that counts their instructions, their bytes and their native work, including the JDK's.
//! `count/CountingJvm.java` is the other end.

use crate::domain::cost::CallProfile;
use crate::domain::ids::MethodId;
use crate::jvm::classes::ClassIndex;
use crate::jvm::codegen::timed_code;
use crate::jvm::embedded::EmbeddedJar;
use crate::jvm::module_path;
use crate::jvm::project::Module;
use crate::jvm::trace::{DeathCause, TraceInputs, TracedTest};
use crate::jvm::worker::{Reply, Worker};
use crate::jvm::{cost_agent, jar};
use crate::settings::OutputFolder;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

const WORKER: EmbeddedJar =
    EmbeddedJar { name: "counter.jar", classes: &["count/CountingJvm"], manifest: &[], resources: &[] };

/// These options make counts repeat. They come after the tests' own arguments, and so replace those.
const REPEATABLE: [&str; 15] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    // The optimising compiler replaces many of the JDK's methods, at a time that differs from run to run.
    "-XX:+TieredCompilation",
    "-XX:TieredStopAtLevel=1",
    "-XX:CompileThresholdScaling=1.0",
    "-XX:-OmitStackTraceInFastThrow",
    // Probes make methods larger, and one that stays in the interpreter is 20 times as slow.
    "-XX:-DontCompileHugeMethods",
    "-XX:ReservedCodeCacheSize=400m",
    // These would clear caches, or switch to generated code, after a while.
    "-XX:SoftRefLRUPolicyMSPerMB=100000000",
    "-Dsun.reflect.inflationThreshold=2147483647",
    "-Djava.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD=-1",
    // Each call stores a reference, which costs least with the serial collector.
    "-XX:-UseG1GC",
    "-XX:-UseParallelGC",
    "-XX:-UseZGC",
    "-XX:-UseShenandoahGC",
    "-XX:+UseSerialGC",
];

/// A counted test may take this many times the limit for a traced one, since the JDK's code has probes too.
const TIME_LIMIT_FACTOR: u32 = 5;

/// In an impatient JVM, a test may take this long, and this many times the longest traced time in its run.
const SHORT_LIMIT: (Duration, u32) = (Duration::from_secs(8), 50);

/// Says what a run of some tests is for.
#[derive(Clone, Copy, PartialEq)]
pub enum RunKind {
    /// A test's profile includes the fixtures and initialisers that ran since the test before it.
    First,
    Later,
    /// The profiles have every method, and not only the watched ones.
    Detailed,
    /// This is both [`RunKind::First`] and [`RunKind::Detailed`].
    DetailedFirst,
}

#[derive(Serialize)]
struct CountRequest<'a> {
    unique_ids: Vec<&'a str>,
    with_fixtures: bool,
    with_all_methods: bool,
    /// The watchdog ends the JVM when one test takes this long.
    hang_ms: u128,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Event {
    Started {
        unique_id: String,
    },
    /// The test has passed.
    Counted {
        unique_id: String,
        profile: CallProfile,
    },
    Finished {},
    Dying {
        cause: DeathCause,
    },
}

/// Says that the JVM ended in a run.
pub struct JvmEnded {
    /// This is the index of the test that was running, if one was.
    pub test: Option<usize>,
    pub detail: String,
}

/// Counts the tests of one module on one side. Its JVM starts with the first run.
pub struct CountingJvm<'a> {
    inputs: TraceInputs<'a>,
    module: &'a Module,
    arguments: Vec<String>,
    launcher: PathBuf,
    worker: Option<Worker>,
    /// With this, a test may take only so much longer than its trace suggests.
    pub is_impatient: bool,
    _scratch: TempDir,
}

/// Gives the arguments of a JVM that counts cost, and has these further instrumenters. Their lists go into the folder.
pub(super) fn arguments<'m>(
    out: &OutputFolder,
    index: &ClassIndex,
    module: &Module,
    instrumenters: &[&str],
    watched: impl Iterator<Item = &'m MethodId>,
    folder: &Path,
) -> Result<Vec<String>> {
    // Another agent must come second, or its own probes would be counted as the project's code.
    let mut arguments = cost_agent::arguments(out, module, &[instrumenters, &["CostInstrumenter"]].concat())?;
    arguments.extend(module.timed_args().into_iter().chain(REPEATABLE.map(String::from)));
    arguments.push(cost_agent::production_classes_argument(folder, index)?);
    arguments.push(cost_agent::names_argument(folder, "watched", watched)?);
    Ok(arguments)
}

impl<'a> CountingJvm<'a> {
    /// Prepares a JVM for these tests, which must be of one module. Their traces have the numbers of `traced`. Profiles always
    /// keep the watched methods.
    pub fn new<'m>(
        inputs: TraceInputs<'a>,
        (tests, traced): (&[&TracedTest], &ClassIndex),
        watched: impl Iterator<Item = &'m MethodId>,
    ) -> Result<Self> {
        let TraceInputs { out, project, index, .. } = inputs;
        let (module, scratch) = (&project.modules[tests[0].module], out.scratch()?);
        let mut classpath = module.test_classpath();
        let junit = classpath.iter().filter(|entry| jar::is_part_of(entry, jar::JUNIT_ARTIFACTS));
        classpath.push(WORKER.compile_for(out, &module.jdk, &Vec::from_iter(junit.cloned()))?);
        let launcher = scratch.path().join("count.jar");
        jar::write_runnable(&launcher, "dev.jmhmin.count.CountingJvm", &classpath, None)?;

        let mut arguments = arguments(out, index, module, &[], watched, scratch.path())?;
        arguments.extend(module_path::arguments(module, &[], scratch.path())?);
        // Production code runs without assertions, but a test may do its work in one.
        let asserting = tests.iter().flat_map(|test| timed_code::asserting_test_classes(traced, test));
        let asserting: BTreeSet<_> = asserting.filter(|_| module.has_assertions_enabled()).collect();
        arguments.extend(asserting.into_iter().map(|class| format!("-ea:{class}")));
        Ok(CountingJvm { inputs, module, arguments, launcher, worker: None, is_impatient: false, _scratch: scratch })
    }

    /// Runs each test once, and gives what `summarise` makes of its profile. A test that does not pass has none.
    pub fn run<T>(
        &mut self,
        tests: &[&TracedTest],
        kind: RunKind,
        summarise: impl Fn(CallProfile) -> T,
    ) -> Result<Result<Vec<Option<T>>, JvmEnded>> {
        let TraceInputs { out, settings, .. } = self.inputs;
        let start =
            || Worker::start(self.module.worker_command(out, &self.arguments, &self.launcher), &out.log("count"));
        let mut worker = self.worker.take().map_or_else(start, Ok)?;
        let traced =
            tests.iter().filter_map(|test| Some(test.outcome.profile()?.wall_nanos + test.fixture_nanos)).max();
        let short = traced
            .filter(|_| self.is_impatient)
            .map(|nanos| SHORT_LIMIT.0 + Duration::from_nanos(nanos) * SHORT_LIMIT.1);
        let limit = settings.test_timeout().saturating_mul(TIME_LIMIT_FACTOR).min(short.unwrap_or(Duration::MAX));
        worker.send(&CountRequest {
            unique_ids: tests.iter().map(|test| test.unique_id.as_str()).collect(),
            with_fixtures: matches!(kind, RunKind::First | RunKind::DetailedFirst),
            with_all_methods: matches!(kind, RunKind::Detailed | RunKind::DetailedFirst),
            hang_ms: limit.as_millis(),
        })?;
        let indexes: HashMap<_, _> = tests.iter().enumerate().map(|(index, test)| (&test.unique_id, index)).collect();
        let (mut results, mut running) = (Vec::from_iter(tests.iter().map(|_| None)), None);
        let detail = loop {
            match worker.reply(limit)? {
                Reply::Event(Event::Started { unique_id }) => running = indexes.get(&unique_id).copied(),
                // A runner that can't be filtered also runs tests that nobody asked for.
                Reply::Event(Event::Counted { unique_id, profile }) => {
                    if let Some(index) = indexes.get(&unique_id) {
                        results[*index] = Some(summarise(profile));
                    }
                    running = None;
                }
                Reply::Event(Event::Finished {}) => {
                    self.worker = Some(worker);
                    return Ok(Ok(results));
                }
                Reply::Event(Event::Dying { cause }) => break cause.rejection().detail,
                Reply::Stuck => break "the JVM stopped answering".into(),
                Reply::Died(how) => break how,
            }
        };
        Ok(Err(JvmEnded { test: running, detail }))
    }
}
