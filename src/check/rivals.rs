//! Which of the tests that a change affects can be run against the base.

use super::lineup::Bystander;
use crate::change::Change;
use crate::classes::Index;
use crate::compare::{Row, Verdict};
use crate::settings::TraceSettings;
use crate::suite::pool::Pool;
use crate::suite::{benchmark_name, screen::Screen};
use crate::trace::{Outcome, Reason, Test, Trace};
use anyhow::Result;

pub struct Rivals<'a> {
    /// For each member of the pool.
    pub on_base: Vec<Test>,
    /// They work only on the head.
    new: Vec<Row>,
    /// They work only on the base.
    pub broken: Vec<(&'a Test, Reason, Row)>,
}

impl<'a> Rivals<'a> {
    /// Fills an empty pool. A test that the change itself has made too slow or noisy is what a check is there for,
    /// so it is enough that one side can be timed.
    pub fn admit(
        pool: &mut Pool<'a>,
        trace: &'a Trace,
        change: &Change,
        settings: &TraceSettings,
    ) -> Result<Rivals<'a>> {
        let worth_a_run = |test: &&Test| match &test.outcome {
            Outcome::Passed(_) => true,
            Outcome::Rejected(rejection) => matches!(rejection.reason, Reason::Fails | Reason::Hangs | Reason::Exits),
        };
        let affected = trace.tests.iter().filter(|test| !test.unique_id.is_empty() && change.affects(test));
        let affected: Vec<_> = affected.filter(worth_a_run).collect();
        let mut rivals = Rivals { on_base: Vec::new(), new: Vec::new(), broken: Vec::new() };
        let screen: &Screen = pool.screen;
        for (test, old) in affected.iter().copied().zip(change.trace_base(settings, &affected)?) {
            let row = |verdict, note| {
                let (name, params) = benchmark_name(pool.project, &[test]);
                let tests = (!test.hand_written).then(|| test.id.clone()).into_iter().collect();
                Row { tests, note: Some(note), ..Row::new(&name, &params, "avgt", verdict) }
            };
            let times_well = |side: &Test| screen.judge_timing(side).is_ok();
            match (&test.outcome, old) {
                (Outcome::Passed(profile), Some(old))
                    if old.outcome.profile().is_some() && (times_well(test) || times_well(&old)) =>
                {
                    pool.admit(test, profile);
                    rivals.on_base.push(old);
                }
                (Outcome::Passed(_), old) if times_well(test) => {
                    let why = match old.map(|old| old.outcome) {
                        Some(Outcome::Rejected(rejection)) => rejection.detail,
                        _ => "its class can't be loaded".into(),
                    };
                    rivals.new.push(row(Verdict::New, format!("it does not run on the base: {why}")));
                }
                (Outcome::Rejected(rejection), Some(old)) if times_well(&old) => {
                    let note = format!("it passes on the base, and now {}: {}", rejection.reason, rejection.detail);
                    rivals.broken.push((test, rejection.reason, row(Verdict::Missing, note)));
                }
                _ => {}
            }
        }
        Ok(rivals)
    }

    /// `changed` are the methods that may end up unwatched.
    pub fn bystanders(self, index: &Index, changed: &[String]) -> Vec<Bystander> {
        let broken = self.broken.into_iter().map(|(test, reason, row)| {
            let reaches = |method: &&String| index.number(method).is_some_and(|number| test.reach.contains(&number));
            let only_if_unwatched =
                (reason != Reason::Hangs).then(|| changed.iter().filter(reaches).cloned().collect());
            Bystander { row, only_if_unwatched }
        });
        broken.chain(self.new.into_iter().map(|row| Bystander { row, only_if_unwatched: None })).collect()
    }
}
