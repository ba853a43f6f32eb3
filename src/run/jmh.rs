//! Starts JMH for one benchmark. JMH writes results only at its end, so each gets a JMH of its own.

use crate::process;
use crate::progress::Progress;
use crate::project::Module;
use crate::settings::Schedule;
use crate::suite::include_regex;
use crate::workspace::Workspace;
use crate::{fault, files};
use anyhow::Result;
use serde_json::Value;
use std::path::Path;
use std::time::Duration;

/// JMH prints a line for each iteration, and itself waits 10 minutes for one that overruns.
const PATIENCE: Duration = Duration::from_secs(11 * 60);

const REFUSED: [&str; 8] = ["-rf", "-rff", "-o", "-l", "-lp", "-lprof", "-lrf", "-h"];

/// JMH's options for a run: the user's own, and those of `--quick` that the user left open.
pub fn options(own: &[String], quick: bool) -> Result<Vec<String>> {
    let given = |option: &str| own.iter().any(|argument| argument.split('=').next() == Some(option));
    if let Some(option) = REFUSED.into_iter().find(|option| given(option)) {
        return Err(fault::wrong_input(
            format!("JMH's option {option} would keep the results from jmhmin"),
            "Name the result file with --results, or start benchmarks.jar yourself.",
        ));
    }
    let Schedule { forks, warmups, iterations, iteration_ms } = Schedule::QUICK;
    let time = format!("{iteration_ms}ms");
    let short = [
        ("-f", forks.to_string()),
        ("-wi", warmups.to_string()),
        ("-i", iterations.to_string()),
        ("-w", time.clone()),
        ("-r", time),
    ];
    let short = short
        .into_iter()
        .filter(|(option, _)| quick && !given(option))
        .flat_map(|(option, value)| [option.into(), value]);
    Ok(short.chain(own.iter().cloned()).collect())
}

/// The benchmark's rows of JMH's JSON, one for each mode, or what JMH said instead.
pub fn measure(
    workspace: &Workspace,
    module: &Module,
    jar: &Path,
    benchmark: &str,
    options: &[String],
    progress: &Progress,
) -> Result<Result<Vec<Value>, String>> {
    let scratch = workspace.scratch()?;
    let file = scratch.path().join("result.json");
    let mut waiting = false;
    let output = loop {
        let mut java = module.java();
        java.arg("-jar").arg(jar).arg(include_regex([benchmark]));
        java.args(["-rf", "json", "-rff"]).arg(&file).args(options);
        let output = process::run_unless_silent(java, &workspace.log("jmh"), PATIENCE)?;
        if !output.mentions("Another JMH instance might be running") {
            break output;
        }
        if !std::mem::replace(&mut waiting, true) {
            progress.say("Waiting for another JMH on this machine to finish");
        }
        process::pause(Duration::from_secs(3))?;
    };
    if output.mentions("Error parsing command line") {
        let cause = format!("JMH refuses the options after `--`:{}", output.excerpt("Error parsing"));
        return Err(fault::wrong_input(cause, format!("`java -jar {} -h` lists them.", jar.display())));
    }
    let rows = files::read(&file).ok().and_then(|bytes| serde_json::from_slice::<Vec<Value>>(&bytes).ok());
    let mut rows = rows.unwrap_or_default();
    rows.retain(|row| row["benchmark"] == benchmark);
    // JMH exits with 0 after a failure, and may report the forks that came before it.
    let failure = ["<failure>", "<forked VM failed"].into_iter().find(|marker| output.mentions(marker));
    Ok(if rows.is_empty() || failure.is_some() { Err(output.excerpt(failure.unwrap_or("ERROR"))) } else { Ok(rows) })
}
