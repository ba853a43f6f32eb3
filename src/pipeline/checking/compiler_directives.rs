//! Keeps the JIT compiler from inlining production code into a test.
//!
//! A test's inputs are literals. Folding them into an inlined method can make it several times faster than it is for
//! any real caller, and a harmless edit that ends the inlining would then look like a regression.

use crate::domain::ids::top_level;
use crate::jvm::classes::ClassIndex;
use crate::jvm::project::Module;
use crate::jvm::trace::TracedTest;
use crate::system::files;
use anyhow::Result;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;

/// These methods of JMH and the test engines may be compiled with a test inlined into them.
const HARNESS_METHODS: [&str; 4] = ["*_jmhTest.*", "org/junit/*.*", "junit/*.*", "org/testng/*.*"];

/// Gives the directives for one side of a benchmark, from that side's classes and traces and the names of the generated
/// classes.
pub fn against_inlining(classes: &ClassIndex, tests: &[&TracedTest], generated: &[String]) -> Option<Value> {
    // The author of a hand-written benchmark sees to its inputs.
    if generated.is_empty() {
        return None;
    }
    let reach = tests.iter().flat_map(|test| &test.reach);
    let reached: BTreeSet<_> = reach.map(|symbol| top_level(classes.name(*symbol))).collect();
    let (production, tests): (Vec<_>, Vec<_>) = reached.into_iter().partition(|class| classes.is_production(class));
    let generated = generated.iter().map(String::as_str);
    let callers = tests.into_iter().chain(generated).flat_map(method_patterns).chain(HARNESS_METHODS.map(String::from));
    let not_inlined = production.into_iter().flat_map(method_patterns).map(|pattern| format!("-{pattern}"));
    // These replace JMH's own hints for those callers, so its measuring loop is named again.
    let inline: Vec<_> = not_inlined.chain(["-*.*_jmhStub".into()]).collect();
    Some(json!([{"match": callers.collect::<Vec<_>>(), "inline": inline}]))
}

/// Writes the directives into a file, and gives the JVM's arguments for it. Java 8 has no directives,
/// so there the benchmark's source names the methods that are not to be inlined.
pub fn write(module: &Module, directives: Option<&Value>, file: &Path) -> Result<Vec<String>> {
    let Some(directives) = directives.filter(|_| module.jdk.version() > 8) else { return Ok(Vec::new()) };
    files::write_json(file, directives)?;
    let options = ["-XX:+UnlockDiagnosticVMOptions".into(), format!("-XX:CompilerDirectivesFile={}", file.display())];
    Ok(options.into())
}

/// Gives patterns for every method of a class and of its nested classes. It gives none for a name that is too long or
/// is not plain ASCII, since the JVM would refuse those.
fn method_patterns(class: &str) -> Vec<String> {
    let is_plain = class.len() < 200 && class.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c));
    [".*", "$*.*"].iter().filter(|_| is_plain).map(|rest| class.replace('.', "/") + rest).collect()
}
