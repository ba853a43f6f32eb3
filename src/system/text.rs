//! Puts figures into words, and makes users' text safe for each output format.

use regex::Regex;
use std::sync::LazyLock;

/// Writes a time to about two figures.
pub fn rough_duration(seconds: f64) -> String {
    match seconds {
        ..90.0 => format!("{seconds:.0} s"),
        ..5400.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        _ => format!("{:.1} days", seconds / 86_400.0),
    }
}

/// Writes a count with its noun, which is made plural if need be.
pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix("cy") {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}cies"),
        None => format!("{count} {noun}{}", if noun.ends_with('s') { "es" } else { "s" }),
    }
}

/// Writes a number to about three figures.
pub fn figure(number: f64) -> String {
    match number {
        ..10.0 => format!("{number:.2}"),
        ..100.0 => format!("{number:.1}"),
        ..1e6 => format!("{number:.0}"),
        _ => format!("{number:.0e}"),
    }
}

/// Writes a time in the largest unit that it fills.
pub fn format_nanos(nanos: f64) -> String {
    let (size, unit) =
        [(1e9, "s"), (1e6, "ms"), (1e3, "µs")].into_iter().find(|(size, _)| nanos >= *size).unwrap_or((1.0, "ns"));
    format!("{} {unit}", figure(nanos / size))
}

/// Lists the first few names, each as `show` writes it, and counts the rest.
pub fn first_few<T: AsRef<str>>(names: &[T], most: usize, show: fn(&str) -> String) -> String {
    let shown: Vec<_> = names.iter().take(most).map(|name| show(name.as_ref())).collect();
    let rest = names.len() - shown.len();
    shown.join(", ") + &if rest > 0 { format!(" and {rest} more") } else { String::new() }
}

/// Gives a text with its first letter as a capital.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Gives a name if it is free, and else the first free one that `numbered` makes from 2, 3 and so on.
pub fn free_name(name: &str, numbered: impl Fn(usize) -> String, is_free: impl FnMut(&String) -> bool) -> String {
    [name.to_owned()].into_iter().chain((2..).map(numbered)).find(is_free).unwrap_or_default()
}

/// Joins the lines of a text, and drops its control characters.
pub fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_control()).map(str::trim).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Writes a span of code in Markdown.
pub fn markdown_span(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    // Two fences with nothing between them would open a span that ends in a later text.
    let line = Some(one_line(text)).filter(|line| !line.is_empty()).unwrap_or(" ".into());
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{line}{pad}{fence}")
}

/// Writes a span of code in Markdown that is safe in a table too, where a bar would end the cell.
pub fn markdown_code(text: &str) -> String {
    // After a backslash of its own, an escaped bar would end the cell again.
    markdown_span(&text.replace("\\|", "\\\u{200b}|").replace('|', "\\|"))
}

/// Writes running text in Markdown, with nothing in it that marks up, links or mentions.
pub fn markdown_text(text: &str) -> String {
    // GitHub looks for mentions and links after it has read the escapes. A space without width hides them.
    static LINKED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)(@|:/|www|gh-)|(#)(\d)").expect("it is valid"));
    let escape = |c: char| if "\\`*_[]<>|&~$#!".contains(c) { format!("\\{c}") } else { c.to_string() };
    LINKED.replace_all(&one_line(text), "${1}${2}\u{200b}${3}").chars().map(escape).collect()
}

/// Escapes a cell that a spreadsheet would take for a formula.
pub fn csv_cell(text: String) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text }
}
