//! Implements `jmhmin check`, which tells whether a change makes code slower.
//!
//! [`planner`] builds the base and the head, and finds what changed. [`crate::pipeline::checking`] judges that change.
//! [`output`] writes and prints the report, and [`exit_status`] fails the command if the report says so.

mod exit_status;
mod output;
mod planner;
mod render_comment;
mod reproduce;
mod stale_accepts;

pub use output::conclude;
pub use render_comment::RenderComment;

use crate::commands::common::{Caller, CommonFlags, Format, FormatFlag};
use crate::domain::comparison::Acceptance;
use crate::pipeline::shards::{self, ShardOutcome};
use crate::pipeline::verdicts::failures::VerdictFormat;
use crate::settings::{CheckOptions, Resolve, ShardSettings, absolute};
use crate::system::{errors, files};
use anyhow::Result;
use planner::CheckPlanner;
use reproduce::ReproduceCommand;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(mut_arg("profile", |flag| flag.num_args(0..=1).default_missing_value("")))]
pub struct Check {
    #[command(flatten)]
    common: CommonFlags<VerdictFormat>,
    #[command(flatten)]
    flags: CheckOptions,
    #[command(flatten)]
    shards: ShardSettings,
    /// Where to write a shard's file, or else a copy of check.json
    #[arg(long, value_name = "FILE", value_parser = absolute, help_heading = None::<&str>)]
    results: Option<PathBuf>,
}

impl Check {
    pub fn execute(mut self, caller: &Caller) -> Result<()> {
        self.take_profile_without_id()?;
        let workspace = self.common.open(caller)?;
        // An earlier check's verdicts must not pass for this one's.
        files::remove(&workspace.out.check_folder())?;
        let options = self.flags.resolve(&workspace.settings_file)?;
        // A wrong [[accept]] is refused before the build.
        Acceptance::new(&options.verdicts.accept)?;
        let reproduce = ReproduceCommand { caller, workspace: &workspace, from_plugin: !self.common.model.is_empty() };
        let mut planner = CheckPlanner::new(&workspace, &options, &self.shards, reproduce)?;
        let (results_file, format) = (self.results.as_deref(), self.common.output.format);
        match shards::plan_and_measure(&workspace, &self.shards, results_file, &mut planner)? {
            ShardOutcome::Planned(overview) => {
                let format = if matches!(format, VerdictFormat::Json) { Format::Json } else { Format::Text };
                FormatFlag { format }.print(&overview, || Ok(overview.to_string()))
            }
            ShardOutcome::Shard(plan, results, _) => {
                output::publish(&plan, plan.report(vec![results], false)?, None, None, format)
            }
            ShardOutcome::Whole(plan, results) => {
                output::publish(&plan, plan.report(results, true)?, Some(&workspace), results_file, format)
            }
        }
    }

    /// Turns `--profile` without an ID into `--jfr`. With an ID it names a profile of Maven, as for all commands.
    fn take_profile_without_id(&mut self) -> Result<()> {
        let profiles = &mut self.common.build.profile;
        self.flags.check.jfr |= profiles.extract_if(.., |id| id.is_empty()).count() > 0;
        let is_a_path = |id: &&String| (id.starts_with('.') || id.contains(['/', '\\'])) && Path::new(id).is_dir();
        profiles.iter().find(is_a_path).map_or(Ok(()), |folder| {
            let cause =
                format!("--profile is followed by the folder {folder}, which would be taken for a profile of Maven");
            Err(errors::wrong_input(cause, "Name the project first, or write --jfr."))
        })
    }
}
