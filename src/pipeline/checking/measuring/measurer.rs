//! Defines how a check gets its times, so that tests can replace both JMH and the clock.

use crate::domain::side::PerSide;
use anyhow::Result;

/// Measures pairs of forks, and keeps the clock. An index names a benchmark of the plan, and durations are in seconds.
pub trait Measurer {
    /// Gives the time that has gone by, without any time spent waiting for the machine.
    fn seconds_spent(&self) -> f64;

    /// Estimates how long a benchmark's next pair would take with this warm-up.
    fn expected_seconds(&self, index: usize, warm_up: f64) -> f64;

    /// Measures one fork of each side, and gives up after the time limit.
    fn measure_pair(&mut self, index: usize, warm_up: f64, time_limit: f64) -> Result<PairOutcome>;
}

/// Says how an attempt to measure a pair of forks ended.
pub enum PairOutcome {
    Measured(PairTimes),
    /// At least one side gave no result. Each side that gave none has JMH's message.
    Failed(PerSide<Option<String>>),
    TimedOut,
}

/// Holds what one pair of forks measured.
pub struct PairTimes {
    /// This is the time of one operation on each side, or its bytes if the benchmark is measured for those.
    pub nanos: PerSide<f64>,
    /// This is the longer of the warm-ups that the two forks turned out to need, in seconds.
    pub warm_up_needed: f64,
    /// This is true if both forks had warmed up before they were measured.
    pub is_steady: bool,
}
