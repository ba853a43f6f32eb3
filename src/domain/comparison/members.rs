//! Estimates the slowdown of each member of a large bundle.
//!
//! The members of a fork take turns within milliseconds, so a slow moment of the machine slows them all alike. Each is
//! therefore also compared with the others of its fork.

use super::{by_counts, rules};
use crate::domain::measurement::Measurement;
use crate::domain::stats::Estimate;
use statrs::statistics::{Data, Median, Statistics};

/// Fewer members than this can't show the speed of a fork.
const FEWEST_REFERENCES: usize = 5;

/// Gives an estimate for each pair of members before and after. The machine is known to have slowed by the given ratio.
pub fn estimates(pairs: &[(&Measurement, &Measurement)], machine_slowdown: f64) -> Vec<Option<Estimate>> {
    let plain = rules::estimates(pairs).into_iter().map(|found| Some(found?.divided_by(machine_slowdown)));
    let Some(speeds) = fork_speeds(pairs) else { return plain.collect() };
    let at_usual_speed = |side: &Measurement, speeds: &[f64]| {
        let forks = side.fork_means().into_iter().zip(speeds).map(|(nanos, speed)| vec![nanos / speed]);
        Measurement { nanos: side.nanos, ..Measurement::from_forks(forks.collect()) }
    };
    let (old, new) = speeds.split_at(pairs[0].0.forks.len());
    let relative: Vec<_> =
        pairs.iter().map(|(before, after)| (at_usual_speed(before, old), at_usual_speed(after, new))).collect();
    let relative = rules::estimates(&Vec::from_iter(relative.iter().map(|(before, after)| (before, after))));
    // A member has not become slower just because most others have become faster.
    let smaller = |(plain, relative): (Option<Estimate>, Option<Estimate>)| {
        let (plain, relative) = plain.zip(relative)?;
        Some(Estimate { mean: relative.mean.clamp(plain.mean.min(0.0), plain.mean.max(0.0)), ..relative })
    };
    plain.zip(relative).map(smaller).collect()
}

/// Gives for each fork, before and then after, the median ratio of the members' times to their usual ones. Members
/// whose counts have risen are left out. It gives nothing unless all members have the same forks, with two or more before.
fn fork_speeds(pairs: &[(&Measurement, &Measurement)]) -> Option<Vec<f64>> {
    let shape = |(before, after): &(&Measurement, &Measurement)| [before.forks.len(), after.forks.len()];
    let forks = shape(pairs.first()?);
    let is_reference = |(before, after): &&(&Measurement, &Measurement)| {
        before.counts.is_none() || after.counts.is_none() || by_counts::does_no_more_work(before, after)
    };
    let times =
        pairs.iter().filter(is_reference).map(|(before, after)| [before.fork_means(), after.fork_means()].concat());
    let references: Vec<_> = times.map(|times| (times.iter().geometric_mean(), times)).collect();
    let speed =
        |fork: usize| Data::new(Vec::from_iter(references.iter().map(|(usual, times)| times[fork] / usual))).median();
    let is_known = forks[0] > 1 && forks[1] > 0 && pairs.iter().all(|pair| shape(pair) == forks);
    (is_known && references.len() >= FEWEST_REFERENCES).then(|| (0..forks[0] + forks[1]).map(speed).collect())
}
