//! Counts the cost of a run's benchmarks, which is stored with their times.

use super::plan::RunBenchmark;
use crate::jvm::benchmark_counter::BenchmarkCounter;
use crate::jvm::classes::ClassIndex;
use crate::jvm::codegen::name::{self, GeneratedName};
use crate::jvm::jmh::results::{StoredCounts, TestCounts};
use crate::pipeline::shards::CompiledWork;
use crate::settings::OutputFolder;
use crate::system::interrupt;
use crate::system::progress::{self, Progress};
use crate::system::text::{counted, first_few, one_line};
use anyhow::Result;
use std::collections::BTreeMap;

/// Gives the counts of the generated benchmarks among these, by their names. Times are of use without counts, so it
/// only warns of what it can't count.
pub fn count(
    out: &OutputFolder,
    compiled: &CompiledWork,
    mut items: Vec<&RunBenchmark>,
) -> Result<BTreeMap<String, StoredCounts>> {
    items.retain(|item| !item.benchmark.is_hand_written());
    items.sort_by_key(|item| &item.benchmark.module);
    let (mut all, mut failures) = (BTreeMap::new(), Vec::new());
    if items.is_empty() {
        return Ok(all);
    }
    let index = ClassIndex::read(&compiled.project)?;
    let progress = Progress::new(&format!("Counting the cost of {}", counted(items.len(), "benchmark")), items.len());
    let mut count_module = |items: &[&RunBenchmark], failures: &mut Vec<String>| {
        let launch = compiled.launch(&items[0].benchmark.module)?;
        let mut counter = BenchmarkCounter::new(out, &index, launch, system_properties(&items[0].options))?;
        for RunBenchmark { benchmark, .. } in items {
            let mut tests = Vec::new();
            for (test, secondary) in benchmark.tests.iter().zip(name::member_results(benchmark.tests.iter())) {
                let counts = counter.count(&GeneratedName::in_module(&compiled.project, &benchmark.module, test))?;
                let counts = counts.map_err(|detail| failures.push(format!("{test}: {detail}"))).ok();
                tests.push(TestCounts { test: test.clone(), secondary, counts });
            }
            all.insert(benchmark.name.clone(), StoredCounts::new(tests));
            progress.step();
        }
        anyhow::Ok(())
    };
    for items in items.chunk_by(|a, b| a.benchmark.module == b.benchmark.module) {
        if let Err(error) = count_module(items, &mut failures) {
            interrupt::check_interrupt()?;
            failures.push(format!("the module {}: {error}", items[0].benchmark.module));
        }
    }
    if !failures.is_empty() {
        let some = first_few(&failures, 2, one_line);
        progress::warn(format!("`compare` will have only times for what could not be counted: {some}"));
    }
    Ok(all)
}

/// Gives the system properties that JMH's options pass to the forks, since those may change what the code does.
fn system_properties(options: &[String]) -> Vec<String> {
    let values = options.iter().map(|option| match option.split_once('=') {
        Some((name, value)) if name.starts_with("-jvmArgs") => value,
        _ => option,
    });
    values.filter_map(shlex::split).flatten().filter(|word| word.starts_with("-D")).collect()
}

#[test]
fn properties_are_found_in_each_way_that_jmh_takes_them() {
    let options = ["-f", "1", "-jvmArgs", "-Xint -Da=1 '-Db=x y'", "-jvmArgsAppend=-Dc=2"].map(String::from);
    assert_eq!(system_properties(&options), ["-Da=1", "-Db=x y", "-Dc=2"]);
}
