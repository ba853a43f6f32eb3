//! Builds both sides of a check, and then makes a plan or compiles one that was saved.

use super::reproduce::ReproduceCommand;
use super::stale_accepts;
use crate::jvm::build::{self, Workspace};
use crate::jvm::classes::ClassIndex;
use crate::jvm::codegen::generated::GeneratedSources;
use crate::jvm::project::Project;
use crate::jvm::trace::{self, TraceInputs, read_files};
use crate::pipeline::change::{self, Change, Revision};
use crate::pipeline::checking::compile;
use crate::pipeline::checking::plan::CheckPlan;
use crate::pipeline::checking::planning::{self, PlanningInputs};
use crate::pipeline::shards::{CompiledWork, PlanInputs, Planner};
use crate::pipeline::test_filter::TestFilter;
use crate::settings::{CheckOptions, ShardSettings};
use crate::system::{errors, files};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

/// Holds the built head, and makes and compiles plans for it.
pub struct CheckPlanner<'a> {
    workspace: &'a Workspace,
    options: &'a CheckOptions,
    reproduce: ReproduceCommand<'a>,
    /// This is true if a plan goes into a file, for shards.
    saves_plan: bool,
    start: Instant,
    project: Project,
    classes: ClassIndex,
    /// The change is known once the base is built.
    change: Option<Change>,
}

impl<'a> CheckPlanner<'a> {
    /// Builds the head, and meanwhile the base if it can. A saved plan names its own base, which is built later.
    pub fn new(
        workspace: &'a Workspace,
        options: &'a CheckOptions,
        shards: &ShardSettings,
        reproduce: ReproduceCommand<'a>,
    ) -> Result<CheckPlanner<'a>> {
        let start = Instant::now();
        // A wrong base is refused before the build.
        let base =
            (!shards.follows_named_plan()).then(|| Revision::merge_base(workspace, options.check.base.as_deref()));
        let build_head = || Ok(build::load(workspace)?.project);
        let project = match base.transpose()?.filter(|_| options.trace.jobs() > 1) {
            Some(base) => change::while_building_base(workspace, &base, build_head)?,
            None => build_head()?,
        };
        change::refuse_a_project_without_modules(&project)?;
        let (classes, saves_plan) = (ClassIndex::read(&project)?, shards.are_given());
        Ok(CheckPlanner { workspace, options, reproduce, saves_plan, start, project, classes, change: None })
    }

    fn base_revision(&self) -> Result<Revision> {
        Revision::merge_base(self.workspace, self.options.check.base.as_deref())
    }

    /// Gives a checksum of the class paths and of the files that tests read. This reads every jar.
    fn environment_checksum(&self) -> Option<String> {
        let class_paths = trace::checksum_of_class_paths(&self.project).ok()?;
        Some(format!("{:016x}", files::checksum((class_paths, read_files::checksum_of_all(&self.workspace.out)))))
    }

    /// Gives the summary for a check that finds no change.
    fn no_change_summary(&self, base: &Revision, change: &Change) -> String {
        let mut test_folders =
            self.project.modules.iter().flat_map(|module| module.test_sources.iter().chain(&module.benchmark_sources));
        let cause = if base.is_head && change.files.is_empty() {
            format!(
                "no code changed, since the base is HEAD itself and nothing is uncommitted. To check the last commit, run `{}`",
                self.reproduce.command_line("HEAD~1", &[], None)
            )
        } else if test_folders.any(|folder| change.files.iter().any(|file| file.starts_with(folder))) {
            format!("no production code changed since {}", base.short())
        } else {
            format!("no code changed since {}", base.short())
        };
        format!("Nothing was measured: {cause}")
    }

    fn refuse_other_libraries(&self, plan: &CheckPlan) -> Result<()> {
        let Some(planned) = &plan.libraries else { return Ok(()) };
        match planned.symmetric_difference(&self.project.library_names()).next() {
            None => Ok(()),
            Some(jar) => Err(errors::wrong_input(
                format!("the plan was made for other dependencies: only one of the two has {jar}"),
                "Check out the same commit, or make a new plan with --shards.",
            )),
        }
    }
}

impl Planner for CheckPlanner<'_> {
    type Work = CheckPlan;

    fn inputs(&self) -> Result<PlanInputs> {
        PlanInputs::new(&self.classes, self.options)
    }

    fn still_holds(&self, plan: &CheckPlan) -> bool {
        self.base_revision().is_ok_and(|base| base.commit == plan.change.base)
            && plan.environment_checksum == self.environment_checksum()
    }

    fn plan(&mut self) -> Result<(CheckPlan, GeneratedSources)> {
        let (workspace, options, project, classes) = (self.workspace, self.options, &self.project, &self.classes);
        let base = self.base_revision()?;
        let test_filter = TestFilter::new(classes, &options.test_filter, &options.trace)?;
        let change = Change::since(&base, workspace, project, classes)?;
        let (verdicts, warnings) = stale_accepts::remove(&options.verdicts, workspace, &base, &change)?;
        let building = self.start.elapsed().as_secs_f64();
        let (out, settings) = (&workspace.out, &options.trace);
        let inputs = PlanningInputs {
            options,
            head: TraceInputs { out, project, index: classes, settings, wanted: &test_filter.chosen },
            test_filter: &test_filter,
            change: &change,
            reproduce: &|tests, input| self.reproduce.command_line(&base.commit, tests, input),
        };
        let (mut plan, sources) = planning::plan(&inputs, &base, verdicts)?;
        (plan.seconds.building, plan.warnings) = (building, warnings);
        if plan.items.is_empty() {
            plan.no_change_summary = Some(self.no_change_summary(&base, &change));
        }
        // This comes after tracing, which finds the files that tests read.
        if self.saves_plan {
            plan.environment_checksum = self.environment_checksum();
        }
        self.change = Some(change);
        Ok((plan, sources))
    }

    fn compile(&mut self, plan: &CheckPlan, sources: &GeneratedSources, folder: Option<&Path>) -> Result<CompiledWork> {
        self.refuse_other_libraries(plan)?;
        let (workspace, project) = (self.workspace, &self.project);
        if self.change.is_none() && !sources.is_empty() {
            let base = Revision::merge_base(workspace, Some(&plan.change.base))?;
            self.change = Some(Change::since(&base, workspace, project, &self.classes)?);
        }
        let folder = folder.map_or(workspace.out.check_folder(), Into::into);
        let launches = match &self.change {
            Some(change) => {
                compile::compile_both_sides(&workspace.out, change, (project, &self.classes), plan, sources, &folder)?
            }
            None => BTreeMap::new(),
        };
        Ok(CompiledWork::new(project.clone(), launches))
    }
}
