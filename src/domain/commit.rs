//! Describes a commit of the project's history.

use crate::system::text::one_line;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Commit {
    /// This is the full name.
    #[serde(rename = "commit")]
    pub hash: String,
    /// A merge has the last commit of the merged branch here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub merged: Option<String>,
    /// This is the day on which it was committed, as in 2026-01-31.
    pub date: String,
    pub subject: String,
    /// Without this, it only changes documents, tests or the files for CI.
    pub may_change_code: bool,
    /// With this, it can change the code only through the files of the build, such as a pom.
    pub changes_only_the_build: bool,
}

impl Commit {
    /// Gives the start of the name, for messages.
    pub fn short(&self) -> &str {
        self.hash.get(..10).unwrap_or(&self.hash)
    }

    /// Gives the start of the name, the day and the subject on one line.
    pub fn title(&self) -> String {
        one_line(&format!("{} {} {:.100}", self.short(), self.date, self.subject))
    }
}
