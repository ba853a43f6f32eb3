//! Writes the sentence that sums up a check.

use super::{Finding, ItemKind, Outcome};
use crate::domain::comparison::{ComparisonRow, Verdict};
use crate::system::text::counted;
use std::collections::BTreeMap;

/// Says what changed, how much of it was checked, and what was found, in one sentence without its full stop.
pub fn summarise(findings: &[Finding], rows: &[ComparisonRow], base: &str) -> String {
    let mut kinds = BTreeMap::new();
    findings.iter().for_each(|one| *kinds.entry((one.kind != ItemKind::Method, one.kind.noun())).or_insert(0) += 1);
    let what = join_with_and(kinds.into_iter().map(|((_, kind), count)| counted(count, kind)).collect());
    let count =
        |outcome, accepted| findings.iter().filter(|one| one.outcome == outcome && one.accepted == accepted).count();
    let (all, new) = (findings.len(), count(Outcome::New, false));
    let checked = all - new - count(Outcome::NotChecked, false);
    let how_much = match checked {
        0 if all == 1 => "it was not checked".to_owned(),
        0 => "none was checked".into(),
        1 if all == 1 => "it was checked".into(),
        2 if all == 2 => "both were checked".into(),
        _ if checked == all => format!("all {all} were checked"),
        1 => format!("1 of the {all} was checked"),
        _ => format!("{checked} of the {all} were checked"),
    };
    let missing = rows.iter().filter(|row| row.verdict == Verdict::Missing).count();
    let unclear = count(Outcome::Inconclusive, false);
    let more_work = count(Outcome::MoreWork, false);
    let is = |count| if count == 1 { "is" } else { "are" };
    let found = [
        (count(Outcome::Regressed, false), "regressed".to_owned()),
        (count(Outcome::Regressed, true), "regressed as accepted".into()),
        (missing, format!("benchmark{} gave no result", if missing == 1 { "" } else { "s" })),
        (more_work, format!("{} more work", if more_work == 1 { "does" } else { "do" })),
        (unclear, format!("{} inconclusive", is(unclear))),
        (count(Outcome::Improved, false), "improved".into()),
        (new, format!("{} new", is(new))),
    ];
    let is_clear = checked > 0 && found[..5].iter().all(|(count, _)| *count == 0);
    let found = found.into_iter().filter(|(count, _)| *count > 0).map(|(count, words)| format!("{count} {words}"));
    let parts = [how_much].into_iter().chain(is_clear.then(|| "no slowdown was found".into())).chain(found);
    format!("{what} changed since {base:.10}: {}", join_with_and(parts.collect()))
}

fn join_with_and(mut parts: Vec<String>) -> String {
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
}
