//! Finds where a test's new cost went, and says so in words.

use super::work::KINDS;
use super::{CallProfile, CallTree, Metric, Work};
use crate::domain::ids::MethodId;
use crate::domain::side::{PerSide, Side};
use std::collections::BTreeMap;

const MOST_SENTENCES: usize = 3;

/// A method is mentioned only if it has this share of the new cost.
const LEAST_SHARE: f64 = 0.15;

/// Says where a test's work is done on both sides.
pub struct CostDetails {
    /// Work in the JDK or a library is charged to the production method that called it.
    methods: BTreeMap<MethodId, MethodCost>,
    pub tree: CallTree,
}

#[derive(Default)]
struct MethodCost {
    total: PerSide<CallsAndWork>,
    /// These are the methods outside the production code that it calls.
    library_calls: BTreeMap<MethodId, PerSide<CallsAndWork>>,
}

#[derive(Clone, Copy, Default)]
struct CallsAndWork {
    calls: u64,
    work: Work,
}

impl CostDetails {
    /// Sums up profiles that have all methods. `id_in_head` gives nothing for a method outside the production code.
    pub fn new(profiles: PerSide<&CallProfile>, id_in_head: impl Fn(Side, &MethodId) -> Option<MethodId>) -> Self {
        let mut methods = BTreeMap::<_, MethodCost>::new();
        for side in Side::BOTH {
            let (profile, paths) = (profiles[side], profiles[side].paths());
            let production: Vec<_> = paths.iter().map(|path| id_in_head(side, &path.method)).collect();
            for (index, path) in paths.iter().enumerate() {
                let outwards = || profile.outwards_from(index);
                let Some(owner) = outwards().find_map(|index| production[index].clone()) else { continue };
                let cost = methods.entry(owner).or_default();
                cost.total[side].work += path.work;
                match outwards().take_while(|index| production[*index].is_none()).last() {
                    None => cost.total[side].calls += path.calls,
                    Some(called) => {
                        let library = &mut cost.library_calls.entry(paths[called].method.clone()).or_default()[side];
                        library.work += path.work;
                        library.calls += if called == index { path.calls } else { 0 };
                    }
                }
            }
        }
        CostDetails { methods, tree: CallTree::new(profiles, id_in_head) }
    }

    /// Gives the methods whose count has risen, each with the rise, and the largest first.
    pub fn risen(&self, metric: Metric) -> Vec<(&MethodId, f64)> {
        let mut risen: Vec<_> = self.methods.iter().map(|(id, cost)| (id, added(metric, cost.total))).collect();
        risen.retain(|(_, added)| *added > 0.0);
        risen.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        risen
    }

    /// Gives a sentence for each of the methods that have most of the new cost.
    pub fn explain(&self, metric: Metric) -> Vec<String> {
        let risen = self.risen(metric);
        let all: f64 = risen.iter().map(|(_, added)| added).sum();
        let largest = risen.iter().enumerate().filter(|(rank, (_, added))| *rank == 0 || *added >= LEAST_SHARE * all);
        let sentence = |(_, (id, added)): (usize, &(&MethodId, f64))| {
            format!(
                "{:.0}% of the new cost: {} {}",
                100.0 * added / all,
                id.short_name(),
                self.methods[*id].describe(metric)
            )
        };
        largest.take(MOST_SENTENCES).map(sentence).collect()
    }
}

impl MethodCost {
    /// Says what the method does more of, ready to follow its name.
    fn describe(&self, metric: Metric) -> String {
        let (calls, all) = (self.total.map(|side| side.calls as f64), added(metric, self.total));
        let per_call = |counts: PerSide<f64>| PerSide::from_fn(|side| counts[side] / calls[side].max(1.0));
        let cost = per_call(self.total.map(|side| metric.count(&side.work)));
        if calls.base > 0.0 && cost.increase() * calls.head < all / 2.0 {
            return format!("now runs {}, up from {}", with_noun(calls.head, "time"), rounded(calls.base));
        }
        let counts = |kind: usize| self.total.map(|side| (KINDS[kind].count)(&side.work) as f64);
        let weighted = |kind: &usize| KINDS[*kind].weight * counts(*kind).increase();
        let largest = (0..KINDS.len()).max_by(|a, b| weighted(a).total_cmp(&weighted(b))).unwrap_or(0);
        let kind = if metric == Metric::Allocation { 1 } else { largest };
        let (PerSide { base, head }, (verb, noun)) = (per_call(counts(kind)), KINDS[kind].words);
        let before = if calls.base > 0.0 { format!(", up from {}", rounded(base)) } else { String::new() };
        let library = self.library_calls.iter().map(|(id, cost)| (id, added(metric, *cost)));
        let library = library.filter(|(_, added)| *added > all / 2.0).max_by(|(_, a), (_, b)| a.total_cmp(b));
        let place = library.map_or(String::new(), |(id, _)| format!(", mostly in {}", id.short_name()));
        format!("now {verb} {} per call{before}{place}", with_noun(head, noun))
    }
}

fn added(metric: Metric, cost: PerSide<CallsAndWork>) -> f64 {
    cost.map(|side| metric.count(&side.work)).increase()
}

fn rounded(count: f64) -> String {
    if count < 10.0 { ((100.0 * count).round() / 100.0).to_string() } else { format!("{count:.0}") }
}

fn with_noun(count: f64, noun: &str) -> String {
    let count = rounded(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
