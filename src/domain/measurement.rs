//! Holds one benchmark's result from JMH, as the time of one operation.

use crate::domain::cost::BenchmarkCounts;
use crate::domain::ids::TestId;
use crate::domain::stats::critical_t;
use statrs::statistics::Statistics;
use std::collections::BTreeMap;

/// A secondary result of JMH whose name starts like this is the time of one member of a large bundle.
pub const MEMBER_PREFIX: &str = "timeOf_";

/// Holds the values of a benchmark's `@Param` fields by name.
pub type Params = BTreeMap<String, String>;

/// Holds what JMH measured for one benchmark with one set of parameters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measurement {
    pub name: String,
    pub params: Params,
    pub mode: String,
    pub threads: Option<u64>,
    /// This is the time of one operation. It is unknown if the score is NaN, zero, or given only as a power of ten.
    pub nanos: Option<f64>,
    /// This is JMH's 99.9% error, as a share of the score.
    pub error: Option<f64>,
    /// Rounding may have changed the score by this share.
    pub rounding: f64,
    /// The error was computed from this many values.
    pub samples: u64,
    /// These are the nanoseconds of each iteration in each fork. There are none without raw data.
    pub forks: Vec<Vec<f64>>,
    /// One operation allocates this many bytes.
    pub allocated: Option<f64>,
    pub jdk: Option<String>,
    /// This is true if the result is from a run that did not come to its end.
    pub is_of_unfinished_run: bool,
    /// A large bundle has the time of each of its tests here, under the name of that secondary result.
    pub members: Vec<Measurement>,
    /// Only `jmhmin run` stores the counts, and names the test of each member.
    pub counts: Option<BenchmarkCounts>,
    pub test: Option<TestId>,
}

impl Measurement {
    /// Gives what JMH would report for these times of an operation, which are by fork and iteration.
    pub fn from_forks(forks: Vec<Vec<f64>>) -> Measurement {
        let times = forks.concat();
        let (mean, count) = (times.iter().mean(), times.len() as f64);
        let error =
            (count > 2.0).then(|| critical_t(0.0005, count - 1.0) * times.iter().std_dev() / count.sqrt() / mean);
        Measurement { nanos: Some(mean), error, samples: count as u64, forks, ..Default::default() }
    }

    /// Gives this measurement, followed by its members.
    pub fn with_members(&self) -> impl Iterator<Item = &Measurement> {
        [self].into_iter().chain(&self.members)
    }

    /// Pairs its members with those of the same names in a later result.
    pub fn members_with<'a>(&'a self, after: &'a Measurement) -> Vec<(&'a Measurement, &'a Measurement)> {
        let later: BTreeMap<_, _> = after.members.iter().map(|member| (&member.name, member)).collect();
        self.members.iter().filter_map(|member| Some((member, *later.get(&member.name)?))).collect()
    }

    /// Gives each fork's time, averaged as JMH averages its scores.
    pub fn fork_means(&self) -> Vec<f64> {
        let mean = |fork: &Vec<f64>| if self.mode == "thrpt" { fork.harmonic_mean() } else { fork.mean() };
        self.forks.iter().map(mean).collect()
    }
}

/// Tells whether JMH's text table could show the full name as the short one. The table leaves out the packages that all
/// benchmarks share, and cuts the others to a letter.
pub fn is_short_name_for(short: &str, full: &str) -> bool {
    let mut parts = full.rsplit('.');
    let fits = |(index, short): (usize, &str)| {
        parts.next().is_some_and(|full| full == short || index > 1 && short.len() == 1 && full.starts_with(short))
    };
    short.rsplit('.').enumerate().all(fits)
}
