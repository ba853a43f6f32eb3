//! Measures a plan's benchmarks in pairs of forks, with one fork for each side.
//!
//! [`budget`] chooses the benchmark for the next pair, a [`Measurer`] runs that pair, and a [`PairedRun`] collects one
//! benchmark's pairs until they give a verdict.

mod benchmark_pair;
pub mod budget;
#[cfg(feature = "fake-measurer")]
mod fake_measurer;
mod jmh_measurer;
pub mod measurer;
mod method_pair;
mod paired_run;
mod pinning;
mod recording;
mod turns;
mod warm_up;

pub use benchmark_pair::BenchmarkPair;
pub use paired_run::FIRST_WARM_UP;

use super::plan::{CheckPlan, CheckResults};
use crate::domain::comparison::Verdict;
use crate::jvm::jmh;
use crate::pipeline::shards::CompiledWork;
use crate::settings::OutputFolder;
use crate::system::files;
use crate::system::progress::{self, Progress};
use crate::system::text::{counted, rough_duration};
use anyhow::Result;
use jmh_measurer::JmhMeasurer;
use measurer::Measurer;
use paired_run::PairedRun;

/// Measures the benchmarks with these indexes, once no other jmhmin is measuring on this machine.
pub fn measure(
    plan: &CheckPlan,
    out: &OutputFolder,
    compiled: &CompiledWork,
    indexes: &[usize],
) -> Result<CheckResults> {
    let picks = plan.picks().filter(|(index, _)| indexes.contains(index)).count();
    if picks == 0 {
        return Ok(CheckResults::default());
    }
    let _machine_lock = jmh::wait_for_the_machine()?;
    let budget = rough_duration(plan.check.budget().as_secs_f64());
    let task = format!("Measuring {}, with a budget of {budget}", counted(picks, "benchmark"));
    let progress = Progress::new(&task, picks);
    #[cfg(feature = "fake-measurer")]
    if let Some(mut fake) = fake_measurer::FakeMeasurer::if_requested(out, compiled, &plan.benchmarks, &progress) {
        return measure_with(plan, &mut fake, indexes, &progress);
    }
    let mut measurer = JmhMeasurer::new(out, compiled, &plan.benchmarks, plan.check.seed.unwrap_or(0), &progress);
    measure_with(plan, &mut measurer, indexes, &progress)
}

/// Records the benchmarks that have regressed with JFR.
pub fn record_regressions(
    plan: &CheckPlan,
    out: &OutputFolder,
    compiled: &CompiledWork,
    results: &mut CheckResults,
) -> Result<()> {
    for (index, result) in results.benchmarks.iter_mut().filter(|(_, one)| one.row.verdict == Verdict::Regressed) {
        progress::say(format!("Recording {} with JFR", result.row.label()));
        let _machine_lock = jmh::wait_for_the_machine()?;
        recording::record(out, compiled, &plan.benchmarks[*index], *index)?;
        result.row.profile_folder = Some(files::relative(&out.check_profiles(*index), &std::env::current_dir()?));
    }
    Ok(())
}

/// Spends the plan's budget on the benchmarks with these indexes. All times come from the measurer.
pub fn measure_with(
    plan: &CheckPlan,
    measurer: &mut impl Measurer,
    indexes: &[usize],
    progress: &Progress,
) -> Result<CheckResults> {
    // False alarms are limited over the picks of all shards together.
    let start = |&index: &usize| {
        let threshold = plan.benchmarks[index].threshold.unwrap_or(plan.verdicts.threshold());
        let mut run = PairedRun::new(index, &plan.benchmarks[index], threshold, plan.picks().count());
        run.has_set_budget = plan.check.has_set_budget();
        run
    };
    let mut runs: Vec<_> = indexes.iter().map(start).collect();
    budget::spend(plan, &mut runs, measurer, progress)?;
    let benchmarks = runs.iter().map(|run| (run.index, run.result())).collect();
    Ok(CheckResults { benchmarks, seconds: measurer.seconds_spent() })
}
