//! Measures some methods of a benchmark in one new JVM for each side. The two JVMs take short turns, so whatever slows
//! the machine for a while slows both alike. They warm up only for as long as the answer needs.

use super::benchmark_pair::{BenchmarkPair, PairOptions};
use super::measurer::{PairOutcome, PairTimes};
use super::paired_run::RATIO_BEYOND_WARM_UP;
use super::pinning;
use crate::domain::cost::Metric;
use crate::domain::side::{PerSide, Side};
use crate::jvm::method_timer::{MethodTimer, NoTurn, Turn};
use crate::pipeline::checking::plan::MethodTiming;
use crate::system::threads::map_in_parallel;
use anyhow::Result;
use statrs::statistics::{Data, Median};
use std::time::{Duration, Instant};

const TURN: Duration = Duration::from_millis(20);

/// The result is the median of each side's last turns, and this many of them must be steady.
const WINDOW: usize = 10;

/// Fewer turns are enough if they take this many seconds, as those of a long test do.
const LONG_WINDOW: f64 = 1.0;

/// In steady turns, the JIT compiler works for no more than this share of the time.
const STEADY_COMPILER_SHARE: f64 = 0.1;

/// A method that the compiler has just thrown away is optimised again only after this many calls. So the compiler must
/// have been at rest for that long, or for this many seconds.
const LEAST_REST: (u64, f64) = (3000, 1.0);

/// One side can be interpreted while the other is compiled. So a huge ratio ends the warm-up only if the counts rose by
/// this ratio too.
const LEAST_COUNTED_RATIO_FOR_HUGE: f64 = 3.0;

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
    let run = |sides: &[Side]| take_turns(pair, timing, options, sides);
    let first = options.first;
    let amounts = match run(&[first, first.other()])? {
        Ok(amounts) => amounts.map(Ok),
        Err(NoTurn::TimedOut) => return Ok(PairOutcome::TimedOut),
        // The two may have been in each other's way.
        Err(NoTurn::Failed(_)) => PerSide::try_from_fn(|side| run(&[side]).map(|alone| alone.map(|both| both[side])))?,
    };
    // The probes can't tell a method that takes next to nothing from one that takes nothing.
    let least = if timing.metric == Metric::Time { timing.calls } else { 1.0 };
    Ok(match amounts {
        PerSide { base: Ok(base), head: Ok(head) } => {
            let nanos = PerSide { base, head }.map(|amount| amount.max(least));
            PairOutcome::Measured(PairTimes { nanos, warm_up_needed: 0.0, is_steady: true })
        }
        PerSide { base: Err(NoTurn::TimedOut), .. } | PerSide { head: Err(NoTurn::TimedOut), .. } => {
            PairOutcome::TimedOut
        }
        amounts => PairOutcome::Failed(amounts.map(|amount| match amount {
            Err(NoTurn::Failed(detail)) => Some(format!(" {detail}")),
            _ => None,
        })),
    })
}

/// Starts a JVM for each of these sides, and gives their typical amounts. A side that runs alone stands for both.
fn take_turns(
    pair: &BenchmarkPair,
    MethodTiming { metric, methods, is_noisy, counted_ratio, grown_input, .. }: &MethodTiming,
    options: &PairOptions,
    sides: &[Side],
) -> Result<Result<PerSide<f64>, NoTurn>> {
    // The threads that a test starts would inherit the one core.
    let core = pinning::jvm_argument(options.out).filter(|_| !is_noisy);
    let start_jvm = |side: &Side| {
        let mut launch = options.launches[*side].clone();
        launch.jvm_args.extend(core.clone());
        MethodTimer::start(
            options.out,
            &launch,
            pair.benchmark_on(*side),
            &methods[*side],
            *metric,
            grown_input.as_ref(),
        )
    };
    let mut timers = map_in_parallel(sides, sides.len(), |(), side| start_jvm(side))?;
    let (start, mut rounds) = (Instant::now(), Vec::new());
    while !has_enough(&rounds, *metric, *counted_ratio) {
        let (mut turns, length) = (Vec::new(), if rounds.is_empty() { Duration::ZERO } else { TURN });
        // While the compilers are at work, the turns only warm up, and both JVMs can do that at once.
        let at_once = !is_noisy && matches!(rounds[..], [.., before, last] if !is_compiler_at_rest(before, last));
        if at_once {
            timers.iter_mut().try_for_each(|timer| timer.start_turn(length))?;
        }
        for timer in &mut timers {
            if !at_once {
                timer.start_turn(length)?;
            }
            match timer.await_turn(options.deadline.saturating_duration_since(Instant::now()))? {
                Ok(turn) => turns.push(turn),
                Err(cause) => return Ok(Err(cause)),
            }
        }
        let turns = PerSide::starting_with(sides[0], turns[0], turns[turns.len() - 1]);
        rounds.push(Round { turns, seconds: start.elapsed().as_secs_f64() });
    }
    timers.into_iter().try_for_each(MethodTimer::finish)?;
    if Side::BOTH.into_iter().any(|side| window(&rounds).iter().all(|round| round.turns[side].entries == 0)) {
        return Ok(Err(NoTurn::Failed("it does not call the methods".into())));
    }
    Ok(Ok(typical_amounts(&rounds)))
}

/// Gives the last rounds, which are never more than the later half.
fn window(rounds: &[Round]) -> &[Round] {
    &rounds[rounds.len().saturating_sub(WINDOW).max(rounds.len() / 2)..]
}

fn typical_amounts(rounds: &[Round]) -> PerSide<f64> {
    PerSide::from_fn(|side| Data::new(Vec::from_iter(window(rounds).iter().map(|one| one.turns[side].amount))).median())
}

fn is_compiler_at_rest(from: Round, to: Round) -> bool {
    let millis = |side: Side| to.turns[side].compiler_ms.saturating_sub(from.turns[side].compiler_ms);
    millis(Side::Base).max(millis(Side::Head)) as f64 / 1e3 <= STEADY_COMPILER_SHARE * (to.seconds - from.seconds)
}

fn has_enough(rounds: &[Round], metric: Metric, counted_ratio: f64) -> bool {
    let (Some(&last), count) = (rounds.last(), rounds.len()) else { return false };
    if metric == Metric::FirstCall || count < 2 {
        return metric == Metric::FirstCall;
    }
    let window = window(rounds);
    let before_window = count - window.len() - 1;
    let fills_window = window.len() == WINDOW || last.seconds - rounds[before_window].seconds >= LONG_WINDOW;
    // Escape analysis can remove any share of the bytes, so those always wait for the compiler.
    let may_be_huge = metric == Metric::Time && counted_ratio >= LEAST_COUNTED_RATIO_FOR_HUGE;
    let is_huge = may_be_huge && window.iter().all(is_beyond_warm_up);
    last.seconds >= LONGEST_PAIR || fills_window && (is_huge || is_warm(&rounds[..=before_window], last))
}

fn is_beyond_warm_up(round: &Round) -> bool {
    round.turns.base.amount > 0.0 && round.turns.map(|turn| turn.amount).ratio() >= RATIO_BEYOND_WARM_UP
}

/// Tells whether the compiler has been at rest from long before the window to its last round.
fn is_warm(before_window: &[Round], last: Round) -> bool {
    let mut entries = PerSide::<u64>::default();
    let start_of_rest = before_window.iter().rev().find(|round| {
        let is_early_enough =
            entries.base.min(entries.head) >= LEAST_REST.0 || last.seconds - round.seconds >= LEAST_REST.1;
        entries = PerSide::from_fn(|side| entries[side] + round.turns[side].entries);
        is_early_enough
    });
    [start_of_rest, before_window.last()].iter().all(|from| from.is_some_and(|from| is_compiler_at_rest(*from, last)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives the seconds after which a pair ends, if its compiler works until this time.
    fn length(metric: Metric, [ratio, counted_ratio]: [f64; 2], entries: u64, compiles_until: f64) -> f64 {
        let mut rounds = Vec::new();
        while !has_enough(&rounds, metric, counted_ratio) {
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
            (Metric::Time, [2.0, 2.0], 1000, 0.0, 0.7..0.9),
            (Metric::Time, [2.0, 2.0], 1000, 3.0, 3.4..3.6),
            (Metric::Time, [50.0, 10.0], 1000, 3.0, 0.7..0.9),
            (Metric::Time, [50.0, 1.5], 1000, 3.0, 3.4..3.6),
            (Metric::Allocation, [50.0, 50.0], 1000, 3.0, 3.4..3.6),
            (Metric::Time, [2.0, 2.0], 1, 0.0, 1.0..1.1),
            (Metric::Time, [2.0, 2.0], 1, 3.0, 3.9..4.1),
            (Metric::Time, [2.0, 2.0], 1000, 100.0, 12.0..12.1),
            (Metric::FirstCall, [2.0, 2.0], 1, 100.0, 0.0..0.05),
        ];
        for (metric, ratio, entries, compiles_until, expected) in table {
            let seconds = length(metric, ratio, entries, compiles_until);
            assert!(expected.contains(&seconds), "{metric:?} {ratio:?} {entries} {compiles_until}: {seconds}");
        }
    }
}
