//! Turns a module's generated sources into exported ones, with readable names and no path of this machine.

use super::build_files::ModuleBuild;
use super::names::ClassNames;
use super::{ExportedFiles, path_from};
use crate::jvm::codegen::body::escape;
use crate::jvm::codegen::generated::{self, GeneratedFiles};
use crate::jvm::project::Project;
use crate::jvm::{embedded, package};
use crate::settings::OutputFolder;
use crate::system::{progress, secrets};
use anyhow::Result;
use regex::{Captures, Regex};
use std::path::Path;

const SOURCE_FOLDER: &str = "src/main/java";

/// Gives the module's benchmarks with the support classes that they use. `renamed` has the exported name of each class.
pub fn for_module(
    out: &OutputFolder,
    project: &Project,
    build: &ModuleBuild,
    renamed: &ClassNames,
) -> Result<ExportedFiles> {
    let files = GeneratedFiles::read(&package::files_of(out, project, build.module).sources)?;
    let generated_name = Regex::new(r"\b\w+_[0-9a-f]{8}\b")?;
    let rename = |text: &str| {
        let exported = |found: &Captures| renamed.get(&found[0]).cloned().unwrap_or_else(|| found[0].to_owned());
        generated_name.replace_all(text, exported).into_owned()
    };
    let (root, relative) = (project.root.to_string_lossy(), path_from(&build.module.working_folder, &project.root)?);
    let (arguments, mut all) = (portable_arguments(project, build)?, ExportedFiles::new());
    for (path, text) in files.with_jvm_args(&arguments).filter(|(path, _)| path.ends_with(".java")) {
        // A test's argument may be a path in the project, and is then a literal in the source.
        let text = replace_path(&rename(&text), &format!("\"{}", escape(&root)), &format!("\"{}", escape(&relative)));
        all.insert(rename(path), text);
    }
    add_support_classes(&mut all);
    Ok(all.into_iter().map(|(path, text)| (format!("{SOURCE_FOLDER}/{path}"), text)).collect())
}

/// Replaces a path wherever it stands whole, or as the folder of a longer one.
fn replace_path(text: &str, path: &str, replacement: &str) -> String {
    let mut parts = text.split(path);
    let first = parts.next().unwrap_or_default().to_owned();
    let ends_the_path = |rest: &str| rest.is_empty() || rest.starts_with(['/', '\\', '"', ':', ';', ',', '=']);
    parts.fold(first, |text, rest| text + if ends_the_path(rest) { replacement } else { path } + rest)
}

/// Gives the forks' JVM arguments with paths that lead from the working folder. It warns of any that has another path.
fn portable_arguments(project: &Project, build: &ModuleBuild) -> Result<Vec<String>> {
    let from_working_folder = |path: &Path| path_from(&build.module.working_folder, path);
    let mut paths = Vec::new();
    for (jar, library) in &build.libraries {
        paths.push((jar, from_working_folder(&build.folder.join("target/lib").join(library.file_name()))?));
    }
    paths.push((&project.root, from_working_folder(&project.root)?));
    let mut arguments = generated::fork_args(build.module);
    for argument in &mut arguments {
        paths.iter().for_each(|(path, relative)| *argument = replace_path(argument, &path.to_string_lossy(), relative));
    }
    // A value such as /api/v1 is no folder of this machine.
    let path = Regex::new(r"(?:^|[=:;,])((?:/|[A-Za-z]:\\)[^/\\=:;,]+[/\\][^/\\=:;,]+)")?;
    let has_path = |argument: &mut String| path.captures_iter(argument).any(|found| Path::new(&found[1]).exists());
    for argument in Vec::from_iter(arguments.extract_if(.., has_path)) {
        let argument = secrets::masked(&argument);
        progress::warn(format!(
            "the export leaves out {argument}, whose path holds only on this machine. If the tests need it, pass it to `java`."
        ));
    }
    Ok(arguments)
}

/// Adds the support classes that the sources use, directly or through others. The rest may need other libraries.
fn add_support_classes(sources: &mut ExportedFiles) {
    let support = embedded::packages(&["support"]).into_iter();
    let mut unused: Vec<_> = support.map(|(path, text)| (path, String::from_utf8_lossy(text).into_owned())).collect();
    let words = |text: &str| Vec::from_iter(text.split(|c: char| !c.is_alphanumeric()).map(String::from));
    let qualified = sources.values().flat_map(|text| text.split("dev.jmhmin.support.").skip(1));
    let mut wanted: Vec<_> = qualified.filter_map(|rest| rest.split([';', '.']).next()).map(String::from).collect();
    while let Some(class) = wanted.pop() {
        for (path, text) in unused.extract_if(.., |(path, _)| path.ends_with(&format!("/{class}.java"))) {
            wanted.extend(words(&text));
            sources.insert(path, text);
        }
    }
}

#[test]
fn a_path_is_not_replaced_inside_the_name_of_another() {
    assert_eq!(replace_path("-Da=/p/app/x:/p/app2:/p/app", "/p/app", ".."), "-Da=../x:/p/app2:..");
}
