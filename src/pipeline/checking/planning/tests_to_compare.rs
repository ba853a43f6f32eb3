//! Chooses the affected tests that also run on the base. Where there are hundreds, most add nothing to the others.

use super::PlanningInputs;
use super::execution_counts::ExecutionCounts;
use super::tests_to_trace::FEW_TESTS;
use crate::domain::ids::MethodId;
use crate::domain::side::PerSide;
use crate::jvm::classes::SymbolNumber;
use crate::jvm::trace::{CoveredRanges, SLOW_TEST_NANOS, TracedTest};
use crate::pipeline::change::BaseTests;
use crate::pipeline::counting::TestPair;
use crate::pipeline::test_filter::why_noisy;
use anyhow::Result;
use std::collections::{HashMap, HashSet};

/// Each changed method, and each of its branches, gets this many quick tests if it has them.
const TESTS_FOR_A_CHANGE: usize = 3;

/// Of the tests that no changed code depends on, those that take longer than the first number of nanoseconds may take the
/// second number together. The slow ones among them have a limit of their own.
const NANOS_OF_FURTHER_TESTS: (u64, u64) = (10_000_000, 1_000_000_000);
const NANOS_OF_FURTHER_SLOW_TESTS: u64 = 2_000_000_000;

/// The change may be what makes a test slow, if the changed methods have this share of its instructions.
const LARGE_SHARE: f64 = 0.25;

/// A slow test is counted if its traced time or its traced instructions have risen by these ratios.
const RISE_OF_A_SLOW_TEST: (f64, f64) = (1.5, 1.05);

/// Says what becomes of an affected test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Compared,
    /// It is slow, and is counted only if its trace on the base shows a rise.
    ComparedIfSlower,
    LeftOut,
}

/// An aspect is something that a test does, and that should be compared in some test.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Aspect {
    ChangedMethod(SymbolNumber),
    ChangedBranch(SymbolNumber, u32),
    /// A changed method has a number of calls, and of instructions in each, with these logarithms.
    Amount(SymbolNumber, u32, u32),
    OtherMethod(SymbolNumber),
}

/// Describes a passing test for the choice.
struct Description {
    /// Each aspect has the share of the test's instructions that its method executes.
    aspects: Vec<(Aspect, f64)>,
    nanos: u64,
    is_noisy: bool,
}

impl Description {
    fn is_slow(&self) -> bool {
        self.nanos > SLOW_TEST_NANOS
    }

    fn share_of_the_change(&self) -> f64 {
        self.aspects
            .iter()
            .filter(|(aspect, _)| matches!(aspect, Aspect::ChangedMethod(_)))
            .map(|(_, share)| share)
            .sum()
    }
}

/// Gives a choice for each of the tests that reach the change. All tests of the `unjudged` methods are compared.
pub fn choose(inputs: &PlanningInputs, tests: &[&TracedTest], unjudged: &HashSet<MethodId>) -> Result<Vec<Choice>> {
    let PlanningInputs { head, change, .. } = *inputs;
    let slow_nanos: u64 = tests.iter().map(|test| wall_nanos(test)).filter(|nanos| *nanos > SLOW_TEST_NANOS).sum();
    let mut choices = vec![Choice::Compared; tests.len()];
    if inputs.takes_all_tests() || tests.len() <= FEW_TESTS.0 && slow_nanos <= FEW_TESTS.1 {
        return Ok(choices);
    }
    let (base_tests, mut edited) = (BaseTests::for_change(change, head.project)?, HashMap::new());
    let mut must_be_compared = |test: &TracedTest| {
        let class = [test.id.class().to_owned()];
        test.kind.is_benchmark()
            || change.affects_unseen(head.index, test)
            || head.index.methods_among(&test.reach).any(|(_, id)| unjudged.contains(id))
            || *edited
                .entry((test.module, class.clone()))
                .or_insert_with(|| base_tests.differ(head.index, test.module, &class))
    };
    let optional = (0..tests.len()).filter(|test| !must_be_compared(tests[*test]));
    let (numbers, described): (Vec<_>, Vec<_>) =
        optional.filter_map(|test| Some((test, describe(inputs, tests[test])?))).unzip();
    for (number, choice) in numbers.into_iter().zip(choose_among(&described, FEW_TESTS.0)) {
        choices[number] = choice;
    }
    Ok(choices)
}

/// Tells whether the traces of a slow test suggest that the head is slower.
pub fn may_be_slower(inputs: &PlanningInputs, pair: TestPair) -> bool {
    let classes = PerSide { base: &inputs.change.base.index, head: inputs.head.index };
    pair.map(|test| wall_nanos(test) as f64).ratio() >= RISE_OF_A_SLOW_TEST.0
        || ExecutionCounts::new(inputs.change, classes, pair).growth() >= RISE_OF_A_SLOW_TEST.1
}

fn wall_nanos(test: &TracedTest) -> u64 {
    test.outcome.profile().map_or(0, |profile| profile.wall_nanos)
}

/// Describes a test, unless it does not pass.
fn describe(PlanningInputs { head, change, .. }: &PlanningInputs, test: &TracedTest) -> Option<Description> {
    let profile = test.outcome.profile()?;
    let is_changed = |id: &MethodId| change.methods.contains_key(id) || change.indirect.lists(id);
    let total = profile.counts.iter().map(|(.., instructions)| instructions).sum::<u64>().max(1) as f64;
    let (mut aspects, mut shares) = (Vec::new(), HashMap::new());
    for &(method, calls, instructions) in &profile.counts {
        let share = instructions as f64 / total;
        shares.insert(method, share);
        let magnitude = |count: u64| count.max(1).ilog(4);
        let amount = Aspect::Amount(method, magnitude(calls), magnitude(instructions / calls.max(1)));
        aspects.push((if is_changed(head.index.method(method)) { amount } else { Aspect::OtherMethod(method) }, share));
    }
    let share = |method: &SymbolNumber| shares.get(method).copied().unwrap_or(0.0);
    let reached = head.index.methods_among(&test.reach).filter(|(_, id)| is_changed(id)).map(|(method, _)| method);
    aspects.extend(HashSet::<_>::from_iter(reached).iter().map(|one| (Aspect::ChangedMethod(*one), share(one))));
    for CoveredRanges(method, _, branches) in &test.covered {
        let branches = branches.iter().filter(|_| change.is_changed_itself(head.index.method(*method)));
        aspects.extend(branches.map(|branch| (Aspect::ChangedBranch(*method, *branch), share(method))));
    }
    Some(Description { aspects, nanos: profile.wall_nanos, is_noisy: why_noisy(test, profile).is_some() })
}

/// Ranks the tests of each aspect: the quick before the slow, the quiet before the noisy, and then by their shares. It
/// takes the leaders for the changed code, and then the tests with the best rank in any aspect, up to `most` and while
/// their time allows.
fn choose_among(tests: &[Description], most: usize) -> Vec<Choice> {
    let mut by_aspect = HashMap::<Aspect, Vec<_>>::new();
    for (number, test) in tests.iter().enumerate() {
        for (aspect, share) in &test.aspects {
            by_aspect.entry(*aspect).or_default().push((test.is_slow(), test.is_noisy, -share, number));
        }
    }
    let (mut is_required, mut merits) = (vec![false; tests.len()], vec![0.0; tests.len()]);
    for (aspect, mut ranked) in by_aspect {
        ranked.sort_by(|a, b| a.partial_cmp(b).expect("shares are numbers"));
        let is_in_change = matches!(aspect, Aspect::ChangedMethod(_) | Aspect::ChangedBranch(..));
        for (rank, (is_slow, .., number)) in ranked.into_iter().enumerate() {
            is_required[number] |= is_in_change && rank < if is_slow { 1 } else { TESTS_FOR_A_CHANGE };
            let weight = if matches!(aspect, Aspect::OtherMethod(_)) { 1.0 } else { 4.0 };
            merits[number] = f64::max(merits[number], weight / (1 + rank) as f64);
        }
    }
    let mut order: Vec<_> = (0..tests.len()).collect();
    order.sort_by(|a, b| is_required[*b].cmp(&is_required[*a]).then(merits[*b].total_cmp(&merits[*a])));
    let (mut choices, mut taken) = (vec![Choice::LeftOut; tests.len()], 0);
    let (mut nanos_left, mut slow_nanos_left) = (NANOS_OF_FURTHER_TESTS.1, NANOS_OF_FURTHER_SLOW_TESTS);
    let take = |left: &mut u64, nanos: u64| left.checked_sub(nanos).inspect(|rest| *left = *rest).is_some();
    for number in order {
        let test = &tests[number];
        let mut fits = || taken < most && (test.nanos <= NANOS_OF_FURTHER_TESTS.0 || take(&mut nanos_left, test.nanos));
        if is_required[number] || !test.is_slow() && fits() {
            (choices[number], taken) = (Choice::Compared, taken + 1);
        } else if test.is_slow()
            && !test.is_noisy
            && (test.share_of_the_change() >= LARGE_SHARE || take(&mut slow_nanos_left, test.nanos))
        {
            choices[number] = Choice::ComparedIfSlower;
        }
    }
    choices
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::{hash_map, vec};

    #[test]
    fn further_tests_are_limited_by_their_time_unless_the_change_has_a_large_share_in_a_slow_one() {
        let test = |(millis, share): (u64, f64)| Description {
            aspects: vec![(Aspect::ChangedMethod(0), share)],
            nanos: millis * 1_000_000,
            is_noisy: false,
        };
        let tests = [&[(1, 0.9); 3][..], &[(240, 0.5); 5], &[(1, 0.1), (9000, 0.3), (1500, 0.2), (1500, 0.1)]].concat();
        let expected = [
            &[Choice::Compared; 7][..],
            &[Choice::LeftOut, Choice::Compared, Choice::ComparedIfSlower, Choice::ComparedIfSlower, Choice::LeftOut],
        ];
        assert_eq!(choose_among(&Vec::from_iter(tests.into_iter().map(test)), 100), expected.concat());
    }

    proptest::proptest! {
        #![proptest_config(crate::system::damaged_input::seeded())]

        #[test]
        fn every_changed_branch_is_compared_and_by_a_slow_test_only_if_no_quick_one_takes_it(
            drawn in vec((hash_map(0..6u32, 0.0..1.0, 0..3), proptest::bool::ANY, proptest::bool::ANY), 0..30),
            most in 0..10usize,
        ) {
            let describe = |(branches, is_slow, is_noisy): &(HashMap<u32, f64>, bool, bool)| Description {
                aspects: branches.iter().map(|(branch, share)| (Aspect::ChangedBranch(0, *branch), *share)).collect(),
                nanos: SLOW_TEST_NANOS + u64::from(*is_slow),
                is_noisy: *is_noisy,
            };
            let choices = choose_among(&Vec::from_iter(drawn.iter().map(describe)), most);
            let compared = || drawn.iter().zip(&choices).filter(|(_, choice)| **choice == Choice::Compared);
            let quick_tests = |branch: &u32| drawn.iter().filter(|one| !one.1 && one.0.contains_key(branch)).count();
            for branch in drawn.iter().flat_map(|(branches, ..)| branches.keys()) {
                let chosen = compared().filter(|((branches, ..), _)| branches.contains_key(branch)).count();
                proptest::prop_assert!(chosen >= quick_tests(branch).clamp(1, TESTS_FOR_A_CHANGE));
            }
            for ((branches, ..), _) in compared().filter(|((_, is_slow, _), _)| *is_slow) {
                proptest::prop_assert!(branches.keys().any(|branch| quick_tests(branch) == 0));
            }
            proptest::prop_assert!(compared().count() <= most.max(6 * TESTS_FOR_A_CHANGE));
        }
    }
}
