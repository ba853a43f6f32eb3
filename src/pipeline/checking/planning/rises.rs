//! Finds where the counts of a group's tests have risen, and orders those rises by how well time could confirm them.

use super::causes::{self, Cause};
use super::test_group::TestGroup;
use crate::domain::cost::{Metric, Region, Rise};
use crate::settings::CheckOptions;
use std::collections::BTreeMap;

/// Holds a rise with the member of the group that shows it.
pub struct MemberRise {
    pub member: usize,
    pub rise: Rise,
}

/// Lists the rises that are to be measured for each cause and metric, with the most useful first.
pub type RisesByCause<'a> = BTreeMap<(Cause<'a>, Metric), Vec<MemberRise>>;

/// Finds the rises that reach half of their threshold. Counts tell the size of a slowdown only roughly.
pub fn find_rises<'a>(group: &TestGroup<'a>, options: &CheckOptions) -> RisesByCause<'a> {
    let mut all = RisesByCause::new();
    // A first call can't be repeated, so outside the changed methods it is chance unless something else has changed.
    let has_a_cause = |rise: &Rise| {
        rise.metric != Metric::FirstCall || rise.region != Region::WholeCall || !group.change.indirect.causes.is_empty()
    };
    for (member, counts) in group.counted() {
        for metric in [Metric::Time, Metric::Allocation, Metric::FirstCall] {
            let least = 1.0 + options.threshold_for(metric) * if metric == Metric::Time { 0.5 } else { 1.0 };
            let mut best = BTreeMap::<Cause, Rise>::new();
            for rise in counts.rises(metric).into_iter().filter(|rise| rise.ratio > least && has_a_cause(rise)) {
                let cause = causes::cause_of(group, counts, &rise);
                if best.get(&cause).is_none_or(|known| rise.clarity() > known.clarity()) {
                    best.insert(cause, rise);
                }
            }
            for (cause, rise) in best.into_iter().filter(|(cause, _)| group.is_in_scope(*cause)) {
                all.entry((cause, metric)).or_default().push(MemberRise { member, rise });
            }
        }
    }
    for rises in all.values_mut() {
        // A long test gives few calls for the time that it takes.
        let usefulness = |one: &MemberRise| {
            one.rise.clarity().ln() / (1.0 + (group.pool.candidate(one.member).nanos as f64 / 2e6).ln_1p())
        };
        let key = |one: &MemberRise| {
            let is_measured = !one.rise.only_wraps_exceptions;
            (is_past_threshold(&one.rise, options), is_measured, !group.is_noisy(one.member), usefulness(one))
        };
        rises.sort_by(|a, b| key(b).partial_cmp(&key(a)).unwrap_or(std::cmp::Ordering::Equal));
    }
    all
}

pub fn is_past_threshold(rise: &Rise, options: &CheckOptions) -> bool {
    rise.ratio > 1.0 + options.threshold_for(rise.metric)
}

/// Gives the threshold at which time confirms a rise, which is higher for a minor part of the change.
pub fn threshold_of_rise(group: &TestGroup, member: usize, rise: &Rise, options: &CheckOptions) -> f64 {
    let usual = options.threshold_for(rise.metric);
    let is_minor =
        group.counts(member).is_some_and(|counts| counts.is_minor_part(rise, usual, options.verdicts.threshold()));
    if is_minor { options.doubled_threshold_for(rise.metric) } else { usual }
}
