//! Defines how `run` stores counted cost in a row of JMH's JSON. Other programs rely on these fields.

use crate::domain::cost::BenchmarkCounts;
use crate::domain::ids::TestId;
use crate::domain::measurement::Measurement;
use serde::{Deserialize, Serialize};

/// A row has its [`StoredCounts`] under this key.
pub const COUNTS: &str = "jmhminCounts";

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct StoredCounts {
    format: u32,
    /// This is the sum over the tests, unless one of them could not be counted.
    #[serde(flatten)]
    whole: Option<BenchmarkCounts>,
    tests: Vec<TestCounts>,
}

#[derive(Serialize, Deserialize)]
pub struct TestCounts {
    pub test: TestId,
    /// A large bundle gives the test's time as the secondary result of this name.
    pub secondary: String,
    #[serde(flatten)]
    pub counts: Option<BenchmarkCounts>,
}

impl StoredCounts {
    pub fn new(tests: Vec<TestCounts>) -> StoredCounts {
        StoredCounts { format: FORMAT, whole: tests.iter().map(|test| test.counts).sum(), tests }
    }

    /// Gives a measurement and its members their counts. Counts of a later format are left out.
    pub(super) fn add_to(self, measurement: &mut Measurement) {
        if self.format != FORMAT {
            return;
        }
        measurement.counts = self.whole;
        for TestCounts { test, secondary, counts } in self.tests {
            if let Some(member) = measurement.members.iter_mut().find(|member| member.name == secondary) {
                (member.test, member.counts) = (Some(test), counts);
            }
        }
    }
}
