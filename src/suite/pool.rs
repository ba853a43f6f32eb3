//! The usable tests, from which picks are drawn until every pick has proved to work.

use super::exercise::{Exerciser, Trial};
use super::hand_written::{self, Listings};
use super::screen::Screen;
use super::selection::RunTime;
use super::source::Source;
use crate::project::Project;
use crate::select::{Candidate, Change, Limit, Problem, Strategy};
use crate::settings::Schedule;
use crate::trace::{Profile, Reason, Rejection, Test, Trace};
use anyhow::Result;
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub struct Goal {
    pub strategy: Strategy,
    pub limit: Limit,
    pub seed: u64,
    pub schedule: Schedule,
    /// Whether limits count hand-written benchmarks at their own settings.
    pub annotated: bool,
}

pub struct Pool<'a> {
    pub project: &'a Project,
    pub screen: &'a Screen<'a>,
    pub goal: Goal,
    pub listings: &'a Listings,
    pub members: Vec<(&'a Test, &'a Profile)>,
    /// For each member, at its traced time.
    pub candidates: Vec<Candidate>,
    /// The members whose benchmarks have not failed.
    pub usable: Vec<usize>,
    pub rejected: Vec<(&'a Test, Rejection)>,
}

impl<'a> Pool<'a> {
    pub fn new(project: &'a Project, screen: &'a Screen<'a>, goal: Goal, trace: &'a Trace) -> Pool<'a> {
        let (members, candidates, usable, rejected) = Default::default();
        let mut pool = Pool { project, screen, goal, listings: &trace.listings, members, candidates, usable, rejected };
        for test in &trace.tests {
            match screen.judge(test) {
                Ok((profile, nanos)) => {
                    let member = pool.members.len();
                    pool.usable.push(member);
                    pool.members.push((test, profile));
                    let time = pool.run_time(&[member]);
                    pool.candidates.push(screen.candidate(
                        profile,
                        nanos,
                        if goal.annotated { time.annotated } else { time.short },
                    ));
                }
                Err(rejection) => pool.rejected.push((test, rejection)),
            }
        }
        pool
    }

    pub fn run_time(&self, members: &[usize]) -> RunTime {
        let schedule = self.goal.schedule;
        let of = |member: &usize| {
            let (test, profile) = self.members[*member];
            let listing =
                profile.call.hand_written().and_then(|(name, _)| self.listings.get(&(test.module, name.to_owned())));
            let generated = RunTime { short: schedule.seconds(), annotated: schedule.seconds() };
            listing.map_or(generated, |listing| hand_written::run_time(listing, schedule))
        };
        members.iter().map(of).sum()
    }

    pub fn reachable(&self) -> HashSet<u32> {
        self.usable.iter().flat_map(|member| &self.candidates[*member].watches).map(|watch| watch.method).collect()
    }

    pub fn problem<'c>(&self, candidates: &'c [Candidate]) -> Problem<'c> {
        let Goal { strategy, limit, seed, .. } = self.goal;
        Problem {
            candidates,
            methods: self.screen.in_scope.len(),
            reachable: self.reachable().len(),
            strategy,
            limit,
            seed,
        }
    }

    pub fn source(&self, member: usize) -> Result<Option<Source>> {
        let (test, profile) = self.members[member];
        Source::of(self.project, test, profile, self.goal.schedule)
    }

    /// Each round that is repeated has rejected a member, so this ends.
    pub fn pick(&mut self, exerciser: &mut Exerciser, kept: &[usize]) -> Result<(Vec<usize>, Vec<Change>)> {
        loop {
            let usable = self.usable.len();
            let kept: Vec<_> = kept.iter().copied().filter(|member| self.usable.contains(member)).collect();
            let mut candidates = self.candidates.clone();
            let mut among = self.usable.clone();
            if self.goal.strategy == Strategy::Sensitivity {
                // Traced times are too long, so only candidates that were timed well may compete with each other.
                among = self.problem(&self.candidates).shortlist(&self.usable);
                among.extend(&kept);
                among.sort_unstable();
                among.dedup();
                for (member, nanos) in self.exercise(exerciser, Trial::Timing, &among)? {
                    candidates[member] =
                        self.screen.candidate(self.members[member].1, nanos, candidates[member].seconds);
                }
                if self.usable.len() < usable {
                    continue;
                }
            }
            let (picks, changes) = self.problem(&candidates).choose_keeping(&kept, &among);
            self.exercise(exerciser, Trial::Alone, &picks)?;
            if self.usable.len() == usable {
                return Ok((picks, changes));
            }
        }
    }

    /// Gives the time of each generated benchmark that works, and rejects the others. JMH has run the hand-written ones.
    fn exercise(&mut self, exerciser: &mut Exerciser, trial: Trial, members: &[usize]) -> Result<Vec<(usize, u64)>> {
        let (mut generated, mut benchmarks) = (Vec::new(), Vec::new());
        for &member in members {
            if let Some(source) = self.source(member)? {
                generated.push(member);
                benchmarks.push((self.members[member].0, source));
            }
        }
        let mut times = Vec::new();
        for (member, verdict) in generated.into_iter().zip(exerciser.verdicts(trial, &benchmarks)?) {
            match verdict {
                Ok(nanos) => times.push((member, nanos)),
                Err(detail) => {
                    self.usable.retain(|other| *other != member);
                    self.rejected.push((self.members[member].0, Reason::BenchmarkFails.because(detail)));
                }
            }
        }
        Ok(times)
    }
}
