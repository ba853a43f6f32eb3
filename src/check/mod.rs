//! `check`: picks benchmarks for a change, measures the base against the head, and gives verdicts.

mod barrier;
mod duel;
mod fork;
mod lineup;
mod nominate;
mod rivals;
mod stage;
mod study;
mod suspects;
mod turns;
mod work;

pub use lineup::{Findings, Lineup};

use crate::change::{Change, Revision};
use crate::classes::Index;
use crate::compare::Comparison;
use crate::project::{self, Project};
use crate::settings::{CheckSettings, ScreenSettings, TraceSettings, VerdictSettings};
use crate::shards::{Basis, Planner, Stage};
use crate::suite::generated::Sources;
use crate::suite::screen::Screen;
use crate::suite::selection::Since;
use crate::workspace::Workspace;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;
use study::Study;

/// All the settings of a check.
#[derive(clap::Args)]
#[group(skip)]
pub struct Request {
    #[command(flatten)]
    pub check: CheckSettings,
    #[command(flatten)]
    pub verdicts: VerdictSettings,
    #[command(flatten)]
    pub screen: ScreenSettings,
    #[command(flatten)]
    pub trace: TraceSettings,
}

/// `check.json`. Other programs rely on these fields.
#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub comparison: Comparison,
    #[serde(flatten)]
    pub since: Since,
    /// The benchmarks for which the budget left no time.
    pub unmeasured: Vec<String>,
    /// Those that call only a changed method whose regression another had already shown.
    pub spared: Vec<String>,
    /// The smallest slowdown, as a share, that this run's noise lets a typical benchmark show.
    pub resolution: Option<f64>,
    pub seconds: Seconds,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Seconds {
    /// Of both sides, with comparing their classes.
    pub building: f64,
    pub selecting: f64,
    pub measuring: f64,
}

pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.out.join("check")
}

pub struct CheckPlanner<'a> {
    workspace: &'a Workspace,
    request: &'a Request,
    /// It is told the base and a test, and gives the command that checks that test alone.
    reproduce: &'a dyn Fn(&str, &str) -> String,
    start: Instant,
    project: Project,
    index: Index,
    /// Once the base is built.
    change: Option<Change>,
}

impl<'a> CheckPlanner<'a> {
    /// Where a plan is followed, the base is the plan's.
    pub fn new(
        workspace: &'a Workspace,
        request: &'a Request,
        follows_a_plan: bool,
        reproduce: &'a dyn Fn(&str, &str) -> String,
    ) -> Result<CheckPlanner<'a>> {
        let start = Instant::now();
        if !follows_a_plan {
            // A wrong base is refused before the build.
            Revision::merge_base(workspace, request.check.base.as_deref())?;
        }
        let project = project::load(workspace)?.project;
        Ok(CheckPlanner { workspace, request, reproduce, start, index: Index::read(&project)?, project, change: None })
    }

    fn revision(&self) -> Result<Revision> {
        Revision::merge_base(self.workspace, self.request.check.base.as_deref())
    }
}

impl Planner for CheckPlanner<'_> {
    type Work = Lineup;

    fn basis(&self) -> Result<Basis> {
        let Request { check, verdicts, screen, trace } = self.request;
        Basis::new(&self.index, (check, verdicts, screen, trace), &[])
    }

    fn still_holds(&self, lineup: &Lineup) -> bool {
        self.revision().is_ok_and(|revision| revision.commit == lineup.since.base)
    }

    fn plan(&mut self) -> Result<(Lineup, Sources)> {
        let (workspace, request, project, index) = (self.workspace, self.request, &self.project, &self.index);
        let (revision, screen) = (self.revision()?, Screen::new(index, &request.screen, &request.trace)?);
        let change = self.change.insert(Change::since(&revision, workspace, project, index)?);
        let mut lineup = Lineup {
            check: request.check.clone(),
            verdicts: request.verdicts.clone(),
            since: Since::new(&revision, change, Vec::new()),
            seconds: Seconds { building: self.start.elapsed().as_secs_f64(), ..Default::default() },
            entries: Vec::new(),
            members: BTreeMap::new(),
            bystanders: Vec::new(),
        };
        if change.is_empty() {
            return Ok((lineup, Sources::new()));
        }
        let (start, study) = (Instant::now(), Study { workspace, request, project, index, change });
        let sources = study.fill(&mut lineup, &screen, |test| (self.reproduce)(&revision.commit, test))?;
        lineup.seconds.selecting = start.elapsed().as_secs_f64();
        Ok((lineup, sources))
    }

    fn stage(&mut self, lineup: &Lineup, sources: &Sources, apart: Option<&Path>) -> Result<Stage> {
        let (workspace, project) = (self.workspace, &self.project);
        if self.change.is_none() && !sources.is_empty() {
            let revision = Revision::merge_base(workspace, Some(&lineup.since.base))?;
            self.change = Some(Change::since(&revision, workspace, project, &self.index)?);
        }
        let folder = apart.map_or(folder(workspace), Into::into);
        let launches = match &self.change {
            Some(change) => stage::launches(workspace, [&change.base.project, project], lineup, sources, &folder)?,
            None => BTreeMap::new(),
        };
        Ok(Stage::new(project.clone(), launches))
    }
}
