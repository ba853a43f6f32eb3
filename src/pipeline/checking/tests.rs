//! Tests the way from a plan to outcomes and a status, with a measurer that has its own clock and starts no JVM.

use super::measuring;
use super::measuring::budget::OVERTIME;
use super::measuring::measurer::{Measurer, PairOutcome, PairTimes};
use super::plan::{CheckPlan, MethodTiming, Purpose};
use crate::domain::comparison::Verdict;
use crate::domain::cost::Metric;
use crate::domain::outcomes::{
    ChangedItem, CheckStatus, CountedOutcome, Evidence, ItemKind, NoVerdictReason, Outcome, WatchedBy,
};
use crate::domain::side::PerSide;
use crate::pipeline::verdicts::check_report::CheckReport;
use crate::system::progress::Progress;
use anyhow::Result;
use serde_json::json;

/// Says what the two sides of a benchmark do.
#[derive(Clone, Copy, Debug)]
enum Behaviour {
    /// The head takes this many times as long.
    Ratio(f64),
    /// The head takes this many times as long, and a pair takes this many seconds.
    Long(f64, f64),
    /// The head takes this many times as long, and the JIT compiler never rests.
    NeverSteady(f64),
    Noisy,
    /// The first value says whether the base fails, and the second whether the head does.
    Fail(bool, bool),
}

use Behaviour::{Fail, Long, NeverSteady, Noisy, Ratio};

const PAIR_SECONDS: f64 = 5.0;

struct ScriptedMeasurer {
    sides: Vec<Behaviour>,
    now: f64,
    /// This has the benchmark's index for each pair so far.
    order: Vec<usize>,
}

impl Measurer for ScriptedMeasurer {
    fn seconds_spent(&self) -> f64 {
        self.now
    }

    fn expected_seconds(&self, index: usize, warm_up: f64) -> f64 {
        match self.sides[index] {
            Long(_, seconds) => seconds,
            NeverSteady(_) => PAIR_SECONDS + 2.0 * warm_up,
            _ => PAIR_SECONDS,
        }
    }

    fn measure_pair(&mut self, index: usize, warm_up: f64, time_limit: f64) -> Result<PairOutcome> {
        assert!(self.expected_seconds(index, warm_up) <= time_limit);
        self.now += self.expected_seconds(index, warm_up);
        self.order.push(index);
        let sign = if self.order.iter().filter(|other| **other == index).count() % 2 == 0 { 1.0 } else { -1.0 };
        let (ratio, is_steady) = match self.sides[index] {
            Ratio(ratio) | Long(ratio, _) => (ratio * (1.0 + 0.005 * sign), true),
            NeverSteady(ratio) => (ratio, false),
            Noisy => (1.0 + 0.45 * sign, true),
            Fail(base, head) => {
                return Ok(PairOutcome::Failed(PerSide { base, head }.map(|fails| fails.then(|| " it threw".into()))));
            }
        };
        Ok(PairOutcome::Measured(PairTimes {
            nanos: PerSide { base: 100.0, head: 100.0 * ratio },
            warm_up_needed: if is_steady { 1.0 } else { 2.0 * warm_up },
            is_steady,
        }))
    }
}

fn method(number: usize) -> String {
    format!("p.A#m{number}()V")
}

fn item(number: usize, reason: NoVerdictReason) -> ChangedItem {
    ChangedItem { kind: ItemKind::Method, id: method(number), no_verdict_reason: reason, ..Default::default() }
}

/// Makes a plan in which each benchmark watches the method of its own number. It is read from JSON as a saved plan is.
fn plan_with(benchmarks: usize, budget: u32, strict: bool) -> CheckPlan {
    let benchmark = |index: usize| {
        let benchmark = json!({"name": format!("b{index}"), "params": {}, "module": "m", "jar": "", "tests": [format!("T#t{index}")], "covers": []});
        let sides = json!({"benchmark": benchmark, "mode": "avgt", "seconds": [0, 0], "in_turns": true});
        json!({"pick": [index], "sides": sides, "directives": [null, null]})
    };
    let test = |index: usize| {
        let suspect = json!({"method": method(index), "calls": [1, 1], "instructions": [1, 1]});
        let known = json!({"id": format!("T#t{index}"), "growth": 1, "watches": [method(index)], "suspects": [suspect], "reproduce": ""});
        (index.to_string(), known)
    };
    let plan = json!({
        "check": {"budget": format!("{budget}s")},
        "verdicts": {"strict": strict},
        "since": {"base": "0123456789abcdef", "changed": [], "unwatched": [], "widened": []},
        "seconds": {"building": 0, "selecting": 0, "measuring": 0},
        "entries": Vec::from_iter((0..benchmarks).map(benchmark)),
        "members": serde_json::Map::from_iter((0..benchmarks).map(test)),
        "bystanders": [],
        "items": Vec::from_iter((0..benchmarks).map(|number| item(number, NoVerdictReason::NotPicked))),
    });
    serde_json::from_value(plan).unwrap()
}

fn check(plan: &CheckPlan, sides: &[Behaviour]) -> (CheckReport, ScriptedMeasurer) {
    let mut fake = ScriptedMeasurer { sides: sides.into(), now: 0.0, order: Vec::new() };
    let results =
        measuring::measure_with(plan, &mut fake, &Vec::from_iter(0..sides.len()), &Progress::hidden()).unwrap();
    (plan.report(vec![results], true).unwrap(), fake)
}

fn outcomes(report: &CheckReport) -> Vec<Outcome> {
    report.findings().map(|finding| finding.outcome).collect()
}

#[test]
fn what_happened_on_each_side_and_the_budget_give_one_outcome_and_status() {
    use CheckStatus::{Doubtful, Missing, NoVerdict, Passed};
    use Outcome::{Improved, Inconclusive, NotChecked, Regressed, Unchanged};
    // Each case has the behaviour, the budget, the outcome, the status without and with --strict, and part of the note.
    let table = [
        (Ratio(1.0), 240, Unchanged, [Passed, Passed], ""),
        (Ratio(0.5), 240, Improved, [Passed, Passed], ""),
        (Ratio(1.3), 240, Regressed, [CheckStatus::Regressed; 2], ""),
        (Ratio(1.3), 16, Regressed, [CheckStatus::Regressed; 2], ""),
        (Ratio(1000.0), 6, Regressed, [CheckStatus::Regressed; 2], ""),
        (Long(1000.0, 200.0), 240, Regressed, [CheckStatus::Regressed; 2], "time ran out before"),
        (Long(1.5, 150.0), 240, Regressed, [CheckStatus::Regressed; 2], "time ran out before"),
        (NeverSteady(3.0), 10, Regressed, [CheckStatus::Regressed; 2], "never came to rest"),
        (Noisy, 240, Inconclusive, [Passed, Doubtful], "too noisy"),
        (Ratio(1.0), 6, Inconclusive, [Passed, Doubtful], "the budget ran out"),
        (Ratio(1.0), 1, NotChecked, [NoVerdict, Doubtful], "left it unmeasured"),
        (NeverSteady(1.1), 10, NotChecked, [NoVerdict, Doubtful], "warm-up used up the budget"),
        (Fail(true, false), 240, NotChecked, [NoVerdict, Doubtful], "does not run on the base"),
        (Fail(false, true), 240, NotChecked, [Missing, Missing], "gave no result: it threw"),
        (Fail(true, true), 240, NotChecked, [Missing, Missing], "on either side"),
    ];
    for (sides, budget, outcome, statuses, note) in table {
        for (strict, status) in [false, true].into_iter().zip(statuses) {
            let (report, fake) = check(&plan_with(1, budget, strict), &[sides]);
            let row = &report.comparison.benchmarks[0];
            assert_eq!((outcomes(&report), report.status), (vec![outcome], status), "{sides:?} in {budget} s");
            assert!(row.note.as_deref().unwrap_or_default().contains(note), "{sides:?}: {:?}", row.note);
            assert_eq!(row.slowdown.is_some(), !fake.order.is_empty() && !matches!(sides, Fail(..)));
            assert!(fake.now <= f64::from(budget) + if outcome == Regressed { OVERTIME } else { 0.0 });
        }
    }
}

#[test]
fn a_change_without_a_benchmark_fails_only_if_tests_reach_it_and_nothing_got_a_verdict() {
    use CheckStatus::{Doubtful, NoVerdict, Passed, Untraced};
    // Each case has the status alone, beside an unchanged method, and with --strict.
    let table = [
        (NoVerdictReason::NoTest, [Passed, Passed, Doubtful]),
        (NoVerdictReason::OutOfScope, [Passed, Passed, Doubtful]),
        (NoVerdictReason::New, [Passed, Passed, Passed]),
        (NoVerdictReason::Noisy, [NoVerdict, Passed, Doubtful]),
        (NoVerdictReason::TooSlow, [NoVerdict, Passed, Doubtful]),
        (NoVerdictReason::Initialiser, [NoVerdict, Passed, Doubtful]),
        (NoVerdictReason::FirstCallOnly, [NoVerdict, Passed, Doubtful]),
        (NoVerdictReason::OnlyOnHead, [NoVerdict, Passed, Doubtful]),
        (NoVerdictReason::TestFails, [NoVerdict, Passed, Doubtful]),
        (NoVerdictReason::Untraced, [Untraced; 3]),
    ];
    for (reason, statuses) in table {
        for ((benchmarks, strict), status) in [(0, false), (1, false), (1, true)].into_iter().zip(statuses) {
            let mut plan = plan_with(benchmarks, 240, strict);
            plan.items.insert(0, item(7, reason));
            let report = check(&plan, &[Ratio(1.0)][..benchmarks]).0;
            assert_eq!(report.status, status, "{reason:?} beside {benchmarks}");
            assert_eq!(
                report.methods[0].outcome,
                if reason == NoVerdictReason::New { Outcome::New } else { Outcome::NotChecked }
            );
            assert_eq!(report.methods[0].reason.as_deref(), Some(reason.explanation()));
        }
    }
}

#[test]
fn the_sentence_counts_what_changed_what_was_checked_and_what_was_found() {
    let mut all = plan_with(4, 240, false);
    all.items[1].doubt = Some("it does more".into());
    let callers = WatchedBy::Methods([2, 9].map(|number| method(number).as_str().into()).into());
    all.items.push(ChangedItem {
        kind: ItemKind::Indirect("dependency".into()),
        id: "a.jar".into(),
        watched_by: callers,
        ..Default::default()
    });
    let report = check(&all, &[Ratio(9.0), Ratio(1.0), Ratio(1.0), Fail(false, true)]).0;
    assert_eq!(
        report.summary,
        "4 methods and 1 dependency changed since 0123456789: 4 of the 5 were checked, 1 regressed, \
         1 benchmark gave no result and 1 is inconclusive."
    );
    assert_eq!(report.status, CheckStatus::Regressed, "a regression goes before a missing result");
    assert!(report.other_changes[0].reason.as_ref().unwrap().ends_with("unmeasured, such as p.A.m9()"));
    let clear = check(&plan_with(1, 240, false), &[Ratio(1.0)]).0.summary;
    assert_eq!(clear, "1 method changed since 0123456789: it was checked and no slowdown was found.");
}

#[test]
fn a_huge_ratio_takes_three_pairs_and_a_small_one_is_confirmed_by_three_more() {
    let pairs = |ratio| check(&plan_with(1, 240, false), &[Ratio(ratio)]).1.order.len();
    assert_eq!([pairs(1000.0), pairs(1.5)], [3, 6]);
}

#[test]
fn slow_benchmarks_and_readers_of_a_field_do_not_crowd_out_the_last_edited_method() {
    let mut plan = plan_with(12, 100, false);
    plan.benchmarks[..4].iter_mut().for_each(|benchmark| benchmark.is_secondary = true);
    let (report, fake) = check(&plan, &[&[Ratio(1.0); 4][..], &[Noisy; 2], &[Ratio(1.0); 5], &[Ratio(2.0)]].concat());
    assert_eq!(report.methods[11].outcome, Outcome::Regressed);
    assert!(fake.order.iter().all(|index| *index >= 4), "{:?}", fake.order);
}

#[test]
fn a_strong_sign_is_measured_whatever_the_budget() {
    let mut plan = plan_with(1, 1, false);
    plan.benchmarks[0].suspicion = 1000.0;
    assert_eq!(check(&plan, &[Long(1000.0, 20.0)]).0.status, CheckStatus::Regressed);
}

#[test]
fn a_dependency_that_the_suspect_calls_is_blamed_before_one_that_anything_may_reach() {
    let mut plan = plan_with(1, 240, false);
    let jar = |id: &str, watched_by| ChangedItem {
        kind: ItemKind::Indirect("dependency".into()),
        id: id.into(),
        watched_by,
        ..Default::default()
    };
    plan.items =
        vec![jar("any.jar", WatchedBy::Any), jar("called.jar", WatchedBy::Methods([method(0).as_str().into()].into()))];
    assert_eq!(outcomes(&check(&plan, &[Ratio(9.0)]).0), [Outcome::Inconclusive, Outcome::Regressed]);
}

/// Makes a plan whose methods were counted, and whose benchmarks have this purpose.
fn counted_plan(benchmarks: usize, budget: u32, purpose: Purpose) -> CheckPlan {
    let mut plan = plan_with(benchmarks, budget, false);
    for (benchmark, item) in plan.benchmarks.iter_mut().zip(&mut plan.items) {
        let (counted, threshold) = match purpose {
            Purpose::Confirming => (CountedOutcome::MoreWork("it rose".into()), 0.5),
            Purpose::Required => (CountedOutcome::NeedsTime, 0.1),
            Purpose::Optional => (CountedOutcome::NoRise, 0.25),
        };
        (benchmark.purpose, benchmark.threshold, item.counted) = (purpose, Some(threshold), Some(counted));
        benchmark.suspicion = 0.9;
        let timing = MethodTiming {
            metric: Metric::Time,
            methods: PerSide::default(),
            calls: 1.0,
            is_noisy: false,
            counted_ratio: 1.0,
            grown_input: None,
        };
        benchmark.method_timing = (purpose == Purpose::Confirming).then_some(timing);
    }
    plan
}

#[test]
fn counts_and_times_together_give_one_outcome_with_its_evidence() {
    use Outcome::{Improved, Inconclusive, MoreWork, NotChecked, Regressed, Unchanged};
    use Purpose::{Confirming, Optional, Required};
    let (counts, both) = (&[Evidence::Counts][..], &[Evidence::Counts, Evidence::Time][..]);
    // Each case has the purpose, the behaviour, the budget, the outcome, its evidence, and the pairs that it takes.
    let table = [
        (Confirming, Ratio(2.0), 240, Regressed, both, 3),
        (Confirming, Ratio(2.0), 1, Regressed, both, 3),
        (Confirming, Ratio(1.6), 240, Regressed, both, 6),
        (Confirming, Ratio(1.4), 240, MoreWork, both, 3),
        (Confirming, Ratio(1.0), 240, MoreWork, both, 2),
        (Confirming, Ratio(0.5), 240, MoreWork, both, 2),
        (Confirming, Fail(false, true), 240, MoreWork, counts, 1),
        (Required, Ratio(1.15), 240, Regressed, both, 6),
        (Required, Ratio(1.0), 240, Unchanged, both, 3),
        (Required, Ratio(1.0), 1, NotChecked, &[], 0),
        (Optional, Ratio(1.0), 240, Unchanged, both, 1),
        (Optional, NeverSteady(1.0), 240, Unchanged, both, 1),
        (Optional, Ratio(1.15), 240, Unchanged, both, 3),
        (Optional, Ratio(1.3), 240, Regressed, both, 6),
        (Optional, Ratio(0.5), 240, Improved, both, 3),
        (Optional, Noisy, 240, Unchanged, counts, 6),
        (Optional, Ratio(1.3), 11, Regressed, both, 6),
        (Optional, Ratio(1.3), 6, Inconclusive, both, 1),
        (Optional, Ratio(1.3), 1, Unchanged, counts, 0),
    ];
    for (purpose, sides, budget, outcome, evidence, pairs) in table {
        let (report, fake) = check(&counted_plan(1, budget, purpose), &[sides]);
        let (found, case) = (&report.methods[0], format!("{purpose:?} {sides:?} in {budget} s"));
        assert_eq!((found.outcome, &found.evidence[..], fake.order.len()), (outcome, evidence, pairs), "{case}");
        let status = match outcome {
            Regressed => CheckStatus::Regressed,
            NotChecked => CheckStatus::NoVerdict,
            _ => CheckStatus::Passed,
        };
        assert_eq!(report.status, status, "{case}");
    }
}

#[test]
fn more_work_has_the_figures_and_fails_only_a_strict_check() {
    let mut plan = counted_plan(1, 240, Purpose::Confirming);
    plan.verdicts.strict = true;
    let report = check(&plan, &[Ratio(1.1)]).0;
    assert_eq!(report.methods[0].reason.as_deref(), Some("it rose, but measuring gave 1.10×"));
    assert!(report.summary.ends_with("it was checked and 1 does more work."), "{}", report.summary);
    assert_eq!(report.status, CheckStatus::Doubtful);
}

#[test]
fn a_rise_that_is_left_unconfirmed_after_another_regression_says_so() {
    let report = check(&counted_plan(2, 240, Purpose::Confirming), &[Ratio(9.0), Noisy]).0;
    let reason = report.methods.iter().find(|one| one.outcome == Outcome::MoreWork).unwrap().reason.as_deref().unwrap();
    assert!(reason.starts_with("it rose, but the measured ") && reason.ends_with(" is not certain"), "{reason}");
    let row = report.comparison.benchmarks.iter().find(|row| row.verdict == Verdict::Inconclusive).unwrap();
    assert_eq!(row.note.as_deref(), Some("it was stopped early, since another benchmark has regressed"));
}

#[test]
fn a_rise_below_its_floor_is_no_regression_whatever_its_ratio() {
    // The fake base takes 100 ns, or allocates 100 bytes.
    let table = [(Metric::Allocation, 3.0, 4.0), (Metric::FirstCall, 9000.0, 11_000.0)];
    for (metric, below, above) in table {
        let mut plan = counted_plan(1, 240, Purpose::Confirming);
        plan.benchmarks[0].method_timing.as_mut().unwrap().metric = metric;
        let found = [below, above].map(|ratio| check(&plan, &[Ratio(ratio)]).0.methods[0].outcome);
        assert_eq!(found, [Outcome::MoreWork, Outcome::Regressed], "{metric:?}");
        let row = check(&plan, &[Ratio(below)]).0.comparison.benchmarks.remove(0);
        assert!((row.slowdown.unwrap() / below - 1.0).abs() < 0.01 && row.note.unwrap().contains("too small to count"));
    }
}

#[test]
fn a_regression_spares_the_optional_benchmarks_and_the_second_choices() {
    let mut plan = counted_plan(4, 240, Purpose::Confirming);
    plan.benchmarks[2].is_second_choice = true;
    (plan.benchmarks[3].purpose, plan.items[3].counted) = (Purpose::Optional, Some(CountedOutcome::NoRise));
    let (report, fake) = check(&plan, &[Ratio(9.0); 4]);
    assert_eq!(fake.order, [0, 0, 0, 1, 1, 1]);
    assert_eq!(outcomes(&report), [Outcome::Regressed, Outcome::Regressed, Outcome::MoreWork, Outcome::Unchanged]);
}

#[test]
fn measuring_ends_soon_after_a_regression_unless_a_budget_is_set() {
    let sides = [&[Ratio(9.0), Ratio(9.0), Ratio(9.0)][..], &[Ratio(1.0); 9]].concat();
    let mut plan = plan_with(sides.len(), 240, false);
    let (report, fake) = check(&plan, &sides);
    assert_eq!((fake.order.len(), report.spared.len()), (36, 0));

    plan.check = Default::default();
    let (report, fake) = check(&plan, &sides);
    // The third benchmark looks slower when the time is up, and so is measured to its end.
    assert_eq!(fake.order, [0, 0, 0, 1, 1, 1, 2, 2, 2]);
    assert_eq!(outcomes(&report), [&[Outcome::Regressed; 3][..], &[Outcome::NotChecked; 9]].concat());
    assert_eq!(report.methods[3].reason.as_deref(), Some(NoVerdictReason::Spared.explanation()));
    assert_eq!(report.comparison.warnings, [""; 0]);
}

#[test]
fn a_small_budget_that_is_set_spares_nothing_that_it_has_overtime_for() {
    let report = check(&counted_plan(4, 1, Purpose::Confirming), &[Ratio(2.0); 4]).0;
    assert_eq!(outcomes(&report), [Outcome::Regressed; 4]);
}

#[test]
fn two_pairs_are_enough_where_they_and_the_counts_are_far_past_the_threshold() {
    for (counted, timed, pairs) in [(4.0, 4.0, 2), (2.0, 4.0, 3), (4.0, 2.0, 3)] {
        let mut plan = counted_plan(1, 240, Purpose::Confirming);
        plan.benchmarks[0].suspicion = counted;
        let (report, fake) = check(&plan, &[Ratio(timed)]);
        assert_eq!((outcomes(&report), fake.order.len()), (vec![Outcome::Regressed], pairs), "{counted} {timed}");
    }
}

#[test]
fn two_steady_pairs_far_below_the_threshold_are_enough_unless_a_budget_is_set() {
    let mut plan = counted_plan(1, 240, Purpose::Required);
    assert_eq!(check(&plan, &[Ratio(1.0)]).1.order.len(), 3);
    plan.check = Default::default();
    for (ratio, outcome, pairs) in
        [(1.0, Outcome::Unchanged, 2), (1.06, Outcome::Unchanged, 3), (0.5, Outcome::Improved, 3)]
    {
        let (report, fake) = check(&plan, &[Ratio(ratio)]);
        assert_eq!((outcomes(&report), fake.order.len()), (vec![outcome], pairs), "{ratio}");
    }
    assert!(check(&plan, &[NeverSteady(1.0)]).1.order.len() > 3);
}

#[test]
fn counts_that_only_moved_get_few_benchmarks_unless_a_budget_is_set() {
    let mut plan = counted_plan(6, 240, Purpose::Optional);
    plan.benchmarks.iter_mut().for_each(|benchmark| benchmark.suspicion = 1.02);
    plan.benchmarks[5].suspicion = 1.2;
    assert_eq!(check(&plan, &[Ratio(1.0); 6]).1.order, [0, 1, 2, 3, 4, 5]);

    plan.check = Default::default();
    let (report, fake) = check(&plan, &[Ratio(1.0); 6]);
    assert_eq!(fake.order, [0, 1, 5]);
    assert_eq!(outcomes(&report), [Outcome::Unchanged; 6]);
    assert_eq!((&report.methods[2].evidence[..], report.comparison.warnings.len()), (&[Evidence::Counts][..], 0));
}
