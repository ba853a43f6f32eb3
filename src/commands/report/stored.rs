//! Defines the parts of the other commands' JSON that the report reads.

use crate::domain::comparison::{Comparison, ComparisonRow};
use crate::domain::ids::MethodId;
use crate::domain::outcomes::{CheckStatus, Finding};
use serde::Deserialize;
use serde_json::{Map, Value};

/// Holds the result of `compare` or of `check`. Only `check` has the fields from `base` on.
#[derive(Deserialize)]
pub struct StoredVerdicts {
    pub threshold: f64,
    pub benchmarks: Vec<ComparisonRow>,
    pub warnings: Vec<String>,
    pub base: Option<String>,
    pub summary: Option<String>,
    #[serde(default)]
    pub methods: Vec<Finding>,
    #[serde(default)]
    pub other_changes: Vec<Finding>,
    #[serde(default)]
    pub changed: Vec<String>,
    #[serde(default)]
    pub unwatched: Vec<MethodId>,
    /// These say which dependencies, resources and annotations changed.
    #[serde(default)]
    pub widened: Vec<String>,
    pub status: Option<CheckStatus>,
}

impl StoredVerdicts {
    pub fn comparison(&self) -> Comparison {
        Comparison::new(Default::default(), self.threshold, self.benchmarks.clone(), Vec::new())
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.methods.iter().chain(&self.other_changes)
    }
}

/// Holds the result of `evaluate`, which is either measured or predicted.
#[derive(Deserialize)]
pub struct StoredEvaluation {
    pub measured: bool,
    pub operator: String,
    pub suites: Vec<StoredSuiteScore>,
}

/// Tells how many mutants one suite killed, in all and for each size of slowdown.
#[derive(Deserialize)]
pub struct StoredSuiteScore {
    pub strategy: String,
    #[serde(flatten)]
    pub kills: StoredKills,
    pub sizes: Vec<StoredSizeScore>,
    pub times_random: Option<f64>,
    pub seconds: f64,
}

/// Tells how many mutants of one size a suite killed.
#[derive(Deserialize)]
pub struct StoredSizeScore {
    pub slowdown: String,
    #[serde(flatten)]
    pub kills: StoredKills,
}

/// Gives the share of some mutants that a suite killed, with its interval.
#[derive(Deserialize)]
pub struct StoredKills {
    pub mutants: usize,
    pub score: f64,
    pub interval: [f64; 2],
}

/// Holds the result of `features`.
#[derive(Deserialize)]
pub struct StoredFeatures {
    pub tests: Vec<StoredTestFeatures>,
}

/// Tells what one test uses and covers.
#[derive(Deserialize)]
pub struct StoredTestFeatures {
    pub id: String,
    pub time_ns: f64,
    pub features: Map<String, Value>,
    pub methods: usize,
    pub lines: usize,
    pub branches: usize,
}

/// Holds the result of `redundant`.
#[derive(Deserialize)]
pub struct StoredRedundancy {
    pub note: String,
    pub compared: usize,
    pub groups: Vec<StoredAlikeGroup>,
    pub split: StoredSplit,
}

/// Holds a group of alike tests, and names the one to keep.
#[derive(Deserialize)]
pub struct StoredAlikeGroup {
    pub keep: StoredAlikeTest,
    pub others: Vec<StoredAlikeTest>,
}

/// Names a test of a group, and tells whether it covers the same code as the test to keep.
#[derive(Deserialize)]
pub struct StoredAlikeTest {
    pub id: String,
    #[serde(default)]
    pub same_coverage: bool,
}

/// Tells what share of the tests' time the fast suite is predicted to save.
#[derive(Deserialize)]
pub struct StoredSplit {
    pub predicted_saving: f64,
}
