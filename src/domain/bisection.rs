//! Finds the commits at which something rose, by halving a line of commits.
//!
//! Several things are followed at once. Each has a level at a commit, on a scale where a gain of over 1 is past its
//! threshold.

use anyhow::Result;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

/// Holds the level of each thing at one commit. A thing has none if it can't be measured there.
pub type Levels = Vec<Option<f64>>;

/// Holds a rise that could not be narrowed any further.
#[derive(Debug, PartialEq)]
pub struct FoundRise {
    /// These are the last position before the rise and the first after it.
    pub positions: Range<usize>,
    /// These things rose past their thresholds, and the one that rose most comes first.
    pub things: Vec<usize>,
    /// This is true if the rise is spread over the commits between. Otherwise none of those could be measured.
    pub is_gradual: bool,
}

/// Searches the positions from 0 to a last one.
pub struct Bisection {
    last: usize,
    levels: BTreeMap<usize, Levels>,
    /// Something may have risen within each of these.
    open: Vec<Range<usize>>,
}

impl Bisection {
    pub fn new(last: usize) -> Bisection {
        Bisection { last, levels: BTreeMap::new(), open: Vec::from_iter(Some(0..last)) }
    }

    /// Finds the next rise, starting where the most is still unexplained. No position is measured twice.
    pub fn next_rise(&mut self, mut measure: impl FnMut(usize) -> Result<Levels>) -> Result<Option<FoundRise>> {
        for end in [0, self.last] {
            if let Entry::Vacant(entry) = self.levels.entry(end) {
                entry.insert(measure(end)?);
            }
        }
        let open = std::mem::take(&mut self.open);
        let Some(mut range) = self.keep_all_but_steepest(open) else { return Ok(None) };
        loop {
            let things = Vec::from_iter(self.risen(&range).into_iter().map(|(thing, _)| thing));
            let has_level = |levels: &Levels| levels.get(things[0]).is_some_and(Option::is_some);
            let known = self.levels.range(range.start + 1..range.end).find(|(_, levels)| has_level(levels));
            let halves = match (known, self.middle_of_longest_gap(&range)) {
                (Some((middle, _)), _) => vec![range.start..*middle, *middle..range.end],
                (None, Some(middle)) => {
                    self.levels.insert(middle, measure(middle)?);
                    continue;
                }
                (None, None) => return Ok(Some(FoundRise { positions: range, things, is_gradual: false })),
            };
            match self.keep_all_but_steepest(halves) {
                Some(half) => range = half,
                None => return Ok(Some(FoundRise { positions: range, things, is_gradual: true })),
            }
        }
    }

    /// Tells whether a rise is known that has not been followed.
    pub fn has_more(&self) -> bool {
        !self.open.is_empty()
    }

    /// Gives the range with the largest rise, and keeps any other with a rise for later.
    fn keep_all_but_steepest(&mut self, ranges: Vec<Range<usize>>) -> Option<Range<usize>> {
        let with_gain = |range: Range<usize>| Some((self.risen(&range).first()?.1, range));
        let mut risen = Vec::from_iter(ranges.into_iter().filter_map(with_gain));
        risen.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let steepest = risen.pop();
        self.open.extend(risen.into_iter().map(|(_, range)| range));
        steepest.map(|(_, range)| range)
    }

    /// Gives the things that gain over 1 in a range, each with its gain, and the largest first. What goes beyond the
    /// levels at the two ends of the line is undone again, and does not count.
    fn risen(&self, range: &Range<usize>) -> Vec<(usize, f64)> {
        let gain = |thing: usize| {
            let level = |position: usize| *self.levels[&position].get(thing)?;
            Some((thing, level(range.end)?.min(level(self.last)?) - level(range.start)?.max(level(0)?)))
        };
        let mut risen = Vec::from_iter((0..self.levels[&0].len()).filter_map(gain).filter(|(_, gain)| *gain > 1.0));
        risen.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        risen
    }

    /// Commits that don't build come in runs, so the next try is far from all earlier ones.
    fn middle_of_longest_gap(&self, range: &Range<usize>) -> Option<usize> {
        let tried = Vec::from_iter(self.levels.range(range.start..=range.end).map(|(position, _)| *position));
        let gap = tried.windows(2).max_by_key(|gap| gap[1] - gap[0]).filter(|gap| gap[1] - gap[0] > 1)?;
        Some(gap[0].midpoint(gap[1]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::{btree_map, btree_set};

    /// Gives all rises in the order in which they are found, and the number of positions that were measured.
    fn search(last: usize, levels: impl Fn(usize) -> Levels) -> (Vec<FoundRise>, usize) {
        let (mut bisection, mut found, mut measured) = (Bisection::new(last), Vec::new(), Vec::new());
        while let Some(rise) = bisection
            .next_rise(|position| {
                assert!(!measured.contains(&position));
                measured.push(position);
                Ok(levels(position))
            })
            .unwrap()
        {
            found.push(rise);
        }
        (found, measured.len())
    }

    #[test]
    fn a_rise_that_is_undone_is_passed_over_and_one_in_small_steps_is_gradual() {
        let (found, measured) = search(128, |at| {
            vec![Some(if (60..70).contains(&at) { 9.0 } else { 0.0 } + if at >= 20 { 2.0 } else { 0.0 })]
        });
        assert_eq!((found, measured), (vec![FoundRise { positions: 19..20, things: vec![0], is_gradual: false }], 9));
        let (found, _) = search(10, |at| vec![Some(0.4 * at as f64)]);
        assert!(!found.is_empty() && found.iter().all(|rise| rise.is_gradual), "{found:?}");
        assert_eq!(search(10, |at| vec![Some(-(at as f64))]), (Vec::new(), 2));
    }

    proptest::proptest! {
        #![proptest_config(crate::system::damaged_input::seeded())]

        #[test]
        fn each_step_is_found_between_the_nearest_commits_that_build(
            steps in btree_map(1..=60usize, (0..3usize, 1.1..9.0), 0..5),
            broken in btree_set(1..60usize, 0..30),
        ) {
            let level = |at: usize, thing: usize| steps.range(..=at).filter(|(_, step)| step.0 == thing).map(|(_, step)| step.1).sum();
            let (found, _) = search(60, |at| if broken.contains(&at) { Vec::new() } else { (0..3).map(|thing| Some(level(at, thing))).collect() });
            let builds = Vec::from_iter((0..=60).filter(|at| !broken.contains(at)));
            let expected = builds.windows(2).filter(|pair| steps.range(pair[0] + 1..=pair[1]).next().is_some());
            let mut ranges = Vec::from_iter(found.iter().map(|rise| (rise.positions.clone(), rise.is_gradual)));
            ranges.sort_by_key(|(range, _)| range.start);
            proptest::prop_assert_eq!(ranges, Vec::from_iter(expected.map(|pair| (pair[0]..pair[1], false))));
        }
    }
}
