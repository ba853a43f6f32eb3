//! `jmhmin select`.

use super::Common;
use crate::progress::{self, counted, roughly};
use crate::settings::{JmhSettings, SelectSettings, TraceSettings};
use crate::suite::{self, selection::Selection};
use anyhow::Result;
use askama::Template;
use std::collections::BTreeMap;

/// Linux allows no longer argument.
const LONGEST_ARGUMENT: usize = 128 * 1024 - 1;

#[derive(clap::Args)]
pub struct Select {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    select: SelectSettings,
    #[command(flatten)]
    trace: TraceSettings,
    #[command(flatten)]
    jmh: JmhSettings,
}

#[derive(Template)]
#[template(path = "summary.txt")]
struct Summary<'a> {
    selection: &'a Selection,
    through_engine: usize,
    rejections: Vec<String>,
    next: String,
}

impl Select {
    pub fn execute(&self) -> Result<()> {
        let workspace = self.common.open()?;
        let file = &workspace.file;
        let selection =
            suite::select(&workspace, &file.under(&self.select)?, &file.under(&self.trace)?, &file.under(&self.jmh)?)?;
        let mut reasons = BTreeMap::new();
        for rejected in &selection.rejected {
            *reasons.entry(rejected.reason).or_insert(0) += 1;
        }
        let summary = Summary {
            selection: &selection,
            through_engine: selection.benchmarks.iter().filter(|benchmark| benchmark.engine.is_some()).count(),
            rejections: reasons.iter().map(|(reason, count)| format!("{count} {reason}")).collect(),
            next: self.common.command_line("run"),
        };
        progress::say(summary.render()?);
        if selection.include.len() > LONGEST_ARGUMENT {
            progress::warn(
                "this regex is too long to be one argument. Use `jmhmin run`, or give benchmarks.jar no regex.",
            );
        }
        self.common.print(&selection, || Ok(selection.include.clone()))
    }
}

impl Summary<'_> {
    fn share(&self, methods: &usize) -> String {
        format!("{:.0}%", 100.0 * *methods as f64 / self.selection.methods.total as f64)
    }
}
