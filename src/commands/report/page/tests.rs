//! Checks the page that is made from stored results, and the layout of its map.

use super::area::Area;
use crate::commands::report::page;
use crate::commands::report::results::StoredResults;
use crate::settings::OutputFolder;
use crate::system::{damaged_input, files};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::path::Path;

fn sample(name: &str) -> Value {
    serde_json::from_str(&files::read_text(&Path::new("tests/formats/1").join(name)).unwrap()).unwrap()
}

fn page(files: &[(&str, Value)]) -> (String, Vec<String>) {
    let out = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, content)| files::write_json(&out.path().join(name), content).unwrap());
    let results = StoredResults::read(&OutputFolder::unlocked(out.path())).unwrap();
    (page::html("project", &results).unwrap(), results.warnings)
}

#[test]
fn format_1_still_opens_and_what_does_not_belong_to_the_selection_is_left_out() {
    let (selection, watched) = (("selection.json", sample("selection.json")), sample("watched.json"));
    let (html, warnings) = page(&[selection.clone(), ("watched.json", watched.clone())]);
    assert!(html.contains("10 µs</b><code>add(int, int[], String)</code> <a href=\"#pick-1\">") && warnings.is_empty());

    let mut other = watched;
    other["picks"][0]["name"] = "other".into();
    let (html, warnings) = page(&[selection, ("watched.json", other), ("features.json", json!({"format": 2}))]);
    assert!(html.contains("id=\"picks\"") && !html.contains("id=\"map\""));
    assert!(warnings[0].contains("features.json is left out: it has format 2") && warnings[1].contains("Select again"));
}

#[test]
fn a_check_of_format_1_still_opens() {
    let (html, warnings) = page(&[("check/check.json", sample("check.json"))]);
    assert!(html.contains("src/main/java/p/Calc.java:17") && warnings.is_empty());
}

#[test]
fn a_check_that_measured_nothing_says_so_and_names_its_dependency() {
    let mut check = sample("check.json");
    let row = json!({"name": "b", "params": {}, "mode": "avgt", "verdict": "inconclusive", "note": "no time was left",
        "tests": [], "suspects": [], "evidence": []});
    (check["benchmarks"], check["status"]) = (json!([row, row]), "no-verdict".into());
    check["widened"] = json!(["the dependency a-1.jar became a-2.jar"]);
    let (html, _) = page(&[("check/check.json", check)]);
    assert!(html.contains("<h1>This change could not be cleared</h1>") && html.contains("a-1.jar became a-2.jar"));
    assert!(
        html.contains("2 benchmarks, and none was measured") && html.contains("<p><small>No time was left</small>")
    );
}

#[test]
fn a_tile_shows_the_start_of_a_name_that_is_too_long_for_it() {
    let mut watched = sample("watched.json");
    watched["methods"][0]["id"] = format!("other.{}#run()V", "Größe".repeat(50)).into();
    let (html, _) = page(&[("selection.json", sample("selection.json")), ("watched.json", watched)]);
    assert!(regex::Regex::new(r">(Größe){2,49}\w*…</text>").unwrap().is_match(&html));
}

#[test]
fn a_project_of_12000_tests_and_10000_methods_takes_under_5_mb() {
    let name = |kind: &str, number: usize| {
        let noise = files::checksum(number);
        format!(
            "org.example.internal.operators.part{}.Operator{}{kind}#does{noise:x}WhenAsked",
            number % 60,
            number % 1500
        )
    };
    let all = |count: usize, row: &dyn Fn(usize) -> Value| Value::from_iter((0..count).map(row));
    let (mut selection, mut watched) = (sample("selection.json"), sample("watched.json"));
    selection["rejected"] =
        all(12_000, &|n| json!({"test": name("Test", n), "module": "m", "reason": "fails", "detail": name("", n)}));
    let id = |n| name("", n) + "(Ljava/util/concurrent/Callable;I)V";
    watched["methods"] = all(
        10_000,
        &|n| json!({"id": id(n), "reachable": true, "by": 0, "slowdown_ns": 10u64.pow(2 + n as u32 / 2000)}),
    );
    let test = |n| json!({"id": name("Test", n), "time_ns": n, "features": {"threads": n}, "methods": n, "lines": n, "branches": n});
    let features = json!({"format": 1, "tests": all(12_000, &test)});
    let (html, warnings) =
        page(&[("selection.json", selection), ("watched.json", watched), ("features.json", features)]);
    assert!(warnings.is_empty() && html.len() < 5_000_000, "{warnings:?} {}", html.len());
}

proptest! {
    #![proptest_config(damaged_input::seeded())]

    #[test]
    fn tiles_are_as_large_as_their_weights_and_never_overlap(weights in prop::collection::vec(1..500usize, 1..30)) {
        let tiles = Area { x: 0.0, y: 0.0, width: 4.0, height: 1.0 }.divided(&weights);
        for (index, (a, weight)) in tiles.iter().zip(&weights).enumerate() {
            prop_assert!((a.width * a.height - 4.0 * *weight as f64 / weights.iter().sum::<usize>() as f64).abs() < 1e-9);
            prop_assert!(a.x >= 0.0 && a.y >= 0.0 && a.x + a.width < 4.0 + 1e-9 && a.y + a.height < 1.0 + 1e-9);
            for b in &tiles[..index] {
                let across = (a.x + a.width).min(b.x + b.width) - a.x.max(b.x);
                let down = (a.y + a.height).min(b.y + b.height) - a.y.max(b.y);
                prop_assert!(across.min(down) < 1e-9);
            }
        }
    }
}
