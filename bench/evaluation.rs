//! Scores the strategies on real projects with `jmhmin evaluate`. A step that was stopped resumes where it was.
//!
//! `cargo bench --bench evaluation -- [predicted|measured|steady|published]... [SUBJECT or FOLDER]... [--FLAG=VALUE]...`

mod common;

use anyhow::{Result, ensure};
use common::files::work_folder;
use common::items;
use common::subject::{KNOWN, Subject};
use serde_json::Value;
use std::process::Stdio;
use std::time::Instant;

const STEPS: [&str; 4] = ["predicted", "measured", "steady", "published"];

/// The step `steady` runs the suite this often, and compares each run with each other one.
const RUNS: usize = 4;

fn main() -> Result<()> {
    let arguments = common::arguments().into_iter();
    let (flags, words): (Vec<_>, Vec<_>) = arguments.partition(|argument| argument.starts_with("--"));
    let (steps, subjects): (Vec<_>, Vec<_>) = words.iter().map(String::as_str).partition(|word| STEPS.contains(word));
    let work = work_folder("evaluation")?;
    for step in if steps.is_empty() { STEPS.to_vec() } else { steps } {
        let usual = KNOWN.iter().map(|(name, ..)| *name).take(if step == "predicted" { KNOWN.len() } else { 1 });
        for name in if subjects.is_empty() { usual.collect() } else { subjects.clone() } {
            println!("## {name}, {step}\n");
            let subject = Subject::prepare(name, &work)?;
            let run = |own: &str| evaluate(&subject, own, &flags);
            match step {
                "predicted" => {
                    let ranked = ["", "executed-", "added-"]
                        .map(|sum| ["loc", "loops", "cyclomatic", "combined"].map(|metric| format!("{sum}{metric}")));
                    let others = "sensitivity,sensitivity:10,sensitivity:1,coverage,total-coverage,random,random:50";
                    run(&format!("--predict --mutants 1000000 --strategy {others},{}", ranked.concat().join(",")))?;
                }
                "measured" => {
                    let (_, selection) = subject.jmhmin("select")?;
                    println!(
                        "select predicts {} for {} s",
                        selection["predicted"]["detection"], selection["seconds"]["suite"]
                    );
                    std::fs::write(subject.root.join("target/default-suite.json"), selection.to_string())?;
                    run("--selection target/default-suite.json --predict")?;
                    run("--selection target/default-suite.json --controls 20")?;
                    run(&format!("--strategy random --controls 0 --budget {}s", selection["seconds"]["suite"]))?;
                }
                "steady" => compare_runs(&subject)?,
                _ => drop(run("--preset nordqvist --rounds 1")?),
            }
        }
    }
    Ok(())
}

/// Runs `evaluate`, prints its main figures, and gives its whole JSON.
fn evaluate(subject: &Subject, own: &str, flags: &[String]) -> Result<Value> {
    let start = Instant::now();
    let output = subject.command(&format!("evaluate {own}")).args(flags).stderr(Stdio::inherit()).output()?;
    ensure!(!output.stdout.is_empty(), "evaluate {own} failed");
    let all: Value = serde_json::from_slice(&output.stdout)?;
    println!("evaluate {own}: {:.0} s now, and {} s of JMH in all", start.elapsed().as_secs_f64(), all["seconds"]);
    let percent = |share: &Value| share.as_f64().map_or("-".into(), |share| format!("{:.1}%", 100.0 * share));
    println!(
        "\n| Suite | Seconds | Killed | Score | x random | Predicted | Hit rate | By size |\n|{}",
        "---|".repeat(8)
    );
    for row in items(&all["suites"]) {
        let [score, predicted, hit_rate] = ["score", "predicted_score", "hit_rate"].map(|field| percent(&row[field]));
        let sizes: Vec<_> = items(&row["sizes"]).iter().map(|size| percent(&size["score"])).collect();
        let [killed, times] = ["killed", "times_random"].map(|field| row[field].as_f64().unwrap_or(f64::NAN));
        println!(
            "| {} | {} | {killed:.1} of {} | {score} | {times:.2} | {predicted} | {hit_rate} | {} |",
            row["strategy"].as_str().unwrap_or_default(),
            row["seconds"],
            row["mutants"],
            sizes.join(" ")
        );
    }
    println!("\ncontrols: {}; runs without a result: {}\n", all["controls"], items(&all["failures"]).len());
    Ok(all)
}

/// Runs the default suite several times on the same code, and prints what `compare` says of each ordered pair of runs.
fn compare_runs(subject: &Subject) -> Result<()> {
    let files = Vec::from_iter((1..=RUNS).map(|run| format!("target/steady-{run}.json")));
    for file in files.iter().filter(|file| !subject.root.join(file).exists()) {
        let (seconds, _) = subject.jmhmin("run --results target/unfinished.json")?;
        std::fs::rename(subject.root.join("target/unfinished.json"), subject.root.join(file))?;
        println!("run: {seconds:.0} s");
    }
    println!("\n| Before | After | Regressed | Benchmarks within 10% |\n|---|---|---|---|");
    for (before, after) in files.iter().flat_map(|a| files.iter().map(move |b| (a, b))).filter(|(a, b)| a != b) {
        let comparison: Value =
            serde_json::from_slice(&subject.command(&format!("compare {before} {after}")).output()?.stdout)?;
        let rows = items(&comparison["benchmarks"]);
        let own = rows.iter().filter(|row| row["metric"] == "time" && !row["name"].to_string().contains(':'));
        let ratio = |row: &Value| Some(row["after"]["time_ns"].as_f64()? / row["before"]["time_ns"].as_f64()?);
        let near = own.clone().filter_map(ratio).filter(|ratio| ratio.max(1.0 / ratio) <= 1.1).count();
        let regressed = rows.iter().filter(|row| row["verdict"] == "regressed").count();
        println!("| {before} | {after} | {regressed} | {near} of {} |", own.count());
    }
    Ok(())
}
