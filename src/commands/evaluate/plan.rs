//! Holds the suites and the mutants of an evaluation. A benchmark's runs, with and without mutants, stay on one
//! machine.

use super::measurements::{Condition, Measurements, RecordedRuns};
use super::mutant::DrawnMutants;
use super::mutant_runner::{MutantResults, MutantRunner};
use super::reach::MutantReach;
use super::report::Evaluation;
use super::score::Scorer;
use super::suites::{SuiteBenchmark, Suites};
use crate::domain::comparison::{Criteria, Rule};
use crate::domain::schedule::Schedule;
use crate::domain::selector::VISIBLE_SHARE;
use crate::domain::units::ErrorFactor;
use crate::jvm::jmh;
use crate::pipeline::shards::{CompiledWork, PlannedWork, WorkUnit};
use crate::settings::{CompareOptions, EvaluateSettings, OutputFolder};
use crate::system::progress;
use crate::system::text::rough_duration;
use anyhow::Result;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct EvaluationPlan {
    pub settings: EvaluateSettings,
    pub rule: Rule,
    #[serde(default)]
    pub error_factor: ErrorFactor,
    pub schedule: Schedule,
    pub draw: DrawnMutants,
    #[serde(rename = "field")]
    pub suites: Suites,
    /// This is what all usable tests reach together.
    pub reach: MutantReach,
}

impl PlannedWork for EvaluationPlan {
    const COMMAND: &'static str = "evaluate";

    type Findings = RecordedRuns;

    fn units(&self) -> Vec<WorkUnit> {
        let whole = |bench: &SuiteBenchmark, _: Condition, forks| Schedule { forks, ..bench.schedule }.seconds();
        let unit = |index| WorkUnit { indexes: vec![index], seconds: self.runner().estimate(&[index], whole) };
        self.runner().needed().into_iter().map(unit).collect()
    }

    fn measure(&self, out: &OutputFolder, compiled: &CompiledWork, indices: &[usize]) -> Result<RecordedRuns> {
        let _alone = jmh::wait_for_the_machine()?;
        let mut measurements = Measurements::open(out, compiled, self.settings.operator.unwrap_or_default());
        progress::say(
            match self.runner().estimate(indices, |bench, condition, forks| measurements.due(bench, condition, forks)) {
                0.0 => "Scoring from the stored measurements".into(),
                seconds => {
                    format!("Measuring will take about {}. It can be stopped and resumed.", rough_duration(seconds))
                }
            },
        );
        self.runner().measure(&mut measurements, indices)?;
        Ok(measurements.record)
    }
}

impl EvaluationPlan {
    fn runner(&self) -> MutantRunner<'_> {
        let (rule, error_factor, threshold) = (self.rule, self.error_factor.0, self.settings.threshold());
        let criteria = Criteria { rule, error_factor, threshold, ..CompareOptions::default().criteria() };
        MutantRunner { suites: &self.suites, draw: &self.draw, settings: &self.settings, criteria }
    }

    /// Scores the runs of all shards. Every kill is judged here, against the whole of its suite.
    pub fn score(&self, records: Vec<RecordedRuns>) -> Result<Evaluation> {
        let mut measurements = Measurements::replay(records, self.settings.operator.unwrap_or_default());
        self.evaluation(self.runner().measure(&mut measurements, &self.runner().needed())?)
    }

    /// Scores the suites from the trace, without measuring.
    pub fn predict(&self) -> Result<Evaluation> {
        let least = self.settings.threshold().max(VISIBLE_SHARE);
        // Only the rule `forks` judges the members of a large bundle.
        let judged = if self.rule == Rule::Forks { usize::MAX } else { 1 };
        let limits =
            |bench: &SuiteBenchmark| bench.reach.estimated_nanos().take(judged).map(|nanos| (nanos, least)).collect();
        let limits = self.suites.benchmarks.iter().map(limits).enumerate().collect();
        let detections = self.suites.all.iter().map(|suite| self.runner().predict(suite, &limits)).collect();
        self.evaluation(MutantResults { detections, ..Default::default() })
    }

    fn evaluation(&self, results: MutantResults) -> Result<Evaluation> {
        let (settings, runner, sizes) = (&self.settings, self.runner(), self.settings.mutant_sizes()?);
        let (scores, comparison) =
            Scorer { runner: &runner, sizes: &sizes, reach: &self.reach, results: &results }.rows();
        Ok(Evaluation {
            format: 1,
            measured: !settings.predict,
            design: settings.design.unwrap_or_default(),
            operator: settings.operator.unwrap_or_default(),
            sites: settings.sites.unwrap_or_default(),
            drawn_from: self.draw.sites,
            seed: settings.seed.unwrap_or(0),
            rule: self.rule,
            error_factor: self.error_factor.0,
            threshold: settings.threshold(),
            jmh: self.schedule,
            per_benchmark: settings.predict || runner.runs_every_benchmark(),
            seconds: results.seconds.round(),
            suites: scores,
            comparison,
            controls: (!settings.predict).then_some(results.controls),
            failures: results.failures,
        })
    }
}
