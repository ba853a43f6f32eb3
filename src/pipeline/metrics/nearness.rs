//! Finds how many calls lie between a production method and each unit of tests. Reflection and callbacks from libraries
//! are not seen, so a unit without a distance may reach the method all the same.

use super::call_graph;
use super::compiled::CompiledProgram;
use crate::domain::ids::{MethodId, top_level};
use crate::jvm::classes::ClassIndex;
use crate::jvm::project::Project;
use crate::jvm::trace::TraceUnit;
use anyhow::Result;
use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

/// Holds the call graph in reverse, and knows the units by their indexes.
pub struct Nearness {
    program: CompiledProgram,
    /// Each node of the call graph has its callers here.
    callers: Vec<Vec<usize>>,
    /// Each class has the units that hold it, or that inherit its methods.
    units_of_class: Vec<Vec<usize>>,
    /// Each top-level class has the units that refer to it, or to a class in it.
    units_that_refer: HashMap<String, BTreeSet<usize>>,
}

impl Nearness {
    pub fn new(project: &Project, index: &ClassIndex, units: &[&TraceUnit]) -> Result<Nearness> {
        let program = CompiledProgram::read(project, index)?;
        let calls = call_graph::build(&program, true);
        let mut callers = vec![Vec::new(); calls.len()];
        for (caller, callees) in calls.iter().enumerate() {
            callees.iter().for_each(|callee| callers[*callee].push(caller));
        }
        let (mut units_of_class, mut units_that_refer) = (vec![Vec::new(); program.classes.len()], HashMap::new());
        for (number, unit) in units.iter().enumerate() {
            let own = unit.members.iter().filter_map(|name| program.find(name, unit.module));
            let with_inherited: BTreeSet<_> = own.flat_map(|class| &program.classes[class].hierarchy).collect();
            let test_code = with_inherited.into_iter().filter(|class| !program.classes[**class].is_production);
            test_code.for_each(|class| units_of_class[*class].push(number));
            for class in index.referred_to(unit.module, &unit.members) {
                let known: &mut BTreeSet<_> = units_that_refer.entry(top_level(index.name(class)).into()).or_default();
                known.insert(number);
            }
        }
        Ok(Nearness { program, callers, units_of_class, units_that_refer })
    }

    /// Gives the units that may call a method, each with its distance, and the nearest first. If no calls lead to the
    /// method, it gives the units that refer to its class.
    pub fn units(&self, method: &MethodId) -> Vec<(usize, u32)> {
        self.units_calling_any(method, self.node(method))
    }

    /// Gives the same for the constructors of a method's class. The method itself need not exist.
    pub fn constructing_units(&self, method: &MethodId) -> Vec<(usize, u32)> {
        let is_constructor = |node: &usize| {
            let id = self.program.id(&self.program.methods[*node]);
            id.class() == method.class() && id.signature().starts_with("<init>(")
        };
        self.units_calling_any(method, (0..self.program.methods.len()).filter(is_constructor).collect())
    }

    fn units_calling_any(&self, method: &MethodId, nodes: Vec<usize>) -> Vec<(usize, u32)> {
        let found: Vec<_> = self.calling_units(nodes).collect();
        if found.is_empty() { self.referring_units(method).map(|unit| (unit, 1)).collect() } else { found }
    }

    /// Gives the units that refer to a method's top-level class.
    pub fn referring_units(&self, method: &MethodId) -> impl Iterator<Item = usize> {
        self.units_that_refer.get(top_level(method.class())).into_iter().flatten().copied()
    }

    /// Gives the units from which the fewest calls lead to a method.
    pub fn nearest_units(&self, method: &MethodId) -> Vec<usize> {
        let mut least = None;
        let nearest = self
            .calling_units(self.node(method))
            .take_while(|(_, distance)| *least.get_or_insert(*distance) == *distance);
        nearest.map(|(unit, _)| unit).collect()
    }

    /// Gives the production methods that may call this one directly.
    pub fn direct_callers(&self, method: &MethodId) -> Vec<MethodId> {
        let near = self.methods_by_distance(self.node(method)).take_while(|(_, distance)| *distance <= 1);
        let callers = near.filter(|(_, distance)| *distance == 1).map(|(caller, _)| &self.program.methods[caller]);
        callers.filter(|one| self.program.classes[one.class].is_production).map(|one| self.program.id(one)).collect()
    }

    fn calling_units(&self, nodes: Vec<usize>) -> impl Iterator<Item = (usize, u32)> {
        let with_distance = |(caller, distance): (usize, u32)| {
            self.units_of_class[self.program.methods[caller].class].iter().map(move |unit| (*unit, distance))
        };
        let mut seen = HashSet::new();
        self.methods_by_distance(nodes).flat_map(with_distance).filter(move |(unit, _)| seen.insert(*unit))
    }

    /// Gives these methods themselves and all that may call them, with the nearest first.
    fn methods_by_distance(&self, nodes: Vec<usize>) -> impl Iterator<Item = (usize, u32)> {
        by_distance(&self.callers, self.program.methods.len(), nodes)
    }

    /// Gives a method's node in the call graph, if it has one.
    fn node(&self, method: &MethodId) -> Vec<usize> {
        let class = self.program.find(method.class(), 0).map(|class| &self.program.classes[class]);
        class.and_then(|class| self.program.declared(class, method.signature())).into_iter().collect()
    }
}

/// Searches a graph by breadth, and gives each node below `counted` with its distance. A step onto any other node is
/// free, since such a node only stands for a virtual call.
fn by_distance(edges: &[Vec<usize>], counted: usize, start: Vec<usize>) -> impl Iterator<Item = (usize, u32)> {
    let (mut queue, mut seen) =
        (VecDeque::from_iter(start.iter().map(|node| (*node, 0))), HashSet::<usize>::from_iter(start));
    let all = std::iter::from_fn(move || {
        let (node, distance) = queue.pop_front()?;
        for next in edges[node].iter().copied().filter(|next| seen.insert(*next)) {
            if next < counted { queue.push_back((next, distance + 1)) } else { queue.push_front((next, distance)) }
        }
        Some((node, distance))
    });
    all.filter(move |(node, _)| *node < counted)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;

    proptest::proptest! {
        #![proptest_config(crate::system::damaged_input::seeded())]

        #[test]
        fn distances_are_those_of_relaxing_every_edge_again_and_again(edges in vec(vec(0..12usize, 0..3), 12)) {
            let mut expected = [None; 12];
            expected[0] = Some(0);
            for from in (0..12 * 12).map(|step| step % 12) {
                for to in &edges[from] {
                    let through = expected[from].map(|distance| distance + u32::from(*to < 8));
                    expected[*to] = expected[*to].into_iter().chain(through).min();
                }
            }
            let found: Vec<_> = by_distance(&edges, 8, vec![0]).collect();
            proptest::prop_assert!(found.is_sorted_by_key(|(_, distance)| *distance));
            let expected = (0..8).filter_map(|node| Some((node, expected[node]?)));
            proptest::prop_assert_eq!(BTreeSet::from_iter(found), BTreeSet::from_iter(expected));
        }
    }
}
