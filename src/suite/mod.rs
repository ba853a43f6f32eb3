//! From a traced project to a suite on disk: screen, pick, generate, exercise and package.

mod body;
pub mod describe;
pub mod exercise;
pub mod focus;
mod hand_written;
pub mod keep_file;
mod name;
pub mod package;
pub mod pool;
pub mod ranking;
pub mod screen;
pub mod selection;
pub mod source;
mod stability;

pub use name::{benchmark_name, include_regex};

use crate::change::{Change, How, Revision};
use crate::classes::Index;
use crate::features::{self, filter::Filter};
use crate::progress::{self, counted};
use crate::project::{self, Project};
use crate::select::{Limit, Pick};
use crate::settings::{Origin, ScreenSettings, SelectSettings, SuiteSettings, TraceSettings};
use crate::trace::Trace;
use crate::workspace::Workspace;
use crate::{fault, files};
use anyhow::Result;
use exercise::Exerciser;
use focus::Focus;
use keep_file::Kept;
use pool::{Goal, Pool};
use ranking::{Descent, Ranking};
use screen::Screen;
use selection::{Selection, Since};
use std::collections::{BTreeMap, BTreeSet};

const SELECTION: &str = "selection.json";
const INCLUDE: &str = "include.txt";
/// A checksum of the settings, and one of all else that the selection was made from and of the files that it left.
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
    suite: SuiteSettings,
}

/// What the flags leave open comes from the settings file.
pub fn select(workspace: &Workspace, flags: &Request) -> Result<Selection> {
    let mut request =
        Request { select: workspace.file.under(&flags.select)?, suite: flags.suite.over(&workspace.file)? };
    // The picks for one change must not replace those that the settings file keeps.
    request.select.keep.take_if(|_| request.select.since.is_some());
    let Request { select, suite: SuiteSettings { size, screen, filter, metrics, trace, jmh } } = &request;
    let condition = Filter::new(filter, trace)?;
    let (strategy, seed) = (select.strategy.unwrap_or_default(), select.seed.unwrap_or(0));
    let (limit, bundle) = (size.limit()?, size.bundle(strategy));
    let goal = Goal { strategy, limit, bundle, seed, schedule: jmh.schedule(), annotated: select.annotated };
    let kept = select.keep.as_deref().map(keep_file::read).transpose()?.unwrap_or_default();
    let since = select.since.as_deref().map(|name| Revision::merge_base(workspace, Some(name))).transpose()?;
    let built = project::load(workspace)?;
    let settings = serde_json::to_string(&(
        size,
        select,
        screen,
        filter,
        metrics,
        jmh,
        trace.limits(),
        since.as_ref().map(|base| &base.commit),
    ))?;
    let settings = format!("{} ", files::checksum(settings));
    let made_from = |selection: &Selection| {
        let jars: BTreeSet<_> = selection.benchmarks.iter().map(|benchmark| benchmark.jar.clone()).collect();
        let sources: Vec<_> = jars.iter().map(|jar| package::sources_of(jar)).collect();
        let names = [SELECTION, INCLUDE].into_iter().chain(features::FILES.into_iter().filter(|_| select.features));
        let left = names.map(|name| workspace.out.join(name)).chain(jars).chain(sources);
        format!("{settings}{}", files::checksum((built.stamp, files::stamp(left.chain(select.keep.clone())))))
    };
    let before = files::read_text(&workspace.out.join(MADE_FROM)).unwrap_or_default();
    let selection = match stored(workspace).filter(|_| !trace.retrace && before.starts_with(&settings)) {
        Some(last) if before == made_from(&last) && last.changes.is_empty() => return Ok(last),
        Some(last) if before == made_from(&last) => Selection { changes: Vec::new(), ..last },
        // One new time would regroup many bundles, and each new bundle has to be tried.
        Some(last) if select.keep.is_none() && last.benchmarks.iter().any(|benchmark| benchmark.tests.len() > 1) => {
            let held: Vec<_> = last.benchmarks.iter().map(Kept::of).collect();
            let selection = make(workspace, &built.project, &request, goal, &condition, &held, since.as_ref())?;
            Selection { changes: Vec::new(), ..selection }
        }
        _ => make(workspace, &built.project, &request, goal, &condition, &kept, since.as_ref())?,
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
    entries: &[Kept],
    since: Option<&Revision>,
) -> Result<Selection> {
    let (index, settings) = (Index::read(project)?, &request.suite.trace);
    let screen = Screen::new(&index, &request.suite.screen, settings)?;
    let change = since.map(|revision| Change::since(revision, workspace, project, &index)).transpose()?;
    let unchanged = change.as_ref().is_some_and(Change::is_empty);
    let ranking = Ranking::of(project, &index, &screen, &request.suite.metrics, goal.strategy)?;
    let needs_all =
        since.is_some() || request.select.features || goal.bundle > 1 || matches!(goal.limit, Limit::Cover(_));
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
    pool.ranking = ranking;
    pool.check_budget()?;
    let focus = change.as_ref().map(|change| focus_on(change, &index, &pool, settings)).transpose()?;
    let mut beaten = Vec::new();
    let mut pick = |pool: &mut Pool, held: &[Pick]| match &focus {
        Some(focus) => focus.pick(pool, &mut exerciser),
        None => {
            let (picks, more) = pool.pick(&mut exerciser, &pool.aim_at(|_| true), held)?;
            beaten.extend(more);
            Ok(picks)
        }
    };
    let kept = keep_file::picks(&pool, entries);
    let (picks, noise) = match pick(&mut pool, &kept)? {
        picks if request.select.screen => stability::screen(workspace, &index, &mut pool, picks, pick)?,
        picks => (picks, Vec::new()),
    };
    let unwatched = focus.map(|focus| focus.unwatched(picks.concat())).unwrap_or_default();
    let since = since.zip(change.as_ref()).map(|(revision, change)| Since::new(revision, change, unwatched));

    // From here on the old selection would describe jars that are no longer there.
    [SELECTION, INCLUDE].iter().try_for_each(|name| files::remove(&workspace.out.join(name)))?;
    let changes = describe::changes(&pool, entries, &picks, &beaten);
    package::replace(workspace, project, &index, &pool.parts(&picks)?)?;
    // A change may well touch only code that no test reaches.
    if picks.is_empty() && since.is_none() || pool.usable.is_empty() && !unchanged {
        return Err(match &request.suite.filter.condition {
            Some(condition) if trace.tests.is_empty() => fault::failed(
                format!("no test is left after --where '{condition}'"),
                "See each test's time and features with `jmhmin features`.",
            ),
            _ => nothing_usable(&pool, &request.suite.screen),
        });
    }
    if let Limit::Count(count) = goal.limit
        && picks.len() < count
        && since.is_none()
    {
        progress::say(format!("Stopping at {}: no other test adds anything", counted(picks.len(), "benchmark")));
    }
    let partial = pool.ranking.is_some() && !needs_all;
    let mut selection = describe::selection(workspace, &index, &pool, &trace.tests, &picks, changes, partial);
    selection.benchmarks.iter_mut().zip(noise).for_each(|(benchmark, noise)| benchmark.screened = noise);
    Ok(Selection { since, ..selection })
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
