//! Settings. Each is a flag and a key in `jmhmin.toml`; the flag wins, and defaults live here.

pub mod cargo;
mod contest;
mod evaluate;
mod file;
mod redundant;
mod shards;
mod units;
mod verdicts;

pub use contest::{ContestSettings, Generator, Limits, ListSettings, Preset, SampleSettings};
pub use evaluate::{Amount, Design, EvaluateSettings, Operator, Sites, Weight};
pub use file::{Layer, NAME as SETTINGS_FILE, SettingsFile};
pub use redundant::RedundantSettings;
pub use shards::{Shard, ShardSettings, SlurmSettings};
pub use verdicts::{Accepted, CheckSettings, CompareSettings, Rule, VerdictSettings};

use crate::fault;
use crate::select::{Limit, Strategy};
use anyhow::Result;
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;
use std::time::Duration;
use units::{BundleSize, Share, Span, Weights};

/// How many benchmarks are picked at most, unless a limit is given.
const COUNT: usize = 50;

/// How many tests a bundle of `sensitivity` calls at most, unless that is given.
const BUNDLE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum BuildTool {
    Maven,
    Gradle,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// JUnit tests, from which benchmarks are generated
    Tests,
    /// The project's own @Benchmark methods
    Benchmarks,
    All,
}

pub const BUILD_HEADING: &str = "The build";

#[derive(Args, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = BUILD_HEADING)]
pub struct BuildSettings {
    /// The build tool to use, where a project has both
    #[arg(long)]
    pub tool: Option<BuildTool>,
    /// Read pom.xml or build.gradle without running the build
    #[arg(long)]
    pub no_build: bool,
    /// Use mvn or gradle from the PATH, even if the project has a wrapper
    #[arg(long)]
    pub no_wrapper: bool,
    /// Run the build tool offline
    #[arg(long, short)]
    pub offline: bool,
    /// Maven profiles to activate
    #[arg(long, short = 'P', value_name = "ID", value_delimiter = ',')]
    pub profile: Vec<String>,
    /// Maven's settings.xml
    #[arg(long, short, value_name = "FILE", value_parser = absolute)]
    pub settings: Option<PathBuf>,
    /// Any other argument for the build tool; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    pub build_arg: Vec<String>,
    /// The JDK that runs the build [default: JAVA_HOME, then the PATH]
    #[arg(long, value_name = "DIR", value_parser = absolute)]
    pub jdk: Option<PathBuf>,
    /// Take ASM, JMH and the JUnit launcher from this folder instead of a repository
    #[arg(long, value_name = "DIR", value_parser = absolute)]
    pub jars: Option<PathBuf>,
    /// Add the tests in this folder of sources, such as generated ones, to the project's own; may be repeated
    #[arg(long, value_name = "DIR", value_parser = absolute)]
    pub extra_tests: Vec<PathBuf>,
}

#[derive(Args, Default, Serialize, Deserialize)]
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
    max_test_time: Option<Span>,
    /// A test or class fixture that takes longer than this hangs [default: 30s]
    #[arg(long, value_name = "TIME")]
    test_timeout: Option<Span>,
    /// How many JVMs to run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroU16>,
    /// Ignore the stored trace
    #[arg(long)]
    pub retrace: bool,
    #[arg(skip)]
    pub feature: Vec<OwnFeature>,
}

/// A `[[feature]]` of `jmhmin.toml`: the calls of the methods that a pattern names.
#[derive(Clone, Default, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct OwnFeature {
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

    /// All that can change a test's trace.
    pub fn limits(&self) -> (u16, u16, Duration, Duration, &[OwnFeature]) {
        (self.max_invocations(), self.max_cases(), self.max_test_time(), self.test_timeout(), &self.feature)
    }

    pub fn jobs(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.jobs.map_or_else(cores, |jobs| jobs.get().into())
    }
}

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Selection")]
pub struct SizeSettings {
    /// The most benchmarks to pick [default: 50]
    #[arg(long, value_name = "N", group = "limit")]
    count: Option<NonZeroU32>,
    /// Pick as many as run in this time, such as 10m
    #[arg(long, value_name = "TIME", group = "limit")]
    budget: Option<Span>,
    /// Pick until this share of the reachable methods is watched, such as 90%
    #[arg(long, value_name = "SHARE", group = "limit")]
    cover: Option<Share>,
    /// The most tests that one benchmark calls [default: 10 for sensitivity, else 1]
    #[arg(long, value_name = "N")]
    bundle: Option<BundleSize>,
}

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Selection")]
pub struct SelectSettings {
    /// How to pick [default: sensitivity]
    #[arg(long)]
    pub strategy: Option<Strategy>,
    /// Pick for the methods that changed since this Git revision, uncommitted edits included
    #[arg(long, value_name = "REV", conflicts_with = "keep")]
    pub since: Option<String>,
    /// Count hand-written benchmarks at their own JMH settings, not at the short ones
    #[arg(long)]
    pub annotated: bool,
    /// The seed for random picks [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Hold the selection in this file steady, and create or update it
    #[arg(long, value_name = "FILE", value_parser = absolute)]
    pub keep: Option<PathBuf>,
    /// Measure the picks briefly, replace the unstable ones, and state the slowdown that each can detect
    #[arg(long)]
    pub screen: bool,
    /// Also write the report of `jmhmin features`
    #[arg(long)]
    pub features: bool,
}

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Static metrics")]
pub struct MetricSettings {
    /// Let a virtual call reach every override, not only its declared target
    #[arg(long)]
    pub overrides: bool,
    /// The weights of loc, loops and cyclomatic in `combined` [default: 1,1,1]
    #[arg(long, value_name = "A,B,C")]
    weights: Option<Weights>,
}

impl MetricSettings {
    pub fn weights(&self) -> [f64; 3] {
        self.weights.map_or([1.0; 3], |weights| weights.0)
    }
}

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Candidates")]
pub struct FilterSettings {
    /// Only the tests whose time and features fit, such as 'threads > 1 and time < 10ms'
    #[arg(long = "where", value_name = "EXPR")]
    #[serde(rename = "where")]
    pub condition: Option<String>,
}

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Candidates")]
pub struct ScreenSettings {
    /// What to take [default: all, but tests for metrics and features]
    #[arg(long)]
    pub from: Option<Origin>,
    /// Also pick tests that use other threads, sleep, wait, open sockets, write files or start processes
    #[arg(long)]
    pub allow_noisy: bool,
    /// Watch only the code in this package and below; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub package: Vec<String>,
    /// Pick only from these tests: Class or Class#method, with * as a wildcard; may be repeated
    #[arg(long, value_name = "PATTERN")]
    pub test: Vec<String>,
    /// Never pick these tests; may be repeated
    #[arg(long, value_name = "PATTERN")]
    pub exclude_test: Vec<String>,
}

impl ScreenSettings {
    pub fn packages(&self) -> impl Iterator<Item = &str> {
        self.package.iter().map(|package| package.trim_end_matches(['.', '*']))
    }

    /// Of a class or a method.
    pub fn has_package_of(&self, name: &str) -> bool {
        self.package.is_empty() || self.packages().any(|package| is_in_package(name, package))
    }
}

pub fn is_in_package(name: &str, package: &str) -> bool {
    name.strip_prefix(package).is_some_and(|rest| rest.starts_with('.'))
}

impl SizeSettings {
    pub fn bundle(&self, strategy: Strategy) -> usize {
        self.bundle.map_or(if strategy == Strategy::Sensitivity { BUNDLE } else { 1 }, |size| size.0)
    }

    pub fn limit(&self) -> Result<Limit> {
        match (self.count, self.budget, self.cover) {
            (count, None, None) => Ok(Limit::Count(count.map_or(COUNT, |count| count.get() as usize))),
            (None, Some(budget), None) => Ok(Limit::Budget(budget.0.as_secs_f64())),
            (None, None, Some(cover)) => Ok(Limit::Cover(cover.0)),
            _ => Err(fault::wrong_input("more than one of `count`, `budget` and `cover` is set", "Keep one of them.")),
        }
    }
}

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Short JMH settings")]
pub struct JmhSettings {
    /// Forks for each benchmark [default: 3]
    #[arg(long, value_name = "N")]
    forks: Option<NonZeroU16>,
    /// Warm-up iterations in each fork [default: 4]
    #[arg(long, value_name = "N")]
    warmups: Option<u16>,
    /// Measured iterations in each fork [default: 3]
    #[arg(long, value_name = "N")]
    iterations: Option<NonZeroU16>,
    /// The length of an iteration [default: 500ms]
    #[arg(long, value_name = "TIME")]
    iteration_time: Option<Span>,
}

impl JmhSettings {
    pub fn schedule(&self) -> Schedule {
        Schedule {
            forks: self.forks.map_or(3, NonZeroU16::get),
            warmups: self.warmups.unwrap_or(4),
            iterations: self.iterations.map_or(3, NonZeroU16::get),
            iteration_ms: self.iteration_time.map_or(500, |span| span.0.as_millis() as u64),
        }
    }
}

/// All that shapes a suite, whichever strategy picks it.
#[derive(Args, Default)]
#[group(skip)]
pub struct SuiteSettings {
    #[command(flatten)]
    pub size: SizeSettings,
    #[command(flatten)]
    pub screen: ScreenSettings,
    #[command(flatten)]
    pub filter: FilterSettings,
    #[command(flatten)]
    pub metrics: MetricSettings,
    #[command(flatten)]
    pub trace: TraceSettings,
    #[command(flatten)]
    pub jmh: JmhSettings,
}

impl SuiteSettings {
    /// These flags, with the file's values where none was given.
    pub fn over(&self, file: &SettingsFile) -> Result<SuiteSettings> {
        Ok(SuiteSettings {
            size: file.under(&self.size)?,
            screen: file.under(&self.screen)?,
            filter: file.under(&self.filter)?,
            metrics: file.under(&self.metrics)?,
            trace: file.under(&self.trace)?,
            jmh: file.under(&self.jmh)?,
        })
    }
}

/// How long JMH spends on one benchmark.
#[derive(Clone, Copy, Hash, Serialize, Deserialize)]
pub struct Schedule {
    pub forks: u16,
    pub warmups: u16,
    pub iterations: u16,
    pub iteration_ms: u64,
}

impl Schedule {
    pub const QUICK: Schedule = Schedule { forks: 1, warmups: 2, iterations: 3, iteration_ms: 200 };

    /// An allowance for starting and stopping one JVM: JMH's own, or a fork.
    pub const JVM_SECONDS: f64 = 0.35;

    /// A bundle has more code to compile, and runs each part of it less often.
    pub fn for_tests(self, tests: usize) -> Schedule {
        Schedule { warmups: self.warmups.saturating_mul(if tests > 1 { 2 } else { 1 }), ..self }
    }

    pub fn fork_seconds(&self) -> f64 {
        (f64::from(self.warmups) + f64::from(self.iterations)) * self.iteration_ms as f64 / 1000.0
    }

    pub fn seconds(&self) -> f64 {
        f64::from(self.forks) * (self.fork_seconds() + Self::JVM_SECONDS) + Self::JVM_SECONDS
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

pub fn absolute(path: &str) -> std::io::Result<PathBuf> {
    std::path::absolute(path)
}
