//! `jmhmin history` counts the cost of each commit of the main line, and lists the steps and the drift.
//!
//! The [`plan`] says which commits the [`store`] lacks, and a [`walk`] builds them. [`counting`] compares each with the
//! commit before it, by the tests that [`known_tests`] chooses, and [`output`] prints the result.

mod counting;
mod known_tests;
mod output;
pub mod plan;
mod store;
mod walk;

pub use output::{HistoryFormat, summary};

use crate::commands::common::{Caller, CommonFlags, Format, FormatFlag};
use crate::domain::history::{CommitRecord, records_for};
use crate::pipeline::change::{ProjectSource, Repository};
use crate::pipeline::shards::{self, ShardOutcome};
use crate::settings::{HistoryOptions, Resolve, ShardSettings, absolute, cache_key};
use crate::system::{files, progress};
use anyhow::Result;
use plan::{HistoryFindings, HistoryPlan, HistoryPlanner};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use store::Store;

/// Without `--since` or a store, a history has this many commits.
const FIRST_COMMITS: usize = 10;

#[derive(clap::Args)]
pub struct History {
    #[command(flatten)]
    common: CommonFlags<HistoryFormat>,
    /// The commit after which the history starts [default: where the store starts, or else 10 commits back]
    #[arg(long, value_name = "REV", help_heading = "The history")]
    since: Option<String>,
    #[command(flatten)]
    flags: HistoryOptions,
    #[command(flatten)]
    shards: ShardSettings,
    /// Where to write a shard's file, or else a copy of history.json
    #[arg(long, value_name = "FILE", value_parser = absolute, help_heading = None::<&str>)]
    results: Option<PathBuf>,
}

impl History {
    pub fn execute(&self, caller: &Caller) -> Result<()> {
        let workspace = self.common.open(caller)?;
        let options = self.flags.resolve(&workspace.settings_file)?;
        let repository = Repository::of(&workspace)?;
        let file = options.history.store.clone().map_or_else(|| store::default_file(&workspace.root), Ok)?;
        let mut settings = cache_key(&options)?;
        settings.retain(|key, _| !["store", "threshold"].contains(&key.as_str()));
        if workspace.root != repository.top {
            settings.insert("project".into(), files::relative(&workspace.root, &repository.top).into());
        }
        let (stored, head) = (Store { file: &file }.read(&settings)?, repository.resolve("HEAD")?);
        let since = match &self.since {
            Some(revision) => repository.resolve(revision)?,
            None => default_start(repository.ancestors(&head)?, &stored),
        };
        let commits = repository.line([&since, &head], ["--since", "HEAD"])?.split_off(1);
        let known = records_for(&commits, &stored).into_values().cloned().collect();
        let plan =
            HistoryPlan { since, commits, threshold: options.history.threshold(), settings, known, parts: Vec::new() };
        let (source, jobs) = (&ProjectSource::of(&workspace, &repository.top), options.trace.jobs());
        let mut planner = HistoryPlanner { plan, source, store: &file, shards: &self.shards, jobs };
        let format = self.common.output.format;
        match shards::plan_and_measure(&workspace, &self.shards, self.results.as_deref(), &mut planner)? {
            ShardOutcome::Planned(overview) => {
                let format = if matches!(format, HistoryFormat::Json) { Format::Json } else { Format::Text };
                FormatFlag { format }.print(&overview, || Ok(overview.to_string()))
            }
            ShardOutcome::Shard(plan, findings, _) => output::print(&plan.join(vec![findings]).1, format),
            ShardOutcome::Whole(plan, parts) => {
                let copies = Vec::from_iter(self.results.iter().cloned().chain([workspace.out.history_json()]));
                conclude(&plan, parts, Some(&file), &copies, format)
            }
        }
    }
}

/// Adds the findings of all shards to a store, writes the report into these files, and prints it.
pub fn conclude(
    plan: &HistoryPlan,
    parts: Vec<HistoryFindings>,
    store: Option<&Path>,
    copies: &[PathBuf],
    format: HistoryFormat,
) -> Result<()> {
    let (records, report) = plan.join(parts);
    if let Some(file) = store {
        Store { file }.add_missing(&plan.settings, &records)?;
        if !records.is_empty() {
            progress::say(format!("The counts are kept in {}", file.display()));
        }
    }
    copies.iter().try_for_each(|file| files::write_json(file, &report))?;
    output::print(&report, format)?;
    output::fail_if_nothing_was_counted(&report)
}

/// Gives the commit before the oldest that is stored. The ancestors have the latest first.
fn default_start(mut ancestors: Vec<String>, stored: &[CommitRecord]) -> String {
    let known: HashSet<_> = stored.iter().flat_map(|record| record.not_built.iter().chain([&record.commit])).collect();
    let oldest = ancestors.iter().rposition(|commit| known.contains(commit));
    ancestors.truncate(oldest.map_or(FIRST_COMMITS, |oldest| oldest + 1) + 1);
    ancestors.pop().unwrap_or_default()
}
