//! Decides the outcome of each changed item, and the status of the whole check.

use super::{ChangedItem, CountedOutcome, Evidence, Finding, ItemKind, NoVerdictReason, Outcome, WatchedBy};
use crate::domain::comparison::{ComparisonRow, Scope, Verdict};
use crate::domain::growth::GrowthReport;
use crate::domain::ids::MethodId;
use crate::system::text::{counted, figure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Joins a benchmark's row with the affected methods that its tests call.
pub struct ObservedRow<'a> {
    pub row: &'a ComparisonRow,
    pub watches: BTreeSet<&'a MethodId>,
}

/// Says how a whole check ends. Each value has one exit status.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckStatus {
    Passed,
    Regressed,
    /// A benchmark gave no result.
    Missing,
    /// Changed code could not be instrumented.
    Untraced,
    /// Something is inconclusive or not checked, and `--strict` is given.
    Doubtful,
    /// Tests reach the change, and none got a verdict.
    NoVerdict,
}

/// Holds the outcome of each changed item, and the status of the check.
pub struct Decision {
    /// These are in the order of the items.
    pub findings: Vec<Finding>,
    pub status: CheckStatus,
    /// This is the most telling reason among the changes that tests reach and that got no verdict.
    pub main_reason: Option<NoVerdictReason>,
}

/// Gives each item one outcome, and the check one status. If the rows are only one shard's, the items that they do not
/// watch are left out.
pub fn decide(items: &[ChangedItem], rows: &[ObservedRow], strict: bool, has_all_shards: bool) -> Decision {
    let watched = items.iter().filter(|item| has_all_shards || rows.iter().any(|one| one.watches_item(item)));
    let (findings, reasons): (Vec<_>, Vec<Option<NoVerdictReason>>) =
        watched.map(|item| find_outcome(item, items, rows)).unzip();
    let has = |verdict| rows.iter().any(|one| one.row.verdict == verdict && one.row.accepted.is_none());
    let main_reason = reasons.into_iter().flatten().filter(|reason| reason.is_reached()).min();
    let has_a_verdict =
        rows.iter().any(ObservedRow::has_verdict) || findings.iter().any(|finding| !finding.evidence.is_empty());
    let status = match () {
        _ if has(Verdict::Regressed) => CheckStatus::Regressed,
        _ if has(Verdict::Missing) => CheckStatus::Missing,
        _ if main_reason == Some(NoVerdictReason::Untraced) => CheckStatus::Untraced,
        _ if strict && (has(Verdict::Inconclusive) || findings.iter().any(Finding::is_doubtful)) => {
            CheckStatus::Doubtful
        }
        _ if has_all_shards && main_reason.is_some() && !has_a_verdict => CheckStatus::NoVerdict,
        _ => CheckStatus::Passed,
    };
    Decision { findings, status, main_reason }
}

impl ObservedRow<'_> {
    /// Gives the item that most likely caused this row's regression. That is the first suspect, or else an indirect
    /// change that affects the first suspect.
    fn likeliest_cause<'a>(&self, items: &'a [ChangedItem]) -> Option<&'a ChangedItem> {
        let first = self.row.suspects.first()?;
        let calls_it =
            |item: &&ChangedItem| matches!(&item.watched_by, WatchedBy::Methods(methods) if methods.contains(first));
        items
            .iter()
            .find(|item| item.kind == ItemKind::Method && item.method_id() == *first)
            .or_else(|| items.iter().find(calls_it))
    }

    fn watches_item(&self, item: &ChangedItem) -> bool {
        let is_new = matches!(item.watched_by, WatchedBy::Any) && self.row.verdict == Verdict::New;
        !is_new && item.is_watched_through(&self.watches)
    }

    /// Tells whether the benchmark was measured on both sides.
    fn has_verdict(&self) -> bool {
        match self.row.verdict {
            Verdict::Regressed | Verdict::Improved | Verdict::Unchanged => true,
            Verdict::Inconclusive => self.row.before.is_some(),
            Verdict::Missing | Verdict::New => false,
        }
    }

    /// Tells whether the row says anything against counts that have not risen.
    fn outweighs_counts(&self, item: &ChangedItem, items: &[ChangedItem]) -> bool {
        let row = self.row;
        match row.verdict {
            Verdict::Regressed => self.likeliest_cause(items).is_none_or(|cause| cause.id == item.id),
            Verdict::Inconclusive => row.slowdown.is_some_and(|ratio| ratio > 1.0 + row.threshold.unwrap_or(0.0)),
            Verdict::Improved | Verdict::Unchanged => true,
            Verdict::Missing | Verdict::New => false,
        }
    }

    /// Gives the outcome, with any note, that this row alone means for an item that it watches.
    fn outcome_for(
        &self,
        item: &ChangedItem,
        items: &[ChangedItem],
    ) -> Result<(Outcome, Option<String>), NoVerdictReason> {
        let row = self.row;
        match row.verdict {
            Verdict::Regressed => Ok(match (&row.accepted, self.likeliest_cause(items)) {
                (Some(why), _) => (Outcome::Regressed, Some(format!("it is accepted: {why}"))),
                (None, Some(other)) if other.id != item.id => {
                    (Outcome::Inconclusive, Some(format!("its test regressed, more likely through {}", other.name())))
                }
                (None, _) => {
                    let order = row.grown.as_ref().and_then(GrowthReport::change_of_order);
                    (Outcome::Regressed, order.map(|change| format!("it {change}")).or(row.note.clone()))
                }
            }),
            Verdict::Inconclusive if !self.has_verdict() => Err(NoVerdictReason::Budget),
            Verdict::Inconclusive => Ok((Outcome::Inconclusive, row.note.clone())),
            Verdict::Unchanged | Verdict::Improved if item.doubt.is_some() => {
                Ok((Outcome::Inconclusive, item.doubt.clone()))
            }
            Verdict::Unchanged => Ok((Outcome::Unchanged, None)),
            Verdict::Improved => Ok((Outcome::Improved, None)),
            Verdict::Missing => Err(NoVerdictReason::GaveNoResult),
            Verdict::New => Err(NoVerdictReason::OnlyOnHead),
        }
    }
}

/// Gives an item's finding from its counts and the most urgent row that watches it. If neither gave a verdict, it also
/// gives the reason.
fn find_outcome(item: &ChangedItem, items: &[ChangedItem], rows: &[ObservedRow]) -> (Finding, Option<NoVerdictReason>) {
    let is_settled = item.counted == Some(CountedOutcome::NoRise);
    let counts = |one: &&ObservedRow| one.watches_item(item) && (!is_settled || one.outweighs_counts(item, items));
    let watching: Vec<_> = rows.iter().filter(counts).collect();
    // Any outcome comes before any reason for having none, and a regression that fails before an accepted one.
    let outcomes = watching.iter().map(|one| (one.outcome_for(item, items), one.row));
    let first = outcomes.min_by_key(|(outcome, row)| {
        (outcome.as_ref().map(|(outcome, _)| *outcome).map_err(|reason| *reason), row.accepted.is_some())
    });
    let tests = first.as_ref().map_or(item.tests.clone(), |(_, row)| vec![row.label()]);
    let by_time = first.as_ref().map_or(Err(item.no_verdict_reason), |(outcome, _)| outcome.clone());
    let is_timed = by_time.is_ok();
    let found = match (by_time, &item.counted) {
        (found @ Ok((Outcome::Regressed, _)), _) => found,
        (_, Some(CountedOutcome::MoreWork(figures))) => {
            let of_methods = watching.iter().filter(|one| one.row.quantity.scope == Scope::Method);
            let ratios = of_methods.filter_map(|one| Some((one.row.slowdown?, one.row.verdict)));
            let timed = match ratios.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((ratio, Verdict::Inconclusive)) => format!("the measured {}× is not certain", figure(ratio)),
                Some((ratio, _)) => format!("measuring gave {}×", figure(ratio)),
                None => "it was not measured".into(),
            };
            Ok((Outcome::MoreWork, Some(format!("{figures}, but {timed}"))))
        }
        (Err(_), Some(CountedOutcome::NoRise)) if item.doubt.is_some() => {
            Ok((Outcome::Inconclusive, item.doubt.clone()))
        }
        (Err(_), Some(CountedOutcome::NoRise)) => Ok((Outcome::Unchanged, None)),
        (found, _) => found,
    };
    let (outcome, reason) = match (found.clone(), &item.watched_by) {
        (_, WatchedBy::Nothing(reason)) => (Outcome::NotChecked, Some(reason.clone())),
        (Ok((outcome, None)), WatchedBy::Methods(methods)) if item.counted.is_none() => {
            (outcome, unmeasured_among(methods, &watching))
        }
        (Ok((outcome @ (Outcome::Unchanged | Outcome::Improved), None)), _) => (outcome, item.size_limit.clone()),
        (Ok(verdict), _) => verdict,
        (Err(NoVerdictReason::New), _) => (Outcome::New, Some(NoVerdictReason::New.explanation().into())),
        (Err(reason), _) => (Outcome::NotChecked, Some(reason.explanation().into())),
    };
    let is_counted = item.counted.is_some() && found.is_ok();
    let finding = Finding {
        method: (item.kind == ItemKind::Method).then(|| item.method_id()),
        kind: item.kind.clone(),
        name: item.name(),
        outcome,
        reason,
        evidence: is_counted
            .then_some(Evidence::Counts)
            .into_iter()
            .chain(is_timed.then_some(Evidence::Time))
            .collect(),
        tests,
        accepted: outcome == Outcome::Regressed && first.is_some_and(|(_, row)| row.accepted.is_some()),
    };
    (finding, found.err())
}

/// Says how many of these methods no row has measured, if there are any.
fn unmeasured_among(methods: &BTreeSet<MethodId>, rows: &[&ObservedRow]) -> Option<String> {
    let is_measured = |method: &&MethodId| rows.iter().any(|one| one.has_verdict() && one.watches.contains(method));
    let left: Vec<_> = methods.iter().filter(|method| !is_measured(method)).map(MethodId::java_name).collect();
    let first = left.first()?;
    Some(format!(
        "{} of the {} that it may affect went unmeasured, such as {first}",
        left.len(),
        counted(methods.len(), "method")
    ))
}
