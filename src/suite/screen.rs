//! Which tests may become benchmarks.

use crate::classes::Index;
use crate::fault;
use crate::select::Candidate;
use crate::settings::{Origin, SelectSettings, TraceSettings};
use crate::trace::call::Call;
use crate::trace::{Outcome, Profile, Reason, Rejection, Test};
use anyhow::Result;
use regex::Regex;
use std::time::Duration;

/// Discovery and reporting for one test. It stands in until the shortlist is timed.
const LAUNCHER_NANOS: u64 = 500_000;

pub struct Screen<'a> {
    select: &'a SelectSettings,
    max_test_time: Duration,
    /// For each method, whether it is to be watched.
    pub in_scope: Vec<bool>,
    tests: Vec<TestPattern>,
    excluded: Vec<TestPattern>,
}

impl<'a> Screen<'a> {
    pub fn new(index: &Index, select: &'a SelectSettings, trace: &TraceSettings) -> Result<Screen<'a>> {
        let methods = &index.symbols[..index.methods];
        let prefixes: Vec<_> =
            select.package.iter().map(|package| format!("{}.", package.trim_end_matches(['.', '*']))).collect();
        if let Some(empty) =
            prefixes.iter().find(|prefix| !methods.iter().any(|method| method.name.starts_with(*prefix)))
        {
            let package = empty.trim_end_matches('.');
            let known = methods.iter().filter_map(|method| Some(method.name.split('#').next()?.rsplit_once('.')?.0));
            let nearest = known.min_by_key(|known| strsim::levenshtein(known, package));
            return Err(fault::wrong_input(
                format!("the project has no code in the package `{package}`"),
                nearest.map_or("Leave out --package.".into(), |nearest| format!("Did you mean `{nearest}`?")),
            ));
        }
        let wanted = |name: &str| prefixes.is_empty() || prefixes.iter().any(|prefix| name.starts_with(prefix));
        let patterns = |texts: &[String]| texts.iter().map(|text| TestPattern::new(text)).collect::<Result<_>>();
        Ok(Screen {
            select,
            max_test_time: trace.max_test_time(),
            in_scope: methods.iter().map(|method| method.watchable && wanted(&method.name)).collect(),
            tests: patterns(&select.test)?,
            excluded: patterns(&select.exclude_test)?,
        })
    }

    /// Whether some test of the class could be wanted.
    pub fn wants_class(&self, class: &str, hand_written: bool) -> bool {
        (if hand_written { self.select.from != Some(Origin::Tests) } else { self.wants_tests() })
            && (self.tests.is_empty() || self.tests.iter().any(|pattern| pattern.class.is_match(class)))
            && !self.excluded.iter().any(|pattern| pattern.method.is_none() && pattern.class.is_match(class))
    }

    pub fn wants_tests(&self) -> bool {
        self.select.from != Some(Origin::Benchmarks)
    }

    pub fn wants(&self, test: &str) -> bool {
        (self.tests.is_empty() || self.tests.iter().any(|pattern| pattern.matches(test)))
            && !self.excluded.iter().any(|pattern| pattern.matches(test))
    }

    /// The test's profile and its rough time as a benchmark, or why it can't be one.
    pub fn judge<'t>(&self, test: &'t Test) -> Result<(&'t Profile, u64), Rejection> {
        let profile = match &test.outcome {
            Outcome::Passed(profile) => profile,
            Outcome::Rejected(rejection) => return Err(rejection.clone()),
        };
        let nanos = match profile.call {
            Call::Direct(_) | Call::HandWritten { .. } => profile.nanos,
            Call::Engine(_) => profile.wall_nanos + test.fixture_nanos + LAUNCHER_NANOS,
        };
        let time = Duration::from_nanos(nanos);
        if self.candidate(profile, nanos, 0.0).watches.is_empty() {
            let place = if self.select.package.is_empty() { "" } else { " in the chosen packages" };
            Err(Reason::NoProductionCode.because(format!("it calls no production code{place} once it is warm")))
        } else if test.hand_written {
            // Its author meant it to be a benchmark, threads and time and all.
            Ok((profile, nanos))
        } else if !self.select.allow_noisy && (profile.threads || profile.waits) {
            Err(Reason::Noisy.because(if profile.threads { "it uses other threads" } else { "it sleeps or waits" }))
        } else if time > self.max_test_time {
            Err(Reason::TooSlow
                .because(format!("it takes {time:.0?} when traced, and the limit is {:?}", self.max_test_time)))
        } else {
            Ok((profile, nanos))
        }
    }

    pub fn candidate(&self, profile: &Profile, nanos: u64, seconds: f64) -> Candidate {
        let counts = profile.counts.iter().filter(|(method, ..)| self.in_scope.get(*method as usize) == Some(&true));
        let candidate = Candidate::new(counts.map(|(method, calls, _)| (*method, *calls)), nanos, seconds);
        Candidate {
            nanos: nanos / profile.operations.max(1),
            preferred: matches!(profile.call, Call::HandWritten { .. }),
            ..candidate
        }
    }
}

/// `Class` or `Class#method`. The package, nested classes, parameters and invocation may be left out.
struct TestPattern {
    class: Regex,
    method: Option<Regex>,
}

impl TestPattern {
    fn new(text: &str) -> Result<TestPattern> {
        let compile = |before: &str, part: &str, after: &str| {
            let part = if part.is_empty() { ".*".into() } else { regex::escape(part).replace(r"\*", ".*") };
            Regex::new(&format!("^{before}{part}{after}$")).map_err(|e| {
                fault::wrong_input(format!("the test pattern `{text:.80}` is not usable: {e}"), "Shorten it.")
            })
        };
        let (class, method) = text.split_once('#').map_or((text, None), |(class, method)| (class, Some(method)));
        Ok(TestPattern {
            class: compile(r"(?:.*\.)?", class, r"(?:\$.*)?")?,
            method: method.map(|method| compile("", method, r"(?:[(\[].*)?")).transpose()?,
        })
    }

    fn matches(&self, test: &str) -> bool {
        let (class, method) = test.split_once('#').unwrap_or((test, ""));
        self.class.is_match(class) && self.method.as_ref().is_none_or(|pattern| pattern.is_match(method))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_name_a_test_as_briefly_as_users_do() {
        let test = "p.q.CalcTest$Sums#adds(int[])[2]";
        for pattern in ["CalcTest", "p.*", "Calc*#add*", "#adds", "CalcTest$Sums#adds(int[])", test] {
            assert!(TestPattern::new(pattern).unwrap().matches(test), "{pattern}");
        }
        for pattern in ["Calc", "alcTest", "CalcTest#add", "p.q.CalcTest$Sums#adds(int[])[1]", "Calc.est", "("] {
            assert!(!TestPattern::new(pattern).unwrap().matches(test), "{pattern}");
        }
    }
}
