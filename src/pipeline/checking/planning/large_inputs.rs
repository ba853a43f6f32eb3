//! Says how far the changed methods that have loops were checked, since a small input hides what a loop costs.

use super::growing::GrownTests;
use super::test_group::TestGroup;
use crate::domain::cost::{Metric, Region};
use crate::domain::ids::MethodId;
use crate::pipeline::change::Change;
use crate::settings::CheckOptions;
use std::collections::HashMap;

/// An input that is grown this far would show a change of order.
const AMPLE_SIZE: u32 = 256;

/// Holds the largest inputs that each counted method has had.
#[derive(Default)]
pub struct LargeInputs {
    methods: HashMap<MethodId, LargestInput>,
    is_growing_off: bool,
}

#[derive(Default)]
struct LargestInput {
    /// This is the largest factor that made the method do more.
    size: Option<u32>,
    /// This is the most that one call executes, on average in some test as it is written.
    instructions: u64,
}

impl LargeInputs {
    pub fn add_group(&mut self, group: &TestGroup, grown: &GrownTests, options: &CheckOptions) {
        self.is_growing_off = options.check.no_growing;
        for run in group.counted().map(|(_, counts)| &counts.last_run(Metric::Time).head) {
            for method in run.methods() {
                let (cost, known) =
                    (run.region(&Region::Method(method.clone())), self.methods.entry(method.clone()).or_default());
                known.instructions = known.instructions.max(cost.work.instructions / cost.calls.max(1));
            }
        }
        for (method, known) in &mut self.methods {
            known.size = known.size.max(grown.largest_size_for(method));
        }
    }

    /// Says why equal times do not clear a method whose loops have grown, unless a large input was tried on it.
    pub fn doubt(&self, change: &Change, method: &MethodId) -> Option<String> {
        let size = self.methods.get(method).and_then(|known| known.size);
        let sign = change.growth_of_loops(method).filter(|_| size < Some(AMPLE_SIZE))?;
        Some(format!("{sign}, which tests with little data do not show. Add a test with a large input"))
    }

    /// Says up to what size an edited method with a loop was checked, unless that size is ample.
    pub fn size_limit(&self, change: &Change, method: &MethodId) -> Option<String> {
        let known =
            self.methods.get(method).filter(|_| change.is_changed_itself(method) && change.has_a_loop(method))?;
        let why = if self.is_growing_off { "growing is off" } else { "its inputs could not be grown" };
        match known.size {
            None => Some(format!(
                "it has a loop and {why}, so it was checked only up to its tests' size of {} instructions a call",
                known.instructions
            )),
            Some(size) => (size < AMPLE_SIZE)
                .then(|| format!("it has a loop, and was checked only up to {size}× its tests' inputs")),
        }
    }
}
