//! Describes how long JMH spends on one benchmark.

use crate::domain::rounds::{FORKS_IN_A_ROUND, USUAL_FORKS_PER_WANTED};
use crate::domain::selector::MOST_TESTS_TIMED_AS_ONE;
use serde::{Deserialize, Serialize};

/// A schedule gives the forks and the iterations for one benchmark.
#[derive(Clone, Copy, Hash, Serialize, Deserialize)]
pub struct Schedule {
    pub forks: u16,
    pub warmups: u16,
    pub iterations: u16,
    pub iteration_ms: u64,
}

impl Schedule {
    /// This is the schedule of `--quick`.
    pub const QUICK: Schedule = Schedule { forks: 1, warmups: 2, iterations: 3, iteration_ms: 200 };

    /// This much is allowed for starting and stopping one JVM: JMH's own, or a fork.
    pub const JVM_SECONDS: f64 = 0.35;

    /// Gives the time of all iterations in one fork.
    pub fn fork_seconds(&self) -> f64 {
        (f64::from(self.warmups) + f64::from(self.iterations)) * self.iteration_ms as f64 / 1000.0
    }

    /// Estimates the time of the whole benchmark, with the start of each JVM.
    pub fn seconds(&self) -> f64 {
        f64::from(self.forks) * (self.fork_seconds() + Self::JVM_SECONDS) + Self::JVM_SECONDS
    }
}

/// Holds the schedules of a suite's benchmarks.
#[derive(Clone, Copy)]
pub struct Schedules {
    pub single: Schedule,
    /// Without this one, a bundle of any size is timed as one.
    pub large_bundle: Option<Schedule>,
}

impl Schedules {
    /// This much is allowed in each fork of a large bundle for loading its many classes.
    const LOADING_SECONDS: f64 = 0.2;

    /// Tells whether a benchmark of this many tests times each of them by itself.
    pub fn is_large_bundle(self, tests: usize) -> bool {
        self.large_bundle.is_some() && tests > MOST_TESTS_TIMED_AS_ONE
    }

    /// Estimates the time that `run` takes for a benchmark of this many tests.
    pub fn seconds(self, tests: usize) -> f64 {
        let schedule = self.for_tests(tests);
        if !self.is_large_bundle(tests) {
            return schedule.seconds();
        }
        let round = Schedule { forks: FORKS_IN_A_ROUND, ..schedule };
        let fork = round.seconds() / f64::from(round.forks) + Self::LOADING_SECONDS;
        f64::from(schedule.forks) * USUAL_FORKS_PER_WANTED * fork
    }

    /// Gives the schedule for a benchmark of this many tests.
    pub fn for_tests(self, tests: usize) -> Schedule {
        match self.large_bundle {
            Some(schedule) if self.is_large_bundle(tests) => schedule,
            // A bundle has more code to compile, and runs each part of it less often.
            _ if tests > 1 => Schedule { warmups: self.single.warmups.saturating_mul(2), ..self.single },
            _ => self.single,
        }
    }
}
