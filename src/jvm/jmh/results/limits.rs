//! Bounds the memory that reading one result file takes, so that two files can be compared within 1 GiB.

use crate::domain::measurement::Measurement;

pub const LARGEST_FILE: u64 = 128 << 20;

/// A longer line in a log is what a benchmark has printed, and is skipped.
pub const LONGEST_LINE: usize = 1 << 16;

const MOST_KEPT_BYTES: usize = 128 << 20;

/// Tracks what one file has used of the limits.
#[derive(Default)]
pub struct Limits {
    kept_bytes: usize,
    /// Says which limit the file has passed, in words that can follow its name.
    pub passed: Option<String>,
}

impl Limits {
    /// Refuses a text that has too many of these marks. `what` names the things that they separate.
    pub fn allow_marks(&mut self, text: &str, marks: &[u8], millions: usize, what: &str) -> Result<(), String> {
        let count = text.bytes().filter(|byte| marks.contains(byte)).count();
        self.refuse_if(count > millions * 1_000_000, || format!("has more than {millions} million {what}"))
    }

    /// Adds the memory that a result takes, roughly, and refuses the file once that is too much.
    pub fn keep(&mut self, result: &Measurement) -> Result<(), String> {
        let texts = result.name.len() + result.mode.len() + result.jdk.as_ref().map_or(0, String::len);
        let params: usize = result.params.iter().map(|(name, value)| 600 + name.len() + value.len()).sum();
        let forks: usize = result.forks.iter().map(|fork| 100 + 16 * fork.len()).sum();
        self.kept_bytes += 600 + texts + params + forks;
        result.members.iter().try_for_each(|member| self.keep(member))?;
        let cause = || format!("has more results than fit into {} MiB", MOST_KEPT_BYTES >> 20);
        self.refuse_if(self.kept_bytes > MOST_KEPT_BYTES, cause)
    }

    fn refuse_if(&mut self, is_past: bool, cause: impl FnOnce() -> String) -> Result<(), String> {
        self.passed = is_past.then(cause);
        self.passed.clone().map_or(Ok(()), Err)
    }
}
