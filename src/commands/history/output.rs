//! Prints a history as text, JSON or CSV.

use crate::domain::history::{CommitOutcome, HistoryReport};
use crate::domain::ids::MethodId;
use crate::system::text::{counted, csv_cell, figure, first_few, one_line};
use crate::system::{errors, progress};
use anyhow::Result;
use askama::Template;
use std::collections::{BTreeSet, HashMap};

const MOST_DRIFTING_TESTS: usize = 10;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum HistoryFormat {
    Text,
    Json,
    Csv,
}

#[derive(Template)]
#[template(path = "history.txt")]
struct HistoryText<'a> {
    report: &'a HistoryReport,
}

pub fn print(report: &HistoryReport, format: HistoryFormat) -> Result<()> {
    progress::print(&match format {
        HistoryFormat::Text => HistoryText { report }.render()?,
        HistoryFormat::Json => serde_json::to_string_pretty(report)?,
        HistoryFormat::Csv => csv(report)?,
    })
}

/// Gives a sentence on what was found, and then sentences on what was and was not counted.
pub fn summary(report: &HistoryReport) -> Vec<String> {
    let up = report.steps.iter().filter(|step| step.ratio > 1.0).count();
    let mut sentences = vec![format!(
        "{} since {:.10}: {} up, {} down, and drift in {}.",
        counted(report.commits.len(), "commit"),
        report.since,
        counted(up, "step"),
        report.steps.len() - up,
        counted(report.drift.len(), "test")
    )];
    for (outcome, label, names_them) in [
        (CommitOutcome::Counted, "Counted", false),
        (CommitOutcome::NoChange, "With no change to production code", false),
        (CommitOutcome::NoTest, "With a change that no usable test runs on both sides", true),
        (CommitOutcome::NotBuilt, "Not built, and counted with the next commit that builds", true),
        (CommitOutcome::NotCounted, "Not counted", true),
    ] {
        let commits =
            Vec::from_iter(report.commits.iter().filter(|one| one.outcome == outcome).map(|one| one.commit.short()));
        let names = if names_them { format!(" ({})", first_few(&commits, 3, str::to_owned)) } else { String::new() };
        sentences
            .extend((!commits.is_empty()).then(|| format!("{label}: {}{names}.", counted(commits.len(), "commit"))));
    }
    let missed = BTreeSet::from_iter(report.commits.iter().flat_map(|one| &one.not_checked).map(MethodId::short_name));
    if !missed.is_empty() {
        let names = first_few(&Vec::from_iter(missed), 3, one_line);
        sentences.push(format!("Edited, and run by no counted test: {names}."));
    }
    for (commit, [before, after]) in report.changes_of_jdk() {
        sentences.push(format!(
            "From {} on, both sides of each commit ran on JDK {after} instead of {before}.",
            commit.short()
        ));
    }
    sentences
}

/// Fails if commits may have changed code and none of them was counted, since an empty history would pass for a good one.
pub fn fail_if_nothing_was_counted(report: &HistoryReport) -> Result<()> {
    let has = |outcome| report.commits.iter().any(|commit| commit.outcome == outcome);
    match () {
        _ if has(CommitOutcome::Counted) => Ok(()),
        _ if has(CommitOutcome::NotCounted) => Err(errors::failed(
            "no commit was counted, since no two in a row build",
            "The warnings above give the causes. Pass what the builds need, such as --jdk, or name a later --since.",
        )),
        _ if has(CommitOutcome::NoTest) && report.commits.iter().any(|commit| !commit.not_checked.is_empty()) => {
            Err(errors::failed(
                "no commit was counted, since no usable test runs the edited code",
                "`jmhmin select` says why tests are rejected. --allow-noisy and --max-test-time admit more of them.",
            ))
        }
        _ => Ok(()),
    }
}

/// Gives a row for each test whose cost a commit changed, and one for each commit that changed none.
fn csv(report: &HistoryReport) -> Result<String> {
    let (mut table, mut so_far) = (csv::Writer::from_writer(Vec::new()), HashMap::new());
    table.write_record([
        "commit",
        "date",
        "subject",
        "outcome",
        "test",
        "before",
        "after",
        "ratio",
        "cumulative",
        "suspect",
    ])?;
    for one in &report.commits {
        let start = (&one.commit.hash, &one.commit.date, csv_cell(one.commit.subject.clone()), one.outcome);
        for change in &one.tests {
            let cumulative = so_far.entry(&change.test).or_insert(1.0);
            *cumulative *= change.ratio();
            let [test, suspect] =
                [change.test.to_string(), change.suspects.first().map(MethodId::java_name).unwrap_or_default()];
            table.serialize((
                &start,
                csv_cell(test),
                change.before,
                change.after,
                change.ratio(),
                cumulative,
                csv_cell(suspect),
            ))?;
        }
        if one.tests.is_empty() {
            table.serialize((start, [""; 6]))?;
        }
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}

impl HistoryText<'_> {
    fn title(&self, hash: &str) -> String {
        self.report.commit(hash).map_or(hash.into(), |commit| commit.title())
    }

    fn methods(&self, methods: &[MethodId]) -> String {
        first_few(&Vec::from_iter(methods.iter().map(MethodId::java_name)), 3, one_line)
    }
}
