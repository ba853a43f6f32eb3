//! Records the time, the memory and the phases of one run of jmhmin. The memory is known only on Linux.

use anyhow::{Result, ensure};
use serde_json::Value;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub struct MonitoredRun {
    pub seconds: f64,
    /// This is the memory of jmhmin itself, without the processes that it starts.
    pub peak_mib: Option<u64>,
    /// Holds each line of progress, with the second at which it came.
    pub phases: Vec<String>,
    pub json: Value,
}

/// Runs a command that must print JSON, and either succeed or find a regression.
pub fn run(command: &mut Command) -> Result<MonitoredRun> {
    let (output, start, mut peak) = (tempfile::NamedTempFile::new()?, Instant::now(), None);
    let mut child = command.stdout(File::create(&output)?).stderr(Stdio::piped()).spawn()?;
    let progress = child.stderr.take().into_iter().flat_map(|pipe| BufReader::new(pipe).lines().map_while(Result::ok));
    let stamped = progress.map(move |line| (start.elapsed().as_secs(), line));
    let lines = std::thread::spawn(|| Vec::from_iter(stamped.inspect(|(second, line)| eprintln!("{second:4} {line}"))));
    while child.try_wait()?.is_none() {
        peak = peak_mib(&child.id().to_string()).or(peak);
        std::thread::sleep(Duration::from_millis(5));
    }
    let seconds = start.elapsed().as_secs_f64();
    let lines = lines.join().unwrap_or_default();
    ensure!(matches!(child.wait()?.code(), Some(0 | 1)), "{command:?} failed");
    let phases =
        lines.iter().filter(|(_, line)| !line.starts_with(' ')).map(|(second, line)| format!("{second} {line}"));
    Ok(MonitoredRun {
        seconds,
        peak_mib: peak,
        phases: phases.collect(),
        json: serde_json::from_slice(&fs::read(output)?)?,
    })
}

/// Gives the most MiB that a process has held. The process is named by its number, or as `self`.
pub fn peak_mib(process: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}
