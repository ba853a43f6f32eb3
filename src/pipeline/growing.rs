//! Runs the tests of one module with grown inputs, on both sides of a change at once.

use crate::domain::cost::{CostDetails, RunCost};
use crate::domain::growth::{Batch, GrownInput, GrownRun, GrownRuns, WORK_OF_A_RUN};
use crate::domain::side::PerSide;
use crate::jvm::codegen::grown::Statements;
use crate::jvm::codegen::source::BenchmarkSource;
use crate::jvm::growing::{self, BatchRequest, GrowingJvm, ReportedBatch, ReportedRun};
use crate::jvm::trace::{TraceInputs, TracedTest};
use crate::pipeline::both_sides::{self, WatchedMethods};
use crate::pipeline::change::Change;
use crate::system::files;
use crate::system::progress::Progress;
use anyhow::Result;
use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// The search has limits on its work. This one is for tests whose set-up is slow, which no count shows.
const LONGEST_SEARCH: Duration = Duration::from_secs(90);

/// Holds a test with the benchmark that calls it.
pub struct GrowableTest<'a> {
    pub trace: &'a TracedTest,
    pub source: BenchmarkSource,
}

/// Holds what a closer look at one grown input has shown.
pub struct Explanation {
    pub costs: CostDetails,
    /// These are the head's calls as source.
    pub statements: Statements,
    /// The head's calls return this many times as much as the base's, if that is known.
    pub ratio_of_results: Option<f64>,
}

/// Holds a JVM for each side, and names a test by its key.
pub struct PairGrower<'a> {
    change: &'a Change,
    sides: PerSide<TraceInputs<'a>>,
    pub tests: BTreeMap<usize, GrowableTest<'a>>,
    watched: WatchedMethods,
    jvms: PerSide<GrowingJvm<'a>>,
    start: Instant,
    /// It has a step for each test, which is done when the next test starts.
    progress: &'a Progress,
    started_tests: HashSet<usize>,
    _benchmarks: TempDir,
}

impl<'a> PairGrower<'a> {
    /// Compiles the benchmarks of these tests, which must be of this module.
    pub fn new(
        change: &'a Change,
        sides: PerSide<TraceInputs<'a>>,
        module: usize,
        tests: BTreeMap<usize, GrowableTest<'a>>,
        progress: &'a Progress,
    ) -> Result<Self> {
        let TraceInputs { out, project, .. } = sides.head;
        let (scratch, watched) = (out.scratch()?, both_sides::watched_methods(change));
        let sources = tests.values().map(|test| &test.source);
        let classes = growing::compile(out, &project.modules[module], sources, scratch.path())?;
        let jvms = PerSide::try_from_fn(|side| GrowingJvm::new(sides[side], module, &classes, watched[side].keys()))?;
        Ok(PairGrower {
            change,
            sides,
            tests,
            watched,
            jvms,
            start: Instant::now(),
            progress,
            started_tests: HashSet::new(),
            _benchmarks: scratch,
        })
    }

    /// Runs a test again with one input, and records more of it.
    pub fn explain(&mut self, test: usize, input: &GrownInput) -> Result<Option<Explanation>> {
        let PerSide { base, head } = self.run_on_both(test, std::slice::from_ref(input), WORK_OF_A_RUN, true)?;
        let ([Some(on_base)], [Some(on_head)]) = (&base.runs[..], &head.runs[..]) else { return Ok(None) };
        let profiles = PerSide { base: &on_base.profile, head: &on_head.profile };
        let costs = both_sides::cost_details(self.change, self.sides, profiles);
        let ratio_of_results =
            base.result_size.zip(head.result_size).map(|(base, head)| head as f64 / base.max(1) as f64);
        Ok(head.statements.map(|statements| Explanation { costs, statements, ratio_of_results }))
    }

    fn run_on_both(
        &mut self,
        test: usize,
        inputs: &[GrownInput],
        work_limit: u64,
        explains: bool,
    ) -> Result<PerSide<ReportedBatch>> {
        let GrowableTest { trace, source } = &self.tests[&test];
        let request =
            BatchRequest { benchmark: &source.name, test_class: trace.id.class(), inputs, work_limit, explains };
        let in_turn = self.sides.head.settings.jobs() < 2;
        let PerSide { base, head } = both_sides::run(&mut self.jvms, in_turn, |_, jvm| jvm.run(request));
        Ok(PerSide { base: base?, head: head? })
    }
}

impl GrownRuns for PairGrower<'_> {
    fn run(&mut self, test: usize, inputs: &[GrownInput], work_limit: u64) -> Result<Batch> {
        if self.start.elapsed() > LONGEST_SEARCH {
            return Ok(Batch::default());
        }
        if self.started_tests.insert(test) && self.started_tests.len() > 1 {
            self.progress.step();
        }
        let PerSide { base, head } = self.run_on_both(test, inputs, work_limit, false)?;
        let mut log = String::new();
        for (input, sides) in inputs.iter().zip(base.runs.iter().zip(&head.runs)) {
            let describe = |run: &Option<ReportedRun>| {
                run.as_ref().map_or("ended its JVM".into(), |run| format!("{:?} after {}", run.ending, run.work))
            };
            writeln!(log, "{} {input}: {}; {}", self.tests[&test].trace.id, describe(sides.0), describe(sides.1))?;
        }
        files::append(&self.sides.head.out.log("grown-runs"), &log)?;
        let summarise = |(base, head): (Option<ReportedRun>, Option<ReportedRun>)| {
            let sides = PerSide { base: (base?, &self.watched.base), head: (head?, &self.watched.head) };
            Some(sides.map(|(ReportedRun { ending, course, values, work, work_by_call, profile }, watched)| {
                let cost = RunCost::new(&profile, |id| watched.get(id)).with_entries(&profile);
                GrownRun { ending, course, values, work, work_by_call, cost }
            }))
        };
        Ok(Batch { callees: head.callees, runs: base.runs.into_iter().zip(head.runs).map(summarise).collect() })
    }
}
