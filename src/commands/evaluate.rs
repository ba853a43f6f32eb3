//! `jmhmin evaluate`.

use super::{Common, Host, print};
use crate::evaluate::report::{Evaluation, Row};
use crate::evaluate::{self, Request};
use crate::render::scores::Scores;
use crate::{fault, files, progress};
use anyhow::Result;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Csv,
}

#[derive(clap::Args)]
pub struct Evaluate {
    #[command(flatten)]
    common: Common<Format>,
    #[command(flatten)]
    flags: Request,
}

impl Evaluate {
    pub fn execute(&self, host: &Host) -> Result<()> {
        let workspace = self.common.open(host)?;
        let request = self.flags.complete(&workspace)?;
        // A prediction must not take the place of hours of measuring.
        let name = if request.evaluate.predict { "prediction.json" } else { "evaluation.json" };
        let file = evaluate::folder(&workspace).join(name);
        let evaluation = evaluate::evaluate(&workspace, &request)?;
        files::write_json(&file, &evaluation)?;
        let scores = Scores { evaluation: &evaluation, file: files::relative(&file, &workspace.root) };
        print(&match self.common.output.format {
            Format::Text => scores.text(),
            Format::Json => serde_json::to_string_pretty(&evaluation)?,
            Format::Markdown => scores.markdown(),
            Format::Csv => scores.csv()?,
        })?;
        warn_of_blind_benchmarks(&evaluation);
        conclude(&evaluation, request.evaluate.min_score())
    }
}

/// Otherwise a low score would be taken for the suite's fault.
fn warn_of_blind_benchmarks(evaluation: &Evaluation) {
    let all = evaluation.suites.iter().flat_map(|row| &row.draws).flat_map(|suite| &suite.benchmarks);
    let noises: Vec<_> = all.filter_map(|benchmark| benchmark.noise).collect();
    if let blind @ 1.. = noises.iter().filter(|noise| noise.detects.is_none()).count() {
        progress::warn(format!(
            "{blind} of {} ran too unsteadily for the rule {} to see any slowdown. Raise --iteration-time, or choose \
             another --rule, which reuses these runs.",
            progress::counted(noises.len(), "benchmark"),
            evaluation.rule
        ));
    }
}

fn conclude(evaluation: &Evaluation, least: Option<f64>) -> Result<()> {
    let (lost, upset): (Vec<_>, Vec<_>) = evaluation.failures.iter().partition(|failure| failure.methods.is_empty());
    if let Some(first) = upset.first() {
        progress::warn(format!(
            "{} with a mutant gave no result, which counts as no kill. The first was of {}, with {} slowed:{}",
            progress::counted(upset.len(), "run"),
            first.benchmark,
            first.methods[0],
            first.detail
        ));
    }
    if let Some(first) = lost.first() {
        let count = progress::counted(lost.len(), "run");
        return Err(fault::failed(
            format!("{count} without a mutant gave no result. The first was of {}:{}", first.benchmark, first.detail),
            "Leave it out with --exclude-test, or run the same command again: only what is missing is measured.",
        ));
    }
    // Beside others, random suites are there only as a yardstick.
    let counts = |row: &&Row| !row.is_random || evaluation.suites.iter().all(|row| row.is_random);
    let Some(least) = least else { return Ok(()) };
    match evaluation.suites.iter().filter(counts).find(|row| row.kills.all.score < least - 1e-9) {
        None => Ok(()),
        Some(row) => Err(fault::regression(
            format!(
                "{} {} {:.1}% of the mutants, and --min-score asks for {:.1}%",
                row.strategy,
                if evaluation.measured { "kills" } else { "is predicted to kill" },
                100.0 * row.kills.all.score,
                100.0 * least
            ),
            "Raise --count or --bundle, or add tests for the mutants that it does not reach.",
        )),
    }
}
