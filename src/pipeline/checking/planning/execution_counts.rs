//! Holds what the traces of one test say that it executes in the production code. Hand-written benchmarks have these
//! counts too.

use crate::domain::ids::MethodId;
use crate::domain::side::{PerSide, Side};
use crate::jvm::classes::ClassIndex;
use crate::jvm::trace::TracedTest;
use crate::pipeline::change::Change;
use std::collections::BTreeMap;

/// Holds the counts for one operation of a test.
pub struct ExecutionCounts<'a> {
    /// A renamed method is listed under the name that it has on the head.
    pub methods: BTreeMap<&'a MethodId, CallsAndInstructions>,
}

/// Holds one method's counts for one operation of a test.
#[derive(Clone, Copy, Default)]
pub struct CallsAndInstructions {
    pub calls: PerSide<f64>,
    pub instructions: PerSide<f64>,
}

impl<'a> ExecutionCounts<'a> {
    /// Reads the counts from each side's trace of a test.
    pub fn new(change: &'a Change, classes: PerSide<&'a ClassIndex>, traces: PerSide<&TracedTest>) -> Self {
        let mut methods = BTreeMap::<_, CallsAndInstructions>::new();
        for side in Side::BOTH {
            let Some(profile) = traces[side].outcome.profile() else { continue };
            let operations = profile.operations.max(1) as f64;
            for (method, calls, instructions) in &profile.counts {
                let id = classes[side].method(*method);
                let counts = methods.entry(if side == Side::Base { change.id_in_head(id) } else { id }).or_default();
                counts.calls[side] += *calls as f64 / operations;
                counts.instructions[side] += *instructions as f64 / operations;
            }
        }
        ExecutionCounts { methods }
    }

    /// Gives the head's instructions divided by the base's.
    pub fn growth(&self) -> f64 {
        let total = |side: Side| self.methods.values().map(|counts| counts.instructions[side]).sum::<f64>();
        PerSide::from_fn(|side| total(side).max(1.0)).ratio()
    }

    /// Gives each method with the instructions that it has gained, which may be negative, and the largest gain first.
    pub fn by_added_instructions(&self) -> Vec<(&'a MethodId, f64)> {
        let mut all: Vec<_> = self.methods.iter().map(|(id, counts)| (*id, counts.instructions.increase())).collect();
        all.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        all
    }
}
