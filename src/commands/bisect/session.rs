//! Holds the built commits of a search, and stores each of its results, so that it can be resumed.

use super::checking;
use super::report::UnbuiltCommit;
use crate::domain::comparison::{ComparisonRow, Verdict};
use crate::domain::growth::GrownInput;
use crate::domain::ids::TestId;
use crate::pipeline::change::{Snapshot, Snapshots};
use crate::settings::BisectOptions;
use crate::system::text::one_line;
use crate::system::{errors, files, progress};
use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;

/// Beside the two ends, this many of the last commits stay built. A culprit and its parent are mostly among them.
const KEPT_BUILDS: usize = 6;

#[derive(Default, Serialize, Deserialize)]
struct StoredSearch {
    /// This is a checksum of the two ends and of the settings.
    key: u64,
    results: BTreeMap<String, Value>,
    /// Each of these commits has the reason why it does not build.
    not_built: BTreeMap<String, String>,
}

pub struct Session<'a> {
    pub options: &'a BisectOptions,
    pub good: Rc<Snapshot>,
    pub bad: Rc<Snapshot>,
    snapshots: &'a Snapshots<'a>,
    recent: RefCell<VecDeque<Rc<Snapshot>>>,
    file: PathBuf,
    stored: RefCell<StoredSearch>,
}

/// Holds what a check of two commits has found.
#[derive(Serialize, Deserialize)]
pub struct CheckOutcome {
    pub summary: String,
    /// The largest slowdown comes first.
    pub regressions: Vec<ComparisonRow>,
    /// This is true if the check could not do its job.
    pub has_failed: bool,
}

impl<'a> Session<'a> {
    /// Builds the two ends, and goes on from the search in this file if that has the same key.
    pub fn resume(
        file: PathBuf,
        key: u64,
        options: &'a BisectOptions,
        snapshots: &'a Snapshots<'a>,
        [good, bad]: [&str; 2],
    ) -> Result<Session<'a>> {
        let stored = files::read_compressed::<StoredSearch>(&file).filter(|stored| stored.key == key);
        progress::say(if stored.is_some() { "Resuming the search" } else { "Building both ends" });
        let (good, bad) =
            (snapshots.build_needed(good, "--good")?.into(), snapshots.build_needed(bad, "--bad")?.into());
        let stored = RefCell::new(StoredSearch { key, ..stored.unwrap_or_default() });
        Ok(Session { options, good, bad, snapshots, recent: RefCell::default(), file, stored })
    }

    /// Gives the result with this name, which is worked out and stored unless it is there.
    pub fn once<T: Serialize + DeserializeOwned>(&self, name: String, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if let Some(known) = self.stored.borrow().results.get(&name).and_then(|value| T::deserialize(value).ok()) {
            return Ok(known);
        }
        let result = work()?;
        self.stored.borrow_mut().results.insert(name, serde_json::to_value(&result)?);
        files::write_compressed(&self.file, &*self.stored.borrow())?;
        Ok(result)
    }

    /// Gives a commit as it is built, unless it does not build.
    pub fn build(&self, commit: &str) -> Result<Option<Rc<Snapshot>>> {
        let mut recent = self.recent.borrow_mut();
        let known = [&self.good, &self.bad].into_iter().chain(&*recent).find(|one| one.revision.commit == commit);
        if known.is_some() || self.stored.borrow().not_built.contains_key(commit) {
            return Ok(known.cloned());
        }
        let unused = recent.iter().position(|one| Rc::strong_count(one) == 1).filter(|_| recent.len() >= KEPT_BUILDS);
        if let Some(oldest) = unused.and_then(|index| recent.remove(index)).and_then(Rc::into_inner) {
            self.snapshots.discard(oldest)?;
        }
        match self.snapshots.build(commit)? {
            Ok(built) => recent.push_back(built.into()),
            Err(cause) => {
                let cause = format!("{:.300}", one_line(&cause));
                progress::say(format!("  {commit:.10} does not build: {cause}"));
                self.stored.borrow_mut().not_built.insert(commit.into(), cause);
                return Ok(None);
            }
        }
        Ok(recent.back().cloned())
    }

    /// Checks one commit against another, with these of the bad end's tests, or else with all. It gives nothing if one of
    /// the two does not build.
    pub fn check(
        &self,
        [base, head]: [&str; 2],
        tests: &[TestId],
        input: Option<&GrownInput>,
    ) -> Result<Option<CheckOutcome>> {
        self.once(format!("check {base} {head} {}", serde_json::to_string(&(tests, input))?), || {
            let (Some(base), Some(head)) = (self.build(base)?, self.build(head)?) else { return Ok(None) };
            let mut options = self.options.for_checks();
            options.check.grown_input = input.cloned();
            let check = |options| checking::check_between(&base, &head, &self.bad, options);
            let report = if tests.is_empty() {
                check(&options)?
            } else {
                options.test_filter.test = tests.iter().map(TestId::to_string).collect();
                match progress::quietly(|| check(&options)) {
                    // That is so where none of these few tests passes on the commit, which can then be skipped.
                    Err(error) if errors::is_caused_by_the_project(&error) => {
                        return Ok(Some(CheckOutcome {
                            summary: format!("{error:#}"),
                            regressions: Vec::new(),
                            has_failed: true,
                        }));
                    }
                    report => report?,
                }
            };
            let mut regressions = Vec::from_iter(report.comparison.rows_with(Verdict::Regressed).into_iter().cloned());
            regressions.sort_by(|a, b| b.slowdown.unwrap_or(1.0).total_cmp(&a.slowdown.unwrap_or(1.0)));
            Ok(Some(CheckOutcome { has_failed: report.has_failed(), summary: report.summary, regressions }))
        })
    }

    /// Ends the search, so that the next one starts afresh, and gives the commits that did not build.
    pub fn finish(self) -> Result<Vec<UnbuiltCommit>> {
        files::remove(&self.file)?;
        Ok(self
            .stored
            .into_inner()
            .not_built
            .into_iter()
            .map(|(commit, reason)| UnbuiltCommit { commit, reason })
            .collect())
    }
}
