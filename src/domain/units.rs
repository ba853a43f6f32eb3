//! Parses values that are written with a unit, in flags and in `jmhmin.toml` alike.

use serde::{Deserialize, Serialize};
use std::str::FromStr;
use std::time::Duration;

/// Holds a time from a millisecond to a year, such as `90s`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "String")]
pub struct TimeSpan(pub Duration);

impl FromStr for TimeSpan {
    type Err = String;

    fn from_str(text: &str) -> Result<TimeSpan, String> {
        let usable = Duration::from_millis(1)..=Duration::from_secs(365 * 86_400);
        let time = humantime::parse_duration(text).ok().filter(|time| usable.contains(time));
        time.map(TimeSpan).ok_or(format!("`{text}` is not a time from 1ms to a year; write it as 500ms, 90s or 10m"))
    }
}

impl From<TimeSpan> for String {
    fn from(span: TimeSpan) -> String {
        humantime::format_duration(span.0).to_string()
    }
}

/// Holds a share that is more than 0 and at most 1, such as `90%` or `0.9`.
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

/// Holds a share that may also be 0.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct MinimumShare(pub f64);

impl FromStr for MinimumShare {
    type Err = String;

    fn from_str(text: &str) -> Result<MinimumShare, String> {
        let is_zero = text.trim_end_matches('%').trim().parse() == Ok(0.0);
        if is_zero { Ok(MinimumShare(0.0)) } else { text.parse().map(|Share(share)| MinimumShare(share)) }
    }
}

/// Says how much longer something takes, as a share: 0.5 stands for `50%` or `1.5x`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "String")]
pub struct Slowdown(pub f64);

/// The default is the usual threshold of 10%.
impl Default for Slowdown {
    fn default() -> Slowdown {
        Slowdown(0.1)
    }
}

impl FromStr for Slowdown {
    type Err = String;

    fn from_str(text: &str) -> Result<Slowdown, String> {
        let plain = text.trim().replace(',', ".");
        let number = |digits: &str| digits.trim().parse::<f64>().ok();
        let share = match (plain.strip_suffix('%'), plain.strip_suffix(['x', '×'])) {
            (Some(percent), _) => number(percent).map(|percent| percent / 100.0),
            (_, Some(times)) => number(times).map(|times| times - 1.0),
            // A bare 10 could be a percentage, a factor or a share.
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

/// Holds the factor by which the rule `errors` multiplies JMH's errors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct ErrorFactor(pub f64);

/// The default is the factor of Nordqvist and Otterlind.
impl Default for ErrorFactor {
    fn default() -> ErrorFactor {
        ErrorFactor(5.0)
    }
}

impl FromStr for ErrorFactor {
    type Err = String;

    fn from_str(text: &str) -> Result<ErrorFactor, String> {
        let factor = text.trim().replace(',', ".").parse().ok().filter(|factor| *factor > 0.0 && *factor < 1e9);
        factor.map(ErrorFactor).ok_or(format!("`{text}` is not a factor above 0; write it as 5 or 1.5"))
    }
}

/// Holds the weights of the metrics loc, loops and cyclomatic, in that order.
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

/// Holds a whole number from 1 to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Count<const MAX: usize>(pub usize);

/// Says how many tests one benchmark calls at most.
pub type BundleSize = Count<100>;

impl<const MAX: usize> FromStr for Count<MAX> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let count = text.trim().parse().ok().filter(|count| (1..=MAX).contains(count));
        count.map(Count).ok_or(format!("`{text}` is not a whole number from 1 to {MAX}; write it as 10"))
    }
}

impl<const MAX: usize> TryFrom<toml::Value> for Count<MAX> {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        parse_value(&value)
    }
}

/// Holds one or more values, which are written with commas between them or as an array.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", bound(deserialize = "T: FromStr<Err = String>"))]
pub struct List<T>(pub Vec<T>);

impl<T: FromStr<Err = String>> FromStr for List<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<List<T>, String> {
        let items = text.trim_matches(['[', ']']).split(',').map(|item| item.trim().trim_matches(['"', '\'']));
        items.map(str::parse).collect::<Result<_, _>>().map(List)
    }
}

impl<T: FromStr<Err = String>> TryFrom<toml::Value> for List<T> {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<List<T>, String> {
        parse_value(&value)
    }
}

/// Lets `jmhmin.toml` give these units as strings or as bare values.
macro_rules! from_toml {
    ($($unit:ty),*) => {$(
        impl TryFrom<toml::Value> for $unit {
            type Error = String;

            fn try_from(value: toml::Value) -> Result<$unit, String> {
                parse_value(&value)
            }
        }
    )*};
}

from_toml!(ErrorFactor, TimeSpan, Share, MinimumShare, Slowdown, Weights);

fn parse_value<T: FromStr<Err = String>>(value: &toml::Value) -> Result<T, String> {
    value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
}
