//! Decides when to stop measuring one benchmark.
//!
//! Forks come in pairs, one of each side. The pairs are tested only at fixed counts, and each such test is called a
//! look. The chance of a wrong answer is split evenly over the looks, so looking again and again does not raise it.

use super::{Estimate, FALSE_ALARMS, critical_t};

/// The looks are at these counts of pairs.
pub const LOOKS: [usize; 4] = [3, 6, 10, 16];

/// This is the chance of a wrong answer that one look is allowed.
const CHANCE_AT_A_LOOK: f64 = FALSE_ALARMS / LOOKS.len() as f64;

/// A slowdown needs no confirming if every pair shows this many times the threshold, since noise never does that to
/// three pairs.
pub const HUGE_FACTOR: f64 = 5.0;

/// If counts show the slowdown too, this many times the threshold is enough for that.
const CLEAR_FACTOR: f64 = 1.2;

/// Two pairs are enough if they and the counts all show this many times the threshold.
const TWO_PAIRS_FACTOR: f64 = 2.0;

/// Before the first look, pairs that are all this many times the threshold make a slowdown likely.
const SUSPICIOUS_FACTOR: f64 = 1.3;

/// Tells how the head compares with the base.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SequentialAnswer {
    Slower,
    Faster,
    /// A slowdown as large as the threshold is ruled out.
    Same,
    /// The last look has passed without another answer.
    Unclear,
}

/// Tests one benchmark with a first series of pairs. If that finds the head slower, a fresh series must find the same.
#[derive(Clone)]
pub struct SequentialTest {
    /// This is the logarithm of the smallest slowdown that matters.
    threshold: f64,
    /// This is the chance of a wrong answer that one look of the fresh series is allowed.
    confirming_chance: f64,
    /// A slowdown needs no fresh series if each pair's logarithm is above this.
    beyond_doubt: f64,
    /// Two pairs are enough if both are above this.
    beyond_two_pairs: f64,
    /// Holds the logarithm of head over base for each pair of the first series.
    first: Vec<f64>,
    /// Holds the same for the fresh series, once that has begun.
    fresh: Option<Vec<f64>>,
    pub answer: Option<SequentialAnswer>,
}

impl SequentialTest {
    /// Starts the test for one of this many benchmarks. The threshold is a share, such as 0.1.
    ///
    /// A false alarm needs both series to err, so the chances multiply, and they come to no more than [`FALSE_ALARMS`]
    /// over all the benchmarks.
    pub fn new(threshold: f64, benchmarks: usize) -> SequentialTest {
        let confirming_chance = CHANCE_AT_A_LOOK.min(1.0 / (benchmarks * LOOKS.len()) as f64);
        let threshold = threshold.ln_1p();
        let beyond_doubt = threshold + HUGE_FACTOR.ln();
        SequentialTest {
            threshold,
            confirming_chance,
            beyond_doubt,
            beyond_two_pairs: f64::INFINITY,
            first: Vec::new(),
            fresh: None,
            answer: None,
        }
    }

    /// Gives the same test for a benchmark whose counts rose by this ratio. Those are evidence of their own, so only
    /// a slowdown near the threshold needs a fresh series.
    pub fn backed_by_counts(self, ratio: f64) -> SequentialTest {
        let far = self.threshold + TWO_PAIRS_FACTOR.ln();
        let beyond_two_pairs = if ratio.ln() > far { far } else { f64::INFINITY };
        SequentialTest { beyond_doubt: self.threshold + CLEAR_FACTOR.ln(), beyond_two_pairs, ..self }
    }

    /// Adds one pair's logarithm of head over base. At a look, this may give the answer or begin the fresh series.
    pub fn add(&mut self, difference: f64) {
        let confirming = self.is_confirming();
        let pairs = self.fresh.as_mut().unwrap_or(&mut self.first);
        pairs.push(difference);
        if !LOOKS.contains(&pairs.len()) {
            let is_plain = matches!(pairs[..], [a, b] if a.min(b) > self.beyond_two_pairs);
            self.answer = is_plain.then_some(SequentialAnswer::Slower);
            return;
        }
        let (estimate, last) = (Estimate::paired(pairs), LOOKS.last() == Some(&pairs.len()));
        let chance = if confirming { self.confirming_chance } else { CHANCE_AT_A_LOOK };
        let beyond = |estimate: Estimate| estimate.p_slower() <= chance && estimate.mean > self.threshold;
        let is_huge = pairs.iter().all(|pair| *pair > self.beyond_doubt);
        self.answer = match () {
            _ if is_huge => Some(SequentialAnswer::Slower),
            _ if beyond(estimate) && confirming => Some(SequentialAnswer::Slower),
            _ if beyond(estimate) => return self.fresh = Some(Vec::new()),
            _ if beyond(estimate.reversed()) && !confirming => Some(SequentialAnswer::Faster),
            _ if estimate.interval(CHANCE_AT_A_LOOK)[1].ln() < self.threshold => Some(SequentialAnswer::Same),
            _ => last.then_some(SequentialAnswer::Unclear),
        };
    }

    /// Tells whether the fresh series has begun.
    pub fn is_confirming(&self) -> bool {
        self.fresh.is_some()
    }

    /// Tells whether the pairs so far leave little doubt of a slowdown, even if it is not yet confirmed.
    pub fn is_clearly_slower(&self) -> bool {
        match &self.fresh {
            Some(fresh) => fresh.iter().sum::<f64>() >= self.threshold * fresh.len() as f64,
            None => !self.first.is_empty() && self.first.iter().all(|pair| *pair > self.beyond_doubt),
        }
    }

    /// Tells whether one rough difference, such as that of forks that were still warming up, makes a slowdown likely.
    pub fn is_suspicious(&self, difference: f64) -> bool {
        difference > self.threshold + SUSPICIOUS_FACTOR.ln()
    }

    /// Tells whether the current series has just reached a look.
    pub fn is_at_a_look(&self) -> bool {
        LOOKS.contains(&self.fresh.as_ref().unwrap_or(&self.first).len())
    }

    /// Gives the pairs to estimate from. These are the fresh ones once there are enough, because the first ones were
    /// singled out for looking slow.
    fn pairs(&self) -> &[f64] {
        self.fresh.as_ref().filter(|fresh| fresh.len() >= LOOKS[0]).unwrap_or(&self.first)
    }

    pub fn estimate(&self) -> Option<Estimate> {
        (self.pairs().len() > 1).then(|| Estimate::paired(self.pairs()))
    }

    /// Tells whether a slowdown is likely enough for this benchmark to go before those that have had no look. An
    /// estimate past the threshold is not enough, since noise alone often gives one.
    pub fn looks_slower(&self) -> bool {
        let is_early = (1..LOOKS[0]).contains(&self.first.len());
        self.estimate().is_some_and(|estimate| estimate.mean > self.threshold && estimate.p_slower() <= FALSE_ALARMS)
            || is_early && self.first.iter().all(|pair| self.is_suspicious(*pair))
    }

    /// Gives the interval of the ratio. Two pairs have none, since it would be too wide to say anything.
    pub fn interval(&self) -> Option<[f64; 2]> {
        self.estimate().filter(|_| self.pairs().len() >= LOOKS[0]).map(|estimate| estimate.interval(CHANCE_AT_A_LOOK))
    }

    /// Gives the smallest slowdown, as a share, that both series would detect four times in five at this much noise.
    pub fn resolution(&self) -> Option<f64> {
        let all = [&self.first[..], self.fresh.as_deref().unwrap_or_default()].concat();
        let most = LOOKS[LOOKS.len() - 1];
        let now = (all.len() >= LOOKS[0]).then(|| Estimate::paired(&all))?;
        let freedom = Estimate::paired(&vec![0.0; most]).freedom;
        // Each of the two series may miss it one time in ten.
        let errors = critical_t(self.confirming_chance, freedom) + critical_t(0.1, freedom);
        Some((errors * now.error * (all.len() as f64 / most as f64).sqrt()).exp_m1())
    }
}
