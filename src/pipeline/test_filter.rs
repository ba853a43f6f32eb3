//! Decides which tests may become benchmarks.

use crate::jvm::classes::ClassIndex;
use crate::jvm::project::Project;
use crate::jvm::trace::call::Invocation;
use crate::jvm::trace::call_trees::CallTreeStore;
use crate::jvm::trace::{
    self, ChosenTests, Rejection, RejectionReason, TestOutcome, TestProfile, Trace, TraceInputs, TracedTest, features,
};
use crate::settings::{CandidateSource, OutputFolder, TestFilterSettings, TraceSettings, is_in_package};
use crate::system::errors;
use anyhow::Result;
use std::time::Duration;

/// The engine is taken to need this long to discover and report one test, until the shortlist is timed.
const ENGINE_OVERHEAD_NANOS: u64 = 500_000;

/// The probes are taken to add at most this many nanoseconds to an instruction, and to make a test this many times slower.
const MOST_COST_OF_PROBES: (u64, u64) = (2, 10);

/// A test filter knows which tests the user has chosen, and which methods they are to watch.
pub struct TestFilter<'a> {
    settings: &'a TestFilterSettings,
    max_test_time: Duration,
    /// This says for each method whether it is to be watched.
    pub in_scope: Vec<bool>,
    pub index: &'a ClassIndex,
    pub chosen: ChosenTests,
}

impl<'a> TestFilter<'a> {
    /// Makes the filter, and refuses a chosen package in which the project has no code.
    pub fn new(
        index: &'a ClassIndex,
        settings: &'a TestFilterSettings,
        trace: &TraceSettings,
    ) -> Result<TestFilter<'a>> {
        let methods = &index.symbols[..index.method_count];
        let is_empty = |package: &&str| !methods.iter().any(|method| is_in_package(&method.name, package));
        if let Some(package) = settings.packages().find(is_empty) {
            let known = (0..index.method_count as u32)
                .filter_map(|method| Some(index.method(method).class().rsplit_once('.')?.0));
            let nearest = known.min_by_key(|known| strsim::levenshtein(known, package));
            return Err(errors::wrong_input(
                format!("the project has no code in the package `{package}`"),
                nearest.map_or("Leave out --package.".into(), |nearest| format!("Did you mean `{nearest}`?")),
            ));
        }
        TestFilter::for_any_commit(index, settings, trace)
    }

    /// Makes the filter for a commit of the project's history, which need not have all the chosen packages.
    pub fn for_any_commit(
        index: &'a ClassIndex,
        settings: &'a TestFilterSettings,
        trace: &TraceSettings,
    ) -> Result<TestFilter<'a>> {
        let methods = index.symbols[..index.method_count].iter();
        let in_scope = methods.map(|method| method.watchable && settings.has_package_of(&method.name)).collect();
        Ok(TestFilter {
            settings,
            max_test_time: trace.max_test_time(),
            in_scope,
            index,
            chosen: ChosenTests::new(settings)?,
        })
    }

    /// Gives the same filter for another version of the project, which need not have all the chosen packages.
    pub fn for_version<'b>(&'b self, index: &'b ClassIndex) -> TestFilter<'b> {
        let methods = index.symbols[..index.method_count].iter();
        let in_scope = methods.map(|method| method.watchable && self.is_in_packages(&method.name)).collect();
        TestFilter { in_scope, index, chosen: self.chosen.clone(), ..*self }
    }

    pub fn is_in_packages(&self, method: &str) -> bool {
        self.settings.has_package_of(method)
    }

    /// Gives the error for a project in which no test is left.
    pub fn no_tests(&self) -> anyhow::Error {
        let settings = self.settings;
        if settings.test.len() + settings.exclude_test.len() > 0 {
            errors::failed(
                "no test is left after --test and --exclude-test",
                "Check the patterns: Class or Class#method, with * as a wildcard.",
            )
        } else if settings.from == Some(CandidateSource::Benchmarks) {
            errors::failed(
                "the build compiles no @Benchmark methods",
                "Activate the profile or module that has them, or leave out --from to generate some from the tests.",
            )
        } else {
            errors::failed(
                "the project has no JUnit or TestNG tests that its build would run",
                "Add some, or check the test folders and filters with `jmhmin project`. If the build skips its tests, \
                 turn that off, as with --build-arg=-DskipTests=false or --build-arg=-Dmaven.test.skip=false.",
            )
        }
    }

    /// Traces the chosen tests.
    pub fn trace(
        &self,
        out: &OutputFolder,
        project: &Project,
        index: &ClassIndex,
        settings: &TraceSettings,
    ) -> Result<Trace> {
        self.trace_with(out, project, index, settings, None)
    }

    /// Traces the chosen tests for picking among them, so that one which can't be picked need not run to its end.
    pub fn trace_candidates(&self, out: &OutputFolder, project: &Project, settings: &TraceSettings) -> Result<Trace> {
        let wanted = &self.chosen.stopping_unfit_tests(self.settings.allow_noisy);
        trace::trace_all(TraceInputs { out, project, index: self.index, settings, wanted }, None, |_, _| true)
    }

    /// Traces the chosen tests, and records their call trees if a store is given.
    pub fn trace_with(
        &self,
        out: &OutputFolder,
        project: &Project,
        index: &ClassIndex,
        settings: &TraceSettings,
        trees: Option<&CallTreeStore>,
    ) -> Result<Trace> {
        trace::trace_all(TraceInputs { out, project, index, settings, wanted: &self.chosen }, trees, |_, _| true)
    }

    /// Gives the test's profile, or the reason why it can't be a benchmark. A test that may be too slow only because of
    /// the probes is accepted, and must be timed without them before it is picked.
    pub fn accept<'t>(&self, test: &'t TracedTest) -> Result<&'t TestProfile, Rejection> {
        match test.outcome.profile() {
            Some(profile) if self.calls(profile).next().is_none() => {
                let scope = if self.settings.package.is_empty() { "" } else { " in the chosen packages" };
                Err(RejectionReason::NoProductionCode
                    .because(format!("it calls no production code{scope} once it is warm")))
            }
            _ => self.accept_at(test, least_nanos),
        }
    }

    /// Gives the test's profile if its trace shows that it can be timed, whatever it calls.
    pub fn accept_for_timing<'t>(&self, test: &'t TracedTest) -> Result<&'t TestProfile, Rejection> {
        self.accept_at(test, rough_nanos)
    }

    /// Rejects a time that was measured without probes, if it is too long.
    pub fn accept_time(&self, nanos: u64) -> Result<(), Rejection> {
        let (time, limit) = (Duration::from_nanos(nanos), self.max_test_time);
        let too_slow = || RejectionReason::TooSlow.because(format!("it takes {time:.0?}, and the limit is {limit:?}"));
        if time > limit { Err(too_slow()) } else { Ok(()) }
    }

    fn accept_at<'t>(
        &self,
        test: &'t TracedTest,
        nanos: fn(&TracedTest, &TestProfile) -> u64,
    ) -> Result<&'t TestProfile, Rejection> {
        let profile = match &test.outcome {
            TestOutcome::Passed(profile) => profile,
            TestOutcome::Rejected(rejection) => return Err(rejection.clone()),
        };
        let time = Duration::from_nanos(rough_nanos(test, profile));
        if test.kind.is_benchmark() {
            // Its author meant it to be a benchmark, however noisy or slow it is.
            Ok(profile)
        } else if let Some(noise) = why_noisy(test, profile).filter(|_| !self.settings.allow_noisy) {
            Err(RejectionReason::Noisy.because(noise))
        } else if Duration::from_nanos(nanos(test, profile)) > self.max_test_time {
            Err(RejectionReason::TooSlow
                .because(format!("it takes {time:.0?} when traced, and the limit is {:?}", self.max_test_time)))
        } else {
            Ok(profile)
        }
    }

    /// Gives the methods in scope that a test calls, and how often it calls each.
    pub fn calls(&self, profile: &TestProfile) -> impl Iterator<Item = (u32, u64)> {
        let counts = profile.counts.iter().filter(|(method, ..)| self.in_scope.get(*method as usize) == Some(&true));
        counts.map(|(method, calls, _)| (*method, *calls))
    }
}

/// Says why a test is noisy, if it is.
pub fn why_noisy(test: &TracedTest, profile: &TestProfile) -> Option<&'static str> {
    let outside = test.usage.as_ref().and_then(features::external_effect);
    outside.or(profile.threads.then_some("it uses other threads")).or(profile.waits.then_some("it sleeps or waits"))
}

/// Estimates from the trace how long all the profile's operations take as a benchmark.
pub fn rough_nanos(test: &TracedTest, profile: &TestProfile) -> u64 {
    match profile.call {
        Invocation::Direct(_) | Invocation::HandWritten { .. } => profile.nanos,
        Invocation::Engine(_) => profile.wall_nanos + test.fixture_nanos + ENGINE_OVERHEAD_NANOS,
    }
}

/// Gives the least time that a test may take without probes, and with the optimising compiler.
fn least_nanos(test: &TracedTest, profile: &TestProfile) -> u64 {
    let instructions: u64 = profile.counts.iter().map(|(.., instructions)| instructions).sum();
    let traced = rough_nanos(test, profile);
    let without_probes = traced.saturating_sub(instructions.saturating_mul(MOST_COST_OF_PROBES.0));
    // Libraries have no probes, but may have run at half their speed under the quick compiler.
    without_probes.clamp(traced / MOST_COST_OF_PROBES.1, traced / 2)
}
