//! `evaluate`: injects slowdowns into bytecode, and scores suites by how many of them they catch.

mod field;
mod hunt;
mod inject;
mod lab;
mod mutant;
mod reach;
pub mod report;
mod score;

pub use mutant::Mutant;

use crate::classes::Index;
use crate::features::filter::Filter;
use crate::settings::{CompareSettings, EvaluateSettings, SuiteSettings};
use crate::suite::pool::{Goal, Pool};
use crate::suite::screen::Screen;
use crate::suite::{self, package};
use crate::workspace::Workspace;
use crate::{project, run};
use anyhow::Result;
use field::{Brought, Field};
use hunt::{Findings, Hunt};
use lab::Lab;
use reach::Reach;
use report::Evaluation;
use score::Scorer;
use std::path::PathBuf;

/// All the settings of an evaluation.
#[derive(clap::Args)]
#[group(skip)]
pub struct Request {
    #[command(flatten)]
    pub evaluate: EvaluateSettings,
    #[command(flatten)]
    compare: CompareSettings,
    #[command(flatten)]
    suite: SuiteSettings,
}

impl Request {
    /// What the flags leave open comes from the settings file and the preset.
    pub fn complete(&self, workspace: &Workspace) -> Result<Request> {
        let preset = workspace.file.for_command("evaluate", "")?.under(&self.evaluate)?.preset;
        let file = workspace.file.for_command("evaluate", preset.map_or("", |preset| preset.settings()))?;
        Ok(Request {
            evaluate: file.under(&self.evaluate)?,
            compare: file.under(&self.compare)?,
            suite: self.suite.over(&file)?,
        })
    }
}

pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.out.join("evaluate")
}

pub fn evaluate(workspace: &Workspace, request: &Request) -> Result<Evaluation> {
    let (settings, rule, schedule) =
        (&request.evaluate, request.compare.rule.unwrap_or_default(), request.suite.jmh.schedule());
    let (amounts, brought) = (settings.amounts()?, Brought::all(request)?);
    let (filter, limit, seed) = (
        Filter::new(&request.suite.filter, &request.suite.trace)?,
        request.suite.size.limit()?,
        settings.seed.unwrap_or(0),
    );
    if !settings.predict {
        rule.check(schedule)?;
    }
    let project = project::load(workspace)?.project;
    let index = Index::read(&project)?;
    let screen = Screen::new(&index, &request.suite.screen, &request.suite.trace)?;
    let mut draw = mutant::draw(&mutant::sites(&project, &index, &screen, settings)?, &amounts, settings);
    for mutant in &mut draw.mutants {
        mutant.site.file = mutant.site.file.take().map(|file| project.source_file(file.as_ref()).unwrap_or(file));
    }
    let mut trace = screen.trace(workspace, &project, &index, &request.suite.trace)?;
    trace.tests.retain(|test| filter.takes(test));
    let goal = Goal { strategy: Default::default(), limit, bundle: 1, seed, schedule, annotated: false };
    let mut pool = Pool::new(&project, &screen, goal, &trace);
    if pool.usable.is_empty() {
        return Err(suite::nothing_usable(&pool, &request.suite.screen));
    }
    pool.check_budget()?;
    let field = Field::gather(workspace, &index, &mut pool, request, &brought)?;

    let hunt = Hunt { field: &field, draw: &draw, settings, rule };
    let findings = if settings.predict {
        let limits = |bench: usize| Some((field.benches[bench].reach.traced_nanos, settings.threshold()));
        Findings {
            detections: field.suites.iter().map(|suite| hunt.predict(suite, limits)).collect(),
            ..Default::default()
        }
    } else {
        let launches = package::apart(workspace, &project, &folder(workspace).join("suites"), &field.parts(&pool)?)?;
        let _alone = run::wait_for_the_machine()?;
        hunt.measure(&mut Lab::open(workspace, &project, settings, launches))?
    };
    let reach = Reach::of(pool.usable.iter().map(|member| pool.members[*member]));
    let (suites, comparison) = Scorer { hunt: &hunt, amounts: &amounts, reach: &reach, findings: &findings }.rows();
    Ok(Evaluation {
        format: 1,
        measured: !settings.predict,
        design: settings.design.unwrap_or_default(),
        operator: settings.operator.unwrap_or_default(),
        sites: settings.sites.unwrap_or_default(),
        drawn_from: draw.sites,
        seed,
        rule,
        threshold: settings.threshold(),
        jmh: schedule,
        per_benchmark: settings.predict || hunt.is_thorough(),
        seconds: findings.seconds.round(),
        suites,
        comparison,
        controls: (!settings.predict).then_some(findings.controls),
        failures: findings.failures,
    })
}
