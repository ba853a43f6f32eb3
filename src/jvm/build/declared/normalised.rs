//! Describes and compiles normalised projects. They are built as their `build.xml` does it, but in the output folder.

use super::compile::{ModuleCompiler, java_files};
use crate::domain::ids::split_member;
use crate::jvm::build::model;
use crate::jvm::build::workspace::Workspace;
use crate::jvm::jdk::Jdk;
use crate::jvm::layout::{self, LayoutProperties};
use crate::jvm::project::{BuildFilter, JavacSettings, Module, Project, ToolJars};
use crate::system::{errors, files};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const CLASS_PATH_KEYS: [&str; 4] = ["compile.path", "test.compile.path", "test.path", "benchmark.path"];

pub fn describe(workspace: &Workspace) -> Result<Project> {
    let mut project = read(workspace)?;
    for module in &mut project.modules {
        module.jdk = Jdk::find(workspace.build.jdk.as_deref())?;
        let work = work_folder(workspace, &module.name);
        files::remove(&work)?;
        files::copy_all(&module.folder.join("files"), &work)?;
        files::make_folder(&module.working_folder)?;
        let temporary = module.jvm_args.iter().filter_map(|argument| argument.strip_prefix("-Djava.io.tmpdir="));
        temporary.map(Path::new).filter(|folder| folder.starts_with(&work)).try_for_each(files::make_folder)?;
    }
    let mut started = BTreeSet::new();
    for folder in project.modules.iter().flat_map(|module| module.classes.iter().chain(&module.test_classes)) {
        compile(workspace, &project, folder, &mut started)?;
    }
    for module in &mut project.modules {
        let (needs, arguments) = (module.benchmark_needs.clone(), module.test_javac.options.clone());
        // The options already name the release, and javac must not get it twice.
        let release = module.release.take();
        ModuleCompiler { workspace, arguments: &arguments, gaps: &[] }.compile_benchmarks(module)?;
        module.release = release;
        module.benchmark_needs = module.benchmark_classes.iter().cloned().chain(needs).collect();
        module.benchmark_needs.push(module.folder.join("bench"));
    }
    Ok(project)
}

/// Gives the modules' folders and filters. Nothing is compiled, so no module has classes.
pub fn outline(workspace: &Workspace) -> Result<Project> {
    let project = read(workspace)?;
    let without_classes = |module| Module { classes: Vec::new(), test_classes: Vec::new(), ..module };
    Ok(Project { modules: project.modules.into_iter().map(without_classes).collect(), ..project })
}

/// Reads each project as a module. A sibling that is only a dependency becomes a module whose tests are left out.
fn read(workspace: &Workspace) -> Result<Project> {
    let mut folders = layout::find_projects(&workspace.root);
    let mut project = Project {
        format: model::FORMAT,
        tool: "normalised".into(),
        root: workspace.root.clone(),
        ..Default::default()
    };
    let own = folders.len();
    while let Some(folder) = folders.get(project.modules.len()).cloned() {
        let properties = LayoutProperties::read(&folder)?;
        for entry in CLASS_PATH_KEYS.iter().flat_map(|key| properties.path(key)) {
            let sibling = split_sibling_entry(&entry).map(|(name, _)| folder.with_file_name(name));
            folders.extend(sibling.filter(|sibling| !folders.contains(sibling)));
        }
        let mut module = read_module(workspace, &properties)?;
        if project.modules.len() >= own {
            (module.filter.excludes, module.benchmark_sources) = (vec!["**".into()], Vec::new());
        }
        project.build_files.push(folder.join(layout::PROPERTIES_FILE));
        project.modules.push(module);
    }
    Ok(project)
}

/// Gives the folder that takes the place of Ant's copy of `files`.
fn work_folder(workspace: &Workspace, name: &str) -> PathBuf {
    workspace.out.compiled_classes(name).join("files")
}

/// Splits a class path entry that leads into a sibling project. Gives the sibling's name, and the folder below its copy
/// of `files`.
fn split_sibling_entry(entry: &str) -> Option<(&str, &str)> {
    entry.strip_prefix("../")?.split_once(&format!("/{}/", layout::WORK_FOLDER))
}

fn read_module(workspace: &Workspace, properties: &LayoutProperties) -> Result<Module> {
    let (folder, name) = (&properties.folder, files::file_name(&properties.folder));
    let own = work_folder(workspace, &name);
    let path = |key: &str| {
        let locate = |entry: String| match split_sibling_entry(&entry) {
            Some((name, below)) => Ok(work_folder(workspace, name).join(below)),
            None if folder.join(&entry).exists() => Ok(folder.join(entry)),
            None => Err(errors::wrong_input(
                format!("{} is missing, or is a link that leads nowhere", folder.join(entry).display()),
                "Move a project together with the _jars folder beside it, or normalise it with --copy.",
            )),
        };
        properties.path(key).into_iter().map(locate).collect::<Result<Vec<_>>>()
    };
    let inside = |key: &str| files::with_native_separators(&own.join(properties.text(key)));
    let (classes, test_classes) = (vec![inside("classes.dir")], vec![inside("test.classes.dir")]);
    let list = |key: &str| properties.list(key, &own);
    let options = |key: &str| shlex::split(&properties.text(key)).unwrap_or_default();
    let regexes = |key: &str| list(key).into_iter().map(|regex| format!("%regex[{regex}]"));
    let without = list("test.without").into_iter().filter_map(|id| {
        let (class, Some(method)) = split_member(&id) else { return None };
        Some(format!("%regex[{}\\.class#{}]", regex::escape(&class.replace('.', "/")), regex::escape(method)))
    });
    let (compile_path, test_path) = (path("compile.path")?, path("test.path")?);
    let (variables, more_args) = (list("test.environment"), std::env::var(layout::MORE_JVM_ARGS).unwrap_or_default());
    Ok(Module {
        folder: folder.clone(),
        build_folder: workspace.out.root().into(),
        sources: vec![folder.join("src")],
        test_sources: vec![folder.join("test")],
        benchmark_sources: vec![folder.join("bench")],
        resources: ["resources", "test-resources", "files"].map(|name| folder.join(name)).into(),
        benchmark_needs: path("benchmark.path")?,
        test_only: test_path.iter().filter(|entry| !compile_path.contains(entry)).cloned().collect(),
        classpath: [&test_classes[..], &classes, &test_path].concat(),
        encoding: Some(properties.text("encoding")).filter(|name| !name.is_empty()),
        release: Some(properties.text("release")).filter(|release| !release.is_empty()),
        main_javac: JavacSettings { options: options("javac.options"), classpath: compile_path },
        test_javac: JavacSettings {
            options: options("test.javac.options"),
            classpath: [classes.clone(), path("test.compile.path")?].concat(),
        },
        working_folder: inside("working.dir"),
        jvm_args: list("test.jvm.arg").into_iter().chain(more_args.lines().map(String::from)).collect(),
        environment: variables
            .iter()
            .filter_map(|one| one.split_once('='))
            .map(|(k, v)| (k.into(), v.into()))
            .collect(),
        filter: BuildFilter {
            includes: regexes("test.include").collect(),
            excludes: regexes("test.exclude").chain(without).collect(),
            include_tags: list("test.tag"),
            exclude_tags: list("test.not.tag"),
            ..Default::default()
        },
        tools: ToolJars { asm: path("asm.path")?, jmh: path("jmh.path")?, junit: Vec::new() },
        name,
        classes,
        test_classes,
        ..Default::default()
    })
}

/// Compiles the classes that belong in `folder`, after those on their class path. A folder that belongs to no module is
/// left alone.
fn compile(workspace: &Workspace, project: &Project, folder: &PathBuf, started: &mut BTreeSet<PathBuf>) -> Result<()> {
    let makes = |module: &&Module| module.classes.contains(folder) || module.test_classes.contains(folder);
    let Some(module) = project.modules.iter().find(makes).filter(|_| started.insert(folder.clone())) else {
        return Ok(());
    };
    let (part, sources, resources, javac) = match module.classes.contains(folder) {
        true => ("main", &module.sources, "resources", &module.main_javac),
        false => ("test", &module.test_sources, "test-resources", &module.test_javac),
    };
    javac.classpath.iter().try_for_each(|entry| compile(workspace, project, entry, started))?;
    files::copy_all(&module.folder.join(resources), folder)?;
    // The options already name the release, and javac must not get it twice.
    let module = Module { release: None, ..module.clone() };
    let compiler = ModuleCompiler { workspace, arguments: &javac.options, gaps: &[] };
    compiler.compile_into(&module, part, &java_files(sources), &javac.classpath, folder.clone()).map(drop)
}
