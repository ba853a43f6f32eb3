//! Measures the base against the head, in pairs of forks, until each answer is clear or the budget is spent.

use super::fork::{Contenders, FIRST_WARM_UP, Failure, LONGEST_WARM_UP};
use super::lineup::Entry;
use crate::compare::{Row, Side, Verdict};
use crate::progress::{Progress, counted, roughly};
use crate::run::{self, Launch};
use crate::settings::CheckSettings;
use crate::stats::sequential::{Answer, Series};

use crate::workspace::Workspace;
use anyhow::Result;
use rand::{RngExt, SeedableRng};
use statrs::statistics::Statistics;
use std::time::{Duration, Instant};

const BASE: usize = 0;
const HEAD: usize = 1;

pub struct Duel<'a> {
    /// In the line-up.
    pub place: usize,
    waits_for: Option<usize>,
    sides: Contenders,
    launches: [&'a Launch; 2],
    pub series: Series,
    /// Each side's time in each pair.
    forks: [Vec<f64>; 2],
    /// Seconds, the same for both sides.
    warm_up: f64,
    longest_needed: f64,
    failure: Option<Failure>,
    about: Option<&'a str>,
    pub spared: bool,
}

/// Gives the seconds that it took. The duels are in order of suspicion.
pub fn fight(workspace: &Workspace, duels: &mut [Duel], settings: &CheckSettings) -> Result<f64> {
    if duels.is_empty() {
        return Ok(0.0);
    }
    let _alone = run::wait_for_the_machine()?;
    let start = Instant::now();
    let deadline = start + settings.budget();
    let picks = duels.iter().filter(|duel| duel.waits_for.is_none()).count();
    let task =
        format!("Measuring {} for at most {}", counted(picks, "benchmark"), roughly(settings.budget().as_secs_f64()));
    let progress = Progress::new(&task, picks);
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(settings.seed.unwrap_or(0));
    let fits = |duel: &Duel| duel.is_open() && Instant::now() + duel.expected_time() < deadline;
    while let Some(duel) =
        duels.iter_mut().filter(|duel| fits(duel)).rev().max_by(|a, b| a.urgency().total_cmp(&b.urgency()))
    {
        loop {
            let counts =
                duel.pair(workspace, if random.random() { [BASE, HEAD] } else { [HEAD, BASE] }, deadline, &progress)?;
            if counts && duel.series.is_at_a_look() || !fits(duel) {
                break;
            }
        }
        if !duel.is_open() {
            let row = duel.row();
            progress.say(format!("  {}: {}", row.verdict, row.label()));
            progress.step();
        }
        if duel.series.answer != Some(Answer::Slower) {
            continue;
        }
        let (place, culprit) = (duel.place, duel.about);
        for other in duels.iter_mut() {
            if other.waits_for.take_if(|bundle| *bundle == place).is_some() {
                progress.lengthen();
            } else if other.is_open() && culprit.is_some() && other.about == culprit {
                other.spared = true;
                progress.step();
            }
        }
    }
    Ok(start.elapsed().as_secs_f64())
}

impl<'a> Duel<'a> {
    pub fn new(place: usize, entry: &'a Entry, launches: [&'a Launch; 2], series: Series) -> Duel<'a> {
        Duel {
            place,
            waits_for: entry.waits_for,
            sides: entry.sides.clone(),
            launches,
            series,
            forks: Default::default(),
            warm_up: FIRST_WARM_UP,
            longest_needed: 0.0,
            failure: None,
            about: entry.about.as_deref(),
            spared: false,
        }
    }

    fn is_open(&self) -> bool {
        self.series.answer.is_none() && self.failure.is_none() && !self.spared && self.waits_for.is_none()
    }

    pub fn is_unmeasured(&self) -> bool {
        self.is_open() && self.forks[BASE].is_empty()
    }

    /// Of the next pair.
    fn expected_time(&self) -> Duration {
        Duration::from_secs_f64(self.sides.expected_seconds(self.warm_up).min(1e9))
    }

    /// A likely slowdown comes first, then what has had no look yet, then the others by their estimates.
    fn urgency(&self) -> f64 {
        match self.series.estimate() {
            _ if self.series.looks_slower() => f64::INFINITY,
            Some(estimate) => estimate.mean,
            None => f64::MAX,
        }
    }

    /// Whether the pair counts. It does not if a fork was still warming up, and the next then gets longer.
    fn pair(
        &mut self,
        workspace: &Workspace,
        order: [usize; 2],
        deadline: Instant,
        progress: &Progress,
    ) -> Result<bool> {
        let pair = match self.sides.pair(workspace, self.launches, order, self.warm_up, deadline, progress)? {
            Ok(pair) => pair,
            Err(failure) => {
                self.failure = (Instant::now() < deadline).then_some(failure);
                return Ok(false);
            }
        };
        self.longest_needed = self.longest_needed.max(pair.needed);
        if !pair.steady && self.warm_up < LONGEST_WARM_UP {
            self.warm_up = (1.3 * pair.needed).max(1.3 * self.warm_up).min(LONGEST_WARM_UP);
            return Ok(false);
        }
        self.warm_up = (1.2 * self.longest_needed + 0.2).min(LONGEST_WARM_UP);
        self.forks.iter_mut().zip(pair.nanos).for_each(|(forks, nanos)| forks.push(nanos));
        self.series.add((pair.nanos[HEAD] / pair.nanos[BASE]).ln());
        Ok(true)
    }

    pub fn row(&self) -> Row {
        let Contenders { benchmark, mode, .. } = &self.sides;
        let noted = |verdict, note: &str| (verdict, Some(note.to_owned()));
        let (verdict, note) = match (&self.failure, self.series.answer) {
            (Some((BASE, detail)), _) => noted(Verdict::New, &format!("it does not run on the base:{detail}")),
            (Some((_, detail)), _) => noted(Verdict::Missing, &format!("it gave no result:{detail}")),
            (_, Some(Answer::Slower)) => (Verdict::Regressed, None),
            (_, Some(Answer::Faster)) => (Verdict::Improved, None),
            (_, Some(Answer::Same)) => (Verdict::Unchanged, None),
            (_, Some(Answer::Unclear)) => noted(Verdict::Inconclusive, "too noisy, or too near the threshold"),
            _ if self.is_unmeasured() => noted(Verdict::Inconclusive, "the budget left it unmeasured"),
            _ if self.series.is_confirming() => {
                noted(Verdict::Inconclusive, "it looks slower, but the budget left no time to confirm that")
            }
            _ => noted(Verdict::Inconclusive, "the budget ran out"),
        };
        let restless =
            (self.longest_needed > LONGEST_WARM_UP).then(|| "the JIT compiler never came to rest".to_owned());
        let side = |forks: &Vec<f64>| {
            (!forks.is_empty()).then(|| Side {
                time_ns: forks.iter().geometric_mean(),
                forks: forks.clone(),
                allocated_bytes: None,
            })
        };
        let [before, after] = self.forks.each_ref().map(side);
        let overall = before.as_ref().zip(after.as_ref()).map(|(before, after)| after.time_ns / before.time_ns);
        Row {
            slowdown: self.series.estimate().map(|estimate| estimate.mean.exp()).or(overall),
            interval: self.series.interval(),
            before,
            after,
            note: note.or(restless),
            tests: benchmark.tests.clone(),
            ..Row::new(&benchmark.name, &benchmark.params, mode, verdict)
        }
    }
}
