//! Shows the verdicts of a check or a comparison: what changed, and each benchmark's interval with its forks.

use super::table::{HtmlCell, HtmlTable, collapsible, escape_html, id_html, method_html};
use super::{Headline, Section, percent, regressions};
use crate::commands::report::stored::StoredVerdicts;
use crate::domain::comparison::{Comparison, ComparisonRow, Suspect, Timing, Verdict};
use crate::domain::ids::MethodId;
use crate::domain::outcomes::{CheckStatus, Finding, ItemKind};
use crate::pipeline::verdicts::{self, Verdicts, changes};
use crate::system::text::{capitalised, counted, first_few};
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

pub fn headline(check: &StoredVerdicts) -> Headline {
    let comparison = check.comparison();
    // Format 1 has no status.
    let has = |verdict| !comparison.rows_with(verdict).is_empty();
    let by_rows =
        if has(Verdict::Regressed) || has(Verdict::Missing) { CheckStatus::Regressed } else { CheckStatus::Passed };
    let status = check.status.unwrap_or(by_rows);
    let kind = match status {
        CheckStatus::Passed if check.findings().any(Finding::is_doubtful) => "doubtful",
        CheckStatus::Passed => "passed",
        _ => "failed",
    };
    let html = capitalised(&verdicts::headline::headline(&comparison, check.findings(), status, id_html));
    Headline { html, kind, summary: check.summary.clone() }
}

pub fn section(id: &'static str, title: &'static str, stored: &StoredVerdicts) -> Result<Section> {
    let (comparison, is_a_check) = (stored.comparison(), stored.base.is_some());
    let mut about = Vec::from_iter(stored.widened.iter().chain(&stored.warnings).map(|text| capitalised(text) + "."));
    if let Some(base) = stored.base.as_ref().filter(|_| stored.summary.is_none()) {
        about.push(format!("{} changed since {base:.10}.", counted(stored.changed.len(), "method")));
        let unwatched = first_few(&Vec::from_iter(stored.unwatched.iter().map(MethodId::java_name)), 10, str::to_owned);
        about.extend((!unwatched.is_empty()).then(|| format!("Unwatched: {unwatched}.")));
    }
    let mut parts = if is_a_check { regressions::cards(&comparison)? } else { Vec::new() };
    let tables =
        [changes_table(stored), benchmarks_table(&comparison)?].into_iter().filter(|table| !table.rows.is_empty());
    for table in tables {
        parts.push(table.with_full_file(if is_a_check { "check.json" } else { "comparison.json" }).html()?);
    }
    if stored.benchmarks.iter().any(|row| row.slowdown.is_some()) {
        parts.push(format!(
            "<p class=\"aside\">Rings are the forks before, dots those after, and the bar is the interval. The solid line is no \
             change, and the dashed one the threshold, which is {} for a whole test.</p>",
            percent(stored.threshold)
        ));
    }
    about.extend(parts.is_empty().then(|| "Nothing had to be measured.".into()));
    Ok(Section { id, title, about, parts })
}

fn changes_table(stored: &StoredVerdicts) -> HtmlTable {
    let mut findings = Vec::from_iter(stored.findings());
    findings.sort_by_key(|finding| (finding.outcome, finding.kind == ItemKind::Method));
    let row = |(index, finding): (usize, &Finding)| {
        let kind = match &finding.kind {
            ItemKind::Method => String::new(),
            ItemKind::File => " <small>a file</small>".into(),
            ItemKind::Indirect(kind) => format!(" <small>({})</small>", escape_html(kind)),
        };
        let why = changes::group_findings([finding].into_iter())[0].explanation(escape_html, id_html);
        vec![
            HtmlCell::markup(format!("<b class=\"tag {0}\">{0}</b>", finding.outcome)).sorted_by(Some(index as f64)),
            HtmlCell::markup(id_html(&finding.name) + &kind),
            HtmlCell::markup(why.unwrap_or_default()),
        ]
    };
    HtmlTable::new(
        "What changed, the most urgent first",
        "Outcome|Change|Why",
        findings.into_iter().enumerate().map(row),
    )
}

fn benchmarks_table(comparison: &Comparison) -> Result<HtmlTable> {
    let all = Verdicts { comparison, check: None, strict: false };
    let (threshold, with_mode) = (1.0 + comparison.threshold, all.has_several_modes());
    // An interval from few forks can be wide enough to squeeze all else into a dot, so it is cut off instead.
    let drawn = comparison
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
    let measured = comparison.benchmarks.iter().filter(|row| row.slowdown.is_some()).count();
    let caption = match measured {
        0 => format!("{}, and none was measured", counted(rows.len(), "benchmark")),
        _ if measured < rows.len() => {
            format!("{}, {measured} of them measured: {}", counted(rows.len(), "benchmark"), all.headline())
        }
        _ => format!("{}: {}", counted(rows.len(), "benchmark"), all.headline()),
    };
    Ok(HtmlTable::new(caption, "Verdict|Benchmark|Slowdown|Interval|Time", rows))
}

/// Gives a row's remark and its suspects, as HTML.
fn remarks(row: &ComparisonRow) -> String {
    let suspect = |evidence: &Suspect| {
        let location = evidence.location().map_or(String::new(), |location| format!("{location}; "));
        format!(
            "{}<p><small>{}</small></p>",
            method_html(&evidence.method),
            escape_html(&(location + &evidence.counts()))
        )
    };
    let counted_alone = row.counted_remarks().into_iter().filter(|_| row.evidence.is_empty());
    let notes = row.remark().into_iter().chain(counted_alone);
    let notes = notes.map(|note| format!("<p><small>{}</small></p>", escape_html(&capitalised(&note))));
    let summary = counted(row.evidence.len(), "suspect");
    notes.chain((!row.evidence.is_empty()).then(|| collapsible(&summary, row.evidence.iter().map(suspect)))).collect()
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
