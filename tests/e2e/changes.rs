//! Tests `select --since`, and how the base of a change is found and built.

use crate::harness::{Fixture, Outcome, list, picked, text};
use serde_json::json;
use std::path::Path;

const CALC: &str = "src/main/java/p/Calc.java";
const WORDS: &str = "src/main/java/p/text/Words.java";

#[test]
fn picks_follow_committed_and_uncommitted_edits_since_the_merge_base() {
    let fixture = Fixture::traced();
    // What main has done since is no part of the change.
    fixture.git("switch main");
    fixture.edit(CALC, "return a + b;", "return b + a;");
    fixture.git("commit -am later");
    fixture.git("switch change");

    fixture.edit(CALC, "public class", "// A comment.\n\npublic class");
    let nothing = fixture.run("select --since main").ok().says("No code changed").never_says("Tracing");
    assert_eq!(nothing.stdout, "(?!)\n");
    fixture.run("run").ok().says("Wrote 0 results");

    fixture.edit(CALC, "return -a;", "return 0 - a;");
    fixture.git("commit -am negate");
    fixture.edit(WORDS, "return \"unused\";", "return \"idle\";");
    let outcome = fixture.run("select --since main --format json").says("Unwatched  p.text.Words#unused");
    let selection = outcome.never_says("Checking out").json();
    assert_eq!(picked(&selection), ["p.CalcTest#negates"].into());
    assert_eq!(selection["since"]["changed"], json!(["p.Calc#negate(I)I", "p.text.Words#unused()Ljava/lang/String;"]));
}

#[test]
fn a_base_that_cannot_be_had_is_never_a_pass() {
    let fixture = Fixture::new("small");
    fixture.run("check --base main").refuses(2, "Git finds no repository", "Work in a clone");
    fixture.edit(CALC, "return -a;", "return -a");
    let mut fixture = fixture.branched();
    fixture.edit(CALC, "return -a", "return -a;");
    fixture.git("commit -am mended");
    for name in ["mian", "--help", "main:jmhmin.toml"] {
        fixture.run(&format!("check --base={name}")).refuses(2, &format!("no revision `{name}`"), "git branch --all");
    }
    fixture.run("check").says("';' expected").refuses(3, "does not build", "Choose a base that builds");

    fixture.git(&format!("clone --depth 1 'file://{}' ../shallow", fixture.root.display()));
    fixture.root.set_file_name("shallow");
    fixture.run("check --base main").refuses(2, "shallow clone has no revision `main`", "fetch-depth: 0");
    fixture.git("fetch --depth 1 origin main:refs/remotes/origin/main");
    fixture.run("select --since main").refuses(2, "does not reach back", "git fetch --unshallow");
}

#[test]
fn a_removed_override_is_watched_by_the_test_that_used_to_call_it() {
    let fixture = Fixture::new("small");
    let quick = "public boolean contains(Object o) { return true; }";
    fixture.write(
        "src/main/java/p/Bag.java",
        format!("package p; class Bag extends java.util.ArrayList<Object> {{ {quick} }}"),
    );
    let tests = "@Test void makes() { new Bag(); } @Test void looks() { new Bag().contains(1); }";
    fixture.edit("src/test/java/p/CalcTest.java", "@Test", &format!("{tests} @Test"));
    let fixture = fixture.branched();
    fixture.edit("src/main/java/p/Bag.java", quick, "");
    let selection = fixture.json("select --since main");
    assert_eq!(picked(&selection), ["p.CalcTest#looks"].into());
    assert_eq!(selection["since"]["unwatched"], json!([]));
}

#[test]
#[ignore = "slow"]
fn a_dependency_or_a_resource_widens_the_selection_but_test_code_and_dates_do_not() {
    let fixture = Fixture::new("vintage");
    let library = |name: &str, version: &str, scope: &str| {
        format!(
            "<dependency><groupId>{name}</groupId><artifactId>{name}</artifactId><version>{version}</version><scope>{scope}</scope></dependency>"
        )
    };
    let libraries = library("commons-codec", "1.16.1", "compile") + &library("commons-io", "2.16.1", "test");
    fixture.edit("pom.xml", "<dependencies>", &format!("<dependencies>{libraries}"));
    let filtered = "<resources><resource><directory>src/main/resources</directory><filtering>true</filtering></resource>\
        <resource><directory>${basedir}</directory><includes><include>LICENSE</include></includes></resource></resources>";
    fixture.edit("pom.xml", "<build>", &format!("<build>{filtered}"));
    fixture.write("src/main/resources/built.txt", "${project.basedir}");
    fixture.write("src/main/resources/table.txt", "1");
    fixture.edit(CALC, "return -a;", "org.apache.commons.codec.binary.Hex.encodeHex(new byte[1]); return -a;");
    let test = "package p; public class NegateTest { @org.junit.Test public void negates() { Calc.negate(1); } }";
    fixture.write("src/test/java/p/NegateTest.java", test);
    fixture.write("src/main/resources/META-INF/CHANGES", "1.0");
    let fixture = fixture.branched();
    fixture.write("src/test/resources/data.txt", "new");
    fixture.run("select --since main").ok().says("No code changed");
    fixture.run("check").ok().never_says("Building");
    fixture.write("src/main/resources/META-INF/CHANGES", "1.1");
    fixture.run("select --since main").ok().says("No code changed");

    fixture.write("src/main/resources/table.txt", "2");
    let wide = fixture.run("select --since main --format json").says("the resource table.txt changed").json();
    assert!(picked(&wide).len() > 1);

    fixture.git("checkout .");
    fixture.edit("pom.xml", "<filtering>true", "<filtering>false");
    fixture.git("commit -am unfiltered");
    // Maven would keep the filtered copy.
    std::fs::remove_dir_all(fixture.root.join("target/classes")).unwrap();
    fixture.edit("pom.xml", "2.16.1", "2.17.0");
    fixture.edit("pom.xml", "1.16.1", "1.17.1");
    let narrow = fixture.json("select --since HEAD");
    let reasons: Vec<_> = list(&narrow["since"]["widened"]).iter().map(text).collect();
    assert_eq!(
        reasons,
        ["the dependency commons-codec-1.16.1.jar became commons-codec-1.17.1.jar, so the methods that call it count"]
    );
    assert_eq!(picked(&narrow), ["p.NegateTest#negates"].into());
}

#[test]
fn the_base_of_a_sparse_linked_work_tree_has_its_subfolder_and_submodule() {
    let words = Fixture::copy("tests/fixtures/small/src/main/java/p/text", "words").branched();
    let mut fixture = Fixture::copy("tests/fixtures/small", "repository/java");
    std::fs::remove_dir_all(fixture.root.join("src/main/java/p/text")).unwrap();
    fixture.root.pop();
    let mut fixture = fixture.branched();
    fixture.git(&format!("submodule add '{}' java/src/main/java/p/text", words.root.display()));
    // The description of the project is not committed.
    fixture.git("rm --cached java/jmhmin.toml");
    fixture.git("commit -m words");
    let description = fixture.read("java/jmhmin.toml");
    fixture.git("worktree add --detach ../linked");
    fixture.root.set_file_name("linked");
    fixture.git("sparse-checkout set java");
    fixture.git("submodule update --init");
    fixture.write("java/jmhmin.toml", description);
    fixture.edit(&format!("java/{WORDS}"), "word + word", "word.concat(word)");

    // As in a hook.
    let mut select = fixture.command("select java --since HEAD --format json");
    select
        .env("GIT_DIR", fixture.git("rev-parse --absolute-git-dir").trim())
        .env("GIT_INDEX_FILE", Path::new("absent"));
    assert_eq!(picked(&Outcome::of(&mut select).json()), ["p.text.WordsTest#doubles"].into());
}
