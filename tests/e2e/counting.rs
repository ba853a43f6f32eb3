//! Tests what `check` counts, and that measuring confirms each kind of rise.

use crate::harness::{Fixture, SLOW, list, other_jdk, outcomes, text};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const TEXTS: &str = "src/main/java/costs/Texts.java";

/// Gives each counted test's figures before and after, under the name of its method.
fn costs<'a>(report: &'a Value, figure: &str) -> BTreeMap<&'a str, [f64; 2]> {
    let entry = |cost: &'a Value| {
        let name = text(&cost["test"]).split(['#', '(']).nth(1).unwrap();
        (name, ["before", "after"].map(|side| cost[side][figure].as_f64().unwrap()))
    };
    list(&report["costs"]).iter().map(entry).collect()
}

/// Checks harmless edits that every test reaches, with these further flags.
fn counts_equal_work_alike(fixture: Fixture, flags: &str) {
    let fixture = fixture.branched();
    for (old, new) in [
        ("first + second", "second + first"),
        ("i < 10;", "i != 10;"),
        ("i < 100;", "i != 100;"),
        ("i < 2000;", "i != 2000;"),
        ("Hello, \".concat(names.current())", "Hello, \".concat((String) (Object) names.current())"),
    ] {
        fixture.edit(TEXTS, old, new);
    }
    let report = fixture.run(&format!("check --format json{flags}")).ok().never_says("Measuring").printed();
    assert!(
        list(&report["methods"])
            .iter()
            .all(|one| one["outcome"] == "unchanged" && one["evidence"] == json!(["counts"]))
    );
    assert_eq!((&report["benchmarks"], &report["unwatched"]), (&json!([]), &json!([])));

    let (instructions, cost) = (costs(&report, "instructions"), costs(&report, "cost"));
    // The method loads two numbers, adds them and returns. Neither the test nor an earlier test's mock counts.
    assert_eq!(cost["adds"], [4.0, 4.0]);
    assert!(instructions["addsAfterAnException"][0] < 200.0 && cost["addsAfterAnException"][0] > 2000.0, "{cost:?}");
    assert!(instructions["worksInTheBackground"][0] > 100_000.0, "the JDK's work on another thread counts");
    assert!(costs(&report, "allocated_bytes")["saves"][0] > 8192.0, "the JDK's buffer counts");
    assert!(instructions["greets"][0] > 1000.0, "a call of a mock counts");
}

#[test]
#[ignore = "slow"]
fn equal_counts_settle_a_change_without_jmh_in_tests_with_mocks_files_and_threads() {
    counts_equal_work_alike(Fixture::new("costs"), "");
}

#[test]
#[ignore = "needs JDK8_HOME and JDK25_HOME"]
fn jdk_8_and_jdk_25_count_too() {
    for variable in ["JDK8_HOME", "JDK25_HOME"] {
        let fixture = Fixture::new("costs").with_normal_jvms();
        counts_equal_work_alike(fixture, &format!(" {}", other_jdk("costs", variable)));
    }
}

/// The slowdowns are so large that real forks show them on a busy machine too.
#[test]
fn a_cost_in_the_jdk_in_io_in_bytes_or_in_a_first_call_is_confirmed_and_explained() {
    let fixture = Fixture::new("costs").branched();
    let parse = "for (int i = 0; i < 12; i++) { try { Integer.parseInt(text); } catch (NumberFormatException e) {} }";
    fixture.edit(TEXTS, "return text.chars()", &format!("{parse} return text.chars()"));
    fixture.edit(TEXTS, "new BufferedOutputStream(new FileOutputStream(file))", "new FileOutputStream(file)");
    fixture.edit(
        TEXTS,
        "out.write(i);",
        "for (int j = 0; j < 50; j++) { out.write(new byte[0]); new File(file + \"\").length(); } out.write(i);",
    );
    fixture.edit(TEXTS, "i < 10;", "i < 500_000;");
    let report = fixture.run("check --test TextsTest --budget 4m --format json").exits(1).printed();
    let row =
        |test: &str| list(&report["benchmarks"]).iter().find(|row| text(&row["tests"][0]).contains(test)).unwrap();
    for name in ["isNumber(String)", "save(File)", "numbers()"] {
        assert_eq!(outcomes(&report)[&*format!("costs.Texts.{name}")], "regressed", "{name}");
    }
    let thrown = row("refusesAWord");
    assert_eq!(
        [&thrown["metric"], &thrown["scope"], &thrown["threshold"]],
        [&json!("time"), &json!("method"), &json!(0.5)]
    );
    let explanation = text(&thrown["counted"]["explanation"][0]);
    assert!(
        explanation
            .ends_with("Texts.isNumber now throws 12 exceptions per call, up from 0, mostly in Integer.parseInt")
    );
    assert!(text(&row("saves")["counted"]["explanation"][0]).contains("I/O calls"));
    let first_call = list(&report["benchmarks"]).iter().find(|row| row["metric"] == "first-call").unwrap();
    assert_eq!(first_call["suspects"][0], "costs.Texts#numbers()Ljava/util/List;");
}

#[test]
#[ignore = "slow"]
fn bytes_fail_only_if_the_optimising_compiler_does_not_remove_them() {
    let fixture = Fixture::new("costs").with_normal_jvms().branched();
    fixture.edit(TEXTS, "private Texts() {}", "private Texts() {} static Object kept;");
    fixture.edit(TEXTS, "return NUMBERS.get(value);", "kept = new long[100]; return NUMBERS.get(value);");
    let removable = "long[] all = new long[40]; all[1] = first; return (int) all[1] + second;";
    fixture.edit(TEXTS, "return first + second;", removable);
    let command = "check --test TextsTest#adds --test TextsTest#namesADigit --method-threshold 10000x --threshold 1000x --allocation-threshold 2x";
    let report = fixture.run(&format!("{command} --format json")).exits(1).printed();
    assert_eq!(
        ["costs.Texts.digit(int)", "costs.Texts.sum(int, int)"].map(|name| outcomes(&report)[name]),
        ["regressed", "more-work"]
    );
    let row = list(&report["benchmarks"]).iter().find(|row| row["verdict"] == "regressed").unwrap();
    assert_eq!((&row["metric"], &row["after"]["time_ns"]), (&json!("allocation"), &Value::Null));
    assert_eq!(row["after"]["allocated_bytes"].as_f64().unwrap().round(), 816.0);
}

#[test]
fn an_explicit_check_in_place_of_the_jvms_own_exception_is_not_timed() {
    let fixture = Fixture::new("small");
    fixture.write(
        "src/main/java/p/Name.java",
        "package p; class Name { static int length(String text) { return text.length(); } }",
    );
    let test = "org.junit.jupiter.api.Assertions.assertThrows(NullPointerException.class, () -> Name.length(null));";
    let test = format!("package p; class NameTest {{ @org.junit.jupiter.api.Test void refusesNull() {{ {test} }} }}");
    fixture.write("src/test/java/p/NameTest.java", test);
    let fixture = fixture.branched();
    // The array makes the counts differ by more than they would by chance.
    let checked = "if (text == null) { throw new NullPointerException(new String(new char[200])); } return";
    fixture.edit("src/main/java/p/Name.java", "return", checked);
    let report = fixture
        .run("check --test NameTest --allocation-threshold 1000x --format json")
        .ok()
        .never_says("Measuring")
        .printed();
    let [before, after] = costs(&report, "cost")["refusesNull"];
    assert!(after > 1.01 * before && outcomes(&report)["p.Name.length(String)"] == "unchanged", "{report}");
}

#[test]
#[ignore = "slow"]
fn wrapping_an_exception_is_more_work_and_throwing_many_more_is_a_regression() {
    let (fixture, file) = (Fixture::new("small").with_fake_measurer(), "src/main/java/p/Name.java");
    fixture.write(file, "package p; class Name { static int parse(String text) { return Integer.parseInt(text); } }");
    let test = r#"org.junit.jupiter.api.Assertions.assertThrows(RuntimeException.class, () -> Name.parse("x"));"#;
    let test = format!("package p; class NameTest {{ @org.junit.jupiter.api.Test void refusesX() {{ {test} }} }}");
    fixture.write("src/test/java/p/NameTest.java", test);
    let (fixture, command) = (fixture.branched(), "check --test NameTest --format json");
    let wrapped = "try { return Integer.parseInt(text); } catch (Exception e) { throw new RuntimeException(e); }";
    fixture.edit(file, "return Integer.parseInt(text);", wrapped);
    let finding = &fixture.run(command).ok().never_says("Measuring").printed()["methods"][0];
    assert!(finding["outcome"] == "more-work" && text(&finding["reason"]).contains("already threw"), "{finding}");

    let retries = "for (int i = 0; i < 9; i++) { try { Integer.parseInt(text); } catch (Exception e) {} } try {";
    fixture.edit(file, "try {", retries);
    assert_eq!(outcomes(&fixture.run(command).exits(1).printed())["p.Name.parse(String)"], "regressed");
}

#[test]
#[ignore = "slow"]
fn a_long_class_is_counted_unless_a_quick_test_shows_a_huge_rise() {
    let fixture = Fixture::new("small").with_fake_measurer();
    fixture.write(
        "src/main/java/p/Name.java",
        "package p; class Name { static int length(String text) { return text.length(); } }",
    );
    for (class, wait) in [("LongName", "Thread.sleep(1100);"), ("Name", "")] {
        let test =
            format!("@org.junit.jupiter.api.Test void of{class}() throws Exception {{ {wait} Name.length(\"\"); }}");
        fixture
            .write(&format!("src/test/java/p/{class}Test.java"), format!("package p; class {class}Test {{ {test} }}"));
    }
    let (fixture, command) = (fixture.branched(), "check --test *NameTest --format json");
    fixture.edit("src/main/java/p/Name.java", "length();", "length() + 1;");
    assert_eq!(
        Vec::from_iter(costs(&fixture.run(command).ok().printed(), "cost").into_keys()),
        ["ofLongName", "ofName"]
    );
    fixture.edit("src/main/java/p/Name.java", "return", &format!("{SLOW} return"));
    assert_eq!(Vec::from_iter(costs(&fixture.run(command).exits(1).printed(), "cost").into_keys()), ["ofName"]);
}

#[test]
#[ignore = "slow"]
fn a_minor_part_of_a_change_has_twice_the_default_threshold() {
    let fixture = Fixture::new("small").with_fake_measurer();
    let methods = "static Object kept; static void minor() { kept = new byte[400]; } \
                   static void major() { kept = new byte[40_000]; }";
    fixture.write("src/main/java/p/Parts.java", format!("package p; class Parts {{ {methods} }}"));
    let test = "@org.junit.jupiter.api.Test void both() { Parts.minor(); Parts.major(); }";
    fixture.write("src/test/java/p/PartsTest.java", format!("package p; class PartsTest {{ {test} }}"));
    let (fixture, file) = (fixture.branched(), "src/main/java/p/Parts.java");
    fixture.edit(file, "[400]", "[750]");
    fixture.edit(file, "[40_000]", "[40_001]");
    let outcome = |flags: &str, status| {
        let report = fixture.run(&format!("check --test PartsTest --format json{flags}")).exits(status).printed();
        outcomes(&report)["p.Parts.minor()"].to_owned()
    };
    assert_eq!([outcome("", 0), outcome(" --method-threshold 50%", 1)], ["more-work", "regressed"]);
}
