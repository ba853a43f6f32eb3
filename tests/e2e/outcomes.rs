//! Tests that `check` gives every change an outcome, and fails where it could not do its job.

use crate::harness::{Fixture, Outcome, SLOW, java, jdk_program, list, outcomes, text, verdicts};
use serde_json::{Value, json};
use std::process::{Command, Stdio};

const CALC: &str = "src/main/java/p/Calc.java";
const CALC_TEST: &str = "src/test/java/p/CalcTest.java";
const ODD: &str = "src/main/java/p/Odd.java";

fn reason<'a>(report: &'a Value, name: &str) -> &'a str {
    text(&list(&report["methods"]).iter().find(|method| method["name"] == name).unwrap()["reason"])
}

#[test]
fn what_is_not_checked_has_a_reason_and_fails_only_where_tests_reach_it() {
    let fixture = Fixture::new("small").with_fake_measurer();
    fixture.write(
        ODD,
        "package p; class Odd { static Object first = new int[1]; static Integer known;
        static int compute() { return 1; } static int cached() { return known == null ? known = compute() : known; }
        static int waits() throws Exception { Thread.sleep(1); return 1; }
        static int idle(int[] a, String b) { return 1; } static int unused() { return 1; } }",
    );
    let tests = "@Test void caches() { Odd.cached(); } @Test void waits() throws Exception { Odd.waits(); }
        @Test void reads() throws Exception { java.nio.file.Files.readAllBytes(java.nio.file.Paths.get(\"conf/n.txt\")); }";
    fixture.edit(CALC_TEST, "@Test", &format!("{tests} @Test"));
    fixture.write("conf/n.txt", "1");
    let fixture = fixture.branched();
    let clean = fixture.run("check").ok().never_says("Tracing");
    assert!(clean.stdout.contains("the base is HEAD itself") && clean.stdout.contains("`jmhmin check --base HEAD~1`"));

    fixture.edit(
        ODD,
        "String b) { return 1; } static int unused() { return 1;",
        "String b) { return 2; } static int unused() { return 2;",
    );
    let sentence = "2 methods changed since";
    let shown = fixture.run("check").ok().stdout;
    assert!(shown.starts_with(sentence) && shown.contains("not-checked (2)    p.Odd.idle(int[], String)"), "{shown}");
    assert_eq!(shown.matches("No test reaches it. Add one").count(), 1);
    for file in ["summary.md", "junit.xml", "check.json"] {
        let written = fixture.read(&format!(".jmhmin/check/{file}"));
        assert!(written.lines().take(2).any(|line| line.contains(sentence)), "{written}");
    }
    fixture.run("check --strict --format csv").exits(1).says(sentence).says("leave out --strict");

    fixture.write("conf/n.txt", "2");
    let report = fixture.run("check --format json").says("Tracing 1 affected test").json();
    assert_eq!(
        (&report["other_changes"][0]["name"], &report["other_changes"][0]["tests"]),
        (&json!("conf/n.txt"), &json!(["p.CalcTest#reads"]))
    );

    for (old, new) in [("int[1]", "int[2]"), ("compute() { return 1", "compute() { return 2"), ("sleep(1)", "sleep(2)")]
    {
        fixture.edit(ODD, old, new);
    }
    let report = fixture.json("check");
    for (name, evidence) in [
        ("p.Odd.compute()", json!(["counts"])),
        ("the static initialiser of p.Odd", json!(["counts"])),
        ("p.Odd.waits()", json!(["counts", "time"])),
    ] {
        let method = list(&report["methods"]).iter().find(|method| method["name"] == name).unwrap();
        assert_eq!((text(&method["outcome"]), &method["evidence"]), ("unchanged", &evidence), "{name}");
    }

    fixture.git("checkout .");
    fixture.edit(ODD, "Thread.sleep(1);", "Thread.sleep(2);");
    fixture.run("check --budget 1s").exits(3).says("tests reach the change and none was measured");
    assert!(fixture.read(".jmhmin/check/junit.xml").contains("<error message=\"not-checked: "));
}

#[test]
fn a_push_is_checked_against_the_commit_before_it_and_an_old_accept_is_stale() {
    let fixture = Fixture::new("small");
    let accept = |method: &str| format!("[[accept]]\nmethod = '{method}'\nup-to = '9x'\n");
    fixture.write("jmhmin.toml", fixture.read("jmhmin.toml") + &accept("Calc#sum"));
    let fixture = fixture.branched();
    fixture.git("switch main");
    let before = fixture.git("rev-parse HEAD").trim().to_owned();
    fixture.write("jmhmin.toml", fixture.read("jmhmin.toml") + &accept("Calc#add"));
    fixture.write("examples/Demo.java", "class Demo {}");
    fixture.git("add .");
    fixture.git("commit -m pushed");
    let event = fixture.root.with_file_name("event.json");
    std::fs::write(&event, json!({"before": before}).to_string()).unwrap();
    for (name, value) in [("GITHUB_EVENT_PATH", event.to_str().unwrap()), ("CI_COMMIT_BEFORE_SHA", &before)] {
        let outcome = Outcome::of(fixture.command("check --format json").env(name, value));
        let report = outcome.says("the [[accept]] for Calc#sum is stale").never_says("Calc#add").json();
        assert_eq!(
            (text(&report["base"]), outcomes(&report)),
            (&*before, [("examples/Demo.java", "not-checked")].into())
        );
    }
    let new_branch =
        Outcome::of(fixture.command("check --format json").env("CI_COMMIT_BEFORE_SHA", "0".repeat(40))).json();
    assert_eq!(text(&new_branch["base"]), fixture.git("rev-parse HEAD").trim());
}

#[test]
fn classes_that_are_missing_or_cannot_be_parsed_fail_the_check() {
    let fixture = Fixture::new("small");
    fixture.write("jmhmin.toml", "[[module]]\nclasses = ['bin']\ntest-sources = []");
    fixture.write("bin/.keep", "");
    let fixture = fixture.branched();
    Outcome::of(jdk_program("javac").args(["-d", "bin", CALC]).current_dir(&fixture.root)).ok();
    fixture.run("check").refuses(3, "in the base, the module small has sources and no classes", "build cache");

    fixture.git("add .");
    fixture.git("commit -m classes");
    fixture.write("bin/p/Calc.class", &std::fs::read(fixture.root.join("bin/p/Calc.class")).unwrap()[..99]);
    fixture.run("check --base HEAD").refuses(3, "Calc.class has changed, and can't be parsed", "afresh");
}

#[test]
fn a_jdk_or_a_class_that_asm_cannot_instrument_fails_the_check() {
    let fixture = Fixture::traced();
    fixture.edit(CALC, "return -a;", "return 0 - a;");
    // No probe fits into a method of this size.
    fixture.write(
        ODD,
        format!("package p; class Odd {{ static int huge(int a) {{ {} return a; }} }}", "a++;".repeat(21_844)),
    );
    fixture.edit(CALC_TEST, "@Test", "@Test void huge() { Odd.huge(1); } @Test");
    let report = fixture.run("check --test '#huge' --format json").exits(3).says("can't be instrumented").printed();
    assert!(reason(&report, "p.Odd.huge(int)").contains("can't be instrumented"));
    assert!(reason(&report, "p.Calc.negate(int)").contains("none of the chosen tests"));

    let tools = fixture.json("project")["modules"][0]["tools"].clone();
    let jars = fixture.root.with_file_name("jars");
    std::fs::create_dir(&jars).unwrap();
    for jar in ["jmh", "junit"].iter().flat_map(|role| list(&tools[role])).map(|jar| std::path::Path::new(text(jar))) {
        std::fs::copy(jar, jars.join(jar.file_name().unwrap())).unwrap();
    }
    for artifact in ["asm", "asm-tree"] {
        let mut maven = fixture.program("mvn");
        maven.args(["-B", "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy", "-DoutputDirectory=."]);
        Outcome::of(maven.arg(format!("-Dartifact=org.ow2.asm:{artifact}:8.0.1")).current_dir(&jars)).ok();
    }
    fixture.run("check --jars ../jars").refuses(3, "the tests' JDK is newer than the ASM", "--jars");
}

#[test]
#[ignore = "slow: it times many real forks"]
fn the_worst_slowdowns_fail_whatever_the_budget() {
    let fixture = Fixture::new("small").with_normal_jvms().branched();
    fixture.edit(CALC, "return -a;", &format!("{SLOW} {SLOW} return -a;"));
    let report = fixture.run("check --budget 8s --format json").exits(1).printed();
    assert_eq!(outcomes(&report), [("p.Calc.negate(int)", "regressed")].into());

    fixture.git("checkout .");
    fixture.edit(
        CALC,
        "return -a;",
        "for (long end = System.nanoTime() + 6_000_000_000L; System.nanoTime() < end; ) {} return -a;",
    );
    let report = fixture.run("check --budget 8s --format json").exits(1).printed();
    assert_eq!(
        (verdicts(&report), &report["benchmarks"][0]["note"]),
        ([("p.CalcTest#negates", "regressed")].into(), &Value::Null)
    );
}

#[test]
fn a_benchmark_that_the_change_breaks_or_that_jmh_cannot_run_is_missing() {
    let fixture = Fixture::traced();
    fixture.edit(
        CALC,
        "public static int negate(int a) {",
        "static int calls; public static int negate(int a) { a += calls++ / 50;",
    );
    let report = fixture.run("check --format json").exits(3).printed();
    assert_eq!(verdicts(&report), [("p.CalcTest#negates", "missing")].into());
    assert!(text(&report["benchmarks"][0]["note"]).contains("benchmark-fails"));

    fixture.git("checkout .");
    fixture.edit(CALC, "return -a;", "return 0 - a;");
    let temporary = fixture.root.with_file_name("tmp");
    std::fs::create_dir_all(temporary.join("jmh.lock")).unwrap();
    let mut check = fixture.command("check --format json");
    let report = Outcome::of(check.env("JAVA_TOOL_OPTIONS", format!("-Djava.io.tmpdir={}", temporary.display())))
        .exits(3)
        .printed();
    assert!(text(&report["benchmarks"][0]["note"]).contains("no result on either side"));
}

#[test]
#[ignore = "slow: it times many real forks"]
fn waiting_for_another_jmh_is_not_charged_to_the_budget() {
    let fixture = Fixture::new("small").with_normal_jvms().branched();
    fixture.edit(CALC, "return -a;", "return 0 - a;");
    fixture.run("select --count 1 --bundle 1").ok();
    // JMH's lock is in this folder, where it holds up no other test.
    let own_lock = format!("-Djava.io.tmpdir={}", fixture.root.parent().unwrap().display());
    let start = |command: &mut Command| {
        command.env("JAVA_TOOL_OPTIONS", &own_lock).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let mut other =
        start(java().arg("-jar").arg(fixture.root.join(".jmhmin/benchmarks.jar")).args(["-f", "0", "-w", "9min"]));
    let mut check = start(&mut fixture.command("check --budget 25s --threshold 3x --format json"));
    let log = || std::fs::read_to_string(fixture.root.join(".jmhmin/logs/jmh.log")).unwrap_or_default();
    // jmhmin tries again every three seconds, so this outlasts the budget.
    while log().matches("Another JMH instance").count() < 10 && check.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
    other.kill().unwrap();
    other.wait().unwrap();
    let report = Outcome::from(check.wait_with_output().unwrap()).says("Waiting for another JMH").json();
    assert_ne!(outcomes(&report)["p.Calc.negate(int)"], "not-checked");
}

#[test]
#[ignore = "slow"]
fn an_added_assert_is_no_regression_and_tests_that_need_assertions_have_them() {
    let fixture = Fixture::new("small").with_fake_measurer();
    fixture.edit(CALC, "return a + b;", "assert a >= 0; return a + b;");
    let tests = "@Test void refuses() { org.junit.jupiter.api.Assertions.assertThrows(AssertionError.class, () -> Calc.add(-1, 0)); }";
    fixture.edit(CALC_TEST, "@Test", &format!("{tests} @Test"));
    fixture.write("src/main/java/p/Lone.java", "package p; class Lone { static int one() { return 1; } }");
    let lone = "package p; class LoneTest { @org.junit.jupiter.api.Test void works() { assert Lone.one() == 1; } }";
    fixture.write("src/test/java/p/LoneTest.java", lone);
    let fixture = fixture.branched();
    assert_eq!(fixture.json(crate::harness::EVERYTHING)["rejected"], json!([]));
    fixture.run(&format!("run {}", crate::harness::BRIEFLY)).ok();
    assert!(!fixture.read(".jmhmin/results.json").contains("\"-ea\""));

    fixture.edit(
        CALC,
        "return -a;",
        "assert java.util.regex.Pattern.compile(\"(a|b)+c\").matcher(\"abc\").find(); return -a;",
    );
    fixture.edit("src/main/java/p/Lone.java", "return 1;", &format!("{SLOW} return 1;"));
    let report = fixture.run("check --threshold 3x --format json").exits(1).printed();
    assert_eq!(outcomes(&report), [("p.Calc.negate(int)", "unchanged"), ("p.Lone.one()", "regressed")].into());
}

#[test]
#[ignore = "slow"]
fn many_edited_methods_do_not_crowd_out_the_caller_of_a_slower_dependency() {
    let fixture = Fixture::new("small").with_fake_measurer();
    let package = |statement: &str| {
        fixture.write(
            "target/l/Lib.java",
            format!("package l; public class Lib {{ public static int one() {{ {statement} return 1; }} }}"),
        );
        Outcome::of(jdk_program("javac").arg("l/Lib.java").current_dir(fixture.root.join("target"))).ok();
        Outcome::of(
            jdk_program("jar").args(["cf", "../lib.jar", "l/Lib.class"]).current_dir(fixture.root.join("target")),
        )
        .ok();
    };
    let many = |sign: &str| {
        let methods: String = (0..40).map(|n| format!("static int m{n}(int a) {{ return a {sign} {n}; }}")).collect();
        fixture.write(
            "src/main/java/p/Many.java",
            format!("package p; class Many {{ {methods} static int zuse() {{ return l.Lib.one(); }} }}"),
        );
    };
    package("");
    many("+");
    fixture.write("jmhmin.toml", fixture.read("jmhmin.toml") + "classpath = ['lib.jar']");
    let tests: String = (0..40).map(|n| format!("@Test void t{n}() {{ Many.m{n}(1); }}")).collect();
    fixture.edit(CALC_TEST, "@Test", &format!("{tests} @Test void zuses() {{ Many.zuse(); }} @Test"));
    fixture.write(".gitignore", "target\n.jmhmin\n");
    ["init -b main", "add .", "commit -m base"].iter().for_each(|line| drop(fixture.git(line)));

    let shard = "check --shard 1/1 --budget 1s --count 2";
    fixture.run(shard).ok().says("Saved a new plan");
    package(SLOW);
    many("-");
    fixture.git("stash push src");
    fixture.run(shard).says("Saved a new plan").says("regressed: p.CalcTest#zuses");
    fixture.git("stash pop");
    let report = fixture.run("check --count 2 --budget 20s --format json").exits(1).printed();
    assert_eq!(outcomes(&report)["lib.jar"], "regressed");
    assert_eq!(list(&report["methods"]).len(), 40);
    assert!(list(&report["methods"]).iter().all(|method| method["outcome"] == "unchanged"));
}
