//! Implements `jmhmin compare`, which gives a verdict for each benchmark in two files of JMH's results.

use crate::commands::common::{Caller, FormatFlag};
use crate::domain::comparison::{self, Acceptance, Verdict};
use crate::jvm::build::workspace;
use crate::jvm::jmh::results;
use crate::pipeline::verdicts::Verdicts;
use crate::pipeline::verdicts::failures::{self, VerdictFormat};
use crate::settings::{CompareOptions, OutputFolder, Resolve, SettingsFile, absolute};
use crate::system::{errors, files};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Compare {
    /// JMH's results before the change: JSON, CSV, SCSV, its text table or its console log
    before: PathBuf,
    /// JMH's results after the change, in any of the same formats
    after: PathBuf,
    /// The folder whose jmhmin.toml applies [default: the current one]
    project: Option<PathBuf>,
    #[command(flatten)]
    output: FormatFlag<VerdictFormat>,
    /// Also write comparison.json into this folder
    #[arg(long, value_name = "DIR", value_parser = absolute)]
    out: Option<PathBuf>,
    #[command(flatten)]
    flags: CompareOptions,
}

impl Compare {
    pub fn execute(&self, caller: &Caller) -> Result<()> {
        let location = caller.locate_project(self.project.as_deref())?;
        let file = SettingsFile::read(&workspace::canonical_root(&location.project)?, location.layers)?;
        let options = self.flags.resolve(&file)?;
        let settings = &options.verdicts;
        let acceptance = Acceptance::new(&settings.accept)?;
        let (before, after) = (results::read(&self.before)?, results::read(&self.after)?);
        let mut comparison = comparison::compare(before, after, &options.criteria())?;
        acceptance.apply(&mut comparison);
        if let Some(out) = &self.out {
            files::write_json(&OutputFolder::unlocked(out).comparison(), &comparison)?;
        }
        let verdicts = Verdicts { comparison: &comparison, check: None, strict: settings.strict };
        failures::print(&verdicts, &comparison, self.output.format)?;
        match failures::inconclusive(&comparison) {
            _ if !comparison.rows_with(Verdict::Missing).is_empty() => Err(failures::missing(&comparison)),
            _ if !comparison.rows_with(Verdict::Regressed).is_empty() => Err(failures::regression(&comparison)),
            Some(inconclusive) if settings.strict => Err(errors::regression(
                inconclusive,
                "Measure more forks, or raise --threshold, or leave out --strict.",
            )),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_of_counts_and_members;
