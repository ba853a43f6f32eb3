//! Gives the rows for the benchmarks that both sides have, and for those members of large bundles that stand out.

use super::by_counts;
use super::criteria::Criteria;
use super::judge::{self, Evidence};
use super::members;
use super::report::{ComparisonRow, Timing, Verdict};
use super::rules::{self, Rule};
use crate::domain::measurement::Measurement;
use crate::domain::stats::Estimate;
use crate::system::text::counted;

/// Holds the results before and after for one time that is judged: a benchmark's, or a member's.
struct JudgedTime<'a> {
    benchmark: usize,
    before: &'a Measurement,
    after: &'a Measurement,
    estimate: Option<Estimate>,
}

/// Gives the rows of each pair of results. The benchmark's own row for time comes first.
pub fn for_pairs(
    pairs: &[(&Measurement, &Measurement)],
    criteria: &Criteria,
    warnings: &mut Vec<String>,
) -> Vec<Vec<ComparisonRow>> {
    // The published rules know only a benchmark's own time.
    let is_own_rule = criteria.rule == Rule::Forks;
    let machine = by_counts::machine_slowdown(pairs).filter(|_| is_own_rule);
    warnings.extend(machine.map(by_counts::machine_warning));
    let times = judged_times(pairs, is_own_rule, machine.unwrap_or(1.0));
    let is_unlikely = |time: &JudgedTime| is_own_rule && by_counts::does_no_more_work(time.before, time.after);
    let evidence =
        judge::weigh(&Vec::from_iter(times.iter().map(|time| (time.estimate, is_unlikely(time)))), criteria.threshold);
    let (mut rows, mut unsettled) = (vec![Vec::new(); pairs.len()], vec![0; pairs.len()]);
    for (time, evidence) in times.iter().zip(evidence) {
        let threshold = if is_unlikely(time) { criteria.threshold_for_time_alone } else { criteria.threshold };
        let mut row = time_row(time, evidence, &Criteria { threshold, ..*criteria });
        let has_more_work = by_counts::add_counts(&mut row, time.before, time.after, criteria.threshold);
        let own: &mut Vec<ComparisonRow> = &mut rows[time.benchmark];
        if let Some(bundle) = own.first() {
            (row.name, row.tests) = (format!("{}:{}", bundle.name, row.name), Vec::from_iter(time.after.test.clone()));
        }
        let allocation = by_counts::allocation_row(&row, time.before, time.after, criteria);
        if own.is_empty() || has_more_work || !matches!(row.verdict, Verdict::Unchanged | Verdict::Inconclusive) {
            own.push(row);
        } else if row.verdict == Verdict::Inconclusive {
            unsettled[time.benchmark] += 1;
        }
        own.extend(allocation);
    }
    for (own, count) in rows.iter_mut().zip(unsettled).filter(|(_, count)| *count > 0) {
        own[0].add_note(&format!("inconclusive for {} in it", counted(count, "test")));
    }
    rows
}

/// Lists the benchmarks' times, and then those of their members.
fn judged_times<'a>(
    pairs: &[(&'a Measurement, &'a Measurement)],
    with_members: bool,
    machine_slowdown: f64,
) -> Vec<JudgedTime<'a>> {
    let time = |benchmark, ((before, after), estimate)| JudgedTime { benchmark, before, after, estimate };
    let estimates = rules::estimates(pairs).into_iter().map(|found| Some(found?.divided_by(machine_slowdown)));
    let own = pairs.iter().copied().zip(estimates);
    let mut times: Vec<_> = own.enumerate().map(|(benchmark, found)| time(benchmark, found)).collect();
    for (benchmark, (before, after)) in pairs.iter().enumerate().filter(|_| with_members) {
        let members = before.members_with(after);
        times.extend(
            members
                .iter()
                .copied()
                .zip(members::estimates(&members, machine_slowdown))
                .map(|found| time(benchmark, found)),
        );
    }
    times
}

fn time_row(time: &JudgedTime, evidence: Option<Evidence>, criteria: &Criteria) -> ComparisonRow {
    let JudgedTime { before, after, .. } = time;
    let mut row = judge::judge(before, after, evidence, criteria);
    if before.members.is_empty() != after.members.is_empty() && row.verdict != Verdict::Missing {
        row.verdict = Verdict::Inconclusive;
        row.add_note("only one side timed its tests one by one, with another JIT compiler, so measure both again");
    }
    ComparisonRow { before: Timing::from_measurement(before), after: Timing::from_measurement(after), ..row }
}
