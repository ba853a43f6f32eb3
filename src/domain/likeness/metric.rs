//! Measures how alike the tokens of two tests are, from 0 to 1.

use super::stage::{LikenessStage, Metric};
use super::tokens::TestTokens;
use rapidfuzz::distance::levenshtein;
use std::cmp::Ordering;

/// This allows for rounding, so that 49 of 50 reaches 0.98.
const ROUNDING: f64 = 1e-9;

impl LikenessStage {
    /// Gives the similarity, unless it is below the threshold or one of the tests has no tokens.
    pub fn similarity(&self, a: &TestTokens, b: &TestTokens) -> Option<f64> {
        if a.len() == 0 || b.len() == 0 {
            return None;
        }
        match self.metric {
            Metric::Levenshtein => {
                let longer = a.len().max(b.len());
                let most = self.may_lack(longer, 1);
                shares_at_least(&a.counts_by_hash, &b.counts_by_hash, longer - most).then_some(())?;
                // The hint has it try narrow bands first, which is all that close pairs need.
                let within = levenshtein::Args::default().score_cutoff(most).score_hint(0);
                let [a, b] = [a, b].map(|tokens| tokens.sequence.iter().copied());
                Some(1.0 - levenshtein::distance_with_args(a, b, &within)? as f64 / longer as f64)
            }
            // The lesser direction counts. Otherwise a test would be alike to every test that does the same and more.
            Metric::MongeElkan => Some(self.monge_elkan(a, b)?.min(self.monge_elkan(b, a)?)),
        }
    }

    /// Tells how many of a test's tokens an alike test may lack, if no token has more than this many parts.
    pub(super) fn may_lack(&self, tokens: usize, parts: usize) -> usize {
        let cost_of_one = if self.metric == Metric::MongeElkan { 1.0 / parts as f64 } else { 1.0 };
        (((1.0 - self.threshold) * tokens as f64 + ROUNDING) / cost_of_one) as usize
    }

    /// Tells whether the lengths of two tests alone rule the pair out.
    pub(super) fn is_too_long(&self, shorter: usize, longer: usize) -> bool {
        self.metric == Metric::Levenshtein && longer - shorter > self.may_lack(longer, 1)
    }

    /// Gives the mean, over one test's tokens, of the best similarity to any token of the other test. It gives nothing
    /// if that is below the threshold.
    pub(super) fn monge_elkan(&self, own: &TestTokens, other: &TestTokens) -> Option<f64> {
        let (allowed, mut lost) = ((1.0 - self.threshold) * own.len() as f64 + ROUNDING, 0.0);
        for (word, count) in &own.words {
            let Err(index) = other.words.binary_search_by(|(other, _)| other.cmp(word)) else { continue };
            let longest = other.longest_word.max(word.len());
            let least_possible = 1.0 / longest.min(word.len() + 1) as f64;
            // The word's neighbours in the sorted list start as it does, so the best match is most often among them.
            let (before, after) = other.words.split_at(index.saturating_sub(1));
            let mut least = 1.0f64;
            for (candidate, _) in after.iter().chain(before) {
                // On macOS, a library of Objective-C keeps the compiler from inferring these types.
                let distance = strsim::generic_levenshtein::<Vec<u64>, Vec<u64>, _, _>(word, candidate);
                least = least.min(distance as f64 / word.len().max(candidate.len()) as f64);
                if least <= least_possible {
                    break;
                }
            }
            lost += least * f64::from(*count);
            if lost > allowed {
                return None;
            }
        }
        Some(1.0 - lost / own.len() as f64)
    }
}

/// Tells whether two tests have this many tokens in common, in any order. Alike tests must, since an edit changes only
/// one token.
fn shares_at_least(mut a: &[(u64, u32)], mut b: &[(u64, u32)], needed: usize) -> bool {
    let mut shared = 0;
    while let ([(x, m), rest_of_a @ ..], [(y, n), rest_of_b @ ..]) = (a, b) {
        match x.cmp(y) {
            Ordering::Less => a = rest_of_a,
            Ordering::Greater => b = rest_of_b,
            Ordering::Equal => (a, b, shared) = (rest_of_a, rest_of_b, shared + *m.min(n) as usize),
        }
    }
    shared >= needed
}
