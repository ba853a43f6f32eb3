//! Implements the hidden command with which the Action turns `check.json` into a comment. A job that may write to a pull
//! request thus never posts text that the pull request's code has formatted.

use crate::domain::outcomes::CheckStatus;
use crate::pipeline::verdicts::Verdicts;
use crate::pipeline::verdicts::check_report::CheckReport;
use crate::system::{errors, files, progress};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct RenderComment {
    file: PathBuf,
}

impl RenderComment {
    pub fn execute(&self) -> Result<()> {
        let report: CheckReport = serde_json::from_str(&files::read_text_up_to(&self.file, files::LARGEST_SOURCE)?)
            .map_err(|e| {
                let cause = format!("{} is not the check.json of this jmhmin: {e}", self.file.display());
                errors::wrong_input(cause, "Use one version of the Action in both workflows.")
            })?;
        let strict = report.status == CheckStatus::Doubtful;
        progress::print(&Verdicts { comparison: &report.comparison, check: Some(&report), strict }.markdown()?)
    }
}
