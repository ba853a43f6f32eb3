//! Writes a check's report into files, and prints it.

use super::exit_status;
use crate::domain::comparison::GrownBenchmark;
use crate::jvm::build::Workspace;
use crate::jvm::codegen::grown;
use crate::pipeline::checking::plan::{CheckPlan, CheckResults};
use crate::pipeline::verdicts::check_report::CheckReport;
use crate::pipeline::verdicts::failures::{self, VerdictFormat};
use crate::pipeline::verdicts::flame_graph::FLAME_GRAPHS;
use crate::pipeline::verdicts::{Verdicts, annotations};
use crate::settings::OutputFolder;
use crate::system::{files, progress};
use anyhow::Result;
use std::path::Path;

/// Reports on the results of all shards of a plan, for `jmhmin merge`.
pub fn conclude(
    plan: &CheckPlan,
    shards: Vec<CheckResults>,
    results_file: Option<&Path>,
    format: VerdictFormat,
) -> Result<()> {
    publish(plan, plan.report(shards, true)?, None, results_file, format)
}

/// Writes the report into the workspace's output folder and the results file, where those are given, and prints it.
/// It then gives an error unless the check has passed.
pub fn publish(
    plan: &CheckPlan,
    mut report: CheckReport,
    workspace: Option<&Workspace>,
    results_file: Option<&Path>,
    format: VerdictFormat,
) -> Result<()> {
    if let Some(Workspace { out, .. }) = workspace {
        write_grown_benchmarks(out, &mut report)?;
        write_flame_graphs(out, &mut report)?;
    }
    let verdicts = Verdicts { comparison: &report.comparison, check: Some(&report), strict: plan.verdicts.strict };
    if let Some(Workspace { out, root, .. }) = workspace {
        let annotations = annotations::find(&report.comparison, root);
        files::write(&out.check_annotations(), annotations::for_github(&annotations))?;
        files::write_json(&out.check_code_quality(), &annotations::for_gitlab(&annotations))?;
        files::write_json(&out.check_json(), &report)?;
        files::write(&out.check_markdown(), verdicts.markdown()?)?;
        files::write(&out.check_junit(), verdicts.junit()?)?;
    }
    if let Some(file) = results_file {
        files::write_json(file, &report)?;
    }
    // The first line of CSV must be its header, so the summary goes to standard error.
    if matches!(format, VerdictFormat::Csv) {
        progress::say(&report.summary);
    }
    failures::print(&verdicts, &report, format)?;
    exit_status::fail_unless_passed(&report)
}

/// Writes the benchmark of each regression on a grown input, and notes the file in its row.
fn write_grown_benchmarks(out: &OutputFolder, report: &mut CheckReport) -> Result<()> {
    for row in &mut report.comparison.benchmarks {
        if let Some(GrownBenchmark::Source { path, text }) = &row.grown_benchmark {
            let file = grown::write_with_helpers(&out.check_folder().join("grown"), path, text)?;
            row.grown_benchmark_file = Some(files::relative(&file, &std::env::current_dir()?));
        }
    }
    Ok(())
}

/// Writes the flame graphs and the folded stacks of each regression, and notes the folder in its row.
fn write_flame_graphs(out: &OutputFolder, report: &mut CheckReport) -> Result<()> {
    for (row, index) in report.comparison.benchmarks.iter_mut().zip(&report.indexes_in_plan) {
        if let Some(tree) = row.counted.as_ref().and_then(|counted| counted.call_tree.as_ref()) {
            let folder = out.check_profiles(*index);
            FLAME_GRAPHS.iter().try_for_each(|graph| graph.write(tree, &folder))?;
            row.profile_folder = Some(files::relative(&folder, &std::env::current_dir()?));
        }
    }
    Ok(())
}
