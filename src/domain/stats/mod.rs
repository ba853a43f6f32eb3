//! Holds the statistics behind verdicts. Times are compared as logarithms, so a difference is a ratio.
//!
//! `bench/rules.rs` includes this folder by its path, so it must import nothing from the rest of the crate.

pub mod ranks;
pub mod sequential;
pub mod shared_variance;
pub mod shares;
#[cfg(test)]
pub mod simulation;

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// This is the one-sided chance of a false alarm that is allowed, over all benchmarks together.
pub const FALSE_ALARMS: f64 = 0.05;

/// No variance is taken to be lower than this, so that equal or rounded times do not count as proof of no noise.
const LEAST_VARIANCE: f64 = 1e-8;

/// Estimates the logarithm of a slowdown, with Student's t as its uncertainty.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: f64,
    /// This is the standard error of the mean.
    pub error: f64,
    /// These are the degrees of freedom.
    pub freedom: f64,
}

impl Estimate {
    /// Estimates the mean of two or more differences within pairs.
    ///
    /// One difference in eight is trimmed from each end (Tukey and McLaughlin, 1963), since a single stalled fork would
    /// otherwise outweigh any number of good ones.
    pub fn paired(differences: &[f64]) -> Estimate {
        let mut sorted = differences.to_vec();
        sorted.sort_by(f64::total_cmp);
        let kept = &sorted[sorted.len() / 8..sorted.len() - sorted.len() / 8];
        let winsorised = sorted.iter().map(|difference| difference.clamp(kept[0], kept[kept.len() - 1]));
        let error = (winsorised.variance().max(LEAST_VARIANCE) * sorted.len() as f64).sqrt() / kept.len() as f64;
        Estimate { mean: kept.mean(), error, freedom: kept.len() as f64 - 1.0 }
    }

    /// Gives the difference of two independent estimates, with the degrees of freedom of Welch and Satterthwaite.
    pub fn minus(self, other: Estimate) -> Estimate {
        let error = self.error.hypot(other.error);
        let freedom = error.powi(4) / (self.error.powi(4) / self.freedom + other.error.powi(4) / other.freedom);
        Estimate { mean: self.mean - other.mean, error, freedom }
    }

    /// Gives the estimate without a known part of the slowdown, which is a ratio.
    pub fn divided_by(self, ratio: f64) -> Estimate {
        Estimate { mean: self.mean - ratio.ln(), ..self }
    }

    /// Gives the estimate with its two sides swapped.
    pub fn reversed(self) -> Estimate {
        Estimate { mean: -self.mean, ..self }
    }

    /// Gives the one-sided p-value against the hypothesis of no slowdown.
    pub fn p_slower(&self) -> f64 {
        student(self.freedom).sf(self.mean / self.error)
    }

    /// Gives the interval of the slowdown, as ratios. The true value lies beyond each end with this chance.
    pub fn interval(&self, chance: f64) -> [f64; 2] {
        let margin = critical_t(chance, self.freedom) * self.error;
        [(self.mean - margin).exp(), (self.mean + margin).exp()]
    }
}

/// Gives the value that Student's t exceeds with this chance.
pub fn critical_t(chance: f64, freedom: f64) -> f64 {
    student(freedom).inverse_cdf(1.0 - chance)
}

fn student(freedom: f64) -> StudentsT {
    // With 10,000 degrees of freedom it equals the normal distribution, as far as noisy times can show.
    StudentsT::new(0.0, 1.0, freedom.clamp(1.0, 10_000.0)).expect("the degrees of freedom are a positive number")
}

/// Adjusts p-values so that they hold for all of these tests together (Holm, 1979).
pub fn holm(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_by(|a, b| values[*a].total_cmp(&values[*b]));
    let (mut adjusted, mut highest) = (vec![0.0; values.len()], 0.0_f64);
    for (rank, index) in order.into_iter().enumerate() {
        highest = highest.max(values[index] * (values.len() - rank) as f64);
        adjusted[index] = highest.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests;
