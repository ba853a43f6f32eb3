//! Defines `watched.json`, which says what a selection is predicted to watch, for each method and for each size of
//! suite. Other programs rely on these fields.

use crate::domain::ids::{MethodId, TestId, top_level};
use crate::domain::selector::{Pick, SLOWDOWNS, Score, ScoreGrowth};
use crate::jvm::classes::ClassIndex;
use crate::jvm::codegen::name;
use crate::pipeline::candidates::CandidatePool;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

/// This is the file's content.
#[derive(Serialize, Deserialize)]
pub struct WatchedFile {
    pub format: u32,
    /// There is one of these for each benchmark of the selection.
    pub picks: Vec<PickGain>,
    /// There is a point for one benchmark, for two, and so on, past the size of the selection.
    pub curve: Vec<CurvePoint>,
    pub methods: Vec<WatchedMethod>,
    /// These tests are usable, and in no pick.
    #[serde(default)]
    pub not_picked: Vec<TestId>,
}

/// This says what a pick adds to the picks before it.
#[derive(Serialize, Deserialize)]
pub struct PickGain {
    pub name: String,
    pub new: usize,
    /// This counts the methods in which it shows a smaller slowdown than they do.
    pub sharper: usize,
    /// This is the class with the most of the new methods.
    pub top_class: Option<String>,
}

/// This says what a suite of one size costs and catches.
#[derive(Serialize, Deserialize)]
pub struct CurvePoint {
    pub seconds: f64,
    pub covered: usize,
    pub detection: f64,
    /// This is the detection of random suites: the 5th percentile, the mean and the 95th percentile.
    pub random: Option<[f64; 3]>,
}

#[derive(Serialize, Deserialize)]
pub struct WatchedMethod {
    pub id: MethodId,
    pub reachable: bool,
    /// This is true if it ran at all: perhaps only in a static initialiser, a fixture or a rejected test.
    #[serde(default)]
    pub has_run: bool,
    /// This is the index of the pick that watches the method best.
    pub by: Option<usize>,
    /// This is the smallest slowdown that would show.
    pub slowdown_ns: Option<u64>,
}

impl WatchedFile {
    /// Predicts what the picks watch. `is_whole` says that the pool has all tests and was picked from for all methods.
    /// Only then can it say what other suites would do.
    pub fn predict(classes: &ClassIndex, pool: &CandidatePool, picks: &[Pick], is_whole: bool) -> WatchedFile {
        let problem = pool.problem();
        let in_scope =
            || (0..classes.method_count as u32).filter(|method| pool.test_filter().in_scope[*method as usize]);
        let total = in_scope().count().max(1) as f64;
        let further = if is_whole { problem.further_picks(picks, &pool.eligible_beside(picks)) } else { Vec::new() };
        let random = problem.random_scores(&pool.usable(), if is_whole { picks.len() + further.len() } else { 0 });
        let (mut growth, mut seconds) = (ScoreGrowth::new(problem.methods), 0.0);
        let (mut gains, mut curve, mut best) = (Vec::new(), Vec::new(), growth.best.clone());
        for (index, pick) in picks.iter().chain(&further).enumerate() {
            let gain = growth.add(&problem.as_candidate(pick));
            seconds += pool.cost(std::slice::from_ref(pick));
            let Score { covered, caught } = growth.score();
            let random = random.get(index).map(|scores| percentile_band(scores).map(|caught| caught / total));
            curve.push(CurvePoint {
                seconds: seconds.round(),
                covered: covered as usize,
                detection: caught / total,
                random,
            });
            if index < picks.len() {
                let (name, _) = name::benchmark_name(pool.project(), &pool.tests(pick));
                let top_class = commonest_class(classes, &gain.new_methods);
                gains.push(PickGain { name, new: gain.new_methods.len(), sharper: gain.more_sensitive, top_class });
            }
            if index + 1 == picks.len() {
                best.clone_from(&growth.best);
            }
        }
        let (reachable, run) = (pool.reachable(), pool.symbols_that_ran());
        let method = |method: u32| {
            let best = best[method as usize];
            WatchedMethod {
                id: classes.method(method).clone(),
                reachable: reachable.contains(&method),
                has_run: run.contains(&method),
                by: best.map(|(_, pick)| pick),
                slowdown_ns: best.and_then(|(caught, _)| SLOWDOWNS.get(SLOWDOWNS.len() - usize::from(caught)).copied()),
            }
        };
        let picked: HashSet<_> = picks.iter().flatten().collect();
        let others = Vec::from_iter(pool.usable().into_iter().filter(|member| !picked.contains(member)));
        let not_picked = pool.tests(&others).iter().map(|test| test.id.clone()).collect();
        WatchedFile { format: 1, picks: gains, curve, methods: in_scope().map(method).collect(), not_picked }
    }
}

/// Gives the 5th percentile, the mean and the 95th percentile of what the suites catch.
fn percentile_band(scores: &[Score]) -> [f64; 3] {
    let mut caught: Vec<_> = scores.iter().map(|score| score.caught).collect();
    caught.sort_by(f64::total_cmp);
    let tail = caught.len() / 20;
    [caught[tail], Score::mean(scores).caught, caught[caught.len() - 1 - tail]]
}

fn commonest_class(classes: &ClassIndex, methods: &[u32]) -> Option<String> {
    let mut counts = BTreeMap::new();
    methods.iter().for_each(|method| *counts.entry(top_level(classes.name(*method))).or_insert(0) += 1);
    counts.into_iter().min_by_key(|(_, count)| Reverse(*count)).map(|(class, _)| class.to_owned())
}
