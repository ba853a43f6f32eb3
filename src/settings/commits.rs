//! Defines the settings of `jmhmin bisect` and `jmhmin history`.

use super::absolute;
use crate::domain::units::Slowdown;
use clap::Args;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU16;
use std::path::PathBuf;

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "The search")]
pub struct BisectSettings {
    /// How many rises to follow to their commits, starting with the largest [default: 3]
    #[arg(long, value_name = "N")]
    max_culprits: Option<NonZeroU16>,
    /// The smallest slowdown that counts as a regression [default: 10%]
    #[arg(long, value_name = "SLOWDOWN")]
    pub(super) threshold: Option<Slowdown>,
    /// The smallest slowdown of the changed methods, with all that they call, that counts as a regression [default: 50%, or --threshold if that is larger]
    #[arg(long, value_name = "SLOWDOWN")]
    pub(super) method_threshold: Option<Slowdown>,
    /// The smallest rise in allocated bytes that counts as a regression [default: 100%, or --threshold if that is larger]
    #[arg(long, value_name = "SLOWDOWN")]
    pub(super) allocation_threshold: Option<Slowdown>,
    /// Do not run tests again with larger inputs
    #[arg(long)]
    pub(super) no_growing: bool,
}

impl BisectSettings {
    pub fn max_culprits(&self) -> usize {
        self.max_culprits.map_or(3, |count| count.get().into())
    }
}

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "The history")]
pub struct HistorySettings {
    /// The file that keeps the counts [default: one for this project in your user's data folder]
    #[arg(long, value_name = "FILE", value_parser = absolute)]
    pub store: Option<PathBuf>,
    /// The smallest change in a test's counted cost that is a step, or drift [default: 10%]
    #[arg(long, value_name = "SLOWDOWN")]
    threshold: Option<Slowdown>,
    /// Count every usable test that a commit affects, however many they are
    #[arg(long)]
    pub all_tests: bool,
}

impl HistorySettings {
    /// Gives the threshold as a share, such as 0.1 for 10%.
    pub fn threshold(&self) -> f64 {
        self.threshold.unwrap_or_default().0
    }
}
