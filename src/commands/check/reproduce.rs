//! Writes the command line with which a user can repeat a check, as the output shows it after "Reproduce".

use crate::commands::common::Caller;
use crate::domain::growth::GrownInput;
use crate::jvm::build::Workspace;
use crate::settings::BuildTool;
use crate::system::{secrets, shell};

/// These flags are left out of the repeated command, each with its value.
const FLAGS_NOT_REPEATED: [&str; 12] = [
    "--base",
    "--test",
    "--grown-input",
    "--format",
    "--results",
    "--shard",
    "--shards",
    "--plan",
    "--on",
    "--partition",
    "--sbatch-arg",
    "--retries",
];

/// Only these of a plugin's build arguments are repeated. Properties are not, since they may hold passwords.
const BUILD_SCOPE_FLAGS: [&str; 4] = ["--projects=", "--resume-from=", "--also-make", "--exclude-task="];

/// Knows how this check was started, so that it can write the same command for another base or other tests.
pub struct ReproduceCommand<'a> {
    pub caller: &'a Caller,
    pub workspace: &'a Workspace,
    /// This is true if the Maven or Gradle plugin started the check.
    pub from_plugin: bool,
}

impl ReproduceCommand<'_> {
    /// Gives a shell command that checks these tests against this base. If no tests are given, it checks all.
    pub fn command_line(&self, base: &str, tests: &[&str], input: Option<&GrownInput>) -> String {
        let base = format!("{base:.10}");
        let patterns = Vec::from_iter(tests.iter().map(|test| shell::pattern(test)));
        let tests = &Vec::from_iter(patterns.iter().map(String::as_str));
        let mut words = if self.from_plugin { self.plugin_words(&base, tests) } else { self.typed_words(&base, tests) };
        let is_for_maven = self.from_plugin && self.workspace.tool != Some(BuildTool::Gradle);
        let flag = if is_for_maven { "-Djmhmin.grownInput" } else { "--grown-input" };
        words.extend(input.map(|input| format!("{flag}={input}")));
        // A shell expands a tilde only at the start of a word.
        let needs_no_quotes = |word: &String| cfg!(unix) && word.trim_start_matches("-Djmhmin.base=") == "HEAD~1";
        let quoted = words.iter().map(|word| if needs_no_quotes(word) { word.into() } else { shell::quote(word) });
        quoted.collect::<Vec<_>>().join(" ")
    }

    /// Gives the command as the user typed it, with the base and the tests replaced.
    fn typed_words(&self, base: &str, tests: &[&str]) -> Vec<String> {
        let program = self.caller.cargo.then_some("cargo").into_iter().chain(["jmhmin"]).map(String::from);
        let typed = std::env::args_os()
            .map(|word| secrets::hide(&word.to_string_lossy()))
            .skip_while(|word| word != "check")
            .filter(|word| word != "--shared-nodes");
        program.chain(without_flags(&FLAGS_NOT_REPEATED, typed)).chain(base_and_test_flags(base, tests)).collect()
    }

    /// Gives the Maven or Gradle command that starts the check.
    fn plugin_words(&self, base: &str, tests: &[&str]) -> Vec<String> {
        let mut words = if self.workspace.tool == Some(BuildTool::Gradle) {
            [vec!["gradle".into(), "jmhCheck".into()], base_and_test_flags(base, tests)].concat()
        } else {
            // Maven splits a list at its commas.
            let list: Vec<_> = tests.iter().map(|test| test.replace(',', "*")).collect();
            let tests = (!list.is_empty()).then(|| format!("-Djmhmin.test={}", list.join(",")));
            ["mvn".into(), "jmhmin:check".into(), format!("-Djmhmin.base={base}")].into_iter().chain(tests).collect()
        };
        let build = &self.workspace.build_flags;
        words.extend(build.profile.iter().map(|profile| format!("-P{profile}")));
        let sets_scope = |argument: &&String| BUILD_SCOPE_FLAGS.iter().any(|flag| argument.starts_with(flag));
        words.extend(build.build_arg.iter().filter(sets_scope).cloned());
        words
    }
}

/// Gives the command that checks these tests against this base, for a check that the user did not type.
pub fn plain(base: &str, tests: &[&str], input: Option<&GrownInput>) -> String {
    let patterns = Vec::from_iter(tests.iter().map(|test| shell::pattern(test)));
    let mut words = base_and_test_flags(&format!("{base:.10}"), &Vec::from_iter(patterns.iter().map(String::as_str)));
    words.extend(input.map(|input| format!("--grown-input={input}")));
    format!("jmhmin check {}", Vec::from_iter(words.iter().map(|word| shell::quote(word))).join(" "))
}

fn base_and_test_flags(base: &str, tests: &[&str]) -> Vec<String> {
    ["--base", base].into_iter().chain(tests.iter().flat_map(|test| ["--test", test])).map(String::from).collect()
}

/// Drops these flags from a command line, each with its value.
fn without_flags(flags: &[&str], mut words: impl Iterator<Item = String>) -> Vec<String> {
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        match word.split_once('=') {
            Some((flag, _)) if flags.contains(&flag) => {}
            _ if flags.contains(&word.as_str()) => drop(words.next()),
            _ => kept.push(word),
        }
    }
    kept
}
