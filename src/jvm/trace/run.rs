//! Traces units in several JVMs at once, and stores each unit's trace as soon as it is complete.

use super::TraceInputs;
use super::call_trees::CallTreeStore;
use super::chosen_tests::ChosenTests;
use super::due::{Due, UnitJob};
use super::jvm_limit::JvmLimit;
use super::store::UnitTrace;
use super::tracer::{Tracer, TracingJvm};
use super::unit::TraceUnit;
use crate::domain::candidate_kind::CandidateKind;
use crate::system::errors;
use crate::system::progress::Progress;
use crate::system::text::counted;
use crate::system::threads::{self, map_in_parallel};
use anyhow::Result;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

/// Units can share a JVM if they have the same module and kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct JvmGroup {
    module: usize,
    kind: CandidateKind,
}

fn jvm_group(unit: &TraceUnit) -> JvmGroup {
    JvmGroup { module: unit.module, kind: unit.kind }
}

/// Adds what is due to each job's trace. Jobs that can share a JVM should be next to each other.
pub fn trace_due(inputs: TraceInputs, trees: Option<&CallTreeStore>, jobs: &[UnitJob]) -> Result<()> {
    let jobs: Vec<_> = jobs.iter().filter(|job| job.due != Due::Nothing).collect();
    if jobs.is_empty() {
        return Ok(());
    }
    let due = describe(jobs.iter().map(|job| (&job.unit, &job.due)));
    let progress = Progress::new(&format!("Tracing {due}"), jobs.len());
    let jvms = TracingJvms::new(inputs, trees, jobs.iter().map(|job| &job.unit).collect());
    map_in_parallel(&jobs, inputs.settings.jobs(), |(), job| {
        jvms.trace(job, (&job.due, inputs.wanted), &mut job.trace.lock().expect("one thread has each unit"), &progress)
    })?;
    Ok(())
}

/// Keeps the JVMs warm from one unit to the next. It has no more of them than threads have called it at once.
pub struct TracingJvms<'a> {
    inputs: TraceInputs<'a>,
    trees: Option<&'a CallTreeStore>,
    units: Vec<&'a TraceUnit>,
    tracers: Mutex<BTreeMap<JvmGroup, Arc<Tracer<'a>>>>,
    idle: Mutex<Vec<(JvmGroup, TracingJvm)>>,
    limit: JvmLimit,
}

impl<'a> TracingJvms<'a> {
    /// Gets ready to trace any of these units. Nothing is compiled or started until it is needed.
    pub fn new(inputs: TraceInputs<'a>, trees: Option<&'a CallTreeStore>, units: Vec<&'a TraceUnit>) -> Self {
        let limit = JvmLimit::new(inputs.settings.jobs(), threads::cores());
        TracingJvms { inputs, trees, units, tracers: Mutex::default(), idle: Mutex::default(), limit }
    }

    /// Adds these tests to a job's trace, stores the trace, and counts a step.
    pub fn trace(
        &self,
        job: &UnitJob,
        (due, chosen): (&Due, &ChosenTests),
        trace: &mut UnitTrace,
        progress: &Progress,
    ) -> Result<()> {
        let (group, index) = (jvm_group(&job.unit), self.inputs.index);
        let (tracer, mut permit) = (self.tracer(group)?, self.limit.acquire());
        let mut jvm = self.take_idle_jvm(group).unwrap_or_default();
        permit.raced = tracer.trace(&mut jvm, &job.unit, (due.named_tests(), chosen), trace, progress)?;
        self.idle.lock().expect("nothing panics under this lock").push((group, jvm));
        progress.step();
        tracer.drop_untracked_files(trace);
        trace.update_checksums(&job.unit, index);
        job.file.iter().try_for_each(|file| trace.save(file, &job.unit, index))
    }

    /// Takes a JVM of this group. If there is none, it ends one of another group to make room.
    fn take_idle_jvm(&self, group: JvmGroup) -> Option<TracingJvm> {
        let mut idle = self.idle.lock().expect("nothing panics under this lock");
        let position = idle.iter().position(|(own, _)| *own == group).or(idle.len().checked_sub(1))?;
        let (own, jvm) = idle.remove(position);
        (own == group).then_some(jvm)
    }

    fn tracer(&self, group: JvmGroup) -> Result<Arc<Tracer<'a>>> {
        let mut tracers = self.tracers.lock().expect("nothing panics under this lock");
        if let Some(known) = tracers.get(&group) {
            return Ok(known.clone());
        }
        let module = &self.inputs.project.modules[group.module];
        if module.tools.asm.is_empty() {
            return Err(errors::failed(
                format!("the build resolved none of jmhmin's own jars for {}", module.name),
                "Name a folder that holds them with --jars.",
            ));
        }
        let units: Vec<_> = self.units.iter().copied().filter(|unit| jvm_group(unit) == group).collect();
        let tracer = Arc::new(Tracer::new(self.inputs, module, &units, self.trees)?);
        tracers.insert(group, tracer.clone());
        Ok(tracer)
    }
}

/// Says what is due in some units, as in "3 test classes and 1 affected test".
pub fn describe<'a>(all: impl Iterator<Item = (&'a TraceUnit, &'a Due)> + Clone) -> String {
    let whole = all.clone().filter(|(unit, due)| **due == Due::AllMissing && unit.only_methods.is_empty());
    let whole = |kind| whole.clone().filter(|(unit, _)| unit.kind == kind).count();
    let parts = [
        (whole(CandidateKind::Test), "test class"),
        (whole(CandidateKind::Benchmark), "benchmark class"),
        (all.clone().map(|(_, due)| due.named_tests().len()).sum(), "affected test"),
        (all.map(|(unit, _)| unit.only_methods.len()).sum(), "top-ranked test"),
    ];
    let parts = parts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun));
    parts.collect::<Vec<_>>().join(" and ")
}
