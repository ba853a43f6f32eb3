//! Follows how a suite's score grows with each pick, to show what a smaller or a larger suite would give.

use super::bundle::Pick;
use super::detection::{Candidate, SCORED_SLOWDOWNS, Score};
use super::{Limit, Problem, Strategy};

/// This many random suites are drawn for comparison.
const RANDOM_SUITES: u64 = 100;

/// No more picks than this are added past the limit, since packing them would take longer than the selection itself.
const MOST_FURTHER_PICKS: usize = 100;

/// Keeps the score of a suite while its picks are added one by one.
pub struct ScoreGrowth {
    /// Holds, for each watched method, how many slowdowns are caught and the first pick that catches that many.
    pub best: Vec<Option<(u8, usize)>>,
    picks: usize,
    covered: usize,
    caught: usize,
}

/// Tells for which methods a pick does more than the picks before it.
#[derive(Default)]
pub struct Gain {
    /// No earlier pick calls these methods.
    pub new_methods: Vec<u32>,
    /// The pick catches smaller slowdowns than the earlier picks in this many methods.
    pub more_sensitive: usize,
}

impl ScoreGrowth {
    pub fn new(methods: usize) -> ScoreGrowth {
        ScoreGrowth { best: vec![None; methods], picks: 0, covered: 0, caught: 0 }
    }

    pub fn add(&mut self, pick: &Candidate) -> Gain {
        let mut gain = Gain::default();
        for watch in &pick.watches {
            let best = &mut self.best[watch.method as usize];
            match *best {
                Some((caught, _)) if caught >= watch.caught => continue,
                Some(_) => gain.more_sensitive += 1,
                None => gain.new_methods.push(watch.method),
            }
            let [new, old] = [watch.caught, best.map_or(0, |(caught, _)| caught)].map(|n| n.min(SCORED_SLOWDOWNS));
            self.caught += usize::from(new - old);
            *best = Some((watch.caught, self.picks));
        }
        self.picks += 1;
        self.covered += gain.new_methods.len();
        gain
    }

    pub fn score(&self) -> Score {
        Score { covered: self.covered as f64, caught: self.caught as f64 / f64::from(SCORED_SLOWDOWNS) }
    }
}

impl Problem<'_> {
    /// Gives the picks that the strategy would add to make the suite up to three times as large.
    pub fn further_picks(&self, picks: &[Pick], allowed: &[usize]) -> Vec<Pick> {
        let more = (2 * picks.len()).clamp(10, MOST_FURTHER_PICKS);
        let (mut larger, _) = Problem { limit: Limit::Count(picks.len() + more), ..*self }.pick(picks, allowed);
        larger.retain(|pick| !picks.contains(pick));
        larger.truncate(more);
        larger
    }

    /// Gives the scores of random suites of single tests, for each size from 1 to `count`.
    pub fn random_scores(&self, allowed: &[usize], count: usize) -> Vec<Vec<Score>> {
        let mut scores = vec![Vec::new(); count];
        for seed in 0..RANDOM_SUITES {
            let drawn = Problem { strategy: Strategy::Random, seed, ..*self }.ranking(allowed).unwrap_or_default();
            let mut growth = ScoreGrowth::new(self.methods);
            for (index, of_this_size) in scores.iter_mut().enumerate() {
                if let Some(pick) = drawn.get(index) {
                    growth.add(&self.candidates[*pick]);
                }
                of_this_size.push(growth.score());
            }
        }
        scores
    }

    /// Gives the mean score of random suites of this size.
    pub fn random_score(&self, allowed: &[usize], count: usize) -> Score {
        Score::mean(&self.random_scores(allowed, count).pop().unwrap_or_default())
    }
}
