//! Makes a private copy of a project, and runs timed commands in it.

use super::files::{copy_project, write};
use super::timing::timed;
use anyhow::{Context, Result};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

/// Each known subject has a name, its coordinates on Maven Central, and any property that its own tests need to run to
/// their end.
pub const KNOWN: [(&str, &str, &str); 3] = [
    ("commons-lang3", "org.apache.commons:commons-lang3:3.17.0", ""),
    ("commons-codec", "commons-codec:commons-codec:1.17.1", "<argLine>-Xmx10g</argLine>"),
    ("commons-csv", "org.apache.commons:commons-csv:1.12.0", ""),
];

/// A subject is a project on which jmhmin is measured.
pub struct Subject {
    pub name: String,
    pub root: PathBuf,
}

impl Subject {
    /// Downloads a known subject by its name, or copies any project's folder, unless the work folder has it already.
    pub fn prepare(given: &str, work: &Path) -> Result<Subject> {
        let name = Path::new(given).file_name().context("name a subject or a folder")?.to_string_lossy().into_owned();
        let subject = Subject { root: work.join(&name), name };
        if !subject.root.exists() {
            let unfinished = tempfile::tempdir_in(work)?;
            match KNOWN.iter().find(|(name, ..)| *name == given) {
                Some((_, coordinates, property)) => assemble(coordinates, property, unfinished.path())?,
                None => copy_project(Path::new(given), unfinished.path())?,
            }
            fs::rename(unfinished.keep(), &subject.root)?;
        }
        Ok(subject)
    }

    pub fn maven(&self, goals: &str) -> Result<f64> {
        Ok(timed(Command::new("mvn").args(["-B", "-q"]).args(goals.split(' ')).current_dir(&self.root))?.0)
    }

    /// Runs Git with these words, and gives its output.
    pub fn git(&self, arguments: &str) -> Result<Vec<u8>> {
        Ok(timed(Command::new("git").args(arguments.split(' ')).current_dir(&self.root))?.1)
    }

    /// Times the project's own tests with Maven, or else Gradle. If `run` is false, it only downloads and compiles.
    pub fn own_tests(&self, run: bool) -> Result<f64> {
        if self.root.join("pom.xml").exists() {
            return self.maven(if run { "test -Dmaven.test.failure.ignore" } else { "test -DskipTests" });
        }
        let task = if run { "test" } else { "testClasses" };
        Ok(timed(Command::new("gradle").args(["--no-daemon", "--quiet", task]).current_dir(&self.root))?.0)
    }

    /// Gives jmhmin's output folder.
    pub fn out(&self) -> PathBuf {
        let usual = ["build/jmhmin", ".jmhmin"].map(|folder| self.root.join(folder));
        usual.into_iter().find(|folder| folder.exists()).unwrap_or(self.root.join("target/jmhmin"))
    }

    /// Runs jmhmin. Gives the seconds that it took, and its JSON.
    pub fn jmhmin(&self, arguments: &str) -> Result<(f64, Value)> {
        let (seconds, output) = timed(&mut self.command(arguments))?;
        Ok((seconds, serde_json::from_slice(&output)?))
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.command_with(&measured_binary(), arguments)
    }

    /// Gives a command like that of `command`, for another build of jmhmin.
    pub fn command_with(&self, binary: &Path, arguments: &str) -> Command {
        let mut jmhmin = Command::new(binary);
        let own = arguments.split(' ').take_while(|word| *word != "--");
        let for_jmh = arguments.split(' ').skip_while(|word| *word != "--");
        jmhmin.args(own).args(["--format", "json"]).args(for_jmh).current_dir(&self.root);
        // Cleaning the project then also forgets the compiled runtime.
        jmhmin.env("JMHMIN_CACHE", self.root.join("target/cache"));
        jmhmin
    }

    pub fn files(&self, ending: &str) -> Vec<PathBuf> {
        let all = WalkDir::new(&self.root).sort_by_file_name().into_iter().flatten().map(walkdir::DirEntry::into_path);
        all.filter(|path| path.to_string_lossy().ends_with(ending)).collect()
    }

    /// Deletes all that the build and jmhmin wrote.
    pub fn clean(&self) -> Result<()> {
        let of_modules = self.files("pom.xml").into_iter().map(|pom| pom.with_file_name("target"));
        let built = of_modules.chain(["target", "build", ".jmhmin"].map(|folder| self.root.join(folder)));
        Ok(built.filter(|folder| folder.exists()).try_for_each(fs::remove_dir_all)?)
    }
}

/// Gives the binary that the variable `JMHMIN` names, or else the one that Cargo built.
pub fn measured_binary() -> PathBuf {
    std::env::var_os("JMHMIN").map_or_else(|| env!("CARGO_BIN_EXE_jmhmin").into(), PathBuf::from)
}

/// Fetches one file of a release with Maven. Its kind is a packaging and any classifier, such as `jar:sources`.
pub fn download(coordinates: &str, kind: &str) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let mut maven = Command::new("mvn");
    maven.args(["-B", "-q", "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy", "-DoutputDirectory=."]);
    timed(maven.arg(format!("-Dartifact={coordinates}:{kind}")).current_dir(folder.path()))?;
    Ok(fs::read(fs::read_dir(folder.path())?.next().context("nothing was downloaded")??.path())?)
}

/// Makes a Maven project from a release's pom, sources and test sources, and adds any property to the pom.
pub fn assemble(coordinates: &str, property: &str, root: &Path) -> Result<()> {
    let download = |kind| download(coordinates, kind);
    let pom = String::from_utf8(download("pom")?)?.replacen("<properties>", &format!("<properties>{property}"), 1);
    write(&root.join("pom.xml"), pom.as_bytes())?;
    for (kind, set) in [("jar:sources", "main"), ("jar:test-sources", "test")] {
        let unpacked = tempfile::tempdir()?;
        zip::ZipArchive::new(std::io::Cursor::new(download(kind)?))?.extract(unpacked.path())?;
        for entry in WalkDir::new(unpacked.path()).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            let name = entry.path().strip_prefix(unpacked.path())?.to_string_lossy().replace('\\', "/");
            let path = match name.as_str() {
                "META-INF/LICENSE.txt" | "META-INF/NOTICE.txt" => name.replace("META-INF/", ""),
                // The build makes these again.
                _ if name.starts_with("META-INF/") || name.contains("jmh_generated/") => continue,
                _ => format!("src/{set}/{}/{name}", if name.ends_with(".java") { "java" } else { "resources" }),
            };
            write(&root.join(path), &fs::read(entry.path())?)?;
        }
    }
    Ok(())
}
