//! Sums up what some tests execute together, and predicts from that how much time a mutant would add to them.

use super::mutant::{Mutant, Site};
use crate::domain::ids::MethodId;
use crate::jvm::classes::SymbolNumber;
use crate::jvm::trace::CoveredRanges;
use crate::pipeline::candidates::{CandidatePool, PoolMember};
use crate::settings::MutantSize;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};

/// This is a guess at the speed of allocating, with clearing and collecting.
const BYTES_PER_NANOSECOND: f64 = 10.0;

/// Holds the id of each method that has a mutant, by its number.
pub type MutatedMethods<'a> = HashMap<SymbolNumber, &'a MethodId>;

/// Says how much some tests use the mutated methods. All figures are for one operation.
#[derive(Default, Serialize, Deserialize)]
pub struct MutantReach {
    /// Only the methods with a mutant are listed.
    methods: BTreeMap<MethodId, MethodUse>,
    instructions: f64,
    /// This is the best estimate of the time before JMH has measured it.
    #[serde(rename = "traced_nanos")]
    nanos: f64,
    /// A large bundle has the reach of each of its tests here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    members: Vec<MutantReach>,
}

#[derive(Default, Serialize, Deserialize)]
struct MethodUse {
    calls: f64,
    instructions: f64,
    /// These are the starts and ends, in turn, of the stretches of instructions that ran.
    stretches: Vec<u32>,
}

impl MutantReach {
    /// Gives the reach of a pick, which for a large bundle includes that of each member.
    pub fn of_pick(pool: &CandidatePool, pick: &[usize], mutated: &MutatedMethods) -> MutantReach {
        let timed = pick.iter().filter(|_| pool.rules().schedules.is_large_bundle(pick.len()));
        let members = timed.map(|member| MutantReach::together(pool, &[*member], mutated)).collect();
        MutantReach { members, ..MutantReach::together(pool, pick, mutated) }
    }

    pub fn together(pool: &CandidatePool, members: &[usize], mutated: &MutatedMethods) -> MutantReach {
        let mut reach = MutantReach::default();
        for &member in members {
            let PoolMember { test, profile, .. } = pool.members()[member];
            let operations = profile.operations.max(1) as f64;
            reach.nanos += pool.nanos(member).max(1) as f64 / operations;
            for (method, calls, instructions) in &profile.counts {
                reach.instructions += *instructions as f64 / operations;
                if let Some(method) = mutated.get(method) {
                    let used = reach.methods.entry((*method).clone()).or_default();
                    used.calls += *calls as f64 / operations;
                    used.instructions += *instructions as f64 / operations;
                }
            }
            for CoveredRanges(method, stretches, _) in &test.covered {
                let Some(used) = mutated.get(method).and_then(|method| reach.methods.get_mut(*method)) else {
                    continue;
                };
                for ends in stretches.chunks_exact(2) {
                    if !used.stretches.chunks_exact(2).any(|known| known == ends) {
                        used.stretches.extend(ends);
                    }
                }
            }
        }
        reach
    }

    pub fn includes(&self, site: &Site) -> bool {
        self.use_of(site).is_some()
    }

    /// Gives the use of the site's method, if the site is reached. A method that is too large to have its lines traced
    /// counts as run throughout.
    fn use_of(&self, site: &Site) -> Option<&MethodUse> {
        let has_site = |ends: &[u32]| (ends[0]..ends[1]).contains(&site.instruction);
        self.methods.get(&site.method).filter(|used| {
            site.instruction == 0 || used.stretches.is_empty() || used.stretches.chunks_exact(2).any(has_site)
        })
    }

    /// Gives the estimated time of the whole, followed by that of each member.
    pub fn estimated_nanos(&self) -> impl Iterator<Item = f64> {
        [self].into_iter().chain(&self.members).map(|reach| reach.nanos)
    }

    /// Gives the share that the mutants would add to the time of the whole, and then to that of each member. It gives
    /// nothing if they are not reached.
    pub fn slowdowns(&self, mutants: &[Mutant], nanos: impl Iterator<Item = f64>) -> Option<Vec<f64>> {
        let shares = [self].into_iter().chain(&self.members).zip(nanos);
        let is_reached = mutants.iter().any(|mutant| self.includes(&mutant.site));
        is_reached.then(|| shares.map(|(reach, nanos)| reach.slowdown(mutants, nanos).unwrap_or(0.0)).collect())
    }

    fn slowdown(&self, mutants: &[Mutant], nanos: f64) -> Option<f64> {
        let share = |mutant: &Mutant| {
            let used = self.use_of(&mutant.site)?;
            Some(match mutant.slowdown {
                MutantSize::Time(time) => used.calls * time.as_nanos() as f64 / nanos,
                MutantSize::Bytes(bytes) => used.calls * bytes as f64 / BYTES_PER_NANOSECOND / nanos,
                MutantSize::Factor(factor) => (factor - 1.0) * used.instructions / self.instructions.max(1.0),
            })
        };
        mutants.iter().filter_map(share).reduce(|a, b| a + b)
    }
}

/// Tells whether [`MutantReach::slowdowns`] rests on exact counts. A block may run more often than its method, and the
/// costs of allocating and scaling are guesses.
pub fn is_exact(mutants: &[Mutant]) -> bool {
    mutants.iter().all(|mutant| matches!(mutant.slowdown, MutantSize::Time(_)) && mutant.site.instruction == 0)
}
