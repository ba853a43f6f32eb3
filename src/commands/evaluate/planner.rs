//! Plans an evaluation: it draws the mutants, traces the tests and picks the suites.

use super::mutant;
use super::plan::EvaluationPlan;
use super::reach::MutantReach;
use super::suites::{Suites, UserSuite};
use crate::domain::units::ErrorFactor;
use crate::jvm::build::{self, Workspace};
use crate::jvm::classes::ClassIndex;
use crate::jvm::codegen::generated::GeneratedSources;
use crate::jvm::package;
use crate::jvm::project::Project;
use crate::pipeline::candidates::{CandidatePool, PickRules};
use crate::pipeline::features::where_condition::WhereCondition;
use crate::pipeline::shards::{CompiledWork, PlanInputs, Planner};
use crate::pipeline::test_filter::TestFilter;
use crate::settings::EvaluateOptions;
use crate::system::files;
use anyhow::Result;
use std::path::Path;

pub struct EvaluatePlanner<'a> {
    workspace: &'a Workspace,
    options: &'a EvaluateOptions,
    user_suites: Vec<UserSuite>,
    filter: WhereCondition,
    rules: PickRules,
    project: Project,
    index: ClassIndex,
}

impl<'a> EvaluatePlanner<'a> {
    /// Builds the project. Wrong settings are refused before the build.
    pub fn new(workspace: &'a Workspace, options: &'a EvaluateOptions) -> Result<EvaluatePlanner<'a>> {
        let EvaluateOptions { evaluate: settings, compare, suite } = options;
        settings.mutant_sizes()?;
        let (user_suites, filter) =
            (UserSuite::from_options(options)?, WhereCondition::new(&suite.filter, &suite.trace)?);
        let (limit, seed, schedules) = (suite.size.limit()?, settings.seed.unwrap_or(0), suite.jmh.schedules());
        if !settings.predict {
            compare.rule.unwrap_or_default().require_enough_iterations(schedules.single)?;
        }
        let rules = PickRules { strategy: Default::default(), limit, bundle: 1, seed, schedules, annotated: false };
        let project = build::load(workspace)?.project;
        Ok(EvaluatePlanner {
            workspace,
            options,
            user_suites,
            filter,
            rules,
            index: ClassIndex::read(&project)?,
            project,
        })
    }
}

impl Planner for EvaluatePlanner<'_> {
    type Work = EvaluationPlan;

    fn inputs(&self) -> Result<PlanInputs> {
        let mut inputs = PlanInputs::new(&self.index, self.options)?;
        // It only discards earlier measurements, so a shard may have it though its plan did not.
        inputs.settings.shift_remove("remeasure");
        if let Some(file) = &self.options.evaluate.selection {
            inputs.settings["selection"] = format!("{:016x}", files::checksum(files::read_text(file)?)).into();
        }
        Ok(inputs)
    }

    fn plan(&mut self) -> Result<(EvaluationPlan, GeneratedSources)> {
        let EvaluatePlanner { workspace, options, ref project, ref index, rules, .. } = *self;
        let mut settings = options.evaluate.clone();
        let test_filter = TestFilter::new(index, &options.suite.test_filter, &options.suite.trace)?;
        let mut draw = mutant::draw(
            &mutant::sites(project, index, &test_filter, &settings)?,
            &settings.mutant_sizes()?,
            &settings,
        );
        for mutant in &mut draw.mutants {
            mutant.site.file = mutant.site.file.take().map(|file| project.source_file(file.as_ref()).unwrap_or(file));
        }
        let mut trace = test_filter.trace_candidates(&workspace.out, project, &options.suite.trace)?;
        trace.tests.retain(|test| self.filter.accepts(test));
        let mut pool = CandidatePool::new(project, &test_filter, rules, &trace);
        if pool.usable().is_empty() {
            return Err(pool.nothing_usable());
        }
        pool.check_budget()?;
        let mutated = draw.mutants.iter().map(|mutant| (mutant.site.number, &mutant.site.method)).collect();
        let suites = Suites::pick_all(&workspace.out, &mut pool, options, &self.user_suites, &mutated)?;
        let sources = if settings.predict { GeneratedSources::new() } else { suites.sources(&pool)? };
        let reach = MutantReach::together(&pool, &pool.usable(), &mutated);
        (settings.selection, settings.remeasure) = (None, false);
        let (rule, error_factor) =
            (options.compare.rule.unwrap_or_default(), ErrorFactor(options.compare.error_factor()));
        Ok((
            EvaluationPlan { settings, rule, error_factor, schedule: rules.schedules.single, draw, suites, reach },
            sources,
        ))
    }

    fn compile(
        &mut self,
        _: &EvaluationPlan,
        sources: &GeneratedSources,
        apart: Option<&Path>,
    ) -> Result<CompiledWork> {
        if self.options.evaluate.remeasure {
            files::remove(&self.workspace.out.mutant_measurements())?;
        }
        let folder = apart.map_or(self.workspace.out.evaluated_suites(), Into::into);
        let launches = package::package_in_folder(&self.workspace.out, &self.project, &folder, sources)?;
        Ok(CompiledWork::new(self.project.clone(), launches))
    }
}
