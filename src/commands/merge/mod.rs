//! `jmhmin merge` joins the files of shards. The hidden command `measure-shard` measures one on a cluster's node.

use crate::commands::common::{Format, FormatFlag};
use crate::commands::contest::plan::{ContestPlan, ContestResults};
use crate::commands::evaluate::plan::EvaluationPlan;
use crate::commands::history::plan::HistoryPlan;
use crate::commands::run::plan::RunPlan;
use crate::commands::{check, contest, evaluate, history, run};
use crate::pipeline::checking::plan::CheckPlan;
use crate::pipeline::shards::{self, MergedShards, NodeTask, PlannedWork};
use crate::pipeline::verdicts::failures::VerdictFormat;
use crate::settings::absolute;
use crate::system::{errors, files, progress};
use anyhow::Result;
use clap::ValueEnum;
use std::path::PathBuf;

/// These are the commands whose work can be divided into shards.
const SHARDED_COMMANDS: [ShardedCommand; 5] = [
    ShardedCommand::new::<RunPlan>(Merge::conclude_run),
    ShardedCommand::new::<CheckPlan>(Merge::conclude_check),
    ShardedCommand::new::<HistoryPlan>(Merge::conclude_history),
    ShardedCommand::new::<EvaluationPlan>(Merge::conclude_evaluation),
    ShardedCommand::new::<ContestPlan>(Merge::conclude_contest),
];

/// This says how a node measures one shard of a command, and how all its shards become its result.
struct ShardedCommand {
    name: &'static str,
    measure: fn(NodeTask) -> Result<()>,
    conclude: fn(&Merge, MergedShards) -> Result<()>,
}

impl ShardedCommand {
    const fn new<W: PlannedWork>(conclude: fn(&Merge, MergedShards) -> Result<()>) -> ShardedCommand {
        ShardedCommand { name: W::COMMAND, measure: NodeTask::measure::<W>, conclude }
    }

    fn named(name: &str) -> Result<ShardedCommand> {
        SHARDED_COMMANDS.into_iter().find(|command| command.name == name).ok_or_else(|| {
            let cause = format!("the plan can't be read: it is for `{name}`, which has no shards in this version");
            errors::wrong_input(cause, "Use one version of jmhmin on all machines.")
        })
    }
}

#[derive(clap::Args)]
pub struct Merge {
    /// The file of each shard of one `run`, `check`, `history`, `evaluate` or `contest run`
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Where to write the JSON or CSV that one run would have written
    #[arg(long, value_name = "FILE", value_parser = absolute)]
    results: Option<PathBuf>,
    /// The store to which the counts of a history's shards are added
    #[arg(long, value_name = "FILE", value_parser = absolute)]
    store: Option<PathBuf>,
    #[command(flatten)]
    output: FormatFlag<VerdictFormat>,
}

impl Merge {
    pub fn execute(&self) -> Result<()> {
        let same = |file: &&PathBuf| {
            let results = self.results.as_ref().and_then(|results| dunce::canonicalize(results).ok());
            results.is_some() && dunce::canonicalize(file).ok() == results
        };
        if let Some(file) = self.files.iter().find(same) {
            let cause = format!("--results would overwrite {}, which is among the shards", file.display());
            return Err(errors::wrong_input(cause, "Name another file."));
        }
        let Some(merged) = shards::merge(&self.files)? else {
            progress::warn("none of the shards had a benchmark");
            let format = self.format::<RunPlan, Format>()?;
            return run::conclude(&RunPlan::default(), Vec::new(), self.results.clone(), format, run::IN_SHARDS);
        };
        (ShardedCommand::named(merged.command())?.conclude)(self, merged)
    }

    fn conclude_run(&self, merged: MergedShards) -> Result<()> {
        let (plan, parts) = merged.open()?;
        run::conclude(&plan, parts, self.results.clone(), self.format::<RunPlan, _>()?, run::IN_SHARDS)
    }

    fn conclude_check(&self, merged: MergedShards) -> Result<()> {
        let (plan, parts) = merged.open()?;
        check::conclude(&plan, parts, self.results.as_deref(), self.output.format)
    }

    fn conclude_history(&self, merged: MergedShards) -> Result<()> {
        let (plan, parts) = merged.open()?;
        history::conclude(
            &plan,
            parts,
            self.store.as_deref(),
            self.results.as_slice(),
            self.format::<HistoryPlan, _>()?,
        )
    }

    fn conclude_evaluation(&self, merged: MergedShards) -> Result<()> {
        let format = self.format::<EvaluationPlan, _>()?;
        let (plan, records) = merged.open::<EvaluationPlan>()?;
        let evaluation = plan.score(records)?;
        self.results.iter().try_for_each(|file| files::write_json(file, &evaluation))?;
        let file =
            self.results.as_ref().map_or("the output of --format json".into(), |file| file.display().to_string());
        evaluate::show(&plan, &evaluation, file, format)
    }

    fn conclude_contest(&self, merged: MergedShards) -> Result<()> {
        let results = ContestResults::join(merged.open::<ContestPlan>()?.1);
        contest::conclude(&results, self.results.as_deref(), self.format::<ContestPlan, _>()?)
    }

    /// Gives the command's own format that has the same name as the one that was asked for.
    fn format<W: PlannedWork, F: ValueEnum>(&self) -> Result<F> {
        let name = self.output.format.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
        F::from_str(&name, false).map_err(|_| {
            errors::wrong_input(
                format!("these are shards of `{}`, which has no format {name}", W::COMMAND),
                "Use text or json.",
            )
        })
    }
}

#[derive(clap::Args)]
pub struct MeasureShard {
    folder: PathBuf,
    shard: usize,
}

impl MeasureShard {
    pub fn execute(&self) -> Result<()> {
        let task = NodeTask::open(&self.folder, self.shard)?;
        (ShardedCommand::named(task.command())?.measure)(task)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::shards::PlanFile;

    #[test]
    fn a_plan_of_an_unknown_command_is_not_taken_for_a_run() {
        let (message, status) = errors::explain(&ShardedCommand::named("soak").err().unwrap());
        assert!(message.contains("it is for `soak`") && status == 2, "{message}");
    }

    #[test]
    fn a_plan_of_format_1_still_opens() {
        let saved = PlanFile::read("tests/formats/1/plan.json".as_ref()).unwrap();
        let work: RunPlan = saved.plan.work().unwrap();
        assert_eq!((work.items.len(), saved.plan.indexes(1), saved.sources["small"].files().count()), (1, &[0][..], 1));
    }

    #[test]
    fn a_plan_of_format_2_still_opens() {
        let saved = PlanFile::read("tests/formats/2/plan.json".as_ref()).unwrap();
        let work: CheckPlan = saved.plan.work().unwrap();
        assert_eq!((work.benchmarks.len(), work.items.len()), (1, 2));
        assert_eq!(Vec::from_iter(saved.sources.keys()), ["small", "small/base-tests"]);
    }
}
