//! Java sources inside the binary. The user's JDK compiles them once, into a cache.

use super::{Jdk, jar};
use crate::workspace::Workspace;
use crate::{fault, files};
use anyhow::Result;
use include_dir::{Dir, File, include_dir};
use std::path::{Path, PathBuf};

static ROOTS: [Dir; 3] = [
    include_dir!("$CARGO_MANIFEST_DIR/runtime"),
    include_dir!("$CARGO_MANIFEST_DIR/maven-plugin/src/main/java"),
    include_dir!("$CARGO_MANIFEST_DIR/gradle-plugin/src/main/java"),
];

/// A jar made of embedded sources.
#[derive(Default, Hash)]
pub struct Recipe<'a> {
    pub name: &'a str,
    /// Classes under `dev/jmhmin`. All that they use comes along.
    pub classes: &'a [&'a str],
    pub manifest: &'a [(&'a str, &'a str)],
    pub resources: &'a [(&'a str, &'a str)],
}

impl Recipe<'_> {
    /// For Java 8, so that whichever JVM runs the build can load it. The class path is asked for only once.
    pub fn portable(&self, workspace: &Workspace, classpath: impl FnOnce() -> Result<Vec<PathBuf>>) -> Result<PathBuf> {
        let jdk = Jdk::find(workspace.build.jdk.as_deref())?;
        let options: &[&str] = if jdk.version() > 8 { &["--release", "8"] } else { &[] };
        self.cached(workspace, &jdk, 0, options, classpath)
    }

    /// For one JDK and these very jars.
    pub fn matching(&self, workspace: &Workspace, jdk: &Jdk, jars: &[PathBuf]) -> Result<PathBuf> {
        let names: Vec<_> = jars.iter().map(|jar| jar.file_name()).collect();
        self.cached(workspace, jdk, files::checksum((jdk.stamp(), names)), &[], || Ok(jars.to_vec()))
    }

    fn cached(
        &self,
        workspace: &Workspace,
        jdk: &Jdk,
        variant: u64,
        options: &[&str],
        classpath: impl FnOnce() -> Result<Vec<PathBuf>>,
    ) -> Result<PathBuf> {
        let key = files::checksum((self, variant, checksum()));
        let jar = cache_folder(workspace).join(format!("{key:016x}")).join(self.name);
        if jar::is_intact(&jar) {
            return Ok(jar);
        }
        let scratch = workspace.scratch()?;
        let (sources, classes) = (scratch.path().join("sources"), scratch.path().join("classes"));
        let mut all_options = unpack(&sources)?;
        all_options.extend(["-proc:none"].iter().chain(options).map(|option| option.to_string()));
        let wanted: Vec<_> =
            self.classes.iter().map(|class| sources.join(format!("dev/jmhmin/{class}.java"))).collect();
        let output = jdk.compile(&wanted, &classpath()?, &all_options, &classes, &workspace.log("javac"))?;
        if !output.succeeded {
            return Err(fault::failed(
                format!(
                    "the JDK in {} can't compile jmhmin's {}:{}",
                    jdk.home.display(),
                    self.name,
                    output.excerpt("error")
                ),
                "If a jar is named as damaged or a package as missing, delete that jar so that it is fetched again, \
                 or complete the folder given to --jars.",
            ));
        }
        for (name, content) in self.resources {
            files::write(&classes.join(name), content)?;
        }
        jar::write(&jar, self.manifest, Some(&classes))?;
        Ok(jar)
    }
}

/// Writes the sources out, and gives the options with which javac compiles those that it needs.
pub fn unpack(folder: &Path) -> Result<Vec<String>> {
    for file in sources() {
        files::write(&folder.join(file.path()), file.contents())?;
    }
    let folder = folder.to_string_lossy();
    Ok(["-encoding", "UTF-8", "-implicit:class", "-sourcepath", &folder].map(String::from).to_vec())
}

/// Changes with any source, so that nothing made by another version of them is reused.
pub fn checksum() -> u64 {
    files::checksum(sources().iter().map(|file| file.contents()).collect::<Vec<_>>())
}

fn sources() -> Vec<&'static File<'static>> {
    let mut folders: Vec<&Dir> = ROOTS.iter().collect();
    let mut found = Vec::new();
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        found.extend(folder.files());
    }
    found
}

fn cache_folder(workspace: &Workspace) -> PathBuf {
    let chosen = std::env::var_os("JMHMIN_CACHE").and_then(|folder| std::path::absolute(folder).ok());
    chosen.or_else(|| Some(dirs::cache_dir()?.join("jmhmin"))).unwrap_or_else(|| workspace.out.join("cache"))
}
