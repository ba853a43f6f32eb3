//! Defines a check's plan, which has all that is needed to measure the benchmarks and to explain the outcome.
//!
//! Plans and results are stored in the files of shards, so the serialised names here must not change.

use super::measuring::{self, BenchmarkPair, FIRST_WARM_UP};
use crate::domain::comparison::{ComparisonRow, CountedCost, GrownBenchmark, Suspect};
use crate::domain::cost::Metric;
use crate::domain::growth::{GrownInput, GrowthReport};
use crate::domain::ids::{MethodId, TestId};
use crate::domain::outcomes::ChangedItem;
use crate::domain::selector::Pick;
use crate::domain::side::{PerSide, Side};
use crate::domain::stats::sequential::LOOKS;
use crate::pipeline::change::ChangeSummary;
use crate::pipeline::shards::{CompiledWork, PlannedWork, WorkUnit};
use crate::pipeline::verdicts::check_report::{CheckSeconds, LeftOutTests, MethodGrowth, TestCost};
use crate::settings::{CheckSettings, OutputFolder, VerdictSettings};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Holds all that a check knows before it measures.
#[derive(Serialize, Deserialize)]
pub struct CheckPlan {
    pub check: CheckSettings,
    pub verdicts: VerdictSettings,
    /// This summary lists the changed methods as unwatched, since nothing is measured yet.
    #[serde(rename = "since")]
    pub change: ChangeSummary,
    pub seconds: CheckSeconds,
    /// The picks come first, in order of suspicion. The single tests of bundles follow.
    #[serde(rename = "entries")]
    pub benchmarks: Vec<PlannedBenchmark>,
    /// These are the picked tests, under the numbers that [`PlannedBenchmark::pick`] uses.
    #[serde(rename = "members")]
    pub tests: BTreeMap<usize, PickedTest>,
    #[serde(rename = "bystanders")]
    pub one_sided_tests: Vec<OneSidedTest>,
    /// This lists everything that changed.
    #[serde(default)]
    pub items: Vec<ChangedItem>,
    /// Each counted test has its cost here.
    #[serde(default)]
    pub costs: Vec<TestCost>,
    /// Each changed method that grown inputs made do more has an entry here.
    #[serde(default)]
    pub growth: Vec<MethodGrowth>,
    #[serde(default)]
    pub left_out: LeftOutTests,
    /// This sentence is the summary if nothing changed.
    #[serde(default, rename = "without_a_change")]
    pub no_change_summary: Option<String>,
    #[serde(default)]
    pub warnings: Vec<String>,
    /// These are the file names of the jars on the tests' class paths.
    #[serde(default)]
    pub libraries: Option<BTreeSet<String>>,
    /// This checksum covers the jars, resources and data that the plan was made with. Only a saved plan has it, and it
    /// holds on one machine only.
    #[serde(default, rename = "surroundings")]
    pub environment_checksum: Option<String>,
}

/// Says whose version of a test the two sides run.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum TestVersion {
    /// Both sides run the head's version. The other two cases are for tests that the change has edited.
    #[default]
    #[serde(rename = "heads")]
    Head,
    /// Both sides run the base's version.
    #[serde(rename = "bases")]
    Base,
    /// Each side runs its own version.
    #[serde(rename = "own")]
    Own,
}

impl TestVersion {
    /// Gives the note for a benchmark's row, if the version is not the usual one.
    pub fn note(self) -> Option<&'static str> {
        match self {
            TestVersion::Head => None,
            TestVersion::Base => Some("both sides ran the base's version of the test"),
            TestVersion::Own => Some("each side ran its own version of the test"),
        }
    }

    /// Gives the side whose version of the test runs on this side.
    pub fn origin_for(self, side: Side) -> Side {
        match self {
            TestVersion::Head => Side::Head,
            TestVersion::Base => Side::Base,
            TestVersion::Own => side,
        }
    }
}

/// Describes one benchmark that is to be measured on both sides.
#[derive(Serialize, Deserialize)]
pub struct PlannedBenchmark {
    /// These are the keys of its tests in [`CheckPlan::tests`].
    pub pick: Pick,
    /// A single test of a bundle has the bundle's index here. It is measured only if the bundle regresses.
    pub waits_for: Option<usize>,
    /// This is the changed method that it calls, if it calls only one. Once a benchmark regresses, the others with the
    /// same method here are spared.
    #[serde(rename = "about")]
    pub only_changed_method: Option<MethodId>,
    #[serde(rename = "sides")]
    pub pair: BenchmarkPair,
    /// These are the directives for each side's JIT compiler.
    pub directives: PerSide<Option<Value>>,
    #[serde(default, rename = "tests")]
    pub test_version: TestVersion,
    /// This is the head's count divided by the base's, for its test where that is highest.
    #[serde(default)]
    pub suspicion: f64,
    /// This is true if it is under no suspicion, and watches neither an edited method nor a caller of a changed
    /// dependency.
    #[serde(default)]
    pub is_secondary: bool,
    #[serde(default)]
    pub purpose: Purpose,
    /// Without this, JMH times the whole test.
    #[serde(default)]
    pub method_timing: Option<MethodTiming>,
    /// This share is the smallest slowdown that makes it a regression. Without one, the plan's threshold applies.
    #[serde(default)]
    pub threshold: Option<f64>,
    /// This is true if an earlier benchmark is meant to show the same slowdown.
    #[serde(default)]
    pub is_second_choice: bool,
}

/// Says why a benchmark is measured. The most urgent purpose sorts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// Its counts rose past a threshold.
    Confirming,
    /// Counts can't judge what it watches.
    #[default]
    Required,
    /// Its counts moved, but stayed within the thresholds. They settle the outcome unless its time says otherwise.
    Optional,
}

/// Says which methods of a benchmark are measured, and for what.
#[derive(Clone, Serialize, Deserialize)]
pub struct MethodTiming {
    pub metric: Metric,
    pub methods: PerSide<Vec<MethodId>>,
    /// The test enters those methods this often.
    pub calls: f64,
    /// This is true if the test uses files, sockets or threads, so that its two sides must not run at the same moment.
    pub is_noisy: bool,
    /// This is the head's count divided by the base's, for those methods.
    #[serde(default)]
    pub counted_ratio: f64,
    /// The test runs with this input instead of its own.
    #[serde(default)]
    pub grown_input: Option<GrownInput>,
}

/// Holds what is known of a test or a hand-written benchmark that is in some pick.
#[derive(Serialize, Deserialize)]
pub struct PickedTest {
    pub id: TestId,
    /// This is the cost on the head, divided by that on the base.
    pub growth: f64,
    /// These are the changed methods and the callers of changed dependencies that the test calls.
    pub watches: Vec<MethodId>,
    /// The report shows these suspects if the test regresses.
    pub suspects: Vec<Suspect>,
    /// This command checks the test alone.
    pub reproduce: String,
    #[serde(default)]
    pub counted: Option<CountedCost>,
    /// These two are there if the test is measured with a grown input.
    #[serde(default)]
    pub grown: Option<GrowthReport>,
    #[serde(default)]
    pub grown_benchmark: Option<GrownBenchmark>,
}

/// Describes a test that runs on one side only, and so gets a row without being measured.
#[derive(Serialize, Deserialize)]
pub struct OneSidedTest {
    pub row: ComparisonRow,
    /// If methods are given, the row is shown only if one of them stays unwatched. A test that merely fails is
    /// otherwise for the test run to report.
    pub only_if_unwatched: Option<Vec<MethodId>>,
}

/// Holds what one shard measured.
#[derive(Default, Serialize, Deserialize)]
pub struct CheckResults {
    /// The keys are indexes into [`CheckPlan::benchmarks`].
    #[serde(rename = "duels")]
    pub(super) benchmarks: BTreeMap<usize, BenchmarkResult>,
    pub(super) seconds: f64,
}

/// Holds what was measured for one benchmark.
#[derive(Serialize, Deserialize)]
pub(super) struct BenchmarkResult {
    pub row: ComparisonRow,
    /// This is true if it was skipped because a regression was already confirmed.
    pub spared: bool,
    /// This is true if the budget left no time for it.
    pub unmeasured: bool,
    /// This is the smallest slowdown, as a share, that its noise lets it show.
    pub resolution: Option<f64>,
}

/// Gives the name under which [`CompiledWork`] holds one side of the benchmark with this index.
pub fn launch_name(side: Side, index: usize) -> String {
    format!("{side} {index}")
}

impl CheckPlan {
    /// Gives the benchmarks that do not wait for a bundle, each with its index.
    pub(super) fn picks(&self) -> impl Iterator<Item = (usize, &PlannedBenchmark)> {
        self.benchmarks.iter().enumerate().filter(|(_, benchmark)| benchmark.waits_for.is_none())
    }
}

impl PlannedWork for CheckPlan {
    const COMMAND: &'static str = "check";

    type Findings = CheckResults;

    /// Keeps each benchmark on one machine with those that its regression would start or spare.
    fn units(&self) -> Vec<WorkUnit> {
        let mut units = BTreeMap::<_, WorkUnit>::new();
        for (index, benchmark) in self.benchmarks.iter().enumerate() {
            let pick = benchmark.waits_for.unwrap_or(index);
            let method_or_pick = self.benchmarks[pick].only_changed_method.as_ref().ok_or(pick);
            let unit = units.entry(method_or_pick).or_default();
            unit.indexes.push(index);
            if benchmark.waits_for.is_none() {
                unit.seconds += LOOKS[0] as f64 * benchmark.pair.expected_seconds(FIRST_WARM_UP);
            }
        }
        units.into_values().collect()
    }

    fn measure(&self, out: &OutputFolder, compiled: &CompiledWork, indexes: &[usize]) -> Result<CheckResults> {
        let mut results = measuring::measure(self, out, compiled, indexes)?;
        if self.check.jfr {
            measuring::record_regressions(self, out, compiled, &mut results)?;
        }
        Ok(results)
    }
}
