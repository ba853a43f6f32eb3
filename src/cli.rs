//! Parses the command line, runs the command and turns its error into an exit status.

use crate::commands::{self, common::Caller};
use crate::system::{errors, interrupt, progress};
use clap::{Arg, CommandFactory, FromArgMatches, Parser, value_parser};
use std::path::PathBuf;
use std::process::ExitCode;

/// Turns a Java project's tests into a small JMH suite that catches slowdowns
#[derive(Parser)]
#[command(
    name = "jmhmin",
    bin_name = "jmhmin",
    version,
    after_help = "Most flags are also keys in jmhmin.toml.\n\
                  Exit status: 0 fine; 1 a regression, a missed score, or nothing for bisect to find; 2 a wrong call, setting or input file; 3 the build or a JVM failed, \
                  a benchmark gave no result, or nothing was usable."
)]
enum Command {
    /// Trace the tests, generate benchmarks from the best, and print their include regex
    Select(commands::select::Select),
    /// Measure the selected benchmarks with JMH, and write its JSON
    Run(commands::run::Run),
    /// Give a verdict for each benchmark in two of JMH's result files
    Compare(commands::compare::Compare),
    /// Measure a change against its merge base, and fail if it makes code slower
    Check(commands::check::Check),
    #[command(hide = true)]
    RenderComment(commands::check::RenderComment),
    /// Find the commit that made the code slower between two revisions
    Bisect(commands::bisect::Bisect),
    /// Count the cost of each commit of the main line, and list the steps and the drift
    History(commands::history::History),
    /// Inject slowdowns, and score suites by how many of them they catch
    Evaluate(commands::evaluate::Evaluate),
    /// Show all results in the output folder as one HTML page, report.html
    Report(commands::report::Report),
    /// Join the shards of a run, a check, a history, an evaluation or a contest, and give what one machine would have given
    Merge(commands::merge::Merge),
    #[command(hide = true)]
    MeasureShard(commands::merge::MeasureShard),
    /// Give the lines, loops and complexity of each method, and their sums for each test
    Metrics(commands::metrics::Metrics),
    /// Count the threads, sockets, files and more that each test uses, and show what it covers
    Features(commands::features::Features),
    /// Find the tests and benchmarks that do the same thing, and split off those that can run nightly
    Redundant(commands::redundant::Redundant),
    /// Freeze a project in a standard layout that builds, tests and benchmarks with only a JDK and Ant
    #[command(alias = "normalize")]
    Normalise(commands::normalise::Normalise),
    /// Run and rank test generators, by the rules of the Java unit testing tool competition
    #[command(subcommand)]
    Contest(commands::contest::Contest),
    /// Show the modules, class paths and test settings that jmhmin finds
    Project(commands::project::ShowProject),
    /// Write the files that run `check` in CI, and print the plugin's lines
    Init(commands::init::Init),
    /// Put the Maven and Gradle plugins, and this binary, into the local Maven repository
    InstallPlugins(commands::install_plugins::InstallPlugins),
    /// Print the script that completes jmhmin's commands and flags in a shell
    Completions { shell: clap_complete::Shell },
}

/// Gives clap's definition of all commands and flags.
pub fn definition() -> clap::Command {
    Command::command()
}

/// Runs the command that this process's arguments name.
pub fn main() -> ExitCode {
    execute(Command::parse(), &Caller::default())
}

/// Runs the same commands as [`main`], with the project and its settings from Cargo's manifest.
pub fn cargo_main() -> ExitCode {
    let manifest = Arg::new("manifest-path").long("manifest-path").value_name("FILE").global(true);
    let manifest =
        manifest.value_parser(value_parser!(PathBuf)).help("The Cargo.toml whose metadata names the Java project");
    // Cargo passes the subcommand's name first.
    let arguments = std::env::args_os().enumerate().filter(|(index, argument)| *index != 1 || argument != "jmhmin");
    let matches = Command::command()
        .bin_name("cargo jmhmin")
        .arg(manifest)
        .get_matches_from(arguments.map(|(_, argument)| argument));
    let caller = Caller { cargo: true, manifest: matches.get_one("manifest-path").cloned() };
    execute(Command::from_arg_matches(&matches).unwrap_or_else(|e| e.exit()), &caller)
}

fn execute(command: Command, caller: &Caller) -> ExitCode {
    let outcome = interrupt::handle_interrupts().and_then(|()| match command {
        Command::Select(select) => select.execute(caller),
        Command::Run(run) => run.execute(caller),
        Command::Compare(compare) => compare.execute(caller),
        Command::Check(check) => check.execute(caller),
        Command::RenderComment(render) => render.execute(),
        Command::Bisect(bisect) => bisect.execute(caller),
        Command::History(history) => history.execute(caller),
        Command::Evaluate(evaluate) => evaluate.execute(caller),
        Command::Report(report) => report.execute(caller),
        Command::Merge(merge) => merge.execute(),
        Command::MeasureShard(task) => task.execute(),
        Command::Metrics(metrics) => metrics.execute(caller),
        Command::Features(features) => features.execute(caller),
        Command::Redundant(redundant) => redundant.execute(caller),
        Command::Normalise(normalise) => normalise.execute(caller),
        Command::Contest(contest) => contest.execute(caller),
        Command::Project(show) => show.execute(caller),
        Command::Init(init) => init.execute(caller),
        Command::InstallPlugins(install) => install.execute(caller),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "jmhmin", &mut script);
            progress::print(&String::from_utf8_lossy(&script))
        }
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let (message, status) = errors::explain(&error);
            progress::say(message);
            ExitCode::from(status)
        }
    }
}
