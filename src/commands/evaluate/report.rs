//! Defines `evaluation.json`, which holds what `evaluate` found. Other programs rely on these fields.

use super::mutant::Mutant;
use super::mutant_runner::{Controls, FailedRun};
use crate::domain::benchmark::Noise;
use crate::domain::comparison::Rule;
use crate::domain::ids::TestId;
use crate::domain::measurement::Params;
use crate::domain::schedule::Schedule;
use crate::domain::stats::ranks::Friedman;
use crate::settings::{Design, MutantSize, Operator, Sites};
use serde::{Serialize, Serializer};

#[derive(Serialize)]
pub struct Evaluation {
    pub format: u32,
    /// If this is false, every figure is predicted from the trace.
    pub measured: bool,
    pub design: Design,
    pub operator: Operator,
    pub sites: Sites,
    /// The mutants were drawn from this many sites.
    pub drawn_from: usize,
    pub seed: u64,
    pub rule: Rule,
    pub error_factor: f64,
    pub threshold: f64,
    pub jmh: Schedule,
    /// If this is false, each mutant was left after its first kill, so hit rates and benchmarks' scores are lower
    /// bounds.
    pub per_benchmark: bool,
    /// The measurements took this long.
    pub seconds: f64,
    pub suites: Vec<StrategyScore>,
    pub comparison: Option<StrategyComparison>,
    pub controls: Option<Controls>,
    pub failures: Vec<FailedRun>,
}

/// These are the figures of one strategy, or of a suite that the user named. For `random`, each is the mean over its
/// suites.
#[derive(Serialize)]
pub struct StrategyScore {
    pub strategy: String,
    #[serde(skip)]
    pub is_random: bool,
    #[serde(flatten)]
    pub kills: Kills,
    pub sizes: Vec<SizeScore>,
    /// This share of the benchmarks detects something in a round.
    pub hit_rate: f64,
    /// This and the next are Student's intervals over several suites.
    pub score_spread: Option<[f64; 2]>,
    pub hit_rate_spread: Option<[f64; 2]>,
    /// This is its score divided by that of the first `random`.
    pub times_random: Option<f64>,
    /// Beside a measured score, this is what the trace predicts for these mutants, given each benchmark's time and
    /// noise.
    pub predicted_score: Option<f64>,
    /// This is an estimate of what one run of the suite takes.
    pub seconds: f64,
    pub stability: Option<Stability>,
    pub draws: Vec<SuiteDetails>,
}

#[derive(Serialize)]
pub struct Kills {
    #[serde(flatten)]
    pub all: KillScore,
    /// This counts only the mutants that some usable test reaches.
    pub reachable: KillScore,
}

#[derive(Serialize)]
pub struct KillScore {
    pub mutants: usize,
    #[serde(serialize_with = "whole_if_it_is")]
    pub killed: f64,
    pub score: f64,
    /// This is Wilson's interval, at 95%.
    pub interval: [f64; 2],
    /// This and the next are for each minute of the suite's run time.
    pub killed_per_minute: f64,
    pub score_per_minute: f64,
}

#[derive(Serialize)]
pub struct SizeScore {
    pub slowdown: MutantSize,
    #[serde(flatten)]
    pub kills: Kills,
}

/// This is JMH's 99.9% error as a share of the time, over the runs that were made.
#[derive(Serialize)]
pub struct Stability {
    pub before: Option<MeanAndMedian>,
    pub after: Option<MeanAndMedian>,
}

#[derive(Serialize)]
pub struct MeanAndMedian {
    pub mean: f64,
    pub median: f64,
}

/// These are the benchmarks of one suite, and the mutants that survived it.
#[derive(Serialize)]
pub struct SuiteDetails {
    pub killed: usize,
    pub hit_rate: f64,
    pub benchmarks: Vec<BenchmarkScore>,
    pub not_reached: Vec<Mutant>,
    pub not_noticed: Vec<Mutant>,
}

#[derive(Serialize)]
pub struct BenchmarkScore {
    pub name: String,
    pub module: String,
    pub params: Params,
    pub tests: Vec<TestId>,
    #[serde(skip)]
    pub label: String,
    pub reached: usize,
    pub killed: usize,
    pub score: f64,
    pub noise: Option<Noise>,
    pub noisy: bool,
}

/// This tests whether the strategies differ. Each mutant is a block, and a strategy's value is the share of its suites
/// that kill the mutant.
#[derive(Serialize)]
pub struct StrategyComparison {
    pub friedman: Friedman,
    pub pairs: Vec<StrategyPair>,
}

#[derive(Serialize)]
pub struct StrategyPair {
    pub a: String,
    pub b: String,
    /// This is the score of `a` minus that of `b`.
    pub difference: f64,
    /// This is the p-value of Wilcoxon's test, and `p_holm` is the same after Holm's correction.
    pub p: f64,
    pub p_holm: f64,
}

fn whole_if_it_is<S: Serializer>(count: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if count.fract() == 0.0 { serializer.serialize_u64(*count as u64) } else { serializer.serialize_f64(*count) }
}
