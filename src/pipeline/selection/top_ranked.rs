//! Traces only the tests at the top of a static ranking.

use super::keep_file::KeptBenchmark;
use crate::domain::selector::Limit;
use crate::jvm::trace::{self, Trace, TraceInputs};
use crate::jvm::trial_runner::TrialRunner;
use crate::pipeline::candidates::ranking::Ranking;
use crate::pipeline::candidates::{CandidatePool, PickRules};
use crate::pipeline::features::where_condition::WhereCondition;
use crate::pipeline::test_filter::TestFilter;
use anyhow::Result;
use std::rc::Rc;

/// Traces the kept tests, and then goes down the ranking until enough tests have proved usable.
pub fn trace_top_ranked(
    inputs: TraceInputs,
    test_filter: &TestFilter,
    condition: &WhereCondition,
    rules: PickRules,
    ranking: &Rc<Ranking>,
    kept: &[KeptBenchmark],
    trial_runner: &mut TrialRunner,
) -> Result<Trace> {
    let all = ranking.methods.iter().map(|test| (test.module, test.kind, &test.id));
    let (mut due, rest): (Vec<_>, Vec<_>) = all.partition(|(.., id)| kept.iter().any(|entry| entry.has_method(id)));
    let (mut rest, mut trace) = (rest.into_iter(), Trace::default());
    // At least one test is traced, since its time shows whether the budget is too small.
    due.extend(rest.by_ref().take(room_left(rules, 0, 0.0).max(1).saturating_sub(due.len())));
    let mut round = 0;
    while !due.is_empty() {
        trace.add(trace::trace_methods(inputs, &due)?);
        trace.tests.retain(|test| test_filter.chosen.has(&test.id) && condition.accepts(test));
        let mut pool = CandidatePool::new(inputs.project, test_filter, rules, &trace);
        pool.set_rules(rules, Some(ranking.clone()));
        let (picks, _) = pool.pick(trial_runner, &pool.all_targets(), &[])?;
        let seconds = pool.cost(&picks);
        // Each round starts JVMs, so rounds grow where many tests are of no use.
        let growth = 1 << (round / 2).min(20);
        due = rest.by_ref().take(room_left(rules, picks.len(), seconds).saturating_mul(growth)).collect();
        round += 1;
    }
    Ok(trace)
}

/// Gives the number of further benchmarks that the limit allows, after picks that take this many seconds.
fn room_left(rules: PickRules, picks: usize, seconds: f64) -> usize {
    match rules.limit {
        Limit::Count(count) => count - picks,
        Limit::Budget(budget) => ((budget - seconds) / rules.schedules.single.seconds() + 1e-9) as usize,
        Limit::Cover(_) => usize::MAX,
    }
}
