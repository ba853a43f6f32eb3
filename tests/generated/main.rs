//! Generates the plugins' goals, tasks and settings, and the reference's tables, from clap's definition.
//!
//! The results are checked in, since the binary embeds the plugins' sources. After a change to a flag or a command,
//! rewrite them with:
//!
//!     UPDATE_GENERATED=1 cargo test --test generated

mod commands;
mod gradle;
mod java;
mod maven;
mod reference;
mod released;

use clap::Arg;
use commands::Command;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The command that rewrites the generated files. Each of them names it, which also marks it as generated.
const UPDATE: &str = "UPDATE_GENERATED=1 cargo test --test generated";

/// The content of generated files, by their paths in the repository.
type Files = BTreeMap<String, String>;

/// The reference is read once, since one test may be rewriting it while another runs.
static REFERENCE: LazyLock<String> = LazyLock::new(|| read(reference::PAGE).unwrap());

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Reads a file of the repository, with the line ends of Unix whatever Git checked out.
fn read(path: &str) -> Option<String> {
    fs::read_to_string(in_repository(path)).ok().map(|text| text.replace("\r\n", "\n"))
}

fn generate(definition: clap::Command) -> Files {
    let commands = Command::all(definition);
    let in_plugins: Vec<_> = commands.iter().filter(|command| command.is_in_plugins()).collect();
    let mut files = maven::files(&in_plugins);
    files.extend(gradle::files(&in_plugins));
    files.insert(reference::PAGE.into(), reference::with_tables(&REFERENCE, &commands));
    files
}

/// Gives the generated Java files of commands that no longer exist.
fn obsolete(files: &Files) -> Vec<String> {
    let children = |folder: &'static str| {
        let entries = fs::read_dir(in_repository(folder)).unwrap();
        entries.map(move |entry| format!("{folder}/{}", entry.unwrap().file_name().display()))
    };
    let is_generated = |path: &String| read(path).is_some_and(|text| text.contains(UPDATE));
    let all = children(maven::FOLDER).chain(children(gradle::FOLDER));
    all.filter(|path| is_generated(path) && !files.contains_key(path)).collect()
}

/// Gives the files whose content in the repository is another.
fn outdated(files: &Files) -> Vec<&String> {
    files.iter().filter(|(path, text)| read(path).as_ref() != Some(text)).map(|(path, _)| path).collect()
}

#[test]
fn the_generated_files_agree_with_the_definition() {
    let files = generate(jmhmin::definition());
    if std::env::var("UPDATE_GENERATED").is_ok_and(|value| value == "1") {
        outdated(&files).into_iter().for_each(|path| fs::write(in_repository(path), &files[path]).unwrap());
        obsolete(&files).iter().for_each(|path| fs::remove_file(in_repository(path)).unwrap());
    }
    let (outdated, obsolete) = (outdated(&files), obsolete(&files));
    assert!(
        outdated.is_empty() && obsolete.is_empty(),
        "The definition of the command line has changed. Run `{UPDATE}`.\nOutdated: {outdated:#?}\nObsolete: {obsolete:#?}"
    );
}

#[test]
fn a_new_flag_reaches_both_plugins_and_the_reference() {
    let flag = Arg::new("max-depth").long("max-depth").value_name("N").help("How deep to look");
    let files = generate(jmhmin::definition().mut_subcommand("metrics", |command| command.arg(flag)));
    let expected = [
        (format!("{}/MetricsMojo.java", maven::FOLDER), "Integer maxDepth;"),
        (format!("{}/MetricsTask.java", gradle::FOLDER), "Property<Integer> getMaxDepth();"),
        (format!("{}/JmhminExtension.java", gradle::FOLDER), "Property<Integer> getMaxDepth();"),
        (reference::PAGE.into(), "| `--max-depth N` | metrics | `maxDepth` | How deep to look. |"),
    ];
    for (path, text) in expected {
        assert!(files[&path].contains(text), "{path} lacks `{text}`");
        assert!(outdated(&files).contains(&&path), "{path}");
    }
}

#[test]
fn a_new_command_gets_a_goal_and_a_task() {
    let command = clap::Command::new("sum-up").about("Sum up a file").arg(Arg::new("input").required(true));
    let files = generate(jmhmin::definition().subcommand(command));
    let goal = &files[&format!("{}/SumUpMojo.java", maven::FOLDER)];
    assert!(goal.contains("@Mojo(name = \"sum-up\"") && goal.contains("line.positional(given(\"input\", this.input))"));
    assert!(!goal.contains("@Execute"), "it takes no project, so nothing is to be compiled");
    assert!(files[&format!("{}/SumUpTask.java", gradle::FOLDER)].contains("extends CommandTask"));
    assert!(files[&format!("{}/Tasks.java", gradle::FOLDER)].contains("\"jmhSumUp\", SumUpTask.class"));
}

#[test]
#[should_panic(expected = "The setting `count` has two types")]
fn one_name_for_settings_of_two_types_is_refused() {
    let switch = Arg::new("count").long("count").action(clap::ArgAction::SetTrue);
    generate(jmhmin::definition().mut_subcommand("merge", |command| command.arg(switch)));
}

#[test]
fn both_plugins_have_the_version_of_the_binary() {
    let version = env!("CARGO_PKG_VERSION");
    let pom = format!("<artifactId>jmhmin-maven-plugin</artifactId>\n  <version>{version}</version>");
    assert!(read("maven-plugin/pom.xml").unwrap().contains(&pom));
    assert!(read("gradle-plugin/build.gradle").unwrap().contains(&format!("\nversion = '{version}'")));
    let shared = read("runtime/src/main/java/dev/jmhmin/model/BinarySearch.java").unwrap();
    assert!(shared.contains(&format!("VERSION = \"{version}\"")));
}
