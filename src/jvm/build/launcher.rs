//! Starts Maven or Gradle, and explains why a build failed.

use crate::jvm::jdk::UTF8_OUTPUT;
use crate::settings::BuildSettings;
use crate::system::process::ProcessOutput;
use crate::system::{errors, files};
use anyhow::Result;

use std::path::{Path, PathBuf};
use std::process::Command;

/// Holds what jmhmin needs to know in order to start one build tool.
pub struct BuildLauncher {
    /// JSON and file names use this name, such as `maven`.
    pub id: &'static str,
    /// Messages use this name, such as `Maven`.
    pub name: &'static str,
    /// This is the installed program, such as `mvn`.
    pub program: &'static str,
    /// This is the script that a project may have in place of the program, such as `mvnw`.
    pub wrapper: &'static str,
    /// This variable holds the options of the tool's JVM, such as `MAVEN_OPTS`.
    pub options_variable: &'static str,
    /// This function gives the lines of a failed build's output that say what went wrong.
    pub excerpt: fn(&ProcessOutput) -> String,
}

impl BuildLauncher {
    pub fn is_installed(&self) -> bool {
        which::which(self.program).is_ok()
    }

    /// Gives a command that starts the project's wrapper, or else the installed tool.
    pub fn command(&self, root: &Path, settings: &BuildSettings) -> Result<Command> {
        let names: &[&str] = if cfg!(windows) { &[".cmd", ".bat"] } else { &[""] };
        let wrapper = root.ancestors().filter(|_| !settings.no_wrapper).find_map(|folder| {
            names.iter().map(|suffix| folder.join(format!("{}{suffix}", self.wrapper))).find(|file| file.is_file())
        });
        let mut command = match wrapper {
            Some(wrapper) if which::which(&wrapper).is_ok() => Command::new(wrapper),
            // An archive or a Windows checkout loses the executable bit.
            Some(wrapper) => {
                let mut shell = Command::new("sh");
                shell.arg(wrapper);
                shell
            }
            None => Command::new(which::which(self.program).map_err(|_| {
                errors::failed(
                    format!("this is a {} project, but `{}` is not on the PATH", self.name, self.program),
                    format!("Install {}, or pass --no-build.", self.name),
                )
            })?),
        };
        command.current_dir(root);
        self.set_jvm_options(&mut command, &std::env::var(self.options_variable).unwrap_or_default());
        if let Some(jdk) = &settings.jdk {
            command.env("JAVA_HOME", jdk);
        }
        Ok(command)
    }

    /// Gives the tool's JVM these options, after those that make it print UTF-8.
    pub fn set_jvm_options(&self, command: &mut Command, options: &str) {
        command.env(self.options_variable, format!("{} {options}", UTF8_OUTPUT.join(" ")));
    }

    /// Explains a failed build by the first kind of trouble that its output shows.
    pub fn failure(&self, output: &ProcessOutput, log: &Path) -> anyhow::Error {
        let (name, excerpt) = (self.name, (self.excerpt)(output));
        let shows = |signs: &[&str]| signs.iter().any(|sign| output.mentions(sign));
        let rest = format!("The whole output is in {}.", log.display());
        if shows(&[
            "Non-parseable POM",
            "Malformed POM",
            "Non-readable POM",
            "Could not compile build file",
            "Script compilation error",
        ]) || shows(&["ProjectBuildingException"]) && !shows(&["Non-resolvable"])
        {
            let cause = format!("{name} can't read the build file:{excerpt}");
            return errors::wrong_input(cause, format!("Correct it. {rest}"));
        }
        let (cause, remedy) = if shows(&["COMPILATION ERROR", "Compilation failure", "Compilation failed"]) {
            ("the project does not compile".to_owned(), "Fix the code.")
        } else if shows(&["Dependency verification failed for configuration"]) && shows(&["detachedConfiguration"]) {
            (
                "the build's dependency verification refuses jars that jmhmin needs".to_owned(),
                "To record their checksums, run jmhmin once with --build-arg=--write-verification-metadata=sha256, and \
                 review the change to gradle/verification-metadata.xml. Or give --jars a folder with jars that you trust.",
            )
        } else if shows(&[
            "not resolve",
            "not be resolved",
            "Non-resolvable",
            "Could not find",
            "Cannot resolve",
            "offline mode",
        ]) {
            (
                format!("{name} can't resolve a jar"),
                "Check the version, the network and your mirror (--settings), and leave out --offline for one run. \
                 --jars names a folder that holds jmhmin's own jars.",
            )
        } else if shows(&["wrapper", "Wrapper", "Failed to fetch"]) && !shows(&["BUILD FAIL"]) {
            (format!("the project's wrapper can't start {name}"), "Pass --no-wrapper to use the installed one.")
        } else {
            (format!("the {name} build failed"), "Make it pass, or give it what it needs with --build-arg.")
        };
        errors::failed(format!("{cause}:{excerpt}"), format!("{remedy} {rest}"))
    }
}

/// Lists the jars of the build tool that is installed in `home`.
pub fn jars_of_installation(home: &str) -> Vec<PathBuf> {
    files::under(&Path::new(home.trim()).join("lib")).filter(|file| files::has_extension(file, "jar")).collect()
}
