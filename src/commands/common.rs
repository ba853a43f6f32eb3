//! Defines the flags that most commands have, and opens the project that they name.

use crate::jvm::build::Workspace;
use crate::jvm::build::workspace::ProjectLocation;
use crate::settings::{BuildSettings, BuildTool, absolute, cargo};
use crate::system::progress::print;
use crate::system::shell;
use anyhow::Result;
use clap::{Args, ValueEnum};
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TestsFormat {
    Text,
    Json,
    Csv,
    /// The tests as a value for Maven's -Dtest=
    Surefire,
    /// The tests as --tests arguments
    Gradle,
}

/// This is implemented by each type that can be the value of `--format`.
pub trait FormatChoice: ValueEnum + Send + Sync + 'static {}

impl<F: ValueEnum + Send + Sync + 'static> FormatChoice for F {}

/// This says how jmhmin was started: by itself, or as `cargo jmhmin`.
#[derive(Default)]
pub struct Caller {
    pub cargo: bool,
    pub manifest: Option<PathBuf>,
}

#[derive(Args)]
pub struct FormatFlag<F: FormatChoice = Format> {
    /// How to print the result
    #[arg(long, default_value = "text")]
    pub format: F,
}

#[derive(Args)]
pub struct CommonFlags<F: FormatChoice = Format> {
    /// The project's folder [default: the current one]
    project: Option<PathBuf>,
    #[command(flatten)]
    pub output: FormatFlag<F>,
    /// The output folder [default: target/jmhmin, build/jmhmin or .jmhmin]
    #[arg(long, value_name = "DIR", value_parser = absolute)]
    out: Option<PathBuf>,
    /// A plugin's description of the project, which then is not built again
    #[arg(long, value_name = "FILE", value_parser = absolute, hide = true)]
    pub model: Vec<PathBuf>,
    #[command(flatten)]
    pub build: BuildSettings,
}

impl FormatFlag {
    /// Prints the result as JSON, or else as the text that the function makes.
    pub fn print(&self, result: &impl Serialize, text: impl FnOnce() -> Result<String>) -> Result<()> {
        print(&match self.format {
            Format::Text => text()?,
            Format::Json => serde_json::to_string_pretty(result)?,
        })
    }
}

impl Caller {
    /// Finds the project that is named, or else the one that Cargo's manifest describes, or else the current folder.
    pub fn locate_project(&self, named: Option<&Path>) -> Result<ProjectLocation> {
        let part = if self.cargo && named.is_none() { cargo::java_part(self.manifest.as_deref())? } else { None };
        let beside_manifest =
            self.manifest.as_deref().and_then(Path::parent).filter(|folder| !folder.as_os_str().is_empty());
        let (project, default_out, layers) = match part {
            Some(part) => (part.project, Some(part.out), part.layers),
            None => (named.or(beside_manifest).unwrap_or(Path::new(".")).to_owned(), None, Vec::new()),
        };
        Ok(ProjectLocation { project, out: None, default_out, layers, models: Vec::new() })
    }
}

impl<F: FormatChoice> CommonFlags<F> {
    pub fn open(&self, caller: &Caller) -> Result<Workspace> {
        Workspace::open(self.locate_project(caller)?, &self.build)
    }

    /// Opens the workspace for a command that may need no project.
    pub fn open_anywhere(&self, caller: &Caller) -> Result<Workspace> {
        Workspace::open_anywhere(self.locate_project(caller)?, &self.build)
    }

    pub fn locate_project(&self, caller: &Caller) -> Result<ProjectLocation> {
        Ok(ProjectLocation {
            out: self.out.clone(),
            models: self.model.clone(),
            ..caller.locate_project(self.project.as_deref())?
        })
    }

    /// Gives the command that the user has to type to run the selection.
    pub fn run_command(&self, caller: &Caller, tool: Option<BuildTool>) -> String {
        if !self.model.is_empty() {
            return if tool == Some(BuildTool::Gradle) { "gradle jmhRun" } else { "mvn jmhmin:run" }.into();
        }
        let paths = [("", &self.project), ("--out ", &self.out), ("--manifest-path ", &caller.manifest)];
        let given = paths
            .into_iter()
            .filter_map(|(flag, path)| Some(format!(" {flag}{}", shell::quote(path.as_ref()?.to_str()?))));
        format!("{}jmhmin run{}", if caller.cargo { "cargo " } else { "" }, given.collect::<String>())
    }
}
