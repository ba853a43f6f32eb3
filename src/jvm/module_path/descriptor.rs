//! Reads the name of a Java module, and what it requires and provides, as the JVM would.

use crate::jvm::classes::class_file;
use crate::jvm::jar;
use crate::system::files;
use cafebabe::attributes::AttributeData;
use regex::Regex;
use std::path::Path;
use std::sync::LazyLock;

const FILE: &str = "module-info.class";

#[derive(Clone, Default)]
pub struct Descriptor {
    pub name: String,
    pub requires: Vec<String>,
    /// These are the binary names of the services that the module uses.
    pub uses: Vec<String>,
    pub provides: Vec<String>,
}

impl Descriptor {
    /// Describes a folder that has a `module-info`, or any jar.
    pub fn read(entry: &Path) -> Option<Descriptor> {
        if entry.is_dir() {
            return parse(&jar::read_in(entry, FILE).ok()?);
        }
        let is_a_descriptor =
            |path: &String| path == FILE || path.starts_with("META-INF/versions/") && path.ends_with(FILE);
        match jar::paths_in(entry).into_iter().find(is_a_descriptor) {
            Some(path) => parse(&jar::read_in(entry, &path).ok()?),
            None if files::has_extension(entry, "jar") => {
                let manifest = jar::read_in(entry, "META-INF/MANIFEST.MF").unwrap_or_default();
                let name = automatic_name(&String::from_utf8_lossy(&manifest), &files::file_name(entry));
                Some(Descriptor { name, ..Default::default() })
            }
            None => None,
        }
    }
}

fn parse(bytes: &[u8]) -> Option<Descriptor> {
    let described = class_file::parse(bytes, |file| {
        file.attributes.iter().find_map(|attribute| match &attribute.data {
            AttributeData::Module(module) => Some(Descriptor {
                name: module.name.to_string(),
                requires: module.requires.iter().map(|required| required.name.to_string()).collect(),
                uses: module.uses.iter().map(|service| service.replace('/', ".")).collect(),
                provides: module.provides.iter().map(|one| one.service_interface_name.replace('/', ".")).collect(),
            }),
            _ => None,
        })
    });
    described.ok()?
}

/// Gives the name that a jar without a descriptor has on the module path.
fn automatic_name(manifest: &str, file_name: &str) -> String {
    static ENDING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(-\d+(\..*)?)?\.jar$").expect("the pattern is valid"));
    let unfolded = manifest.replace('\r', "").replace("\n ", "");
    if let Some(stated) = unfolded.lines().find_map(|line| line.strip_prefix("Automatic-Module-Name:")) {
        return stated.trim().to_owned();
    }
    let stem = ENDING.replace(file_name, "");
    Vec::from_iter(stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty())).join(".")
}

#[test]
fn a_jar_without_a_descriptor_is_named_by_its_manifest_or_its_file() {
    assert_eq!(automatic_name("A: b\r\nAutomatic-Module-Name: org.exa\r\n mple\r\n", "a-1.jar"), "org.example");
    for (file, name) in
        [("foo-bar.jar", "foo.bar"), ("foo-bar-1.2.3-SNAPSHOT.jar", "foo.bar"), ("log4j-2x_api-7.jar", "log4j.2x.api")]
    {
        assert_eq!(automatic_name("", file), name);
    }
}
