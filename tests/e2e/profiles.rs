//! Tests what explains a regression: its call paths, its flame graphs and its recordings.

use crate::harness::{Fixture, Outcome, SLOW, WHOLE_TESTS_ONLY, jdk_program, list, text};

fn slowed() -> Fixture {
    let fixture = Fixture::copy("tests/fixtures/small", "a small one").branched().with_fake_measurer();
    fixture.edit("src/main/java/p/Calc.java", "return -a;", &format!("{SLOW} return -a;"));
    fixture
}

/// Checks with `--profile`, and gives the folder of the regression's profiles.
fn record(fixture: &Fixture, flags: &str) -> String {
    let mut check = fixture.command(&format!("check --profile --format json {flags}"));
    let report = Outcome::of(check.env("API_TOKEN", "not-for-files")).exits(1).never_says("no recording").printed();
    let row = list(&report["benchmarks"]).iter().find(|row| row["verdict"] == "regressed").unwrap();
    let folder = text(&row["profile_folder"]);
    for (file, has_the_regex) in [("before.jfr", false), ("after.jfr", true)] {
        let mut jfr = jdk_program("jfr");
        let printed = Outcome::of(jfr.arg("print").arg(fixture.root.join(folder).join(file))).ok().stdout;
        assert_eq!(printed.matches("java.util.regex.Pattern.").count() > 200, has_the_regex, "{file}");
        assert!(!printed.contains("not-for-files") && !printed.contains("InitialSystemProperty"));
    }
    folder.into()
}

#[test]
fn a_regression_gets_its_paths_and_stacks_that_add_up_to_its_cost() {
    let fixture = Fixture::traced().with_fake_measurer();
    fixture.edit("src/main/java/p/Calc.java", "return -a;", &format!("{SLOW} return -a;"));
    let report = fixture.run("check --format json").exits(1).printed();
    let folder = text(&report["benchmarks"][0]["profile_folder"]);
    for (name, field) in [("cost", "cost"), ("allocation", "allocated_bytes")] {
        for side in ["before", "after"] {
            let stacks = fixture.read(&format!("{folder}/{name}-{side}.folded"));
            let sum: f64 = stacks.lines().map(|line| line.split_once(' ').unwrap().1.parse::<f64>().unwrap()).sum();
            let counted = report["costs"][0][side][field].as_f64().unwrap();
            assert!((sum - counted).abs() <= 0.01 * counted, "{name} {side}: {sum} against {counted}");
        }
        assert!(
            fixture
                .read(&format!("{folder}/{name}-diff.folded"))
                .contains("p.Calc.negate;java.util.regex.Pattern.compile;")
        );
        assert!(fixture.read(&format!("{folder}/{name}.svg")).contains("java.util.regex.Matcher.find"));
    }
    assert!(fixture.read(".jmhmin/check/summary.md").contains("  - `Calc.negate → Pattern.compile`: cost 0 → "));
    fixture.run("check --profile .").refuses(2, "followed by the folder", "--jfr");
}

#[test]
#[ignore = "slow: it records four forks"]
fn methods_and_whole_tests_are_recorded_without_the_environment() {
    let fixture = slowed();
    record(&fixture, "");
    let folder = record(&fixture, WHOLE_TESTS_ONLY);
    assert!(fixture.root.join(folder).join("cost.svg").exists());
}

#[test]
#[ignore = "slow: it grows inputs and records"]
fn a_grown_input_is_recorded_too() {
    let fixture = Fixture::new("growing").branched().with_fake_measurer();
    fixture.edit("src/main/java/growing/Report.java", "append(line);", "append(line).trimToSize();");
    let report =
        fixture.run("check --test '#addsALine*' --jfr --format json").exits(1).never_says("no recording").printed();
    let row = list(&report["benchmarks"]).iter().find(|row| row["scale"] != 1).unwrap();
    let recording = fixture.root.join(text(&row["profile_folder"])).join("after.jfr");
    assert!(Outcome::of(jdk_program("jfr").arg("print").arg(recording)).ok().stdout.contains("trimToSize"));
}
