//! Tests `jmhmin init`, and that the files in `examples/ci` are what it writes. `UPDATE_GENERATED=1` rewrites those.

use crate::harness::{Fixture, tree};
use serde_json::json;
use std::path::Path;

const WORKFLOW: &str = ".github/workflows/jmhmin.yml";
const COMMENTING: &str = ".github/workflows/jmhmin-comment.yml";

#[test]
fn the_examples_are_what_init_writes() {
    for (example, flags, written) in [
        ("github.yml", "github", WORKFLOW),
        ("github-comment.yml", "github", COMMENTING),
        ("github-matrix.yml", "github --shards 4", WORKFLOW),
        ("gitlab.yml", "gitlab", ".gitlab-ci.yml"),
        ("gitlab-matrix.yml", "gitlab --shards 4", ".gitlab-ci.yml"),
    ] {
        let fixture = Fixture::new("vintage");
        fixture.write(".java-version", "21");
        fixture.run(&format!("init --ci {flags}")).ok();
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/ci").join(example);
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            std::fs::write(&file, fixture.read(written)).unwrap();
        }
        assert_eq!(std::fs::read_to_string(file).unwrap(), fixture.read(written), "{example}");
    }
}

#[test]
fn the_files_fit_the_project_and_go_to_the_top_of_its_repository() {
    let mut fixture = Fixture::copy("tests/fixtures/gradle-single", "top/my \"lib\"");
    fixture.root.pop();
    fixture.write(".sdkmanrc", "java=11.0.2-tem");
    for line in ["init -b master", "add .", "commit -m base"] {
        fixture.git(line);
    }
    let result = fixture.json("init 'my \"lib\"' --ci github --repository team/jmhmin");
    assert_eq!((&result["written"], &result["tool"]), (&json!([WORKFLOW, COMMENTING]), &json!("gradle")));
    let pinned = format!("uses: team/jmhmin@v{}", env!("CARGO_PKG_VERSION"));
    for expected in [&pinned, "java-version: 11", r#"branches: [ "master" ]"#, r#"project: "my \"lib\"""#] {
        assert!(fixture.read(WORKFLOW).contains(expected), "{expected}");
    }
    let printed = fixture.run("init 'my \"lib\"' --ci gitlab").ok().stdout;
    assert!(
        printed.contains(r#"plugins { id("dev.jmhmin")"#) && printed.contains("Replace YOUR_ORGANISATION"),
        "{printed}"
    );
    assert!(fixture.read(".gitlab-ci.yml").contains("image: gradle:jdk11"));
}

#[test]
fn nothing_is_overwritten() {
    let fixture = Fixture::new("vintage");
    fixture.write(COMMENTING, "mine");
    fixture.write(".gitlab-ci.yml", "mine");
    let before = tree(&fixture.root);
    fixture.run("init --ci github").refuses(2, "jmhmin-comment.yml is already there", "Move it away");
    assert_eq!(tree(&fixture.root), before);
    let printed = fixture.run("init --ci gitlab").ok().stdout;
    assert!(
        printed.contains("Add `- local: .gitlab/jmhmin.yml`") && printed.contains("jmhmin-maven-plugin"),
        "{printed}"
    );
    fixture.run("init --ci gitlab").refuses(2, "jmhmin.yml is already there", "Move it away");
    assert_eq!(fixture.read(".gitlab-ci.yml"), "mine");
    fixture.run("init --ci github --repository 'a/b c'").exits(2).says("OWNER/NAME");
}
