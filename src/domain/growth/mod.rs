//! Finds larger inputs on which a change costs more than its tests show.
//!
//! A [`Growth`] says which inputs of a test are grown, and how. [`search`] tries many of them, and takes the promising
//! ones to larger sizes. Each gives a [`Series`] of counts, to which an [`Order`] is fitted.

mod candidates;
mod input;
mod order;
mod report;
mod search;
mod series;

pub use candidates::Callee;
pub use input::{GrownInput, Growth};
pub use order::Order;
pub use report::{CostAtSize, GrowthReport};
pub use search::{Batch, Ending, GrownRun, GrownRuns, WORK_OF_A_RUN, search, search_one};
pub use series::Series;

#[cfg(test)]
mod tests;
