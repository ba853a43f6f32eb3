//! Values that are written with a unit, in flags and in `jmhmin.toml` alike.

use serde::{Deserialize, Serialize};
use std::str::FromStr;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "String")]
pub struct Span(pub Duration);

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Span, String> {
        let usable = Duration::from_millis(1)..=Duration::from_secs(365 * 86_400);
        let time = humantime::parse_duration(text).ok().filter(|time| usable.contains(time));
        time.map(Span).ok_or(format!("`{text}` is not a time from 1ms to a year; write it as 500ms, 90s or 10m"))
    }
}

impl From<Span> for String {
    fn from(span: Span) -> String {
        humantime::format_duration(span.0).to_string()
    }
}

impl TryFrom<toml::Value> for Span {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Span, String> {
        parse_value(&value)
    }
}

/// More than 0, and at most 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Share(pub f64);

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Share, String> {
        let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
        let share = number.trim().replace(',', ".").parse::<f64>().ok().map(|number| number / whole);
        let share = share.filter(|share| *share > 0.0 && *share <= 1.0);
        share.map(Share).ok_or(format!("`{text}` is not a share above 0% and up to 100%; write it as 90% or 0.9"))
    }
}

impl TryFrom<toml::Value> for Share {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Share, String> {
        parse_value(&value)
    }
}

/// How much longer something takes, as a share: 0.5 for `50%` or `1.5x`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "String")]
pub struct Slowdown(pub f64);

impl FromStr for Slowdown {
    type Err = String;

    fn from_str(text: &str) -> Result<Slowdown, String> {
        let plain = text.trim().replace(',', ".");
        let number = |digits: &str| digits.trim().parse::<f64>().ok();
        let share = match (plain.strip_suffix('%'), plain.strip_suffix(['x', '×'])) {
            (Some(percent), _) => number(percent).map(|percent| percent / 100.0),
            (_, Some(times)) => number(times).map(|times| times - 1.0),
            // A bare 10 could mean any of the three.
            _ => number(&plain).filter(|share| *share < 1.0),
        };
        let share = share.filter(|share| (0.0..1e9).contains(share));
        share.map(Slowdown).ok_or(format!("`{text}` is not a slowdown; write it as 10% or 1.1x"))
    }
}

impl From<Slowdown> for String {
    fn from(slowdown: Slowdown) -> String {
        if slowdown.0 < 1.0 { slowdown.0.to_string() } else { format!("{}x", 1.0 + slowdown.0) }
    }
}

impl TryFrom<toml::Value> for Slowdown {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Slowdown, String> {
        parse_value(&value)
    }
}

/// Of loc, loops and cyclomatic.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Weights(pub [f64; 3]);

impl FromStr for Weights {
    type Err = String;

    fn from_str(text: &str) -> Result<Weights, String> {
        let numbers = text.trim_matches(['[', ']']).split(',').map(|number| number.trim().parse::<f64>().ok());
        let weights = numbers.collect::<Option<Vec<_>>>().and_then(|numbers| <[f64; 3]>::try_from(numbers).ok());
        let weights = weights.filter(|all| all.iter().all(|weight| (0.0..1e9).contains(weight)) && *all != [0.0; 3]);
        weights.map(Weights).ok_or(format!(
            "`{text}` is not three weights for loc, loops and cyclomatic, one of them above 0; write them as 2,1,0.5"
        ))
    }
}

impl TryFrom<toml::Value> for Weights {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Weights, String> {
        parse_value(&value)
    }
}

fn parse_value<T: FromStr<Err = String>>(value: &toml::Value) -> Result<T, String> {
    value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
}
