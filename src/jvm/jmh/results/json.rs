//! Reads JMH's JSON. Only a result's name, mode and unit are required, and any other field may be missing or mistyped.

use super::limits::Limits;
use super::number::ScoreUnit;
use super::{ALLOCATION, COUNTS, StoredCounts, UNFINISHED};
use crate::domain::measurement::{MEMBER_PREFIX, Measurement};
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

pub fn parse(text: &str, limits: &mut Limits) -> Result<Vec<Measurement>, String> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let all = reader.deserialize_seq(ResultsReader { limits });
    all.and_then(|all| reader.end().map(|()| all)).map_err(|e| e.to_string())
}

/// Reads one result at a time, since parsed JSON takes many times the memory of its text.
struct ResultsReader<'a> {
    limits: &'a mut Limits,
}

impl ResultsReader<'_> {
    fn read(&mut self, row: &str) -> Result<Measurement, String> {
        self.limits.allow_marks(row, b",[{", 1, "values in one result")?;
        let result = measurement(&serde_json::from_str(row).map_err(|e| e.to_string())?)?;
        self.limits.keep(&result)?;
        Ok(result)
    }
}

impl<'text> Visitor<'text> for ResultsReader<'_> {
    type Value = Vec<Measurement>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a list of results")
    }

    fn visit_seq<Rows: SeqAccess<'text>>(mut self, mut rows: Rows) -> Result<Self::Value, Rows::Error> {
        let mut all = Vec::new();
        while let Some(row) = rows.next_element::<&RawValue>()? {
            let numbered = |cause| Error::custom(format!("in result {}, {cause}", all.len() + 1));
            all.push(self.read(row.get()).map_err(numbered)?);
        }
        Ok(all)
    }
}

/// Reads one result.
pub fn measurement(row: &Value) -> Result<Measurement, String> {
    let (name, mode) = (text(row, "benchmark")?, text(row, "mode")?);
    let params = row["params"].as_object().into_iter().flatten();
    let secondary = row["secondaryMetrics"].as_object().into_iter().flatten();
    let allocation = secondary.clone().find(|(name, _)| name.ends_with(ALLOCATION));
    let member = |(name, metric): (&String, &Value)| {
        Ok(Measurement { name: name.clone(), mode: mode.clone(), ..times(row, metric)? })
    };
    let members = secondary.filter(|(name, _)| name.starts_with(MEMBER_PREFIX)).map(member);
    let jdk = [text(row, "vmName"), text(row, "jdkVersion")];
    let mut measurement = Measurement {
        name,
        members: members.collect::<Result<_, String>>()?,
        mode,
        params: params
            .map(|(name, value)| (name.clone(), value.as_str().map_or(value.to_string(), String::from)))
            .collect(),
        threads: row["threads"].as_u64(),
        allocated: allocation.and_then(|(_, metric)| metric["score"].as_f64()),
        jdk: jdk[1].is_ok().then(|| jdk.into_iter().flatten().collect::<Vec<_>>().join(" ")),
        is_of_unfinished_run: row[UNFINISHED] == true,
        ..times(row, &row["primaryMetric"])?
    };
    if let Ok(counts) = StoredCounts::deserialize(&row[COUNTS]) {
        counts.add_to(&mut measurement);
    }
    Ok(measurement)
}

fn text(owner: &Value, field: &str) -> Result<String, String> {
    owner[field].as_str().map(String::from).ok_or(format!("`{field}` is missing"))
}

/// Reads the score and the raw data of one of a row's metrics.
fn times(row: &Value, metric: &Value) -> Result<Measurement, String> {
    let (unit, mut measurement) = (ScoreUnit::parse(&text(metric, "scoreUnit")?)?, Measurement::default());
    measurement.set_score(unit, number(&metric["score"]), number(&metric["scoreError"]), 0.0);
    for fork in list(&metric["rawData"]).iter().chain(list(&metric["rawDataHistogram"])) {
        let mut times = Vec::new();
        for (value, samples) in list(fork).iter().map(iteration) {
            measurement.samples += samples as u64;
            times.extend(unit.nanos(value));
        }
        measurement.forks.extend((!times.is_empty()).then_some(times));
    }
    if measurement.forks.is_empty() {
        let count = |field: &str| row[field].as_u64().unwrap_or(1).clamp(1, 1 << 20);
        measurement.samples = count("forks") * count("measurementIterations");
    }
    Ok(measurement)
}

/// Gives an iteration's value and its count of samples. In sample mode an iteration is a histogram.
fn iteration(value: &Value) -> (f64, u32) {
    if !value.is_array() {
        return (number(value), 1);
    }
    let count: f64 = list(value).iter().map(|bin| number(&bin[1])).sum();
    (list(value).iter().map(|bin| number(&bin[0]) * number(&bin[1])).sum::<f64>() / count, count as u32)
}

/// Gives NaN for anything that is no number. JMH writes NaN and the infinities as strings.
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
