//! Runs JMH's generator, starts its benchmarks and reads its results.

mod generator;
pub mod launch;
pub mod results;

pub use generator::generate;
pub use launch::{Launch, NoResult, measure};

use crate::system::files;
use anyhow::Result;

/// Takes the machine's lock for measuring. Two measurements at once would spoil each other, whatever their projects.
pub fn wait_for_the_machine() -> Result<std::fs::File> {
    files::lock(&files::machine_folder().join("jmhmin-run.lock"), "another jmhmin that measures on this machine")
}
