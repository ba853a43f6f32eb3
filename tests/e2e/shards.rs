//! Tests plans, shards and `merge`. Each copy of a fixture stands for a machine.

use crate::harness::{BRIEFLY, Fixture, SLOW, list, text, verdicts};
use serde_json::{Value, json};

const CALC: &str = "src/main/java/p/Calc.java";

pub fn rows(fixture: &Fixture, file: &str) -> Vec<String> {
    let rows: Value = serde_json::from_str(&fixture.read(file)).unwrap();
    list(&rows).iter().map(|row| text(&row["benchmark"]).to_owned()).collect()
}

pub fn names(selection: &Value) -> Vec<&str> {
    list(&selection["benchmarks"]).iter().map(|benchmark| text(&benchmark["name"])).collect()
}

#[test]
fn a_run_on_two_machines_merges_to_the_whole_and_to_nothing_less() {
    let (here, there) = (Fixture::traced(), Fixture::copy("tests/fixtures/small", "else where"));
    let selection = here.json("select --strategy total-coverage --count 3");
    let plan = here.run(&format!("run --shards 4 --plan plan.json --format json {BRIEFLY}")).json();
    assert_eq!(list(&plan["shards"]).iter().map(|shard| &shard["benchmarks"]).collect::<Vec<_>>(), [1, 1, 1, 0]);
    assert!(!here.read("plan.json").contains(here.root.to_str().unwrap()));
    let mut sorted: Value = serde_json::from_str(&here.read("plan.json")).unwrap();
    sorted.sort_all_objects();
    there.write("plan.json", format!("\u{feff}{sorted}\r\n"));
    for (shard, machine) in [(1, &here), (2, &there), (3, &here), (4, &there)] {
        machine.run(&format!("run --shard {shard}/4 --plan plan.json --results {shard}.json")).ok();
        here.write(&format!("{shard}.json"), machine.read(&format!("{shard}.json")).replace('\n', "\r\n"));
    }
    assert!(!there.root.join(".jmhmin/trace").exists());
    assert_eq!(rows(&here, "2.json").len(), 1, "a shard's file is JMH's JSON");

    assert_eq!(names(&here.json("merge 3.json 4.json 1.json 2.json --results all.json")), names(&selection));
    assert_eq!(rows(&here, "all.json"), names(&selection));
    assert!(!here.read("all.json").contains("\"jmhmin\""));
    here.run("merge 1.json 4.json").refuses(2, "2 shards missing: 2/4, 3/4", "one for each shard");
    here.run("merge 1.json 2.json 3.json").refuses(2, "1 shard missing: 4/4", "one for each shard");
    here.run("merge 1.json 2.json 2.json").refuses(2, "shard 2/4 is repeated, in 2.json and 2.json", "--shard");
    here.run("merge 1.json all.json").refuses(2, "all.json is no shard", "--shard");
    here.run("merge 1.json plan.json").refuses(2, "plan.json is no shard", "--shard");
    here.run("merge 1.json 2.json --results 2.json").refuses(2, "would overwrite 2.json", "another file");
    here.run(&format!("run --shard 3/3 --results other.json {BRIEFLY}")).ok().says("Saved a new plan");
    here.run("merge other.json 1.json 2.json").refuses(2, "other.json is a foreign shard: it is one of 3", "--plan");

    there.run("run --shard 1/3 --plan plan.json").refuses(2, "has 4 shards", "Give that number");
    there.run("run --shard 1/4 --plan plan.json --quick").refuses(2, "another `quick`", "Leave that setting out");
    there.run("evaluate --shard 1/4 --plan plan.json").refuses(2, "is for `run`", "that command");
    there.write("edited.json", there.read("plan.json").replacen("\"places\":[0]", "\"places\":[9]", 1));
    there.run("run --shard 1/4 --plan edited.json").refuses(2, "has been edited", "as jmhmin wrote it");
    there.edit(CALC, "return -a;", "return 0 - a;");
    there.run("run --shard 1/4 --plan plan.json").refuses(2, "made for other code", "the same commit");
    for shard in ["0/2", "3/2", "1", "1/1001"] {
        there.run(&format!("run --shard {shard}")).exits(2).says("write it as I/N");
    }
}

#[test]
#[ignore = "slow"]
fn a_check_in_shards_fails_with_the_suspects_of_each() {
    let here = Fixture::traced().with_fake_measurer();
    here.edit(CALC, "return -a;", &format!("{SLOW} return -a;"));
    here.edit("src/main/java/p/text/Words.java", "return word", &format!("{SLOW} return word"));
    here.git("commit -am slower");
    let there = Fixture::copy("tests/fixtures/small", "other").with_fake_measurer();
    std::fs::remove_dir_all(&there.root).unwrap();
    here.git(&format!("clone . {}", there.root.display()));
    here.run("check --base main --shards 2 --plan plan.json").ok();
    there.write("plan.json", here.read("plan.json"));
    for (shard, machine) in [(1, &here), (2, &there)] {
        let line = format!("check --shard {shard}/2 --plan plan.json --results {shard}.json --format json");
        let own = machine.run(&line).exits(1).never_says("Tracing").printed();
        assert_eq!((list(&own["benchmarks"]).len(), &own["unwatched"]), (1, &json!([])));
        here.write(&format!("{shard}.json"), machine.read(&format!("{shard}.json")));
    }
    let merged = here.run("merge 1.json 2.json --format json").exits(1).says("2 benchmarks regressed").printed();
    let whole = here.run("check --base main --format json").exits(1).printed();
    assert_eq!(verdicts(&merged), verdicts(&whole));
    let blame = |report: &Value| {
        let rows = list(&report["benchmarks"]).iter();
        rows.map(|row| format!("{} {}", row["suspects"], row["reproduce"])).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!((blame(&merged), &merged["changed"]), (blame(&whole), &whole["changed"]));
    assert!(here.run("merge 1.json 2.json --format junit").exits(1).stdout.contains("failures=\"2\""));
    here.run("merge 2.json").refuses(2, "1 shard missing: 1/2", "--shard");
}

#[test]
#[ignore = "slow: it times many real forks"]
fn an_evaluation_in_shards_scores_as_one_run_does() {
    let fixture = Fixture::traced();
    let line = "evaluate --strategy total-coverage,coverage --slowdown 1ms --rule stdev --controls 2 \
                --forks 2 --warmups 1 --iterations 2 --iteration-time 30ms";
    for shard in [1, 2] {
        fixture.run(&format!("{line} --shard {shard}/2 --results {shard}.json")).ok();
    }
    let merged = fixture.json("merge 2.json 1.json --results all.json");
    let whole = fixture.run(&format!("{line} --format json")).says("Scoring from the stored measurements").json();
    assert_eq!(merged, whole, "both rest on the same forks");
    assert_eq!((&merged["suites"][0]["killed"], &merged["controls"]["runs"]), (&json!(5), &json!(2)));
    fixture.run("merge 1.json 2.json --format junit").refuses(2, "has no format junit", "json");
    fixture.run("evaluate --predict --shards 2").refuses(2, "a prediction measures nothing", "--predict");
}
