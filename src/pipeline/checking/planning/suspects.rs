//! Ranks the methods that may have caused a test's regression, by the cost that each has added.

use super::execution_counts::CallsAndInstructions;
use super::test_group::{ComparableTest, TestGroup};
use crate::domain::comparison::Suspect;
use crate::domain::cost::{CostDetails, CountedTest, Metric, Region};
use crate::domain::ids::MethodId;
use crate::jvm::project::Project;
use crate::pipeline::both_sides;
use std::collections::HashSet;

const MOST_CHANGED_SUSPECTS: usize = 7;
const MOST_UNCHANGED_SUSPECTS: usize = 3;

/// Gives the changed methods that a test depends on, and the unchanged methods whose cost grew the most. The methods
/// that a benchmark was picked for come first.
pub fn rank(
    group: &TestGroup,
    project: &Project,
    member: usize,
    (metric, picked_for): (Metric, &[&MethodId]),
    counts: Option<&CountedTest>,
    details: Option<&CostDetails>,
) -> Vec<Suspect> {
    let (change, ComparableTest { traces, traced, .. }) = (group.change, &group.members[member]);
    let reached: Vec<_> = group.sides.head.index.methods_among(&traces.head.reach).map(|(_, id)| id).collect();
    // An inline function's instructions are counted as its callers', which changed only through it.
    let inlined = reached.iter().flat_map(|id| change.inlining.by_method(id));
    let mut changed: Vec<_> = inlined.chain(change.inlining.by_test(&traces.head.id)).collect();
    changed.extend(counts.iter().flat_map(|counts| both_sides::rank_by_added_count(change, counts, metric)));
    let by_trace = traced.by_added_instructions();
    changed.extend(by_trace.iter().map(|(id, _)| *id).chain(reached));
    let mut seen = HashSet::new();
    changed.retain(|id| change.methods.contains_key(*id) && seen.insert(*id));
    // A method that only reads a changed field is cleared by its counts.
    let is_cleared = |id: &MethodId| {
        let has_no_new_cost = counts.is_some_and(|counts| counts.added_by(metric, id) <= 0.0);
        has_no_new_cost && !change.is_changed_itself(id) && !picked_for.contains(&id)
    };
    changed.retain(|id| !is_cleared(id));
    changed.sort_by_key(|id| !picked_for.contains(id));
    changed.truncate(MOST_CHANGED_SUSPECTS);

    let grown = details.map_or(by_trace, |details| details.risen(metric)).into_iter();
    // Where a library has changed, its callers' own instructions have not.
    let unchanged = grown.filter(|(id, added)| *added > 0.0 || change.indirect.includes(id)).map(|(id, _)| id);
    let unchanged: Vec<_> =
        unchanged.filter(|id| !change.methods.contains_key(*id)).take(MOST_UNCHANGED_SUSPECTS).collect();
    let is_indirect = !picked_for.iter().any(|id| change.methods.contains_key(*id));
    let ranked = if is_indirect { [unchanged, changed] } else { [changed, unchanged] }.concat();

    let describe = |method: &MethodId| {
        let CallsAndInstructions { calls, instructions } = traced.methods.get(method).copied().unwrap_or_default();
        let (file, line) = change.position(project, method);
        let run = counts.filter(|counts| counts.methods().contains(method));
        let region = Region::Method(method.clone());
        let work = run.map(|counts| counts.last_run(metric).as_ref().map(|run| run.region(&region).work));
        let change = change.methods.get(method).map(|changed| changed.kind.to_string());
        let cost = work.map(|work| work.map(|work| work.cost().round()));
        Suspect { method: method.clone(), file, line, change, calls, instructions, cost }
    };
    ranked.into_iter().map(describe).collect()
}
