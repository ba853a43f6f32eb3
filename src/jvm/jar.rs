//! Writes and inspects jars.
//!
//! A jar's manifest carries its class path, which may therefore be of any length, and keeps its order and its folders.

use crate::system::files;
use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::io::{BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use zip::write::SimpleFileOptions;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

/// Builds write these resources anew each time, often with the date, and tests don't depend on them.
const VOLATILE: [&str; 6] = [
    "META-INF/MANIFEST.MF",
    "META-INF/maven/",
    "META-INF/build-info.properties",
    "META-INF/BenchmarkList",
    "META-INF/CompilerHints",
    "git.properties",
];

/// The name of each artifact that belongs to JUnit starts with one of these.
pub const JUNIT_ARTIFACTS: &[&str] = &["junit", "opentest4j", "apiguardian", "hamcrest", "jspecify"];

/// Writes a jar of the files below `content`.
pub fn write(jar: &Path, manifest: &[(&str, &str)], content: Option<&Path>) -> Result<()> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("META-INF/MANIFEST.MF", SimpleFileOptions::default())?;
    for (name, value) in [("Manifest-Version", "1.0")].iter().chain(manifest) {
        // A manifest's lines hold 72 bytes, and go on after a space.
        let line = format!("{name}: {value}");
        zip.write_all(&line.as_bytes().chunks(70).collect::<Vec<_>>().join(&b"\r\n "[..]))?;
        zip.write_all(b"\r\n")?;
    }
    if let Some(folder) = content {
        for file in files::under(folder).filter(|file| *file != folder.join("META-INF/MANIFEST.MF")) {
            zip.start_file(files::relative(&file, folder), SimpleFileOptions::default())?;
            zip.write_all(&files::read(&file)?)?;
        }
    }
    files::write(jar, zip.finish()?.into_inner())
}

/// Writes a jar that `java -jar` starts with this class path.
pub fn write_runnable(jar: &Path, main: &str, classpath: &[PathBuf], content: Option<&Path>) -> Result<()> {
    write(jar, &[("Main-Class", main), ("Class-Path", &urls(classpath))], content)
}

/// Writes a jar that holds nothing except a manifest with this class path.
pub fn write_class_path(jar: &Path, classpath: &[PathBuf]) -> Result<()> {
    write(jar, &[("Class-Path", &urls(classpath))], None)
}

fn urls(classpath: &[PathBuf]) -> String {
    Vec::from_iter(classpath.iter().map(|entry| url(entry))).join(" ")
}

/// Tells whether every entry of the jar can be read.
pub fn is_intact(jar: &Path) -> bool {
    let read_all = || -> Result<()> {
        let mut zip = zip::ZipArchive::new(Cursor::new(files::read(jar)?))?;
        for entry in 0..zip.len() {
            io::copy(&mut zip.by_index(entry)?, &mut io::sink())?;
        }
        Ok(())
    };
    read_all().is_ok()
}

/// Gives the artifact and the version that a jar's file name states.
pub fn coordinates(jar: &Path) -> Option<(&str, &str)> {
    let name = jar.file_name()?.to_str()?.strip_suffix(".jar")?;
    let (dash, _) = name.match_indices('-').find(|(at, _)| name[at + 1..].starts_with(|c: char| c.is_ascii_digit()))?;
    Some((&name[..dash], &name[dash + 1..]))
}

/// Tells whether the name of the jar's artifact starts with one of `artifacts`.
pub fn is_part_of(jar: &Path, artifacts: &[&str]) -> bool {
    coordinates(jar).is_some_and(|(artifact, _)| artifacts.iter().any(|start| artifact.starts_with(start)))
}

/// Tells whether each build writes this resource anew.
pub fn is_volatile(resource: &str) -> bool {
    VOLATILE.iter().any(|volatile| resource.starts_with(volatile))
}

/// Tells whether a change to this resource can't change what code does.
pub fn is_inert(resource: &str) -> bool {
    let document = resource.strip_prefix("META-INF/").filter(|name| !name.contains('/'));
    is_volatile(resource) || document.is_some_and(is_usual_document)
}

/// Tells whether a path starts like the name of a document that projects keep at their top, and often pack into their jars.
pub fn is_usual_document(path: &str) -> bool {
    ["CHANGE", "LICENSE", "NOTICE", "README"].iter().any(|start| path.starts_with(start))
}

/// Lists the classes in a jar. The list is empty if the bytes are not a jar.
pub fn class_names(jar: &[u8]) -> Vec<String> {
    let Ok(zip) = zip::ZipArchive::new(Cursor::new(jar)) else { return Vec::new() };
    zip.file_names().flatten().filter_map(|name| Some(name.strip_suffix(".class")?.replace('/', "."))).collect()
}

/// Lists the paths in a jar or a folder. The list is empty if it can't be read.
pub fn paths_in(entry: &Path) -> Vec<String> {
    if entry.is_dir() {
        return files::under(entry).map(|file| files::relative(&file, entry)).collect();
    }
    open(entry).map(|zip| zip.file_names().flatten().map(String::from).collect()).unwrap_or_default()
}

/// Reads one file in a jar or a folder.
pub fn read_in(entry: &Path, path: &str) -> Result<Vec<u8>> {
    if entry.is_dir() {
        return files::read(&entry.join(path));
    }
    let mut bytes = Vec::new();
    open(entry)?.by_name(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn open(jar: &Path) -> Result<zip::ZipArchive<BufReader<File>>> {
    Ok(zip::ZipArchive::new(BufReader::new(File::open(jar)?))?)
}

/// Gives the name of the class that belongs at this path. A path that could lead out of a folder has none.
pub fn class_at(path: &str) -> Option<String> {
    let name = path.strip_suffix(".class")?;
    (!name.contains(['.', '-', '\\', ':']) && !name.starts_with('/')).then(|| name.replace('/', "."))
}

/// Copies the wanted classes of a jar or a folder into a folder, except those that it has already.
pub fn copy_classes(entry: &Path, into: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
    for path in paths_in(entry) {
        if class_at(&path).is_some_and(|class| is_wanted(&class)) && !into.join(&path).exists() {
            files::write(&into.join(&path), read_in(entry, &path)?)?;
        }
    }
    Ok(())
}

/// Gives a checksum that stays the same when the same files are packaged again. If the bytes are not a jar, it is their
/// own checksum.
pub fn checksum_of_content(jar: &[u8]) -> u64 {
    let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(jar)) else { return files::checksum(jar) };
    let count = zip.len();
    let entry = |index| {
        let entry = zip.by_index_raw(index).ok()?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        (!is_inert(&name) && !entry.is_dir()).then(|| (name, entry.crc32(), entry.size()))
    };
    files::checksum((0..count).filter_map(entry).collect::<BTreeSet<_>>())
}

fn url(entry: &Path) -> String {
    let path = entry.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    file_url(&path) + if entry.is_file() { "" } else { "/" }
}

/// Gives the URL of an absolute path that has forward slashes. Java wants four slashes before a server's name.
fn file_url(path: &str) -> String {
    let path = path.replacen("//?/UNC/", "//", 1);
    let path = path.strip_prefix("//?/").unwrap_or(&path);
    let start = if path.starts_with("//") { "file:////" } else { "file:/" };
    format!("{start}{}", escaped_in_manifest(path.trim_matches('/')))
}

/// Escapes a path with forward slashes for a manifest's class path.
pub fn escaped_in_manifest(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED).to_string()
}

#[test]
fn a_url_keeps_the_drive_or_the_server_of_its_path() {
    for (path, expected) in [
        ("/a b/é#.jar", "file:/a%20b/%C3%A9%23.jar"),
        ("C:/a/b.jar", "file:/C:/a/b.jar"),
        ("//?/C:/a/b.jar", "file:/C:/a/b.jar"),
        ("//server/share/b.jar", "file:////server/share/b.jar"),
        ("//?/UNC/server/share/b.jar", "file:////server/share/b.jar"),
    ] {
        assert_eq!(file_url(path), expected);
    }
}
