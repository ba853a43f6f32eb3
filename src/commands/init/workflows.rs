//! Fills in the templates of the CI files. The files in `examples/ci` are made from them too.

use super::Service;
use super::project_facts::ProjectFacts;
use crate::system::files;
use anyhow::Result;
use askama::Template;

const GITLAB_PIPELINE: &str = ".gitlab-ci.yml";

/// The jobs go here if the project already has a pipeline.
pub const GITLAB_JOBS: &str = ".gitlab/jmhmin.yml";

pub struct Workflows<'a> {
    pub facts: &'a ProjectFacts,
    pub repository: &'a str,
    pub version: &'a str,
    pub shards: Option<u8>,
}

#[derive(Template)]
#[template(path = "ci/github.yml", escape = "none", syntax = "workflow")]
struct Github<'a> {
    ci: &'a Workflows<'a>,
}

#[derive(Template)]
#[template(path = "ci/github-matrix.yml", escape = "none", syntax = "workflow")]
struct GithubMatrix<'a> {
    ci: &'a Workflows<'a>,
    shards: u8,
}

#[derive(Template)]
#[template(path = "ci/github-comment.yml", escape = "none", syntax = "workflow")]
struct GithubComment<'a> {
    ci: &'a Workflows<'a>,
}

#[derive(Template)]
#[template(path = "ci/gitlab.yml", escape = "none", syntax = "workflow")]
struct Gitlab<'a> {
    ci: &'a Workflows<'a>,
}

impl Workflows<'_> {
    /// Gives each file's path below the top of the repository, and its text.
    pub fn files(&self, service: Service) -> Result<Vec<(&'static str, String)>> {
        let ci = self;
        let texts = match service {
            Service::Github => {
                let check = self
                    .shards
                    .map_or_else(|| Github { ci }.render(), |shards| GithubMatrix { ci, shards }.render())?;
                vec![
                    (".github/workflows/jmhmin.yml", check),
                    (".github/workflows/jmhmin-comment.yml", GithubComment { ci }.render()?),
                ]
            }
            Service::Gitlab => {
                let pipeline = files::read_text(&self.facts.top.join(GITLAB_PIPELINE));
                let has_other_jobs = pipeline.is_ok_and(|text| !text.contains("jmhmin check"));
                vec![(if has_other_jobs { GITLAB_JOBS } else { GITLAB_PIPELINE }, Gitlab { ci }.render()?)]
            }
        };
        Ok(texts.into_iter().map(|(name, text)| (name, text + "\n")).collect())
    }

    fn action(&self) -> String {
        format!("{}@v{}", self.repository, self.version)
    }

    /// Gives the project's folder as a string of YAML, unless it is the top of the repository.
    fn folder(&self) -> Option<String> {
        (!self.facts.folder.is_empty()).then(|| serde_json::Value::from(self.facts.folder.as_str()).to_string())
    }

    fn branch(&self) -> String {
        serde_json::Value::from(self.facts.default_branch.as_str()).to_string()
    }

    /// Gives an image that has Git, curl, the JDK and the build tool.
    fn image(&self) -> String {
        match self.facts.tool {
            Some("gradle") => format!("gradle:jdk{}", self.facts.java),
            _ => format!("maven:3-eclipse-temurin-{}", self.facts.java),
        }
    }
}
