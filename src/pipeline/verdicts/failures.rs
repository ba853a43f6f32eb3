//! Tells the user the verdicts of `compare` and `check`: it prints them, and words the errors for those that fail.

use super::Verdicts;
use crate::domain::comparison::{Comparison, Verdict};
use crate::system::text::{counted, first_few};
use crate::system::{errors, progress};
use anyhow::Result;
use serde::Serialize;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum VerdictFormat {
    Text,
    Json,
    Markdown,
    Csv,
    Junit,
}

/// Prints the verdicts in a format, followed by their warnings. The format `json` prints the value `json`.
pub fn print(verdicts: &Verdicts, json: &impl Serialize, format: VerdictFormat) -> Result<()> {
    progress::print(&match format {
        VerdictFormat::Text => verdicts.text()?,
        VerdictFormat::Json => serde_json::to_string_pretty(json)?,
        VerdictFormat::Markdown => verdicts.markdown()?,
        VerdictFormat::Csv => verdicts.csv()?,
        VerdictFormat::Junit => verdicts.junit()?,
    })?;
    verdicts.comparison.warnings.iter().for_each(progress::warn);
    inconclusive(verdicts.comparison).filter(|_| !verdicts.strict).into_iter().for_each(progress::warn);
    Ok(())
}

/// Counts and names the benchmarks with a verdict, if there are any.
fn name_benchmarks(comparison: &Comparison, verdict: Verdict, what: &str) -> Option<String> {
    let names: Vec<_> = comparison.rows_with(verdict).into_iter().map(|row| row.title(&false)).collect();
    (!names.is_empty())
        .then(|| format!("{} {what}: {}", counted(names.len(), "benchmark"), first_few(&names, 3, str::to_owned)))
}

/// Counts and names the inconclusive benchmarks, if there are any.
pub fn inconclusive(comparison: &Comparison) -> Option<String> {
    name_benchmarks(comparison, Verdict::Inconclusive, "stayed inconclusive")
}

fn missing_and_regressed(comparison: &Comparison) -> String {
    let missing = name_benchmarks(comparison, Verdict::Missing, "gave no result after the change");
    missing
        .into_iter()
        .chain(name_benchmarks(comparison, Verdict::Regressed, "regressed"))
        .collect::<Vec<_>>()
        .join("; and ")
}

/// Gives the error for benchmarks that regressed.
pub fn regression(comparison: &Comparison) -> anyhow::Error {
    let remedy = "Make it fast again, or accept the slowdown with an [[accept]] in jmhmin.toml.";
    errors::regression(missing_and_regressed(comparison), remedy)
}

/// Gives the error for benchmarks that gave no result.
pub fn missing(comparison: &Comparison) -> anyhow::Error {
    errors::failed(
        missing_and_regressed(comparison),
        "Make it run again. If it is gone on purpose, leave it out on both sides.",
    )
}
