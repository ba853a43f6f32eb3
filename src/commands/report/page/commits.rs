//! Makes the sections for the results of `bisect` and `history`.

use super::line_plot::{LinePlot, PlotLine, PlotMark};
use super::table::{HtmlCell, HtmlTable, collapsible, escape_html, id_html, method_html};
use super::{Headline, Section, regressions};
use crate::commands::bisect::report::BisectReport;
use crate::commands::history;
use crate::domain::commit::Commit;
use crate::domain::comparison::Comparison;
use crate::domain::history::{Drift, HistoryReport, Step};
use crate::domain::ids::{MethodId, TestId};
use crate::system::text::{counted, figure};
use anyhow::Result;
use askama::Template;
use std::collections::HashSet;

/// The time line has a line for this many tests. The style sheet has as many colours.
const MOST_LINES: usize = 5;

pub fn headline(report: &BisectReport) -> Headline {
    let kind = if report.is_slower { "failed" } else { "passed" };
    Headline { html: escape_html(&report.summary), kind, summary: None }
}

pub fn bisection(report: &BisectReport) -> Result<Section> {
    let mut parts = Vec::new();
    for culprit in &report.culprits {
        let remarks: String =
            culprit.remarks().iter().map(|remark| format!("<p>{}</p>", escape_html(remark))).collect();
        parts.push(format!("<div><h3>{}</h3>{remarks}</div>", commit_html(&culprit.commit)));
        parts.extend(regressions::cards(&Comparison::new(
            Default::default(),
            0.0,
            culprit.benchmarks.clone(),
            Vec::new(),
        ))?);
    }
    let ends = format!("The search went from {:.10} to {:.10}.", report.good, report.bad);
    let about = [ends, report.summary.clone()].into_iter().chain(report.whole_check.clone()).collect();
    Ok(Section { id: "bisect", title: "Bisect", about, parts })
}

pub fn history(report: &HistoryReport) -> Result<Section> {
    let commit = |hash: &String| report.commit(hash).map_or(escape_html(hash), commit_html);
    let ratio = |ratio: f64| HtmlCell::figure(ratio, format!("{}×", figure(ratio)));
    let step = |(index, step): (usize, &Step)| {
        let others = step.not_built.iter().map(|hash| format!("<p>or {}, which does not build</p>", commit(hash)));
        let more = (step.tests > 1).then(|| format!(" <small>and {}</small>", counted(step.tests - 1, "more test")));
        let changes = step.other_changes.iter().map(|change| format!("<p>{}</p>", escape_html(change)));
        vec![
            HtmlCell::markup(format!(
                "<span id=\"step-{}\">{}</span>{}",
                index + 1,
                commit(&step.commit),
                others.collect::<String>()
            ))
            .sorted_by(Some(index as f64)),
            ratio(step.ratio),
            HtmlCell::markup(id_html(&step.test) + &more.unwrap_or_default()),
            HtmlCell::markup(suspects_html(&step.suspects) + &changes.collect::<String>()),
        ]
    };
    let drift = |drift: &Drift| {
        vec![
            HtmlCell::name(&drift.test),
            ratio(drift.ratio),
            HtmlCell::markup(collapsible(&counted(drift.commits.len(), "commit"), drift.commits.iter().map(commit))),
            HtmlCell::markup(suspects_html(&drift.suspects)),
        ]
    };
    let tables = [
        HtmlTable::new(
            "Steps, the oldest first",
            "Commit|Cost|Test|Suspects",
            report.steps.iter().enumerate().map(step),
        ),
        HtmlTable::new("Drift, the largest first", "Test|Cost|Rose in|Suspects", report.drift.iter().map(drift)),
    ];
    let mut parts = Vec::from_iter(time_line(report).map(|plot| plot.render()).transpose()?);
    for table in tables.into_iter().filter(|table| !table.rows.is_empty()) {
        parts.push(table.with_full_file("history.json").html()?);
    }
    let summary = history::summary(report);
    Ok(Section { id: "history", title: "History", about: vec![summary[0].clone(), summary[1..].join(" ")], parts })
}

/// Plots the tests with the largest steps and drift, or else those that changed first. It marks every step.
fn time_line(report: &HistoryReport) -> Option<LinePlot> {
    let place = |index: usize| (index + 1) as f64 / report.commits.len() as f64;
    let largest_drift = report.drift.iter().take(2).map(|drift| (drift.ratio, &drift.test));
    let mut moved = Vec::from_iter(report.steps.iter().map(|step| (step.ratio, &step.test)));
    moved.sort_by(|(a, _), (b, _)| b.ln().abs().total_cmp(&a.ln().abs()));
    let any = report.commits.iter().flat_map(|one| &one.tests).map(|change| &change.test);
    let (tests, mut seen) = (largest_drift.chain(moved).map(|(_, test)| test), HashSet::new());
    let tests = tests.chain(report.drift.iter().map(|drift| &drift.test)).chain(any);
    let line = |test: &TestId| {
        let (mut points, mut cost) = (vec![(0.0, 1.0)], 1.0);
        for (index, one) in report.commits.iter().enumerate() {
            if let Some(change) = one.tests.iter().find(|change| change.test == *test) {
                points.extend([(place(index), cost), (place(index), cost * change.ratio())]);
                cost *= change.ratio();
            }
        }
        PlotLine { name_html: id_html(test), points: [points, vec![(1.0, cost)]].concat() }
    };
    let mark = |(number, step): (usize, &Step)| {
        let index = report.commits.iter().position(|one| one.commit.hash == step.commit)?;
        let title = format!("{}× at {}", figure(step.ratio), report.commits[index].commit.title());
        Some(PlotMark { place: place(index), is_up: step.ratio > 1.0, title, target: format!("step-{number}") })
    };
    let lines = Vec::from_iter(tests.filter(|test| seen.insert(*test)).take(MOST_LINES).map(line));
    (!lines.is_empty()).then(|| LinePlot {
        title: "Counted cost, against that at the start. Each tick is a commit, and each triangle a step.",
        unit: "×",
        lines,
        ticks: report.commits.iter().enumerate().map(|(index, one)| (place(index), one.commit.date.clone())).collect(),
        marks: (1..).zip(&report.steps).filter_map(mark).collect(),
        has_dots: false,
    })
}

fn commit_html(commit: &Commit) -> String {
    let [short, subject, date] = [commit.short(), &commit.subject, &commit.date].map(escape_html);
    format!("<code>{short}</code> {subject} <small>{date}</small>")
}

fn suspects_html(suspects: &[MethodId]) -> String {
    match suspects {
        [] => String::new(),
        [only] => method_html(only),
        [first, rest @ ..] => collapsible(&method_html(first), rest.iter().map(method_html)),
    }
}
