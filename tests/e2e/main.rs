//! End-to-end tests: the real binary with real Maven, Gradle, JUnit and JMH, on copies of small fixtures.

mod browser;
mod builds;
mod bundling;
mod changes;
mod checking;
mod comparing;
mod constructs;
mod contest;
mod evaluating;
mod faults;
mod features;
mod formats;
mod hand_written;
mod harness;
mod incremental;
mod limits;
mod measuring;
mod metrics;
mod normalising;
mod plugins;
mod redundant;
mod reporting;
mod screening;
mod selecting;
mod shards;
mod slurm;
