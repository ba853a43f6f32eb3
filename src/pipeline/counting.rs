//! Counts the cost of tests on both sides of a change.
//!
//! A count depends a little on what ran earlier in its JVM. So the two JVMs run the same tests in the same order, one
//! class at a time, and both start again if one of them ends.

use crate::domain::cost::{CallProfile, CostDetails, CountedTest, Metric, RunCost, WatchedMethod};
use crate::domain::ids::MethodId;
use crate::domain::side::{PerSide, Side};
use crate::jvm::counting::{CountingJvm, JvmEnded, RunKind};
use crate::jvm::trace::{TraceInputs, TracedTest, features};
use crate::pipeline::both_sides::{self, WatchedMethods};
use crate::pipeline::change::Change;
use crate::pipeline::test_filter::why_noisy;
use crate::system::progress::Progress;
use crate::system::text::counted;
use anyhow::Result;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A test without noise is never repeated if it costs this much and its steady run was traced at this many nanoseconds.
const LONG_TEST: (f64, u64) = (2e8, 100_000_000);

/// Beside this many instructions in production code, a first run's extra work hides no rise that matters.
const HEAVY_TEST_INSTRUCTIONS: u64 = 2_000_000;

/// A class whose tests were traced at this many nanoseconds may take minutes to count. It is counted last, and not at
/// all if a whole call has risen by [`HUGE_RISE`] by then.
const LONG_CLASS_NANOS: u64 = 1_000_000_000;
const HUGE_RISE: f64 = 5.0;

/// A test whose counts do not repeat gets this many runs after its first.
const MOST_LATER_RUNS: usize = 4;

/// A class is given up once its tests have ended a JVM this often.
const MOST_RESTARTS: usize = 3;

/// Holds a test's trace on each side. The test passes on both.
pub type TestPair<'a> = PerSide<&'a TracedTest>;

/// This is a test's count, or the reason why it has none.
pub type CountResult = Result<CountedTest, String>;

/// Tells whether a test uses threads, files or sockets, or waits, on either side.
pub fn is_noisy(test: TestPair) -> bool {
    [test.base, test.head]
        .into_iter()
        .any(|test| test.outcome.profile().is_some_and(|run| why_noisy(test, run).is_some()))
}

/// Counts some tests. It keeps the JVMs of the last module, and names a test by its index.
pub struct PairCounter<'a> {
    change: &'a Change,
    sides: PerSide<TraceInputs<'a>>,
    tests: Vec<TestPair<'a>>,
    watched: WatchedMethods,
    jvms: Option<(usize, PerSide<CountingJvm<'a>>)>,
    /// These test classes run on one side after the other, since both sides would want the same file or port.
    exclusive: HashSet<&'a str>,
    /// Without this, only a rise makes it worth running a test again to see whether its counts repeat.
    minds_any_difference: bool,
    has_only_heads_traces: bool,
}

impl<'a> PairCounter<'a> {
    pub fn new(change: &'a Change, sides: PerSide<TraceInputs<'a>>, tests: Vec<TestPair<'a>>) -> Self {
        let watched = both_sides::watched_methods(change);
        let has_effects = |test: &&TracedTest| test.usage.as_ref().and_then(features::external_effect).is_some();
        let with_effects = tests.iter().filter(|pair| has_effects(&pair.base) || has_effects(&pair.head));
        let exclusive = with_effects.map(|pair| pair.head.unit.as_str()).collect();
        PairCounter {
            change,
            sides,
            tests,
            watched,
            jvms: None,
            exclusive,
            minds_any_difference: false,
            has_only_heads_traces: false,
        }
    }

    /// Makes a counter for tests that were traced on the head alone. One that fails on the base gets no count.
    pub fn for_heads_tests(
        change: &'a Change,
        sides: PerSide<TraceInputs<'a>>,
        tests: impl Iterator<Item = &'a TracedTest>,
    ) -> Self {
        let pairs = tests.map(|test| PerSide::from_fn(|_| test)).collect();
        PairCounter { has_only_heads_traces: true, ..PairCounter::new(change, sides, pairs) }
    }

    /// Gives a counter that also makes sure of falls and of small rises, since many of those may be added up.
    pub fn minding_any_difference(self) -> Self {
        PairCounter { minds_any_difference: true, ..self }
    }

    /// Gives a result for each test.
    pub fn count_all(&mut self) -> Result<Vec<CountResult>> {
        let not_counted = |_| Err("hand-written benchmarks are not counted".to_owned());
        let mut results: Vec<CountResult> = self.tests.iter().map(not_counted).collect();
        let mut classes = self.by_class((0..self.tests.len()).filter(|test| self.tests[*test].head.kind.is_test()));
        classes.sort_by_cached_key(|class| (self.tests[class[0]].head.module, self.is_long_class(class)));
        if classes.is_empty() {
            return Ok(results);
        }
        let task = format!("Counting the cost of {} on both sides", counted(classes.concat().len(), "test"));
        let progress = Progress::new(&task, classes.len());
        for mut class in classes {
            if self.is_long_class(&class) && self.adds_nothing_to_a_huge_rise(&class, &results) {
                class.iter().for_each(|test| results[*test] = Err("quicker tests already show a huge rise".into()));
                progress.step();
                continue;
            }
            for attempt in 1..=MOST_RESTARTS {
                match self.count_class(&class)? {
                    Ok(mut counts) => {
                        let failed = || "it fails while it is counted".to_owned();
                        class.iter().for_each(|test| results[*test] = counts.remove(test).ok_or_else(failed));
                        break;
                    }
                    Err(JvmEnded { test: culprit, detail }) => {
                        let is_lost =
                            |test: &mut usize| attempt == MOST_RESTARTS || culprit.is_none_or(|one| one == *test);
                        class.extract_if(.., is_lost).for_each(|test| results[test] = Err(detail.clone()));
                    }
                }
            }
            progress.step();
        }
        Ok(results)
    }

    /// Runs these tests again, and gives the cost of every method for those that pass. Those that take seconds are left out.
    pub fn cost_details(&mut self, tests: impl Iterator<Item = usize>) -> Result<BTreeMap<usize, CostDetails>> {
        let mut found = BTreeMap::new();
        for class in self.by_class(tests.filter(|test| !self.is_long_class(&[*test]))).into_iter().rev() {
            let is_warm = self.jvms.as_ref().is_some_and(|(module, _)| *module == self.tests[class[0]].head.module);
            if !is_warm && self.run(&class, RunKind::Later, |_, _| ())?.is_err() {
                continue;
            }
            for (test, profiles) in self.run(&class, RunKind::Detailed, |profile, _| profile)?.unwrap_or_default() {
                found.insert(test, both_sides::cost_details(self.change, self.sides, profiles.as_ref()));
            }
        }
        Ok(found)
    }

    /// Runs a test in new JVMs, and gives the cost of every method in that first call, if it passes.
    pub fn cost_details_of_first_call(&mut self, test: usize) -> Result<Option<CostDetails>> {
        self.stop();
        let profiles = self.run(&[test], RunKind::DetailedFirst, |profile, _| profile)?.unwrap_or_default();
        Ok(profiles.get(&test).map(|profiles| both_sides::cost_details(self.change, self.sides, profiles.as_ref())))
    }

    /// Ends the JVMs, so that nothing of theirs runs beside a measurement.
    pub fn stop(&mut self) {
        self.jvms = None;
    }

    fn by_class(&self, tests: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        for test in tests {
            let TracedTest { module, unit, .. } = self.tests[test].head;
            classes.entry((module, unit)).or_default().push(test);
        }
        classes.into_values().collect()
    }

    fn traced_nanos(&self, test: usize) -> u64 {
        let nanos = self.tests[test].map(|test| test.outcome.profile().map_or(0, |profile| profile.nanos));
        nanos.base.max(nanos.head)
    }

    fn has_long_trace(&self, test: usize) -> bool {
        self.traced_nanos(test) >= LONG_TEST.1
    }

    fn is_long_class(&self, class: &[usize]) -> bool {
        class.iter().map(|test| self.traced_nanos(*test)).sum::<u64>() >= LONG_CLASS_NANOS
    }

    /// Tells whether each changed method that a class reaches has already run in a quiet test with a huge rise.
    fn adds_nothing_to_a_huge_rise(&self, class: &[usize], results: &[CountResult]) -> bool {
        let quiet = results.iter().zip(&self.tests).filter(|(_, pair)| !is_noisy(**pair));
        let is_huge = |counts: &&CountedTest| counts.whole_call_ratio(Metric::Time) >= HUGE_RISE;
        let huge = quiet.filter_map(|(result, _)| result.as_ref().ok()).filter(is_huge);
        let shown: HashSet<_> = huge.flat_map(CountedTest::methods).collect();
        let reached = class.iter().flat_map(|test| self.sides.head.index.methods_among(&self.tests[*test].head.reach));
        let mut changed = reached.map(|(_, id)| id).filter(|id| self.change.methods.contains_key(*id));
        !shown.is_empty() && self.change.indirect.causes.is_empty() && changed.all(|id| shown.contains(id))
    }

    /// Runs the tests of a class, and runs those again whose counts leave a doubt.
    fn count_class(&mut self, class: &[usize]) -> Result<Result<BTreeMap<usize, CountedTest>, JvmEnded>> {
        let (mut counts, mut due) = (BTreeMap::<usize, CountedTest>::new(), class.to_vec());
        let mut kind = RunKind::First;
        while !due.is_empty() {
            let runs = match self.run(&due, kind, |profile, watched| RunCost::new(&profile, |id| watched.get(id)))? {
                Ok(runs) => runs,
                Err(ended) => return Ok(Err(ended)),
            };
            counts.retain(|test, _| runs.contains_key(test) || !due.contains(test));
            due = runs.keys().copied().collect();
            for (test, run) in runs {
                match counts.get_mut(&test) {
                    Some(known) => known.later.push(run),
                    None => drop(counts.insert(test, CountedTest { first: run, later: Vec::new() })),
                }
            }
            due.retain(|test| self.needs_another_run(*test, &counts[test]));
            kind = RunKind::Later;
        }
        Ok(Ok(counts))
    }

    fn needs_another_run(&self, test: usize, counts: &CountedTest) -> bool {
        let traced = self.tests[test].base.outcome.profile().into_iter().flat_map(|profile| &profile.counts);
        let is_heavy = traced.map(|(.., instructions)| instructions).sum::<u64>() >= HEAVY_TEST_INSTRUCTIONS;
        let first = counts.first.as_ref().map(|run| run.whole_call().cost()).larger();
        let is_in_doubt = || match self.minds_any_difference {
            true => counts.settled_cost().increase() != 0.0,
            false => counts.may_have_risen(),
        };
        match counts.later.len() {
            0 if first >= LONG_TEST.0 && self.has_long_trace(test) => is_noisy(self.tests[test]) && is_in_doubt(),
            0 => !is_heavy || is_in_doubt(),
            runs => runs < MOST_LATER_RUNS && is_in_doubt() && !counts.repeats(),
        }
    }

    /// Runs tests of one class once on each side, and gives the summaries of those that pass on both.
    fn run<T: Send>(
        &mut self,
        tests: &[usize],
        kind: RunKind,
        summarise: impl Fn(CallProfile, &HashMap<MethodId, WatchedMethod>) -> T + Sync,
    ) -> Result<Result<BTreeMap<usize, PerSide<T>>, JvmEnded>> {
        let module = self.tests[tests[0]].head.module;
        let mut jvms = match self.jvms.take().filter(|(known, _)| *known == module) {
            Some((_, jvms)) => jvms,
            None => PerSide::try_from_fn(|side| {
                let own = self.tests.iter().map(|pair| pair[side]).filter(|test| test.module == module);
                let is_untraced = self.has_only_heads_traces && side == Side::Base;
                let traced = self.sides[if is_untraced { Side::Head } else { side }].index;
                let mut jvm =
                    CountingJvm::new(self.sides[side], (&Vec::from_iter(own), traced), self.watched[side].keys())?;
                // The test of a fix may well hang on the code before it.
                jvm.is_impatient = is_untraced;
                anyhow::Ok(jvm)
            })?,
        };
        let traces = PerSide::from_fn(|side| Vec::from_iter(tests.iter().map(|test| self.tests[*test][side])));
        let watched = &self.watched;
        let run = |side: Side, jvm: &mut CountingJvm| {
            jvm.run(&traces[side], kind, |profile| summarise(profile, &watched[side]))
        };
        let class = self.tests[tests[0]].head.unit.as_str();
        let in_turn = self.sides.head.settings.jobs() < 2 || self.exclusive.contains(class);
        let PerSide { base, head } = both_sides::run(&mut jvms, in_turn, run);
        Ok(match (base?, head?) {
            // Its fixtures may have been in each other's way, which no trace of a test shows.
            (Ok(base), Ok(head)) if !in_turn && base.iter().zip(&head).any(|(a, b)| a.is_some() != b.is_some()) => {
                self.exclusive.insert(class);
                drop(jvms);
                return self.run(tests, kind, summarise);
            }
            (Ok(base), Ok(head)) => {
                self.jvms = Some((module, jvms));
                let both = |(test, (base, head)): (&usize, (Option<T>, Option<T>))| {
                    Some((*test, PerSide { base: base?, head: head? }))
                };
                Ok(tests.iter().zip(base.into_iter().zip(head)).filter_map(both).collect())
            }
            (Err(ended), _) | (_, Err(ended)) => Err(JvmEnded { test: ended.test.map(|index| tests[index]), ..ended }),
        })
    }
}
