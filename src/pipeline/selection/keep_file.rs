//! Reads and writes the file of `--keep`. It is meant to be committed, so it holds no paths and no times.

use super::json::FORMAT;
use crate::domain::benchmark::{Benchmark, name_with_params};
use crate::domain::ids::TestId;
use crate::domain::selector::Pick;
use crate::jvm::project::Project;
use crate::jvm::trace::TracedTest;
use crate::pipeline::candidates::CandidatePool;
use crate::system::{errors, files};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

/// This is the file's content. A copy of `selection.json` can be read as one too.
#[derive(Serialize, Deserialize)]
struct KeepFile {
    format: u32,
    benchmarks: Vec<KeptBenchmark>,
}

/// This identifies one pick of an earlier selection.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct KeptBenchmark {
    #[serde(default)]
    name: String,
    #[serde(default)]
    module: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    params: BTreeMap<String, String>,
    tests: Vec<TestId>,
}

impl KeptBenchmark {
    pub fn from_benchmark(benchmark: &Benchmark) -> KeptBenchmark {
        let Benchmark { name, module, params, tests, .. } = benchmark;
        KeptBenchmark { name: name.clone(), module: module.clone(), params: params.clone(), tests: tests.clone() }
    }

    /// Gives the ids of its tests, or of its case if it is a hand-written benchmark.
    pub fn ids(&self) -> Vec<TestId> {
        if self.tests.is_empty() {
            vec![name_with_params(&self.name, &self.params).as_str().into()]
        } else {
            self.tests.clone()
        }
    }

    /// Tells whether it has an invocation or a case of this method.
    pub fn has_method(&self, method: &TestId) -> bool {
        self.ids().iter().any(|id| TestId::from(id.without_invocation()).as_in_jmh() == method.as_in_jmh())
    }

    /// Gives those of its ids for which the pool has no member.
    pub fn missing_ids(&self, pool: &CandidatePool) -> Vec<TestId> {
        self.ids().into_iter().filter(|id| self.member(id, pool).is_none()).collect()
    }

    /// Gives the member of the pool that one of its ids stands for.
    fn member(&self, id: &TestId, pool: &CandidatePool) -> Option<usize> {
        pool.members().iter().position(|member| self.matches(id, pool.project(), member.test))
    }

    /// Tells whether one of its ids stands for this test. A module that is gone matches any, since it may only have
    /// been renamed.
    pub fn matches(&self, id: &TestId, project: &Project, test: &TracedTest) -> bool {
        let modules = &project.modules;
        test.kind.is_benchmark() == self.tests.is_empty()
            && (*id == test.id || test.kind.is_benchmark() && id.as_in_jmh() == test.id.as_in_jmh())
            && (modules[test.module].name == self.module || modules.iter().all(|module| module.name != self.module))
    }
}

/// Gives the picks that the entries stand for. No test is in two picks, and no bundle spans modules, however the file
/// was edited.
pub fn picks(pool: &CandidatePool, entries: &[KeptBenchmark]) -> Vec<Pick> {
    let mut taken = HashSet::new();
    let mut pick = |entry: &KeptBenchmark| {
        let member = |id: &TestId| entry.member(id, pool);
        let mut members: Vec<_> =
            entry.ids().iter().filter_map(member).filter(|member| taken.insert(*member)).collect();
        members.sort_unstable();
        let by_module = members.chunk_by(|a, b| pool.test(*a).module == pool.test(*b).module);
        by_module.map(<[_]>::to_vec).collect::<Vec<_>>()
    };
    entries.iter().flat_map(&mut pick).collect()
}

/// Reads the kept benchmarks. A file that is not there yet keeps nothing.
pub fn read(path: &Path) -> Result<Vec<KeptBenchmark>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    let file: KeepFile = serde_json::from_str(&files::read_text(path)?).map_err(|e| {
        errors::wrong_input(
            format!("{} is no selection file: {e}", path.display()),
            "Correct it, or delete it to select afresh.",
        )
    })?;
    if file.format != FORMAT {
        return Err(errors::other_format(path.display(), file.format, FORMAT));
    }
    Ok(file.benchmarks)
}

/// Writes the file, unless it already says the same.
pub fn write(path: &Path, benchmarks: &[Benchmark]) -> Result<()> {
    let mut benchmarks: Vec<_> = benchmarks.iter().map(KeptBenchmark::from_benchmark).collect();
    let mut before = read(path)?;
    benchmarks.sort();
    before.sort();
    if benchmarks == before { Ok(()) } else { files::write_json(path, &KeepFile { format: FORMAT, benchmarks }) }
}
