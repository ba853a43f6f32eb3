//! The JDK, jars, and the Java that jmhmin carries with it.

pub mod embedded;
pub mod jar;
mod jdk;
pub mod jmh;
mod worker;

pub use jdk::Jdk;
pub use worker::{Reply, Request, Worker, share_out};
