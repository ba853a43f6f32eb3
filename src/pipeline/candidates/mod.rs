//! Holds the tests and hand-written benchmarks that can be picked, and picks from them.

pub mod changed_targets;
mod cost;
mod picking;
pub mod ranking;
mod times;
mod trials;

pub use cost::hand_written_run_time;
pub use picking::Targets;

use crate::domain::benchmark::Benchmark;
use crate::domain::schedule::Schedules;
use crate::domain::selector::{Candidate, Limit, SteadyTime, Strategy};
use crate::jvm::codegen::name::benchmark_name;
use crate::jvm::package;
use crate::jvm::project::Project;
use crate::jvm::trace::call::Invocation;
use crate::jvm::trace::{BenchmarkListing, Rejection, TestProfile, Trace, TracedTest};
use crate::pipeline::test_filter::{TestFilter, why_noisy};
use crate::settings::OutputFolder;
use crate::system::errors;
use ranking::Ranking;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

/// These rules say how picks are made, and how many.
#[derive(Clone, Copy)]
pub struct PickRules {
    pub strategy: Strategy,
    pub limit: Limit,
    /// A pick has at most this many tests.
    pub bundle: usize,
    pub seed: u64,
    pub schedules: Schedules,
    /// Limits count hand-written benchmarks at their own settings if this is set.
    pub annotated: bool,
}

/// A member is a test or a hand-written benchmark that passed the filter.
pub struct PoolMember<'a> {
    pub test: &'a TracedTest,
    pub profile: &'a TestProfile,
    /// This holds until its benchmark fails.
    is_usable: bool,
    /// This is set once it has failed without the production code's assertions.
    needs_assertions: bool,
    /// It is too slow when traced, and has not yet been timed without probes.
    may_be_too_slow: bool,
    /// One call of its benchmark took this many nanoseconds in a trial.
    timed_nanos: Option<u64>,
}

/// A pool holds the candidates of one version of a project. A pick is a list of indexes of its members.
pub struct CandidatePool<'a> {
    project: &'a Project,
    test_filter: &'a TestFilter<'a>,
    trace: &'a Trace,
    rules: PickRules,
    /// Only a static strategy has a ranking.
    ranking: Option<Rc<Ranking>>,
    members: Vec<PoolMember<'a>>,
    /// The selector takes the members as one slice in this form, at the best times that are known for them.
    candidates: Vec<Candidate>,
    rejected: Vec<(&'a TracedTest, Rejection)>,
    /// This is worked out when it is first needed, and again after a member is rejected.
    reachable: OnceCell<HashSet<u32>>,
    /// The pool of a check goes by traced times, and its benchmarks get directives for the JIT compiler at launch.
    is_for_check: bool,
    steady_time: SteadyTime,
}

impl<'a> CandidatePool<'a> {
    /// Makes a pool of the traced tests that pass the filter, and notes why the others do not.
    pub fn new(
        project: &'a Project,
        test_filter: &'a TestFilter<'a>,
        rules: PickRules,
        trace: &'a Trace,
    ) -> CandidatePool<'a> {
        let mut pool = CandidatePool::empty(project, test_filter, rules, trace);
        for test in &trace.tests {
            match test_filter.accept(test) {
                Ok(profile) => pool.admit(test, profile, test_filter.accept_for_timing(test).is_err()),
                Err(rejection) => pool.rejected.push((test, rejection)),
            }
        }
        pool
    }

    /// Makes a pool of tests that `check` has chosen itself, and that it launches with compiler directives.
    pub fn for_check(
        project: &'a Project,
        test_filter: &'a TestFilter<'a>,
        rules: PickRules,
        trace: &'a Trace,
        tests: impl Iterator<Item = &'a TracedTest>,
    ) -> CandidatePool<'a> {
        let mut pool = CandidatePool { is_for_check: true, ..CandidatePool::empty(project, test_filter, rules, trace) };
        tests
            .filter_map(|test| Some((test, test.outcome.profile()?)))
            .for_each(|(test, run)| pool.admit(test, run, false));
        pool
    }

    fn empty(
        project: &'a Project,
        test_filter: &'a TestFilter<'a>,
        rules: PickRules,
        trace: &'a Trace,
    ) -> CandidatePool<'a> {
        let (members, candidates, rejected) = Default::default();
        CandidatePool {
            project,
            test_filter,
            trace,
            rules,
            ranking: None,
            members,
            candidates,
            rejected,
            reachable: OnceCell::new(),
            is_for_check: false,
            steady_time: SteadyTime::fit([]),
        }
    }

    fn admit(&mut self, test: &'a TracedTest, profile: &'a TestProfile, may_be_too_slow: bool) {
        let member = self.members.len();
        self.members.push(PoolMember {
            test,
            profile,
            is_usable: true,
            needs_assertions: false,
            may_be_too_slow,
            timed_nanos: None,
        });
        self.candidates.push(self.new_candidate(member, self.test_filter.calls(profile), self.nanos(member)));
    }

    fn new_candidate(&self, member: usize, calls: impl IntoIterator<Item = (u32, u64)>, nanos: u64) -> Candidate {
        let PoolMember { test, profile, .. } = self.members[member];
        let candidate = Candidate::new(calls, nanos, self.cost(&[vec![member]]));
        let rank = self.rank(member);
        // One noisy test would spoil the times of all beside it.
        let family = (test.kind.is_test() && why_noisy(test, profile).is_none()).then_some(test.module);
        let nanos = nanos / profile.operations.max(1);
        Candidate { nanos, preferred: test.kind.is_benchmark(), rank, family, ..candidate }
    }

    fn rank(&self, member: usize) -> usize {
        self.ranking.as_ref().map_or(0, |ranking| ranking.rank(self.test(member)))
    }

    /// Has later picks follow these rules, and this ranking if the strategy is a static one.
    pub fn set_rules(&mut self, rules: PickRules, ranking: Option<Rc<Ranking>>) {
        (self.rules, self.ranking) = (rules, ranking);
        for member in 0..self.members.len() {
            let (rank, seconds) = (self.rank(member), self.cost(&[vec![member]]));
            (self.candidates[member].rank, self.candidates[member].seconds) = (rank, seconds);
        }
    }

    pub fn rules(&self) -> PickRules {
        self.rules
    }

    pub fn project(&self) -> &'a Project {
        self.project
    }

    pub fn test_filter(&self) -> &'a TestFilter<'a> {
        self.test_filter
    }

    pub fn trace(&self) -> &'a Trace {
        self.trace
    }

    pub fn members(&self) -> &[PoolMember<'a>] {
        &self.members
    }

    pub fn test(&self, member: usize) -> &'a TracedTest {
        self.members[member].test
    }

    pub fn tests(&self, pick: &[usize]) -> Vec<&'a TracedTest> {
        pick.iter().map(|member| self.test(*member)).collect()
    }

    /// Gives a member as the selector sees it.
    pub fn candidate(&self, member: usize) -> &Candidate {
        &self.candidates[member]
    }

    pub fn is_usable(&self, member: usize) -> bool {
        self.members[member].is_usable
    }

    /// Gives the members whose benchmarks have not failed.
    pub fn usable(&self) -> Vec<usize> {
        (0..self.members.len()).filter(|member| self.is_usable(*member)).collect()
    }

    pub fn rejected(&self) -> &[(&'a TracedTest, Rejection)] {
        &self.rejected
    }

    /// Gives the methods in scope that these members call.
    pub fn watched_by(&self, members: &[usize]) -> HashSet<u32> {
        members.iter().flat_map(|member| &self.candidates[*member].watches).map(|watch| watch.method).collect()
    }

    /// Gives the methods in scope that some usable member calls.
    pub fn reachable(&self) -> &HashSet<u32> {
        self.reachable.get_or_init(|| self.watched_by(&self.usable()))
    }

    /// Gives all that any traced test or its class has run, whether that test is usable or not.
    pub fn symbols_that_ran(&self) -> HashSet<u32> {
        self.trace.tests.iter().flat_map(|test| test.reach.iter().copied()).collect()
    }

    /// Gives what JMH lists of a pick, if it is a hand-written benchmark.
    pub fn listing(&self, pick: &[usize]) -> Option<&'a BenchmarkListing> {
        let PoolMember { test, profile, .. } = self.members[pick[0]];
        self.trace.listings.get(&(test.module, profile.call.benchmark_case()?.0.to_owned()))
    }

    /// Describes a pick as selections and plans store it.
    pub fn benchmark(&self, out: &OutputFolder, pick: &[usize]) -> Benchmark {
        let tests = self.tests(pick);
        let module = &self.project.modules[tests[0].module];
        let (name, params) = benchmark_name(self.project, &tests);
        let engine = |member: &usize| match &self.members[*member].profile.call {
            Invocation::Engine(why) => Some(why.clone()),
            _ => None,
        };
        let covers: BTreeSet<_> =
            self.watched_by(pick).into_iter().map(|method| self.test_filter.index.name(method)).collect();
        Benchmark {
            name,
            params,
            module: module.name.clone(),
            jar: package::files_of(out, self.project, module).jar,
            tests: tests.iter().filter(|test| test.kind.is_test()).map(|test| test.id.clone()).collect(),
            engine: pick.iter().find_map(engine),
            screened: None,
            seconds: self.run_time(&[pick.to_vec()]).rounded(),
            covers: covers.into_iter().map(String::from).collect(),
        }
    }

    /// Gives the error for a pool without a usable member.
    pub fn nothing_usable(&self) -> anyhow::Error {
        if self.rejected.is_empty() {
            return self.test_filter.no_tests();
        }
        let mut reasons = BTreeMap::new();
        for (test, rejection) in &self.rejected {
            reasons.entry(rejection.reason).or_insert((0, &test.id, &rejection.detail)).0 += 1;
        }
        let lines = reasons
            .iter()
            .map(|(reason, (count, test, detail))| format!("\n  {count} {reason}, such as {test}: {detail}"));
        errors::failed(
            format!("no test can become a benchmark:{}", lines.collect::<String>()),
            "Fix those that fail. --allow-noisy admits noisy tests, and --max-test-time slower ones.",
        )
    }
}
