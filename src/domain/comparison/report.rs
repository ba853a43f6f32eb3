//! Defines the result of `compare`, which is also a part of `check`'s. Other programs rely on these fields.

use super::rules::Rule;
use crate::domain::benchmark::{label_of_tests, name_with_params};
use crate::domain::cost::{CallTree, GrownPath, Metric};
use crate::domain::growth::GrowthReport;
use crate::domain::ids::{MethodId, TestId};
use crate::domain::measurement::{Measurement, Params};
use crate::domain::side::PerSide;
use serde::{Deserialize, Serialize};

/// Holds a verdict for each benchmark.
#[derive(Serialize, Deserialize)]
pub struct Comparison {
    pub format: u32,
    pub rule: Rule,
    /// This is a share, such as 0.1.
    pub threshold: f64,
    pub benchmarks: Vec<ComparisonRow>,
    pub warnings: Vec<String>,
}

/// Says what became of one benchmark. The most urgent verdict sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Regressed,
    Missing,
    Inconclusive,
    Improved,
    Unchanged,
    New,
}

/// Holds one benchmark's verdict, with the figures behind it.
#[derive(Clone, Serialize, Deserialize)]
pub struct ComparisonRow {
    pub name: String,
    pub params: Params,
    pub mode: String,
    pub verdict: Verdict,
    #[serde(flatten, default)]
    pub quantity: Quantity,
    /// This is the time after, divided by the time before.
    pub slowdown: Option<f64>,
    /// These are the low and the high end of the slowdown's confidence interval.
    pub interval: Option<[f64; 2]>,
    /// This p-value is one-sided, and adjusted for the number of benchmarks.
    pub p: Option<f64>,
    pub before: Option<Timing>,
    pub after: Option<Timing>,
    pub note: Option<String>,
    /// This is the user's reason for accepting the regression.
    pub accepted: Option<String>,
    /// These are the tests that the benchmark calls. `compare` knows them only for a member of a large bundle.
    pub tests: Vec<TestId>,
    /// These methods may have caused a regression. The likeliest comes first.
    pub suspects: Vec<MethodId>,
    /// This describes each suspect, in the same order.
    pub evidence: Vec<Suspect>,
    /// This command measures a regression again.
    pub reproduce: Option<String>,
    /// This is the smallest slowdown, as a share, that makes this row a regression.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    /// These methods of the head were measured, if the whole test was not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub measured_methods: Vec<MethodId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counted: Option<CountedCost>,
    /// These three are there for a regression on a grown input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grown: Option<GrowthReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grown_benchmark: Option<GrownBenchmark>,
    /// The benchmark's source was written to this file, unless the row comes from a shard.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grown_benchmark_file: Option<String>,
    /// A regression's flame graphs, folded stacks and recordings of JFR were written into this folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile_folder: Option<String>,
}

/// Holds a JMH benchmark for a grown input, which the user may keep.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GrownBenchmark {
    /// The path is below a source folder.
    Source { path: String, text: String },
    /// The text says why there is none.
    Impossible(String),
}

/// Says what a row's ratio compares.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Quantity {
    pub metric: Metric,
    pub scope: Scope,
    /// The test's input was grown by this factor.
    pub scale: u32,
}

impl Default for Quantity {
    fn default() -> Quantity {
        Quantity { metric: Metric::Time, scope: Scope::Test, scale: 1 }
    }
}

/// Says how much of a test was measured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Test,
    /// Only some methods were measured, with all that they call.
    Method,
}

/// Holds what counting showed for a row's test, in the count that stands in for the row's metric.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CountedCost {
    /// This is the ratio for the measured methods, if the row is not for the whole test.
    pub methods_ratio: Option<f64>,
    /// This is the ratio for all of the test's calls into production code.
    pub whole_call_ratio: f64,
    /// These sentences say where the new cost went.
    pub explanation: Vec<String>,
    /// These call paths grew most.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<GrownPath>,
    /// The flame graphs are drawn from this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call_tree: Option<CallTree>,
}

/// Holds what one side of a benchmark measured.
#[derive(Clone, Serialize, Deserialize)]
pub struct Timing {
    /// A row for allocation has no time.
    pub time_ns: Option<f64>,
    /// These are the times of the single forks, where those are known.
    pub forks: Vec<f64>,
    pub allocated_bytes: Option<f64>,
}

/// Describes a method that may have caused a regression.
#[derive(Clone, Serialize, Deserialize)]
pub struct Suspect {
    pub method: MethodId,
    /// This path is relative to the project.
    pub file: Option<String>,
    pub line: Option<u16>,
    /// This says how the method changed, if it did.
    pub change: Option<String>,
    /// This count and the next are for one operation.
    pub calls: PerSide<f64>,
    pub instructions: PerSide<f64>,
    /// This is the counted cost of a changed method, with all that it calls.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<PerSide<f64>>,
}

impl Comparison {
    pub fn new(rule: Rule, threshold: f64, benchmarks: Vec<ComparisonRow>, warnings: Vec<String>) -> Comparison {
        Comparison { format: 1, rule, threshold, benchmarks, warnings }
    }

    /// Gives the rows with this verdict, except accepted ones.
    pub fn rows_with(&self, verdict: Verdict) -> Vec<&ComparisonRow> {
        self.benchmarks.iter().filter(|row| row.verdict == verdict && row.accepted.is_none()).collect()
    }
}

impl ComparisonRow {
    pub fn new(name: &str, params: &Params, mode: &str, verdict: Verdict) -> ComparisonRow {
        ComparisonRow {
            name: name.into(),
            params: params.clone(),
            mode: mode.into(),
            verdict,
            quantity: Quantity::default(),
            slowdown: None,
            interval: None,
            p: None,
            before: None,
            after: None,
            note: None,
            accepted: None,
            tests: Vec::new(),
            suspects: Vec::new(),
            evidence: Vec::new(),
            reproduce: None,
            threshold: None,
            measured_methods: Vec::new(),
            counted: None,
            grown: None,
            grown_benchmark: None,
            grown_benchmark_file: None,
            profile_folder: None,
        }
    }

    /// Makes a row for a measurement's benchmark, without any figures.
    pub fn for_measurement(measurement: &Measurement, verdict: Verdict) -> ComparisonRow {
        ComparisonRow::new(&measurement.name, &measurement.params, &measurement.mode, verdict)
    }

    pub fn add_note(&mut self, note: &str) {
        self.note = Some(self.note.take().map_or(note.into(), |earlier| format!("{earlier}; {note}")));
    }

    /// Gives the name by which users know the benchmark. For a generated benchmark, that is the name of its test.
    pub fn label(&self) -> String {
        self.tests
            .first()
            .map_or_else(|| name_with_params(&self.name, &self.params), |first| label_of_tests(first, self.tests.len()))
    }

    pub fn label_with_mode(&self) -> String {
        format!("{} ({})", self.label(), self.mode)
    }
}

impl Timing {
    /// Gives a measurement's timing, unless its score is unusable.
    pub fn from_measurement(measurement: &Measurement) -> Option<Timing> {
        Some(Timing {
            time_ns: Some(measurement.nanos?),
            forks: measurement.fork_means(),
            allocated_bytes: measurement.allocated,
        })
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(f)
    }
}
