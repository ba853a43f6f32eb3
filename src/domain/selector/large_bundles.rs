//! Chooses a suite of large bundles. Those time each member by itself, so a test is worth the same in any of them.

use super::bundle::{Bundling, MOST_TESTS_TIMED_AS_ONE, Pick, single_picks};
use super::grades::MethodGrades;
use super::greedy::GreedySuite;
use super::keep::ReplacedPick;
use super::{Limit, Problem, packing};
use std::collections::HashSet;

/// A large bundle takes no further test once one call of it takes this many nanoseconds. Its quickest members would
/// otherwise be called too seldom to be timed well.
const LONGEST_CALL_NANOS: u64 = 3_000_000;

/// A bundle of this many tests is still large after a few of them have failed or been deleted.
const FEWEST_MEMBERS: usize = MOST_TESTS_TIMED_AS_ONE + 5;

impl Problem<'_> {
    /// Adds the best of the free candidates to the kept picks, in large bundles unless single tests do as well.
    pub(super) fn pick_large_bundles(&self, kept: &[Pick], free: &[usize]) -> (Vec<Pick>, Vec<ReplacedPick<Pick>>) {
        let mut free = free.to_vec();
        if kept.iter().any(|pick| self.bundling.is_large(pick.len())) {
            // Among thousands of tests, noise in their times would always make a few more look worth adding.
            let mut watched = MethodGrades::new(self.methods, false);
            kept.iter().flatten().for_each(|member| watched.adjust(&self.candidates[*member], 1));
            free.retain(|candidate| watched.gain(&self.candidates[*candidate]) > 0);
        }
        let singles = self.revise(kept, single_picks(&free));
        let (is_cover, best_score) =
            (matches!(self.limit, Limit::Cover(_)), self.score_of(&[kept, &single_picks(&free)].concat()));
        if is_cover {
            free.retain(|candidate| singles.0.contains(&vec![*candidate]));
        } else if self.score_of(&singles.0) == best_score {
            return singles;
        }
        let together: Vec<_> = free.iter().copied().filter(|test| self.candidates[*test].family.is_some()).collect();
        let mut large = self.cut_by_time(kept.to_vec(), &together);
        large.retain(|pick| self.bundling.is_large(pick.len()) && !kept.contains(pick));
        let bundled: HashSet<_> = large.iter().flatten().collect();
        free.retain(|candidate| !bundled.contains(candidate));
        // A module with few tests has too few for a large bundle, and may still have no room for single ones.
        let small = Problem { bundling: Bundling { size: MOST_TESTS_TIMED_AS_ONE, ..self.bundling }, ..*self };
        let with_small =
            self.revise(kept, [large.clone(), packing::pack(&small, &[kept, &large].concat(), &free, 0)].concat());
        if is_cover {
            return with_small;
        }
        let with_singles = self.revise(kept, [large, single_picks(&free)].concat());
        let caught = |suite: &(Vec<Pick>, _)| self.score_of(&suite.0).caught;
        [with_singles, with_small]
            .into_iter()
            .fold(singles, |best, next| if caught(&next) > caught(&best) { next } else { best })
    }

    /// Gives the tests that the strategy would add to the kept picks if there were room for all, the best first.
    pub(super) fn in_order_of_worth(&self, kept: &[Pick], free: &[usize]) -> Vec<usize> {
        let limit = if matches!(self.limit, Limit::Cover(_)) { self.limit } else { Limit::Count(usize::MAX) };
        let unlimited = Problem { limit, ..*self };
        let mut suite = GreedySuite::new(&unlimited);
        kept.iter().flatten().for_each(|member| suite.add(*member));
        let first = suite.picks.len();
        suite.fill(free);
        suite.picks.split_off(first)
    }

    /// Cuts tests of one family, the quickest first, into bundles. None is left too small to be large, if it can be
    /// helped.
    pub(super) fn cut_into_large_bundles(&self, mut tests: &[usize]) -> Vec<Pick> {
        let (size, fewest, mut bundles) = (self.bundling.size, FEWEST_MEMBERS.min(self.bundling.size), Vec::new());
        while !tests.is_empty() {
            let totals = tests.iter().rev().scan(0, |total, test| {
                *total = self.candidates[*test].nanos.saturating_add(*total);
                Some(*total)
            });
            let in_time = totals.take(size).take_while(|total| *total <= LONGEST_CALL_NANOS).count();
            let mut taken = in_time.max(fewest).min(tests.len());
            if tests.len() - taken < fewest {
                taken = if tests.len() <= size {
                    tests.len()
                } else {
                    (tests.len() - fewest).max(tests.len().div_ceil(2)).max(MOST_TESTS_TIMED_AS_ONE + 1)
                };
            }
            let (rest, bundle) = tests.split_at(tests.len() - taken);
            bundles.push(bundle.to_vec());
            tests = rest;
        }
        bundles
    }
}
