//! Grows the inputs of a group's tests, and finds the rises that only larger inputs show.

use super::causes::{self, Cause};
use super::test_group::TestGroup;
use crate::domain::comparison::GrownBenchmark;
use crate::domain::cost::{CostDetails, CountedTest, Metric, Region, Rise};
use crate::domain::growth::{self, Growth, GrowthReport, Series};
use crate::domain::ids::MethodId;
use crate::domain::side::Side;
use crate::jvm::codegen::grown;
use crate::pipeline::checking::plan::TestVersion;
use crate::pipeline::growing::{GrowableTest, PairGrower};
use crate::settings::CheckOptions;
use crate::system::progress::Progress;
use crate::system::text::counted;
use anyhow::Result;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

const MOST_TESTS: usize = 60;

/// The rows of a parameterised test mostly have inputs of one kind, so other tests come first after this many.
const INVOCATIONS_AT_A_TIME: usize = 4;

/// A test that costs more than this has large inputs already.
const HIGHEST_COST: f64 = 2e7;

/// A rise is timed at the first size from this one on where its ratio is this high, since a reviewer trusts a small
/// input more. Any other rise is timed at its largest size.
const CLEAR_RISE: (u32, f64) = (64, 30.0);

/// The next clearest rise of a cause takes the place of one that does not count, up to this often.
const MOST_LOOKS_AT_RISES: usize = 4;

/// A rise does not count if the head's results are this many times as large, and if they explain this share of it.
const LARGER_RESULTS: (f64, f64) = (2.0, 0.5);

/// Holds a rise past the threshold on a grown input.
pub struct GrownRise<'a> {
    pub member: usize,
    pub cause: Cause<'a>,
    pub rise: Rise,
    /// These are the counts at the size that the report's input names.
    pub counts: Rc<CountedTest>,
    pub report: GrowthReport,
    pub details: Option<CostDetails>,
    pub benchmark: Option<GrownBenchmark>,
}

/// Holds all that growing has shown in one group.
#[derive(Default)]
pub struct GrownTests<'a> {
    /// Each cause has one rise at most.
    pub rises: Vec<Rc<GrownRise<'a>>>,
    /// A series names its test as a member of the group.
    series: Vec<Series>,
}

/// Grows the most promising tests of a group, one module at a time.
pub fn grow<'a>(group: &TestGroup<'a>, options: &CheckOptions) -> Result<GrownTests<'a>> {
    let mut grown = GrownTests::default();
    // Two versions of a test need not make the same calls.
    let members =
        if options.check.no_growing || group.version == TestVersion::Own { Vec::new() } else { choose(group) };
    if members.is_empty() {
        return Ok(grown);
    }
    let task = format!("Growing the inputs of {} on both sides", counted(members.len(), "test"));
    // The larger sizes come last, and may do as much work as all that went before.
    let progress = Progress::new(&task, 2 * members.len());
    let mut by_module = BTreeMap::<_, Vec<_>>::new();
    members.iter().for_each(|member| by_module.entry(group.pool.test(*member).module).or_default().push(*member));
    for (module, own) in by_module {
        let mut tests = BTreeMap::new();
        for member in &own {
            let (trace, source) = group.source(Side::Head, &[*member])?;
            tests.extend(source.map(|source| (*member, GrowableTest { trace, source })));
        }
        let own: Vec<_> = own.into_iter().filter(|member| tests.contains_key(member)).collect();
        let mut grower = PairGrower::new(group.change, group.sides, module, tests, &progress)?;
        let mut series = match &options.check.grown_input {
            Some(input) => growth::search_one(&mut grower, &own, input)?,
            None => growth::search(&mut grower, &own, own.len() as f64 / members.len() as f64)?,
        };
        for _ in 0..MOST_LOOKS_AT_RISES {
            let yielding_more = grown.add_rises(find_rises(group, &series, options), &mut grower)?;
            if yielding_more.is_empty() {
                break;
            }
            series.retain(|one| !yielding_more.iter().any(|(test, growth)| one.test == *test && one.growth == *growth));
        }
        grown.series.extend(series);
    }
    Ok(grown)
}

/// Chooses tests that are safe to grow. Each changed method takes turns to name the test where its ratio is highest,
/// and the test where it has the largest share of the cost.
fn choose(group: &TestGroup) -> Vec<usize> {
    let mut by_region = BTreeMap::<&Region, Vec<(usize, [f64; 2])>>::new();
    for (member, counts) in group.counted().filter(|(member, _)| !group.is_noisy(*member)) {
        let run = counts.last_run(Metric::Time);
        let whole = run.as_ref().map(|run| run.whole_call().cost().max(1.0)).larger();
        if whole > HIGHEST_COST {
            continue;
        }
        let is_wanted = |region: &&Region| match region {
            Region::Method(id) => group.is_in_scope(Some(id)),
            _ => **region == Region::WholeCall,
        };
        for region in run.head.regions().filter(is_wanted) {
            let cost = run.as_ref().map(|run| run.region(region).work.cost().max(1.0));
            by_region.entry(region).or_default().push((member, [cost.ratio(), cost.larger() / whole]));
        }
    }
    let mut turns = Vec::new();
    for (tests, key) in by_region.values().flat_map(|tests| [(tests, 0), (tests, 1)]) {
        let mut ranked = tests.clone();
        ranked.sort_by(|(_, a), (_, b)| b[key].total_cmp(&a[key]));
        turns.extend(ranked.into_iter().enumerate().map(|(rank, (member, _))| (rank, member)));
    }
    turns.sort_by_key(|(rank, _)| *rank);
    let (mut seen, mut invocations) = (HashSet::new(), HashMap::<_, usize>::new());
    let with_round = |member: usize| {
        let earlier = invocations.entry(group.pool.test(member).id.without_invocation()).or_default();
        *earlier += 1;
        ((*earlier - 1) / INVOCATIONS_AT_A_TIME, member)
    };
    let distinct = turns.into_iter().map(|(_, member)| member).filter(|member| seen.insert(*member));
    let mut chosen: Vec<_> = distinct.map(with_round).collect();
    chosen.sort_by_key(|(round, _)| *round);
    chosen.into_iter().map(|(_, member)| member).take(MOST_TESTS).collect()
}

/// Gives the clearest rise for each cause. The whole call must have risen too, or no caller would notice.
fn find_rises<'a>(group: &TestGroup<'a>, all: &[Series], options: &CheckOptions) -> Vec<GrownRise<'a>> {
    let least = 1.0 + options.doubled_threshold_for(Metric::Time);
    let mut best = BTreeMap::<Cause, (&Series, Rise)>::new();
    for series in all {
        let counts = series.at_largest_size();
        let is_noticed = counts.whole_call_ratio(Metric::Time) > 1.0 + options.verdicts.threshold();
        for rise in series.rises().into_iter().filter(|rise| is_noticed && rise.ratio > least) {
            let cause = causes::cause_of(group, counts, &rise);
            if group.is_in_scope(cause) && best.get(&cause).is_none_or(|(_, known)| rise.clarity() > known.clarity()) {
                best.insert(cause, (series, rise));
            }
        }
    }
    let at_best_size = |(cause, (series, largest)): (Cause<'a>, (&Series, Rise))| {
        let smaller = series.counts.range(CLEAR_RISE.0..).filter(|_| options.check.grown_input.is_none());
        let mut rises =
            smaller.flat_map(|(size, counts)| counts.rises(Metric::Time).into_iter().map(|rise| (*size, rise)));
        let clear =
            rises.find(|(_, rise)| rise.region == largest.region && rise.clarity() >= CLEAR_RISE.1.max(2.0 * least));
        let (size, rise) = clear.unwrap_or((series.largest_size(), largest.clone()));
        let (counts, report) = (series.counts[&size].clone(), GrowthReport::new(series, &rise.region, size));
        GrownRise { member: series.test, cause, rise, counts, report, details: None, benchmark: None }
    };
    let mut rises: Vec<_> = best.into_iter().map(at_best_size).collect();
    rises.sort_by(|a, b| b.rise.clarity().total_cmp(&a.rise.clarity()));
    rises.truncate(options.check.count());
    rises
}

impl<'a> GrownTests<'a> {
    /// Explains and adds the rises of causes that have none yet. It gives the tests and growths of those that it leaves
    /// out because the head yields that much more, as after a fix for a parser that stopped early.
    fn add_rises(&mut self, rises: Vec<GrownRise<'a>>, grower: &mut PairGrower) -> Result<Vec<(usize, Growth)>> {
        let mut yielding_more = Vec::new();
        for mut found in rises {
            if self.rises.iter().any(|known| known.cause == found.cause) {
                continue;
            }
            if let Some(explanation) = grower.explain(found.member, &found.report.input)? {
                let least = LARGER_RESULTS.0.max(LARGER_RESULTS.1 * found.counts.whole_call_ratio(Metric::Time));
                if explanation.ratio_of_results.is_some_and(|ratio| ratio >= least) {
                    yielding_more.push((found.member, found.report.input.growth));
                    continue;
                }
                let GrowableTest { trace, source } = &grower.tests[&found.member];
                found.benchmark =
                    Some(grown::benchmark(&trace.id, &source.name, &found.report, explanation.statements)?);
                found.details = Some(explanation.costs);
            }
            self.rises.push(Rc::new(found));
        }
        Ok(yielding_more)
    }

    /// Gives for each changed method the series with the worst order and the largest size, without repeats if it can.
    pub fn furthest_by_method(&self) -> BTreeMap<&MethodId, &Series> {
        let mut furthest = BTreeMap::<_, &Series>::new();
        for series in &self.series {
            for method in series.at_largest_size().first.head.methods() {
                let region = Region::Method(method.clone());
                let reach = |series: &Series| {
                    (series.growth.repeats.is_none(), series.order(&region, Side::Head), series.largest_size())
                };
                if series.does_more_in(&region) && furthest.get(method).is_none_or(|known| reach(series) > reach(known))
                {
                    furthest.insert(method, series);
                }
            }
        }
        furthest
    }

    /// Gives the largest size at which a grown input made a changed method do more.
    pub fn largest_size_for(&self, method: &MethodId) -> Option<u32> {
        let region = Region::Method(method.clone());
        self.series.iter().filter(|series| series.does_more_in(&region)).map(Series::largest_size).max()
    }
}
