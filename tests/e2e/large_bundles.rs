//! Tests large bundles, which time each of their tests by itself, and the counted cost that `run` stores.

use crate::harness::{Fixture, list, picked, text};
use serde_json::{Value, json};

const MANY: &str = "src/main/java/p/Many.java";

/// Adds twelve methods with a test each. The last test does a thousand times the work of the others.
pub fn add_twelve_tests(fixture: &Fixture) {
    let method = |n| {
        format!("static long m{n}(int n) {{ long x = {n}; for (int i = 0; i < n; i++) x = x * 31 + i; return x; }}")
    };
    fixture.write(
        MANY,
        format!("package p; class Many {{ static Object kept; {} }}", (0..12).map(method).collect::<String>()),
    );
    let test = |n| {
        format!("@org.junit.jupiter.api.Test void t{n}() {{ Many.m{n}({}); }}", if n == 11 { 100_000 } else { 100 })
    };
    fixture.write(
        "src/test/java/p/ManyTest.java",
        format!("package p; class ManyTest {{ {} }}", (0..12).map(test).collect::<String>()),
    );
}

#[test]
fn each_member_is_timed_counted_and_compared_by_itself() {
    let fixture = Fixture::new("small");
    add_twelve_tests(&fixture);
    let selection =
        fixture.json("select --count 2 --test ManyTest --forks 3 --warmups 2 --iterations 1 --iteration-time 50ms");
    assert_eq!((list(&selection["benchmarks"]).len(), picked(&selection).len()), (1, 12));
    fixture.run("run --results before.json").ok();
    let before = &serde_json::from_str::<Value>(&fixture.read("before.json")).unwrap()[0];
    let nanos = |test: &str| before["secondaryMetrics"][format!("timeOf_ManyTest_{test}")]["score"].as_f64().unwrap();
    assert!(
        20.0 * nanos("t3") < nanos("t11") && nanos("t11") < 1.1 * before["primaryMetric"]["score"].as_f64().unwrap(),
        "{before}"
    );
    assert_eq!((list(&before["primaryMetric"]["rawData"]).len(), &before["forks"]), (3, &json!(3)), "two rounds");
    let counted = |test: &str| {
        let own = list(&before["jmhminCounts"]["tests"]).iter().find(|row| row["test"] == format!("p.ManyTest#{test}"));
        own.unwrap()["instructions"].as_u64().unwrap()
    };
    assert_eq!((counted("t11") - counted("t3")) % (100_000 - 100), 0, "each turn of the loop is counted alike");

    fixture.edit(MANY, "long x = 3;", "long x = 3; kept = new byte[5000];");
    fixture.run("run --results after.json").ok();
    let comparison =
        fixture.run("compare before.json after.json --threshold 1000x --allocation-threshold 2x --format json");
    let comparison = comparison.exits(1).printed();
    let rows =
        list(&comparison["benchmarks"]).iter().filter(|row| row["verdict"] == "regressed" && row["tests"] != json!([]));
    assert_eq!(
        Vec::from_iter(rows.map(|row| (text(&row["tests"][0]), text(&row["metric"])))),
        [("p.ManyTest#t3", "allocation")]
    );
}

#[test]
fn a_kept_suite_without_large_bundles_gets_none_unasked() {
    let fixture = Fixture::new("small");
    add_twelve_tests(&fixture);
    let tests = Vec::from_iter((0..10).map(|n| format!("p.ManyTest#t{n}")));
    fixture.write("kept.json", json!({"format": 1, "benchmarks": [{"tests": tests[..3]}]}).to_string());
    let largest = |flags: &str| {
        let selection = fixture.json(&format!("select --count 2 --keep kept.json {flags}"));
        list(&selection["benchmarks"]).iter().map(|benchmark| list(&benchmark["tests"]).len()).max().unwrap()
    };
    assert!(largest("") <= 10);
    fixture.write("kept.json", json!({"format": 1, "benchmarks": [{"tests": tests[..3]}]}).to_string());
    assert!(largest("--bundle 50") > 10);
}

#[test]
#[ignore = "slow: it times many real forks"]
fn a_mutant_is_killed_by_a_member_that_is_a_thousandth_of_its_bundle() {
    let fixture = Fixture::new("small").with_normal_jvms();
    add_twelve_tests(&fixture);
    let line =
        "evaluate --strategy sensitivity --count 1 --test ManyTest --slowdown 5us --mutants 8 --controls 0 --forks 3";
    let report = fixture.json(line);
    let unnoticed = list(&report["suites"][0]["draws"][0]["not_noticed"]);
    assert!(unnoticed.iter().all(|mutant| text(&mutant["method"]).contains("m11")), "{unnoticed:?}");
    assert!(report["suites"][0]["killed"].as_u64().unwrap() >= 2, "{report}");
}
