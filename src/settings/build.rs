//! Defines the settings that say how the project is built.

use super::absolute;
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum BuildTool {
    Maven,
    Gradle,
}

/// `--help` lists the build flags under this heading.
pub const BUILD_HEADING: &str = "The build";

#[derive(Args, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = BUILD_HEADING)]
pub struct BuildSettings {
    /// The build tool to use, where a project has both
    #[arg(long)]
    pub tool: Option<BuildTool>,
    /// Read pom.xml or build.gradle without running the build
    #[arg(long)]
    pub no_build: bool,
    /// Use mvn or gradle from the PATH, even if the project has a wrapper
    #[arg(long)]
    pub no_wrapper: bool,
    /// Run the build tool offline
    #[arg(long, short)]
    pub offline: bool,
    /// Maven profiles to activate
    #[arg(long, short = 'P', value_name = "ID", value_delimiter = ',')]
    pub profile: Vec<String>,
    /// Maven's settings.xml
    #[arg(long, short, value_name = "FILE", value_parser = absolute)]
    pub settings: Option<PathBuf>,
    /// Any other argument for the build tool; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    pub build_arg: Vec<String>,
    /// The JDK that runs the build [default: JAVA_HOME, then the PATH]
    #[arg(long, value_name = "DIR", value_parser = absolute)]
    pub jdk: Option<PathBuf>,
    /// Take ASM, JMH and the JUnit launcher from this folder instead of a repository
    #[arg(long, value_name = "DIR", value_parser = absolute)]
    pub jars: Option<PathBuf>,
    /// Add the tests in this folder of sources, such as generated ones, to the project's own; may be repeated
    #[arg(long, value_name = "DIR", value_parser = absolute)]
    pub extra_tests: Vec<PathBuf>,
    /// Use this version of ASM, for classes of a JDK that is newer than jmhmin
    #[arg(long, value_name = "VERSION")]
    pub asm: Option<String>,
    /// Take in the tests of this Gradle task too, beside those of `test`; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub test_task: Vec<String>,
    /// Count this module, package or class as test code, such as a test utility; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub not_production: Vec<String>,
}
