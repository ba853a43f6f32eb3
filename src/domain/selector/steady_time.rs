//! Estimates how long a test takes once it is compiled, from its trace and from the tests that were really timed.
//!
//! A traced run is mostly interpreted and has probes, so it takes many times as long. The constants are fitted on the
//! tests of commons-lang3.

/// The estimate is this factor, times the traced nanoseconds and the counted instructions, each to its power.
const FACTOR: f64 = 0.053;
const POWER_OF_TRACED_TIME: f64 = 0.9;
const POWER_OF_INSTRUCTIONS: f64 = 0.22;

/// This many instructions stand in for those of the test, its assertions and the JDK, which a trace does not count.
const OWN_INSTRUCTIONS: f64 = 1000.0;

/// Holds what the trace says of one run of a test.
#[derive(Clone, Copy)]
pub struct TracedCost {
    pub nanos: u64,
    /// These were executed in production code.
    pub instructions: u64,
}

/// Turns traced costs into times, for one project on one machine.
#[derive(Clone, Copy)]
pub struct SteadyTime {
    correction: f64,
}

impl SteadyTime {
    /// Fits the estimate to tests whose nanoseconds are known, by the median of their ratios to it.
    pub fn fit(timed: impl IntoIterator<Item = (TracedCost, u64)>) -> SteadyTime {
        let ratios = timed.into_iter().map(|(traced, nanos)| nanos as f64 / uncorrected_nanos(traced));
        // The estimate counts as one timed test, so that a single odd test does not decide for all.
        let mut ratios: Vec<_> = ratios.chain([1.0]).collect();
        ratios.sort_by(f64::total_cmp);
        SteadyTime { correction: (ratios[(ratios.len() - 1) / 2] * ratios[ratios.len() / 2]).sqrt() }
    }

    /// Estimates the nanoseconds of one run, which are never more than were traced.
    pub fn nanos(self, traced: TracedCost) -> u64 {
        ((self.correction * uncorrected_nanos(traced)) as u64).min(traced.nanos).max(1)
    }
}

fn uncorrected_nanos(TracedCost { nanos, instructions }: TracedCost) -> f64 {
    FACTOR
        * (nanos.max(1) as f64).powf(POWER_OF_TRACED_TIME)
        * (instructions as f64 + OWN_INSTRUCTIONS).powf(POWER_OF_INSTRUCTIONS)
}
