//! Holds the tests that work on both sides and have the same [`TestVersion`], from which benchmarks are picked.

use super::affected_tests;
use super::causes::Cause;
use super::execution_counts::ExecutionCounts;
use crate::domain::cost::{CountedTest, Metric, Region};
use crate::domain::ids::MethodId;
use crate::domain::outcomes::NoVerdictReason;
use crate::domain::side::{PerSide, Side};
use crate::jvm::codegen::generated::PickSource;
use crate::jvm::codegen::source::{BenchmarkSource, SourceOptions};
use crate::jvm::trace::{TraceInputs, TracedTest};
use crate::jvm::trial_runner::{Trial, TrialRunner};
use crate::pipeline::candidates::CandidatePool;
use crate::pipeline::candidates::changed_targets::ChangedTargets;
use crate::pipeline::change::Change;
use crate::pipeline::checking::plan::{OneSidedTest, Purpose, TestVersion};
use crate::pipeline::counting::{self, CountResult, PairCounter, TestPair};
use crate::system::progress::Progress;
use anyhow::Result;
use std::collections::{BTreeSet, HashSet};

/// A test that was traced at more than this gives too few calls in a turn to be a further choice.
const LONGEST_QUICK_TEST_NANOS: u64 = 100_000_000;

/// Holds what is known of a test that passes on both sides.
pub struct ComparableTest<'a> {
    pub traces: TestPair<'a>,
    pub traced: ExecutionCounts<'a>,
    pub counts: CountResult,
}

/// Holds tests from which benchmarks are picked together. Methods name a test by its index among the members.
pub struct TestGroup<'a> {
    pub version: TestVersion,
    pub change: &'a Change,
    /// Each side is its production code together with the version of the tests that it runs.
    pub sides: PerSide<TraceInputs<'a>>,
    pub members: Vec<ComparableTest<'a>>,
    /// The pool has the head's trace of each member, under the same index.
    pub pool: CandidatePool<'a>,
    pub targets: ChangedTargets<'a>,
    pub counter: PairCounter<'a>,
    pub trial_runners: PerSide<TrialRunner<'a>>,
    /// Some counted member calls each of these affected methods.
    counted_methods: HashSet<&'a MethodId>,
    /// The change to these methods is of a kind that counts miss.
    missed_by_counts: HashSet<&'a MethodId>,
}

impl<'a> TestGroup<'a> {
    /// Makes a group of these tests, and counts their cost. The pool must have the head's side of each pair, in the
    /// same order.
    pub fn count(
        version: TestVersion,
        change: &'a Change,
        sides: PerSide<TraceInputs<'a>>,
        pool: CandidatePool<'a>,
        pairs: Vec<TestPair<'a>>,
    ) -> Result<Self> {
        let targets = ChangedTargets::new(change, sides.base.index, &pool, |member| Some(pairs[member].base));
        let mut counter = PairCounter::new(change, sides, pairs.clone());
        let classes = sides.map(|side| side.index);
        let member =
            |(traces, counts)| ComparableTest { traces, traced: ExecutionCounts::new(change, classes, traces), counts };
        let members: Vec<_> = pairs.into_iter().zip(counter.count_all()?).map(member).collect();
        let trial_runners = PerSide::try_from_fn(|side| {
            let TraceInputs { out, project, settings, .. } = sides[side];
            TrialRunner::new(out, project, settings)
        })?;
        let counted = (0..members.len()).filter(|member| members[*member].counts.is_ok());
        let counted_methods = counted.flat_map(|member| targets.all_calls(member)).collect();
        let mut missed_by_counts: HashSet<_> = (0..members.len()).flat_map(|one| targets.all_calls(one)).collect();
        missed_by_counts.retain(|method| change.what_counts_miss(method).is_some());
        Ok(TestGroup {
            version,
            change,
            sides,
            members,
            pool,
            targets,
            counter,
            trial_runners,
            counted_methods,
            missed_by_counts,
        })
    }

    pub fn counts(&self, member: usize) -> Option<&CountedTest> {
        self.members[member].counts.as_ref().ok()
    }

    /// Gives the members that were counted, each with its counts.
    pub fn counted(&self) -> impl Iterator<Item = (usize, &CountedTest)> {
        (0..self.members.len()).filter_map(|member| Some((member, self.counts(member)?)))
    }

    /// Gives a member's cost on the head, divided by that on the base.
    pub fn growth(&self, member: usize) -> f64 {
        let counted = self.counts(member).map(|counts| counts.whole_call_ratio(Metric::Time));
        counted.unwrap_or_else(|| self.members[member].traced.growth())
    }

    pub fn is_quick(&self, member: usize) -> bool {
        self.pool.candidate(member).nanos <= LONGEST_QUICK_TEST_NANOS
    }

    pub fn is_noisy(&self, member: usize) -> bool {
        counting::is_noisy(self.members[member].traces)
    }

    /// Gives the reason why JMH is not to time a member as a whole, if there is one.
    pub fn reason_not_to_time(&self, member: usize) -> Option<NoVerdictReason> {
        let noise = affected_tests::reason_not_to_time(self.pool.test_filter(), self.members[member].traces);
        noise.or((!self.pool.is_usable(member)).then_some(NoVerdictReason::BenchmarkFails))
    }

    pub fn is_quiet(&self, member: usize) -> bool {
        self.reason_not_to_time(member).is_none()
    }

    pub fn is_in_scope(&self, cause: Cause) -> bool {
        cause.is_none_or(|method| self.pool.test_filter().is_in_packages(method))
    }

    pub fn is_missed_by_counts(&self, method: &MethodId) -> bool {
        self.missed_by_counts.contains(method)
    }

    /// Gives the methods on which a member gives a verdict, when it is measured for this cause.
    pub fn watched_for(&self, member: usize, cause: Cause<'a>) -> BTreeSet<&'a MethodId> {
        cause.map_or_else(|| self.targets.named_calls(member).collect(), |method| [method].into())
    }

    /// Says how much an affected method needs a member's time, unless the member's counts settle it.
    pub fn need_for_timing(&self, member: usize, method: &MethodId) -> Option<Purpose> {
        let Some(counts) = self.counts(member).filter(|_| !self.is_missed_by_counts(method)) else {
            // A hand-written benchmark has inputs that its author thought typical.
            let adds_nothing = self.pool.test(member).kind.is_test()
                && self.counted_methods.contains(method)
                && !self.is_missed_by_counts(method);
            return (!adds_nothing).then_some(Purpose::Required);
        };
        let is_changed = self.change.methods.contains_key(method);
        let region = if is_changed { Region::Method(method.clone()) } else { Region::WholeCall };
        // A method that is too large for probes shows no count of its own.
        let has_no_count = is_changed && !counts.methods().contains(method);
        if has_no_count || counts.last_run(Metric::Time).head.region(&region).work.has_unknown_length() {
            return Some(if self.change.is_changed_itself(method) { Purpose::Required } else { Purpose::Optional });
        }
        // The JIT compiler drops the stack traces of the JVM's own exceptions, so an explicit check would look slower.
        let only_throws = counts.last_run(Metric::Time).base.whole_call().is_mostly_exceptions();
        (!counts.is_equal(&region) && !only_throws && !counts.only_wraps_exceptions()).then_some(Purpose::Optional)
    }

    /// Gives one side's traces of the tests in a pick.
    pub fn traces(&self, side: Side, pick: &[usize]) -> Vec<&'a TracedTest> {
        pick.iter().map(|member| self.members[*member].traces[side]).collect()
    }

    /// Gives the benchmark that one side runs for a pick.
    pub fn source(&self, side: Side, pick: &[usize]) -> Result<PickSource<'a>> {
        let test = self.members[pick[0]].traces[side];
        if self.version != TestVersion::Own || side == Side::Head {
            return Ok((test, self.pool.source(pick)?));
        }
        let TraceInputs { project, index, .. } = self.sides.base;
        Ok((
            test,
            BenchmarkSource::generate(SourceOptions { project, index, ..self.pool.source_options(pick) }, &[test])?,
        ))
    }

    /// Finds the tests that work as benchmarks on the base, and that fail on the head in a second trial too.
    pub fn find_broken_benchmarks(&mut self) -> Result<Vec<OneSidedTest>> {
        let mut broken = Vec::new();
        for (test, rejection) in self.pool.rejected().to_vec() {
            let Some(member) = self.members.iter().position(|member| std::ptr::eq(member.traces.head, test)) else {
                continue;
            };
            let sources = PerSide::try_from_fn(|side| self.source(side, &[member]))?.map(|(_, source)| source);
            let PerSide { base: Some(on_base), head: Some(on_head) } = sources else { continue };
            let works_on_base =
                matches!(self.trial_runners.base.verdicts(Trial::Alone, &[on_base])?[..], [Some(Ok(_))]);
            if works_on_base
                && self.trial_runners.head.run_uncached(Trial::Alone, &[&on_head], &Progress::hidden())?[0].is_err()
            {
                broken.push(affected_tests::missing_test(self.pool.project(), test, &rejection));
            }
        }
        Ok(broken)
    }
}
