//! Tests that files open however an editor saves them, and as each released version stored them.

use crate::harness::{BRIEFLY, Fixture, Outcome, outcomes, picked};
use serde_json::Value;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn jvm_args(fixture: &Fixture, flags: &str) -> Value {
    fixture.json(&format!("project {flags}"))["modules"][0]["jvm_args"].clone()
}

#[test]
fn jmhmin_toml_reads_the_same_however_it_is_saved() {
    let fixture = Fixture::new("small");
    let clean = fixture.read("jmhmin.toml") + "properties = { motto = 'très' }\n";
    let windows = clean.replace('\n', "\r\n");
    for saved in [clean.into_bytes(), format!("\u{feff}{windows}").into_bytes(), utf16(&windows)] {
        fixture.write("jmhmin.toml", saved);
        assert_eq!(jvm_args(&fixture, ""), serde_json::json!(["-ea", "-Dmotto=très"]));
    }
    fixture.write("jmhmin.toml", b"[[module]]\nname = 'tr\xe8s'");
    fixture.run("project").refuses(2, "jmhmin.toml is not UTF-8", "Save it as UTF-8");
}

#[test]
fn an_accent_that_only_the_class_path_has_works_in_the_c_locale() {
    let fixture = Fixture::new("small");
    fixture.edit("jmhmin.toml", "\"small\"", "\"très\"");
    for line in ["select --count 1 --bundle 1", &format!("run {BRIEFLY}")] {
        Outcome::of(fixture.command(line).env("LC_ALL", "C")).ok();
    }
}

#[test]
fn a_pom_reads_the_same_however_it_is_saved() {
    let fixture = Fixture::new("vintage");
    fixture.edit("pom.xml", "<properties>", "<properties><argLine>-Dmotto=très<![CDATA[&]]>&#233;</argLine>");
    let expected = jvm_args(&fixture, "");
    assert_eq!(expected[1], "-Dmotto=très&é");
    let pom = fixture.read("pom.xml").replace('\n', "\r\n");
    let declared = |encoding: &str| format!("<?xml version='1.0' encoding='{encoding}'?>\r\n{pom}");
    let latin = declared("ISO-8859-1").chars().map(|c| c as u8).collect();
    for saved in [format!("\u{feff}{pom}").into_bytes(), latin, utf16(&declared("UTF-16"))] {
        fixture.write("pom.xml", saved);
        assert_eq!(jvm_args(&fixture, "--no-build"), expected);
    }
}

#[test]
fn format_1_settings_and_kept_selections_still_open() {
    let fixture = Fixture::new("small");
    fixture.write("jmhmin.toml", include_str!("../formats/1/jmhmin.toml"));
    for sample in [include_str!("../formats/1/kept.json"), include_str!("../formats/1/selection.json")] {
        fixture.write("kept.json", sample);
        let selection = fixture.json("select");
        assert_eq!(picked(&selection), ["p.CalcTest#sums", "p.text.WordsTest#shouts"].into());
        assert_eq!(selection["changes"], serde_json::json!([]));
        assert_eq!(fixture.read("kept.json"), sample, "the benchmarks keep their names");
    }
    assert_eq!(fixture.json("evaluate")["suites"][2]["strategy"], "sensitivity:1");
    assert_eq!(fixture.json("redundant")["stages"][1]["stage"], "tree2:0.9:monge-elkan");
    fixture.write(".jmhmin/selection.json", include_str!("../formats/1/selection.json"));
    fixture.run(&format!("run {BRIEFLY}")).ok().never_says("`select` runs first").says("Wrote 2 results");
}

#[test]
fn format_2_shards_still_open() {
    let shard = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/2/shard-of-check.json");
    let report = Outcome::of(Fixture::new("small").command("merge --format json").arg(shard)).exits(1).printed();
    assert_eq!(
        outcomes(&report),
        [("p.Calc.minus(int)", "regressed"), ("p.text.Words.unused()", "not-checked")].into()
    );
}

#[test]
fn a_format_2_shard_keeps_its_counts_and_its_grown_input() {
    let shard = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/2/shard-with-a-grown-input.json");
    let report = Outcome::of(Fixture::new("small").command("merge --format json").arg(shard)).exits(1).printed();
    assert_eq!(report["methods"][0]["reason"], "it was linear, and is now quadratic");
    assert_eq!(report["benchmarks"][0]["scale"], report["costs"][1]["scale"]);
    assert!(report["benchmarks"][0]["grown_benchmark"]["source"]["text"].as_str().unwrap().contains("@Param"));
}

#[test]
fn format_1_shards_and_normalised_projects_still_open() {
    let fixture = Fixture::new("small");
    let sample = |name: &str| format!("{}/tests/formats/1/{name}", env!("CARGO_MANIFEST_DIR"));
    let merged = |name: &str| Outcome::of(fixture.command("merge --format json").arg(sample(name)));
    assert_eq!(merged("shard-of-run.json").json()["benchmarks"][0]["unit"], "ns/op");
    let check = merged("shard-of-check.json").exits(1).printed();
    assert_eq!(check["benchmarks"][0]["suspects"][0], "p.Calc#negate(I)I");
    assert_eq!(outcomes(&check), [("p.Calc.negate(int)", "regressed")].into());
    assert_eq!(merged("shard-of-evaluate.json").json()["suites"][0]["killed"], 1);

    // The sample names the jars of this version.
    fixture.run("normalise --into shelf --asm 9.9.1").ok();
    fixture.write("shelf/small/build.properties", std::fs::read(sample("build.properties")).unwrap());
    assert_eq!(jvm_args(&fixture, "shelf/small"), serde_json::json!(["-ea"]));
}
