//! Fits the weights of native work to real time. It counts and times the tests in `project`, and gives the time of each
//! kind of work in instructions of ordinary code.
//!
//! `cargo bench --bench weights`

#[path = "../common/mod.rs"]
mod common;

use anyhow::{Context, Result};
use common::files::{work_folder, write};
use common::items;
use common::subject::Subject;
use common::timing::timed;
use serde_json::Value;
use statrs::statistics::Statistics;
use std::process::Command;

/// Each row has a kind of work, its test, and how many pieces of that work the test does. Bytes come first, since the
/// other tests allocate too.
const KINDS: [(&str, &str, f64); 8] = [
    ("allocated byte", "allocate", 12_800.0),
    ("copied element", "copy", 100_000.0),
    ("stack trace", "fillInStackTraces", 100.0),
    ("I/O call", "callIo", 100.0),
    ("lock", "lock", 100.0),
    ("wait, with the contended lock that ends it", "waitInTurns", 100.0),
    ("thread, with the wait for its end", "startThreads", 100.0),
    ("other native call", "callNativeCode", 100.0),
];

/// Holds what one test executes, and how long it takes.
struct Sample {
    test: String,
    instructions: f64,
    bytes: f64,
    nanos: f64,
}

fn main() -> Result<()> {
    let work = tempfile::tempdir_in(work_folder("weights")?)?;
    let subject = Subject::prepare(concat!(env!("CARGO_MANIFEST_DIR"), "/bench/weights/project"), work.path())?;
    let samples = measure(&subject)?;

    let plain: Vec<_> = samples.iter().filter(|sample| sample.test.starts_with("plain")).collect();
    plain.iter().for_each(|one| println!("{}: {:.3} ns for an instruction", one.test, one.nanos / one.instructions));
    let instruction_nanos = plain.iter().map(|one| one.nanos / one.instructions).geometric_mean();
    println!("The geometric mean is {instruction_nanos:.3} ns.");
    let mut byte_weight = None;
    for (kind, test, pieces) in KINDS {
        let sample = samples.iter().find(|sample| sample.test == test).with_context(|| format!("{test} is missing"))?;
        let explained = sample.instructions + sample.bytes * byte_weight.unwrap_or(0.0);
        let weight = (sample.nanos / instruction_nanos - explained) / pieces;
        byte_weight.get_or_insert(weight);
        println!("{kind}: {weight:.2} instructions");
    }
    Ok(())
}

fn measure(subject: &Subject) -> Result<Vec<Sample>> {
    for step in ["init -b main", "add .", "-c user.name=bench -c user.email= commit -m base"] {
        timed(Command::new("git").args(step.split(' ')).current_dir(&subject.root))?;
    }
    write(&subject.root.join("src/main/resources/marker.txt"), b"changed")?;
    let check: Value = serde_json::from_slice(&subject.command("check --base main --budget 1s").output()?.stdout)?;
    let (_, selection) = subject.jmhmin("select --strategy total-coverage --count 999")?;
    subject.jmhmin("run -- -f 2 -wi 3 -w 400ms -i 3 -r 300ms")?;
    let results: Value = serde_json::from_slice(&std::fs::read(subject.out().join("results.json"))?)?;
    let sample = |cost: &Value| {
        let benchmark = items(&selection["benchmarks"]).iter().find(|one| one["tests"][0] == cost["test"])?;
        let result = items(&results).iter().find(|one| one["benchmark"] == benchmark["name"])?;
        Some(Sample {
            test: cost["test"].as_str()?.rsplit('#').next()?.into(),
            instructions: cost["after"]["instructions"].as_f64()?,
            bytes: cost["after"]["allocated_bytes"].as_f64()?,
            nanos: result["primaryMetric"]["score"].as_f64()?,
        })
    };
    items(&check["costs"])
        .iter()
        .map(|cost| sample(cost).with_context(|| format!("{} has no time", cost["test"])))
        .collect()
}
