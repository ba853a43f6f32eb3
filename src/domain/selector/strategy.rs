//! Lists the strategies by which candidates are picked.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    /// The tests that would show the most and the smallest slowdowns
    #[default]
    Sensitivity,
    /// Each time, the test that adds the most methods
    Coverage,
    /// The tests that call the most methods, however much they overlap
    TotalCoverage,
    /// The tests that can call the most lines of code
    Loc,
    /// The tests that can call the most loops
    Loops,
    /// The tests that can call the most cyclomatic complexity
    Cyclomatic,
    /// Those three sums, scaled and added with --weights
    Combined,
    /// The tests that really execute the most lines of code
    ExecutedLoc,
    /// The tests that really execute the most loops
    ExecutedLoops,
    /// The tests that really execute the most cyclomatic complexity
    ExecutedCyclomatic,
    /// Those three sums, scaled and added with --weights
    ExecutedCombined,
    /// Each time, the test that executes the most lines in methods that no earlier pick executes
    AddedLoc,
    /// The same for loops
    AddedLoops,
    /// The same for cyclomatic complexity
    AddedCyclomatic,
    /// The same for those three sums, scaled and added with --weights
    AddedCombined,
    /// A seeded draw
    Random,
}

impl std::fmt::Display for Strategy {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// Names the metric by which a strategy ranks tests.
#[derive(Clone, Copy, PartialEq)]
pub enum RankedBy {
    Loc,
    Loops,
    Cyclomatic,
    Combined,
}

/// Says over which methods a test's metric is summed.
#[derive(Clone, Copy, PartialEq)]
pub enum Summed {
    /// These are all that the test can call, going by the class files.
    Callable,
    Executed,
    /// These are the executed ones that no better test executes.
    Added,
}

impl Strategy {
    /// Tells how the strategy ranks tests, if it goes by a metric.
    pub fn metric(self) -> Option<(RankedBy, Summed)> {
        Some(match self {
            Strategy::Loc => (RankedBy::Loc, Summed::Callable),
            Strategy::Loops => (RankedBy::Loops, Summed::Callable),
            Strategy::Cyclomatic => (RankedBy::Cyclomatic, Summed::Callable),
            Strategy::Combined => (RankedBy::Combined, Summed::Callable),
            Strategy::ExecutedLoc => (RankedBy::Loc, Summed::Executed),
            Strategy::ExecutedLoops => (RankedBy::Loops, Summed::Executed),
            Strategy::ExecutedCyclomatic => (RankedBy::Cyclomatic, Summed::Executed),
            Strategy::ExecutedCombined => (RankedBy::Combined, Summed::Executed),
            Strategy::AddedLoc => (RankedBy::Loc, Summed::Added),
            Strategy::AddedLoops => (RankedBy::Loops, Summed::Added),
            Strategy::AddedCyclomatic => (RankedBy::Cyclomatic, Summed::Added),
            Strategy::AddedCombined => (RankedBy::Combined, Summed::Added),
            Strategy::Sensitivity | Strategy::Coverage | Strategy::TotalCoverage | Strategy::Random => return None,
        })
    }
}
