//! Puts the outcome of a selection into the words and figures of `selection.json`.

use super::keep_file::Kept;
use super::name::{benchmark_name, include_regex};
use super::pool::Pool;
use super::selection::{self, Benchmark, Methods, Predicted, Rejected, Seconds, Selection, Tests, Unwatched};
use super::{hand_written, package};
use crate::classes::Index;
use crate::select::Change;
use crate::trace::Test;
use crate::trace::call::Call;
use crate::workspace::Workspace;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

const UNWATCHED_LISTED: usize = 10;

pub fn selection(
    workspace: &Workspace,
    index: &Index,
    pool: &Pool,
    tests: &[Test],
    members: &[usize],
    changes: Vec<selection::Change>,
    partial: bool,
) -> Selection {
    let benchmarks: Vec<_> = members.iter().map(|member| benchmark(workspace, index, pool, *member)).collect();
    // Both sides are scored at traced times. The better times of the shortlist would flatter the picks.
    let problem = pool.problem(&pool.candidates);
    let (score, random) =
        (problem.score(members), (!partial).then(|| problem.random_score(&pool.usable, members.len())));
    let total = pool.screen.in_scope.iter().filter(|in_scope| **in_scope).count();
    let time = pool.run_time(members).rounded();
    let direct = pool.usable.iter().filter(|member| !matches!(pool.members[**member].1.call, Call::Engine(_))).count();
    let rejected = pool.rejected.iter().map(|(test, rejection)| Rejected {
        test: test.id.clone(),
        module: pool.project.modules[test.module].name.clone(),
        reason: rejection.reason,
        detail: rejection.detail.clone(),
    });
    Selection {
        format: selection::FORMAT,
        strategy: pool.goal.strategy,
        include: include_regex(benchmarks.iter().map(|benchmark| benchmark.name.as_str())),
        partial,
        methods: Methods { total, reachable: problem.reachable, covered: score.covered as usize },
        tests: Tests { total: pool.usable.len() + pool.rejected.len(), usable: pool.usable.len(), direct },
        predicted: Predicted {
            detection: score.caught / total as f64,
            random_detection: random.map(|random| random.caught / total as f64),
            random_covered: random.map(|random| random.covered),
        },
        jmh: pool.goal.schedule,
        seconds: Seconds {
            suite: time.short,
            suite_annotated: time.annotated,
            everything: (!partial).then(|| pool.run_time(&pool.usable).short.round()),
        },
        hand_written: hand_written::report(index, pool, tests, members).filter(|_| !partial),
        unwatched: unwatched(index, pool, members),
        changes,
        since: None,
        benchmarks,
        rejected: rejected.collect(),
    }
}

pub fn benchmark(workspace: &Workspace, index: &Index, pool: &Pool, member: usize) -> Benchmark {
    let (test, profile) = pool.members[member];
    let module = &pool.project.modules[test.module];
    let (name, params) = benchmark_name(pool.project, test);
    Benchmark {
        name,
        params,
        module: module.name.clone(),
        jar: package::jar_of(workspace, pool.project, module),
        tests: (!test.hand_written).then(|| test.id.clone()).into_iter().collect(),
        engine: if let Call::Engine(why) = &profile.call { Some(why.clone()) } else { None },
        covers: pool.candidates[member].watches.iter().map(|watch| index.name(watch.method).to_owned()).collect(),
    }
}

fn unwatched(index: &Index, pool: &Pool, members: &[usize]) -> Vec<Unwatched> {
    let watched: HashSet<_> =
        members.iter().flat_map(|member| &pool.candidates[*member].watches).map(|watch| watch.method).collect();
    let reachable = pool.reachable();
    let mut classes = BTreeMap::new();
    for method in
        (0..index.methods as u32).filter(|method| pool.screen.in_scope[*method as usize] && !watched.contains(method))
    {
        let class = index.name(method).split('#').next().unwrap_or_default();
        let entry =
            classes.entry(class).or_insert_with(|| Unwatched { class: class.to_owned(), methods: 0, reachable: 0 });
        entry.methods += 1;
        entry.reachable += usize::from(reachable.contains(&method));
    }
    let mut classes: Vec<_> = classes.into_values().collect();
    classes.sort_by_key(|class| Reverse(class.methods));
    classes.truncate(UNWATCHED_LISTED);
    classes
}

/// Whether a kept entry names this test. A module that is gone may only have been renamed.
pub fn is_kept(pool: &Pool, entry: &Kept, test: &Test) -> bool {
    let modules = &pool.project.modules;
    entry.names(test)
        && (modules[test.module].name == entry.module || modules.iter().all(|module| module.name != entry.module))
}

/// How the picks differ from the kept ones, and why.
pub fn changes(pool: &Pool, entries: &[Kept], picks: &[usize], revisions: &[Change]) -> Vec<selection::Change> {
    let id = |member: &usize| &pool.members[*member].0.id;
    let change = |test: &str, change: &str, detail: String| selection::Change {
        test: test.into(),
        change: change.into(),
        detail,
    };
    let mut changes = Vec::new();
    for entry in entries {
        if let Some((test, rejection)) = pool.rejected.iter().find(|(test, _)| is_kept(pool, entry, test)) {
            changes.push(change(&test.id, "rejected", format!("{}: {}", rejection.reason, rejection.detail)));
        } else if !pool.members.iter().any(|(test, _)| is_kept(pool, entry, test)) {
            changes.push(change(&entry.id(), "gone", "the test no longer exists, or is filtered out".into()));
        }
    }
    changes.extend(revisions.iter().map(|revision| match revision {
        Change::Dropped(pick) => change(id(pick), "dropped", "the limit leaves no room or need for it".into()),
        Change::Beaten { pick, by } => change(id(pick), "beaten", format!("{} adds at least twice as much", id(by))),
    }));
    let new = picks.iter().filter(|pick| {
        !entries.is_empty() && !entries.iter().any(|entry| is_kept(pool, entry, pool.members[**pick].0))
    });
    changes.extend(new.map(|pick| change(id(pick), "added", "the strategy's next choice".into())));
    changes
}
