//! Turns the counts of single commits into a history of steps and drift.

mod record;
mod report;
#[cfg(test)]
mod tests;

pub use record::{CommitRecord, RECORD_FORMAT, TestChange, records_for};
pub use report::{CommitOutcome, Drift, HistoryReport, HistorySeconds, Step};
