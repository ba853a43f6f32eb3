//! Defines the settings that say what is picked, and from which candidates.

use super::absolute;
use crate::domain::selector::{Limit, MOST_TESTS_TIMED_AS_ONE, Strategy};
use crate::domain::units::{BundleSize, Share, TimeSpan, Weights};
use crate::system::errors;
use anyhow::Result;
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;
use std::path::PathBuf;

/// At most this many benchmarks are picked, unless a limit is given.
pub(super) const DEFAULT_COUNT: usize = 50;

/// A bundle of `sensitivity` calls at most this many tests, unless `--bundle` is given.
const DEFAULT_BUNDLE: usize = 50;

/// Says whether tests, hand-written benchmarks or both are candidates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum CandidateSource {
    /// Tests, from which benchmarks are generated
    Tests,
    /// The project's own @Benchmark methods
    Benchmarks,
    All,
}

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Selection")]
pub struct SizeSettings {
    /// The most benchmarks to pick [default: 50]
    #[arg(long, value_name = "N", group = "limit")]
    pub(super) count: Option<NonZeroU32>,
    /// Pick as many as run in this time, such as 10m
    #[arg(long, value_name = "TIME", group = "limit")]
    pub(super) budget: Option<TimeSpan>,
    /// Pick until this share of the reachable methods is watched, such as 90%
    #[arg(long, value_name = "SHARE", group = "limit")]
    pub(super) cover: Option<Share>,
    /// The most tests that one benchmark calls; above 10, each is timed by itself [default: 50 for sensitivity, else 1]
    #[arg(long, value_name = "N")]
    pub(super) bundle: Option<BundleSize>,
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
    /// Write the suite into this folder, as a Maven or Gradle module that builds and runs without jmhmin
    #[arg(long, value_name = "DIR", value_parser = absolute, conflicts_with = "since")]
    pub export: Option<PathBuf>,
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
pub struct WhereSettings {
    /// Only the tests whose time and features fit, such as 'threads > 1 and time < 10ms'
    #[arg(long = "where", value_name = "EXPR")]
    #[serde(rename = "where")]
    pub condition: Option<String>,
}

#[derive(Args, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Candidates")]
pub struct TestFilterSettings {
    /// Which kinds of candidates to take [default: all; tests for metrics and features]
    #[arg(long)]
    pub from: Option<CandidateSource>,
    /// Also pick tests that use other threads or sockets, sleep, wait, write files or start processes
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

impl TestFilterSettings {
    /// Lists the packages of `--package`, without any trailing `.*`.
    pub fn packages(&self) -> impl Iterator<Item = &str> {
        self.package.iter().map(|package| package.trim_end_matches(['.', '*']))
    }

    /// Tells whether `--package` admits the class or method with this name.
    pub fn has_package_of(&self, name: &str) -> bool {
        self.package.is_empty() || self.packages().any(|package| is_in_package(name, package))
    }
}

/// Tells whether a class or method is in this package, or in one below it.
pub fn is_in_package(name: &str, package: &str) -> bool {
    name.strip_prefix(package).is_some_and(|rest| rest.starts_with('.'))
}

impl SizeSettings {
    pub fn bundle(&self, strategy: Strategy) -> usize {
        self.bundle.map_or(if strategy == Strategy::Sensitivity { DEFAULT_BUNDLE } else { 1 }, |size| size.0)
    }

    /// Gives the size of bundles beside kept picks, of which the largest has this many tests. A suite without a large
    /// bundle gets none unasked, since they would beat all its picks and so end its series of results.
    pub fn bundle_beside_kept(&self, strategy: Strategy, largest_kept: Option<usize>) -> usize {
        let stays_small = self.bundle.is_none() && largest_kept.is_some_and(|tests| tests <= MOST_TESTS_TIMED_AS_ONE);
        self.bundle(strategy).min(if stays_small { MOST_TESTS_TIMED_AS_ONE } else { usize::MAX })
    }

    pub fn limit(&self) -> Result<Limit> {
        match (self.count, self.budget, self.cover) {
            (count, None, None) => Ok(Limit::Count(count.map_or(DEFAULT_COUNT, |count| count.get() as usize))),
            (None, Some(budget), None) => Ok(Limit::Budget(budget.0.as_secs_f64())),
            (None, None, Some(cover)) => Ok(Limit::Cover(cover.0)),
            _ => Err(errors::wrong_input("more than one of `count`, `budget` and `cover` is set", "Keep one of them.")),
        }
    }
}
