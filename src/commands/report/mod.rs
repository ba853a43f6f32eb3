//! The `report` command turns the results in an output folder into one HTML page.

mod json;
mod page;
mod results;
mod stored;

use crate::commands::common::{Caller, CommonFlags};
use crate::jvm::build::Workspace;
use crate::settings::BUILD_HEADING;
use crate::system::{files, progress};
use anyhow::Result;
use json::WrittenReport;
use results::StoredResults;

#[derive(clap::Args)]
#[command(mut_args = hide_build_flag)]
pub struct Report {
    #[command(flatten)]
    common: CommonFlags,
}

/// Hides the build flags, since nothing is built. `--tool` stays, because it decides the default output folder.
fn hide_build_flag(flag: clap::Arg) -> clap::Arg {
    if flag.get_help_heading() == Some(BUILD_HEADING) && flag.get_id() != "tool" { flag.hide(true) } else { flag }
}

impl Report {
    pub fn execute(&self, caller: &Caller) -> Result<()> {
        let workspace = Workspace::for_reading(self.common.locate_project(caller)?, &self.common.build)?;
        let results = StoredResults::read(&workspace.out)?;
        results.warnings.iter().for_each(progress::warn);
        let file = workspace.out.report();
        let project = files::read_text(&workspace.out.project_name()).unwrap_or(files::file_name(&workspace.root));
        files::write(&file, page::html(&project, &results)?)?;
        let written = WrittenReport::new(&file, &results);
        self.common.output.print(&written, || Ok(written.report.clone()))
    }
}
