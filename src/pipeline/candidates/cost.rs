//! Works out how long picks run, and states the problem that the selector solves.

use super::{CandidatePool, PickRules};
use crate::domain::benchmark::RunTime;
use crate::domain::schedule::Schedule;
use crate::domain::selector::{Bundling, Candidate, Limit, Pick, Problem};
use crate::jvm::trace::BenchmarkListing;
use crate::system::errors;
use anyhow::Result;

impl CandidatePool<'_> {
    /// Estimates how long JMH takes for these picks.
    pub fn run_time(&self, picks: &[Pick]) -> RunTime {
        picks.iter().map(|pick| self.run_time_of(pick)).sum()
    }

    fn run_time_of(&self, pick: &[usize]) -> RunTime {
        let schedule = self.rules.schedules.for_tests(pick.len());
        let seconds = self.rules.schedules.seconds(pick.len());
        let generated = RunTime { short: seconds, annotated: seconds };
        self.listing(pick).map_or(generated, |listing| hand_written_run_time(listing, schedule))
    }

    /// Gives the picks' seconds as a budget counts them.
    pub fn cost(&self, picks: &[Pick]) -> f64 {
        let time = self.run_time(picks);
        if self.rules.annotated { time.annotated } else { time.short }
    }

    /// Fails if the budget is too small for even the shortest benchmark.
    pub fn check_budget(&self) -> Result<()> {
        let cheapest = self.candidates.iter().map(|candidate| candidate.seconds).min_by(f64::total_cmp).unwrap_or(0.0);
        if matches!(self.rules.limit, Limit::Budget(seconds) if seconds < cheapest) {
            return Err(errors::wrong_input(
                format!("the budget is too small for one benchmark, which takes {cheapest:.1} s"),
                "Raise --budget, or lower --forks or --iteration-time.",
            ));
        }
        Ok(())
    }

    /// Gives the problem of watching all methods in scope.
    pub fn problem(&self) -> Problem<'_> {
        self.problem_over(&self.candidates, self.test_filter.in_scope.len(), self.reachable().len())
    }

    pub(super) fn problem_over<'c>(
        &self,
        candidates: &'c [Candidate],
        methods: usize,
        reachable: usize,
    ) -> Problem<'c> {
        let PickRules { strategy, limit, bundle, seed, schedules, .. } = self.rules;
        let large_seconds = schedules.large_bundle.map(|_| schedules.seconds(usize::MAX));
        let bundling = Bundling { size: bundle, seconds: schedules.seconds(2), large_seconds };
        Problem { candidates, methods, reachable, strategy, limit, seed, bundling }
    }
}

/// Estimates how long JMH takes for one case of a hand-written benchmark, in all its modes.
pub fn hand_written_run_time(listing: &BenchmarkListing, schedule: Schedule) -> RunTime {
    let (modes, timed) = (f64::from(listing.modes), f64::from(listing.timed_modes));
    let time =
        |forks: f64, fork_seconds: f64| Schedule::JVM_SECONDS * (1.0 + forks * modes) + forks * timed * fork_seconds;
    RunTime {
        short: time(schedule.forks.into(), schedule.fork_seconds()),
        annotated: time(listing.forks.into(), listing.fork_seconds),
    }
}
