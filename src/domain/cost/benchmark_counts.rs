//! Holds the counted cost that `run` stores with a benchmark's times, and compares that of two runs.

use super::Work;
use super::counted_test::{LEAST_COST_PER_CALL, TOLERANCE};
use serde::{Deserialize, Serialize};

/// Holds the counts for one call of a test or of a bundle, below its calls into production code. Result files store
/// these fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BenchmarkCounts {
    /// These three are from the cheapest of the calls that were counted.
    pub instructions: u64,
    pub allocated_bytes: u64,
    pub cost: f64,
    pub highest_cost: f64,
    /// It waits or calls native code, so equal counts do not prove an equal time.
    pub has_unknown_length: bool,
}

impl BenchmarkCounts {
    /// Sums up the work of several calls. It gives nothing if there is none.
    pub fn of_calls(calls: &[Work]) -> Option<BenchmarkCounts> {
        let cheapest = calls.iter().min_by(|a, b| a.cost().total_cmp(&b.cost()))?;
        Some(BenchmarkCounts {
            instructions: cheapest.instructions,
            allocated_bytes: cheapest.allocated_bytes,
            cost: cheapest.cost().round(),
            highest_cost: calls.iter().map(Work::cost).fold(0.0, f64::max).round(),
            has_unknown_length: calls.iter().any(Work::has_unknown_length),
        })
    }

    pub fn repeats(&self) -> bool {
        is_at_most(self.highest_cost, self.cost)
    }

    /// Gives the ratio by which the cost has risen since an earlier run, if it has risen and repeats in both.
    pub fn rise_from(&self, before: &BenchmarkCounts) -> Option<f64> {
        let has_risen = self.repeats() && before.repeats() && !is_at_most(self.cost, before.highest_cost);
        has_risen.then(|| self.cost / before.cost.max(1.0))
    }

    /// Tells whether the counts show no more work than in another run. Where they vary, their ranges only need to overlap.
    pub fn is_no_more_than(&self, other: &BenchmarkCounts) -> bool {
        !self.has_unknown_length && is_at_most(self.cost, other.highest_cost)
    }
}

fn is_at_most(cost: f64, other: f64) -> bool {
    cost <= other * (1.0 + TOLERANCE) + LEAST_COST_PER_CALL
}

impl std::iter::Sum for BenchmarkCounts {
    fn sum<I: Iterator<Item = BenchmarkCounts>>(all: I) -> BenchmarkCounts {
        all.fold(BenchmarkCounts::default(), |a, b| BenchmarkCounts {
            instructions: a.instructions.saturating_add(b.instructions),
            allocated_bytes: a.allocated_bytes.saturating_add(b.allocated_bytes),
            cost: a.cost + b.cost,
            highest_cost: a.highest_cost + b.highest_cost,
            has_unknown_length: a.has_unknown_length || b.has_unknown_length,
        })
    }
}
