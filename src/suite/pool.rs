//! The usable tests, from which picks are drawn until every pick has proved to work.

use super::exercise::{Exerciser, Trial};
use super::screen::Screen;
use super::source::Source;
use crate::project::Project;
use crate::select::{Candidate, Change, Limit, Problem, Strategy};
use crate::settings::Schedule;
use crate::trace::{Profile, Reason, Rejection, Test};
use anyhow::Result;
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub struct Goal {
    pub strategy: Strategy,
    pub limit: Limit,
    pub seed: u64,
    pub schedule: Schedule,
}

pub struct Pool<'a> {
    pub project: &'a Project,
    pub screen: &'a Screen<'a>,
    pub goal: Goal,
    pub members: Vec<(&'a Test, &'a Profile)>,
    /// For each member, at its traced time.
    pub candidates: Vec<Candidate>,
    /// The members whose benchmarks have not failed.
    pub usable: Vec<usize>,
    pub rejected: Vec<(&'a Test, Rejection)>,
}

impl<'a> Pool<'a> {
    pub fn new(project: &'a Project, screen: &'a Screen<'a>, goal: Goal, tests: &'a [Test]) -> Pool<'a> {
        let mut pool = Pool {
            project,
            screen,
            goal,
            members: Vec::new(),
            candidates: Vec::new(),
            usable: Vec::new(),
            rejected: Vec::new(),
        };
        for test in tests {
            match screen.judge(test) {
                Ok((profile, nanos)) => {
                    pool.usable.push(pool.members.len());
                    pool.members.push((test, profile));
                    pool.candidates.push(screen.candidate(profile, nanos, goal.schedule.seconds()));
                }
                Err(rejection) => pool.rejected.push((test, rejection)),
            }
        }
        pool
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

    pub fn source(&self, member: usize) -> Result<Source> {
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
            if self.exercise(exerciser, Trial::Alone, &picks)?.len() == picks.len() {
                return Ok((picks, changes));
            }
        }
    }

    /// Gives the time of each member that works, and rejects the others.
    fn exercise(&mut self, exerciser: &mut Exerciser, trial: Trial, members: &[usize]) -> Result<Vec<(usize, u64)>> {
        let benchmarks: Vec<_> =
            members.iter().map(|m| Ok((self.members[*m].0, self.source(*m)?))).collect::<Result<_>>()?;
        let mut times = Vec::new();
        for (&member, verdict) in members.iter().zip(exerciser.verdicts(trial, &benchmarks)?) {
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
