//! Chooses picks that may be bundles, which are benchmarks that call several tests in turn.

use super::detection::{Candidate, Score};
use super::keep::ReplacedPick;
use super::{Limit, Problem, Strategy, packing};
use std::borrow::Cow;
use std::collections::HashSet;

/// A pick lists the indexes of the candidates that one benchmark calls, in ascending order.
pub type Pick = Vec<usize>;

/// This many new bundles are tried as replacements for the kept picks.
const TRIED_REPLACEMENTS: usize = 10;

/// A bundle of more tests than this is large, and times each of them by itself.
pub const MOST_TESTS_TIMED_AS_ONE: usize = 10;

/// Says how large a bundle may be, and what it costs.
#[derive(Clone, Copy, Default)]
pub struct Bundling {
    /// A bundle has at most this many members.
    pub size: usize,
    /// Each bundle that is timed as one adds this much to the suite's run time.
    pub seconds: f64,
    /// Each large bundle adds this much. Without this figure, a bundle of any size is timed as one.
    pub large_seconds: Option<f64>,
}

impl Bundling {
    /// Tells whether a bundle of this many tests times each of them by itself.
    pub fn is_large(&self, tests: usize) -> bool {
        self.large_seconds.is_some() && tests > MOST_TESTS_TIMED_AS_ONE
    }

    fn seconds_of(&self, tests: usize) -> f64 {
        self.large_seconds.filter(|_| self.is_large(tests)).unwrap_or(self.seconds)
    }
}

/// Makes each candidate a pick of its own.
pub fn single_picks(candidates: &[usize]) -> Vec<Pick> {
    candidates.iter().map(|candidate| vec![*candidate]).collect()
}

impl Problem<'_> {
    /// Chooses the picks, and also gives the kept picks that were replaced.
    ///
    /// It starts from the kept picks and changes as few as it can. No candidate is in two picks.
    pub fn pick(&self, kept: &[Pick], allowed: &[usize]) -> (Vec<Pick>, Vec<ReplacedPick<Pick>>) {
        if self.bundling.size == 1 {
            let (picks, beaten) = self.choose_keeping(&kept.concat(), allowed);
            return (
                single_picks(&picks),
                beaten.iter().map(|one| ReplacedPick { pick: vec![one.pick], by: vec![one.by] }).collect(),
            );
        }
        let kept: Vec<_> = kept.iter().flat_map(|pick| pick.chunks(self.bundling.size)).map(<[_]>::to_vec).collect();
        let taken: HashSet<_> = kept.iter().flatten().collect();
        let free: Vec<_> = allowed.iter().copied().filter(|candidate| !taken.contains(candidate)).collect();
        if self.strategy != Strategy::Sensitivity {
            return (self.cut_by_time(kept, &free), Vec::new());
        }
        if self.bundling.is_large(self.bundling.size) {
            return self.pick_large_bundles(&kept, &free);
        }
        let singles = self.revise(&kept, single_picks(&free));
        if matches!(self.limit, Limit::Cover(_)) {
            let needed: Vec<_> = singles.0.concat().into_iter().filter(|member| !taken.contains(member)).collect();
            return self.revise(&kept, packing::pack(self, &kept, &needed, 0));
        }
        let score = self.score_of(&singles.0);
        if score == self.score_of(&[kept.clone(), single_picks(&free)].concat()) {
            return singles;
        }
        let bundled =
            self.revise(&kept, packing::pack(self, &kept, &free, if kept.is_empty() { 0 } else { TRIED_REPLACEMENTS }));
        if self.score_of(&bundled.0).caught > score.caught { bundled } else { singles }
    }

    /// Predicts how many methods these picks watch, and how well.
    pub fn score_of(&self, picks: &[Pick]) -> Score {
        let merged: Vec<_> = picks.iter().map(|pick| self.as_candidate(pick)).collect();
        Score::of_suite(merged.iter().map(AsRef::as_ref), self.methods)
    }

    /// Gives a pick as one candidate, which has the calls and the time of all its members.
    pub fn as_candidate(&self, pick: &[usize]) -> Cow<'_, Candidate> {
        let (members, seconds) =
            (pick.iter().map(|member| &self.candidates[*member]), self.bundling.seconds_of(pick.len()));
        match pick {
            [single] => Cow::Borrowed(&self.candidates[*single]),
            _ if self.bundling.is_large(pick.len()) => Cow::Owned(Candidate::large_bundle(members, seconds)),
            _ => Cow::Owned(Candidate::bundle(members, seconds)),
        }
    }

    /// Gives the candidates that are likely to end up in bundles, counting half as many bundles again as the limit
    /// allows. There are none if single tests already catch everything.
    pub(super) fn likely_members(&self, singles: &[usize], allowed: &[usize]) -> Vec<usize> {
        if self.bundling.size == 1 || matches!(self.limit, Limit::Cover(_)) {
            return Vec::new();
        }
        let picks = self.choose(singles);
        if self.score(&picks) == self.score(allowed) {
            return Vec::new();
        }
        if self.bundling.is_large(self.bundling.size) {
            return self.cut_by_time(Vec::new(), allowed).concat();
        }
        // Packing all tests would take several times as long, and gain next to nothing.
        let useful = Problem { limit: Limit::Count(3 * picks.len() * self.bundling.size), ..*self }.choose(allowed);
        packing::pack_once(self, &useful, picks.len().div_ceil(2).min(50)).concat()
    }

    /// Chooses among groups that are already made, starting from the kept ones.
    pub(super) fn revise(&self, kept: &[Pick], others: Vec<Pick>) -> (Vec<Pick>, Vec<ReplacedPick<Pick>>) {
        let groups = [kept.to_vec(), others].concat();
        let candidates: Vec<_> = groups.iter().map(|group| self.as_candidate(group).into_owned()).collect();
        let indexes: Vec<_> = (0..groups.len()).collect();
        let (picks, beaten) =
            Problem { candidates: &candidates, ..*self }.choose_keeping(&indexes[..kept.len()], &indexes);
        let group = |index: usize| groups[index].clone();
        let beaten =
            beaten.into_iter().map(|ReplacedPick { pick, by }| ReplacedPick { pick: group(pick), by: group(by) });
        (picks.into_iter().map(group).collect(), beaten.collect())
    }

    /// Takes as many of the strategy's picks as fit beside the kept ones, sorts them by time and cuts them into bundles.
    pub(super) fn cut_by_time(&self, mut kept: Vec<Pick>, free: &[usize]) -> Vec<Pick> {
        let fits = |picks: &[Pick]| {
            let seconds = |pick: &Pick| match pick[..] {
                [single] => self.candidates[single].seconds,
                _ => self.bundling.seconds_of(pick.len()),
            };
            self.limit.allows(picks.len(), picks.iter().map(seconds).sum())
        };
        while !fits(&kept) {
            kept.pop();
        }
        let best_first = self.in_order_of_worth(&kept, free);
        let cut = |tests: &[usize]| match self.bundling.is_large(self.bundling.size) {
            true => self.cut_into_large_bundles(tests),
            false => tests.chunks(self.bundling.size).map(<[_]>::to_vec).collect(),
        };
        let with = |count: usize| {
            let mut members = best_first[..count].to_vec();
            let family = |member: &usize| self.candidates[*member].family;
            members.sort_by_key(|member| (family(member), self.candidates[*member].nanos));
            let families = members.chunk_by(|a, b| family(a).is_some() && family(a) == family(b));
            let mut bundles: Vec<_> = families.flat_map(cut).collect();
            bundles.iter_mut().for_each(|bundle| bundle.sort_unstable());
            [kept.clone(), bundles].concat()
        };
        // A few tests may take longer than more of them, which make a large bundle, so all are tried before the search.
        let counts: Vec<_> = (1..=best_first.len()).collect();
        let all = with(best_first.len());
        if fits(&all) { all } else { with(counts.partition_point(|count| fits(&with(*count)))) }
    }
}
