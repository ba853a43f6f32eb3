//! Defines what is stored of a test after tracing it.

use super::call::Invocation;
use super::call_trees::CallRecording;
use super::read_files;
use super::rejection::{Rejection, RejectionReason};
use crate::domain::ids::TestId;
use crate::jvm::classes::{ClassIndex, SymbolNumber};
use crate::system::{files, secrets};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// This is the trace of one test, without what its class fixtures did.
#[derive(Serialize, Deserialize)]
pub struct TestTrace {
    /// This is the engine's name for the test.
    pub unique_id: String,
    pub id: TestId,
    pub outcome: TestOutcome,
    /// This is `None` if the test did not run to its end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<FeatureUsage>,
    /// This is `None` if the test took the JVM down before the JVM could report.
    pub reach: Option<TestDependencies>,
    /// Its dependencies had this checksum when it was traced.
    #[serde(default)]
    pub checksum: u64,
    /// A test has a recording only in the trace that has trees of calls.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recording: Option<CallRecording>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestOutcome {
    Passed(Box<TestProfile>),
    Rejected(Rejection),
}

impl TestOutcome {
    pub fn profile(&self) -> Option<&TestProfile> {
        if let TestOutcome::Passed(profile) = self { Some(profile) } else { None }
    }
}

/// This is the time and the features of one run: a steady run if the test passes, and otherwise its first.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FeatureUsage {
    pub nanos: u64,
    /// Only the features with a count above 0 are listed.
    pub features: BTreeMap<String, u64>,
}

impl FeatureUsage {
    pub fn count(&self, feature: &str) -> u64 {
        self.features.get(feature).copied().unwrap_or(0)
    }
}

/// A profile describes a passing test in its steady state.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestProfile {
    /// The test spent this long in its constructor, per-test fixtures and body. The time is rough, since it includes
    /// the probes.
    pub nanos: u64,
    /// This time includes the engine's share.
    pub wall_nanos: u64,
    /// The times and counts are for this many calls. For a test that is one.
    pub operations: u64,
    /// Each item is a production method, its calls, and the instructions that it executed.
    pub counts: Vec<(SymbolNumber, u64, u64)>,
    pub threads: bool,
    pub waits: bool,
    pub call: Invocation,
}

/// A listing describes a hand-written benchmark, and what its annotations ask for.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BenchmarkListing {
    pub name: String,
    /// It has this many combinations of parameters.
    pub cases: u32,
    pub modes: u8,
    /// This counts its modes except single shot.
    pub timed_modes: u8,
    pub forks: u32,
    pub fork_seconds: f64,
}

/// These are the methods, classes and files on which an outcome depends, over all runs.
#[derive(Default, Serialize, Deserialize)]
pub struct TestDependencies {
    pub touched: Vec<SymbolNumber>,
    /// This code built the static state of the touched classes, perhaps under another test.
    pub relied_on: Vec<SymbolNumber>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covered: Vec<CoveredRanges>,
    /// These files of the project were read, or these folders were listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<PathBuf>,
}

/// This holds a method, the start and end of each stretch of its instructions that ran, and the branches that were
/// taken.
///
/// A conditional jump has two branches, going on and then jumping. A switch has one for each target, the default first.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CoveredRanges(pub SymbolNumber, pub Vec<u32>, pub Vec<u32>);

impl TestDependencies {
    pub fn all(&self) -> impl Iterator<Item = SymbolNumber> {
        self.touched.iter().chain(&self.relied_on).copied()
    }

    /// Gives every symbol number in it, for renumbering.
    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut SymbolNumber> {
        let covered = self.covered.iter_mut().map(|CoveredRanges(method, ..)| method);
        self.touched.iter_mut().chain(&mut self.relied_on).chain(covered)
    }

    pub fn add(&mut self, other: TestDependencies) {
        merge_sorted(&mut self.touched, other.touched);
        merge_sorted(&mut self.relied_on, other.relied_on);
        merge_sorted(&mut self.covered, other.covered);
        merge_sorted(&mut self.files, other.files);
    }

    /// Gives a checksum that changes with any of its code or files.
    pub fn checksum(&self, index: &ClassIndex) -> u64 {
        let code = index.checksum(self.all());
        self.files.iter().fold(code, |sum, path| files::checksum((sum, read_files::checksum(path))))
    }
}

fn merge_sorted<T: Ord>(own: &mut Vec<T>, more: Vec<T>) {
    own.extend(more);
    own.sort_unstable();
    own.dedup();
}

impl TestTrace {
    /// Makes the trace of a test that did not run to its end.
    pub fn rejected(unique_id: String, id: TestId, rejection: Rejection, reach: Option<TestDependencies>) -> TestTrace {
        let outcome = TestOutcome::Rejected(rejection);
        TestTrace { unique_id, id, outcome, usage: None, reach, checksum: 0, recording: None }
    }

    /// Makes the trace that stands for a whole class whose tests have no outcomes of their own.
    pub fn for_class(class: &str, rejection: Rejection) -> TestTrace {
        TestTrace::rejected(String::new(), class.into(), rejection, None)
    }

    /// Tells whether this stands for a whole class, and not for one test.
    pub fn is_for_class(&self) -> bool {
        self.unique_id.is_empty()
    }

    /// Says why the test was stopped before its end, if it was. No other trace has one of these reasons.
    pub fn why_stopped(&self) -> Option<RejectionReason> {
        self.rejection_reason().filter(|reason| matches!(reason, RejectionReason::TooSlow | RejectionReason::Noisy))
    }

    pub fn rejection_reason(&self) -> Option<RejectionReason> {
        if let TestOutcome::Rejected(rejection) = &self.outcome { Some(rejection.reason) } else { None }
    }

    pub fn may_have_failed_by_chance(&self) -> bool {
        matches!(&self.outcome, TestOutcome::Rejected(Rejection { reason, detail }) if reason.may_be_chance(detail))
    }

    /// Takes out the private values of settings, which a failure's message or a test's arguments may hold.
    pub fn hide_secrets(&mut self) {
        match &mut self.outcome {
            TestOutcome::Rejected(rejection) => rejection.detail = secrets::hide(&rejection.detail),
            TestOutcome::Passed(profile) if profile.call.literals().any(|code| secrets::hide(code) != *code) => {
                profile.call = Invocation::Engine("an argument is the value of a private setting".into())
            }
            TestOutcome::Passed(_) => {}
        }
    }

    /// Gives the checksum of its dependencies as they are now. If they are unknown, it depends on all code.
    pub fn current_checksum(&self, index: &ClassIndex) -> u64 {
        match &self.reach {
            Some(reach) => reach.checksum(index),
            None => index.checksum(0..index.symbols.len() as SymbolNumber),
        }
    }

    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut SymbolNumber> {
        let counts = match &mut self.outcome {
            TestOutcome::Passed(profile) => profile.counts.as_mut_slice(),
            TestOutcome::Rejected(_) => &mut [],
        };
        let recorded =
            self.recording.iter_mut().flat_map(|run| &mut run.covered).map(|CoveredRanges(method, ..)| method);
        let reached = self.reach.iter_mut().flat_map(TestDependencies::numbers_mut);
        counts.iter_mut().map(|(method, ..)| method).chain(reached).chain(recorded)
    }
}

/// Gives the one JMH mode in which a benchmark is measured. That is the average time, unless a hand-written benchmark
/// is meant to be cold.
pub fn jmh_mode(listing: Option<&BenchmarkListing>) -> &'static str {
    if listing.is_some_and(|listing| listing.timed_modes == 0) { "ss" } else { "avgt" }
}
