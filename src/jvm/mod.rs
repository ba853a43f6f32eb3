//! This layer holds all that knows Java's tools: builds, class files, tracing, code generation and JMH.

pub mod benchmark_counter;
pub mod build;
pub mod build_filter_matcher;
pub mod classes;
pub mod codegen;
pub mod cost_agent;
pub mod counting;
pub mod embedded;
pub mod flight_recorder;
pub mod growing;
pub mod jar;
pub mod jdk;
pub mod jmh;
pub mod layout;
pub mod method_timer;
pub mod module_path;
pub mod package;
pub mod project;
pub mod timing;
pub mod trace;
pub mod trial_runner;
pub mod worker;
