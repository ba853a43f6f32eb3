//! Implements `jmhmin install-plugins`, which builds the embedded Maven and Gradle plugins into the local Maven
//! repository, and puts this binary there for them.

use crate::commands::common::{Caller, FormatFlag};
use crate::jvm::build::{BuildLauncher, GRADLE, MAVEN};
use crate::jvm::embedded;
use crate::jvm::jdk::Jdk;
use crate::settings::{self, BuildSettings};
use crate::system::{errors, files, process, progress};
use anyhow::Result;
use askama::Template;
use serde::Serialize;
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct InstallPlugins {
    /// A project whose wrapper may stand in for a build tool that is not installed
    #[arg(default_value = ".", value_parser = settings::absolute)]
    project: PathBuf,
    #[command(flatten)]
    output: FormatFlag,
    /// Run the build tools offline
    #[arg(long, short)]
    offline: bool,
    /// Maven's settings.xml
    #[arg(long, short, value_name = "FILE", value_parser = settings::absolute)]
    settings: Option<PathBuf>,
    /// Any other argument for both build tools, such as -Dmaven.repo.local=DIR; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    build_arg: Vec<String>,
}

#[derive(Serialize, Template)]
#[template(path = "installed.txt")]
struct InstallResult {
    format: u32,
    version: &'static str,
    installed: Vec<&'static str>,
    /// The build tools of these plugins were not found.
    skipped: Vec<&'static str>,
}

impl InstallPlugins {
    pub fn execute(&self, caller: &Caller) -> Result<()> {
        Jdk::find(None)?;
        let scratch = tempfile::tempdir()?;
        embedded::unpack_plugins(scratch.path())?;
        let mut maven: Vec<_> = ["-B", "-ntp", "install"].map(String::from).to_vec();
        maven.extend(self.settings.iter().map(|file| format!("--settings={}", file.display())));
        let mut gradle = ["--no-daemon", "--console=plain", "publishToMavenLocal"].map(String::from).to_vec();
        if let Some(classifier) = classifier() {
            let own = std::env::current_exe()?;
            let binary = if caller.cargo { own.with_file_name(format!("jmhmin{EXE_SUFFIX}")) } else { own };
            let (binary, version) = (binary.display(), env!("CARGO_PKG_VERSION"));
            let artifact =
                "install:install-file -DgroupId=dev.jmhmin -DartifactId=jmhmin -Dpackaging=exe -DgeneratePom=false";
            maven.extend(artifact.split(' ').map(String::from));
            maven.extend([
                format!("-Dfile={binary}"),
                format!("-Dversion={version}"),
                format!("-Dclassifier={classifier}"),
            ]);
            gradle.extend([format!("-Pbinary={binary}"), format!("-Pplatform={classifier}")]);
        } else {
            progress::say("The plugins know no artifact for this platform, so keep jmhmin on the PATH");
        }

        let mut result =
            InstallResult { format: 1, version: env!("CARGO_PKG_VERSION"), installed: Vec::new(), skipped: Vec::new() };
        for (tool, arguments) in [(&MAVEN, maven), (&GRADLE, gradle)] {
            let folder = scratch.path().join(format!("{}-plugin", tool.id));
            let list =
                if self.install(tool, &arguments, &folder)? { &mut result.installed } else { &mut result.skipped };
            list.push(tool.id);
        }
        if result.installed.is_empty() {
            return Err(errors::failed(
                "neither `mvn` nor `gradle` is on the PATH",
                "Install one, or run this in a project that has a wrapper.",
            ));
        }
        self.output.print(&result, || Ok(result.render()?))
    }

    /// Builds and installs the plugin in `folder`. Gives false if its build tool is not available.
    fn install(&self, tool: &BuildLauncher, arguments: &[String], folder: &Path) -> Result<bool> {
        let settings = BuildSettings { no_wrapper: tool.is_installed(), ..Default::default() };
        let Ok(mut command) = tool.command(&self.project, &settings) else {
            progress::say(format!("Skipping the {} plugin: `{}` is not on the PATH", tool.name, tool.program));
            return Ok(false);
        };
        progress::say(format!("Building the {} plugin", tool.name));
        command.current_dir(folder).args(self.offline.then_some("--offline")).args(&self.build_arg).args(arguments);
        let log = embedded::cache_folder(std::env::temp_dir().join("cache")).join(format!("{}-plugin.log", tool.id));
        files::remove(&log)?;
        let output = process::run(command, &log)?;
        if output.succeeded { Ok(true) } else { Err(tool.failure(&output, &log)) }
    }
}

/// Gives the name under which the plugins look for this platform's binary.
fn classifier() -> Option<&'static str> {
    match (OS, ARCH) {
        ("linux", "x86_64") => Some("linux-x86_64"),
        ("linux", "aarch64") => Some("linux-aarch_64"),
        ("macos", "x86_64") => Some("osx-x86_64"),
        ("macos", "aarch64") => Some("osx-aarch_64"),
        ("windows", "x86_64") => Some("windows-x86_64"),
        _ => None,
    }
}
