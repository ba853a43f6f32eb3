//! Draws on counted cost and allocation, which repeat where times do not.

use super::criteria::Criteria;
use super::report::{ComparisonRow, CountedCost, Quantity, Timing, Verdict};
use crate::domain::cost::Metric;
use crate::domain::measurement::Measurement;
use crate::system::text::figure;

/// A machine whose speed has changed by less than this ratio counts as the same.
const LEAST_CHANGE_OF_MACHINE: f64 = 1.05;

/// Tells whether counts show that the code does no more work after the change.
pub fn does_no_more_work(before: &Measurement, after: &Measurement) -> bool {
    before.counts.zip(after.counts).is_some_and(|(before, after)| after.is_no_more_than(&before))
}

/// Gives the ratio by which the machine has become slower, going by the results whose counts are the same. One such
/// result alone can't tell the machine from its own code.
pub fn machine_slowdown(benchmarks: &[(&Measurement, &Measurement)]) -> Option<f64> {
    let wholes = benchmarks.iter().copied().filter(|(before, _)| before.members.is_empty());
    let pairs = wholes.chain(benchmarks.iter().flat_map(|(before, after)| before.members_with(after)));
    let same = pairs.filter(|(before, after)| does_no_more_work(before, after) && does_no_more_work(after, before));
    let mut ratios: Vec<_> = same.filter_map(|(before, after)| Some(after.nanos? / before.nanos?)).collect();
    ratios.sort_by(f64::total_cmp);
    // Of two middle ratios, the one nearer to 1 is taken.
    let median = (ratios.len() > 1).then(|| 1.0_f64.clamp(ratios[(ratios.len() - 1) / 2], ratios[ratios.len() / 2]))?;
    (median.max(1.0 / median) > LEAST_CHANGE_OF_MACHINE).then_some(median)
}

pub fn machine_warning(slowdown: f64) -> String {
    format!(
        "code whose counted cost is the same takes {}× as long, so the machine or its JVM was {} after the change. \
         Each slowdown is divided by that ratio",
        figure(slowdown),
        if slowdown > 1.0 { "slower" } else { "faster" }
    )
}

/// Adds to a row for time what the counts say of it, and tells whether they show more work than the threshold allows.
pub fn add_counts(row: &mut ComparisonRow, before: &Measurement, after: &Measurement, threshold: f64) -> bool {
    let Some((old, new)) = before.counts.zip(after.counts) else { return false };
    let whole_call_ratio = new.cost.max(1.0) / old.cost.max(1.0);
    row.counted = Some(CountedCost { whole_call_ratio, ..Default::default() });
    let rise = new.rise_from(&old).filter(|ratio| *ratio > 1.0 + threshold);
    match rise {
        Some(ratio) => row.add_note(&format!("its counted cost is {}× as high", figure(ratio))),
        None if row.verdict == Verdict::Regressed && new.is_no_more_than(&old) => {
            row.add_note("its counted cost has not risen, so the machine may be the cause")
        }
        None => {}
    }
    rise.is_some()
}

/// Gives a row if the benchmark allocates more than the threshold allows. Where both are known, the counted bytes and
/// those of JMH's profiler must agree, since the JIT compiler removes some allocations, and not always the same.
pub fn allocation_row(
    time_row: &ComparisonRow,
    before: &Measurement,
    after: &Measurement,
    criteria: &Criteria,
) -> Option<ComparisonRow> {
    let counts = before.counts.zip(after.counts).filter(|(old, new)| old.repeats() && new.repeats());
    let counted = counts.map(|(old, new)| (old.allocated_bytes as f64, new.allocated_bytes as f64));
    let profiled = before.allocated.zip(after.allocated);
    let has_risen = |(old, new): (f64, f64)| {
        new > old * (1.0 + criteria.allocation_threshold) && new - old >= Metric::Allocation.floor(1.0)
    };
    let (old, new) = profiled.or(counted).filter(|_| counted.into_iter().chain(profiled).all(has_risen))?;
    let bytes = |bytes| Some(Timing { time_ns: None, forks: Vec::new(), allocated_bytes: Some(bytes) });
    Some(ComparisonRow {
        quantity: Quantity { metric: Metric::Allocation, ..Default::default() },
        slowdown: Some(new / old.max(1.0)),
        before: bytes(old),
        after: bytes(new),
        threshold: Some(criteria.allocation_threshold),
        tests: time_row.tests.clone(),
        ..ComparisonRow::new(&time_row.name, &time_row.params, &time_row.mode, Verdict::Regressed)
    })
}
