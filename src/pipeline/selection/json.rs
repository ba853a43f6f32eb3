//! Defines `selection.json`, which says what `select` found. Other programs rely on these fields.

use crate::domain::benchmark::{Benchmark, RunTime};
use crate::domain::ids::TestId;
use crate::domain::schedule::{Schedule, Schedules};
use crate::domain::selector::Strategy;
use crate::jvm::trace::RejectionReason;
use crate::jvm::trial_runner;
use crate::pipeline::change::ChangeSummary;
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 1;

/// A selection is the suite that `select` picked, with the figures that describe it.
#[derive(Serialize, Deserialize)]
pub struct Selection {
    pub format: u32,
    pub strategy: Strategy,
    pub include: String,
    /// This is set if only the top-ranked tests were run. `methods.reachable`, `tests` and `rejected` then speak of
    /// those alone.
    #[serde(default)]
    pub partial: bool,
    pub methods: MethodCounts,
    pub tests: TestCounts,
    pub predicted: Predicted,
    pub jmh: Schedule,
    /// These are the JMH settings of a large bundle.
    pub large_bundle_jmh: Option<Schedule>,
    pub seconds: SuiteSeconds,
    /// These are the classes with the most unwatched methods.
    pub unwatched: Vec<UnwatchedClass>,
    /// Only a project with a JMH suite of its own has this.
    pub hand_written: Option<HandWrittenSuite>,
    /// This is given only under `--extra-tests`.
    pub extra_tests: Option<ExtraTests>,
    /// This says how the picks differ from those in the file of `--keep`.
    pub changes: Vec<KeptChange>,
    /// This is given only under `--since`.
    pub since: Option<ChangeSummary>,
    pub benchmarks: Vec<Benchmark>,
    pub rejected: Vec<RejectedTest>,
}

impl Selection {
    pub fn schedules(&self) -> Schedules {
        Schedules { single: self.jmh, large_bundle: self.large_bundle_jmh }
    }
}

#[derive(Serialize, Deserialize)]
pub struct MethodCounts {
    pub total: usize,
    pub reachable: usize,
    pub covered: usize,
}

#[derive(Serialize, Deserialize)]
pub struct TestCounts {
    pub total: usize,
    pub usable: usize,
    /// This counts the usable tests that need no engine.
    pub direct: usize,
}

/// This says what the tests of `--extra-tests` add.
#[derive(Serialize, Deserialize)]
pub struct ExtraTests {
    pub usable: usize,
    pub picked: usize,
    /// This counts the methods that only extra tests reach. It is unknown for a partial selection.
    pub reachable: Option<usize>,
    /// This counts those of them that the picks watch.
    pub watched: Option<usize>,
}

/// These figures come from the trace, not from injected slowdowns. `detection` is a share of all methods.
#[derive(Serialize, Deserialize)]
pub struct Predicted {
    pub detection: f64,
    /// The figures for random suites are unknown for a partial selection.
    pub random_detection: Option<f64>,
    pub random_covered: Option<f64>,
}

/// These are estimated run times.
#[derive(Serialize, Deserialize)]
pub struct SuiteSeconds {
    pub suite: f64,
    /// This counts hand-written picks at their own settings.
    pub suite_annotated: f64,
    /// This is the time of all candidates. It is unknown for a partial selection.
    pub everything: Option<f64>,
}

/// This says what the selection means for the project's own JMH suite.
#[derive(Serialize, Deserialize)]
pub struct HandWrittenSuite {
    pub whole: SuiteSize,
    /// This is what the include regex runs. A regex can't choose parameters, so it runs every case of each pick.
    pub by_regex: SuiteSize,
    /// This is what `jmhmin run` runs.
    pub chosen: SuiteSize,
    /// This counts the methods that the whole suite reaches.
    pub methods: usize,
    /// Without all of these benchmarks, the suite would still reach the same methods.
    pub add_nothing: Vec<String>,
    /// These methods are reached by tests and by no benchmark. They are unknown if the tests were not traced.
    pub only_tests_reach: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub struct SuiteSize {
    pub benchmarks: usize,
    pub cases: u64,
    pub seconds: RunTime,
}

/// This counts the unwatched methods of one class.
#[derive(Serialize, Deserialize)]
pub struct UnwatchedClass {
    pub class: String,
    pub methods: usize,
    /// This counts those of them that some usable test calls.
    pub reachable: usize,
}

/// This is one difference between the kept picks and the new ones.
#[derive(Serialize, Deserialize)]
pub struct KeptChange {
    pub test: String,
    /// This is `gone`, `rejected`, `beaten`, `dropped` or `added`.
    pub change: String,
    pub detail: String,
}

/// This says why a test can't be a benchmark.
#[derive(Serialize, Deserialize)]
pub struct RejectedTest {
    pub test: TestId,
    pub module: String,
    pub reason: RejectionReason,
    pub detail: String,
}

impl RejectedTest {
    /// Tells whether the test might be usable if it were tried again.
    pub fn may_be_chance(&self) -> bool {
        self.reason.may_be_chance(&self.detail) || self.detail.starts_with(trial_runner::UNFINISHED)
    }
}
