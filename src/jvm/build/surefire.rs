//! Turns Surefire's settings into a module's JVM arguments, environment and test filter.

use super::maven::{BUILD_CACHE, SKIPPED_CHECKS};
use crate::jvm::project::surefire::SurefireExecution;
use crate::jvm::project::{BuildFilter, Module};
use crate::system::files;
use anyhow::Result;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const DEFAULT_INCLUDES: [&str; 4] = ["Test*", "*Test", "*Tests", "*TestCase"];
const DEFAULT_EXCLUDES: [&str; 1] = ["*$*"];

/// Moves the module's Surefire settings into its other fields. A test counts if any execution runs it, and the first
/// execution decides the JVM's settings. Whatever keeps tests from running as the build would run them adds a warning.
pub fn apply(module: &mut Module, warnings: &mut Vec<String>) -> Result<()> {
    let mut executions = std::mem::take(&mut module.surefire);
    if !executions.is_empty() && executions.iter().all(|execution| execution.skip) {
        module.filter.excludes = vec!["**".into()];
        let has_tests = module.test_sources.iter().any(|folder| folder.is_dir());
        let skipped_by = executions[0].skipped_by.as_deref().filter(|_| has_tests);
        warnings.extend(skipped_by.map(|property| describe_skipping(&module.name, property)));
    }
    executions.retain(|execution| !execution.skip);
    let Some(first) = executions.first() else { return Ok(()) };
    module.filter = first.filter(&module.folder)?;
    for other in &executions[1..] {
        module.filter.others.push(other.filter(&module.folder)?);
    }
    for setting in BTreeSet::from_iter(executions.iter().flat_map(|execution| &execution.unfollowed)) {
        warnings.push(format!("jmhmin does not follow Surefire's {setting} in {}", module.name));
    }
    module.environment.clone_from(&first.environment);
    module.removed_variables.clone_from(&first.removed_variables);
    if let Some(folder) = &first.working_folder {
        module.working_folder = module.folder.join(folder);
    }
    module.jvm_args = split_arg_line(first.arg_line.as_deref().unwrap_or_default());
    if first.assertions.as_deref() != Some("false") {
        module.jvm_args.insert(0, "-ea".into());
    }
    let properties = first.system_properties(&module.folder, warnings);
    module.jvm_args.extend(properties.iter().map(|(key, value)| format!("-D{key}={value}")));
    Ok(())
}

/// Lists the files that the module's Surefire settings name. An edit to one of them changes the module's description.
pub fn named_files(module: &Module) -> Vec<PathBuf> {
    let named = module.surefire.iter().flat_map(|one| [&one.properties_file, &one.includes_file, &one.excludes_file]);
    named.flatten().map(|file| module.folder.join(file)).collect()
}

fn describe_skipping(module: &str, property: &str) -> String {
    let verb = if property == "maven.test.skip" { "compiles" } else { "runs" };
    format!(
        "the build {verb} no tests of {module}. If the property {property} is the cause, override it with \
         --build-arg=-D{property}=false"
    )
}

impl SurefireExecution {
    /// Gives the tests' system properties, in Surefire's order of precedence.
    fn system_properties(&self, folder: &Path, warnings: &mut Vec<String>) -> BTreeMap<String, String> {
        let mut properties = self.default_properties.clone();
        if let Some(file) = self.properties_file.as_ref().map(|file| folder.join(file)) {
            match files::read(&file).and_then(|bytes| Ok(java_properties::read(&bytes[..])?)) {
                Ok(listed) => properties.extend(listed),
                Err(e) => {
                    warnings.push(format!("the tests lack the properties in {}: {}", file.display(), e.root_cause()))
                }
            }
        }
        properties.extend(self.properties.clone());
        properties.insert("basedir".into(), folder.display().to_string());
        let parameters = self.parameters.as_deref().unwrap_or_default().as_bytes();
        let mut parameters = java_properties::PropertiesIter::new_with_encoding(parameters, encoding_rs::UTF_8);
        if let Err(e) = parameters.read_into(|key, value| drop(properties.insert(key, value.trim_end().into()))) {
            warnings.push(format!("the tests lack some of Surefire's configurationParameters: {e}"));
        }
        properties.retain(|key, _| !SKIPPED_CHECKS.contains(&key.as_str()) && key != BUILD_CACHE);
        properties
    }

    fn filter(&self, folder: &Path) -> Result<BuildFilter> {
        let or_default = |given: &[String], file: &Option<String>, default: &[&str]| -> Result<Vec<String>> {
            let all = [given, &read_lines(folder, file.as_deref())?].concat();
            Ok(if all.is_empty() { default.iter().map(|pattern| pattern.to_string()).collect() } else { all })
        };
        let mut filter = match &self.test {
            Some(test) => filter_from_patterns(std::slice::from_ref(test), &[]),
            None => filter_from_patterns(
                &or_default(&self.includes, &self.includes_file, &DEFAULT_INCLUDES)?,
                &or_default(&self.excludes, &self.excludes_file, &DEFAULT_EXCLUDES)?,
            ),
        };
        filter.include_tags = self.groups.as_deref().map(tag_expressions).unwrap_or_default();
        filter.exclude_tags = self.excluded_groups.as_deref().map(tag_expressions).unwrap_or_default();
        (filter.include_engines, filter.exclude_engines) = (self.include_engines.clone(), self.exclude_engines.clone());
        Ok(filter)
    }
}

/// Splits `groups` into JUnit's tag expressions, which commas separate. An expression in Surefire's own grammar stays
/// whole, since a comma is an operator there.
fn tag_expressions(groups: &str) -> Vec<String> {
    let own_grammar = Regex::new(r"(?i)\b(and|or|not)\b|&&|\|\||\([^)]*,").expect("the pattern is valid");
    let parts = if own_grammar.is_match(groups) { vec![groups] } else { groups.split(',').collect() };
    parts.into_iter().map(str::trim).filter(|part| !part.is_empty()).map(String::from).collect()
}

/// Turns Surefire's many ways to name a class into patterns over paths of class files.
pub fn filter_from_patterns(includes: &[String], excludes: &[String]) -> BuildFilter {
    let mut filter = BuildFilter::default();
    for (given, included) in [(includes, true), (excludes, false)] {
        for pattern in given.iter().flat_map(|list| list.split(',')).map(str::trim).filter(|p| !p.is_empty()) {
            let positive = pattern.trim_start_matches('!');
            let list = if included && positive == pattern { &mut filter.includes } else { &mut filter.excludes };
            list.push(path_pattern(positive));
        }
    }
    filter
}

fn path_pattern(pattern: &str) -> String {
    if pattern.starts_with("%regex[") {
        return pattern.to_owned();
    }
    let (class, methods) = pattern.split_at(pattern.find('#').unwrap_or(pattern.len()));
    let stem = [".java", ".class", ".*"].iter().find_map(|ending| class.strip_suffix(ending)).unwrap_or(class);
    let path = stem.replace(['.', '\\'], "/");
    let path = path.trim_start_matches("**/");
    let rest = if path.is_empty() || path.ends_with('/') {
        "**/*"
    } else if path.ends_with("/**") {
        "/*"
    } else {
        ""
    };
    format!("**/{path}{rest}.class{methods}")
}

/// Gives the lines of a file that a setting names, except empty lines and comments.
fn read_lines(folder: &Path, file: Option<&str>) -> Result<Vec<String>> {
    let text = file.map(|file| files::read_text(&folder.join(file))).transpose()?.unwrap_or_default();
    Ok(text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(String::from)
        .collect())
}

/// Splits an `argLine` into arguments. Quotes group words, and a backslash is an ordinary character.
fn split_arg_line(line: &str) -> Vec<String> {
    let word = Regex::new(r#"(?:"[^"]*"|'[^']*'|\S)+"#).expect("the pattern is valid");
    let quoted = Regex::new(r#""([^"]*)"|'([^']*)'"#).expect("the pattern is valid");
    word.find_iter(line).map(|word| quoted.replace_all(word.as_str(), "$1$2").into_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jvm::build_filter_matcher::BuildFilterMatcher;

    #[test]
    fn an_arg_line_keeps_quoted_spaces_and_backslashes() {
        let line = "-Xmx1g\n  -Da=\"x y\" '-Db=C:\\it \"is\"'";
        assert_eq!(split_arg_line(line), ["-Xmx1g", "-Da=x y", "-Db=C:\\it \"is\""]);
    }

    #[test]
    fn each_way_to_name_a_test_is_understood() {
        for (pattern, expected) in [
            ("**/*Test.java", true),
            ("p.q.CalcTest", true),
            ("CalcTest", true),
            ("alcTest", false),
            ("p/*Test.class", false),
            ("p/**", true),
            ("Other*, Calc????", true),
            ("*Test, !Calc*", false),
            ("CalcTest#sub*+add?", true),
            ("CalcTest#sub*", false),
            ("#adds", true),
            ("%regex[p/.*(?<!Slow)Test.class]", true),
            ("%regex[.*Test.*#sub.*]", false),
        ] {
            let matcher = BuildFilterMatcher::new(&filter_from_patterns(&[pattern.into()], &[])).unwrap();
            let runs = matcher.takes_class("p.q.CalcTest") && matcher.takes_method("p.q.CalcTest", "adds");
            assert_eq!(runs, expected, "{pattern}");
        }
    }
}
