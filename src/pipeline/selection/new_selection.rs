//! Makes a new selection: it traces the tests, picks some and packages their benchmarks.

use super::describe::{describe_changes, describe_selection};
use super::json::Selection;
use super::keep_file::{self, KeptBenchmark};
use super::request::SelectRequest;
use super::screening;
use super::top_ranked::trace_top_ranked;
use super::watched::WatchedFile;
use crate::domain::selector::{Limit, Pick};
use crate::jvm::build::Workspace;
use crate::jvm::classes::ClassIndex;
use crate::jvm::package;
use crate::jvm::project::Project;
use crate::jvm::trace::{self, Trace};
use crate::jvm::trial_runner::TrialRunner;
use crate::pipeline::candidates::CandidatePool;
use crate::pipeline::candidates::changed_targets::ChangedTargets;
use crate::pipeline::candidates::ranking::Ranking;
use crate::pipeline::change::{Change, ChangeKind, ChangeSummary};
use crate::pipeline::features;
use crate::pipeline::features::where_condition::WhereCondition;
use crate::pipeline::test_filter::TestFilter;
use crate::settings::{SelectOptions, TraceSettings};
use crate::system::text::counted;
use crate::system::{errors, files, progress};
use anyhow::Result;
use std::collections::BTreeMap;

/// Makes a selection that starts from the kept benchmarks, and writes its jars and `watched.json`.
pub fn build_selection(
    workspace: &Workspace,
    project: &Project,
    request: &SelectRequest,
    entries: &[KeptBenchmark],
) -> Result<Selection> {
    let SelectRequest { options, condition, .. } = request;
    let (out, rules, since) = (&workspace.out, request.rules, request.since.as_ref());
    let (index, settings) = (ClassIndex::read(project)?, &options.suite.trace);
    let test_filter = TestFilter::new(&index, &options.suite.test_filter, settings)?;
    let change = since.map(|revision| Change::since(revision, workspace, project, &index)).transpose()?;
    let unchanged = change.as_ref().is_some_and(Change::is_empty);
    let ranking = Ranking::by_callable_methods(project, &test_filter, &options.suite.metrics, rules.strategy)?;
    let partial = ranking.is_some() && !needs_every_test(request);
    let mut trial_runner = TrialRunner::new(out, project, settings)?;
    let mut trace = match &ranking {
        Some(ranking) if partial => {
            let inputs = trace::TraceInputs { out, project, index: &index, settings, wanted: &test_filter.chosen };
            trace_top_ranked(inputs, &test_filter, condition, rules, ranking, entries, &mut trial_runner)?
        }
        _ if unchanged && !options.select.features => Trace::default(),
        _ if since.is_some() || options.select.features => test_filter.trace(out, project, &index, settings)?,
        _ => test_filter.trace_candidates(out, project, settings)?,
    };
    if options.select.features {
        let everything = (&WhereCondition::default(), &Default::default());
        features::FeatureReport::new(project, &index, &test_filter, settings, &trace, everything)?.write(out)?;
    }
    trace.tests.retain(|test| condition.accepts(test));

    let mut pool = CandidatePool::new(project, &test_filter, rules, &trace);
    let ranking = match ranking {
        Some(ranking) => Some(ranking),
        None => Ranking::for_pool(&pool, &options.suite.metrics, rules.strategy)?,
    };
    pool.set_rules(rules, ranking);
    pool.check_budget()?;
    let targets = change.as_ref().map(|change| find_changed_targets(change, &pool, settings)).transpose()?;
    let mut beaten = Vec::new();
    let mut pick = |pool: &mut CandidatePool, held: &[Pick]| match &targets {
        Some(targets) => targets.pick(pool, &mut trial_runner),
        None => {
            let (picks, more) = pool.pick(&mut trial_runner, &pool.all_targets(), held)?;
            beaten.extend(more);
            Ok(picks)
        }
    };
    let kept = keep_file::picks(&pool, entries);
    let (picks, noise) = match pick(&mut pool, &kept)? {
        picks if options.select.screen => screening::screen(workspace, &mut pool, picks, pick)?,
        picks => (picks, Vec::new()),
    };

    // From here on the old selection would describe jars that are no longer there.
    [out.selection(), out.include_regex(), out.watched_methods()].iter().try_for_each(|file| files::remove(file))?;
    package::replace(out, project, &index, &pool.pick_sources(&picks)?)?;
    // A change may well touch only code that no test reaches.
    if picks.is_empty() && since.is_none() || pool.usable().is_empty() && !unchanged {
        return Err(nothing_to_pick(options, &pool, &trace));
    }
    if since.is_none() && matches!(rules.limit, Limit::Count(count) if picks.len() < count) {
        progress::say(format!("Stopping at {}: no other test adds anything", counted(picks.len(), "benchmark")));
    }
    let watched = WatchedFile::predict(&index, &pool, &picks, !partial && since.is_none());
    files::write(&out.watched_methods(), serde_json::to_vec(&watched)?)?;
    let changes = describe_changes(&pool, entries, kept, &picks, &beaten);
    let mut selection = describe_selection(workspace, &index, &pool, &trace.tests, &picks, changes, partial);
    selection.benchmarks.iter_mut().zip(noise).for_each(|(benchmark, noise)| benchmark.screened = noise);
    let unwatched = targets.map(|targets| targets.unwatched(picks.concat())).unwrap_or_default();
    let since = since.zip(change.as_ref()).map(|(revision, change)| ChangeSummary::new(revision, change, unwatched));
    Ok(Selection { since, ..selection })
}

/// Tells whether all tests must be traced. Otherwise a static strategy runs only those at the top of its ranking.
fn needs_every_test(request: &SelectRequest) -> bool {
    request.since.is_some()
        || request.options.select.features
        || request.rules.bundle > 1
        || matches!(request.rules.limit, Limit::Cover(_))
}

fn nothing_to_pick(options: &SelectOptions, pool: &CandidatePool, trace: &Trace) -> anyhow::Error {
    match &options.suite.filter.condition {
        Some(condition) if trace.tests.is_empty() => errors::failed(
            format!("no test is left after --where '{condition}'"),
            "See each test's time and features with `jmhmin features`.",
        ),
        _ => pool.nothing_usable(),
    }
}

/// Finds the targets of a change. The base is traced only where the head can't show which tests the change affects.
fn find_changed_targets<'a>(
    change: &'a Change,
    pool: &CandidatePool<'a>,
    settings: &TraceSettings,
) -> Result<ChangedTargets<'a>> {
    let lost_overrides = change.methods.values().any(|changed| changed.kind == ChangeKind::OverrideRemoved);
    let members = pool.members().iter().map(|member| member.test).enumerate();
    let (members, tests): (Vec<_>, Vec<_>) =
        members.filter(|(_, test)| lost_overrides && change.affects(pool.test_filter().index, test)).unzip();
    let traced = trace::trace_same_tests(change.base.trace_inputs(settings, &pool.test_filter().chosen), &tests)?;
    let on_base: BTreeMap<_, _> = members.into_iter().zip(traced).collect();
    Ok(ChangedTargets::new(change, &change.base.index, pool, |member| on_base.get(&member)?.as_ref()))
}
