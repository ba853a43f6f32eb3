//! Puts the outcome of a selection into the words and figures of `selection.json`.

use super::hand_written;
use super::json::{
    self, ExtraTests, MethodCounts, Predicted, RejectedTest, Selection, SuiteSeconds, TestCounts, UnwatchedClass,
};
use super::keep_file::KeptBenchmark;
use crate::domain::benchmark::{self, include_regex};
use crate::domain::ids::top_level;
use crate::domain::selector::{Pick, ReplacedPick, single_picks};
use crate::jvm::build::Workspace;
use crate::jvm::classes::ClassIndex;
use crate::jvm::trace::TracedTest;
use crate::jvm::trace::call::Invocation;
use crate::pipeline::candidates::CandidatePool;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const UNWATCHED_LISTED: usize = 10;

/// Describes the picks. `partial` says that only the top-ranked tests were traced.
pub fn describe_selection(
    workspace: &Workspace,
    index: &ClassIndex,
    pool: &CandidatePool,
    tests: &[TracedTest],
    picks: &[Pick],
    changes: Vec<json::KeptChange>,
    partial: bool,
) -> Selection {
    let benchmarks: Vec<_> = picks.iter().map(|pick| pool.benchmark(&workspace.out, pick)).collect();
    let problem = pool.problem();
    let (score, random) =
        (problem.score_of(picks), (!partial).then(|| problem.random_score(&pool.usable(), picks.len())));
    let total = pool.test_filter().in_scope.iter().filter(|in_scope| **in_scope).count();
    let time = pool.run_time(picks).rounded();
    let direct = pool
        .usable()
        .iter()
        .filter(|member| !matches!(pool.members()[**member].profile.call, Invocation::Engine(_)))
        .count();
    let rejected = pool.rejected().iter().map(|(test, rejection)| RejectedTest {
        test: test.id.clone(),
        module: pool.project().modules[test.module].name.clone(),
        reason: rejection.reason,
        detail: rejection.detail.clone(),
    });
    Selection {
        format: json::FORMAT,
        strategy: pool.rules().strategy,
        include: include_regex(benchmarks.iter().map(|benchmark| benchmark.name.as_str())),
        partial,
        methods: MethodCounts { total, reachable: problem.reachable, covered: score.covered as usize },
        tests: TestCounts { total: pool.usable().len() + pool.rejected().len(), usable: pool.usable().len(), direct },
        predicted: Predicted {
            detection: score.caught / total as f64,
            random_detection: random.map(|random| random.caught / total as f64),
            random_covered: random.map(|random| random.covered),
        },
        jmh: pool.rules().schedules.single,
        large_bundle_jmh: pool.rules().schedules.large_bundle,
        seconds: SuiteSeconds {
            suite: time.short,
            suite_annotated: time.annotated,
            everything: (!partial).then(|| pool.run_time(&single_picks(&pool.usable())).short.round()),
        },
        hand_written: hand_written::describe_suite(index, pool, tests, picks).filter(|_| !partial),
        unwatched: unwatched(index, pool, &picks.concat()),
        extra_tests: (!workspace.build.extra_tests.is_empty()).then(|| extra_tests(pool, &picks.concat(), partial)),
        changes,
        since: None,
        benchmarks,
        rejected: rejected.collect(),
    }
}

fn extra_tests(pool: &CandidatePool, picked: &[usize], partial: bool) -> ExtraTests {
    let is_extra = |member: &&usize| {
        let test = pool.test(**member);
        pool.project().modules[test.module].filter.extra.contains(top_level(&test.id))
    };
    let own: Vec<_> = pool.usable().into_iter().filter(|member| !is_extra(&member)).collect();
    let own = pool.watched_by(&own);
    let beyond = |members: &[usize]| (!partial).then(|| pool.watched_by(members).difference(&own).count());
    let count = |members: &[usize]| members.iter().filter(is_extra).count();
    ExtraTests {
        usable: count(&pool.usable()),
        picked: count(picked),
        reachable: beyond(&pool.usable()),
        watched: beyond(picked),
    }
}

/// Gives the classes with the most methods that these members do not watch.
fn unwatched(index: &ClassIndex, pool: &CandidatePool, members: &[usize]) -> Vec<UnwatchedClass> {
    let watched = pool.watched_by(members);
    let reachable = pool.reachable();
    let mut classes = BTreeMap::new();
    for method in (0..index.method_count as u32)
        .filter(|method| pool.test_filter().in_scope[*method as usize] && !watched.contains(method))
    {
        let class = index.method(method).class();
        let entry = classes.entry(class).or_insert_with(|| UnwatchedClass {
            class: class.to_owned(),
            methods: 0,
            reachable: 0,
        });
        entry.methods += 1;
        entry.reachable += usize::from(reachable.contains(&method));
    }
    let mut classes: Vec<_> = classes.into_values().collect();
    classes.sort_by_key(|class| Reverse(class.methods));
    classes.truncate(UNWATCHED_LISTED);
    classes
}

/// Says how the picks differ from the kept ones, and why. `kept` holds the picks that the entries stand for.
pub fn describe_changes(
    pool: &CandidatePool,
    entries: &[KeptBenchmark],
    mut kept: Vec<Pick>,
    picks: &[Pick],
    beaten: &[ReplacedPick<Pick>],
) -> Vec<json::KeptChange> {
    let label = |pick: &[usize]| benchmark::label_of_tests(&pool.test(pick[0]).id, pick.len());
    let change = |test: String, change: &str, detail: String| json::KeptChange { test, change: change.into(), detail };
    let mut changes = Vec::new();
    for entry in entries {
        let missing = entry.missing_ids(pool);
        for id in entry.ids() {
            if let Some((test, rejection)) =
                pool.rejected().iter().find(|(test, _)| entry.matches(&id, pool.project(), test))
            {
                let detail = format!("{}: {}", rejection.reason, rejection.detail);
                changes.push(change(test.id.to_string(), "rejected", detail));
            } else if missing.contains(&id) {
                changes.push(change(id.to_string(), "gone", "the test no longer exists, or is filtered out".into()));
            }
        }
    }
    kept.iter_mut().for_each(|pick| pick.retain(|member| pool.is_usable(*member)));
    for pick in kept.iter().filter(|pick| !pick.is_empty() && !picks.contains(pick)) {
        let (how, why) = match beaten.iter().find(|beaten| beaten.pick == *pick) {
            Some(ReplacedPick { by, .. }) => ("beaten", format!("{} adds at least twice as much", label(by))),
            None if pick.len() > pool.rules().bundle => ("dropped", "it has more tests than --bundle allows".into()),
            None if pick.len() > 1 && pick.iter().any(|member| pool.candidate(*member).family.is_none()) => {
                ("dropped", "its tests no longer run well together".into())
            }
            None => ("dropped", "the limit leaves no room or need for it".into()),
        };
        changes.push(change(label(pick), how, why));
    }
    let new = picks.iter().filter(|pick| !entries.is_empty() && !kept.contains(pick));
    changes.extend(new.map(|pick| change(label(pick), "added", "the strategy's next choice".into())));
    changes
}
