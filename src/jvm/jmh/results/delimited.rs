//! Reads JMH's CSV and SCSV, also after a spreadsheet has saved them again.

use super::limits::Limits;
use super::number::{self, ScoreUnit};
use super::{add_measurement, add_secondary, profiler_metric};
use crate::domain::measurement::Measurement;
use regex::Regex;
use std::borrow::Cow;

/// Finds the header of JMH's table, and gives the text from there on with its separator.
pub fn find(text: &str) -> Option<(&str, u8)> {
    from_header(text, ["Benchmark", "Mode"])
}

/// Finds the header of any table that has these two columns, and gives the text from there on with its separator.
pub fn from_header<'a>(text: &'a str, titles: [&str; 2]) -> Option<(&'a str, u8)> {
    let mut start = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let has = |separator: &u8, title: &str| {
            line.split(char::from(*separator))
                .any(|cell| cell.trim().trim_matches('"').trim().eq_ignore_ascii_case(title))
        };
        if let Some(separator) = b",;\t|".iter().find(|separator| titles.iter().all(|title| has(separator, title))) {
            return Some((&text[start..], *separator));
        }
        start += line.len();
    }
    None
}

/// Removes the spaces around separators, but not those inside quotes. JMH quotes each value that has a space.
fn without_padding(text: &str, separator: u8) -> Cow<'_, str> {
    let padded = Regex::new(&format!(r#"("[^"]*")| *(\x{separator:02x}) *"#)).expect("the pattern is valid");
    padded.replace_all(text, "$1$2")
}

fn parameter_name(title: &str) -> Option<&str> {
    let (kind, name) = title.split_once(':')?;
    kind.eq_ignore_ascii_case("Param").then(|| name.trim())
}

pub fn parse(text: &str, separator: u8, limits: &mut Limits) -> Result<Vec<Measurement>, String> {
    limits.allow_marks(text, &[separator], 4, "cells")?;
    let text = without_padding(text, separator);
    let mut reader = csv::ReaderBuilder::new().delimiter(separator).flexible(true).from_reader(text.as_bytes());
    let header: Vec<_> =
        reader.headers().map_err(|e| e.to_string())?.iter().map(|name| name.trim().to_owned()).collect();
    let column = |name: &str| header.iter().position(|found| found.eq_ignore_ascii_case(name));
    let needed = |name: &str| column(name).ok_or(format!("it has no column `{name}`"));
    let (name, mode, score, unit) = (needed("Benchmark")?, needed("Mode")?, needed("Score")?, needed("Unit")?);
    // The rest of its title follows the locale.
    let error = header.iter().position(|found| found.to_lowercase().starts_with("score error"));
    let mut all = Vec::new();
    for (index, record) in reader.records().enumerate() {
        let record = record.map_err(|e| e.to_string())?;
        let cell = |column: Option<usize>| column.and_then(|column| record.get(column)).unwrap_or_default().trim();
        let mut add = || -> Result<(), String> {
            if record.len() != header.len() {
                let counts = format!("it has {} cells and the header {}", record.len(), header.len());
                return Err(
                    counts + if record.len() > header.len() { " (are decimal commas left unquoted?)" } else { "" }
                );
            }
            if let Some(metric) = profiler_metric(record[name].trim()) {
                return add_secondary(&mut all, metric, &record[score]);
            }
            let params = header.iter().zip(&record).filter(|(_, value)| !value.is_empty());
            let params = params.filter_map(|(title, value)| Some((parameter_name(title)?.into(), value.into())));
            let count = |title| number::parse(cell(column(title))).map(|count| (count >= 1.0).then_some(count as u64));
            let mut measurement = Measurement {
                name: cell(Some(name)).into(),
                mode: cell(Some(mode)).into(),
                params: params.collect(),
                threads: count("Threads")?,
                samples: count("Samples")?.unwrap_or(0),
                ..Default::default()
            };
            let error = number::parse(cell(error))?;
            measurement.set_score(ScoreUnit::parse(cell(Some(unit)))?, number::parse(&record[score])?, error, 1e-6);
            limits.keep(&measurement)?;
            add_measurement(&mut all, measurement);
            Ok(())
        };
        if record.iter().any(|cell| !cell.trim().is_empty()) {
            add().map_err(|cause| format!("in row {} below the header, {cause}", index + 1))?;
        }
    }
    Ok(all)
}
