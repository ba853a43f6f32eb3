//! Keeps track of what each test reaches from one commit to the next, and chooses the tests to count for a commit.
//!
//! A test class is traced when it is first seen and whenever it is edited. In between, its tests are taken to reach what
//! they did, and the changed methods that they have been counted in since.

use crate::domain::cost::CountedTest;
use crate::domain::ids::{MethodId, top_level};
use crate::jvm::classes::{ClassIndex, SymbolNumber};
use crate::jvm::trace::{self, RejectionReason, TestOutcome, TraceInputs, TracedTest};
use crate::pipeline::change::Change;
use crate::pipeline::test_filter::TestFilter;
use anyhow::Result;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};

/// If a commit affects no more tests than this, all of them are counted.
const FEW_TESTS: usize = 100;

/// Otherwise this many quick tests are counted in a fixed order, so that the same ones show drift at every commit.
const SAMPLED_TESTS: usize = 50;
const QUICK_TEST_NANOS: u64 = 10_000_000;

/// Each changed method also gets the tests in which it has the largest share, up to this many, and this many in all.
const LEADING_TESTS: (usize, usize) = (2, 100);

/// The tests for a method that none is known to reach are looked for among this many of its callers.
const MOST_CALLERS: usize = 30;

/// A test class is named by its module and its top-level class.
type ClassKey = (String, String);

#[derive(Default)]
pub struct KnownTests {
    /// Their numbers are those of the last commit, whose symbols and modules follow.
    pub tests: Vec<TracedTest>,
    symbols: Vec<String>,
    modules: Vec<String>,
    /// Each test class had this checksum when it was traced.
    checksums: HashMap<ClassKey, u64>,
}

impl KnownTests {
    pub fn has_traced(&self) -> bool {
        !self.checksums.is_empty()
    }

    /// Moves on to another commit, and traces the test classes that are new or edited there.
    pub fn update(&mut self, inputs: TraceInputs, filter: &TestFilter) -> Result<()> {
        let TraceInputs { project, index, .. } = inputs;
        self.renumber(inputs);
        let key = |module: usize, class: &str| (project.modules[module].name.clone(), class.to_owned());
        let current = RefCell::new(HashMap::new());
        let trace = trace::trace_all(inputs, None, |module, classes| {
            let (key, checksum) = (key(module, top_level(&classes[0])), index.checksum_of_tests(module, classes));
            current.borrow_mut().insert(key.clone(), checksum);
            self.checksums.get(&key) != Some(&checksum)
        })?;
        let current = current.into_inner();
        let (usable, rejected): (Vec<_>, Vec<_>) =
            trace.tests.into_iter().partition(|test| filter.accept(test).is_ok());
        // The very commit that is to be judged may have made a test slow.
        let is_too_slow =
            |test: &&TracedTest| filter.accept(test).is_err_and(|why| why.reason == RejectionReason::TooSlow);
        let too_slow: HashSet<_> = rejected.iter().filter(is_too_slow).map(|test| (test.module, &test.id)).collect();
        self.tests.retain(|test| {
            let key = key(test.module, &test.unit);
            current.get(&key) == self.checksums.get(&key) || too_slow.contains(&(test.module, &test.id))
        });
        self.tests.extend(usable);
        self.tests.sort_by(|a, b| (a.module, &a.id).cmp(&(b.module, &b.id)));
        self.checksums = current;
        Ok(())
    }

    fn renumber(&mut self, TraceInputs { project, index, .. }: TraceInputs) {
        let numbers = Vec::from_iter(self.symbols.iter().map(|name| index.number(name)));
        let renumber = |number: &mut SymbolNumber| numbers[*number as usize].map(|now| *number = now).is_some();
        self.tests.retain_mut(|test| {
            test.reach.retain_mut(renumber);
            if let TestOutcome::Passed(profile) = &mut test.outcome {
                profile.counts.retain_mut(|(method, ..)| renumber(method));
            }
            project.module_named(&self.modules[test.module]).map(|module| test.module = module).is_ok()
        });
        self.symbols = index.symbols.iter().map(|symbol| symbol.name.clone()).collect();
        self.modules = project.modules.iter().map(|module| module.name.clone()).collect();
    }

    /// Gives the indexes of the tests to count for a change.
    pub fn choose(&self, change: &Change, index: &ClassIndex, takes_all: bool) -> Vec<usize> {
        let targets = self.targets(change, index);
        let is_affected =
            |test: &TracedTest| change.affects(index, test) || test.reach.iter().any(|one| targets.contains(one));
        let mut affected = Vec::from_iter((0..self.tests.len()).filter(|test| is_affected(&self.tests[*test])));
        if takes_all || affected.len() <= FEW_TESTS {
            return affected;
        }
        let mut by_target = HashMap::<_, Vec<_>>::new();
        for (test, profile) in affected.iter().filter_map(|test| Some((*test, self.tests[*test].outcome.profile()?))) {
            let total = profile.counts.iter().map(|(.., instructions)| instructions).sum::<u64>().max(1) as f64;
            for (method, _, instructions) in profile.counts.iter().filter(|(method, ..)| targets.contains(method)) {
                let is_slow = profile.nanos > QUICK_TEST_NANOS;
                by_target.entry(method).or_default().push((is_slow, -(*instructions as f64) / total, test));
            }
        }
        let mut leaders = Vec::new();
        for mut ranked in by_target.into_values() {
            ranked.sort_by(|a, b| a.partial_cmp(b).expect("shares are numbers"));
            leaders.extend(ranked.into_iter().take(LEADING_TESTS.0).enumerate());
        }
        leaders.sort_by(|a, b| a.partial_cmp(b).expect("shares are numbers"));
        let mut chosen = BTreeSet::new();
        chosen.extend(leaders.into_iter().map(|(_, (.., test))| test).scan(HashSet::new(), |seen, test| {
            seen.insert(test);
            (seen.len() <= LEADING_TESTS.1).then_some(test)
        }));
        affected.sort_by_cached_key(|test| {
            let is_slow = self.tests[*test].outcome.profile().is_none_or(|profile| profile.nanos > QUICK_TEST_NANOS);
            (is_slow, xxhash_rust::xxh3::xxh3_64(self.tests[*test].id.as_bytes()))
        });
        chosen.extend(affected.into_iter().take(SAMPLED_TESTS));
        chosen.into_iter().collect()
    }

    /// Gives the methods whose tests are wanted. For a changed method that no test is known to reach, those are its
    /// nearest callers that one does, since an earlier commit may have added the call.
    fn targets(&self, change: &Change, index: &ClassIndex) -> HashSet<SymbolNumber> {
        let reached: HashSet<_> = self.tests.iter().flat_map(|test| &test.reach).collect();
        let if_reached = |method: &MethodId| index.number(method).filter(|number| reached.contains(number));
        let mut callers = HashMap::<_, Vec<_>>::new();
        for body in change.head_code.methods() {
            // A call may name a supertype of the class whose method runs.
            body.calls
                .iter()
                .for_each(|called| callers.entry((called.class(), called.signature())).or_default().push(&body.id));
        }
        let mut targets = HashSet::from_iter(
            change
                .head_code
                .methods()
                .map(|body| &body.id)
                .filter(|id| change.indirect.lists(id))
                .filter_map(if_reached),
        );
        for changed in change.methods.keys() {
            let (mut queue, mut next) = (vec![changed], 0);
            while let Some(method) = queue.get(next).copied().filter(|_| next < MOST_CALLERS) {
                next += 1;
                if let Some(number) = if_reached(method) {
                    targets.insert(number);
                    continue;
                }
                for class in change.head_code.with_supertypes(method.class()) {
                    let found = callers.get(&(class, method.signature())).into_iter().flatten();
                    queue.extend(Vec::from_iter(found.filter(|caller| !queue.contains(caller))));
                }
            }
        }
        targets
    }

    /// Notes the changed methods that ran when a test was counted.
    pub fn learn(&mut self, test: usize, counts: &CountedTest, index: &ClassIndex) {
        let TracedTest { reach, outcome: TestOutcome::Passed(profile), .. } = &mut self.tests[test] else { return };
        let run = &counts.last_run(Default::default()).head;
        for (method, number) in run.methods().filter_map(|method| Some((method, index.number(method)?))) {
            if !reach.contains(&number) {
                reach.push(number);
                profile.counts.push((number, 1, run.own_work(method).instructions));
            }
        }
    }
}
