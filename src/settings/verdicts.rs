//! Defines the settings of `jmhmin compare` and `jmhmin check`.

use super::select;
use crate::domain::comparison::{AcceptedSlowdown, Rule};
use crate::domain::growth::GrownInput;
use crate::domain::units::{BundleSize, ErrorFactor, Slowdown, TimeSpan};
use clap::Args;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;
use std::time::Duration;

#[derive(Args, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Verdicts")]
pub struct VerdictSettings {
    /// The smallest slowdown that counts as a regression [default: 10%]
    #[arg(long, value_name = "SLOWDOWN")]
    pub(super) threshold: Option<Slowdown>,
    /// The smallest rise in allocated bytes that counts as a regression [default: 100%, or --threshold if that is larger]
    #[arg(long, value_name = "SLOWDOWN")]
    pub(super) allocation_threshold: Option<Slowdown>,
    /// Exit with 1 also when something does more work, is inconclusive or is not checked
    #[arg(long)]
    pub strict: bool,
    #[arg(skip)]
    pub accept: Vec<AcceptedSlowdown>,
}

impl VerdictSettings {
    /// Gives the threshold as a share, such as 0.1 for 10%.
    pub fn threshold(&self) -> f64 {
        self.threshold.unwrap_or_default().0
    }

    pub fn allocation_threshold(&self) -> f64 {
        self.allocation_threshold.map_or(self.threshold().max(1.0), |threshold| threshold.0)
    }

    /// Gives the threshold for a test whose counts have not risen, in a change of no kind that counts miss.
    pub fn threshold_for_time_alone(&self) -> f64 {
        self.threshold.map_or(0.25, |threshold| threshold.0)
    }
}

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Verdicts")]
pub struct CompareSettings {
    /// What counts as slower [default: forks]
    #[arg(long)]
    pub rule: Option<Rule>,
    /// For the rule `errors`: how many times the sum of the two errors the throughput must fall by [default: 5]
    #[arg(long, value_name = "FACTOR")]
    error_factor: Option<ErrorFactor>,
}

impl CompareSettings {
    pub fn error_factor(&self) -> f64 {
        self.error_factor.unwrap_or_default().0
    }
}

#[derive(Args, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "The check")]
pub struct CheckSettings {
    /// The Git revision that the change is to be merged into [default: what CI implies, origin's default branch, main or master]
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    /// The time for measuring. Confirming a likely slowdown may take 5 minutes more [default: 4m, of which benchmarks that are unlikely to change the verdict get little]
    #[arg(long, value_name = "TIME")]
    budget: Option<TimeSpan>,
    /// The smallest slowdown of the changed methods, with all that they call, that counts as a regression [default: 50%, or --threshold if that is larger]
    #[arg(long, value_name = "SLOWDOWN")]
    pub(super) method_threshold: Option<Slowdown>,
    /// Run every test that may reach the change, however many or slow they are
    #[arg(long)]
    pub all_tests: bool,
    /// Record each regression with Java Flight Recorder, and keep the files. --profile without an ID does the same
    #[arg(long)]
    pub jfr: bool,
    /// Do not run tests again with larger inputs
    #[arg(long)]
    pub no_growing: bool,
    /// Grow the tests' inputs only in this way, which the output of a check gives
    #[arg(long, value_name = "INPUT")]
    pub grown_input: Option<GrownInput>,
    /// The most benchmarks to pick for the changed methods [default: 50]
    #[arg(long, value_name = "N")]
    count: Option<NonZeroU32>,
    /// The most tests that one benchmark calls, where single ones don't fit into --count [default: 1]
    #[arg(long, value_name = "N")]
    bundle: Option<BundleSize>,
    /// The seed for the order of forks [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl CheckSettings {
    pub fn budget(&self) -> Duration {
        self.budget.map_or(Duration::from_secs(240), |span| span.0)
    }

    /// Tells whether the user has set the budget. All benchmarks may then use it in full.
    pub fn has_set_budget(&self) -> bool {
        self.budget.is_some()
    }

    pub fn bundle(&self) -> usize {
        self.bundle.map_or(1, |size| size.0)
    }

    pub fn count(&self) -> usize {
        self.count.map_or(select::DEFAULT_COUNT, |count| count.get() as usize)
    }
}
