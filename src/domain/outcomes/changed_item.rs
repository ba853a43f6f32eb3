//! Describes the things that a change consists of.

use super::NoVerdictReason;
use crate::domain::ids::MethodId;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Describes something that changed, with what was known of it before anything was measured. Plans store it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ChangedItem {
    pub kind: ItemKind,
    /// This is a method's id, or the name of anything else.
    pub id: String,
    #[serde(rename = "watch")]
    pub watched_by: WatchedBy,
    /// This reason is reported if no benchmark watches the item.
    #[serde(rename = "gap")]
    pub no_verdict_reason: NoVerdictReason,
    /// These are the tests that the reason is about.
    pub tests: Vec<String>,
    /// This says why times that show no slowdown do not clear the item.
    pub doubt: Option<String>,
    /// This says up to what size of input the item was checked, if that matters.
    #[serde(default)]
    pub size_limit: Option<String>,
    /// This is what the counts showed, if a counted test reaches the item.
    #[serde(default)]
    pub counted: Option<CountedOutcome>,
}

/// Says what the counts of all tests showed for an item.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CountedOutcome {
    /// No count rose past a threshold, which settles the item unless a time says otherwise.
    NoRise,
    /// No count rose past a threshold, but the change is of a kind that only time can judge.
    NeedsTime,
    /// A count rose past its threshold. The text has the figures.
    MoreWork(String),
}

/// Says what kind of thing changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ItemKind {
    #[default]
    Method,
    /// A file changed that no benchmark can watch.
    File,
    /// Something changed that affects methods without editing them. The text is its noun, such as "dependency".
    #[serde(untagged)]
    Indirect(String),
}

/// Says which benchmarks would show a slowdown through an item.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WatchedBy {
    /// The benchmarks that call the item, which is a method, would show it.
    #[default]
    Itself,
    /// The benchmarks that call one of these methods would show it.
    Methods(BTreeSet<MethodId>),
    /// Any benchmark may show it.
    Any,
    /// No benchmark can show it, for this reason.
    Nothing(String),
}

impl ChangedItem {
    /// Tells whether a benchmark that calls these methods would show a slowdown through this item.
    pub fn is_watched_through(&self, called: &BTreeSet<&MethodId>) -> bool {
        match &self.watched_by {
            WatchedBy::Itself => called.contains(&self.method_id()),
            WatchedBy::Methods(methods) => called.iter().any(|method| methods.contains(*method)),
            WatchedBy::Any => true,
            WatchedBy::Nothing(_) => false,
        }
    }

    pub(super) fn method_id(&self) -> MethodId {
        self.id.as_str().into()
    }

    pub(super) fn name(&self) -> String {
        if self.kind == ItemKind::Method { self.method_id().java_name() } else { self.id.clone() }
    }
}

impl ItemKind {
    pub(super) fn noun(&self) -> &str {
        match self {
            ItemKind::Method => "method",
            ItemKind::File => "file",
            ItemKind::Indirect(noun) => noun,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_is_stored_as_its_noun() {
        for kind in [ItemKind::Method, ItemKind::File, ItemKind::Indirect("annotated class".into())] {
            let json = serde_json::to_value(&kind).unwrap();
            assert_eq!(json, kind.noun());
            assert_eq!(serde_json::from_value::<ItemKind>(json).unwrap(), kind);
        }
    }
}
