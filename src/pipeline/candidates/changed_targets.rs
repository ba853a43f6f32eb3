//! Picks benchmarks for a change. Edited methods and the callers of a changed dependency come first, so that neither
//! crowds out the other. Then come the readers of a changed field, and last all that a changed resource may affect.

use super::{CandidatePool, PoolMember, Targets};
use crate::domain::ids::MethodId;
use crate::domain::selector::{Limit, Pick};
use crate::jvm::classes::ClassIndex;
use crate::jvm::trace::TracedTest;
use crate::jvm::trial_runner::TrialRunner;
use crate::pipeline::change::{Change, ChangeKind};
use anyhow::Result;
use std::collections::{BTreeMap, HashMap, HashSet};

/// These are the methods that a change may affect, with the members of a pool that call them.
pub struct ChangedTargets<'a> {
    change: &'a Change,
    /// For each member of the pool, this holds the affected methods that it calls, and how often it calls each.
    calls: Vec<BTreeMap<&'a MethodId, u64>>,
}

impl<'a> ChangedTargets<'a> {
    /// Finds each member's calls of affected methods. `on_base` gives a member's trace on the base, since only that can
    /// show which tests called a method that is gone.
    pub fn new<'t>(
        change: &'a Change,
        base_index: &'a ClassIndex,
        pool: &CandidatePool<'a>,
        on_base: impl Fn(usize) -> Option<&'t TracedTest>,
    ) -> ChangedTargets<'a> {
        let (test_filter, index) = (pool.test_filter, pool.test_filter.index);
        let is_gone =
            |id: &MethodId| change.methods.get(id).is_some_and(|changed| changed.kind == ChangeKind::OverrideRemoved);
        let calls = |member: usize| {
            let PoolMember { test, profile, .. } = pool.members[member];
            let now = profile.counts.iter().map(|(method, calls, _)| (index.method(*method), *calls));
            let before =
                on_base(member).and_then(|test| test.outcome.profile()).into_iter().flat_map(|run| &run.counts);
            let before =
                before.map(|(method, calls, _)| (base_index.method(*method), *calls)).filter(|(id, _)| is_gone(id));
            let holders = now.clone().map(|(id, calls)| (change.inlining.by_method(id), calls));
            let holders = holders.chain([(change.inlining.by_test(&test.id), 1)]);
            let inlined = holders.flat_map(|(functions, calls)| functions.iter().map(move |id| (id, calls)));
            let changed = now.chain(before).chain(inlined).filter(|(id, _)| change.methods.contains_key(*id));
            let widened = test_filter.calls(profile).map(|(method, calls)| (index.method(method), calls));
            let widened = widened.filter(|(id, _)| change.indirect.includes(id));
            changed.filter(|(id, _)| test_filter.is_in_packages(id)).chain(widened).collect()
        };
        ChangedTargets { change, calls: (0..pool.members.len()).map(calls).collect() }
    }

    /// Gives the same targets with only those calls that `keeps` accepts. It is given a member and a method.
    pub fn filtered(&self, keeps: impl Fn(usize, &MethodId) -> bool) -> ChangedTargets<'a> {
        let mut calls = self.calls.clone();
        calls.iter_mut().enumerate().for_each(|(member, calls)| calls.retain(|method, _| keeps(member, method)));
        ChangedTargets { change: self.change, calls }
    }

    /// Gives the picks for the change, the most urgent first.
    pub fn pick(&self, pool: &mut CandidatePool, trial_runner: &mut TrialRunner) -> Result<Vec<Pick>> {
        let (change, all) = (self.change, pool.rules.limit);
        let is_edited = |id: &MethodId| change.is_changed_itself(id);
        let is_named = |id: &MethodId| change.indirect.lists(id);
        let half = match all {
            _ if !change.methods.keys().any(&is_edited) => all,
            Limit::Count(count) => Limit::Count(count.div_ceil(2)),
            Limit::Budget(seconds) => Limit::Budget(seconds / 2.0),
            Limit::Cover(_) => all,
        };
        let named = self.add(pool, trial_runner, &[], half, &is_named)?;
        let edited = self.add(pool, trial_runner, &named, all, &is_edited)?;
        let in_turn = (0..named.len().max(edited.len())).flat_map(|rank| [edited.get(rank), named.get(rank)]);
        let mut picks: Vec<_> = in_turn.flatten().cloned().collect();
        let later: [&dyn Fn(&MethodId) -> bool; 2] = [&is_named, &|id| change.methods.contains_key(id)];
        for is_wanted in later {
            let watched: HashSet<_> = picks.iter().flatten().flat_map(|member| self.calls[*member].keys()).collect();
            picks.extend(self.add(pool, trial_runner, &picks, all, &|id| is_wanted(id) && !watched.contains(&id))?);
        }
        if change.indirect.causes.iter().any(|cause| cause.methods.is_empty()) {
            picks.extend(self.add(pool, trial_runner, &picks, all, &|_| true)?);
        }
        Ok(picks)
    }

    /// Gives further picks for the wanted methods, within what the earlier picks leave of the limit.
    fn add(
        &self,
        pool: &mut CandidatePool,
        trial_runner: &mut TrialRunner,
        earlier: &[Pick],
        limit: Limit,
        is_wanted: &dyn Fn(&MethodId) -> bool,
    ) -> Result<Vec<Pick>> {
        let mut numbers = HashMap::new();
        let mut number = |id: &'a MethodId| {
            let next = numbers.len() as u32;
            *numbers.entry(id).or_insert(next)
        };
        let mut wanted = |calls: &BTreeMap<&'a MethodId, u64>| {
            calls.iter().filter(|(id, _)| is_wanted(id)).map(|(id, calls)| (number(id), *calls)).collect::<Vec<_>>()
        };
        let mut calls: Vec<_> = self.calls.iter().map(&mut wanted).collect();
        earlier.iter().flatten().for_each(|member| calls[*member].clear());
        let limit = match limit {
            _ if calls.iter().all(Vec::is_empty) => return Ok(Vec::new()),
            Limit::Count(count) if count <= earlier.len() => return Ok(Vec::new()),
            Limit::Count(count) => Limit::Count(count - earlier.len()),
            Limit::Budget(seconds) => Limit::Budget(seconds - pool.cost(earlier)),
            Limit::Cover(_) => limit,
        };
        Ok(pool.pick(trial_runner, &Targets { calls: Some(calls), methods: numbers.len(), limit }, &[])?.0)
    }

    /// Gives all affected methods that a member calls.
    pub fn all_calls(&self, member: usize) -> impl Iterator<Item = &'a MethodId> {
        self.calls[member].keys().copied()
    }

    /// Gives the changed methods that a member calls, and how often it calls each.
    pub fn calls(&self, member: usize) -> impl Iterator<Item = (&'a MethodId, u64)> {
        self.calls[member]
            .iter()
            .map(|(id, calls)| (*id, *calls))
            .filter(|(id, _)| self.change.methods.contains_key(*id))
    }

    /// Gives the methods that a member calls, and that a changed dependency or annotation singles out.
    pub fn named_calls(&self, member: usize) -> impl Iterator<Item = &'a MethodId> {
        self.calls[member].keys().copied().filter(|id| self.change.indirect.lists(id))
    }

    /// Gives the changed methods that none of these members calls.
    pub fn unwatched(&self, members: impl IntoIterator<Item = usize>) -> Vec<MethodId> {
        let watched: HashSet<_> = members.into_iter().flat_map(|member| self.calls(member)).map(|(id, _)| id).collect();
        self.change.unwatched(&watched)
    }
}
