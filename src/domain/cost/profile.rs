//! Defines the tree of calls that a counting JVM reports for one run of a test.

use super::Work;
use crate::domain::ids::MethodId;
use serde::Deserialize;

/// Holds the call paths below a test's calls into production code, on all threads. The first path is the root, which
/// has no method. Each other path comes after its caller.
#[derive(Deserialize)]
#[serde(try_from = "Vec<CallPath>")]
pub struct CallProfile(Vec<CallPath>);

/// Holds the work of one method when it is reached by one chain of callers. Recursive calls are folded into it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallPath {
    /// This is the index of the caller's path.
    pub caller: Option<usize>,
    pub method: MethodId,
    pub calls: u64,
    /// This includes the work of the callees that have no path of their own.
    pub work: Work,
}

impl TryFrom<Vec<CallPath>> for CallProfile {
    type Error = &'static str;

    fn try_from(paths: Vec<CallPath>) -> Result<CallProfile, Self::Error> {
        let is_in_order = |(index, path): (usize, &CallPath)| path.caller.map_or(index == 0, |caller| caller < index);
        let is_a_tree = !paths.is_empty() && paths.iter().enumerate().all(is_in_order);
        is_a_tree.then_some(CallProfile(paths)).ok_or("the call paths are no tree")
    }
}

impl CallProfile {
    pub fn paths(&self) -> &[CallPath] {
        &self.0
    }

    /// Gives each path's work together with that of all paths below it.
    pub fn with_callees(&self) -> Vec<Work> {
        let mut totals: Vec<_> = self.0.iter().map(|path| path.work).collect();
        for (index, path) in self.0.iter().enumerate().rev() {
            if let Some(caller) = path.caller {
                let total = totals[index];
                totals[caller] += total;
            }
        }
        totals
    }

    /// Gives the indexes of a path and of its callers, from the nearest outwards, without the root.
    pub fn outwards_from(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |index| self.0[*index].caller).take_while(|index| *index > 0)
    }
}
