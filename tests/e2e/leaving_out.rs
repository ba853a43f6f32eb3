//! Tests that `check` and `select` save time on tests that are of no use to them, and lose nothing by it.

use crate::harness::{EVERYTHING, Fixture, Outcome, SLOW, by_id, list, outcomes, picked, rejected, text};
use serde_json::json;

const CALC: &str = "src/main/java/p/Calc.java";

fn write_tests(fixture: &Fixture, class: &str, members: &str) {
    let order = "@TestMethodOrder(MethodOrderer.MethodName.class)";
    let source = format!("package p; import org.junit.jupiter.api.*; {order} class {class} {{ {members} }}");
    fixture.write(&format!("src/test/java/p/{class}.java"), source);
}

/// Gives Java code that makes a file of this name, to show that it has run.
fn mark(name: &str) -> String {
    format!("new java.io.File(\"{name}.ran\").createNewFile();")
}

fn has_run(fixture: &Fixture, name: &str) -> bool {
    std::fs::remove_file(fixture.root.join(format!("{name}.ran"))).is_ok()
}

/// Gives Java code that repeats some statements for this many milliseconds.
fn repeat_for(millis: u32, statements: &str) -> String {
    format!("for (long end = System.nanoTime() + {millis}_000_000L; System.nanoTime() < end; ) {{ {statements} }}")
}

/// Gives a project with more tests than `check` runs without choosing among them.
fn with_many_tests() -> Fixture {
    let fixture = Fixture::new("small").with_fake_measurer();
    fixture.edit(CALC, "public class Calc {", "public class Calc { public static int hidden() { return 1; }");
    let many: String = (0..320).map(|number| format!("@Test void sums{number}() {{ Calc.sum({number}); }}")).collect();
    write_tests(&fixture, "ManyTest", &many);
    write_tests(&fixture, "FarTest", &format!("@Test void marks() throws Exception {{ {} }}", mark("far")));
    let reflects =
        r#"@Test void calls() throws Exception { Class.forName("p.Calc").getMethod("hidden").invoke(null); }"#;
    write_tests(&fixture, "ReflectionTest", reflects);
    fixture
}

#[test]
#[ignore = "slow"]
fn check_runs_the_tests_near_the_change_unless_it_needs_more_or_is_asked_for_all() {
    let fixture = with_many_tests().branched();
    fixture.edit(CALC, "return -a;", &format!("{SLOW} return -a;"));
    let outcome = fixture.run("check --format json").exits(1).says("The first suspect is p.Calc.negate(int)");
    assert_eq!(outcome.printed()["left_out"], json!({"classes": 4, "tests": 0}));
    assert!(!has_run(&fixture, "far"));
    assert!(fixture.read(".jmhmin/check/summary.md").contains("Left out 4 test classes"));

    // No call leads to this method.
    fixture.git("checkout .");
    fixture.edit(CALC, "return 1;", &format!("{SLOW} return 1;"));
    let report = fixture.run("check --format json").exits(1).printed();
    assert_eq!(outcomes(&report), [("p.Calc.hidden()", "regressed")].into());

    fixture.git("checkout .");
    fixture.edit(CALC, "return a + b;", "return b + a;");
    let some = fixture.json("check");
    assert_eq!(list(&some["costs"]).len(), 300);
    let all = fixture.json("check --all-tests --retrace");
    assert_eq!(all["left_out"], json!({"classes": 0, "tests": 0}));
    assert!((301..=300 + some["left_out"]["tests"].as_u64().unwrap() as usize).contains(&list(&all["costs"]).len()));
    assert!(has_run(&fixture, "far"));
}

#[test]
fn the_search_for_tests_goes_past_many_classes_that_do_not_reach_the_change() {
    let fixture = with_many_tests();
    let callers =
        "static int near(int a) { return a == 0 ? 0 : negate(a); } static int middle(int a) { return near(a); }
        static int far(int a) { return middle(a); }";
    fixture.edit(CALC, "public class Calc {", &format!("public class Calc {{ {callers}"));
    for number in 0..14 {
        write_tests(&fixture, &format!("Middle{number}Test"), "@Test void passesBy() { Calc.middle(0); }");
    }
    write_tests(&fixture, "FurthestTest", "@Test void reaches() { Calc.far(1); }");
    let fixture = fixture.branched();
    fixture.edit(CALC, "return -a;", "return 0 - a;");
    let report = fixture.json("check --no-growing");
    assert!(list(&report["costs"]).iter().any(|cost| cost["test"] == "p.FurthestTest#reaches"), "{report:#}");
    assert!(!has_run(&fixture, "far"));
}

#[test]
#[ignore = "slow"]
fn check_stops_a_long_test_unless_the_change_may_have_made_it_long() {
    let fixture = with_many_tests();
    let long = format!("{} {}", repeat_for(20_000, "Calc.add(1, 2);"), mark("long"));
    let tests = format!("@Test void adds() throws Exception {{ {long} }} {}", "@Test void negates() { ");
    write_tests(&fixture, "LongTest", &(tests + "for (int i = 0; i < 30; i++) Calc.negate(-7); }"));
    let fixture = fixture.branched();
    fixture.edit(CALC, "return -a;", &format!("if (a == -7) {{ {} }} return -a;", repeat_for(50, SLOW)));
    let report = fixture.run("check --format json").exits(1).says("without stopping slow tests").printed();
    assert_eq!(report["benchmarks"][0]["tests"][0], "p.LongTest#negates");
    assert_eq!(report["left_out"]["tests"], 1);
    assert!(!has_run(&fixture, "long"));
}

#[test]
fn an_earlier_base_is_not_built_again() {
    let fixture = Fixture::copy("examples/textkit", "textkit").branched();
    fixture.edit(
        "src/main/java/textkit/Tokenizer.java",
        "static String fold(",
        "static void unused() {} static String fold(",
    );
    fixture.git("commit -am later");
    let changed = |outcome: Outcome| list(&outcome.json()["changed"]).len();
    let check = |base: &str| fixture.run(&format!("check --base {base} --jobs 2 --format json"));
    assert_eq!(changed(check("main").says("Checking out")), 1);
    assert_eq!(changed(check("HEAD").says("Checking out")), 0);
    assert_eq!(changed(check("main").never_says("Checking out").never_says("Building")), 1);
}

#[test]
fn select_stops_tests_that_it_cannot_pick_and_other_commands_run_them_whole() {
    let fixture = Fixture::new("small");
    let long = repeat_for(2500, "Calc.add(1, 2);");
    let races = "Thread other = new Thread(() -> Calc.add(1, 2)); other.start(); other.join();";
    let tests = [
        "static boolean isBusy;".to_owned(),
        format!("@Test void aIsLong() throws Exception {{ isBusy = true; {long} isBusy = false; {} }}", mark("long")),
        "@Test void bNeedsACleanState() { Assertions.assertFalse(isBusy); Calc.negate(1); }".to_owned(),
        format!("@Test void cRaces() throws Exception {{ {} {} }}", repeat_for(900, races), mark("races")),
        format!("@Test void dWrites() throws Exception {{ {} {long} {} }}", mark("started"), mark("writes")),
    ];
    write_tests(&fixture, "LongTest", &tests.concat());
    let selection = fixture.json(&format!("{EVERYTHING} --test LongTest"));
    let expected =
        [("p.LongTest#aIsLong", "too-slow"), ("p.LongTest#cRaces", "noisy"), ("p.LongTest#dWrites", "noisy")];
    assert_eq!(rejected(&selection), expected.into());
    assert_eq!(picked(&selection), ["p.LongTest#bNeedsACleanState"].into());
    assert_eq!(["long", "races", "writes"].map(|name| has_run(&fixture, name)), [false, false, true]);

    let features = fixture.json("features --test LongTest");
    assert_eq!(["long", "races", "writes"].map(|name| has_run(&fixture, name)), [true, true, false]);
    assert_eq!(by_id(&features["tests"]).len(), 4);
}

#[test]
fn a_test_that_only_the_probes_make_too_slow_can_be_picked() {
    let fixture = Fixture::new("small");
    let long = repeat_for(150, "Calc.sum(1000);");
    let is_traced = r#"System.getProperty("jmhmin.table") != null"#;
    let tests =
        format!("@Test void always() {{ {long} }} @Test void traced() {{ Calc.sum(1); if ({is_traced}) {long} }}");
    write_tests(&fixture, "SlowTest", &tests);
    let selection = fixture.json(&format!("{EVERYTHING} --test SlowTest"));
    assert_eq!(picked(&selection), ["p.SlowTest#traced"].into());
    assert_eq!(rejected(&selection), [("p.SlowTest#always", "too-slow")].into());
    assert!(!text(&selection["rejected"][0]["detail"]).contains("traced"));
}

#[test]
#[ignore = "slow: it selects and checks twice"]
fn a_package_that_is_not_production_code_is_neither_counted_nor_checked() {
    let fixture = Fixture::traced().with_fake_measurer();
    let methods =
        |flags: &str| fixture.json(&format!("select --count 1 {flags}"))["methods"]["total"].as_u64().unwrap();
    assert!(methods("--not-production p.text") < methods(""));
    fixture.edit("src/main/java/p/text/Words.java", "return word +", &format!("{SLOW} return word +"));
    fixture.run("check --base main --not-production p.text").ok();
    fixture.run("check --base main").exits(1);
    fixture.run("project --not-production q").ok().says("`q`, which is no module, package or class");
}
