use super::*;
use crate::domain::commit::Commit;

fn line(length: usize) -> Vec<Commit> {
    let commit = |number: usize| Commit {
        hash: number.to_string(),
        merged: None,
        date: String::new(),
        subject: String::new(),
        may_change_code: true,
        changes_only_the_build: false,
    };
    (0..length).map(commit).collect()
}

fn record(commit: usize, [before, after]: [u64; 2]) -> CommitRecord {
    let change = TestChange { test: "T#t".into(), before, after, calls: 1, suspects: vec!["A#m()V".into()] };
    CommitRecord { commit: commit.to_string(), counted_tests: 1, tests: vec![change], ..Default::default() }
}

/// Gives the ratios of the steps and of the drift, in hundredths, for one test with these costs at each commit.
fn steps_and_drift(costs: &[[u64; 2]]) -> [Vec<u32>; 2] {
    let records = Vec::from_iter(costs.iter().enumerate().map(|(commit, costs)| record(commit, *costs)));
    let HistoryReport { steps, drift, .. } = HistoryReport::new("", &line(costs.len()), &records, 0.1);
    let hundredths = |ratio: f64| (100.0 * ratio).round() as u32;
    [steps.iter().map(|one| hundredths(one.ratio)).collect(), drift.iter().map(|one| hundredths(one.ratio)).collect()]
}

#[test]
fn small_steps_add_up_to_drift_unless_they_are_undone_or_tiny() {
    let (small, none) = ([1000, 1050], Vec::new);
    assert_eq!(steps_and_drift(&[small; 10]), [none(), vec![163]]);
    assert_eq!(steps_and_drift(&[small, [1000, 3000], small, [20_000, 21_000]]), [vec![300], vec![116]]);
    assert_eq!(steps_and_drift(&[small, small, small, [2000, 1000]]), [vec![50], none()]);
    assert_eq!(steps_and_drift(&[small, [1050, 1000], small, [1050, 1000], small]), [none(), none()]);
    assert_eq!(steps_and_drift(&[[10, 15], [15, 20]]), [none(), none()]);
}

#[test]
fn no_commit_is_counted_twice_and_one_without_a_record_is_named() {
    let covering =
        |commit, not_built: &str| CommitRecord { not_built: vec![not_built.into()], ..record(commit, [1, 99]) };
    let records = [covering(0, "earlier"), record(1, [1, 99]), covering(2, "1"), record(3, [1, 99]), record(3, [9, 9])];
    let report = HistoryReport::new("", &line(5), &records, 0.1);
    use CommitOutcome::{Counted, NotBuilt, NotCounted};
    let outcomes = Vec::from_iter(report.commits.iter().map(|commit| commit.outcome));
    assert_eq!(outcomes, [NotCounted, NotBuilt, Counted, Counted, NotCounted]);
    assert_eq!(Vec::from_iter(report.steps.iter().map(|step| step.commit.as_str())), ["2"]);
}
