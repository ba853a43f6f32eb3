//! Tests the verdicts and suspects of `check`. Seeded slowdowns are tenfold or more, so that a busy machine does not
//! hide them from real forks. Tests that are not about timing use the fake measurer.

use crate::harness::{Fixture, SLOW, WHOLE_TESTS_ONLY, list, outcomes, text, tree, verdicts};
use serde_json::json;

const CALC: &str = "src/main/java/p/Calc.java";
const CALC_TEST: &str = "src/test/java/p/CalcTest.java";
const WORDS: &str = "src/main/java/p/text/Words.java";

/// Gives a repository with a staged slowdown, a stash and an untracked file. `tree` covers its `.git` too.
fn in_the_middle_of_work() -> Fixture {
    let fixture = Fixture::copy("tests/fixtures/small", "my [new] café").branched();
    fixture.edit(CALC, "return a + b;", "return b + a;");
    fixture.git("stash");
    fixture.edit(CALC, "return -a;", &format!("int same = a;\n{SLOW}\nreturn -same;"));
    fixture.git("add .");
    fixture.write("notes.txt", "untracked");
    fixture
}

#[test]
fn a_regression_fails_with_its_suspect_and_leaves_the_repository_alone() {
    let fixture = in_the_middle_of_work();
    fixture.edit(CALC, "public class Calc {", "public class Calc { static int one() { return 1; }");
    fixture.edit(CALC_TEST, "@Test", "@Test void counts() { Calc.one(); } @Test");
    let before = tree(&fixture.root);
    let report = fixture.run("check --base main --format json").exits(1).says("[[accept]]").printed();
    assert_eq!(tree(&fixture.root), before);

    assert_eq!(verdicts(&report), [("p.CalcTest#counts", "new"), ("p.CalcTest#negates", "regressed")].into());
    assert_eq!(report["changed"], json!(["p.Calc#negate(I)I", "p.Calc#one()I"]));
    assert_eq!(report["unwatched"], json!(["p.Calc#one()I"]));
    let row = &report["benchmarks"][0];
    assert_eq!(row["suspects"], json!(["p.Calc#negate(I)I"]));
    assert_eq!((&row["evidence"][0]["file"], &row["evidence"][0]["line"]), (&json!(CALC), &json!(17)));
    assert_eq!(outcomes(&report), [("p.Calc.negate(int)", "regressed"), ("p.Calc.one()", "new")].into());
    assert_eq!((&row["metric"], &row["scope"], &row["scale"]), (&json!("time"), &json!("method"), &json!(1)));
    assert!(fixture.read(".jmhmin/check/summary.md").contains("**regressed**"));
    assert!(fixture.read(".jmhmin/check/junit.xml").contains(r#"failures="1" errors="0" skipped="1""#));
    assert!(!fixture.root.join(".jmhmin/selection.json").exists());

    let again = text(&row["reproduce"]).strip_prefix("jmhmin ").unwrap();
    let fixture = fixture.with_fake_measurer();
    let hurried = fixture.run(&format!("{again} --budget 1s --format json")).exits(1).never_says("Tracing").printed();
    assert_eq!(verdicts(&hurried), [("p.CalcTest#negates", "regressed")].into());
}

#[test]
fn equal_counts_do_not_clear_a_field_that_has_become_volatile() {
    let fixture = Fixture::new("small").with_fake_measurer();
    fixture.edit(CALC, "return -a;", "return zero - a;");
    fixture.edit(CALC, "public class Calc {", "public class Calc { static int zero;");
    let fixture = fixture.branched();
    fixture.edit(CALC, "static int zero;", "static volatile int zero;");
    let hurried = fixture.run("check --budget 1s --format json").exits(3).says("Raise --budget").printed();
    assert_eq!(hurried["unmeasured"], json!(["p.CalcTest#negates"]));
    assert_eq!(hurried["costs"][0]["before"], hurried["costs"][0]["after"]);
    assert_eq!(
        [&hurried["benchmarks"][0]["scope"], &hurried["benchmarks"][0]["threshold"]],
        [&json!("test"), &json!(0.1)]
    );
}

#[test]
#[ignore = "slow: it times many real forks"]
fn forks_that_are_in_each_others_way_run_one_after_the_other() {
    let fixture = Fixture::new("small");
    let exclusive = format!(
        "static java.nio.channels.FileChannel file;
        @org.junit.jupiter.api.BeforeAll static void lock() throws Exception {{
            file = new java.io.RandomAccessFile({:?}, \"rw\").getChannel();
            org.junit.jupiter.api.Assertions.assertNotNull(file.tryLock());
        }}
        @org.junit.jupiter.api.AfterAll static void unlock() throws Exception {{ file.close(); }} @Test",
        fixture.root.with_file_name("lock")
    );
    fixture.edit(CALC_TEST, "@Test", &exclusive);
    let fixture = fixture.branched();
    fixture.edit(CALC, "return -a;", &format!("{SLOW} return -a;"));
    for (flags, scope) in [("", "method"), (WHOLE_TESTS_ONLY, "test")] {
        let report = fixture.run(&format!("check --format json {flags}")).exits(1).printed();
        assert_eq!(verdicts(&report), [("p.CalcTest#negates", "regressed")].into());
        assert_eq!((text(&report["benchmarks"][0]["scope"]), list(&report["costs"]).len()), (scope, 1));
    }
}

#[test]
#[ignore = "slow"]
fn an_edited_test_is_no_regression_and_an_accepted_one_passes() {
    let fixture = Fixture::traced().with_fake_measurer();
    fixture.edit(CALC_TEST, "assertEquals(-1,", &format!("{SLOW} assertEquals(-1,"));
    assert_eq!(fixture.json("check")["benchmarks"], json!([]));
    fixture.edit(CALC, "return -a;", "return 0 - a;");
    let report = fixture.json("check");
    assert_eq!(verdicts(&report), [("p.CalcTest#negates", "unchanged")].into());

    fixture.git("checkout .");
    fixture.edit(WORDS, "return word + word;", &format!("{SLOW} {SLOW} return word + word;"));
    let accept = "[[accept]]\nmethod = 'Words#twice'\nup-to = '10000x'\nreason = 'It validates now'\n";
    fixture.write("jmhmin.toml", fixture.read("jmhmin.toml") + accept);
    assert_eq!(fixture.json("check")["benchmarks"][0]["accepted"], "It validates now");
}

#[test]
#[ignore = "slow: it times many real forks"]
fn a_change_cannot_hide_by_making_its_test_unusable() {
    let fixture = Fixture::new("small");
    fixture.edit(CALC_TEST, "@Test", "@Test void negatesZero() { Calc.negate(0); } @Test");
    let fixture = fixture.branched();
    fixture.edit(CALC, "return -a;", "try { Thread.sleep(150); } catch (Exception e) {} return -a;");
    let report = fixture.run("check --format json").exits(1).printed();
    assert_eq!(report["benchmarks"][0]["verdict"], "regressed");

    for (statement, outcome) in [("while (a != 0) {}", "hangs"), ("a = 7;", "fails")] {
        fixture.git("checkout .");
        fixture.edit(CALC, "return -a;", &format!("{statement} return -a;"));
        let report = fixture.run("check --test '#negates' --test-timeout 5s --format json").exits(3).printed();
        assert_eq!(verdicts(&report), [("p.CalcTest#negates", "missing")].into());
        assert!(text(&report["benchmarks"][0]["note"]).contains(outcome));
    }
}

#[test]
#[ignore = "slow"]
fn the_forks_of_a_whole_test_have_a_small_young_generation() {
    let fixture = Fixture::new("small").branched();
    fixture.edit(CALC, "public static int negate(", "public static synchronized int negate(");
    fixture.run("check --test '#negates' --threshold 1000x --budget 8s --no-growing");
    let log = fixture.read(".jmhmin/logs/jmh.log");
    let options: Vec<_> = log.lines().filter(|line| line.starts_with("# VM options:")).collect();
    assert!(options.len() >= 2 && options.iter().all(|line| line.contains("-XX:MaxNewSize=32m")), "{log}");
}

#[test]
#[ignore = "slow: it times many real forks"]
fn a_cost_that_only_large_input_shows_is_found_in_the_jdk() {
    let fixture = Fixture::new("small").with_normal_jvms();
    let index = "package p; import java.util.*; class Index { final Collection<Integer> keys;
        Index(List<Integer> all) { keys = new HashSet<>(all); }
        boolean has(Collection<Integer> some) { return keys.containsAll(some); } }";
    fixture.write("src/main/java/p/Index.java", index);
    let tests = "static final java.util.List<Integer> MANY = java.util.stream.IntStream.range(0, 2000).boxed().collect(java.util.stream.Collectors.toList());
        @Test void tiny() { new Index(MANY.subList(0, 0)).has(MANY.subList(0, 0)); }
        @Test void large() { new Index(MANY).has(MANY); }";
    fixture.edit(CALC_TEST, "@Test", &format!("{tests} @Test"));
    let fixture = fixture.branched();
    fixture.edit("src/main/java/p/Index.java", "new HashSet<>", "new ArrayList<>");
    let report = fixture.run("check --threshold 3x --format json").exits(1).printed();
    let first = &report["benchmarks"][0];
    assert_eq!((text(&first["tests"][0]), text(&first["verdict"])), ("p.CalcTest#large", "regressed"));
    assert_eq!(list(&first["suspects"]).len(), 2);
}

#[test]
fn an_edited_helper_is_blamed_before_the_readers_of_a_field_that_it_helps_to_fill() {
    let fixture = Fixture::new("small").with_fake_measurer();
    let table = "package p; import java.util.*; class Table { final Map<Integer, Integer> map = new HashMap<>();
        Table() { map.put(1, helper()); } static int helper() { return 1; }
        int sum() { int sum = 0; for (int i = 0; i < 9; i++) { sum += map.get(1) + map.size(); } return sum; } }";
    fixture.write("src/main/java/p/Table.java", table);
    fixture.edit(CALC_TEST, "@Test", "@Test void fills() { new Table().sum(); } @Test");
    let fixture = fixture.branched();
    fixture.edit(
        "src/main/java/p/Table.java",
        "return 1;",
        "return String.format(\"%s%s%s%s\", 1, 2.0, 3.0, 4.0).length();",
    );
    let report = fixture.run("check --format json").exits(1).printed();
    assert_eq!(["p.Table.helper()", "p.Table.sum()"].map(|name| outcomes(&report)[name]), ["regressed", "unchanged"]);
}

#[test]
fn the_test_whose_work_grew_most_goes_first_and_spares_the_others() {
    let fixture = Fixture::new("small").with_fake_measurer();
    fixture.edit(CALC_TEST, "@Test", "@Test void large() { assertEquals(4950, Calc.sum(100)); } @Test");
    let fixture = fixture.branched();
    fixture.edit(
        CALC,
        "sum = add(sum, i);",
        "int[] one = {1}; for (int j = 0; j < i; j++) { sum = add(sum, one[0] + Integer.signum(sum % 1_000_003 >> 30)); }",
    );
    let report = fixture.run("check --format json").exits(1).printed();
    assert_eq!(verdicts(&report), [("p.CalcTest#large", "regressed")].into());
    assert!(list(&report["spared"]).contains(&json!("p.CalcTest#sums")));
    let row = &report["benchmarks"][0];
    assert_eq!(row["suspects"], json!(["p.Calc#sum(I)I", "p.Calc#add(II)I"]));
    assert_eq!(row["evidence"][1]["calls"], json!([100.0, 4950.0]));
}

#[test]
#[ignore = "slow: it times many real forks"]
fn losing_the_folding_of_a_tests_literals_is_no_regression() {
    let fixture = Fixture::new("small").with_normal_jvms();
    let rounds = "a = a * a % 1009 + 7;".repeat(12);
    fixture.edit(
        CALC,
        "public class Calc {",
        &format!("public class Calc {{ static int[] none = {{0}}; static int mix(int a) {{ {rounds} return a; }}"),
    );
    fixture.edit(CALC_TEST, "@Test", "@Test void mixes() { if (Calc.mix(3) < 0) throw new Error(); } @Test");
    let fixture = fixture.branched();
    // One more addition, but the result is no longer known in advance.
    fixture.edit(CALC, "int mix(int a) {", "int mix(int a) { a += none[0];");
    assert_eq!(verdicts(&fixture.json("check --threshold 2x")), [("p.CalcTest#mixes", "unchanged")].into());
}

#[test]
fn a_hand_written_case_in_a_module_of_its_own_is_the_heads_on_both_sides() {
    let fixture = Fixture::new("suite").with_fake_measurer().branched();
    fixture.edit("bench/src/main/java/p/Helper.java", "return Work", &format!("{SLOW} return Work"));
    fixture.edit("core/src/main/java/core/Work.java", "return 1;", "return Math.abs(-1);");
    fixture.edit("core/src/main/java/core/Work.java", "return 3;", &format!("{SLOW} return 3;"));
    let report = fixture.run("check --threshold 3x --test p.A#get --test Cases --format json").exits(1).printed();
    assert_eq!(verdicts(&report), [("p.A.get", "unchanged"), ("p.Cases.split", "regressed")].into());
    assert!(list(&report["benchmarks"]).iter().any(|row| row["params"] == json!({"size": "LARGE", "text": "a, b"})));
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_repository_alone_and_no_verdict_behind() {
    let fixture = in_the_middle_of_work();
    let before = tree(&fixture.root);
    let checks_out = || {
        std::fs::read_to_string(fixture.root.join(".jmhmin/logs/git.log")).is_ok_and(|log| log.contains("read-tree"))
    };
    let measures = || fixture.root.join(".jmhmin/logs/method-timer.log").exists();
    for ready in [&checks_out as &dyn Fn() -> bool, &measures] {
        crate::running::interrupts::interrupt(&fixture, "check", "-INT", ready).exits(130);
        assert_eq!(tree(&fixture.root), before);
        assert!(!fixture.root.join(".jmhmin/check/check.json").exists());
    }
}
