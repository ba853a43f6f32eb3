//! Writes the flags with which a user can repeat a check.

use crate::domain::growth::GrownInput;
use crate::system::shell;

/// Gives the flags that check these tests against this base, with any grown input.
pub fn flags(base: &str, tests: &[&str], input: Option<&GrownInput>) -> Vec<String> {
    let tests = tests.iter().flat_map(|test| ["--test".into(), shell::pattern(test)]);
    let input = input.map(|input| format!("--grown-input={input}"));
    ["--base".into(), format!("{base:.10}")].into_iter().chain(tests).chain(input).collect()
}

/// Joins the words of a command as a shell is to read them.
pub fn shell_line(words: &[String]) -> String {
    // A shell expands a tilde only at the start of a word.
    let needs_no_quotes = |word: &String| cfg!(unix) && word.trim_start_matches("-Djmhmin.base=") == "HEAD~1";
    let quoted = words.iter().map(|word| if needs_no_quotes(word) { word.into() } else { shell::quote(word) });
    quoted.collect::<Vec<_>>().join(" ")
}
