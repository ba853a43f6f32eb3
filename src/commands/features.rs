//! `jmhmin features`.

use super::{Common, Host, print};
use crate::classes::Index;
use crate::features::{Report, View, filter::Filter, selectors::Selectors};
use crate::settings::{FilterSettings, Origin, ScreenSettings, TraceSettings};
use crate::suite::screen::Screen;
use crate::{project, suite};
use anyhow::Result;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    /// The tests as a value for Maven's -Dtest=
    Surefire,
    /// The tests as --tests arguments
    Gradle,
}

#[derive(clap::Args)]
pub struct Features {
    #[command(flatten)]
    common: Common<Format>,
    #[command(flatten)]
    view: View,
    #[command(flatten)]
    filter: FilterSettings,
    #[command(flatten)]
    screen: ScreenSettings,
    #[command(flatten)]
    trace: TraceSettings,
}

impl Features {
    pub fn execute(&self, host: &Host) -> Result<()> {
        let workspace = self.common.open(host)?;
        let (mut wanted, settings) = (workspace.file.under(&self.screen)?, workspace.file.under(&self.trace)?);
        wanted.from.get_or_insert(Origin::Tests);
        let filter = Filter::new(&workspace.file.under(&self.filter)?, &settings)?;
        let project = project::load(&workspace)?.project;
        let index = Index::read(&project)?;
        self.view.check(&project, &index, &settings)?;
        let screen = Screen::new(&index, &wanted, &settings)?;
        let trace = screen.trace(&workspace, &project, &index, &settings)?;
        if trace.tests.is_empty() {
            return Err(suite::no_tests(&wanted));
        }
        let report = Report::new(&project, &index, &screen, &settings, &trace, (&filter, &self.view))?;
        report.write(&workspace)?;
        let selectors = || Selectors::new(&report.tests.iter().map(|entry| entry.test).collect::<Vec<_>>(), &trace);
        print(&match self.common.output.format {
            Format::Text => report.text(),
            Format::Json => report.json()?,
            Format::Csv => report.csv()?,
            Format::Surefire => selectors().surefire(&index),
            Format::Gradle => selectors().gradle(),
        })
    }
}
