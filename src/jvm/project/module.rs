//! Describes one module, and works out the class paths and JVM arguments with which its code runs.

use super::filter::BuildFilter;
use super::surefire::SurefireExecution;
use crate::jvm::jar;
use crate::jvm::jdk::Jdk;
use crate::settings::OutputFolder;
use crate::system::{process, secrets};
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Holds what the build says about one Maven module or Gradle project.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Module {
    pub name: String,
    pub folder: PathBuf,
    pub build_folder: PathBuf,
    pub sources: Vec<PathBuf>,
    pub test_sources: Vec<PathBuf>,
    pub resources: Vec<PathBuf>,
    pub classes: Vec<PathBuf>,
    pub test_classes: Vec<PathBuf>,
    /// These folders hold the hand-written benchmarks that have a source set of their own.
    pub benchmark_sources: Vec<PathBuf>,
    pub benchmark_classes: Vec<PathBuf>,
    /// This is the class path of those benchmarks, which may have entries that the tests' class path lacks.
    pub benchmark_needs: Vec<PathBuf>,
    /// These are the jars made from `classes`, which other modules may have on their class paths.
    pub archives: Vec<PathBuf>,
    /// This is the tests' whole class path, in order.
    pub classpath: Vec<PathBuf>,
    /// These entries of `classpath` are not visible to production code. The list is empty if the build does not say.
    pub test_only: Vec<PathBuf>,
    pub jdk: Jdk,
    pub encoding: Option<String>,
    pub release: Option<String>,
    pub main_javac: JavacSettings,
    pub test_javac: JavacSettings,
    pub about: ModuleMetadata,
    pub working_folder: PathBuf,
    /// These are the arguments of the tests' JVM, including system properties.
    pub jvm_args: Vec<String>,
    pub environment: BTreeMap<String, String>,
    /// The tests do not inherit these environment variables.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed_variables: Vec<String>,
    /// A build sets this if it runs the tests on the module path. Loading the project clears it unless they need that.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub uses_module_path: bool,
    /// These packages and classes are compiled with the production code and count as test code. An empty name stands for
    /// all of the module.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_production: Vec<String>,
    pub filter: BuildFilter,
    pub tools: ToolJars,
    /// Only Maven sets this field. Loading the project moves its content into the fields above.
    #[serde(skip_serializing)]
    pub surefire: Vec<SurefireExecution>,
}

/// Says how one set of sources is compiled.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct JavacSettings {
    pub options: Vec<String>,
    /// This is the compiler's class path, if it may have entries that the tests' class path lacks.
    pub classpath: Vec<PathBuf>,
}

/// Holds what a build file tells people about a module, such as its title and authors.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ModuleMetadata {
    pub group: Option<String>,
    pub version: Option<String>,
    pub title: Option<String>,
    pub description: Option<String>,
    pub authors: Vec<String>,
    pub home_page: Option<String>,
    pub bugs: Option<String>,
    pub licences: Vec<String>,
}

/// Lists the jars that jmhmin itself needs in order to trace and measure a module.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolJars {
    pub asm: Vec<PathBuf>,
    pub jmh: Vec<PathBuf>,
    pub junit: Vec<PathBuf>,
}

impl Module {
    /// Tells whether the settings say that this class is no production code.
    pub fn is_not_production(&self, class: &str) -> bool {
        let holds = |name: &String| {
            let rest = class.strip_prefix(name.as_str());
            name.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '$']))
        };
        self.not_production.iter().any(holds)
    }

    /// Gives the tests' class path, with the jars that the JUnit Platform needs to run them.
    pub fn test_classpath(&self) -> Vec<PathBuf> {
        let mut classpath = self.classpath.clone();
        // The engines bring a newer JUnit 4 or TestNG, which runs older tests unchanged.
        classpath.retain(|entry| !jar::coordinates(entry).is_some_and(is_too_old_for_its_engine));
        add_missing(classpath, &self.tools.junit)
    }

    /// Gives the tests' class path, with JMH and whatever the hand-written benchmarks need.
    pub fn benchmark_classpath(&self) -> Vec<PathBuf> {
        let mut classpath = self.test_classpath();
        classpath.extend(self.benchmark_needs.iter().filter(|entry| !self.classpath.contains(entry)).cloned());
        add_missing(classpath, &self.tools.jmh)
    }

    /// Gives those of the tests' JVM arguments that decide whether classes load at all. A hand-written benchmark gets
    /// only these, since it names any others itself.
    pub fn class_loading_args(&self) -> Vec<String> {
        let takes_value = |argument: &str| argument.starts_with("--add-") && !argument.contains('=');
        let is_wanted = |(index, argument): &(usize, &String)| {
            argument.starts_with("--") || *index > 0 && takes_value(&self.jvm_args[index - 1])
        };
        self.jvm_args.iter().enumerate().filter(is_wanted).map(|(_, argument)| argument.clone()).collect()
    }

    /// Gives the tests' JVM arguments for code that is timed. Assertions are not enabled, since production runs without
    /// them.
    pub fn timed_args(&self) -> Vec<String> {
        self.jvm_args.iter().filter(|argument| !enables_assertions(argument)).cloned().collect()
    }

    pub fn has_assertions_enabled(&self) -> bool {
        self.jvm_args.iter().any(|argument| enables_assertions(argument))
    }

    /// Splits the timed arguments into those that a benchmark's source may hold, and the secret ones, which it gets at
    /// launch.
    pub fn public_and_private_args(&self) -> (Vec<String>, Vec<String>) {
        self.timed_args().into_iter().partition(|argument| !secrets::is_private(argument))
    }

    /// Gives the tests' environment variables as `NAME=value`.
    pub fn variables(&self) -> impl Iterator<Item = String> {
        self.environment.iter().map(|(name, value)| format!("{name}={value}"))
    }

    /// Gives a `java` command with the tests' working folder and environment.
    pub fn java(&self) -> Command {
        let mut java = self.jdk.java();
        for name in &self.removed_variables {
            java.env_remove(name);
        }
        java.current_dir(&self.working_folder).envs(&self.environment);
        process::allow_accented_paths(&mut java, &self.benchmark_classpath());
        java
    }

    /// Gives a command that runs a worker's jar in a JVM with these arguments.
    pub fn worker_command(&self, out: &OutputFolder, arguments: &[String], jar: &Path) -> Command {
        let mut java = self.java();
        // A crash report would otherwise land in the user's tree.
        java.arg(format!("-XX:ErrorFile={}", out.log("crash-%p").display()));
        java.args(arguments).arg("-jar").arg(jar);
        java
    }

    /// Gives a worker's command with the serial collector, unless the JVM is told to use another. That collector costs
    /// least where each core has a JVM.
    pub fn serial_worker_command(&self, out: &OutputFolder, arguments: &[String], jar: &Path) -> Command {
        let variable = |name| self.environment.get(name).cloned().or_else(|| std::env::var(name).ok());
        let inherited = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"].into_iter().filter_map(variable);
        // A JVM refuses to start with two collectors, and a file of options may name one.
        let may_choose = Regex::new(r"-XX:(\+Use\w+GC|Flags=|VMOptionsFile=)|(^|\s)@").expect("the pattern is valid");
        let is_open = !inherited.chain(arguments.iter().cloned()).any(|options| may_choose.is_match(&options));
        let serial = Vec::from_iter(is_open.then(|| "-XX:+UseSerialGC".to_owned()));
        self.worker_command(out, &[&serial[..], arguments].concat(), jar)
    }

    /// Gives the options that javac needs to read classes that use preview features.
    pub fn preview_options(&self) -> Vec<String> {
        if !self.jvm_args.iter().any(|argument| argument == "--enable-preview") {
            return Vec::new();
        }
        vec!["--enable-preview".into(), "--release".into(), self.jdk.version().to_string()]
    }
}

fn enables_assertions(argument: &str) -> bool {
    ["-ea", "-enableassertions", "-esa", "-enablesystemassertions"].contains(&argument.split(':').next().unwrap_or(""))
}

fn is_too_old_for_its_engine((artifact, version): (&str, &str)) -> bool {
    let numbers: Vec<u32> = version.split(['.', '-']).map_while(|number| number.parse().ok()).collect();
    match artifact {
        "junit" | "junit-dep" => numbers < vec![4, 12],
        "testng" => numbers < vec![6, 14, 3],
        _ => false,
    }
}

/// Appends those jars whose artifacts are not yet on the class path in any version.
fn add_missing(mut classpath: Vec<PathBuf>, jars: &[PathBuf]) -> Vec<PathBuf> {
    let artifact = |jar: &PathBuf| jar::coordinates(jar).map(|(artifact, _)| artifact.to_owned());
    let present: Vec<_> = classpath.iter().filter_map(artifact).collect();
    classpath.extend(jars.iter().filter(|jar| artifact(jar).is_none_or(|name| !present.contains(&name))).cloned());
    classpath
}
