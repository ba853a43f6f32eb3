//! Sums a selection up in four cards.

use super::{Section, percent};
use crate::pipeline::selection::json::Selection;
use crate::system::text::{counted, rough_duration};
use anyhow::Result;
use askama::Template;

#[derive(Template)]
#[template(path = "report/suite.html")]
struct SuiteCards<'a> {
    selection: &'a Selection,
}

pub fn section(selection: &Selection) -> Result<Section> {
    let aim = selection.since.iter().map(|since| {
        format!("These picks aim at {} that changed since {:.10}.", counted(since.changed.len(), "method"), since.base)
    });
    Ok(Section { id: "suite", title: "Suite", about: aim.collect(), parts: vec![SuiteCards { selection }.render()?] })
}

impl SuiteCards<'_> {
    fn share(&self, methods: &f64) -> String {
        percent(methods / self.selection.methods.total.max(1) as f64)
    }

    fn tests(&self) -> usize {
        self.selection.benchmarks.iter().map(|benchmark| benchmark.tests.len().max(1)).sum()
    }
}
