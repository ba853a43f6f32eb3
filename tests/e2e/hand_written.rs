//! Tests how `select` and `run` treat a project's own JMH benchmarks.

use crate::harness::{BRIEFLY, Fixture, Outcome, java, list, rejected, text};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const OUT: &str = "target/jmhmin";

fn names(selection: &Value) -> BTreeSet<&str> {
    list(&selection["benchmarks"]).iter().map(|benchmark| text(&benchmark["name"])).collect()
}

fn covers<'a>(selection: &'a Value, name: &str) -> &'a Value {
    &list(&selection["benchmarks"]).iter().find(|benchmark| benchmark["name"] == name).unwrap()["covers"]
}

#[test]
#[ignore = "slow: it starts JMH many times"]
fn a_suite_is_cut_to_the_cases_that_add_something() {
    let fixture = Fixture::new("suite");
    let selection = fixture.run("select --from benchmarks --cover 100% --format json").says("By regex").json();
    let in_module = [
        "p.A.get",
        "p.Cases.split",
        "p.Kinds.Inner.nested",
        "p.Kinds.flagged",
        "p.Kinds.inherited",
        "p.Kinds.once",
        "p.Kinds.pair",
        "p.Kinds.pooled",
    ];
    assert_eq!(names(&selection), in_module.into_iter().chain(["core.AmongTests.shares"]).collect());
    assert_eq!(selection["methods"], json!({"total": 14, "reachable": 11, "covered": 11}));
    assert_eq!(covers(&selection, "p.A.get"), &json!(["core.Work#get()I"]), "neither its set-up nor its helper counts");
    assert_eq!(covers(&selection, "p.Kinds.pair"), &json!(["core.Work#consume()I", "core.Work#produce()I"]));
    assert_eq!(rejected(&selection), [("p.A#getAll", "no-production-code"), ("q.p.A#get", "fails")].into());
    let own = &selection["hand_written"];
    assert_eq!(["whole", "by_regex", "chosen"].map(|suite| own[suite]["cases"].clone()), [14, 12, 10]);
    assert_eq!((&own["add_nothing"], &own["only_tests_reach"]), (&json!(["p.A.getAll"]), &Value::Null));

    // The list of benchmarks that the project's own build made.
    let project = fixture.json("project");
    let classpath = std::env::join_paths(list(&project["modules"][0]["classpath"]).iter().map(text)).unwrap();
    let listing =
        Outcome::of(java().arg("-cp").arg(classpath).args(["org.openjdk.jmh.Main", "-l", text(&selection["include"])]));
    assert_eq!(listing.ok().stdout.lines().skip(1).collect::<BTreeSet<_>>(), in_module.into());

    fixture
        .run("select --from benchmarks --cover 100% --test Cases --test A --forks 1 --warmups 0 --iteration-time 10ms")
        .ok();
    fixture.run("run").ok().says("Wrote 3 results");
    let results: Vec<Value> = serde_json::from_str(&fixture.read(&format!("{OUT}/results.json"))).unwrap();
    assert!(results.iter().all(|row| row["jmhVersion"] == "1.36" && row["measurementTime"] == "10 ms"));
    assert!(results.iter().any(|row| row["params"] == json!({"size": "LARGE", "text": "a, b"})));

    // Two forks of 30 s and twice 15 s, and three JVMs.
    let annotated = fixture.json("select --from benchmarks --annotated --budget 3m --exclude-test '#once'");
    assert_eq!((names(&annotated), &annotated["seconds"]["suite_annotated"]), (["p.A.get"].into(), &json!(121.0)));
    fixture.run("run --annotated -- -w 10ms -r 10ms").ok();
    assert!(fixture.read(&format!("{OUT}/results.json")).contains("\"forks\": 2"));

    let features = fixture.json("features --from benchmarks --test Cases --reaching Work");
    assert!(list(&features["tests"]).len() > 1 && features["tests"][0]["time_ns"].as_u64() > Some(0));
    assert_eq!(names(&fixture.json("select --from benchmarks --test Cases --strategy loc")), ["p.Cases.split"].into());

    let capped = fixture.json("select --test Cases --max-cases 3");
    assert_eq!(rejected(&capped), [("p.Cases#split", "over-cap")].into());
    assert_eq!(capped["tests"]["usable"], 3);
}

#[test]
fn a_mixed_selection_prefers_what_is_written_and_one_jar_runs_both() {
    let fixture = Fixture::new("suite");
    fixture.edit("pom.xml", "<module>bench</module>", "");
    // With room to spare, a busy machine could make the test that does the same look worth a place too.
    let select = "select --count 2 --bundle 1 --keep kept.json --format json";
    let selection = fixture.run(select).says("not in the project's own jar: core.WorkTest_").json();
    let tests: BTreeSet<_> =
        list(&selection["benchmarks"]).iter().map(|benchmark| benchmark["tests"].to_string()).collect();
    assert_eq!(tests, ["[]", "[\"core.WorkTest#goesFurther\"]"].map(String::from).into());
    assert_eq!(selection["hand_written"]["only_tests_reach"], json!(["core.Work#tested()I"]));
    fixture.run(&format!("run {BRIEFLY}")).ok().says("Wrote 2 results");

    fixture.edit("core/src/main/java/core/Work.java", "return 11;", "return Math.abs(11);");
    fixture.run(select).ok().says("Tracing 2 affected tests").never_says("Changed");
    assert!(!names(&fixture.json("select --from tests")).contains("core.AmongTests.shares"));
}

#[test]
fn a_class_that_jmh_refuses_or_that_hangs_takes_no_other_with_it() {
    let fixture = Fixture::new("small");
    fixture.run("select --from benchmarks").refuses(3, "no @Benchmark methods", "leave out --from");
    let method =
        |name: &str, body: &str| format!("@org.openjdk.jmh.annotations.Benchmark public void {name}() {{ {body} }}");
    let good = method("a", "while (Calc.add(1, 2) == 3) {}") + &method("b", "Calc.sum(3);");
    fixture.write("src/jmh/java/p/Good.java", format!("package p; public class Good {{ {good} }}"));
    fixture
        .write("src/jmh/java/p/Final.java", format!("package p; public final class Final {{ {} }}", method("a", "")));
    let selection = fixture.json("select --from benchmarks --test-timeout 4s");
    assert_eq!(names(&selection), ["p.Good.b"].into());
    assert_eq!(rejected(&selection), [("p.Final", "fails"), ("p.Good#a", "hangs")].into());
}

#[test]
fn forks_keep_the_tests_arguments_beside_those_of_an_annotation_or_an_option() {
    let fixture = Fixture::new("small");
    fixture.edit("jmhmin.toml", "[[module]]", "[[module]]\njvm-args = ['--add-opens=java.base/java.lang=ALL-UNNAMED']");
    let peek = "String.class.getDeclaredField(\"value\").setAccessible(true); Calc.add(1, 2);";
    let benchmark = format!(
        "package p; import org.openjdk.jmh.annotations.*; @Fork(jvmArgs = \"-Down=1\") public class Peek {{
           @Benchmark public int peek() throws Exception {{ {peek} return Integer.getInteger(\"own\"); }} }}"
    );
    fixture.write("src/jmh/java/p/Peek.java", benchmark);
    let test = format!("@Test void peeks() throws Exception {{ {peek} Calc.negate(1); }} @Test");
    fixture.edit("src/test/java/p/CalcTest.java", "@Test", &test);
    fixture.run("select --strategy total-coverage --count 9 --test Peek --test '#peeks'").ok();
    for option in ["-jvmArgsPrepend -Dmore=1", "-jvmArgs -Down=2"] {
        fixture.run(&format!("run {BRIEFLY} {option}")).ok().says("Wrote 2 results");
    }
}
