//! Defines what is stored for one commit. Users keep these records, so the serialised names must not change.

use crate::domain::commit::Commit;
use crate::domain::cost::LEAST_COST_PER_CALL;
use crate::domain::ids::{MethodId, TestId};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::{BTreeMap, HashMap};

pub const RECORD_FORMAT: u32 = 1;

/// Holds how a commit's counts differ from those of the last commit before it that builds. Both ran the later one's tests
/// on its JDK, so neither an edited test nor another JDK shows as a change.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CommitRecord {
    pub format: u32,
    pub commit: String,
    /// These commits just before it do not build, so the record has their changes too.
    pub not_built: Vec<String>,
    /// The record holds only for these settings.
    pub settings: Map<String, Value>,
    /// This is the feature release of the tests' JDK.
    pub jdk: u32,
    pub changed_methods: usize,
    /// These say which dependencies, resources and annotations changed.
    pub other_changes: Vec<String>,
    pub counted_tests: usize,
    /// These methods were edited, and ran in no test that was counted.
    pub not_checked: Vec<MethodId>,
    /// These are the counted tests whose cost changed.
    pub tests: Vec<TestChange>,
}

/// Holds the cost of a test's calls into production code, before a commit and with it.
#[derive(Clone, Serialize, Deserialize)]
pub struct TestChange {
    pub test: TestId,
    pub before: u64,
    pub after: u64,
    /// The test calls production code this often.
    pub calls: u64,
    /// The likeliest cause comes first.
    pub suspects: Vec<MethodId>,
}

impl TestChange {
    pub fn ratio(&self) -> f64 {
        self.after.max(1) as f64 / self.before.max(1) as f64
    }

    /// Gives the added cost for each call, in units of the smallest that matters.
    pub(super) fn added_in_floors(&self) -> f64 {
        (self.after as f64 - self.before as f64) / (LEAST_COST_PER_CALL * self.calls.max(1) as f64)
    }

    /// Tells whether the cost went up or down by more than this share.
    pub fn is_step(&self, threshold: f64) -> bool {
        self.ratio().ln().abs() > threshold.ln_1p() && self.added_in_floors().abs() >= 1.0
    }
}

/// Chooses the records that cover a line of commits without overlap, by the indexes of their commits. Of several for one
/// commit it takes the last.
pub fn records_for<'a>(line: &[Commit], records: &'a [CommitRecord]) -> BTreeMap<usize, &'a CommitRecord> {
    let indexes: HashMap<_, _> = line.iter().enumerate().map(|(index, commit)| (&commit.hash, index)).collect();
    let is_within = |record: &&CommitRecord| record.not_built.iter().all(|commit| indexes.contains_key(commit));
    let with_index = |record: &'a CommitRecord| Some((*indexes.get(&record.commit)?, record));
    let mut chosen: BTreeMap<_, _> = records.iter().filter(is_within).filter_map(with_index).collect();
    for index in (0..line.len()).rev() {
        for covered in chosen.get(&index).map_or(&[][..], |record| &record.not_built) {
            chosen.remove(&indexes[covered]);
        }
    }
    chosen
}
