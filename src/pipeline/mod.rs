//! The fifth layer holds the steps that several commands share.

pub mod both_sides;
pub mod candidates;
pub mod change;
pub mod checking;
pub mod counting;
pub mod features;
pub mod growing;
pub mod metrics;
pub mod selection;
pub mod shards;
pub mod test_filter;
pub mod verdicts;
