//! Chooses benchmarks among candidates. Nothing here knows of files, builds or JVMs.
//!
//! `bench/selector.rs` includes this folder by its path, so it must import nothing from the rest of the crate.

mod bundle;
mod detection;
mod grades;
mod greedy;
mod growth;
mod keep;
mod large_bundles;
mod packing;
mod steady_time;
mod strategy;

pub use bundle::{Bundling, MOST_TESTS_TIMED_AS_ONE, Pick, single_picks};
pub use detection::{Candidate, SLOWDOWNS, Score, VISIBLE_SHARE};
pub use growth::ScoreGrowth;
pub use keep::ReplacedPick;
pub use steady_time::{SteadyTime, TracedCost};
pub use strategy::{RankedBy, Strategy, Summed};

use greedy::GreedySuite;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use std::cmp::Reverse;

/// Worths within this factor count as equal, since noise in a time can move a candidate by one size of slowdown in
/// four.
const EQUAL_WORTH_FACTOR: f64 = 1.34;

/// A limit says when the picking ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// The suite has at most this many benchmarks.
    Count(usize),
    /// The suite runs for at most this many seconds.
    Budget(f64),
    /// The suite watches this share of the reachable methods.
    Cover(f64),
}

impl Limit {
    fn allows(self, picks: usize, seconds: f64) -> bool {
        match self {
            Limit::Count(count) => picks <= count,
            Limit::Budget(budget) => seconds <= budget + 1e-6,
            Limit::Cover(_) => true,
        }
    }
}

/// Holds the candidates and the rules for one selection. A candidate is known by its index in `candidates`.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub candidates: &'a [Candidate],
    /// All method numbers are below this.
    pub methods: usize,
    /// This many methods are called by some usable candidate.
    pub reachable: usize,
    pub strategy: Strategy,
    pub limit: Limit,
    pub seed: u64,
    pub bundling: Bundling,
}

impl Problem<'_> {
    /// Picks single candidates from `allowed`, the best first. The greedy strategies stop early when no candidate adds
    /// anything.
    pub fn choose(&self, allowed: &[usize]) -> Vec<usize> {
        let mut suite = GreedySuite::new(self);
        suite.fill(allowed);
        suite.finish()
    }

    /// Starts from earlier picks, and changes as few as it can.
    fn choose_keeping(&self, kept: &[usize], allowed: &[usize]) -> (Vec<usize>, Vec<ReplacedPick<usize>>) {
        keep::revise(self, kept, allowed)
    }

    /// Gives the candidates that are worth timing well: the picks, their runners-up and their substitutes.
    pub fn shortlist(&self, allowed: &[usize]) -> Vec<usize> {
        let mut listed = self.choose(allowed);
        // Timing grows with the suite, so a large one gets fewer alternatives.
        let extra = listed.len().min(100);
        let longer = Problem { limit: Limit::Count(listed.len() + extra), ..*self };
        let mut suite = GreedySuite::new(&longer);
        listed.iter().for_each(|pick| suite.add(*pick));
        suite.fill(allowed);
        listed = suite.finish();
        listed.sort_unstable();
        let rest: Vec<_> = allowed.iter().copied().filter(|c| listed.binary_search(c).is_err()).collect();
        listed.extend(Problem { limit: Limit::Count(extra), ..*self }.choose(&rest));
        listed.extend(self.likely_members(&listed, allowed));
        listed.sort_unstable();
        listed.dedup();
        listed
    }

    fn score(&self, picks: &[usize]) -> Score {
        Score::of_suite(picks.iter().map(|pick| &self.candidates[*pick]), self.methods)
    }

    /// Gives the number of watched methods at which no more picks are wanted.
    fn methods_to_watch(&self) -> usize {
        match self.limit {
            Limit::Cover(share) => (share * self.reachable as f64 - 1e-9).ceil() as usize,
            _ => usize::MAX,
        }
    }

    /// Gives a candidate's merit, which is its gain divided by its cost, as an integer that can be ordered.
    fn merit(&self, candidate: &Candidate, gain: u64) -> u64 {
        let cost = if matches!(self.limit, Limit::Count(_)) { 1.0 } else { candidate.seconds };
        let margin =
            if candidate.preferred && self.strategy == Strategy::Sensitivity { EQUAL_WORTH_FACTOR } else { 1.0 };
        // The bits of positive floats are ordered as the floats are.
        (gain as f64 * margin / cost).to_bits()
    }

    /// Ranks the candidates for a strategy that ignores earlier picks. The greedy strategies have no such ranking.
    fn ranking(&self, allowed: &[usize]) -> Option<Vec<usize>> {
        let mut ranked = allowed.to_vec();
        match self.strategy {
            Strategy::Sensitivity | Strategy::Coverage => return None,
            Strategy::TotalCoverage => ranked.sort_by_key(|&c| {
                (Reverse(self.candidates[c].watches.len()), !self.candidates[c].preferred, self.candidates[c].nanos, c)
            }),
            Strategy::Random => {
                // All are shuffled, so that losing one candidate leaves the other picks as they were.
                let mut indexes: Vec<_> = (0..self.candidates.len()).collect();
                indexes.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(self.seed));
                let mut drawn = vec![None; indexes.len()];
                allowed.iter().for_each(|&c| drawn[indexes[c]] = Some(c));
                ranked = drawn.into_iter().flatten().collect();
            }
            _ => ranked.sort_by_key(|&c| (self.candidates[c].rank, c)),
        }
        Some(ranked)
    }
}

#[cfg(test)]
mod tests;
