//! Stores traces. Each unit has a file, which names the symbols that it uses, since their numbers change with the code.

use super::record::{BenchmarkListing, TestDependencies, TestTrace};
use super::rejection::RejectionReason::{Fails, PassesOnce};
use super::unit::TraceUnit;
use crate::domain::ids::{MethodId, TestId};
use crate::jvm::classes::{ClassIndex, SymbolNumber};
use crate::system::files;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

const FORMAT: u32 = 1;

/// Nobody knows how long a stopped test would take, so it is taken to be slow.
const NANOS_OF_A_STOPPED_TEST: u64 = 10_000_000_000;

#[derive(Default, Serialize, Deserialize)]
pub struct UnitTrace {
    /// This ran outside any test, in class fixtures and sources of arguments.
    pub fixtures: TestDependencies,
    pub fixture_nanos: u64,
    pub tests: Vec<TestTrace>,
    pub listings: Vec<BenchmarkListing>,
    /// This is the checksum of the unit and of what its fixtures depend on.
    pub checksum: u64,
    /// These tests were not wanted, and did not run.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub left_out: BTreeSet<TestId>,
    /// The build does not run these tests.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub excluded: BTreeSet<TestId>,
    /// These classes ran without probes in the unit's JVM, each with the cause.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub untraced: BTreeMap<String, String>,
    /// These tests were slow when they were last traced, and have not been traced again since that was outdated.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub put_off: Vec<EarlierRun>,
}

/// Says what a test did when it was last traced. That may no longer hold.
#[derive(Clone, Serialize, Deserialize)]
pub struct EarlierRun {
    pub unique_id: String,
    pub wall_nanos: u64,
    pub reach: Vec<SymbolNumber>,
}

#[derive(Serialize, Deserialize)]
struct StoredTrace<T> {
    format: u32,
    class: String,
    symbols: Vec<String>,
    trace: T,
}

/// A stored trace is split on loading into what still holds, and the tests that an edit can have affected.
pub struct LoadedTrace {
    pub valid: UnitTrace,
    pub stale: Vec<TestTrace>,
    /// This is true if the trace lacks tests that were put off.
    pub has_put_off_tests: bool,
}

/// Tells whether a method is among the untraced code, by itself or with its class.
pub fn lacks_probes(untraced: &BTreeMap<String, String>, method: &MethodId) -> bool {
    untraced.contains_key(method.class()) || untraced.contains_key(&**method)
}

impl UnitTrace {
    /// Reads a stored trace. It gives `None` if the file is missing or damaged, or if the unit or its fixtures have
    /// changed.
    pub fn load(file: &Path, unit: &TraceUnit, index: &ClassIndex) -> Option<LoadedTrace> {
        let (mut trace, renumber) = UnitTrace::read(file, index)?;
        let has_put_off_tests = !std::mem::take(&mut trace.put_off).is_empty();
        if !trace.fixtures.numbers_mut().all(&renumber) || trace.checksum != trace.current_checksum(unit, index) {
            return None;
        }
        let holds =
            |test: &mut TestTrace| test.numbers_mut().all(&renumber) && test.checksum == test.current_checksum(index);
        let stale = trace.tests.extract_if(.., |test| !holds(test)).collect();
        Some(LoadedTrace { valid: trace, stale, has_put_off_tests })
    }

    /// Gives the last run of each passing or stopped test in a stored trace, whether that trace still holds or not.
    pub fn earlier_runs(file: &Path, index: &ClassIndex) -> Vec<EarlierRun> {
        let Some((trace, renumber)) = UnitTrace::read(file, index) else { return Vec::new() };
        let run = |test: TestTrace| {
            let until_stopped = test.why_stopped().map(|_| NANOS_OF_A_STOPPED_TEST);
            let wall_nanos = test.outcome.profile().map(|profile| profile.wall_nanos).or(until_stopped)?;
            let reach = test.reach?.all().chain(trace.fixtures.all()).collect();
            Some(EarlierRun { wall_nanos, unique_id: test.unique_id, reach })
        };
        let mut runs: Vec<_> = trace.tests.into_iter().filter_map(run).chain(trace.put_off).collect();
        runs.iter_mut().for_each(|run| run.reach.retain_mut(&renumber));
        runs
    }

    /// Gives a trace as it is stored. The function that comes with it turns one of its numbers into that of the index,
    /// and tells whether the symbol is still there.
    fn read(file: &Path, index: &ClassIndex) -> Option<(UnitTrace, impl Fn(&mut SymbolNumber) -> bool)> {
        let stored = files::read_compressed::<StoredTrace<UnitTrace>>(file).filter(|stored| stored.format == FORMAT)?;
        let numbers: Vec<_> = stored.symbols.iter().map(|name| index.number(name)).collect();
        let renumber = move |number: &mut SymbolNumber| {
            numbers.get(*number as usize).copied().flatten().map(|now| *number = now).is_some()
        };
        Some((stored.trace, renumber))
    }

    /// Tells whether a test has failed that may rely on one which was stopped.
    pub fn may_have_failed_by_a_stop(&self) -> bool {
        let has_failed = |test: &TestTrace| matches!(test.rejection_reason(), Some(Fails | PassesOnce));
        self.tests.iter().any(has_failed) && self.tests.iter().any(|test| test.why_stopped().is_some())
    }

    /// Sorts the tests, and notes the checksums of the code for which the trace holds.
    pub fn update_checksums(&mut self, unit: &TraceUnit, index: &ClassIndex) {
        self.tests.sort_by(|a, b| a.id.cmp(&b.id));
        self.checksum = self.current_checksum(unit, index);
        for test in &mut self.tests {
            test.checksum = test.current_checksum(index);
        }
    }

    pub fn save(&mut self, file: &Path, unit: &TraceUnit, index: &ClassIndex) -> Result<()> {
        let (mut used, mut stored_numbers) = (Vec::new(), HashMap::new());
        for number in self.numbers_mut() {
            *number = *stored_numbers.entry(*number).or_insert_with(|| {
                used.push(*number);
                used.len() as SymbolNumber - 1
            });
        }
        let symbols = used.iter().map(|number| index.name(*number).to_owned()).collect();
        let written = files::write_compressed(
            file,
            &StoredTrace { format: FORMAT, class: unit.name.clone(), symbols, trace: &self },
        );
        self.numbers_mut().for_each(|number| *number = used[*number as usize]);
        written
    }

    fn current_checksum(&self, unit: &TraceUnit, index: &ClassIndex) -> u64 {
        // Any test may have run a method without probes.
        let methods = (0..index.method_count as SymbolNumber).take_while(|_| !self.untraced.is_empty());
        let unseen = index.checksum(methods.filter(|method| lacks_probes(&self.untraced, index.method(*method))));
        files::checksum((unit.checksum, self.fixtures.checksum(index), unseen))
    }

    fn numbers_mut(&mut self) -> impl Iterator<Item = &mut SymbolNumber> {
        let put_off = self.put_off.iter_mut().flat_map(|run| &mut run.reach);
        self.fixtures.numbers_mut().chain(self.tests.iter_mut().flat_map(TestTrace::numbers_mut)).chain(put_off)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_traces_still_open_whole() {
        for line in include_str!("../../../tests/formats/1/trace.jsonl").lines() {
            let stored: StoredTrace<UnitTrace> = serde_json::from_str(line).unwrap();
            assert_eq!(serde_json::to_string(&stored).unwrap(), line);
        }
    }

    fn samples() -> Vec<&'static str> {
        include_str!("../../../tests/formats/1/trace.jsonl").lines().collect()
    }

    fn on_disk() -> Vec<u8> {
        let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        files::write_compressed(&file, &serde_json::from_str::<StoredTrace<UnitTrace>>(samples()[0]).unwrap()).unwrap();
        files::read(&file).unwrap()
    }

    proptest::proptest! {
        #![proptest_config(crate::system::damaged_input::seeded())]

        #[test]
        fn fuzz_a_damaged_file_is_made_again_and_never_misread(bytes in crate::system::damaged_input::bytes(vec![on_disk()])) {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, bytes).unwrap();
            if let Some(stored) = files::read_compressed::<StoredTrace<UnitTrace>>(file.path()) {
                proptest::prop_assert_eq!(serde_json::to_string(&stored).unwrap(), samples()[0]);
            }
        }

        #[test]
        fn fuzz_a_damaged_trace_is_refused_or_can_be_stored_again(text in crate::system::damaged_input::text(&samples())) {
            let again = |text: &str| serde_json::to_string(&serde_json::from_str::<StoredTrace<UnitTrace>>(text).ok()?).ok();
            if let Some(stored) = again(&text) {
                proptest::prop_assert_eq!(again(&stored), Some(stored));
            }
        }
    }
}
