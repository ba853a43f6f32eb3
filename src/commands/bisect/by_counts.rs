//! Finds the tests whose counts rose between the two ends, and counts those at the commits between. The bad end's tests
//! run on the production code of every commit, so no edit of a test can pass for a slowdown.

use super::report::SlowerTest;
use super::search::Rises;
use super::session::Session;
use crate::domain::bisection::Levels;
use crate::domain::cost::{CountedTest, Metric, Region, Rise};
use crate::domain::ids::{MethodId, TestId};
use crate::domain::side::PerSide;
use crate::jvm::trace::{self, TraceInputs, TracedTest};
use crate::pipeline::both_sides;
use crate::pipeline::change::Change;
use crate::pipeline::counting::PairCounter;
use crate::pipeline::test_filter::{TestFilter, why_noisy};
use crate::settings::CheckOptions;
use crate::system::progress;
use crate::system::text::counted;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The tests that take longer than `--max-test-time` are counted, starting with the quickest, until their traced times
/// add up to this many nanoseconds.
const NANOS_OF_SLOW_TESTS: u64 = 2_000_000_000;

/// One cause slows many tests, so only its clearest rises are followed. That leaves room for those of other causes.
const RISES_FOR_A_CAUSE: usize = 2;
const MOST_RISES: usize = 40;

/// Describes a count that rose past its threshold.
#[derive(Serialize, Deserialize)]
struct FollowedCount {
    module: usize,
    test: TestId,
    metric: Metric,
    region: Region,
    ratio: f64,
    threshold: f64,
    /// This is added to each count, so that a rise in a tiny method, which time can't confirm, ranks low.
    offset: f64,
}

pub struct CountedRises<'a> {
    session: &'a Session<'a>,
    /// This is the change between the two ends, whose methods are watched at every commit.
    change: &'a Change,
    on_bad: TraceInputs<'a>,
    /// These are the tests of the followed counts.
    tests: Vec<&'a TracedTest>,
    followed: Vec<FollowedCount>,
}

impl CountedRises<'_> {
    /// Counts the tests at both ends, and hands what rose to `work`.
    pub fn with(session: &Session, work: impl FnOnce(&CountedRises) -> Result<()>) -> Result<()> {
        let (Session { good, bad, .. }, options) = (session, &session.options.for_checks());
        let change = &bad.change_since(good, &bad.project, &bad.index)?;
        if change.is_empty() {
            return Ok(());
        }
        let filter = TestFilter::for_any_commit(&bad.index, &options.test_filter, &options.trace)?;
        let wanted = filter.chosen.without_benchmarks();
        let on_bad = bad.trace_inputs(&options.trace, &wanted);
        let trace = trace::trace_all(on_bad, None, |_, _| true)?;
        let followed: Vec<FollowedCount> = session.once("rises".into(), || {
            let tests = countable(trace.tests.iter().filter(|test| change.affects(&bad.index, test)), options);
            let sides = PerSide { base: change.base.trace_inputs(&options.trace, &wanted), head: on_bad };
            let counts = count(change, sides, &tests)?;
            Ok(clearest_rises(change, &filter, options, tests.into_iter().zip(counts)))
        })?;
        let tests = Vec::from_iter(trace.tests.iter().filter(|test| followed.iter().any(|one| one.is_of(test))));
        progress::say(format!("Following {} whose counts rose", counted(tests.len(), "test")));
        work(&CountedRises { session, change, on_bad, tests, followed })
    }
}

impl Rises for CountedRises<'_> {
    fn slower(&self) -> Vec<SlowerTest> {
        let describe = |FollowedCount { test, metric, region, ratio, .. }: &FollowedCount| {
            let method = if let Region::Method(method) = region { Some(method.clone()) } else { None };
            SlowerTest { test: test.clone(), metric: *metric, method, ratio: *ratio, is_timed: false }
        };
        self.followed.iter().map(describe).collect()
    }

    fn levels(&self, commit: &str) -> Result<Levels> {
        self.session.once(format!("counts {commit}"), || {
            let Some(snapshot) = self.session.build(commit)? else { return Ok(Vec::new()) };
            let version = snapshot.with_tests_of(&self.session.bad)?;
            let sides =
                PerSide { base: version.trace_inputs(self.on_bad.settings, self.on_bad.wanted), head: self.on_bad };
            let counts = progress::quietly(|| count(self.change, sides, &self.tests))?;
            let level = |one: &FollowedCount| {
                let counts = counts[self.tests.iter().position(|test| one.is_of(test))?].as_ref()?;
                Some(one.level(counts.lowest_counts(one.metric, &one.region).base))
            };
            Ok(self.followed.iter().map(level).collect())
        })
    }
}

impl FollowedCount {
    fn is_of(&self, test: &TracedTest) -> bool {
        (self.module, &self.test) == (test.module, &test.id)
    }

    fn level(&self, count: f64) -> f64 {
        (count + self.offset).max(1.0).ln() / self.threshold.max(0.001).ln_1p()
    }
}

/// Chooses the passing tests whose counts repeat, and that are not too slow to count.
fn countable<'a>(tests: impl Iterator<Item = &'a TracedTest>, options: &CheckOptions) -> Vec<&'a TracedTest> {
    let is_allowed = |test, profile| options.test_filter.allow_noisy || why_noisy(test, profile).is_none();
    let with_time =
        |test: &'a TracedTest| Some((test.outcome.profile().filter(|one| is_allowed(test, one))?.nanos, test));
    let (mut tests, mut left) = (Vec::from_iter(tests.filter_map(with_time)), NANOS_OF_SLOW_TESTS);
    tests.sort_by_key(|(nanos, _)| *nanos);
    let fits = |(nanos, _): &(u64, _)| {
        u128::from(*nanos) <= options.trace.max_test_time().as_nanos()
            || left.checked_sub(*nanos).map(|rest| left = rest).is_some()
    };
    tests.into_iter().take_while(fits).map(|(_, test)| test).collect()
}

fn count(change: &Change, sides: PerSide<TraceInputs>, tests: &[&TracedTest]) -> Result<Vec<Option<CountedTest>>> {
    Ok(PairCounter::for_heads_tests(change, sides, tests.iter().copied())
        .count_all()?
        .into_iter()
        .map(Result::ok)
        .collect())
}

/// Gives the rises that are furthest past their thresholds, with the furthest first.
fn clearest_rises<'a>(
    change: &Change,
    filter: &TestFilter,
    options: &CheckOptions,
    counted: impl Iterator<Item = (&'a TracedTest, Option<CountedTest>)>,
) -> Vec<FollowedCount> {
    let mut by_cause = BTreeMap::<Option<MethodId>, Vec<_>>::new();
    for (test, counts) in counted.filter_map(|(test, counts)| Some((test, counts?))) {
        let rises = [Metric::Time, Metric::Allocation].into_iter().flat_map(|metric| counts.rises(metric));
        for rise in rises.filter(|rise| !rise.only_wraps_exceptions) {
            let Rise { metric, ratio, counts: PerSide { base, .. }, .. } = rise;
            let (for_tests, for_methods) = (options.verdicts.threshold(), options.threshold_for(metric));
            let (threshold, offset, cause) = match &rise.region {
                Region::WholeCall => {
                    let cause = both_sides::rank_by_added_count(change, &counts, metric).first().copied();
                    (if metric == Metric::Time { for_tests } else { for_methods }, 0.0, cause)
                }
                Region::Method(method) => {
                    let is_minor = counts.is_minor_part(&rise, for_methods, for_tests);
                    (
                        if is_minor { options.doubled_threshold_for(metric) } else { for_methods },
                        rise.cost_of_probes(),
                        Some(method),
                    )
                }
                _ => continue,
            };
            let region = rise.region.clone();
            let one =
                FollowedCount { module: test.module, test: test.id.clone(), metric, region, ratio, threshold, offset };
            let gain = one.level(ratio * base) - one.level(base);
            if gain > 1.0 && cause.is_none_or(|method| filter.is_in_packages(method)) {
                by_cause.entry(cause.cloned()).or_default().push((gain, one));
            }
        }
    }
    let largest_first = |mut rises: Vec<(f64, FollowedCount)>, most| {
        rises.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        rises.into_iter().take(most)
    };
    let all = by_cause.into_values().flat_map(|rises| largest_first(rises, RISES_FOR_A_CAUSE)).collect();
    largest_first(all, MOST_RISES).map(|(_, one)| one).collect()
}
