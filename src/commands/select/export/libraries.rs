//! Finds the coordinates of a library's jar, from where Maven or Gradle has put it.

use crate::jvm::build::declared::xml::XmlElement;
use crate::system::files;
use std::path::Path;

/// Names one jar of a repository.
#[derive(Debug, PartialEq)]
pub struct Library {
    pub group: String,
    pub artifact: String,
    pub version: String,
    pub classifier: Option<String>,
}

impl Library {
    /// Gives the library of a jar in Maven's local repository or in Gradle's cache.
    pub fn of_jar(jar: &Path) -> Option<Library> {
        let above: Vec<_> = jar.ancestors().skip(1).map(files::file_name).collect();
        let (group, artifact, version) = match &above[..] {
            [_checksum, version, artifact, group, cache, ..] if cache.starts_with("files-") => {
                (group.clone(), artifact, version)
            }
            [version, artifact, ..] => {
                let pom = XmlElement::read(&jar.with_file_name(format!("{artifact}-{version}.pom"))).ok()?;
                (pom.text_at("groupId").or(pom.text_at("parent/groupId"))?.to_owned(), artifact, version)
            }
            _ => return None,
        };
        let name = files::file_name(jar);
        let ending = name.strip_suffix(".jar")?.strip_prefix(&format!("{artifact}-{version}")).unwrap_or_default();
        let classifier = ending.strip_prefix('-').map(String::from);
        Some(Library { group, artifact: artifact.clone(), version: version.clone(), classifier })
    }

    /// Gives the coordinates as Gradle writes them.
    pub fn coordinates(&self) -> String {
        let parts = [&self.group, &self.artifact, &self.version].into_iter().chain(&self.classifier);
        Vec::from_iter(parts.map(String::as_str)).join(":")
    }

    /// Gives the jar's name in the exported module's `target/lib`. Two groups may have an artifact of one name.
    pub fn file_name(&self) -> String {
        format!("{}.jar", self.coordinates().replacen(':', ".", 1).replace(':', "-"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jar_is_known_in_the_folders_of_both_tools_and_nowhere_else() {
        let folder = tempfile::tempdir().unwrap();
        let pom = "<project><parent><groupId>com.acme</groupId></parent></project>";
        files::write(&folder.path().join("com/acme/io/1.0/io-1.0.pom"), pom).unwrap();
        let found = |path: &str| Library::of_jar(&folder.path().join(path));
        assert_eq!(found("com/acme/io/1.0/io-1.0-tests.jar").unwrap().coordinates(), "com.acme:io:1.0:tests");
        assert_eq!(found("files-2.1/com.acme/io/1.0/4f2a/io-1.0.jar").unwrap().file_name(), "com.acme.io-1.0.jar");
        assert_eq!(found("project/lib/io-1.0.jar"), None);
    }
}
