//! The command line.

use crate::commands::{project, run, select};
use crate::{fault, process, progress};
use clap::Parser;
use std::process::ExitCode;

/// Turns a Java project's tests into a small JMH suite that catches slowdowns
#[derive(Parser)]
#[command(
    name = "jmhmin",
    version,
    after_help = "Each flag is also a key in jmhmin.toml.\n\
                  Exit status: 0 fine; 2 a wrong call, setting or input file; 3 the build or a JVM failed, \
                  a benchmark gave no result, or nothing was usable."
)]
enum Command {
    /// Trace the tests, generate benchmarks from the best, and print their include regex
    Select(select::Select),
    /// Measure the selected benchmarks with JMH, and write its JSON
    Run(run::Run),
    /// Show the modules, class paths and test settings that jmhmin finds
    Project(project::Show),
}

pub fn main() -> ExitCode {
    let command = Command::parse();
    let outcome = process::handle_interrupts().and_then(|()| match command {
        Command::Select(select) => select.execute(),
        Command::Run(run) => run.execute(),
        Command::Project(show) => show.execute(),
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let (message, status) = fault::explain(&error);
            progress::say(message);
            ExitCode::from(status)
        }
    }
}
