//! Writes the command line with which a user can repeat a check, as the output shows it after "Reproduce".

use crate::commands::common::Caller;
use crate::domain::growth::GrownInput;
use crate::jvm::build::Workspace;
use crate::pipeline::checking::reproduce;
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
        let is_for_maven = self.from_plugin && self.workspace.tool != Some(BuildTool::Gradle);
        let words = match is_for_maven {
            true => maven_words(base, tests, input),
            false => [self.program_words(), reproduce::flags(base, tests, input)].concat(),
        };
        reproduce::shell_line(&[words, self.scope_of_the_build()].concat())
    }

    /// Gives the Gradle task, or the command as the user typed it without the base and the tests.
    fn program_words(&self) -> Vec<String> {
        if self.from_plugin {
            return vec!["gradle".into(), "jmhCheck".into()];
        }
        let program = self.caller.cargo.then_some("cargo").into_iter().chain(["jmhmin"]).map(String::from);
        let typed = std::env::args_os()
            .map(|word| secrets::hide(&word.to_string_lossy()))
            .skip_while(|word| word != "check")
            .filter(|word| word != "--shared-nodes");
        program.chain(without_flags(&FLAGS_NOT_REPEATED, typed)).collect()
    }

    /// Gives the arguments that chose the profiles and the modules of a plugin's build.
    fn scope_of_the_build(&self) -> Vec<String> {
        let build = &self.workspace.build_flags;
        let sets_scope = |argument: &&String| BUILD_SCOPE_FLAGS.iter().any(|flag| argument.starts_with(flag));
        let profiles = build.profile.iter().map(|profile| format!("-P{profile}"));
        profiles.chain(build.build_arg.iter().filter(sets_scope).cloned()).filter(|_| self.from_plugin).collect()
    }
}

fn maven_words(base: &str, tests: &[&str], input: Option<&GrownInput>) -> Vec<String> {
    // Maven splits a list at its commas.
    let list: Vec<_> = tests.iter().map(|test| shell::pattern(test).replace(',', "*")).collect();
    let tests = (!list.is_empty()).then(|| format!("-Djmhmin.test={}", list.join(",")));
    let input = input.map(|input| format!("-Djmhmin.grownInput={input}"));
    ["mvn".into(), "jmhmin:check".into(), format!("-Djmhmin.base={base:.10}")]
        .into_iter()
        .chain(tests)
        .chain(input)
        .collect()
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
