//! Starts JMH for one benchmark. JMH writes results only at its end, so each gets a JMH of its own.

use crate::domain::benchmark::{Benchmark, include_regex};
use crate::domain::schedule::Schedule;
use crate::jvm::module_path;
use crate::jvm::project::Module;
use crate::settings::OutputFolder;
use crate::system::process::{self, Finished, TimeOut};
use crate::system::progress::Progress;
use crate::system::{errors, files, interrupt, secrets};
use anyhow::Result;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// JMH is stopped after this long without output. It prints a line for each iteration, and itself waits 10 minutes for
/// one that overruns.
const LONGEST_SILENCE: Duration = Duration::from_secs(11 * 60);

/// Gives JMH's options for a schedule, each with its value.
pub fn short_options(schedule: Schedule) -> impl Iterator<Item = (&'static str, String)> {
    let Schedule { forks, warmups, iterations, iteration_ms } = schedule;
    let counts =
        [("-f", forks), ("-wf", 0), ("-wi", warmups), ("-i", iterations)].map(|(option, n)| (option, n.to_string()));
    counts.into_iter().chain(["-w", "-r"].map(|option| (option, format!("{iteration_ms}ms"))))
}

/// A launch says how to start a module's benchmarks.
#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    pub module: Module,
    pub jar: PathBuf,
    /// Forks inherit these.
    pub jvm_args: Vec<String>,
    /// If `jar` holds only mutants, this is the jar behind it, which holds the benchmarks.
    #[serde(default)]
    pub wrapped_jar: Option<PathBuf>,
}

impl Launch {
    pub fn new(module: Module, jar: PathBuf) -> Launch {
        Launch { module, jar, jvm_args: Vec::new(), wrapped_jar: None }
    }

    /// Gives the arguments that run generated benchmarks on the module path, if their tests need it.
    pub fn module_path_args(&self, scratch: &Path) -> Result<Vec<String>> {
        let jars = Vec::from_iter([self.jar.as_path()].into_iter().chain(self.wrapped_jar.as_deref()));
        module_path::arguments(&self.module, &jars, scratch)
    }
}

/// This says why JMH gave no result for a benchmark.
pub enum NoResult {
    /// It holds what JMH said, ready to follow a colon.
    Failed(String),
    TimedOut(TimeOut),
}

impl NoResult {
    /// Gives the cause in words, ready to follow a colon.
    pub fn detail(self) -> String {
        match self {
            NoResult::Failed(detail) => detail,
            NoResult::TimedOut(time_out) => format!("\n  JMH was stopped {time_out}"),
        }
    }
}

/// Adds these arguments to the user's own value of one of JMH's options, which would otherwise replace them.
fn with_fork_args(options: &[String], name: &str, arguments: &[String]) -> Vec<String> {
    let (mut all, mut given) = (Vec::new(), options.iter());
    while let Some(option) = given.next() {
        let value = match option.split_once('=') {
            _ if arguments.is_empty() => None,
            Some((given, value)) if given == name => Some(value),
            _ => (option == name).then(|| given.next()).flatten().map(String::as_str),
        };
        // JMH splits the option's value at spaces only if it is given once.
        match value.and_then(shlex::split) {
            Some(words) => all.extend(arguments.iter().chain(&words).map(|word| format!("{name}={word}"))),
            None => all.push(option.clone()),
        }
    }
    all
}

/// Up to version 1.28, JMH has the same first words for a lock that it is told to ignore.
fn says_that_the_lock_is_taken(line: &str) -> bool {
    line.contains("Unable to acquire the JMH lock") && line.contains("exiting")
}

/// Measures a benchmark, and gives its rows of JMH's JSON, one for each mode, or the reason why there are none.
/// `deadline` is called at each attempt to start JMH.
pub fn measure(
    out: &OutputFolder,
    launch @ Launch { module, jar, jvm_args, .. }: &Launch,
    benchmark: &Benchmark,
    options: &[String],
    deadline: impl Fn() -> Option<Instant>,
    progress: &Progress,
) -> Result<Result<Vec<Value>, NoResult>> {
    let scratch = out.scratch()?;
    let file = scratch.path().join("result.json");
    let (mut public, mut private) = Default::default();
    if !benchmark.is_hand_written() {
        (public, private) = module.public_and_private_args();
        private.extend(launch.module_path_args(scratch.path())?);
    }
    // A generated benchmark has the public arguments in its annotation, and inherits the private ones.
    let options = with_fork_args(&with_fork_args(options, "-jvmArgsPrepend", &public), "-jvmArgs", &private);
    let mut waiting = false;
    let Finished { output, time_out } = loop {
        let mut java = module.java();
        java.args(jvm_args);
        // Forks inherit these too, so no file has to hold them.
        java.args(if benchmark.is_hand_written() { module.class_loading_args() } else { private.clone() });
        if !benchmark.is_hand_written() {
            java.arg("-jar").arg(jar);
        } else {
            let encode =
                |(name, value): (_, &String)| format!("{name}={}", utf8_percent_encode(value, NON_ALPHANUMERIC));
            let params: Vec<_> = benchmark.params.iter().map(encode).collect();
            java.arg("-cp").arg(jar).arg("dev.jmhmin.support.SingleCaseMain").arg(params.join("&"));
        }
        java.arg(include_regex([benchmark.name.as_str()]));
        java.args(["-rf", "json", "-rff"]).arg(&file).args(&options);
        let finished = process::run_within(java, &out.log("jmh"), LONGEST_SILENCE, deadline())?;
        if !finished.output.lines.iter().any(|line| says_that_the_lock_is_taken(line)) {
            break finished;
        }
        if !std::mem::replace(&mut waiting, true) {
            progress.say("Waiting for another JMH on this machine to finish");
        }
        interrupt::pause(Duration::from_secs(3))?;
    };
    if output.mentions("Error parsing command line") {
        let cause = format!("JMH refuses the options after `--`:{}", output.excerpt("Error parsing"));
        return Err(errors::wrong_input(cause, format!("`java -jar {} -h` lists them.", jar.display())));
    }
    let rows = files::read(&file).ok().and_then(|bytes| serde_json::from_slice::<Vec<Value>>(&bytes).ok());
    let mut rows = rows.unwrap_or_default();
    rows.retain(|row| row["benchmark"] == benchmark.name);
    rows.iter_mut().for_each(|row| secrets::replace_in(row, &mut |_, _| secrets::MASK.into()));
    // JMH exits with 0 after a failure, and may report the forks that came before it.
    let failure = ["<failure>", "<forked VM failed"].into_iter().find(|marker| output.mentions(marker));
    Ok(match (failure, time_out) {
        (Some(marker), _) => Err(NoResult::Failed(output.excerpt(marker))),
        (None, Some(time_out)) => Err(NoResult::TimedOut(time_out)),
        (None, None) if rows.is_empty() => Err(NoResult::Failed(output.excerpt("ERROR"))),
        (None, None) => Ok(rows),
    })
}

#[test]
fn a_taken_lock_is_known_in_the_words_of_old_and_new_versions() {
    for (line, is_taken) in [
        ("ERROR: Another JMH instance might be running. Unable to acquire the JMH lock (jmh.lock), exiting.", true),
        ("ERROR: Unable to acquire the JMH lock (jmh.lock): already taken by another JMH instance, exiting.", true),
        ("# WARNING: Unable to acquire the JMH lock (jmh.lock): already taken by another JMH instance, ignored", false),
        ("ERROR: Unexpected exception while trying to acquire the JMH lock (jmh.lock), exiting.", false),
    ] {
        assert_eq!(says_that_the_lock_is_taken(line), is_taken, "{line}");
    }
}
