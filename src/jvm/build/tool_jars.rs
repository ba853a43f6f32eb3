//! Finds ASM, JMH and the JUnit launcher for a module, where no build tool has resolved them.

use super::declared::jars::{resolve_libraries, resolve_or_fetch};
use super::declared::repository::{Dependencies, Repository};
use super::workspace::Workspace;
use crate::jvm::embedded::EmbeddedJar;
use crate::jvm::jar;
use crate::jvm::project::{Module, ToolJars};
use crate::system::{errors, files, process};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

/// This program prints the coordinates of the tool jars that suit a class path. The plugins use the same class.
const TOOLS: EmbeddedJar = EmbeddedJar {
    name: "tools.jar",
    classes: &["model/Tools"],
    manifest: &[("Main-Class", "dev.jmhmin.model.Tools")],
    resources: &[],
};

/// Sorts the jars in the folder that `--jars` names by their role, and refuses a folder that lacks one.
pub fn read_folder(folder: &Path) -> Result<ToolJars> {
    let mut tools = ToolJars::default();
    let jars: Vec<_> = files::children(folder).into_iter().filter(|jar| files::has_extension(jar, "jar")).collect();
    let artifacts: Vec<_> = jars.iter().map(|jar| jar::coordinates(jar).map_or("", |(artifact, _)| artifact)).collect();
    for (jar, artifact) in jars.iter().zip(&artifacts) {
        match artifact.split('-').next() {
            Some("asm") => tools.asm.push(jar.clone()),
            Some("jmh" | "jopt" | "commons") => tools.jmh.push(jar.clone()),
            _ => tools.junit.push(jar.clone()),
        }
    }
    let needed = [
        "asm",
        "asm-tree",
        "jmh-core",
        "jmh-generator-annprocess",
        "jopt-simple",
        "commons-math3",
        "junit-platform-launcher",
    ];
    let missing: Vec<_> = needed.into_iter().filter(|artifact| !artifacts.contains(artifact)).collect();
    if missing.is_empty() {
        return Ok(tools);
    }
    Err(errors::wrong_input(
        format!("{} has no jar of {}", folder.display(), missing.join(", ")),
        "Add them, named as Maven names them (asm-9.11.1.jar), or leave out --jars.",
    ))
}

/// Gives the jars of the ASM that `--asm` names.
pub fn asm(workspace: &Workspace, version: &str) -> Result<Vec<PathBuf>> {
    if version.is_empty() || !version.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c)) {
        return Err(errors::wrong_input(format!("`{version}` is no version of ASM"), "Give --asm one such as 9.11.1."));
    }
    resolve_libraries(workspace, &[&format!("org.ow2.asm:asm-tree:{version}")])
}

/// Takes the tool jars that suit the module's class path from a local repository, and fetches those that it lacks.
pub fn resolve(workspace: &Workspace, repository: &mut Repository, module: &Module) -> Result<ToolJars> {
    let scratch = workspace.out.scratch()?;
    let listing = scratch.path().join("classpath.txt");
    files::write(&listing, module.classpath.iter().map(|entry| files::file_name(entry) + "\n").collect::<String>())?;
    let mut java = module.jdk.java();
    java.arg("-jar")
        .arg(TOOLS.compile_for_any_jdk(&workspace.out, workspace.build.jdk.as_deref(), || Ok(Vec::new()))?)
        .arg(listing);
    let output = process::run(java, &workspace.out.log("tools"))?;
    ensure!(output.succeeded, "java failed:{}", output.excerpt("Error"));
    let wanted = |role: &str| {
        let lines = output
            .lines
            .iter()
            .filter_map(|line| line.split_once(' '))
            .filter(|(found, _)| role.split(' ').any(|role| role == *found));
        Dependencies::parse(&lines.map(|(_, jar)| jar.to_owned()).collect::<Vec<_>>())
    };
    // One fetch serves all three.
    resolve_or_fetch(workspace, repository, &wanted("asm jmh junit")?)?;
    let mut jars = |role| resolve_or_fetch(workspace, repository, &wanted(role)?);
    Ok(ToolJars { asm: jars("asm")?, jmh: jars("jmh")?, junit: jars("junit")? })
}
