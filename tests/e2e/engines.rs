//! Tests that are run in unusual ways: by Spock, under PowerMock's class loader, or at the limits of a JVM.

use crate::harness::{BRIEFLY, EVERYTHING, Fixture, SLOW, list, outcomes, picked, rejected};

const TABLE: &str = "p.SumsSpec#adds up to #n(java.lang.Object, java.lang.Object)";

#[test]
fn each_row_of_a_spock_table_is_a_test() {
    let fixture = Fixture::new("spock");
    let selection = fixture.json(EVERYTHING);
    let row = |number| format!("{TABLE}[{number}]");
    assert_eq!(fixture.methods_called_by(&row(1)), ["p.Sums#firstRow"]);
    assert_eq!(fixture.methods_called_by(&row(2)), ["p.Sums#secondRow"]);
    assert_eq!(Vec::from_iter(rejected(&selection)), [(row(3).as_str(), "fails")]);
    assert_eq!(picked(&selection).len(), 5, "{selection}");
}

#[test]
#[ignore = "slow: it compiles Groovy several times"]
fn a_slowdown_in_a_spock_row_or_in_groovy_code_fails_the_check() {
    let fixture = Fixture::new("spock");
    fixture.edit("src/test/groovy/p/SumsSpec.groovy", "4 | -1", "");
    let fixture = fixture.branched();
    let slow = format!("secondRow(int n) {{ {SLOW}");
    fixture.edit("src/main/java/p/Sums.java", "secondRow(int n) {", &slow);
    fixture.edit("src/main/groovy/p/Words.groovy", "words) {", "words) { for (i in 1..500) { words.toString() }");
    let report = fixture.run("check --base main --budget 3m --format json").exits(1).printed();
    let outcomes = outcomes(&report);
    assert_eq!(outcomes["p.Sums.secondRow(int)"], "regressed", "{outcomes:?}");
    assert_eq!(outcomes["p.Words.shout(List)"], "regressed", "{outcomes:?}");
}

#[test]
#[ignore = "slow: it compiles Groovy"]
fn an_excluded_spock_row_does_not_run() {
    let fixture = Fixture::new("spock");
    let marker = "if (n == 3) { new File('target/ran').text = '' }\n(n == 3";
    fixture.edit("src/test/groovy/p/SumsSpec.groovy", "(n == 3", marker);
    fixture.run(&format!("features --exclude-test '{TABLE}[2]'")).says("can't skip");
    assert!(!fixture.root.join("target/ran").exists());
}

#[test]
fn under_powermock_only_what_really_runs_is_traced() {
    let fixture = Fixture::new("powermock");
    fixture.run("features").ok();
    assert_eq!(fixture.methods_called_by("p.BillTest#totals"), ["p.Bill#total"]);
}

#[test]
#[ignore = "slow: it starts PowerMock in many JVMs"]
fn a_slowdown_under_powermock_fails_the_check() {
    let fixture = Fixture::new("powermock").branched();
    // PowerMock would need an open module for a call into the JDK.
    let slow = "int k = 1; for (int i = 0; i < 30_000_000; i++) { k = k * 31 + i; } int sum = k == 7 ? 1 : 0";
    fixture.edit("src/main/java/p/Bill.java", "int sum = 0", slow);
    let report = fixture.run("check --base main --format json").exits(1).printed();
    assert_eq!(outcomes(&report)["p.Bill.total(int)"], "regressed");
}

#[test]
#[ignore = "slow: it traces and checks"]
fn a_method_that_is_too_large_for_probes_loses_only_itself() {
    let fixture = Fixture::new("vintage");
    // Each statement takes three bytes, and a method may have 65,535.
    let huge = "n++;".repeat(21_844);
    let code = format!(
        "package p; class Big {{ static int huge(int n) {{ {huge} return n; }} static int small() {{ return 1; }} }}"
    );
    fixture.write("src/main/java/p/Big.java", code);
    let test = "package p; public class BigTest { @org.junit.Test public void both() { Big.huge(Big.small()); } }";
    fixture.write("src/test/java/p/BigTest.java", test);
    let fixture = fixture.branched();
    fixture.run("features --test BigTest").ok().says("p.Big#huge(I)I is not traced, since it is too large");
    assert_eq!(fixture.methods_called_by("p.BigTest#both"), ["p.Big#small"]);
    fixture.edit("src/main/java/p/Big.java", "n++;", "n--;");
    let outcome = fixture.run("check --base main").exits(3);
    assert!(outcome.stdout.contains("If it is too large, split it"), "{}", outcome.stdout);
}

#[test]
#[ignore = "slow: it selects and runs"]
fn a_test_that_reads_standard_input_gets_its_end_in_a_fork_too() {
    let fixture = Fixture::new("vintage");
    let code = "package p; class Input { static int next() throws Exception { return System.in.read(); } }";
    fixture.write("src/main/java/p/Input.java", code);
    let test = "package p; public class InputTest { @org.junit.Test public void ends() throws Exception {
        org.junit.Assert.assertEquals(-1, Input.next()); } }";
    fixture.write("src/test/java/p/InputTest.java", test);
    fixture.run("select --test InputTest").ok();
    let run = fixture.run(&format!("run --format json {BRIEFLY}")).json();
    assert_eq!(list(&run["benchmarks"]).len(), 1);
}

#[test]
#[ignore = "slow: it fetches another JUnit"]
fn an_engine_that_fails_is_reported_with_the_cause() {
    let fixture = Fixture::new("modules");
    let older = "<dependency><groupId>org.junit.platform</groupId><artifactId>junit-platform-engine</artifactId>
        <version>1.8.2</version><scope>test</scope></dependency>";
    fixture.edit("pom.xml", "<dependencies>", &format!("<dependencies>{older}"));
    let outcome = fixture.run("select").exits(3);
    let names_the_cause =
        ["NoClassDefFoundError", "NoSuchMethodError"].iter().any(|name| outcome.stderr.contains(name));
    assert!(names_the_cause, "{}", outcome.stderr);
}
