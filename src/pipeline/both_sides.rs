//! Holds what counting and growing share: both run a JVM for each side of a change, and compare the profiles.

use crate::domain::cost::{CallProfile, CostDetails, CountedTest, Metric, Region, WatchedMethod};
use crate::domain::ids::MethodId;
use crate::domain::side::{PerSide, Side};
use crate::jvm::trace::TraceInputs;
use crate::pipeline::change::{Change, ChangeKind};
use std::collections::HashMap;

/// These are the changed methods, under the ids that each side has for them.
pub type WatchedMethods = PerSide<HashMap<MethodId, WatchedMethod>>;

pub fn watched_methods(change: &Change) -> WatchedMethods {
    let mut watched = WatchedMethods::default();
    for (id, changed) in &change.methods {
        let is_removed = changed.kind == ChangeKind::OverrideRemoved;
        let ids = PerSide { base: change.id_in_base(id).or(is_removed.then_some(id)), head: Some(id) };
        for side in Side::BOTH {
            let method = WatchedMethod { id_in_head: id.clone(), is_on_both_sides: ids.base.is_some() && !is_removed };
            watched[side].extend(ids[side].map(|own| (own.clone(), method)));
        }
    }
    watched
}

/// Sums up profiles that have all methods, under the ids of the head.
pub fn cost_details(change: &Change, sides: PerSide<TraceInputs>, profiles: PerSide<&CallProfile>) -> CostDetails {
    CostDetails::new(profiles, |side, id| {
        let id = Some(id).filter(|id| sides[side].index.is_production(id.class()))?;
        Some(if side == Side::Base { change.id_in_head(id) } else { id }.clone())
    })
}

/// Gives the changed methods that a test ran, by the count that each has added.
pub fn rank_by_added_count<'a>(change: &'a Change, counts: &CountedTest, metric: Metric) -> Vec<&'a MethodId> {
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

/// Does some work with each side's JVM, either in turn or at once.
pub fn run<J: Send, T: Send>(
    PerSide { base, head }: &mut PerSide<J>,
    in_turn: bool,
    work: impl Fn(Side, &mut J) -> T + Sync,
) -> PerSide<T> {
    if in_turn {
        return PerSide { base: work(Side::Base, base), head: work(Side::Head, head) };
    }
    std::thread::scope(|scope| {
        let on_base = scope.spawn(|| work(Side::Base, base));
        let head = work(Side::Head, head);
        PerSide { base: on_base.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), head }
    })
}
