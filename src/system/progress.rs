//! Prints messages and progress to standard error, and results to standard output.

use crate::system::text::rough_duration;
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A log gets a line this often, where a terminal gets a bar.
const LOG_EVERY: Duration = Duration::from_secs(15);

thread_local! {
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

/// Prints a line to standard error.
pub fn say(message: impl Display) {
    if !IS_QUIET.get() {
        let _ = writeln!(std::io::stderr(), "{message}");
    }
}

/// Prints a warning. In work that is done [`quietly`], each is printed only once.
pub fn warn(message: impl Display) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if !IS_QUIET.get() || GIVEN.lock().expect("nothing panics under this lock").insert(message.to_string()) {
        let _ = writeln!(std::io::stderr(), "warning: {message}");
    }
}

/// Does a step that is repeated many times, without the messages and the bars that this thread would show for it.
pub fn quietly<T>(work: impl FnOnce() -> T) -> T {
    let before = IS_QUIET.replace(true);
    let result = work();
    IS_QUIET.set(before);
    result
}

/// This shows how many steps of a task are done: as a bar on a terminal, and as an occasional line in a log.
pub struct Progress {
    bar: ProgressBar,
    /// A progress without this time writes nothing to a log.
    logged_at: Mutex<Option<Instant>>,
}

impl Progress {
    /// Announces the task, and shows its bar.
    pub fn new(task: &str, steps: usize) -> Progress {
        if IS_QUIET.get() {
            return Progress::hidden();
        }
        say(task);
        let style = ProgressStyle::with_template("  {bar:30} {pos}/{len} {msg}");
        let bar = ProgressBar::new(steps as u64).with_style(style.expect("the template is valid"));
        bar.tick();
        Progress { bar, logged_at: Mutex::new(Some(Instant::now())) }
    }

    /// Gives a progress that shows no bar, for steps that take no time.
    pub fn hidden() -> Progress {
        Progress { bar: ProgressBar::hidden(), logged_at: Mutex::new(None) }
    }

    /// Adds one step to those that are to be done.
    pub fn add_step(&self) {
        self.bar.inc_length(1);
    }

    /// Takes away a step that need not be done after all.
    pub fn drop_step(&self) {
        self.bar.dec_length(1);
    }

    /// Counts one step as done.
    pub fn step(&self) {
        self.bar.inc(1);
        let (done, all) = (self.bar.position(), self.bar.length().unwrap_or(0));
        let left = self.bar.elapsed().as_secs_f64() * all.saturating_sub(done) as f64 / done as f64;
        self.bar.set_message(format!("about {} left", rough_duration(left)));
        let mut logged_at = self.logged_at.lock().expect("nothing panics under this lock");
        if self.bar.is_hidden() && done < all && logged_at.is_some_and(|time| time.elapsed() > LOG_EVERY) {
            *logged_at = Some(Instant::now());
            say(format!("  {done}/{all}, {}", self.bar.message()));
        }
    }

    /// Prints a line without disturbing the bar.
    pub fn say(&self, message: impl Display) {
        self.bar.suspend(|| say(message));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Prints a command's result to standard output.
pub fn print(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{}", text.trim_end()) {
        // A reader such as `head` has seen enough.
        Err(e) if e.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("can't write to standard output"),
    }
}
