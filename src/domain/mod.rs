//! The second layer holds ids, selection, statistics and verdicts. It uses no file, no clock and no process.

pub mod benchmark;
pub mod bisection;
pub mod candidate_kind;
pub mod commit;
pub mod comparison;
pub mod cost;
pub mod growth;
pub mod history;
pub mod ids;
pub mod likeness;
pub mod measurement;
pub mod outcomes;
pub mod pattern;
pub mod rounds;
pub mod schedule;
pub mod selector;
pub mod side;
pub mod stats;
pub mod units;
