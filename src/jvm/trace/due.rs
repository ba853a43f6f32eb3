//! Works out how much of a unit's stored trace still holds, and what must be traced.

use super::call::Invocation;
use super::call_trees::CallTreeStore;
use super::chosen_tests::ChosenTests;
use super::record::TestTrace;
use super::store::{LoadedTrace, UnitTrace};
use super::unit::TraceUnit;
use crate::jvm::classes::ClassIndex;
use crate::system::errors;
use anyhow::Result;
use std::path::PathBuf;
use std::sync::Mutex;

/// Says which tests of a unit must be traced.
#[derive(Debug, PartialEq)]
pub enum Due {
    Nothing,
    /// Every test that the trace lacks is due.
    AllMissing,
    /// The tests with these unique ids are due.
    Tests(Vec<String>),
}

impl Due {
    pub fn tests(unique_ids: Vec<String>) -> Due {
        if unique_ids.is_empty() { Due::Nothing } else { Due::Tests(unique_ids) }
    }

    /// Gives the unique ids of the due tests, if they are named one by one.
    pub fn named_tests(&self) -> &[String] {
        if let Due::Tests(unique_ids) = self { unique_ids } else { &[] }
    }
}

/// A job is a unit with its trace so far, and with what must be added to that trace.
pub struct UnitJob {
    pub unit: TraceUnit,
    /// The trace is stored here. A trace of only some methods has no file, since it must not pass for the whole unit's.
    pub file: Option<PathBuf>,
    pub trace: Mutex<UnitTrace>,
    pub due: Due,
    /// This is true if the trace would be complete but for tests that were put off.
    pub lacks_only_put_off_tests: bool,
}

impl UnitJob {
    /// Makes the job that completes the stored trace for all wanted tests. With `--stored`, any need to trace is an
    /// error.
    pub fn for_wanted_tests(
        unit: TraceUnit,
        file: PathBuf,
        index: &ClassIndex,
        wanted: &ChosenTests,
        trees: Option<&CallTreeStore>,
    ) -> Result<UnitJob> {
        let stored_only = trees.is_some_and(|trees| trees.stored_only);
        let stored = UnitTrace::load(&file, &unit, index);
        let unusable_tree =
            stored.iter().flat_map(|stored| &stored.valid.tests).find_map(|test| trees?.why_unusable(test));
        let has_put_off_tests = stored.as_ref().is_some_and(|stored| stored.has_put_off_tests);
        let usable = stored.filter(|_| unusable_tree.is_none()).and_then(|stored| reuse(stored, wanted, !stored_only));
        let (trace, due) = usable.unwrap_or((UnitTrace::default(), Due::AllMissing));
        let lacks_only_put_off_tests = has_put_off_tests && due == Due::Nothing;
        // Such a test may be gone by now, so it can't be asked for by its id.
        let due = if has_put_off_tests { Due::AllMissing } else { due };
        if stored_only && due != Due::Nothing {
            let why = if file.exists() { "is of other code, jars or settings" } else { "is missing" };
            return Err(errors::wrong_input(
                format!("the stored trace of {} {}", unit.name, unusable_tree.unwrap_or(why)),
                "Leave out --stored, and what is needed is traced.",
            ));
        }
        Ok(UnitJob { unit, file: Some(file), trace: Mutex::new(trace), due, lacks_only_put_off_tests })
    }

    /// Makes the job that traces those of the given tests for which no stored outcome holds.
    pub fn for_tests(unit: TraceUnit, file: PathBuf, index: &ClassIndex, mut unique_ids: Vec<String>) -> UnitJob {
        let mut trace = UnitTrace::load(&file, &unit, index).map(|stored| stored.valid).unwrap_or_default();
        trace.tests.retain(|test| !test.is_for_class() && !test.may_have_failed_by_chance());
        unique_ids.retain(|id| trace.tests.iter().all(|test| test.unique_id != *id));
        UnitJob {
            unit,
            file: Some(file),
            trace: Mutex::new(trace),
            due: Due::tests(unique_ids),
            lacks_only_put_off_tests: false,
        }
    }

    /// Makes the job that traces a unit from scratch, and stores nothing.
    pub fn unstored(unit: TraceUnit) -> UnitJob {
        UnitJob { unit, file: None, trace: Mutex::default(), due: Due::AllMissing, lacks_only_put_off_tests: false }
    }
}

/// Gives what is kept of a stored trace and what must be added to it, or `None` if nothing can be kept.
fn reuse(stored: LoadedTrace, wanted: &ChosenTests, retries_chance_failures: bool) -> Option<(UnitTrace, Due)> {
    let LoadedTrace { valid: mut trace, mut stale, .. } = stored;
    stale.extend(trace.tests.extract_if(.., |test| retries_chance_failures && test.may_have_failed_by_chance()));
    let must_run_whole = |test: &TestTrace| test.why_stopped().is_some_and(|reason| !wanted.may_stop_as(reason));
    if trace.tests.iter().any(must_run_whole) {
        if trace.may_have_failed_by_a_stop() {
            return None;
        }
        stale.extend(trace.tests.extract_if(.., |test| must_run_whole(test)));
    }
    // Only tracing shows whether a runner can skip a test that is newly excluded.
    let has_excluded = trace.tests.iter().chain(&stale).any(|test| wanted.excludes(&test.id));
    if stale.iter().any(TestTrace::is_for_class) || has_excluded && trace.tests.iter().any(needs_its_runner) {
        return None;
    }
    if trace.left_out.iter().any(|test| wanted.may_run(test)) {
        trace.left_out.clear();
        trace.tests.retain(|test| !test.is_for_class());
        return Some((trace, Due::AllMissing));
    }
    trace.left_out.extend(stale.extract_if(.., |test| !wanted.may_run(&test.id)).map(|test| test.id));
    Some((trace, Due::tests(stale.into_iter().map(|test| test.unique_id).collect())))
}

fn needs_its_runner(test: &TestTrace) -> bool {
    let through_engine = test.outcome.profile().is_some_and(|profile| matches!(profile.call, Invocation::Engine(_)));
    through_engine && !test.unique_id.starts_with("[engine:junit-jupiter]")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jvm::trace::RejectionReason::{self, Fails, Hangs, Noisy, TooSlow};

    fn rejected(unique_id: &str, reason: RejectionReason) -> TestTrace {
        TestTrace::rejected(unique_id.into(), "p.T#m".into(), reason.because(""), None)
    }

    fn due(tests: Vec<TestTrace>, stale: Vec<TestTrace>, left_out: &[&str], retries: bool) -> Option<Due> {
        let valid =
            UnitTrace { tests, left_out: left_out.iter().map(|id| (*id).into()).collect(), ..Default::default() };
        reuse(
            LoadedTrace { valid, stale, has_put_off_tests: false },
            &ChosenTests::new(&Default::default()).unwrap(),
            retries,
        )
        .map(|(_, due)| due)
    }

    #[test]
    fn stale_tests_and_chance_failures_are_due() {
        let stored = || vec![rejected("fails", Fails), rejected("hangs", Hangs)];
        assert_eq!(due(stored(), Vec::new(), &[], false), Some(Due::Nothing));
        let both = Due::Tests(vec!["edited".into(), "hangs".into()]);
        assert_eq!(due(stored(), vec![rejected("edited", Fails)], &[], true), Some(both));
    }

    #[test]
    fn a_stopped_test_is_due_for_a_command_that_would_not_stop_it() {
        let due = |reasons: &[RejectionReason], wanted: &ChosenTests| {
            let tests = reasons.iter().map(|reason| rejected(&reason.to_string(), *reason)).collect();
            let valid = UnitTrace { tests, ..Default::default() };
            reuse(LoadedTrace { valid, stale: Vec::new(), has_put_off_tests: false }, wanted, true).map(|(_, due)| due)
        };
        let whole = ChosenTests::new(&Default::default()).unwrap();
        assert_eq!(due(&[TooSlow, Noisy, Fails], &whole.stopping_unfit_tests(false)), Some(Due::Nothing));
        assert_eq!(due(&[TooSlow, Noisy], &whole.stopping_unfit_tests(true)), Some(Due::Tests(vec!["noisy".into()])));
        assert_eq!(due(&[TooSlow], &whole), Some(Due::Tests(vec!["too-slow".into()])));
        assert_eq!(due(&[TooSlow, Fails], &whole), None);
    }

    #[test]
    fn a_test_that_is_wanted_now_or_a_stale_class_makes_all_due() {
        assert_eq!(due(Vec::new(), Vec::new(), &["p.T#other"], true), Some(Due::AllMissing));
        assert_eq!(due(Vec::new(), vec![TestTrace::for_class("p.T", Fails.because(""))], &[], true), None);
    }
}
