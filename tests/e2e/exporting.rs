//! Tests `select --export`, whose module must build and run elsewhere and without jmhmin.

use crate::harness::{Fixture, Outcome, files_that_hold, java, list, text, tree};
use crate::large_bundles::add_twelve_tests;
use std::fs;
use std::path::PathBuf;

/// Copies a fixture to another place as Git would, without anything that was built.
fn cloned(fixture: &Fixture) -> Fixture {
    let clone = Fixture::new("small");
    fs::remove_dir_all(&clone.root).unwrap();
    tree(&fixture.root).iter().for_each(|(path, content)| clone.write(path, content));
    assert_eq!(files_that_hold(fixture.root.to_str().unwrap(), &clone.root), Vec::<PathBuf>::new());
    assert_eq!(
        files_that_hold(std::env::home_dir().unwrap().join(".").to_str().unwrap(), &clone.root),
        Vec::<PathBuf>::new()
    );
    clone
}

fn build(fixture: &Fixture, line: &[&str]) {
    Outcome::of(fixture.program(line[0]).args(&line[1..]).current_dir(fixture.root.join("bench"))).ok();
}

/// Runs all benchmarks of a jar briefly from a folder, and gives JMH's table.
fn measure(fixture: &Fixture, folder: &str, jar: &str) -> String {
    let mut jmh = java();
    // One fixture's tests need these values, which an export leaves for the user to set.
    jmh.env("LC_ALL", "C.UTF-8").env("SEASON", "winter").args(["-Dflavour=spicy", "-Dmotto=très & vite"]);
    jmh.current_dir(fixture.root.join(folder)).args(["-Djmh.ignoreLock=true", "-jar", jar]);
    let output = Outcome::of(jmh.args("-f 1 -wi 0 -i 1 -r 20ms -foe true".split(' '))).ok().stdout;
    output.rsplit_once("\nBenchmark ").unwrap().1.into()
}

#[test]
fn a_maven_export_runs_in_a_fresh_clone_and_keeps_names_and_edits() {
    let fixture = Fixture::copy("examples/textkit", "textkit");
    add_twelve_tests(&fixture);
    fixture.write(
        "src/test/java/p/OwnTest.java",
        "package p; class OwnTest { @org.junit.jupiter.api.Test void alone() { Many.m1(1); } }",
    );
    fixture.write("bench/benchmarks.json", r#"{"format": 1, "benchmarks": [{"tests": ["p.OwnTest#alone"]}]}"#);
    let select = "select --export bench --strategy total-coverage --bundle 20 --count 2 --test OwnTest --test ManyTest";
    fixture.run(select).ok().says("Exported 2 benchmarks to bench");
    let clone = cloned(&fixture);
    build(&clone, &["mvn", "-B", "-q", "package"]);
    let table = measure(&clone, ".", "bench/target/benchmarks.jar");
    assert!(
        table.contains("OwnTestAloneBenchmark.alone ")
            && table.contains("ManyTestBundle.t0And11More:timeOf_ManyTest_t7 "),
        "{table}"
    );

    let own = "bench/src/main/java/p/OwnTestAloneBenchmark.java";
    fixture.edit(own, "public class", "// A remark.\npublic class");
    let before = tree(&fixture.root);
    fixture.run(select).ok().never_says("edited");
    assert_eq!(tree(&fixture.root), before);
    fixture
        .run(&format!("{select} --forks 9"))
        .ok()
        .says("leaves what you have edited: src/main/java/p/OwnTestAloneBenchmark.java");
    assert!(
        fixture.read(own).contains("// A remark.")
            && fixture.read("bench/src/main/java/p/ManyTestBundle.java").contains("value = 9")
    );
    fixture.run("select --export .").refuses(2, "pom.xml is already there", "a folder of its own");
}

#[test]
fn a_project_that_jmhmin_compiles_is_not_exported() {
    Fixture::traced().run("select --export bench").refuses(2, "compiled by jmhmin", "a Maven or Gradle project");
}

#[test]
#[ignore = "slow: it builds a project with two modules twice, with each tool"]
fn each_module_with_picks_is_exported_for_maven_and_for_gradle() {
    for (name, line) in
        [("reactor", &["mvn", "-B", "-q", "package"][..]), ("gradle", &["gradle", "--no-daemon", "build"])]
    {
        let fixture = Fixture::new(name);
        let selection = fixture.json("select --export bench --strategy total-coverage");
        let clone = cloned(&fixture);
        build(&clone, line);
        for benchmark in list(&selection["benchmarks"]) {
            let module = text(&benchmark["module"]);
            let table = measure(&clone, module, &format!("../bench/{module}/target/benchmarks.jar"));
            assert!(table.contains(text(&benchmark["name"]).rsplit('.').next().unwrap()), "{name}: {table}");
        }
    }
}

#[test]
#[ignore = "slow: it starts JMH many times"]
fn every_construct_works_once_exported() {
    for name in ["jupiter", "vintage", "testng"] {
        let fixture = Fixture::new(name);
        let selection = fixture.json("select --export bench --strategy total-coverage --count 999 --bundle 50");
        let clone = cloned(&fixture);
        build(&clone, &["mvn", "-B", "-q", "package"]);
        let table = measure(&clone, ".", "bench/target/benchmarks.jar");
        let rows = table.lines().filter(|line| line.contains(" avgt ") && !line.contains(":timeOf_"));
        assert_eq!(rows.count(), list(&selection["benchmarks"]).len(), "{name}");
    }
}
