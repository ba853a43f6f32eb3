//! Writes a grown input as a JMH benchmark that needs no jmhmin, so that a user can keep it.

use super::body::escape;
use super::name::GeneratedName;
use crate::domain::comparison::GrownBenchmark;
use crate::domain::growth::GrowthReport;
use crate::domain::ids::TestId;
use crate::jvm::embedded;
use crate::system::{files, secrets};
use anyhow::Result;
use askama::Template;
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// Holds the calls of a grown run as Java source. `grow/BenchmarkStatements.java` writes them.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Statements {
    Written {
        fields: Vec<InputField>,
        lines: Vec<String>,
    },
    /// The text says why there is no source.
    Impossible(String),
}

/// Declares a field that holds a grown value.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InputField {
    type_name: String,
    name: String,
    value: String,
    is_immutable: bool,
}

#[derive(Template)]
#[template(path = "GrownBenchmark.java.txt", escape = "none")]
struct GrownTemplate<'a> {
    package: &'a str,
    class: &'a str,
    method: &'a str,
    test: String,
    description: String,
    sizes: String,
    fields: &'a [InputField],
    lines: &'a [String],
}

impl GrownTemplate<'_> {
    fn uses(&self, code: &str) -> bool {
        let mut all = self.lines.iter().chain(self.fields.iter().map(|field| &field.value));
        all.any(|line| line.contains(code))
    }

    /// A call may change an array or use up a stream, so each call then needs new ones.
    fn set_up_level(&self) -> &str {
        if self.fields.iter().all(|field| field.is_immutable) { "Trial" } else { "Invocation" }
    }
}

/// Makes the benchmark for a test, whose usual benchmark has this name.
pub fn benchmark(
    test: &TestId,
    name: &GeneratedName,
    report: &GrowthReport,
    statements: Statements,
) -> Result<GrownBenchmark> {
    let (fields, lines) = match statements {
        Statements::Impossible(why) => return Ok(GrownBenchmark::Impossible(why)),
        _ if !test.class().contains('.') => {
            return Ok(GrownBenchmark::Impossible("JMH refuses the test's unnamed package".into()));
        }
        Statements::Written { fields, lines } => (fields, lines),
    };
    let class = format!("Grown{}_{:04x}", name.class, files::checksum(report.input.to_string()) as u16);
    let sizes: Vec<_> = report.sizes.iter().map(|at| format!("\"{}\"", at.scale)).collect();
    let template = GrownTemplate {
        package: &name.package,
        class: &class,
        method: &name.method,
        test: escape(test),
        description: escape(&report.description),
        sizes: sizes.join(", "),
        fields: &fields,
        lines: &lines,
    };
    let path = format!("{}/{class}.java", name.package.replace('.', "/"));
    // A test may have read its input from the environment.
    Ok(GrownBenchmark::Source { path, text: secrets::hide(&template.render()?) + "\n" })
}

/// Writes a benchmark's source below a folder, together with the classes that grow its inputs. It gives the file.
pub fn write_with_helpers(folder: &Path, path: &str, text: &str) -> Result<PathBuf> {
    for (helper, source) in embedded::packages(&["inputs"]) {
        files::write(&folder.join(helper), source)?;
    }
    let file = folder.join(files::without_dots(&Path::new("/").join(path)).strip_prefix("/")?);
    files::write(&file, text)?;
    Ok(file)
}
