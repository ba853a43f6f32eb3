//! Works out each strategy's figures from what each benchmark detected.

use super::mutant_runner::{DetectionLimits, Detections, MutantResults, MutantRunner};
use super::reach::MutantReach;
use super::report::{
    BenchmarkScore, KillScore, Kills, MeanAndMedian, SizeScore, Stability, StrategyComparison, StrategyPair,
    StrategyScore, SuiteDetails,
};
use super::suites::EvaluatedSuite;
use crate::domain::benchmark::Noise;
use crate::domain::comparison::detector;
use crate::domain::measurement::Measurement;
use crate::domain::stats::{self, ranks, shares};
use crate::settings::{Design, MutantSize};
use statrs::statistics::{Data, Median, Statistics};
use std::collections::{BTreeMap, BTreeSet};

pub struct Scorer<'a> {
    pub runner: &'a MutantRunner<'a>,
    pub sizes: &'a [MutantSize],
    /// This is what all usable tests reach together.
    pub reach: &'a MutantReach,
    /// A prediction has only detections.
    pub results: &'a MutantResults,
}

impl Scorer<'_> {
    /// Gives a row for each group of suites, and their comparison if there are several.
    pub fn rows(&self) -> (Vec<StrategyScore>, Option<StrategyComparison>) {
        let (mut rows, shares): (Vec<_>, Vec<_>) =
            (0..self.runner.suites.groups.len()).map(|group| self.row(group)).unzip();
        let random = rows.iter().find(|row| row.is_random).map(|row| row.kills.all.score).filter(|score| *score > 0.0);
        rows.iter_mut().for_each(|row| row.times_random = random.map(|random| row.kills.all.score / random));
        let comparison = (rows.len() > 1).then(|| compare(&rows, &shares));
        (rows, comparison)
    }

    /// Gives the row of one group, and for each mutant the share of the group's suites that kill it.
    fn row(&self, group: usize) -> (StrategyScore, Vec<f64>) {
        let MutantRunner { suites, draw, .. } = self.runner;
        let own = suites.all.iter().zip(&self.results.detections).filter(|(suite, _)| suite.group == group);
        let (mut killers, mut draws, mut predicted) = (vec![0.0; draw.mutants.len()], Vec::new(), Vec::new());
        for (suite, detections) in own.clone() {
            let noise = self.noise(suite);
            self.killed(detections).keys().for_each(|mutant| killers[*mutant] += 1.0);
            let limits = self.detection_limits(suite, &noise);
            predicted.push(self.killed(&self.runner.predict(suite, &limits)).len() as f64 / draw.mutants.len() as f64);
            draws.push(self.details(suite, detections, &noise));
        }
        let seconds = own.clone().map(|(suite, _)| suite.seconds).mean();
        let kill_score = |size: Option<MutantSize>, only_reachable: bool| {
            let counted = draw.mutants.iter().zip(&killers).filter(|(mutant, _)| {
                size.is_none_or(|size| size == mutant.slowdown)
                    && (!only_reachable || self.reach.includes(&mutant.site))
            });
            let killed = counted.clone().fold(0.0, |sum, (_, killers)| sum + killers) / draws.len() as f64;
            KillScore::new(killed, counted.count(), seconds)
        };
        let kills = |size| Kills { all: kill_score(size, false), reachable: kill_score(size, true) };
        let scores: Vec<_> = draws.iter().map(|suite| suite.killed as f64 / draw.mutants.len() as f64).collect();
        let hit_rates: Vec<_> = draws.iter().map(|suite| suite.hit_rate).collect();
        let measured = !self.runner.settings.predict;
        let shares = killers.iter().map(|killers| killers / draws.len() as f64).collect();
        let row = StrategyScore {
            strategy: suites.groups[group].name.clone(),
            is_random: suites.groups[group].is_random,
            kills: kills(None),
            sizes: self.sizes.iter().map(|size| SizeScore { slowdown: *size, kills: kills(Some(*size)) }).collect(),
            hit_rate: hit_rates.iter().mean(),
            score_spread: shares::mean_interval(&scores),
            hit_rate_spread: shares::mean_interval(&hit_rates),
            times_random: None,
            predicted_score: measured.then(|| predicted.mean()),
            seconds: seconds.round(),
            stability: measured.then(|| self.stability(&own.flat_map(|(suite, _)| &suite.benchmarks).collect())),
            draws,
        };
        (row, shares)
    }

    /// Gives each killed mutant with its killers. Within a batch, a benchmark that detects kills all that it reaches.
    fn killed(&self, detections: &Detections) -> BTreeMap<usize, Vec<usize>> {
        let MutantRunner { suites, draw, .. } = self.runner;
        let killers = |mutant: usize, benchmarks: &Vec<usize>| {
            let reaches = |bench: &usize| suites.benchmarks[*bench].reach.includes(&draw.mutants[mutant].site);
            (mutant, benchmarks.iter().copied().filter(reaches).collect::<Vec<_>>())
        };
        let all = draw
            .batches
            .iter()
            .zip(detections)
            .flat_map(|(batch, benchmarks)| batch.clone().map(move |mutant| (mutant, benchmarks)));
        all.map(|(mutant, benchmarks)| killers(mutant, benchmarks)).filter(|(_, killers)| !killers.is_empty()).collect()
    }

    fn noise(&self, suite: &EvaluatedSuite) -> BTreeMap<usize, Noise> {
        let baselines = &self.results.baselines;
        self.runner.with_detector(suite, baselines, |detector| {
            suite.benchmarks.iter().filter_map(|bench| Some((*bench, detector.noise(baselines.get(bench)?)))).collect()
        })
    }

    fn detection_limits(&self, suite: &EvaluatedSuite, noise: &BTreeMap<usize, Noise>) -> DetectionLimits {
        self.runner.with_detector(suite, &self.results.baselines, |detector| {
            let limits = |(bench, noise): (&usize, &Noise)| {
                let baseline = &self.results.baselines[bench];
                let least = [noise.detects].into_iter().chain(detector.least_detected_in_members(baseline));
                let limit = |(one, least): (&Measurement, Option<f64>)| {
                    (one.nanos.unwrap_or_default(), least.unwrap_or(f64::INFINITY))
                };
                (*bench, baseline.with_members().zip(least).map(limit).collect())
            };
            noise.iter().map(limits).collect()
        })
    }

    fn details(&self, suite: &EvaluatedSuite, detections: &Detections, noise: &BTreeMap<usize, Noise>) -> SuiteDetails {
        let (MutantRunner { suites, draw, settings, .. }, killed) = (self.runner, self.killed(detections));
        let scored = |index: &usize| {
            let (bench, noise) = (&suites.benchmarks[*index], noise.get(index).copied());
            let killed = killed.values().filter(|killers| killers.contains(index)).count();
            BenchmarkScore {
                name: bench.benchmark.name.clone(),
                module: bench.benchmark.module.clone(),
                params: bench.benchmark.params.clone(),
                tests: bench.benchmark.tests.clone(),
                label: bench.benchmark.label(),
                reached: draw.mutants.iter().filter(|mutant| bench.reach.includes(&mutant.site)).count(),
                killed,
                score: killed as f64 / draw.mutants.len() as f64,
                noise,
                noisy: detector::is_noisy(noise.and_then(|noise| noise.deviation)),
            }
        };
        let survivors = draw.mutants.iter().enumerate().filter(|(index, _)| !killed.contains_key(index));
        let mut survivors: Vec<_> = survivors.map(|(_, mutant)| mutant.clone()).collect();
        survivors.sort_by_cached_key(|mutant| (mutant.site.file.clone(), mutant.site.line));
        let (not_noticed, not_reached) = survivors.into_iter().partition(|mutant| {
            suite.benchmarks.iter().any(|bench| suites.benchmarks[*bench].reach.includes(&mutant.site))
        });
        let round = if settings.design == Some(Design::Batch) { 1 } else { detections.len() };
        let hits = detections.chunks(round).map(|round| BTreeSet::from_iter(round.concat()).len() as f64);
        SuiteDetails {
            killed: killed.len(),
            hit_rate: hits.mean() / suite.benchmarks.len() as f64,
            benchmarks: suite.benchmarks.iter().map(scored).collect(),
            not_reached,
            not_noticed,
        }
    }

    fn stability(&self, benchmarks: &BTreeSet<&usize>) -> Stability {
        let MutantResults { baselines, errors_after, .. } = self.results;
        let summary = |errors: Vec<f64>| {
            (!errors.is_empty())
                .then(|| MeanAndMedian { mean: errors.iter().mean(), median: Data::new(errors).median() })
        };
        let after = errors_after.iter().filter(|((bench, _), _)| benchmarks.contains(bench));
        Stability {
            before: summary(benchmarks.iter().filter_map(|bench| baselines.get(bench)?.error).collect()),
            after: summary(after.map(|(_, error)| *error).collect()),
        }
    }
}

impl KillScore {
    fn new(killed: f64, mutants: usize, seconds: f64) -> KillScore {
        let (score, minutes) = (killed / mutants.max(1) as f64, seconds / 60.0);
        let interval = shares::wilson(killed, mutants);
        KillScore {
            mutants,
            killed,
            score,
            interval,
            killed_per_minute: killed / minutes,
            score_per_minute: score / minutes,
        }
    }
}

fn compare(rows: &[StrategyScore], shares: &[Vec<f64>]) -> StrategyComparison {
    let blocks: Vec<Vec<_>> =
        (0..shares[0].len()).map(|mutant| shares.iter().map(|row| row[mutant]).collect()).collect();
    let indices: Vec<_> = (0..rows.len()).flat_map(|a| (a + 1..rows.len()).map(move |b| (a, b))).collect();
    // The differences are rounded, or 1 − 2/3 and 1/3 would not tie.
    let differences = |(a, b): (usize, usize)| blocks.iter().map(move |block| (1e9 * (block[a] - block[b])).round());
    let values: Vec<_> = indices.iter().map(|pair| ranks::wilcoxon(&differences(*pair).collect::<Vec<_>>())).collect();
    let pair = |(((a, b), p), p_holm): (((usize, usize), &f64), f64)| {
        let difference = rows[a].kills.all.score - rows[b].kills.all.score;
        StrategyPair { a: rows[a].strategy.clone(), b: rows[b].strategy.clone(), difference, p: *p, p_holm }
    };
    let pairs = indices.into_iter().zip(&values).zip(stats::holm(&values)).map(pair).collect();
    StrategyComparison { friedman: ranks::friedman(&blocks), pairs }
}
