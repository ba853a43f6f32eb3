//! Traces the tests of a check: first on the head, and then those that are to be compared on the base.

use super::tests_to_compare::{self, Choice};
use super::{PlanningInputs, affected_tests, tests_to_trace};
use crate::domain::ids::MethodId;
use crate::jvm::trace::{self, Trace, TracedTest, UntracedTests};
use crate::pipeline::change::ChangeKind;
use anyhow::Result;
use std::collections::HashSet;

/// Holds the traces of the head's tests on both sides.
#[derive(Default)]
pub struct CheckTraces {
    pub head: Trace,
    pub untraced: UntracedTests,
    /// These tests reach the change, and may work on some side.
    pub affected: Vec<AffectedTest>,
}

pub struct AffectedTest {
    /// This is its index in the head's trace.
    pub number: usize,
    pub choice: Choice,
    /// This is `None` if the test was left out, or gave no outcome there.
    pub on_base: Option<TracedTest>,
}

impl CheckTraces {
    /// Traces what the change needs. If that leaves a changed method without a test that passes on both sides, it goes
    /// on with all tests.
    pub fn trace(inputs: &PlanningInputs) -> Result<CheckTraces> {
        let PlanningInputs { options, head, change, .. } = *inputs;
        // Only a trace shows whether tests read a changed file.
        let may_change_data = change.possible_data(head.project).next().is_some();
        if change.is_empty() && !may_change_data {
            return Ok(CheckTraces::default());
        }
        let trace_all =
            || Ok::<_, anyhow::Error>((trace::trace_all(head, None, |_, _| true)?, UntracedTests::default()));
        let needs_all = inputs.takes_all_tests()
            || !change.indirect.causes.is_empty()
            || may_change_data && (change.is_empty() || options.verdicts.strict);
        let on_head = if needs_all { trace_all()? } else { tests_to_trace::trace(inputs)? };
        let first = CheckTraces::with_base(inputs, on_head, &HashSet::new())?;
        let unjudged = first.unjudged_methods(inputs);
        let has_more = !first.untraced.units.is_empty() || first.left_out_tests() > 0;
        if unjudged.is_empty() || !has_more {
            return Ok(first);
        }
        CheckTraces::with_base(inputs, trace_all()?, &unjudged)
    }

    /// Counts the tests that may reach the change and do not run on the base, except those of the untraced units.
    pub fn left_out_tests(&self) -> usize {
        self.untraced.tests + self.affected.iter().filter(|test| test.choice == Choice::LeftOut).count()
    }

    fn with_base(
        inputs: &PlanningInputs,
        (trace, untraced): (Trace, UntracedTests),
        unjudged: &HashSet<MethodId>,
    ) -> Result<CheckTraces> {
        let PlanningInputs { head, change, .. } = *inputs;
        let is_affected = |(_, test): &(usize, &TracedTest)| {
            !change.is_empty() && change.affects(head.index, test) && affected_tests::is_worth_tracing_on_base(test)
        };
        let (numbers, tests): (Vec<_>, Vec<_>) = trace.tests.iter().enumerate().filter(is_affected).unzip();
        let choices = tests_to_compare::choose(inputs, &tests, unjudged)?;
        let chosen = tests.iter().zip(&choices).filter(|(_, choice)| **choice != Choice::LeftOut);
        let base = change.base.trace_inputs(head.settings, head.wanted);
        let mut on_base = trace::trace_same_tests(base, &Vec::from_iter(chosen.map(|(test, _)| *test)))?.into_iter();
        let affected = |(number, choice)| {
            let on_base = if choice == Choice::LeftOut { None } else { on_base.next().flatten() };
            AffectedTest { number, choice, on_base }
        };
        Ok(CheckTraces { affected: numbers.into_iter().zip(choices).map(affected).collect(), head: trace, untraced })
    }

    /// Gives the edited methods that tests reach, though none that is compared passes on both sides. It adds the removed
    /// overrides that no such test has called on the base.
    fn unjudged_methods(&self, PlanningInputs { head, change, test_filter, .. }: &PlanningInputs) -> HashSet<MethodId> {
        let edited = |test: &AffectedTest| {
            let reached = head.index.methods_among(&self.head.tests[test.number].reach).map(|(_, id)| id);
            reached.filter(|id| change.methods.get(*id).is_some_and(|changed| changed.kind == ChangeKind::Edited))
        };
        let passes = |test: &TracedTest| test.outcome.profile().is_some();
        let is_compared = |test: &&AffectedTest| {
            test.choice == Choice::Compared
                && passes(&self.head.tests[test.number])
                && test.on_base.as_ref().is_some_and(passes)
        };
        let judged: HashSet<_> = self.affected.iter().filter(is_compared).flat_map(edited).collect();
        let reached = self.affected.iter().flat_map(edited).filter(|id| !judged.contains(id));
        let on_base = self.affected.iter().filter(is_compared).flat_map(|test| &test.on_base);
        let called_on_base: HashSet<_> = on_base.flat_map(|test| test.reach.iter().copied()).collect();
        let was_called = |id: &MethodId| change.base.index.number(id).is_some_and(|one| called_on_base.contains(&one));
        let removed =
            change.methods.iter().filter(|(id, one)| one.kind == ChangeKind::OverrideRemoved && !was_called(id));
        reached.chain(removed.map(|(id, _)| id)).filter(|id| test_filter.is_in_packages(id)).cloned().collect()
    }
}
