//! Tests how `compare` judges the members of large bundles, counted cost and allocation.

use super::tests::by;
use crate::domain::comparison::{Acceptance, Comparison, Rule, compare, detector};
use crate::domain::measurement::Measurement;
use crate::jvm::jmh::results;
use crate::settings::VerdictSettings;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

const CALM: [f64; 3] = [0.99, 1.0, 1.01];

fn metric(nanos: f64, noise: &[f64]) -> Value {
    json!({"score": nanos, "scoreUnit": "ns/op", "rawData": Vec::from_iter(noise.iter().map(|fork| [fork * nanos]))})
}

fn counts(cost: f64, bytes: u64) -> Value {
    json!({"format": 1, "tests": [], "instructions": 9, "allocated_bytes": bytes, "cost": cost, "highest_cost": cost, "has_unknown_length": false})
}

fn row(name: &str, nanos: f64, noise: &[f64], counts: Value) -> Value {
    json!({"benchmark": name, "mode": "avgt", "primaryMetric": metric(nanos, noise), "jmhminCounts": counts})
}

/// Makes the row of a large bundle from the time and the counted cost of each member.
fn bundle(members: &[(f64, f64)]) -> Value {
    let mut row = row(
        "p.ATestBundle_1.a",
        members.iter().map(|(nanos, _)| nanos).sum(),
        &CALM,
        json!({"format": 1, "tests": []}),
    );
    for (index, (nanos, cost)) in members.iter().enumerate() {
        let (secondary, mut test) = (format!("timeOf_ATest_t{index}"), counts(*cost, 0));
        row["secondaryMetrics"][&secondary] = metric(*nanos, &CALM);
        (test["test"], test["secondary"]) = (format!("p.ATest#t{index}").into(), secondary.into());
        row["jmhminCounts"]["tests"].as_array_mut().unwrap().push(test);
    }
    row
}

fn read(rows: &[Value]) -> Vec<Measurement> {
    rows.iter().map(|row| results::from_json(row).unwrap()).collect()
}

fn compared(before: &[Value], after: &[Value]) -> Comparison {
    compare(read(before), read(after), &by(Rule::Forks)).unwrap()
}

fn lines(comparison: &Comparison) -> Vec<String> {
    let rows = comparison.benchmarks.iter();
    rows.map(|row| format!("{} {} {}", row.status(), row.title(&false), row.remark().unwrap_or_default()).trim().into())
        .collect()
}

#[test]
fn a_slower_member_gets_a_row_though_its_bundle_hardly_moves() {
    let before = [(100.0, 1e3); 40];
    let mut after = before;
    after[7] = (150.0, 2e3);
    let (before, after) = ([bundle(&before)], [bundle(&after)]);
    let mut comparison = compared(&before, &after);
    let expected = ["unchanged p.ATestBundle_1.a", "regressed p.ATest#t7 its counted cost is 2.00× as high"];
    assert_eq!(lines(&comparison), expected);
    assert_eq!(comparison.benchmarks[1].name, "p.ATestBundle_1.a:timeOf_ATest_t7");
    for names in ["test = 'ATest#t7'", "benchmark = 'ATestBundle_1.a'"] {
        let settings: VerdictSettings = toml::from_str(&format!("[[accept]]\n{names}\nup-to = '60%'")).unwrap();
        comparison.benchmarks[1].accepted = None;
        Acceptance::new(&settings.accept).unwrap().apply(&mut comparison);
        assert_eq!(comparison.benchmarks[1].status(), "accepted", "{names}");
    }
    let (baseline, slower) = (&read(&before)[0], &read(&after)[0]);
    let detector = detector::SlowdownDetector { criteria: by(Rule::Forks), suite_size: 41, baselines: &[baseline] };
    assert!((detector.regression(baseline, slower).unwrap() - 1.5).abs() < 1e-9);
    assert_eq!(detector.least_detected_in_members(baseline), [Some(0.1); 40]);
}

#[test]
fn false_alarms_stay_rare_among_a_thousand_noisy_members() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut side = || {
        let mut forks =
            || Vec::from_iter((0..6).map(|_| vec![(0..4).map(|_| random.random_range(-0.2..0.2)).sum::<f64>().exp()]));
        let mut named = |name: usize| Measurement { name: name.to_string(), ..Measurement::from_forks(forks()) };
        Vec::from_iter((0..20).map(|name| Measurement { members: (0..50).map(&mut named).collect(), ..named(name) }))
    };
    let mut has_an_alarm =
        || lines(&compare(side(), side(), &by(Rule::Forks)).unwrap()).iter().any(|line| line.starts_with("regressed"));
    assert!((0..20).filter(|_| has_an_alarm()).count() <= 2);
}

#[test]
fn a_bundle_is_not_compared_with_one_that_was_timed_as_one() {
    let whole = row("p.ATestBundle_1.a", 500.0, &CALM, Value::Null);
    assert!(
        lines(&compared(&[whole], &[bundle(&[(100.0, 1e3); 11])]))[0]
            .starts_with("inconclusive p.ATestBundle_1.a only one side")
    );
}

#[test]
fn counts_show_a_rise_that_times_are_too_noisy_for() {
    let side = |nanos, counts| [row("p.A.a", nanos, &[0.6, 1.0, 1.5], counts)];
    let before = side(100.0, counts(1e4, 0));
    assert_eq!(
        lines(&compared(&before, &side(125.0, counts(1.3e4, 0)))),
        ["inconclusive p.A.a its counted cost is 1.30× as high"]
    );
    let mut varying = counts(1.3e4, 0);
    varying["highest_cost"] = 2e4.into();
    assert_eq!(lines(&compared(&before, &side(125.0, varying))), ["inconclusive p.A.a"]);
}

#[test]
fn equal_counts_tell_a_slower_machine_from_slower_code() {
    let side = |all: [(f64, f64); 3]| {
        Vec::from_iter(
            all.iter().zip(["a", "b", "c"]).map(|((nanos, cost), name)| row(name, *nanos, &CALM, counts(*cost, 0))),
        )
    };
    let verdicts = |after| {
        let comparison = compared(&side([(100.0, 1e4); 3]), &side(after));
        (Vec::from_iter(comparison.benchmarks.iter().map(|row| row.status())).join(" "), comparison.warnings.concat())
    };
    let (slower_machine, warning) = verdicts([(150.0, 1e4), (150.0, 1e4), (180.0, 1.2e4)]);
    assert!(
        slower_machine == "unchanged unchanged regressed" && warning.contains("1.50× as long"),
        "{slower_machine} {warning}"
    );
    assert_eq!(
        verdicts([(50.0, 1e4), (50.0, 1e4), (100.0, 2e4)]).0,
        "unchanged unchanged regressed",
        "a faster machine hides nothing"
    );
    assert_eq!(
        verdicts([(100.0, 1e4), (120.0, 1e4), (120.0, 1.2e4)]),
        ("unchanged unchanged regressed".into(), String::new())
    );
    assert_eq!(
        verdicts([(100.0, 1e4), (100.0, 1e4), (200.0, 1e4)]).0,
        "unchanged unchanged regressed",
        "counts miss some slowdowns"
    );
}

#[test]
fn twice_the_bytes_are_a_regression_unless_the_profiler_disagrees() {
    let side = |counted: Option<u64>, profiled: Option<u64>| {
        let mut row = row("p.A.a", 100.0, &CALM, counted.map_or(Value::Null, |bytes| counts(1e5, bytes)));
        row["secondaryMetrics"] = json!({"gc.alloc.rate.norm": {"score": profiled}});
        [row]
    };
    let fails = |before: [Option<u64>; 2], after: [Option<u64>; 2]| {
        let found = lines(&compared(&side(before[0], before[1]), &side(after[0], after[1])));
        found[1..] == ["regressed p.A.a, in its allocation"]
    };
    assert!(fails([Some(1000), None], [Some(2100), None]) && fails([None, Some(0)], [None, Some(300)]));
    assert!(!fails([Some(1000), None], [Some(1900), None]) && !fails([Some(16), None], [Some(200), None]));
    assert!(!fails([Some(1000), Some(100)], [Some(3000), Some(100)]));
}

#[test]
fn counts_of_format_1_still_open() {
    let stored = results::read("tests/formats/1/results-with-counts.json".as_ref()).unwrap();
    let members = &stored[0].members;
    assert!(members.len() > 10 && members.iter().all(|member| member.test.is_some() && member.nanos.is_some()));
    let sum: f64 = members.iter().map(|member| member.counts.unwrap().cost).sum();
    assert_eq!(stored[0].counts.unwrap().cost, sum);
}
