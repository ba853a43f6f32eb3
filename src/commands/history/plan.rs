//! Defines the plan of a history, which says which commits each machine counts.

use super::counting::CommitCounter;
use super::store::Store;
use super::walk::Walk;
use crate::domain::commit::Commit;
use crate::domain::history::{CommitRecord, HistoryReport, HistorySeconds, records_for};
use crate::jvm::codegen::generated::GeneratedSources;
use crate::pipeline::change::{ProjectSource, Snapshots};
use crate::pipeline::shards::{CompiledWork, PlanInputs, PlannedWork, Planner, WorkUnit};
use crate::settings::{HistoryOptions, OutputFolder, ShardSettings};
use crate::system::files;
use crate::system::progress::Progress;
use crate::system::text::counted;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Estimates of a shard's time allow this long for each commit.
const SECONDS_FOR_A_COMMIT: f64 = 20.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct HistoryPlan {
    pub since: String,
    /// These are all commits of the main line after that one, with the oldest first.
    pub commits: Vec<Commit>,
    pub threshold: f64,
    /// These are all settings on which counts depend.
    pub settings: Map<String, Value>,
    /// The store had these records when the plan was made.
    pub known: Vec<CommitRecord>,
    /// Each shard gets one of these lists of indexes. Its commits are neighbours, since each is compared with the last.
    pub parts: Vec<Vec<usize>>,
}

/// Holds what one shard has counted.
#[derive(Default, Serialize, Deserialize)]
pub struct HistoryFindings {
    pub records: Vec<CommitRecord>,
    pub seconds: HistorySeconds,
}

impl HistoryFindings {
    fn add(&mut self, other: HistoryFindings) {
        self.records.extend(other.records);
        self.seconds.building += other.seconds.building;
        self.seconds.first_trace += other.seconds.first_trace;
        self.seconds.total += other.seconds.total;
    }
}

/// Holds what is needed to count, and belongs to one file system.
#[derive(Serialize, Deserialize)]
struct Surroundings<Source> {
    source: Source,
    /// The nodes of a cluster leave the user's store to the command that waits for them.
    store: Option<PathBuf>,
    jobs: Option<usize>,
}

impl HistoryPlan {
    /// Gives the indexes of the commits that may change code, and that these records do not cover.
    pub fn lacking(&self, records: &[CommitRecord]) -> Vec<usize> {
        let chosen = records_for(&self.commits, records);
        let covered: HashSet<_> = chosen.values().flat_map(|one| one.not_built.iter().chain([&one.commit])).collect();
        let is_lacking = |commit: &Commit| commit.may_change_code && !covered.contains(&commit.hash);
        (0..self.commits.len()).filter(|index| is_lacking(&self.commits[*index])).collect()
    }

    /// Joins the findings of shards with what was known, and gives all records and the report.
    pub fn join(&self, parts: Vec<HistoryFindings>) -> (Vec<CommitRecord>, HistoryReport) {
        let mut all = HistoryFindings { records: self.known.clone(), ..Default::default() };
        parts.into_iter().for_each(|part| all.add(part));
        let HistoryFindings { records, seconds } = all;
        let report = HistoryReport::new(&self.since, &self.commits, &records, self.threshold);
        (records, HistoryReport { seconds, ..report })
    }
}

impl PlannedWork for HistoryPlan {
    const COMMAND: &'static str = "history";
    const ITEM_NOUN: &'static str = "commit";

    type Findings = HistoryFindings;

    fn units(&self) -> Vec<WorkUnit> {
        let unit =
            |part: &Vec<usize>| WorkUnit { indexes: part.clone(), seconds: SECONDS_FOR_A_COMMIT * part.len() as f64 };
        self.parts.iter().map(unit).collect()
    }

    fn measure(&self, out: &OutputFolder, compiled: &CompiledWork, indexes: &[usize]) -> Result<HistoryFindings> {
        let (start, Surroundings::<ProjectSource> { source, store, jobs }) =
            (Instant::now(), Surroundings::deserialize(&compiled.custom)?);
        let mut settings = Value::Object(self.settings.clone());
        settings["jobs"] = jobs.into();
        let options = HistoryOptions {
            history: Deserialize::deserialize(&settings)?,
            test_filter: Deserialize::deserialize(&settings)?,
            trace: Deserialize::deserialize(&settings)?,
        };
        let store = Store { file: &store.unwrap_or(out.unfinished_history()) };
        let mut records = store.read(&self.settings)?;
        let due = Vec::from_iter(self.lacking(&records).into_iter().filter(|index| indexes.contains(index)));
        let own: HashSet<_> =
            indexes.iter().filter_map(|index| self.commits.get(*index)).map(|one| &one.hash).collect();
        records.retain(|record| own.contains(&record.commit));
        let mut findings = HistoryFindings { records, ..Default::default() };
        if due.is_empty() {
            return Ok(findings);
        }
        let progress = Progress::new(&format!("Building and counting {}", counted(due.len(), "commit")), due.len());
        let snapshots = Snapshots::open(&source, out)?;
        let are_neighbours =
            |a: &usize, b: &usize| self.commits[a + 1..*b].iter().all(|commit| !commit.may_change_code);
        for run in due.chunk_by(are_neighbours) {
            findings.add(Walk::new(self, &snapshots, &store, &progress, CommitCounter::new(&options)).through(run)?);
        }
        snapshots.discard_all()?;
        findings.seconds.total = start.elapsed().as_secs_f64();
        Ok(findings)
    }
}

/// Divides a history's commits among shards.
pub struct HistoryPlanner<'a> {
    /// This plan has no parts yet.
    pub plan: HistoryPlan,
    pub source: &'a ProjectSource,
    pub store: &'a Path,
    pub shards: &'a ShardSettings,
    pub jobs: usize,
}

impl Planner for HistoryPlanner<'_> {
    type Work = HistoryPlan;

    fn inputs(&self) -> Result<PlanInputs> {
        let last = self.plan.commits.last().map_or(&self.plan.since, |commit| &commit.hash);
        PlanInputs::of_code(files::checksum(last), &self.plan.settings)
    }

    fn still_holds(&self, plan: &HistoryPlan) -> bool {
        (&plan.since, plan.threshold) == (&self.plan.since, self.plan.threshold)
    }

    fn plan(&mut self) -> Result<(HistoryPlan, GeneratedSources)> {
        let mut plan = self.plan.clone();
        // Shards that each make the plan must make the same one, whatever their stores hold.
        if self.shards.shard.is_some() {
            plan.known.clear();
        }
        let due = plan.lacking(&plan.known);
        plan.parts = due.chunks(due.len().div_ceil(self.shards.count()).max(1)).map(Vec::from).collect();
        Ok((plan, GeneratedSources::new()))
    }

    fn compile(&mut self, _: &HistoryPlan, _: &GeneratedSources, _: Option<&Path>) -> Result<CompiledWork> {
        let is_here = self.shards.on.is_none();
        let (store, jobs) = (is_here.then(|| self.store.into()), is_here.then_some(self.jobs));
        let custom = serde_json::to_value(Surroundings { source: self.source, store, jobs })?;
        Ok(CompiledWork { custom, ..CompiledWork::new(Default::default(), BTreeMap::new()) })
    }
}
