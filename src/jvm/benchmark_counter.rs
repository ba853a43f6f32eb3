//! Counts the cost of the tests in compiled benchmarks. `exercise/BenchmarkCounter.java` is the other end.

use crate::domain::cost::{BenchmarkCounts, CallProfile};
use crate::jvm::classes::ClassIndex;
use crate::jvm::codegen::name::GeneratedName;
use crate::jvm::counting;
use crate::jvm::embedded::BENCHMARK_CALLERS;
use crate::jvm::jmh::Launch;
use crate::jvm::trace::DeathCause;
use crate::jvm::worker::{Reply, Worker};
use crate::settings::OutputFolder;
use crate::system::secrets;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tempfile::TempDir;

/// This many calls are counted, to see whether the counts repeat.
const COUNTED_CALLS: u32 = 4;

/// The set-up and the calls of one test get this long together.
const TIME_LIMIT: Duration = Duration::from_secs(120);

#[derive(Serialize)]
struct CountRequest<'a> {
    class: String,
    method: &'a str,
    /// These follow a first call, which is not counted.
    calls: u32,
    hang_ms: u128,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Event {
    Counted { profiles: Vec<CallProfile> },
    Failed { detail: String },
    Dying { cause: DeathCause },
}

/// Counts the generated benchmarks of one module. Its JVM starts with the first test.
pub struct BenchmarkCounter<'a> {
    out: &'a OutputFolder,
    launch: &'a Launch,
    arguments: Vec<std::ffi::OsString>,
    worker: Option<Worker>,
    _scratch: TempDir,
}

impl<'a> BenchmarkCounter<'a> {
    /// Prepares a JVM that also has these arguments.
    pub fn new(out: &'a OutputFolder, index: &ClassIndex, launch: &'a Launch, jvm_args: Vec<String>) -> Result<Self> {
        let (scratch, module) = (out.scratch()?, &launch.module);
        let mut options = vec![format!("-XX:ErrorFile={}", out.log("crash-%p").display())];
        options.extend(counting::arguments(out, index, module, &[], [].iter(), scratch.path())?);
        options.extend(launch.module_path_args(scratch.path())?.into_iter().chain(jvm_args));
        let classpath = std::env::join_paths([&launch.jar, &BENCHMARK_CALLERS.compile_for(out, &module.jdk, &[])?])?;
        let main = ["-cp".into(), classpath, "dev.jmhmin.exercise.BenchmarkCounter".into()];
        let arguments = options.into_iter().map(Into::into).chain(main).collect();
        Ok(BenchmarkCounter { out, launch, arguments, worker: None, _scratch: scratch })
    }

    /// Gives the counts for the class that calls one test, or the reason why there are none.
    pub fn count(&mut self, name: &GeneratedName) -> Result<Result<BenchmarkCounts, String>> {
        let is_shared = self.worker.is_some();
        let mut worker = self.worker.take().map_or_else(|| self.start(), Ok)?;
        let (class, hang_ms) = (name.qualified_class(), TIME_LIMIT.as_millis());
        worker.send(&CountRequest { class, method: &name.method, calls: COUNTED_CALLS, hang_ms })?;
        Ok(match worker.reply(TIME_LIMIT)? {
            Reply::Event(Event::Counted { profiles }) => {
                self.worker = Some(worker);
                let calls: Vec<_> = profiles.iter().map(|profile| profile.with_callees()[0]).collect();
                BenchmarkCounts::of_calls(&calls).ok_or_else(|| "no call was counted".into())
            }
            // What an earlier test left behind may be to blame.
            Reply::Event(Event::Failed { .. }) if is_shared => return self.count(name),
            Reply::Event(Event::Failed { detail }) | Reply::Died(detail) => Err(secrets::hide(&detail)),
            Reply::Event(Event::Dying { cause }) => Err(cause.rejection().detail),
            Reply::Stuck => Err("the JVM stopped answering".into()),
        })
    }

    fn start(&self) -> Result<Worker> {
        let mut java = self.launch.module.java();
        java.args(&self.arguments);
        Worker::start(java, &self.out.log("count"))
    }
}
