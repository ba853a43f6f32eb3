//! `check`: picks benchmarks for a change, measures the base against the head, and gives verdicts.

mod barrier;
mod duel;
mod fork;
mod nominate;
mod rivals;
mod stage;
mod suspects;
mod turns;
mod work;

use crate::change::{Change, Revision};
use crate::classes::Index;
use crate::compare::{Comparison, Row, Verdict};
use crate::project::{self, Project};
use crate::select::{Limit, Pick};
use crate::settings::{CheckSettings, JmhSettings, Rule, ScreenSettings, TraceSettings, VerdictSettings};
use crate::suite::exercise::Exerciser;
use crate::suite::focus::Focus;
use crate::suite::pool::{Goal, Pool};
use crate::suite::screen::Screen;
use crate::suite::selection::Since;
use crate::workspace::Workspace;
use crate::{progress, suite};
use anyhow::Result;
use duel::Duel;
use rivals::Rivals;
use serde::Serialize;
use statrs::statistics::{Data, Median};
use std::path::PathBuf;
use std::time::Instant;
use work::Work;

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

#[derive(Default, Serialize)]
pub struct Seconds {
    /// Of both sides, with comparing their classes.
    pub building: f64,
    pub selecting: f64,
    pub measuring: f64,
}

pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.out.join("check")
}

pub fn check(workspace: &Workspace, request: &Request) -> Result<Report> {
    let start = Instant::now();
    let revision = Revision::merge_base(workspace, request.check.base.as_deref())?;
    let project = project::load(workspace)?.project;
    let index = Index::read(&project)?;
    let screen = Screen::new(&index, &request.screen, &request.trace)?;
    let change = Change::since(&revision, workspace, &project, &index)?;
    let mut report = Report {
        comparison: Comparison::new(Rule::Forks, request.verdicts.threshold(), Vec::new(), Vec::new()),
        since: Since::new(&revision, &change, Vec::new()),
        unmeasured: Vec::new(),
        spared: Vec::new(),
        resolution: None,
        seconds: Seconds { building: start.elapsed().as_secs_f64(), ..Default::default() },
    };
    if !change.is_empty() {
        Study { workspace, request, project: &project, index: &index, change: &change }.fill(&mut report, &screen)?;
    }
    Ok(report)
}

struct Study<'a> {
    workspace: &'a Workspace,
    request: &'a Request,
    project: &'a Project,
    index: &'a Index,
    change: &'a Change,
}

impl Study<'_> {
    fn fill(&self, report: &mut Report, screen: &Screen) -> Result<()> {
        let Study { workspace, request, project, index, change } = *self;
        let start = Instant::now();
        let trace = screen.trace(workspace, project, index, &request.trace)?;
        let goal = Goal {
            strategy: Default::default(),
            limit: Limit::Count(request.check.count()),
            bundle: request.check.bundle(),
            seed: 0,
            schedule: JmhSettings::default().schedule(),
            annotated: false,
        };
        let mut pool = Pool::empty(project, screen, goal, &trace);
        let rivals = Rivals::admit(&mut pool, &trace, change, &request.trace)?;
        if pool.members.is_empty()
            && rivals.broken.is_empty()
            && trace.tests.iter().all(|test| screen.judge(test).is_err())
        {
            return Err(suite::nothing_usable(&Pool::new(project, screen, goal, &trace), &request.screen));
        }
        let focus = Focus::new(change, index, &pool, |member| Some(&rivals.on_base[member]));
        let mut exerciser = Exerciser::new(workspace, project, &request.trace)?;
        let sides = pool.members.iter().zip(&rivals.on_base);
        let work: Vec<_> = sides.map(|((_, profile), on_base)| Work::of(change, index, on_base, profile)).collect();
        let mut on_base = Exerciser::new(&change.base.workspace, &change.base.project, &request.trace)?;
        let threshold = request.verdicts.threshold();
        let picks = nominate::nominate(&mut pool, &focus, change, &work, [&mut on_base, &mut exerciser], threshold)?;
        let count = picks.len();
        let mut duels = self.stage(&pool, &rivals.on_base, picks)?;
        // An accepted slowdown has a limit, which any other benchmark may pass.
        for duel in duels.iter_mut().filter(|duel| duel.pick.len() == 1 && request.verdicts.accept.is_empty()) {
            if let [(method, _)] = focus.calls(duel.pick[0]).collect::<Vec<_>>()[..] {
                duel.about = Some(method.into());
            }
        }
        report.seconds.selecting = start.elapsed().as_secs_f64();

        report.seconds.measuring = duel::fight(workspace, &mut duels, &request.check)?;
        let regressed = duels.iter().filter(|duel| duel.row().verdict == Verdict::Regressed);
        let slower: Vec<_> = regressed.map(|duel| duel.pick.clone()).collect();
        // A bundle's members are timed only to name the slower ones.
        let members = duels.split_off(count);
        duels.extend(members.into_iter().filter(|duel| slower.contains(&duel.pick)));
        report.spared = duels.extract_if(.., |duel| duel.spared).map(|duel| duel.row().label()).collect();
        let mut rows: Vec<_> = duels.iter().map(|duel| self.explain(duel, &pool, &work, &slower)).collect();
        let compared = duels.iter().zip(&rows).filter(|(_, row)| row.verdict != Verdict::New);
        report.since.unwatched = focus.unwatched(compared.flat_map(|(duel, _)| duel.pick.clone()));
        rows.extend(rivals.rows(index, &report.since.unwatched));
        report.comparison.benchmarks = rows;
        report.unmeasured = duels.iter().filter(|duel| duel.is_unmeasured()).map(|duel| duel.row().label()).collect();
        let resolutions: Vec<_> = duels.iter().filter_map(|duel| duel.series.resolution()).collect();
        report.resolution = (!resolutions.is_empty()).then(|| Data::new(resolutions).median());
        report.comparison.warnings = warnings(report);
        Ok(())
    }

    /// The duel's row, with suspects if it has regressed. A bundle's are those of its likeliest test, which comes first.
    fn explain(&self, duel: &Duel, pool: &Pool, work: &[Work], slower: &[Pick]) -> Row {
        let mut row = duel.row();
        if row.verdict != Verdict::Regressed {
            return row;
        }
        let sign = |member: usize| (slower.contains(&vec![member]), work[member].growth());
        let likeliest =
            duel.pick.iter().fold(duel.pick[0], |best, next| if sign(*next) > sign(best) { *next } else { best });
        let test = pool.members[likeliest].0;
        row.id = test.id.clone();
        row.tests.sort_by_key(|id| *id != test.id);
        row.evidence = suspects::rank(self.change, self.project, self.index, test, &work[likeliest]);
        row.suspects = row.evidence.iter().map(|suspect| suspect.method.clone()).collect();
        if duel.pick.len() > 1 {
            let note = if sign(likeliest).0 {
                "its first test is slower alone too"
            } else {
                "none of its tests proved slower alone"
            };
            row.note = Some(note.into());
        }
        row
    }
}

fn warnings(report: &Report) -> Vec<String> {
    let Comparison { threshold, benchmarks, .. } = &report.comparison;
    let mut warnings = Vec::new();
    if benchmarks.iter().all(|row: &Row| row.verdict == Verdict::New) {
        warnings.push("nothing was measured: no usable test runs the changed code on both sides".to_owned());
    }
    if !report.unmeasured.is_empty() {
        let count = progress::counted(report.unmeasured.len(), "benchmark");
        warnings.push(format!("the budget left {count} unmeasured. Raise --budget to measure more"));
    }
    if report.resolution.is_some_and(|resolution| resolution > 2.0 * threshold) {
        warnings.push("the times were too noisy to show slowdowns near the threshold".to_owned());
    }
    warnings
}
