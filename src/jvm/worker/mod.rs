//! A worker is a disposable JVM that runs the user's code on request. `worker/Channel.java` is the other end.
//!
//! A request is a struct, which [`request`] writes as one line. An event is JSON, and each worker has an enum of its
//! own for them. Both ends are strict, so a message that they understand differently is an error of jmhmin's own.
//!
//! The user's code shares the worker's output, and may print anything. So the worker draws a random marker, names it in
//! its greeting, and sends each event as short lines that start with it. All other lines only go into the log.

mod request;
#[cfg(test)]
mod tests;

use crate::system::process::{Process, ProcessEvent};
use crate::system::{errors, secrets};
use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

/// This is the version of all requests and events. Raise it, here and in `Channel.java`, when one of them changes.
const PROTOCOL: u64 = 2;

/// The greeting starts with this in every version of the protocol.
const GREETING_MARKER: &str = "@jmhmin ";

const MISMATCH_REMEDY: &str = "Take any other copy of jmhmin's classes (the package dev.jmhmin) off the class path, and \
    delete jmhmin's cache and the output folder. If that does not help, please report it.";

/// A JVM's own watchdog normally reports a hang first. It gets this much extra time to do so.
const GRACE: Duration = Duration::from_secs(20);
/// The watchdog allows this many times the limit to a JVM that is still loading classes.
const LIMIT_FACTOR_WHILE_LOADING: u32 = 4;
const START_UP: Duration = Duration::from_secs(120);

/// A reply is the worker's next event, or the reason why none came.
pub enum Reply<E> {
    Event(E),
    /// The time limit passed.
    Stuck,
    /// The JVM ended, and the text says how.
    Died(String),
}

/// Any worker sends this event when a request does not fit its reader.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Refusal {
    Refused { detail: String },
}

/// A worker is a running JVM that has greeted jmhmin. It is stopped when it is dropped.
pub struct Worker {
    process: Process,
    /// Each line of an event starts with this.
    marker: String,
    log: PathBuf,
}

impl Worker {
    /// Starts a JVM, and waits for its greeting.
    pub fn start(command: Command, log: &Path) -> Result<Worker> {
        Worker::await_greeting(Process::start(command, log)?, log)
    }

    /// Starts a JVM for untrusted code. Its output is limited, and all that it starts is stopped with it.
    pub fn start_confined(command: Command, log: &Path) -> Result<Worker> {
        Worker::await_greeting(Process::start_untrusted(command, log, false)?, log)
    }

    fn await_greeting(process: Process, log: &Path) -> Result<Worker> {
        let mut worker = Worker { process, marker: GREETING_MARKER.into(), log: log.into() };
        let Reply::Event(line) = worker.next_marked_line(Instant::now(), START_UP)? else {
            return Err(errors::failed(
                format!("the test JVM does not start:{}", worker.process.output().excerpt("")),
                format!(
                    "Check its arguments with `jmhmin project`. The command and its output are in {}.",
                    log.display()
                ),
            ));
        };
        // The greeting is read loosely, since another version may have other fields.
        let greeting: serde_json::Value = serde_json::from_str(&line).unwrap_or_default();
        match (greeting["ready"]["protocol"].as_u64(), greeting["ready"]["marker"].as_str()) {
            (Some(PROTOCOL), Some(marker)) => Ok(Worker { marker: format!("{marker} "), ..worker }),
            (version, _) => {
                let theirs = version.map_or("an unknown version".into(), |version| format!("version {version}"));
                Err(worker.mismatch(&format!("speaks {theirs} of the protocol, and jmhmin speaks version {PROTOCOL}")))
            }
        }
    }

    pub fn process_id(&self) -> u32 {
        self.process.id()
    }

    /// Sends a request. If the JVM has died, the next reply says so.
    pub fn send(&mut self, request: &impl Serialize) -> Result<()> {
        self.process.send_line(&request::encode(request)?);
        Ok(())
    }

    /// Waits for the next event of a JVM whose watchdog was given this limit.
    pub fn reply<E: DeserializeOwned>(&mut self, limit: Duration) -> Result<Reply<E>> {
        self.reply_within(limit.saturating_mul(LIMIT_FACTOR_WHILE_LOADING).saturating_add(GRACE))
    }

    /// Waits at most this long for the next event. An event that is not an `E` is an error, and never a reply.
    pub fn reply_within<E: DeserializeOwned>(&mut self, limit: Duration) -> Result<Reply<E>> {
        let (start, mut json) = (Instant::now(), String::new());
        loop {
            let mut piece = match self.next_marked_line(start, limit)? {
                Reply::Event(piece) => piece,
                // An event that was cut short is dropped: what ended the JVM is the news.
                Reply::Stuck => return Ok(Reply::Stuck),
                Reply::Died(how) => return Ok(Reply::Died(how)),
            };
            let goes_on = piece.pop() == Some('+');
            json += &piece;
            if !goes_on {
                return self.parse(&json).map(Reply::Event);
            }
        }
    }

    /// Gives the rest of the next line that starts with the marker, and logs the lines before it.
    fn next_marked_line(&mut self, start: Instant, limit: Duration) -> Result<Reply<String>> {
        // The limit is not one of silence, since a stuck JVM may well go on printing.
        while let Some(patience) = limit.checked_sub(start.elapsed()) {
            match self.process.next_event(patience)? {
                ProcessEvent::Line(line) => match line.strip_prefix(&self.marker) {
                    Some(rest) => return Ok(Reply::Event(rest.to_owned())),
                    None if line.is_empty() => {}
                    None => self.process.record_line(line),
                },
                ProcessEvent::Silence => break,
                ProcessEvent::Exit(status) => return Ok(Reply::Died(format!("the JVM ended with {status}"))),
            }
        }
        Ok(Reply::Stuck)
    }

    fn parse<E: DeserializeOwned>(&self, json: &str) -> Result<E> {
        serde_json::from_str(json).map_err(|error| match serde_json::from_str(json) {
            Ok(Refusal::Refused { detail }) => self.mismatch(&format!("refused a request: {detail}")),
            Err(_) => self.mismatch(&format!("sent an event that jmhmin can't read: {error}")),
        })
    }

    fn mismatch(&self, what_it_did: &str) -> anyhow::Error {
        errors::failed(
            format!("jmhmin's own code in a JVM {:.600}", secrets::hide(what_it_did)),
            format!("{MISMATCH_REMEDY} The JVM's command is in {}.", self.log.display()),
        )
    }
}
