//! Measures the raw times of one benchmark, for commands that judge the times themselves.

use crate::domain::benchmark::Benchmark;
use crate::domain::measurement::Measurement;
use crate::domain::schedule::Schedule;
use crate::jvm::codegen::name;
use crate::jvm::jmh::launch::{Launch, NoResult, measure, short_options};
use crate::jvm::jmh::results;
use crate::settings::OutputFolder;
use crate::system::progress::Progress;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// This holds nanoseconds, by fork and then by iteration.
pub type ForkTimes = Vec<Vec<f64>>;

/// Holds the raw times of a benchmark. Stored runs have these fields.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BenchmarkTimes {
    pub forks: ForkTimes,
    /// A large bundle has the times of its tests here, in their order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    members: Vec<ForkTimes>,
}

impl BenchmarkTimes {
    pub fn add_forks(&mut self, more: BenchmarkTimes) {
        self.forks.extend(more.forks);
        self.members.resize(self.members.len().max(more.members.len()), Vec::new());
        self.members.iter_mut().zip(more.members).for_each(|(member, forks)| member.extend(forks));
    }

    /// Gives what JMH would report for this many of the first forks.
    pub fn measurement(&self, forks: usize) -> Measurement {
        let first = |all: &ForkTimes| Measurement::from_forks(all.iter().take(forks).cloned().collect());
        let member = |(index, all)| Measurement { name: usize::to_string(&index), ..first(all) };
        Measurement { members: self.members.iter().enumerate().map(member).collect(), ..first(&self.forks) }
    }
}

/// Measures a benchmark, and gives its times or the reason why there are none. Waiting for another JMH does not count
/// towards the limit.
pub fn measure_forks(
    out: &OutputFolder,
    launch: &Launch,
    benchmark: &Benchmark,
    (mode, schedule): (&str, Schedule),
    limit: Option<Duration>,
    progress: &Progress,
) -> Result<Result<BenchmarkTimes, NoResult>> {
    let options = short_options(schedule).chain([("-bm", mode.into()), ("-tu", "ns".into())]);
    let options: Vec<_> = options.flat_map(|(option, value)| [option.into(), value]).collect();
    let rows = measure(out, launch, benchmark, &options, || Some(Instant::now() + limit?), progress)?;
    Ok(rows.and_then(|rows| {
        let found = results::from_json(&rows[0]).map_err(NoResult::Failed)?;
        let member = |result: &String| Some(found.members.iter().find(|member| member.name == *result)?.forks.clone());
        let members = name::member_results(benchmark.tests.iter()).iter().map_while(member).collect();
        let times = BenchmarkTimes { forks: found.forks, members };
        if times.forks.is_empty() { Err(NoResult::Failed(" JMH gave no times".into())) } else { Ok(times) }
    }))
}
