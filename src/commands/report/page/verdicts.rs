//! Shows a comparison as intervals, with each fork drawn.

use super::table::{HtmlCell, HtmlTable, collapsible, escape_html, id_html};
use super::{Section, percent};
use crate::commands::report::stored::StoredVerdicts;
use crate::domain::comparison::{Comparison, ComparisonRow, Suspect, Timing};
use crate::pipeline::verdicts::{self, changes};
use crate::system::text::{counted, first_few};
use anyhow::Result;
use askama::Template;

const WIDTH: f64 = 260.0;
const MARGIN: f64 = 8.0;

/// Draws one row, on a logarithmic scale that all rows share. Each time is divided by the mean time before the change.
#[derive(Template)]
#[template(path = "report/interval.html")]
struct IntervalPlot<'a> {
    row: &'a ComparisonRow,
    scale: [f64; 2],
    threshold: f64,
}

pub fn section(id: &'static str, title: &'static str, stored: &StoredVerdicts) -> Result<Section> {
    let comparison = Comparison::new(Default::default(), stored.threshold, stored.benchmarks.clone(), Vec::new());
    let all = verdicts::Verdicts { comparison: &comparison, check: None, strict: false };
    let (threshold, with_mode) = (1.0 + stored.threshold, all.has_several_modes());
    // An interval from few forks can be wide enough to squeeze all else into a dot, so it is cut off instead.
    let drawn = stored
        .benchmarks
        .iter()
        .flat_map(|row| [ratios(row, &row.before), ratios(row, &row.after), row.slowdown.into_iter().collect()]);
    let widen = |[low, high]: [f64; 2], ratio: f64| [low.min(ratio / 1.15), high.max(ratio * 1.15)];
    let scale = drawn.flatten().filter(|ratio| ratio.is_normal() && *ratio > 0.0).fold([0.8, 1.15 * threshold], widen);
    let row = |(index, row): (usize, &ComparisonRow)| {
        Ok(vec![
            HtmlCell::markup(format!("<b class=\"tag {0}\">{0}</b>", row.status())).sorted_by(Some(index as f64)),
            HtmlCell::markup(id_html(&row.title(&with_mode)) + &remarks(row)),
            row.slowdown
                .map(|slowdown| HtmlCell::figure(slowdown, row.ratio()).with_note(&row.range()))
                .unwrap_or_default(),
            HtmlCell::markup(
                IntervalPlot { row, scale, threshold: row.threshold.map_or(threshold, |own| 1.0 + own) }.render()?,
            )
            .sorted_by(row.interval.map(|[low, _]| low)),
            match row.after.as_ref().and_then(|side| side.time_ns) {
                Some(nanos) => HtmlCell::figure(nanos, row.times()),
                None => HtmlCell::figure(0.0, row.allocation().unwrap_or(row.times())),
            },
        ])
    };
    let rows = all.sorted().into_iter().enumerate().map(row).collect::<Result<Vec<_>>>()?;
    let mut about = Vec::from_iter(stored.summary.clone());
    for group in changes::group_findings(stored.methods.iter().chain(&stored.other_changes)) {
        let why = group.explanation(str::to_owned, str::to_owned).unwrap_or_default();
        about.push(format!("{}: {}. {why}", group.heading(), first_few(&group.names, 10, str::to_owned)));
    }
    about.push(format!(
        "Measured: {}. Rings are the forks before, dots those after, and the bar is the interval. The solid line is no change, \
         and the dashed one the threshold of {}.",
        all.headline(),
        percent(stored.threshold)
    ));
    if let Some(base) = stored.base.as_ref().filter(|_| stored.summary.is_none()) {
        about.push(format!("{} changed since {base:.10}.", counted(stored.changed.len(), "method")));
        let unwatched = first_few(&stored.unwatched, 10, str::to_owned);
        about.extend((!unwatched.is_empty()).then(|| format!("Unwatched: {unwatched}.")));
    }
    about.extend(stored.warnings.iter().cloned());
    let table =
        HtmlTable::new("Each benchmark, the most urgent first", "Verdict|Benchmark|Slowdown|Interval|Time", rows);
    let table = table.with_full_file(if stored.base.is_some() { "check.json" } else { "comparison.json" });
    Section::with_tables(id, title, about, Vec::from_iter((!stored.benchmarks.is_empty()).then_some(table)))
}

/// Gives a row's suspects and any remark, as HTML.
fn remarks(row: &ComparisonRow) -> String {
    let suspect = |evidence: &Suspect| {
        let location = evidence.location().map_or(String::new(), |location| format!("{location}; "));
        format!("{} <small>{}</small>", id_html(&evidence.method), escape_html(&(location + &evidence.counts())))
    };
    let suspects = match &row.evidence[..] {
        [] => String::new(),
        [only] => format!("<p>Suspect: {}</p>", suspect(only)),
        [first, rest @ ..] => collapsible(&format!("Suspect: {}", suspect(first)), rest.iter().map(suspect)),
    };
    let counted: String =
        row.counted_remarks().iter().map(|remark| format!("<p>{}</p>", escape_html(remark))).collect();
    suspects
        + &counted
        + &row.remark().map_or(String::new(), |remark| format!("<small>{}</small>", escape_html(&remark)))
}

/// Divides the time of each fork of one side by the mean time before the change.
fn ratios(row: &ComparisonRow, side: &Option<Timing>) -> Vec<f64> {
    let forks = side.iter().flat_map(|side| &side.forks);
    forks.filter_map(|nanos| Some(nanos / row.before.as_ref()?.time_ns?)).collect()
}

impl IntervalPlot<'_> {
    fn x(&self, ratio: &f64) -> f64 {
        let [low, high] = self.scale;
        let share = (ratio.max(low).min(high) / low).ln() / (high / low).ln();
        (10.0 * (MARGIN + (WIDTH - 2.0 * MARGIN) * share)).round() / 10.0
    }
}
