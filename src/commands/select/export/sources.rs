//! Turns a module's generated sources into exported ones, with readable names and no path of this machine.

use super::build_files::ModuleBuild;
use super::{ExportedFiles, path_from};
use crate::jvm::classes::ClassIndex;
use crate::jvm::codegen::body::escape;
use crate::jvm::codegen::generated::{self, GeneratedFiles};
use crate::jvm::project::Project;
use crate::jvm::{embedded, package};
use crate::settings::OutputFolder;
use crate::system::{progress, secrets};
use anyhow::Result;
use regex::{Captures, Regex};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

const SOURCE_FOLDER: &str = "src/main/java";

/// Gives the benchmarks with the support classes that they use. New classes are added to the names.
pub fn for_module(
    out: &OutputFolder,
    project: &Project,
    index: &ClassIndex,
    build: &ModuleBuild,
    names: &mut BTreeMap<String, String>,
) -> Result<ExportedFiles> {
    let files = GeneratedFiles::read(&package::files_of(out, project, build.module).sources)?;
    let root = (escape(&project.root.to_string_lossy()), path_from(&build.module.working_folder, &project.root)?);
    let arguments = portable_arguments(project, build)?;
    let classes: Vec<_> =
        files.with_jvm_args(&arguments).filter_map(|(path, text)| Some((path.strip_suffix(".java")?, text))).collect();
    let mut taken: HashSet<_> =
        index.symbols[index.method_count..].iter().map(|class| class.name.to_lowercase()).collect();
    taken.extend(names.iter().map(|(class, name)| in_package_of(class, name).to_lowercase()));
    let mut renamed = HashMap::new();
    for (path, text) in &classes {
        let class = path.replace('/', ".");
        let name =
            names.entry(class.clone()).or_insert_with(|| free_name(&class, &readable_name(&class, text), &mut taken));
        renamed.insert(simple_name(&class).to_owned(), name.clone());
    }
    let generated_name = Regex::new(r"\b\w+_[0-9a-f]{8}\b")?;
    let rename = |text: &str| {
        let exported = |found: &Captures| renamed.get(&found[0]).cloned().unwrap_or_else(|| found[0].to_owned());
        generated_name.replace_all(text, exported).into_owned()
    };
    // A test's argument may be a path in the project, and is then a literal in the source.
    let without_root = |text: String| {
        ["/", "\\\\", "\""]
            .iter()
            .fold(text, |text, end| text.replace(&format!("\"{}{end}", root.0), &format!("\"{}{end}", escape(&root.1))))
    };
    let mut all: ExportedFiles =
        classes.iter().map(|(path, text)| (format!("{}.java", rename(path)), without_root(rename(text)))).collect();
    add_support_classes(&mut all);
    Ok(all.into_iter().map(|(path, text)| (format!("{SOURCE_FOLDER}/{path}"), text)).collect())
}

fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

fn in_package_of(class: &str, name: &str) -> String {
    format!("{}{name}", &class[..class.len() - simple_name(class).len()])
}

/// Names a class after its test, as in `CalcTestSumsBenchmark`. A bundle is named after its first test's class.
fn readable_name(class: &str, text: &str) -> String {
    let without_hash = simple_name(class).rsplit_once('_').map_or("", |(name, _)| name);
    let methods = text.lines().filter_map(|line| line.strip_prefix("  public void ")?.split('(').next());
    let fixtures = ["beforeTrial", "beforeIteration", "beforeCall"];
    let method = methods.into_iter().find(|method| !fixtures.contains(method)).unwrap_or_default();
    match method.split_at_checked(1) {
        _ if text.contains(" member0;") => without_hash.to_owned(),
        Some((first, rest)) => format!(
            "{without_hash}{}{rest}{}",
            first.to_uppercase(),
            if text.contains("@Benchmark") { "Benchmark" } else { "Call" }
        ),
        None => without_hash.to_owned(),
    }
}

/// Numbers a name until no other class has it, even on a file system that ignores case.
fn free_name(class: &str, name: &str, taken: &mut HashSet<String>) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}{number}")));
    names.find(|name| taken.insert(in_package_of(class, name).to_lowercase())).unwrap_or_default()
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
        paths.iter().for_each(|(path, relative)| *argument = argument.replace(&*path.to_string_lossy(), relative));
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
