//! Defines `bisect.json`, and its text. Other programs rely on these fields.

use crate::domain::commit::Commit;
use crate::domain::comparison::ComparisonRow;
use crate::domain::cost::Metric;
use crate::domain::ids::{MethodId, TestId};
use crate::system::text::{counted, first_few, one_line};
use anyhow::Result;
use askama::Template;
use serde::{Deserialize, Serialize};

/// Holds the result of a search.
#[derive(Default, Template, Serialize, Deserialize)]
#[template(path = "bisect.txt")]
pub struct BisectReport {
    pub format: u32,
    pub summary: String,
    /// This is the full name of the first culprit, if time has confirmed it.
    pub commit: Option<String>,
    pub suspects: Vec<MethodId>,
    pub good: String,
    pub bad: String,
    /// The main line has this many commits after the good one.
    pub commits: usize,
    pub is_slower: bool,
    /// The confirmed ones come first, and among those the one with the largest rise.
    pub culprits: Vec<Culprit>,
    /// These rose between the two ends, and were followed.
    pub slower: Vec<SlowerTest>,
    /// This is true if `--max-culprits` has left a rise that was not followed.
    pub has_more_rises: bool,
    /// These commits were tried and skipped.
    pub not_built: Vec<UnbuiltCommit>,
    /// This is the summary of a check of the two ends, if one was needed.
    pub whole_check: Option<String>,
}

/// Describes a commit at which something rose.
#[derive(Serialize, Deserialize)]
pub struct Culprit {
    #[serde(flatten)]
    pub commit: Commit,
    /// The rise may also be in these commits just before it, which could not be measured. A gradual one is in all of them.
    pub also_possible: Vec<Commit>,
    /// This is true if no single commit passes the threshold. The benchmarks then compare the two ends.
    pub is_gradual: bool,
    pub is_confirmed: bool,
    /// These tests were timed to confirm it.
    pub tests: Vec<TestId>,
    pub suspects: Vec<MethodId>,
    /// This is the summary of that check.
    pub summary: String,
    /// These are its regressions, as in `check.json`.
    pub benchmarks: Vec<ComparisonRow>,
}

/// Describes a test that is slower at the bad end.
#[derive(Serialize, Deserialize)]
pub struct SlowerTest {
    pub test: TestId,
    pub metric: Metric,
    /// Without a method, the ratio is that of all the test's calls into production code.
    pub method: Option<MethodId>,
    pub ratio: f64,
    /// Otherwise the ratio is one of counts.
    pub is_timed: bool,
}

#[derive(Serialize, Deserialize)]
pub struct UnbuiltCommit {
    pub commit: String,
    pub reason: String,
}

impl BisectReport {
    pub fn new(good: String, bad: String, commits: usize) -> BisectReport {
        BisectReport { format: 1, good, bad, commits, ..Default::default() }
    }

    pub fn has_found_a_commit(&self) -> bool {
        self.culprits.iter().any(|culprit| culprit.is_confirmed)
    }

    /// Puts the confirmed culprits first, and fills in the answer.
    pub fn conclude(&mut self) {
        self.culprits.sort_by_key(|culprit| !culprit.is_confirmed);
        let confirmed = Vec::from_iter(self.culprits.iter().filter(|culprit| culprit.is_confirmed));
        let (good, bad, among) = (&self.good, &self.bad, counted(self.commits, "commit"));
        self.summary = match confirmed[..] {
            [] if self.is_slower => format!("{bad:.10} is slower than {good:.10}, but no single commit proved slower."),
            [] => format!("{bad:.10} is not slower than {good:.10}."),
            [one] if one.is_gradual => {
                format!("The code got slower in small steps over {among}. `jmhmin history` lists them.")
            }
            [one] if !one.also_possible.is_empty() => format!(
                "Of {among}, one of {} made the code slower. Skipped commits leave that range.",
                1 + one.also_possible.len()
            ),
            [one] => format!("Of {among}, {} made the code slower.", one.commit.short()),
            _ => format!("Of {among}, {} made the code slower.", confirmed.len()),
        };
        if let Some(first) = confirmed.first() {
            (self.commit, self.suspects, self.is_slower) =
                (Some(first.commit.hash.clone()), first.suspects.clone(), true);
        }
    }

    pub fn text(&self) -> Result<String> {
        Ok(self.render()?)
    }
}

impl Culprit {
    /// Gives a sentence for each reason why the commit is not the whole answer.
    pub fn remarks(&self) -> Vec<String> {
        let range = |other: &Commit| match self.is_gradual {
            true => format!("It passes the threshold only together with {}.", other.title()),
            false => format!("It may also be {}, which could not be built or measured.", other.title()),
        };
        let unconfirmed = format!("Time does not confirm the rise in {}.", first_few(&self.tests, 1, one_line));
        self.also_possible.iter().map(range).chain((!self.is_confirmed).then_some(unconfirmed)).collect()
    }
}
