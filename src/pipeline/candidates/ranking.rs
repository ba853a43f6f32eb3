//! Ranks tests by a metric of the methods that they can call, or that they execute.

use super::CandidatePool;
use crate::domain::candidate_kind::CandidateKind;
use crate::domain::selector::{RankedBy, Strategy, Summed};
use crate::jvm::project::Project;
use crate::jvm::trace::TracedTest;
use crate::pipeline::metrics::{self, ProjectMetrics, StaticMetrics};
use crate::pipeline::test_filter::TestFilter;
use crate::settings::MetricSettings;
use anyhow::Result;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap, HashSet};
use std::rc::Rc;

type TestKey = (usize, CandidateKind, String);

/// A ranking orders tests by one metric.
pub struct Ranking {
    /// A ranking by callable methods has the test methods here, the best first.
    pub methods: Vec<metrics::TestMetrics>,
    /// A key names one invocation, or a test method with all its invocations.
    ranks: HashMap<TestKey, usize>,
}

impl Ranking {
    /// Ranks the tests by the methods that they can call, if the strategy asks for that. It needs no trace.
    pub fn by_callable_methods(
        project: &Project,
        test_filter: &TestFilter,
        settings: &MetricSettings,
        strategy: Strategy,
    ) -> Result<Option<Rc<Ranking>>> {
        let Some((metric, Summed::Callable)) = strategy.metric() else { return Ok(None) };
        let value = |test: &metrics::TestMetrics| match metric {
            RankedBy::Combined => test.combined,
            _ => weighted_sum(test.metrics, weights_of(metric, [0.0; 3])),
        };
        let mut methods = ProjectMetrics::measure(project, test_filter.index, test_filter, settings)?.tests;
        methods.sort_by(|a, b| value(b).total_cmp(&value(a)));
        let ranks = methods.iter().map(|test| (test.module, test.kind, test.id.to_string())).zip(0..).collect();
        Ok(Some(Rc::new(Ranking { methods, ranks })))
    }

    /// Ranks the members of a pool, if the strategy goes by a metric.
    pub fn for_pool(
        pool: &CandidatePool,
        settings: &MetricSettings,
        strategy: Strategy,
    ) -> Result<Option<Rc<Ranking>>> {
        let (project, test_filter) = (pool.project(), pool.test_filter());
        let Some((metric, summed @ (Summed::Executed | Summed::Added))) = strategy.metric() else {
            return Ranking::by_callable_methods(project, test_filter, settings, strategy);
        };
        let analysis = ProjectMetrics::measure(project, test_filter.index, test_filter, settings)?;
        let executed = |member: &super::PoolMember| {
            let ids = test_filter.calls(member.profile).map(|(method, _)| test_filter.index.name(method));
            ids.filter_map(|id| analysis.method_that_holds(id)).collect::<BTreeSet<_>>()
        };
        let executed: Vec<_> = pool.members().iter().map(executed).collect();
        let sum = |methods: &BTreeSet<usize>| methods.iter().map(|method| analysis.methods[*method].metrics).sum();
        let scaled = metrics::scaled_weights(&Vec::from_iter(executed.iter().map(sum)), settings.weights());
        let weights = weights_of(metric, scaled);
        let values: Vec<_> = analysis.methods.iter().map(|method| weighted_sum(method.metrics, weights)).collect();
        let order = by_sums(&executed, &values, summed == Summed::Added);
        let mut tests: Vec<_> = order.into_iter().map(|member| pool.test(member)).collect();
        if summed == Summed::Executed {
            // The invocations of one method execute much the same, and would crowd out the other methods.
            let mut seen = HashSet::new();
            tests.retain(|test| seen.insert((test.module, test.kind, test.id.without_invocation())));
        }
        let ranks = tests.into_iter().map(|test| (test.module, test.kind, test.id.to_string())).zip(0..).collect();
        Ok(Some(Rc::new(Ranking { methods: Vec::new(), ranks })))
    }

    /// Gives a test's rank, from 0 for the best. A test that was not ranked comes last.
    pub fn rank(&self, test: &TracedTest) -> usize {
        let rank_of = |id: &str| self.ranks.get(&(test.module, test.kind, id.to_owned())).copied();
        rank_of(&test.id).or_else(|| rank_of(test.id.without_invocation())).unwrap_or(self.ranks.len())
    }
}

/// Gives the weights of loc, loops and cyclomatic that make up a metric.
fn weights_of(metric: RankedBy, combined: [f64; 3]) -> [f64; 3] {
    match metric {
        RankedBy::Loc => [1.0, 0.0, 0.0],
        RankedBy::Loops => [0.0, 1.0, 0.0],
        RankedBy::Cyclomatic => [0.0, 0.0, 1.0],
        RankedBy::Combined => combined,
    }
}

fn weighted_sum(metrics: StaticMetrics, weights: [f64; 3]) -> f64 {
    metrics.to_array().into_iter().zip(weights).map(|(metric, weight)| weight * metric as f64).sum()
}

/// Orders tests by the summed values of their methods, the greatest first. If overlap is allowed for, a method counts
/// only for the first test that has it, until no test adds anything and all methods count again.
fn by_sums(tests: &[BTreeSet<usize>], values: &[f64], allows_for_overlap: bool) -> Vec<usize> {
    // The bits of floats that are not negative are ordered as the floats are.
    let entry = |test: usize, left: &[f64]| {
        (tests[test].iter().fold(0.0, |sum, method| sum + left[*method]).to_bits(), Reverse(test))
    };
    let (mut order, mut left) = (Vec::new(), values.to_vec());
    let mut queue: BinaryHeap<_> = (0..tests.len()).map(|test| entry(test, values)).collect();
    while let Some(top @ (sum, Reverse(test))) = queue.pop() {
        if entry(test, &left) != top {
            queue.push(entry(test, &left));
        } else if sum == 0 && left != values {
            left = values.to_vec();
            queue = queue.into_iter().chain([top]).map(|(_, Reverse(test))| entry(test, values)).collect();
        } else {
            order.push(test);
            tests[test].iter().filter(|_| allows_for_overlap).for_each(|method| left[*method] = 0.0);
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_method_counts_once_only_if_overlap_is_allowed_for() {
        let tests = [&[0][..], &[0, 1], &[2], &[], &[1], &[0, 1, 3]].map(|methods| methods.iter().copied().collect());
        let values = [5.0, 4.0, 3.0, 1.0];
        assert_eq!(by_sums(&tests, &values, false), [5, 1, 0, 4, 2, 3]);
        assert_eq!(by_sums(&tests, &values, true), [5, 2, 1, 0, 4, 3]);
    }
}
