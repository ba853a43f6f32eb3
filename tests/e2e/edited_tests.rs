//! Tests that editing a test together with the code does not switch `check` off, and is no regression by itself.

use crate::harness::{Fixture, SLOW, list, outcomes, text};

/// A case is a method of `Edited` and its test. Both have `«before¦after»` where the change edits them.
type Case = (&'static str, &'static str);

fn changed(cases: &[Case]) -> Fixture {
    let versions = regex::Regex::new("«([^¦]*)¦([^»]*)»").unwrap();
    let write = |fixture: &Fixture, side: &str| {
        let (methods, tests): (String, String) = cases.iter().copied().unzip();
        let methods = versions.replace_all(&methods, side).replace("SLOW", SLOW);
        fixture.write("src/main/java/p/Edited.java", format!("package p; class Edited {{ {methods} }}"));
        let imports = "import static org.junit.jupiter.api.Assertions.*; import org.junit.jupiter.api.*;";
        let tests = versions.replace_all(&tests, side);
        fixture
            .write("src/test/java/p/EditedTest.java", format!("package p; {imports} class EditedTest {{ {tests} }}"));
    };
    let fixture = Fixture::new("small").with_fake_measurer();
    write(&fixture, "$1");
    let fixture = fixture.branched();
    write(&fixture, "$2");
    fixture
}

const RENAMED: Case = (
    "static int «old¦renamed»(int a) { «¦SLOW» return a; }",
    "@Test void «old¦renamed»() { assertEquals(1, Edited.«old¦renamed»(1)); }",
);

const OTHER_INPUT: Case = (
    "static long other(int n) { long s = «0¦1»; for (int i = 0; i < n; i++) { s = s * 31 % 7 + i; } return «1¦2» + s * 0; }",
    "@Test void other() { assertEquals(«1¦2», Edited.other(«1¦9000»)); }",
);

#[test]
fn each_side_runs_its_own_version_only_where_both_do_the_same_work() {
    let fixture = changed(&[RENAMED, OTHER_INPUT]);
    let report = fixture.run("check --format json").exits(1).printed();
    assert_eq!(
        outcomes(&report),
        [("p.Edited.other(int)", "not-checked"), ("p.Edited.renamed(int)", "regressed")].into()
    );
    assert!(text(&report["methods"][0]["reason"]).contains("the same work"));
    assert!(text(&report["benchmarks"][0]["reproduce"]).ends_with("#renamed' --test 'p.EditedTest#old'"));
}

#[test]
fn a_method_that_goes_with_its_test_fails_nothing() {
    let fixture = changed(&[(
        "static class Bag extends java.util.ArrayList<Object> { «int own() { return 1; }¦» }",
        "«@Test void own() { new Edited.Bag().own(); }¦»",
    )]);
    assert!(text(&fixture.json("check")["methods"][0]["reason"]).starts_with("it is removed"));
}

#[test]
fn the_bases_version_of_a_test_that_the_change_excludes_does_not_run() {
    let test = "«¦@Tag(\"db\")» @Test void drops() { new java.io.File(\"ran\" + Edited.one()).mkdir(); }";
    let fixture = changed(&[("static int one() { return «1¦2»; }", test)]);
    fixture.write("jmhmin.toml", fixture.read("jmhmin.toml") + "exclude-tags = ['db']");
    assert_eq!(outcomes(&fixture.json("check")), [("p.Edited.one()", "not-checked")].into());
    assert!(!fixture.root.join("ran1").exists() && !fixture.root.join("ran2").exists());
}

#[test]
fn no_usual_edit_to_a_test_hides_a_slowdown() {
    let fixture = changed(&[
        (
            "static «int¦long» widened(«int a¦long a, boolean b») { «¦SLOW» return a; }",
            "@Test void widened() { assertEquals(7, Edited.widened(7«¦, true»)); }",
        ),
        (
            "static String expected() { «¦SLOW» return \"«ok¦OK»\"; }",
            "@Test void expected() { String want = \"«ok¦OK»\"; assertEquals(want, Edited.expected()); }",
        ),
        (
            "static int more(int a) { «¦SLOW» return «a¦Math.abs(a)»; }",
            "@Test void more() { assertEquals(1, Edited.more(1)); «¦assertEquals(1, Edited.more(-1));» }",
        ),
        ("static int disabled() { «¦SLOW» return 1; }", "«¦@Disabled» @Test void disabled() { Edited.disabled(); }"),
        ("static int deleted() { «¦SLOW» return 1; }", "«@Test void deleted() { Edited.deleted(); }¦»"),
        (
            "static int shrunk(int n) { int s = 0; for (int i = 1; i < n; i++) { «¦SLOW» s += i; } return s; }",
            "@Test void shrunk() { Edited.shrunk(«50¦0»); }",
        ),
    ]);
    // Shards build the base's tests from the plan alone.
    fixture.run("check --budget 4m --shards 1 --plan .jmhmin/plan.json").ok();
    fixture.run("check --budget 4m --shard 1/1 --plan .jmhmin/plan.json --results .jmhmin/shard.json").exits(1);
    let report = fixture.run("merge .jmhmin/shard.json --format json").exits(1).printed();
    assert_eq!(outcomes(&report).into_values().collect::<Vec<_>>(), ["regressed"; 6], "{report:#}");
    let own =
        list(&report["benchmarks"]).iter().filter(|row| row["note"] == "each side ran its own version of the test");
    assert_eq!(own.count(), 2);
}
