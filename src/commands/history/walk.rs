//! Goes through a run of commits, and builds the next ones while one is counted.
//!
//! Most commits that change only a pom bump a plugin or a test library. Such a commit is not built unless the next one
//! shows that something other than its own sources has changed.

use super::counting::CommitCounter;
use super::plan::{HistoryFindings, HistoryPlan};
use super::store::Store;
use crate::domain::commit::Commit;
use crate::domain::history::CommitRecord;
use crate::pipeline::change::{Snapshot, Snapshots};
use crate::system::progress::{self, Progress};
use crate::system::text::one_line;
use anyhow::Result;
use std::sync::mpsc;
use std::time::Instant;

/// This many built commits may wait to be counted. Some take longer to count than to build, and many take no time.
const BUILT_AHEAD: usize = 6;

/// Holds a commit's snapshot or the reason why it has none, and the seconds that its build took.
type TimedBuild = (Result<Snapshot, String>, f64);

pub struct Walk<'a> {
    plan: &'a HistoryPlan,
    snapshots: &'a Snapshots<'a>,
    store: &'a Store<'a>,
    progress: &'a Progress,
    counter: CommitCounter<'a>,
    findings: HistoryFindings,
    /// This is the last commit that was built. These others came after it, and do not build.
    base: Option<Snapshot>,
    not_built: Vec<String>,
}

impl<'a> Walk<'a> {
    pub fn new(
        plan: &'a HistoryPlan,
        snapshots: &'a Snapshots<'a>,
        store: &'a Store<'a>,
        progress: &'a Progress,
        counter: CommitCounter<'a>,
    ) -> Walk<'a> {
        Walk {
            plan,
            snapshots,
            store,
            progress,
            counter,
            findings: Default::default(),
            base: None,
            not_built: Vec::new(),
        }
    }

    /// Counts and stores the commits with these indexes. No commit between two of them may change code.
    pub fn through(mut self, run: &[usize]) -> Result<HistoryFindings> {
        let (plan, snapshots) = (self.plan, self.snapshots);
        let earlier = plan.commits[..run[0]].iter().rev().filter(|commit| commit.may_change_code);
        for commit in earlier.map(|commit| &commit.hash).chain([&plan.since]) {
            self.base = self.note_build(commit, build(snapshots, commit)?);
            if self.base.is_some() {
                break;
            }
            self.not_built.insert(0, commit.clone());
        }
        let commits = Vec::from_iter(run.iter().map(|index| &plan.commits[*index]));
        let stretches = Vec::from_iter(commits.split_inclusive(|commit| !commit.changes_only_the_build));
        std::thread::scope(|scope| {
            let (sender, built) = mpsc::sync_channel(BUILT_AHEAD);
            let stretches = stretches.iter().filter_map(|stretch| stretch.split_last());
            scope.spawn(move || {
                stretches
                    .map(|(last, before)| (before, last, build(snapshots, &last.hash)))
                    .try_for_each(|one| sender.send(one).ok())
            });
            built.into_iter().try_for_each(|(put_off, last, built)| self.count_stretch(put_off, last, built?))
        })?;
        self.findings.seconds.first_trace = self.counter.first_trace_seconds;
        Ok(self.findings)
    }

    /// Counts a commit that is built, after the commits before it that change only the build.
    fn count_stretch(&mut self, put_off: &[&Commit], last: &Commit, built: TimedBuild) -> Result<()> {
        let head = self.note_build(&last.hash, built);
        let unchanged = match (&self.base, &head) {
            (Some(base), Some(head)) if !put_off.is_empty() && self.not_built.is_empty() => {
                self.counter.record_if_only_sources_changed(base, head)?
            }
            _ => None,
        };
        for commit in put_off {
            match &unchanged {
                Some(record) => self.keep(CommitRecord { commit: commit.hash.clone(), ..record.clone() })?,
                None => {
                    let built = self.note_build(&commit.hash, build(self.snapshots, &commit.hash)?);
                    self.count(commit, built)?;
                }
            }
            self.progress.step();
        }
        self.count(last, head)?;
        self.progress.step();
        Ok(())
    }

    fn count(&mut self, commit: &Commit, built: Option<Snapshot>) -> Result<()> {
        let Some(head) = built else {
            self.not_built.push(commit.hash.clone());
            return Ok(());
        };
        let not_built = std::mem::take(&mut self.not_built);
        if let Some(base) = self.base.take() {
            let record = progress::quietly(|| self.counter.count(&base, &head))?;
            self.keep(CommitRecord { not_built, ..record })?;
            self.snapshots.discard(base)?;
        }
        self.base = Some(head);
        Ok(())
    }

    fn keep(&mut self, record: CommitRecord) -> Result<()> {
        let record = CommitRecord { settings: self.plan.settings.clone(), ..record };
        self.store.append(&record)?;
        self.findings.records.push(record);
        Ok(())
    }

    fn note_build(&mut self, commit: &str, (built, seconds): TimedBuild) -> Option<Snapshot> {
        self.findings.seconds.building += seconds;
        let warning = |cause: &String| format!("warning: {commit:.10} does not build: {:.300}", one_line(cause));
        built.inspect_err(|cause| self.progress.say(warning(cause))).ok()
    }
}

fn build(snapshots: &Snapshots, commit: &str) -> Result<TimedBuild> {
    let start = Instant::now();
    snapshots.build(commit).map(|built| (built, start.elapsed().as_secs_f64()))
}
