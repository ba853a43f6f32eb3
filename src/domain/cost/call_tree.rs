//! Joins the profiles of both sides into one tree of calls, from which flame graphs are drawn.

use super::{CallProfile, Metric};
use crate::domain::ids::MethodId;
use crate::domain::side::{PerSide, Side};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};

/// A stored tree has at most this many frames. The work of any other is added to its caller.
const MOST_FRAMES: usize = 500;

/// A frame is stored only if it has this share of the cost, of the bytes, or of what either has gained.
const LEAST_SHARE: f64 = 0.002;

const MOST_PATHS: usize = 3;

/// A path is left out if the first has grown more than this many times as much.
const MOST_RATIO_OF_PATHS: u64 = 1000;

/// A path in words has at most this many methods at its start, and this many at its end.
const SHOWN_OF_A_PATH: (usize, usize) = (2, 4);

/// Holds the call paths of a test on both sides. Each frame comes after its caller.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CallTree(Vec<Frame>);

/// Holds a method's own work, when it is reached by one chain of callers.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Frame {
    /// This is the index of the caller's frame. A method that the test calls has none.
    caller: Option<usize>,
    /// Overloads have one name, such as `java.lang.String.indexOf`.
    name: String,
    cost: PerSide<u64>,
    bytes: PerSide<u64>,
    #[serde(skip)]
    is_production: bool,
}

/// Holds the count of one chain of production methods. It may end in a method of the JDK or a library, and then includes
/// all that this calls.
#[derive(Clone, Serialize, Deserialize)]
pub struct GrownPath {
    pub methods: Vec<String>,
    pub before: u64,
    pub after: u64,
}

impl Frame {
    fn count(&self, metric: Metric) -> PerSide<u64> {
        if metric == Metric::Allocation { self.bytes } else { self.cost }
    }
}

impl CallTree {
    /// Joins profiles that have all methods. `id_in_head` gives nothing for a method outside the production code.
    pub fn new(profiles: PerSide<&CallProfile>, id_in_head: impl Fn(Side, &MethodId) -> Option<MethodId>) -> CallTree {
        let (mut frames, mut indexes) = (Vec::<Frame>::new(), HashMap::new());
        for side in Side::BOTH {
            // The profile's root has no method, and so no frame.
            let mut of_path = vec![None];
            for path in &profiles[side].paths()[1..] {
                let (caller, own) = (path.caller.and_then(|caller| of_path[caller]), id_in_head(side, &path.method));
                let id = own.as_ref().unwrap_or(&path.method);
                let name = format!("{}.{}", id.class(), id.name());
                let index = *indexes.entry((caller, name.clone())).or_insert_with(|| {
                    frames.push(Frame { caller, name, is_production: own.is_some(), ..Default::default() });
                    frames.len() - 1
                });
                frames[index].cost[side] += path.work.cost().round() as u64;
                frames[index].bytes[side] += path.work.allocated_bytes;
                of_path.push(Some(index));
            }
        }
        CallTree(frames)
    }

    /// Gives the paths whose count has grown most, with the largest growth first.
    pub fn grown_paths(&self, metric: Metric) -> Vec<GrownPath> {
        let is_production = |index: &usize| self.0[*index].is_production;
        let ends_a_path = |index: &usize| is_production(index) || self.0[*index].caller.iter().all(is_production);
        let mut counts = BTreeMap::<_, PerSide<u64>>::new();
        for (index, frame) in self.0.iter().enumerate() {
            let sum = counts.entry(self.outwards_from(index).find(ends_a_path).unwrap_or(index)).or_default();
            Side::BOTH.into_iter().for_each(|side| sum[side] += frame.count(metric)[side]);
        }
        let mut grown = Vec::from_iter(counts.into_iter().filter(|(_, count)| count.head > count.base));
        grown.sort_by_key(|(_, count)| std::cmp::Reverse(count.head - count.base));
        let least = grown.first().map_or(0, |(_, count)| (count.head - count.base) / MOST_RATIO_OF_PATHS);
        grown.retain(|(_, count)| count.head - count.base >= least);
        let path = |(end, count): (usize, PerSide<u64>)| {
            let shown = self.outwards_from(end).filter(|index| *index == end || is_production(index));
            let mut methods = Vec::from_iter(shown.map(|index| self.0[index].name.clone()));
            methods.reverse();
            methods.dedup();
            GrownPath { methods, before: count.base, after: count.head }
        };
        grown.into_iter().take(MOST_PATHS).map(path).collect()
    }

    /// Gives the tree with only the frames that are wide enough to see, or that have gained much. No work is lost.
    pub fn pruned(&self) -> CallTree {
        let mut shares = vec![0.0; self.0.len()];
        let measures: [fn(PerSide<u64>) -> u64; 2] = [|n| n.base.max(n.head), |n| n.head.saturating_sub(n.base)];
        for (metric, measure) in [Metric::Time, Metric::Allocation].into_iter().flat_map(|m| measures.map(|f| (m, f))) {
            let mut sums = Vec::from_iter(self.0.iter().map(|frame| measure(frame.count(metric)) as f64));
            let total = sums.iter().sum::<f64>().max(1.0);
            for (index, frame) in self.0.iter().enumerate().rev() {
                let sum = sums[index];
                frame.caller.into_iter().for_each(|caller| sums[caller] += sum);
                shares[index] = f64::max(shares[index], sum / total);
            }
        }
        // A caller's share is never below its callee's, and the sort keeps it first among equals.
        let mut kept = Vec::from_iter((0..self.0.len()).filter(|index| shares[*index] >= LEAST_SHARE));
        kept.sort_by(|a, b| shares[*b].total_cmp(&shares[*a]));
        kept.truncate(MOST_FRAMES);
        kept.sort_unstable();
        let (mut frames, mut new_index) = (Vec::<Frame>::new(), Vec::new());
        for (index, frame) in self.0.iter().enumerate() {
            let caller = frame.caller.map(|caller| new_index[caller]);
            match caller.filter(|_| kept.binary_search(&index).is_err()) {
                Some(caller) => {
                    for side in Side::BOTH {
                        let sum: &mut Frame = &mut frames[caller];
                        sum.cost[side] += frame.cost[side];
                        sum.bytes[side] += frame.bytes[side];
                    }
                    new_index.push(caller);
                }
                None => {
                    new_index.push(frames.len());
                    frames.push(Frame { caller, ..frame.clone() });
                }
            }
        }
        CallTree(frames)
    }

    /// Gives each stack as its names from the outside in, with its own count. Stacks without any are left out.
    pub fn stacks(&self, metric: Metric) -> impl Iterator<Item = (Vec<&str>, PerSide<u64>)> {
        let counted = self.0.iter().enumerate().filter(move |(_, frame)| frame.count(metric) != PerSide::default());
        counted.map(move |(index, frame)| {
            let mut names = Vec::from_iter(self.outwards_from(index).map(|index| self.0[index].name.as_str()));
            names.reverse();
            (names, frame.count(metric))
        })
    }

    /// Gives the indexes of a frame and of its callers. It ends even in a tree from a file that was edited.
    fn outwards_from(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |index| self.0[*index].caller.filter(|caller| caller < index))
    }
}

impl GrownPath {
    /// Gives the methods without their packages, as in `Parser.parse → new Token`. The middle of a long path is left out.
    pub fn chain(&self) -> String {
        let short = |name: &String| {
            let (class, method) = name.rsplit_once('.').unwrap_or_default();
            MethodId::new(class, method, &"").short_name()
        };
        let (mut names, (first, last)) = (Vec::from_iter(self.methods.iter().map(short)), SHOWN_OF_A_PATH);
        if names.len() > first + last + 1 {
            names.splice(first..names.len() - last, ["…".to_owned()]);
        }
        names.join(" → ")
    }

    /// Gives the counts, as in `cost 10 → 400`.
    pub fn counts(&self, metric: &Metric) -> String {
        format!("{} {} → {}", if *metric == Metric::Allocation { "bytes" } else { "cost" }, self.before, self.after)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// Joins two profiles, each given as paths with a caller, a method and instructions. Production code is in `p`.
    fn tree(sides: [&[(usize, String, u64)]; 2]) -> CallTree {
        let [base, head] = sides.map(|paths| {
            let path = |(caller, method, instructions): &(usize, String, u64)| {
                json!({"caller": caller, "method": method, "calls": 1, "work": {"instructions": instructions}})
            };
            let root = json!({"caller": null, "method": "", "calls": 0, "work": {}});
            serde_json::from_value::<CallProfile>([root].into_iter().chain(paths.iter().map(path)).collect()).unwrap()
        });
        CallTree::new(PerSide { base: &base, head: &head }, |_, id| id.starts_with("p.").then(|| id.clone()))
    }

    #[test]
    fn a_grown_path_ends_at_the_first_library_method_and_has_all_work_below_that() {
        let paths = |all: &[(usize, &str, u64)]| Vec::from_iter(all.iter().map(|(a, b, c)| (*a, b.to_string(), *c)));
        let base = paths(&[(0, "p.A#run()V", 10), (1, "p.B#<init>()V", 50), (1, "p.A#old()V", 90)]);
        let head = paths(&[
            (0, "p.A#run()V", 11),
            (1, "java.util.List#sort()V", 100),
            (2, "java.util.TimSort#sort()V", 300),
            (3, "p.A#compare(II)I", 200),
            (1, "p.B#<init>()V", 55),
        ]);
        let grown = tree([&base, &head]).grown_paths(Metric::Time);
        assert_eq!(
            Vec::from_iter(grown.iter().map(|path| format!("{}: {}", path.chain(), path.counts(&Metric::Time)))),
            ["A.run → List.sort: cost 0 → 400", "A.run → A.compare: cost 0 → 200", "A.run → new B: cost 50 → 55"]
        );
    }

    proptest::proptest! {
        #![proptest_config(crate::system::damaged_input::seeded())]

        #[test]
        fn pruning_loses_no_work_and_invents_no_stack(
            drawn in proptest::collection::vec((0..1000usize, 0..4u8, 0..6u32, 0..6u32), 1..60),
        ) {
            let side = |power: fn(&(usize, u8, u32, u32)) -> u32| {
                let path = |(index, one): (usize, &(usize, u8, u32, u32))| {
                    (one.0 % (index + 1), format!("p.A#m{}()V", one.1), 10u64.pow(power(one)))
                };
                Vec::from_iter(drawn.iter().enumerate().map(path))
            };
            let whole = tree([&side(|one| one.2), &side(|one| one.3)]);
            let below = |tree: &CallTree, start: &[&str]| {
                let stacks = tree.stacks(Metric::Time).filter(|(names, _)| names.starts_with(start));
                stacks.fold([0, 0], |[base, head], (_, count)| [base + count.base, head + count.head])
            };
            let pruned = whole.pruned();
            for start in pruned.stacks(Metric::Time).map(|(names, _)| names).chain([Vec::new()]) {
                proptest::prop_assert_eq!(below(&pruned, &start), below(&whole, &start));
            }
        }
    }
}
