//! Builds the tables that `page.js` sorts and searches.

use super::percent;
use crate::domain::ids::MethodId;
use crate::system::text::format_nanos;
use anyhow::Result;
use askama::Template;
use askama::filters::{Html, escape};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use std::io::Write;

/// Only this many rows are plain HTML. The rest are compressed, which keeps a page of many thousand tests small and
/// quick to open.
const PLAIN_ROWS: usize = 15;

/// Holds one table of the page.
pub struct HtmlTable {
    pub caption: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<HtmlCell>>,
    /// This file also has all the rows, so the page need not show them all without scripts.
    pub full_file: Option<&'static str>,
}

/// Holds one cell, as HTML.
#[derive(Default)]
pub struct HtmlCell {
    html: String,
    /// The cell sorts by this number, or by its text if there is none.
    key: Option<f64>,
    is_figure: bool,
}

#[derive(Template)]
#[template(path = "report/table.html")]
struct TableTemplate<'a> {
    table: &'a HtmlTable,
    plain: String,
    packed: Option<String>,
}

impl HtmlTable {
    /// Makes a table. The names in `columns` are separated by `|`.
    pub fn new(caption: impl Into<String>, columns: &str, rows: impl IntoIterator<Item = Vec<HtmlCell>>) -> HtmlTable {
        let columns = columns.split('|').map(String::from).collect();
        HtmlTable { caption: caption.into(), columns, rows: rows.into_iter().collect(), full_file: None }
    }

    pub fn with_columns(mut self, more: impl IntoIterator<Item = String>) -> HtmlTable {
        self.columns.extend(more);
        self
    }

    /// Names a file that has all the rows, which lets the page compress most of them.
    pub fn with_full_file(self, file: &'static str) -> HtmlTable {
        HtmlTable { full_file: Some(file), ..self }
    }

    pub fn html(self) -> Result<String> {
        let shown = self.full_file.map_or(usize::MAX, |_| PLAIN_ROWS).min(self.rows.len());
        let (plain, rest) = self.rows.split_at(shown);
        let packed = (!rest.is_empty()).then(|| compress(&self.rows_html(rest))).transpose()?;
        Ok(TableTemplate { table: &self, plain: self.rows_html(plain), packed }.render()?)
    }

    /// Each cell has the name of its column, which a narrow screen shows beside it.
    fn rows_html(&self, rows: &[Vec<HtmlCell>]) -> String {
        let cell = |(HtmlCell { html, key, is_figure }, column): (&HtmlCell, &String)| {
            let key = key.map_or(String::new(), |key| format!(" data-key=\"{}\"", key as f32));
            let class = if *is_figure { " class=\"n\"" } else { "" };
            format!("<td{class}{key} data-column=\"{}\">{html}</td>", escape_html(column))
        };
        let cells = |row: &Vec<HtmlCell>| row.iter().zip(&self.columns).map(cell).collect::<String>();
        rows.iter().map(|row| format!("<tr>{}</tr>\n", cells(row))).collect()
    }

    fn holds_figures(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row.get(column).is_some_and(|cell| cell.is_figure))
    }
}

impl HtmlCell {
    pub fn text(text: impl AsRef<str>) -> HtmlCell {
        HtmlCell::markup(escape_html(text.as_ref()))
    }

    pub fn name(id: &str) -> HtmlCell {
        HtmlCell::markup(id_html(id))
    }

    pub fn figure(key: f64, text: String) -> HtmlCell {
        HtmlCell { key: Some(key), is_figure: true, ..HtmlCell::text(text) }
    }

    pub fn count(count: usize) -> HtmlCell {
        HtmlCell { key: None, ..HtmlCell::figure(0.0, count.to_string()) }
    }

    pub fn share(share: f64) -> HtmlCell {
        HtmlCell::figure(share, percent(share))
    }

    pub fn time(nanos: f64) -> HtmlCell {
        HtmlCell::figure(nanos, format_nanos(nanos))
    }

    /// Makes a cell from HTML. Any user's text in it must already be escaped.
    pub fn markup(html: String) -> HtmlCell {
        HtmlCell { html, ..HtmlCell::default() }
    }

    pub fn with_note(self, note: &str) -> HtmlCell {
        HtmlCell { html: format!("{}<br><small>{}</small>", self.html, escape_html(note)), ..self }
    }

    pub fn sorted_by(self, key: Option<f64>) -> HtmlCell {
        HtmlCell { key, ..self }
    }
}

pub fn escape_html(text: &str) -> String {
    let Ok(safe) = escape(text, Html);
    safe.to_string()
}

/// Writes the id of a test, a method or a benchmark as HTML, in which the package is less prominent.
pub fn id_html(id: &str) -> String {
    let is_package =
        |part: &&str| part.starts_with(char::is_lowercase) && part.ends_with('.') && !part.contains(['#', ' ']);
    let (package, rest) = id.split_at(id.split_inclusive('.').take_while(is_package).map(str::len).sum());
    let parts: String =
        rest.split_inclusive(['#', '.', '(']).map(|part| format!("<wbr>{}", escape_html(part))).collect();
    format!("<code><i>{}</i>{parts}</code>", escape_html(package))
}

/// Writes a method as Java does, as HTML.
pub fn method_html(method: &MethodId) -> String {
    id_html(&method.java_name())
}

/// Writes a command to type, as HTML.
pub fn command_html(command: &str) -> String {
    format!("<kbd>{}</kbd>", escape_html(command))
}

/// Makes a list that opens below a summary. Both are HTML.
pub fn collapsible(summary: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("<li>{item}</li>")).collect();
    format!("<details><summary>{summary}</summary><ul>{items}</ul></details>")
}

fn compress(html: &str) -> Result<String> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    packed.write_all(html.as_bytes())?;
    Ok(BASE64_STANDARD.encode(packed.finish()?))
}
