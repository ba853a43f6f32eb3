//! `benchmarks.jar` and the generated sources beside it, for each module.

use super::source::Source;
use crate::classes::{Index, Number, top_level};
use crate::java::{embedded, jar, jmh};
use crate::project::{Module, Project};
use crate::run::Launch;
use crate::trace::Test;
use crate::workspace::Workspace;
use crate::{fault, files, progress};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const JAR: &str = "benchmarks.jar";
pub const MAIN: &str = "org.openjdk.jmh.Main";
const SOURCES: &str = "generated";
/// Among the sources: the top-level classes of the hand-written picks.
const HAND_WRITTEN: &str = "hand-written.txt";
/// A checksum of all that the jar was made from.
const MADE_FROM: &str = "benchmarks.checksum";

/// A pick's first test with the generated source, or a hand-written benchmark.
pub type Part<'a> = (&'a Test, Option<Source>);

fn folder(workspace: &Workspace, project: &Project, module: &Module) -> PathBuf {
    if project.modules.len() > 1 { workspace.out.join("modules").join(&module.name) } else { workspace.out.clone() }
}

pub fn jar_of(workspace: &Workspace, project: &Project, module: &Module) -> PathBuf {
    folder(workspace, project, module).join(JAR)
}

pub fn sources_of(jar: &Path) -> PathBuf {
    jar.with_file_name(SOURCES)
}

/// Replaces the suite.
pub fn replace(workspace: &Workspace, project: &Project, index: &Index, picks: &[Part]) -> Result<()> {
    let used = |number: usize| picks.iter().any(|(test, _)| test.module == number);
    let modules: Vec<_> = project.modules.iter().enumerate().filter(|(number, _)| used(*number)).collect();
    let folders: Vec<_> = modules.iter().map(|(_, module)| folder(workspace, project, module)).collect();
    remove_all_but(workspace, &folders)?;
    for ((number, module), folder) in modules.into_iter().zip(folders) {
        write_sources(&folder, &picks.iter().filter(|(test, _)| test.module == number).collect::<Vec<_>>())?;
        refresh(workspace, project, index, module)?;
    }
    Ok(())
}

/// Writes a module's picks into a folder, as a jar for each version of the module. All have the last one's tests.
pub fn for_versions(
    workspace: &Workspace,
    folder: &Path,
    picks: &[&Part],
    versions: &[(&Module, &Path)],
) -> Result<()> {
    write_sources(folder, picks)?;
    let scratch = workspace.scratch()?;
    let classes = scratch.path().join("classes");
    compile(workspace, versions[versions.len() - 1].0, files::under(&folder.join(SOURCES)).collect(), &classes)?;
    let write = |(module, jar): &(&Module, &Path)| {
        jar::write_runnable(jar, MAIN, &module.benchmark_classpath(), Some(&classes))
    };
    versions.iter().try_for_each(write)
}

/// Writes the picks into a folder, and leaves the selection alone. Gives how to start those of each module.
pub fn apart(
    workspace: &Workspace,
    project: &Project,
    folder: &Path,
    picks: &[Part],
) -> Result<BTreeMap<usize, Launch>> {
    progress::say(format!("Compiling {}", progress::counted(picks.len(), "benchmark")));
    let launch = |number: usize| {
        let (module, folder) = (&project.modules[number], folder.join(&project.modules[number].name));
        let (own, jar): (Vec<_>, _) =
            (picks.iter().filter(|(test, _)| test.module == number).collect(), folder.join(JAR));
        for_versions(workspace, &folder, &own, &[(module, &jar)])?;
        Ok((number, Launch { module: module.clone(), jar, jvm_args: Vec::new() }))
    };
    picks.iter().map(|(test, _)| test.module).collect::<BTreeSet<_>>().into_iter().map(launch).collect()
}

fn write_sources(folder: &Path, picks: &[&Part]) -> Result<()> {
    files::remove(&folder.join(SOURCES))?;
    // First, since a test that is also a pick by itself needs its class with JMH's annotations.
    for member in picks.iter().flat_map(|(_, source)| source).flat_map(|source| &source.members) {
        member.write_in(&folder.join(SOURCES))?;
    }
    let mut classes = BTreeSet::new();
    for (test, source) in picks {
        match source {
            Some(source) => drop(source.write_in(&folder.join(SOURCES))?),
            None => classes.extend([format!("{}\n", top_level(&test.id))]),
        }
    }
    if classes.is_empty() {
        return Ok(());
    }
    files::write(&folder.join(SOURCES).join(HAND_WRITTEN), classes.into_iter().collect::<String>())
}

fn remove_all_but(workspace: &Workspace, kept: &[PathBuf]) -> Result<()> {
    for folder in files::children(&workspace.out.join("modules")).iter().filter(|folder| !kept.contains(folder)) {
        files::remove(folder)?;
    }
    if !kept.contains(&workspace.out) {
        [JAR, SOURCES, MADE_FROM].iter().try_for_each(|name| files::remove(&workspace.out.join(name)))?;
    }
    Ok(())
}

/// Builds the module's jar from its generated sources, unless it is up to date.
pub fn refresh(workspace: &Workspace, project: &Project, index: &Index, module: &Module) -> Result<()> {
    let folder = folder(workspace, project, module);
    let sources: Vec<_> = files::under(&folder.join(SOURCES)).collect();
    let texts: Vec<_> = sources.iter().map(|source| files::read(source)).collect::<Result<_>>()?;
    let classpath = module.benchmark_classpath();
    let tests = index.checksum(index.first_test_class as Number..index.symbols.len() as Number);
    let made_from = files::checksum((texts, &classpath, tests, module.jdk.stamp(), embedded::checksum())).to_string();
    if files::read_text(&folder.join(MADE_FROM)).is_ok_and(|text| text == made_from)
        && jar::is_intact(&folder.join(JAR))
    {
        return Ok(());
    }
    progress::say(format!("Compiling {}", files::relative(&folder.join(JAR), &workspace.root)));
    let scratch = workspace.scratch()?;
    let classes = scratch.path().join("classes");
    compile(workspace, module, sources, &classes)?;
    files::remove(&folder.join(MADE_FROM))?;
    jar::write_runnable(&folder.join(JAR), MAIN, &classpath, Some(&classes))?;
    files::write(&folder.join(MADE_FROM), made_from)
}

fn compile(workspace: &Workspace, module: &Module, mut sources: Vec<PathBuf>, into: &Path) -> Result<()> {
    let listed = sources.extract_if(.., |file| file.ends_with(HAND_WRITTEN)).map(|file| files::read_text(&file));
    let classes: Vec<_> = listed.collect::<Result<String>>()?.lines().map(String::from).collect();
    let output = jmh::generate(workspace, module, &sources, &classes, into)?;
    if output.succeeded {
        return Ok(());
    }
    Err(fault::failed(
        format!("the benchmarks of {} do not compile:{}", module.name, output.excerpt("error")),
        "If the tests have changed since they were selected, run `jmhmin select` again.",
    ))
}
