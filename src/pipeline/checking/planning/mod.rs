//! Decides which benchmarks a check measures for a change.
//!
//! 1. [`traces`] has the [`tests_to_trace`] run on the head, and the [`tests_to_compare`] on the base too.
//!    [`affected_tests`] sorts the tests that reach the change by the sides on which they work.
//! 2. [`edited_tests`] falls back on the base's version of the tests that the change has edited.
//! 3. The tests that work on both sides form a [`TestGroup`] for each version, which counts their cost.
//! 4. [`growing`] counts some of them again with larger inputs.
//! 5. [`picking`] chooses benchmarks in each group, for the [`causes`] of [`rises`] and for what counts can't judge.
//! 6. [`benchmarks`] adds those to the plan, with their [`suspects`].
//!
//! Along the way, [`changed_items`] notes for each change why it would get no verdict.

mod affected_tests;
mod benchmarks;
mod causes;
mod changed_items;
mod edited_tests;
mod execution_counts;
mod growing;
mod large_inputs;
mod picking;
mod rises;
mod suspects;
mod test_group;
mod tests_to_compare;
mod tests_to_trace;
mod traces;

use super::compile;
use super::plan::{CheckPlan, TestVersion};
use crate::domain::growth::GrownInput;
use crate::domain::outcomes::NoVerdictReason;
use crate::domain::schedule::Schedules;
use crate::domain::selector::Limit;
use crate::domain::side::PerSide;
use crate::jvm::codegen::generated::{self, GeneratedSources};
use crate::jvm::trace::{Trace, TraceInputs, TracedTest};
use crate::pipeline::candidates::{CandidatePool, PickRules};
use crate::pipeline::change::{Change, ChangeSummary, Revision};
use crate::pipeline::counting::TestPair;
use crate::pipeline::test_filter::TestFilter;
use crate::pipeline::verdicts::check_report::LeftOutTests;
use crate::settings::{CheckOptions, JmhSettings, VerdictSettings};
use crate::system::errors;
use affected_tests::AffectedTests;
use anyhow::Result;
use changed_items::ChangedItems;
use edited_tests::EditedTests;
use std::collections::{BTreeMap, HashSet};
use std::time::Instant;
use test_group::TestGroup;
use tests_to_compare::Choice;
use traces::CheckTraces;

/// Holds all that planning starts from.
#[derive(Clone, Copy)]
pub struct PlanningInputs<'a> {
    pub options: &'a CheckOptions,
    pub head: TraceInputs<'a>,
    pub test_filter: &'a TestFilter<'a>,
    pub change: &'a Change,
    /// This function gives the command that checks only the given tests, with any grown input.
    pub reproduce: &'a dyn Fn(&[&str], Option<&GrownInput>) -> String,
}

impl PlanningInputs<'_> {
    /// Tells whether no test may be left out, since the user has asked for all or has named those to run.
    fn takes_all_tests(&self) -> bool {
        self.options.check.all_tests || !self.options.test_filter.test.is_empty()
    }
}

/// Makes the plan for a change since this base, and gives the sources to compile for it.
pub fn plan(
    inputs: &PlanningInputs,
    base: &Revision,
    verdicts: VerdictSettings,
) -> Result<(CheckPlan, GeneratedSources)> {
    let (PlanningInputs { options, head, test_filter, change, .. }, start) = (*inputs, Instant::now());
    let mut plan = CheckPlan {
        check: options.check.clone(),
        verdicts,
        change: ChangeSummary { unseen: Vec::new(), ..ChangeSummary::new(base, change, Vec::new()) },
        seconds: Default::default(),
        benchmarks: Vec::new(),
        tests: BTreeMap::new(),
        one_sided_tests: Vec::new(),
        items: Vec::new(),
        costs: Vec::new(),
        growth: Vec::new(),
        left_out: Default::default(),
        no_change_summary: None,
        warnings: Vec::new(),
        libraries: Some(head.project.library_names()),
        environment_checksum: None,
    };
    let traces = CheckTraces::trace(inputs)?;
    let mut items = ChangedItems::new(change);
    let sources = if change.is_empty() {
        GeneratedSources::new()
    } else {
        plan_benchmarks(inputs, &traces, &mut plan, &mut items)?
    };
    plan.items = items.list(test_filter, head.project, &traces.head);
    plan.seconds.selecting = start.elapsed().as_secs_f64();
    Ok((plan, sources))
}

/// Takes the steps that the module's comment lists, once both sides are traced.
fn plan_benchmarks(
    inputs: &PlanningInputs,
    traces: &CheckTraces,
    plan: &mut CheckPlan,
    items: &mut ChangedItems,
) -> Result<GeneratedSources> {
    let PlanningInputs { options, head, test_filter, change, .. } = *inputs;
    let trace = &traces.head;
    refuse_a_jdk_without_probes(trace)?;

    // The head's tests run on the head's code, and on the base's.
    let head_tests = PerSide { base: change.base.trace_inputs(head.settings, head.wanted), head };
    let on_base = traces.affected.iter().filter(|test| test.choice != Choice::LeftOut);
    let on_both = on_base.map(|test| (&trace.tests[test.number], test.on_base.as_ref()));
    let mut affected = AffectedTests::classify(test_filter, change, on_both);
    let slow = traces.affected.iter().filter(|test| test.choice == Choice::ComparedIfSlower);
    let slow: HashSet<_> = slow.map(|test| std::ptr::from_ref(&trace.tests[test.number])).collect();
    let is_not_slower = |pair: &mut TestPair| {
        slow.contains(&std::ptr::from_ref(pair.head)) && !tests_to_compare::may_be_slower(inputs, *pair)
    };
    let tests = traces.left_out_tests() + affected.comparable.extract_if(.., is_not_slower).count();
    plan.left_out = LeftOutTests { classes: traces.untraced.units.len(), tests };

    // So do the base's versions of edited tests.
    let edited = EditedTests::trace(change, head, traces, &affected.comparable)?;
    let base_tests = PerSide { base: &edited.projects.on_base, head: &edited.projects.on_head }
        .map(|project| project.trace_inputs(head.settings, head.wanted));
    let fallbacks = edited.classify(change, head, &mut affected)?;
    let any_passes = trace.tests.iter().chain(&edited.on_base.tests).any(|test| test.outcome.profile().is_some());
    if !any_passes && affected.only_on_base.is_empty() {
        return Err(CandidatePool::new(head.project, test_filter, pick_rules(options, 1), trace).nothing_usable());
    }

    // The tests that can't be measured are the reasons for changes without a verdict.
    let is_not_runnable =
        |test: &&TracedTest| change.affects(head.index, test) && !affected_tests::is_worth_tracing_on_base(test);
    let failing = trace.tests.iter().filter(is_not_runnable).map(|test| (test, NoVerdictReason::TestFails));
    for (test, reason) in failing.chain(affected.unmeasurable()) {
        items.add_test(head.index, test, reason);
    }
    for (test, reason) in &fallbacks.unusable {
        items.add_test(base_tests.base.index, test, *reason);
    }
    plan.one_sided_tests = affected.one_sided_tests(test_filter, head.project, change);
    let is_reported = |test: &TracedTest| affected.only_on_base.iter().any(|(known, _)| known.id == test.id);
    for (test, rejection) in fallbacks.hanging.iter().filter(|(test, _)| !is_reported(test)) {
        plan.one_sided_tests.push(affected_tests::missing_test(head.project, test, rejection));
    }

    let base_test_filter = test_filter.for_version(base_tests.head.index);
    let own_tests = PerSide { base: base_tests.base, head };
    let mut groups = Vec::new();
    for (version, pairs) in [
        (TestVersion::Head, affected.comparable),
        (TestVersion::Base, fallbacks.base_version),
        (TestVersion::Own, fallbacks.own_versions),
    ] {
        if pairs.is_empty() {
            continue;
        }
        let (sides, test_filter, trace, bundle_size) = match version {
            TestVersion::Head => (head_tests, test_filter, trace, options.check.bundle()),
            TestVersion::Base => (base_tests, &base_test_filter, &edited.on_base, 1),
            TestVersion::Own => (own_tests, test_filter, trace, 1),
        };
        let (rules, tests) = (pick_rules(options, bundle_size), pairs.iter().map(|pair: &TestPair| pair.head));
        let pool = CandidatePool::for_check(sides.head.project, test_filter, rules, trace, tests);
        let mut group = TestGroup::count(version, change, sides, pool, pairs)?;
        let picks = benchmarks::pick_in_group(options, &mut group, plan, items)?;
        groups.push((group, picks));
    }
    let sources = benchmarks::add_to_plan(inputs, groups, plan)?;
    plan.change.unwatched = change.unwatched(&items.judged_by_counts());

    let of_base_tests = generated::by_module(base_tests.base.project, &sources.base).into_iter();
    let of_base_tests = of_base_tests.map(|(module, files)| (compile::base_tests_key(&module), files));
    Ok(generated::by_module(head.project, &sources.head).into_iter().chain(of_base_tests).collect())
}

fn pick_rules(options: &CheckOptions, bundle: usize) -> PickRules {
    let limit = Limit::Count(options.check.count());
    // A check measures the changed methods by themselves, so its bundles need no clock for their members.
    let schedules = Schedules { large_bundle: None, ..JmhSettings::default().schedules() };
    PickRules { strategy: Default::default(), limit, bundle, seed: 0, schedules, annotated: false }
}

/// Fails if the JDK's own classes could not be instrumented. Threads, files and sockets would then go unnoticed, and so
/// would the noise that they make.
fn refuse_a_jdk_without_probes(trace: &Trace) -> Result<()> {
    trace.untraced.get("java.lang.Thread").map_or(Ok(()), |cause| {
        Err(errors::failed(
            format!("the tests' JDK is newer than the ASM that instruments it: {cause}"),
            "Give --jars a folder with a newer ASM, or run the tests on an older JDK with --jdk.",
        ))
    })
}
