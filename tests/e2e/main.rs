//! These end-to-end tests run the real binary with real Maven, Gradle, JUnit and JMH, on copies of small fixtures.
//! The ignored ones are slow or need other programs, and `.ci/full` runs them.

mod browser;
mod builds;
mod bundling;
mod changes;
mod checking;
mod checking_builds;
mod comparing;
mod constructs;
mod contest;
mod counting;
mod edited_tests;
mod errors;
mod evaluating;
mod exclusions;
mod features;
mod formats;
mod growing;
mod hand_written;
mod harness;
mod incremental;
mod limits;
mod metrics;
mod normalising;
mod outcomes;
mod plugins;
mod quick_jvms;
mod redundant;
mod reporting;
mod running;
mod secrets;
mod selecting;
mod shards;
mod slurm;
mod snapshots;
mod unfit_tests;
