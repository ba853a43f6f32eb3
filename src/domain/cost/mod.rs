//! Compares the counted cost of a test on the two sides of a change.
//!
//! A counting JVM gives a [`CallProfile`] of [`Work`] for each run. A [`RunCost`] sums that up for the changed methods,
//! and a [`CountedTest`] finds each [`Rise`] in the runs of both sides.

mod benchmark_counts;
mod call_tree;
mod counted_test;
mod explanation;
mod profile;
mod run_cost;
mod work;

pub use benchmark_counts::BenchmarkCounts;
pub use call_tree::{CallTree, GrownPath};
pub use counted_test::{CountedTest, LEAST_COST_PER_CALL, Metric, Rise};
pub use explanation::CostDetails;
pub use profile::CallProfile;
pub use run_cost::{Region, RunCost, WatchedMethod};
pub use work::Work;

#[cfg(test)]
mod tests;
