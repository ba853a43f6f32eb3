//! Defines the statistical rules by which two measurements are compared.

use crate::domain::measurement::Measurement;
use crate::domain::schedule::Schedule;
use crate::domain::stats::shared_variance::{self, Forks};
use crate::domain::stats::{Estimate, critical_t};
use crate::system::errors;
use anyhow::Result;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use statrs::statistics::Statistics;

/// Forks differ more than the iterations within one suggest. Without several forks to show how much, the standard error
/// of the iterations is multiplied by this factor.
const FORK_ERROR_FACTOR: f64 = 5.8;

/// Without several forks, a fork is also taken to deviate by at least this share.
const LEAST_FORK_DEVIATION: f64 = 0.03;

/// Says which way a rule finds that a benchmark's time has moved.
#[derive(Clone, Copy)]
pub enum Direction {
    Slower,
    Faster,
    Neither,
}

impl Direction {
    pub fn new(is_slower: bool, is_faster: bool) -> Direction {
        match (is_slower, is_faster) {
            (true, _) => Direction::Slower,
            (false, true) => Direction::Faster,
            (false, false) => Direction::Neither,
        }
    }
}

/// Tells whether the noise between forks can be seen, on one side at least.
pub fn has_forks(before: &Measurement, after: &Measurement) -> bool {
    before.forks.len() > 1 || after.forks.len() > 1
}

/// Estimates the logarithm of the slowdown for each pair of results before and after. There is no estimate where a
/// score is unusable, or nothing shows the noise.
pub fn estimates(pairs: &[(&Measurement, &Measurement)]) -> Vec<Option<Estimate>> {
    let logs = |side: &Measurement| -> Option<Vec<f64>> {
        let score = side.nanos?;
        Some(if side.forks.is_empty() { vec![score] } else { side.fork_means() }.into_iter().map(f64::ln).collect())
    };
    let forks = |(before, after): &(&Measurement, &Measurement)| {
        Some(Forks { before: logs(before)?, after: logs(after)? }).filter(|_| has_forks(before, after))
    };
    let mut shared = shared_variance::estimates(&pairs.iter().filter_map(forks).collect::<Vec<_>>()).into_iter();
    let estimate = |pair @ (before, after): &(&Measurement, &Measurement)| match forks(pair) {
        // A log's iterations are rounded as its scores are.
        Some(_) => {
            shared.next().map(|found| Estimate { error: found.error.hypot(before.rounding + after.rounding), ..found })
        }
        None => Some(estimate_without_forks(after)?.minus(estimate_without_forks(before)?)),
    };
    pairs.iter().map(estimate).collect()
}

/// Estimates the logarithm of one side's time, with a guess for the noise between forks.
fn estimate_without_forks(side: &Measurement) -> Option<Estimate> {
    let (deviation, samples) = iteration_deviation(side)?;
    let error = (FORK_ERROR_FACTOR * deviation / samples.sqrt()).hypot(LEAST_FORK_DEVIATION).hypot(side.rounding);
    Some(Estimate { mean: side.nanos?.ln(), error, freedom: samples - 1.0 })
}

/// Gives the standard deviation of the iterations as a share of their mean, and their number.
fn iteration_deviation(side: &Measurement) -> Option<(f64, f64)> {
    let (times, samples) = (side.forks.concat(), side.samples as f64);
    if times.len() > 1 {
        return Some((times.iter().std_dev() / times.iter().mean(), times.len() as f64));
    }
    // JMH's error is t(0.9995, n − 1) × s / √n.
    let error = side.error.filter(|error| side.samples > 1 && *error < 1e6)?;
    Some((error * samples.sqrt() / critical_t(0.0005, samples - 1.0), samples))
}

/// Applies the rule of Nordqvist and Otterlind, which is stated for throughput.
pub fn by_errors(before: &Measurement, after: &Measurement, factor: f64) -> Option<Direction> {
    let (old, new) = (1.0 / before.nanos?, 1.0 / after.nanos?);
    let margin = factor * (before.error? * old + after.error? * new);
    Some(Direction::new(old - new > margin, new - old > margin))
}

/// Applies the rule of Lochbaum and Polito.
pub fn by_stdev(before: &Measurement, after: &Measurement) -> Option<Direction> {
    let (change, (deviation, _)) = (after.nanos? / before.nanos? - 1.0, iteration_deviation(before)?);
    Some(Direction::new(change > deviation, -change > deviation))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// Forks are the samples, and false alarms are held to 5% over all benchmarks
    #[default]
    Forks,
    /// Throughput falls by more than --error-factor times the sum of JMH's two errors
    Errors,
    /// The time exceeds the earlier mean by more than one standard deviation
    Stdev,
}

impl Rule {
    /// Fails if the schedule has too few iterations. The rule would then have no noise to go by, and would never find
    /// anything slower.
    pub fn require_enough_iterations(self, schedule: Schedule) -> Result<()> {
        let least = if self == Rule::Errors { 3 } else { 2 };
        if u32::from(schedule.forks) * u32::from(schedule.iterations) >= least {
            return Ok(());
        }
        Err(errors::wrong_input(
            format!("the rule `{self}` needs at least {least} measured iterations"),
            "Raise --forks or --iterations.",
        ))
    }
}

impl std::fmt::Display for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(f)
    }
}
