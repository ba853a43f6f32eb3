//! Finds what a CI file has to know of a project, without building it.

use crate::jvm::build::find_tool;
use crate::jvm::jdk::Jdk;
use crate::pipeline::change;
use crate::settings::{BuildTool, SettingsFile};
use crate::system::{errors, files};
use anyhow::Result;
use regex::Regex;
use std::path::{Path, PathBuf};

/// CI images exist for these versions of Java, which have long-term support.
const SUPPORTED_JAVA: [u32; 5] = [8, 11, 17, 21, 25];

/// This version is taken where neither the project nor the machine names one.
const USUAL_JAVA: u32 = 21;

/// These files pin the JDK for jenv, SDKMAN! and asdf, and each regex finds its version.
const PINNING_FILES: [(&str, &str); 3] = [
    (".java-version", r"^\D*?(?:64-)?(?:1\.)?(\d+)(?:[.\s]|$)"),
    (".sdkmanrc", r"(?m)^java\s*=\s*(\d+)"),
    (".tool-versions", r"(?m)^java\s+(?:\S+?-)?(\d+)"),
];

const BUILD_FILES: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];

/// This finds each level of Java that a build file asks for.
const REQUIRED_JAVA: &str = concat!(
    r"(?:<(?:maven\.compiler\.)?(?:release|source|target)>|<java\.version>|JavaLanguageVersion\.of\(|jvmToolchain\(",
    r#"|(?:Compatibility|\.release)\s*=\s*['"]?(?:JavaVersion\.VERSION_)?)\s*(?:1[._])?(\d{1,2})\b"#
);

pub struct ProjectFacts {
    /// This is the top of the Git work tree, or the project's folder if there is none.
    pub top: PathBuf,
    /// This is the project's folder below `top`, which may be empty.
    pub folder: String,
    pub tool: Option<&'static str>,
    pub java: u32,
    pub default_branch: String,
}

impl ProjectFacts {
    pub fn read(root: &Path) -> Result<ProjectFacts> {
        let is_described = !SettingsFile::read(root, Vec::new())?.modules.is_empty();
        let tool = (!is_described).then(|| find_tool(root, None)).transpose()?;
        let top = files::repository_top(root).unwrap_or(root);
        let (folder, default_branch) = (files::relative(root, top), change::default_branch(top)?);
        // Both services would expand a variable in it, however it is quoted.
        if let Some(name) = [&folder, &default_branch].into_iter().find(|name| name.contains('$')) {
            return Err(errors::wrong_input(
                format!("a CI file can't name `{name}`, since it has a dollar sign"),
                "Rename it.",
            ));
        }
        let tool = tool.map(|tool| if tool == BuildTool::Gradle { "gradle" } else { "maven" });
        Ok(ProjectFacts { top: top.into(), folder, tool, java: java(root, top), default_branch })
    }
}

/// Gives the version that the project pins. Otherwise it is that of this machine's JDK, with which the user builds, or a
/// later one if the build needs it.
fn java(root: &Path, top: &Path) -> u32 {
    let versions = |file: PathBuf, regex: &str| {
        let (text, regex) = (files::read_text(&file).unwrap_or_default(), Regex::new(regex).expect("it is valid"));
        Vec::from_iter(regex.captures_iter(&text).filter_map(|found| found[1].parse::<u32>().ok()))
    };
    let pinned = [root, top]
        .into_iter()
        .flat_map(|folder| PINNING_FILES.map(|(name, regex)| versions(folder.join(name), regex)));
    let required = BUILD_FILES.iter().flat_map(|name| versions(root.join(name), REQUIRED_JAVA));
    let installed = || Jdk::find(None).map_or(USUAL_JAVA, |jdk| jdk.version());
    let least = pinned.flatten().next().unwrap_or_else(|| required.fold(installed(), u32::max));
    SUPPORTED_JAVA.into_iter().find(|supported| *supported >= least).unwrap_or(least)
}

#[test]
fn the_version_of_java_is_read_from_each_kind_of_file() {
    for (name, text, expected) in [
        (".java-version", "1.8\n", 8),
        (".java-version", "temurin64-11.0.2\n", 11),
        (".sdkmanrc", "maven=3.9.9\r\njava=21.0.2-tem\r\n", 21),
        (".tool-versions", "nodejs 20\njava temurin-19.0.1+10\n", 21),
        ("pom.xml", "<maven.compiler.release>26</maven.compiler.release>", 26),
        ("build.gradle.kts", "languageVersion.set(JavaLanguageVersion.of(27))", 27),
        ("build.gradle", "sourceCompatibility = JavaVersion.VERSION_28", 28),
    ] {
        let folder = tempfile::tempdir().unwrap();
        files::write(&folder.path().join(name), text).unwrap();
        assert_eq!(java(folder.path(), folder.path()), expected, "{text}");
    }
}
