//! Each command is a few calls into the library, and one result that is printed as text or JSON.

pub mod project;
pub mod run;
pub mod select;

use crate::settings::{BuildSettings, absolute};
use crate::workspace::Workspace;
use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use serde::Serialize;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Args)]
pub struct Common {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: Format,
    /// The output folder [default: target/jmhmin, build/jmhmin or .jmhmin]
    #[arg(long, value_name = "DIR", value_parser = absolute)]
    out: Option<PathBuf>,
    #[command(flatten)]
    build: BuildSettings,
}

impl Common {
    fn open(&self) -> Result<Workspace> {
        Workspace::open(&self.project, self.out.as_deref(), &self.build)
    }

    fn print(&self, result: &impl Serialize, text: impl FnOnce() -> Result<String>) -> Result<()> {
        let output = match self.format {
            Format::Text => text()?,
            Format::Json => serde_json::to_string_pretty(result)?,
        };
        match writeln!(std::io::stdout(), "{}", output.trim_end()) {
            // A reader such as `head` has seen enough.
            Err(e) if e.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.context("can't write to standard output"),
        }
    }

    /// The command line for another command on the same project.
    fn command_line(&self, command: &str) -> String {
        let project = Some(&self.project).filter(|project| project.as_os_str() != ".");
        let out = self.out.iter().flat_map(|out| ["--out".into(), out.to_string_lossy()]);
        let arguments = project.map(|project| project.to_string_lossy()).into_iter().chain(out);
        let quoted = arguments.map(|argument| format!(" {}", shlex::try_quote(&argument).unwrap_or_default()));
        format!("jmhmin {command}{}", quoted.collect::<String>())
    }
}
