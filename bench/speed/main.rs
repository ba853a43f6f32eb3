//! Measures how long `check` and `select` take beside a project's own tests, and how that grows with the project.
//!
//! `cargo bench --bench speed -- example | scale | first-check REPOSITORY BASE HEAD`

#[path = "../common/mod.rs"]
mod common;

mod made_up_project;

use anyhow::Result;
use clap::Parser;
use common::monitor::{self, MonitoredRun};
use common::subject::Subject;
use common::timing::timed;
use made_up_project::MadeUpProject;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Measures jmhmin's speed. The variable JMHMIN names another binary than the one built here.
#[derive(Parser)]
#[command(no_binary_name = true, bin_name = "cargo bench --bench speed --")]
enum Step {
    /// Time a first selection on the example, once jmhmin's own jars are cached
    Example,
    /// Time both commands on a made-up project, and with ten times its tests or its changed methods
    Scale,
    /// Time the tests of a Maven project, and a check with an empty cache. Both start from a clean clone
    FirstCheck { repository: PathBuf, base: String, head: String },
}

fn main() -> Result<()> {
    let work = tempfile::tempdir()?;
    match Step::parse_from(common::arguments()) {
        Step::Example => example(work.path()),
        Step::Scale => scale(work.path()),
        Step::FirstCheck { repository, base, head } => first_check(work.path(), &repository, [&base, &head]),
    }
}

/// Runs jmhmin in a clean project, with the cache in this folder.
fn run_clean(subject: &Subject, cache: &Path, arguments: &str) -> Result<MonitoredRun> {
    subject.clean()?;
    monitor::run(subject.command(arguments).env("JMHMIN_CACHE", cache))
}

fn example(work: &Path) -> Result<()> {
    let (subject, cache) = (Subject::prepare("examples/textkit", work)?, work.join("cache"));
    run_clean(&subject, &cache, "select")?;
    subject.clean()?;
    let own = subject.own_tests(true)?;
    let select = run_clean(&subject, &cache, "select")?.seconds;
    println!("select took {select:.1} s, which is {:.2} times the {own:.1} s of the example's tests.", select / own);
    Ok(())
}

fn scale(work: &Path) -> Result<()> {
    let [small, large] = [1000, 10_000].map(|tests| MadeUpProject::commit(&work.join(tests.to_string()), tests));
    let (small, large, cache) = (small?, large?, work.join("cache"));
    let run = |project: &MadeUpProject, arguments: &str| {
        // Each check builds its own base.
        std::fs::remove_dir_all(cache.join("bases")).ok();
        run_clean(&project.subject, &cache, arguments)
    };
    let check_shared_method = |project: &MadeUpProject| {
        project.edit_shared_method(true)?;
        let checked = run(project, "check --base main");
        project.edit_shared_method(false).and(checked)
    };
    let check_methods = |edited: usize| small.edit_methods(edited).and_then(|()| run(&small, "check --base main"));
    // These compile jmhmin's own jars.
    check_shared_method(&small)?;
    let rows = [
        ("select, with 1,000 and 10,000 tests", [run(&small, "select")?, run(&large, "select")?]),
        ("check, with 1,000 and 10,000 affected tests", [check_shared_method(&small)?, check_shared_method(&large)?]),
        ("check, with 20 and 200 changed methods", [check_methods(20)?, check_methods(200)?]),
    ];
    for (title, [less, more]) in rows {
        let (ratio, mib) = (more.seconds / less.seconds, more.peak_mib.map_or("unknown".into(), |mib| mib.to_string()));
        println!("{title}: {:.0} and {:.0} s, {ratio:.1} times as long, {mib} MiB", less.seconds, more.seconds);
    }
    Ok(())
}

fn first_check(work: &Path, repository: &Path, revisions: [&str; 2]) -> Result<()> {
    let source = Subject { name: String::new(), root: repository.into() };
    let [base, head] = revisions.map(|name| anyhow::Ok(String::from_utf8(source.git(&format!("rev-parse {name}"))?)?));
    let subject = Subject { name: String::new(), root: work.join("clone") };
    timed(Command::new("git").arg("clone").args([repository, &subject.root]))?;
    subject.git(&format!("checkout {}", head?.trim()))?;
    // This does the downloads.
    subject.jmhmin("project")?;
    subject.own_tests(false)?;
    subject.clean()?;
    let own = subject.own_tests(true)?;
    let check = run_clean(&subject, &work.join("cache"), &format!("check --base {}", base?.trim()))?;
    let (seconds, summary) = (check.seconds, &check.json["summary"]);
    println!("check took {seconds:.0} s, which is {:.2} times the {own:.0} s of the tests: {summary}", seconds / own);
    Ok(())
}
