//! Decides which of the head's tests are traced. The nearest to the change come first, and tracing stops once each
//! changed method has enough of them.

use super::PlanningInputs;
use crate::domain::ids::MethodId;
use crate::jvm::classes::SymbolNumber;
use crate::jvm::trace::{
    CoveredRanges, DuePart, PartialTrace, Trace, TraceNeeds, TraceRound, TraceUnit, UnitTrace, UntracedTests,
};
use crate::pipeline::change::{BaseTests, ChangeKind};
use crate::pipeline::metrics::Nearness;
use anyhow::Result;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// No test is left out where there are no more than this many, and the slow ones among them take no longer than this.
pub const FEW_TESTS: (usize, u64) = (300, 3_000_000_000);

/// A changed method has enough tests once this many pass through it, from this many classes. Short of that, the one
/// test that shows a slowdown may be in any class that can call the method.
const ENOUGH_TESTS: (usize, usize) = (200, 8);

/// Says how a unit relates to a method. The nearest relation sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Relation {
    /// It is among the nearest in the call graph, or it reached the method when it was last traced.
    Near,
    /// Calls may lead from it to the method, and it has never been traced.
    Possible,
    /// Calls may lead from it to the method, but they did not when it was last traced.
    Unlikely,
}

/// A target is a changed method or one of its callers, with what the tests so far have shown of it.
#[derive(Default)]
struct Target {
    is_changed: bool,
    /// Each unit has the number of its passing tests that reach the method, if there are any.
    tests: BTreeMap<usize, usize>,
    /// No passing test has run these changed instructions.
    unrun: BTreeSet<u32>,
}

impl Target {
    fn needs(&self, relation: Relation, part: &PartNeeds) -> bool {
        if !self.is_changed {
            return self.tests.is_empty() && !part.is_slow;
        }
        let has_enough = self.tests.values().sum::<usize>() >= ENOUGH_TESTS.0 && self.tests.len() >= ENOUGH_TESTS.1;
        match relation {
            // A hand-written benchmark has inputs that its author thought typical.
            Relation::Near if part.is_benchmark => true,
            _ if has_enough => false,
            Relation::Near => !part.is_slow || !self.unrun.is_empty(),
            _ if part.is_slow => false,
            Relation::Possible => true,
            Relation::Unlikely => !self.unrun.is_empty(),
        }
    }
}

/// Holds what is known of a [`DuePart`] before it is traced.
#[derive(Default)]
struct PartNeeds {
    is_slow: bool,
    is_benchmark: bool,
    /// Each target that it may reach is given by its index.
    relations: Vec<(usize, Relation)>,
    /// This is the least number of calls between it and a target.
    distance: Option<u32>,
}

#[derive(Default)]
struct ChangeNeeds {
    targets: Vec<Target>,
    /// A removed override has no symbol, so the tests that use its class count for it.
    by_symbol: HashMap<SymbolNumber, Vec<usize>>,
    parts: Vec<PartNeeds>,
}

impl TraceNeeds for ChangeNeeds {
    fn needs(&self, part: usize) -> bool {
        let part = &self.parts[part];
        self.lacks_a_test()
            || part.relations.iter().any(|(target, relation)| self.targets[*target].needs(*relation, part))
    }

    /// The change itself may be what has made the test slow.
    fn needs_stopped_test(&self, reach: &HashSet<SymbolNumber>, is_last_chance: bool) -> bool {
        let mut reached = reach.iter().filter_map(|symbol| self.by_symbol.get(symbol)).flatten();
        reached.any(|target| self.targets[*target].is_changed) || is_last_chance && self.lacks_a_test()
    }

    fn note(&mut self, unit: usize, trace: &UnitTrace) {
        let passing = trace.tests.iter().filter(|test| test.outcome.profile().is_some());
        let mut tests = HashMap::<usize, usize>::new();
        for own in passing.filter_map(|test| test.reach.as_ref()) {
            let reached =
                own.all().chain(trace.fixtures.all()).filter_map(|symbol| self.by_symbol.get(&symbol)).flatten();
            HashSet::<_>::from_iter(reached).into_iter().for_each(|target| *tests.entry(*target).or_default() += 1);
            for CoveredRanges(method, ranges, _) in own.covered.iter().chain(&trace.fixtures.covered) {
                let has_run = |step: &u32| ranges.chunks_exact(2).any(|range| (range[0]..range[1]).contains(step));
                for target in self.by_symbol.get(method).into_iter().flatten() {
                    self.targets[*target].unrun.retain(|step| !has_run(step));
                }
            }
        }
        tests.into_iter().for_each(|(target, count)| _ = self.targets[target].tests.insert(unit, count));
    }
}

/// Traces the tests that the change needs, and says which were left untraced.
pub fn trace(inputs: &PlanningInputs) -> Result<(Trace, UntracedTests)> {
    let PlanningInputs { head, change, .. } = *inputs;
    let base_tests = BaseTests::for_change(change, head.project)?;
    // An edited test is compared with its earlier version, however slow it is.
    let is_edited = |unit: &TraceUnit| base_tests.differ(head.index, unit.module, &unit.members);
    let partial = PartialTrace::load(head, &change.base.out, is_edited)?;
    let slow_nanos: u64 = partial.parts.iter().filter(|part| part.is_slow).map(|part| part.earlier_nanos).sum();
    if partial.due_tests() <= FEW_TESTS.0 && slow_nanos <= FEW_TESTS.1 {
        return Ok((partial.trace_all()?, UntracedTests::default()));
    }
    let units = partial.units();
    let needs = ChangeNeeds::new(inputs, &units, &partial.parts)?;
    let rounds = needs.rounds(&units, &partial.parts);
    partial.trace_needed(&rounds, needs)
}

impl ChangeNeeds {
    /// Tells whether some changed method has no passing test yet.
    fn lacks_a_test(&self) -> bool {
        self.targets.iter().any(|target| target.is_changed && target.tests.is_empty())
    }

    fn new(inputs: &PlanningInputs, units: &[&TraceUnit], parts: &[DuePart]) -> Result<ChangeNeeds> {
        let PlanningInputs { head, change, test_filter, .. } = *inputs;
        let nearness = Nearness::new(head.project, head.index, units)?;
        let changed: Vec<_> = change.methods.keys().filter(|id| test_filter.is_in_packages(id)).collect();
        let is_edited =
            |id: &&&MethodId| !matches!(change.methods[**id].kind, ChangeKind::Reads(_) | ChangeKind::Added);
        let mut callers: BTreeSet<_> =
            changed.par_iter().filter(is_edited).flat_map_iter(|id| nearness.direct_callers(id)).collect();
        callers.retain(|id| !change.methods.contains_key(id));
        let is_removed =
            |id: &MethodId| change.methods.get(id).is_some_and(|one| one.kind == ChangeKind::OverrideRemoved);
        let units_of = |id| if is_removed(id) { nearness.constructing_units(id) } else { nearness.units(id) };
        let of_changed = changed.par_iter().map(|id| (*id, units_of(id)));
        let at_distance_2 = |id| nearness.nearest_units(id).into_iter().map(|unit| (unit, 2)).collect();
        let all: Vec<(&MethodId, Vec<_>)> =
            of_changed.chain(callers.par_iter().map(|id| (id, at_distance_2(id)))).collect();

        let new_part = |part: &DuePart| PartNeeds {
            is_slow: part.is_slow,
            is_benchmark: units[part.unit].kind.is_benchmark(),
            ..Default::default()
        };
        let mut needs = ChangeNeeds { parts: parts.iter().map(new_part).collect(), ..Default::default() };
        for (method, distances) in all {
            let unrun = change.changed_instructions(method).collect();
            let target = Target { is_changed: change.methods.contains_key(method), unrun, ..Default::default() };
            let symbol = head.index.number(if is_removed(method) { method.class() } else { method });
            needs.add_target(target, symbol, &distances, parts);
        }
        // A library may call a method back, and then only a mention of its class leads to it.
        let referring: HashSet<_> = changed.iter().flat_map(|id| nearness.referring_units(id)).collect();
        for (_, own) in parts.iter().zip(&mut needs.parts).filter(|(part, _)| referring.contains(&part.unit)) {
            own.distance.get_or_insert(0);
        }
        Ok(needs)
    }

    /// Adds a target. The distances are those of the units that may call it, with the nearest first.
    fn add_target(
        &mut self,
        target: Target,
        symbol: Option<SymbolNumber>,
        distances: &[(usize, u32)],
        parts: &[DuePart],
    ) {
        let (number, by_unit) = (self.targets.len(), HashMap::<_, _>::from_iter(distances.iter().copied()));
        for (part, own) in parts.iter().zip(&mut self.parts) {
            let distance = by_unit.get(&part.unit).copied();
            let relation = match distance {
                _ if symbol.is_some_and(|symbol| part.earlier_reach.contains(&symbol)) => Relation::Near,
                Some(distance) if distance <= distances[0].1 + 1 && !part.is_slow => Relation::Near,
                Some(_) if part.earlier_reach.is_empty() => Relation::Possible,
                Some(_) => Relation::Unlikely,
                None => continue,
            };
            own.relations.push((number, relation));
            own.distance = own.distance.into_iter().chain(distance).min();
        }
        symbol.into_iter().for_each(|symbol| self.by_symbol.entry(symbol).or_default().push(number));
        self.targets.push(target);
    }

    /// Puts the parts into rounds. Within a round the nearest module comes first, since each has JVMs of its own.
    fn rounds(&self, units: &[&TraceUnit], parts: &[DuePart]) -> Vec<TraceRound> {
        let round_of = |part: &PartNeeds| match part.relations.iter().map(|(_, relation)| *relation).min() {
            Some(Relation::Near) if part.is_slow => 2,
            Some(Relation::Near) => 0,
            Some(_) if !part.is_slow => 1,
            _ => 3,
        };
        let descriptions = [
            "near the change",
            "further from the change",
            "with slow tests, for changed code that no quick test has run",
            "for changed methods that no test has reached yet",
        ];
        let round = |(number, description)| {
            let mut own: Vec<_> = (0..parts.len()).filter(|part| round_of(&self.parts[*part]) == number).collect();
            own.sort_by_key(|part| (parts[*part].is_slow, self.parts[*part].distance.unwrap_or(u32::MAX)));
            let (group, mut places) = (|part: &usize| units[parts[*part].unit], HashMap::new());
            for (place, unit) in own.iter().map(group).enumerate() {
                places.entry((unit.module, unit.kind)).or_insert(place);
            }
            own.sort_by_key(|part| places[&(group(part).module, group(part).kind)]);
            TraceRound { parts: own, description }
        };
        descriptions.into_iter().enumerate().map(round).collect()
    }
}
