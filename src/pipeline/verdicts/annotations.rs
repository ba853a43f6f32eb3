//! Marks the line of each regression's first suspect, in the formats that GitHub and GitLab show beside a diff.

use super::slowed_methods::{SlowedMethod, slowed_methods};
use crate::domain::comparison::Comparison;
use crate::system::files;
use crate::system::text::one_line;
use serde_json::{Value, json};
use std::path::Path;

pub struct Annotation {
    /// This path is relative to the top of the repository.
    file: String,
    line: u16,
    title: String,
    message: String,
}

/// Gives an annotation for each slowed method whose file is known. `project` is the project's folder.
pub fn find(comparison: &Comparison, project: &Path) -> Vec<Annotation> {
    let top = files::repository_top(project).unwrap_or(project);
    let annotate = |method: &SlowedMethod| {
        let suspect = method.suspect()?;
        let (input, growth) = (method.row.label(), method.growth());
        Some(Annotation {
            file: files::relative(&files::without_dots(&project.join(suspect.file.as_ref()?)), top),
            line: suspect.line.unwrap_or(1),
            title: one_line(&format!("{} {}", method.name(), method.effect())),
            message: one_line(&format!(
                "{} The input is that of {input}{growth}. {}",
                method.amount(),
                method.reason()
            )),
        })
    };
    slowed_methods(comparison).iter().filter_map(annotate).collect()
}

/// Gives a workflow command of GitHub Actions for each annotation.
pub fn for_github(annotations: &[Annotation]) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let command = |Annotation { file, line, title, message }: &Annotation| {
        format!("::error file={},line={line},title={}::{}\n", property(file), property(title), data(message))
    };
    annotations.iter().map(command).collect()
}

/// Gives GitLab's Code Quality report.
pub fn for_gitlab(annotations: &[Annotation]) -> Value {
    let finding = |Annotation { file, line, title, message }: &Annotation| {
        json!({
            "description": format!("{title}: {message}"),
            "check_name": "jmhmin",
            // GitLab hides a finding whose fingerprint the target branch has too, and each regression is a new one.
            "fingerprint": format!("{:016x}", files::checksum((file, title, message))),
            "severity": "major",
            "location": { "path": file, "lines": { "begin": line } },
        })
    };
    annotations.iter().map(finding).collect()
}

#[test]
fn a_name_cannot_end_a_property_or_start_another_command() {
    let (file, title, message) = ("a,b:\n::add-mask::c".into(), "A.f(int, int)".into(), "100%0A\r".into());
    assert_eq!(
        for_github(&[Annotation { file, line: 3, title, message }]),
        "::error file=a%2Cb%3A%0A%3A%3Aadd-mask%3A%3Ac,line=3,title=A.f(int%2C int)::100%250A%0D\n"
    );
}
