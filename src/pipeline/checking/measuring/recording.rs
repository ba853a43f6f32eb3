//! Runs one more fork of each side of a regression under Java Flight Recorder, for `--profile`. The forks that give the
//! verdict are not recorded, since that would change their times.

use crate::domain::cost::Metric;
use crate::domain::side::Side;
use crate::jvm::flight_recorder::Recording;
use crate::jvm::jmh::{self, Launch};
use crate::jvm::method_timer::MethodTimer;
use crate::pipeline::checking::plan::{self, MethodTiming, PlannedBenchmark};
use crate::pipeline::shards::CompiledWork;
use crate::settings::OutputFolder;
use crate::system::errors;
use crate::system::progress::{self, Progress};
use anyhow::Result;
use std::time::Duration;

/// A recorded fork runs the benchmark for this long.
const LENGTH: Duration = Duration::from_secs(3);

/// A single call of a slow test may take much longer than that.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// Records the benchmark with this index into its folder of profiles. The verdict stands without a recording, so it only
/// warns of a side that gives none, as on a JDK without JFR.
pub fn record(out: &OutputFolder, compiled: &CompiledWork, planned: &PlannedBenchmark, index: usize) -> Result<()> {
    for (side, name) in [(Side::Base, "before.jfr"), (Side::Head, "after.jfr")] {
        let scratch = out.scratch()?;
        let recording = Recording::in_folder(scratch.path())?;
        let outcome = run_fork(out, compiled.launch(&plan::launch_name(side, index))?, planned, side, &recording);
        outcome.or_else(|error| if errors::is_caused_by_the_project(&error) { Ok(()) } else { Err(error) })?;
        if !recording.keep_as(&out.check_profiles(index).join(name))? {
            let (label, logs) = (planned.pair.benchmark.label(), out.logs());
            progress::warn(format!(
                "JFR gave no recording of {label} on the {side}. See the logs in {}",
                logs.display()
            ));
        }
    }
    Ok(())
}

fn run_fork(
    out: &OutputFolder,
    launch: &Launch,
    planned: &PlannedBenchmark,
    side: Side,
    recording: &Recording,
) -> Result<()> {
    let benchmark = planned.pair.benchmark_on(side);
    let Some(MethodTiming { metric, methods, grown_input, .. }) = &planned.method_timing else {
        let schedule = format!("-bm {} -f 1 -wf 0 -wi 0 -i 1 -r {}s", planned.pair.mode, LENGTH.as_secs());
        let options = Vec::from_iter(schedule.split(' ').map(String::from).chain(recording.jmh_options()));
        return jmh::measure(out, launch, benchmark, &options, || None, &Progress::hidden()).map(drop);
    };
    let launch = Launch { jvm_args: [&launch.jvm_args[..], &recording.jvm_arguments()].concat(), ..launch.clone() };
    let mut timer = MethodTimer::start(out, &launch, benchmark, &methods[side], *metric, grown_input.as_ref())?;
    timer.start_turn(if *metric == Metric::FirstCall { Duration::ZERO } else { LENGTH })?;
    if timer.await_turn(LONGEST_WAIT)?.is_ok() {
        recording.dump(&launch.module.jdk, timer.process_id(), &out.log("jfr"))?;
        timer.finish()?;
    }
    Ok(())
}
