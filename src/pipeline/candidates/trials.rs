//! Generates the benchmarks of picks, and drops the members whose benchmarks fail when they are tried.

use super::CandidatePool;
use crate::domain::selector::{Pick, single_picks};
use crate::jvm::codegen::generated::PickSource;
use crate::jvm::codegen::source::{BenchmarkSource, SourceOptions};
use crate::jvm::trace::{Rejection, RejectionReason};
use crate::jvm::trial_runner::{Trial, TrialRunner};
use anyhow::Result;

impl<'a> CandidatePool<'a> {
    /// Gives the options with which a pick's source is generated.
    pub fn source_options(&self, pick: &[usize]) -> SourceOptions<'a> {
        let CandidatePool { project, is_for_check, .. } = *self;
        let all_assertions = pick.iter().any(|member| self.members[*member].needs_assertions);
        SourceOptions {
            project,
            index: self.test_filter.index,
            schedules: self.rules.schedules,
            has_directives: is_for_check,
            all_assertions,
        }
    }

    /// Generates a pick's source, unless it is a hand-written benchmark.
    pub fn source(&self, pick: &[usize]) -> Result<Option<BenchmarkSource>> {
        BenchmarkSource::generate(self.source_options(pick), &self.tests(pick))
    }

    pub fn pick_sources(&self, picks: &[Pick]) -> Result<Vec<PickSource<'a>>> {
        picks.iter().map(|pick| Ok((self.test(pick[0]), self.source(pick)?))).collect()
    }

    /// Runs the picks' benchmarks. It rejects the tests that fail alone or prove too slow, and bars from bundles those that fail in one.
    /// Hand-written benchmarks are skipped, since JMH has run them already.
    pub fn try_picks(&mut self, trial_runner: &mut TrialRunner, trial: Trial, picks: &[Pick]) -> Result<TrialSummary> {
        if trial == Trial::Alone && !self.time_doubtful_members(trial_runner, picks)? {
            return Ok(TrialSummary { passed: Vec::new(), all_passed: false });
        }
        let (mut generated, mut sources) = (Vec::new(), Vec::new());
        for pick in picks {
            if let Some(source) = self.source(pick)? {
                generated.push(pick);
                sources.push(source);
            }
        }
        let mut summary = TrialSummary { passed: Vec::new(), all_passed: true };
        let mut again = Vec::new();
        for ((pick, source), verdict) in
            generated.into_iter().zip(&sources).zip(trial_runner.verdicts(trial, &sources)?)
        {
            match verdict {
                Some(Ok(nanos)) if trial == Trial::Timing && self.members[pick[0]].may_be_too_slow => {
                    let nanos = nanos.iter().sum();
                    self.members[pick[0]].may_be_too_slow = false;
                    match self.test_filter.accept_time(nanos) {
                        Ok(()) => summary.passed.push((pick[0], nanos)),
                        Err(rejection) => {
                            summary.all_passed = false;
                            self.reject_or_unbundle(pick, pick, rejection);
                        }
                    }
                }
                Some(Ok(nanos)) => summary.passed.extend(pick.iter().copied().zip(nanos)),
                Some(Err(failure)) if !failure.is_unfinished() && self.enable_assertions(pick) => {
                    again.push(pick.clone())
                }
                Some(Err(failure)) => {
                    summary.all_passed = false;
                    let is_named = |caller: &BenchmarkSource| failure.class == Some(caller.name.qualified_class());
                    let blamed =
                        source.members.iter().position(is_named).map_or(&pick[..], |index| &pick[index..=index]);
                    self.reject_or_unbundle(pick, blamed, RejectionReason::BenchmarkFails.because(failure.detail));
                }
                None => {}
            }
        }
        if !again.is_empty() {
            let more = self.try_picks(trial_runner, trial, &again)?;
            summary.passed.extend(more.passed);
            summary.all_passed &= more.all_passed;
        }
        Ok(summary)
    }

    /// Times the members that may be too slow, and tells whether all of them are quick enough.
    fn time_doubtful_members(&mut self, trial_runner: &mut TrialRunner, picks: &[Pick]) -> Result<bool> {
        let doubtful =
            Vec::from_iter(picks.concat().into_iter().filter(|member| self.members[*member].may_be_too_slow));
        Ok(self.try_picks(trial_runner, Trial::Timing, &single_picks(&doubtful))?.all_passed)
    }

    /// Enables all assertions for a test that failed alone, and tells whether that may help. The test then stays out of
    /// bundles, whose other tests run without them.
    fn enable_assertions(&mut self, pick: &[usize]) -> bool {
        let (&[member], test) = (pick, self.test(pick[0])) else { return false };
        let may_help = self.project.modules[test.module].has_assertions_enabled()
            && !std::mem::replace(&mut self.members[member].needs_assertions, true);
        self.candidates[member].family.take_if(|_| may_help);
        may_help
    }

    /// Rejects a test that is the whole pick. In a bundle the tests to blame are only barred from bundles, since they
    /// may still do well alone.
    pub fn reject_or_unbundle(&mut self, pick: &[usize], blamed: &[usize], rejection: Rejection) {
        if let [member] = *pick {
            self.members[member].is_usable = false;
            self.reachable.take();
            self.rejected.push((self.test(member), rejection));
        }
        blamed.iter().for_each(|member| self.candidates[*member].family = None);
    }
}

/// This says how the trials of some picks went.
pub struct TrialSummary {
    /// This holds the members of the generated benchmarks that work, each with its nanoseconds.
    pub passed: Vec<(usize, u64)>,
    pub all_passed: bool,
}
