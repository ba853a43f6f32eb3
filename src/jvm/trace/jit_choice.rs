//! Chooses the JIT compilers of tracing JVMs.
//!
//! Most code of a test run is warm only briefly. Profiling and optimising it costs more than it saves, and can double
//! the time of a suite that starts Spring or Mockito. But tests that compute for long need the optimising compiler, or
//! they would seem too slow.

use std::sync::atomic::{AtomicU64, Ordering};

/// A module's tests get the optimising compiler once they have executed this many production instructions, which takes
/// longer than a new JVM needs to warm up.
const INSTRUCTIONS_BEFORE_OPTIMISING: u64 = 20_000_000_000;

/// The quick compiler would not inline these probes by itself, and calling them doubles the time of a test that computes.
const INLINED_PROBES: [&str; 4] = [
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=inline,dev.jmhmin.recorder.Recorder::block",
    "-XX:CompileCommand=inline,dev.jmhmin.recorder.Recorder::execute",
    "-XX:CompileCommand=inline,dev.jmhmin.recorder.Recorder::call",
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Jit {
    #[default]
    QuickOnly,
    /// The optimising compiler is kept for code that is 10 to 30 times as hot as it usually asks.
    LateOptimising,
}

impl Jit {
    /// Gives the JVM's options. The tests' own arguments should come after them, and so take precedence.
    pub fn options(self) -> Vec<String> {
        let options: &[&str] = match self {
            // Without the optimising compiler, the JVM would reserve only a fifth of this.
            Jit::QuickOnly => &["-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=240m"],
            Jit::LateOptimising => &[
                "-XX:Tier4InvocationThreshold=150000",
                "-XX:Tier4MinInvocationThreshold=18000",
                "-XX:Tier4CompileThreshold=450000",
                "-XX:Tier4BackEdgeThreshold=400000",
            ],
        };
        options.iter().chain(&INLINED_PROBES).map(|option| option.to_string()).collect()
    }
}

/// Sums up what all JVMs of one module have executed.
#[derive(Default)]
pub struct JitChoice {
    instructions: AtomicU64,
}

impl JitChoice {
    pub fn add_instructions(&self, executed: u64) {
        self.instructions.fetch_add(executed, Ordering::Relaxed);
    }

    /// Gives the compilers for the next test class.
    pub fn current(&self) -> Jit {
        let computes_for_long = self.instructions.load(Ordering::Relaxed) >= INSTRUCTIONS_BEFORE_OPTIMISING;
        if computes_for_long { Jit::LateOptimising } else { Jit::QuickOnly }
    }
}
