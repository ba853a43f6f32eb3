//! Splits the tests into a fast suite that covers all that they cover together, and a nightly suite with the rest.
//!
//! Build tools select whole methods, so a method's invocations stay together.

use super::coverage_sets::CoverageSets;
use super::json::{SplitPart, TestSplit};
use super::recorded_tests::RecordedTests;
use crate::domain::selector::{Bundling, Candidate, Limit, Problem, Strategy};
use crate::jvm::trace::TracedTest;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// Each test is taken to need this long for being found, loaded and reported, so that a quick test is not free.
const SECONDS_FOR_ANY_TEST: f64 = 1e-3;

/// Holds a test method with all its invocations.
#[derive(Default)]
struct TestMethod<'a> {
    tests: Vec<&'a TracedTest>,
    covered: BTreeSet<u32>,
    /// The method stays in the fast suite, because it may cover more than is known.
    must_stay: bool,
}

impl<'a> RecordedTests<'a> {
    pub fn split(&self) -> TestSplit<'a> {
        let tests: Vec<_> = self.trace.tests.iter().filter(|test| test.kind.is_test()).collect();
        let runs = tests.iter().map(|test| &test.covered).chain(self.trace.fixtures.values()).map(Vec::as_slice);
        let coverage = CoverageSets::new(&self.line_tables, &runs.collect::<Vec<_>>());
        let (of_tests, of_fixtures) = coverage.sets.split_at(tests.len());
        let in_tests: HashSet<_> = of_tests.iter().flatten().collect();
        let only_outside = |set: &'_ Vec<u32>| set.iter().filter(|item| !in_tests.contains(item)).copied().collect();
        let classes = self.trace.fixtures.keys().map(|(module, class)| (*module, class));
        let fixtures: BTreeMap<_, Vec<u32>> = classes.zip(of_fixtures.iter().map(only_outside)).collect();

        let mut methods = BTreeMap::<_, TestMethod>::new();
        for (test, own) in tests.into_iter().zip(of_tests) {
            let (name, outside) = (test.id.without_parameters(), &fixtures[&(test.module, &test.unit)]);
            let method = methods.entry((test.module, name)).or_default();
            method.tests.push(test);
            method.covered.extend(own.iter().chain(outside));
            // What ran outside the tests may be this one's source of arguments, or its nested class's fixture.
            let has_own_fixtures =
                test.id.ends_with(']') || (test.id.class() != test.unit || test.id.method().is_none());
            method.must_stay |= test.outcome.profile().is_none() || has_own_fixtures && !outside.is_empty();
        }
        let methods: Vec<_> = methods.into_values().collect();
        let picks = cover(&methods, coverage.item_count);
        let [fast, nightly] = [true, false].map(|is_fast| {
            let own = methods
                .iter()
                .enumerate()
                .filter(|(index, method)| is_fast == (method.must_stay || picks.contains(index)));
            let tests: Vec<_> = own.flat_map(|(_, method)| method.tests.clone()).collect();
            SplitPart { traced_seconds: seconds(&tests), tests }
        });
        let whole = seconds(&[&fast.tests[..], &nightly.tests].concat());
        TestSplit { predicted_saving: if whole > 0.0 { 1.0 - fast.traced_seconds / whole } else { 0.0 }, fast, nightly }
    }
}

/// Chooses the cheapest methods that cover whatever the methods that must stay leave uncovered.
fn cover(methods: &[TestMethod], item_count: usize) -> HashSet<usize> {
    let kept: HashSet<_> =
        methods.iter().filter(|method| method.must_stay).flat_map(|method| &method.covered).collect();
    let candidate = |method: &TestMethod| {
        let open = method.covered.iter().filter(|item| !kept.contains(item)).map(|item| (*item, 1));
        let nanos = method.tests.iter().map(|test| nanos(test)).sum();
        Candidate::new(open, nanos, nanos as f64 / 1e9 + SECONDS_FOR_ANY_TEST * method.tests.len() as f64)
    };
    let candidates: Vec<_> = methods.iter().map(candidate).collect();
    let problem = Problem {
        candidates: &candidates,
        methods: item_count,
        reachable: item_count,
        strategy: Strategy::Coverage,
        limit: Limit::Cover(1.0),
        seed: 0,
        bundling: Bundling { size: 1, ..Default::default() },
    };
    problem.choose(&Vec::from_iter(0..methods.len())).into_iter().collect()
}

fn nanos(test: &TracedTest) -> u64 {
    let passed = test.outcome.profile().map(|profile| profile.wall_nanos);
    passed.or(test.usage.as_ref().map(|usage| usage.nanos)).unwrap_or(0)
}

/// Sums the traced time of these tests and of their classes' fixtures.
fn seconds(tests: &[&TracedTest]) -> f64 {
    let classes: BTreeMap<_, _> = tests.iter().map(|test| ((test.module, &test.unit), test.fixture_nanos)).collect();
    tests.iter().map(|test| nanos(test)).chain(classes.into_values()).sum::<u64>() as f64 / 1e9
}
