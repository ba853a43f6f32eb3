//! Tests projects whose tests work only on the module path.

use crate::harness::{BRIEFLY, Fixture, SLOW, list, outcomes, picked};

const TEST: &str = "p.CodecTest#usesTheProvider";
const DOUBLER: &str = "src/main/java/p/hidden/Doubler.java";

fn selects_and_runs(fixture: &Fixture, test: &str) {
    assert_eq!(Vec::from_iter(picked(&fixture.json("select"))), [test]);
    assert_eq!(fixture.methods_called_by(test), ["p.hidden.Doubler#encode"]);
    assert_eq!(list(&fixture.run(&format!("run --format json {BRIEFLY}")).json()["benchmarks"]).len(), 1);
}

#[test]
#[ignore = "slow"]
fn a_provider_that_only_the_descriptor_names_is_traced_measured_and_checked() {
    let fixture = Fixture::new("modules").branched();
    selects_and_runs(&fixture, TEST);
    fixture.edit(DOUBLER, "return 2", &format!("{SLOW} return 2"));
    let report = fixture.run("check --base main --format json").exits(1).printed();
    assert_eq!(outcomes(&report)["p.hidden.Doubler.encode(int)"], "regressed");
}

#[test]
#[ignore = "slow: it selects and runs"]
fn tests_that_are_a_module_of_their_own_run_in_it() {
    let fixture = Fixture::new("modules");
    fixture.edit("src/main/java/module-info.java", "uses", "exports p; uses");
    let test = fixture.read("src/test/java/p/CodecTest.java").replace("package p;", "package q; import p.Codec;");
    let name = "assertEquals(\"checks\", getClass().getModule().getName()); assertEquals(8";
    fixture.write("src/test/java/q/CodecTest.java", test.replace("assertEquals(8", name));
    std::fs::remove_dir_all(fixture.root.join("src/test/java/p")).unwrap();
    let descriptor = "open module checks { requires codecs; requires org.junit.jupiter.api; }";
    fixture.write("src/test/java/module-info.java", descriptor);
    selects_and_runs(&fixture, "q.CodecTest#usesTheProvider");
}

#[test]
#[ignore = "slow: it runs JMH on mutants"]
fn a_mutant_takes_the_place_of_a_class_in_a_module() {
    let evaluation = Fixture::new("modules").json(
        "evaluate --strategy coverage --slowdown 1ms --rule stdev --forks 2 --warmups 1 --iterations 2 \
         --iteration-time 30ms",
    );
    assert_eq!(evaluation["suites"][0]["killed"], 1, "{evaluation}");
}

#[test]
#[ignore = "slow: it builds three times"]
fn the_class_path_is_used_where_it_will_do_or_the_build_asks_for_it() {
    let fixture = Fixture::new("modules");
    let uses_it = |flags: &str| fixture.json(&format!("project {flags}"))["modules"][0]["uses_module_path"] == true;
    assert!(uses_it(""));
    assert!(!uses_it("--build-arg=-Dsurefire.useModulePath=false"));
    fixture.write("src/main/resources/META-INF/services/p.Codec", "p.hidden.Doubler");
    assert!(!uses_it(""));
}
