//! Runs benchmarks with and without mutants. Each result is stored as it arrives, and holds until its tests change.

use super::field::Bench;
use super::inject::Injector;
use super::mutant::Mutant;
use crate::progress::Progress;
use crate::project::Project;
use crate::results::Measurement;
use crate::run::Launch;
use crate::run::timing::{self, Forks};
use crate::settings::{EvaluateSettings, Operator, Schedule};
use crate::workspace::Workspace;
use crate::{files, process};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const FORMAT: u32 = 1;

/// A mutant's fork is stopped once it has taken this many times as long as the baseline's, and some seconds more.
const OVERRUN: f64 = 3.0;
const GRACE_SECONDS: f64 = 5.0;

#[derive(Clone, Copy)]
pub enum Condition<'m> {
    Baseline,
    /// The baseline once more. Each number is another run.
    Control(usize),
    Mutated(&'m [Mutant]),
}

pub enum Outcome {
    Timed(Measurement),
    /// A single operation has become longer than whole iterations were.
    Overran,
    /// With what JMH said.
    Failed(String),
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// By benchmark, and a checksum of its code, settings and condition.
    runs: BTreeMap<String, Run>,
}

#[derive(Default, Serialize, Deserialize)]
struct Run {
    forks: Forks,
    /// On the wall clock, for all forks.
    seconds: f64,
    overran: bool,
}

pub struct Lab<'a> {
    workspace: &'a Workspace,
    operator: Operator,
    injector: Injector<'a>,
    stored: Stored,
    /// By module.
    launches: BTreeMap<usize, Launch>,
}

impl<'a> Lab<'a> {
    pub fn open(
        workspace: &'a Workspace,
        project: &'a Project,
        settings: &EvaluateSettings,
        launches: BTreeMap<usize, Launch>,
    ) -> Lab<'a> {
        let stored = files::load::<Stored>(&Self::file(workspace));
        let stored = stored.filter(|stored| stored.format == FORMAT && !settings.remeasure);
        let operator = settings.operator.unwrap_or_default();
        Lab {
            workspace,
            operator,
            injector: Injector::new(workspace, project, operator),
            stored: stored.unwrap_or(Stored { format: FORMAT, runs: BTreeMap::new() }),
            launches,
        }
    }

    fn file(workspace: &Workspace) -> PathBuf {
        super::folder(workspace).join("measured.json.zst")
    }

    fn key(&self, bench: &Bench, condition: Condition) -> String {
        let condition = match condition {
            Condition::Baseline => "baseline".into(),
            Condition::Control(number) => format!("control {number}"),
            Condition::Mutated(mutants) => {
                let words = |one: &Mutant| {
                    format!("{} {} {} {}\n", self.operator, one.slowdown, one.site.method, one.site.instruction)
                };
                mutants.iter().map(words).collect()
            }
        };
        let checksum = files::checksum((&bench.benchmark.module, bench.checksum, bench.schedule, condition));
        format!("{} {checksum:016x}", bench.benchmark.case())
    }

    /// The seconds that it would take to have this many forks.
    pub fn due(&self, bench: &Bench, condition: Condition, forks: u16) -> f64 {
        match self.missing(&self.key(bench, condition), forks) {
            0 => 0.0,
            forks => Schedule { forks, ..bench.schedule }.seconds(),
        }
    }

    fn missing(&self, key: &str, forks: u16) -> u16 {
        match self.stored.runs.get(key) {
            Some(run) if run.overran => 0,
            run => forks.saturating_sub(run.map_or(0, |run| run.forks.len() as u16)),
        }
    }

    /// The first forks under this condition, of which only the missing ones are run. Mutants need the baseline first.
    pub fn run(&mut self, bench: &Bench, condition: Condition, forks: u16, progress: &Progress) -> Result<Outcome> {
        let key = self.key(bench, condition);
        if let missing @ 1.. = self.missing(&key, forks) {
            let scratch = self.workspace.scratch()?;
            let (mut launch, mut limit) = (self.launches[&bench.module].clone(), None);
            if let Condition::Mutated(mutants) = condition {
                let reached: Vec<_> = mutants.iter().filter(|mutant| bench.reach.includes(&mutant.site)).collect();
                launch = match self.injector.inject(&launch, &reached, scratch.path())? {
                    Ok(launch) => launch,
                    Err(detail) => return Ok(Outcome::Failed(detail)),
                };
                let baseline = &self.stored.runs[&self.key(bench, Condition::Baseline)];
                let fork = OVERRUN * baseline.seconds / baseline.forks.len() as f64 + GRACE_SECONDS;
                limit = Some(Duration::from_secs_f64(fork * f64::from(missing)));
            }
            let (start, how) = (Instant::now(), (bench.mode, Schedule { forks: missing, ..bench.schedule }));
            let found = match timing::forks(self.workspace, &launch, &bench.benchmark, how, limit, progress)? {
                Err(detail) if !detail.contains(process::AT_DEADLINE) => return Ok(Outcome::Failed(detail)),
                found => found.ok(),
            };
            let run = self.stored.runs.entry(key.clone()).or_default();
            (run.seconds, run.overran) = (run.seconds + start.elapsed().as_secs_f64(), found.is_none());
            run.forks.extend(found.unwrap_or_default());
            files::store(&Self::file(self.workspace), &self.stored)?;
        }
        let run = &self.stored.runs[&key];
        let first = run.forks.iter().take(forks.into()).cloned().collect();
        Ok(if run.overran { Outcome::Overran } else { Outcome::Timed(Measurement::of_forks(first)) })
    }

    /// What the stored forks under this condition took.
    pub fn seconds(&self, bench: &Bench, condition: Condition) -> f64 {
        self.stored.runs.get(&self.key(bench, condition)).map_or(0.0, |run| run.seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_still_opens() {
        let stored: Stored = serde_json::from_str(include_str!("../../tests/formats/1/measured.json")).unwrap();
        let runs: Vec<_> = stored.runs.values().map(|run| (run.forks.len(), run.overran)).collect();
        assert_eq!((stored.format, runs), (1, vec![(2, false), (0, true)]));
    }
}
