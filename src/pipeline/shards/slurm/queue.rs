//! Calls `sbatch`, `squeue` and `scancel`. The jobs are known by their name, so no id can be lost between two steps.

use super::task;
use crate::settings::{OutputFolder, SlurmSettings};
use crate::system::process::{self, ProcessOutput};
use crate::system::{errors, files, interrupt, secrets};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// A query is tried this often, since a busy controller fails to answer now and then.
const TRIES: usize = 4;

/// This stands for the jobs of one command and one output folder in Slurm's queue.
pub struct Queue {
    pub name: String,
    pub settings: SlurmSettings,
    log: PathBuf,
}

/// These are Slurm's reasons for a job that only waits for its turn.
const USUAL_REASONS: [&str; 4] = ["", "None", "Priority", "Resources"];

pub struct QueuedJob {
    pub is_running: bool,
    /// This is Slurm's reason for a job that waits for more than its turn.
    held_because: Option<String>,
}

/// Gives the reasons for which Slurm holds jobs back, ready to end a sentence. It is empty if there are none.
pub fn describe_holds(jobs: &BTreeMap<usize, QueuedJob>) -> String {
    let reasons = BTreeSet::from_iter(jobs.values().filter_map(|job| job.held_because.as_deref()));
    if reasons.is_empty() {
        String::new()
    } else {
        format!(" (Slurm's reason: {})", Vec::from_iter(reasons).join("; "))
    }
}

/// Reads the lines of `squeue`. Under `--clusters`, some of them are headings.
fn read_jobs(lines: &[String]) -> BTreeMap<usize, QueuedJob> {
    let job = |line: &String| {
        let mut words = line.trim().splitn(3, ' ');
        let (shard, state, reason) = (words.next()?.parse().ok()?, words.next()?, words.next().unwrap_or_default());
        let held_because = (!USUAL_REASONS.contains(&reason)).then(|| reason.to_owned());
        Some((shard, QueuedJob { is_running: state == "RUNNING", held_because }))
    };
    lines.iter().filter_map(job).collect()
}

/// Gives the option that directs a command at the clusters to which `sbatch` submits, if any are named.
fn clusters(sbatch_arguments: &[String], variable: Option<String>) -> Option<String> {
    let (mut named, mut given) = (variable, sbatch_arguments.iter());
    while let Some(argument) = given.next() {
        let value = match argument.as_str() {
            "-M" | "--cluster" | "--clusters" => given.next().map(String::as_str),
            other => ["-M", "--cluster=", "--clusters="].iter().find_map(|option| other.strip_prefix(option)),
        };
        named = value.map(String::from).or(named);
    }
    named.map(|names| format!("--clusters={names}"))
}

/// Gives the file that holds what a shard's jobs printed.
pub fn log(folder: &Path, shard: impl std::fmt::Display) -> PathBuf {
    folder.join(format!("shard-{shard}.log"))
}

impl Queue {
    pub fn new(out: &OutputFolder, command: &str, settings: SlurmSettings) -> Result<Queue> {
        if let Some(program) = ["sbatch", "squeue", "scancel"].iter().find(|program| which::which(program).is_err()) {
            let cause = format!("Slurm's `{program}` is not on the PATH");
            return Err(errors::failed(cause, "Run jmhmin on the cluster's login node, or leave out --on."));
        }
        let name = format!("jmhmin-{command}-{:08x}", files::checksum(dunce::canonicalize(out.root())?) as u32);
        Ok(Queue { name, settings, log: out.log("slurm") })
    }

    /// Gives the job of each shard that waits or runs.
    pub fn shards(&self) -> Result<BTreeMap<usize, QueuedJob>> {
        let output = self.ask("squeue", &["--noheader", "--array", "--all", "--format=%K %T %r"])?;
        Ok(read_jobs(&output.lines))
    }

    pub fn cancel(&self) -> Result<()> {
        self.ask("scancel", &[]).map(drop)
    }

    pub fn submit(&self, folder: &Path, shards: &[usize]) -> Result<()> {
        let mut sbatch = Command::new("sbatch");
        sbatch.current_dir(folder).args(["--nodes=1", "--ntasks=1", "--open-mode=append"]);
        // Slurm expands a % in any folder's name too.
        sbatch.arg("--output").arg(log(folder.to_string_lossy().replace('%', "%%").as_ref(), "%a"));
        sbatch.args((!self.settings.shared_nodes).then_some("--exclusive"));
        sbatch.args(self.settings.partition.iter().map(|name| format!("--partition={name}")));
        let array: Vec<_> = shards.iter().map(usize::to_string).collect();
        sbatch.args(&self.settings.sbatch_arg).args(["--job-name", &self.name, "--array", &array.join(",")]);
        sbatch.arg(task::SCRIPT).env(task::VALUES_VARIABLE, serde_json::to_string(&secrets::known_values())?);
        let output = process::run(sbatch, &self.log)?;
        if output.succeeded {
            return Ok(());
        }
        Err(errors::failed(
            format!("Slurm refuses the job:{}", output.excerpt("sbatch")),
            "Check --partition and --sbatch-arg. `sinfo` lists the partitions.",
        ))
    }

    fn ask(&self, program: &str, arguments: &[&str]) -> Result<ProcessOutput> {
        let mut tries = 1..TRIES;
        loop {
            let mut command = Command::new(program);
            command.args(["--name", &self.name]).args(arguments);
            command.args(clusters(&self.settings.sbatch_arg, std::env::var("SBATCH_CLUSTERS").ok()));
            // Users set these to see less, and a job that is not seen would be submitted twice.
            let narrows = |name: &String| ["SQUEUE_", "SCANCEL_"].iter().any(|start| name.starts_with(start));
            for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).filter(narrows) {
                command.env_remove(name);
            }
            let output = process::run(command, &self.log)?;
            match tries.next() {
                _ if output.succeeded => return Ok(output),
                Some(tried) => interrupt::pause(Duration::from_secs(5 * tried as u64))?,
                None => {
                    return Err(errors::failed(
                        format!("{program} fails:{}", output.excerpt("error")),
                        "Any jobs go on. Once Slurm answers again, the same command takes them over.",
                    ));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_name_a_cluster_is_passed_on() {
        for given in ["-M a,b", "-Ma,b", "--time=5 --clusters=a,b", "--cluster a,b --mem 1G"] {
            let arguments = shlex::split(given).unwrap();
            assert_eq!(clusters(&arguments, Some("c".into())).unwrap(), "--clusters=a,b", "{given}");
        }
        assert_eq!(clusters(&[], Some("c".into())).unwrap(), "--clusters=c");
        assert_eq!(clusters(&["--cluster-constraint=fast".into()], None), None);
    }

    #[test]
    fn only_unusual_reasons_for_waiting_are_told() {
        let lines = ["CLUSTER: a", "1 RUNNING None", "2 PENDING Priority", "3 PENDING launch failed requeued held"];
        let jobs = read_jobs(&lines.map(String::from));
        assert_eq!(Vec::from_iter(jobs.values().map(|job| job.is_running)), [true, false, false]);
        assert_eq!(describe_holds(&jobs), " (Slurm's reason: launch failed requeued held)");
    }
}
