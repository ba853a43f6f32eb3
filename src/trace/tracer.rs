//! Has instrumented JVMs trace units, and goes on after a test that takes one down.

use super::record::{Outcome, Reach, Reason, Rejection, TestTrace};
use super::store::UnitTrace;
use super::unit::Unit;
use crate::classes::Index;
use crate::files;
use crate::java::embedded::Recipe;
use crate::java::{Reply, Request, Worker, jar};
use crate::progress::Progress;
use crate::project::Module;
use crate::settings::TraceSettings;
use crate::workspace::Workspace;
use anyhow::Result;
use serde::Deserialize;
use std::path::PathBuf;
use tempfile::TempDir;

const AGENT: Recipe = Recipe {
    name: "agent.jar",
    classes: &["recorder/Agent"],
    manifest: &[
        ("Premain-Class", "dev.jmhmin.recorder.Agent"),
        ("Boot-Class-Path", "agent.jar"),
        ("Can-Retransform-Classes", "true"),
    ],
    resources: &[],
};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    At(Place),
    Test { trace: TestTrace },
    Warning { text: String },
    Dying { reason: Reason, detail: String, reach: Reach, fixtures: Reach },
    Finished { fixtures: Reach, fixture_nanos: u64, retire: bool },
}

/// A test, a container, or with neither field discovery.
#[derive(Default, Deserialize)]
struct Place {
    unique_id: Option<String>,
    test: Option<String>,
}

struct Death {
    place: Place,
    rejection: Rejection,
    reach: Option<Reach>,
}

/// Traces the units of one module.
pub struct Tracer<'a> {
    workspace: &'a Workspace,
    module: &'a Module,
    settings: &'a TraceSettings,
    arguments: Vec<String>,
    launcher: PathBuf,
    _scratch: TempDir,
}

impl<'a> Tracer<'a> {
    pub fn new(
        workspace: &'a Workspace,
        module: &'a Module,
        index: &Index,
        settings: &'a TraceSettings,
    ) -> Result<Self> {
        let mut classpath = module.test_classpath();
        let artifact = |entry: &PathBuf| jar::coordinates(entry).map_or("", |(artifact, _)| artifact).to_owned();
        let framework = |entry: &&PathBuf| {
            ["junit", "opentest4j", "apiguardian", "hamcrest", "jspecify"]
                .iter()
                .any(|name| artifact(entry).starts_with(name))
        };
        let libraries: Vec<_> = module.tools.asm.iter().chain(classpath.iter().filter(framework)).cloned().collect();
        let mut classes = vec!["trace/Tracer", "instrument/Instrumenter"];
        classes.extend(libraries.iter().any(|entry| artifact(entry) == "junit").then_some("plan/VintagePlanner"));
        let agent = AGENT.matching(workspace, &module.jdk, &[])?;
        let runtime = Recipe { name: "tracer.jar", classes: &classes, ..Default::default() }.matching(
            workspace,
            &module.jdk,
            &libraries,
        )?;

        let scratch = workspace.scratch()?;
        let (table, launcher) = (scratch.path().join("symbols.txt"), scratch.path().join("tests.jar"));
        files::write(&table, index.symbols.iter().map(|symbol| format!("{}\n", symbol.name)).collect::<String>())?;
        let instrumenter = std::env::join_paths(module.tools.asm.iter().chain([&runtime]))?;
        classpath.push(runtime);
        jar::write_runnable(&launcher, "dev.jmhmin.trace.Tracer", &classpath, None)?;
        let arguments = vec![
            format!("-javaagent:{}", agent.display()),
            format!("-Djmhmin.instrumenter={}", instrumenter.display()),
            format!("-Djmhmin.table={}", table.display()),
            format!("-Djmhmin.symbols={}", index.symbols.len()),
            format!("-Djmhmin.methods={}", index.methods),
            format!("-Djmhmin.firstTestClass={}", index.first_test_class),
        ];
        Ok(Tracer { workspace, module, settings, arguments, launcher, _scratch: scratch })
    }

    /// Adds to the trace the tests with these unique ids, or with none given all of the unit.
    pub fn trace(
        &self,
        jvm: &mut Option<Worker>,
        unit: &Unit,
        only: &[String],
        trace: &mut UnitTrace,
        progress: &Progress,
    ) -> Result<()> {
        let mut request = Request::default()
            .with_all("class", &unit.selected)
            .with_all("without", &unit.without)
            .with_all("only", only)
            .with_all("tag", &self.module.filter.include_tags)
            .with_all("not_tag", &self.module.filter.exclude_tags)
            .with("cap", self.settings.max_invocations())
            .with("slow_ms", self.settings.max_test_time().as_millis())
            .with("hang_ms", self.settings.test_timeout().as_millis());
        let mut blamed = Vec::new();
        loop {
            let done = trace.tests.iter().map(|test| &test.unique_id);
            let attempt = request.clone().with_all("done", done);
            let Some(Death { place, rejection, reach }) = self.attempt(jvm, &attempt, trace, progress)? else {
                return Ok(());
            };
            // A runner that can't be filtered would run into the same test for ever.
            let culprit = place.unique_id.filter(|id| !blamed.contains(id));
            blamed.extend(culprit.clone());
            let rejected = |unique_id, id, rejection| TestTrace {
                unique_id,
                id,
                outcome: Outcome::Rejected(rejection),
                reach,
                checksum: 0,
            };
            match (culprit, place.test) {
                (Some(test), Some(id)) => trace.tests.push(rejected(test, id, rejection)),
                (Some(container), None) => {
                    let detail = format!("in a class fixture or a source of arguments: {}", rejection.detail);
                    request = request.with("fatal", container).with("reason", rejection.reason).with("detail", detail);
                }
                (None, _) => {
                    trace
                        .tests
                        .push(TestTrace { reach: None, ..rejected(String::new(), unit.name.clone(), rejection) });
                    return Ok(());
                }
            }
        }
    }

    fn attempt(
        &self,
        jvm: &mut Option<Worker>,
        request: &Request,
        trace: &mut UnitTrace,
        progress: &Progress,
    ) -> Result<Option<Death>> {
        let mut worker = match jvm.take() {
            Some(worker) => worker,
            None => Worker::start(
                self.module.test_jvm(self.workspace, &self.arguments, &self.launcher),
                &self.workspace.log("trace"),
            )?,
        };
        worker.send(request);
        let mut place = Place::default();
        let (rejection, reach) = loop {
            match worker.reply(self.settings.test_timeout())? {
                Reply::Event(Event::At(now)) => place = now,
                Reply::Event(Event::Test { trace: test }) => trace.tests.push(test),
                Reply::Event(Event::Warning { text }) => progress.say(format!("warning: {text}")),
                Reply::Event(Event::Finished { fixtures, fixture_nanos, retire }) => {
                    trace.fixtures.add(fixtures);
                    trace.fixture_nanos = fixture_nanos;
                    *jvm = (!retire).then_some(worker);
                    return Ok(None);
                }
                Reply::Event(Event::Dying { reason, detail, reach, fixtures }) => {
                    trace.fixtures.add(fixtures);
                    break (reason.because(detail), Some(reach));
                }
                Reply::Stuck => break (Reason::Hangs.because("the JVM stopped answering"), None),
                Reply::Died(how) => break (Reason::Exits.because(how), None),
            }
        };
        Ok(Some(Death { place, rejection, reach }))
    }
}
