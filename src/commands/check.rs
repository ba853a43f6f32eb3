//! `jmhmin check`.

use super::verdicts::{self, VerdictFormat};
use super::{Common, Host};
use crate::check::{self, Request};
use crate::compare::{Acceptance, Verdict};
use crate::files;
use crate::render::Verdicts;
use crate::settings::BuildTool;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    common: Common<VerdictFormat>,
    #[command(flatten)]
    flags: Request,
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
        let acceptance = Acceptance::new(&request.verdicts.accept)?;
        let mut report = check::check(&workspace, &request)?;
        acceptance.apply(&mut report.comparison);
        for row in report.comparison.benchmarks.iter_mut().filter(|row| row.verdict == Verdict::Regressed) {
            row.reproduce = Some(self.command_for(host, workspace.tool, &report.since.base, &row.id));
        }
        let verdicts =
            Verdicts { comparison: &report.comparison, check: Some(&report), strict: request.verdicts.strict };
        files::write_json(&folder.join("check.json"), &report)?;
        files::write(&folder.join("summary.md"), verdicts.markdown()?)?;
        files::write(&folder.join("junit.xml"), verdicts.junit()?)?;
        verdicts::conclude(&verdicts, &report, self.common.output.format)
    }

    /// This same call, against the very commit and for one test.
    fn command_for(&self, host: &Host, tool: Option<BuildTool>, base: &str, test: &str) -> String {
        let base = format!("{base:.10}");
        let words: Vec<String> = match tool {
            _ if self.common.model.is_empty() => {
                let program = host.cargo.then_some("cargo").into_iter().chain(["jmhmin"]).map(String::from);
                let given = std::env::args_os()
                    .map(|word| word.to_string_lossy().into_owned())
                    .skip_while(|word| word != "check");
                let rest = ["--base", &base, "--test", test].map(String::from);
                program.chain(without(&["--base", "--test", "--format"], given)).chain(rest).collect()
            }
            Some(BuildTool::Gradle) => ["gradle", "jmhCheck", "--base", &base, "--test", test].map(String::from).into(),
            // Maven splits a list at its commas.
            _ => vec![
                "mvn".into(),
                "jmhmin:check".into(),
                format!("-Djmhmin.base={base}"),
                format!("-Djmhmin.test={}", test.replace(',', "*")),
            ],
        };
        let quoted = words.iter().map(|word| shlex::try_quote(word).unwrap_or_default());
        quoted.collect::<Vec<_>>().join(" ")
    }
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
