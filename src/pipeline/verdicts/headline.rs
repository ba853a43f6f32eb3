//! Puts a check's verdict into a few words, for the comment and for the report.

use super::slowed_methods::{SlowedMethod, slowed_methods};
use crate::domain::comparison::Comparison;
use crate::domain::outcomes::{CheckStatus, Finding};
use crate::system::text::counted;

/// Gives the verdict without a capital or a full stop. `code` formats a method's name.
pub fn headline<'a>(
    comparison: &Comparison,
    mut findings: impl Iterator<Item = &'a Finding>,
    status: CheckStatus,
    code: fn(&str) -> String,
) -> String {
    let has_accepted = comparison.benchmarks.iter().any(|row| row.accepted.is_some());
    match (&slowed_methods(comparison)[..], status) {
        ([one], _) => format!("with this change, {} {}", code(&format!("{:.1000}", one.name())), one.effect()),
        (methods @ [_, ..], _) => {
            let effect =
                if methods.iter().any(SlowedMethod::allocates) { "are slower or allocate more" } else { "are slower" };
            format!("with this change, {} {effect}", counted(methods.len(), "method"))
        }
        (_, CheckStatus::Passed) if findings.any(Finding::is_doubtful) => {
            "no slowdown was found, but not all is certain".into()
        }
        (_, CheckStatus::Passed) if has_accepted => "each slowdown is accepted".into(),
        (_, CheckStatus::Passed) => "no slowdown was found".into(),
        _ => "this change could not be cleared".into(),
    }
}
