//! Keeps the best time that is known for each member of a pool: from a trial, or else estimated from the trace.

use super::{CandidatePool, PoolMember};
use crate::domain::selector::{Candidate, SteadyTime, TracedCost};
use crate::pipeline::test_filter::rough_nanos;

impl PoolMember<'_> {
    fn traced_cost(&self) -> TracedCost {
        let instructions = self.profile.counts.iter().map(|(.., instructions)| instructions).sum();
        TracedCost { nanos: rough_nanos(self.test, self.profile), instructions }
    }
}

impl CandidatePool<'_> {
    /// Gives the nanoseconds of all the operations in a member's profile. For a test that is one.
    pub fn nanos(&self, member: usize) -> u64 {
        let member = &self.members[member];
        // A hand-written benchmark was traced over many operations, and so is nearly steady already.
        if self.is_for_check || member.test.kind.is_benchmark() {
            return rough_nanos(member.test, member.profile);
        }
        member.timed_nanos.unwrap_or_else(|| self.steady_time.nanos(member.traced_cost()))
    }

    /// Takes over the times of some members, and estimates those of all others again with their help.
    pub fn learn_times(&mut self, timed: &[(usize, u64)]) {
        if self.is_for_check || timed.is_empty() {
            return;
        }
        timed.iter().for_each(|(member, nanos)| self.members[*member].timed_nanos = Some(*nanos));
        let known = self.members.iter().filter_map(|member| Some((member.traced_cost(), member.timed_nanos?)));
        self.steady_time = SteadyTime::fit(known);
        for member in 0..self.members.len() {
            let calls = self.test_filter.calls(self.members[member].profile);
            let candidate = self.new_candidate(member, calls, self.nanos(member));
            self.candidates[member] = Candidate { family: self.candidates[member].family, ..candidate };
        }
    }
}
