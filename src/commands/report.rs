//! `jmhmin report`.

use super::{Common, Host};
use crate::report::Results;
use crate::{files, progress, render};
use anyhow::Result;
use serde_json::json;

#[derive(clap::Args)]
pub struct Report {
    #[command(flatten)]
    common: Common,
}

impl Report {
    pub fn execute(&self, host: &Host) -> Result<()> {
        let workspace = self.common.open_anywhere(host)?;
        let results = Results::in_folder(&workspace.out)?;
        results.warnings.iter().for_each(progress::warn);
        let file = workspace.out.join("report.html");
        files::write(&file, render::page::html(&files::file_name(&workspace.root), &results)?)?;
        let sources: Vec<_> = results.sources.iter().map(|(name, _)| name).collect();
        let outcome = json!({"format": 1, "report": file, "sources": sources, "warnings": results.warnings});
        self.common.output.print(&outcome, || Ok(file.display().to_string()))
    }
}
