//! The top layer has a module for each command. A command gives one result, which is printed as text or JSON.

pub mod bisect;
pub mod check;
pub mod common;
pub mod compare;
pub mod contest;
pub mod evaluate;
pub mod features;
pub mod history;
pub mod init;
pub mod install_plugins;
pub mod merge;
pub mod metrics;
pub mod normalise;
pub mod project;
pub mod redundant;
pub mod report;
pub mod run;
pub mod select;
