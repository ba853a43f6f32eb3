//! The file behind `--keep`. It is meant to be committed, so it holds no paths and no times.

use super::selection::{Benchmark, FORMAT, case};
use crate::trace::{Test, without_invocation};
use crate::{fault, files};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

/// A copy of `selection.json` reads as one too.
#[derive(Serialize, Deserialize)]
struct KeepFile {
    format: u32,
    benchmarks: Vec<Kept>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Kept {
    #[serde(default)]
    name: String,
    #[serde(default)]
    pub module: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    params: BTreeMap<String, String>,
    tests: Vec<String>,
}

impl Kept {
    /// Its test, or for a hand-written benchmark its case.
    pub fn id(&self) -> String {
        if self.tests.is_empty() { case(&self.name, &self.params) } else { self.tests.join(", ") }
    }

    /// Whether it is an invocation or a case of this method.
    pub fn is_of(&self, method: &str) -> bool {
        without_invocation(&self.id()).replace(['#', '$'], ".") == method.replace(['#', '$'], ".")
    }

    pub fn names(&self, test: &Test) -> bool {
        // JMH writes a dot wherever an id has # or $.
        if test.hand_written {
            self.tests.is_empty() && self.id().replace(['#', '$'], ".") == test.id.replace(['#', '$'], ".")
        } else {
            self.tests.contains(&test.id)
        }
    }
}

/// A file that is not there yet keeps nothing.
pub fn read(path: &Path) -> Result<Vec<Kept>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    let file: KeepFile = serde_json::from_str(&files::read_text(path)?).map_err(|e| {
        fault::wrong_input(
            format!("{} is no selection file: {e}", path.display()),
            "Correct it, or delete it to select afresh.",
        )
    })?;
    if file.format != FORMAT {
        let cause = format!("{} has format {}, and this jmhmin reads format {FORMAT}", path.display(), file.format);
        return Err(fault::wrong_input(cause, "Upgrade jmhmin."));
    }
    Ok(file.benchmarks)
}

/// Leaves the file alone if it already says the same.
pub fn write(path: &Path, benchmarks: &[Benchmark]) -> Result<()> {
    let kept = |b: &Benchmark| Kept {
        name: b.name.clone(),
        module: b.module.clone(),
        params: b.params.clone(),
        tests: b.tests.clone(),
    };
    let mut benchmarks: Vec<_> = benchmarks.iter().map(kept).collect();
    let mut before = read(path)?;
    benchmarks.sort();
    before.sort();
    if benchmarks == before { Ok(()) } else { files::write_json(path, &KeepFile { format: FORMAT, benchmarks }) }
}
