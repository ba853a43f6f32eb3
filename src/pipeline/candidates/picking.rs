//! Draws picks from the pool until every pick has proved to work.

use super::CandidatePool;
use crate::domain::selector::{Candidate, Limit, Pick, Problem, ReplacedPick, Strategy, single_picks};
use crate::jvm::trial_runner::{Trial, TrialRunner};
use anyhow::Result;
use std::collections::HashSet;

/// A shortlist this long is kept even if it loses a few tests. A new one would differ in many, which would all have to
/// be timed.
const LONG_SHORTLIST: usize = 300;

/// A shortlist is drawn again only this often. Where thousands of tests fail alike, each new one would try only the
/// next few of them.
const MOST_REDRAWS: usize = 4;

/// The targets are the methods that picks are to watch.
pub struct Targets {
    /// For each member, this lists the targets that it calls, and how often. It is `None` if the targets are all
    /// methods in scope, whose calls the pool already holds.
    pub calls: Option<Vec<Vec<(u32, u64)>>>,
    /// The targets' numbers are below this one.
    pub methods: usize,
    pub limit: Limit,
}

impl CandidatePool<'_> {
    /// Gives all methods in scope as the targets.
    pub fn all_targets(&self) -> Targets {
        Targets { calls: None, methods: self.test_filter.in_scope.len(), limit: self.rules.limit }
    }

    /// Gives picks that work, starting from the kept ones, and the kept picks that better ones replaced. Each round
    /// that is repeated has rejected a member or barred one from bundles, so this ends.
    pub fn pick(
        &mut self,
        trial_runner: &mut TrialRunner,
        targets: &Targets,
        kept: &[Pick],
    ) -> Result<(Vec<Pick>, Vec<ReplacedPick<Pick>>)> {
        let (mut held, mut beaten, mut shortlist) = (kept.to_vec(), Vec::new(), None);
        let mut redraws = 0;
        loop {
            held = self.usable_picks(&held);
            let mut candidates = self.candidates_for(targets);
            let mut among = self.eligible(targets, &candidates, &held);
            let watches = among.iter().flat_map(|member| &candidates[*member].watches);
            let reachable = watches.map(|watch| watch.method).collect::<HashSet<_>>().len();
            let problem = Problem { limit: targets.limit, ..self.problem_over(&[], targets.methods, reachable) };
            if problem.strategy == Strategy::Sensitivity {
                // Estimated times are rough, so only candidates that were timed may compete with each other.
                let fresh = || Problem { candidates: &candidates, ..problem }.shortlist(&among);
                among = [shortlist.take().unwrap_or_else(fresh), held.concat()].concat();
                among.sort_unstable();
                among.dedup();
                let times = self.try_picks(trial_runner, Trial::Timing, &single_picks(&among))?;
                among.retain(|member| self.is_usable(*member));
                let is_good_enough = among.len() >= LONG_SHORTLIST || redraws >= MOST_REDRAWS && !among.is_empty();
                if !times.all_passed && (!is_good_enough || matches!(targets.limit, Limit::Cover(_))) {
                    redraws += 1;
                    continue;
                }
                self.learn_times(&times.passed);
                shortlist = is_good_enough.then(|| among.clone());
                for (member, nanos) in times.passed {
                    candidates[member] = self.at_time(targets, member, nanos);
                }
                held = self.usable_picks(&held);
            }
            let (picks, more) = Problem { candidates: &candidates, ..problem }.pick(&held, &among);
            beaten.extend(more);
            let trials = self.try_picks(trial_runner, Trial::Alone, &picks)?;
            if trials.all_passed {
                self.learn_times(&trials.passed);
                beaten.retain(|ReplacedPick { pick, .. }| kept.contains(pick) && !picks.contains(pick));
                return Ok((picks, beaten));
            }
            // Bundles that work are held, since new ones would all have to be tried again.
            if picks.iter().any(|pick| problem.bundling.is_large(pick.len())) {
                held = picks;
            } else if picks.iter().any(|pick| pick.len() > 1) {
                let whole = self.usable_picks(&picks);
                held = picks.into_iter().filter(|pick| kept.contains(pick) || whole.contains(pick)).collect();
            }
        }
    }

    /// Gives the members that a larger suite could add to these picks.
    pub fn eligible_beside(&self, picks: &[Pick]) -> Vec<usize> {
        self.eligible(&self.all_targets(), &self.candidates, picks)
    }

    fn candidates_for(&self, targets: &Targets) -> Vec<Candidate> {
        match targets.calls {
            Some(_) => {
                (0..self.members.len()).map(|member| self.at_time(targets, member, self.nanos(member))).collect()
            }
            None => self.candidates.clone(),
        }
    }

    /// Gives a member as the selector is to see it: with only its calls of the targets, and taking this long.
    fn at_time(&self, targets: &Targets, member: usize, nanos: u64) -> Candidate {
        let candidate = match &targets.calls {
            Some(calls) => self.new_candidate(member, calls[member].iter().copied(), nanos),
            None => self.new_candidate(member, self.test_filter.calls(self.members[member].profile), nanos),
        };
        Candidate { family: self.candidates[member].family, ..candidate }
    }

    /// Gives the usable members that call a target.
    fn eligible(&self, targets: &Targets, candidates: &[Candidate], held: &[Pick]) -> Vec<usize> {
        let mut among: Vec<_> =
            self.usable().into_iter().filter(|member| !candidates[*member].watches.is_empty()).collect();
        if self.ranking.is_some() && !matches!(targets.limit, Limit::Cover(_)) {
            // The invocations of one method all have its rank, and would crowd out the other methods.
            let mut ranks: HashSet<_> = held.iter().flatten().map(|member| candidates[*member].rank).collect();
            among.retain(|member| ranks.insert(candidates[*member].rank));
        }
        among
    }

    /// Gives the picks without their rejected members. A member that is barred from bundles becomes a pick of its own.
    fn usable_picks(&self, picks: &[Pick]) -> Vec<Pick> {
        let left = |pick: &Pick| {
            let usable = pick.iter().copied().filter(|member| self.is_usable(*member));
            let (together, unbundled): (Vec<_>, Vec<_>) =
                usable.partition(|member| self.candidates[*member].family.is_some());
            single_picks(&unbundled).into_iter().chain((!together.is_empty()).then_some(together))
        };
        picks.iter().flat_map(left).collect()
    }
}
