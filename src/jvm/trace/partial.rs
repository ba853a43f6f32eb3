//! Traces only as many of the due tests as the caller needs, in the order that it chooses.
//!
//! A unit is split into its quick tests and its slow ones, by their times in an outdated trace. A unit that has never
//! been traced counts as quick. A test there that proves slow or noisy is stopped, and runs again only if it is needed.

use super::due::{Due, UnitJob};
use super::record::TestTrace;
use super::run::{self, TracingJvms};
use super::store::{EarlierRun, UnitTrace};
use super::traced::Trace;
use super::unit::TraceUnit;
use super::{TraceInputs, finish, trace_file, wanted_jobs};
use crate::jvm::classes::SymbolNumber;
use crate::settings::OutputFolder;
use crate::system::progress::Progress;
use crate::system::threads::map_in_parallel;
use anyhow::Result;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

/// A test is slow if one traced run takes longer than this.
pub const SLOW_TEST_NANOS: u64 = 250_000_000;

/// Holds the quick or the slow tests that are due in one unit.
pub struct DuePart {
    /// This is its index among [`PartialTrace::units`].
    pub unit: usize,
    pub is_slow: bool,
    /// Its tests reached these symbols when they were last traced. It is empty if they never were.
    pub earlier_reach: HashSet<SymbolNumber>,
    /// They took this long then.
    pub earlier_nanos: u64,
    /// This is the number of its tests, or 0 if that is not known.
    tests: usize,
    due: Due,
    /// None of its tests may be stopped.
    stays_whole: bool,
    /// The quick part lists the slow tests here, which it must not run.
    slow_tests: Vec<EarlierRun>,
    is_traced: AtomicBool,
}

/// Tells which parts are still needed, from what the tests so far have shown.
pub trait TraceNeeds: Send {
    /// Tells whether the part with this index is to be traced.
    fn needs(&self, part: usize) -> bool;

    /// Tells whether a test must run to its end, which had reached these symbols when it was stopped. `is_last_chance`
    /// says that all rounds are over.
    fn needs_stopped_test(&self, reach: &HashSet<SymbolNumber>, is_last_chance: bool) -> bool;

    /// Takes in all that is now known of a unit. It is told again whenever the unit gains tests.
    fn note(&mut self, unit: usize, trace: &UnitTrace);
}

/// Holds some parts that are traced together, before the next ones are considered.
pub struct TraceRound {
    pub parts: Vec<usize>,
    /// These words follow the number of tests in the message that announces the round.
    pub description: &'static str,
}

/// Says what was due and was not traced.
#[derive(Default)]
pub struct UntracedTests {
    /// Each of these units is given as its module and its name. It lacks an unknown number of tests.
    pub units: HashSet<(usize, String)>,
    /// The other units lack this many tests.
    pub tests: usize,
}

/// Holds the stored traces as far as they still hold, and the parts that would complete them.
pub struct PartialTrace<'a> {
    inputs: TraceInputs<'a>,
    jobs: Vec<UnitJob>,
    pub parts: Vec<DuePart>,
}

impl<'a> PartialTrace<'a> {
    /// Reads the stored traces. A test that was quick in the other output folder is not slow, since the very change that
    /// is to be judged may have slowed it. A unit that `stays_whole` accepts has only a quick part, and is never stopped.
    pub fn load(
        inputs: TraceInputs<'a>,
        other: &OutputFolder,
        stays_whole: impl Fn(&TraceUnit) -> bool + Sync,
    ) -> Result<Self> {
        let TraceInputs { out, project, index, .. } = inputs;
        let (jobs, _) = wanted_jobs(inputs, None, |_, _| true)?;
        let parts = |(number, job): (usize, &UnitJob)| {
            if job.due == Due::Nothing {
                return Vec::new();
            }
            let [mut own, others] =
                [out, other].map(|out| UnitTrace::earlier_runs(&trace_file(&out.traces(), project, &job.unit), index));
            let trace = job.trace.lock().expect("one thread has each unit");
            let holding: HashSet<_> = trace.tests.iter().map(|test| &test.unique_id).collect();
            own.retain(|run| !holding.contains(&run.unique_id));
            let is_slow = |run: &EarlierRun| run.wall_nanos > SLOW_TEST_NANOS;
            let other_runs: HashMap<_, _> = others.iter().map(|run| (&run.unique_id, run)).collect();
            let is_slow_on_both = |run: &EarlierRun| {
                is_slow(run) && other_runs.get(&run.unique_id).is_none_or(|run| is_slow(run)) && !stays_whole(&job.unit)
            };
            let (slow, quick) = own.into_iter().partition(is_slow_on_both);
            split(number, job, [quick, slow], stays_whole(&job.unit))
        };
        let parts = jobs.par_iter().enumerate().flat_map_iter(parts).collect();
        Ok(PartialTrace { inputs, jobs, parts })
    }

    /// Gives all wanted units, whether anything is due in them or not.
    pub fn units(&self) -> Vec<&TraceUnit> {
        self.jobs.iter().map(|job| &job.unit).collect()
    }

    /// Estimates how many tests are due. In a unit that is due as a whole, each method is taken for a test.
    pub fn due_tests(&self) -> usize {
        let tests = |UnitJob { unit, due, .. }: &UnitJob| match due {
            Due::AllMissing => {
                unit.members.iter().map(|name| self.inputs.index.test_classes[unit.module][name].methods.len()).sum()
            }
            _ => due.named_tests().len(),
        };
        self.jobs.iter().map(tests).sum()
    }

    /// Traces all that is due.
    pub fn trace_all(self) -> Result<Trace> {
        run::trace_due(self.inputs, None, &self.jobs)?;
        Ok(finish(self.inputs.out, self.jobs)?.with_only(self.inputs.wanted))
    }

    /// Goes through the rounds, and traces each part that is still needed when its turn comes.
    pub fn trace_needed(self, rounds: &[TraceRound], mut needs: impl TraceNeeds) -> Result<(Trace, UntracedTests)> {
        for (unit, job) in self.jobs.iter().enumerate() {
            needs.note(unit, &job.trace.lock().expect("no other thread has started"));
        }
        let due_units = self.jobs.iter().filter(|job| job.due != Due::Nothing).map(|job| &job.unit);
        let (jvms, needs) = (TracingJvms::new(self.inputs, None, due_units.collect()), Mutex::new(needs));
        for (number, round) in rounds.iter().enumerate() {
            self.trace_round(round, &jvms, &needs)?;
            self.trace_stopped_tests(&jvms, &needs, number + 1 == rounds.len())?;
        }
        drop(jvms);
        let mut untraced = self.untraced_tests();
        for job in &self.jobs {
            let mut trace = job.trace.lock().expect("no thread is left");
            untraced.tests += trace.tests.extract_if(.., |test| test.why_stopped().is_some()).count();
        }
        Ok((finish(self.inputs.out, self.jobs)?.with_only(self.inputs.wanted), untraced))
    }

    fn trace_round(&self, round: &TraceRound, jvms: &TracingJvms, needs: &Mutex<impl TraceNeeds>) -> Result<()> {
        let needs = || needs.lock().expect("nothing panics under this lock");
        let is_open = |part: &usize| !self.parts[*part].is_traced.load(Ordering::Relaxed) && needs().needs(*part);
        let open: Vec<_> = round.parts.iter().copied().filter(is_open).collect();
        if open.is_empty() {
            return Ok(());
        }
        let due =
            run::describe(open.iter().map(|part| &self.parts[*part]).map(|one| (&self.jobs[one.unit].unit, &one.due)));
        let progress = Progress::new(&format!("Tracing up to {due} {}", round.description), open.len());
        let stopping = self.inputs.wanted.stopping_unfit_tests(false);
        map_in_parallel(&open, self.inputs.settings.jobs(), |(), number| {
            let (part, job) = (&self.parts[*number], &self.jobs[self.parts[*number].unit]);
            let mut trace = job.trace.lock().expect("nothing panics under this lock");
            if !is_open(number) {
                progress.drop_step();
                return Ok(());
            }
            trace.tests.retain(|test| !test.is_for_class());
            trace.put_off.clone_from(&part.slow_tests);
            let wanted = if part.stays_whole { self.inputs.wanted } else { &stopping };
            jvms.trace(job, (&part.due, wanted), &mut trace, &progress)?;
            // The slow part is traced as all that the unit lacks, so it includes the quick one.
            let is_done = |other: &&DuePart| other.unit == part.unit && (part.is_slow || !other.is_slow);
            self.parts.iter().filter(is_done).for_each(|done| done.is_traced.store(true, Ordering::Relaxed));
            needs().note(part.unit, &trace);
            Ok(())
        })?;
        Ok(())
    }

    fn trace_stopped_tests(
        &self,
        jvms: &TracingJvms,
        needs: &Mutex<impl TraceNeeds>,
        is_last_chance: bool,
    ) -> Result<()> {
        let needs = || needs.lock().expect("nothing panics under this lock");
        let take_out_due_tests = |(number, job): (usize, &UnitJob)| {
            let trace = &mut *job.trace.lock().expect("no thread is left");
            if trace.may_have_failed_by_a_stop() {
                trace.tests.clear();
                return Some((number, Due::AllMissing));
            }
            let is_needed = |test: &mut TestTrace| {
                let reach = || test.reach.iter().flat_map(|own| own.all()).chain(trace.fixtures.all()).collect();
                test.why_stopped().is_some() && needs().needs_stopped_test(&reach(), is_last_chance)
            };
            let ids = Vec::from_iter(trace.tests.extract_if(.., is_needed).map(|test| test.unique_id));
            (!ids.is_empty()).then_some((number, Due::Tests(ids)))
        };
        let due: Vec<_> = self.jobs.iter().enumerate().filter_map(take_out_due_tests).collect();
        if due.is_empty() {
            return Ok(());
        }
        let described = run::describe(due.iter().map(|(unit, due)| (&self.jobs[*unit].unit, due)));
        let progress = Progress::new(&format!("Tracing {described} again, without stopping slow tests"), due.len());
        map_in_parallel(&due, self.inputs.settings.jobs(), |(), (unit, due)| {
            let mut trace = self.jobs[*unit].trace.lock().expect("nothing panics under this lock");
            jvms.trace(&self.jobs[*unit], (due, self.inputs.wanted), &mut trace, &progress)?;
            needs().note(*unit, &trace);
            Ok(())
        })?;
        Ok(())
    }

    fn untraced_tests(&self) -> UntracedTests {
        let mut untraced = UntracedTests::default();
        for part in self.parts.iter().filter(|part| !part.is_traced.load(Ordering::Relaxed)) {
            let unit = &self.jobs[part.unit].unit;
            untraced.tests += part.tests;
            untraced
                .units
                .extend((part.due == Due::AllMissing && !part.is_slow).then(|| (unit.module, unit.name.clone())));
        }
        untraced
    }
}

/// Gives the parts of a unit, from the earlier runs of its due tests.
fn split(unit: usize, job: &UnitJob, [quick, slow]: [Vec<EarlierRun>; 2], stays_whole: bool) -> Vec<DuePart> {
    let part = |runs: &[EarlierRun], is_slow: bool, due: Due| DuePart {
        unit,
        is_slow,
        earlier_reach: runs.iter().flat_map(|run| run.reach.iter().copied()).collect(),
        earlier_nanos: runs.iter().map(|run| run.wall_nanos).sum(),
        tests: if is_slow { runs.len() } else { due.named_tests().len() },
        due,
        stays_whole: stays_whole || is_slow,
        slow_tests: if is_slow { Vec::new() } else { slow.clone() },
        is_traced: AtomicBool::new(false),
    };
    let quick_due = match &job.due {
        Due::Tests(ids) => {
            Due::tests(ids.iter().filter(|id| slow.iter().all(|run| run.unique_id != **id)).cloned().collect())
        }
        _ if job.lacks_only_put_off_tests && quick.is_empty() => Due::Nothing,
        _ => Due::AllMissing,
    };
    let quick_part = (quick_due != Due::Nothing).then(|| part(&quick, false, quick_due));
    quick_part.into_iter().chain((!slow.is_empty()).then(|| part(&slow, true, Due::AllMissing))).collect()
}
