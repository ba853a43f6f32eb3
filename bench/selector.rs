//! Measures the selector alone: its speed on generated traces, and its scores on stored ones.
//!
//! `cargo bench --bench selector -- [TRACE.csv.gz METHODS]...`

mod common;
// The selector is not part of the crate's public surface.
#[allow(unused)]
#[path = "../src/domain/selector/mod.rs"]
mod selector;

use anyhow::{Context, Result};
use common::monitor;
use common::timing::median;
use rand::{RngExt, SeedableRng};
use selector::{Bundling, Candidate, Limit, Problem, Strategy};
use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

/// Holds a test's calls of each method, and its time in nanoseconds.
type TestCalls = (Vec<(u32, u64)>, u64);

fn main() -> Result<()> {
    for size in [1, 10, 50] {
        let [small, large] = [1, 10].map(|scale| {
            let (tests, methods) = (12_000 * scale, 10_000 * scale);
            let trace = generate(tests, methods as u32);
            let seconds = median((0..7).map(|_| time(&trace, methods, size)).collect());
            println!("{tests} tests x {methods} methods, --bundle {size}: {seconds:.3} s (median of 7)");
            seconds
        });
        println!("ten times the size takes {:.1} times as long", large / small);
    }
    println!("peak memory: {} MiB", monitor::peak_mib("self").context("the memory is unknown on this system")?);

    let arguments = common::arguments();
    for pair in arguments.chunks(2) {
        let methods = pair.get(1).context("give each trace its project's number of methods")?.parse()?;
        score(&pair[0], methods)?;
    }
    Ok(())
}

/// Generates a trace like that of a real suite. A test calls about 55 methods, of which some are near each other and
/// some are shared by all tests.
fn generate(tests: usize, methods: u32) -> Vec<TestCalls> {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut test = || {
        let home = random.random_range(0..methods);
        let mut calls = BTreeMap::new();
        for _ in 0..random.random_range(10..110) {
            let shared = (f64::from(methods).powf(random.random::<f64>())) as u32;
            let method = if random.random() { shared } else { home + random.random_range(0..200) };
            calls.insert(method % methods, 1 << random.random_range(0..8));
        }
        (calls.into_iter().collect(), 10f64.powf(random.random_range(2.5..7.0)) as u64)
    };
    (0..tests).map(|_| test()).collect()
}

fn candidates(trace: &[TestCalls]) -> (Vec<Candidate>, Vec<usize>) {
    (
        trace.iter().map(|(calls, nanos)| Candidate::new(calls.iter().copied(), *nanos, 1.0)).collect(),
        (0..trace.len()).collect(),
    )
}

fn fifty_benchmarks(candidates: &[Candidate], methods: usize, strategy: Strategy, size: usize) -> Problem<'_> {
    let bundling = Bundling { size, seconds: 1.0, large_seconds: Some(1.0) };
    Problem { candidates, methods, reachable: methods, strategy, limit: Limit::Count(50), seed: 0, bundling }
}

/// Times all that `select` computes: the shortlist, the picks, and the random suites to compare them with.
fn time(trace: &[TestCalls], methods: usize, size: usize) -> f64 {
    let start = Instant::now();
    let (candidates, all) = candidates(trace);
    let problem = fifty_benchmarks(&candidates, methods, Strategy::Sensitivity, size);
    let (picks, _) = problem.pick(&[], &problem.shortlist(&all));
    std::hint::black_box((problem.score_of(&picks), problem.random_score(&all, picks.len())));
    start.elapsed().as_secs_f64()
}

/// Prints each strategy's score on a stored trace. The file's columns are test, warm_ns, method, calls, instructions
/// and multithreaded.
fn score(file: &str, methods: usize) -> Result<()> {
    let mut tests: BTreeMap<String, TestCalls> = BTreeMap::new();
    let mut numbers = HashMap::new();
    for row in csv::Reader::from_reader(flate2::read::GzDecoder::new(std::fs::File::open(file)?)).into_deserialize() {
        let (test, nanos, method, calls, _, _): (String, f64, String, u64, u64, u8) = row?;
        let next = numbers.len() as u32;
        tests.entry(test).or_insert((Vec::new(), nanos as u64)).0.push((*numbers.entry(method).or_insert(next), calls));
    }
    let (candidates, all) = candidates(&tests.into_values().collect::<Vec<_>>());
    println!("{file}: predicted detection by 50 of {} tests", all.len());
    let show = |name: &str, caught: f64| println!("  {name:16}{:5.1}%", 100.0 * caught / methods as f64);
    for strategy in [Strategy::Sensitivity, Strategy::Coverage, Strategy::TotalCoverage] {
        let problem = fifty_benchmarks(&candidates, methods, strategy, 1);
        show(&format!("{strategy:?}"), problem.score_of(&problem.pick(&[], &all).0).caught);
    }
    for size in [10, 50] {
        let problem = fifty_benchmarks(&candidates, methods, Strategy::Sensitivity, size);
        show(&format!("bundles of {size}"), problem.score_of(&problem.pick(&[], &problem.shortlist(&all)).0).caught);
        let mut singles = Problem { limit: Limit::Count(50 * size), ..problem }.choose(&all);
        singles.sort_by_key(|single| candidates[*single].nanos);
        show("  cut by time", problem.score_of(&singles.chunks(size).map(<[_]>::to_vec).collect::<Vec<_>>()).caught);
    }
    let problem = fifty_benchmarks(&candidates, methods, Strategy::Random, 1);
    show("Random", problem.random_score(&all, 50).caught);
    show("every test", problem.score_of(&selector::single_picks(&all)).caught);
    Ok(())
}
