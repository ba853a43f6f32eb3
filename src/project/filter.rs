//! Which tests the build runs.

use crate::classes::top_level;
use crate::fault;
use anyhow::Result;
use fancy_regex::Regex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// An empty list of includes takes everything.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TestFilter {
    /// Ant patterns over paths such as `p/CalcTest.class`, or `%regex[...]`; either may end in `#methods`.
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
    /// Gradle's patterns over `p.CalcTest.method`.
    pub include_names: Vec<String>,
    pub exclude_names: Vec<String>,
    /// JUnit's tag expressions. A category is a tag with its class's name.
    pub include_tags: Vec<String>,
    pub exclude_tags: Vec<String>,
    /// Top-level classes from outside the build, to which its patterns do not apply.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub extra: BTreeSet<String>,
}

impl TestFilter {
    /// Also takes what the other filter takes.
    pub fn widen(&mut self, other: TestFilter) {
        for (own, others) in [(&mut self.includes, other.includes), (&mut self.include_tags, other.include_tags)] {
            if own.is_empty() || others.is_empty() {
                own.clear();
            } else {
                own.retain(|pattern| !others.contains(pattern));
                own.extend(others);
            }
        }
        self.excludes.retain(|pattern| other.excludes.contains(pattern));
        self.exclude_tags.retain(|tag| other.exclude_tags.contains(tag));
    }

    pub fn matcher(&self) -> Result<Matcher> {
        let paths = |patterns: &[String]| patterns.iter().map(|p| PathPattern::new(p)).collect::<Result<_>>();
        let names = |patterns: &[String]| patterns.iter().map(|p| name_pattern(p)).collect::<Result<_>>();
        Ok(Matcher {
            extra: self.extra.clone(),
            includes: paths(&self.includes)?,
            excludes: paths(&self.excludes)?,
            include_names: names(&self.include_names)?,
            exclude_names: names(&self.exclude_names)?,
        })
    }
}

pub struct Matcher {
    extra: BTreeSet<String>,
    includes: Vec<PathPattern>,
    excludes: Vec<PathPattern>,
    include_names: Vec<Regex>,
    exclude_names: Vec<Regex>,
}

impl Matcher {
    /// Whether the build hands this class to the engine.
    pub fn takes_class(&self, class: &str) -> bool {
        self.extra.contains(top_level(class))
            || (self.includes.is_empty() || self.includes.iter().any(|pattern| pattern.has_class(class)))
                && !self.excludes.iter().any(|pattern| pattern.method.is_none() && pattern.has_class(class))
    }

    /// The regexes behind [`Matcher::takes_class`], over paths of class files: the includes, and the excludes.
    pub fn class_regexes(&self) -> [Vec<String>; 2] {
        let text = |pattern: &PathPattern| pattern.class.as_str().to_owned();
        let whole_classes = self.excludes.iter().filter(|pattern| pattern.method.is_none());
        [self.includes.iter().map(text).collect(), whole_classes.map(text).collect()]
    }

    /// Whether it then runs this method, of that class or of one nested in it.
    pub fn takes_method(&self, class: &str, method: &str) -> bool {
        let outer = top_level(class);
        let applies = |pattern: &&PathPattern| pattern.has_class(class) || pattern.has_class(outer);
        let has_method = |pattern: &PathPattern| pattern.method.as_ref().map(|m| matches(m, method));
        let named = |pattern: &Regex| matches(pattern, &format!("{class}.{method}"));
        self.extra.contains(outer)
            || (self.includes.is_empty() || self.includes.iter().filter(applies).any(|p| has_method(p) != Some(false)))
                && !self.excludes.iter().filter(applies).any(|p| has_method(p) == Some(true))
                && (self.include_names.is_empty() || self.include_names.iter().any(named))
                && !self.exclude_names.iter().any(named)
    }
}

struct PathPattern {
    class: Regex,
    method: Option<Regex>,
}

impl PathPattern {
    fn new(pattern: &str) -> Result<PathPattern> {
        let regex = pattern.strip_prefix("%regex[").and_then(|rest| rest.strip_suffix(']'));
        let body = regex.unwrap_or(pattern);
        let (class, method) = body.split_once('#').map_or((body, None), |(class, method)| (class, Some(method)));
        if regex.is_some() {
            let class = if class.is_empty() { ".*" } else { class };
            return Ok(PathPattern { class: whole(class)?, method: method.map(whole).transpose()? });
        }
        let class = if class.ends_with('/') { format!("{class}**") } else { class.to_owned() };
        let method = method.map(|methods| methods.split('+').map(ant).collect::<Vec<_>>().join("|"));
        Ok(PathPattern { class: whole(&ant(&class))?, method: method.as_deref().map(whole).transpose()? })
    }

    fn has_class(&self, class: &str) -> bool {
        matches(&self.class, &format!("{}.class", class.replace('.', "/")))
    }
}

fn ant(pattern: &str) -> String {
    let escaped = regex::escape(pattern).replace(r"\?", "[^/]");
    escaped.replace(r"\*\*/", "(?:.*/)?").replace(r"\*\*", ".*").replace(r"\*", "[^/]*")
}

/// It matches a method, or a class with all in it. One that starts in upper case needs no package.
fn name_pattern(pattern: &str) -> Result<Regex> {
    let package = if pattern.starts_with(char::is_uppercase) { r"(?:.*\.)?" } else { "" };
    whole(&format!(r"{package}{}(?:(?:\$[^.]*)?\.[^.]*)?", regex::escape(pattern).replace(r"\*", ".*")))
}

fn whole(regex: &str) -> Result<Regex> {
    Regex::new(&format!("^(?:{regex})$")).map_err(|e| {
        fault::wrong_input(
            format!("the test pattern `{regex}` is not a valid regex: {e}"),
            "Correct it in the build file.",
        )
    })
}

fn matches(regex: &Regex, text: &str) -> bool {
    regex.is_match(text).unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gradle_names_match_classes_and_methods() {
        for (pattern, expected) in [
            ("CalcTest", true),
            ("p.CalcTest", true),
            ("*Test.add*", true),
            ("p.*", true),
            ("Calc", false),
            ("*.sub", false),
            ("p", false),
        ] {
            let filter = TestFilter { include_names: vec![pattern.into()], ..Default::default() };
            assert_eq!(filter.matcher().unwrap().takes_method("p.CalcTest", "adds"), expected, "{pattern}");
        }
    }

    #[test]
    fn a_test_that_either_execution_runs_is_taken() {
        let strings = |texts: &[&str]| texts.iter().map(|text| text.to_string()).collect();
        let mut filter = TestFilter {
            includes: strings(&["**/*Test.class"]),
            excludes: strings(&["**/Slow*"]),
            ..Default::default()
        };
        filter.widen(TestFilter { includes: strings(&["**/SlowTest.class", "**/*IT.class"]), ..Default::default() });
        let matcher = filter.matcher().unwrap();
        assert_eq!(["p.SlowTest", "p.DbIT", "p.Helper"].map(|class| matcher.takes_class(class)), [true, true, false]);
    }
}
