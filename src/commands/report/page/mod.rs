//! Renders the report as one HTML page that needs no other file.

mod area;
mod commits;
mod curve;
mod findings;
mod line_plot;
mod map;
mod picks;
mod regressions;
mod suite;
mod table;
mod verdicts;

use super::results::StoredResults;
use anyhow::Result;
use askama::Template;
use table::HtmlTable;

#[derive(Template)]
#[template(path = "report/page.html")]
struct ReportPage<'a> {
    project: &'a str,
    results: &'a StoredResults,
    headline: Option<Headline>,
    sections: Vec<Section>,
}

/// Holds the answer of a check, or else of a search for a commit.
struct Headline {
    html: String,
    /// This names the style: `failed`, `doubtful` or `passed`.
    kind: &'static str,
    summary: Option<String>,
}

/// Holds one titled part of the page.
struct Section {
    id: &'static str,
    title: &'static str,
    /// These sentences are plain text.
    about: Vec<String>,
    /// These parts are HTML.
    parts: Vec<String>,
}

/// Renders the page, with a section for each result that there is.
pub fn html(project: &str, results: &StoredResults) -> Result<String> {
    let StoredResults { selection, watched, run, check, comparison, bisection, history, .. } = results;
    let StoredResults { evaluations, features, redundant, contest, .. } = results;
    let selection = selection.as_ref();
    let detailed = selection.zip(watched.as_ref());
    let sections = [
        check.as_ref().map(|check| verdicts::section("check", "Check", check)),
        comparison.as_ref().map(|comparison| verdicts::section("comparison", "Comparison", comparison)),
        bisection.as_ref().map(commits::bisection),
        history.as_ref().map(commits::history),
        selection.map(suite::section),
        watched.as_ref().filter(|watched| !watched.curve.is_empty()).map(curve::section),
        detailed.map(|(selection, watched)| map::section(watched, selection.partial)),
        selection.map(|selection| picks::section(selection, watched.as_ref())),
        selection.filter(|selection| !selection.rejected.is_empty()).map(picks::rejected),
        run.as_ref().map(|run| findings::run(run, selection)),
        (!evaluations.is_empty()).then(|| findings::mutants(evaluations)),
        features.as_ref().map(findings::features),
        redundant.as_ref().map(findings::redundant),
        contest.as_ref().map(findings::contest),
    ];
    let headline = check.as_ref().map(verdicts::headline).or(bisection.as_ref().map(commits::headline));
    Ok(ReportPage { project, results, headline, sections: sections.into_iter().flatten().collect::<Result<_>>()? }
        .render()?)
}

impl Section {
    fn with_tables(
        id: &'static str,
        title: &'static str,
        about: Vec<String>,
        tables: Vec<HtmlTable>,
    ) -> Result<Section> {
        Ok(Section { id, title, about, parts: tables.into_iter().map(HtmlTable::html).collect::<Result<_>>()? })
    }
}

impl ReportPage<'_> {
    const STYLE: &'static str = include_str!("../../../../templates/report/style.css");
    const SCRIPT: &'static str = include_str!("../../../../templates/report/page.js");

    fn sources(&self) -> Vec<(&str, String)> {
        let when = |time| format!("{:.16} UTC", humantime::format_rfc3339(time).to_string().replace('T', " "));
        self.results.sources.iter().map(|(name, time)| (name.as_str(), time.map(when).unwrap_or_default())).collect()
    }
}

/// Formats a share as a percentage, with one decimal if it is below 10%.
fn percent(share: f64) -> String {
    format!("{:.1$}%", 100.0 * share, usize::from(share > 0.0 && share < 0.1))
}

#[cfg(test)]
mod tests;
