//! Records what each test executes. Stored traces are reused as far as they still hold.
//!
//! [`unit`] lists the test classes, [`due`] works out what must be traced, [`run`] has JVMs trace it, and [`traced`]
//! joins the results. [`partial`] traces only a part of what is due.

pub mod call;
pub mod call_trees;
mod chosen_tests;
mod custom_features;
mod due;
pub mod features;
mod jit_choice;
mod jmh_harness;
mod jvm_limit;
mod messages;
mod partial;
pub mod read_files;
mod record;
mod rejection;
mod run;
mod store;
mod traced;
mod tracer;
mod unit;

pub use chosen_tests::ChosenTests;
pub use partial::{DuePart, PartialTrace, SLOW_TEST_NANOS, TraceNeeds, TraceRound, UntracedTests};
pub use record::{BenchmarkListing, CoveredRanges, FeatureUsage, TestOutcome, TestProfile, jmh_mode};
pub use rejection::{DeathCause, Rejection, RejectionReason};
pub use store::UnitTrace;
pub use traced::{Trace, TracedTest};
pub use unit::{TraceUnit, checksum_of_class_paths};

use crate::domain::candidate_kind::CandidateKind;
use crate::domain::ids::{TestId, top_level};
use crate::jvm::classes::ClassIndex;
use crate::jvm::project::Project;
use crate::settings::{OutputFolder, TraceSettings};
use crate::system::files;
use anyhow::Result;
use call_trees::CallTreeStore;
use due::UnitJob;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// The traces of units are in this folder, below that of all traces.
const UNITS: &str = "units";

/// These inputs are one version of a project, with the settings for tracing it.
#[derive(Clone, Copy)]
pub struct TraceInputs<'a> {
    pub out: &'a OutputFolder,
    pub project: &'a Project,
    pub index: &'a ClassIndex,
    pub settings: &'a TraceSettings,
    pub wanted: &'a ChosenTests,
}

/// Gives the trace of the wanted tests. `takes_unit` is told a module and the classes of a unit, and may leave that
/// unit out.
///
/// A trace with trees of calls is stored apart, since recording them slows the tests.
pub fn trace_all(
    inputs: TraceInputs,
    trees: Option<&CallTreeStore>,
    takes_unit: impl Fn(usize, &[String]) -> bool,
) -> Result<Trace> {
    let (mut jobs, has_all_units) = wanted_jobs(inputs, trees, takes_unit)?;
    run::trace_due(inputs, trees, &jobs)?;
    if let Some(trees) = trees.filter(|_| has_all_units) {
        trees.keep_only(jobs.iter_mut().flat_map(|job| &job.trace.get_mut().expect("no thread is left").tests))?;
    }
    finish(inputs.out, jobs).map(|trace| trace.with_only(inputs.wanted))
}

/// Gives a job for each unit that is wanted and taken, and tells whether those are all units. It deletes the traces of
/// units that are gone.
fn wanted_jobs(
    TraceInputs { out, project, index, settings, wanted }: TraceInputs,
    trees: Option<&CallTreeStore>,
    takes_unit: impl Fn(usize, &[String]) -> bool,
) -> Result<(Vec<UnitJob>, bool)> {
    let folder = open_folder(out, settings, trees)?;
    let mut units = unit::list(project, index, settings)?;
    let current: HashSet<_> = units.iter().map(|unit| trace_file(&folder, project, unit)).collect();
    units.retain(|unit| unit.members.iter().any(|class| wanted.has_class(class, unit.kind)));
    units.retain(|unit| takes_unit(unit.module, &unit.members));
    let job = |unit| {
        let file = trace_file(&folder, project, &unit);
        UnitJob::for_wanted_tests(unit, file, index, wanted, trees)
    };
    let jobs = units.into_par_iter().map(job).collect::<Result<Vec<_>>>()?;
    let stored = files::children(&folder.join(UNITS));
    stored.iter().filter(|file| !current.contains(*file)).try_for_each(|file| files::remove(file))?;
    let has_all_units = jobs.len() == current.len();
    Ok((jobs, has_all_units))
}

/// Traces only the given tests, in another version of the project. A test that gives no outcome there is `None`.
pub fn trace_same_tests(inputs: TraceInputs, tests: &[&TracedTest]) -> Result<Vec<Option<TracedTest>>> {
    let TraceInputs { out, project, index, settings, .. } = inputs;
    if tests.is_empty() {
        return Ok(Vec::new());
    }
    let folder = open_folder(out, settings, None)?;
    let job = |unit: TraceUnit| {
        let inside = tests.iter().filter(|test| unit.is(test.module, test.kind, &test.unit));
        let unique_ids: Vec<_> = inside.map(|test| test.unique_id.clone()).collect();
        let file = trace_file(&folder, project, &unit);
        (!unique_ids.is_empty()).then(|| UnitJob::for_tests(unit, file, index, unique_ids))
    };
    let jobs: Vec<_> = unit::list(project, index, settings)?.into_par_iter().filter_map(job).collect();
    run::trace_due(inputs, None, &jobs)?;
    let key = |test: &TracedTest| (test.module, test.kind, test.id.clone());
    let mut found: BTreeMap<_, _> = finish(out, jobs)?.tests.into_iter().map(|test| (key(&test), test)).collect();
    Ok(tests.iter().map(|test| found.remove(&key(test))).collect())
}

/// Traces only these test methods, each given with its module and its kind. Their traces are not stored.
pub fn trace_methods(inputs: TraceInputs, methods: &[(usize, CandidateKind, &TestId)]) -> Result<Trace> {
    let job = |mut unit: TraceUnit| {
        let inside = methods.iter().filter(|(module, kind, id)| unit.is(*module, *kind, top_level(id)));
        unit.only_methods = inside.map(|(.., id)| id.without_parameters().to_owned()).collect();
        (!unit.only_methods.is_empty()).then(|| UnitJob::unstored(unit))
    };
    let jobs: Vec<_> = unit::list(inputs.project, inputs.index, inputs.settings)?.into_iter().filter_map(job).collect();
    run::trace_due(inputs, None, &jobs)?;
    finish(inputs.out, jobs)
}

/// Gives the folder of the stored traces, which `--retrace` empties first.
fn open_folder(out: &OutputFolder, settings: &TraceSettings, trees: Option<&CallTreeStore>) -> Result<PathBuf> {
    let folder = trees.map_or(out.traces(), |trees| trees.folder.clone());
    if settings.retrace {
        files::remove(&folder)?;
    }
    Ok(folder)
}

fn trace_file(folder: &Path, project: &Project, unit: &TraceUnit) -> PathBuf {
    let name = format!("{}/{}/{:?}", project.modules[unit.module].name, unit.name, unit.kind);
    folder.join(UNITS).join(format!("{:016x}.json.zst", xxhash_rust::xxh3::xxh3_64(name.as_bytes())))
}

/// Joins the jobs' traces, and notes the files that their tests read.
fn finish(out: &OutputFolder, jobs: Vec<UnitJob>) -> Result<Trace> {
    let units = jobs.into_iter().map(|job| (job.unit, job.trace.into_inner().expect("no thread is left")));
    let trace = Trace::from_units(units);
    read_files::remember(out, trace.tests.iter().flat_map(|test| &test.files))?;
    Ok(trace)
}
