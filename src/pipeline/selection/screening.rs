//! Measures the picks briefly for `--screen`, and replaces those whose forks disagree.

use crate::domain::benchmark::Noise;
use crate::domain::comparison::detector::{self, SlowdownDetector};
use crate::domain::comparison::{Criteria, Rule};
use crate::domain::measurement::Measurement;
use crate::domain::schedule::Schedule;
use crate::domain::selector::Pick;
use crate::jvm::build::Workspace;
use crate::jvm::codegen::generated;
use crate::jvm::jmh::{self, NoResult};
use crate::jvm::package;
use crate::jvm::timing;
use crate::jvm::trace::{self, RejectionReason};
use crate::pipeline::candidates::CandidatePool;
use crate::settings::{CompareOptions, Resolve};
use crate::system::progress::{self, Progress};
use crate::system::text::{counted, rough_duration};
use anyhow::Result;
use std::collections::BTreeMap;

/// Screening stops after this many rounds. On a machine where everything is unstable, it would never end.
const ROUNDS: usize = 4;

/// Gives the final picks, and the noise of each. `pick_again` is given the picks that stay.
pub fn screen<'a>(
    workspace: &Workspace,
    pool: &mut CandidatePool<'a>,
    mut picks: Vec<Pick>,
    mut pick_again: impl FnMut(&mut CandidatePool<'a>, &[Pick]) -> Result<Vec<Pick>>,
) -> Result<(Vec<Pick>, Vec<Option<Noise>>)> {
    let mut measured = BTreeMap::new();
    for round in 1..=ROUNDS {
        let due: Vec<_> = picks.iter().filter(|pick| !measured.contains_key(*pick)).cloned().collect();
        measured.extend(due.iter().cloned().zip(measure(workspace, pool, &due)?));
        let flaw = |pick: &Pick| match measured[pick].as_ref().map(detector::deviation) {
            Err(detail) => Some(RejectionReason::BenchmarkFails.because(format!("it gave no result in JMH:{detail}"))),
            Ok(deviation) => deviation.filter(|_| detector::is_noisy(deviation)).map(|deviation| {
                RejectionReason::Unstable
                    .because(format!("its forks differ by {:.0}%, in the better of two runs", 100.0 * deviation))
            }),
        };
        let (flawed, sound): (Vec<_>, Vec<_>) = picks.iter().cloned().partition(|pick| flaw(pick).is_some());
        if flawed.is_empty() {
            break;
        } else if round == ROUNDS {
            let count = counted(flawed.len(), "pick");
            progress::warn(format!("{count} did not run steadily, even after {ROUNDS} rounds. Try a quieter machine."));
        } else {
            progress::say(format!("Replacing {}", counted(flawed.len(), "unstable pick")));
            for (pick, rejection) in flawed.iter().filter_map(|pick| Some((pick, flaw(pick)?))) {
                pool.reject_or_unbundle(pick, pick, rejection);
            }
            picks = pick_again(pool, &sound)?;
        }
    }
    let baselines: Vec<_> = picks.iter().filter_map(|pick| measured[pick].as_ref().ok()).collect();
    let criteria =
        Criteria { rule: Rule::Forks, ..CompareOptions::default().resolve(&workspace.settings_file)?.criteria() };
    let suite_size = baselines.iter().flat_map(|baseline| baseline.with_members()).count().max(picks.len());
    let slowdown_detector = SlowdownDetector { criteria, suite_size, baselines: &baselines };
    let noise =
        picks.iter().map(|pick| measured[pick].as_ref().ok().map(|found| slowdown_detector.noise(found))).collect();
    Ok((picks, noise))
}

/// Gives each pick's measurement, or the reason why JMH gave none. A pick that looks unstable gets a second run, since
/// the machine may have been busy.
fn measure(workspace: &Workspace, pool: &CandidatePool, picks: &[Pick]) -> Result<Vec<Result<Measurement, String>>> {
    if picks.is_empty() {
        return Ok(Vec::new());
    }
    let scratch = workspace.out.scratch()?;
    let sources = generated::by_module(pool.project(), &pool.pick_sources(picks)?);
    let launches = package::package_in_folder(&workspace.out, pool.project(), scratch.path(), &sources)?;
    let brief = |pick: &Pick| {
        let full = pool.rules().schedules.for_tests(pick.len());
        // The warm-up lasts as long as in a full run, or code that is still being compiled would look unstable.
        let (warmups, iteration_ms) = (full.warmups.saturating_mul(2), full.iteration_ms.div_ceil(2));
        Schedule { forks: full.forks.max(3), warmups, iteration_ms, ..full }
    };
    let _alone = jmh::wait_for_the_machine()?;
    let seconds = picks.iter().map(|pick| brief(pick).seconds()).sum();
    let task = format!("Screening {}, for about {}", counted(picks.len(), "pick"), rough_duration(seconds));
    let progress = Progress::new(&task, picks.len());
    let measure = |pick: &Pick| {
        let benchmark = pool.benchmark(&workspace.out, pick);
        let launch = &launches[&benchmark.module];
        let how = (trace::jmh_mode(pool.listing(pick)), brief(pick));
        let run = || {
            anyhow::Ok(
                timing::measure_forks(&workspace.out, launch, &benchmark, how, None, &progress)?
                    .map(|times| times.measurement(usize::MAX))
                    .map_err(NoResult::detail),
            )
        };
        let deviation = |run: &Result<Measurement, String>| run.as_ref().ok().and_then(detector::deviation);
        let mut best = run()?;
        if detector::is_noisy(deviation(&best)) {
            let second = run()?;
            best = if deviation(&second) < deviation(&best) { second } else { best };
        }
        progress.step();
        Ok(best)
    };
    picks.iter().map(measure).collect()
}
