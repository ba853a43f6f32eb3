//! Tests bundles, which are benchmarks that call several tests, and `select --screen`.

use crate::harness::{BRIEFLY, Fixture, Outcome, SLOW, WHOLE_TESTS_ONLY, java, list, picked, rejected, text, verdicts};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const CALC: &str = "src/main/java/p/Calc.java";
const CALC_TEST: &str = "src/test/java/p/CalcTest.java";

fn groups(selection: &Value) -> BTreeSet<Vec<&str>> {
    list(&selection["benchmarks"])
        .iter()
        .map(|benchmark| list(&benchmark["tests"]).iter().map(text).collect())
        .collect()
}

#[test]
fn one_benchmark_calls_several_tests_and_keeps_its_name() {
    let fixture = Fixture::traced();
    let (select, sample) = ("select --count 1 --keep kept.json", include_str!("../formats/1/bundle.json"));
    fixture.write("kept.json", sample);
    let selection = fixture.run(&format!("{select} --format json")).says("1 of them bundling 4 tests").json();
    let name = text(&selection["benchmarks"][0]["name"]);
    assert_eq!(fixture.read("kept.json"), sample, "the bundle keeps its name");
    assert_eq!(selection["methods"], json!({"total": 9, "reachable": 5, "covered": 5}));
    let listing = Outcome::of(java().current_dir(&fixture.root).args(["-jar", ".jmhmin/benchmarks.jar", "-l"])).ok();
    assert_eq!(listing.stdout.lines().skip(1).collect::<Vec<_>>(), [name], "JMH finds no member");

    fixture.run("run -- -f 1 -w 1ms -i 1 -r 20ms").ok();
    let results: Value = serde_json::from_str(&fixture.read(".jmhmin/results.json")).unwrap();
    assert_eq!((&results[0]["warmupIterations"], &selection["seconds"]["suite"]), (&json!(8), &json!(18.0)));
    fixture.run(&format!("run {BRIEFLY} -jvmArgsAppend -Dsabotage=1")).exits(3).says("sabotaged");

    let without_one = fixture.json(&format!("{select} --exclude-test '#negates'"));
    assert_eq!((picked(&without_one).len(), list(&without_one["changes"]).len()), (3, 1));
    assert_eq!(groups(&fixture.json("select")).len(), 4, "with room for all, each stays alone");
    fixture.run("select --bundle 0").exits(2).says("from 1 to 100");
}

#[test]
fn tests_that_fail_together_in_some_order_are_kept_apart() {
    let fixture = Fixture::new("small");
    // Alone, and in the bundle's own order, nothing fails.
    let tests = "static String first;
        @Test void a() { first = first == null ? \"a\" : first; Calc.add(1, 1); }
        @Test void b() { first = first == null ? \"b\" : first; Calc.negate(2); }
        @Test void c() { if (first == null) first = \"c\"; Calc.sum(1); }";
    fixture.edit(CALC_TEST, "@Test", &format!("{tests} @Test"));
    let wary = "package p; class AWaryTest { static boolean ran; @org.junit.jupiter.api.Test void wary() {
        if (!ran && CalcTest.first != null) throw new Error(\"too late\"); ran = true; Calc.negate(3); } }";
    fixture.write("src/test/java/p/AWaryTest.java", wary);
    let select =
        "select --strategy total-coverage --bundle 4 --jobs 1 --test '#a' --test '#b' --test '#c' --test '#wary'";
    let selection = fixture.json(select);
    let together = vec!["p.CalcTest#a", "p.CalcTest#b", "p.CalcTest#c"];
    assert_eq!(groups(&selection), [vec!["p.AWaryTest#wary"], together].into());
}

#[test]
fn a_bundle_needs_a_second_jvm_only_if_it_fails_with_reloaded_classes() {
    let jvms_that_tried = |condition: &str| {
        let fixture = Fixture::new("small");
        let tests = format!(
            "@Test void a() {{ if (!({condition})) throw new Error(); Calc.add(1, 1); }}
             @Test void b() {{ Calc.negate(2); }} @Test"
        );
        fixture.edit(CALC_TEST, "@Test", &tests);
        let selection = fixture.json("select --strategy total-coverage --bundle 2 --test '#a' --test '#b'");
        assert_eq!(groups(&selection), [vec!["p.CalcTest#a", "p.CalcTest#b"]].into());
        fixture.read(".jmhmin/logs/exercise.log").lines().filter(|line| line.starts_with("$ ")).count()
    };
    assert_eq!(jvms_that_tried("true"), 1);
    assert_eq!(jvms_that_tried("Calc.class.getClassLoader() == ClassLoader.getSystemClassLoader()"), 2);
}

#[test]
#[ignore = "slow: it starts JMH many times"]
fn every_construct_works_in_a_bundle() {
    for name in ["jupiter", "vintage"] {
        let fixture = Fixture::new(name);
        let selection = fixture.json("select --strategy total-coverage --count 999 --bundle 8");
        assert!(2 * groups(&selection).len() < picked(&selection).len(), "{:?}", groups(&selection));
        fixture.run(&format!("run {BRIEFLY}")).ok();
    }
}

#[test]
fn an_edit_leaves_the_bundles_as_they_were() {
    let fixture = Fixture::copy("examples/textkit", "textkit");
    let before = fixture.json("select --count 3 --bundle 4");
    fixture.edit("src/main/java/textkit/Trie.java", "class Trie {", "class Trie { static void unused() {}");
    assert_eq!(groups(&fixture.json("select --count 3 --bundle 4")), groups(&before));
}

#[test]
#[ignore = "slow: it times many real forks"]
fn a_check_names_the_test_that_slows_its_bundle() {
    let fixture = Fixture::new("small").with_normal_jvms();
    // Only tests of similar duration share a bundle.
    fixture.edit(CALC_TEST, "assertEquals(-1,", &format!("{SLOW} {SLOW} assertEquals(-1,"));
    let fixture = fixture.branched();
    // Counts can't judge a new lock, so both tests must be timed as a whole.
    fixture.edit(CALC, "int negate", "synchronized int negate");
    fixture.edit("src/main/java/p/text/Words.java", "String twice", "synchronized String twice");
    let slower = format!("{} return word + word;", SLOW.repeat(12));
    fixture.edit("src/main/java/p/text/Words.java", "return word + word;", &slower);
    let report = fixture
        .run(&format!("check --count 1 --bundle 2 --threshold 2x --budget 4m {WHOLE_TESTS_ONLY} --format json"))
        .exits(1)
        .printed();
    let bundle = &report["benchmarks"][0];
    assert_eq!(bundle["tests"], json!(["p.text.WordsTest#doubles", "p.CalcTest#negates"]));
    assert_eq!((text(&bundle["note"]), list(&bundle["suspects"]).len()), ("its first test is slower alone too", 1));
    assert_eq!(report["benchmarks"][1]["tests"], json!(["p.text.WordsTest#doubles"]));
    assert_eq!(
        verdicts(&report),
        [("p.CalcTest#negates", "unchanged"), ("p.text.WordsTest#doubles", "regressed")].into()
    );
}

#[test]
#[ignore = "slow: it times many real forks"]
fn screening_replaces_a_pick_whose_forks_differ() {
    let fixture = Fixture::new("small").with_normal_jvms();
    // Each JVM counts the files that earlier ones left, and every third works a hundred times as long.
    let moody = "static int rounds;
        @org.junit.jupiter.api.BeforeAll static void mood() throws Exception {
            if (System.getProperty(\"sun.java.command\").contains(\"ForkedMain\")) {
                java.io.File folder = java.io.File.createTempFile(\"fork\", \"\", new java.io.File(\"forks\")).getParentFile();
                rounds = folder.list().length % 3 == 0 ? 100 : 0;
            }
        }
        @org.junit.jupiter.api.Test void moody() { for (int i = 0; i <= rounds; i++) { SLOW Calc.negate(Calc.sum(9)); } }";
    fixture.write(
        "src/test/java/p/MoodyTest.java",
        format!("package p; class MoodyTest {{ {} }}", moody.replace("SLOW", SLOW)),
    );
    fixture.write("forks/first", "");
    let select = "select --screen --strategy coverage --count 1 --iteration-time 200ms --format json";
    let selection = fixture.run(select).says("Replacing 1 unstable pick").says("detects").json();
    assert_eq!(rejected(&selection).get("p.MoodyTest#moody"), Some(&"unstable"));
    assert!(selection["benchmarks"][0]["screened"]["detects"].as_f64().unwrap() >= 0.1);
}
