//! From a traced project to a suite on disk: screen, pick, generate, exercise and package.

mod body;
pub mod describe;
pub mod exercise;
pub mod focus;
mod hand_written;
mod keep_file;
mod name;
pub mod package;
pub mod pool;
mod ranking;
pub mod screen;
pub mod selection;
pub mod source;

pub use name::{benchmark_name, include_regex};

use crate::change::{Change, How, Revision};
use crate::classes::Index;
use crate::features::{self, filter::Filter};
use crate::progress::{self, counted};
use crate::project::{self, Project};
use crate::select::Limit;
use crate::settings::{
    FilterSettings, JmhSettings, MetricSettings, Origin, ScreenSettings, SelectSettings, TraceSettings,
};
use crate::trace::Trace;
use crate::workspace::Workspace;
use crate::{fault, files};
use anyhow::Result;
use exercise::Exerciser;
use focus::Focus;
use pool::{Goal, Pool};
use ranking::{Descent, Ranking};
use screen::Screen;
use selection::{Selection, Since};
use std::collections::{BTreeMap, BTreeSet};

const SELECTION: &str = "selection.json";
const INCLUDE: &str = "include.txt";
/// A checksum of all that the selection was made from, and of the files that it left.
const MADE_FROM: &str = "selection.checksum";

/// The last selection, if there is one that can be read.
pub fn stored(workspace: &Workspace) -> Option<Selection> {
    serde_json::from_str(&files::read_text(&workspace.out.join(SELECTION)).ok()?).ok()
}

/// All the settings of a selection.
#[derive(clap::Args, Default)]
#[group(skip)]
pub struct Request {
    #[command(flatten)]
    pub select: SelectSettings,
    #[command(flatten)]
    screen: ScreenSettings,
    #[command(flatten)]
    filter: FilterSettings,
    #[command(flatten)]
    metrics: MetricSettings,
    #[command(flatten)]
    trace: TraceSettings,
    #[command(flatten)]
    jmh: JmhSettings,
}

/// What the flags leave open comes from the settings file.
pub fn select(workspace: &Workspace, flags: &Request) -> Result<Selection> {
    let file = &workspace.file;
    let mut request = Request {
        select: file.under(&flags.select)?,
        screen: file.under(&flags.screen)?,
        filter: file.under(&flags.filter)?,
        metrics: file.under(&flags.metrics)?,
        trace: file.under(&flags.trace)?,
        jmh: file.under(&flags.jmh)?,
    };
    // The picks for one change must not replace those that the settings file keeps.
    request.select.keep.take_if(|_| request.select.since.is_some());
    let Request { select, screen, filter, metrics, trace, jmh } = &request;
    let condition = Filter::new(filter, trace)?;
    let (strategy, seed) = (select.strategy.unwrap_or_default(), select.seed.unwrap_or(0));
    let goal = Goal { strategy, limit: select.limit()?, seed, schedule: jmh.schedule(), annotated: select.annotated };
    let kept = select.keep.as_deref().map(keep_file::read).transpose()?.unwrap_or_default();
    let since = select.since.as_deref().map(|name| Revision::merge_base(workspace, Some(name))).transpose()?;
    let built = project::load(workspace)?;
    let settings = serde_json::to_string(&(
        select,
        screen,
        filter,
        metrics,
        jmh,
        trace.limits(),
        since.as_ref().map(|base| &base.commit),
    ))?;
    let made_from = |selection: &Selection| {
        let jars: BTreeSet<_> = selection.benchmarks.iter().map(|benchmark| benchmark.jar.clone()).collect();
        let sources: Vec<_> = jars.iter().map(|jar| package::sources_of(jar)).collect();
        let names = [SELECTION, INCLUDE].into_iter().chain(features::FILES.into_iter().filter(|_| select.features));
        let left = names.map(|name| workspace.out.join(name)).chain(jars).chain(sources);
        files::checksum((built.stamp, &settings, files::stamp(left.chain(select.keep.clone())))).to_string()
    };
    let before = files::read_text(&workspace.out.join(MADE_FROM)).ok();
    let selection = match stored(workspace).filter(|selection| !trace.retrace && before == Some(made_from(selection))) {
        Some(selection) if selection.changes.is_empty() => return Ok(selection),
        Some(selection) => Selection { changes: Vec::new(), ..selection },
        None => make(workspace, &built.project, &request, goal, &condition, &kept, since.as_ref())?,
    };
    if let Some(file) = &select.keep {
        keep_file::write(file, &selection.benchmarks)?;
    }
    files::write(&workspace.out.join(INCLUDE), format!("{}\n", selection.include))?;
    files::write_json(&workspace.out.join(SELECTION), &selection)?;
    files::write(&workspace.out.join(MADE_FROM), made_from(&selection))?;
    Ok(selection)
}

fn make(
    workspace: &Workspace,
    project: &Project,
    request: &Request,
    goal: Goal,
    filter: &Filter,
    entries: &[keep_file::Kept],
    since: Option<&Revision>,
) -> Result<Selection> {
    let (index, settings) = (Index::read(project)?, &request.trace);
    let screen = Screen::new(&index, &request.screen, settings)?;
    let change = since.map(|revision| Change::since(revision, workspace, project, &index)).transpose()?;
    let unchanged = change.as_ref().is_some_and(Change::is_empty);
    let ranking = Ranking::of(project, &index, &screen, &request.metrics, goal.strategy)?;
    let needs_all = since.is_some() || request.select.features || matches!(goal.limit, Limit::Cover(_));
    let mut exerciser = Exerciser::new(workspace, project, settings)?;
    let mut trace = match &ranking {
        Some(ranking) if !needs_all => {
            Descent { workspace, project, index: &index, screen: &screen, settings, filter, goal }.trace(
                ranking,
                entries,
                &mut exerciser,
            )?
        }
        _ if unchanged && !request.select.features => Trace::default(),
        _ => screen.trace(workspace, project, &index, settings)?,
    };
    if request.select.features {
        features::Report::new(project, &index, &screen, settings, &trace, (&Filter::default(), &Default::default()))?
            .write(workspace)?;
    }
    trace.tests.retain(|test| filter.takes(test));
    let mut pool = Pool::new(project, &screen, goal, &trace);
    pool.ranking = ranking.as_ref();
    let cheapest = pool.candidates.iter().map(|candidate| candidate.seconds).min_by(f64::total_cmp).unwrap_or(0.0);
    if matches!(goal.limit, Limit::Budget(seconds) if seconds < cheapest) {
        return Err(fault::wrong_input(
            format!("the budget is too small for one benchmark, which takes {cheapest:.1} s"),
            "Raise --budget, or lower --forks or --iteration-time.",
        ));
    }
    let is_kept = |member: &usize| entries.iter().any(|entry| describe::is_kept(&pool, entry, pool.members[*member].0));
    let kept: Vec<_> = (0..pool.members.len()).filter(is_kept).collect();
    let focus = change.as_ref().map(|change| focus_on(change, &index, &pool, settings)).transpose()?;
    let (picks, revisions) = match &focus {
        Some(focus) => (focus.pick(&mut pool, &mut exerciser)?, Vec::new()),
        None => pool.pick(&mut exerciser, &pool.aim_at(|_| true), &kept)?,
    };
    let unwatched = focus.map(|focus| focus.unwatched(picks.iter().copied())).unwrap_or_default();
    let since = since.zip(change.as_ref()).map(|(revision, change)| Since::new(revision, change, unwatched));

    // From here on the old selection would describe jars that are no longer there.
    [SELECTION, INCLUDE].iter().try_for_each(|name| files::remove(&workspace.out.join(name)))?;
    let changes = describe::changes(&pool, entries, &picks, &revisions);
    package::replace(workspace, project, &index, &pool.parts(&picks)?)?;
    // A change may well touch only code that no test reaches.
    if picks.is_empty() && since.is_none() || pool.usable.is_empty() && !unchanged {
        return Err(match &request.filter.condition {
            Some(condition) if trace.tests.is_empty() => fault::failed(
                format!("no test is left after --where '{condition}'"),
                "See each test's time and features with `jmhmin features`.",
            ),
            _ => nothing_usable(&pool, &request.screen),
        });
    }
    if let Limit::Count(count) = goal.limit
        && picks.len() < count
        && since.is_none()
    {
        progress::say(format!("Stopping at {}: no other test adds anything", counted(picks.len(), "benchmark")));
    }
    let partial = ranking.is_some() && !needs_all;
    Ok(Selection { since, ..describe::selection(workspace, &index, &pool, &trace.tests, &picks, changes, partial) })
}

/// The base is traced only where the head can't show which tests a change affects.
fn focus_on<'a>(change: &'a Change, index: &'a Index, pool: &Pool, settings: &TraceSettings) -> Result<Focus<'a>> {
    let lost_overrides = change.methods.values().any(|changed| changed.how == How::OverrideRemoved);
    let members = pool.members.iter().map(|(test, _)| *test).enumerate();
    let (members, tests): (Vec<_>, Vec<_>) = members.filter(|(_, test)| lost_overrides && change.affects(test)).unzip();
    let on_base: BTreeMap<_, _> = members.into_iter().zip(change.trace_base(settings, &tests)?).collect();
    Ok(Focus::new(change, index, pool, |member| on_base.get(&member)?.as_ref()))
}

pub fn no_tests(select: &ScreenSettings) -> anyhow::Error {
    if select.test.len() + select.exclude_test.len() > 0 {
        fault::failed(
            "no test is left after --test and --exclude-test",
            "Check the patterns: Class or Class#method, with * as a wildcard.",
        )
    } else if select.from == Some(Origin::Benchmarks) {
        fault::failed(
            "the build compiles no @Benchmark methods",
            "Activate the profile or module that has them, or leave out --from to generate some from the tests.",
        )
    } else {
        fault::failed(
            "the project has no JUnit tests that its build would run",
            "Add some, or check the test folders and filters with `jmhmin project`.",
        )
    }
}

pub fn nothing_usable(pool: &Pool, select: &ScreenSettings) -> anyhow::Error {
    if pool.rejected.is_empty() {
        return no_tests(select);
    }
    let mut reasons = BTreeMap::new();
    for (test, rejection) in &pool.rejected {
        reasons.entry(rejection.reason).or_insert((0, &test.id, &rejection.detail)).0 += 1;
    }
    let lines =
        reasons.iter().map(|(reason, (count, test, detail))| format!("\n  {count} {reason}, such as {test}: {detail}"));
    fault::failed(
        format!("no test can become a benchmark:{}", lines.collect::<String>()),
        "Fix those that fail. --allow-noisy admits noisy tests, and --max-test-time slower ones.",
    )
}
