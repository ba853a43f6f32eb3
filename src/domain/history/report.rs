//! Defines `history.json`, and finds the steps and the drift for it. Other programs rely on these fields.

use super::record::{CommitRecord, TestChange, records_for};
use crate::domain::commit::Commit;
use crate::domain::ids::{MethodId, TestId};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};

const MOST_SUSPECTS: usize = 5;

/// Holds the history of a line of commits.
#[derive(Serialize, Deserialize)]
pub struct HistoryReport {
    pub format: u32,
    /// This is the full name of the commit before the first.
    pub since: String,
    pub threshold: f64,
    /// These are in the order of their commits.
    pub steps: Vec<Step>,
    /// The largest comes first.
    pub drift: Vec<Drift>,
    /// The oldest comes first.
    pub commits: Vec<CountedCommit>,
    pub seconds: HistorySeconds,
}

/// Describes a commit at which tests' cost went up, or went down, by more than the threshold.
#[derive(Serialize, Deserialize)]
pub struct Step {
    pub commit: String,
    /// This is the cost after, divided by the cost before, for the test that moved most.
    pub ratio: f64,
    pub test: TestId,
    /// This many of the counted tests moved past the threshold in the same direction.
    pub tests: usize,
    pub suspects: Vec<MethodId>,
    pub other_changes: Vec<String>,
    /// The step may also be in one of these commits.
    pub not_built: Vec<String>,
}

/// Describes a test that got slower by more than the threshold in steps that each stayed within it.
#[derive(Serialize, Deserialize)]
pub struct Drift {
    pub test: TestId,
    /// This is the product of those steps.
    pub ratio: f64,
    /// These commits made it slower.
    pub commits: Vec<String>,
    pub suspects: Vec<MethodId>,
}

/// Says what became of one commit.
#[derive(Serialize, Deserialize)]
pub struct CountedCommit {
    #[serde(flatten)]
    pub commit: Commit,
    pub outcome: CommitOutcome,
    pub jdk: Option<u32>,
    pub counted_tests: usize,
    pub not_checked: Vec<MethodId>,
    pub tests: Vec<TestChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CommitOutcome {
    Counted,
    /// The production code, its libraries and its resources are those of the commit before.
    NoChange,
    /// Code changed, and no test that reaches it runs on both sides.
    NoTest,
    /// It does not build, and is counted together with a later commit.
    NotBuilt,
    /// Nothing is known of it.
    NotCounted,
}

/// Says how long the parts took that were not stored yet. Commits are built while others are counted.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct HistorySeconds {
    pub building: f64,
    /// This went to the first trace of all tests.
    pub first_trace: f64,
    pub total: f64,
}

impl HistoryReport {
    /// Makes the history of the commits that follow `since`.
    pub fn new(since: &str, line: &[Commit], records: &[CommitRecord], threshold: f64) -> HistoryReport {
        let records = records_for(line, records);
        let not_built: HashSet<_> = records.values().flat_map(|record| &record.not_built).collect();
        let describe = |(index, commit): (usize, &Commit)| {
            let outcome = match records.get(&index) {
                Some(record) if record.counted_tests > 0 => CommitOutcome::Counted,
                Some(record) if record.changed_methods + record.other_changes.len() > 0 => CommitOutcome::NoTest,
                None if not_built.contains(&commit.hash) => CommitOutcome::NotBuilt,
                None if commit.may_change_code => CommitOutcome::NotCounted,
                _ => CommitOutcome::NoChange,
            };
            let jdk = records.get(&index).map(|record| record.jdk);
            let CommitRecord { counted_tests, not_checked, tests, .. } =
                records.get(&index).map(|record| (*record).clone()).unwrap_or_default();
            CountedCommit { commit: commit.clone(), outcome, jdk, counted_tests, not_checked, tests }
        };
        let steps = records.values().flat_map(|record| [1.0, -1.0].map(|direction| step(record, direction, threshold)));
        HistoryReport {
            format: 1,
            since: since.into(),
            threshold,
            steps: steps.flatten().collect(),
            drift: drift(records.values().copied(), threshold),
            commits: line.iter().enumerate().map(describe).collect(),
            seconds: HistorySeconds::default(),
        }
    }

    pub fn commit(&self, hash: &str) -> Option<&Commit> {
        self.commits.iter().map(|one| &one.commit).find(|commit| commit.hash == hash)
    }

    /// Gives each commit whose tests ran on another JDK than those of the commit before, with the two versions.
    pub fn changes_of_jdk(&self) -> Vec<(&Commit, [u32; 2])> {
        let known = Vec::from_iter(self.commits.iter().filter_map(|one| Some((&one.commit, one.jdk?))));
        known.windows(2).filter(|pair| pair[0].1 != pair[1].1).map(|pair| (pair[1].0, [pair[0].1, pair[1].1])).collect()
    }
}

/// Gives a commit's step up for the direction 1, or its step down for -1.
fn step(record: &CommitRecord, direction: f64, threshold: f64) -> Option<Step> {
    let size = |change: &TestChange| direction * change.ratio().ln();
    let mut moved =
        Vec::from_iter(record.tests.iter().filter(|change| change.is_step(threshold) && size(change) > 0.0));
    moved.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let (largest, mut seen) = (moved.first()?, HashSet::new());
    let suspects = moved.iter().filter_map(|change| change.suspects.first()).chain(&largest.suspects);
    Some(Step {
        commit: record.commit.clone(),
        ratio: largest.ratio(),
        test: largest.test.clone(),
        tests: moved.len(),
        suspects: suspects.filter(|method| seen.insert(*method)).take(MOST_SUSPECTS).cloned().collect(),
        other_changes: record.other_changes.clone(),
        not_built: record.not_built.clone(),
    })
}

fn drift<'a>(records: impl Iterator<Item = &'a CommitRecord>, threshold: f64) -> Vec<Drift> {
    let mut by_test = BTreeMap::<_, Vec<_>>::new();
    for record in records {
        record.tests.iter().for_each(|change| by_test.entry(&change.test).or_default().push((&record.commit, change)));
    }
    let of_test = |(test, mut changes): (&TestId, Vec<(&String, &TestChange)>)| {
        let product = |changes: &[(_, &TestChange)]| changes.iter().map(|(_, change)| change.ratio()).product::<f64>();
        // A step down may have undone the drift.
        let in_all = product(&changes);
        changes.retain(|(_, change)| !change.is_step(threshold));
        let (ratio, added) = (product(&changes), changes.iter().map(|(_, one)| one.added_in_floors()).sum::<f64>());
        changes.retain(|(_, change)| change.ratio() > 1.0);
        let mut shares = BTreeMap::<_, f64>::new();
        for (method, change) in changes.iter().filter_map(|(_, change)| Some((change.suspects.first()?, change))) {
            *shares.entry(method).or_default() += change.ratio().ln();
        }
        let mut suspects = Vec::from_iter(shares);
        suspects.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        (ratio.min(in_all) > 1.0 + threshold && added >= 1.0).then(|| Drift {
            test: test.clone(),
            ratio,
            commits: changes.iter().map(|(commit, _)| (*commit).clone()).collect(),
            suspects: suspects.into_iter().take(MOST_SUSPECTS).map(|(method, _)| method.clone()).collect(),
        })
    };
    let mut all = Vec::from_iter(by_test.into_iter().filter_map(of_test));
    all.sort_by(|a, b| b.ratio.total_cmp(&a.ratio));
    all
}

impl std::fmt::Display for CommitOutcome {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(f)
    }
}
