//! Picks for a change: first for its methods, and then for those that a changed dependency or resource may affect.

use super::exercise::Exerciser;
use super::pool::{Aim, Pool};
use crate::change::{Change, How};
use crate::classes::Index;
use crate::select::{Limit, Pick};
use crate::trace::Test;
use anyhow::Result;
use std::collections::{HashMap, HashSet};

pub struct Focus<'a> {
    change: &'a Change,
    index: &'a Index,
    /// The changed methods that are to be watched.
    targets: Vec<&'a str>,
    /// For each member of the pool, places in `targets` with their calls.
    calls: Vec<Vec<(u32, u64)>>,
}

impl<'a> Focus<'a> {
    /// Only the base can show which tests called a method that is gone. `on_base` is told a member of the pool.
    pub fn new<'t>(
        change: &'a Change,
        index: &'a Index,
        pool: &Pool,
        on_base: impl Fn(usize) -> Option<&'t Test>,
    ) -> Focus<'a> {
        let targets: Vec<_> =
            change.methods.keys().map(String::as_str).filter(|id| pool.screen.is_in_packages(id)).collect();
        let places: HashMap<_, _> = targets.iter().copied().zip(0..).collect();
        let is_gone = |id: &&str| change.methods.get(*id).is_some_and(|changed| changed.how == How::OverrideRemoved);
        let calls = |member: usize| {
            let now = pool.members[member].1.counts.iter().map(|(method, calls, _)| (index.name(*method), *calls));
            let before =
                on_base(member).and_then(|test| test.outcome.profile()).into_iter().flat_map(|run| &run.counts);
            let before =
                before.map(|(method, calls, _)| (change.name_now(*method), *calls)).filter(|(id, _)| is_gone(id));
            now.chain(before).filter_map(|(id, calls)| Some((*places.get(id)?, calls))).collect()
        };
        Focus { change, index, calls: (0..pool.members.len()).map(calls).collect(), targets }
    }

    pub fn pick(&self, pool: &mut Pool, exerciser: &mut Exerciser) -> Result<Vec<Pick>> {
        let limit = pool.goal.limit;
        let aim = Aim { calls: self.calls.clone(), methods: self.targets.len(), limit };
        let (mut picks, _) = pool.pick(exerciser, &aim, &[])?;
        if !self.change.widening.reasons.is_empty() {
            let mut aim = pool.aim_at(|method| self.change.widening.includes(self.index.name(method)));
            picks.iter().flatten().for_each(|member| aim.calls[*member].clear());
            aim.limit = match limit {
                Limit::Count(count) => Limit::Count(count - picks.len()),
                Limit::Budget(all) => Limit::Budget(all - pool.cost(&picks)),
                Limit::Cover(_) => limit,
            };
            picks.extend(pool.pick(exerciser, &aim, &[])?.0);
        }
        Ok(picks)
    }

    /// The changed methods that a member calls, with their calls.
    pub fn calls(&self, member: usize) -> impl Iterator<Item = (&'a str, u64)> {
        self.calls[member].iter().map(|(target, calls)| (self.targets[*target as usize], *calls))
    }

    pub fn unwatched(&self, members: impl IntoIterator<Item = usize>) -> Vec<String> {
        let watched: HashSet<_> = members.into_iter().flat_map(|member| self.calls(member)).map(|(id, _)| id).collect();
        self.change.unwatched(&watched)
    }
}
