//! `jmhmin select` makes a selection, prints its include regex and summarises it.

mod export;

use crate::commands::common::{Caller, CommonFlags};
use crate::domain::benchmark::Benchmark;
use crate::pipeline::change::ChangeSummary;
use crate::pipeline::selection;
use crate::pipeline::selection::json::{Selection, SuiteSize};
use crate::settings::{Resolve, SelectOptions};
use crate::system::progress;
use crate::system::text::{counted, first_few, rough_duration};
use anyhow::Result;
use askama::Template;
use export::Export;
use std::collections::BTreeMap;

/// Linux allows no argument longer than this.
const LONGEST_ARGUMENT: usize = 128 * 1024 - 1;

#[derive(clap::Args)]
pub struct Select {
    #[command(flatten)]
    common: CommonFlags,
    #[command(flatten)]
    flags: SelectOptions,
}

#[derive(Template)]
#[template(path = "summary.txt")]
struct SelectionSummary<'a> {
    selection: &'a Selection,
    bundles: usize,
    /// This counts the tests in the bundles.
    bundled: usize,
    through_engine: usize,
    /// These are the picks that the project's own JMH jar does not have.
    generated: Vec<&'a str>,
    rejections: Vec<String>,
    next: String,
}

#[derive(Template)]
#[template(path = "since.txt")]
struct SummaryOfChange<'a> {
    selection: &'a Selection,
    since: &'a ChangeSummary,
    next: String,
}

impl Select {
    pub fn execute(&self, caller: &Caller) -> Result<()> {
        let workspace = self.common.open(caller)?;
        let mut options = self.flags.resolve(&workspace.settings_file)?;
        let export = Export::prepare(&workspace, &mut options)?;
        let selection = selection::select(&workspace, &options)?;
        let mut reasons = BTreeMap::new();
        for rejected in &selection.rejected {
            *reasons.entry(rejected.reason).or_insert(0) += 1;
        }
        let sizes = selection.benchmarks.iter().map(|benchmark| benchmark.tests.len()).filter(|tests| *tests > 1);
        let summary = SelectionSummary {
            selection: &selection,
            bundles: sizes.clone().count(),
            bundled: sizes.sum(),
            through_engine: selection.benchmarks.iter().filter(|benchmark| benchmark.engine.is_some()).count(),
            generated: selection.benchmarks.iter().filter(|b| !b.is_hand_written()).map(|b| b.name.as_str()).collect(),
            rejections: reasons.iter().map(|(reason, count)| format!("{count} {reason}")).collect(),
            next: self.common.run_command(caller, workspace.tool)
                + if self.flags.select.annotated && self.common.model.is_empty() { " --annotated" } else { "" },
        };
        progress::say(match &selection.since {
            Some(since) => SummaryOfChange { selection: &selection, since, next: summary.next }.render()?,
            None => summary.render()?,
        });
        export.map_or(Ok(()), |export| export.write(&selection))?;
        if selection.include.len() > LONGEST_ARGUMENT {
            progress::warn(
                "this regex is too long to be one argument. Use `jmhmin run`, or give benchmarks.jar no regex.",
            );
        }
        self.common.output.print(&selection, || Ok(selection.include.clone()))
    }
}

impl SelectionSummary<'_> {
    fn suite(&self, suite: &SuiteSize) -> String {
        let (short, annotated) = (rough_duration(suite.seconds.short), rough_duration(suite.seconds.annotated));
        format!(
            "{} of {}: about {short}, or {annotated} as annotated",
            counted(suite.cases as usize, "case"),
            counted(suite.benchmarks, "benchmark")
        )
    }

    fn screened(&self) -> Vec<String> {
        let line = |benchmark: &Benchmark| Some(format!("{}: {}", benchmark.label(), benchmark.screened?));
        self.selection.benchmarks.iter().filter_map(line).collect()
    }

    fn random_covered(&self) -> Option<usize> {
        self.selection.predicted.random_covered.map(|methods| methods.round() as usize)
    }

    /// Lists the first few names.
    fn first_names<T: AsRef<str>>(&self, names: &[T]) -> String {
        first_few(names, 3, str::to_owned)
    }

    fn share(&self, methods: &usize) -> String {
        format!("{:.0}%", 100.0 * *methods as f64 / self.selection.methods.total as f64)
    }
}
