//! Checks the selector against the definitions of its scores, and against brute force.

use super::bundle::{Bundling, Pick};
use super::detection::Candidate;
use super::keep::ReplacedPick;
use super::{Limit, Problem, SteadyTime, Strategy, TracedCost, VISIBLE_SHARE};
use proptest::prelude::{Strategy as _, *};
use proptest::test_runner::RngSeed;
use std::collections::{BTreeMap, BTreeSet};

const METHODS: usize = 14;

/// Holds a test's calls of each method, and its time in nanoseconds.
type GeneratedTest = (BTreeMap<u32, u64>, u64);

fn tests() -> impl proptest::strategy::Strategy<Value = Vec<GeneratedTest>> {
    let calls = prop::collection::btree_map(0..METHODS as u32, 1..200u64, 1..6);
    prop::collection::vec((calls, (2..9u32).prop_map(|power| 7 * 10u64.pow(power))), 1..10)
}

fn candidates(tests: &[GeneratedTest]) -> Vec<Candidate> {
    tests
        .iter()
        .zip(1..)
        .map(|((calls, nanos), n)| Candidate::new(calls.clone(), *nanos, f64::from(n % 3 + 1)))
        .collect()
}

fn problem(candidates: &[Candidate], strategy: Strategy, limit: Limit) -> (Problem<'_>, Vec<usize>) {
    let reachable = candidates.iter().flat_map(|c| &c.watches).map(|w| w.method).collect::<BTreeSet<_>>().len();
    (
        Problem {
            candidates,
            methods: METHODS,
            reachable,
            strategy,
            limit,
            seed: 1,
            bundling: Bundling { size: 1, ..Default::default() },
        },
        (0..candidates.len()).collect(),
    )
}

/// Counts the pairs of a method and a slowdown that a suite catches, straight from the definition.
fn caught(tests: &[GeneratedTest], picks: &[usize]) -> usize {
    caught_among(&[100, 1_000, 10_000, 100_000, 1_000_000], tests, picks)
}

/// Counts only the pairs that a score is about.
fn scored(tests: &[GeneratedTest], picks: &[usize]) -> usize {
    caught_among(&[1_000, 10_000, 100_000, 1_000_000], tests, picks)
}

fn caught_among(slowdowns: &[u64], tests: &[GeneratedTest], picks: &[usize]) -> usize {
    let mut pairs = BTreeSet::new();
    for (calls, nanos) in picks.iter().map(|pick| &tests[*pick]) {
        for (method, count) in calls {
            let shows = |slowdown: &&u64| (count * *slowdown) as f64 > VISIBLE_SHARE * *nanos as f64;
            pairs.extend(slowdowns.iter().filter(shows).map(|slowdown| (method, slowdown)));
        }
    }
    pairs.len()
}

/// Counts pairs in this way for a suite of bundles that are timed as one.
fn together(count: fn(&[GeneratedTest], &[usize]) -> usize, tests: &[GeneratedTest], picks: &[Pick]) -> usize {
    let merge = |pick: &Pick| {
        let mut calls = BTreeMap::new();
        for (method, count) in pick.iter().flat_map(|member| &tests[*member].0) {
            *calls.entry(*method).or_default() += count;
        }
        (calls, pick.iter().map(|member| tests[*member].1).sum())
    };
    count(&picks.iter().map(merge).collect::<Vec<_>>(), &(0..picks.len()).collect::<Vec<_>>())
}

fn in_threes(problem: Problem) -> Problem {
    Problem { bundling: Bundling { size: 3, seconds: 4.0, large_seconds: None }, ..problem }
}

fn covered(tests: &[GeneratedTest], picks: &[usize]) -> usize {
    picks.iter().flat_map(|pick| tests[*pick].0.keys()).collect::<BTreeSet<_>>().len()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_greedy_pick_is_the_best_next_one(tests in tests(), count in 1..6usize) {
        let candidates = candidates(&tests);
        for (strategy, value) in [(Strategy::Sensitivity, caught as fn(&[GeneratedTest], &[usize]) -> usize), (Strategy::Coverage, covered)] {
            let (problem, all) = problem(&candidates, strategy, Limit::Count(count));
            let picks = problem.choose(&all);
            for step in 0..picks.len() {
                let best = all.iter().map(|next| value(&tests, &[&picks[..step], &[*next]].concat())).max();
                prop_assert_eq!(Some(value(&tests, &picks[..=step])), best);
            }
            prop_assert!(picks.len() == count || value(&tests, &picks) == value(&tests, &all));
            let score = problem.score(&picks);
            prop_assert_eq!((score.caught * 4.0).round() as usize, scored(&tests, &picks));
            prop_assert_eq!(score.covered as usize, covered(&tests, &picks));
        }
    }

    #[test]
    fn sensitivity_is_within_the_greedy_bound_of_the_optimum(tests in tests(), count in 1..4u32) {
        let candidates = candidates(&tests);
        let (problem, all) = problem(&candidates, Strategy::Sensitivity, Limit::Count(count as usize));
        let subsets = (0..1u32 << all.len()).filter(|bits| bits.count_ones() <= count);
        let optimum = subsets.map(|bits| caught(&tests, &all.iter().copied().filter(|c| bits >> c & 1 == 1).collect::<Vec<_>>())).max();
        prop_assert!(caught(&tests, &problem.choose(&all)) as f64 >= 0.632 * optimum.unwrap() as f64);
    }

    #[test]
    fn a_cover_is_reached_and_needs_every_pick(tests in tests(), percent in 1..=100usize) {
        let candidates = candidates(&tests);
        for strategy in [Strategy::Sensitivity, Strategy::Coverage, Strategy::TotalCoverage, Strategy::Random] {
            let (problem, all) = problem(&candidates, strategy, Limit::Cover(percent as f64 / 100.0));
            let enough = |picks: &[usize]| 100 * covered(&tests, picks) >= percent * problem.reachable;
            let picks = problem.choose(&all);
            prop_assert!(enough(&picks));
            for index in 0..picks.len() {
                prop_assert!(!enough(&[&picks[..index], &picks[index + 1..]].concat()));
            }
        }
    }

    #[test]
    fn a_budget_is_kept_and_used(tests in tests(), budget in 1..12u8) {
        let candidates = candidates(&tests);
        for strategy in [Strategy::Sensitivity, Strategy::Random] {
            let (problem, all) = problem(&candidates, strategy, Limit::Budget(budget.into()));
            let picks = problem.choose(&all);
            let left = f64::from(budget) - picks.iter().map(|pick| candidates[*pick].seconds).sum::<f64>();
            prop_assert!(left >= 0.0);
            for other in all.iter().filter(|other| candidates[**other].seconds <= left) {
                prop_assert_eq!(caught(&tests, &[&picks[..], &[*other]].concat()), caught(&tests, &picks));
            }
        }
    }

    #[test]
    fn bundles_keep_to_the_limit_their_size_and_their_family(tests in tests(), amount in 1..9usize) {
        let mut candidates = candidates(&tests);
        for (index, candidate) in candidates.iter_mut().enumerate() {
            candidate.family = (index != 3).then_some(index / 6);
        }
        let limits = [Limit::Count(amount.div_ceil(3)), Limit::Budget(amount as f64), Limit::Cover(amount as f64 / 8.0)];
        for (strategy, limit) in [Strategy::Sensitivity, Strategy::Random].into_iter().flat_map(|s| limits.map(|l| (s, l))) {
            let (problem, all) = problem(&candidates, strategy, limit);
            let (picks, _) = in_threes(problem).pick(&[], &all);
            let members = picks.concat();
            prop_assert_eq!(members.iter().collect::<BTreeSet<_>>().len(), members.len());
            let mut seconds = 0.0;
            for pick in &picks {
                prop_assert!((1..=3).contains(&pick.len()) && pick.is_sorted());
                prop_assert!(pick.len() == 1 || !pick.contains(&3) && pick.iter().all(|member| member / 6 == pick[0] / 6));
                seconds += if pick.len() == 1 { candidates[pick[0]].seconds } else { 4.0 };
            }
            prop_assert!(match limit {
                Limit::Count(count) => (1..=count).contains(&picks.len()),
                Limit::Budget(budget) => seconds <= budget,
                Limit::Cover(_) => 8 * covered(&tests, &members) >= amount * problem.reachable,
            }, "{:?} {:?}", limit, picks);
            prop_assert_eq!((problem.score_of(&picks).caught * 4.0).round() as usize, together(scored, &tests, &picks));
        }
    }

    #[test]
    fn bundles_beat_singles_and_come_near_the_best_grouping(tests in tests()) {
        let candidates = candidates(&tests);
        let (problem, all) = problem(&candidates, Strategy::Sensitivity, Limit::Count(2));
        let group = |bits: u32| all.iter().copied().filter(|test| bits >> test & 1 == 1).collect::<Pick>();
        let groups: Vec<_> = (0..1u32 << all.len().min(7)).filter(|bits| bits.count_ones() <= 3).collect();
        let pairs = groups.iter().flat_map(|a| groups.iter().filter(move |b| a & *b == 0 && a > b).map(move |b| [*a, *b]));
        let optimum = pairs.map(|pair| together(scored, &tests, &pair.map(group))).max().unwrap();
        let found = together(scored, &tests, &in_threes(problem).pick(&[], &all).0);
        prop_assert!(found >= scored(&tests, &problem.choose(&all)));
        prop_assert!(found as f64 >= 0.632 * optimum as f64, "{} of {}", found, optimum);
    }

    #[test]
    fn a_revised_selection_is_steady(tests in tests(), count in 1..5usize) {
        let candidates = candidates(&tests);
        let (problem, all) = problem(&candidates, Strategy::Sensitivity, Limit::Count(count));
        let (picks, _) = problem.choose_keeping(&all[..all.len().min(3)], &all);
        prop_assert!(picks.len() <= count);
        prop_assert_eq!(picks.iter().collect::<BTreeSet<_>>().len(), picks.len());
        prop_assert_eq!(problem.choose_keeping(&picks, &all), (picks, vec![]));
    }
}

fn calling(methods: std::ops::Range<u32>) -> Candidate {
    Candidate::new(methods.map(|method| (method, 1)), 500, 1.0)
}

#[test]
fn a_kept_pick_yields_only_to_a_clear_winner() {
    let candidates = [calling(0..4), calling(4..9), calling(4..14)];
    let (problem, _) = problem(&candidates, Strategy::Sensitivity, Limit::Count(1));
    assert_eq!(problem.choose_keeping(&[0], &[0, 1]), (vec![0], vec![]));
    assert_eq!(problem.choose_keeping(&[0], &[0, 1, 2]), (vec![2], vec![ReplacedPick { pick: 0, by: 2 }]));
    assert_eq!(problem.choose_keeping(&[0, 1], &[0, 1]), (vec![1], vec![]));
}

#[test]
fn a_preferred_candidate_wins_only_at_equal_worth() {
    let preferred = |methods| Candidate { preferred: true, nanos: 900, ..calling(methods) };
    let candidates = [calling(0..4), preferred(0..4), preferred(0..2)];
    for strategy in [Strategy::Sensitivity, Strategy::Coverage, Strategy::TotalCoverage] {
        let (problem, _) = problem(&candidates, strategy, Limit::Count(1));
        assert_eq!((problem.choose(&[0, 1]), problem.choose(&[0, 2])), (vec![1], vec![0]), "{strategy:?}");
    }
}

#[test]
fn total_coverage_ignores_overlap() {
    let candidates = [calling(9..11), calling(0..5), calling(0..4)];
    let (problem, all) = problem(&candidates, Strategy::TotalCoverage, Limit::Count(2));
    assert_eq!(problem.choose(&all), [1, 2]);
}

#[test]
fn random_picks_follow_the_seed_and_survive_a_loss() {
    let candidates = vec![calling(0..1); 40];
    let (problem, mut all) = problem(&candidates, Strategy::Random, Limit::Count(5));
    let picks = problem.choose(&all);
    assert_ne!(picks, Problem { seed: 2, ..problem }.choose(&all));
    all.retain(|candidate| *candidate != picks[0]);
    assert_eq!(problem.choose(&all)[..4], picks[1..]);
}

#[test]
fn a_test_stays_alone_where_a_bundle_would_make_it_less_sensitive() {
    let slow = |methods| Candidate::new(std::ops::Range::<u32>::map(methods, |method| (method, 1)), 1_000_000, 1.0);
    let candidates = [calling(0..4), slow(4..7), slow(7..10), slow(10..13)];
    let (problem, all) = problem(&candidates, Strategy::Sensitivity, Limit::Count(2));
    assert_eq!(in_threes(problem).pick(&[], &all).0, [vec![0], vec![1, 2, 3]]);
    let roomy = Problem { limit: Limit::Count(4), ..problem };
    assert_eq!(in_threes(roomy).pick(&[], &all).0, [[0], [1], [2], [3]]);
}

#[test]
fn a_kept_bundle_stays_whole_until_it_is_clearly_beaten() {
    let quick = |methods| Candidate::new(std::ops::Range::<u32>::map(methods, |method| (method, 1)), 100, 1.0);
    let candidates = [quick(0..2), quick(2..4), quick(4..7), quick(7..10), quick(10..14)];
    let (problem, all) = problem(&candidates, Strategy::Sensitivity, Limit::Count(1));
    let kept = [vec![0, 1]];
    assert_eq!(in_threes(problem).pick(&kept, &all[..4]), (kept.to_vec(), vec![]));
    let beaten = ReplacedPick { pick: vec![0, 1], by: vec![2, 3, 4] };
    assert_eq!(in_threes(problem).pick(&kept, &all), (vec![vec![2, 3, 4]], vec![beaten]));
}

/// Gives tests that each call a method of their own once, and take from 100 ns to 100 ms.
fn distinct_tests(powers: &[u32]) -> Vec<GeneratedTest> {
    (0..).zip(powers).map(|(method, power)| ([(method, 1)].into(), 10u64.pow(*power))).collect()
}

fn in_large_bundles(candidates: &[Candidate], size: usize, limit: Limit) -> (Problem<'_>, Vec<usize>) {
    let (problem, all) = problem(candidates, Strategy::Sensitivity, limit);
    let bundling = Bundling { size, seconds: 9.0, large_seconds: Some(4.0) };
    (Problem { methods: candidates.len(), bundling, ..problem }, all)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_large_bundle_catches_all_that_its_tests_would_catch_alone(
        powers in prop::collection::vec(2..9u32, 30..120),
        size in 11..60usize,
        count in 1..13usize,
    ) {
        let tests = distinct_tests(&powers);
        let candidates = candidates(&tests);
        let (problem, all) = in_large_bundles(&candidates, size, Limit::Count(count));
        let (picks, _) = problem.pick(&[], &all);
        let members = picks.concat();
        prop_assert!(picks.len() <= count && members.iter().collect::<BTreeSet<_>>().len() == members.len());
        prop_assert!(picks.iter().all(|pick| pick.len() <= size));
        prop_assert!(scored(&tests, &members) >= scored(&tests, &problem.choose(&all)), "{:?}", picks);
        let (large, others): (Vec<_>, Vec<_>) = picks.iter().cloned().partition(|pick| pick.len() > 10);
        let expected = scored(&tests, &large.concat()) + together(scored, &tests, &others);
        prop_assert_eq!((problem.score_of(&picks).caught * 4.0).round() as usize, expected);
        prop_assert_eq!(problem.pick(&picks, &members), (picks, vec![]));
    }
}

#[test]
fn slow_tests_do_not_share_a_large_bundle_with_quick_ones() {
    let candidates = candidates(&distinct_tests(&[[3; 45], [6; 45]].concat()));
    let sizes = |limit| {
        let (problem, all) = in_large_bundles(&candidates, 50, limit);
        Vec::from_iter(problem.pick(&[], &all).0.iter().map(|pick| (pick.len(), pick[0] < 45)))
    };
    assert_eq!(BTreeSet::from_iter(sizes(Limit::Count(9))), [(45, true), (15, false)].into());
    assert!(matches!(sizes(Limit::Budget(4.0))[..], [(45..=50, true)]));
    assert_eq!(sizes(Limit::Count(90)).len(), 90, "with room for all, each stays alone");
}

#[test]
fn too_few_tests_for_a_large_bundle_share_a_small_one() {
    let candidates = candidates(&distinct_tests(&[2; 4]));
    let (problem, all) = in_large_bundles(&candidates, 50, Limit::Count(1));
    assert_eq!(problem.pick(&[], &all).0, [all]);
}

#[test]
fn a_kept_large_bundle_is_joined_only_by_tests_of_unwatched_methods() {
    let mut tests = distinct_tests(&[5; 13]);
    tests[11] = ([(0, 1)].into(), 100);
    let candidates = candidates(&tests);
    let (problem, all) = in_large_bundles(&candidates, 50, Limit::Count(9));
    assert_eq!(problem.pick(&[all[..11].to_vec()], &all).0, [all[..11].to_vec(), vec![12]]);
}

#[test]
fn steady_times_follow_the_timed_tests_but_not_a_single_odd_one() {
    let traced = |nanos| TracedCost { nanos, instructions: 5_000 };
    let unfitted = |nanos| SteadyTime::fit([]).nanos(traced(nanos)) as f64;
    let timed = |nanos, ratio: f64| (traced(nanos), (ratio * unfitted(nanos)) as u64);
    let fitted = SteadyTime::fit([timed(10_000, 2.0), timed(80_000, 2.0), timed(900_000, 2.0), timed(50_000, 400.0)]);
    assert!((fitted.nanos(traced(200_000)) as f64 / unfitted(200_000) - 2.0).abs() < 0.01);
    assert_eq!(SteadyTime::fit([timed(10_000, 900.0); 3]).nanos(traced(7_000)), 7_000, "none is slower than traced");
}
