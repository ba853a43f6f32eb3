//! Defines `check.json`.

use crate::domain::comparison::Comparison;
use crate::domain::cost::{CountedTest, Metric};
use crate::domain::growth::GrowthReport;
use crate::domain::ids::{MethodId, TestId};
use crate::domain::outcomes::{CheckStatus, Finding, NoVerdictReason};
use crate::domain::side::PerSide;
use crate::pipeline::change::ChangeSummary;
use serde::{Deserialize, Serialize};

/// Holds the result of a check, which `check.json` stores. Other programs rely on these fields.
#[derive(Serialize, Deserialize)]
pub struct CheckReport {
    /// This sentence says what changed, how much of it was checked, and what was found.
    pub summary: String,
    pub methods: Vec<Finding>,
    /// These are the findings for dependencies, resources, annotated classes and files.
    pub other_changes: Vec<Finding>,
    #[serde(flatten)]
    pub comparison: Comparison,
    #[serde(flatten)]
    pub change: ChangeSummary,
    /// Each counted test has its cost here.
    pub costs: Vec<TestCost>,
    /// Each changed method that grown inputs made do more has an entry here.
    pub growth: Vec<MethodGrowth>,
    pub left_out: LeftOutTests,
    /// The budget left no time for these benchmarks.
    pub unmeasured: Vec<String>,
    /// These benchmarks were skipped, since another had already shown a regression.
    pub spared: Vec<String>,
    /// This is the smallest slowdown, as a share, that this run's noise lets a typical benchmark show.
    pub resolution: Option<f64>,
    pub seconds: CheckSeconds,
    pub status: CheckStatus,
    /// This is the most telling reason among the changes that tests reach and that got no verdict.
    #[serde(skip)]
    pub main_reason: Option<NoVerdictReason>,
    /// The first rows are for the benchmarks with these indexes in the plan.
    #[serde(skip)]
    pub indexes_in_plan: Vec<usize>,
}

impl CheckReport {
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.methods.iter().chain(&self.other_changes)
    }

    /// Tells whether the check could not do its job.
    pub fn has_failed(&self) -> bool {
        matches!(self.status, CheckStatus::Missing | CheckStatus::Untraced | CheckStatus::NoVerdict)
    }
}

/// Holds what a test's calls into production code cost on each side, in the steady state.
#[derive(Clone, Serialize, Deserialize)]
pub struct TestCost {
    pub test: TestId,
    /// The test's input was grown by this factor.
    pub scale: u32,
    pub before: SideCost,
    pub after: SideCost,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SideCost {
    pub instructions: u64,
    pub allocated_bytes: u64,
    /// This is the weighted sum of all counts, in instructions.
    pub cost: u64,
}

impl TestCost {
    pub fn new(test: &TestId, scale: u32, counts: &CountedTest) -> TestCost {
        let PerSide { base: before, head: after } = counts.last_run(Metric::Time).as_ref().map(|run| {
            let work = run.whole_call();
            SideCost {
                instructions: work.instructions,
                allocated_bytes: work.allocated_bytes,
                cost: work.cost() as u64,
            }
        });
        TestCost { test: test.clone(), scale, before, after }
    }
}

/// Says how the cost of a changed method grows with the input of one test.
#[derive(Clone, Serialize, Deserialize)]
pub struct MethodGrowth {
    pub method: MethodId,
    pub test: TestId,
    #[serde(flatten)]
    pub report: GrowthReport,
}

/// Counts what was not compared, since the change had enough other tests.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct LeftOutTests {
    /// These test classes did not run at all.
    pub classes: usize,
    /// These are the tests of other classes.
    pub tests: usize,
}

/// Says how long each part of a check took.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct CheckSeconds {
    /// This covers building both sides, and comparing their classes.
    pub building: f64,
    pub selecting: f64,
    /// This is the part of `selecting` that went to growing inputs.
    #[serde(default)]
    pub growing: f64,
    pub measuring: f64,
}
