//! Works out what a selection means for the project's own JMH suite.

use super::json::{HandWrittenSuite, SuiteSize};
use crate::domain::benchmark::RunTime;
use crate::domain::candidate_kind::CandidateKind;
use crate::domain::selector::{Limit, Pick, Problem, Strategy, single_picks};
use crate::jvm::classes::ClassIndex;
use crate::jvm::trace::TracedTest;
use crate::pipeline::candidates::{CandidatePool, hand_written_run_time};
use std::collections::BTreeSet;

/// Describes the project's own suite, if it has one. `all_tests` holds the tests too only if they were traced.
pub fn describe_suite(
    index: &ClassIndex,
    pool: &CandidatePool,
    all_tests: &[TracedTest],
    picks: &[Pick],
) -> Option<HandWrittenSuite> {
    let key = |member: &usize| name_of(pool.test(*member));
    let suite = |keys: &BTreeSet<(usize, String)>| {
        let listings = || keys.iter().filter_map(|key| pool.trace().listings.get(key));
        let seconds: RunTime = listings()
            .map(|listing| hand_written_run_time(listing, pool.rules().schedules.single).times(listing.cases.into()))
            .sum();
        SuiteSize {
            benchmarks: keys.len(),
            cases: listings().map(|listing| u64::from(listing.cases)).sum(),
            seconds: seconds.rounded(),
        }
    };
    let own_picks: Vec<_> = picks.iter().flatten().copied().filter(|pick| key(pick).is_some()).collect();
    let picked: BTreeSet<_> = own_picks.iter().filter_map(key).collect();
    let chosen = SuiteSize {
        benchmarks: picked.len(),
        cases: own_picks.len() as u64,
        seconds: pool.run_time(&single_picks(&own_picks)).rounded(),
    };

    let usable: Vec<_> = pool.usable().into_iter().filter(|member| key(member).is_some()).collect();
    let reached = BTreeSet::from_iter(pool.watched_by(&usable));
    let cover =
        Problem { strategy: Strategy::Coverage, limit: Limit::Cover(1.0), reachable: reached.len(), ..pool.problem() };
    let needed: BTreeSet<_> = cover.choose(&usable).iter().filter_map(key).collect();
    let traced: BTreeSet<_> = all_tests.iter().filter_map(name_of).collect();

    let profiles = all_tests.iter().filter(|test| test.kind.is_test()).filter_map(|test| test.outcome.profile());
    let by_tests: BTreeSet<_> =
        profiles.flat_map(|test| pool.test_filter().calls(test)).map(|(method, _)| method).collect();
    let only_tests = by_tests.difference(&reached).map(|method| index.name(*method).to_owned());
    (!pool.trace().listings.is_empty()).then(|| HandWrittenSuite {
        whole: suite(&pool.trace().listings.keys().cloned().collect()),
        by_regex: suite(&picked),
        chosen,
        methods: reached.len(),
        add_nothing: traced.difference(&needed).map(|(_, name)| name.clone()).collect(),
        only_tests_reach: pool.test_filter().chosen.has_kind(CandidateKind::Test).then(|| only_tests.collect()),
    })
}

/// Gives the module and the name of a hand-written benchmark that ran.
fn name_of(test: &TracedTest) -> Option<(usize, String)> {
    Some((test.module, test.outcome.profile()?.call.benchmark_case()?.0.to_owned()))
}
