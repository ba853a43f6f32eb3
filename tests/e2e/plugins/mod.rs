//! Runs the Maven plugin, the Gradle plugin and `cargo jmhmin` in real builds, with the snippets in the manual.
//!
//! These tests install both plugins into the local Maven repository.

mod gradle;
mod maven;

use crate::harness::{Fixture, Outcome, SLOW, files_that_hold, list, picked, text, tree};
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

const BRIEFLY: &str = "'-f 1 -wi 0 -i 1 -r 20ms'";

static INSTALLED: LazyLock<String> = LazyLock::new(|| Fixture::new("small").run("install-plugins").ok().stdout);

/// Gives the language and the content of each fenced block of a page.
fn fenced_blocks(page: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(page)).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    blocks.map(|(language, content)| (language.to_owned(), content.to_owned())).collect()
}

/// Gives the first fenced block of a page that starts with this text.
fn snippet(page: &str, start: &str) -> String {
    let mut contents = fenced_blocks(page).into_iter().map(|(_, content)| content);
    contents.find(|content| content.starts_with(start)).unwrap_or_else(|| panic!("{page} has no `{start}`"))
}

/// Gives every command in a page's `sh` blocks, so that a test must account for each.
fn commands<const N: usize>(page: &str) -> [String; N] {
    let blocks = fenced_blocks(page).into_iter().filter(|(language, _)| language == "sh");
    let text: String = blocks.map(|(_, content)| content).collect();
    text.lines().map(String::from).collect::<Vec<_>>().try_into().unwrap()
}

/// Runs the command with which a page opens. Its output must have the page's lines, each as far as the first figure.
fn run_opening_command(fixture: &Fixture, page: &str) -> Outcome {
    let block = snippet(page, "$ ");
    let (command, output) = block["$ ".len()..].split_once('\n').unwrap();
    let starts = output.lines().map(|line| line.split(|c: char| c.is_ascii_digit() || c == '…').next().unwrap());
    starts.fold(build(fixture, command).ok(), |outcome, start| outcome.says(start))
}

/// Gives the command for a line of the manual. Only Cargo finds jmhmin on the PATH, since the plugins must resolve it.
fn tool(fixture: &Fixture, line: &str) -> Command {
    let words = shlex::split(line).unwrap();
    let mut command = fixture.program(&words[0]);
    match words[0].as_str() {
        "mvn" => command.arg("-B"),
        "gradle" => {
            command.args(["--configuration-cache", "--warning-mode=fail", "-Dorg.gradle.daemon.idletimeout=30000"])
        }
        _ => &mut command,
    };
    let binaries = Path::new(env!("CARGO_BIN_EXE_jmhmin")).parent().unwrap().to_owned();
    let binaries = (words[0] == "cargo").then_some(binaries);
    let path =
        std::env::join_paths(binaries.into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())));
    command.args(&words[1..]).env("PATH", path.unwrap()).env("LC_ALL", "C.UTF-8").env_remove("JMHMIN");
    command
}

fn build(fixture: &Fixture, line: &str) -> Outcome {
    with_both_streams(Outcome::of(&mut tool(fixture, line)))
}

/// Runs a build in which `check` takes its times from the fake measurer, which is much quicker than JMH's forks.
fn build_with_fake_measurer(fixture: &Fixture, line: &str) -> Outcome {
    with_both_streams(Outcome::of(tool(fixture, line).env("JMHMIN_FAKE_MEASURER", "1")))
}

/// Build tools differ in what they print where, so both streams count as what was said.
fn with_both_streams(outcome: Outcome) -> Outcome {
    Outcome { stderr: outcome.stdout + &outcome.stderr, stdout: String::new(), ..outcome }
}

fn selection(fixture: &Fixture, out: &str) -> Value {
    serde_json::from_str(&fixture.read(&format!("{out}/jmhmin/selection.json"))).unwrap()
}

fn add_to_maven(fixture: &Fixture, more: &str) {
    let version = format!("<version>{}</version>", env!("CARGO_PKG_VERSION"));
    assert!(INSTALLED.contains(&version));
    let plugin = snippet("maven.md", "<plugin>").replace("</plugin>", &format!("{more}</plugin>"));
    fixture.edit("pom.xml", "<plugins>", &format!("<plugins>{plugin}"));
}

fn add_to_gradle(fixture: &Fixture, extension: &str) {
    for (script, start) in [("settings", "pluginManagement"), ("build", "plugins")] {
        let snippet = snippet("gradle.md", start);
        assert!(INSTALLED.contains(snippet.lines().next().unwrap()));
        let file = format!("{script}.{extension}");
        let before = std::fs::read_to_string(fixture.root.join(&file)).unwrap_or_default();
        fixture.write(&file, format!("{snippet}\n{before}"));
    }
}

fn maven_project() -> Fixture {
    let fixture = Fixture::new("vintage");
    add_to_maven(&fixture, "");
    fixture
}

fn gradle_project() -> Fixture {
    let fixture = Fixture::new("gradle-single");
    add_to_gradle(&fixture, "gradle");
    fixture
}

/// Copies a file that an earlier release wrote into the project.
fn add_stored_file(fixture: &Fixture, name: &str) {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1");
    fixture.write(name, std::fs::read(samples.join(name)).unwrap());
}

/// Writes `fast.json` and `slow.json`, which have JMH's results for a benchmark that became ten times as slow.
fn add_results(fixture: &Fixture) {
    for (file, time) in [("fast.json", 100.0), ("slow.json", 1000.0)] {
        let forks = [[time - 1.0], [time], [time + 1.0]];
        let metric = json!({"score": time, "scoreError": 1.0, "scoreUnit": "ns/op", "rawData": forks});
        fixture.write(file, json!([{"benchmark": "p.B.sum", "mode": "avgt", "primaryMetric": metric}]).to_string());
    }
}

/// Runs a build with a stand-in for the binary, and gives the arguments of each call by its command.
#[cfg(unix)]
fn calls_of_the_binary(fixture: &Fixture, line: &str) -> std::collections::BTreeMap<String, Vec<String>> {
    use std::os::unix::fs::PermissionsExt;
    fixture.write("calls.txt", "");
    let version = format!("[ \"$1\" != --version ] || exec echo jmhmin {}", env!("CARGO_PKG_VERSION"));
    fixture.write("record.sh", format!("#!/bin/sh\n{version}\nIFS='|'\necho \"$*\" >>calls.txt\necho regex\n"));
    let script = fixture.root.join("record.sh");
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    Outcome::of(tool(fixture, line).env("JMHMIN", script)).ok();
    let call = |line: &str| {
        let (command, arguments) = line.split_once('|').unwrap();
        (command.to_owned(), arguments.split('|').map(String::from).collect())
    };
    fixture.read("calls.txt").lines().map(call).collect()
}

/// Gives those of a call's arguments that start with one of these texts.
#[cfg(unix)]
fn starting_with<'a>(starts: &[&str], arguments: &'a [String]) -> Vec<&'a str> {
    let matching = |start| arguments.iter().map(String::as_str).filter(move |argument| argument.starts_with(start));
    starts.iter().copied().flat_map(matching).collect()
}

/// Checks what both plugins make of the same settings. The build file has `count = 30`, a `results` file and a package.
/// The command line has `budget = 1m`, two tests, a `checkResults` file, and options for JMH.
#[cfg(unix)]
fn assert_settings_arrived(calls: &std::collections::BTreeMap<String, Vec<String>>) {
    let limits = |command: &str| starting_with(&["--count", "--budget"], &calls[command]);
    assert_eq!(limits("select"), ["--budget=1m"]);
    assert_eq!(limits("evaluate"), ["--budget=1m"]);
    assert_eq!(limits("check"), ["--count=30", "--budget=1m"]);
    assert_eq!(
        starting_with(&["--test=", "--package", "--exclude-test"], &calls["evaluate"]),
        ["--test=A", "--test=B", "--package=p", "--exclude-test=*Stress*"]
    );
    let results = |command: &str| starting_with(&["--results"], &calls[command]);
    assert!(matches!(results("run")[..], [flag] if flag.ends_with("mine.json")), "{calls:?}");
    assert_eq!(results("check"), ["--results=copy.json"]);
    // The regex of the selection is not the flag of the same name.
    assert!(starting_with(&["--results", "--include"], &calls["evaluate"]).is_empty(), "{calls:?}");
    assert!(calls["run"].ends_with(&["--", "-jvmArgs", "-Da -Db"].map(String::from)), "{calls:?}");
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn both_plugins_refuse_another_version_and_take_the_path_only_without_an_artifact() {
    use std::os::unix::fs::PermissionsExt;
    let (maven, gradle) = (maven_project(), gradle_project());
    for (fixture, line) in [(maven, "mvn jmhmin:report"), (gradle, "gradle jmhReport")] {
        fixture.write("bin/jmhmin", "#!/bin/sh\necho jmhmin 0.0.1\n");
        std::fs::set_permissions(fixture.root.join("bin/jmhmin"), PermissionsExt::from_mode(0o755)).unwrap();
        let path = format!("{}/bin:{}", fixture.root.display(), std::env::var("PATH").unwrap());
        let run =
            |line: &str, name, value| with_both_streams(Outcome::of(tool(&fixture, line).env(name, value))).exits(1);
        run(line, "JMHMIN", "bin/jmhmin").says("says \"jmhmin 0.0.1\". Use one version of both.");
        run(line, "PATH", &path).says("jmhmin report failed");
        // No binary for this platform is installed.
        let elsewhere = format!("{line} --offline -Dos.arch=aarch64");
        run(&elsewhere, "PATH", &path).says("from the PATH").says("jmhmin 0.0.1");
        build(&fixture, &elsewhere).exits(1).says(":linux-aarch_64: ").says("cargo install");
    }
}

#[test]
fn a_model_of_another_format_is_refused_with_the_remedy() {
    let fixture = Fixture::new("vintage");
    fixture.write("model.json", r#"{"format": 2, "modules": 7}"#);
    fixture.run("select --model model.json").refuses(2, "model format 2", "jmhmin install-plugins");
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn a_user_with_one_build_tool_gets_that_plugin() {
    let fixture = Fixture::new("small");
    let folders = std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .filter(|folder| !folder.join("gradle").exists())
        .collect::<Vec<_>>();
    let outcome = Outcome::of(
        fixture.command("install-plugins --format json").env("PATH", std::env::join_paths(folders).unwrap()),
    );
    let result = outcome.says("Skipping the Gradle plugin").json();
    assert_eq!((&result["installed"][0], &result["skipped"][0]), (&"maven".into(), &"gradle".into()));
}

#[test]
fn cargo_finds_the_java_part_and_its_settings() {
    let java = Fixture::new("small");
    let mut fixture = Fixture::copy("tests/fixtures/small", "workspace/bindings/java");
    fixture.root = fixture.root.ancestors().nth(2).unwrap().to_owned();
    fixture.write("bindings/src/lib.rs", "");
    let package = "[package]\nname = 'bindings'\nedition = '2021'\n";
    let metadata = snippet("cargo.md", "[package.metadata.jmhmin]");
    fixture.write("bindings/Cargo.toml", format!("{package}{metadata}"));
    fixture.write("Cargo.toml", "[workspace]\nmembers = ['bindings']\nresolver = '2'\n[workspace.metadata.jmhmin]\nbudget = '1m'\nstrategy = 'coverage'");
    let cargo = |fixture: &Fixture, line: &str| Outcome::of(tool(fixture, line).env_remove("CARGO_TARGET_DIR"));
    let [select, run] = commands("cargo.md");
    cargo(&fixture, &select).ok().says("Next: cargo jmhmin run");
    let selection = selection(&fixture, "target");
    assert_eq!((picked(&selection).len(), text(&selection["strategy"])), (2, "coverage"));
    cargo(&fixture, &run).ok().says("Wrote 2 results");

    let manifest = fixture.root.join("bindings/Cargo.toml");
    let from_elsewhere =
        cargo(&java, &format!("cargo jmhmin select --format json --manifest-path '{}'", manifest.display()));
    assert_eq!(from_elsewhere.json()["include"], selection["include"]);
    assert_eq!(cargo(&java, "cargo jmhmin project --format json").json()["root"], java.root.to_str().unwrap());
    fixture.edit("bindings/Cargo.toml", "count", "cont");
    cargo(&fixture, &select).refuses(
        2,
        "[package.metadata.jmhmin] in Cargo.toml has the unknown key `cont`",
        "`count`",
    );
    assert!(java.run("completions bash").ok().stdout.contains("--allow-noisy"));
}

#[test]
#[ignore = "slow"]
fn maven_and_gradle_take_extra_tests() {
    let made = "package p; public class Made { @org.junit.Test public void adds() { Calc.add(1, 2); } }";
    let (maven, gradle) = (maven_project(), gradle_project());
    for (fixture, out, line) in [
        (
            maven,
            "target",
            format!(
                "mvn jmhmin:select jmhmin:run -Djmhmin.extraTests=made -Djmhmin.test=Made -Djmhmin.jmhOptions={BRIEFLY}"
            ),
        ),
        (
            gradle,
            "build",
            format!("gradle jmhRun -Pjmhmin.extraTests=made -Pjmhmin.test=Made -Pjmhmin.jmhOptions={BRIEFLY}"),
        ),
    ] {
        fixture.write("made/Made.java", made);
        build(&fixture, &line).ok().says("Wrote 1 result ");
        assert_eq!(picked(&selection(&fixture, out)), ["p.Made#adds"].into());
    }
}
