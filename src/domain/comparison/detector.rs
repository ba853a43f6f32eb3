//! Tells what `compare` would say of one benchmark of a suite, if the suite's other benchmarks had stayed as they were.

use super::criteria::Criteria;
use super::judge::{Evidence, judge};
use super::members;
use super::report::Verdict;
use super::rules::{self, Rule};
use crate::domain::benchmark::Noise;
use crate::domain::measurement::Measurement;
use crate::domain::stats::{Estimate, FALSE_ALARMS};
use statrs::statistics::Statistics;

/// A rule that misses a slowdown by this ratio is taken to see none at all.
const LARGEST_SLOWDOWN: f64 = 1e6;

/// Judges single benchmarks of a suite by one of `compare`'s rules.
#[derive(Clone, Copy)]
pub struct SlowdownDetector<'a> {
    pub criteria: Criteria,
    /// The suite has this many benchmarks and members of large bundles. Each is a chance for a false alarm.
    pub suite_size: usize,
    /// These are the suite's benchmarks that were measured. The noise of each helps to estimate that of the others.
    pub baselines: &'a [&'a Measurement],
}

impl SlowdownDetector<'_> {
    /// Gives the largest slowdown among the rows of a benchmark that would be `regressed` by their times alone.
    pub fn regression(&self, before: &Measurement, after: &Measurement) -> Option<f64> {
        let members = if self.criteria.rule == Rule::Forks { before.members_with(after) } else { Vec::new() };
        let of_members = members.iter().copied().zip(members::estimates(&members, 1.0));
        let all = of_members.chain([((before, after), self.estimate(before, after))]);
        all.filter_map(|((before, after), found)| self.judge(before, after, found)).max_by(f64::total_cmp)
    }

    fn estimate(&self, before: &Measurement, after: &Measurement) -> Option<Estimate> {
        let others = self.baselines.iter().copied().filter(|other| !std::ptr::eq(*other, before));
        // One fork at the mean adds nothing to what the baseline says of the noise.
        let unchanged = |other: &Measurement| Measurement::from_forks(vec![vec![other.fork_means().geometric_mean()]]);
        let others: Vec<_> = others.map(|other| (other, unchanged(other))).collect();
        let pairs: Vec<_> = [(before, after)].into_iter().chain(others.iter().map(|(old, new)| (*old, new))).collect();
        rules::estimates(&pairs)[0]
    }

    fn judge(&self, before: &Measurement, after: &Measurement, found: Option<Estimate>) -> Option<f64> {
        let evidence = found.map(|estimate| Evidence {
            estimate,
            p_slower: estimate.p_slower() * self.suite_size as f64,
            p_faster: 1.0,
        });
        let row = judge(before, after, evidence, &self.criteria);
        row.slowdown.filter(|_| row.verdict == Verdict::Regressed)
    }

    /// Gives for each member of a large bundle the smallest slowdown that would be detected, as a share of its time.
    pub fn least_detected_in_members(&self, baseline: &Measurement) -> Vec<Option<f64>> {
        let least = |found: Estimate| {
            let [_, ratio] = found.interval(FALSE_ALARMS / self.suite_size as f64);
            self.criteria.threshold.max(ratio - 1.0)
        };
        let estimates = members::estimates(&baseline.members_with(baseline), 1.0).into_iter();
        estimates.map(|found| found.filter(|_| self.criteria.rule == Rule::Forks).map(least)).collect()
    }

    /// Gives a benchmark's noise, with the smallest slowdown that would be detected in spite of it.
    pub fn noise(&self, baseline: &Measurement) -> Noise {
        let shows = |ratio: f64| {
            let slower = baseline.forks.iter().map(|fork| fork.iter().map(|time| time * ratio).collect());
            self.regression(baseline, &Measurement::from_forks(slower.collect())).is_some()
        };
        let (mut low, mut high) = (1.0_f64, LARGEST_SLOWDOWN);
        while high / low > 1.001 {
            let middle = (low * high).sqrt();
            *(if shows(middle) { &mut high } else { &mut low }) = middle;
        }
        Noise {
            time_ns: baseline.nanos.unwrap_or_default(),
            deviation: deviation(baseline),
            detects: (high < LARGEST_SLOWDOWN).then_some(high - 1.0),
        }
    }
}

/// Gives the standard deviation between a benchmark's forks, or within its only fork, as a share of its time.
pub fn deviation(measurement: &Measurement) -> Option<f64> {
    let times = if measurement.forks.len() > 1 { measurement.fork_means() } else { measurement.forks.concat() };
    (times.len() > 1).then(|| times.iter().std_dev() / times.iter().mean())
}

/// Tells whether a benchmark with this deviation shows only large slowdowns.
pub fn is_noisy(deviation: Option<f64>) -> bool {
    deviation.is_some_and(|deviation| deviation > 0.2)
}
