//! Limits how many JVMs trace at once.
//!
//! A test whose threads spin until each other arrives loses a time slice at every meeting if they lack a core each,
//! which makes it many times slower. So while a suite races threads, each JVM is left two cores.

use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

/// Races come in clusters, so the limit lasts this many times as long as they took, up to [`LONGEST_LIMIT`].
const LIMIT_FACTOR: u32 = 4;
const LONGEST_LIMIT: Duration = Duration::from_secs(60);

pub struct JvmLimit {
    /// This many JVMs may trace while the limit is in force.
    while_racing: usize,
    state: Mutex<State>,
    released: Condvar,
}

struct State {
    tracing: usize,
    limited_until: Instant,
}

impl State {
    fn limited_for(&self) -> Duration {
        self.limited_until.saturating_duration_since(Instant::now())
    }
}

/// A permit is the right to trace one unit.
pub struct Permit<'a> {
    jvm_limit: &'a JvmLimit,
    /// The unit's tests raced threads for this long.
    pub raced: Duration,
}

impl JvmLimit {
    pub fn new(jobs: usize, cores: usize) -> JvmLimit {
        let state = Mutex::new(State { tracing: 0, limited_until: Instant::now() });
        JvmLimit { while_racing: (jobs.max(cores) / 2).max(1), state, released: Condvar::new() }
    }

    /// Waits until one more JVM may trace.
    pub fn acquire(&self) -> Permit<'_> {
        let mut state = self.state.lock().expect("nothing panics under this lock");
        while state.tracing >= self.while_racing && !state.limited_for().is_zero() {
            let longest = state.limited_for();
            state = self.released.wait_timeout(state, longest).expect("nothing panics under this lock").0;
        }
        state.tracing += 1;
        Permit { jvm_limit: self, raced: Duration::ZERO }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut state = self.jvm_limit.state.lock().expect("nothing panics under this lock");
        state.tracing -= 1;
        state.limited_until = Instant::now() + (state.limited_for() + LIMIT_FACTOR * self.raced).min(LONGEST_LIMIT);
        self.jvm_limit.released.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_lifted_while_a_long_unit_is_still_being_traced() {
        let (jvm_limit, raced, start) = (JvmLimit::new(2, 2), Duration::from_millis(20), Instant::now());
        jvm_limit.acquire().raced = raced;
        let both = [jvm_limit.acquire(), jvm_limit.acquire()];
        assert!(start.elapsed() >= LIMIT_FACTOR * raced);
        drop(both);
        jvm_limit.acquire().raced = Duration::from_secs(3600);
        assert!(jvm_limit.state.lock().unwrap().limited_for() <= LONGEST_LIMIT);
    }

    #[test]
    fn jvms_that_have_two_cores_each_never_wait() {
        let jvm_limit = JvmLimit::new(2, 4);
        jvm_limit.acquire().raced = Duration::from_secs(1);
        let both = [jvm_limit.acquire(), jvm_limit.acquire()];
        assert_eq!(jvm_limit.state.lock().unwrap().tracing, both.len());
    }
}
