//! Gives the options with which Maven starts, in such a way that the user's own options stay in force.

use crate::system::{files, threads};
use std::path::Path;

/// This property lists extensions. Maven takes only one value for it.
const EXTENSIONS: &str = "-Dmaven.ext.class.path=";

/// With more cores than this, the optimising compiler works on idle ones, and costs a build nothing.
const MOST_CORES_FOR_QUICK_COMPILER: usize = 4;

/// Each of these options is added unless one of the user's starts with the text beside it. The quick compiler's stack
/// frames are larger, and javac recurses deeply.
const QUICK_COMPILER: [(&str, &str); 2] = [("-XX:TieredStopAtLevel=1", "-XX:TieredStop"), ("-Xss16m", "-Xss")];

/// Holds the options that Maven takes from files and variables.
pub struct OwnOptions {
    /// This is the value of `MAVEN_OPTS`.
    jvm_variable: String,
    /// These are the options from all places, and those that take precedence come later.
    all: Vec<String>,
}

impl OwnOptions {
    pub fn read(root: &Path) -> OwnOptions {
        let folder = root.ancestors().map(|above| above.join(".mvn")).find(|folder| folder.is_dir());
        let file = |name: &str| folder.as_ref().and_then(|folder| files::read_text(&folder.join(name)).ok());
        let variable = |name: &str| std::env::var(name).ok();
        let texts = [file("jvm.config"), variable("MAVEN_OPTS"), file("maven.config"), variable("MAVEN_ARGS")];
        let lines = texts.iter().flatten().flat_map(|text| text.lines()).filter(|line| !line.starts_with('#'));
        OwnOptions {
            jvm_variable: variable("MAVEN_OPTS").unwrap_or_default(),
            all: lines.flat_map(str::split_whitespace).map(|word| word.replace('"', "")).collect(),
        }
    }

    /// Gives the value for `MAVEN_OPTS`. On few cores, compiling a project takes less time without the optimising
    /// compiler.
    pub fn jvm_options(&self) -> String {
        self.jvm_options_on(threads::cores())
    }

    fn jvm_options_on(&self, cores: usize) -> String {
        let is_open = |start: &str| !self.all.iter().any(|own| own.starts_with(start));
        let added = QUICK_COMPILER.iter().filter(|(_, start)| cores <= MOST_CORES_FOR_QUICK_COMPILER && is_open(start));
        added.map(|(option, _)| format!("{option} ")).collect::<String>() + &self.jvm_variable
    }

    /// Gives the arguments with one more extension, beside those that the user names in them or anywhere else.
    pub fn with_extension(&self, arguments: &[String], extension: &Path) -> Vec<String> {
        let own = self.all.iter().chain(arguments).rev().find_map(|option| option.strip_prefix(EXTENSIONS));
        let separator = if cfg!(windows) { ';' } else { ':' };
        let own = own.filter(|own| !own.is_empty()).map_or(String::new(), |own| format!("{own}{separator}"));
        let others = arguments.iter().filter(|argument| !argument.starts_with(EXTENSIONS)).cloned();
        others.chain([format!("{EXTENSIONS}{own}{}", extension.display())]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own(options: &[&str]) -> OwnOptions {
        OwnOptions { jvm_variable: "-Xmx1g".into(), all: options.iter().map(|option| option.to_string()).collect() }
    }

    #[test]
    fn the_quick_compiler_is_for_few_cores_and_yields_to_the_users_options() {
        assert_eq!(own(&[]).jvm_options_on(2), "-XX:TieredStopAtLevel=1 -Xss16m -Xmx1g");
        assert_eq!(own(&[]).jvm_options_on(16), "-Xmx1g");
        assert_eq!(own(&["-Xss64m", "-XX:TieredStopAtLevel=4"]).jvm_options_on(2), "-Xmx1g");
    }

    #[cfg(unix)]
    #[test]
    fn the_extensions_that_maven_would_have_taken_are_kept() {
        let (configured, ours) = (own(&["-Dmaven.ext.class.path=a.jar"]), Path::new("ours.jar"));
        assert_eq!(configured.with_extension(&["-U".into()], ours), ["-U", "-Dmaven.ext.class.path=a.jar:ours.jar"]);
        let given = ["-Dmaven.ext.class.path=b c.jar".to_owned()];
        assert_eq!(configured.with_extension(&given, ours), ["-Dmaven.ext.class.path=b c.jar:ours.jar"]);
    }
}
