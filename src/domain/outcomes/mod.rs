//! Turns what changed and what was measured into one outcome for each change, and one status for the whole check.

mod changed_item;
mod decision;
mod finding;
mod no_verdict;
mod summary;

pub use changed_item::{ChangedItem, CountedOutcome, ItemKind, WatchedBy};
pub use decision::{CheckStatus, Decision, ObservedRow, decide};
pub use finding::{Evidence, Finding, Outcome};
pub use no_verdict::NoVerdictReason;
pub use summary::summarise;
