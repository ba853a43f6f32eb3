//! Ctrl-C becomes an error from the next wait, so that processes and folders are cleaned up on the way out.

use crate::system::errors;
use anyhow::Result;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

/// A wait looks for an interruption this often.
pub const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A plugin sets this variable, and closes the standard input to interrupt jmhmin. Java can't send Ctrl-C on Windows, and
/// a build that is killed sends nothing at all.
pub const STOP_WITH_INPUT: &str = "JMHMIN_STOP_WITH_INPUT";

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

static HUNG_UP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Turns Ctrl-C into an error from the next wait, so that everything is cleaned up on the way out.
pub fn handle_interrupts() -> Result<()> {
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&HUNG_UP))?;
    if std::env::var_os(STOP_WITH_INPUT).is_some() {
        std::thread::spawn(|| {
            let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
            INTERRUPTED.store(true, Ordering::Relaxed);
        });
    }
    Ok(())
}

/// Tells whether the interruption came from closing the terminal.
pub fn has_hung_up() -> bool {
    HUNG_UP.load(Ordering::Relaxed)
}

/// Runs a clean-up that has to start a process after an interruption. A second Ctrl-C stops it too.
pub fn despite_interrupt<T>(work: impl FnOnce() -> T) -> T {
    let before = INTERRUPTED.swap(false, Ordering::Relaxed);
    let result = work();
    INTERRUPTED.fetch_or(before, Ordering::Relaxed);
    result
}

/// Fails if the user has interrupted the program.
pub fn check_interrupt() -> Result<()> {
    if INTERRUPTED.load(Ordering::Relaxed) { Err(errors::interrupted()) } else { Ok(()) }
}

/// Sleeps, and fails as soon as the user interrupts the program.
pub fn pause(time: Duration) -> Result<()> {
    let start = Instant::now();
    while let Some(left) = time.checked_sub(start.elapsed()) {
        std::thread::sleep(left.min(POLL_INTERVAL));
        check_interrupt()?;
    }
    Ok(())
}
