//! Reads numbers and units as JMH prints them.

/// The unit of a score is a time for one operation, or a rate of operations.
#[derive(Clone, Copy)]
pub struct ScoreUnit {
    nanos: f64,
    is_rate: bool,
}

impl ScoreUnit {
    pub fn parse(text: &str) -> Result<ScoreUnit, String> {
        let rate = text.strip_prefix("ops/");
        let nanos = match rate.or(text.strip_suffix("/op")) {
            Some("ns") => 1.0,
            Some("us" | "µs") => 1e3,
            Some("ms") => 1e6,
            // kotlinx-benchmark writes `sec`.
            Some("s" | "sec") => 1e9,
            Some("min") => 60e9,
            Some("hr") => 3600e9,
            Some("day") => 86_400e9,
            _ => return Err(format!("`{text:.40}` is none of JMH's units, such as ns/op or ops/s")),
        };
        Ok(ScoreUnit { nanos, is_rate: rate.is_some() })
    }

    /// Gives the time of one operation, if the value stands for one.
    pub fn nanos(self, value: f64) -> Option<f64> {
        let nanos = if self.is_rate { self.nanos / value } else { self.nanos * value };
        // Beyond these it is no time, and sums and ratios could overflow.
        (1e-12..1e24).contains(&nanos).then_some(nanos)
    }
}

/// Reads a number with a decimal point or comma. What JMH writes in place of a number gives NaN.
pub fn parse(text: &str) -> Result<f64, String> {
    let plain = text.trim().replace(',', ".");
    match plain.parse() {
        Ok(number) => Ok(number),
        Err(_) if plain.is_empty() || plain.starts_with(['≈', '?', '∞', char::REPLACEMENT_CHARACTER]) => {
            Ok(f64::NAN)
        }
        Err(_) => Err(format!("`{text:.40}` is no plain number (thousands must not be grouped)")),
    }
}
