//! Falls back on the base's version of the tests that a change has edited, disabled or deleted.
//!
//! Both sides run the base's version if it passes on the head. Otherwise each side runs its own version, provided that
//! the two do the same work.

use super::affected_tests::AffectedTests;
use super::traces::CheckTraces;
use crate::domain::ids::{MethodId, TestId, top_level};
use crate::domain::outcomes::NoVerdictReason;
use crate::jvm::classes::ClassIndex;
use crate::jvm::trace::{self, Rejection, RejectionReason, TestOutcome, Trace, TraceInputs, TracedTest};
use crate::pipeline::change::{BaseTests, Change, TestWork};
use crate::pipeline::counting::TestPair;

use anyhow::Result;
use std::collections::HashMap;

/// The head's version of a test replaces the base's only if it gives each affected method this share of the work.
const LEAST_SHARE_OF_WORK: f64 = 0.5;

/// Holds the traces of the base's version of edited tests.
pub struct EditedTests {
    /// These projects join the base's tests with each side's production code.
    pub projects: BaseTests,
    /// This trace has only the tests that reach the change, and that no test of the head replaces.
    pub on_base: Trace,
    /// These are the same tests in the same order, as they ran on the head's production code.
    on_head: Vec<Option<TracedTest>>,
}

/// Holds the base's edited tests, sorted by how they can be measured.
#[derive(Default)]
pub struct FallbackTests<'a> {
    /// Both sides run the base's version of these.
    pub base_version: Vec<TestPair<'a>>,
    /// Each side runs its own version of these.
    pub own_versions: Vec<TestPair<'a>>,
    /// These can't be measured. The traces are from the base.
    pub unusable: Vec<(&'a TracedTest, NoVerdictReason)>,
    /// These hang on the head.
    pub hanging: Vec<(&'a TracedTest, &'a Rejection)>,
}

impl EditedTests {
    /// Traces the base's version of edited tests on both sides. The tests that the head's build excludes stay excluded,
    /// though the base's versions may lack the tags for that. A class that the head left untraced is left out too.
    pub fn trace(
        change: &Change,
        head: TraceInputs,
        traces: &CheckTraces,
        comparable: &[TestPair],
    ) -> Result<EditedTests> {
        let projects = BaseTests::for_change(change, head.project)?;
        let is_edited = |test: &&TestId| {
            (0..head.project.modules.len()).any(|module| projects.differ(head.index, module, &[test.class().into()]))
        };
        let wanted = head.wanted.without(traces.head.excluded.iter().filter(is_edited))?;
        let base = projects.on_base.trace_inputs(head.settings, &wanted);
        let takes_unit = |module: usize, classes: &[String]| {
            !traces.untraced.units.contains(&(module, top_level(&classes[0]).to_owned()))
                && projects.differ(head.index, module, classes)
        };
        let mut on_base = trace::trace_all(base, None, takes_unit)?;
        let head_versions: HashMap<_, _> =
            comparable.iter().map(|pair| ((pair.base.module, &*pair.base.id), pair.base)).collect();
        on_base.tests.retain(|test| {
            let head_version = head_versions.get(&(test.module, &*test.id)).copied();
            test.outcome.profile().is_some() && is_needed(change, base.index, test, head_version)
        });
        let on_head = projects.on_head.trace_inputs(head.settings, &wanted);
        let on_head = trace::trace_same_tests(on_head, &Vec::from_iter(&on_base.tests))?;
        Ok(EditedTests { projects, on_base, on_head })
    }

    /// Sorts the tests by how they can be measured. A test that worked only on the head is taken out of that list in
    /// `affected` if the base has a version that does the same work.
    pub fn classify<'a>(
        &'a self,
        change: &Change,
        head: TraceInputs,

        affected: &mut AffectedTests<'a>,
    ) -> Result<FallbackTests<'a>> {
        let (mut fallbacks, mut only_on_base) = (FallbackTests::default(), Vec::new());
        for (on_base, on_head) in self.on_base.tests.iter().zip(&self.on_head) {
            match on_head.as_ref().map(|on_head| (on_head, &on_head.outcome)) {
                Some((on_head, TestOutcome::Passed(_))) if change.inlining.by_test(&on_base.id).is_empty() => {
                    fallbacks.base_version.push(TestPair { base: on_base, head: on_head })
                }
                Some((on_head, TestOutcome::Rejected(rejection))) if rejection.reason == RejectionReason::Hangs => {
                    fallbacks.hanging.push((on_head, rejection))
                }
                _ => only_on_base.push(on_base),
            }
        }
        let only_on_head = Vec::from_iter(affected.only_on_head.iter().map(|(test, _)| *test));
        let counterparts = self.find_counterparts(change, head, &only_on_base, &only_on_head)?;
        for (base_version, counterpart) in only_on_base.into_iter().zip(counterparts) {
            let Some(head_version) = counterpart else {
                fallbacks.unusable.push((base_version, NoVerdictReason::OnlyOnHead));
                continue;
            };
            affected.only_on_head.retain(|(test, _)| !std::ptr::eq(*test, head_version));
            fallbacks.own_versions.push(TestPair { base: base_version, head: head_version });
        }
        Ok(fallbacks)
    }

    /// Looks among the head's tests for one that does the same work as each of the base's. It prefers a test with the
    /// same name, and uses no test twice.
    fn find_counterparts<'a>(
        &self,
        change: &Change,
        head: TraceInputs,
        base_tests: &[&TracedTest],
        head_tests: &[&'a TracedTest],
    ) -> Result<Vec<Option<&'a TracedTest>>> {
        if base_tests.is_empty() {
            return Ok(Vec::new());
        }
        let base = &self.projects.on_base;
        let head_work = TestWork::read_all(change, head.project, head.index, head_tests)?;
        let mut unmatched: Vec<_> = head_tests.iter().copied().zip(head_work).collect();
        let mut counterparts = Vec::new();
        for (test, work) in base_tests.iter().zip(TestWork::read_all(change, &base.project, &base.index, base_tests)?) {
            let is_alike = |(other, other_work): &(&TracedTest, TestWork)| {
                (other.module, other.kind) == (test.module, test.kind) && work.is_like(other_work, change)
            };
            let with_same_name = unmatched.iter().position(|other| other.0.id == test.id && is_alike(other));
            let index = with_same_name.or_else(|| unmatched.iter().position(is_alike));
            counterparts.push(index.map(|index| unmatched.remove(index).0));
        }
        Ok(counterparts)
    }
}

/// Tells whether the base's version of a test would show something that the head's version would not. Both traces are
/// from the base's production code, and the head's version is given only if it can be measured.
fn is_needed(change: &Change, classes: &ClassIndex, test: &TracedTest, head_version: Option<&TracedTest>) -> bool {
    let by_head = head_version.map(|test| affected_instructions(change, &change.base.index, test)).unwrap_or_default();
    let gets_less_work = |(id, by_base): (&MethodId, &f64)| {
        by_head.get(id).is_none_or(|by_head| *by_head < LEAST_SHARE_OF_WORK * by_base)
    };
    affected_instructions(change, classes, test).iter().any(gets_less_work)
        || !change.inlining.by_test(&test.id).is_empty()
}

/// Gives the instructions that each affected method executes in one operation of a test.
fn affected_instructions(change: &Change, classes: &ClassIndex, test: &TracedTest) -> HashMap<MethodId, f64> {
    let Some(profile) = test.outcome.profile() else { return HashMap::new() };
    let operations = profile.operations.max(1) as f64;
    let all = profile.counts.iter().map(|(method, _, instructions)| {
        (change.id_in_head(classes.method(*method)).to_owned(), *instructions as f64 / operations)
    });
    all.filter(|(id, _)| change.methods.contains_key(id) || change.indirect.includes(id)).collect()
}
