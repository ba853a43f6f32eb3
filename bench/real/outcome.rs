//! Runs `jmhmin check` on a case, and keeps its outcome.

use crate::case::Case;
use crate::common::files::write;
use crate::common::items;
use crate::project::Project;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::time::Instant;
use xxhash_rust::xxh3::xxh3_64;

/// An outcome is what one check gave.
#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub status: i32,
    /// This is the whole time to the verdict, with the builds.
    pub seconds: f64,
    /// This is the check's JSON, or null if it printed none.
    report: Value,
    /// This is what the check wrote to its standard error.
    log: String,
}

/// Runs one binary of jmhmin, and keeps the outcomes in a folder.
pub struct Checker {
    binary: PathBuf,
    binary_checksum: u64,
    results: PathBuf,
}

impl Checker {
    pub fn new(results: PathBuf) -> Result<Checker> {
        let given = crate::common::subject::measured_binary();
        let binary = which::which(&given).with_context(|| format!("JMHMIN names no program: {}", given.display()))?;
        Ok(Checker { binary_checksum: xxh3_64(&fs::read(&binary)?), binary, results })
    }

    /// Checks the project's work tree, unless this binary has already given a verdict on the same base and change.
    pub fn check(&self, case: &Case, project: &Project) -> Result<Outcome> {
        let inputs = [self.binary_checksum.to_le_bytes().to_vec(), project.base_checksum()?, project.patch()?];
        let file = self.results.join(format!("{}-{:016x}.json", case.name, xxh3_64(&inputs.concat())));
        let stored = fs::read(&file).ok().and_then(|bytes| serde_json::from_slice::<Outcome>(&bytes).ok());
        if let Some(outcome) = stored.filter(Outcome::has_verdict) {
            return Ok(outcome);
        }
        let start = Instant::now();
        let output = project.subject.command_with(&self.binary, "check --base main").output()?;
        let outcome = Outcome {
            status: output.status.code().context("a signal ended jmhmin")?,
            seconds: start.elapsed().as_secs_f64(),
            report: serde_json::from_slice(&output.stdout).unwrap_or_default(),
            log: String::from_utf8_lossy(&output.stderr).into_owned(),
        };
        write(&file, &serde_json::to_vec_pretty(&outcome)?)?;
        if !outcome.has_verdict() {
            eprintln!("{} gave no verdict. Its log is in {}.", case.name, file.display());
        }
        Ok(outcome)
    }
}

impl Outcome {
    pub fn has_verdict(&self) -> bool {
        matches!(self.status, 0 | 1) && self.report.is_object()
    }

    pub fn is_caught(&self) -> bool {
        self.has_verdict() && self.status == 1
    }

    pub fn seconds_after_the_builds(&self) -> f64 {
        self.seconds - self.report["seconds"]["building"].as_f64().unwrap_or(0.0)
    }

    pub fn seconds_of_growing(&self) -> f64 {
        self.report["seconds"]["growing"].as_f64().unwrap_or(0.0)
    }

    /// Tells whether the first suspect of the first regressed row is one of the case's methods.
    pub fn has_right_suspect(&self, case: &Case) -> bool {
        let row = items(&self.report["benchmarks"]).iter().find(|row| row["verdict"] == "regressed");
        let method = row.and_then(|row| row["suspects"][0].as_str()?.split('(').next());
        method.is_some_and(|method| case.method_ids().iter().any(|id| id == method))
    }
}
