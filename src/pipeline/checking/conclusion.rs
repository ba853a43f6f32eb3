//! Makes a check's report from its plan and the results of measuring.

use super::plan::{BenchmarkResult, CheckPlan, CheckResults, OneSidedTest, PickedTest, PlannedBenchmark, Purpose};
use crate::domain::comparison::{Acceptance, Comparison, ComparisonRow, Rule, Verdict};
use crate::domain::ids::MethodId;
use crate::domain::outcomes::{
    self, ChangedItem, Decision, Finding, ItemKind, NoVerdictReason, ObservedRow, WatchedBy,
};
use crate::domain::selector::Pick;
use crate::pipeline::verdicts::check_report::{CheckReport, CheckSeconds};
use crate::system::text::counted;
use anyhow::Result;
use statrs::statistics::{Data, Median};
use std::collections::{BTreeMap, BTreeSet};

/// Joins a benchmark of the plan with its result.
struct MeasuredBenchmark<'a> {
    index: usize,
    planned: &'a PlannedBenchmark,
    result: BenchmarkResult,
}

impl CheckPlan {
    /// Makes the report from the results of some shards. If those are not all shards, the picks of the others are taken
    /// to watch the methods that they call.
    pub fn report(&self, shards: Vec<CheckResults>, has_all_shards: bool) -> Result<CheckReport> {
        let measuring = shards.iter().map(|shard| shard.seconds).sum();
        let results: BTreeMap<_, _> = shards.into_iter().flat_map(|shard| shard.benchmarks).collect();
        let in_other_shards = self.picks().filter(|(index, _)| !has_all_shards && !results.contains_key(index));
        let in_other_shards: Vec<_> = in_other_shards.map(|(_, planned)| planned).collect();
        let with_plan =
            |(index, result)| Some(MeasuredBenchmark { index, planned: self.benchmarks.get(index)?, result });
        let mut measured: Vec<_> = results.into_iter().filter_map(with_plan).collect();

        let regressed = measured.iter().filter(|one| one.result.row.verdict == Verdict::Regressed);
        let regressed: Vec<_> = regressed.map(|one| one.planned.pick.clone()).collect();
        // The single tests of a bundle are timed only to name the slower ones.
        measured.retain(|one| one.planned.waits_for.is_none() || regressed.contains(&one.planned.pick));
        let spared: Vec<_> = measured.extract_if(.., |one| one.result.spared).collect();

        // Counts settle what an optional benchmark would have watched.
        measured.retain(|one| !one.result.unmeasured || one.planned.purpose != Purpose::Optional);

        let compared = measured.iter().filter(|one| one.result.row.verdict != Verdict::New).map(|one| one.planned);
        let watched: BTreeSet<_> = compared.chain(in_other_shards).flat_map(|one| self.watched_by(one)).collect();
        let mut change = self.change.clone();
        change.unwatched.retain(|method| !watched.contains(method));

        let mut rows: Vec<_> = measured.iter().map(|one| self.row_with_suspects(one, &regressed)).collect();
        if has_all_shards {
            rows.extend(self.one_sided_rows(&change.unwatched));
        }
        let mut comparison = Comparison::new(Rule::Forks, self.verdicts.threshold(), rows, self.warnings.clone());
        Acceptance::new(&self.verdicts.accept)?.apply(&mut comparison);

        let decision = self.decide(&self.items_with_spared(&spared), &comparison, &measured, has_all_shards);
        let summary = self.summary(&decision.findings, &comparison, has_all_shards);
        let (methods, other_changes) = decision.findings.into_iter().partition(|one| one.kind == ItemKind::Method);
        let resolutions: Vec<_> = measured.iter().filter_map(|one| one.result.resolution).collect();
        let mut report = CheckReport {
            summary,
            methods,
            other_changes,
            comparison,
            change,
            costs: self.costs.clone(),
            growth: self.growth.clone(),
            left_out: self.left_out,
            unmeasured: measured.iter().filter(|one| one.result.unmeasured).map(|one| one.result.row.label()).collect(),
            spared: spared.iter().map(|one| one.result.row.label()).collect(),
            resolution: (!resolutions.is_empty()).then(|| Data::new(resolutions).median()),
            seconds: CheckSeconds { measuring, ..self.seconds },
            status: decision.status,
            main_reason: decision.main_reason,
            indexes_in_plan: measured.iter().map(|one| one.index).collect(),
        };
        report.comparison.warnings.extend(measuring_warnings(&report));
        Ok(report)
    }

    fn watched_by(&self, benchmark: &PlannedBenchmark) -> BTreeSet<&MethodId> {
        benchmark.pick.iter().flat_map(|test| &self.tests[test].watches).collect()
    }

    /// Gives a benchmark's row, with its suspects if it has regressed. A bundle gets the suspects of the test that is
    /// likeliest to be slower, and lists that test first.
    fn row_with_suspects(&self, benchmark: &MeasuredBenchmark, regressed: &[Pick]) -> ComparisonRow {
        let (mut row, pick) = (benchmark.result.row.clone(), &benchmark.planned.pick);
        if row.verdict != Verdict::Regressed {
            return row;
        }
        let regressed_alone = |test: usize| regressed.contains(&vec![test]);
        let evidence = |test: usize| (regressed_alone(test), self.tests[&test].growth);
        let likeliest =
            pick.iter().fold(pick[0], |best, next| if evidence(*next) > evidence(best) { *next } else { best });
        let PickedTest { id, suspects, reproduce, counted, grown, grown_benchmark, .. } = &self.tests[&likeliest];
        row.tests.sort_by_key(|test| test != id);
        row.suspects = suspects.iter().map(|suspect| suspect.method.clone()).collect();
        (row.evidence, row.reproduce, row.counted) = (suspects.clone(), Some(reproduce.clone()), counted.clone());
        (row.grown, row.grown_benchmark) = (grown.clone(), grown_benchmark.clone());
        if pick.len() > 1 {
            let note = if regressed_alone(likeliest) {
                "its first test is slower alone too"
            } else {
                "none of its tests proved slower alone"
            };
            row.note = Some(note.into());
        }
        row
    }

    /// Gives the rows of the one-sided tests that matter when these methods are unwatched.
    fn one_sided_rows(&self, unwatched: &[MethodId]) -> Vec<ComparisonRow> {
        let matters = |test: &&OneSidedTest| {
            let methods = test.only_if_unwatched.as_ref();
            methods.is_none_or(|methods| methods.iter().any(|method| unwatched.contains(method)))
        };
        self.one_sided_tests.iter().filter(matters).map(|test| test.row.clone()).collect()
    }

    /// Decides the outcomes and the status. The comparison has the rows of the measured benchmarks first, and then
    /// those of one-sided tests, which watch nothing.
    fn decide(
        &self,
        items: &[ChangedItem],
        comparison: &Comparison,
        measured: &[MeasuredBenchmark],
        has_all_shards: bool,
    ) -> Decision {
        let watches = measured.iter().map(|one| self.watched_by(one.planned));
        let watches = watches.chain(std::iter::repeat_with(BTreeSet::new));
        let rows = comparison.benchmarks.iter().zip(watches).map(|(row, watches)| ObservedRow { row, watches });
        outcomes::decide(items, &rows.collect::<Vec<_>>(), self.verdicts.strict, has_all_shards)
    }

    /// Gives all that changed. What a spared benchmark would have watched has that as its reason for no verdict.
    fn items_with_spared(&self, spared: &[MeasuredBenchmark]) -> Vec<ChangedItem> {
        let (mut items, watched) =
            (self.changed_items(), BTreeSet::from_iter(spared.iter().flat_map(|one| self.watched_by(one.planned))));
        for item in items.iter_mut().filter(|item| !spared.is_empty() && item.is_watched_through(&watched)) {
            item.no_verdict_reason = item.no_verdict_reason.min(NoVerdictReason::Spared);
        }
        items
    }

    /// Gives all that changed. A plan of format 1 has no items, so they are made from its changed methods and its
    /// reasons for widening.
    fn changed_items(&self) -> Vec<ChangedItem> {
        if !self.items.is_empty() {
            return self.items.clone();
        }
        let item = |kind, id: &str, watched_by| ChangedItem { kind, id: id.into(), watched_by, ..Default::default() };
        let methods = self.change.changed.iter().map(|id| item(ItemKind::Method, id, WatchedBy::Itself));
        let kind = ItemKind::Indirect("dependency or resource".into());
        methods.chain(self.change.widened.iter().map(|reason| item(kind.clone(), reason, WatchedBy::Any))).collect()
    }

    fn summary(&self, findings: &[Finding], comparison: &Comparison, has_all_shards: bool) -> String {
        let summary = if findings.is_empty() {
            self.no_change_summary.clone().unwrap_or("Nothing was left to measure".into())
        } else {
            outcomes::summarise(findings, &comparison.benchmarks, &self.change.base)
        };
        summary + if has_all_shards { "." } else { ", counting this shard alone." }
    }
}

/// Warns of a budget that was too small, and of a machine that was too noisy.
fn measuring_warnings(report: &CheckReport) -> Vec<String> {
    let (threshold, mut warnings) = (report.comparison.threshold, Vec::new());
    if !report.unmeasured.is_empty() {
        let count = counted(report.unmeasured.len(), "benchmark");
        warnings.push(format!("the budget left {count} unmeasured. Raise --budget to measure more"));
    }
    if report.resolution.is_some_and(|resolution| resolution > 2.0 * threshold) {
        warnings.push("the times were too noisy to show slowdowns near the threshold".to_owned());
    }
    warnings
}
