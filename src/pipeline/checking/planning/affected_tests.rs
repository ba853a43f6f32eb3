//! Sorts the head's affected tests into those that can be compared with the base and those that can't, with the reason.

use crate::domain::comparison::{ComparisonRow, Verdict};
use crate::domain::outcomes::NoVerdictReason;
use crate::jvm::codegen::name::benchmark_name;
use crate::jvm::project::Project;
use crate::jvm::trace::{Rejection, RejectionReason, TestOutcome, TracedTest};
use crate::pipeline::change::Change;
use crate::pipeline::checking::plan::OneSidedTest;
use crate::pipeline::counting::TestPair;
use crate::pipeline::test_filter::TestFilter;

/// Holds the head's tests that reach the change. A single trace here is the one from the head.
#[derive(Default)]
pub struct AffectedTests<'a> {
    /// These pass on both sides.
    pub comparable: Vec<TestPair<'a>>,
    /// These work only on the head. Each has the cause.
    pub only_on_head: Vec<(&'a TracedTest, String)>,
    /// The change has broken these.
    pub only_on_base: Vec<(&'a TracedTest, &'a Rejection)>,
    /// These fail on the head, and could not be timed on the base.
    pub unusable: Vec<(&'a TracedTest, NoVerdictReason)>,
}

/// Tells whether a test's outcome on the base can make it a benchmark, or show that the change broke it.
pub fn is_worth_tracing_on_base(test: &TracedTest) -> bool {
    let may_be_broken = |reason| {
        matches!(
            reason,
            RejectionReason::Fails | RejectionReason::Hangs | RejectionReason::Exits | RejectionReason::PassesOnce
        )
    };
    !test.unique_id.is_empty()
        && match &test.outcome {
            TestOutcome::Passed(_) => true,
            TestOutcome::Rejected(rejection) => may_be_broken(rejection.reason),
        }
}

/// Gives the reason why a test that passes on both sides can't be timed, if there is one. It is enough that one side
/// can be timed, since a test that the change has made too slow or noisy is just what a check is there for.
pub fn reason_not_to_time(test_filter: &TestFilter, pair: TestPair) -> Option<NoVerdictReason> {
    test_filter.accept_for_timing(pair.base).err()?;
    let rejection = test_filter.accept_for_timing(pair.head).err()?;
    Some(if rejection.reason == RejectionReason::Noisy { NoVerdictReason::Noisy } else { NoVerdictReason::TooSlow })
}

impl<'a> AffectedTests<'a> {
    /// Sorts tests, each of which is given as its trace on the head and any trace on the base.
    pub fn classify(
        test_filter: &TestFilter,
        change: &Change,
        traces: impl Iterator<Item = (&'a TracedTest, Option<&'a TracedTest>)>,
    ) -> Self {
        let mut tests = AffectedTests::default();
        for (head, base) in traces {
            match (&head.outcome, base.map(|base| (base, &base.outcome))) {
                (TestOutcome::Passed(_), _) if !change.inlining.by_test(&head.id).is_empty() => {
                    tests.only_on_head.push((head, "it holds the head's code of an inline function".into()))
                }
                (TestOutcome::Passed(_), Some((base, TestOutcome::Passed(_)))) => {
                    tests.comparable.push(TestPair { base, head })
                }
                (TestOutcome::Passed(_), Some((_, TestOutcome::Rejected(rejection)))) => {
                    tests.only_on_head.push((head, rejection.detail.clone()))
                }
                (TestOutcome::Passed(_), None) => tests.only_on_head.push((head, "its class can't be loaded".into())),
                (TestOutcome::Rejected(rejection), Some((base, _))) if test_filter.accept_for_timing(base).is_ok() => {
                    tests.only_on_base.push((head, rejection))
                }
                (TestOutcome::Rejected(_), _) => tests.unusable.push((head, NoVerdictReason::TestFails)),
            }
        }
        tests
    }

    /// Gives all tests except the comparable ones, each with the reason why it gives no verdict.
    pub fn unmeasurable(&self) -> impl Iterator<Item = (&'a TracedTest, NoVerdictReason)> {
        let broken = self.only_on_base.iter().map(|(test, _)| (*test, NoVerdictReason::TestFails));
        let new = self.only_on_head.iter().map(|(test, _)| (*test, NoVerdictReason::OnlyOnHead));
        broken.chain(new).chain(self.unusable.iter().copied())
    }

    /// Gives the rows of the tests that run on one side only.
    pub fn one_sided_tests(&self, test_filter: &TestFilter, project: &Project, change: &Change) -> Vec<OneSidedTest> {
        let broken = self.only_on_base.iter().map(|(test, rejection)| {
            let reached = test_filter.index.methods_among(&test.reach).map(|(_, id)| id);
            let changed = reached.filter(|id| change.methods.contains_key(*id)).cloned().collect();
            OneSidedTest {
                only_if_unwatched: (rejection.reason != RejectionReason::Hangs).then_some(changed),
                ..missing_test(project, test, rejection)
            }
        });
        let new = self.only_on_head.iter().filter(|(test, _)| test_filter.accept_for_timing(test).is_ok());
        let new = new.map(|(test, cause)| {
            one_sided_test(project, test, Verdict::New, format!("it does not run on the base: {cause}"))
        });
        broken.chain(new).collect()
    }
}

/// Gives the row of a test that passes on the base and is rejected on the head.
pub fn missing_test(project: &Project, test: &TracedTest, Rejection { reason, detail }: &Rejection) -> OneSidedTest {
    one_sided_test(project, test, Verdict::Missing, format!("it passes on the base, and now {reason}: {detail}"))
}

fn one_sided_test(project: &Project, test: &TracedTest, verdict: Verdict, note: String) -> OneSidedTest {
    let (name, params) = benchmark_name(project, &[test]);
    let tests = test.kind.is_test().then(|| test.id.clone()).into_iter().collect();
    OneSidedTest {
        row: ComparisonRow { tests, note: Some(note), ..ComparisonRow::new(&name, &params, "avgt", verdict) },
        only_if_unwatched: None,
    }
}
