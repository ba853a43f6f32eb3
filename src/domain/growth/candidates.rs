//! Lists the growths that are worth trying on a test, from the calls that it makes.

use super::input::{EVERY_METHOD, Growth, Repeats, Way};
use serde::Deserialize;
use std::collections::BTreeSet;
use std::num::NonZeroU32;

/// Describes a method of the production code that a test calls, with its overloads.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Callee {
    pub name: String,
    /// These ways suit each argument, in some call.
    pub ways_by_argument: Vec<BTreeSet<Way>>,
    pub has_receiver: bool,
    /// This is true if a changed method runs below it.
    pub reaches_change: bool,
}

/// Gives the growths for a test that calls these methods, with the likeliest to matter first.
pub fn candidates(callees: &[Callee]) -> Vec<Growth> {
    // Kotlin allows names that the text of a growth can't hold.
    let mut callees: Vec<_> = callees.iter().filter(|callee| !callee.name.contains([',', '='])).collect();
    callees.sort_by_key(|callee| !callee.reaches_change);
    let everything = Growth { way: Some(Way::Any), ..Growth::default() };
    let with_inputs = callees.iter().filter(|callee| callee.growable_arguments(Way::Any).next().is_some());
    let with_inputs: Vec<_> = with_inputs.map(|callee| &callee.name).collect();
    let repeated = |method: &str, are_varied| Some(Repeats { method: method.into(), are_varied });

    let mut all = Vec::from_iter((with_inputs.len() > 1).then(|| everything.clone()));
    if callees.iter().filter(|callee| callee.has_receiver).count() > 1 {
        all.push(Growth { repeats: repeated(EVERY_METHOD, true), ..Growth::default() });
    }
    for callee in callees {
        all.extend(callee.grown_arguments());
        if !callee.has_receiver {
            continue;
        }
        all.push(Growth { repeats: repeated(&callee.name, false), ..Growth::default() });
        if callee.ways_by_argument.iter().any(|ways| !ways.is_empty()) {
            all.push(Growth { repeats: repeated(&callee.name, true), ..Growth::default() });
        }
        // A loop that removes or looks up needs a receiver that is large already.
        if callee.reaches_change && with_inputs.iter().any(|name| **name != callee.name) {
            all.push(Growth { repeats: repeated(&callee.name, false), ..everything.clone() });
        }
    }
    all
}

impl Callee {
    fn growable_arguments(&self, way: Way) -> impl Iterator<Item = NonZeroU32> {
        let numbered = self.ways_by_argument.iter().zip(1..);
        numbered.filter(move |(ways, _)| ways.contains(&way)).filter_map(|(_, number)| NonZeroU32::new(number))
    }

    /// Grows each argument alone in each way, and all that a way suits together.
    fn grown_arguments(&self) -> Vec<Growth> {
        let mut all = Vec::new();
        for way in BTreeSet::from_iter(self.ways_by_argument.iter().flatten().copied()) {
            let arguments: Vec<_> = self.growable_arguments(way).collect();
            let is_like = |other: Way| self.growable_arguments(other).eq(arguments.iter().copied());
            let adds_nothing = way == Way::Any && [Way::Whole, Way::Elements, Way::Number].into_iter().any(is_like);
            let together = (arguments.len() > 1 && !adds_nothing).then_some(None);
            let alone = arguments.iter().filter(|_| way != Way::Any).map(|argument| Some(*argument));
            all.extend(together.into_iter().chain(alone).map(|argument| Growth {
                way: Some(way),
                method: Some(self.name.clone()),
                argument,
                ..Growth::default()
            }));
        }
        all
    }
}
