//! Writes a check's result as a comment for a reviewer who does not know jmhmin.
//!
//! The report may come from a stranger's pull request, so every text in it is escaped here.

use super::check_report::CheckReport;
use super::headline::headline;
use super::slowed_methods::{SlowedMethod, slowed_methods};
use crate::domain::outcomes::CheckStatus;
use crate::system::text::{markdown_span, markdown_text, one_line};
use anyhow::Result;
use askama::Template;

/// GitHub refuses a comment of over 65,536 characters, and the Action adds a few lines.
const LONGEST_COMMENT: usize = 60_000;
const MOST_METHODS: usize = 10;

#[derive(Template)]
#[template(path = "comment.md", escape = "none")]
struct Comment<'a> {
    verdict: &'a str,
    methods: &'a [SlowedMethod<'a>],
    further_methods: usize,
    next_step: Option<&'a str>,
    summary: Option<&'a str>,
    tables: &'a str,
}

/// Gives the comment, with these tables folded away at its end. What does not fit is left out, from the end.
pub fn render(check: &CheckReport, tables: &str) -> Result<String> {
    let methods = slowed_methods(&check.comparison);
    let summary = markdown_text(&format!("{:.1000}", check.summary));
    let headline = headline(&check.comparison, check.findings(), check.status, markdown_span);
    let verdict = if methods.is_empty() { format!("{headline}. {summary}") } else { headline };
    let showing = |count: usize, tables| {
        let (shown, further) = methods.split_at(count.min(methods.len()));
        let summary = (!methods.is_empty()).then_some(summary.as_str());
        let next_step = next_step(check.status);
        Comment { verdict: &verdict, methods: shown, further_methods: further.len(), next_step, summary, tables }
            .render()
    };
    let too_long = "The tables are too long for a comment. check.json has everything.";
    for tables in [tables, too_long] {
        let comment = showing(MOST_METHODS, tables)?;
        if comment.len() <= LONGEST_COMMENT {
            return Ok(comment + "\n");
        }
    }
    Ok(showing(0, too_long)? + "\n")
}

fn next_step(status: CheckStatus) -> Option<&'static str> {
    Some(match status {
        CheckStatus::Passed | CheckStatus::Regressed => return None,
        CheckStatus::Missing => "A test that worked before could not be measured after this change. Make it run again.",
        CheckStatus::Untraced | CheckStatus::NoVerdict => {
            "The changed code could not be measured. The details give the reason and the remedy."
        }
        CheckStatus::Doubtful => {
            "This project demands a clear result for every change. The details say what each one lacks."
        }
    })
}
