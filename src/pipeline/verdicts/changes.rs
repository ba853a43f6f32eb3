//! Groups a check's findings, so that the output gives each outcome and reason only once.

use crate::domain::outcomes::{Evidence, Finding, ItemKind, Outcome};
use crate::system::text::{capitalised, first_few, one_line};
use std::collections::BTreeMap;

/// Holds the changes that have the same outcome for the same reason.
pub struct FindingGroup<'a> {
    pub outcome: Outcome,
    pub reason: Option<&'a str>,
    evidence: &'a [Evidence],
    pub names: Vec<&'a str>,
    tests: Vec<&'a str>,
}

/// Groups the findings, with the most urgent group first.
pub fn group_findings<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<FindingGroup<'a>> {
    let mut all = BTreeMap::<_, Vec<&Finding>>::new();
    for finding in findings {
        // Each file has tests of its own.
        let file = (finding.kind == ItemKind::File && !finding.tests.is_empty()).then_some(&finding.name);
        all.entry((finding.outcome, finding.reason.as_deref(), &finding.evidence, file)).or_default().push(finding);
    }
    let mut groups = Vec::new();
    for ((outcome, reason, evidence, _), findings) in all {
        let mut tests: Vec<_> = findings.iter().flat_map(|one| &one.tests).map(String::as_str).collect();
        tests.sort_unstable();
        tests.dedup();
        groups.push(FindingGroup {
            outcome,
            reason,
            evidence,
            names: findings.iter().map(|one| one.name.as_str()).collect(),
            tests,
        });
    }
    groups
}

impl FindingGroup<'_> {
    /// Gives the outcome, with the number of changes if there are several.
    pub fn heading(&self) -> String {
        if self.names.len() > 1 { format!("{} ({})", self.outcome, self.names.len()) } else { self.outcome.to_string() }
    }

    /// Gives the reason and the evidence as sentences, followed by the tests. `prose` formats the sentences, and `code` each test.
    pub fn explanation(&self, prose: fn(&str) -> String, code: fn(&str) -> String) -> Option<String> {
        let basis = match self.evidence {
            [] => None,
            [Evidence::Counts] => Some("This rests on counts."),
            [Evidence::Time] => Some("This rests on time."),
            _ => Some("This rests on counts and on time."),
        };
        let Some(reason) = self.reason.map(|reason| format!("{:.400}", one_line(reason))) else {
            return basis.map(prose);
        };
        let tests = (!self.tests.is_empty()).then(|| format!(" See {}.", first_few(&self.tests, 3, code)));
        let basis = basis.map_or(String::new(), |basis| format!(" {basis}"));
        Some(prose(&format!("{}.{basis}", capitalised(&reason))) + &tests.unwrap_or_default())
    }
}
