//! Records what an export wrote, so that the next one keeps the names and never overwrites an edited file.

use super::ExportedFiles;
use crate::system::{errors, files};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

const FILE: &str = "jmhmin-export.json";
const FORMAT: u32 = 1;

/// A folder that has one of these files is some other build's.
const BUILD_FILES: [&str; 5] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

/// This is the file's content. It is meant to be committed.
#[derive(Serialize, Deserialize)]
pub struct ExportRecord {
    format: u32,
    /// This maps each generated class to its exported name. A name is never given to another class, whose times would
    /// mean something else.
    pub names: BTreeMap<String, String>,
    /// This maps each file to the checksum of the text that was written.
    files: BTreeMap<String, String>,
}

impl ExportRecord {
    /// Reads the record of a folder. It refuses a folder that holds another build.
    pub fn read(folder: &Path) -> Result<ExportRecord> {
        let file = folder.join(FILE);
        if !file.exists() {
            let in_the_way = BUILD_FILES
                .map(|name| folder.join(name))
                .into_iter()
                .chain([folder.into()])
                .find(|path| path.is_file());
            return match in_the_way {
                None => Ok(ExportRecord { format: FORMAT, names: BTreeMap::new(), files: BTreeMap::new() }),
                Some(path) => Err(errors::wrong_input(
                    format!("{} is already there, and no export wrote it", path.display()),
                    "Give --export a folder of its own, such as benchmarks.",
                )),
            };
        }
        let damaged = |cause: String| {
            errors::wrong_input(format!("{} {cause}", file.display()), "Restore it, or export to a new folder.")
        };
        let record: ExportRecord =
            serde_json::from_str(&files::read_text(&file)?).map_err(|e| damaged(format!("is damaged: {e}")))?;
        let is_a_name = |name: &String| {
            name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        match record.names.values().find(|name| !is_a_name(name)) {
            _ if record.format != FORMAT => Err(errors::other_format(file.display(), record.format, FORMAT)),
            Some(name) => Err(damaged(format!("has `{name}`, which is no name for a class"))),
            None => Ok(record),
        }
    }

    /// Writes these files, and deletes those of earlier exports that are no longer needed. It leaves any file that was
    /// edited, and gives the paths of those that it would have changed.
    pub fn replace_files(&mut self, folder: &Path, new: &ExportedFiles) -> Result<Vec<String>> {
        let mut edited = Vec::new();
        // Only files that are really below the folder are looked at, whatever paths the record has.
        let present: Vec<_> = files::under(folder).map(|file| files::relative(&file, folder)).collect();
        let stale = present.iter().filter(|path| self.files.contains_key(*path) && !new.contains_key(*path));
        let mut recorded = BTreeMap::new();
        for path in Vec::from_iter(new.keys().chain(stale)) {
            let (file, due) = (folder.join(path), new.get(path).map(|text| checksum(text)));
            let found = file.exists().then(|| files::read_text(&file)).transpose()?.map(|text| checksum(&text));
            let written = self.files.get(path).cloned();
            if found.is_some() && found != written && found != due {
                edited.extend((due != written).then(|| path.clone()));
                recorded.extend(written.map(|checksum| (path.clone(), checksum)));
                continue;
            }
            match new.get(path) {
                Some(_) if found == due => {}
                Some(text) => files::write(&file, text)?,
                None => files::remove(&file)?,
            }
            recorded.extend(due.map(|checksum| (path.clone(), checksum)));
        }
        self.files = recorded;
        files::write_json(&folder.join(FILE), self)?;
        Ok(edited)
    }
}

/// Git and editors change the ends of lines without anyone editing the file.
fn checksum(text: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.replace("\r\n", "\n").as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(all: &[(&str, &str)]) -> ExportedFiles {
        all.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect()
    }

    #[test]
    fn only_files_that_nobody_has_edited_are_replaced_or_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let export = |all: &[(&str, &str)]| {
            ExportRecord::read(folder.path()).unwrap().replace_files(folder.path(), &texts(all)).unwrap()
        };
        let save = |path: &str, text: &str| files::write(&folder.path().join(path), text).unwrap();
        save("own", "mine");
        let first = ["changed", "crlf", "edited", "edited-same", "stale", "stale-edited"].map(|path| (path, "1\n"));
        assert!(export(&first).is_empty());
        ["edited", "edited-same", "stale-edited"].iter().for_each(|path| save(path, "mine"));
        save("crlf", "\u{feff}1\r\n");
        let second = [("changed", "2"), ("crlf", "2"), ("edited", "2"), ("edited-same", "1\n"), ("own", "2")];
        for _ in 0..2 {
            assert_eq!(export(&second), ["edited", "own", "stale-edited"]);
        }
        let left = files::under(folder.path()).filter(|file| !file.ends_with(FILE));
        let left: ExportedFiles =
            left.map(|file| (files::file_name(&file), files::read_text(&file).unwrap())).collect();
        let mine = ["edited", "edited-same", "own", "stale-edited"].map(|path| (path, "mine"));
        assert_eq!(left, texts(&[&mine[..], &[("changed", "2"), ("crlf", "2")]].concat()));
    }

    #[test]
    fn format_1_still_opens() {
        let record = ExportRecord::read("tests/formats/1".as_ref()).unwrap();
        assert_eq!(record.names["core.CalcCheck_2b290c25"], "CalcCheckNegatesBenchmark");
        assert_eq!(record.files[".gitignore"], checksum("target/\n"));
    }
}
