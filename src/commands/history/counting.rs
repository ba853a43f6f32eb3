//! Counts commits one after the other, while the next ones are built.

use super::known_tests::KnownTests;
use super::plan::{HistoryFindings, HistoryPlan};
use super::store::Store;
use crate::domain::cost::{CountedTest, Metric, Region};
use crate::domain::history::{CommitRecord, RECORD_FORMAT, TestChange};
use crate::domain::ids::MethodId;
use crate::domain::side::PerSide;
use crate::jvm::trace::{TraceInputs, TracedTest};
use crate::pipeline::both_sides;
use crate::pipeline::change::{Change, ChangeKind, Snapshot, Snapshots};
use crate::pipeline::counting::PairCounter;
use crate::pipeline::test_filter::TestFilter;
use crate::settings::HistoryOptions;
use crate::system::progress::{self, Progress};
use crate::system::text::one_line;
use anyhow::Result;
use std::collections::HashSet;
use std::sync::mpsc;
use std::time::Instant;

/// This many built commits may wait to be counted. Some take longer to count than to build, and many take no time.
const BUILT_AHEAD: usize = 4;

const MOST_SUSPECTS: usize = 3;

pub struct CommitCounter<'a> {
    pub plan: &'a HistoryPlan,
    pub options: &'a HistoryOptions,
    pub snapshots: &'a Snapshots<'a>,
    pub store: Store<'a>,
    pub progress: &'a Progress,
    pub findings: HistoryFindings,
}

impl CommitCounter<'_> {
    /// Counts and stores the commits with these indexes. No commit between two of them may change code.
    pub fn count_run(&mut self, run: &[usize]) -> Result<()> {
        let (plan, snapshots) = (self.plan, self.snapshots);
        let build = |commit: &str| {
            let start = Instant::now();
            snapshots.build(commit).map(|built| (built, start.elapsed().as_secs_f64()))
        };
        let (mut base, mut not_built, mut tests) = (None, Vec::new(), KnownTests::default());
        let earlier = plan.commits[..run[0]].iter().rev().filter(|commit| commit.may_change_code);
        for commit in earlier.map(|commit| &commit.hash).chain([&plan.since]) {
            base = self.note_build(commit, build(commit)?);
            if base.is_some() {
                break;
            }
            not_built.insert(0, commit.clone());
        }
        std::thread::scope(|scope| {
            let (sender, built) = mpsc::sync_channel(BUILT_AHEAD);
            let commits = run.iter().map(|index| &plan.commits[*index].hash);
            scope
                .spawn(move || commits.map(|commit| (commit, build(commit))).try_for_each(|one| sender.send(one).ok()));
            for (commit, head) in built {
                match self.note_build(commit, head?) {
                    None => not_built.push(commit.clone()),
                    Some(head) => {
                        let not_built = std::mem::take(&mut not_built);
                        if let Some(base) = base.take() {
                            let record = progress::quietly(|| self.count(&base, &head, &mut tests))?;
                            let record = CommitRecord { not_built, ..record };
                            self.store.append(&record)?;
                            self.findings.records.push(record);
                            snapshots.discard(base)?;
                        }
                        base = Some(head);
                    }
                }
                self.progress.step();
            }
            Ok(())
        })
    }

    fn note_build(&mut self, commit: &str, (built, seconds): (Result<Snapshot, String>, f64)) -> Option<Snapshot> {
        self.findings.seconds.building += seconds;
        let warning = |cause: &String| format!("warning: {commit:.10} does not build: {:.300}", one_line(cause));
        built.inspect_err(|cause| self.progress.say(warning(cause))).ok()
    }

    /// Runs the head's tests that its change affects on the production code of both commits.
    fn count(&mut self, base: &Snapshot, head: &Snapshot, tests: &mut KnownTests) -> Result<CommitRecord> {
        let HistoryOptions { history, test_filter, trace } = self.options;
        let change = head.change_since(base, &head.project, &head.index)?;
        let mut record = CommitRecord {
            format: RECORD_FORMAT,
            commit: head.revision.commit.clone(),
            settings: self.plan.settings.clone(),
            jdk: head.project.modules.iter().map(|module| module.jdk.version()).max().unwrap_or_default(),
            changed_methods: change.methods.len(),
            other_changes: change
                .indirect
                .causes
                .iter()
                .map(|cause| format!("the {} {}", cause.kind, cause.name))
                .collect(),
            ..Default::default()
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
        self.findings.seconds.first_trace += if is_first { start.elapsed().as_secs_f64() } else { 0.0 };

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
