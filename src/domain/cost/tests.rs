//! Tests the sums over a profile against brute force, and the rules by which counts have risen.

use super::{CallProfile, CostDetails, CountedTest, Metric, Region, RunCost, WatchedMethod};
use crate::domain::ids::MethodId;
use crate::domain::side::PerSide;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

/// These methods are changed. Only the head has the last.
const CHANGED: [&str; 3] = ["edited", "other", "added"];

fn id(name: &str) -> MethodId {
    format!("{}#{name}()V", if name.starts_with("jdk") { "java.Lib" } else { "p.A" }).as_str().into()
}

/// Makes a profile from paths such as `entry/edited`, each with its calls and its work. A caller must come first.
fn profile(paths: &[(&str, u64, Value)]) -> CallProfile {
    let path = |(path, calls, work): &(&str, u64, Value)| {
        let (callers, name) = path.rsplit_once('/').unwrap_or(("", path));
        let caller = paths.iter().position(|(other, ..)| *other == callers).map_or(0, |index| index + 1);
        let work = if work.is_number() { json!({"instructions": work}) } else { work.clone() };
        json!({"caller": caller, "method": id(name), "calls": calls, "work": work})
    };
    let root = json!({"caller": null, "method": "", "calls": 0, "work": {}});
    serde_json::from_value([root].into_iter().chain(paths.iter().map(path)).collect()).unwrap()
}

fn run(paths: &[(&str, u64, Value)]) -> RunCost {
    let watched = CHANGED.map(|name| WatchedMethod { id_in_head: id(name), is_on_both_sides: name != "added" });
    RunCost::new(&profile(paths), |id| watched.iter().find(|one| one.id_in_head == *id))
}

fn steady(base: &[(&str, u64, Value)], head: &[(&str, u64, Value)]) -> CountedTest {
    let runs = PerSide { base: run(base), head: run(head) };
    CountedTest { first: runs.clone(), later: vec![runs] }
}

fn ratio(test: &CountedTest, metric: Metric, region: Region) -> Option<f64> {
    test.rises(metric).into_iter().find(|rise| rise.region == region).map(|rise| (100.0 * rise.ratio).round() / 100.0)
}

fn edited() -> Region {
    Region::Method(id("edited"))
}

#[test]
fn the_sums_of_random_trees_equal_those_over_each_path() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for _ in 0..200 {
        let mut paths = Vec::<(String, u64)>::new();
        for _ in 0..30 {
            let name = ["edited", "other", "added", "plain", "jdk"][random.random_range(0..5)];
            let caller = paths.get(random.random_range(0..=paths.len()));
            let path = caller.map_or(name.into(), |(caller, _)| format!("{caller}/{name}"));
            if paths.iter().all(|(other, _)| *other != path) {
                paths.push((path, random.random_range(1..1000)));
            }
        }
        let cost = run(&Vec::from_iter(paths.iter().map(|(path, count)| (path.as_str(), 1, json!(count)))));
        let sum = |counts: &dyn Fn(Vec<&str>) -> bool| -> u64 {
            paths.iter().filter(|(path, _)| counts(path.split('/').collect())).map(|(_, count)| count).sum()
        };
        let on_both_sides = |name: &&str| CHANGED[..2].contains(name);
        assert_eq!(cost.whole_call().instructions, sum(&|_| true));
        assert_eq!(cost.region(&Region::ChangedMethods).work.instructions, sum(&|path| path.iter().any(on_both_sides)));
        for name in CHANGED {
            let region = cost.region(&Region::Method(id(name)));
            assert_eq!(region.work.instructions, sum(&|path| path.contains(&name)));
            let is_outermost =
                |path: &str| path.find(name) == path.len().checked_sub(name.len()) && path.ends_with(name);
            assert_eq!(region.calls, paths.iter().filter(|(path, _)| is_outermost(path)).count() as u64);
            let owns = |path: Vec<&str>| match path.iter().copied().rfind(on_both_sides) {
                Some(owner) => owner == name,
                None => name == "added" && path.contains(&name),
            };
            assert_eq!(cost.own_work(&id(name)).instructions, sum(&owns));
        }
    }
}

#[test]
fn a_sliver_of_a_test_rises_by_its_own_ratio() {
    let test = steady(
        &[("entry", 1, json!(99_000)), ("entry/edited", 1, json!(1000))],
        &[("entry", 1, json!(99_000)), ("entry/edited", 1, json!(1000)), ("entry/edited/added", 1, json!(9000))],
    );
    assert_eq!(ratio(&test, Metric::Time, edited()), Some(10.0));
    assert_eq!(ratio(&test, Metric::Time, Region::WholeCall), Some(1.09));
    assert_eq!([id("edited"), id("added")].map(|id| test.added_by(Metric::Time, &id)), [9000.0, 0.0]);
    assert!(test.rises(Metric::FirstCall).is_empty() && test.rises(Metric::Allocation).is_empty());
}

#[test]
fn work_that_only_moved_or_came_with_more_calls_or_is_tiny_is_no_rise() {
    let moved = steady(
        &[("edited", 1, json!(1000)), ("other", 1, json!(9000))],
        &[("edited", 1, json!(9000)), ("other", 1, json!(1000))],
    );
    assert!(moved.rises(Metric::Time).is_empty() && moved.differs());
    let called_more = steady(
        &[("other", 1, json!(50_000)), ("other/edited", 1, json!(1000))],
        &[("other", 1, json!(50_000)), ("other/edited", 5, json!(5000))],
    );
    assert_eq!(ratio(&called_more, Metric::Time, edited()), None);
    let tiny = steady(&[("edited", 100, json!(300))], &[("edited", 100, json!(3000))]);
    assert!(tiny.rises(Metric::Time).is_empty());
    let bytes = |count| steady(&[("edited", 1, json!(1))], &[("edited", 1, json!({"allocated_bytes": count}))]);
    assert_eq!([200, 300].map(|count| bytes(count).rises(Metric::Allocation).is_empty()), [true, false]);
}

#[test]
fn a_lost_cache_rises_outside_the_method_that_lost_it() {
    let test = steady(
        &[("edited", 1, json!(100)), ("plain", 1, json!(100))],
        &[("edited", 1, json!(50)), ("plain", 1, json!(9950))],
    );
    assert_eq!([edited(), Region::WholeCall].map(|region| ratio(&test, Metric::Time, region)), [None, Some(50.0)]);
    assert_eq!(test.added_elsewhere(Metric::Time), 9850.0);
}

#[test]
fn counts_that_do_not_repeat_must_rise_past_their_spread() {
    let runs = |base: u64, head: u64| PerSide { base, head }.map(|count| run(&[("edited", 1, json!(count))]));
    let overlapping = CountedTest { first: runs(1, 1), later: vec![runs(1000, 5000), runs(4000, 3000)] };
    assert!(!overlapping.repeats() && overlapping.rises(Metric::Time).is_empty() && !overlapping.is_equal(&edited()));
    let apart = CountedTest { first: runs(1, 1), later: vec![runs(1000, 9000), runs(2000, 6000)] };
    assert_eq!(ratio(&apart, Metric::Time, edited()), Some(3.0));
}

#[test]
fn a_first_call_rises_only_past_its_floor_and_past_what_every_call_gains() {
    let runs = |head: u64| PerSide { base: 1000, head }.map(|count| run(&[("edited", 1, json!(count))]));
    let rises = |first, later| {
        !CountedTest { first: runs(first), later: vec![runs(later)] }.rises(Metric::FirstCall).is_empty()
    };
    assert_eq!([rises(500_000, 1000), rises(5_000_000, 1000), rises(5_000_000, 5_000_000)], [false, true, false]);
}

#[test]
fn the_explanation_names_the_kind_of_work_and_the_library_call_that_does_it() {
    let base = profile(&[("edited", 2, json!(100)), ("edited/plain", 2, json!(200))]);
    let head = profile(&[
        ("edited", 2, json!(100)),
        ("edited/jdkFind", 24, json!(0)),
        ("edited/jdkFind/jdkThrow", 24, json!({"stack_traces": 24})),
        ("edited/plain", 10_000, json!(1_000_000)),
    ]);
    let is_production = |_, id: &MethodId| id.starts_with("p.").then(|| id.clone());
    let sentences = CostDetails::new(PerSide { base: &base, head: &head }, is_production).explain(Metric::Time);
    let without_shares: Vec<_> = sentences.iter().map(|sentence| sentence.split_once(": ").unwrap().1).collect();
    assert_eq!(
        without_shares,
        [
            "A.edited now throws 12 exceptions per call, up from 0, mostly in Lib.jdkFind",
            "A.plain now runs 10000 times, up from 2"
        ]
    );
}

#[test]
fn paths_that_are_no_tree_are_refused() {
    let path = |caller: Option<usize>| json!({"caller": caller, "method": "", "calls": 0, "work": {}});
    for paths in
        [json!([]), json!([path(Some(0))]), json!([path(None), path(Some(1))]), json!([path(None), path(None)])]
    {
        assert!(serde_json::from_value::<CallProfile>(paths).is_err());
    }
}

#[test]
fn one_method_is_a_minor_part_only_beside_changed_methods_that_cost_more_and_hardly_rose() {
    let is_minor = |entry: u64, other: [u64; 2]| {
        let side = |edited: u64, other: u64| {
            [("entry", 1, json!(entry)), ("entry/edited", 1, json!(edited)), ("entry/other", 1, json!(other))]
        };
        let test = steady(&side(1000, other[0]), &side(1600, other[1]));
        let rise = test.rises(Metric::Time).into_iter().find(|rise| rise.region == edited()).unwrap();
        test.is_minor_part(&rise, 0.5, 0.1)
    };
    assert!(is_minor(100_000, [3000, 3000]));
    assert!(!is_minor(100_000, [500, 500]), "it is most of the changed code");
    assert!(!is_minor(100_000, [3000, 5000]), "the changed methods have risen together");
    assert!(!is_minor(100, [3000, 3000]), "the whole call has risen");
}
