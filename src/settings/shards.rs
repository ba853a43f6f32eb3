//! Defines the settings that spread a measurement over several machines.

use super::absolute;
use clap::{ArgGroup, Args, ValueEnum, value_parser};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

/// Slurm allows job arrays of this size, unless a cluster raises the limit.
const MAX_SHARDS: u16 = 1000;

const DEFAULT_JOBS: usize = 10;

/// These flags differ from call to call, so only the Slurm settings among them are keys of `jmhmin.toml`.
#[derive(Args)]
#[command(next_help_heading = "Several machines", group = ArgGroup::new("sharded").multiple(true))]
pub struct ShardSettings {
    /// Measure only this part of the plan, such as 2/8, into a file for `merge`
    #[arg(long, value_name = "I/N", group = "sharded", conflicts_with_all = ["shards", "on"])]
    pub shard: Option<Shard>,
    /// Save a plan for this many shards, and measure nothing. With --on, submit this many jobs [default with --on: 10]
    #[arg(long, value_name = "N", group = "sharded", value_parser = value_parser!(u16).range(1..=MAX_SHARDS.into()))]
    pub shards: Option<u16>,
    /// The plan that --shards saves, and that --shard and --on follow [default: in the output folder]
    #[arg(long, value_name = "FILE", value_parser = absolute, requires = "sharded")]
    pub plan: Option<PathBuf>,
    /// Measure the shards on a cluster, and merge them
    #[arg(long, value_name = "CLUSTER", group = "sharded")]
    pub on: Option<Scheduler>,
    #[command(flatten)]
    pub slurm: SlurmSettings,
}

/// Names the software that runs jobs on a cluster.
#[derive(Clone, Copy, ValueEnum)]
pub enum Scheduler {
    Slurm,
}

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Several machines")]
pub struct SlurmSettings {
    /// Slurm's partition
    #[arg(long, value_name = "NAME", requires = "on")]
    pub partition: Option<String>,
    /// Any other argument for sbatch, such as --time=2:00:00; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, requires = "on")]
    pub sbatch_arg: Vec<String>,
    /// Let other jobs use the same nodes, which adds noise
    #[arg(long, requires = "on")]
    pub shared_nodes: bool,
    /// How often a shard that failed is submitted again [default: 3]
    #[arg(long, value_name = "N", requires = "on")]
    retries: Option<u16>,
}

impl ShardSettings {
    /// Tells whether the command is to measure a plan that the user names with `--plan`.
    pub fn follows_named_plan(&self) -> bool {
        self.plan.is_some() && (self.shard.is_some() || self.on.is_some())
    }

    /// Gives the number of shards that a new plan is to have.
    pub fn count(&self) -> usize {
        let default = if self.on.is_some() { DEFAULT_JOBS } else { 1 };
        self.shard.map(|shard| shard.of).or(self.shards.map(usize::from)).unwrap_or(default)
    }

    /// Tells whether any flag asks for shards.
    pub fn are_given(&self) -> bool {
        self.shard.is_some() || self.shards.is_some() || self.on.is_some()
    }
}

impl SlurmSettings {
    pub fn retries(&self) -> usize {
        self.retries.unwrap_or(3).into()
    }
}

/// Names one shard of a plan, such as `2/8`.
#[derive(Clone, Copy)]
pub struct Shard {
    /// Shards are numbered from 1.
    pub number: usize,
    pub of: usize,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let read = |(number, of): (&str, &str)| Some(Shard { number: number.parse().ok()?, of: of.parse().ok()? });
        let exists = |shard: &Shard| (1..=shard.of).contains(&shard.number) && shard.of <= MAX_SHARDS.into();
        let shard = text.split_once('/').and_then(read).filter(exists);
        shard.ok_or(format!("write it as I/N, with I from 1 to N, and N up to {MAX_SHARDS}"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
