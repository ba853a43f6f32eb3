//! Renders verdicts as JUnit XML, in which each benchmark and each change is a test case.

use super::Verdicts;
use super::check_report::CheckReport;
use crate::domain::comparison::{ComparisonRow, Verdict};
use crate::domain::outcomes::{Finding, Outcome};
use crate::system::text::one_line;
use anyhow::Result;
use askama::Template;
use std::fmt;

#[derive(Template)]
#[template(path = "verdicts.xml")]
struct JunitTemplate<'a> {
    verdicts: &'a Verdicts<'a>,
}

/// Names the element that marks a test case which has not passed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum JunitMark {
    Failure,
    Error,
    Skipped,
}

impl fmt::Display for JunitMark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            JunitMark::Failure => "failure",
            JunitMark::Error => "error",
            JunitMark::Skipped => "skipped",
        })
    }
}

impl Verdicts<'_> {
    pub fn junit(&self) -> Result<String> {
        // XML has no way to write these.
        let is_illegal =
            |c: char| c < ' ' && !c.is_whitespace() || matches!(c, '\x0b' | '\x0c' | '\u{fffe}' | '\u{ffff}');
        Ok(JunitTemplate { verdicts: self }.render()?.replace(is_illegal, "\u{fffd}") + "\n")
    }

    /// Gives the mark for a benchmark, unless it passes.
    pub(super) fn row_mark(&self, row: &ComparisonRow) -> Option<JunitMark> {
        match row.verdict {
            Verdict::Regressed if row.accepted.is_none() => Some(JunitMark::Failure),
            Verdict::Inconclusive if self.strict => Some(JunitMark::Failure),
            Verdict::Missing => Some(JunitMark::Error),
            Verdict::Inconclusive | Verdict::New => Some(JunitMark::Skipped),
            Verdict::Regressed | Verdict::Improved | Verdict::Unchanged => None,
        }
    }

    /// Gives the mark for a change, unless it passes.
    fn finding_mark(&self, finding: &Finding) -> Option<JunitMark> {
        match finding.outcome {
            Outcome::Regressed if !finding.accepted => Some(JunitMark::Failure),
            Outcome::MoreWork | Outcome::Inconclusive | Outcome::NotChecked if self.strict => Some(JunitMark::Failure),
            Outcome::NotChecked if self.check.is_some_and(CheckReport::has_failed) => Some(JunitMark::Error),
            Outcome::MoreWork | Outcome::Inconclusive | Outcome::NotChecked | Outcome::New => Some(JunitMark::Skipped),
            Outcome::Regressed | Outcome::Improved | Outcome::Unchanged => None,
        }
    }

    fn count_rows(&self, mark: JunitMark) -> usize {
        self.comparison.benchmarks.iter().filter(|row| self.row_mark(row) == Some(mark)).count()
    }

    fn count_findings(&self, mark: JunitMark) -> usize {
        let findings = self.check.into_iter().flat_map(CheckReport::findings);
        findings.filter(|finding| self.finding_mark(finding) == Some(mark)).count()
    }
}
