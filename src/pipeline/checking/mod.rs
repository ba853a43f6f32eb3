//! Judges a change, for `check` and `bisect`.
//!
//! 1. [`planning`] traces the affected tests on both sides, and picks the benchmarks for the [`plan`].
//! 2. [`compile`] packages those benchmarks for each side.
//! 3. [`measuring`] spends the budget on pairs of forks. Several machines may share this step.
//! 4. [`conclusion`] turns the plan and the measurements into a report.

pub mod compile;
mod compiler_directives;
mod conclusion;
mod measuring;
pub mod plan;
pub mod planning;
pub mod reproduce;

#[cfg(test)]
mod tests;
