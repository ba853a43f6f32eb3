//! Counts the cost of a run's benchmarks, which is stored with their times.

use crate::domain::benchmark::Benchmark;
use crate::jvm::benchmark_counter::BenchmarkCounter;
use crate::jvm::classes::ClassIndex;
use crate::jvm::codegen::name::{self, GeneratedName};
use crate::jvm::jmh::results::{StoredCounts, TestCounts};
use crate::pipeline::shards::CompiledWork;
use crate::settings::OutputFolder;
use crate::system::progress::{self, Progress};
use crate::system::text::counted;
use anyhow::Result;
use std::collections::BTreeMap;

/// Gives the counts of the generated benchmarks among these, by their names. It warns of tests that it can't count.
pub fn count(
    out: &OutputFolder,
    compiled: &CompiledWork,
    mut benchmarks: Vec<&Benchmark>,
) -> Result<BTreeMap<String, StoredCounts>> {
    benchmarks.retain(|benchmark| !benchmark.is_hand_written());
    benchmarks.sort_by_key(|benchmark| &benchmark.module);
    let (mut all, mut failures) = (BTreeMap::new(), Vec::new());
    if benchmarks.is_empty() {
        return Ok(all);
    }
    let index = ClassIndex::read(&compiled.project)?;
    let progress =
        Progress::new(&format!("Counting the cost of {}", counted(benchmarks.len(), "benchmark")), benchmarks.len());
    for of_module in benchmarks.chunk_by(|a, b| a.module == b.module) {
        let mut counter = BenchmarkCounter::new(out, &index, compiled.launch(&of_module[0].module)?)?;
        for benchmark in of_module {
            let mut tests = Vec::new();
            for (test, secondary) in benchmark.tests.iter().zip(name::member_results(benchmark.tests.iter())) {
                let counts = counter.count(&GeneratedName::in_module(&compiled.project, &benchmark.module, test))?;
                let counts = counts.map_err(|detail| failures.push(format!("{test}: {detail}"))).ok();
                tests.push(TestCounts { test: test.clone(), secondary, counts });
            }
            all.insert(benchmark.name.clone(), StoredCounts::new(tests));
            progress.step();
        }
    }
    if let Some(first) = failures.first() {
        let tests = counted(failures.len(), "test");
        progress::warn(format!(
            "{tests} could not be counted, so `compare` will have only times for them, such as {first}"
        ));
    }
    Ok(all)
}
