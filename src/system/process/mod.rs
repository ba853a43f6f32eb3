//! Starts processes, which no other module does. Each is stopped, with all its children, when it is dropped.

mod tree;

pub use tree::unique_word;

use crate::system::interrupt::{POLL_INTERVAL, STOP_WITH_INPUT, check_interrupt};
use crate::system::{files, secrets};
use anyhow::{Context, Result};
use process_wrap::std::{ChildWrapper, CommandWrap};
use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

const LINES_KEPT: usize = 20_000;

/// An untrusted program may print without end, so its lines and its log have these limits, in bytes.
const LONGEST_UNTRUSTED_LINE: u64 = 16 << 20;
const LONGEST_UNTRUSTED_LOG: u64 = 16 << 20;

/// This is what came of waiting for a process: a line of its output, nothing in time, or its end.
pub enum ProcessEvent {
    Line(String),
    Silence,
    Exit(ExitStatus),
}

/// This is a running process, whose output is read line by line.
pub struct Process {
    child: Box<dyn ChildWrapper>,
    lines: Receiver<String>,
    log: File,
    recent: VecDeque<String>,
    /// This many bytes may still go to the log.
    log_bytes_left: u64,
    mark: Option<tree::EnvironmentMark>,
}

impl Process {
    /// Starts a command, and notes it in the log. Its two output streams are read as one.
    pub fn start(command: Command, log: &Path) -> Result<Process> {
        Process::spawn(command, log, None, false)
    }

    /// Starts a program that may do anything. All that it starts is stopped with it, even outside its process group.
    /// With `only_stdout`, only its standard output is read, and its standard error goes straight to the log.
    pub fn start_untrusted(mut command: Command, log: &Path, only_stdout: bool) -> Result<Process> {
        let mark = tree::EnvironmentMark::put_on(&mut command);
        Process::spawn(command, log, Some(mark), only_stdout)
    }

    fn spawn(
        mut command: Command,
        log: &Path,
        mark: Option<tree::EnvironmentMark>,
        only_stdout: bool,
    ) -> Result<Process> {
        check_interrupt()?;
        command.env_remove(STOP_WITH_INPUT);
        allow_accented_paths(&mut command, &[]);
        files::make_folder(log.parent().unwrap_or(log))?;
        let log = File::options()
            .create(true)
            .append(true)
            .open(log)
            .and_then(|mut file| log_line(&mut file, format_args!("$ {}", describe(&command))).map(|()| file))
            .with_context(|| format!("can't write {}", log.display()))?;
        let (output, writer) = std::io::pipe()?;
        command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
        if only_stdout {
            let ((mut errors, writer), mut log) = (std::io::pipe()?, log.try_clone()?);
            command.stderr(writer);
            std::thread::spawn(move || {
                let _ = std::io::copy(&mut errors.by_ref().take(LONGEST_UNTRUSTED_LOG), &mut log);
                std::io::copy(&mut errors, &mut std::io::sink())
            });
        }
        let program = Path::new(command.get_program()).display().to_string();
        let mut group = CommandWrap::from(command);
        #[cfg(unix)]
        group.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        group.wrap(process_wrap::std::JobObject);
        let child = group.spawn().with_context(|| format!("can't start {program}"))?;
        let (lines_buffered, longest, log_bytes_left) = if mark.is_some() {
            (2, LONGEST_UNTRUSTED_LINE, LONGEST_UNTRUSTED_LOG)
        } else {
            (1024, u64::MAX, u64::MAX)
        };
        let (sender, lines) = mpsc::sync_channel(lines_buffered);
        std::thread::spawn(move || {
            let mut output = BufReader::new(output);
            std::iter::from_fn(|| output.by_ref().take(longest).split(b'\n').next()?.ok())
                .try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()))
        });
        Ok(Process { child, lines, log, recent: VecDeque::new(), log_bytes_left, mark })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Gives a channel to the standard input, which does not block even if the process never reads.
    pub fn input(&mut self) -> Sender<String> {
        let (sender, lines) = mpsc::channel::<String>();
        if let Some(mut input) = self.child.stdin().take() {
            std::thread::spawn(move || lines.iter().try_for_each(|line| writeln!(input, "{line}")));
        }
        sender
    }

    /// Writes a line to the standard input. If the process has died, the next [`Process::listen`] finds that out.
    pub fn send_line(&mut self, line: &str) {
        if let Some(input) = self.child.stdin() {
            let _ = writeln!(input, "{line}");
        }
    }

    /// Waits for the next line of output or for the end of the process, but for no longer than the given time.
    pub fn next_event(&mut self, longest_silence: Duration) -> Result<ProcessEvent> {
        let start = Instant::now();
        let mut exit = None;
        loop {
            check_interrupt()?;
            match self.lines.recv_timeout(POLL_INTERVAL) {
                Ok(line) => return Ok(ProcessEvent::Line(line)),
                Err(RecvTimeoutError::Disconnected) => std::thread::sleep(POLL_INTERVAL / 10),
                Err(RecvTimeoutError::Timeout) => {}
            }
            // A grandchild may hold the pipe open, so its end is no sure sign.
            if let Some(status) = exit {
                return Ok(ProcessEvent::Exit(status));
            }
            exit = self.child.try_wait()?;
            if exit.is_none() && start.elapsed() > longest_silence {
                return Ok(ProcessEvent::Silence);
            }
        }
    }

    /// Keeps a line for the log and for error messages.
    pub fn record_line(&mut self, line: String) {
        self.log_bytes_left = self.log_bytes_left.saturating_sub(line.len() as u64 + 1);
        if self.log_bytes_left == 0 {
            return;
        }
        // A log that can't be written is no reason to lose the work.
        let _ = log_line(&mut self.log, secrets::hide(&line));
        if self.recent.len() == LINES_KEPT {
            self.recent.pop_front();
        }
        self.recent.push_back(line);
    }

    /// Waits for the end of the process, or until the deadline, or until it has printed nothing for too long.
    pub fn finish(&mut self, longest_silence: Duration, deadline: Option<Instant>) -> Result<Finished> {
        self.child.stdin().take();
        let (succeeded, time_out) = loop {
            let left = deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
            match self.next_event(longest_silence.min(left))? {
                ProcessEvent::Exit(status) => break (status.success(), None),
                ProcessEvent::Line(line) if !left.is_zero() => self.record_line(line),
                _ => {
                    break (
                        false,
                        Some(if left < longest_silence {
                            TimeOut::Deadline
                        } else {
                            TimeOut::Silence(longest_silence)
                        }),
                    );
                }
            }
        };
        if let Some(time_out) = time_out {
            let _ = log_line(&mut self.log, format_args!("jmhmin stopped it {time_out}"));
        }
        Ok(Finished { output: ProcessOutput { succeeded, ..self.output() }, time_out })
    }

    /// Takes the lines that were recorded so far.
    pub fn output(&mut self) -> ProcessOutput {
        ProcessOutput { succeeded: false, lines: self.recent.drain(..).collect() }
    }
}

/// Writes a command for the log, without the values of its variables or the private values of its arguments.
fn describe(command: &Command) -> String {
    let folder = command.get_current_dir().map(|folder| format!("cd {folder:?} &&"));
    let variables = command.get_envs().filter(|(_, value)| value.is_some());
    let variables = variables.map(|(name, _)| format!("{}={}", name.display(), secrets::MASK));
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let words = words.map(|word| format!("{:?}", secrets::hide(&word.to_string_lossy())));
    folder.into_iter().chain(variables).chain(words).collect::<Vec<_>>().join(" ")
}

/// Writes a line in one call, since processes that run side by side share a log.
fn log_line(log: &mut File, line: impl Display) -> std::io::Result<()> {
    log.write_all(format!("{line}\n").as_bytes())
}

impl Drop for Process {
    fn drop(&mut self) {
        self.mark.iter().for_each(tree::EnvironmentMark::kill_all);
        let _ = self.child.start_kill();
        let _ = self.child.wait();
    }
}

/// A time-out says why a process was stopped before its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeOut {
    Deadline,
    /// It printed nothing for this long.
    Silence(Duration),
}

impl Display for TimeOut {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            TimeOut::Deadline => f.write_str("at its deadline"),
            TimeOut::Silence(time) => write!(f, "after {} s without output", time.as_secs()),
        }
    }
}

/// A process that was given time limits has ended, or has run out of time.
pub struct Finished {
    pub output: ProcessOutput,
    pub time_out: Option<TimeOut>,
}

/// This holds the last lines that a process printed, and whether it succeeded.
pub struct ProcessOutput {
    pub succeeded: bool,
    pub lines: Vec<String>,
}

impl ProcessOutput {
    pub fn mentions(&self, text: &str) -> bool {
        self.lines.iter().any(|line| line.contains(text))
    }

    /// Gives a few indented lines, starting at the first that holds the marker, or else the last few.
    pub fn excerpt(&self, marker: &str) -> String {
        const LINES: usize = 8;
        let lines: Vec<_> = self.lines.iter().filter(|line| !line.trim().is_empty()).collect();
        let marked = lines.iter().position(|line| line.contains(marker));
        let shown = lines.iter().skip(marked.unwrap_or(lines.len().saturating_sub(LINES))).take(LINES);
        shown.map(|line| format!("\n  {:.600}", secrets::hide(line))).collect()
    }
}

/// Runs a command to its end.
pub fn run(command: Command, log: &Path) -> Result<ProcessOutput> {
    Ok(run_within(command, log, Duration::MAX, None)?.output)
}

/// Runs a command to its end, or until the deadline, or until it has printed nothing for too long.
pub fn run_within(
    command: Command,
    log: &Path,
    longest_silence: Duration,
    deadline: Option<Instant>,
) -> Result<Finished> {
    Process::start(command, log)?.finish(longest_silence, deadline)
}

/// Sets a UTF-8 locale if a path needs it. In the C locale, which containers often have, a JVM can't open a path with
/// an accent. `listed` are the paths that it will read from a manifest or a file of arguments.
pub fn allow_accented_paths(command: &mut Command, listed: &[PathBuf]) {
    let locale =
        ["LC_ALL", "LC_CTYPE", "LANG"].iter().filter_map(|name| std::env::var(name).ok()).find(|v| !v.is_empty());
    let others = listed.iter().map(PathBuf::as_path).chain(command.get_current_dir()).map(Path::as_os_str);
    let is_accented = command.get_args().chain(others).any(|path| !path.is_ascii());
    if matches!(locale.as_deref(), None | Some("C" | "POSIX")) && is_accented {
        command.env("LC_ALL", "C.UTF-8");
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_time_out_is_told_apart_from_whatever_the_process_prints() {
        let folder = tempfile::tempdir().unwrap();
        let time_out = |script: &str, longest_silence, deadline| {
            let mut shell = Command::new("sh");
            shell.args(["-c", script]);
            run_within(shell, &folder.path().join("log"), longest_silence, deadline).unwrap().time_out
        };
        let brief = Duration::from_millis(10);
        assert_eq!(time_out("echo '<failure> stopped at its deadline'; exit 1", Duration::MAX, None), None);
        assert_eq!(time_out("sleep 60", brief, None), Some(TimeOut::Silence(brief)));
        assert_eq!(time_out("sleep 60", Duration::MAX, Some(Instant::now())), Some(TimeOut::Deadline));
    }

    #[test]
    fn processes_that_share_a_log_leave_whole_lines() {
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("shared.log");
        let count = || {
            let mut command = Command::new("seq");
            command.args(["100000", "119999"]);
            assert!(run(command, &log).unwrap().succeeded);
        };
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(count))));
        let text = std::fs::read_to_string(&log).unwrap();
        let (commands, numbers): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with('$'));
        assert_eq!(commands, [r#"$ "seq" "100000" "119999""#; 4]);
        assert_eq!(numbers.iter().filter(|number| number.len() == 6).count(), 80_000);
    }
}
