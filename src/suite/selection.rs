//! `selection.json`: what `select` found. Other programs rely on these fields.

use crate::select::Strategy;
use crate::settings::Schedule;
use crate::trace::Reason;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Selection {
    pub format: u32,
    pub strategy: Strategy,
    pub include: String,
    pub methods: Methods,
    pub tests: Tests,
    pub predicted: Predicted,
    pub jmh: Schedule,
    pub seconds: Seconds,
    /// The classes with the most unwatched methods.
    pub unwatched: Vec<Unwatched>,
    /// What `--keep` changed.
    pub changes: Vec<Change>,
    pub benchmarks: Vec<Benchmark>,
    pub rejected: Vec<Rejected>,
}

#[derive(Serialize, Deserialize)]
pub struct Methods {
    pub total: usize,
    pub reachable: usize,
    pub covered: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Tests {
    pub total: usize,
    pub usable: usize,
    /// Usable ones that need no engine.
    pub direct: usize,
}

/// From the trace, not from injected slowdowns. `detection` is a share of all methods.
#[derive(Serialize, Deserialize)]
pub struct Predicted {
    pub detection: f64,
    pub random_detection: f64,
    pub random_covered: f64,
}

/// Estimated run times.
#[derive(Serialize, Deserialize)]
pub struct Seconds {
    pub suite: f64,
    pub everything: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Unwatched {
    pub class: String,
    pub methods: usize,
    /// How many of those some usable test calls.
    pub reachable: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Change {
    pub test: String,
    /// `gone`, `rejected`, `beaten`, `dropped` or `added`.
    pub change: String,
    pub detail: String,
}

#[derive(Serialize, Deserialize)]
pub struct Benchmark {
    pub name: String,
    pub params: BTreeMap<String, String>,
    pub module: String,
    pub jar: PathBuf,
    pub tests: Vec<String>,
    /// Why it runs through the engine, if it does.
    pub engine: Option<String>,
    pub covers: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Rejected {
    pub test: String,
    pub module: String,
    pub reason: Reason,
    pub detail: String,
}
