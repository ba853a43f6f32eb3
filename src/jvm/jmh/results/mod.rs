//! Reads JMH's results, in any of the formats that it writes, as times for one operation.

mod console;
mod counts;
mod delimited;
pub mod forks;
mod json;
mod limits;
mod number;

pub use counts::{COUNTS, StoredCounts, TestCounts};
pub use delimited::from_header;
pub use json::measurement as from_json;

use crate::domain::measurement::{MEMBER_PREFIX, Measurement};
use crate::system::{errors, files};
use anyhow::Result;
use limits::Limits;
use number::ScoreUnit;
use std::path::Path;

const ALLOCATION: &str = "gc.alloc.rate.norm";

/// `run` puts this key into each row until it has measured all.
pub const UNFINISHED: &str = "jmhminUnfinished";

/// Reads a result file, and refuses one that is empty, truncated or damaged.
pub fn read(path: &Path) -> Result<Vec<Measurement>> {
    let refuse = |cause: &str, remedy: &str| errors::wrong_input(format!("{} {cause}", path.display()), remedy);
    if !path.exists() || path.is_dir() {
        return Err(refuse("is not a file", "Give a result file of JMH or of `jmhmin run`."));
    }
    let again = "Run the benchmarks again to their end, with `jmhmin run` or JMH's `-rf json`.";
    let mut limits = Limits::default();
    let parsed = parse_within(&files::read_text_up_to(path, limits::LARGEST_FILE)?, &mut limits);
    if let Some(cause) = limits.passed {
        return Err(refuse(
            &format!("{cause}, the limit for a result file"),
            "Measure and compare the suite in parts.",
        ));
    }
    match parsed {
        Ok(all) if all.is_empty() => Err(refuse("holds no JMH results", again)),
        Ok(all) => Ok(all),
        Err(cause) => Err(refuse(&format!("is truncated or damaged: {cause}"), again)),
    }
}

fn parse_within(text: &str, limits: &mut Limits) -> Result<Vec<Measurement>, String> {
    // A build's log starts with a bracket too, as in [INFO].
    let in_brackets = text.trim_start().strip_prefix('[').map(str::trim_start);
    if in_brackets.is_some_and(|rest| rest.is_empty() || rest.starts_with(['{', ']'])) {
        json::parse(text, limits)
    } else if let Some((table, separator)) = delimited::find(text) {
        delimited::parse(table, separator, limits)
    } else {
        console::parse(text, limits)
    }
}

/// Gives the name of a profiler's result, if a row of a table has one. The times of a bundle's members are not such.
fn profiler_metric(row_name: &str) -> Option<&str> {
    row_name.split_once(':').map(|(_, metric)| metric).filter(|metric| !metric.starts_with(MEMBER_PREFIX))
}

/// Adds the measurement in a row of a table: as a member of the last one, if it is named so.
fn add_measurement(earlier: &mut Vec<Measurement>, row: Measurement) {
    match (row.name.split_once(':'), earlier.last_mut()) {
        (Some((_, member)), Some(bundle)) => bundle.members.push(Measurement { name: member.into(), ..row }),
        (Some(_), None) => {}
        (None, _) => earlier.push(row),
    }
}

/// Adds a profiler's result to the last measurement. Tables give these in rows of their own, as `benchmark:metric`.
/// Only allocation is of use here.
fn add_secondary(earlier: &mut [Measurement], metric: &str, value: &str) -> Result<(), String> {
    if let Some(primary) = earlier.last_mut().filter(|_| metric.ends_with(ALLOCATION)) {
        // JMH gives only the power of ten for what is as good as no allocation.
        let bytes = if value.starts_with(['≈', '?']) { 0.0 } else { number::parse(value)? };
        primary.allocated = bytes.is_finite().then_some(bytes);
    }
    Ok(())
}

impl Measurement {
    /// Sets the time and its error from a score. `step` is the worth of the score's last digit.
    fn set_score(&mut self, unit: ScoreUnit, score: f64, error: f64, step: f64) {
        self.nanos = unit.nanos(score);
        self.error = Some(error / score).filter(|share| share.is_finite() && *share >= 0.0);
        self.rounding = if self.nanos.is_some() { step / 2.0 / score } else { 0.0 };
    }
}

#[cfg(test)]
mod tests;
