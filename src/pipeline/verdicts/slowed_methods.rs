//! Describes a check's regressions for a reviewer, one for each method that is a first suspect.

use crate::domain::comparison::{Comparison, ComparisonRow, Scope, Suspect, Verdict};
use crate::domain::cost::Metric;
use crate::system::text::one_line;

/// A later check measures another ratio. So the suggested limit is the end of the ratio's interval, but between these
/// multiples of the ratio.
const LEAST_MARGIN: f64 = 1.25;
const MOST_MARGIN: f64 = 3.0;

/// Holds the regressions that have the same first suspect.
pub struct SlowedMethod<'a> {
    /// This is the row that shows the regression best.
    pub row: &'a ComparisonRow,
    /// A limit of this ratio would accept each of the rows.
    limit: f64,
}

/// Groups the regressions that fail the check, with the largest first.
pub fn slowed_methods(comparison: &Comparison) -> Vec<SlowedMethod<'_>> {
    let mut rows = comparison.rows_with(Verdict::Regressed);
    let ratio = |row: &ComparisonRow| row.slowdown.unwrap_or(1.0);
    rows.sort_by(|a, b| ratio(b).total_cmp(&ratio(a)));
    let mut methods: Vec<SlowedMethod> = Vec::new();
    for row in rows {
        let limit =
            row.interval.map_or(0.0, |[_, high]| high).min(MOST_MARGIN * ratio(row)).max(LEAST_MARGIN * ratio(row));
        let has_its_suspect =
            |known: &&mut SlowedMethod| !row.suspects.is_empty() && known.row.suspects.first() == row.suspects.first();
        match methods.iter_mut().find(has_its_suspect) {
            Some(known) => {
                known.limit = known.limit.max(limit);
                // A time means more to a reader than a number of bytes.
                if known.allocates() && row.quantity.metric != Metric::Allocation {
                    known.row = row;
                }
            }
            None => methods.push(SlowedMethod { row, limit }),
        }
    }
    methods
}

impl SlowedMethod<'_> {
    pub fn suspect(&self) -> Option<&Suspect> {
        self.row.evidence.first()
    }

    /// Gives the method as Java writes it, or the benchmark if no method is suspected.
    pub fn name(&self) -> String {
        self.row.suspects.first().map_or_else(|| self.row.label(), |method| method.java_name())
    }

    pub fn allocates(&self) -> bool {
        self.row.quantity.metric == Metric::Allocation
    }

    /// Says what has happened, ready to follow the name.
    pub fn effect(&self) -> &'static str {
        if self.allocates() { "allocates more" } else { "is slower" }
    }

    /// Gives a sentence with the ratio, and the figures before and after.
    pub fn amount(&self) -> String {
        let row = self.row;
        let measured = match (row.quantity.scope, row.measured_methods.len()) {
            (Scope::Test, _) => "the whole test",
            (Scope::Method, 1) if row.measured_methods.first() == row.suspects.first() => {
                "the method with all that it calls"
            }
            (Scope::Method, _) => "the changed code with all that it calls",
        };
        let ratio = row.ratio();
        match row.quantity.metric {
            Metric::Allocation => {
                format!("{ratio} as many bytes, {}, for {measured}.", row.allocation().unwrap_or_default())
            }
            Metric::Time => format!("{ratio} as long, {}, for {measured}.", row.times()),
            Metric::FirstCall => format!("{ratio} as long on the first call, {}, for {measured}.", row.times()),
        }
    }

    /// Says how the test's input was grown, ready to follow the test's name.
    pub fn growth(&self) -> String {
        let grown = self.row.grown.as_ref();
        grown.map_or(String::new(), |grown| {
            format!(", made larger with n = {}: {}", grown.input.size, grown.description)
        })
    }

    /// Gives sentences on where the new cost went.
    pub fn reason(&self) -> String {
        let order = self
            .row
            .grown
            .as_ref()
            .and_then(|grown| grown.change_of_order())
            .map(|change| format!("Its cost {change}"));
        let counted = self.row.counted.iter().flat_map(|counted| counted.explanation.iter().take(2).cloned());
        let mut sentences = Vec::from_iter(order.into_iter().chain(counted));
        if sentences.is_empty() {
            sentences.push(match self.suspect() {
                Some(suspect) => {
                    format!("It is the likeliest cause among the methods that the test calls: {}", suspect.counts())
                }
                None => "No single method stands out".into(),
            });
        }
        sentences.join(". ") + "."
    }

    /// Gives the lines of `jmhmin.toml` that accept these regressions.
    pub fn accepting_lines(&self) -> [String; 4] {
        let (key, pattern) = match (self.row.suspects.first(), self.row.tests.first()) {
            (Some(method), _) => ("method", format!("{}#{}", method.class(), method.name())),
            (None, Some(test)) => ("test", test.to_string()),
            (None, None) => ("benchmark", self.row.name.clone()),
        };
        let limit = if self.limit < 10.0 { (10.0 * self.limit).ceil() / 10.0 } else { self.limit.ceil() };
        [
            "[[accept]]".into(),
            format!("{key} = {}", toml::Value::from(one_line(&pattern))),
            format!("up-to = \"{limit}x\""),
            "reason = \"Say here why it is worth it\"".into(),
        ]
    }
}
