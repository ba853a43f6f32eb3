//! Which tests may become benchmarks.

use crate::classes::Index;
use crate::fault;
use crate::features;
use crate::pattern::Pattern;
use crate::project::Project;
use crate::settings::{Origin, ScreenSettings, TraceSettings, is_in_package};
use crate::trace::call::Call;
use crate::trace::trees::Trees;
use crate::trace::{self, Outcome, Profile, Reason, Rejection, Test, Trace, without_invocation};
use crate::workspace::Workspace;
use anyhow::Result;
use std::time::Duration;

/// Discovery and reporting for one test. It stands in until the shortlist is timed.
const LAUNCHER_NANOS: u64 = 500_000;

pub struct Screen<'a> {
    select: &'a ScreenSettings,
    max_test_time: Duration,
    /// For each method, whether it is to be watched.
    pub in_scope: Vec<bool>,
    tests: Vec<Pattern>,
    excluded: Vec<Pattern>,
}

impl<'a> Screen<'a> {
    pub fn new(index: &Index, select: &'a ScreenSettings, trace: &TraceSettings) -> Result<Screen<'a>> {
        let methods = &index.symbols[..index.methods];
        let is_empty = |package: &&str| !methods.iter().any(|method| is_in_package(&method.name, package));
        if let Some(package) = select.packages().find(is_empty) {
            let known = methods.iter().filter_map(|method| Some(method.name.split('#').next()?.rsplit_once('.')?.0));
            let nearest = known.min_by_key(|known| strsim::levenshtein(known, package));
            return Err(fault::wrong_input(
                format!("the project has no code in the package `{package}`"),
                nearest.map_or("Leave out --package.".into(), |nearest| format!("Did you mean `{nearest}`?")),
            ));
        }
        let patterns = |texts: &[String]| texts.iter().map(|text| Pattern::new(text)).collect::<Result<_>>();
        let screen = Screen {
            select,
            max_test_time: trace.max_test_time(),
            in_scope: Vec::new(),
            tests: patterns(&select.test)?,
            excluded: patterns(&select.exclude_test)?,
        };
        let in_scope = methods.iter().map(|method| method.watchable && screen.is_in_packages(&method.name)).collect();
        Ok(Screen { in_scope, ..screen })
    }

    pub fn is_in_packages(&self, method: &str) -> bool {
        self.select.has_package_of(method)
    }

    /// The trace of the wanted tests.
    pub fn trace(
        &self,
        workspace: &Workspace,
        project: &Project,
        index: &Index,
        settings: &TraceSettings,
    ) -> Result<Trace> {
        self.trace_with(workspace, project, index, settings, None)
    }

    /// The same, with their trees of calls if any are asked for.
    pub fn trace_with(
        &self,
        workspace: &Workspace,
        project: &Project,
        index: &Index,
        settings: &TraceSettings,
        trees: Option<&Trees>,
    ) -> Result<Trace> {
        let wanted = |class: &str, hand_written| self.wants_class(class, hand_written);
        let mut trace = trace::of(workspace, project, index, settings, trees, wanted)?;
        trace.tests.retain(|test| self.wants(&test.id));
        Ok(trace)
    }

    /// Whether some test of the class could be wanted.
    fn wants_class(&self, class: &str, hand_written: bool) -> bool {
        self.wants_kind(hand_written)
            && (self.tests.is_empty() || self.tests.iter().any(|pattern| pattern.reaches_into(class)))
            && !self.excluded.iter().any(|pattern| pattern.matches_all_of(class))
    }

    pub fn wants_kind(&self, hand_written: bool) -> bool {
        self.select.from != Some(if hand_written { Origin::Tests } else { Origin::Benchmarks })
    }

    pub fn wants_tests(&self) -> bool {
        self.wants_kind(false)
    }

    /// Whether some invocation of the test method could be wanted.
    pub fn may_want(&self, method: &str) -> bool {
        let names_one = |text: &String| Pattern::new(without_invocation(text)).is_ok_and(|whole| whole.matches(method));
        self.wants(method) || self.select.test.iter().filter(|text| text.ends_with(']')).any(names_one)
    }

    pub fn wants(&self, test: &str) -> bool {
        (self.tests.is_empty() || self.tests.iter().any(|pattern| pattern.matches(test)))
            && !self.excluded.iter().any(|pattern| pattern.matches(test))
    }

    /// The test's profile, or why it can't be a benchmark.
    pub fn judge<'t>(&self, test: &'t Test) -> Result<&'t Profile, Rejection> {
        match test.outcome.profile() {
            Some(profile) if self.calls(profile).next().is_none() => {
                let place = if self.select.package.is_empty() { "" } else { " in the chosen packages" };
                Err(Reason::NoProductionCode.because(format!("it calls no production code{place} once it is warm")))
            }
            _ => self.judge_timing(test),
        }
    }

    /// Whether it can be timed, whatever it calls.
    pub fn judge_timing<'t>(&self, test: &'t Test) -> Result<&'t Profile, Rejection> {
        let profile = match &test.outcome {
            Outcome::Passed(profile) => profile,
            Outcome::Rejected(rejection) => return Err(rejection.clone()),
        };
        let time = Duration::from_nanos(rough_nanos(test, profile));
        if test.hand_written {
            // Its author meant it to be a benchmark, threads and time and all.
            Ok(profile)
        } else if let Some(noise) = noise(test, profile).filter(|_| !self.select.allow_noisy) {
            Err(Reason::Noisy.because(noise))
        } else if time > self.max_test_time {
            Err(Reason::TooSlow
                .because(format!("it takes {time:.0?} when traced, and the limit is {:?}", self.max_test_time)))
        } else {
            Ok(profile)
        }
    }

    /// Of the methods that are to be watched.
    pub fn calls(&self, profile: &Profile) -> impl Iterator<Item = (u32, u64)> {
        let counts = profile.counts.iter().filter(|(method, ..)| self.in_scope.get(*method as usize) == Some(&true));
        counts.map(|(method, calls, _)| (*method, *calls))
    }
}

pub fn noise(test: &Test, profile: &Profile) -> Option<&'static str> {
    let outside = test.usage.as_ref().and_then(features::leaves_the_jvm);
    outside.or(profile.threads.then_some("it uses other threads")).or(profile.waits.then_some("it sleeps or waits"))
}

/// The time of all the profile's operations as a benchmark, going by the trace.
pub fn rough_nanos(test: &Test, profile: &Profile) -> u64 {
    match profile.call {
        Call::Direct(_) | Call::HandWritten { .. } => profile.nanos,
        Call::Engine(_) => profile.wall_nanos + test.fixture_nanos + LAUNCHER_NANOS,
    }
}
