//! Holds the settings by which two results are judged.

use super::rules::Rule;

/// The criteria say what counts as a regression. Each threshold is a share, such as 0.1.
#[derive(Clone, Copy)]
pub struct Criteria {
    pub rule: Rule,
    /// Under the rule `errors`, throughput must fall by this many times the sum of the errors.
    pub error_factor: f64,
    pub threshold: f64,
    /// This one holds where counts show that no more work is done.
    pub threshold_for_time_alone: f64,
    pub allocation_threshold: f64,
}
