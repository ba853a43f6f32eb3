//! Measures what `history` adds to the builds of a project's commits, and how long `bisect` takes beside one build.
//!
//! It takes the command, a clone's folder, the revision to start from, and any build flags. `bisect` goes from there to HEAD.

mod common;

use anyhow::{Context, Result};
use common::items;
use common::timing::timed;
use serde_json::Value;
use std::path::Path;
use std::process::Command;

const JMHMIN: &str = env!("CARGO_BIN_EXE_jmhmin");

/// One commit in so many is built alone, since building all would double the time of this benchmark.
const SAMPLED_ONE_IN: usize = 8;

fn main() -> Result<()> {
    let arguments = common::arguments();
    let [step, project, since, flags @ ..] = &arguments[..] else {
        anyhow::bail!("give `history` or `bisect`, a project's folder, and the revision to start from");
    };
    let (project, work) = (Path::new(project), tempfile::tempdir()?);
    let mut command = Command::new(JMHMIN);
    command.arg(step).arg(project).args(["--format", "json", "--out"]).arg(work.path().join("out")).args(flags);
    match step.as_str() {
        "bisect" => command.args(["--good", since]),
        _ => command.args(["--since", since, "--store"]).arg(work.path().join("store.jsonl")),
    };
    let (seconds, printed) = timed(&mut command)?;
    let report: Value = serde_json::from_slice(&printed)?;
    println!("{report:#}");
    if step == "bisect" {
        let build = build_alone(project, report["bad"].as_str().context("the report names no commit")?, flags)?;
        println!("{seconds:.0} s for {} commits, or {:.0} builds of {build:.1} s", report["commits"], seconds / build);
        return Ok(());
    }
    let commits = items(&report["commits"]);
    let with_code = Vec::from_iter(commits.iter().filter(|commit| commit["may_change_code"] == true));
    let built =
        with_code.iter().filter(|commit| commit["jdk"].is_number()).filter_map(|commit| commit["commit"].as_str());
    let sample =
        built.step_by(SAMPLED_ONE_IN).map(|commit| build_alone(project, commit, flags)).collect::<Result<Vec<_>>>()?;
    let build = sample.iter().sum::<f64>() / sample.len() as f64;
    let beyond_first = seconds - report["seconds"]["first_trace"].as_f64().context("the report has no times")?;
    println!(
        "{seconds:.0} s in all, {beyond_first:.0} s without the first trace, and {build:.1} s for one build alone"
    );
    for (count, which) in [(commits.len(), "commits"), (with_code.len(), "that may change code")] {
        println!("{:.2} times the builds of the {count} {which}", beyond_first / (build * count as f64));
    }
    Ok(())
}

/// Times a clean build of one commit, with nothing beside it.
fn build_alone(project: &Path, commit: &str, flags: &[String]) -> Result<f64> {
    let clone = tempfile::tempdir()?;
    timed(Command::new("git").args(["clone", "--quiet", "--shared", "--no-checkout"]).arg(project).arg(clone.path()))?;
    timed(Command::new("git").args(["checkout", "--quiet", commit]).current_dir(&clone))?;
    Ok(timed(Command::new(JMHMIN).arg("project").args(flags).current_dir(&clone))?.0)
}
