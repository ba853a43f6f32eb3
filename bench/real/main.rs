//! Measures `jmhmin check` on real regressions. Each is a public project's own performance fix, undone on a recent
//! release by putting back methods of an older one. Results are kept, so a run can be resumed.
//!
//! `cargo bench --bench real -- [--prepare DIR] [NAME]...`

#[path = "../common/mod.rs"]
mod common;

mod case;
mod java_file;
mod outcome;
mod project;
mod release;
mod table;

use anyhow::{Context, Result, ensure};
use case::Case;
use clap::Parser;
use common::files::{work_folder, write};
use outcome::Checker;
use project::Project;
use std::path::{Path, PathBuf};

/// Measures `jmhmin check` on real regressions. The variable JMHMIN names another binary than the one built here.
#[derive(Parser)]
#[command(no_binary_name = true, bin_name = "cargo bench --bench real --")]
struct Arguments {
    /// Only write the projects and a patch for each case into this folder, and do not run jmhmin
    #[arg(long, value_name = "DIR")]
    prepare: Option<PathBuf>,
    /// Take only the cases with these names
    names: Vec<String>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse_from(common::arguments());
    let all = case::read_all()?;
    for name in &arguments.names {
        ensure!(all.iter().any(|case| case.name == *name), "bench/real/cases.toml has no case named {name}");
    }
    let is_chosen = |case: &&Case| arguments.names.is_empty() || arguments.names.contains(&case.name);
    let chosen: Vec<_> = all.iter().filter(is_chosen).collect();
    match &arguments.prepare {
        Some(folder) => prepare(&chosen, &all, folder),
        None => measure(&chosen, &all),
    }
}

/// Writes each project with its base checked out, and for each case a patch and a file that describes it.
fn prepare(chosen: &[&Case], all: &[Case], folder: &Path) -> Result<()> {
    for case in chosen {
        let project = Project::open(case, all, folder)?;
        let patch = project.with_regression(case, Project::patch).with_context(|| format!("in {}", case.name))?;
        let meta = format!("project={}\nexpect=1\nmethods={}\n", project.subject.name, case.method_ids().join(" "));
        let case_folder = folder.join("cases").join(&case.name);
        write(&case_folder.join("change.patch"), &patch)?;
        write(&case_folder.join("meta"), meta.as_bytes())?;
        println!("{}", case_folder.display());
    }
    Ok(())
}

/// Checks each case, and prints its row as soon as it is known.
fn measure(chosen: &[&Case], all: &[Case]) -> Result<()> {
    let work = work_folder("real")?;
    let checker = Checker::new(work.join("results"))?;
    let mut results = Vec::new();
    table::print_header();
    for &case in chosen {
        let outcome = Project::open(case, all, &work)?
            .with_regression(case, |project| checker.check(case, project))
            .with_context(|| format!("in {}", case.name))?;
        table::print_row(case, &outcome);
        results.push((case, outcome));
    }
    table::print_totals(&results);
    Ok(())
}
