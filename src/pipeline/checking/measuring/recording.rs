//! Runs one more fork of each side of a regression under Java Flight Recorder, for `--profile`. The forks that give the
//! verdict are not recorded, since that would change their times.

use crate::domain::cost::Metric;
use crate::domain::side::Side;
use crate::jvm::flight_recorder::Recording;
use crate::jvm::jmh;
use crate::jvm::method_timer::MethodTimer;
use crate::pipeline::checking::plan::{self, MethodTiming, PlannedBenchmark};
use crate::pipeline::shards::CompiledWork;
use crate::settings::OutputFolder;
use crate::system::progress::{self, Progress};
use anyhow::Result;
use std::time::Duration;

/// A recorded fork runs the benchmark for this long.
const LENGTH: Duration = Duration::from_secs(3);

/// A single call of a slow test may take much longer than that.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// Records the benchmark with this index into its folder of profiles. It only warns of a side that gives no recording.
pub fn record(out: &OutputFolder, compiled: &CompiledWork, planned: &PlannedBenchmark, index: usize) -> Result<()> {
    for (side, name) in [(Side::Base, "before.jfr"), (Side::Head, "after.jfr")] {
        let (scratch, benchmark) = (out.scratch()?, planned.pair.benchmark_on(side));
        let recording = Recording::in_folder(scratch.path())?;
        let mut launch = compiled.launch(&plan::launch_name(side, index))?.clone();
        match &planned.method_timing {
            Some(MethodTiming { metric, methods, grown_input, .. }) => {
                launch.jvm_args.extend(recording.jvm_arguments());
                let mut timer =
                    MethodTimer::start(out, &launch, benchmark, &methods[side], *metric, grown_input.as_ref())?;
                timer.start_turn(if *metric == Metric::FirstCall { Duration::ZERO } else { LENGTH })?;
                if timer.await_turn(LONGEST_WAIT)?.is_ok() {
                    recording.dump(&launch.module.jdk, timer.process_id(), &out.log("jfr"))?;
                    timer.finish()?;
                }
            }
            None => {
                let schedule =
                    format!("-bm {} -f 1 -wf 0 -wi 2 -w 1s -i 1 -r {}s", planned.pair.mode, LENGTH.as_secs());
                let options = Vec::from_iter(schedule.split(' ').map(String::from).chain(recording.jmh_options()));
                let _ = jmh::measure(out, &launch, benchmark, &options, || None, &Progress::hidden())?;
            }
        }
        if !recording.keep_as(&out.check_profiles(index).join(name))? {
            let (label, logs) = (benchmark.label(), out.logs());
            progress::warn(format!(
                "JFR gave no recording of {label} on the {side}. See the logs in {}",
                logs.display()
            ));
        }
    }
    Ok(())
}
