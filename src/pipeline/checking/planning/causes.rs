//! Finds the changed method that has most likely caused a rise in a test's counts.

use super::test_group::TestGroup;
use crate::domain::cost::{CountedTest, Region, Rise};
use crate::domain::ids::MethodId;
use crate::pipeline::both_sides;

/// A cause is a changed method. Without one, it is a dependency, a resource or an annotation.
pub type Cause<'a> = Option<&'a MethodId>;

/// Gives the cause of a rise. A method that rose only through a changed method that it calls is not the cause.
pub fn cause_of<'a>(group: &TestGroup<'a>, counts: &CountedTest, rise: &Rise) -> Cause<'a> {
    let (change, added) = (group.change, rise.counts.increase());
    if let Region::Method(id) = &rise.region
        && counts.added_by(rise.metric, id) >= added / 2.0
    {
        return change.methods.get_key_value(id).map(|(id, _)| id);
    }
    let first = both_sides::rank_by_added_count(change, counts, rise.metric).into_iter().next()?;
    let is_indirect = !change.indirect.causes.is_empty()
        && counts.added_elsewhere(rise.metric) > counts.added_by(rise.metric, first).max(0.0);
    (!is_indirect).then_some(first)
}
