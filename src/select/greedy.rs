//! A suite as it is built up: greedy set cover, with lazy evaluation (Minoux, 1978).

use super::watch::{SLOWDOWNS, Watch};
use super::{Limit, Problem, Strategy};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

/// One more slowdown caught outweighs any number of methods that are only called.
const SLOWDOWN_WORTH: u64 = 1 << 20;

/// Noise in a time can move a candidate by one size of slowdown in four, so worths this close count as equal.
const EQUAL_WORTH: f64 = 1.34;

pub struct Suite<'a> {
    problem: &'a Problem<'a>,
    pub picks: Vec<usize>,
    /// For each method, how many picks watch it at each grade.
    watchers: Vec<[u32; SLOWDOWNS.len() + 2]>,
    /// For each method, its highest grade: 0 if unwatched, 1 if only called, and one more for each slowdown caught.
    best: Vec<u8>,
    covered: usize,
    seconds: f64,
}

impl<'a> Suite<'a> {
    pub fn new(problem: &'a Problem) -> Suite<'a> {
        let watchers = vec![Default::default(); problem.methods];
        Suite { problem, picks: Vec::new(), watchers, best: vec![0; problem.methods], covered: 0, seconds: 0.0 }
    }

    pub fn add(&mut self, pick: usize) {
        self.picks.push(pick);
        self.count(pick, 1);
    }

    pub fn remove(&mut self, pick: usize) {
        self.picks.retain(|other| *other != pick);
        self.count(pick, -1);
    }

    fn count(&mut self, pick: usize, change: i32) {
        let candidate = &self.problem.candidates[pick];
        self.seconds += f64::from(change) * candidate.seconds;
        for watch in &candidate.watches {
            let (method, grade) = (watch.method as usize, usize::from(self.grade(watch)));
            self.watchers[method][grade] = self.watchers[method][grade].saturating_add_signed(change);
            let best = self.watchers[method].iter().rposition(|count| *count > 0).unwrap_or(0) as u8;
            self.covered = self.covered + usize::from(best > 0) - usize::from(self.best[method] > 0);
            self.best[method] = best;
        }
    }

    fn grade(&self, watch: &Watch) -> u8 {
        if self.problem.strategy == Strategy::Sensitivity { watch.caught + 1 } else { 1 }
    }

    /// What the candidate would add.
    pub fn gain(&self, candidate: usize) -> u64 {
        let watches = self.problem.candidates[candidate].watches.iter();
        watches.map(|watch| worth(self.grade(watch)).saturating_sub(worth(self.best[watch.method as usize]))).sum()
    }

    /// What the suite would lose without this pick.
    pub fn loss(&self, pick: usize) -> u64 {
        let loss = |watch: &Watch| {
            let mut others = self.watchers[watch.method as usize];
            others[usize::from(self.grade(watch))] -= 1;
            let next = others.iter().rposition(|count| *count > 0).unwrap_or(0) as u8;
            worth(self.best[watch.method as usize]) - worth(next)
        };
        self.problem.candidates[pick].watches.iter().map(loss).sum()
    }

    pub fn worth(&self) -> u64 {
        self.best.iter().map(|grade| worth(*grade)).sum()
    }

    /// The worth of one method watched as well as can be.
    pub fn worth_of_a_method(&self) -> u64 {
        worth(self.grade(&Watch { method: 0, caught: SLOWDOWNS.len() as u8 }))
    }

    pub fn is_over_limit(&self) -> bool {
        match self.problem.limit {
            Limit::Count(count) => self.picks.len() > count,
            Limit::Budget(seconds) => self.seconds > seconds + 1e-6,
            Limit::Cover(_) => false,
        }
    }

    fn has_room_for(&self, candidate: usize) -> bool {
        match self.problem.limit {
            Limit::Count(count) => self.picks.len() < count,
            Limit::Budget(seconds) => self.seconds + self.problem.candidates[candidate].seconds <= seconds + 1e-6,
            Limit::Cover(share) => self.covered < self.target(share),
        }
    }

    fn target(&self, share: f64) -> usize {
        (share * self.problem.reachable as f64 - 1e-9).ceil() as usize
    }

    /// Adds candidates by the strategy until the limit is reached.
    pub fn fill(&mut self, among: &[usize]) {
        let picked: HashSet<_> = self.picks.iter().copied().collect();
        let among: Vec<_> = among.iter().copied().filter(|candidate| !picked.contains(candidate)).collect();
        if let Some(ranking) = self.problem.ranking(&among) {
            for candidate in ranking {
                if self.has_room_for(candidate) {
                    self.add(candidate);
                }
            }
            return;
        }
        // Gains only shrink, so an entry that is still right when it comes to the top is the best.
        let mut queue: BinaryHeap<_> = among.iter().map(|candidate| self.priority(*candidate)).collect();
        while let Some(entry @ (.., Reverse(candidate))) = queue.pop() {
            if entry.0 == 0 || !self.has_room_for(candidate) {
                continue;
            }
            match self.priority(candidate) {
                now if now == entry => self.add(candidate),
                now => queue.push(now),
            }
        }
    }

    /// Of two equal gains, the preferred candidate wins, and then the quicker.
    fn priority(&self, candidate: usize) -> (u64, bool, Reverse<u64>, Reverse<usize>) {
        let found = &self.problem.candidates[candidate];
        let cost = if matches!(self.problem.limit, Limit::Count(_)) { 1.0 } else { found.seconds };
        let margin = if found.preferred && self.problem.strategy == Strategy::Sensitivity { EQUAL_WORTH } else { 1.0 };
        // The bits of positive floats are ordered as the floats are.
        (
            (self.gain(candidate) as f64 * margin / cost).to_bits(),
            found.preferred,
            Reverse(found.nanos),
            Reverse(candidate),
        )
    }

    /// The picks. Under a share to cover, those that it does not need are dropped, the latest first.
    pub fn finish(mut self) -> Vec<usize> {
        if let Limit::Cover(share) = self.problem.limit {
            let target = self.target(share).min(self.covered);
            for pick in self.picks.clone().into_iter().rev() {
                self.count(pick, -1);
                if self.covered < target {
                    self.count(pick, 1);
                } else {
                    self.picks.retain(|other| *other != pick);
                }
            }
        }
        self.picks
    }
}

fn worth(grade: u8) -> u64 {
    if grade == 0 { 0 } else { 1 + u64::from(grade - 1) * SLOWDOWN_WORTH }
}
