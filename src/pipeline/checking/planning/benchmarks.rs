//! Puts the picks of all test groups into one order, and describes each as a benchmark of the plan.

use super::changed_items::ChangedItems;
use super::growing::{self, GrownTests};
use super::picking::{self, PickedBenchmark};
use super::test_group::TestGroup;
use super::{PlanningInputs, rises, suspects};
use crate::domain::benchmark::Benchmark;
use crate::domain::comparison::CountedCost;
use crate::domain::cost::{CostDetails, Metric, Region};
use crate::domain::growth::GrowthReport;
use crate::domain::selector::single_picks;
use crate::domain::side::{PerSide, Side};
use crate::jvm::codegen::generated::PickSource;
use crate::jvm::codegen::name::benchmark_name;
use crate::jvm::trace;
use crate::pipeline::checking::compiler_directives;
use crate::pipeline::checking::measuring::BenchmarkPair;
use crate::pipeline::checking::plan::{CheckPlan, PickedTest, PlannedBenchmark, Purpose, TestVersion};
use crate::pipeline::verdicts::check_report::{MethodGrowth, TestCost};
use crate::settings::CheckOptions;
use anyhow::Result;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Instant;

/// Holds a pick on its way into the plan.
struct GroupPick<'a> {
    /// This is the index of its group.
    group: usize,
    pick: PickedBenchmark<'a>,
    /// A single test of a bundle has the bundle's index here.
    waits_for: Option<usize>,
}

/// Picks benchmarks in a group, and notes what the group shows. It gives the picks, and their tests' cost by method.
pub fn pick_in_group<'a>(
    options: &CheckOptions,
    group: &mut TestGroup<'a>,
    plan: &mut CheckPlan,
    items: &mut ChangedItems,
) -> Result<GroupPicks<'a>> {
    let (rises, start) = (rises::find_rises(group, options), Instant::now());
    let grown = growing::grow(group, options)?;
    plan.seconds.growing += start.elapsed().as_secs_f64();
    let picks = picking::pick_benchmarks(group, &rises, &grown, options)?;
    let may_explain = |member: &usize| group.counts(*member).is_some_and(|counts| counts.differs());
    let (of_first_calls, others): (Vec<_>, Vec<_>) =
        picks.iter().filter(|pick| pick.grown.is_none()).partition(|pick| is_first_call(pick));
    let members: BTreeSet<_> = others.iter().flat_map(|pick| pick.members.clone()).filter(may_explain).collect();
    let later = group.counter.cost_details(members.into_iter())?;
    let mut details: BTreeMap<_, _> = later.into_iter().map(|(member, one)| ((member, false), one)).collect();
    for member in of_first_calls.iter().filter(|pick| !pick.is_second_choice).map(|pick| pick.members[0]) {
        details.extend(group.counter.cost_details_of_first_call(member)?.map(|one| ((member, true), one)));
    }
    group.counter.stop();
    plan.one_sided_tests.extend(group.find_broken_benchmarks()?);
    plan.costs.extend(group.counted().map(|(member, counts)| TestCost::new(&group.pool.test(member).id, 1, counts)));
    add_growth(group, &grown, plan);
    items.add_group(group, &rises, options);
    items.add_growth(group, &grown, options);
    Ok(GroupPicks { picks, details })
}

/// Adds how each changed method's cost grows, and the cost of the whole call on those inputs and on those that rose.
fn add_growth(group: &TestGroup, grown: &GrownTests, plan: &mut CheckPlan) {
    let mut costs = BTreeMap::new();
    for (method, series) in grown.furthest_by_method() {
        let (test, size) = (group.pool.test(series.test).id.clone(), series.largest_size());
        let report = GrowthReport::new(series, &Region::Method(method.clone()), size);
        plan.growth.push(MethodGrowth { method: method.clone(), test, report });
        costs.insert((series.test, size), series.at_largest_size());
    }
    costs.extend(grown.rises.iter().map(|found| ((found.member, found.report.input.size), &*found.counts)));
    plan.costs.extend(
        costs.into_iter().map(|((member, size), counts)| TestCost::new(&group.pool.test(member).id, size, counts)),
    );
}

/// Holds the picks of one group.
pub struct GroupPicks<'a> {
    picks: Vec<PickedBenchmark<'a>>,
    /// A key is a member of the group, and whether the details are those of its first call.
    details: BTreeMap<(usize, bool), CostDetails>,
}

fn is_first_call(pick: &PickedBenchmark) -> bool {
    pick.method_timing.as_ref().is_some_and(|timing| timing.metric == Metric::FirstCall)
}

/// Adds the picks of each group to the plan. It gives the sources that call the base's version of a test, and those
/// that call the head's.
pub fn add_to_plan<'a>(
    inputs: &PlanningInputs,
    mut groups: Vec<(TestGroup<'a>, GroupPicks<'a>)>,
    plan: &mut CheckPlan,
) -> Result<PerSide<Vec<PickSource<'a>>>> {
    let mut picks = Vec::new();
    for (group, (_, picked)) in groups.iter_mut().enumerate() {
        picks.extend(picked.picks.drain(..).map(|pick| GroupPick { group, pick, waits_for: None }));
    }
    let rank = |one: &GroupPick| (one.pick.is_second_choice, one.pick.purpose);
    picks.sort_by(|a, b| rank(a).cmp(&rank(b)).then(b.pick.suspicion.total_cmp(&a.pick.suspicion)));
    append_single_tests_of_bundles(&mut picks);

    // An accepted slowdown has a limit, which any other benchmark of the same method may exceed.
    let may_spare = plan.verdicts.accept.is_empty();
    let (mut sources, mut numbers) = (PerSide::<Vec<_>>::default(), HashMap::new());
    for (index, GroupPick { group: group_index, pick, waits_for }) in picks.into_iter().enumerate() {
        let ((group, GroupPicks { details, .. }), members) = (&groups[group_index], &pick.members);
        let mut tests = Vec::new();
        for member in members {
            // A bundle and its single tests must agree on the numbers, and all else has suspects of its own.
            let (key, next) = ((group_index, *member, pick.method_timing.is_some().then_some(index)), numbers.len());
            let number = *numbers.entry(key).or_insert(next);
            let details = details.get(&(*member, is_first_call(&pick)));
            plan.tests.entry(number).or_insert_with(|| picked_test(inputs, group, &pick, *member, details));
            tests.push(number);
        }
        let only_method = pick.watches.first().filter(|_| may_spare && pick.watches.len() == 1 && members.len() == 1);
        let is_primary = |id: &&_| group.change.is_changed_itself(id) || group.change.indirect.lists(id);
        plan.benchmarks.push(PlannedBenchmark {
            pick: tests,
            waits_for,
            only_changed_method: only_method.map(|id| (*id).clone()),
            pair: benchmark_pair(group, members),
            directives: PerSide::try_from_fn(|side| directives(group, side, members))?,
            test_version: group.version,
            suspicion: pick.suspicion,
            is_secondary: pick.suspicion <= 1.0 && !pick.watches.iter().any(is_primary),
            purpose: pick.purpose,
            threshold: Some(threshold(inputs.options, group, &pick)),
            is_second_choice: pick.is_second_choice,
            method_timing: pick.method_timing,
        });
        for side in Side::BOTH.into_iter().filter(|side| group.version.origin_for(*side) == *side) {
            sources[side].push(group.source(side, members)?);
        }
    }
    Ok(sources)
}

/// Gives the smallest slowdown that fails a pick. A small difference in time alone may be the JIT compiler's whim.
fn threshold(options: &CheckOptions, group: &TestGroup, pick: &PickedBenchmark) -> f64 {
    let for_tests = options.verdicts.threshold();
    let has_no_rise =
        |member: &usize| group.counts(*member).is_some() && group.growth(*member) <= 1.0 + for_tests / 2.0;
    match pick.method_threshold {
        Some(threshold) => threshold,
        None if pick.members.iter().all(has_no_rise)
            && !pick.watches.iter().any(|id| group.is_missed_by_counts(id)) =>
        {
            options.verdicts.threshold_for_time_alone()
        }
        None => for_tests,
    }
}

/// Adds each test of a bundle as a pick that waits for the bundle, unless the test is already picked alone.
fn append_single_tests_of_bundles(picks: &mut Vec<GroupPick>) {
    for index in Vec::from_iter((0..picks.len()).filter(|index| picks[*index].pick.members.len() > 1)) {
        let group = picks[index].group;
        for members in single_picks(&picks[index].pick.members) {
            let is_same = |other: &GroupPick| other.group == group && other.pick.is_whole_test(&members);
            if let Some(same) = picks.iter().position(is_same) {
                // The bundle's regression must not spare it, or the slower test would stay unnamed.
                let pick = &mut picks[same].pick;
                (pick.is_second_choice, pick.purpose) = (false, pick.purpose.min(Purpose::Required));
            } else {
                let pick = PickedBenchmark {
                    members,
                    suspicion: 1.0,
                    purpose: Purpose::Required,
                    ..picks[index].pick.clone()
                };
                picks.push(GroupPick { group, pick, waits_for: Some(index) });
            }
        }
    }
}

fn picked_test(
    inputs: &PlanningInputs,
    group: &TestGroup,
    pick: &PickedBenchmark,
    member: usize,
    details: Option<&CostDetails>,
) -> PickedTest {
    let traces = group.members[member].traces;
    let is_called = |id: &&_| pick.members.len() == 1 || group.targets.all_calls(member).any(|other| other == *id);
    let watches: Vec<_> = pick.watches.iter().copied().filter(is_called).collect();
    let metric = pick.method_timing.as_ref().map_or(Metric::Time, |timing| timing.metric);
    let grown = pick.grown.as_deref();
    let (counts, details) = match grown {
        Some(grown) => (Some(&*grown.counts), grown.details.as_ref()),
        None => (group.counts(member), details),
    };
    // The two sides may have different names for their own versions of a test.
    let mut ids = vec![&*traces.head.id, &traces.base.id];
    ids.dedup();
    PickedTest {
        id: traces.head.id.clone(),
        growth: group.growth(member),
        suspects: suspects::rank(group, inputs.head.project, member, (metric, &watches), counts, details),
        watches: watches.into_iter().cloned().collect(),
        reproduce: (inputs.reproduce)(&ids, grown.map(|grown| &grown.report.input)),
        grown: grown.map(|grown| grown.report.clone()),
        grown_benchmark: grown.and_then(|grown| grown.benchmark.clone()),
        counted: counts.map(|counts| CountedCost {
            methods_ratio: pick.method_timing.is_some().then_some(pick.suspicion),
            whole_call_ratio: counts.whole_call_ratio(metric),
            explanation: details.map_or(Vec::new(), |details| details.explain(metric)),
            paths: details.map_or(Vec::new(), |details| details.tree.grown_paths(metric)),
            call_tree: details.map(|details| details.tree.pruned()),
        }),
    }
}

fn benchmark_pair(group: &TestGroup, pick: &[usize]) -> BenchmarkPair {
    let traces = PerSide::from_fn(|side| group.traces(side, pick));
    let benchmark = group.pool.benchmark(group.sides.head.out, pick).for_a_plan();
    let mode = trace::jmh_mode(group.pool.listing(pick));
    let mut pair = BenchmarkPair::new(benchmark, mode, traces.as_ref().map(Vec::as_slice));
    if group.version == TestVersion::Own {
        let (name, params) = benchmark_name(group.sides.base.project, &traces.base);
        pair.on_base = Some(Benchmark { name, params, ..pair.benchmark.clone() });
    }
    pair
}

fn directives(group: &TestGroup, side: Side, pick: &[usize]) -> Result<Option<Value>> {
    let (_, source) = group.source(side, pick)?;
    let classes = source.iter().flat_map(|source| source.members.iter().chain([source]));
    let generated: Vec<_> = classes.map(|class| class.name.qualified_class()).collect();
    Ok(compiler_directives::against_inlining(group.sides[side].index, &group.traces(side, pick), &generated))
}
