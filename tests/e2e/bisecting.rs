//! Tests `bisect` on small histories.

use crate::harness::{Fixture, SLOW, list, text, tree};
use serde_json::{Value, json};

const CALC: &str = "src/main/java/p/Calc.java";
const WORDS: &str = "src/main/java/p/text/Words.java";

fn culprits(report: &Value) -> Vec<&str> {
    list(&report["culprits"]).iter().map(|culprit| text(&culprit["commit"])).collect()
}

fn harmless_commit(fixture: &Fixture, name: &str) -> String {
    fixture.commit_edit(CALC, "class Calc {", &format!("class Calc {{ static void {name}() {{}}"))
}

#[test]
fn the_culprit_is_found_past_a_broken_commit_without_touching_the_work_tree() {
    let fixture = Fixture::new("small").branched().with_fake_measurer();
    fixture.write("README.md", "text");
    let without_code = fixture.commit("Add a document");
    let broken = fixture.commit_edit(CALC, "return -a;", "return -a");
    let slower = fixture.commit_edit(CALC, "return -a", &format!("{SLOW} return -a;"));
    harmless_commit(&fixture, "later");
    fixture.edit(CALC, "class Calc", "uncommitted Calc");
    let before = tree(&fixture.root);

    let report = fixture.run("bisect --good main --bad HEAD --format json").says("of which 3 may change code").json();
    assert_eq!((&report["commit"], &report["suspects"][0]), (&json!(slower), &json!("p.Calc#negate(I)I")));
    let range = &report["culprits"][0]["also_possible"];
    assert_eq!((&range[0]["commit"], &report["not_built"][0]["commit"]), (&json!(broken), &json!(broken)));
    assert!(text(&report["summary"]).contains("one of 2") && before == tree(&fixture.root), "{report}");
    fixture.run("report").ok();
    assert!(fixture.read(".jmhmin/report.html").contains("<iframe"));

    fixture.run(&format!("bisect --good main --bad {without_code}")).exits(1).says("is not slower than main");
    fixture.run("bisect --good HEAD --bad main").refuses(2, "no ancestor", "the later of the two");
    fixture.run("bisect --good nowhere").refuses(2, "no revision `nowhere`", "git fetch");
    fixture.run(&format!("bisect --good {broken}")).refuses(3, "does not build", "The logs are in");
}

#[cfg(unix)]
#[test]
#[ignore = "slow: it builds many commits"]
fn an_interrupted_search_resumes_and_finds_two_culprits_one_of_them_in_a_merged_branch() {
    let fixture = Fixture::new("small").branched().with_fake_measurer();
    let first = fixture.commit_edit(CALC, "return -a;", &format!("{} return -a;", SLOW.repeat(9)));
    fixture.git("switch -c side");
    let second = fixture.commit_edit(WORDS, "return word + word;", &format!("{SLOW} return word + word;"));
    fixture.commit_edit(WORDS, "\"unused\";", "\"still unused\";");
    fixture.git("switch change");
    harmless_commit(&fixture, "beside");
    fixture.git("merge --no-edit side");
    fixture.commit_edit("src/test/java/p/CalcTest.java", "assertEquals(45, Calc.sum(10));", "Calc.sum(5000);");
    harmless_commit(&fixture, "last");

    let (line, state) = ("bisect --good main --format json", fixture.root.join(".jmhmin/unfinished-bisect.json.zst"));
    crate::running::interrupts::interrupt(&fixture, line, "-KILL", || state.exists());
    let report = fixture.run(line).says("Resuming").never_says("Tracing").never_says("Counting").json();
    assert_eq!(culprits(&report), [first, second]);
    assert!(list(&report["culprits"]).iter().all(|culprit| culprit["is_confirmed"] == true) && !state.exists());
}

#[test]
#[ignore = "slow: it checks several commits"]
fn what_only_a_grown_input_shows_is_found_and_a_harmless_range_is_cleared() {
    let (fixture, file) =
        (Fixture::new("growing").branched().with_fake_measurer(), "src/main/java/growing/Report.java");
    let harmless = fixture.commit_edit(file, "class Report {", "class Report { static void first() {}");
    let slower = fixture.commit_edit(file, "append(line);", "append(line).trimToSize();");
    fixture.commit_edit(file, "class Report {", "class Report { static void last() {}");
    let report = fixture.json("bisect --good main --test ListsTest --threshold 3x");
    assert_eq!(report["commit"], slower);
    assert!(report["culprits"][0]["benchmarks"][0]["scale"].as_u64() > Some(1), "{report}");
    let cleared = fixture.run(&format!("bisect --good main --bad {harmless} --test ListsTest --format json"));
    assert_eq!(cleared.exits(1).printed()["commit"], Value::Null);
}

#[test]
#[ignore = "slow: it waits for a test that hangs"]
fn the_test_of_a_fix_does_not_hold_up_the_search_by_hanging_on_older_code() {
    let fixture = Fixture::new("small");
    fixture.edit(CALC, "return -a;", "while (a == 7) {} return -a;");
    let fixture = fixture.branched().with_fake_measurer();
    fixture.edit("src/test/java/p/CalcTest.java", "@Test", "@Test void ends() { Calc.negate(7); } @Test");
    let slower = fixture.commit_edit(CALC, "while (a == 7) {}", SLOW);
    // With this limit, waiting for the test as usual would take over an hour.
    assert_eq!(fixture.json("bisect --good main --test-timeout 15m")["commit"], slower);
}
