//! Tests `normalise`, and that real Ant and jmhmin can work with its copies.

use crate::harness::{Fixture, Outcome, list, picked, text, tree};
use serde_json::json;
use std::fs;
use std::path::Path;

/// Runs Ant in a UTF-8 locale, as the fixtures' settings have accents.
fn ant(fixture: &Fixture, project: &Path, line: &str) -> Outcome {
    let mut ant = fixture.quick_program("ant");
    ant.env("LC_ALL", "C.UTF-8").current_dir(project).arg(format!("-Djmhmin={}", env!("CARGO_BIN_EXE_jmhmin")));
    Outcome::of(ant.args(shlex::split(line).unwrap()))
}

fn verified(fixture: &Fixture) -> Vec<(String, u64)> {
    let mut command = fixture.command("normalise --into ../shelf --verify --format json");
    let report = Outcome::of(command.env("LC_ALL", "C.UTF-8")).json();
    let row = |copy: &serde_json::Value| {
        assert_eq!((&copy["verified"]["copy"]["failed"], &copy["verified"]["differences"]), (&json!(0), &json!([])));
        (text(&copy["name"]).to_owned(), copy["verified"]["copy"]["passed"].as_u64().unwrap())
    };
    list(&report["projects"]).iter().map(row).collect()
}

#[test]
#[ignore = "slow"]
fn a_reactor_becomes_siblings_that_pass_the_same_tests_wherever_they_are_moved() {
    let fixture = Fixture::new("reactor");
    fixture.edit("pom.xml", "<flavour>plain", "<flavour>spicy");
    // Surefire itself can't start with this.
    fixture.edit("pom.xml", "@{undefined} ", "");
    fixture.write("shared/data.txt", "outside");
    fixture.write("core/.env", "secret");
    fixture.write("LICENSE.txt", "free");
    let reads = "@Test void reads() throws Exception { new java.io.FileReader(\"../shared/data.txt\").close(); } @Test";
    fixture.edit("core/src/test/java/core/CalcCheck.java", "@Test", reads);
    let (before, passed) = (tree(&fixture.root), verified(&fixture));
    assert!(passed[0].0 == "app" && passed[1].0 == "core" && passed.iter().all(|(_, count)| *count > 0), "{passed:?}");
    assert_eq!(tree(&fixture.root), before);
    let (shelf, moved) = (fixture.root.with_file_name("shelf"), fixture.root.with_file_name("moved $ shelf"));
    let written = tree(&shelf);
    for entry in ["INSTALL", "README", "LICENSE", "build.properties", "src/core/Extra.java", "files/shared/data.txt"] {
        assert!(written.contains_key(&format!("core/{entry}")), "{entry}");
    }
    assert_eq!(written["core/build.xml"], written["app/build.xml"]);
    assert!(!written.contains_key("core/files/core/.env") && !shelf.join("core/build").exists());
    assert!(String::from_utf8_lossy(&written["core/README"]).contains("module-info.java is left out"));
    assert!(!String::from_utf8_lossy(&written["app/build.properties"]).contains(fixture.root.to_str().unwrap()));

    fs::rename(&shelf, &moved).unwrap();
    fs::remove_dir_all(fixture.root.join("core")).unwrap();
    let said = ant(&fixture, &moved.join("app"), "test").ok().stdout;
    assert!(said.contains(&format!("Tests run: {}, Failures: 0", passed[0].1)), "{said}");
    let features = Outcome::of(fixture.command("features --format json").arg(&moved).env("LC_ALL", "C.UTF-8")).json();
    let rows: Vec<_> = list(&features["modules"])
        .iter()
        .map(|row| (text(&row["name"]).to_owned(), row["tests"].as_u64().unwrap()))
        .collect();
    assert_eq!(rows, passed);
    let table = Outcome::of(fixture.command("features").arg(&moved).env("LC_ALL", "C.UTF-8")).ok().stdout;
    assert!(table.lines().count() == 3 && table.lines().next().unwrap().ends_with("project"), "{table}");
}

#[test]
fn the_same_input_gives_the_same_bytes_and_nothing_else_is_overwritten() {
    let (fixture, twin) = (Fixture::new("small"), Fixture::copy("tests/fixtures/small", "twin"));
    fixture.run("normalise --into shelf").ok();
    let first = tree(&fixture.root.join("shelf"));
    fixture.run("normalise --into shelf").ok();
    twin.run("normalise --into ../shelf").ok();
    assert!(tree(&fixture.root.join("shelf")) == first && tree(&twin.root.with_file_name("shelf")) == first);
    let jar = "shelf/small/lib/jmh-core-1.37.jar";
    assert!(fs::read_link(fixture.root.join(jar)).unwrap().starts_with("../../_jars"));
    for folder in ["shelf/small", "shelf/_jars"] {
        Outcome::of(fixture.program("sha256sum").current_dir(fixture.root.join(folder)).args(["-c", "SHA256SUMS"]))
            .ok();
    }
    assert!(list(&fixture.json("metrics shelf/small --no-build")["methods"]).len() > 3);
    twin.run("normalise --into shelf --copy").ok();
    assert!(!twin.root.join(jar).is_symlink() && !twin.root.join("shelf/_jars").exists());

    fixture.write("shelf/small/src/Mine.java", "class Mine {}");
    fixture.run("normalise --into shelf").refuses(
        2,
        "has been changed since it was normalised, as in src/Mine.java",
        "--into",
    );
    fixture.write("mine/small/notes.txt", "mine");
    fixture.run("normalise --into mine").refuses(2, "jmhmin did not write it", "--into");
    assert_eq!(fs::read_dir(fixture.root.join("mine")).unwrap().count(), 1);
    fixture.run("normalise --into other --verify").refuses(2, "no build tool is to run", "`ant test`");
    fixture.run("normalise shelf/small --into other").refuses(2, "is already normalised", "cp -a");
    fs::remove_dir_all(fixture.root.join("shelf/_jars")).unwrap();
    fixture.run("select shelf/small").refuses(2, "a link that leads nowhere", "_jars");
    fixture.edit("shelf/small/build.properties", "jmhmin.layout=1", "jmhmin.layout=2");
    fixture.run("select shelf/small").refuses(2, "has layout 2", "Upgrade jmhmin");
}

#[test]
#[ignore = "slow"]
fn ant_selects_benchmarks_runs_and_cleans() {
    let fixture = Fixture::new("small");
    let program = "public class Calc { public static void main(String[] words) { System.out.println(words[1]); }";
    fixture.edit("src/main/java/p/Calc.java", "public class Calc {", program);
    fixture.run("normalise --into ../bare").ok();
    let selection = fixture.json("select --strategy total-coverage --count 2");
    fixture.run("normalise --into ../shelf").ok();
    let [bare, project] = ["bare", "shelf"].map(|shelf| fixture.root.with_file_name(shelf).join("small"));
    assert!(ant(&fixture, &bare, "benchmark").exits(1).stdout.contains("`ant select` makes some"));

    let benchmark = "benchmark '-Dargs=-f 1 -wi 0 -i 1 -r 20ms'";
    let measured = || crate::shards::rows(&fixture, "../shelf/small/build/results.json").len();
    ant(&fixture, &project, benchmark).ok();
    assert_eq!(measured(), picked(&selection).len());
    ant(&fixture, &project, "select '-Dargs=--count 1'").ok();
    ant(&fixture, &project, benchmark).ok();
    assert_eq!(measured(), 1);
    assert!(ant(&fixture, &project, "features").ok().stdout.contains("p.CalcTest#sums"));
    assert!(ant(&fixture, &project, "run \"-Dargs=one 'two words'\"").ok().stdout.contains("two words"));
    ant(&fixture, &project, "clean").ok();
    assert!(!project.join("build").exists());
    fixture.run("run ../shelf/small --quick").ok().says("Wrote 1 result");
}

#[test]
#[ignore = "slow"]
fn hand_written_benchmarks_run_with_ant_alone() {
    let fixture = Fixture::new("suite");
    fixture.run("normalise --into ../shelf").ok();
    let shelf = fixture.root.with_file_name("shelf");
    let listed =
        ["bench", "core"].map(|name| ant(&fixture, &shelf.join(name), "benchmark -Dargs=-l").ok().stdout).concat();
    for benchmark in list(&fixture.json("select --from benchmarks")["benchmarks"]) {
        assert!(listed.contains(text(&benchmark["name"])), "{listed}");
    }
}

#[test]
#[ignore = "slow: it runs Gradle"]
fn gradle_projects_pass_the_same_tests() {
    assert!(verified(&Fixture::new("gradle")).iter().all(|(_, passed)| *passed > 0));
}

#[test]
#[ignore = "slow: it runs Maven and Ant many times"]
fn every_junit_passes_the_same_tests_and_a_difference_is_named() {
    assert!(verified(&Fixture::new("jupiter"))[0].1 > 10);
    let fixture = Fixture::new("vintage");
    assert_eq!(verified(&fixture)[0].1, 10);
    fixture.write("../outside.txt", "");
    let reads = "package p; public class FarTest { @org.junit.Test public void reads() throws Exception {
        new java.io.FileReader(\"../outside.txt\").close(); } }";
    fixture.write("src/test/java/p/FarTest.java", reads);
    let differing = fixture.run("normalise --into ../shelf --verify").exits(1).says("../outside.txt, which is outside");
    assert!(
        differing.says("1 test ended differently").stdout.contains("p.FarTest#reads: with Ant 0 passed and 1 failed")
    );
}

#[test]
fn classes_without_java_are_kept_and_named() {
    let fixture = Fixture::new("vintage");
    fixture.write("elsewhere/q/Other.java", "package q; public class Other {}");
    fixture.run("project").ok();
    Outcome::of(fixture.program("javac").args(["-d", "target/classes", "elsewhere/q/Other.java"])).ok();
    fixture.run("normalise --into ../shelf --no-build").ok().says("as they were compiled").says("q/Other.java");
    assert!(fixture.root.with_file_name("shelf").join("vintage/resources/q/Other.class").exists());
}

#[test]
#[ignore = "slow"]
fn a_long_chain_compiles_and_a_test_can_neither_hide_the_count_nor_end_the_run_well() {
    let fixture = Fixture::new("small");
    let test =
        |body: &str| format!("package p; class OddTest {{ @org.junit.jupiter.api.Test void odd() {{ {body} }} }}");
    let chain = format!("new StringBuilder(){}; System.out.close();", ".append(1)".repeat(3000));
    fixture.write("src/test/java/p/OddTest.java", test(&chain));
    fixture.run("normalise --into shelf").ok();
    let project = fixture.root.join("shelf/small");
    assert!(ant(&fixture, &project, "test").ok().stdout.contains("Failures: 0"));
    fixture.write("shelf/small/test/p/OddTest.java", test("System.exit(0);"));
    assert!(ant(&fixture, &project, "clean test").exits(1).stdout.contains("ended early"));
}
