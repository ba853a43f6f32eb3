//! Tests `contest` with real JaCoCo and PIT, and a small tool that speaks the competition's protocol.

use crate::harness::{BRIEFLY, Fixture, list, picked, text, tree};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const CSV: &str = ".jmhmin/contest/results.csv";

fn add_tool(fixture: &Fixture, name: &str, keys: &str) {
    fixture.write("jmhmin.toml", format!("{}\n[[generator]]\nname = '{name}'\n{keys}\n", fixture.read("jmhmin.toml")));
}

fn runtool(arguments: &str) -> String {
    format!("runtool = ['{{java}}', '{{project}}/tools/Tool.java', '{{project}}/tools', {arguments}]")
}

/// Gives the named columns of each tool's row.
fn columns(csv: &str, names: &str) -> BTreeMap<String, String> {
    let rows = csv::Reader::from_reader(csv.as_bytes()).into_deserialize::<BTreeMap<String, String>>();
    let cells = |row: &BTreeMap<String, String>| names.split(' ').map(|name| &*row[name]).collect::<Vec<_>>().join(" ");
    rows.map(Result::unwrap).map(|row| (row["tool"].clone(), cells(&row))).collect()
}

fn only_triangle(fixture: &Fixture) {
    let list = "{ T-1 = { src=src/main/java bin=.jmhmin/classes/shapes/main classes=(p.Triangle) project=. } }";
    fixture.write("triangle.list", list);
    fixture.edit("jmhmin.toml", "runs = 1", "runs = 1\nlist = 'triangle.list'");
}

fn drawn(sample: &Value) -> Vec<&str> {
    list(&sample["projects"]).iter().flat_map(|project| list(&project["drawn"])).map(text).collect()
}

#[test]
#[ignore = "slow"]
fn a_tool_meets_the_hand_written_tests_and_its_tests_then_fill_a_gap() {
    let fixture = Fixture::copy("tests/fixtures/contest", "a, b=c's $(ü)");
    let before = tree(&fixture.root);
    let sample = fixture.json("contest sample --pilot diligent --runs 3 --budgets 10s,1m");
    let steps = json!({"name": "shapes", "classes": 3, "complex": 2, "unwatched": null, "loadable": 2, "piloted": 2, "drawn": ["p.Triangle"]});
    assert_eq!(
        (&sample["projects"][0], &sample["runs"], &sample["generating_seconds"]),
        (&steps, &json!(12), &json!(210))
    );

    let ranking = fixture.json("contest run");
    let figures = "testcaseNumber brokenTests linesTotal linesCovered conditionsTotal conditionsCovered mutantsTotal mutantsKilled";
    let rows = columns(&fixture.read(CSV), figures);
    assert_eq!((&*rows["diligent"], &*rows["hand-written"]), ("2 0 9 5 8 4 12 7", "2 0 9 4 8 4 12 5"));
    assert_eq!(ranking["tools"][0]["name"], "diligent");
    assert!((ranking["tools"][0]["score"].as_f64().unwrap() - (5.0 / 9.0 + 1.0 + 4.0 * 7.0 / 12.0)).abs() < 1e-9);
    assert_eq!(
        ranking["combined"]["together"],
        json!({"lines": 700.0 / 9.0, "branches": 75.0, "mutants": 1000.0 / 12.0})
    );
    assert_eq!(fixture.json(&format!("contest rank {CSV}")), ranking);
    assert_eq!(fixture.run("contest run --format json").says("Holding 0 runs").json(), ranking);

    let selected = fixture.run("select --bundle 1 --extra-tests .jmhmin/contest/results.tests --format json");
    let selection = selected.says("thanks to them 1 more method watched").json();
    assert!(picked(&selection).contains("p.TriangleMade0#perimeter"));
    fixture.run(&format!("run {BRIEFLY}")).ok();
    assert_eq!(drawn(&fixture.json("contest sample --unwatched")), ["p.Grades"]);
    assert_eq!(tree(&fixture.root), before);
}

#[test]
fn tools_that_crash_hang_or_write_garbage_score_by_the_rules_and_leave_nothing_running() {
    let fixture = Fixture::new("contest");
    only_triangle(&fixture);
    add_tool(&fixture, "crashes", "runtool = ['sh', '-c', 'exit 3']\nstop = ['touch', '{project}/stopped']");
    add_tool(&fixture, "babbles", "runtool = ['yes', 'hello']");
    add_tool(
        &fixture,
        "garbage",
        "command = ['-c', 'echo $WHO > \"$0/A.java\"', '{tests}']\nwrap = ['env', 'WHO=?', 'sh']",
    );
    add_tool(&fixture, "hangs", &runtool("'diligent', '{project}/orphan'"));
    let outcome = fixture.run("contest run --tools crashes,babbles,garbage,hangs --budgets 2s --format json");
    let ranking = outcome.says("before it said READY").says("`hello` in place of READY").says("ran out of time").json();
    let scores: BTreeMap<_, _> =
        list(&ranking["tools"]).iter().map(|tool| (text(&tool["name"]), tool["score"].as_f64().unwrap())).collect();
    assert_eq!([scores["crashes"], scores["babbles"], scores["garbage"]], [0.0; 3]);
    let rows = columns(&fixture.read(CSV), "generationTime");
    let whole = 5.0 / 9.0 + 1.0 + 4.0 * 7.0 / 12.0;
    assert!(scores["hangs"] <= whole / 2.0);
    assert!((scores["hangs"] - whole * 2000.0 / rows["hangs"].parse::<f64>().unwrap()).abs() < 1e-9);
    assert_eq!(columns(&fixture.read(CSV), "uncompilableNumber totalTestClasses")["garbage"], "1 1");
    let orphan = std::fs::read(format!("/proc/{}/cmdline", fixture.read("orphan").trim()));
    assert_eq!(orphan.unwrap_or_default(), b"");
    assert_eq!(fixture.read("stopped"), "");
}

#[test]
#[ignore = "slow"]
fn tests_that_are_flaky_exit_or_hang_are_broken_and_add_nothing() {
    let fixture = Fixture::new("contest");
    only_triangle(&fixture);
    add_tool(&fixture, "sloppy", &runtool("'sloppy'"));
    fixture.run("contest run --tools sloppy --mutant-time 8s").ok();
    let figures =
        "totalTestClasses uncompilableNumber testcaseNumber brokenTests linesCovered mutantsCovered mutantsKilled";
    assert_eq!(columns(&fixture.read(CSV), figures)["sloppy"], "2 1 4 3 2 3 3");
}

#[test]
fn hand_written_tests_that_the_build_excludes_do_not_run() {
    let fixture = Fixture::new("contest");
    only_triangle(&fixture);
    let mark = fixture.root.with_file_name("ran");
    let body = format!("() {{ new java.io.File({mark:?}).mkdir(); }}");
    let excluded = format!("@Test @org.junit.jupiter.api.Tag(\"db\") void tagged{body} @Test void named{body} @Test");
    fixture.edit("src/test/java/p/TriangleTest.java", "@Test", &excluded);
    fixture.edit("jmhmin.toml", "[[module]]", "[[module]]\nexclude-tags = ['db']\nexcludes = ['TriangleTest#named']");
    fixture.run("contest run --tools hand-written").ok();
    assert_eq!(columns(&fixture.read(CSV), "testcaseNumber brokenTests mutantsKilled")["hand-written"], "2 0 5");
    assert!(!mark.exists());
}

#[test]
fn a_test_that_runs_out_of_memory_breaks_no_other_of_its_class() {
    let fixture = Fixture::new("contest");
    only_triangle(&fixture);
    let greedy = "@Test void greedy() { throw new OutOfMemoryError(); }\n@Test";
    fixture.edit("src/test/java/p/TriangleTest.java", "@Test", greedy);
    fixture.run("contest run --tools hand-written").ok();
    assert_eq!(columns(&fixture.read(CSV), "testcaseNumber brokenTests mutantsKilled")["hand-written"], "3 1 5");
}

#[test]
#[ignore = "needs JDK8_HOME and JDK25_HOME"]
fn a_tool_may_have_a_jdk_of_its_own_and_a_large_class_has_its_mutants_sampled() {
    let fixture = Fixture::new("contest").with_normal_jvms();
    only_triangle(&fixture);
    let methods: String = (0..110).map(|n| format!("static int next{n}(int a) {{ return a + {n} + 1; }}\n")).collect();
    fixture.edit(
        "src/main/java/p/Triangle.java",
        "public static int perimeter",
        &format!("{methods} public static int perimeter"),
    );
    for jdk in ["JDK8_HOME", "JDK25_HOME"] {
        let copy = "command = ['cp', '{project}/tools/diligent/TriangleMade0.java.txt', '{tests}/TriangleMade0.java']";
        add_tool(&fixture, jdk, &format!("{copy}\njdk = '{}'", std::env::var(jdk).unwrap()));
    }
    let run = "contest run --tools JDK8_HOME,JDK25_HOME";
    fixture.run(run).refuses(2, "Java 8, which runs JDK8_HOME, can't load p.Triangle", "compile it for that version");
    fixture.edit("jmhmin.toml", "name = \"shapes\"", "name = \"shapes\"\nrelease = 8");
    fixture.run(run).ok();
    let rows = columns(&fixture.read(CSV), "mutantsTotal linesCovered conditionsCovered mutantsKilled");
    assert!(rows["JDK8_HOME"].starts_with(&format!("{} 5 4 ", (12 + 3 * 110) / 2)), "{rows:?}");
    assert_eq!(rows["JDK8_HOME"], rows["JDK25_HOME"]);
}

#[test]
#[ignore = "slow: it runs PIT many times"]
fn shards_on_two_machines_merge_into_the_whole_contest() {
    let [first, second] = [Fixture::new("contest"), Fixture::new("contest")];
    first.run("contest sample").ok();
    second.run("contest sample").ok();
    first.run("contest run --shards 2 --plan plan.json").ok();
    second.write("plan.json", first.read("plan.json"));
    first.run("contest run --shard 1/2 --plan plan.json --results 1.json").ok().says("has 2 runs");
    second.run("contest run --shard 2/2 --plan plan.json --results 2.json").ok();
    first.write("2.json", second.read("2.json"));
    first.run("merge 1.json").refuses(2, "missing: 2/2", "--shard");
    let merged = first.json("merge 2.json 1.json --results all.csv");
    assert!(first.read("all.tests/diligent/p.Triangle/TriangleMade0.java").contains("isosceles"));
    assert_eq!(merged, first.run("contest run --format json").says("with 2 runs already measured").json());

    second.edit("tools/Tool.java", "a log line", "another");
    second.run("contest run --shard 2/2 --plan plan.json").refuses(
        2,
        "another definition, jar or JDK for diligent",
        "alike",
    );
}

#[test]
fn classes_are_drawn_from_projects_or_a_list_and_mistakes_are_named() {
    let (fixture, other) = (Fixture::new("contest"), Fixture::new("contest"));
    let both = format!("contest sample . '{}' --classes 1 --min-complexity 1", other.root.display());
    let seeded = |seed: u64| drawn(&fixture.json(&format!("{both} --seed {seed}"))).join(" ");
    assert_eq!((seeded(1).split(' ').count(), seeded(1)), (2, seeded(1)));
    assert!((2..9).any(|seed| seeded(seed) != seeded(1)));

    fixture.write("src/main/java/p/Heir.java", "package p; class Heir extends Plain {}");
    fixture.run("contest sample --min-complexity 1 --list kept/all.list").ok();
    fixture.edit("kept/all.list", "p.Plain", "p.Heir, p.Triangle");
    std::fs::remove_file(fixture.root.join(".jmhmin/classes/shapes/main/p/Plain.class")).unwrap();
    let redrawn = fixture.run("contest sample kept --from-list kept/all.list --min-complexity 0 --format json");
    assert_eq!(
        drawn(&redrawn.says("can't load 1 class of shapes, such as p.Heir").json()),
        ["p.Grades", "p.Triangle", "p.Triangle"]
    );

    fixture.run("contest sample kept").refuses(2, "holds no project", "project's folder");
    fixture.run("contest sample --min-complexity 9").refuses(3, "no class is left", "Lower --min-complexity");
    fixture.run("contest run --list none").refuses(2, "no usable list", "contest sample");
    fixture.run("contest run --tools diligant").refuses(2, "no tool `diligant`", "diligent, hand-written");
    fixture.run("contest run --budgets 500ms").refuses(2, "budget of 500ms", "whole seconds");
    add_tool(&fixture, "evosuite", "");
    add_tool(&fixture, "typo", "command = ['x', '{clas}']");
    add_tool(&fixture, "absent", "command = ['./runtool']");
    fixture.run("contest run --tools evosuite").refuses(2, "`evosuite` in jmhmin.toml has no `jar`", "path");
    fixture.run("contest run --tools typo").refuses(2, "unknown placeholder {clas}", "class, package");
    fixture.run("contest run --tools absent").refuses(2, "no program `./runtool`", "{project}/");
}

#[test]
fn extra_tests_that_do_not_compile_or_whose_name_is_taken_are_named() {
    let fixture = Fixture::new("contest");
    let extra = |folder: &str| fixture.run(&format!("project --extra-tests {folder}"));
    extra("tools/diligent").refuses(2, "no Java source in", "--extra-tests");
    extra("src/test").refuses(2, "a name that is taken", "does not compile");
    fixture.write("made/Garbage.java", "class Garbage {");
    extra("made").refuses(3, "none of the extra tests compiles", "jars");
    for folder in ["a", "b"] {
        fixture.write(
            &format!("made/{folder}/TriangleMade0.java"),
            fixture.read("tools/diligent/TriangleMade0.java.txt").replace('\n', "\r\n"),
        );
    }
    extra("made").ok().says("1 file of extra tests left out").says("Garbage.java:1").says("b/TriangleMade0.java");
}
