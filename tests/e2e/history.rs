//! Tests `history` on made-up histories.

use crate::harness::{Fixture, SLOW, list, other_jdk, text};
use serde_json::{Value, json};

const CALC: &str = "src/main/java/p/Calc.java";
const CALC_TEST: &str = "src/test/java/p/CalcTest.java";

/// Gives a project in which `negate` runs a loop, and commits that each make that loop 5% longer.
pub fn drifting(commits: i32) -> Fixture {
    let (fixture, length) = (Fixture::new("small"), |step| format!("sum({:.0});", 1000.0 * 1.05_f64.powi(step)));
    fixture.edit(CALC, "return -a;", &format!("{} return -a;", length(0)));
    let fixture = fixture.branched();
    (0..commits).for_each(|step| drop(fixture.commit_edit(CALC, &length(step), &length(step + 1))));
    fixture
}

fn outcomes(report: &Value) -> Vec<&str> {
    list(&report["commits"]).iter().map(|commit| text(&commit["outcome"])).collect()
}

#[test]
#[ignore = "slow: it builds and counts ten commits"]
fn ten_commits_of_five_per_cent_are_drift_on_one_machine_and_in_shards() {
    let fixture = drifting(10);
    let report = fixture.json("history --since main");
    let drift = &report["drift"][0];
    assert_eq!(
        (&report["steps"], list(&report["drift"]).len(), &drift["test"]),
        (&json!([]), 1, &json!("p.CalcTest#negates"))
    );
    assert!((drift["ratio"].as_f64().unwrap() - 1.05_f64.powi(10)).abs() < 0.01 && list(&drift["commits"]).len() == 10);

    for shard in [1, 2] {
        let own = format!("--out .jmhmin/{shard} --store .jmhmin/{shard}.jsonl --results .jmhmin/{shard}.json");
        fixture.run(&format!("history --since HEAD~4 --shard {shard}/2 {own}")).ok().says("has 2 commits");
    }
    let merged = fixture.json("merge .jmhmin/1.json .jmhmin/2.json --store .jmhmin/all.jsonl");
    assert_eq!(list(&merged["commits"]), &list(&report["commits"])[6..]);
    let again = fixture.run("history --store .jmhmin/all.jsonl --format json").never_says("Building").json();
    assert_eq!(again["drift"], merged["drift"]);
}

#[test]
fn steps_are_told_from_edited_tests_and_only_new_commits_are_counted() {
    let fixture = Fixture::new("small").branched();
    fixture.edit(CALC_TEST, "assertEquals(45, Calc.sum(10));", "Calc.sum(5000);");
    fixture.commit_edit(CALC, "a + b", "b + a");
    fixture.edit("src/test/java/p/text/WordsTest.java", "@Test", "@Test void added() { Words.unused(); } @Test");
    fixture.commit("Add a test");
    fixture.commit_edit(CALC, "return -a;", "return -a");
    fixture.edit(CALC, "return -a", "return -a;");
    let up =
        fixture.commit_edit("src/main/java/p/text/Words.java", "return \"unused\";", &format!("{SLOW} return null;"));
    let report = fixture.run("history --since main --format json").says("does not build").json();
    assert_eq!(outcomes(&report), ["counted", "no-change", "not-built", "counted"]);
    let [step] = list(&report["steps"]) else { panic!("{report}") };
    assert_eq!((&step["commit"], &step["test"]), (&json!(up), &json!("p.text.WordsTest#added")));
    assert_eq!(step["suspects"], json!(["p.text.Words#unused()Ljava/lang/String;"]));

    fixture.edit("src/main/java/p/text/Words.java", SLOW, "");
    let down = fixture.commit("=HYPERLINK(1), <img src=x>");
    let printed = fixture.run("history").ok().says("counting 1 commit").stdout;
    assert!(printed.contains("1 step up, 1 down") && printed.contains(&down[..10]), "{printed}");
    let csv = fixture.run("history --format csv").ok().never_says("Building").stdout;
    assert!(
        csv.lines().last().unwrap().contains(",\"'=HYPERLINK(1), <img src=x>\",counted,p.text.WordsTest#added,"),
        "{csv}"
    );
    let page = fixture.read(fixture.run("report").ok().stdout.trim());
    assert!(page.contains("href=\"#step-2\"") && !page.contains("<img"));
    assert_eq!(fixture.git("status --porcelain"), "");
    fixture.run("history --store jmhmin.toml").refuses(2, "is no store", "a file of its own");
}

#[test]
#[ignore = "slow"]
fn a_history_in_which_nothing_builds_fails() {
    let fixture = Fixture::new("small").branched();
    fixture.commit_edit(CALC, "return -a;", "return -a");
    assert_eq!(outcomes(&fixture.run("history --since main --format json").exits(3).printed()), ["not-counted"]);
}

#[test]
#[ignore = "needs JDK25_HOME"]
fn another_jdk_is_named_and_is_no_step() {
    let fixture = drifting(1).with_normal_jvms();
    fixture.run("history --since main").ok();
    fixture.commit_edit(
        "src/main/java/p/text/Words.java",
        "return word + word;",
        "String same = word; return same + word;",
    );
    let printed = fixture.run(&format!("history {}", other_jdk("small", "JDK25_HOME"))).ok().stdout;
    assert!(printed.contains("0 steps up, 0 down") && printed.contains("ran on JDK 25 instead of"), "{printed}");
}

#[test]
#[ignore = "slow: it runs Maven several times"]
fn a_commit_that_changes_only_the_pom_is_a_step_if_it_changes_the_code() {
    let (fixture, file) = (Fixture::copy("examples/textkit", "textkit"), "src/main/java/textkit/Tokenizer.java");
    let filtered = "<build><resources><resource><directory>src/main/resources</directory><filtering>true</filtering></resource></resources>";
    fixture.edit("pom.xml", "<build>", filtered);
    fixture.edit("pom.xml", "<properties>", "<properties><rounds>1</rounds>");
    fixture.write("src/main/resources/work.properties", "rounds=${rounds}");
    let rounds = "static final int ROUNDS = Integer.parseInt(java.util.ResourceBundle.getBundle(\"work\").getString(\"rounds\"));";
    fixture.edit(file, "class Tokenizer {", &format!("class Tokenizer {{ {rounds}"));
    fixture.edit(file, "return MARKS", &format!("for (int i = 0; i < ROUNDS; i++) {{ {SLOW} }} return MARKS"));
    let fixture = fixture.branched();
    fixture.commit_edit("pom.xml", "<properties>", "<properties><unused>1</unused>");
    fixture.commit_edit(file, "class Tokenizer {", "class Tokenizer { static void first() {}");
    let slower = fixture.commit_edit("pom.xml", "<rounds>1", "<rounds>9");
    fixture.commit_edit(file, "class Tokenizer {", "class Tokenizer { static void second() {}");
    let report = fixture.json("history --since main --test TokenizerTest");
    let [step] = list(&report["steps"]) else { panic!("{report}") };
    assert_eq!((&step["commit"], &step["other_changes"]), (&json!(slower), &json!(["the resource work.properties"])));
    assert_eq!(outcomes(&report)[0], "no-change");
}
