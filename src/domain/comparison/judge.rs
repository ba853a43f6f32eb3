//! Gives the verdict on one benchmark that was measured both before and after a change.

use super::criteria::Criteria;
use super::report::{ComparisonRow, Verdict};
use super::rules::{self, Direction, Rule};
use crate::domain::measurement::Measurement;
use crate::domain::stats::{self, Estimate, FALSE_ALARMS};

/// Holds a benchmark's estimated slowdown, with p-values that are adjusted for the number of benchmarks.
#[derive(Clone, Copy)]
pub struct Evidence {
    pub estimate: Estimate,
    pub p_slower: f64,
    pub p_faster: f64,
}

/// Gives the evidence for each estimate. Those that are marked as unlikely to be slower share half of the allowed false
/// alarms, so that thousands of them do not drown a few likely ones. They are tested against the threshold and not
/// against no change, since a machine often slows one piece of code by a little.
pub fn weigh(estimates: &[(Option<Estimate>, bool)], threshold: f64) -> Vec<Option<Evidence>> {
    let mut families = [(false, 1.0), (true, 1.0 + threshold)].map(|(is_unlikely, allowed)| {
        let own = estimates.iter().filter(|(_, unlikely)| *unlikely == is_unlikely).filter_map(|(found, _)| *found);
        let adjusted = |turn: fn(Estimate) -> Estimate| {
            stats::holm(&Vec::from_iter(own.clone().map(|found| turn(found).divided_by(allowed).p_slower())))
        };
        adjusted(|found| found).into_iter().zip(adjusted(Estimate::reversed))
    });
    let shares = families.iter().filter(|family| family.len() > 0).count() as f64;
    let evidence = |(estimate, is_unlikely): &(Option<Estimate>, bool)| {
        let (estimate, (slower, faster)) = ((*estimate)?, families[usize::from(*is_unlikely)].next()?);
        Some(Evidence { estimate, p_slower: (shares * slower).min(1.0), p_faster: (shares * faster).min(1.0) })
    };
    estimates.iter().map(evidence).collect()
}

/// Gives a benchmark's row, without the timings of its two sides.
pub fn judge(
    before: &Measurement,
    after: &Measurement,
    evidence: Option<Evidence>,
    &Criteria { rule, threshold, error_factor, .. }: &Criteria,
) -> ComparisonRow {
    let (Some(old), Some(new)) = (before.nanos, after.nanos) else {
        let is_lost = before.nanos.is_some();
        let note =
            format!("its score {} is NaN, zero or only a power of ten", if is_lost { "after" } else { "before" });
        return ComparisonRow {
            note: Some(note),
            ..ComparisonRow::for_measurement(before, if is_lost { Verdict::Missing } else { Verdict::Inconclusive })
        };
    };
    let slowdown = evidence.map_or(new / old, |evidence| evidence.estimate.mean.exp());
    let interval = evidence.map(|evidence| evidence.estimate.interval(FALSE_ALARMS));
    let direction = match rule {
        Rule::Forks => evidence.map(|Evidence { p_slower, p_faster, .. }| {
            let beyond = |p: f64, ratio: f64| p <= FALSE_ALARMS && ratio > 1.0 + threshold;
            Direction::new(beyond(p_slower, slowdown), beyond(p_faster, 1.0 / slowdown))
        }),
        Rule::Errors => rules::by_errors(before, after, error_factor),
        Rule::Stdev => rules::by_stdev(before, after),
    };
    let verdict = match direction {
        Some(Direction::Slower) => Verdict::Regressed,
        Some(Direction::Faster) => Verdict::Improved,
        Some(Direction::Neither) if interval.is_some_and(|[_, high]| high < 1.0 + threshold) => Verdict::Unchanged,
        _ => Verdict::Inconclusive,
    };
    let note = match () {
        _ if direction.is_none() => Some("it has too few iterations to show its noise"),
        _ if rules::has_forks(before, after) => None,
        _ if before.forks.is_empty() || after.forks.is_empty() => Some("no raw data"),
        _ => Some("one fork"),
    };
    let p = evidence.map(|evidence| evidence.p_slower);
    ComparisonRow {
        slowdown: Some(slowdown),
        interval,
        p,
        note: note.map(String::from),
        ..ComparisonRow::for_measurement(before, verdict)
    }
}
