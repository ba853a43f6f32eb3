use super::{Candidate, Change, Limit, Problem, Strategy};
use proptest::prelude::{Strategy as _, *};
use proptest::test_runner::RngSeed;
use std::collections::{BTreeMap, BTreeSet};

const METHODS: usize = 14;

type Test = (BTreeMap<u32, u64>, u64);

fn tests() -> impl proptest::strategy::Strategy<Value = Vec<Test>> {
    let calls = prop::collection::btree_map(0..METHODS as u32, 1..200u64, 1..6);
    prop::collection::vec((calls, (2..9u32).prop_map(|power| 7 * 10u64.pow(power))), 1..10)
}

fn candidates(tests: &[Test]) -> Vec<Candidate> {
    tests
        .iter()
        .zip(1..)
        .map(|((calls, nanos), n)| Candidate::new(calls.clone(), *nanos, f64::from(n % 3 + 1)))
        .collect()
}

fn problem(candidates: &[Candidate], strategy: Strategy, limit: Limit) -> (Problem<'_>, Vec<usize>) {
    let reachable = candidates.iter().flat_map(|c| &c.watches).map(|w| w.method).collect::<BTreeSet<_>>().len();
    (Problem { candidates, methods: METHODS, reachable, strategy, limit, seed: 1 }, (0..candidates.len()).collect())
}

/// The pairs of a method and a slowdown that a suite catches, straight from the definition.
fn caught(tests: &[Test], picks: &[usize]) -> usize {
    let mut pairs = BTreeSet::new();
    for (calls, nanos) in picks.iter().map(|pick| &tests[*pick]) {
        for (method, count) in calls {
            let slowdowns = [100, 1_000, 10_000, 100_000, 1_000_000].into_iter();
            pairs.extend(slowdowns.filter(|d| (count * d) as f64 / *nanos as f64 > 0.1).map(|d| (method, d)));
        }
    }
    pairs.len()
}

fn covered(tests: &[Test], picks: &[usize]) -> usize {
    picks.iter().flat_map(|pick| tests[*pick].0.keys()).collect::<BTreeSet<_>>().len()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_greedy_pick_is_the_best_next_one(tests in tests(), count in 1..6usize) {
        let candidates = candidates(&tests);
        for (strategy, value) in [(Strategy::Sensitivity, caught as fn(&[Test], &[usize]) -> usize), (Strategy::Coverage, covered)] {
            let (problem, all) = problem(&candidates, strategy, Limit::Count(count));
            let picks = problem.choose(&all);
            for step in 0..picks.len() {
                let best = all.iter().map(|next| value(&tests, &[&picks[..step], &[*next]].concat())).max();
                prop_assert_eq!(Some(value(&tests, &picks[..=step])), best);
            }
            prop_assert!(picks.len() == count || value(&tests, &picks) == value(&tests, &all));
            let score = problem.score(&picks);
            prop_assert_eq!((score.caught * 5.0).round() as usize, caught(&tests, &picks));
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
            for place in 0..picks.len() {
                prop_assert!(!enough(&[&picks[..place], &picks[place + 1..]].concat()));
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
    assert_eq!(problem.choose_keeping(&[0], &[0, 1, 2]), (vec![2], vec![Change::Beaten { pick: 0, by: 2 }]));
    assert_eq!(problem.choose_keeping(&[0, 1], &[0, 1]), (vec![1], vec![Change::Dropped(0)]));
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
