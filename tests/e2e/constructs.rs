//! Tests that the constructs of each test framework become working benchmarks. Each fixture's tests assert their own
//! life cycle, so a wrong benchmark fails when it is called.

use crate::harness::{BRIEFLY, EVERYTHING, Fixture, SLOW, list, picked, rejected, text, tree};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

fn through_engine(selection: &Value) -> BTreeSet<&str> {
    let marked = list(&selection["benchmarks"]).iter().filter(|benchmark| benchmark["engine"].is_string());
    marked.map(|benchmark| text(&benchmark["tests"][0])).collect()
}

fn jupiter(version: &str) -> Fixture {
    let fixture = Fixture::new("jupiter");
    fixture.edit("pom.xml", "5.13.4", version);
    let selection = fixture.json(&format!("{EVERYTHING} --allow-noisy"));
    assert_eq!(selection["rejected"], serde_json::json!([]));
    let engine = BTreeSet::from([
        "HomelessTest#adds",
        "p.EngineTest#made[1.1]",
        "p.EngineTest#wantsItsInfo(org.junit.jupiter.api.TestInfo)",
        "p.EngineTest$Mocked#hasItsMock",
        "p.TemplateTest#adds[1]",
        "p.TemplateTest#adds[2]",
    ]);
    assert_eq!(through_engine(&selection), engine);
    let direct = BTreeSet::from([
        "p.ArgumentsTest#awkwardText(java.lang.String)[1]",
        "p.ArgumentsTest#constant(java.util.concurrent.TimeUnit)[1]",
        "p.ArgumentsTest#converted(long, java.lang.Byte, char, double, float, java.time.LocalDate, java.lang.String)[1]",
        "p.ArgumentsTest#custom(java.util.List)[1]",
        "p.ArgumentsTest#mutable(int[], java.lang.StringBuilder)[1]",
        "p.ArgumentsTest#mutable(int[], java.lang.StringBuilder)[2]",
        "p.FoldersTest#getsEmptyFolders(java.nio.file.Path)",
        "p.LifecycleTest#fromInterface",
        "p.LifecycleTest#hasAFreshInstance",
        "p.LifecycleTest#hasATimeOut",
        "p.LifecycleTest#inherited",
        "p.LifecycleTest#prints",
        "p.LifecycleTest#repeated[1]",
        "p.LifecycleTest$Inner#seesOuterFixtures",
        "p.SharedTest#usesTheInstance(java.util.List)[1]",
    ]);
    assert_eq!(picked(&selection), &direct | &engine);
    fixture
}

#[test]
fn junit_5_constructs_become_benchmarks_that_jmh_runs() {
    let fixture = jupiter("5.13.4");
    fixture.run(&format!("run {BRIEFLY}")).ok().says("Wrote 21 results");
    assert!(!fixture.read("target/jmhmin/logs/jmh.log").contains("NOISE"));
    // The engine's cost counts against a test, so with equal coverage a direct one wins.
    assert_eq!(through_engine(&fixture.json("select --count 1 --bundle 1")), BTreeSet::new());
}

#[test]
#[ignore = "slow"]
fn junit_6_constructs_become_benchmarks() {
    jupiter("6.0.3");
}

#[test]
fn junit_3_and_4_constructs_become_benchmarks_that_jmh_runs() {
    let fixture = Fixture::new("vintage");
    let selection = fixture.json(EVERYTHING);
    let expected = [
        "p.OldTest#testAdds",
        "p.OuterTest$Inner#adds",
        "p.PlainTest#hasATimeOut",
        "p.PlainTest#throwsAsExpected",
        "p.RowsTest#isFresh[0]",
        "p.RowsTest#isFresh[1]",
        "p.RulesTest#seesItsRules",
        "p.RunnerTest#adds",
    ];
    assert_eq!(picked(&selection), expected.into());
    assert_eq!(through_engine(&selection), ["p.RunnerTest#adds"].into());
    assert_eq!(
        rejected(&selection),
        BTreeMap::from([("p.PlainTest#assumes", "aborted"), ("p.PlainTest#ignored", "disabled")])
    );
    assert_eq!(fixture.counts("target/jmhmin", "p.PlainTest#hasATimeOut")["p.Calc#add(II)I"].0, 10);
    fixture.run(&format!("run {BRIEFLY}")).ok().says("Wrote 8 results");
}

#[test]
fn a_test_that_a_suite_method_sets_up_is_taken_from_that_suite() {
    let fixture = Fixture::new("suites");
    let selection = fixture.json(EVERYTHING);
    let expected = [
        "p.AddTest#testCommutes",
        "p.AddTest#testRepeats",
        "p.FreshTest#testOnce",
        "p.PlainTest#testAdds",
        "p.TimesTest#testCommutes",
    ];
    assert_eq!(picked(&selection), expected.into());
    assert_eq!(through_engine(&selection), ["p.AddTest#testRepeats", "p.FreshTest#testOnce"].into());
    let sources =
        tree(&fixture.root.join(".jmhmin/modules/app")).into_iter().filter(|(path, _)| path.ends_with(".java"));
    let from_a_suite = sources.filter(|(_, source)| String::from_utf8_lossy(source).contains("SuiteCase("));
    assert_eq!(from_a_suite.count(), 2, "a class that also runs alone is called as it is");
    fixture.run(&format!("run {BRIEFLY}")).ok().says("Wrote 5 results");
}

#[test]
fn a_project_on_junit_3_8_itself_works() {
    let fixture = Fixture::new("vintage");
    fixture.edit("pom.xml", "4.13.2", "3.8.1");
    for class in ["AllTests", "OuterTest", "PlainTest", "RowsTest", "RulesTest", "RunnerTest"] {
        std::fs::remove_file(fixture.root.join(format!("src/test/java/p/{class}.java"))).unwrap();
    }
    assert_eq!(picked(&fixture.json("select")), ["p.OldTest#testAdds"].into());
}

#[test]
fn an_early_junit_5_works() {
    let fixture = Fixture::new("small");
    fixture.edit("jmhmin.toml", "5.13.4", "5.4.2");
    assert_eq!(picked(&fixture.json(EVERYTHING)).len(), 4);
}

fn testng(fixture: &Fixture, out: &str) {
    let selection = fixture.json(EVERYTHING);
    let engine = BTreeSet::from(["p.WholeClassTest#wantsItsContext(org.testng.ITestContext)"]);
    let direct = BTreeSet::from([
        "p.LifecycleTest#adds",
        "p.LifecycleTest#changesItsRow(java.lang.StringBuilder, int)[1]",
        "p.LifecycleTest#changesItsRow(java.lang.StringBuilder, int)[2]",
        "p.LifecycleTest#hasATimeOut",
        "p.LifecycleTest#throwsAsExpected",
        "p.WholeClassTest#plain",
    ]);
    assert_eq!((picked(&selection), through_engine(&selection)), (&direct | &engine, engine));
    let unfit = [
        ("p.WholeClassTest#fails", "fails"),
        ("p.WholeClassTest#skips", "aborted"),
        ("p.WholeClassTest#sleeps", "noisy"),
    ];
    assert_eq!(rejected(&selection), BTreeMap::from(unfit));
    // The engine reports a test between its fixtures, and yet each test has its own, once.
    for test in direct.iter().filter(|test| test.contains("Lifecycle")) {
        let counts = fixture.counts(out, test);
        assert_eq!((counts["p.Calc#before()I"].0, counts["p.Calc#after()I"].0, counts.len()), (1, 1, 3), "{test}");
    }
}

#[test]
fn testng_constructs_become_benchmarks_that_jmh_runs() {
    let fixture = Fixture::new("testng");
    testng(&fixture, "target/jmhmin");
    fixture.run(&format!("run {BRIEFLY}")).ok().says("Wrote 7 results");
    let metrics = fixture.json("metrics");
    let found = |class| list(&metrics["tests"]).iter().filter(|test| text(&test["id"]).starts_with(class)).count();
    assert_eq!((found("p.LifecycleTest"), found("p.WholeClassTest")), (4, 6));
}

#[test]
#[ignore = "slow: it runs Gradle"]
fn an_old_testng_under_gradle_gives_the_same_benchmarks() {
    let fixture = Fixture::new("testng");
    std::fs::remove_file(fixture.root.join("pom.xml")).unwrap();
    fixture.write("settings.gradle", "");
    let build = "plugins { id 'java' }\nrepositories { mavenCentral() }\n\
                 dependencies { testImplementation 'org.testng:testng:6.9.10' }\ntest { useTestNG { excludeGroups 'slow' } }";
    fixture.write("build.gradle", build);
    testng(&fixture, "build/jmhmin");
}

#[test]
#[ignore = "slow: it compiles Kotlin"]
fn kotlin_tests_are_called_directly_whatever_their_names() {
    let fixture = Fixture::new("kotlin").branched();
    let selection = fixture.json(EVERYTHING);
    let direct = BTreeSet::from([
        "p.WordsTest#counts (twice) #2 = 100%",
        "p.WordsTest#isInternal$kotlin",
        "p.WordsTest#joins again(java.util.List)[1]",
        "p.WordsTest#splits at spaces, and doesn't keep \"empty\" words",
        "p.WordsTest$When it is empty#has no words",
    ]);
    assert_eq!((picked(&selection), through_engine(&selection)), (direct, BTreeSet::new()));
    fixture.run(&format!("run {BRIEFLY}")).ok().says("Wrote 5 results");
    fixture.edit("src/main/kotlin/p/Words.kt", "total += count", &format!("{SLOW} total += count"));
    let check = fixture.run("check --base main --format json").exits(1).printed();
    assert_eq!(check["benchmarks"][0]["tests"][0], "p.WordsTest#counts (twice) #2 = 100%");
    assert_eq!(check["benchmarks"][0]["evidence"][0]["file"], "src/main/kotlin/p/Words.kt");
}
