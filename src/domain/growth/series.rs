//! Holds the counts of one test with one growth, at several sizes.

use super::input::Repeats;
use super::{Growth, Order};
use crate::domain::cost::{CountedTest, Metric, Region, Rise};
use crate::domain::side::{PerSide, Side};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Code does more on a grown input if its cost is this many times that on the test's own.
const LEAST_GAIN: f64 = 1.5;

/// Holds the counts at each size where both sides ended alike. Size 1 is the test as written, and is always there.
pub struct Series {
    pub test: usize,
    pub growth: Growth,
    pub counts: BTreeMap<u32, Rc<CountedTest>>,
    /// This is the work of the slower side at each of those sizes, as the limits count it.
    pub(super) work: BTreeMap<u32, u64>,
}

impl Series {
    pub fn largest_size(&self) -> u32 {
        self.counts.keys().next_back().copied().unwrap_or(1)
    }

    pub fn at_largest_size(&self) -> &CountedTest {
        &self.counts[&self.largest_size()]
    }

    /// Predicts the work at a larger size, if it goes on growing as it did in the last step.
    pub(super) fn expected_work(&self, size: u32) -> f64 {
        let mut known = self.work.iter().rev().map(|(size, work)| (f64::from(*size), (*work).max(1) as f64));
        let (Some(last), Some(before)) = (known.next(), known.next()) else { return 0.0 };
        last.1 * (f64::from(size) / last.0).powf((last.1 / before.1).ln() / (last.0 / before.0).ln())
    }

    /// Gives a region's cost on each side, at one of the sizes.
    pub fn cost(&self, size: u32, region: &Region) -> PerSide<f64> {
        self.counts[&size].first.as_ref().map(|run| run.region(region).work.cost())
    }

    /// Gives the head's cost of a region at the largest size, divided by that in the test as written.
    pub fn gain(&self, region: &Region) -> f64 {
        self.cost(self.largest_size(), region).head / self.cost(1, region).head.max(1.0)
    }

    pub fn does_more_in(&self, region: &Region) -> bool {
        self.gain(region) >= LEAST_GAIN
    }

    /// Gives a region's ratio at the largest size, divided by that at the size before. Above 1, the head's cost grows
    /// faster than the base's.
    pub fn trend(&self, region: &Region) -> f64 {
        let mut ratios =
            self.counts.keys().rev().map(|size| self.cost(*size, region).map(|cost| cost.max(1.0)).ratio());
        ratios.next().zip(ratios.next()).map_or(1.0, |(last, before)| last / before)
    }

    /// Gives the rises at the largest size, in the regions that do more there.
    pub fn rises(&self) -> Vec<Rise> {
        let mut rises = self.at_largest_size().rises(Metric::Time);
        rises.retain(|rise| self.does_more_in(&rise.region) && !rise.only_wraps_exceptions);
        if self.may_come_from_duplicates(&rises) { Vec::new() } else { rises }
    }

    /// Tells whether a call was repeated with the same arguments, and only other calls have risen. The base may then
    /// just hold the duplicates once, as a set does, and no caller adds the same value a thousand times.
    fn may_come_from_duplicates(&self, rises: &[Rise]) -> bool {
        let Some(Repeats { method, are_varied: false }) = &self.growth.repeats else { return false };
        let is_repeated =
            |region: &Region| matches!(region, Region::Entry(id) if method.rsplit('.').next() == Some(id.name()));
        self.at_largest_size().first.head.regions().any(is_repeated)
            && !rises.iter().any(|rise| is_repeated(&rise.region) && rise.ratio >= LEAST_GAIN)
    }

    /// Tells how strongly the counts suggest that a larger size would show a slowdown. At 1 they do not.
    pub fn suspicion(&self) -> f64 {
        let grown = self.at_largest_size().first.head.regions().filter(|region| self.does_more_in(region));
        let trend = grown.filter(|region| self.cost(1, region).base > 0.0).map(|region| self.trend(region));
        trend.fold(1.0, f64::max) * self.rises().iter().map(|rise| rise.ratio).fold(1.0, f64::max)
    }

    pub fn order(&self, region: &Region, side: Side) -> Option<Order> {
        let point = |size: &u32| (f64::from(*size), self.cost(*size, region)[side]);
        Order::fit(&Vec::from_iter(self.counts.keys().map(point)))
    }
}
