//! Counts one commit against the commit before it.

use super::known_tests::KnownTests;
use crate::domain::cost::{CountedTest, Metric, Region};
use crate::domain::history::{CommitRecord, RECORD_FORMAT, TestChange};
use crate::domain::ids::MethodId;
use crate::domain::side::PerSide;
use crate::jvm::trace::{TraceInputs, TracedTest};
use crate::pipeline::both_sides;
use crate::pipeline::change::{Change, ChangeKind, Snapshot};
use crate::pipeline::counting::PairCounter;
use crate::pipeline::test_filter::TestFilter;
use crate::settings::HistoryOptions;
use anyhow::Result;
use std::collections::HashSet;
use std::time::Instant;

const MOST_SUSPECTS: usize = 3;

/// Counts commits that follow each other.
pub struct CommitCounter<'a> {
    options: &'a HistoryOptions,
    tests: KnownTests,
    pub first_trace_seconds: f64,
}

impl<'a> CommitCounter<'a> {
    pub fn new(options: &'a HistoryOptions) -> CommitCounter<'a> {
        CommitCounter { options, tests: KnownTests::default(), first_trace_seconds: 0.0 }
    }

    /// Gives a record without any change, if edited sources explain all that differs between two commits. It then holds
    /// for each commit between them that edits no source.
    pub fn record_if_only_sources_changed(&self, base: &Snapshot, head: &Snapshot) -> Result<Option<CommitRecord>> {
        let (change, record) = (head.change_since(base, &head.project, &head.index)?, empty_record(head));
        let is_edited = |file: String| change.files.contains(&head.project.root.join(file));
        let is_explained = |id: &MethodId| {
            !change.is_changed_itself(id) || change.position(&head.project, id).0.is_some_and(is_edited)
        };
        let has_same_surroundings = change.indirect.causes.is_empty() && empty_record(base).jdk == record.jdk;
        Ok((has_same_surroundings && change.methods.keys().all(is_explained)).then_some(record))
    }

    /// Runs the head's tests that its change affects on the production code of both commits.
    pub fn count(&mut self, base: &Snapshot, head: &Snapshot) -> Result<CommitRecord> {
        let (HistoryOptions { history, test_filter, trace }, tests) = (self.options, &mut self.tests);
        let change = head.change_since(base, &head.project, &head.index)?;
        let mut record = CommitRecord {
            changed_methods: change.methods.len(),
            other_changes: change
                .indirect
                .causes
                .iter()
                .map(|cause| format!("the {} {}", cause.kind, cause.name))
                .collect(),
            ..empty_record(head)
        };
        if change.is_empty() {
            return Ok(record);
        }
        let filter = TestFilter::for_any_commit(&head.index, test_filter, trace)?;
        let wanted = filter.chosen.without_benchmarks().stopping_unfit_tests(test_filter.allow_noisy);
        let sides = PerSide { base: change.base.trace_inputs(trace, &wanted), head: head.trace_inputs(trace, &wanted) };
        let (start, is_first) = (Instant::now(), !tests.has_traced());
        // Only the first trace is long enough for the builds to get far ahead, and pause.
        let settings = if is_first { trace } else { &trace.leaving_a_core() };
        tests.update(TraceInputs { settings, ..sides.head }, &filter)?;
        self.first_trace_seconds += if is_first { start.elapsed().as_secs_f64() } else { 0.0 };

        let chosen = tests.choose(&change, &head.index, history.all_tests);
        let traces = chosen.iter().map(|test| &tests.tests[*test]);
        let results = PairCounter::for_heads_tests(&change, sides, traces).minding_any_difference().count_all()?;
        let counted =
            Vec::from_iter(chosen.into_iter().zip(results).filter_map(|(test, result)| Some((test, result.ok()?))));
        let ran: HashSet<_> = counted.iter().flat_map(|(_, counts)| counts.methods()).collect();
        let edited = change.methods.iter().filter(|(_, changed)| changed.kind == ChangeKind::Edited).map(|(id, _)| id);
        let is_missed = |id: &&MethodId| !ran.contains(id) && !id.is_static_initialiser() && filter.is_in_packages(id);
        (record.counted_tests, record.not_checked) = (counted.len(), edited.filter(is_missed).cloned().collect());
        for (test, counts) in &counted {
            record.tests.extend(test_change(&change, &tests.tests[*test], counts));
            tests.learn(*test, counts, &head.index);
        }
        // Two modules may have a test of one name, whose ratios must not be multiplied.
        record.tests.sort_by(|a, b| a.test.cmp(&b.test));
        record.tests.dedup_by(|a, b| a.test == b.test);
        Ok(record)
    }
}

fn empty_record(snapshot: &Snapshot) -> CommitRecord {
    let jdk = snapshot.project.modules.iter().map(|module| module.jdk.version()).max().unwrap_or_default();
    CommitRecord { format: RECORD_FORMAT, commit: snapshot.revision.commit.clone(), jdk, ..Default::default() }
}

/// Describes how a test's cost has changed, if it has.
fn test_change(change: &Change, test: &TracedTest, counts: &CountedTest) -> Option<TestChange> {
    let cost = counts.settled_cost().map(f64::round);
    let added = |method: &MethodId| counts.added_by(Metric::Time, method);
    let mut suspects = both_sides::rank_by_added_count(change, counts, Metric::Time);
    if cost.increase() < 0.0 {
        suspects.sort_by(|a, b| added(a).total_cmp(&added(b)));
    }
    // A method that moved the other way is a suspect only if nothing else can be, as where it has lost a cache.
    let has_moved_alike = |method: &&MethodId| added(method) * cost.increase() > 0.0;
    let first = suspects.first().copied().filter(|method| has_moved_alike(method) || change.indirect.causes.is_empty());
    let suspects = first.into_iter().chain(suspects.into_iter().skip(1).filter(has_moved_alike));
    (cost.increase() != 0.0).then(|| TestChange {
        test: test.id.clone(),
        before: cost.base as u64,
        after: cost.head as u64,
        calls: counts.last_run(Metric::Time).head.region(&Region::WholeCall).calls,
        suspects: suspects.take(MOST_SUSPECTS).cloned().collect(),
    })
}
