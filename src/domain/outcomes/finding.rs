//! Defines the outcome of one changed item.

use super::ItemKind;
use crate::domain::ids::MethodId;
use serde::{Deserialize, Serialize};

/// Says what a check concludes about one changed item. The most urgent outcome sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Regressed,
    /// The counts rose past a threshold, and time did not confirm that.
    MoreWork,
    Inconclusive,
    NotChecked,
    Improved,
    Unchanged,
    New,
}

/// Names a kind of evidence for an outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    Counts,
    /// A benchmark was measured, for its time or for its bytes.
    Time,
}

/// Holds a changed item's outcome, as `check.json` has it. Other programs rely on these fields.
#[derive(Clone, Serialize, Deserialize)]
pub struct Finding {
    /// This is the item's id, if the item is a method.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<MethodId>,
    pub kind: ItemKind,
    /// This is the item's name as people write it.
    pub name: String,
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The outcome rests on this.
    #[serde(default)]
    pub evidence: Vec<Evidence>,
    /// These are the tests that the outcome or the reason is about.
    pub tests: Vec<String>,
    /// This is true if `jmhmin.toml` accepts the item's regression.
    pub accepted: bool,
}

impl Finding {
    /// Tells whether `--strict` fails on this outcome.
    pub fn is_doubtful(&self) -> bool {
        matches!(self.outcome, Outcome::MoreWork | Outcome::Inconclusive | Outcome::NotChecked)
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(f)
    }
}
