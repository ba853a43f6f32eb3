//! Runs the scripts of the GitHub Action and of the GitLab job, with a stand-in for GitHub.

mod github;

use crate::harness::{Fixture, Outcome, SLOW, text};
use github::{COMMIT, Github, TOKEN};
use serde_json::json;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

const ACTION: &str = include_str!("../../../action.yml");

/// Holds what a runner gives to a job.
struct Runner {
    fixture: Fixture,
    temporary: TempDir,
    github: Github,
}

impl Runner {
    /// Publishes a release whose program starts the binary under test, which is too large to pack for each test.
    fn new(fixture: Fixture) -> Runner {
        let temporary = TempDir::new().unwrap();
        let release = r#"source "$1/action/release.sh" && archive="$(archive_name "$(this_platform)")" &&
            printf '#!/bin/sh\nexec "%s" "$@"\n' "$2" >jmhmin && chmod +x jmhmin && tar -czf "$archive" jmhmin &&
            rm jmhmin && sha256sum "$archive" >SHA256SUMS"#;
        let arguments = ["-c", release, "-", env!("CARGO_MANIFEST_DIR"), env!("CARGO_BIN_EXE_jmhmin")];
        Outcome::of(Command::new("bash").args(arguments).current_dir(&temporary)).ok();
        Runner { fixture, github: Github::start(temporary.path().into()), temporary }
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.temporary.path().join(name)).unwrap_or_default()
    }

    /// Runs a step with the variables that `action.yml` gives it.
    fn step(&self, script: &str, variables: &[(&str, &str)]) -> Outcome {
        let step = ACTION.split("\n\n").find(|step| step.contains(&format!("action/{script}"))).unwrap();
        let mut bash = self.fixture.quick_program("bash");
        bash.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("action").join(script));
        for name in step.lines().filter_map(|line| line.trim().split_once(':')).map(|(name, _)| name) {
            bash.envs(name.starts_with("JMHMIN_").then_some((name, "")));
        }
        for (name, value) in variables {
            assert!(name.starts_with("GITHUB_") || step.contains(name), "action.yml does not set {name}");
            bash.env(name, value);
        }
        for name in ["GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_EVENT_PATH"] {
            bash.env(name, self.temporary.path().join(name));
        }
        let path = self.read("GITHUB_PATH").replace('\n', ":") + &std::env::var("PATH").unwrap();
        bash.env("PATH", path).env("RUNNER_TEMP", self.temporary.path()).env("GITHUB_REPOSITORY", "team/library");
        bash.env("GITHUB_SERVER_URL", &self.github.url).env("GITHUB_API_URL", &self.github.url);
        Outcome::of(bash.env("JMHMIN_FAKE_MEASURER", "1").env("no_proxy", "127.0.0.1"))
    }

    fn install(&self, mode: &str, event: &str) -> Outcome {
        self.step(
            "install.sh",
            &[("JMHMIN_MODE", mode), ("GITHUB_EVENT_NAME", event), ("JMHMIN_REPOSITORY", "team/jmhmin")],
        )
    }

    fn check(&self, arguments: &str) -> Outcome {
        self.step("check.sh", &[("JMHMIN_PROJECT", "."), ("JMHMIN_OUT", ".jmhmin"), ("JMHMIN_ARGUMENTS", arguments)])
    }

    fn comment(&self, commit: &str, token: &str) -> Outcome {
        let fork = json!({"owner": {"login": "stranger"}});
        let run = json!({"head_sha": commit, "head_branch": "a&b", "head_repository": fork, "html_url": "/runs/1"});
        std::fs::write(self.temporary.path().join("GITHUB_EVENT_PATH"), json!({"workflow_run": run}).to_string())
            .unwrap();
        self.step(
            "comment.sh",
            &[("JMHMIN_NAME", "jmhmin"), ("JMHMIN_RESULT", ".jmhmin/check/check.json"), ("JMHMIN_TOKEN", token)],
        )
    }

    /// Empties an output folder as a new job finds it: with only those entries that a definition caches.
    fn restore_cache(&self, out: &str, is_cached: impl Fn(&str) -> bool) {
        for entry in std::fs::read_dir(self.fixture.root.join(out)).unwrap().map(Result::unwrap) {
            if !is_cached(entry.file_name().to_str().unwrap()) {
                Outcome::of(Command::new("rm").arg("-r").arg(entry.path())).ok();
            }
        }
    }

    /// Gives the first line of the verdict in each of the Action's comments.
    fn verdicts(&self) -> Vec<String> {
        let comments = self.github.comments.lock().unwrap();
        let own = comments.iter().filter(|comment| comment["user"]["login"] != "stranger");
        own.map(|comment| text(&comment["body"]).lines().nth(1).unwrap().to_owned()).collect()
    }
}

fn slowed() -> Fixture {
    let fixture = Fixture::traced();
    fixture.edit("src/main/java/p/Calc.java", "return -a;", &format!("{SLOW} return -a;"));
    fixture
}

#[test]
fn a_regression_gets_a_summary_an_annotation_and_one_comment_that_stays_up_to_date() {
    let runner = Runner::new(slowed());
    runner.install("check", "pull_request").ok();
    runner.restore_cache(".jmhmin", |name| ACTION.matches(&format!("}}}}/{name}\n")).count() == 2);
    let printed = runner.check("--base\r\nmain\n").exits(1).stdout;
    let pause = printed.lines().next().unwrap().strip_prefix("::stop-commands::").unwrap();
    let (_, commands) = printed.split_once(&format!("\n::{pause}::\n")).unwrap();
    assert!(
        commands.starts_with("::error file=src/main/java/p/Calc.java,line=17,title=p.Calc.negate(int) "),
        "{printed}"
    );
    assert_eq!(runner.read("GITHUB_OUTPUT"), "status=1\n");
    let verdict = runner.read("GITHUB_STEP_SUMMARY").lines().next().unwrap().to_owned();
    assert!(verdict.starts_with("### Performance: with this change, `p.Calc.negate(int)` "), "{verdict}");

    // These comments fill more than a page, and imitate the Action's own.
    let imitation = |id| json!({"id": id, "user": {"login": "stranger"}, "body": "<!-- jmhmin: jmhmin -->\nfine"});
    runner.github.comments.lock().unwrap().extend((0..130).map(imitation));
    runner.comment(COMMIT, "read-only").exits(1).says("pull-requests: write");
    runner.comment(COMMIT, TOKEN).ok();
    assert_eq!(runner.verdicts(), [verdict.as_str()]);

    runner.check("--base\nno-such-branch").exits(2);
    assert!(runner.read("GITHUB_STEP_SUMMARY").contains("could not be checked"));
    runner.comment("an older commit", TOKEN).ok();
    assert_eq!(runner.verdicts(), [verdict.as_str()]);
    runner.comment(COMMIT, TOKEN).ok();
    assert_eq!(runner.verdicts(), ["### Performance: this change could not be checked. The log of the run says why."]);

    runner.fixture.write(".jmhmin/check/check.json", "### All is well, @team");
    runner.comment(COMMIT, TOKEN).ok();
    assert!(matches!(&runner.verdicts()[..], [only] if only.contains("could not be read")));
}

#[test]
#[ignore = "slow: it builds several commits"]
fn each_push_adds_its_commits_to_the_history() {
    let runner = Runner::new(crate::history::drifting(1));
    runner.install("history", "push").ok();
    let store = runner.temporary.path().join("history/jmhmin.jsonl");
    let variables = [("JMHMIN_PROJECT", "."), ("JMHMIN_OUT", ".jmhmin"), ("JMHMIN_STORE", store.to_str().unwrap())];
    runner.step("history.sh", &variables).ok();
    runner.fixture.commit_edit("src/main/java/p/Calc.java", "return -a;", "sum(9000); return -a;");
    runner.restore_cache(".jmhmin", |_| false);
    assert!(runner.step("history.sh", &variables).ok().stdout.contains("counting 1 commit"));
    assert!(runner.read("GITHUB_STEP_SUMMARY").contains("\n    2 commits since "));
    assert_eq!(runner.read("history/jmhmin.jsonl").lines().count(), 2);
    assert!(runner.fixture.read(".jmhmin/report.html").contains("id=\"step-1\""));
}

#[test]
fn a_privileged_event_a_wrong_mode_and_a_wrong_checksum_are_refused() {
    let runner = Runner::new(Fixture::new("vintage"));
    let refuses = |mode, event, cause| assert!(runner.install(mode, event).exits(1).stdout.contains(cause), "{cause}");
    refuses("check", "pull_request_target", "a token that can write");
    refuses("comment", "pull_request", "workflow_run");
    refuses("history", "pull_request", "is for the main branch");
    refuses("chek", "pull_request", "must be check, comment, history or install");
    std::fs::write(runner.temporary.path().join("SHA256SUMS"), format!("0{}", runner.read("SHA256SUMS"))).unwrap();
    refuses("check", "pull_request", "does not have its checksum");
    assert_eq!(runner.read("GITHUB_PATH"), "");
}

#[test]
#[ignore = "slow: it traces into a new output folder"]
fn the_script_of_the_gitlab_job_writes_the_reports_that_the_job_names() {
    let runner = Runner::new(slowed());
    runner.fixture.git("update-ref refs/remotes/origin/main main");
    let job = include_str!("../../../examples/ci/gitlab.yml");
    let script = Vec::from_iter(job.lines().filter_map(|line| line.strip_prefix("    - "))).join("\n");
    let release = format!("{}/team/jmhmin/releases/download/v{}", runner.github.url, env!("CARGO_PKG_VERSION"));
    let mut shell = runner.fixture.quick_program("sh");
    shell.args(["-ec", &script]).env("JMHMIN_RELEASE", release).env("no_proxy", "127.0.0.1");
    shell.env("JMHMIN_PROJECT", ".").env("CI_COMMIT_BRANCH", "change").env("CI_DEFAULT_BRANCH", "main");
    Outcome::of(shell.env("JMHMIN_FAKE_MEASURER", "1")).exits(1).says("Tracing 2 test classes");
    let cache = job.lines().find(|line| line.starts_with("  cache:")).unwrap();
    runner.restore_cache(".jmhmin-ci", |name| cache.contains(&format!(".jmhmin-ci/{name}")));
    Outcome::of(&mut shell).exits(1).never_says("Tracing 2 test classes");
    for report in ["summary.md", "junit.xml", "code-quality.json"].map(|name| format!(".jmhmin-ci/check/{name}")) {
        assert!(job.contains(&report) && runner.fixture.read(&report).contains("negate"), "{report}");
    }
}
