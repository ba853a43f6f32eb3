//! Tries many growths at a small size, and takes those that the counts favour to larger sizes.
//!
//! All limits are amounts of counted work, and not of time. So the search takes the same course on any machine.

use super::candidates::{Callee, candidates};
use super::input::LARGEST_SIZE;
use super::{GrownInput, Growth, Series};
use crate::domain::cost::{CountedTest, Region, RunCost};
use crate::domain::side::PerSide;
use anyhow::Result;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::rc::Rc;

const FIRST_SIZE: u32 = 16;

/// Each later round has a size, a number of suspicious growths, and a number of changed methods that get their best.
const LATER_ROUNDS: [(u32, usize, usize); 4] = [(64, 24, 24), (256, 10, 24), (1024, 4, 4), (LARGEST_SIZE, 2, 2)];

/// A growth that is too much at the first size gets these, and so does one that does not get beyond it.
const SMALL_SIZES: [u32; 3] = [2, 4, 8];
const MOST_GROWTHS_WITH_SMALL_SIZES: usize = 8;

/// No run does more work than this. A unit is about one counted instruction.
pub const WORK_OF_A_RUN: u64 = 100_000_000;
const WORK_OF_AN_UNSUSPICIOUS_RUN: u64 = 25_000_000;

/// A run at the first size may do this many times the work of its test, which leaves room for quadratic cost.
const FACTOR_AT_FIRST_SIZE: u64 = 400;
const WORK_OF_A_RUN_AT_FIRST_SIZE: [u64; 2] = [2_000_000, 20_000_000];

/// The first round, and all later rounds together, end after this much work on the slower side.
const WORK_OF_FIRST_ROUND: u64 = 600_000_000;
const WORK_OF_LATER_ROUNDS: u64 = 600_000_000;

/// Any run, and any test's set-up, is taken to cost this much besides its counted work.
const WORK_AROUND_A_RUN: u64 = 100_000;
const WORK_AROUND_A_TEST: u64 = 2_000_000;

const MOST_GROWTHS_OF_A_TEST: u64 = 80;

/// A test shares the work that is left with the tests after it, but with no more than this many.
const MOST_SHARERS: usize = 20;

/// One test gives no more than this many of a round's suspicious growths.
const MOST_SUSPICIOUS_OF_A_TEST: usize = 2;
const LEAST_SUSPICION: f64 = 1.05;

/// One call is grown alone if its ratio is this many times that of all calls of its method.
const LEAST_LEAD_OF_ONE_CALL: f64 = 1.2;

/// Says how a run ended. `grow/TestRun.java` explains the values.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Finished,
    Threw,
    TooLarge,
    HasEffects,
}

/// Holds one side's run of a test with a grown input.
pub struct GrownRun {
    pub ending: Ending,
    /// These are hashes of the calls with their exceptions, and of the plain values that they returned.
    pub course: i32,
    pub values: i32,
    pub work: u64,
    /// This is the work of each call of the growth's method. It is 0 if the call threw, or ran no changed method.
    pub work_by_call: Vec<u64>,
    pub cost: RunCost,
}

/// Holds what some runs of one test gave.
#[derive(Default)]
pub struct Batch {
    /// The test calls these methods on the head.
    pub callees: Vec<Callee>,
    /// An input has nothing here if a side could not run it.
    pub runs: Vec<Option<PerSide<GrownRun>>>,
}

/// Runs tests with grown inputs on both sides.
pub trait GrownRuns {
    /// Runs a test once with each input, and stops each run at this much work.
    fn run(&mut self, test: usize, inputs: &[GrownInput], work_limit: u64) -> Result<Batch>;
}

/// Holds a test's run on its own inputs.
struct AsWritten {
    counts: Rc<CountedTest>,
    work: u64,
    /// A test whose calls return random values, or values that the change has altered, can't be compared by them.
    has_equal_values: bool,
}

struct Search<'a, R> {
    runs: &'a mut R,
    as_written: BTreeMap<usize, AsWritten>,
    series: Vec<Series>,
    /// These growths did too much work at the first size. Those that only the head could not finish come first.
    too_large: Vec<Series>,
    work: u64,
}

/// Grows these tests, with the first ones served first. It gives each growth that made the changed code do more, or
/// that looks slower. If several searches share a check, each gets this share of the work.
pub fn search(runs: &mut impl GrownRuns, tests: &[usize], share: f64) -> Result<Vec<Series>> {
    let mut search = Search::new(runs);
    for (done, test) in tests.iter().enumerate() {
        let left = ((share * WORK_OF_FIRST_ROUND as f64) as u64).saturating_sub(search.work);
        let allowance = left / (tests.len() - done).min(MOST_SHARERS) as u64;
        if allowance >= WORK_AROUND_A_TEST {
            search.try_growths(*test, allowance.min(WORK_OF_A_RUN))?;
        }
    }
    let most_work = search.work + (share * WORK_OF_LATER_ROUNDS as f64) as u64;
    let mut furthest = BTreeSet::new();
    for series in Vec::from_iter(search.too_large.drain(..).take(MOST_GROWTHS_WITH_SMALL_SIZES)) {
        search.series.push(series);
        search.add_affordable_sizes(search.series.len() - 1, &SMALL_SIZES, most_work)?;
    }
    let mut last_size = FIRST_SIZE;
    for (size, suspicious, methods) in LATER_ROUNDS {
        for index in search.choose(last_size, suspicious, methods) {
            furthest.insert(index);
            search.add_affordable_sizes(index, &[size], most_work)?;
        }
        last_size = size;
    }
    // A fit of an order takes several sizes.
    for index in furthest {
        let is_small = search.series[index].largest_size() <= FIRST_SIZE;
        search.add_sizes(index, if is_small { &SMALL_SIZES } else { &[4] })?;
    }
    search.series.retain(is_worth_keeping);
    Ok(search.series)
}

/// Grows these tests in just one way, up to the input's size.
pub fn search_one(runs: &mut impl GrownRuns, tests: &[usize], input: &GrownInput) -> Result<Vec<Series>> {
    let mut search = Search::new(runs);
    let step = if input.size > FIRST_SIZE { 4 } else { 2 };
    let mut sizes: Vec<_> =
        std::iter::successors(Some(input.size), |size| Some(size / step).filter(|n| *n > 1)).collect();
    sizes.reverse();
    for test in tests {
        if search.run_as_written(*test, WORK_OF_A_RUN)?.is_some() {
            search.series.push(search.new_series(*test, input.growth.clone()));
            search.add_sizes(search.series.len() - 1, &sizes)?;
        }
    }
    search.series.retain(is_worth_keeping);
    Ok(search.series)
}

fn is_worth_keeping(series: &Series) -> bool {
    let mut methods = series.at_largest_size().first.head.methods();
    methods.any(|id| series.does_more_in(&Region::Method(id.clone()))) || series.suspicion() >= LEAST_SUSPICION
}

impl<'a, R: GrownRuns> Search<'a, R> {
    fn new(runs: &'a mut R) -> Self {
        Search { runs, as_written: BTreeMap::new(), series: Vec::new(), too_large: Vec::new(), work: 0 }
    }

    fn run(&mut self, test: usize, inputs: &[GrownInput], work_limit: u64) -> Result<Batch> {
        let batch = self.runs.run(test, inputs, work_limit)?;
        let work = |run: &Option<PerSide<GrownRun>>| run.as_ref().map_or(0, work_of);
        self.work += batch.runs.iter().map(|run| work(run) + WORK_AROUND_A_RUN).sum::<u64>();
        Ok(batch)
    }

    /// Gives the methods that a test calls, if it runs alike on both sides within this much work.
    fn run_as_written(&mut self, test: usize, limit: u64) -> Result<Option<Vec<Callee>>> {
        self.work += WORK_AROUND_A_TEST;
        let Batch { callees, runs } = self.run(test, &[Growth::default().at(1)], limit)?;
        let Some(run) = runs.into_iter().flatten().find(|run| ends_alike(run, false)) else { return Ok(None) };
        let (work, has_equal_values) = (work_of(&run), run.base.values == run.head.values);
        self.as_written.insert(test, AsWritten { counts: counts_of(run), work, has_equal_values });
        Ok(Some(callees))
    }

    fn new_series(&self, test: usize, growth: Growth) -> Series {
        let AsWritten { counts, work, .. } = &self.as_written[&test];
        Series { test, growth, counts: [(1, counts.clone())].into(), work: [(1, *work)].into() }
    }

    /// Tries a test's growths at the first size, and then the single calls that stood out among them.
    fn try_growths(&mut self, test: usize, allowance: u64) -> Result<()> {
        let Some(callees) = self.run_as_written(test, allowance / u64::from(FIRST_SIZE))? else { return Ok(()) };
        let AsWritten { work, has_equal_values, .. } = self.as_written[&test];
        let [least, most] = WORK_OF_A_RUN_AT_FIRST_SIZE;
        let limit = (FACTOR_AT_FIRST_SIZE * work).min(allowance).clamp(least, most);
        let mut growths = candidates(&callees);
        let affordable = allowance / (u64::from(FIRST_SIZE) * work + WORK_AROUND_A_RUN);
        growths.truncate(affordable.min(MOST_GROWTHS_OF_A_TEST) as usize);
        while !growths.is_empty() {
            let inputs: Vec<_> = growths.iter().map(|growth| growth.at(FIRST_SIZE)).collect();
            let runs = self.run(test, &inputs, limit)?.runs;
            for (growth, run) in std::mem::take(&mut growths).into_iter().zip(runs) {
                let Some(run) = run else { continue };
                if let Some(call) = call_to_grow_alone(&run).filter(|_| growth.call.is_none()) {
                    growths.push(Growth { call: Some(call), ..growth.clone() });
                }
                let mut series = self.new_series(test, growth);
                if ends_alike(&run, has_equal_values) {
                    add_size(&mut series, FIRST_SIZE, run);
                    self.series.extend(Some(series).filter(is_worth_keeping));
                } else if [run.base.ending, run.head.ending] == [Ending::Finished, Ending::TooLarge] {
                    self.too_large.insert(0, series);
                } else if run.head.ending == Ending::TooLarge && series.growth.repeats.is_none() {
                    self.too_large.push(series);
                }
            }
        }
        Ok(())
    }

    /// Chooses among the series that have reached a size: the most suspicious, and the best for each changed method.
    fn choose(&self, size: u32, suspicious: usize, methods: usize) -> Vec<usize> {
        let reached = (0..self.series.len()).filter(|index| self.series[*index].largest_size() == size);
        let mut ranked: Vec<_> = reached.map(|index| (index, self.series[index].suspicion())).collect();
        ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));

        let mut taken_of_test = BTreeMap::<usize, usize>::new();
        let has_room = |(index, _): &&(usize, f64)| {
            let taken = taken_of_test.entry(self.series[*index].test).or_default();
            *taken += 1;
            *taken <= MOST_SUSPICIOUS_OF_A_TEST
        };
        let leading = ranked.iter().take_while(|(_, suspicion)| *suspicion >= LEAST_SUSPICION).filter(has_room);
        let mut chosen: Vec<_> = leading.map(|(index, _)| *index).take(suspicious).collect();

        let mut best = BTreeMap::new();
        for (index, series) in ranked.iter().map(|(index, _)| (*index, &self.series[*index])) {
            for region in series.at_largest_size().first.head.methods().map(|id| Region::Method(id.clone())) {
                // Repeating a call makes any method do more, and shows less about it than a larger argument does.
                let trend = series.trend(&region);
                let promise = (
                    if trend >= LEAST_SUSPICION { trend } else { 1.0 },
                    series.growth.repeats.is_none(),
                    series.gain(&region),
                );
                if series.does_more_in(&region) && best.get(&region).is_none_or(|(known, _)| promise > *known) {
                    best.insert(region, (promise, index));
                }
            }
        }
        let mut best: Vec<_> = best.into_values().collect();
        best.sort_by(|(a, _), (b, _)| b.0.total_cmp(&a.0).then(b.2.total_cmp(&a.2)));
        for (_, index) in best.into_iter().take(methods) {
            chosen.extend((!chosen.contains(&index)).then_some(index));
        }
        chosen
    }

    /// Adds those of these sizes that fit into the limits. A series that does not look slower gets less work.
    fn add_affordable_sizes(&mut self, index: usize, sizes: &[u32], most_work: u64) -> Result<()> {
        for size in sizes {
            let series = &self.series[index];
            let limit = if series.suspicion() >= LEAST_SUSPICION { WORK_OF_A_RUN } else { WORK_OF_AN_UNSUSPICIOUS_RUN };
            if self.work >= most_work || series.expected_work(*size) > limit as f64 {
                break;
            }
            self.add_sizes(index, &[*size])?;
            if self.series[index].largest_size() < *size {
                break;
            }
        }
        Ok(())
    }

    /// Runs a series at each of these sizes in turn, until the sides do not end alike.
    fn add_sizes(&mut self, index: usize, sizes: &[u32]) -> Result<()> {
        let test = self.series[index].test;
        for size in sizes {
            let runs = self.run(test, &[self.series[index].growth.at(*size)], WORK_OF_A_RUN)?.runs;
            let compares_values = self.as_written[&test].has_equal_values;
            let Some(run) = runs.into_iter().flatten().find(|run| ends_alike(run, compares_values)) else { break };
            add_size(&mut self.series[index], *size, run);
        }
        Ok(())
    }
}

fn ends_alike(PerSide { base, head }: &PerSide<GrownRun>, compares_values: bool) -> bool {
    [base.ending, head.ending] == [Ending::Finished; 2]
        && base.course == head.course
        && (!compares_values || base.values == head.values)
}

fn add_size(series: &mut Series, size: u32, run: PerSide<GrownRun>) {
    series.work.insert(size, work_of(&run));
    series.counts.insert(size, counts_of(run));
}

fn work_of(run: &PerSide<GrownRun>) -> u64 {
    run.base.work.max(run.head.work)
}

fn counts_of(run: PerSide<GrownRun>) -> Rc<CountedTest> {
    Rc::new(CountedTest { first: run.map(|run| run.cost), later: Vec::new() })
}

/// Gives the number of the call with the highest ratio, if the other calls of its method dilute that ratio or throw.
fn call_to_grow_alone(PerSide { base, head }: &PerSide<GrownRun>) -> Option<NonZeroU32> {
    let calls = base.work_by_call.iter().zip(&head.work_by_call).zip(1..);
    let calls = calls.map(|((base, head), number)| (PerSide { base: *base as f64, head: *head as f64 }, number));
    let calls: Vec<_> = calls.filter(|(work, _)| work.base > 0.0 && work.head > 0.0).collect();
    let (best, number) =
        calls.iter().max_by(|(a, _), (b, _)| a.ratio().total_cmp(&b.ratio()).then(a.head.total_cmp(&b.head)))?;
    let all = PerSide::from_fn(|side| calls.iter().map(|(work, _)| work[side]).sum::<f64>());
    let stands_out = best.ratio() >= LEAST_LEAD_OF_ONE_CALL * all.ratio().max(1.0);
    NonZeroU32::new(*number).filter(|_| stands_out || head.ending == Ending::Threw)
}
