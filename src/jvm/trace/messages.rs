//! Defines what a tracing JVM is asked, and what it reports. `worker/TraceRequest.java` and `worker/TracingJvm.java` are
//! the other end.
//!
//! The JVM sends every field, even one that is null. Serde would take a missing `Option` for `None`, which
//! `deserialize_with` prevents.

use super::call_trees::ReportedTree;
use super::record::{BenchmarkListing, CoveredRanges, FeatureUsage, TestDependencies, TestOutcome, TestTrace};
use super::rejection::{DeathCause, RejectionReason};
use crate::domain::ids::TestId;
use crate::jvm::classes::SymbolNumber;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Asks for the trace of one unit.
#[derive(Serialize)]
pub struct TraceRequest<'a> {
    /// These classes are given to the engine.
    pub classes: &'a [String],
    /// The build filters out each `Class#method` in this list.
    pub excluded_by_build: &'a [TestId],
    /// The build asks this of a test's tags and engine.
    pub tag_condition: Option<&'a str>,
    /// Unless this is empty, only the tests with these unique ids are traced.
    pub only_ids: &'a [String],
    /// Unless this is empty, only each `Class#method` in it is traced.
    pub only_methods: &'a [String],
    /// Each pattern that the user wants is two regexes: one for the class, and one for the rest of the name.
    pub wanted: Vec<&'a str>,
    /// The patterns that the user excludes have the same form.
    pub excluded: Vec<&'a str>,
    /// The tests with these unique ids already have their outcome, or are put off.
    pub done: Vec<String>,
    pub fatal_containers: Vec<FatalContainer>,
    pub max_invocations: u16,
    /// A test that takes longer than this is run fewer times.
    pub slow_ms: u128,
    /// A test that takes several times that long is stopped.
    pub stops_slow_tests: bool,
    /// A test that uses other threads or sleeps is stopped after `slow_ms`.
    pub stops_noisy_tests: bool,
    /// The watchdog ends the JVM when one test takes longer than this.
    pub hang_ms: u128,
    /// JMH lists the unit's hand-written benchmarks in this file. A unit of tests has none.
    pub benchmark_list: Option<&'a Path>,
    pub max_cases: u16,
    /// A benchmark's `@Fork` added these to the JVM's arguments.
    pub fork_arguments: Vec<String>,
}

/// A container of tests took an earlier JVM down, so all tests in it are rejected without a run.
#[derive(Serialize)]
pub struct FatalContainer {
    pub unique_id: String,
    pub reason: RejectionReason,
    pub detail: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum TraceEvent {
    /// This is to blame if the JVM dies before it reports another position.
    At(Position),
    /// A test has its final outcome.
    Test {
        trace: Box<ReportedTest>,
        #[serde(deserialize_with = "Option::deserialize")]
        recording: Option<ReportedTree>,
    },
    Listed {
        listing: BenchmarkListing,
    },
    /// A benchmark's `@Fork` asks for other arguments than this JVM has.
    NeedsJvm {
        arguments: Vec<String>,
    },
    /// The build does not run this test.
    Excluded {
        test: TestId,
    },
    /// The user does not want this test.
    LeftOut {
        test: TestId,
    },
    Warning {
        text: String,
    },
    /// The JVM is about to end. It tells what the running test and the class fixtures have used so far.
    Dying {
        cause: DeathCause,
        reach: ReportedDependencies,
        fixtures: ReportedDependencies,
    },
    Finished {
        fixtures: ReportedDependencies,
        fixture_nanos: u64,
        /// The tests kept several threads busy for this long.
        racing_nanos: u64,
        /// All runs of the tests executed this many production instructions.
        instructions: u64,
        /// These classes ran without probes, each with the cause.
        untraced: BTreeMap<String, String>,
        /// A test left a thread running, so the JVM must not be used again.
        retire: bool,
    },
}

/// A position names what a JVM is running: a test, a container if it has only an id, or discovery if it has neither.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    #[serde(deserialize_with = "Option::deserialize")]
    pub unique_id: Option<String>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub test: Option<TestId>,
}

/// This is the part of a [`TestTrace`] that the JVM knows.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReportedTest {
    unique_id: String,
    id: TestId,
    outcome: TestOutcome,
    #[serde(deserialize_with = "Option::deserialize")]
    usage: Option<FeatureUsage>,
    reach: ReportedDependencies,
}

/// These are [`TestDependencies`] as the JVM sends them. Unlike the stored form, they leave out no empty list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReportedDependencies {
    touched: Vec<SymbolNumber>,
    relied_on: Vec<SymbolNumber>,
    covered: Vec<CoveredRanges>,
    files: Vec<PathBuf>,
}

impl From<ReportedTest> for TestTrace {
    fn from(ReportedTest { unique_id, id, outcome, usage, reach }: ReportedTest) -> TestTrace {
        TestTrace { unique_id, id, outcome, usage, reach: Some(reach.into()), checksum: 0, recording: None }
    }
}

impl From<ReportedDependencies> for TestDependencies {
    fn from(ReportedDependencies { touched, relied_on, covered, files }: ReportedDependencies) -> TestDependencies {
        TestDependencies { touched, relied_on, covered, files }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    /// Gives the JSON pointer of each object inside the value, except the maps whose keys are data.
    fn objects(value: &Value, pointer: String) -> Vec<String> {
        let Some(fields) = value.as_object().filter(|_| !pointer.ends_with("/features")) else { return Vec::new() };
        let inner = fields.iter().flat_map(|(key, value)| objects(value, format!("{pointer}/{key}")));
        inner.chain([pointer.clone()]).collect()
    }

    #[test]
    fn the_event_for_a_test_is_refused_with_any_field_more_or_less() {
        let step = json!({
            "owner": "p.T", "name": "m", "descriptor": null, "instance": null, "visible_in": null, "arguments": []
        });
        let plan = json!({
            "instances": [], "shared": 0, "source": {"step": step, "row": 0, "fresh": false}, "class_rules": [],
            "before_all": [], "inject": [], "rules": [], "before_each": [], "test": step, "expected": null,
            "after_each": [], "after_all": []
        });
        let profile = json!({
            "nanos": 1, "wall_nanos": 1, "operations": 1, "counts": [], "threads": false, "waits": false,
            "call": {"direct": plan}
        });
        let trace = json!({
            "unique_id": "u", "id": "p.T#m", "outcome": {"passed": profile}, "usage": {"nanos": 1, "features": {}},
            "reach": {"touched": [], "relied_on": [], "covered": [], "files": []}
        });
        let event = json!({"test": {"trace": trace, "recording": {"file": "f", "cut": false, "covered": []}}});
        let is_read = |event: &Value| serde_json::from_str::<TraceEvent>(&event.to_string()).is_ok();
        assert!(is_read(&event));
        for pointer in objects(&event, String::new()) {
            let keys = event.pointer(&pointer).unwrap().as_object().unwrap().keys();
            for key in keys.map(String::as_str).chain(["surplus"]) {
                let mut changed = event.clone();
                let fields = changed.pointer_mut(&pointer).unwrap().as_object_mut().unwrap();
                if fields.remove(key).is_none() {
                    fields.insert(key.into(), Value::Null);
                }
                assert!(!is_read(&changed), "{pointer}/{key}");
            }
        }
    }
}
