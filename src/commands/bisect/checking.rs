//! Checks the change between two built commits.

use crate::domain::growth::GrownInput;
use crate::pipeline::change::Snapshot;
use crate::pipeline::checking::planning::{self, PlanningInputs};
use crate::pipeline::checking::{compile, reproduce};
use crate::pipeline::shards::{CompiledWork, PlannedWork};
use crate::pipeline::test_filter::TestFilter;
use crate::pipeline::verdicts::check_report::CheckReport;
use crate::settings::CheckOptions;
use anyhow::Result;

/// Runs the tests of the commit `tests` on the production code of the two others, and judges them as `check` does.
pub fn check_between(
    base: &Snapshot,
    head: &Snapshot,
    tests: &Snapshot,
    options: &CheckOptions,
) -> Result<CheckReport> {
    let combined = (head.revision.commit != tests.revision.commit).then(|| head.with_tests_of(tests)).transpose()?;
    let index = combined.as_ref().map_or(&head.index, |combined| &combined.index);
    let test_filter = TestFilter::for_any_commit(index, &options.test_filter, &options.trace)?;
    let inputs = match &combined {
        Some(combined) => combined.trace_inputs(&options.trace, &test_filter.chosen),
        None => head.trace_inputs(&options.trace, &test_filter.chosen),
    };
    let (out, project) = (inputs.out, inputs.project);
    let change = head.change_since(base, project, index)?;
    let reproduce = |tests: &[&str], input: Option<&GrownInput>| {
        format!("jmhmin check {}", reproduce::shell_line(&reproduce::flags(&base.revision.commit, tests, input)))
    };
    let inputs =
        PlanningInputs { options, head: inputs, test_filter: &test_filter, change: &change, reproduce: &reproduce };
    let (plan, sources) = planning::plan(&inputs, &base.revision, options.verdicts.clone())?;
    let launches = compile::compile_both_sides(out, &change, (project, index), &plan, &sources, &out.check_folder())?;
    let all = Vec::from_iter(0..plan.benchmarks.len());
    plan.report(vec![plan.measure(out, &CompiledWork::new(project.clone(), launches), &all)?], true)
}
