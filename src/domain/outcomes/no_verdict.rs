//! Lists the reasons why a change can get no verdict.

use serde::{Deserialize, Serialize};

/// Says why a change got no verdict. Where several reasons hold, the one that is declared first is the most telling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoVerdictReason {
    Untraced,
    OutOfScope,
    Initialiser,
    Budget,
    GaveNoResult,
    /// Its benchmarks were skipped, since the check had already failed.
    Spared,
    #[default]
    NotPicked,
    BenchmarkFails,
    Noisy,
    TooSlow,
    /// The method is added, and only tests that need it reach it.
    New,
    /// The method is removed and may have been an override, and only tests that need it reached it.
    Removed,
    OnlyOnHead,
    FirstCallOnly,
    TestFails,
    UnknownReach,
    NoTest,
    NoChosenTest,
    Data,
}

impl NoVerdictReason {
    /// Gives the reason in words, followed by the remedy.
    pub fn explanation(self) -> &'static str {
        match self {
            NoVerdictReason::Untraced => {
                "it can't be instrumented, so the tests that reach it are unknown. If it is too large, split it. If \
                 its Java release is too new, name a newer ASM with --asm"
            }
            NoVerdictReason::OutOfScope => "it is outside --package. Leave that out to check it",
            NoVerdictReason::Initialiser => {
                "a static initialiser runs once, and no test that was counted runs it. Add a test that uses its class"
            }
            NoVerdictReason::Budget => "the budget ran out before it was measured. Raise --budget",
            NoVerdictReason::GaveNoResult => "its benchmark gave no result. Make that run again",
            NoVerdictReason::Spared => {
                "measuring ended early, since another method has regressed. Set --budget to measure on"
            }
            NoVerdictReason::NotPicked => "no benchmark was picked for it. Raise --count, or let --bundle join tests",
            NoVerdictReason::BenchmarkFails => {
                "its tests fail when they are called over and over. Make one of them repeatable"
            }
            NoVerdictReason::Noisy => {
                "its tests use files, sockets, threads or waits. --allow-noisy measures them all the same"
            }
            NoVerdictReason::TooSlow => "its tests take longer than --max-test-time. Raise that, or add a quicker test",
            NoVerdictReason::New => "it is new, and only tests that need it call it",
            NoVerdictReason::Removed => {
                "it is removed, and its tests no longer run. If an inherited method takes its place, add a test of that"
            }
            NoVerdictReason::OnlyOnHead => {
                "no test of it runs on both sides, or does the same work on both. Keep one test's inputs as they were"
            }
            NoVerdictReason::FirstCallOnly => {
                "it runs only in a first call or a class's set-up, and no test that was counted runs it. Add one that does"
            }
            NoVerdictReason::TestFails => "the tests that reach it fail, hang or are skipped. Make one of them pass",
            NoVerdictReason::UnknownReach => "a test class that uses it took its JVM down. Make that class run",
            NoVerdictReason::NoTest => "no test reaches it. Add one that calls it",
            NoVerdictReason::NoChosenTest => "none of the chosen tests reaches it. Add one, or choose more with --test",
            NoVerdictReason::Data => {
                "tests read this file, and both sides get the head's version. If it steers production code, make it \
                 a resource"
            }
        }
    }

    /// Tells whether tests run the change, in which case a check without any verdict has not done its job.
    pub fn is_reached(self) -> bool {
        match self {
            NoVerdictReason::OutOfScope
            | NoVerdictReason::New
            | NoVerdictReason::Removed
            | NoVerdictReason::NoTest
            | NoVerdictReason::NoChosenTest
            | NoVerdictReason::Data => false,
            NoVerdictReason::Untraced
            | NoVerdictReason::Initialiser
            | NoVerdictReason::Budget
            | NoVerdictReason::GaveNoResult
            | NoVerdictReason::Spared
            | NoVerdictReason::NotPicked
            | NoVerdictReason::BenchmarkFails
            | NoVerdictReason::Noisy
            | NoVerdictReason::TooSlow
            | NoVerdictReason::OnlyOnHead
            | NoVerdictReason::FirstCallOnly
            | NoVerdictReason::TestFails
            | NoVerdictReason::UnknownReach => true,
        }
    }
}
