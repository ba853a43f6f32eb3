//! Joins the forks that several starts of JMH measured into one row, as a single start would have written it.

use crate::domain::stats::critical_t;
use serde_json::{Value, json};
use statrs::statistics::Statistics;

/// JMH's error is that of a two-sided interval of 99.9%.
const CHANCE_BEYOND_ERROR: f64 = 0.0005;

/// Appends the forks of a later row of the same benchmark. The scores are stale until [`keep_forks`] is called.
pub fn add_forks(row: &mut Value, later: &Value) {
    for path in metrics(row) {
        let more = later.pointer(&path).and_then(|metric| metric["rawData"].as_array());
        if let Some(forks) = row.pointer_mut(&path).and_then(|metric| metric["rawData"].as_array_mut()) {
            forks.extend(more.into_iter().flatten().cloned());
        }
    }
}

/// Gives the scores of each fork's iterations.
pub fn forks(row: &Value) -> Vec<Vec<f64>> {
    raw_data(&row["primaryMetric"])
}

/// Keeps only these forks of a row, and works its scores out again. Each of its metrics must be a mean.
pub fn keep_forks(row: &mut Value, kept: &[usize]) {
    row["forks"] = kept.len().into();
    for path in metrics(row) {
        let Some(metric) = row.pointer_mut(&path) else { continue };
        let all = raw_data(metric);
        let forks: Vec<_> = kept.iter().filter_map(|fork| all.get(*fork).cloned()).collect();
        let mut scores = forks.concat();
        scores.sort_by(f64::total_cmp);
        let (count, mean) = (scores.len() as f64, (&scores).mean());
        let error = critical_t(CHANCE_BEYOND_ERROR, count - 1.0) * (&scores).std_dev() / count.sqrt();
        // JMH gives no error for fewer than three scores.
        let number = |value: f64| if scores.len() > 2 { json!(value) } else { json!("NaN") };
        metric["score"] = json!(mean);
        metric["scoreError"] = number(error);
        metric["scoreConfidence"] = json!([number(mean - error), number(mean + error)]);
        for (percent, score) in metric["scorePercentiles"].as_object_mut().into_iter().flatten() {
            *score = json!(percent.parse().ok().and_then(|percent| percentile(&scores, percent)));
        }
        metric["rawData"] = json!(forks);
    }
}

/// Gives the JSON pointer to each metric of a row.
fn metrics(row: &Value) -> Vec<String> {
    let secondary = row["secondaryMetrics"].as_object().into_iter().flatten();
    let secondary = secondary.map(|(name, _)| format!("/secondaryMetrics/{name}"));
    secondary.chain(["/primaryMetric".to_owned()]).collect()
}

fn raw_data(metric: &Value) -> Vec<Vec<f64>> {
    serde_json::from_value(metric["rawData"].clone()).unwrap_or_default()
}

/// Interpolates as JMH does, by the sixth definition of Hyndman and Fan (1996).
fn percentile(sorted: &[f64], percent: f64) -> Option<f64> {
    let place = (percent / 100.0 * (sorted.len() + 1) as f64 - 1.0).clamp(0.0, sorted.len().checked_sub(1)? as f64);
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    Some(below + place.fract() * (above - below))
}

#[test]
fn joined_forks_give_the_figures_that_jmh_gave_for_them_together() {
    let figures = |raw: Value| {
        json!({
            "score": 6648.3471544839695, "scoreError": 156.3328669467791,
            "scoreConfidence": [6492.01428753719, 6804.680021430749],
            "scorePercentiles": {"0.0": 6299.556709128091, "50.0": 6659.625257008627, "90.0": 6884.43151913845,
                "99.0": 6917.372684159462},
            "rawData": raw,
        })
    };
    let measured = [
        [6627.418905633111, 6660.252774319208, 6659.946687092922],
        [6409.700723351604, 6319.163173058789, 6299.556709128091],
        [6759.379368390033, 6688.906723982558, 6570.824492716317],
        [6917.372684159462, 6770.748143464545, 6880.771389691671],
        [6658.485836307199, 6780.756482730142, 6739.953900710288],
        [6628.313404443846, 6659.3038269243325, 6639.39355460733],
    ];
    let row_of = |forks: &[[f64; 3]]| {
        let metric = figures(json!(forks));
        let mut row = json!({"primaryMetric": metric, "secondaryMetrics": {"timeOf_a": metric}});
        keep_forks(&mut row, &Vec::from_iter(0..forks.len()));
        row
    };
    let mut row = row_of(&[measured[0], [1.0; 3], measured[1]]);
    add_forks(&mut row, &row_of(&measured[2..]));
    keep_forks(&mut row, &[0, 2, 3, 4, 5, 6]);
    let expected = figures(json!(measured));
    for metric in [&row["primaryMetric"], &row["secondaryMetrics"]["timeOf_a"]] {
        assert_eq!((&metric["rawData"], &row["forks"]), (&expected["rawData"], &json!(6)));
        let percentiles = ["0.0", "50.0", "90.0", "99.0"].map(|percent| format!("/scorePercentiles/{percent}"));
        for path in ["/score", "/scoreError", "/scoreConfidence/1"].map(String::from).iter().chain(&percentiles) {
            let [found, due] = [metric, &expected].map(|metric| metric.pointer(path).unwrap().as_f64().unwrap());
            assert!((found - due).abs() < 0.01, "{path}: {found} against {due}");
        }
    }
}
