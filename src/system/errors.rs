//! Describes failures as users see them: with a cause, a remedy and an exit status.

use std::{fmt, io};

const REGRESSION: u8 = 1;
const WRONG_INPUT: u8 = 2;
const FAILED: u8 = 3;
const INTERRUPTED: u8 = 130;

const DISK_FULL: &str = "No space left on device";

/// This error knows its remedy and its exit status.
#[derive(Debug)]
struct ExplainedError {
    status: u8,
    cause: String,
    remedy: String,
}

impl fmt::Display for ExplainedError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for ExplainedError {}

fn explained(status: u8, cause: impl Into<String>, remedy: impl Into<String>) -> anyhow::Error {
    anyhow::Error::new(ExplainedError { status, cause: cause.into(), remedy: remedy.into() })
}

/// Gives the error for a regression, or for a missed threshold.
pub fn regression(cause: impl Into<String>, remedy: impl Into<String>) -> anyhow::Error {
    explained(REGRESSION, cause, remedy)
}

/// Gives the error for a search that found nothing, which has the status of a regression, as with `grep`.
pub fn not_found(cause: impl Into<String>, remedy: impl Into<String>) -> anyhow::Error {
    explained(REGRESSION, cause, remedy)
}

/// Gives the error for a wrong call, setting or input file.
pub fn wrong_input(cause: impl Into<String>, remedy: impl Into<String>) -> anyhow::Error {
    explained(WRONG_INPUT, cause, remedy)
}

/// Gives the error for a stored file whose format this version does not read.
pub fn other_format(file: impl fmt::Display, format: impl fmt::Display, known: impl fmt::Display) -> anyhow::Error {
    wrong_input(format!("{file} has format {format}, and this jmhmin reads format {known}"), "Upgrade jmhmin.")
}

/// Gives the error for a build or a JVM that failed, or for a project in which nothing was usable.
pub fn failed(cause: impl Into<String>, remedy: impl Into<String>) -> anyhow::Error {
    explained(FAILED, cause, remedy)
}

/// Turns the failure of a step into a failure of the whole. It keeps the step's cause, and gets a new remedy.
pub fn wrap(error: anyhow::Error, what: &str, remedy: &str) -> anyhow::Error {
    if error.is::<ExplainedError>() { failed(format!("{what}: {error:#}"), remedy) } else { error }
}

/// Tells whether an error has a known cause in the project or its settings, and not in this machine or in Ctrl-C.
pub fn is_caused_by_the_project(error: &anyhow::Error) -> bool {
    error.downcast_ref::<ExplainedError>().is_some_and(|known| known.status != INTERRUPTED)
        && !format!("{error:#}").contains(DISK_FULL)
}

/// Adds a further remedy to an error from [`failed`]. Any other error stays as it is.
pub fn add_remedy(mut error: anyhow::Error, remedy: &str) -> anyhow::Error {
    if let Some(known) = error.downcast_mut::<ExplainedError>().filter(|known| known.status == FAILED) {
        known.remedy = format!("{} {remedy}", known.remedy);
    }
    error
}

/// Gives the error for Ctrl-C.
pub fn interrupted() -> anyhow::Error {
    explained(INTERRUPTED, "interrupted", "Run the same command again: it goes on from what is finished.")
}

/// Tells whether Windows may have refused a change to a file because a program has it open.
pub fn may_be_in_use(error: &io::Error) -> bool {
    // These are "access denied", "sharing violation" and "directory not empty".
    cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 145))
}

/// Gives the message and the exit status for any error.
pub fn explain(error: &anyhow::Error) -> (String, u8) {
    let cause = format!("{error:#}");
    let io_error = error.chain().find_map(|e| e.downcast_ref::<io::Error>());
    let io_kind = io_error.map(io::Error::kind);
    // A child process reports a full disk only in its output.
    let disk_full =
        matches!(io_kind, Some(io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)) || cause.contains(DISK_FULL);
    let (remedy, status) = match error.downcast_ref::<ExplainedError>() {
        _ if disk_full => ("The disk is full. Free some space, or give --out a folder on another disk.", FAILED),
        Some(known) => (known.remedy.as_str(), known.status),
        None if io_error.is_some_and(may_be_in_use) => {
            ("Check the path's permissions, and close any program that has it open, such as a JVM or an IDE.", FAILED)
        }
        None if io_kind.is_some() => {
            ("Check that path and its permissions. --out moves the output folder, and JMHMIN_CACHE the cache.", FAILED)
        }
        None => ("Delete the output folder and try again. If that fails too, please report it.", FAILED),
    };
    (format!("error: {cause}\n{remedy}"), status)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_is_named_whoever_met_it() {
        let own = anyhow::Error::new(io::Error::from(io::ErrorKind::StorageFull)).context("writing");
        let child = wrong_input("javac: No space left on device", "Fix the source.");
        for error in [own, child] {
            let (message, status) = explain(&error);
            assert!(message.contains("The disk is full"), "{message}");
            assert_eq!(status, 3);
        }
    }
}
