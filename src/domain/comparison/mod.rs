//! Compares two sets of results, and gives a verdict for each benchmark.

mod accept;
mod by_counts;
mod criteria;
pub mod detector;
mod formatting;
mod judge;
mod members;
mod pairing;
mod report;
mod rows;
mod rules;

pub use accept::{Acceptance, AcceptedSlowdown};
pub use criteria::Criteria;
pub use report::{Comparison, ComparisonRow, CountedCost, GrownBenchmark, Quantity, Scope, Suspect, Timing, Verdict};
pub use rules::Rule;

use crate::domain::measurement::Measurement;
use crate::system::errors;
use crate::system::text::counted;
use anyhow::Result;
use pairing::MeasurementPair;
use std::collections::BTreeSet;

/// Compares the results before a change with those after it.
pub fn compare(before: Vec<Measurement>, after: Vec<Measurement>, criteria: &Criteria) -> Result<Comparison> {
    if before.iter().any(|measurement| measurement.is_of_unfinished_run) {
        return Err(errors::wrong_input(
            "the results before the change are of a run that did not finish, so all that it lacks would pass as new",
            "Start that `jmhmin run` again: it goes on from where it stopped.",
        ));
    }
    let mut warnings = Vec::from_iter(different_jdks_warning(&before, &after));
    let pairs = pairing::pair_up(before, after, &mut warnings);
    let complete: Vec<_> = pairs.iter().filter_map(MeasurementPair::both).collect();
    if complete.is_empty() {
        return Err(nothing_in_common(&pairs));
    }
    let mut judged = rows::for_pairs(&complete, criteria, &mut warnings).into_iter();
    let mut benchmarks = Vec::new();
    for MeasurementPair { before, after } in &pairs {
        let row = match (before, after) {
            (Some(before), None) => ComparisonRow::for_measurement(before, Verdict::Missing),
            (None, Some(after)) => ComparisonRow::for_measurement(after, Verdict::New),
            _ => {
                benchmarks.extend(judged.next().unwrap_or_default());
                continue;
            }
        };
        let [before, after] = [before, after].map(|side| side.as_ref().and_then(Timing::from_measurement));
        benchmarks.push(ComparisonRow { before, after, ..row });
    }
    let without_forks = complete.iter().filter(|(before, after)| !rules::has_forks(before, after)).count();
    if without_forks > 0 {
        warnings.push(format!(
            "for {} there is one fork a side or no raw data, so the noise between forks is guessed. \
             Three forks or more, saved as JSON, give firmer verdicts",
            counted(without_forks, "benchmark")
        ));
    }
    Ok(Comparison::new(criteria.rule, criteria.threshold, benchmarks, warnings))
}

fn different_jdks_warning(before: &[Measurement], after: &[Measurement]) -> Option<String> {
    let [before, after] =
        [before, after].map(|side| side.iter().filter_map(|result| result.jdk.clone()).collect::<BTreeSet<_>>());
    if before == after || before.is_empty() || after.is_empty() {
        return None;
    }
    let [before, after] = [before, after].map(|jdks| Vec::from_iter(jdks).join(" and "));
    Some(format!("the two sides ran on different JDKs, {before} and {after}, which may explain any difference"))
}

fn nothing_in_common(pairs: &[MeasurementPair]) -> anyhow::Error {
    let label = |first: Option<&Measurement>| {
        first.map(|first| ComparisonRow::for_measurement(first, Verdict::New).label_with_mode()).unwrap_or_default()
    };
    errors::wrong_input(
        format!(
            "the two files have no benchmark in common: one starts with {}, and the other with {}",
            label(pairs.iter().find_map(|pair| pair.before.as_ref())),
            label(pairs.iter().find_map(|pair| pair.after.as_ref()))
        ),
        "Measure the same benchmarks, with the same parameters and modes, on both sides. `select --keep` holds a selection steady.",
    )
}
