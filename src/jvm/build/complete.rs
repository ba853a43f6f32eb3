//! Completes the description of a project, so that it has the same form whatever its origin.

use super::workspace::Workspace;
use super::{extra_tests, gradle_inputs, scanned_tests, surefire, tool_jars};
use crate::jvm::jdk::Jdk;
use crate::jvm::module_path;
use crate::jvm::project::{Module, Project, ToolJars};
use crate::settings::BuildTool;
use crate::system::{files, progress, secrets};
use anyhow::Result;
use std::collections::HashSet;
use std::path::PathBuf;

/// In a folder of classes, this path holds a folder for each Java version that has classes of its own.
pub const MULTI_RELEASE_FOLDER: &str = "META-INF/versions";

/// Agents with these words in their names only observe a test run, and would distort a timed one.
const OBSERVING_AGENTS: [&str; 5] = ["jacoco", "jdwp", "coverage", "cobertura", "kover"];

/// Sorts the modules, makes their names unique, completes each of them, and adds the extra tests.
/// `given_tools` are the jars of `--jars`, which replace those that the build resolved.
pub fn complete_project(workspace: &Workspace, project: &mut Project, given_tools: Option<&ToolJars>) -> Result<()> {
    project.root = workspace.root.clone();
    project.modules.sort_by(|a, b| (&a.name, &a.folder).cmp(&(&b.name, &b.folder)));
    let named_asm = workspace.build.asm.as_deref().map(|version| tool_jars::asm(workspace, version)).transpose()?;
    let mut names = HashSet::new();
    for module in &mut project.modules {
        // Two Maven groups may use the same artifact id.
        while !names.insert(module.name.clone()) {
            module.name.push('_');
        }
        project.build_files.extend(surefire::named_files(module));
        let scanned = Vec::from_iter(module.surefire.iter().flat_map(|execution| execution.scanned.clone()));
        complete_module(module, &mut project.warnings)?;
        scanned_tests::add(&workspace.out, module, &scanned)?;
        if workspace.tool.is_some() {
            warn_of_uncompiled_benchmarks(module);
        }
        if let Some(tools) = given_tools {
            module.tools = tools.clone();
        }
        if let Some(asm) = &named_asm {
            module.tools.asm.clone_from(asm);
        }
    }
    workspace.build.not_production.iter().for_each(|name| mark_as_not_production(project, name));
    for task in &workspace.build.test_task {
        if !project.modules.iter().any(|module| module.name.ends_with(&format!("-{task}"))) {
            project.warnings.push(format!(
                "the build has described no further Gradle test task `{task}`. With the plugin, set testTask in the \
                 jmhmin block"
            ));
        }
    }
    if workspace.tool == Some(BuildTool::Gradle) {
        project.build_files.extend(gradle_inputs::named_by_scripts(project));
    }
    extra_tests::add(workspace, project)
}

/// Marks the module with this name, or else the package or class in each module that has it.
fn mark_as_not_production(project: &mut Project, name: &str) {
    if let Ok(module) = project.module_named(name) {
        return project.modules[module].not_production.push(String::new());
    }
    let path = name.replace('.', "/");
    let has_it = |folder: &PathBuf| folder.join(&path).is_dir() || folder.join(format!("{path}.class")).is_file();
    let mut is_known = false;
    for module in project.modules.iter_mut().filter(|module| !name.is_empty() && module.classes.iter().any(has_it)) {
        module.not_production.push(name.to_owned());
        is_known = true;
    }
    if !is_known {
        project.warnings.push(format!("--not-production names `{name}`, which is no module, package or class"));
    }
}

fn complete_module(module: &mut Module, warnings: &mut Vec<String>) -> Result<()> {
    module.jdk = Jdk::at(&module.jdk.home)?;
    module.working_folder = files::with_native_separators(&module.folder.join(&module.working_folder));
    surefire::apply(module, warnings)?;
    secrets::remember(module.jvm_args.iter().cloned().chain(module.variables()));
    module.classes = class_folders_in_loading_order(module);
    // Build tools create this folder only just before they run tests.
    if module.working_folder.starts_with(&module.build_folder) {
        files::make_folder(&module.working_folder)?;
    }
    module.uses_module_path = module.uses_module_path && module_path::is_needed(module);
    module.jvm_args.retain(|argument| !starts_observing_agent(argument));
    Ok(())
}

/// Gives the folders of production classes. In a multi-release build, the tests load one version's classes first.
fn class_folders_in_loading_order(module: &Module) -> Vec<PathBuf> {
    let versions = module.classes.iter().map(|folder| folder.join(MULTI_RELEASE_FOLDER));
    let is_a_version = |entry: &&PathBuf| versions.clone().any(|folder| entry.parent() == Some(&folder));
    let mut classes: Vec<_> = module.classpath.iter().filter(is_a_version).chain(&module.classes).cloned().collect();
    classes.sort_by_key(|folder| module.classpath.iter().position(|entry| entry == folder).unwrap_or(usize::MAX));
    classes.dedup();
    classes
}

fn starts_observing_agent(argument: &str) -> bool {
    let agent = ["-javaagent:", "-agentlib:", "-Xrun"].iter().find_map(|flag| argument.strip_prefix(flag));
    let name = agent.map(|agent| files::file_name(agent.split('=').next().unwrap_or(agent).as_ref()));
    name.is_some_and(|name| OBSERVING_AGENTS.iter().any(|observer| name.contains(observer)))
}

fn warn_of_uncompiled_benchmarks(module: &Module) {
    let folder = module.folder.join("src/jmh/java");
    let mut compiled = module.sources.iter().chain(&module.test_sources).chain(&module.benchmark_sources);
    if folder.is_dir() && !compiled.any(|sources| *sources == folder) {
        progress::warn(format!("the build does not compile {}. If a profile does, activate it.", folder.display()));
    }
}
