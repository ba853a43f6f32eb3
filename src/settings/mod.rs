//! Defines the settings and their defaults, and the paths in the output folder.
//!
//! A setting is both a flag and a key in `jmhmin.toml`. If both are given, the flag wins.

mod build;
mod cache_key;
pub mod cargo;
mod commits;
mod contest;
mod evaluate;
mod file;
mod jmh;
mod module;
mod options;
mod output;
mod redundant;
mod select;
mod shards;
mod trace;
mod verdicts;

pub use build::{BUILD_HEADING, BuildSettings, BuildTool};
pub use cache_key::cache_key;
pub use contest::{ContestLimits, ContestSettings, Generator, GeneratorPreset, SampleSettings};
pub use evaluate::{Design, EvaluateSettings, MutantSize, Operator, Sites, Weight};
pub use file::{SETTINGS_FILE, SettingsFile, SettingsLayer};
pub use jmh::{JmhSettings, RunSettings};
pub use module::DeclaredModule;
pub use options::{
    BisectOptions, CheckOptions, CompareOptions, ContestOptions, EvaluateOptions, FeaturesOptions, HistoryOptions,
    MetricsOptions, RedundantOptions, Resolve, SampleOptions, SelectOptions,
};
pub use output::{OutputFolder, SuiteFiles};
pub use select::{CandidateSource, MetricSettings, TestFilterSettings, WhereSettings, is_in_package};
pub use shards::{Shard, ShardSettings, SlurmSettings};
pub use trace::{CustomFeature, TraceSettings};
pub use verdicts::{CheckSettings, VerdictSettings};

use std::path::PathBuf;

/// Parses a path on the command line, and makes it absolute.
pub fn absolute(path: &str) -> std::io::Result<PathBuf> {
    std::path::absolute(path)
}
