//! Figures in words, and users' text made safe for each format.

use crate::compare::{Evidence, Row};
use crate::suite::selection::Noise;
use std::fmt;

impl Row {
    pub(super) fn status(&self) -> String {
        if self.accepted.is_some() { "accepted".into() } else { self.verdict.to_string() }
    }

    pub(super) fn title(&self, with_mode: &bool) -> String {
        one_line(&if *with_mode { self.label_with_mode() } else { self.label() })
    }

    pub(super) fn ratio(&self) -> String {
        self.slowdown.map_or(String::new(), |slowdown| format!("{}×", figure(slowdown)))
    }

    pub(super) fn range(&self) -> String {
        self.interval.map_or(String::new(), |[low, high]| format!("{} to {}", figure(low), figure(high)))
    }

    pub(super) fn times(&self) -> String {
        let [before, after] = [&self.before, &self.after].map(|side| side.as_ref().map(|side| time(side.time_ns)));
        from_to(before, after).unwrap_or_default()
    }

    pub(super) fn allocation(&self) -> Option<String> {
        let [before, after] =
            [&self.before, &self.after].map(|side| Some(format!("{:.0} B", side.as_ref()?.allocated_bytes?)));
        from_to(before, after)
    }

    pub(super) fn remark(&self) -> Option<String> {
        self.accepted.as_ref().or(self.note.as_ref()).map(|text| format!("{:.300}", one_line(text)))
    }
}

impl Evidence {
    pub(super) fn place(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        Some(self.line.map_or(file.clone(), |line| format!("{file}:{line}")))
    }

    pub(super) fn counts(&self) -> String {
        let pair = |[before, after]: [f64; 2]| format!("{before:.0} → {after:.0}");
        let how = self.change.as_deref().unwrap_or("not changed itself");
        format!("{how}; calls {}, instructions {}", pair(self.calls), pair(self.instructions))
    }
}

impl fmt::Display for Noise {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let deviation = self.deviation.map_or(String::new(), |share| format!(" ± {:.0}%", 100.0 * share));
        write!(f, "{}{deviation}, ", time(self.time_ns))?;
        match self.detects {
            Some(share) => write!(f, "detects {:.0}% or {} more", 100.0 * share, time(share * self.time_ns)),
            None => write!(f, "too noisy to detect anything"),
        }
    }
}

fn from_to(before: Option<String>, after: Option<String>) -> Option<String> {
    let known = before.is_some() || after.is_some();
    known.then(|| format!("{} → {}", before.as_deref().unwrap_or("?"), after.as_deref().unwrap_or("?")))
}

/// To about three figures.
fn figure(number: f64) -> String {
    match number {
        ..10.0 => format!("{number:.2}"),
        ..100.0 => format!("{number:.1}"),
        ..1e6 => format!("{number:.0}"),
        _ => format!("{number:.0e}"),
    }
}

pub fn time(nanos: f64) -> String {
    let (size, unit) =
        [(1e9, "s"), (1e6, "ms"), (1e3, "µs")].into_iter().find(|(size, _)| nanos >= *size).unwrap_or((1.0, "ns"));
    format!("{} {unit}", figure(nanos / size))
}

/// The first few of a list, each as `show` writes it.
pub fn some<T: AsRef<str>>(names: &[T], most: usize, show: fn(&str) -> String) -> String {
    let shown: Vec<_> = names.iter().take(most).map(|name| show(name.as_ref())).collect();
    let rest = names.len() - shown.len();
    shown.join(", ") + &if rest > 0 { format!(" and {rest} more") } else { String::new() }
}

pub fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_control()).map(str::trim).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A span of code in Markdown. It is safe in a table too, where a bar would end the cell.
pub fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", one_line(text).replace('|', "\\|"))
}

/// Running text in Markdown, with nothing in it that marks up, links or mentions.
pub fn prose(text: &str) -> String {
    let escape = |c: char| match c {
        '@' => "@\u{200b}".into(),
        c if "\\`*_[]<>|&~$#!".contains(c) => format!("\\{c}"),
        c => c.to_string(),
    };
    one_line(text).chars().map(escape).collect()
}

/// A spreadsheet would take it for a formula.
pub fn cell(text: String) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text }
}
