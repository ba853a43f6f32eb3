//! From a traced project to a suite on disk: screen, pick, generate, exercise and package.

mod body;
mod describe;
mod exercise;
mod hand_written;
mod keep_file;
mod name;
pub mod package;
mod pool;
mod screen;
pub mod selection;
mod source;

pub use name::include_regex;

use crate::classes::Index;
use crate::progress::{self, counted};
use crate::project::{self, Project};
use crate::select::Limit;
use crate::settings::{JmhSettings, SelectSettings, TraceSettings};
use crate::workspace::Workspace;
use crate::{fault, files, trace};
use anyhow::Result;
use exercise::Exerciser;
use pool::{Goal, Pool};
use screen::Screen;
use selection::Selection;
use std::collections::{BTreeMap, BTreeSet};

const SELECTION: &str = "selection.json";
const INCLUDE: &str = "include.txt";
/// A checksum of all that the selection was made from, and of the files that it left.
const MADE_FROM: &str = "selection.checksum";

/// The last selection, if there is one that can be read.
pub fn stored(workspace: &Workspace) -> Option<Selection> {
    serde_json::from_str(&files::read_text(&workspace.out.join(SELECTION)).ok()?).ok()
}

pub fn select(
    workspace: &Workspace,
    select: &SelectSettings,
    trace: &TraceSettings,
    jmh: &JmhSettings,
) -> Result<Selection> {
    let (strategy, seed) = (select.strategy.unwrap_or_default(), select.seed.unwrap_or(0));
    let goal = Goal { strategy, limit: select.limit()?, seed, schedule: jmh.schedule(), annotated: select.annotated };
    let kept = select.keep.as_deref().map(keep_file::read).transpose()?.unwrap_or_default();
    let built = project::load(workspace)?;
    let settings = serde_json::to_string(&(select, jmh, trace.limits()))?;
    let made_from = |selection: &Selection| {
        let jars: BTreeSet<_> = selection.benchmarks.iter().map(|benchmark| benchmark.jar.clone()).collect();
        let sources: Vec<_> = jars.iter().map(|jar| package::sources_of(jar)).collect();
        let left = [SELECTION, INCLUDE].map(|name| workspace.out.join(name)).into_iter().chain(jars).chain(sources);
        files::checksum((built.stamp, &settings, files::stamp(left.chain(select.keep.clone())))).to_string()
    };
    let before = files::read_text(&workspace.out.join(MADE_FROM)).ok();
    let selection = match stored(workspace).filter(|selection| !trace.retrace && before == Some(made_from(selection))) {
        Some(selection) if selection.changes.is_empty() => return Ok(selection),
        Some(selection) => Selection { changes: Vec::new(), ..selection },
        None => make(workspace, &built.project, select, trace, goal, &kept)?,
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
    select: &SelectSettings,
    settings: &TraceSettings,
    goal: Goal,
    entries: &[keep_file::Kept],
) -> Result<Selection> {
    let index = Index::read(project)?;
    let screen = Screen::new(&index, select, settings)?;
    let mut trace = trace::of(workspace, project, &index, settings, |class, kind| screen.wants_class(class, kind))?;
    trace.tests.retain(|test| screen.wants(&test.id));
    let mut pool = Pool::new(project, &screen, goal, &trace);
    let cheapest = pool.candidates.iter().map(|candidate| candidate.seconds).min_by(f64::total_cmp).unwrap_or(0.0);
    if matches!(goal.limit, Limit::Budget(seconds) if seconds < cheapest) {
        return Err(fault::wrong_input(
            format!("the budget is too small for one benchmark, which takes {cheapest:.1} s"),
            "Raise --budget, or lower --forks or --iteration-time.",
        ));
    }
    let is_kept = |member: &usize| entries.iter().any(|entry| describe::is_kept(&pool, entry, pool.members[*member].0));
    let kept: Vec<_> = (0..pool.members.len()).filter(is_kept).collect();
    let (picks, revisions) = pool.pick(&mut Exerciser::new(workspace, project, settings)?, &kept)?;

    // From here on the old selection would describe jars that are no longer there.
    [SELECTION, INCLUDE].iter().try_for_each(|name| files::remove(&workspace.out.join(name)))?;
    let changes = describe::changes(&pool, entries, &picks, &revisions);
    let picks: Vec<_> = picks.into_iter().map(|pick| Ok((pick, pool.source(pick)?))).collect::<Result<_>>()?;
    let parts: Vec<_> = picks.iter().map(|(pick, source)| (pool.members[*pick].0, source.as_ref())).collect();
    package::replace(workspace, project, &index, &parts)?;
    if picks.is_empty() {
        return Err(nothing_usable(&pool, select));
    }
    if let Limit::Count(count) = goal.limit
        && picks.len() < count
    {
        progress::say(format!("Stopping at {}: no other test adds anything", counted(picks.len(), "benchmark")));
    }
    Ok(describe::selection(workspace, &index, &pool, &trace.tests, &picks, changes))
}

fn nothing_usable(pool: &Pool, select: &SelectSettings) -> anyhow::Error {
    if pool.rejected.is_empty() && select.test.len() + select.exclude_test.len() > 0 {
        return fault::failed(
            "no test is left after --test and --exclude-test",
            "Check the patterns: Class or Class#method, with * as a wildcard.",
        );
    }
    if pool.rejected.is_empty() && !pool.screen.wants_tests() {
        return fault::failed(
            "the build compiles no @Benchmark methods",
            "Activate the profile or module that has them, or leave out --from to generate some from the tests.",
        );
    }
    if pool.rejected.is_empty() {
        return fault::failed(
            "the project has no JUnit tests that its build would run",
            "Add some, or check the test folders and filters with `jmhmin project`.",
        );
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
