//! Defines the settings of `jmhmin evaluate`.

use super::absolute;
use crate::domain::selector::Strategy;
use crate::domain::units::{BundleSize, List, MinimumShare, Slowdown};
use crate::system::errors;
use anyhow::Result;
use bytesize::ByteSize;
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

#[derive(Args, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct EvaluateSettings {
    /// The strategies to score, each with an optional bundle size, as in sensitivity:1 [default: sensitivity,random]
    #[arg(long, value_name = "A,B", help_heading = "What to score")]
    strategy: Option<List<StrategyChoice>>,
    /// How many suites `random` draws [default: 3]
    #[arg(long, value_name = "N", help_heading = "What to score")]
    random_suites: Option<NonZeroU16>,
    /// Score the suite in this selection.json, or file of `select --keep`
    #[arg(long, value_name = "FILE", value_parser = absolute, help_heading = "What to score")]
    pub selection: Option<PathBuf>,
    /// Score the project's own JMH suite
    #[arg(long, help_heading = "What to score")]
    pub hand_written: bool,
    /// Score the hand-written and the selected benchmarks that this regex finds, as JMH would
    #[arg(long, value_name = "REGEX", help_heading = "What to score")]
    pub include: Option<String>,

    /// The settings of a published protocol, for those that you leave open
    #[arg(long, help_heading = "Mutants")]
    pub preset: Option<EvaluatePreset>,
    /// How many mutants go in at once [default: single]
    #[arg(long, help_heading = "Mutants")]
    pub design: Option<Design>,
    /// How many mutants to draw [default: 200, or for each round of a batch 1% of the sites]
    #[arg(long, value_name = "N", help_heading = "Mutants")]
    pub mutants: Option<NonZeroU32>,
    /// How many times to draw the sites of a batch [default: 3]
    #[arg(long, value_name = "N", help_heading = "Mutants")]
    rounds: Option<NonZeroU16>,
    /// How a mutant wastes time [default: spin]
    #[arg(long, help_heading = "Mutants")]
    pub operator: Option<Operator>,
    /// The sizes that mutants take in turn; a round has a batch for each [default: 1us,10us,100us,1ms; 1ms,10ms to sleep; 1kB,100kB to allocate; 2x,10x to scale]
    #[arg(long, value_name = "A,B", help_heading = "Mutants")]
    slowdown: Option<List<MutantSize>>,
    /// Where mutants go [default: method]
    #[arg(long, help_heading = "Mutants")]
    pub sites: Option<Sites>,
    /// Draw a site the more often, the greater this metric of its method is
    #[arg(long, value_name = "METRIC", help_heading = "Mutants")]
    pub weight: Option<Weight>,
    /// The seed for mutants and random suites [default: 0]
    #[arg(long, value_name = "N", help_heading = "Mutants")]
    pub seed: Option<u64>,

    /// Answer from the trace, and measure nothing
    #[arg(long, help_heading = "Scoring")]
    pub predict: bool,
    /// The smallest slowdown that the rule `forks` counts [default: 10%]
    #[arg(long, value_name = "SLOWDOWN", help_heading = "Scoring")]
    threshold: Option<Slowdown>,
    /// How many runs without a mutant show each rule's false kills [default: 10]
    #[arg(long, value_name = "N", help_heading = "Scoring")]
    controls: Option<u16>,
    /// Go on after the first kill, so that each benchmark gets its own score
    #[arg(long, help_heading = "Scoring")]
    pub per_benchmark: bool,
    /// Exit with 1 if a suite kills less than this share of the mutants; random ones count only by themselves
    #[arg(long, value_name = "SHARE", help_heading = "Scoring")]
    min_score: Option<MinimumShare>,
    /// Ignore the stored measurements
    #[arg(long, help_heading = "Scoring")]
    pub remeasure: bool,
}

/// Names a published protocol whose settings are built in.
#[derive(Clone, Copy, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum EvaluatePreset {
    /// Nordqvist and Otterlind: batches of sleeps, `combined` against five random suites
    Nordqvist,
    /// Lochbaum and Polito: one long sleep at a time in a block, with a score for each benchmark
    Lochbaum,
}

/// Says how many mutants go into the code at once.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Design {
    /// One at a time
    #[default]
    Single,
    /// Many at once, over several rounds
    Batch,
}

/// Says how a mutant wastes time.
#[derive(Clone, Copy, Default, Hash, PartialEq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Operator {
    /// Calibrated work, from 100 ns to 1 s
    #[default]
    Spin,
    /// Thread.sleep, from 1 to 500 ms
    Sleep,
    /// A new array, of up to 64 MiB
    Allocate,
    /// The method takes this many times as long
    Scale,
}

/// Says where in the code mutants go.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Sites {
    /// The start of a method
    #[default]
    Method,
    /// The start of any block of statements
    Block,
}

/// Names the static metric by which sites are weighted when they are drawn.
#[derive(Clone, Copy, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    Loc,
    Loops,
    Cyclomatic,
}

/// Names a strategy to score, which may have a bundle size of its own.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(into = "String")]
pub struct StrategyChoice {
    pub strategy: Strategy,
    pub bundle: Option<usize>,
}

impl FromStr for StrategyChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<StrategyChoice, String> {
        let (name, size) = text.split_once(':').map_or((text, None), |(name, size)| (name, Some(size)));
        let strategy = <Strategy as ValueEnum>::from_str(name, false).map_err(|_| {
            let all: Vec<_> = Strategy::value_variants().iter().map(Strategy::to_string).collect();
            format!("`{name}` is not a strategy; choose from {}", all.join(", "))
        })?;
        Ok(StrategyChoice { strategy, bundle: size.map(str::parse::<BundleSize>).transpose()?.map(|size| size.0) })
    }
}

impl From<StrategyChoice> for String {
    fn from(StrategyChoice { strategy, bundle }: StrategyChoice) -> String {
        bundle.map_or(strategy.to_string(), |size| format!("{strategy}:{size}"))
    }
}

/// Says how much a mutant wastes, in the unit of its operator.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum MutantSize {
    Time(Duration),
    Bytes(u64),
    Factor(f64),
}

impl FromStr for MutantSize {
    type Err = String;

    fn from_str(text: &str) -> Result<MutantSize, String> {
        let size = match text.strip_suffix(['x', '×']) {
            Some(factor) => factor.trim().parse().ok().map(MutantSize::Factor),
            None if text.ends_with(['B', 'b']) => text.parse().ok().map(|ByteSize(bytes)| MutantSize::Bytes(bytes)),
            None => humantime::parse_duration(text).ok().map(MutantSize::Time),
        };
        size.ok_or(format!("`{text}` is not the size of a mutant; write it as 1.5us, 64kB or 2x, with commas between"))
    }
}

impl fmt::Display for MutantSize {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let whole = |count: u128, units: &[&str]| {
            let power = (0..units.len()).rfind(|power| count.is_multiple_of(1000u128.pow(*power as u32))).unwrap_or(0);
            format!("{}{}", count / 1000u128.pow(power as u32), units[power])
        };
        f.write_str(&match *self {
            MutantSize::Time(time) => whole(time.as_nanos(), &["ns", "us", "ms", "s"]),
            MutantSize::Bytes(bytes) => whole(bytes.into(), &["B", "kB", "MB"]),
            MutantSize::Factor(factor) => format!("{factor}x"),
        })
    }
}

impl TryFrom<String> for MutantSize {
    type Error = String;

    fn try_from(text: String) -> Result<MutantSize, String> {
        text.parse()
    }
}

impl From<MutantSize> for String {
    fn from(size: MutantSize) -> String {
        size.to_string()
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl EvaluatePreset {
    /// Gives the preset's settings in the form of `jmhmin.toml`.
    pub fn settings(self) -> &'static str {
        match self {
            EvaluatePreset::Nordqvist => include_str!("presets/nordqvist.toml"),
            EvaluatePreset::Lochbaum => include_str!("presets/lochbaum.toml"),
        }
    }
}

impl EvaluateSettings {
    /// Gives the strategies to score. If the user supplies a suite, only strategies that are named are scored.
    pub fn strategy_choices(&self) -> Vec<StrategyChoice> {
        let has_user_suite = self.selection.is_some() || self.hand_written || self.include.is_some();
        let defaults =
            [Strategy::Sensitivity, Strategy::Random].map(|strategy| StrategyChoice { strategy, bundle: None });
        distinct(self.strategy.as_ref().map_or(if has_user_suite { &[] } else { &defaults }, |given| &given.0))
    }

    /// Gives the sizes that mutants take in turn, and refuses one that the operator can't make.
    pub fn mutant_sizes(&self) -> Result<Vec<MutantSize>> {
        let operator = self.operator.unwrap_or_default();
        let (defaults, range) = match operator {
            Operator::Spin => ("1us,10us,100us,1ms", "100ns to 1s"),
            Operator::Sleep => ("1ms,10ms", "whole milliseconds from 1ms to 500ms"),
            Operator::Allocate => ("1kB,100kB", "1B to 64MiB"),
            Operator::Scale => ("2x,10x", "above 1x and up to 1000x"),
        };
        let suits = |size: &&MutantSize| match (operator, **size) {
            (Operator::Spin, MutantSize::Time(time)) => (100..=1_000_000_000).contains(&time.as_nanos()),
            (Operator::Sleep, MutantSize::Time(time)) => {
                (1..=500).contains(&time.as_millis()) && time.as_nanos().is_multiple_of(1_000_000)
            }
            (Operator::Allocate, MutantSize::Bytes(bytes)) => (1..=64 << 20).contains(&bytes),
            (Operator::Scale, MutantSize::Factor(factor)) => factor > 1.0 && factor <= 1000.0,
            _ => false,
        };
        let List(sizes) = self.slowdown.clone().unwrap_or_else(|| defaults.parse().expect("the defaults are valid"));
        match sizes.iter().find(|size| !suits(size)) {
            Some(wrong) => Err(errors::wrong_input(
                format!("the operator `{operator}` can't make a slowdown of {wrong}"),
                format!("It takes {range}, as in --slowdown {defaults}."),
            )),
            None if operator == Operator::Scale && self.sites == Some(Sites::Block) => {
                Err(errors::wrong_input("the operator `scale` works on whole methods", "Use --sites method."))
            }
            None => Ok(distinct(&sizes)),
        }
    }

    pub fn random_suites(&self) -> usize {
        self.random_suites.map_or(3, |count| count.get().into())
    }

    pub fn rounds(&self) -> usize {
        self.rounds.map_or(3, |count| count.get().into())
    }

    /// Gives the threshold as a share, such as 0.1 for 10%.
    pub fn threshold(&self) -> f64 {
        self.threshold.unwrap_or_default().0
    }

    pub fn controls(&self) -> usize {
        self.controls.unwrap_or(10).into()
    }

    pub fn min_score(&self) -> Option<f64> {
        self.min_score.map(|least| least.0)
    }
}

fn distinct<T: Copy + PartialEq>(all: &[T]) -> Vec<T> {
    all.iter().enumerate().filter(|(index, one)| !all[..*index].contains(one)).map(|(_, one)| *one).collect()
}
