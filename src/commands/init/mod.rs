//! Implements `jmhmin init`, which writes the files that run `check` in CI.

mod project_facts;
mod workflows;

use crate::commands::common::{Caller, FormatFlag};
use crate::jvm::build::workspace::canonical_root;
use crate::system::{errors, files};
use anyhow::Result;
use askama::Template;
use project_facts::ProjectFacts;
use serde::Serialize;
use std::path::PathBuf;
use workflows::{GITLAB_JOBS, Workflows};

/// The release workflow names the repository that it publishes to.
const RELEASED_FROM: Option<&str> = option_env!("JMHMIN_REPOSITORY");

/// This stands in for a repository that is not known. Nobody can register it, since GitHub allows no underscore there.
const UNKNOWN_REPOSITORY: &str = "YOUR_ORGANISATION/jmhmin";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Service {
    Github,
    Gitlab,
}

#[derive(clap::Args)]
pub struct Init {
    /// The project's folder [default: the current one]
    project: Option<PathBuf>,
    #[command(flatten)]
    output: FormatFlag,
    /// The CI service to write files for
    #[arg(long, value_name = "SERVICE")]
    ci: Service,
    /// Measure on this many machines
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=200))]
    shards: Option<u8>,
    /// The repository on GitHub that has jmhmin's Action and releases [default: the one that released this binary]
    #[arg(long, value_name = "OWNER/NAME", value_parser = repository_name)]
    repository: Option<String>,
}

#[derive(Serialize, Template)]
#[template(path = "initialised.txt")]
struct InitResult {
    format: u32,
    version: &'static str,
    /// These paths are relative to the top of the repository.
    written: Vec<&'static str>,
    /// This is `maven` or `gradle`, unless `jmhmin.toml` describes the project.
    tool: Option<&'static str>,
    java: u32,
    next_steps: Vec<String>,
    /// Gradle finds the plugin in this repository.
    #[serde(skip)]
    plugin_repository: &'static str,
}

fn repository_name(text: &str) -> Result<String, &'static str> {
    let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    let is_valid = text.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name));
    if is_valid { Ok(text.into()) } else { Err("write it as OWNER/NAME") }
}

impl Init {
    pub fn execute(&self, caller: &Caller) -> Result<()> {
        let facts = ProjectFacts::read(&canonical_root(&caller.locate_project(self.project.as_deref())?.project)?)?;
        let (repository, version) = (self.repository.as_deref().or(RELEASED_FROM), env!("CARGO_PKG_VERSION"));
        let workflows = Workflows {
            facts: &facts,
            repository: repository.unwrap_or(UNKNOWN_REPOSITORY),
            version,
            shards: self.shards,
        };
        let new_files = workflows.files(self.ci)?;
        // A link that leads nowhere is the user's file too.
        if let Some((name, _)) = new_files.iter().find(|(name, _)| facts.top.join(name).symlink_metadata().is_ok()) {
            return Err(errors::wrong_input(
                format!("{} is already there, so nothing was written", facts.top.join(name).display()),
                "Move it away to have it written again.",
            ));
        }
        new_files.iter().try_for_each(|(name, text)| files::write(&facts.top.join(name), text))?;

        let written = Vec::from_iter(new_files.iter().map(|(name, _)| *name));
        let mut next_steps = Vec::new();
        if repository.is_none() {
            next_steps.push(format!(
                "This jmhmin was built from source, so it knows no release. Replace {UNKNOWN_REPOSITORY} with a \
                 repository that has the release v{version}, as docs/installing.md explains."
            ));
        }
        if written.contains(&GITLAB_JOBS) {
            next_steps.push(format!("Add `- local: {GITLAB_JOBS}` under `include:` in .gitlab-ci.yml."));
        }
        next_steps.push(match self.ci {
            Service::Github => format!("Commit the files. Comments start once they are on {}.", facts.default_branch),
            Service::Gitlab => "Commit the file.".into(),
        });
        let plugin_repository = if RELEASED_FROM.is_some() { "mavenCentral()" } else { "mavenLocal()" };
        let result = InitResult {
            format: 1,
            version,
            written,
            tool: facts.tool,
            java: facts.java,
            next_steps,
            plugin_repository,
        };
        self.output.print(&result, || Ok(result.render()?))
    }
}
