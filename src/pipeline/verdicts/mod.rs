//! Renders the verdicts of `compare` and `check` as text, Markdown, JUnit XML and CSV.

pub mod annotations;
pub mod changes;
pub mod check_report;
mod comment;
pub mod failures;
pub mod flame_graph;
pub mod headline;
mod junit;
pub mod slowed_methods;

use crate::domain::comparison::{Comparison, ComparisonRow, Verdict};
use crate::system::text::{counted, csv_cell, first_few, markdown_code, markdown_text, one_line, rough_duration};
use anyhow::Result;
use askama::Template;
use check_report::CheckReport;
use junit::JunitMark;

/// Lists are cut at these lengths, since a long one would bury the answer, and a comment on a pull request has a limit.
/// The JSON has everything.
const MOST_ROWS: usize = 100;
const MOST_NEW_ROWS: usize = 5;
const MOST_NAMES: usize = 20;
const MOST_REGRESSIONS_WITH_SUSPECTS: usize = 10;

/// Holds what is to be rendered.
pub struct Verdicts<'a> {
    pub comparison: &'a Comparison,
    /// This is given if the verdicts are those of a check.
    pub check: Option<&'a CheckReport>,
    /// This is true if `--strict` is given.
    pub strict: bool,
}

#[derive(Template)]
#[template(path = "verdicts.txt")]
struct TextTemplate<'a> {
    verdicts: &'a Verdicts<'a>,
}

#[derive(Template)]
#[template(path = "verdicts.md", escape = "none")]
struct MarkdownTemplate<'a> {
    verdicts: &'a Verdicts<'a>,
}

/// Holds the rows that the text or the Markdown shows.
struct VerdictTable<'a> {
    /// Each row has the number of further rows that it stands for.
    rows: Vec<(&'a ComparisonRow, usize)>,
    left_out: usize,
}

impl Verdicts<'_> {
    pub fn text(&self) -> Result<String> {
        Ok(TextTemplate { verdicts: self }.render()?)
    }

    /// Gives the tables under a headline. For a check they are folded away, below a comment for reviewers.
    pub fn markdown(&self) -> Result<String> {
        let tables = MarkdownTemplate { verdicts: self }.render()?;
        match self.check {
            Some(check) => comment::render(check, tables.trim()),
            None => Ok(format!("### Performance: {}\n\n{}\n", self.headline(), tables.trim())),
        }
    }

    pub fn csv(&self) -> Result<String> {
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record([
            "benchmark",
            "mode",
            "verdict",
            "slowdown",
            "low",
            "high",
            "before_ns",
            "after_ns",
            "note",
        ])?;
        for row in &self.comparison.benchmarks {
            let [before, after] = [&row.before, &row.after].map(|side| side.as_ref()?.time_ns);
            let [low, high] = [0, 1].map(|end| row.interval.map(|interval| interval[end]));
            let [name, mode, note] =
                [row.title(&false), row.mode.clone(), row.remark().unwrap_or_default()].map(csv_cell);
            table.serialize((name, mode, row.verdict, row.slowdown, low, high, before, after, note))?;
        }
        Ok(String::from_utf8(table.into_inner()?)?)
    }

    /// Counts the rows of each verdict, as in "1 regressed, 4 unchanged".
    pub fn headline(&self) -> String {
        let rows = self.sorted();
        let groups = rows.chunk_by(|a, b| a.status() == b.status());
        let counts: Vec<_> = groups.map(|group| format!("{} {}", group.len(), group[0].status())).collect();
        if counts.is_empty() { "nothing was measured".into() } else { counts.join(", ") }
    }

    fn finding_groups(&self) -> Vec<changes::FindingGroup<'_>> {
        changes::group_findings(self.check.into_iter().flat_map(CheckReport::findings))
    }

    /// Gives the rows, with the most urgent first.
    pub fn sorted(&self) -> Vec<&ComparisonRow> {
        let mut rows: Vec<_> = self.comparison.benchmarks.iter().collect();
        let kind = |row: &ComparisonRow| (row.verdict, row.accepted.is_some());
        rows.sort_by(|a, b| {
            kind(a).cmp(&kind(b)).then(b.slowdown.unwrap_or(0.0).total_cmp(&a.slowdown.unwrap_or(0.0)))
        });
        rows
    }

    /// Chooses the rows to show. In a check, rows without figures that have the same verdict and note become one.
    fn table(&self, briefly: bool) -> VerdictTable<'_> {
        let mut rows: Vec<(&ComparisonRow, usize)> = Vec::new();
        for row in self.sorted() {
            let has_only_a_cause =
                |row: &ComparisonRow| self.check.is_some() && row.slowdown.is_none() && row.note.is_some();
            let is_alike = |other: &ComparisonRow| {
                has_only_a_cause(other) && (other.verdict, &other.note) == (row.verdict, &row.note)
            };
            match rows.iter_mut().filter(|_| has_only_a_cause(row)).find(|(other, _)| is_alike(other)) {
                Some((_, more)) => *more += 1,
                None => rows.push((row, 0)),
            }
        }
        let not_new = rows.partition_point(|(row, _)| row.verdict != Verdict::New);
        let most = match () {
            _ if briefly => MOST_ROWS.min(not_new + MOST_NEW_ROWS),
            _ if self.check.is_some() => not_new + MOST_NEW_ROWS,
            _ => rows.len(),
        };
        let left_out = rows.drain(most.min(rows.len())..).map(|(_, more)| 1 + more).sum();
        VerdictTable { rows, left_out }
    }

    fn regressions_with_suspects(&self) -> Vec<&ComparisonRow> {
        self.sorted()
            .into_iter()
            .filter(|row| row.verdict == Verdict::Regressed && row.reproduce.is_some())
            .take(MOST_REGRESSIONS_WITH_SUSPECTS)
            .collect()
    }

    pub fn has_several_modes(&self) -> bool {
        self.comparison.benchmarks.windows(2).any(|rows| rows[0].mode != rows[1].mode)
    }

    /// Tells whether a row makes the command fail as a regression does.
    fn fails(&self, row: &ComparisonRow) -> bool {
        self.row_mark(row) == Some(JunitMark::Failure)
    }

    fn has_allocation(&self) -> bool {
        self.comparison.benchmarks.iter().any(|row| row.allocation().is_some())
    }

    /// Gives sentences on a check's resolution, and on the benchmarks that it spared.
    fn closing_remarks(&self) -> Vec<String> {
        let Some(check) = self.check else { return Vec::new() };
        let (seconds, mut remarks) = (&check.seconds, Vec::new());
        if !check.costs.is_empty() {
            let tests = counted(check.costs.iter().filter(|cost| cost.scale == 1).count(), "test");
            let largest = check.costs.iter().map(|cost| cost.scale).max().filter(|scale| *scale > 1);
            let grown = largest.map_or(String::new(), |scale| format!(", and grew inputs up to {scale}×"));
            remarks.push(format!("Counted the cost of {tests} on both sides{grown}."));
        }
        let left_out = [(check.left_out.classes, "test class"), (check.left_out.tests, "single test")];
        let left_out =
            Vec::from_iter(left_out.into_iter().filter(|(count, _)| *count > 0).map(|(n, noun)| counted(n, noun)));
        if !left_out.is_empty() {
            let what = left_out.join(" and ");
            remarks.push(format!(
                "Left out {what}, since the change has nearer or quicker tests. --all-tests runs them too."
            ));
        }
        if let Some(resolution) = check.resolution {
            remarks.push(format!(
                "Measured for {}. At this run's noise, slowdowns from about {:.0}% can be told from none. The threshold is {}%.",
                rough_duration(seconds.measuring),
                (100.0 * resolution).ceil(),
                (1e4 * self.comparison.threshold).round() / 100.0
            ));
        }
        if !check.spared.is_empty() {
            remarks.push(format!(
                "Spared {}, since a regression was already confirmed.",
                counted(check.spared.len(), "further benchmark")
            ));
        }
        remarks
    }
}
