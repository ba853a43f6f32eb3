//! Generates the Java source of benchmarks from traced tests.

pub mod body;
mod file;
pub mod generated;
pub mod grown;
pub mod name;
pub mod source;
pub mod timed_code;
