//! Collects one benchmark's pairs of forks, and gives the verdict that they support.

use super::measurer::PairOutcome;
use crate::domain::comparison::{ComparisonRow, Quantity, Scope, Timing, Verdict};
use crate::domain::cost::Metric;
use crate::domain::side::PerSide;
use crate::domain::stats::sequential::{HUGE_FACTOR, LOOKS, SequentialAnswer, SequentialTest};
use crate::pipeline::checking::plan::{BenchmarkResult, PlannedBenchmark, Purpose};
use crate::system::text::counted;
use statrs::statistics::Statistics;

/// A benchmark's first pair warms up for this many seconds.
pub const FIRST_WARM_UP: f64 = 1.3;

/// No pair warms up for more seconds than this.
const LONGEST_WARM_UP: f64 = 10.0;

/// A lack of warm-up never makes one side this many times as slow as the other.
pub const RATIO_BEYOND_WARM_UP: f64 = 20.0;

/// Holds what is known of one benchmark so far.
pub struct PairedRun<'a> {
    /// This is the benchmark's index in the plan.
    pub index: usize,
    pub planned: &'a PlannedBenchmark,
    /// A single test of a bundle has the bundle's index here, until the bundle regresses.
    pub waits_for: Option<usize>,
    pub series: SequentialTest,
    /// This share is the smallest slowdown that is a regression.
    threshold: f64,
    /// These are the ratios of all pairs so far, including those that were still warming up.
    all_ratios: Vec<f64>,
    /// These are each side's times, with one for each pair that counts.
    nanos: PerSide<Vec<f64>>,
    /// This is the head's time divided by the base's, in the latest pair that was still warming up.
    rough_ratio: Option<f64>,
    /// Both forks of the next pair warm up for this many seconds.
    pub warm_up: f64,
    longest_warm_up_needed: f64,
    /// Once a pair has failed, this has JMH's message for each side that gave no result.
    failure: Option<PerSide<Option<String>>>,
    pub is_spared: bool,
    /// This is true once another benchmark has made sure that the check fails.
    pub is_check_failing: bool,
    /// The user has set a budget, which is there to be spent on clear answers.
    pub has_set_budget: bool,
}

impl<'a> PairedRun<'a> {
    /// Starts the run of one of this many benchmarks.
    pub fn new(index: usize, planned: &'a PlannedBenchmark, threshold: f64, benchmarks: usize) -> PairedRun<'a> {
        let series = SequentialTest::new(threshold, benchmarks);
        PairedRun {
            index,
            planned,
            waits_for: planned.waits_for,
            series: if planned.purpose == Purpose::Confirming {
                series.backed_by_counts(planned.suspicion)
            } else {
                series
            },
            threshold,
            all_ratios: Vec::new(),
            nanos: PerSide::default(),
            rough_ratio: None,
            warm_up: FIRST_WARM_UP,
            longest_warm_up_needed: 0.0,
            failure: None,
            is_spared: false,
            is_check_failing: false,
            has_set_budget: false,
        }
    }

    /// Tells whether the benchmark needs another pair.
    pub fn is_open(&self) -> bool {
        let has_ended = self.series.answer.is_some() || self.failure.is_some() || self.is_far_from_the_threshold();
        !has_ended && self.why_it_gets_no_more_pairs().is_none() && self.waits_for.is_none()
    }

    /// Says why a benchmark without an answer is left at that, if it is.
    fn why_it_gets_no_more_pairs(&self) -> Option<&'static str> {
        let is_needless = self.planned.purpose == Purpose::Confirming
            && self.is_check_failing
            && !self.series.is_confirming()
            && self.pairs() >= LOOKS[0];
        let has_had_its_share =
            self.planned.purpose == Purpose::Optional && !self.is_likely_slower() && self.pairs() >= LOOKS[1];
        match () {
            _ if self.is_spared || is_needless => Some("it was stopped early, since another benchmark has regressed"),
            _ => has_had_its_share.then_some("too noisy, or too near the threshold"),
        }
    }

    /// Tells whether a few pairs are enough to stop, since none of them shows half the threshold.
    fn is_far_from_the_threshold(&self) -> bool {
        let (least_pairs, lowest) = match self.planned.purpose {
            // Only time can judge it, so pairs that were still warming up are no evidence.
            Purpose::Required if self.has_set_budget || self.pairs() < 2 => return false,
            Purpose::Required => (2, 1.0 / (1.0 + self.threshold)),
            Purpose::Confirming => (2, 0.0),
            // Where the counts fell too, a ratio below this may be an improvement.
            Purpose::Optional if self.planned.suspicion < 1.0 => (1, 1.0 / (1.0 + self.threshold)),
            Purpose::Optional => (1, 0.0),
        };
        let far = lowest..(1.0 + self.threshold).sqrt();
        let skipped = if self.planned.purpose == Purpose::Required { self.all_ratios.len() - self.pairs() } else { 0 };
        let ratios = &self.all_ratios[skipped..];
        ratios.len() >= least_pairs && ratios.iter().all(|ratio| far.contains(ratio))
    }

    /// Tells whether the counts settle all that the benchmark watches, and have not risen by half its threshold.
    pub fn counts_only_moved(&self) -> bool {
        self.planned.purpose == Purpose::Optional && self.planned.suspicion <= 1.0 + self.threshold / 2.0
    }

    /// Gives the number of pairs that count.
    pub fn pairs(&self) -> usize {
        self.nanos.base.len()
    }

    /// Tells whether no pair has given times yet, not even one that was still warming up.
    pub fn is_untried(&self) -> bool {
        self.pairs() == 0 && self.rough_ratio.is_none()
    }

    /// Tells whether the best evidence so far points to a slowdown.
    pub fn is_likely_slower(&self) -> bool {
        match self.rough_ratio {
            _ if self.pairs() > 0 => self.series.is_confirming() || self.series.looks_slower(),
            Some(ratio) => self.series.is_suspicious(ratio.ln()),
            None => self.planned.purpose == Purpose::Confirming || self.planned.suspicion >= HUGE_FACTOR,
        }
    }

    /// Takes in a pair. The pair does not count if a fork was still warming up, and the next one then warms up longer.
    pub fn record(&mut self, outcome: PairOutcome) {
        let pair = match outcome {
            PairOutcome::Measured(pair) => pair,
            PairOutcome::Failed(messages) => return self.failure = Some(messages),
            PairOutcome::TimedOut => return,
        };
        let ratio = if pair.nanos.increase() < self.floor() { pair.nanos.ratio().min(1.0) } else { pair.nanos.ratio() };
        self.all_ratios.push(ratio);
        if ratio < RATIO_BEYOND_WARM_UP {
            self.longest_warm_up_needed = self.longest_warm_up_needed.max(pair.warm_up_needed);
            if !pair.is_steady && self.warm_up < LONGEST_WARM_UP {
                self.warm_up = (1.3 * pair.warm_up_needed).max(1.3 * self.warm_up).min(LONGEST_WARM_UP);
                self.rough_ratio = Some(ratio);
                return;
            }
            self.warm_up = (1.2 * self.longest_warm_up_needed + 0.2).min(LONGEST_WARM_UP);
        }
        self.nanos.base.push(pair.nanos.base);
        self.nanos.head.push(pair.nanos.head);
        self.series.add(ratio.ln());
    }

    /// Gives the smallest rise that counts, in nanoseconds or bytes.
    fn floor(&self) -> f64 {
        self.planned.method_timing.as_ref().map_or(0.0, |timing| timing.metric.floor(timing.calls))
    }

    pub fn result(&self) -> BenchmarkResult {
        BenchmarkResult {
            row: self.row(),
            spared: self.is_spared,
            unmeasured: self.is_open() && self.is_untried(),
            resolution: self.series.resolution().filter(|_| self.planned.method_timing.is_none()),
        }
    }

    /// Gives the benchmark's row in the report, which has no suspects yet.
    pub fn row(&self) -> ComparisonRow {
        let (benchmark, (verdict, note)) = (&self.planned.pair.benchmark, self.verdict_with_note());
        let never_steady =
            (self.longest_warm_up_needed > LONGEST_WARM_UP).then(|| "the JIT compiler never came to rest".to_owned());
        let quantity = self.planned.method_timing.as_ref().map_or(Quantity::default(), |timing| Quantity {
            metric: timing.metric,
            scope: Scope::Method,
            scale: timing.grown_input.as_ref().map_or(1, |input| input.size),
        });
        let means = self.nanos.as_ref().map(|forks| forks.iter().geometric_mean());
        let timing = |side| match (quantity.metric, Some(means[side])) {
            _ if self.pairs() == 0 => None,
            (Metric::Allocation, bytes) => Some(Timing { time_ns: None, forks: Vec::new(), allocated_bytes: bytes }),
            (_, time_ns) => Some(Timing { time_ns, forks: self.nanos[side].clone(), allocated_bytes: None }),
        };
        let PerSide { base: before, head: after } = PerSide::from_fn(timing);
        let overall = (self.pairs() > 0).then(|| means.ratio());
        // The series has taken such pairs for equal, so its estimate would contradict the times beside it.
        let is_under_floor = verdict == Verdict::Unchanged && means.increase() > 0.0 && means.increase() < self.floor();
        let (series, note) = match is_under_floor {
            true => (None, Some("the rise is too small to count, whatever its ratio".to_owned())),
            false => (Some(&self.series), note),
        };
        let estimate = series.and_then(SequentialTest::estimate);
        ComparisonRow {
            slowdown: estimate.map(|estimate| estimate.mean.exp()).or(overall).or(self.rough_ratio),
            interval: series.and_then(SequentialTest::interval),
            before,
            after,
            note: note.or(never_steady).or(self.planned.test_version.note().map(String::from)),
            tests: benchmark.tests.clone(),
            quantity,
            threshold: Some(self.threshold),
            measured_methods: self
                .planned
                .method_timing
                .iter()
                .flat_map(|timing| timing.methods.head.clone())
                .collect(),
            ..ComparisonRow::new(&benchmark.name, &benchmark.params, &self.planned.pair.mode, verdict)
        }
    }

    fn verdict_with_note(&self) -> (Verdict, Option<String>) {
        let noted = |verdict, note: &str| (verdict, Some(note.to_owned()));
        match (&self.failure, self.series.answer) {
            // The test itself has passed on both sides.
            (Some(PerSide { base, head }), _) if self.planned.method_timing.is_some() => {
                let message = head.as_ref().or(base.as_ref()).map_or("", String::as_str);
                noted(Verdict::Inconclusive, &format!("its methods could not be measured:{message}"))
            }
            (Some(PerSide { base: Some(_), head: Some(message) }), _) => {
                noted(Verdict::Missing, &format!("it gave no result on either side:{message}"))
            }
            (Some(PerSide { base: Some(message), head: None }), _) => {
                noted(Verdict::New, &format!("it does not run on the base:{message}"))
            }
            (Some(PerSide { base: None, head: message }), _) => {
                noted(Verdict::Missing, &format!("it gave no result:{}", message.as_deref().unwrap_or_default()))
            }
            (None, Some(SequentialAnswer::Slower)) => (Verdict::Regressed, None),
            (None, Some(SequentialAnswer::Faster)) => (Verdict::Improved, None),
            (None, Some(SequentialAnswer::Same)) => (Verdict::Unchanged, None),
            (None, Some(SequentialAnswer::Unclear)) => {
                noted(Verdict::Inconclusive, "too noisy, or too near the threshold")
            }
            (None, None) if self.series.is_clearly_slower() => {
                noted(Verdict::Regressed, "it is clearly slower, though time ran out before that was confirmed")
            }
            (None, None) if self.is_far_from_the_threshold() => noted(
                Verdict::Unchanged,
                &format!("far below the threshold in {} of forks", counted(self.all_ratios.len(), "pair")),
            ),
            (None, None) if self.is_untried() => noted(Verdict::Inconclusive, "the budget left it unmeasured"),
            (None, None) if self.pairs() == 0 => {
                noted(Verdict::Inconclusive, "warm-up used up the budget, so this ratio is a rough one")
            }
            (None, None) => {
                noted(Verdict::Inconclusive, self.why_it_gets_no_more_pairs().unwrap_or("the budget ran out"))
            }
        }
    }
}
