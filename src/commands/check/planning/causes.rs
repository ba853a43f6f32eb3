//! Finds the changed method that has most likely caused a rise in a test's counts.

use super::test_group::TestGroup;
use crate::domain::cost::{CountedTest, Metric, Region, Rise};
use crate::domain::ids::MethodId;
use crate::pipeline::change::{Change, ChangeKind};

/// A cause is a changed method. Without one, it is a dependency, a resource or an annotation.
pub type Cause<'a> = Option<&'a MethodId>;

/// Gives the cause of a rise. A method that rose only through a changed method that it calls is not the cause.
pub fn cause_of<'a>(group: &TestGroup<'a>, counts: &CountedTest, rise: &Rise) -> Cause<'a> {
    let (change, added) = (group.change, rise.counts.increase());
    if let Region::Method(id) = &rise.region
        && counts.added_by(rise.metric, id) >= added / 2.0
    {
        return change.methods.get_key_value(id).map(|(id, _)| id);
    }
    let first = rank(change, counts, rise.metric).into_iter().next()?;
    let is_indirect = !change.indirect.causes.is_empty()
        && counts.added_elsewhere(rise.metric) > counts.added_by(rise.metric, first).max(0.0);
    (!is_indirect).then_some(first)
}

/// Gives the changed methods that a test ran, by the count that each has added.
pub fn rank<'a>(change: &'a Change, counts: &CountedTest, metric: Metric) -> Vec<&'a MethodId> {
    let ran = counts.methods().into_iter().filter_map(|id| change.methods.get_key_value(id));
    let mut ranked: Vec<_> = ran.map(|(id, changed)| (id, &changed.kind, counts.added_by(metric, id))).collect();
    let elsewhere = counts.added_elsewhere(metric);
    // The cost of a lost cache or a removed override lands in other code, and the method itself may even get cheaper.
    if ranked.iter().all(|(.., added)| *added < elsewhere) {
        for (id, kind, added) in &mut ranked {
            let shares = if **kind == ChangeKind::OverrideRemoved { 2.0 } else { change.is_changed_itself(id).into() };
            *added = added.abs() + shares * elsewhere;
        }
    }
    // A new helper has no cost of its own, since that is charged to the changed method that calls it.
    let with_callees = |id: &MethodId| {
        let region = Region::Method(id.clone());
        counts.last_run(metric).as_ref().map(|run| metric.count(&run.region(&region).work)).increase()
    };
    let key = |(id, _, added): &(&MethodId, &ChangeKind, f64)| (*added, with_callees(id), change.is_changed_itself(id));
    ranked.sort_by(|a, b| key(b).partial_cmp(&key(a)).unwrap_or(std::cmp::Ordering::Equal));
    ranked.into_iter().map(|(id, ..)| id).collect()
}
