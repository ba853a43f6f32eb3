//! Writes commands for the user to type, as the shell of this system reads them.

use std::borrow::Cow;

/// Quotes a word if the shell would change it.
pub fn quote(word: &str) -> Cow<'_, str> {
    if cfg!(windows) { quote_for_windows(word) } else { shlex::try_quote(word).unwrap_or_default() }
}

/// Gives a pattern that survives [`quote`]. On Windows, `*` takes the place of each character that cmd.exe or PowerShell
/// reads even between double quotes.
pub fn pattern(name: &str) -> String {
    if cfg!(windows) { name.replace(['$', '%', '`', '"'], "*") } else { name.to_owned() }
}

/// Double quotes are the only ones that both cmd.exe and PowerShell know.
fn quote_for_windows(word: &str) -> Cow<'_, str> {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || r"-_./\:~".contains(c));
    // PowerShell cuts a word such as -Pa.b in two.
    let is_cut = word.starts_with('-') && word.contains(['.', ':']);
    if is_plain && !is_cut {
        return word.into();
    }
    // A backslash before the closing quote would escape it.
    let final_backslashes = &word[word.trim_end_matches('\\').len()..];
    format!("\"{}{final_backslashes}\"", word.replace('"', "\"\"")).into()
}

#[test]
fn words_for_windows_get_double_quotes_where_either_shell_needs_them() {
    for (word, quoted) in [
        ("--base", "--base"),
        (r"C:\work\p", r"C:\work\p"),
        ("", r#""""#),
        ("p.ATest#adds(int, int)", r#""p.ATest#adds(int, int)""#),
        ("-Djmhmin.base=main", r#""-Djmhmin.base=main""#),
        ("-Pa.b", r#""-Pa.b""#),
        (r"C:\my work\", r#""C:\my work\\""#),
    ] {
        assert_eq!(quote_for_windows(word), quoted);
    }
}
