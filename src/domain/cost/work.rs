//! Defines what is counted, and how the counts add up to one cost.

use serde::Deserialize;
use std::ops::AddAssign;

/// Holds the counts for some code. `cost/NativeWork.java` has the kinds after the first two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Work {
    pub instructions: u64,
    pub allocated_bytes: u64,
    pub copied_elements: u64,
    pub stack_traces: u64,
    pub io_calls: u64,
    pub locks: u64,
    pub contended_locks: u64,
    pub waits: u64,
    pub thread_starts: u64,
    /// These are the calls of any other native code, such as a compressor.
    pub native_calls: u64,
}

/// Describes one kind of count.
pub struct WorkKind {
    pub count: fn(&Work) -> u64,
    /// One of them takes as long as this many instructions. `cargo bench --bench weights` fits these to real time.
    pub weight: f64,
    /// This verb and this noun say that a method does such work.
    pub words: (&'static str, &'static str),
}

pub const KINDS: [WorkKind; 10] = [
    WorkKind { count: |work| work.instructions, weight: 1.0, words: ("executes", "instruction") },
    WorkKind { count: |work| work.allocated_bytes, weight: 2.0, words: ("allocates", "byte") },
    WorkKind { count: |work| work.copied_elements, weight: 0.6, words: ("copies", "array element") },
    WorkKind { count: |work| work.stack_traces, weight: 75_000.0, words: ("throws", "exception") },
    WorkKind { count: |work| work.io_calls, weight: 30_000.0, words: ("makes", "I/O call") },
    WorkKind { count: |work| work.locks, weight: 150.0, words: ("takes", "lock") },
    WorkKind { count: |work| work.contended_locks, weight: 115_000.0, words: ("is blocked by", "lock") },
    WorkKind { count: |work| work.waits, weight: 115_000.0, words: ("makes", "wait") },
    WorkKind { count: |work| work.thread_starts, weight: 2_400_000.0, words: ("starts", "thread") },
    WorkKind { count: |work| work.native_calls, weight: 270.0, words: ("makes", "native call") },
];

impl Work {
    /// Gives the weighted sum of the counts, in instructions.
    pub fn cost(&self) -> f64 {
        KINDS.iter().map(|kind| kind.weight * (kind.count)(self) as f64).sum()
    }

    /// Tells whether most of the cost is that of making exceptions.
    pub fn is_mostly_exceptions(&self) -> bool {
        self.cost() > 2.0 * Work { stack_traces: 0, ..*self }.cost()
    }

    /// Tells whether some of the work may take any length of time, so that equal counts prove little.
    pub fn has_unknown_length(&self) -> bool {
        self.waits + self.native_calls > 0
    }
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Work) {
        self.instructions += other.instructions;
        self.allocated_bytes += other.allocated_bytes;
        self.copied_elements += other.copied_elements;
        self.stack_traces += other.stack_traces;
        self.io_calls += other.io_calls;
        self.locks += other.locks;
        self.contended_locks += other.contended_locks;
        self.waits += other.waits;
        self.thread_starts += other.thread_starts;
        self.native_calls += other.native_calls;
    }
}
