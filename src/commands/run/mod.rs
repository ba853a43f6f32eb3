//! `jmhmin run` measures the selected benchmarks with JMH.

mod counts;
mod measuring;
mod options;
pub mod plan;
mod planner;
mod report;

use crate::commands::common::{Caller, CommonFlags, Format, FormatFlag};
use crate::domain::benchmark::name_with_params;
use crate::jvm::build;
use crate::jvm::classes::ClassIndex;
use crate::pipeline::selection;
use crate::pipeline::shards::{self, ShardOutcome};
use crate::settings::{BuildSettings, Resolve, RunSettings, ShardSettings};
use crate::system::text::counted;
use crate::system::{errors, files, progress};
use anyhow::Result;
use plan::{RunPlan, RunResults};
use planner::RunPlanner;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    common: CommonFlags,
    #[command(flatten)]
    run: RunSettings,
    #[command(flatten)]
    shards: ShardSettings,
    /// JMH's own options, such as -f 5 -prof gc
    #[arg(last = true, value_name = "JMH OPTIONS")]
    jmh: Vec<String>,
}

impl Run {
    pub fn execute(&self, caller: &Caller) -> Result<()> {
        let mut workspace = self.common.open(caller)?;
        let settings = self.run.resolve(&workspace.settings_file)?;
        let options = options::JmhOptions::new(&self.jmh, &settings)?;
        // The suite was made for one way of building, which need not be typed twice.
        if self.common.build == BuildSettings::default()
            && self.common.model.is_empty()
            && let Some(flags) = build::last_flags(&workspace)
        {
            workspace.set_build_flags(flags)?;
        }

        let selection =
            (!self.shards.follows_named_plan()).then(|| selection::stored_or_new(&workspace)).transpose()?;
        let results = settings.results.unwrap_or_else(|| workspace.out.run_results());
        let built = build::load(&workspace)?;
        let mut planner = RunPlanner {
            out: &workspace.out,
            project: &built.project,
            index: &ClassIndex::read(&built.project)?,
            selection: selection.as_ref(),
            options: &options,
            results_file: Some(results.clone()),
            build_checksum: built.checksum,
        };
        let (output, log) =
            (&self.common.output, format!("JMH's output is in {}.", workspace.out.log("jmh").display()));
        match shards::plan_and_measure(&workspace, &self.shards, self.run.results.as_deref(), &mut planner)? {
            ShardOutcome::Planned(plan) => output.print(&plan, || Ok(plan.to_string())),
            ShardOutcome::Shard(_, findings, file) => show(&report::RunReport::new(findings, Some(file)), output, &log),
            ShardOutcome::Whole(work, parts) if self.shards.are_given() => {
                conclude(&work, parts, Some(results), output.format, IN_SHARDS)
            }
            ShardOutcome::Whole(work, parts) => conclude(&work, parts, Some(results), output.format, &log),
        }
    }
}

/// An error ends with this if the benchmarks were measured in shards.
pub const IN_SHARDS: &str = "JMH's output is in the shard's logs.";

/// Joins the shards' results, writes and prints them, and fails if a benchmark gave none. `log` says where JMH's output
/// is.
pub fn conclude(
    work: &RunPlan,
    parts: Vec<RunResults>,
    results: Option<PathBuf>,
    format: Format,
    log: &str,
) -> Result<()> {
    let findings = work.join(parts);
    if let Some(file) = &results {
        files::write_json(file, &findings.jmh)?;
        progress::say(format!("Wrote {} to {}", counted(findings.jmh.len(), "result"), file.display()));
    }
    show(&report::RunReport::new(findings, results), &FormatFlag { format }, log)
}

fn show(run: &report::RunReport, output: &FormatFlag, log: &str) -> Result<()> {
    output.print(run, || Ok(table(run)))?;
    if run.missing.is_empty() {
        return Ok(());
    }
    let line = |missing: &report::MissingResult| {
        format!("\n{}{}", name_with_params(&missing.name, &missing.params), missing.detail)
    };
    let list: String = run.missing.iter().map(line).collect();
    Err(errors::failed(
        format!("{} gave no result:{list}", counted(run.missing.len(), "benchmark")),
        format!("Fix the test, or select again with --exclude-test. {log}"),
    ))
}

fn table(run: &report::RunReport) -> String {
    let width =
        run.benchmarks.iter().map(|row| name_with_params(&row.name, &row.params).chars().count()).max().unwrap_or(0);
    let number = |value: &serde_json::Value| value.as_f64().map_or("?".into(), |number| format!("{number:.3}"));
    let line = |row: &report::JmhScore| {
        format!(
            "{:width$}  {:>16} ± {:>14}  {}\n",
            name_with_params(&row.name, &row.params),
            number(&row.score),
            number(&row.error),
            row.unit
        )
    };
    run.benchmarks.iter().map(line).collect()
}
