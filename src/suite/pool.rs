//! The usable tests, from which picks are drawn until every pick has proved to work.

use super::exercise::{Exerciser, Trial};
use super::hand_written::{self, Listings};
use super::package::Part;
use super::ranking::Ranking;
use super::screen::{Screen, rough_nanos};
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

/// The methods that picks are to watch.
pub struct Aim {
    /// For each member, those that it calls, and how often.
    pub calls: Vec<Vec<(u32, u64)>>,
    /// They are numbered below this.
    pub methods: usize,
    pub limit: Limit,
}

pub struct Pool<'a> {
    pub project: &'a Project,
    pub screen: &'a Screen<'a>,
    pub goal: Goal,
    pub listings: &'a Listings,
    /// Only for a static strategy.
    pub ranking: Option<&'a Ranking>,
    pub members: Vec<(&'a Test, &'a Profile)>,
    /// For each member, at its traced time.
    pub candidates: Vec<Candidate>,
    /// The members whose benchmarks have not failed.
    pub usable: Vec<usize>,
    pub rejected: Vec<(&'a Test, Rejection)>,
}

impl<'a> Pool<'a> {
    pub fn new(project: &'a Project, screen: &'a Screen<'a>, goal: Goal, trace: &'a Trace) -> Pool<'a> {
        let mut pool = Pool::empty(project, screen, goal, trace);
        for test in &trace.tests {
            match screen.judge(test) {
                Ok(profile) => pool.admit(test, profile),
                Err(rejection) => pool.rejected.push((test, rejection)),
            }
        }
        pool
    }

    pub fn empty(project: &'a Project, screen: &'a Screen<'a>, goal: Goal, trace: &'a Trace) -> Pool<'a> {
        let (members, candidates, usable, rejected) = Default::default();
        Pool { project, screen, goal, listings: &trace.listings, ranking: None, members, candidates, usable, rejected }
    }

    pub fn admit(&mut self, test: &'a Test, profile: &'a Profile) {
        let member = self.members.len();
        self.usable.push(member);
        self.members.push((test, profile));
        self.candidates.push(self.candidate(member, self.screen.calls(profile), rough_nanos(test, profile)));
    }

    fn candidate(&self, member: usize, calls: impl IntoIterator<Item = (u32, u64)>, nanos: u64) -> Candidate {
        let ((test, profile), time) = (self.members[member], self.run_time(&[member]));
        let candidate = Candidate::new(calls, nanos, if self.goal.annotated { time.annotated } else { time.short });
        let rank = self.ranking.map_or(0, |ranking| ranking.place(test));
        Candidate { nanos: nanos / profile.operations.max(1), preferred: test.hand_written, rank, ..candidate }
    }

    /// At those of the methods in scope that are wanted.
    pub fn aim_at(&self, wanted: impl Fn(u32) -> bool) -> Aim {
        let calls = |profile| self.screen.calls(profile).filter(|(method, _)| wanted(*method)).collect();
        let calls = self.members.iter().map(|(_, profile)| calls(profile)).collect();
        Aim { calls, methods: self.screen.in_scope.len(), limit: self.goal.limit }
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

    pub fn parts(&self, picks: &[usize]) -> Result<Vec<Part<'a>>> {
        picks.iter().map(|pick| Ok((self.members[*pick].0, self.source(*pick)?))).collect()
    }

    /// Each round that is repeated has rejected a member, so this ends.
    pub fn pick(&mut self, exerciser: &mut Exerciser, aim: &Aim, kept: &[usize]) -> Result<(Vec<usize>, Vec<Change>)> {
        let aimed =
            |pool: &Pool, member: usize, nanos| pool.candidate(member, aim.calls[member].iter().copied(), nanos);
        let traced =
            |(member, (test, profile)): (usize, &(&Test, &Profile))| aimed(self, member, rough_nanos(test, profile));
        let traced: Vec<_> = self.members.iter().enumerate().map(traced).collect();
        loop {
            let usable = self.usable.len();
            let kept: Vec<_> = kept.iter().copied().filter(|member| self.usable.contains(member)).collect();
            let mut among: Vec<_> =
                self.usable.iter().copied().filter(|member| !aim.calls[*member].is_empty()).collect();
            if self.ranking.is_some() && !matches!(aim.limit, Limit::Cover(_)) {
                // The invocations of one method all have its rank, and would crowd out the other methods.
                let mut ranks: HashSet<_> = kept.iter().map(|member| traced[*member].rank).collect();
                among.retain(|member| ranks.insert(traced[*member].rank));
            }
            let reached: HashSet<_> =
                among.iter().flat_map(|member| &aim.calls[*member]).map(|(method, _)| method).collect();
            let (Goal { strategy, seed, .. }, Aim { methods, limit, .. }) = (self.goal, aim);
            let problem = Problem {
                candidates: &traced,
                methods: *methods,
                reachable: reached.len(),
                strategy,
                limit: *limit,
                seed,
            };
            let mut candidates = traced.clone();
            if strategy == Strategy::Sensitivity {
                // Traced times are too long, so only candidates that were timed well may compete with each other.
                among = problem.shortlist(&among);
                among.extend(&kept);
                among.sort_unstable();
                among.dedup();
                for (member, nanos) in self.exercise(exerciser, Trial::Timing, &among)? {
                    candidates[member] = aimed(self, member, nanos);
                }
                if self.usable.len() < usable {
                    continue;
                }
            }
            let (picks, changes) = Problem { candidates: &candidates, ..problem }.choose_keeping(&kept, &among);
            self.exercise(exerciser, Trial::Alone, &picks)?;
            if self.usable.len() == usable {
                return Ok((picks, changes));
            }
        }
    }

    /// Gives the time of each generated benchmark that works, and rejects the others. JMH has run the hand-written ones.
    pub fn exercise(
        &mut self,
        exerciser: &mut Exerciser,
        trial: Trial,
        members: &[usize],
    ) -> Result<Vec<(usize, u64)>> {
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
