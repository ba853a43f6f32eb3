//! `jmhmin check`.

use super::verdicts::{self, VerdictFormat};
use super::{Common, Format, Host, Output};
use crate::check::{self, CheckPlanner, Findings, Lineup, Report, Request};
use crate::compare::Acceptance;
use crate::files;
use crate::render::Verdicts;
use crate::settings::{BuildTool, ShardSettings, absolute};
use crate::shards::{self, Outcome};
use crate::workspace::Workspace;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Flags with a value that the command for one test does without.
const NOT_REPEATED: [&str; 11] = [
    "--base",
    "--test",
    "--format",
    "--results",
    "--shard",
    "--shards",
    "--plan",
    "--on",
    "--partition",
    "--sbatch-arg",
    "--retries",
];

/// What a plugin passes on that is safe to print. Properties are not, since they may hold passwords.
const SCOPE_OF_A_BUILD: [&str; 4] = ["--projects=", "--resume-from=", "--also-make", "--exclude-task="];

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    common: Common<VerdictFormat>,
    #[command(flatten)]
    flags: Request,
    #[command(flatten)]
    shards: ShardSettings,
    /// Where to write a shard's file, or else a copy of check.json
    #[arg(long, value_name = "FILE", value_parser = absolute)]
    results: Option<PathBuf>,
}

impl Check {
    pub fn execute(&self, host: &Host) -> Result<()> {
        let workspace = self.common.open(host)?;
        let (file, flags, folder) = (workspace.file.for_command("check", "")?, &self.flags, check::folder(&workspace));
        // An earlier check's verdicts must not pass for this one's.
        files::remove(&folder)?;
        let request = Request {
            check: file.under(&flags.check)?,
            verdicts: file.under(&flags.verdicts)?,
            screen: file.under(&flags.screen)?,
            trace: file.under(&flags.trace)?,
        };
        Acceptance::new(&request.verdicts.accept)?;
        let reproduce = |base: &str, test: &str| self.command_for(host, &workspace, base, test);
        let mut planner = CheckPlanner::new(&workspace, &request, self.shards.follow_a_plan(), &reproduce)?;
        let (results, format) = (self.results.as_deref(), self.common.output.format);
        match shards::carry_out(&workspace, &self.shards, results, &mut planner)? {
            Outcome::Planned(plan) => {
                let format = if matches!(format, VerdictFormat::Json) { Format::Json } else { Format::Text };
                Output { format }.print(&plan, || Ok(plan.to_string()))
            }
            Outcome::Shard(lineup, findings, _) => {
                show(&lineup, lineup.report(vec![findings], false), None, None, format)
            }
            Outcome::Whole(lineup, parts) => show(&lineup, lineup.report(parts, true), Some(&folder), results, format),
        }
    }

    /// This same call, against the very commit and for one test.
    fn command_for(&self, host: &Host, workspace: &Workspace, base: &str, test: &str) -> String {
        let base = format!("{base:.10}");
        let words = if self.common.model.is_empty() {
            as_typed(host, &base, test)
        } else {
            through_the_plugin(workspace, &base, test)
        };
        let quoted = words.iter().map(|word| shlex::try_quote(word).unwrap_or_default());
        quoted.collect::<Vec<_>>().join(" ")
    }
}

fn as_typed(host: &Host, base: &str, test: &str) -> Vec<String> {
    let program = host.cargo.then_some("cargo").into_iter().chain(["jmhmin"]).map(String::from);
    let given = std::env::args_os()
        .map(|word| word.to_string_lossy().into_owned())
        .skip_while(|word| word != "check")
        .filter(|word| word != "--shared-nodes");
    let rest = ["--base", base, "--test", test].map(String::from);
    program.chain(without(&NOT_REPEATED, given)).chain(rest).collect()
}

fn through_the_plugin(workspace: &Workspace, base: &str, test: &str) -> Vec<String> {
    let mut words: Vec<String> = match workspace.tool {
        Some(BuildTool::Gradle) => ["gradle", "jmhCheck", "--base", base, "--test", test].map(String::from).into(),
        // Maven splits a list at its commas.
        _ => vec![
            "mvn".into(),
            "jmhmin:check".into(),
            format!("-Djmhmin.base={base}"),
            format!("-Djmhmin.test={}", test.replace(',', "*")),
        ],
    };
    let build = &workspace.build_flags;
    words.extend(build.profile.iter().map(|profile| format!("-P{profile}")));
    let is_scope = |argument: &&String| SCOPE_OF_A_BUILD.iter().any(|flag| argument.starts_with(flag));
    words.extend(build.build_arg.iter().filter(is_scope).cloned());
    words
}

pub fn conclude(lineup: &Lineup, parts: Vec<Findings>, results: Option<&Path>, format: VerdictFormat) -> Result<()> {
    show(lineup, lineup.report(parts, true), None, results, format)
}

fn show(
    lineup: &Lineup,
    mut report: Report,
    folder: Option<&Path>,
    results: Option<&Path>,
    format: VerdictFormat,
) -> Result<()> {
    Acceptance::new(&lineup.verdicts.accept)?.apply(&mut report.comparison);
    let verdicts = Verdicts { comparison: &report.comparison, check: Some(&report), strict: lineup.verdicts.strict };
    if let Some(folder) = folder {
        files::write_json(&folder.join("check.json"), &report)?;
        files::write(&folder.join("summary.md"), verdicts.markdown()?)?;
        files::write(&folder.join("junit.xml"), verdicts.junit()?)?;
    }
    results.iter().try_for_each(|file| files::write_json(file, &report))?;
    verdicts::conclude(&verdicts, &report, format)
}

/// Drops these flags, each with its value.
fn without(flags: &[&str], mut words: impl Iterator<Item = String>) -> Vec<String> {
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        match word.split_once('=') {
            Some((flag, _)) if flags.contains(&flag) => {}
            _ if flags.contains(&word.as_str()) => drop(words.next()),
            _ => kept.push(word),
        }
    }
    kept
}
