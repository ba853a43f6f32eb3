//! Tests the comment that `check` writes for a reviewer.

use crate::harness::{Fixture, SLOW};
use serde_json::{Value, json};

fn regressed() -> Fixture {
    let fixture = Fixture::traced().with_fake_measurer();
    fixture.edit("src/main/java/p/Calc.java", "return -a;", &format!("{SLOW} return -a;"));
    fixture.run("check").exits(1);
    fixture
}

#[test]
#[ignore = "slow"]
fn the_lines_in_the_comment_accept_the_slowdown() {
    let fixture = regressed();
    let comment = fixture.read(".jmhmin/check/summary.md");
    assert_eq!(fixture.run("render-comment .jmhmin/check/check.json").ok().stdout, comment);
    let findings: Value = serde_json::from_str(&fixture.read(".jmhmin/check/code-quality.json")).unwrap();
    assert_eq!(findings[0]["location"], json!({"path": "src/main/java/p/Calc.java", "lines": {"begin": 17}}));

    let lines = &comment[comment.find("    [[accept]]").unwrap()..comment.find("<details>").unwrap()];
    fixture.write("jmhmin.toml", format!("{}\n{lines}", fixture.read("jmhmin.toml")));
    let accepted = fixture.run("check --format markdown").ok().stdout;
    assert!(accepted.starts_with("### Performance: each slowdown is accepted."), "{accepted}");
    assert_eq!(fixture.read(".jmhmin/check/annotations.txt"), "");
}

/// Adds an ending to each text of a report, except those that stand for one of a few values.
fn append_to_texts(value: &mut Value, ending: &str) {
    const CHOICES: [&str; 9] = ["status", "rule", "verdict", "metric", "scope", "kind", "outcome", "input", "order_"];
    match value {
        Value::String(text) if !["counts", "time"].contains(&text.as_str()) => text.push_str(ending),
        Value::Array(items) => items.iter_mut().for_each(|item| append_to_texts(item, ending)),
        Value::Object(fields) => {
            let free = fields.iter_mut().filter(|(name, _)| !CHOICES.iter().any(|choice| name.starts_with(choice)));
            free.for_each(|(_, field)| append_to_texts(field, ending));
        }
        _ => {}
    }
}

#[test]
fn no_text_of_a_report_marks_up_links_or_mentions_and_the_comment_stays_short() {
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
    let fixture = regressed();
    let report: Value = serde_json::from_str(&fixture.read(".jmhmin/check/check.json")).unwrap();
    let markup = "`` \\| <img src=x> [a](b) @team https://a.test www.a.test #1\r\n\n# </details> ` <b>";
    for ending in [markup.to_owned(), markup.repeat(2000)] {
        let mut report = report.clone();
        append_to_texts(&mut report, &ending);
        fixture.write("hostile.json", report.to_string());
        let comment = fixture.run("render-comment hostile.json").ok().stdout;
        assert!(comment.len() < 65_000 && comment.contains("team"));
        let (mut is_code, mut prose, mut html) = (false, String::new(), String::new());
        for event in Parser::new_ext(&comment, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => is_code = true,
                Event::End(TagEnd::CodeBlock) => is_code = false,
                Event::Start(Tag::Link { .. } | Tag::Image { .. }) => panic!("{comment}"),
                Event::Text(text) if !is_code => prose.push_str(&text),
                Event::Html(text) | Event::InlineHtml(text) => html.push_str(text.trim()),
                _ => {}
            }
        }
        assert_eq!(html, "<details><summary>Details</summary></details>", "{comment}");
        assert!(!["@team", "://", "www.", "#1"].iter().any(|linked| prose.contains(linked)), "{prose}");
    }
}
