//! Predicts which slowdowns a benchmark catches.
//!
//! A slowdown of d in each call of a method is caught if calls × d is more than a fixed share of the time that is
//! measured: the benchmark's, or in a large bundle the test's own.

use super::growth::ScoreGrowth;

/// These are the slowdowns that are looked for, in nanoseconds for each call.
pub const SLOWDOWNS: [u64; 5] = [100, 1_000, 10_000, 100_000, 1_000_000];

/// A score counts only this many of the largest slowdowns, which are those that `evaluate` injects. The smallest one
/// still tells quick tests apart.
pub const SCORED_SLOWDOWNS: u8 = 4;

/// A slowdown shows through the noise of JMH's forks if it adds this share to a test's steady time.
pub const VISIBLE_SHARE: f64 = 0.2;

/// Tells how often a candidate calls one method, and how sensitive that makes it.
#[derive(Clone, Copy, Debug)]
pub struct MethodWatch {
    pub method: u32,
    pub calls: u32,
    /// This many of the slowdowns would be caught. Catching one means catching all larger ones.
    pub caught: u8,
}

/// A candidate is a test, a case or a bundle, reduced to what the selector needs to know.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub watches: Vec<MethodWatch>,
    /// One run takes this long.
    pub nanos: u64,
    /// The candidate adds this much to the suite's run time.
    pub seconds: f64,
    /// A preferred candidate wins over another of equal worth.
    pub preferred: bool,
    /// This is its rank by a static metric, where 0 is the best.
    pub rank: usize,
    /// Only candidates of one family may share a bundle. A candidate without a family is never bundled.
    pub family: Option<usize>,
}

/// Holds, for each slowdown, the most calls with which it would not show in a benchmark.
#[derive(Clone, Copy)]
pub struct CallThresholds([u64; SLOWDOWNS.len()]);

impl CallThresholds {
    /// Gives the thresholds for a benchmark that takes this long.
    pub fn for_time(nanos: u64) -> CallThresholds {
        CallThresholds(SLOWDOWNS.map(|slowdown| (VISIBLE_SHARE * nanos as f64) as u64 / slowdown))
    }

    /// Counts the slowdowns that would show in a method that is called this often.
    pub fn caught(&self, calls: u64) -> u8 {
        self.0.iter().map(|most| u8::from(calls > *most)).sum()
    }
}

impl Candidate {
    /// Makes a candidate from its calls of each method and the time of one run.
    pub fn new(calls: impl IntoIterator<Item = (u32, u64)>, nanos: u64, seconds: f64) -> Candidate {
        let thresholds = CallThresholds::for_time(nanos);
        let watch = |(method, calls): (u32, u64)| MethodWatch {
            method,
            calls: calls.try_into().unwrap_or(u32::MAX),
            caught: thresholds.caught(calls),
        };
        let watches = calls.into_iter().map(watch).collect();
        Candidate { watches, nanos, seconds, preferred: false, rank: 0, family: Some(0) }
    }

    /// Makes the candidate that calls all of these members in turn.
    pub fn bundle<'a>(members: impl Iterator<Item = &'a Candidate> + Clone, seconds: f64) -> Candidate {
        let mut watches: Vec<_> = members.clone().flat_map(|member| &member.watches).collect();
        watches.sort_by_key(|watch| watch.method);
        let sum = |same: &[&MethodWatch]| (same[0].method, same.iter().map(|watch| u64::from(watch.calls)).sum());
        let calls = watches.chunk_by(|a, b| a.method == b.method).map(sum);
        Candidate::new(calls, members.map(|member| member.nanos).sum(), seconds)
    }

    /// Makes the candidate that calls all of these members in turn, and times each by itself.
    pub fn large_bundle<'a>(members: impl Iterator<Item = &'a Candidate> + Clone, seconds: f64) -> Candidate {
        let mut watches: Vec<_> = members.clone().flat_map(|member| &member.watches).copied().collect();
        watches.sort_by_key(|watch| (watch.method, std::cmp::Reverse(watch.caught)));
        watches.dedup_by_key(|watch| watch.method);
        Candidate { watches, ..Candidate::new([], members.map(|member| member.nanos).sum(), seconds) }
    }
}

/// A score tells how well a suite watches the methods.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The suite calls this many methods.
    pub covered: f64,
    /// A slowdown would be caught in this many methods, as a mean over the sizes of slowdown.
    pub caught: f64,
}

impl Score {
    pub fn of_suite<'a>(suite: impl Iterator<Item = &'a Candidate>, methods: usize) -> Score {
        let mut growth = ScoreGrowth::new(methods);
        suite.for_each(|candidate| drop(growth.add(candidate)));
        growth.score()
    }

    pub fn mean(scores: &[Score]) -> Score {
        let mean = |part: fn(&Score) -> f64| scores.iter().map(part).sum::<f64>() / scores.len().max(1) as f64;
        Score { covered: mean(|score| score.covered), caught: mean(|score| score.caught) }
    }
}
