//! Finds the loops that make a method's cost grow faster than its input, which a test with little data does not show.

use crate::domain::ids::MethodId;
use crate::jvm::classes::class_file;
use cafebabe::attributes::{BootstrapMethodEntry, CodeData};
use std::collections::BTreeMap;

const LISTS: [&str; 4] = ["java.util.List", "java.util.ArrayList", "java.util.LinkedList", "java.util.Vector"];

/// Each of these methods goes through the whole list.
const SEARCHES: [&str; 4] = ["contains(", "indexOf(", "lastIndexOf(", "remove(Ljava/lang/Object;"];

/// Describes the loops of one method.
#[derive(Default)]
pub struct Loops {
    /// Tells how deep the loops are nested, at most.
    depth: usize,
    /// Counts the searches of a list that are inside a loop.
    searches: usize,
}

impl Loops {
    pub fn find(code: &CodeData, bootstraps: &[BootstrapMethodEntry]) -> Loops {
        let opcodes = class_file::opcodes(code);
        // A loop reaches from its start to the last jump back to that start.
        let back = |(offset, opcode): &(usize, _)| {
            Some((offset.checked_add_signed(*class_file::jump(opcode).filter(|jump| **jump < 0)? as isize)?, *offset))
        };
        let loops: BTreeMap<_, _> = opcodes.iter().filter_map(back).collect();
        let depth = |offset: &usize| loops.range(..=offset).filter(|(_, end)| *end >= offset).count();
        let in_loops = opcodes.iter().filter(|(offset, _)| depth(offset) > 0);
        let calls = in_loops.flat_map(|(_, opcode)| class_file::callees(opcode, bootstraps));
        let is_a_search =
            |id: &MethodId| LISTS.contains(&id.class()) && SEARCHES.iter().any(|name| id.signature().starts_with(name));
        Loops {
            depth: loops.keys().map(depth).max().unwrap_or(0),
            searches: calls.filter(|(id, _)| is_a_search(id)).count(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.depth == 0
    }

    /// Says what these loops have gained over those before, if it makes their cost grow faster.
    pub fn growth(&self, before: &Loops) -> Option<&'static str> {
        match () {
            _ if self.searches > before.searches => Some("it now searches a list inside a loop"),
            _ if self.depth > before.depth.max(1) => Some("it now has a further loop inside a loop"),
            _ => None,
        }
    }
}
