//! From a change to the line-up of duels for it.

use super::fork::Contenders;
use super::lineup::{Entry, Lineup, Member};
use super::rivals::Rivals;
use super::work::Work;
use super::{Request, barrier, nominate, suspects};
use crate::change::Change;
use crate::classes::Index;
use crate::project::Project;
use crate::run::timing;
use crate::select::{Limit, Pick, alone};
use crate::settings::JmhSettings;
use crate::suite::exercise::Exerciser;
use crate::suite::focus::Focus;
use crate::suite::generated::{self, Sources};
use crate::suite::pool::{Goal, Pool};
use crate::suite::screen::Screen;
use crate::suite::source::Source;
use crate::suite::{self, describe};
use crate::trace::Test;
use crate::workspace::Workspace;
use anyhow::Result;

pub struct Study<'a> {
    pub workspace: &'a Workspace,
    pub request: &'a Request,
    pub project: &'a Project,
    pub index: &'a Index,
    pub change: &'a Change,
}

impl Study<'_> {
    /// `reproduce` is told a test, and gives the command that checks it alone.
    pub fn fill(&self, lineup: &mut Lineup, screen: &Screen, reproduce: impl Fn(&str) -> String) -> Result<Sources> {
        let Study { workspace, request, project, index, change } = *self;
        let trace = screen.trace(workspace, project, index, &request.trace)?;
        let goal = Goal {
            strategy: Default::default(),
            limit: Limit::Count(request.check.count()),
            bundle: request.check.bundle(),
            seed: 0,
            schedule: JmhSettings::default().schedule(),
            annotated: false,
        };
        let mut pool = Pool::empty(project, screen, goal, &trace);
        let rivals = Rivals::admit(&mut pool, &trace, change, &request.trace)?;
        if pool.members.is_empty()
            && rivals.broken.is_empty()
            && trace.tests.iter().all(|test| screen.judge(test).is_err())
        {
            return Err(suite::nothing_usable(&Pool::new(project, screen, goal, &trace), &request.screen));
        }
        let focus = Focus::new(change, index, &pool, |member| Some(&rivals.on_base[member]));
        let mut exerciser = Exerciser::new(workspace, project, &request.trace)?;
        let sides = pool.members.iter().zip(&rivals.on_base);
        let work: Vec<_> = sides.map(|((_, profile), on_base)| Work::of(change, index, on_base, profile)).collect();
        let mut on_base = Exerciser::new(&change.base.workspace, &change.base.project, &request.trace)?;
        let threshold = request.verdicts.threshold();
        let picks = nominate::nominate(&mut pool, &focus, change, &work, [&mut on_base, &mut exerciser], threshold)?;

        lineup.since.unwatched = focus.unwatched([]);
        for member in picks.concat() {
            let (test, left) = (pool.members[member].0, focus.unwatched([member]));
            let known = Member {
                id: test.id.clone(),
                growth: work[member].growth(),
                watches: lineup.since.unwatched.iter().filter(|id| left.binary_search(id).is_err()).cloned().collect(),
                suspects: suspects::rank(change, project, index, test, &work[member]),
                reproduce: reproduce(&test.id),
            };
            lineup.members.insert(member, known);
        }
        let (picks, bundles) = with_members(picks);
        let parts = pool.parts(&picks)?;
        for ((pick, waits_for), (_, source)) in picks.into_iter().zip(bundles).zip(&parts) {
            let about = match focus.calls(pick[0]).collect::<Vec<_>>()[..] {
                // An accepted slowdown has a limit, which any other benchmark may pass.
                [(method, _)] if pick.len() == 1 && request.verdicts.accept.is_empty() => Some(method.into()),
                _ => None,
            };
            lineup.entries.push(Entry {
                waits_for,
                about,
                ..self.entry(&pool, &rivals.on_base, pick, source.as_ref())
            });
        }
        lineup.bystanders = rivals.bystanders(index, &lineup.since.unwatched);
        Ok(generated::of(project, &parts))
    }

    /// `on_base` has each member of the pool as it runs on the base.
    fn entry(&self, pool: &Pool, on_base: &[Test], pick: Pick, source: Option<&Source>) -> Entry {
        let (old, new): (Vec<_>, _) = (pick.iter().map(|member| &on_base[*member]).collect(), pool.tests(&pick));
        let classes = source.into_iter().flat_map(|source| source.members.iter().chain([source]));
        let generated: Vec<_> = classes.map(|class| class.name.qualified_class()).collect();
        let directives = [(&self.change.base.index, &old), (self.index, &new)]
            .map(|(index, tests)| barrier::directives(index, tests, &generated));
        let benchmark = describe::benchmark(self.workspace, self.index, pool, &pick).for_a_plan();
        let sides = Contenders::new(benchmark, timing::mode_for(pool.listing(&pick)), [&old, &new]);
        Entry { pick, waits_for: None, about: None, sides, directives }
    }
}

/// The picks and then the members of bundles, and for each of those the place of its bundle.
fn with_members(mut picks: Vec<Pick>) -> (Vec<Pick>, Vec<Option<usize>>) {
    let mut bundles = vec![None; picks.len()];
    for place in 0..picks.len() {
        for member in alone(&picks[place]) {
            if !picks.contains(&member) {
                picks.push(member);
                bundles.push(Some(place));
            }
        }
    }
    (picks, bundles)
}
