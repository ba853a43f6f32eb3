//! Measures some methods of a benchmark in one new JVM for each side. The two JVMs take short turns, so whatever slows
//! the machine for a while slows both alike. They warm up only for as long as the answer needs.

use super::benchmark_pair::{BenchmarkPair, PairOptions};
use super::measurer::{PairOutcome, PairTimes};
use super::paired_run::RATIO_BEYOND_WARM_UP;
use crate::commands::check::plan::MethodTiming;
use crate::domain::cost::Metric;
use crate::domain::side::{PerSide, Side};
use crate::jvm::method_timer::{MethodTimer, NoTurn, Turn};
use anyhow::Result;
use statrs::statistics::{Data, Median};
use std::time::{Duration, Instant};

const TURN: Duration = Duration::from_millis(20);

/// The result is the median of each side's last turns, and this many of them must be steady.
const WINDOW: usize = 10;

/// In steady turns, the JIT compiler works for no more than this share of the time.
const STEADY_COMPILER_SHARE: f64 = 0.1;

/// The optimising compiler has not seen a method until it was called this often, or has run for this many seconds.
const LEAST_WARM_UP: (u64, f64) = (3000, 1.5);

/// A pair ends after this many seconds, even if the compiler is still at work.
const LONGEST_PAIR: f64 = 12.0;

/// Holds one turn of each side, and when both had ended.
#[derive(Clone, Copy)]
struct Round {
    turns: PerSide<Turn>,
    seconds: f64,
}

/// Estimates how long a pair takes.
pub fn expected_seconds(pair: &BenchmarkPair) -> f64 {
    2.0 + 3.0 * pair.seconds_of_both_sides()
}

pub fn measure(pair: &BenchmarkPair, timing: &MethodTiming, options: &PairOptions) -> Result<PairOutcome> {
    let (MethodTiming { metric, methods, .. }, first) = (timing, options.first);
    let mut timers = PerSide::try_from_fn(|side| {
        MethodTimer::start(options.out, options.launches[side], pair.benchmark_on(side), &methods[side], *metric)
    })?;
    let (start, mut rounds) = (Instant::now(), Vec::new());
    while !has_enough(&rounds, *metric) {
        let mut take_turn = |side: Side| {
            let limit = options.deadline.saturating_duration_since(Instant::now());
            timers[side].take_turn(if rounds.is_empty() { Duration::ZERO } else { TURN }, limit)
        };
        match PerSide::starting_with(first, take_turn(first)?, take_turn(first.other())?) {
            PerSide { base: Ok(base), head: Ok(head) } => {
                rounds.push(Round { turns: PerSide { base, head }, seconds: start.elapsed().as_secs_f64() })
            }
            PerSide { base: Err(NoTurn::TimedOut), .. } | PerSide { head: Err(NoTurn::TimedOut), .. } => {
                return Ok(PairOutcome::TimedOut);
            }
            turns => {
                let message =
                    |turn| if let Err(NoTurn::Failed(detail)) = turn { Some(format!(" {detail}")) } else { None };
                return Ok(PairOutcome::Failed(turns.map(message)));
            }
        }
    }
    timers.base.finish()?;
    timers.head.finish()?;
    let unseen = PerSide::from_fn(|side| window(&rounds).iter().all(|round| round.turns[side].entries == 0));
    if unseen.base || unseen.head {
        return Ok(PairOutcome::Failed(unseen.map(|unseen| unseen.then(|| " it does not call the methods".into()))));
    }
    // The probes can't tell a method that takes next to nothing from one that takes nothing.
    let least = if *metric == Metric::Time { timing.calls } else { 1.0 };
    let nanos = typical_amounts(&rounds).map(|amount| amount.max(least));
    Ok(PairOutcome::Measured(PairTimes { nanos, warm_up_needed: 0.0, is_steady: true }))
}

/// Gives the last rounds, which are never more than the later half.
fn window(rounds: &[Round]) -> &[Round] {
    &rounds[rounds.len().saturating_sub(WINDOW).max(rounds.len() / 2)..]
}

fn typical_amounts(rounds: &[Round]) -> PerSide<f64> {
    PerSide::from_fn(|side| Data::new(Vec::from_iter(window(rounds).iter().map(|one| one.turns[side].amount))).median())
}

fn has_enough(rounds: &[Round], metric: Metric) -> bool {
    let (Some(last), count) = (rounds.last(), rounds.len()) else { return false };
    if metric == Metric::FirstCall || count < 2 {
        return metric == Metric::FirstCall;
    }
    let before = rounds[count - window(rounds).len() - 1];
    let (seconds, warm_up) = (last.seconds - before.seconds, before.seconds - rounds[0].seconds);
    let is_steady = |side: Side| {
        let compiler_seconds = last.turns[side].compiler_ms.saturating_sub(before.turns[side].compiler_ms) as f64 / 1e3;
        let entries: u64 = rounds[..count - window(rounds).len()].iter().map(|one| one.turns[side].entries).sum();
        compiler_seconds <= STEADY_COMPILER_SHARE * seconds
            && (entries >= LEAST_WARM_UP.0 || warm_up >= LEAST_WARM_UP.1)
    };
    let amounts = typical_amounts(rounds);
    // Escape analysis can remove any share of the bytes, so those always wait for the compiler.
    let is_huge = metric == Metric::Time && amounts.base > 0.0 && amounts.ratio() >= RATIO_BEYOND_WARM_UP;
    let fills_window = seconds >= 2.0 * WINDOW as f64 * TURN.as_secs_f64();
    last.seconds >= LONGEST_PAIR || fills_window && (is_huge || Side::BOTH.into_iter().all(is_steady))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives the seconds after which a pair ends, if its compiler works until this time.
    fn length(metric: Metric, ratio: f64, entries: u64, compiles_until: f64) -> f64 {
        let mut rounds = Vec::new();
        while !has_enough(&rounds, metric) {
            let seconds = 0.041 * (rounds.len() + 1) as f64;
            let compiler_ms = (1e3 * seconds.min(compiles_until)) as u64;
            let turns =
                PerSide { base: 100.0, head: 100.0 * ratio }.map(|amount| Turn { amount, entries, compiler_ms });
            rounds.push(Round { turns, seconds });
        }
        rounds[rounds.len() - 1].seconds
    }

    #[test]
    fn a_pair_warms_up_only_as_far_as_its_answer_needs() {
        let table = [
            (Metric::Time, 2.0, 1000, 0.0, 0.7..0.9),
            (Metric::Time, 2.0, 1000, 3.0, 3.3..3.5),
            (Metric::Time, 50.0, 1000, 3.0, 0.7..0.9),
            (Metric::Allocation, 50.0, 1000, 3.0, 3.3..3.5),
            (Metric::Time, 2.0, 1, 0.0, 1.9..2.1),
            (Metric::Time, 2.0, 1000, 100.0, 12.0..12.1),
            (Metric::FirstCall, 2.0, 1, 100.0, 0.0..0.05),
        ];
        for (metric, ratio, entries, compiles_until, expected) in table {
            let seconds = length(metric, ratio, entries, compiles_until);
            assert!(expected.contains(&seconds), "{metric:?} {ratio} {entries} {compiles_until}: {seconds}");
        }
    }
}
