//! Measures a selection with JMH. Each result is stored as it arrives, so a run can be resumed.

mod jmh;
pub mod timing;

pub use jmh::{Launch, Options, measure};

use crate::classes::Index;
use crate::progress::{self, Progress, counted};
use crate::project::Built;
use crate::suite::package;
use crate::suite::selection::Selection;
use crate::workspace::Workspace;
use crate::{fault, files};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const UNFINISHED: &str = "unfinished-run.json.zst";

#[derive(Serialize)]
pub struct Run {
    pub format: u32,
    /// The file of JMH's JSON.
    pub results: PathBuf,
    pub benchmarks: Vec<Row>,
    pub missing: Vec<Missing>,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub params: BTreeMap<String, String>,
    pub mode: String,
    pub score: Value,
    pub error: Value,
    pub unit: String,
}

#[derive(Serialize)]
pub struct Missing {
    pub name: String,
    pub params: BTreeMap<String, String>,
    pub detail: String,
}

#[derive(Serialize, Deserialize)]
struct Unfinished {
    /// Of the code, the suite and JMH's options.
    checksum: u64,
    /// Places in the selection.
    done: Vec<usize>,
    rows: Vec<Value>,
}

pub fn run(
    workspace: &Workspace,
    built: &Built,
    selection: &Selection,
    options: &Options,
    results: &Path,
) -> Result<Run> {
    let project = &built.project;
    let index = Index::read(project)?;
    let mut jars = BTreeMap::new();
    for name in selection.benchmarks.iter().map(|benchmark| &benchmark.module).collect::<BTreeSet<_>>() {
        let named = project.modules.iter().find(|module| module.name == *name);
        let found = named.map(|module| (module, package::jar_of(workspace, project, module)));
        let (module, jar) = found.filter(|(_, jar)| package::sources_of(jar).exists()).ok_or_else(|| {
            fault::wrong_input(
                format!("the module {name}, or its generated sources, are gone"),
                "Run `jmhmin select` again.",
            )
        })?;
        package::refresh(workspace, project, &index, module)?;
        jars.insert(name, Launch { module: module.clone(), jar, jvm_args: Vec::new() });
    }
    let _alone = wait_for_the_machine()?;

    let cases: Vec<_> =
        selection.benchmarks.iter().map(|b| (b.case(), options.for_benchmark(b, selection.jmh))).collect();
    let checksum = files::checksum((built.stamp, files::stamp(jars.values().map(|launch| &launch.jar)), &cases));
    let state = workspace.out.join(UNFINISHED);
    let resumed = files::load::<Unfinished>(&state).filter(|run| run.checksum == checksum);
    let mut run = resumed.unwrap_or(Unfinished { checksum, done: Vec::new(), rows: Vec::new() });
    let due: Vec<_> = selection.benchmarks.iter().enumerate().filter(|(place, _)| !run.done.contains(place)).collect();
    if !run.done.is_empty() {
        progress::say(format!("Resuming, with {} already measured", counted(run.done.len(), "benchmark")));
    }
    // An older file must not pass for this run's.
    files::write_json(results, &run.rows)?;
    let progress = Progress::new(&format!("Measuring {}", counted(due.len(), "benchmark")), due.len());
    let mut missing = Vec::new();
    for (place, benchmark) in due {
        match jmh::measure(workspace, &jars[&benchmark.module], benchmark, &cases[place].1, || None, &progress)? {
            Ok(rows) => {
                run.done.push(place);
                run.rows.extend(rows);
                files::store(&state, &run)?;
                files::write_json(results, &run.rows)?;
            }
            Err(detail) => {
                missing.push(Missing { name: benchmark.name.clone(), params: benchmark.params.clone(), detail })
            }
        }
        progress.step();
    }
    files::remove(&state)?;
    Ok(Run { format: 1, results: results.to_owned(), benchmarks: run.rows.iter().map(row).collect(), missing })
}

/// Two measurements at once would spoil each other, whatever their projects.
pub fn wait_for_the_machine() -> Result<std::fs::File> {
    files::lock(&std::env::temp_dir().join("jmhmin-run.lock"), "another jmhmin that measures on this machine")
}

fn row(result: &Value) -> Row {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let metric = &result["primaryMetric"];
    Row {
        name: text(&result["benchmark"]),
        params: serde_json::from_value(result["params"].clone()).unwrap_or_default(),
        mode: text(&result["mode"]),
        score: metric["score"].clone(),
        error: metric["scoreError"].clone(),
        unit: text(&metric["scoreUnit"]),
    }
}
