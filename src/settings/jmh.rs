//! Defines the settings that say how long JMH measures, and those of `jmhmin run`.

use super::absolute;
use crate::domain::schedule::{Schedule, Schedules};
use crate::domain::units::TimeSpan;
use clap::Args;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU16;
use std::path::PathBuf;

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Short JMH settings")]
pub struct JmhSettings {
    /// Forks for each benchmark [default: 3, and 6 for a large bundle]
    #[arg(long, value_name = "N")]
    forks: Option<NonZeroU16>,
    /// Warm-up iterations in each fork [default: 4, and 5 for a large bundle]
    #[arg(long, value_name = "N")]
    warmups: Option<u16>,
    /// Measured iterations in each fork [default: 3]
    #[arg(long, value_name = "N")]
    iterations: Option<NonZeroU16>,
    /// The length of an iteration [default: 500ms, and 100ms for a large bundle]
    #[arg(long, value_name = "TIME")]
    iteration_time: Option<TimeSpan>,
}

impl JmhSettings {
    pub fn schedules(&self) -> Schedules {
        let single = Schedule { forks: 3, warmups: 4, iterations: 3, iteration_ms: 500 };
        // Only the quick compiler has to warm up, and the time is better spent on forks.
        let large_bundle = Schedule { forks: 6, warmups: 5, iteration_ms: 100, ..single };
        Schedules { single: self.applied_to(single), large_bundle: Some(self.applied_to(large_bundle)) }
    }

    fn applied_to(&self, default: Schedule) -> Schedule {
        Schedule {
            forks: self.forks.map_or(default.forks, NonZeroU16::get),
            warmups: self.warmups.unwrap_or(default.warmups),
            iterations: self.iterations.map_or(default.iterations, NonZeroU16::get),
            iteration_ms: self.iteration_time.map_or(default.iteration_ms, |span| span.0.as_millis() as u64),
        }
    }
}

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Measuring")]
pub struct RunSettings {
    /// Where to write JMH's JSON [default: results.json in the output folder]
    #[arg(long, value_name = "FILE", value_parser = absolute)]
    pub results: Option<PathBuf>,
    /// One fork and one second for each benchmark: enough to see that all of them work
    #[arg(long)]
    pub quick: bool,
    /// Run hand-written benchmarks at their own JMH settings, not at the short ones
    #[arg(long, conflicts_with = "quick")]
    pub annotated: bool,
}
