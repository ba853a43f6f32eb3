//! Spends the budget on pairs of forks, until each answer is clear or the time is up.

use super::measurer::Measurer;
use super::paired_run::PairedRun;
use crate::domain::comparison::Verdict;
use crate::domain::ids::MethodId;
use crate::domain::stats::sequential::{LOOKS, SequentialAnswer};
use crate::pipeline::checking::plan::{CheckPlan, Purpose};
use crate::system::progress::Progress;
use crate::system::text::one_line;
use anyhow::Result;
use std::cmp::Ordering;

/// Likely slowdowns may be measured for this many seconds beyond the budget.
pub const OVERTIME: f64 = 300.0;

/// Under the default budget, further benchmarks are started for this many seconds once one has regressed.
const SECONDS_AFTER_A_REGRESSION: f64 = 20.0;

/// Under the default budget, benchmarks whose counts have only moved are started for this many seconds.
const SECONDS_WITHOUT_A_RISE: f64 = 10.0;

/// Orders the benchmarks from the first to be measured to the last. A look is a count of pairs at which the statistics
/// may give an answer.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    LikelySlower,
    /// One pair is enough to show a large slowdown, so each benchmark gets one early.
    Untried,
    /// Its latest pairs are of no use until it reaches the next look.
    BetweenLooks,
    BeforeFirstLook,
    /// It watches only methods that the change affects indirectly.
    SecondaryBeforeFirstLook,
    /// Its latest look gave no answer.
    Unclear,
    /// Counts give the outcome if it is not measured.
    Optional,
}

fn urgency(run: &PairedRun, is_first_half_of_budget: bool) -> Urgency {
    let is_secondary = run.planned.is_secondary;
    match run.pairs() {
        _ if run.is_likely_slower() => Urgency::LikelySlower,
        _ if run.planned.purpose == Purpose::Optional => Urgency::Optional,
        _ if is_first_half_of_budget && run.is_untried() && !is_secondary => Urgency::Untried,
        pairs if pairs < LOOKS[0] && is_secondary => Urgency::SecondaryBeforeFirstLook,
        pairs if pairs < LOOKS[0] => Urgency::BeforeFirstLook,
        _ if run.series.is_at_a_look() => Urgency::Unclear,
        _ => Urgency::BetweenLooks,
    }
}

/// Measures a pair for the most urgent run, again and again, until no open run fits into the seconds that are left.
/// The runs must be in order of suspicion, since the earlier one wins a tie.
pub fn spend(
    plan: &CheckPlan,
    runs: &mut [PairedRun],
    measurer: &mut impl Measurer,
    progress: &Progress,
) -> Result<()> {
    // An accepted slowdown does not fail the check.
    let (budget, may_spare) = (plan.check.budget().as_secs_f64(), plan.verdicts.accept.is_empty());
    let (mut failing_since, mut spent_without_a_rise) = (None, 0.0);
    let is_past = |seconds: f64, limit: f64| seconds >= limit && !plan.check.has_set_budget();
    loop {
        let spent = measurer.seconds_spent();
        if failing_since.is_some_and(|since| is_past(spent - since, SECONDS_AFTER_A_REGRESSION)) {
            spare_the_rest(runs, progress);
        }
        let seconds_left = |run: &PairedRun| budget + if run.is_likely_slower() { OVERTIME } else { 0.0 } - spent;
        let priority = |run: &PairedRun| {
            let urgency = urgency(run, spent < budget / 2.0);
            let estimate = run.series.estimate().filter(|_| urgency == Urgency::Unclear);
            (urgency, estimate.map_or(0.0, |estimate| -estimate.mean))
        };
        let has_time_without_a_rise = !is_past(spent_without_a_rise, SECONDS_WITHOUT_A_RISE);
        let most_urgent = runs
            .iter_mut()
            .filter(|run| has_time_without_a_rise || !(run.counts_only_moved() && run.is_untried()))
            .filter(|run| run.is_open() && measurer.expected_seconds(run.index, run.warm_up) < seconds_left(run))
            .min_by(|a, b| priority(a).partial_cmp(&priority(b)).unwrap_or(Ordering::Equal));
        let Some(run) = most_urgent else { return Ok(()) };
        run.record(measurer.measure_pair(run.index, run.warm_up, seconds_left(run))?);
        if run.counts_only_moved() {
            spent_without_a_rise += measurer.seconds_spent() - spent;
        }
        if !run.is_open() {
            progress.say(describe_verdict(plan, run));
            progress.step();
        }
        if run.series.answer == Some(SequentialAnswer::Slower) {
            failing_since = failing_since.or(may_spare.then(|| measurer.seconds_spent()));
            let (index, planned) = (run.index, run.planned);
            follow_up_regression(index, planned.only_changed_method.as_ref(), may_spare, runs, progress);
        }
    }
}

/// Gives the line that announces a verdict. A regression has its size and its first suspect, so that nobody need wait.
fn describe_verdict(plan: &CheckPlan, run: &PairedRun) -> String {
    let (row, test) = (run.row(), &plan.tests[&run.planned.pick[0]]);
    let suspect = test.suspects.first().filter(|_| run.planned.pick.len() == 1);
    let suspect = suspect.map_or(String::new(), |first| format!(". The first suspect is {}", first.method.java_name()));
    let details = if row.verdict == Verdict::Regressed { row.effect() + &one_line(&suspect) } else { String::new() };
    format!("  {}: {}{details}", row.verdict, row.title(&false))
}

/// Starts the single tests of a bundle that has regressed, and spares the benchmarks that can add nothing now.
fn follow_up_regression(
    index: usize,
    method: Option<&MethodId>,
    may_spare: bool,
    runs: &mut [PairedRun],
    progress: &Progress,
) {
    for run in runs {
        run.is_check_failing |= may_spare;
        let is_a_fallback = may_spare && (run.planned.is_second_choice || run.planned.purpose == Purpose::Optional);
        let has_same_method = method.is_some() && run.planned.only_changed_method.as_ref() == method;
        if run.waits_for.take_if(|bundle| *bundle == index).is_some() {
            progress.add_step();
        } else if run.is_open() && (is_a_fallback || has_same_method) {
            run.is_spared = true;
            progress.step();
        }
    }
}

/// Spares the open benchmarks, except those whose pairs already point to a slowdown, and the single tests of a bundle.
fn spare_the_rest(runs: &mut [PairedRun], progress: &Progress) {
    for run in runs.iter_mut().filter(|run| run.is_open() && run.planned.waits_for.is_none()) {
        if run.is_untried() || !run.is_likely_slower() {
            run.is_spared = true;
            progress.step();
        }
    }
}
