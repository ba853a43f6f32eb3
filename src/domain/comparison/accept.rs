//! Applies the slowdowns that the user has accepted in `jmhmin.toml`.

use super::report::{Comparison, ComparisonRow, Verdict};
use crate::domain::benchmark;
use crate::domain::pattern::Pattern;
use crate::domain::units::Slowdown;
use crate::system::errors;
use anyhow::Result;
use serde::{Deserialize, Serialize};

/// Holds the `[[accept]]` entries, checked and ready to be applied.
pub struct Acceptance(Vec<CheckedEntry>);

struct CheckedEntry {
    benchmark: Option<Pattern>,
    test: Option<Pattern>,
    method: Option<Pattern>,
    /// The time after may be up to this many times the time before.
    largest_ratio: f64,
    reason: String,
}

impl Acceptance {
    /// Checks the entries. It fails on one that does not say what may be slower, or by how much.
    pub fn new(entries: &[AcceptedSlowdown]) -> Result<Acceptance> {
        let entry = |given: &AcceptedSlowdown| {
            let named =
                [&given.benchmark, &given.test, &given.method].into_iter().flatten().any(|text| !text.is_empty());
            let Some(up_to) = given.up_to.filter(|_| named) else {
                return Err(errors::wrong_input(
                    "an [[accept]] of jmhmin.toml does not say what may be slower, or by how much",
                    "Give it a `method`, `test` or `benchmark`, and `up-to`, such as \"50%\".",
                ));
            };
            let pattern = |text: Option<String>| text.map(|text| Pattern::new(&text)).transpose();
            Ok(CheckedEntry {
                benchmark: pattern(given.benchmark.as_deref().map(with_member_separator))?,
                test: pattern(given.test.clone())?,
                method: pattern(given.method.clone())?,
                largest_ratio: 1.0 + up_to.0,
                reason: given.reason.clone().unwrap_or("no reason is given".into()),
            })
        };
        Ok(Acceptance(entries.iter().map(entry).collect::<Result<_>>()?))
    }

    /// Marks the regressions that an entry accepts, and adds a note to those that exceed its limit.
    pub fn apply(&self, comparison: &mut Comparison) {
        for row in comparison.benchmarks.iter_mut().filter(|row| row.verdict == Verdict::Regressed) {
            // Only a slowdown that is clearly beyond the limit fails, or one right at it would fail every other run.
            let least = row.interval.map(|[low, _]| low).or(row.slowdown).unwrap_or(f64::INFINITY);
            let entry = self
                .0
                .iter()
                .filter(|entry| entry.applies_to(row))
                .max_by(|a, b| a.largest_ratio.total_cmp(&b.largest_ratio));
            match entry {
                Some(entry) if least <= entry.largest_ratio => row.accepted = Some(entry.reason.clone()),
                Some(entry) => {
                    row.note = Some(format!("beyond the {:.2}× that jmhmin.toml accepts", entry.largest_ratio))
                }
                None => {}
            }
        }
    }
}

impl CheckedEntry {
    /// Tells whether each pattern matches the row. Only the row's first test and first suspect count.
    fn applies_to(&self, row: &ComparisonRow) -> bool {
        let fits = |pattern: &Option<Pattern>, name: Option<&str>| {
            pattern.as_ref().is_none_or(|pattern| name.is_some_and(|name| pattern.matches(name)))
        };
        let params = &benchmark::name_with_params(&row.name, &row.params)[row.name.len()..];
        // The row of a bundle's member also answers to the bundle's name.
        let names = [&row.name, row.name.split(':').next().unwrap_or_default()];
        names.into_iter().any(|name| fits(&self.benchmark, Some(&(with_member_separator(name) + params))))
            && fits(&self.test, row.tests.first().map(|id| &**id))
            && fits(&self.method, row.suspects.first().map(|id| &**id))
    }
}

/// Turns JMH's `p.Class.method[n=1.5]` into `p.Class#method[n=1.5]`. A class's name alone stays as it is.
fn with_member_separator(benchmark: &str) -> String {
    let name = benchmark.split('[').next().unwrap_or(benchmark);
    let is_class = |part: &str| part.starts_with(|c: char| c.is_uppercase() || c == '*');
    match name.rsplit_once('.') {
        Some((class, _)) if !name.contains('#') && class.rsplit('.').next().is_some_and(is_class) => {
            format!("{class}#{}", &benchmark[class.len() + 1..])
        }
        _ => benchmark.to_owned(),
    }
}

/// Holds one `[[accept]]` of `jmhmin.toml`, which describes a slowdown that is known and does not fail.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct AcceptedSlowdown {
    pub benchmark: Option<String>,
    pub test: Option<String>,
    pub method: Option<String>,
    pub up_to: Option<Slowdown>,
    pub reason: Option<String>,
}
