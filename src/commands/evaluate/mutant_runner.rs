//! Finds out which suites kill which mutants, with as few runs as it can.

use super::measurements::{Condition, Measurements, RunOutcome};
use super::mutant::{DrawnMutants, Mutant};
use super::reach;
use super::suites::{EvaluatedSuite, SuiteBenchmark, Suites};
use crate::domain::comparison::detector::SlowdownDetector;
use crate::domain::comparison::{Criteria, Rule};
use crate::domain::ids::MethodId;
use crate::domain::measurement::Measurement;
use crate::settings::{Design, EvaluateSettings};
use crate::system::progress::Progress;
use crate::system::text::counted;
use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// One fork is enough if the rule sees a slowdown in it, and it takes this many times as long.
const OBVIOUS_FACTOR: f64 = 4.0;

/// A mutant that would add less than this part of the threshold could be killed only by chance, and is not run.
const NEGLIGIBLE_PART: f64 = 0.2;

/// This lists, for each batch, the benchmarks of a suite that detected it.
pub type Detections = Vec<Vec<usize>>;

/// This gives for each benchmark its time, and then that of each member, with the share by which each must grow.
pub type DetectionLimits = BTreeMap<usize, Vec<(f64, f64)>>;

pub struct MutantRunner<'a> {
    pub suites: &'a Suites,
    pub draw: &'a DrawnMutants,
    pub settings: &'a EvaluateSettings,
    pub criteria: Criteria,
}

#[derive(Clone, Copy, PartialEq)]
enum Detection {
    None,
    /// The rule sees it, going by the noise of the suite's benchmarks that were measured here.
    Judged,
    /// The slowdown is so large that the noise of the other benchmarks does not matter.
    Obvious,
}

#[derive(Default)]
pub struct MutantResults {
    /// The key is the index of a benchmark.
    pub baselines: BTreeMap<usize, Measurement>,
    /// Each suite has one item here.
    pub detections: Vec<Detections>,
    /// This is JMH's error in each run with mutants, as a share of its time, by benchmark and batch.
    pub errors_after: BTreeMap<(usize, usize), f64>,
    pub controls: Controls,
    pub failures: Vec<FailedRun>,
    /// All runs that the results rest on took this long, whenever they were made.
    pub seconds: f64,
}

/// This counts the runs without a mutant, and how many of them each rule took for a kill.
#[derive(Default, Serialize)]
pub struct Controls {
    pub runs: usize,
    pub false_kills: BTreeMap<Rule, usize>,
}

#[derive(Serialize)]
pub struct FailedRun {
    pub benchmark: String,
    /// It reaches these mutated methods. If there are none, it failed without a mutant.
    pub methods: Vec<MethodId>,
    pub detail: String,
}

impl MutantRunner<'_> {
    /// Tells whether each benchmark's own result is wanted, so that a mutant is not left after its first kill.
    pub fn runs_every_benchmark(&self) -> bool {
        self.settings.per_benchmark || self.settings.design == Some(Design::Batch)
    }

    fn batches(&self) -> impl Iterator<Item = &[Mutant]> {
        self.draw.batches.iter().map(|batch| &self.draw.mutants[batch.clone()])
    }

    /// Gives the benchmarks that reach a mutant and have times, each with the largest share that the mutants would add
    /// to one of those. The most sensitive comes first.
    fn by_sensitivity<Times: Iterator<Item = f64>>(
        &self,
        suite: &EvaluatedSuite,
        mutants: &[Mutant],
        nanos: impl Fn(usize) -> Option<Times>,
    ) -> Vec<(usize, f64)> {
        let share = |bench: &usize| {
            let shares = self.suites.benchmarks[*bench].reach.slowdowns(mutants, nanos(*bench)?)?;
            Some((*bench, shares.into_iter().fold(0.0, f64::max)))
        };
        let mut reaching: Vec<_> = suite.benchmarks.iter().filter_map(share).collect();
        reaching.sort_by(|a, b| b.1.total_cmp(&a.1));
        reaching
    }

    /// Predicts the detections from the trace.
    pub fn predict(&self, suite: &EvaluatedSuite, limits: &DetectionLimits) -> Detections {
        let detects = |bench: usize, mutants: &[Mutant]| {
            let limits = limits.get(&bench)?;
            let shares =
                self.suites.benchmarks[bench].reach.slowdowns(mutants, limits.iter().map(|(nanos, _)| *nanos))?;
            shares.iter().zip(limits).any(|(share, (_, least))| share > least).then_some(bench)
        };
        let detecting = |mutants| suite.benchmarks.iter().filter_map(|bench| detects(*bench, mutants)).collect();
        self.batches().map(detecting).collect()
    }

    /// Calls `ask` with a detector that knows the noise of this suite.
    pub fn with_detector<T>(
        &self,
        suite: &EvaluatedSuite,
        baselines: &BTreeMap<usize, Measurement>,
        ask: impl FnOnce(SlowdownDetector) -> T,
    ) -> T {
        let own: Vec<_> = suite.benchmarks.iter().filter_map(|bench| baselines.get(bench)).collect();
        let times = suite.benchmarks.iter().flat_map(|bench| self.suites.benchmarks[*bench].reach.estimated_nanos());
        ask(SlowdownDetector { criteria: self.criteria, suite_size: times.count(), baselines: &own })
    }

    /// Gives the benchmarks that need a baseline.
    pub fn needed(&self) -> Vec<usize> {
        let reaches =
            |bench: usize| self.draw.mutants.iter().any(|one| self.suites.benchmarks[bench].reach.includes(&one.site));
        (0..self.suites.benchmarks.len()).filter(|bench| self.runs_every_benchmark() || reaches(*bench)).collect()
    }

    /// Gives the controls that fall to these benchmarks. Controls are spread over all the needed benchmarks.
    fn controls(&self, own: &[usize]) -> Vec<(usize, Condition<'static>)> {
        let benchmarks = self.needed();
        let count = if benchmarks.is_empty() { 0 } else { self.settings.controls() };
        let all = (0..count).map(|number| (benchmarks[number * benchmarks.len() / count], Condition::Control(number)));
        all.filter(|(bench, _)| own.contains(bench)).collect()
    }

    /// Estimates the seconds that these benchmarks take, if the first of a suite that reaches a mutant settles it.
    /// `due` gives the seconds for some forks.
    pub fn estimate(&self, own: &[usize], due: impl Fn(&SuiteBenchmark, Condition, u16) -> f64) -> f64 {
        let benchmarks = &self.suites.benchmarks;
        let unmutated = own.iter().map(|bench| (*bench, Condition::Baseline)).chain(self.controls(own));
        let mut seconds: f64 = unmutated
            .map(|(bench, condition)| due(&benchmarks[bench], condition, benchmarks[bench].schedule.forks))
            .sum();
        for mutants in self.batches() {
            let mut firsts = BTreeMap::new();
            for suite in &self.suites.all {
                let nanos = |bench: usize| own.contains(&bench).then(|| benchmarks[bench].reach.estimated_nanos());
                let reaching = self.by_sensitivity(suite, mutants, nanos);
                let count = if self.runs_every_benchmark() { usize::MAX } else { 1 };
                firsts.extend(reaching.into_iter().take(count));
            }
            for (bench, share) in firsts.into_iter().map(|(bench, share)| (&benchmarks[bench], share)) {
                if due(bench, Condition::Mutated(mutants), 1) > 0.0 && !self.is_negligible(mutants, share) {
                    let forks = if share > OBVIOUS_FACTOR { 1 } else { bench.schedule.forks };
                    seconds += due(bench, Condition::Mutated(mutants), forks);
                }
            }
        }
        seconds
    }

    fn is_negligible(&self, mutants: &[Mutant], share: f64) -> bool {
        reach::is_exact(mutants) && share < NEGLIGIBLE_PART * self.settings.threshold()
    }

    /// Runs the baselines, mutants and controls of these benchmarks. If they are only some of the needed ones, it runs
    /// all that the scoring of the whole may later ask of them.
    pub fn measure(&self, measurements: &mut Measurements, own: &[usize]) -> Result<MutantResults> {
        let is_whole = own.len() == self.needed().len();
        let mut results = MutantResults { detections: vec![Vec::new(); self.suites.all.len()], ..Default::default() };
        self.take_baselines(measurements, own, &mut results)?;
        let mut controls = self.controls(&results.baselines.keys().copied().collect::<Vec<_>>()).into_iter();
        let (batches, all_controls) = (self.draw.batches.len(), controls.len());
        let task = format!("Running {}", counted(self.draw.mutants.len(), "mutant"));
        let progress = measurements.progress(&task, batches);
        for (batch, mutants) in self.batches().enumerate() {
            let mut ran = BTreeSet::new();
            for (index, suite) in self.suites.all.iter().enumerate() {
                let mut detected = Vec::new();
                let nanos = |bench| Some(results.baselines.get(&bench)?.with_members().map_while(|one| one.nanos));
                for (bench, share) in self.by_sensitivity(suite, mutants, nanos) {
                    if self.is_negligible(mutants, share) {
                        break;
                    }
                    ran.insert(bench);
                    let detection =
                        self.detects(measurements, suite, (bench, share), batch, &mut results, &progress)?;
                    detected.extend((detection != Detection::None).then_some(bench));
                    let settles = detection == Detection::Obvious || is_whole && detection == Detection::Judged;
                    if settles && !self.runs_every_benchmark() {
                        break;
                    }
                }
                results.detections[index].push(detected);
            }
            results.seconds += ran
                .iter()
                .map(|bench| measurements.seconds(&self.suites.benchmarks[*bench], Condition::Mutated(mutants)))
                .sum::<f64>();
            // Controls run between the mutants, so that both meet the same drift of the machine.
            let due = controls.len() - all_controls * (batches - batch - 1) / batches;
            for (bench, condition) in controls.by_ref().take(due) {
                self.control(measurements, bench, condition, &mut results, &progress)?;
            }
            progress.step();
        }
        Ok(results)
    }

    fn take_baselines(
        &self,
        measurements: &mut Measurements,
        own: &[usize],
        results: &mut MutantResults,
    ) -> Result<()> {
        let progress = measurements.progress(&format!("Measuring {}", counted(own.len(), "baseline")), own.len());
        for &index in own {
            let bench = &self.suites.benchmarks[index];
            match measurements.run(bench, Condition::Baseline, bench.schedule.forks, &progress)? {
                RunOutcome::Timed(baseline) => drop(results.baselines.insert(index, *baseline)),
                RunOutcome::Failed(detail) => {
                    results.failures.push(FailedRun { benchmark: bench.benchmark.label(), methods: Vec::new(), detail })
                }
                RunOutcome::Overran => {}
            }
            results.seconds += measurements.seconds(bench, Condition::Baseline);
            progress.step();
        }
        Ok(())
    }

    fn detects(
        &self,
        measurements: &mut Measurements,
        suite: &EvaluatedSuite,
        (index, share): (usize, f64),
        batch: usize,
        results: &mut MutantResults,
        progress: &Progress,
    ) -> Result<Detection> {
        let (bench, mutants) = (&self.suites.benchmarks[index], &self.draw.mutants[self.draw.batches[batch].clone()]);
        let (before, all) = (&results.baselines[&index], bench.schedule.forks);
        for forks in (share > OBVIOUS_FACTOR).then_some(1).into_iter().chain([all]) {
            match measurements.run(bench, Condition::Mutated(mutants), forks, progress)? {
                RunOutcome::Timed(after) => {
                    results.errors_after.extend(after.error.map(|error| ((index, batch), error)));
                    let slowdown =
                        self.with_detector(suite, &results.baselines, |detector| detector.regression(before, &after));
                    if slowdown > Some(OBVIOUS_FACTOR) {
                        return Ok(Detection::Obvious);
                    } else if slowdown.is_some() && forks == all {
                        return Ok(Detection::Judged);
                    }
                }
                RunOutcome::Overran => return Ok(Detection::Obvious),
                RunOutcome::Failed(detail) => {
                    let reached = mutants.iter().filter(|mutant| bench.reach.includes(&mutant.site));
                    let methods = reached.map(|mutant| mutant.site.method.clone()).collect();
                    results.failures.push(FailedRun { benchmark: bench.benchmark.label(), methods, detail });
                    break;
                }
            }
        }
        Ok(Detection::None)
    }

    fn control(
        &self,
        measurements: &mut Measurements,
        index: usize,
        condition: Condition,
        results: &mut MutantResults,
        progress: &Progress,
    ) -> Result<()> {
        let (bench, before) = (&self.suites.benchmarks[index], &results.baselines[&index]);
        let suite = self.suites.all.iter().find(|suite| suite.benchmarks.contains(&index));
        match (measurements.run(bench, condition, bench.schedule.forks, progress)?, suite) {
            (RunOutcome::Timed(after), Some(suite)) => {
                results.controls.runs += 1;
                for &rule in Rule::value_variants() {
                    let criteria = Criteria { rule, ..self.criteria };
                    let ask = |detector: SlowdownDetector| {
                        SlowdownDetector { criteria, ..detector }.regression(before, &after).is_some()
                    };
                    let kills = self.with_detector(suite, &results.baselines, ask);
                    *results.controls.false_kills.entry(rule).or_default() += usize::from(kills);
                }
            }
            (RunOutcome::Failed(detail), _) => {
                results.failures.push(FailedRun { benchmark: bench.benchmark.label(), methods: Vec::new(), detail })
            }
            _ => {}
        }
        results.seconds += measurements.seconds(bench, condition);
        Ok(())
    }
}
