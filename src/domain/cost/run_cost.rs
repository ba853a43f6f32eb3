//! Sums up one run of a test for the parts of it that a check compares.

use super::{CallProfile, Work};
use crate::domain::ids::MethodId;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// A region is a part of a test's run, which consists of some methods with all that they call.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Region {
    /// This is one changed method, under the id that it has in the head.
    Method(MethodId),
    /// These are all changed methods that both sides have.
    ChangedMethods,
    /// These are the test's calls of one method of the production code. Only runs with grown inputs have such regions.
    Entry(MethodId),
    /// These are the test's calls into production code.
    WholeCall,
}

/// Says how a changed method of one side is compared.
pub struct WatchedMethod {
    pub id_in_head: MethodId,
    /// A method that only one side has can't be compared, so its cost is charged to the changed method that calls it.
    pub is_on_both_sides: bool,
}

/// Holds the work of a region, and how often it was entered from outside.
#[derive(Clone, Copy, Default)]
pub struct RegionCost {
    pub calls: u64,
    pub work: Work,
}

/// Holds the cost of one run of a test on one side.
#[derive(Clone, Default)]
pub struct RunCost {
    regions: BTreeMap<Region, RegionCost>,
    /// This is the work for which each changed method is the nearest one among the callers.
    own_work: BTreeMap<MethodId, Work>,
    /// The test calls these methods of the production code.
    pub entry_methods: BTreeSet<MethodId>,
}

impl RunCost {
    /// Sums up a profile. `watched` is given the ids of the side that ran, and knows the changed methods.
    pub fn new<'a>(profile: &CallProfile, watched: impl Fn(&MethodId) -> Option<&'a WatchedMethod>) -> RunCost {
        let (paths, totals, mut cost) = (profile.paths(), profile.with_callees(), RunCost::default());
        let changed: Vec<_> = paths.iter().map(|path| watched(&path.method)).collect();
        let changed_from = |index: usize| profile.outwards_from(index).filter_map(|index| changed[index]);
        let mut add = |region, calls, work| {
            let sum = cost.regions.entry(region).or_default();
            sum.calls += calls;
            sum.work += work;
        };
        add(Region::WholeCall, 0, totals[0]);
        for (index, path) in paths.iter().enumerate() {
            let Some(caller) = path.caller else { continue };
            if caller == 0 {
                add(Region::WholeCall, path.calls, Work::default());
                cost.entry_methods.insert(path.method.clone());
            }
            if let Some(method) = changed[index] {
                if changed_from(caller).all(|outer| outer.id_in_head != method.id_in_head) {
                    add(Region::Method(method.id_in_head.clone()), path.calls, totals[index]);
                }
                if method.is_on_both_sides && !changed_from(caller).any(|outer| outer.is_on_both_sides) {
                    add(Region::ChangedMethods, path.calls, totals[index]);
                }
            }
            let owner = changed_from(index).find(|method| method.is_on_both_sides).or(changed_from(index).last());
            if let Some(owner) = owner {
                *cost.own_work.entry(owner.id_in_head.clone()).or_default() += path.work;
            }
        }
        cost
    }

    /// Adds a region for each method that the test calls. A grown input's cost often lies in building a large object,
    /// which would hide a slowdown of a later call.
    pub fn with_entries(mut self, profile: &CallProfile) -> RunCost {
        for (path, work) in
            profile.paths().iter().zip(profile.with_callees()).filter(|(path, _)| path.caller == Some(0))
        {
            self.regions.insert(Region::Entry(path.method.clone()), RegionCost { calls: path.calls, work });
        }
        self
    }

    pub fn region(&self, region: &Region) -> RegionCost {
        self.regions.get(region).copied().unwrap_or_default()
    }

    pub fn whole_call(&self) -> Work {
        self.region(&Region::WholeCall).work
    }

    pub fn regions(&self) -> impl Iterator<Item = &Region> {
        self.regions.keys()
    }

    /// Gives the changed methods that ran.
    pub fn methods(&self) -> impl Iterator<Item = &MethodId> {
        self.regions().filter_map(|region| if let Region::Method(id) = region { Some(id) } else { None })
    }

    /// Gives the work below a changed method, except that below the other changed methods that it calls.
    pub fn own_work(&self, method: &MethodId) -> Work {
        self.own_work.get(method).copied().unwrap_or_default()
    }
}
