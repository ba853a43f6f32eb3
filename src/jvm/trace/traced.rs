//! Defines a project's trace as the commands use it, and puts it together from the traces of its units.

use super::call_trees::CallRecording;
use super::chosen_tests::ChosenTests;
use super::record::{BenchmarkListing, CoveredRanges, FeatureUsage, TestOutcome, TestTrace};
use super::store::UnitTrace;
use super::unit::TraceUnit;
use crate::domain::candidate_kind::CandidateKind;
use crate::domain::ids::{MethodId, TestId, top_level};
use crate::jvm::classes::SymbolNumber;
use crate::system::files;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A trace tells what the tests of a project executed.
#[derive(Default)]
pub struct Trace {
    /// The tests are in order of module and name.
    pub tests: Vec<TracedTest>,
    /// These are the hand-written benchmarks, by module and name.
    pub listings: BTreeMap<(usize, String), BenchmarkListing>,
    /// This code ran outside any test. The key is a module and a top-level class.
    pub fixtures: BTreeMap<(usize, String), Vec<CoveredRanges>>,
    /// These classes could not be instrumented, each with the cause. `java.lang.Thread` stands for the JDK's classes.
    pub untraced: BTreeMap<String, String>,
    /// The build does not run these tests, although it runs their classes.
    pub excluded: Vec<TestId>,
}

impl Trace {
    pub fn lacks_probes(&self, method: &MethodId) -> bool {
        super::store::lacks_probes(&self.untraced, method)
    }

    pub(super) fn from_units(units: impl Iterator<Item = (TraceUnit, UnitTrace)>) -> Trace {
        let (mut all, mut tests) = (Trace::default(), BTreeMap::new());
        for (unit, mut trace) in units {
            for test in std::mem::take(&mut trace.tests) {
                // A suite runs other classes' tests again. Those classes' own runs count.
                let key = (unit.module, test.id.clone(), unit.kind);
                if top_level(&test.id) == unit.name || !tests.contains_key(&key) {
                    tests.insert(key, TracedTest::new(test, &unit, &trace));
                }
            }
            let listings = trace.listings.into_iter().map(|listing| ((unit.module, listing.name.clone()), listing));
            all.listings.extend(listings);
            all.untraced.extend(trace.untraced);
            all.excluded.extend(trace.excluded);
            all.fixtures.entry((unit.module, unit.name)).or_default().extend(trace.fixtures.covered);
        }
        Trace { tests: tests.into_values().collect(), ..all }
    }

    /// Drops the tests that are not wanted, which a stored trace may have too.
    pub(super) fn with_only(mut self, wanted: &ChosenTests) -> Trace {
        self.tests.retain(|test| wanted.has(&test.id));
        self
    }

    /// Adds the tests and listings of another trace. Of a test that both have, this trace's record stays.
    pub fn add(&mut self, other: Trace) {
        self.tests.extend(other.tests);
        self.tests.sort_by(|a, b| a.key().cmp(&b.key()));
        self.tests.dedup_by(|a, b| a.key() == b.key());
        self.listings.extend(other.listings);
    }
}

/// This is the trace of one test, or of one case of a hand-written benchmark.
pub struct TracedTest {
    pub module: usize,
    pub kind: CandidateKind,
    /// It was traced under this top-level class.
    pub unit: String,
    pub id: TestId,
    /// This is the engine's name for it.
    pub unique_id: String,
    pub outcome: TestOutcome,
    /// Its class fixtures took this long.
    pub fixture_nanos: u64,
    /// The checksum changes with anything that the test depends on.
    pub checksum: u64,
    /// The test and its class fixtures depend on these methods and classes.
    pub reach: Vec<SymbolNumber>,
    /// The test or its class fixtures read these files of the project.
    pub files: Vec<PathBuf>,
    /// This is `None` if the test did not run to its end.
    pub usage: Option<FeatureUsage>,
    /// This code ran in at least one of its runs.
    pub covered: Vec<CoveredRanges>,
    /// A test has a recording only if trees of calls were asked for.
    pub recording: Option<CallRecording>,
}

impl TracedTest {
    /// Joins what the test itself did with what the fixtures of its unit did.
    fn new(test: TestTrace, unit: &TraceUnit, unit_trace: &UnitTrace) -> TracedTest {
        let fixtures = &unit_trace.fixtures;
        TracedTest {
            checksum: files::checksum((unit_trace.checksum, test.checksum, &test.unique_id)),
            reach: test.reach.iter().flat_map(|own| own.all().chain(fixtures.all())).collect(),
            files: test.reach.iter().flat_map(|own| &own.files).chain(&fixtures.files).cloned().collect(),
            covered: test.reach.map(|own| own.covered).unwrap_or_default(),
            module: unit.module,
            kind: unit.kind,
            unit: unit.name.clone(),
            fixture_nanos: unit_trace.fixture_nanos,
            id: test.id,
            unique_id: test.unique_id,
            outcome: test.outcome,
            usage: test.usage,
            recording: test.recording,
        }
    }

    fn key(&self) -> (usize, &str, CandidateKind) {
        (self.module, &self.id, self.kind)
    }

    /// Gives a checksum that changes with anything that one of the tests depends on.
    pub fn combined_checksum(tests: &[&TracedTest]) -> u64 {
        files::checksum(tests.iter().map(|test| test.checksum).collect::<Vec<_>>())
    }
}
