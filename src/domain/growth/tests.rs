use super::candidates::candidates;
use super::input::Way;
use super::*;
use crate::domain::cost::{CallProfile, Region, RunCost, WatchedMethod};
use crate::domain::ids::MethodId;
use crate::domain::side::{PerSide, Side};
use anyhow::Result;
use rand::{RngExt, SeedableRng};
use serde_json::json;

const CHANGED: &str = "p.Parser#parse()V";

#[test]
fn a_fitted_order_is_the_true_one_and_never_a_worse_one() {
    type Shape = fn(f64) -> f64;
    let orders: [(Order, Shape); 7] = [
        (Order::Constant, |_| 1.0),
        (Order::Logarithmic, f64::log2),
        (Order::Linear, |n| n),
        (Order::Linearithmic, |n| n * n.log2()),
        (Order::Quadratic, |n| n * n),
        (Order::Cubic, |n| n.powi(3)),
        (Order::WorseThanCubic, |n| n.powi(4)),
    ];
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
    for _ in 0..300 {
        let (rank, elements) = (random.random_range(0..orders.len()), random.random_range(2.0..20.0));
        let (order, shape) = orders[rank];
        let (lower, fixed) = (orders[random.random_range(0..=rank)].1, random.random_range(0.0..1e5));
        let fit = |cost: &dyn Fn(f64) -> f64| {
            Order::fit(&[1.0, 4.0, 16.0, 64.0, 256.0].map(|size| (size, cost(size * elements)))).unwrap()
        };
        assert_eq!(fit(&|n| 50.0 + 20.0 * shape(n)), order, "{elements}");
        assert!(fit(&|n| fixed + 500.0 * lower(n) + shape(n)) <= order, "{order} {elements} {fixed}");
    }
}

#[test]
fn one_step_in_cost_is_no_worse_order_and_two_sizes_give_none() {
    for factor in [1.2, 3.0, 100.0] {
        let points = [4.0, 16.0, 64.0, 256.0].map(|size| (size, size * if size > 100.0 { factor } else { 1.0 }));
        assert_eq!(Order::fit(&points), Some(Order::Linear));
    }
    assert_eq!(Order::fit(&[(1.0, 1.0), (16.0, 256.0)]), None);
}

fn callees() -> Vec<Callee> {
    let callee = |name, ways, has_receiver, reaches_change| json!({"name": name, "ways_by_argument": ways, "has_receiver": has_receiver, "reaches_change": reaches_change});
    let text = json!(["whole", "inside", "nested", "any"]);
    let all = [
        callee("Parser.new", json!([["number", "any"]]), false, false),
        callee("Parser.parse", json!([text, text]), true, true),
    ];
    serde_json::from_value(json!(all)).unwrap()
}

#[test]
fn each_growth_is_read_back_from_its_text_and_a_wrong_text_names_its_fault() {
    let all = candidates(&callees());
    let texts: Vec<_> = all.iter().map(|growth| growth.at(16).to_string()).collect();
    for (growth, text) in all.iter().zip(&texts) {
        assert_eq!(text.parse(), Ok(growth.at(16)));
    }
    for expected in
        ["way=any", "way=inside,method=Parser.parse", "way=inside,method=Parser.parse,argument=2", "vary=Parser.parse"]
    {
        assert_eq!(texts.iter().filter(|text| **text == format!("{expected},size=16")).count(), 1, "{expected}");
    }
    for (text, cause) in [
        ("way=whole", "no size"),
        ("way=whole,size=5000", "no size from 2 to 4096"),
        ("way=wider,size=4", "`wider` is no way"),
        ("size=4", "grows nothing"),
        ("way=whole,call=0,size=4", "`0` is no number"),
        ("whole", "has no `=`"),
    ] {
        assert!(text.parse::<GrownInput>().unwrap_err().contains(cause), "{text}");
    }
}

/// Gives each run the cost that a function names for its input and side, and counts the work.
struct ScriptedRuns<F> {
    script: F,
    work: u64,
}

impl<F: Fn(&GrownInput, Side, &mut GrownRun) -> u64> GrownRuns for ScriptedRuns<F> {
    fn run(&mut self, _test: usize, inputs: &[GrownInput], limit: u64) -> Result<Batch> {
        let watched = WatchedMethod { id_in_head: CHANGED.into(), is_on_both_sides: true };
        let mut run = |input: &GrownInput, side| {
            let (ending, cost) = (Ending::Finished, RunCost::default());
            let mut run = GrownRun { ending, course: 0, values: 0, work: 0, work_by_call: Vec::new(), cost };
            run.work = (self.script)(input, side, &mut run).min(limit);
            run.ending = if run.work == limit { Ending::TooLarge } else { run.ending };
            let root = json!({"caller": null, "method": "", "calls": 0, "work": {}});
            let call = json!({"caller": 0, "method": CHANGED, "calls": 1, "work": {"instructions": run.work}});
            let profile: CallProfile = serde_json::from_value(json!([root, call])).unwrap();
            self.work += if side == Side::Head { run.work } else { 0 };
            GrownRun { cost: RunCost::new(&profile, |id| (**id == *CHANGED).then_some(&watched)), ..run }
        };
        let runs = inputs.iter().map(|input| Some(PerSide::from_fn(|side| run(input, side)))).collect();
        Ok(Batch { callees: callees(), runs })
    }
}

/// Searches one test, and gives the report of the growth with the highest ratio, if any has doubled.
fn worst(script: impl Fn(&GrownInput, Side, &mut GrownRun) -> u64) -> Option<GrowthReport> {
    let region = Region::Method(MethodId::from(CHANGED));
    let all = search(&mut ScriptedRuns { script, work: 0 }, &[0], 1.0).unwrap();
    let ratio = |series: &Series| series.cost(series.largest_size(), &region).ratio();
    let worst = all.iter().filter(|series| ratio(series) > 2.0).max_by(|a, b| ratio(a).total_cmp(&ratio(b)))?;
    Some(GrowthReport::new(worst, &region, worst.largest_size()))
}

/// Gives a cost that is linear, except on the head for a nested input. The head is quicker on any small input.
fn quadratic_if_nested(input: &GrownInput, side: Side) -> u64 {
    let size = u64::from(input.size);
    let is_quadratic = side == Side::Head && input.growth.way == Some(Way::Nested);
    size * if side == Side::Head { 500 } else { 1000 } + if is_quadratic { 20 * size * size } else { 0 }
}

#[test]
fn the_counts_lead_to_the_one_growth_that_changes_the_order() {
    let report = worst(|input, side, _| quadratic_if_nested(input, side)).unwrap();
    assert_eq!((report.input.growth.way, report.input.size), (Some(Way::Nested), 1024));
    assert_eq!(report.change_of_order().unwrap(), "was linear, and is now quadratic");
    assert!(report.sizes[2].scale == 16 && report.sizes[2].ratio < 1.0);
}

#[test]
fn an_input_counts_only_where_both_sides_finish_alike() {
    let differences: [fn(&mut GrownRun); 4] = [
        |run| run.ending = Ending::Threw,
        |run| run.ending = Ending::HasEffects,
        |run| run.course = 1,
        |run| run.values = 1,
    ];
    for differ in differences {
        let script = |input: &GrownInput, side, run: &mut GrownRun| {
            if side == Side::Head && input.size > 16 {
                differ(run);
            }
            quadratic_if_nested(input, side)
        };
        assert!(worst(script).is_none());
    }
    let always_other_values = |input: &GrownInput, side, run: &mut GrownRun| {
        run.values = side as i32;
        quadratic_if_nested(input, side)
    };
    assert!(worst(always_other_values).is_some(), "values that differ on the test's own inputs are not compared");
}

#[test]
fn a_head_that_runs_away_is_compared_at_smaller_sizes() {
    let report = worst(|input, side, _| if side == Side::Head { 25 << (2 * input.size.min(20)) } else { 100 }).unwrap();
    assert_eq!(report.change_of_order().unwrap(), "was constant, and is now worse than cubic");
}

#[test]
fn one_call_is_grown_alone_if_the_others_dilute_it() {
    let script = |input: &GrownInput, side, run: &mut GrownRun| {
        let size = |call| u64::from(if input.growth.call.is_none_or(|one| one.get() == call) { input.size } else { 1 });
        run.work_by_call = vec![1000 * size(1), size(2) * if side == Side::Head { 500 } else { 50 }];
        run.work_by_call.iter().sum()
    };
    assert_eq!(worst(script).unwrap().input.growth.call.unwrap().get(), 2);
}

#[test]
fn the_work_of_a_search_does_not_grow_with_the_number_of_tests() {
    let work = |tests: usize| {
        let script = |input: &GrownInput, side, _: &mut GrownRun| 30 * quadratic_if_nested(input, side);
        let mut runs = ScriptedRuns { script, work: 0 };
        search(&mut runs, &Vec::from_iter(0..tests), 1.0).unwrap();
        runs.work
    };
    assert!(work(1) < work(100) && work(100).max(work(1000)) < 1_500_000_000);
}
