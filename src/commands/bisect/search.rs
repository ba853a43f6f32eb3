//! Follows the rises between the two ends to their commits, and has time confirm each.

use super::report::{BisectReport, Culprit, SlowerTest};
use super::session::Session;
use crate::domain::bisection::{Bisection, FoundRise, Levels};
use crate::domain::commit::Commit;
use crate::domain::growth::GrownInput;
use crate::domain::ids::TestId;
use crate::pipeline::change::Repository;
use crate::system::progress;
use anyhow::Result;
use std::collections::HashSet;

/// A commit is confirmed with at most this many tests.
const MOST_CONFIRMING_TESTS: usize = 3;

/// Holds some things that rose between the two ends, and can measure them at any commit.
pub trait Rises {
    /// Describes each thing, in the order of its levels.
    fn slower(&self) -> Vec<SlowerTest>;

    fn levels(&self, commit: &str) -> Result<Levels>;

    /// Gives the input on which the things rose, if it is not their tests' own.
    fn grown_input(&self) -> Option<&GrownInput> {
        None
    }
}

pub struct Search<'a> {
    pub session: &'a Session<'a>,
    pub repository: &'a Repository<'a>,
    /// No more rises than this are followed.
    pub most: usize,
}

/// Holds the commits of a line at which the code may differ, starting with the line's first.
struct Positions<'a> {
    commits: Vec<&'a Commit>,
    /// The line's last commit has the code of the last position, and is known to build.
    end: &'a str,
}

/// Holds the narrowest range to which a rise could be followed.
struct NarrowedRise {
    /// These two are built to measure the rise.
    ends: [String; 2],
    /// The rise is in one of these commits, of which only the last could be measured.
    commits: Vec<Commit>,
    things: Vec<usize>,
}

impl Search<'_> {
    /// Adds the commits at which these things rose to the report.
    pub fn add_culprits(&self, line: &[Commit], rises: &impl Rises, report: &mut BisectReport) -> Result<()> {
        let (slower, positions) = (rises.slower(), Positions::new(line));
        if slower.is_empty() {
            return Ok(());
        }
        let (mut bisection, mut gradual) = (Bisection::new(positions.commits.len() - 1), None);
        for _ in 0..self.most {
            let Some(found) = bisection.next_rise(|at| positions.levels(at, rises))? else { break };
            if found.is_gradual {
                gradual.get_or_insert(found);
            } else {
                let narrowed = self.within_merges(positions.narrowed(found), rises)?;
                report.culprits.push(self.confirm(narrowed, &slower, rises, false)?);
            }
        }
        // A few small steps are too little to time, so the whole line is.
        if let Some(found) = gradual.filter(|_| !report.has_found_a_commit()) {
            let ends = [line[0].hash.clone(), positions.end.into()];
            report.culprits.push(self.confirm(
                NarrowedRise { ends, ..positions.narrowed(found) },
                &slower,
                rises,
                true,
            )?);
        }
        report.has_more_rises = bisection.has_more();
        report.slower.extend(slower);
        Ok(())
    }

    /// Goes on into the merged branch for as long as a rise is at a merge, and one commit of that branch shows it.
    fn within_merges(&self, rise: NarrowedRise, rises: &impl Rises) -> Result<NarrowedRise> {
        let [Commit { merged: Some(merged), .. }] = &rise.commits[..] else { return Ok(rise) };
        let Some(start) = self.repository.merge_base(&rise.ends[0], merged)? else { return Ok(rise) };
        let branch = self.repository.line([&start, merged], ["the start of a merged branch", "its end"])?;
        let positions = Positions::new(&branch);
        let only_its_things = |at| {
            let levels = positions.levels(at, rises)?.into_iter().enumerate();
            Ok(levels.map(|(thing, level)| level.filter(|_| rise.things.contains(&thing))).collect())
        };
        match Bisection::new(positions.commits.len() - 1).next_rise(only_its_things)? {
            Some(found) if !found.is_gradual => self.within_merges(positions.narrowed(found), rises),
            _ => Ok(rise),
        }
    }

    fn confirm(
        &self,
        rise: NarrowedRise,
        slower: &[SlowerTest],
        rises: &impl Rises,
        is_gradual: bool,
    ) -> Result<Culprit> {
        let (NarrowedRise { ends: [before, after], mut commits, things }, mut seen) = (rise, HashSet::new());
        let tests = things.iter().map(|thing| slower[*thing].test.clone()).filter(|test| seen.insert(test.clone()));
        let tests: Vec<TestId> = tests.take(MOST_CONFIRMING_TESTS).collect();
        let commit = commits.pop().expect("a rise has a commit");
        progress::say(if is_gradual { "Timing both ends".into() } else { format!("Timing {}", commit.title()) });
        let outcome = self.session.check([&before, &after], &tests, rises.grown_input())?;
        let (summary, benchmarks) = outcome.map(|outcome| (outcome.summary, outcome.regressions)).unwrap_or_default();
        progress::say(if benchmarks.is_empty() { "  Time does not confirm it" } else { "  Time confirms it" });
        let mut seen = HashSet::new();
        let firsts = benchmarks.iter().filter_map(|row| row.suspects.first());
        let suspects = firsts.chain(benchmarks.iter().flat_map(|row| &row.suspects)).filter(|one| seen.insert(*one));
        let (suspects, is_confirmed) = (suspects.cloned().collect(), !benchmarks.is_empty());
        Ok(Culprit { commit, also_possible: commits, is_gradual, is_confirmed, tests, suspects, summary, benchmarks })
    }
}

impl<'a> Positions<'a> {
    fn new(line: &'a [Commit]) -> Positions<'a> {
        let commits = line[..1].iter().chain(line[1..].iter().filter(|commit| commit.may_change_code)).collect();
        Positions { commits, end: &line[line.len() - 1].hash }
    }

    fn to_build(&self, position: usize) -> &'a str {
        if position + 1 == self.commits.len() { self.end } else { &self.commits[position].hash }
    }

    fn levels(&self, position: usize, rises: &impl Rises) -> Result<Levels> {
        progress::say(format!("Trying {}", self.commits[position].title()));
        rises.levels(self.to_build(position))
    }

    fn narrowed(&self, FoundRise { positions, things, .. }: FoundRise) -> NarrowedRise {
        let commits = self.commits[positions.start + 1..=positions.end].iter().copied().cloned().collect();
        NarrowedRise { ends: [positions.start, positions.end].map(|at| self.to_build(at).into()), commits, things }
    }
}
