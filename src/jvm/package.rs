//! Writes each module's generated sources, and compiles them into its `benchmarks.jar`.

use crate::jvm::classes::{ClassIndex, SymbolNumber};
use crate::jvm::codegen::generated::{self, GeneratedFiles, GeneratedSources, HAND_WRITTEN_LIST, PickSource};
use crate::jvm::embedded::SourceSet;
use crate::jvm::jar;
use crate::jvm::jmh::{self, Launch};
use crate::jvm::project::{Module, Project};
use crate::settings::{OutputFolder, SuiteFiles};
use crate::system::{errors, files, progress};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const MAIN: &str = "org.openjdk.jmh.Main";

/// Gives the files of a module's selected suite.
pub fn files_of(out: &OutputFolder, project: &Project, module: &Module) -> SuiteFiles {
    out.suite((project.modules.len() > 1).then_some(&module.name))
}

/// Replaces the selected suite with these picks.
pub fn replace(out: &OutputFolder, project: &Project, index: &ClassIndex, picks: &[PickSource]) -> Result<()> {
    let sources = generated::by_module(project, picks);
    let modules: Vec<_> = project.modules.iter().filter(|module| sources.contains_key(&module.name)).collect();
    let folders: Vec<_> = modules.iter().map(|module| files_of(out, project, module).folder).collect();
    remove_suites_except(out, &folders)?;
    for module in modules {
        sources[&module.name].write(&files_of(out, project, module).sources, module)?;
        refresh(out, project, index, module)?;
    }
    Ok(())
}

/// Writes a module's picks into a folder, as a jar for each version of the module. All have the last version's tests.
pub fn package_for_versions(
    out: &OutputFolder,
    folder: &Path,
    picks: &GeneratedFiles,
    versions: &[(&Module, &Path)],
) -> Result<()> {
    let (last, scratch) = (versions[versions.len() - 1].0, out.scratch()?);
    let sources = SuiteFiles::in_folder(folder.into()).sources;
    picks.write(&sources, last)?;
    let classes = scratch.path().join("classes");
    compile(out, last, files::under(&sources).collect(), &classes)?;
    let write = |(module, jar): &(&Module, &Path)| {
        jar::write_runnable(jar, MAIN, &module.benchmark_classpath(), Some(&classes))
    };
    versions.iter().try_for_each(write)
}

/// Writes the picks into a folder, and leaves the selection alone. Gives how to start those of each module.
pub fn package_in_folder(
    out: &OutputFolder,
    project: &Project,
    folder: &Path,
    sources: &GeneratedSources,
) -> Result<BTreeMap<String, Launch>> {
    let launch = |(name, picks): (&String, &GeneratedFiles)| {
        let (module, folder) = (&project.modules[project.module_named(name)?], folder.join(name));
        let jar = SuiteFiles::in_folder(folder.clone()).jar;
        progress::say(format!("Compiling the benchmarks of {name}"));
        package_for_versions(out, &folder, picks, &[(module, &jar)])?;
        Ok((name.clone(), Launch::new(module.clone(), jar)))
    };
    sources.iter().map(launch).collect()
}

fn remove_suites_except(out: &OutputFolder, kept: &[PathBuf]) -> Result<()> {
    for folder in files::children(&out.module_suites()).iter().filter(|folder| !kept.contains(folder)) {
        files::remove(folder)?;
    }
    let SuiteFiles { folder, jar, sources, checksum } = out.suite(None);
    if !kept.contains(&folder) {
        [jar, sources, checksum].iter().try_for_each(|path| files::remove(path))?;
    }
    Ok(())
}

/// Builds the module's jar from its generated sources, unless it is up to date.
pub fn refresh(out: &OutputFolder, project: &Project, index: &ClassIndex, module: &Module) -> Result<()> {
    let suite = files_of(out, project, module);
    let sources: Vec<_> = files::under(&suite.sources).collect();
    let texts: Vec<_> = sources.iter().map(|source| files::read(source)).collect::<Result<_>>()?;
    let classpath = module.benchmark_classpath();
    let tests = index.checksum(index.first_test_class as SymbolNumber..index.symbols.len() as SymbolNumber);
    let current_checksum =
        files::checksum((texts, &classpath, tests, module.jdk.checksum(), SourceSet::Support.checksum())).to_string();
    if files::read_text(&suite.checksum).is_ok_and(|text| text == current_checksum) && jar::is_intact(&suite.jar) {
        return Ok(());
    }
    progress::say(format!("Compiling {}", files::relative(&suite.jar, &project.root)));
    let scratch = out.scratch()?;
    let classes = scratch.path().join("classes");
    compile(out, module, sources, &classes)?;
    files::remove(&suite.checksum)?;
    jar::write_runnable(&suite.jar, MAIN, &classpath, Some(&classes))?;
    files::write(&suite.checksum, current_checksum)
}

fn compile(out: &OutputFolder, module: &Module, mut sources: Vec<PathBuf>, into: &Path) -> Result<()> {
    let listed = sources.extract_if(.., |file| file.ends_with(HAND_WRITTEN_LIST)).map(|file| files::read_text(&file));
    let classes: Vec<_> = listed.collect::<Result<String>>()?.lines().map(String::from).collect();
    let output = jmh::generate(out, module, &sources, &classes, into)?;
    if output.succeeded {
        return Ok(());
    }
    Err(errors::failed(
        format!("the benchmarks of {} do not compile:{}", module.name, output.excerpt("error")),
        "If the tests have changed since they were selected, run `jmhmin select` again.",
    ))
}
