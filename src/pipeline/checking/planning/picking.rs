//! Picks the tests to measure, from what the counts show.
//!
//! A rise past a threshold is confirmed by measuring just the methods that rose. A change that counts can't judge gets
//! the test that is most sensitive to it. A method whose counts have only moved gets a look if there is time.

use super::causes::{self, Cause};
use super::growing::{GrownRise, GrownTests};
use super::rises::{MemberRise, RisesByCause, is_past_threshold, threshold_of_rise};
use super::test_group::TestGroup;
use crate::domain::cost::{CountedTest, Metric, Region, Rise};
use crate::domain::ids::MethodId;
use crate::domain::selector::Pick;
use crate::domain::side::{PerSide, Side};
use crate::jvm::trial_runner::Trial;
use crate::pipeline::checking::plan::{MethodTiming, Purpose};
use crate::settings::CheckOptions;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

/// A grown input is measured before a test's own if its ratio is this many times as high.
const LEAST_LEAD_OF_A_GROWN_INPUT: f64 = 2.0;

/// Tests are tried this often for one rise, in case they fail as benchmarks.
const MOST_TRIALS: usize = 3;

/// Holds some tests that are to be measured as one benchmark.
#[derive(Clone)]
pub struct PickedBenchmark<'a> {
    pub members: Pick,
    pub purpose: Purpose,
    /// Without this, JMH times the whole test.
    pub method_timing: Option<MethodTiming>,
    /// The benchmark gives a verdict on these methods.
    pub watches: BTreeSet<&'a MethodId>,
    /// This is the head's count divided by the base's.
    pub suspicion: f64,
    /// This is true if an earlier benchmark is meant to show the same slowdown.
    pub is_second_choice: bool,
    /// This share is the smallest slowdown of its methods that fails it. A whole test has none here.
    pub method_threshold: Option<f64>,
    /// It is measured with a grown input for this rise, if it has one.
    pub grown: Option<Rc<GrownRise<'a>>>,
}

impl PickedBenchmark<'_> {
    /// Tells whether JMH is to time just these members.
    pub fn is_whole_test(&self, members: &[usize]) -> bool {
        self.method_timing.is_none() && self.members == members
    }
}

/// Picks a group's benchmarks.
pub fn pick_benchmarks<'a>(
    group: &mut TestGroup<'a>,
    rises: &RisesByCause<'a>,
    grown: &GrownTests<'a>,
    options: &CheckOptions,
) -> Result<Vec<PickedBenchmark<'a>>> {
    let on_grown_inputs = grown_picks(group, rises, grown, options);
    if options.check.grown_input.is_some() && !on_grown_inputs.is_empty() {
        return Ok(on_grown_inputs);
    }
    let mut picks = Vec::new();
    for _ in 0..MOST_TRIALS {
        picks = confirming_picks(group, rises, options);
        picks.extend(picks_for_slower_tests(group, options.verdicts.threshold()));
        picks.extend(picks_without_a_quiet_test(group, &picks, options));
        let members: BTreeSet<_> = picks.iter().map(|pick| pick.members.clone()).collect();
        if group.pool.try_picks(&mut group.trial_runners.head, Trial::Alone, &Vec::from_iter(members))?.all_passed {
            break;
        }
    }
    picks.retain(|pick| group.pool.is_usable(pick.members[0]));
    picks.extend(on_grown_inputs);
    let (sensitive, mut distinct) = (most_sensitive_picks(group, &picks)?, Vec::<PickedBenchmark>::new());
    for pick in sensitive.into_iter().chain(picks) {
        match distinct.iter_mut().find(|other| pick.method_timing.is_none() && other.is_whole_test(&pick.members)) {
            Some(same) => same.watches.extend(pick.watches),
            None => distinct.push(pick),
        }
    }
    Ok(distinct)
}

/// Picks up to three tests for each rise: the two that show it most clearly, and the one with the largest rise in one
/// call, where the JIT compiler is least likely to remove it.
fn confirming_picks<'a>(
    group: &TestGroup<'a>,
    rises: &RisesByCause<'a>,
    options: &CheckOptions,
) -> Vec<PickedBenchmark<'a>> {
    let mut by_strength: Vec<_> = rises.iter().collect();
    by_strength.sort_by(|(_, a), (_, b)| b[0].rise.clarity().total_cmp(&a[0].rise.clarity()));
    let mut picks = Vec::new();
    for ((cause, metric), all) in by_strength.into_iter().take(options.check.count()) {
        let is_usable = |one: &&MemberRise| group.pool.is_usable(one.member) && !one.rise.only_wraps_exceptions;
        let usable: Vec<_> = all.iter().filter(is_usable).collect();
        let past: Vec<_> = usable.iter().copied().filter(|one| is_past_threshold(&one.rise, options)).collect();
        let per_call = |one: &MemberRise| (one.rise.ratio - 1.0) * one.rise.counts.base / one.rise.calls.max(1.0);
        let quick = past.iter().filter(|one| group.is_quick(one.member) && !group.is_noisy(one.member));
        let largest = quick.max_by(|a, b| per_call(a).total_cmp(&per_call(b)));
        let most = if *metric == Metric::Time { 3 } else { 1 };
        let mut seen = HashSet::new();
        let is_another_test = |one: &&&MemberRise| seen.insert(group.pool.test(one.member).id.without_invocation());
        let chosen = usable.first().into_iter().chain(largest).chain(&past).filter(is_another_test).take(most);
        let has_more_cost = |one: &Vec<MemberRise>| is_past_threshold(&one[0].rise, options);
        let follows_time = *metric != Metric::Time && rises.get(&(*cause, Metric::Time)).is_some_and(has_more_cost);
        for (rank, MemberRise { member, rise }) in chosen.enumerate() {
            picks.push(PickedBenchmark {
                members: vec![*member],
                purpose: if is_past_threshold(rise, options) { Purpose::Confirming } else { Purpose::Optional },
                method_timing: group
                    .counts(*member)
                    .map(|counts| method_timing(group, *member, counts, &rise.region, *metric, rise.ratio)),
                watches: group.watched_for(*member, *cause),
                suspicion: rise.ratio,
                is_second_choice: rank > 0 || follows_time,
                method_threshold: Some(threshold_of_rise(group, *member, rise, options)),
                grown: None,
            });
        }
    }
    picks
}

/// Picks the test of each rise on a grown input. It comes first if it shows more than the test's own inputs do.
fn grown_picks<'a>(
    group: &TestGroup<'a>,
    rises: &RisesByCause<'a>,
    grown: &GrownTests<'a>,
    options: &CheckOptions,
) -> Vec<PickedBenchmark<'a>> {
    let pick = |found: &Rc<GrownRise<'a>>| {
        let GrownRise { member, cause, rise, counts, report, .. } = &**found;
        let timing = method_timing(group, *member, counts, &rise.region, Metric::Time, rise.ratio);
        let shows_as_much = |own: &Vec<MemberRise>| LEAST_LEAD_OF_A_GROWN_INPUT * own[0].rise.ratio > rise.ratio;
        PickedBenchmark {
            members: vec![*member],
            purpose: Purpose::Confirming,
            method_timing: Some(MethodTiming { grown_input: Some(report.input.clone()), ..timing }),
            watches: group.watched_for(*member, *cause),
            suspicion: rise.ratio,
            is_second_choice: options.check.grown_input.is_none()
                && rises
                    .get(&(*cause, Metric::Time))
                    .is_some_and(|own| shows_as_much(own) && is_past_threshold(&own[0].rise, options)),
            method_threshold: Some(options.doubled_threshold_for(Metric::Time)),
            grown: Some(found.clone()),
        }
    };
    grown.rises.iter().map(pick).collect()
}

/// Picks for each cause the quiet test whose whole cost has risen most, if that is past the threshold of a test.
fn picks_for_slower_tests<'a>(group: &TestGroup<'a>, threshold: f64) -> Vec<PickedBenchmark<'a>> {
    let mut best = BTreeMap::<Cause, (usize, f64)>::new();
    for (member, counts) in group.counted().filter(|(member, _)| group.is_quiet(*member)) {
        let is_whole = |rise: &Rise| {
            rise.region == Region::WholeCall && rise.ratio > 1.0 + threshold && !rise.only_wraps_exceptions
        };
        let Some(rise) = counts.rises(Metric::Time).into_iter().find(is_whole) else { continue };
        let known = best.entry(causes::cause_of(group, counts, &rise)).or_insert((member, 0.0));
        if rise.clarity() > known.1 {
            *known = (member, rise.clarity());
        }
    }
    let pick = |(cause, (member, suspicion))| PickedBenchmark {
        members: vec![member],
        purpose: Purpose::Optional,
        method_timing: None,
        watches: group.watched_for(member, cause),
        suspicion,
        is_second_choice: true,
        method_threshold: None,
        grown: None,
    };
    best.into_iter().filter(|(cause, _)| group.is_in_scope(*cause)).map(pick).collect()
}

/// Picks the quickest test of each changed method that needs timing, and that only noisy or slow tests call. Only the
/// method is timed, at its higher threshold.
fn picks_without_a_quiet_test<'a>(
    group: &TestGroup<'a>,
    earlier: &[PickedBenchmark],
    options: &CheckOptions,
) -> Vec<PickedBenchmark<'a>> {
    let (mut quickest, mut has_quiet_test) = (BTreeMap::<&MethodId, (u64, usize)>::new(), HashSet::new());
    for (member, _) in group.counted().filter(|(member, _)| group.pool.is_usable(*member)) {
        let methods = group.targets.calls(member).map(|(id, _)| id);
        for method in methods.filter(|method| group.need_for_timing(member, method).is_some()) {
            let own = (group.pool.candidate(member).nanos, member);
            quickest.entry(method).and_modify(|known| *known = own.min(*known)).or_insert(own);
            has_quiet_test.extend(group.is_quiet(member).then_some(method));
        }
    }
    quickest.retain(|method, _| {
        let is_picked = earlier.iter().any(|pick| pick.watches.contains(method));
        !has_quiet_test.contains(method) && !is_picked && group.change.id_in_base(method).is_some()
    });
    let pick = |(method, (_, member)): (&'a MethodId, (u64, usize))| {
        let region = Region::Method(method.clone());
        Some(PickedBenchmark {
            members: vec![member],
            purpose: group.need_for_timing(member, method)?,
            method_timing: Some(method_timing(group, member, group.counts(member)?, &region, Metric::Time, 1.0)),
            watches: [method].into(),
            suspicion: 1.0,
            is_second_choice: false,
            method_threshold: Some(options.threshold_for(Metric::Time)),
            grown: None,
        })
    };
    quickest.into_iter().filter_map(pick).collect()
}

/// Picks the quiet tests that are most sensitive to the methods that need timing, and that have no benchmark yet.
fn most_sensitive_picks<'a>(
    group: &mut TestGroup<'a>,
    earlier: &[PickedBenchmark<'a>],
) -> Result<Vec<PickedBenchmark<'a>>> {
    let has_benchmark: HashSet<_> = earlier.iter().flat_map(|pick| &pick.watches).collect();
    let need = |member: usize, method: &MethodId| {
        let purpose = group.need_for_timing(member, method).filter(|_| group.is_quiet(member))?;
        (purpose == Purpose::Required || !has_benchmark.contains(&method)).then_some(purpose)
    };
    let targets = group.targets.filtered(|member, method| need(member, method).is_some());
    let mut picks = Vec::new();
    for members in targets.pick(&mut group.pool, &mut group.trial_runners.head)? {
        let calls = || members.iter().flat_map(|member| targets.all_calls(*member).map(move |id| (*member, id)));
        let purpose = calls().filter_map(|(member, method)| group.need_for_timing(member, method)).min();
        let named =
            members.iter().flat_map(|one| targets.calls(*one).map(|(id, _)| id).chain(targets.named_calls(*one)));
        picks.push(PickedBenchmark {
            purpose: purpose.unwrap_or(Purpose::Optional),
            method_timing: None,
            watches: named.collect(),
            suspicion: members.iter().map(|member| group.growth(*member)).fold(0.0, f64::max),
            is_second_choice: false,
            method_threshold: None,
            grown: None,
            members,
        });
    }
    Ok(picks)
}

/// Says which methods stand for a region of a counted member on each side.
fn method_timing(
    group: &TestGroup,
    member: usize,
    counts: &CountedTest,
    region: &Region,
    metric: Metric,
    counted_ratio: f64,
) -> MethodTiming {
    let (change, run) = (group.change, counts.last_run(metric));
    let methods = PerSide::from_fn(|side| {
        let changed: Vec<_> = match region {
            Region::WholeCall => return run[side].entry_methods.iter().cloned().collect(),
            Region::ChangedMethods => counts.methods().into_iter().collect(),
            Region::Method(id) => vec![id],
            Region::Entry(id) => return vec![id.clone()],
        };
        let on_this_side = |id| change.id_in_base(id).map(|in_base| if side == Side::Base { in_base } else { id });
        changed.into_iter().filter_map(on_this_side).cloned().collect()
    });
    let calls = run.head.region(region).calls.max(1) as f64;
    MethodTiming { metric, methods, calls, is_noisy: group.is_noisy(member), counted_ratio, grown_input: None }
}
