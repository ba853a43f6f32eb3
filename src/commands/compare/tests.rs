//! Tests the way from JMH's results to verdicts and their formats.

use crate::domain::comparison::{Acceptance, Criteria, Rule, Verdict, compare, detector};
use crate::domain::measurement::Measurement;
use crate::jvm::jmh::results;
use crate::pipeline::verdicts::Verdicts;
use crate::settings::{CompareOptions, VerdictSettings};
use serde_json::json;

/// Makes a result with these times of forks. Each fork has three iterations, 1% apart.
fn result(name: &str, unit: &str, forks: &[f64]) -> Measurement {
    let score = forks.iter().sum::<f64>() / forks.len() as f64;
    let raw: Vec<_> = forks.iter().map(|fork| [0.99 * fork, *fork, 1.01 * fork]).collect();
    let metric = json!({"score": score, "scoreError": 0.02 * score, "scoreUnit": unit, "rawData": raw});
    let mode = if unit.starts_with("ops") { "thrpt" } else { "avgt" };
    results::from_json(&json!({"benchmark": name, "mode": mode, "primaryMetric": metric})).unwrap()
}

pub(super) fn by(rule: Rule) -> Criteria {
    Criteria { rule, ..CompareOptions::default().criteria() }
}

fn timed(name: &str, scale: f64) -> Measurement {
    result(name, "ns/op", &[99.0, 100.0, 101.0].map(|fork| fork * scale))
}

fn verdicts(before: Vec<Measurement>, after: Vec<Measurement>, rule: Rule) -> Vec<String> {
    compare(before, after, &by(rule)).unwrap().benchmarks.iter().map(|row| row.verdict.to_string()).collect()
}

#[test]
fn each_verdict_is_reached_in_its_modes_direction_and_units() {
    let wild = |name| result(name, "ns/op", &[70.0, 100.0, 140.0]);
    let rate = |unit, scale: f64| result("p.A.slower", unit, &[0.99, 1.0, 1.01].map(|fork| fork * scale));
    let before = vec![
        timed("p.A.slower", 1.0),
        rate("ops/ms", 1.0),
        timed("p.A.faster", 1.0),
        timed("p.A.slightly", 1.0),
        wild("p.A.wild"),
        timed("p.A.gone", 1.0),
    ];
    let in_micros = result("p.A.slower", "us/op", &[0.198, 0.2, 0.202]);
    let after = vec![
        timed("p.A.born", 1.0),
        wild("p.A.wild"),
        timed("p.A.slightly", 1.05),
        timed("p.A.faster", 0.5),
        rate("ops/s", 500.0),
        in_micros,
    ];
    let rows = compare(before.clone(), after.clone(), &by(Rule::Forks)).unwrap().benchmarks;
    for row in &rows[..2] {
        let ([low, high], slowdown) = (row.interval.unwrap(), row.slowdown.unwrap());
        assert!((slowdown - 2.0).abs() < 1e-9 && 1.9 < low && low < 2.0 && 2.0 < high && high < 2.1);
    }
    let expected = ["regressed", "regressed", "improved", "unchanged", "inconclusive", "missing", "new"];
    assert_eq!(verdicts(before, after, Rule::Forks), expected);
}

#[test]
fn a_slowdown_that_stands_out_alone_may_be_chance_among_many() {
    let noisy = |name: &str, scale: f64| result(name, "ns/op", &[93.0, 100.0, 107.0].map(|fork| fork * scale));
    for (others, expected) in [(0, "regressed"), (49, "inconclusive")] {
        let side = |scale| {
            [noisy("p.A.a", scale)].into_iter().chain((0..others).map(|n| noisy(&format!("p.A.b{n}"), 1.0))).collect()
        };
        assert_eq!(verdicts(side(1.0), side(1.16), Rule::Forks)[0], expected);
    }
}

#[test]
fn the_published_rules_draw_their_own_lines() {
    let judged = |scale, rule| verdicts(vec![timed("p.A.a", 1.0)], vec![timed("p.A.a", scale)], rule).remove(0);
    // With errors of 2%, throughput must fall by 5 × (2% + 2% / k), which it does from k = 1.222.
    assert_eq!([judged(1.21, Rule::Errors), judged(1.23, Rule::Errors)], ["inconclusive", "regressed"]);
    let lenient = Criteria { error_factor: 1.0, ..by(Rule::Errors) };
    let verdict = |scale| {
        compare(vec![timed("p.A.a", 1.0)], vec![timed("p.A.a", scale)], &lenient).unwrap().benchmarks[0].verdict
    };
    assert_eq!([verdict(1.04), verdict(1.042)], [Verdict::Unchanged, Verdict::Regressed]);
    // The nine iterations deviate by 1.225%.
    assert_eq!([judged(1.012, Rule::Stdev), judged(1.013, Rule::Stdev)], ["unchanged", "regressed"]);
}

#[test]
fn thin_data_gets_what_it_allows_and_says_so() {
    let one_fork = |nanos| result("p.A.a", "ns/op", &[nanos]);
    let summary = |nanos| Measurement { forks: Vec::new(), ..one_fork(nanos) };
    let one_shot = |nanos| Measurement { error: None, samples: 1, ..summary(nanos) };
    let unusable = |nanos| Measurement { nanos: (nanos == 100.0).then_some(nanos), ..one_fork(nanos) };
    let cases: [(&dyn Fn(f64) -> Measurement, _, _); 4] = [
        (&one_fork, Verdict::Regressed, "one fork"),
        (&summary, Verdict::Regressed, "no raw data"),
        (&one_shot, Verdict::Inconclusive, "too few iterations"),
        (&unusable, Verdict::Missing, "NaN"),
    ];
    for (side, verdict, note) in cases {
        let comparison = compare(vec![side(100.0)], vec![side(200.0)], &by(Rule::Forks)).unwrap();
        let row = &comparison.benchmarks[0];
        assert!(row.verdict == verdict && row.note.as_ref().unwrap().contains(note), "{note}: {:?}", row.note);
        assert!(comparison.warnings[0].contains("one fork a side or no raw data"));
    }
    // Two single forks often differ this much with no change at all.
    assert_eq!(verdicts(vec![one_fork(100.0)], vec![one_fork(112.0)], Rule::Forks), ["inconclusive"]);
}

#[test]
fn results_are_paired_by_name_parameters_mode_and_threads() {
    let sized = |size: &str, scale| Measurement { params: [("n".into(), size.into())].into(), ..timed("p.A.a", scale) };
    assert_eq!(
        verdicts(vec![sized("1", 1.0), sized("2", 2.0)], vec![sized("2", 2.0), sized("1", 2.0)], Rule::Forks),
        ["regressed", "unchanged"]
    );
    let threads = |count, scale| Measurement { threads: Some(count), ..timed("p.A.a", scale) };
    assert_eq!(
        verdicts(vec![threads(1, 1.0), threads(4, 3.0)], vec![threads(4, 3.0)], Rule::Forks),
        ["missing", "unchanged"]
    );
    assert_eq!(
        verdicts(vec![timed("A.a", 1.0)], vec![timed("p.A.a", 1.0), timed("p.BA.a", 1.0)], Rule::Forks),
        ["unchanged", "new"]
    );
    let twice = compare(vec![timed("p.A.a", 1.0); 2], vec![timed("p.A.a", 1.0)], &by(Rule::Forks)).unwrap();
    assert_eq!((twice.benchmarks[0].before.as_ref().unwrap().forks.len(), twice.warnings.len()), (6, 1));
}

#[test]
fn a_slowdown_is_accepted_by_name_and_only_up_to_its_limit() {
    let accepted = |entry: &str| {
        let sized = |scale| {
            vec![Measurement { params: [("load".into(), "0.5".into())].into(), ..timed("p.Sort.quick", scale) }]
        };
        let mut comparison = compare(sized(1.0), sized(2.0), &by(Rule::Forks)).unwrap();
        comparison.benchmarks[0].suspects = vec!["p.Heap#sift(I)V".into(), "p.Heap#swap(II)V".into()];
        let settings: VerdictSettings = toml::from_str(&format!("accept = [{{ {entry} }}]")).unwrap();
        Acceptance::new(&settings.accept).map(|acceptance| acceptance.apply(&mut comparison)).ok()?;
        Some(comparison.rows_with(Verdict::Regressed).is_empty())
    };
    for name in [
        "benchmark = 'p.Sort.quick'",
        "benchmark = 'p.Sort'",
        "benchmark = '*.quick[load=0.5]'",
        "method = 'Heap#sift'",
    ] {
        assert_eq!(accepted(&format!("{name}, up-to = '2x'")), Some(true), "{name}");
        assert_eq!(accepted(&format!("{name}, up-to = '50%'")), Some(false), "{name}");
    }
    for name in ["benchmark = 'Sort.qui'", "benchmark = 'Sort.quick[load=0.7]'", "method = 'Heap#swap'", "test = '*'"] {
        assert_eq!(accepted(&format!("{name}, up-to = '9x'")), Some(false), "{name}");
    }
    assert_eq!((accepted("up-to = '9x'"), accepted("method = 'Heap'")), (None, None));
}

#[test]
fn names_stay_text_in_every_format() {
    let name = "=a|b`c<d>&\"e\u{1}\nf";
    let mut comparison = compare(vec![timed(name, 1.0)], vec![timed(name, 2.0)], &by(Rule::Forks)).unwrap();
    comparison.benchmarks[0].note = Some("@all <b>[x](y)\u{2}".into());
    let verdicts = Verdicts { comparison: &comparison, check: None, strict: false };
    let markdown = verdicts.markdown().unwrap();
    assert!(markdown.contains("| `` =a\\|b`c<d>&\"e f `` | @\u{200b}all \\<b\\>\\[x\\](y) |"), "{markdown}");
    assert!(verdicts.csv().unwrap().contains("\n\"'=a|b"));

    let junit = verdicts.junit().unwrap();
    let mut reader = quick_xml::Reader::from_str(&junit);
    let mut elements = 0;
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Start(element) => {
                elements += usize::from(element.attributes().all(|one| one.is_ok()))
            }
            quick_xml::events::Event::Eof => break,
            _ => {}
        }
    }
    assert!(elements == 5 && junit.contains("failures=\"1\"") && !junit.contains(['\u{1}', '\u{2}']), "{junit}");
}

#[test]
fn the_detector_says_what_compare_says_and_knows_its_limit() {
    let measured = |name: &str, forks: [f64; 3]| Measurement {
        name: name.into(),
        ..Measurement::from_forks(forks.map(|time| vec![0.99 * time, time, 1.01 * time]).to_vec())
    };
    let (baseline, other) = (measured("p.A.a", [100.0, 108.0, 95.0]), measured("p.A.b", [50.0, 51.0, 57.0]));
    for rule in [Rule::Forks, Rule::Errors, Rule::Stdev] {
        let alone = detector::SlowdownDetector { criteria: by(rule), suite_size: 1, baselines: &[&baseline] };
        let limit = 1.0 + alone.noise(&baseline).detects.unwrap();
        for (ratio, shows) in [(0.99 * limit, false), (1.01 * limit, true)] {
            let after = measured("p.A.a", [100.0, 108.0, 95.0].map(|time| time * ratio));
            assert_eq!(alone.regression(&baseline, &after).is_some(), shows);
            let verdict = compare(vec![baseline.clone()], vec![after], &by(rule)).unwrap().benchmarks[0].verdict;
            assert_eq!(verdict == Verdict::Regressed, shows, "{rule}");
        }
    }
    let baselines = &[&baseline, &other];
    let detects = |among| {
        detector::SlowdownDetector { criteria: by(Rule::Forks), suite_size: among, baselines }.noise(&baseline).detects
    };
    assert!(detects(50) > detects(2));
}
