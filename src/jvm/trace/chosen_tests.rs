//! Applies the user's choice of tests. A test that is not chosen is not run.

use super::rejection::RejectionReason;
use crate::domain::candidate_kind::CandidateKind;
use crate::domain::ids::TestId;
use crate::domain::pattern::Pattern;
use crate::settings::{CandidateSource, TestFilterSettings};
use anyhow::Result;

#[derive(Clone)]
pub struct ChosenTests {
    from: Option<CandidateSource>,
    tests: Vec<Pattern>,
    /// These are the same patterns without their invocations, which are not known before a method runs.
    methods: Vec<Pattern>,
    excluded: Vec<Pattern>,
    /// A test need not run to its end once it is sure to be rejected for one of these reasons.
    reasons_to_stop: &'static [RejectionReason],
}

impl ChosenTests {
    pub fn new(settings: &TestFilterSettings) -> Result<ChosenTests> {
        let patterns = |texts: &[String]| texts.iter().map(|text| Pattern::new(text)).collect::<Result<_>>();
        let method = |text: &String| match text.ends_with(']') {
            true => Pattern::new(TestId::from(text.as_str()).without_invocation()),
            false => Pattern::new(text),
        };
        Ok(ChosenTests {
            from: settings.from,
            tests: patterns(&settings.test)?,
            methods: settings.test.iter().map(method).collect::<Result<_>>()?,
            excluded: patterns(&settings.exclude_test)?,
            reasons_to_stop: &[],
        })
    }

    /// Gives the same choice with these tests excluded too.
    pub fn without<'a>(&self, tests: impl Iterator<Item = &'a TestId>) -> Result<ChosenTests> {
        let more: Vec<_> = tests.map(|test| Pattern::new(test)).collect::<Result<_>>()?;
        Ok(ChosenTests { excluded: [self.excluded.clone(), more].concat(), ..self.clone() })
    }

    /// Gives the same choice, in which a test is stopped once it is clearly too slow, or noisy unless that is allowed.
    pub fn stopping_unfit_tests(&self, allows_noisy: bool) -> ChosenTests {
        use RejectionReason::{Noisy, TooSlow};
        ChosenTests { reasons_to_stop: if allows_noisy { &[TooSlow] } else { &[TooSlow, Noisy] }, ..self.clone() }
    }

    /// Gives the same choice without hand-written benchmarks.
    pub fn without_benchmarks(&self) -> ChosenTests {
        ChosenTests { from: Some(CandidateSource::Tests), ..self.clone() }
    }

    pub(super) fn may_stop_as(&self, reason: RejectionReason) -> bool {
        self.reasons_to_stop.contains(&reason)
    }

    pub fn has_all(&self) -> bool {
        self.from.is_none() && self.tests.is_empty() && self.excluded.is_empty()
    }

    pub fn has_kind(&self, kind: CandidateKind) -> bool {
        self.from
            != Some(match kind {
                CandidateKind::Test => CandidateSource::Benchmarks,
                CandidateKind::Benchmark => CandidateSource::Tests,
            })
    }

    /// Tells whether some test of the class could be wanted.
    pub fn has_class(&self, class: &str, kind: CandidateKind) -> bool {
        self.has_kind(kind)
            && (self.tests.is_empty() || self.tests.iter().any(|pattern| pattern.may_match_in(class)))
            && !self.excluded.iter().any(|pattern| pattern.matches_all_of(class))
    }

    /// Tells whether the test, or another invocation of its method, is wanted. `worker/TestFilter.java` decides the
    /// same.
    pub fn may_run(&self, test: &TestId) -> bool {
        self.is_among(&self.methods, test)
    }

    pub fn has(&self, test: &TestId) -> bool {
        self.is_among(&self.tests, test)
    }

    pub fn excludes(&self, test: &TestId) -> bool {
        self.excluded.iter().any(|pattern| pattern.matches(test))
    }

    /// Gives the regexes of the wanted methods, and those of the excluded tests.
    pub(super) fn regexes(&self) -> [Vec<&str>; 2] {
        [&self.methods, &self.excluded].map(|patterns| patterns.iter().flat_map(Pattern::regexes).collect())
    }

    fn is_among(&self, patterns: &[Pattern], test: &TestId) -> bool {
        (patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(test))) && !self.excludes(test)
    }
}
