//! Follows a regression that the counts of the tests as written do not show, by checking each commit against the good end.
//! It may need a grown input, a first call, a hand-written benchmark or time alone.

use super::report::{BisectReport, SlowerTest};
use super::search::Rises;
use super::session::Session;
use crate::domain::bisection::Levels;
use crate::domain::comparison::ComparisonRow;
use crate::domain::growth::GrownInput;
use crate::domain::ids::TestId;
use crate::system::{errors, progress};
use anyhow::Result;

/// A regression has at least this level, since the check has already found it to be past its threshold.
const LEAST_LEVEL: f64 = 1.01;

/// Holds the largest regression between the two ends, if there is one.
pub struct CheckedRegressions<'a> {
    session: &'a Session<'a>,
    largest: Option<ComparisonRow>,
}

impl<'a> CheckedRegressions<'a> {
    /// Checks the two ends with all tests, and notes in the report whether the bad one is slower.
    pub fn find(session: &'a Session, report: &mut BisectReport) -> Result<CheckedRegressions<'a>> {
        progress::say("Counts have led to no slower commit, so both ends are checked as a whole");
        let outcome = session.check([&report.good, &report.bad], &[], None)?.expect("both ends are built");
        if outcome.has_failed && outcome.regressions.is_empty() {
            return Err(errors::failed(
                format!("the two ends can't be compared. {}", outcome.summary),
                format!("On {:.10}, `jmhmin check --base {:.10}` gives the reasons.", report.bad, report.good),
            ));
        }
        (report.is_slower, report.whole_check) = (!outcome.regressions.is_empty(), Some(outcome.summary));
        Ok(CheckedRegressions { session, largest: outcome.regressions.into_iter().next() })
    }
}

/// Gives a row's test, or the name that `--test` takes for its hand-written benchmark.
fn test_of(row: &ComparisonRow) -> TestId {
    let (class, method) = row.name.rsplit_once('.').unwrap_or_default();
    row.tests.first().cloned().unwrap_or(format!("{class}#{method}").as_str().into())
}

/// Times are noisy, so a second culprit must double the slowdown of the first.
fn level(row: &ComparisonRow) -> f64 {
    row.slowdown.unwrap_or(1.0).log2().max(LEAST_LEVEL)
}

impl Rises for CheckedRegressions<'_> {
    fn slower(&self) -> Vec<SlowerTest> {
        let describe = |row: &ComparisonRow| SlowerTest {
            test: test_of(row),
            metric: row.quantity.metric,
            method: row.measured_methods.first().cloned(),
            ratio: row.slowdown.unwrap_or(1.0),
            is_timed: true,
        };
        self.largest.iter().map(describe).collect()
    }

    fn levels(&self, commit: &str) -> Result<Levels> {
        let (Session { good, bad, .. }, Some(largest)) = (self.session, &self.largest) else { return Ok(Vec::new()) };
        if commit == good.revision.commit || commit == bad.revision.commit {
            return Ok(vec![Some(if commit == bad.revision.commit { level(largest) } else { 0.0 })]);
        }
        let outcome = self.session.check([&good.revision.commit, commit], &[test_of(largest)], self.grown_input())?;
        let outcome = outcome.filter(|outcome| !outcome.has_failed || !outcome.regressions.is_empty());
        Ok(vec![outcome.map(|outcome| outcome.regressions.first().map_or(0.0, level))])
    }

    fn grown_input(&self) -> Option<&GrownInput> {
        Some(&self.largest.as_ref()?.grown.as_ref()?.input)
    }
}
