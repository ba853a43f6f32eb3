//! Compares the runs of one test on both sides, and finds where its cost has risen.

use super::{Region, RunCost, Work};
use crate::domain::ids::MethodId;
use crate::domain::side::{PerSide, Side};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Counts that differ by no more than this share are equal.
pub(super) const TOLERANCE: f64 = 0.01;

/// A test whose counts have risen by a smaller ratio is not run again to see whether they repeat.
const LEAST_RISE_TO_REPEAT: f64 = 1.05;

/// A smaller rise in the cost of one call is ignored, since the JIT compiler removes that much from a small method.
pub const LEAST_COST_PER_CALL: f64 = 30.0;

/// A smaller rise in the bytes of one call is ignored. The forks of one build differ by nearly this much.
const LEAST_BYTES_PER_CALL: f64 = 256.0;

/// A smaller rise in the cost of a first call is ignored. It is about a millisecond in a JVM that has just started.
const LEAST_FIRST_CALL_COST: f64 = 1e6;

/// The probes around a timed method cost about this many instructions, and blur a rise that is not well above that.
const COST_OF_TIMING_A_CALL: f64 = 200.0;

/// An exception that is wrapped in others makes at most this many stack traces in all.
const MOST_EXCEPTIONS_IN_A_CHAIN: u64 = 3;

/// Says what a comparison is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Metric {
    /// This is the time of a call in the steady state.
    #[default]
    Time,
    Allocation,
    /// This is the time of the first call in a new JVM.
    FirstCall,
}

impl Metric {
    /// Gives the count that stands in for this metric.
    pub fn count(self, work: &Work) -> f64 {
        match self {
            Metric::Time => work.cost(),
            Metric::Allocation => work.allocated_bytes as f64,
            // How often threads wait for each other is chance, and no second run can show the spread.
            Metric::FirstCall => Work { waits: 0, contended_locks: 0, ..*work }.cost(),
        }
    }

    /// Gives the smallest rise that matters, in nanoseconds or bytes, when a region is measured over this many calls.
    pub fn floor(self, calls: f64) -> f64 {
        match self {
            Metric::Time => 3.0 * calls,
            Metric::Allocation => LEAST_BYTES_PER_CALL * calls,
            Metric::FirstCall => 1e6,
        }
    }
}

/// Describes a region whose count is higher on the head.
#[derive(Clone, Debug)]
pub struct Rise {
    pub metric: Metric,
    pub region: Region,
    /// These are the base's highest count and the head's lowest.
    pub counts: PerSide<f64>,
    /// The region is entered this often in one run of the test.
    pub calls: f64,
    /// This is the ratio of the counts, without the work that only moved into the region or came with more calls.
    pub ratio: f64,
    /// Such a rise is reported, but not timed. [`CountedTest::only_wraps_exceptions`] explains why.
    pub only_wraps_exceptions: bool,
}

impl Rise {
    /// Gives the count that the probes would add on each side, if the region were timed.
    pub fn cost_of_probes(&self) -> f64 {
        COST_OF_TIMING_A_CALL * self.calls
    }

    /// Gives the ratio that it would have with the probes' own cost on both sides.
    pub fn clarity(&self) -> f64 {
        let base = self.counts.base.max(1.0);
        1.0 + (self.ratio - 1.0) * base / (base + self.cost_of_probes())
    }
}

/// Holds all runs of a test that passed each time on both sides.
pub struct CountedTest {
    /// The first run includes the class's fixtures, and any initialisers that the test was the first to need.
    pub first: PerSide<RunCost>,
    /// A test that does very much may have no later runs.
    pub later: Vec<PerSide<RunCost>>,
}

impl CountedTest {
    /// Gives the runs from which a metric is judged. There is at least one.
    fn runs(&self, metric: Metric) -> &[PerSide<RunCost>] {
        if metric == Metric::FirstCall || self.later.is_empty() {
            std::slice::from_ref(&self.first)
        } else {
            &self.later
        }
    }

    /// Gives the last run from which a metric is judged.
    pub fn last_run(&self, metric: Metric) -> &PerSide<RunCost> {
        self.runs(metric).last().unwrap_or(&self.first)
    }

    /// Gives the changed methods that ran on either side, in any run.
    pub fn methods(&self) -> BTreeSet<&MethodId> {
        let runs = self.later.iter().chain([&self.first]);
        runs.flat_map(|run| run.base.methods().chain(run.head.methods())).collect()
    }

    /// Gives the lowest and the highest count of a region on one side.
    fn range(&self, metric: Metric, region: &Region, side: Side) -> [f64; 2] {
        let counts = self.runs(metric).iter().map(|run| metric.count(&run[side].region(region).work));
        counts.fold([f64::INFINITY, 0.0], |[low, high], count| [low.min(count), high.max(count)])
    }

    /// Gives the base's highest count and the head's lowest, so that no spread between runs can pass for a rise.
    fn cautious_counts(&self, metric: Metric, region: &Region) -> PerSide<f64> {
        PerSide { base: self.range(metric, region, Side::Base)[1], head: self.range(metric, region, Side::Head)[0] }
    }

    /// Gives the head's cost divided by the base's, for all of the test's calls into production code.
    pub fn whole_call_ratio(&self, metric: Metric) -> f64 {
        self.cautious_counts(metric, &Region::WholeCall).map(|count| count.max(1.0)).ratio()
    }

    /// Gives the cost of the whole call on both sides, as close together as the steady runs allow. The two are equal
    /// where the runs overlap.
    pub fn settled_cost(&self) -> PerSide<f64> {
        let [base, head] = Side::BOTH.map(|side| self.range(Metric::Time, &Region::WholeCall, side));
        let after = base[1].clamp(head[0], head[1]);
        PerSide { base: after.clamp(base[0], base[1]), head: after }
    }

    /// Gives the lowest count of a region on each side.
    pub fn lowest_counts(&self, metric: Metric, region: &Region) -> PerSide<f64> {
        PerSide::from_fn(|side| self.range(metric, region, side)[0])
    }

    /// Tells whether a region has the same cost and bytes in all steady runs of both sides.
    pub fn is_equal(&self, region: &Region) -> bool {
        [Metric::Time, Metric::Allocation].into_iter().all(|metric| {
            let [base, head] = Side::BOTH.map(|side| self.range(metric, region, side));
            base[1].max(head[1]) <= (1.0 + TOLERANCE) * base[0].min(head[0])
        })
    }

    /// Tells whether each side has had the same cost in its last two runs.
    pub fn repeats(&self) -> bool {
        let mut latest = self.later.iter().rev().chain([&self.first]);
        let (Some(last), Some(before)) = (latest.next(), latest.next()) else { return false };
        Side::BOTH.into_iter().all(|side| {
            let [last, before] = [last, before].map(|run| run[side].whole_call().cost());
            last.max(before) <= (1.0 + TOLERANCE) * last.min(before)
        })
    }

    /// Tells whether some count is so much higher on the head that it matters whether that is chance.
    pub fn may_have_risen(&self) -> bool {
        let rises = [Metric::Time, Metric::Allocation].into_iter().flat_map(|metric| self.rises(metric));
        rises.into_iter().any(|rise| rise.ratio > LEAST_RISE_TO_REPEAT)
    }

    /// Tells whether the base already throws, and the head's new cost is mostly that of one or two further exceptions
    /// for each of those. That is what a better error costs, on a path that callers rarely take.
    pub fn only_wraps_exceptions(&self) -> bool {
        let PerSide { base, head } = self.last_run(Metric::Time).as_ref().map(RunCost::whole_call);
        let without_wrappers = Work { stack_traces: base.stack_traces, ..head };
        (base.stack_traces + 1..=MOST_EXCEPTIONS_IN_A_CHAIN * base.stack_traces).contains(&head.stack_traces)
            && head.cost() - base.cost() > 2.0 * (without_wrappers.cost() - base.cost())
    }

    /// Tells whether the sides differ in any region.
    pub fn differs(&self) -> bool {
        let last = self.last_run(Metric::Time);
        last.base.regions().chain(last.head.regions()).any(|region| !self.is_equal(region))
    }

    /// Gives each region whose count has risen by more than its floor.
    pub fn rises(&self, metric: Metric) -> Vec<Rise> {
        self.last_run(metric).head.regions().filter_map(|region| self.rise(metric, region)).collect()
    }

    fn rise(&self, metric: Metric, region: &Region) -> Option<Rise> {
        let calls = self.last_run(metric).as_ref().map(|run| run.region(region).calls as f64);
        let counts = self.cautious_counts(metric, region);
        // Work that the test did elsewhere before has only moved.
        let added = counts.increase().min(self.cautious_counts(metric, &Region::WholeCall).increase());
        let floor = match metric {
            Metric::Time => LEAST_COST_PER_CALL * calls.head.max(1.0),
            Metric::Allocation => LEAST_BYTES_PER_CALL * calls.head.max(1.0),
            // A first call also has all that each later call has gained.
            Metric::FirstCall => LEAST_FIRST_CALL_COST + self.cautious_counts(Metric::Time, region).increase().max(0.0),
        };
        let mut ratio = 1.0 + added / counts.base.max(1.0);
        if *region != Region::WholeCall {
            // If it is only called more often, the cause is in a caller.
            ratio = ratio.min(counts.head / counts.base.max(1.0) * calls.base / calls.head.max(1.0));
        }
        (added >= floor && ratio > 1.0).then(|| Rise {
            metric,
            region: region.clone(),
            counts,
            calls: calls.head,
            ratio,
            only_wraps_exceptions: self.only_wraps_exceptions(),
        })
    }

    /// Tells whether a rise is that of one method alone, beside changed methods that cost more, while neither those
    /// together nor the whole call have risen past these thresholds. Among many edited methods, one often takes on a
    /// little more work that no caller would notice.
    pub fn is_minor_part(&self, rise: &Rise, for_methods: f64, for_whole_call: f64) -> bool {
        let is_past = |region, threshold| self.rise(rise.metric, region).is_some_and(|all| all.ratio > 1.0 + threshold);
        matches!(rise.region, Region::Method(_))
            && self.cautious_counts(rise.metric, &Region::ChangedMethods).base > 2.0 * rise.counts.base
            && !is_past(&Region::ChangedMethods, for_methods)
            && !is_past(&Region::WholeCall, for_whole_call)
    }

    /// Gives the count that the head has added in a changed method's own work. It may be negative.
    pub fn added_by(&self, metric: Metric, method: &MethodId) -> f64 {
        self.last_run(metric).as_ref().map(|run| metric.count(&run.own_work(method))).increase()
    }

    /// Gives the count that the head has added outside all changed methods. It may be negative.
    pub fn added_elsewhere(&self, metric: Metric) -> f64 {
        let in_all = self.last_run(metric).as_ref().map(|run| metric.count(&run.whole_call())).increase();
        in_all - self.methods().into_iter().map(|method| self.added_by(metric, method)).sum::<f64>()
    }
}
