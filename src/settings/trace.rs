//! Defines the settings that say how tests are traced.

use crate::domain::units::TimeSpan;
use crate::system::threads;
use clap::Args;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU16;
use std::time::Duration;

#[derive(Args, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Tracing")]
pub struct TraceSettings {
    /// How many invocations of one parameterised method are candidates [default: 20]
    #[arg(long, value_name = "N")]
    max_invocations: Option<NonZeroU16>,
    /// How many @Param combinations of one hand-written benchmark are candidates [default: 64]
    #[arg(long, value_name = "N")]
    max_cases: Option<NonZeroU16>,
    /// A test that takes longer than this is too slow [default: 100ms]
    #[arg(long, value_name = "TIME")]
    max_test_time: Option<TimeSpan>,
    /// A test or class fixture that takes longer than this hangs [default: 30s]
    #[arg(long, value_name = "TIME")]
    test_timeout: Option<TimeSpan>,
    /// How many JVMs to run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroU16>,
    /// Ignore the stored trace
    #[arg(long)]
    pub retrace: bool,
    #[arg(skip)]
    pub feature: Vec<CustomFeature>,
}

/// Holds a `[[feature]]` of `jmhmin.toml`, which counts the calls of the methods that a pattern names.
#[derive(Clone, Default, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct CustomFeature {
    pub name: String,
    pub method: String,
}

impl TraceSettings {
    pub fn max_invocations(&self) -> u16 {
        self.max_invocations.map_or(20, NonZeroU16::get)
    }

    pub fn max_cases(&self) -> u16 {
        self.max_cases.map_or(64, NonZeroU16::get)
    }

    pub fn max_test_time(&self) -> Duration {
        self.max_test_time.map_or(Duration::from_millis(100), |span| span.0)
    }

    pub fn test_timeout(&self) -> Duration {
        self.test_timeout.map_or(Duration::from_secs(30), |span| span.0)
    }

    /// Gives the same settings with one JVM fewer, unless there is only one.
    pub fn leaving_a_core(&self) -> TraceSettings {
        TraceSettings { jobs: NonZeroU16::new((self.jobs() - 1).clamp(1, u16::MAX.into()) as u16), ..self.clone() }
    }

    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(threads::cores, |jobs| jobs.get().into())
    }
}
