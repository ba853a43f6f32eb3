//! Tests that stored traces are reused while they hold, and made again after an edit or after damage.

use crate::harness::{Fixture, Outcome, picked, rejected};
use std::fs;
use walkdir::WalkDir;

const SELECT: &str = "select --strategy coverage";
const CALC: &str = "src/main/java/p/Calc.java";
const WORDS: &str = "src/main/java/p/text/Words.java";

#[test]
fn an_edit_traces_only_the_tests_that_it_can_affect() {
    let fixture = Fixture::new("small");
    let first = fixture.run(SELECT).ok().says("Tracing 2 test classes");
    assert_eq!(fixture.run(SELECT).ok().stdout, first.stdout);
    assert!(!fixture.root.join(".jmhmin/logs").exists(), "every process that is started leaves a log");

    fixture.edit(CALC, "public class", "// Moves every line.\n\npublic class");
    fixture.run(SELECT).ok().never_says("Tracing");
    // The new constant shifts the constant pool under the class's other methods.
    fixture.edit(WORDS, "word + \"!\"", "word.concat(\"\") + \"!\"");
    fixture.run(SELECT).ok().says("Tracing 1 affected test\n").says("Trying 1 benchmark\n");
    fixture.edit(CALC, "return a + b;", "return Math.addExact(a, b);");
    fixture.run(SELECT).ok().says("Tracing 1 affected test\n");
    assert_eq!(fixture.counts(".jmhmin", "p.CalcTest#sums")["p.Calc#add(II)I"], (10, 40));

    // It ran once, under the other test, to initialise the class.
    fixture.edit(WORDS, "\"one\", \"two\"", "\"uno\", \"dos\"");
    let selection = fixture.json(SELECT);
    assert_eq!(
        rejected(&selection),
        [("p.text.WordsTest#doubles", "fails"), ("p.text.WordsTest#shouts", "fails")].into()
    );

    fixture.edit("src/test/java/p/CalcTest.java", "void negates", "void flips");
    fixture.run(SELECT).ok().says("Tracing 1 test class\n");
    fixture.write("src/test/resources/data.txt", "any test may read this");
    fixture.run(SELECT).ok().says("Tracing 2 test classes");
}

#[test]
fn a_new_override_affects_the_tests_that_use_the_class() {
    let fixture = Fixture::new("small");
    fixture.write("src/main/java/p/Box.java", "package p; public class Box {}");
    fixture.edit(CALC, "return -a;", "new Box().hashCode(); return -a;");
    fixture.run(SELECT).ok();
    fixture.edit("src/main/java/p/Box.java", "{}", "{ public int hashCode() { return 1; } }");
    fixture.run(SELECT).ok().says("Tracing 1 affected test\n");
    assert!(fixture.counts(".jmhmin", "p.CalcTest#negates").contains_key("p.Box#hashCode()I"));
}

#[test]
fn a_deleted_test_leaves_nothing_behind() {
    let fixture = Fixture::traced();
    fixture.run(SELECT).ok();
    fs::remove_file(fixture.root.join("src/test/java/p/text/WordsTest.java")).unwrap();
    assert_eq!(picked(&fixture.json(SELECT)), ["p.CalcTest#negates", "p.CalcTest#sums"].into());
    let out = fixture.root.join(".jmhmin");
    assert!(WalkDir::new(&out).into_iter().all(|entry| !entry.unwrap().path().to_string_lossy().contains("WordsTest")));
    assert!(!String::from_utf8_lossy(&fs::read(out.join("benchmarks.jar")).unwrap()).contains("WordsTest"));
    assert_eq!(fs::read_dir(out.join("trace/units")).unwrap().count(), 1);
}

#[test]
#[ignore = "slow"]
fn damaged_caches_are_rebuilt() {
    let fixture = Fixture::new("small");
    let select = || Outcome::of(fixture.command(SELECT).env("JMHMIN_CACHE", fixture.root.join(".jmhmin/cache"))).ok();
    let before = select();
    for entry in WalkDir::new(fixture.root.join(".jmhmin")) {
        let path = entry.unwrap().into_path();
        if let Ok(bytes) = fs::read(&path) {
            fs::write(path, &bytes[..bytes.len() / 2]).unwrap();
        }
    }
    assert_eq!(select().says("Tracing 2 test classes").stdout, before.stdout);
}

#[test]
fn two_runs_at_once_take_turns() {
    let fixture = Fixture::new("small");
    let [a, b] = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| fixture.run(SELECT).ok())).map(|run| run.join().unwrap())
    });
    assert_eq!(a.stdout, b.stdout);
    assert_eq!((a.stderr + &b.stderr).matches("Tracing").count(), 1);
}
