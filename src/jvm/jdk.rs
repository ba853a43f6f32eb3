//! Finds a JDK, and calls its compiler.

use crate::system::process::{self, ProcessOutput};
use crate::system::{errors, files};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const REMEDY: &str = "Install a JDK (8 or later), and point JAVA_HOME or --jdk at it.";

/// With these options a JVM prints UTF-8, where it would use the system's code page. Java 19 renamed the properties.
pub const UTF8_OUTPUT: [&str; 4] = [
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Dsun.stdout.encoding=UTF-8",
    "-Dsun.stderr.encoding=UTF-8",
];

/// Names an installed JDK by its home folder.
#[derive(Clone, Default, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Jdk {
    pub home: PathBuf,
}

impl Jdk {
    /// Takes the given JDK, or else that of `JAVA_HOME`, or else that of the `javac` on the PATH.
    pub fn find(given: Option<&Path>) -> Result<Jdk> {
        let variable = std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        static ON_PATH: LazyLock<Option<PathBuf>> = LazyLock::new(home_on_path);
        match given.map(Path::to_owned).or(variable).or_else(|| ON_PATH.clone()) {
            Some(home) => Jdk::at(&home),
            None => Err(errors::failed("no JDK found: JAVA_HOME is not set, and javac is not on the PATH", REMEDY)),
        }
    }

    /// Takes the JDK in this folder, and refuses a folder without `bin/javac`.
    pub fn at(home: &Path) -> Result<Jdk> {
        // Java 8 calls the jre folder inside the JDK its home.
        let homes = [Some(home), home.parent().filter(|_| home.ends_with("jre"))];
        let mut jdks = homes.into_iter().flatten().map(|home| Jdk { home: home.to_owned() });
        jdks.find(|jdk| jdk.program("javac").is_file())
            .ok_or_else(|| errors::failed(format!("{} is no JDK: it has no bin/javac", home.display()), REMEDY))
    }

    /// Gives the feature release, such as 17. A JDK that states none counts as 8, since some builds of 8 do not.
    pub fn version(&self) -> u32 {
        let release = files::read_text(&self.home.join("release")).unwrap_or_default();
        let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""));
        let number = version.and_then(|version| version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
        number.unwrap_or(0).max(8)
    }

    /// Gives a checksum that changes when the JDK is updated in place, but not when the same JDK is installed again.
    pub fn checksum(&self) -> u64 {
        let content = [self.program("javac"), self.home.join("release")].map(|file| files::read(&file).ok());
        files::checksum((&self.home, content))
    }

    pub fn java(&self) -> Command {
        let mut java = Command::new(self.program("java"));
        // JMH lists these among a result's arguments, so they are given only where the output would be garbled.
        java.args(UTF8_OUTPUT.iter().filter(|_| cfg!(windows)));
        java
    }

    pub fn jcmd(&self) -> Command {
        Command::new(self.program("jcmd"))
    }

    /// Compiles into a folder. The arguments go through a file, so they may be of any length.
    pub fn compile(
        &self,
        sources: &[PathBuf],
        classpath: &[PathBuf],
        options: &[String],
        into: &Path,
        log: &Path,
    ) -> Result<ProcessOutput> {
        files::make_folder(into)?;
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let joined = std::env::join_paths(classpath.iter().map(PathBuf::as_path).chain([into]))?;
        let mut arguments = vec!["-d".into(), text(into), "-cp".into(), text(joined.as_ref())];
        arguments.extend(["-nowarn", "-Xlint:none", "-Xmaxerrs", "2000"].map(String::from));
        arguments.extend(options.iter().cloned().chain(sources.iter().map(|source| text(source))));
        let quoted = arguments.iter().map(|argument| Jdk::quote_argument(argument) + "\n");
        let file = into.with_extension("javac");
        files::write(&file, quoted.collect::<String>())?;
        let mut javac = Command::new(self.program("javac"));
        // These runs are too short for the optimising compiler to pay.
        javac.args(["-J-XX:TieredStopAtLevel=1", "-J-Duser.language=en", "-J-Dfile.encoding=UTF-8"]);
        javac.args(UTF8_OUTPUT.map(|option| format!("-J{option}")));
        // javac recurses once for each call in a chain.
        javac.arg("-J-Xss64m");
        javac.arg(format!("@{}", file.display())).current_dir(into);
        process::allow_accented_paths(&mut javac, &[sources, classpath].concat());
        let output = process::run(javac, log);
        files::remove(&file)?;
        output
    }

    /// Leaves out the sources in which javac finds errors, until the rest compiles. Gives that rest, and the first
    /// errors.
    pub fn compile_skipping_errors(
        &self,
        sources: &[PathBuf],
        classpath: &[PathBuf],
        options: &[String],
        into: &Path,
        log: &Path,
    ) -> Result<(Vec<PathBuf>, Option<String>)> {
        let (mut remaining, mut first_errors) = (sources.to_vec(), None);
        loop {
            files::remove(into)?;
            if remaining.is_empty() {
                return Ok((remaining, first_errors));
            }
            let output = self.compile(&remaining, classpath, options, into, log)?;
            // Some versions report an unmappable character, and succeed all the same.
            let errors: Vec<_> = output.lines.iter().filter(|line| line.contains(": error: ")).collect();
            let before = remaining.len();
            remaining.retain(|source| {
                let start = format!("{}:", files::with_native_separators(source).display());
                !errors.iter().any(|line| line.starts_with(&start))
            });
            match remaining.len() == before {
                true if output.succeeded => return Ok((remaining, first_errors)),
                true => remaining.clear(),
                false => {}
            }
            first_errors.get_or_insert(output.excerpt("error"));
        }
    }

    /// Quotes an argument for an `@file` of javac or java.
    pub fn quote_argument(argument: &str) -> String {
        format!("\"{}\"", argument.replace('\\', "\\\\").replace('"', "\\\""))
    }

    fn program(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(format!("{name}{EXE_SUFFIX}"))
    }
}

/// Gives the home of the `javac` on the PATH. That may be a shim, such as those of asdf, jenv, mise and macOS, and then
/// only the `java` beside it knows the home.
fn home_on_path() -> Option<PathBuf> {
    let javac = which::which("javac").ok()?;
    let by_path = dunce::canonicalize(&javac).ok()?.parent()?.parent()?.to_owned();
    let by_asking = || {
        let java = javac.with_file_name(format!("java{EXE_SUFFIX}"));
        let output =
            Command::new(java).args(UTF8_OUTPUT).args(["-XshowSettings:properties", "-version"]).output().ok()?;
        let settings = String::from_utf8_lossy(&output.stderr);
        settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).map(PathBuf::from)
    };
    if by_path.join("release").is_file() { Some(by_path) } else { by_asking().or(Some(by_path)) }
}
