//! Keeps the records of commits in a file of JSON lines, which is only ever added to.
//!
//! Each line is whole by itself. So a line that a kill has cut short costs only its own commit, and two stores can be
//! joined by putting one after the other.

use crate::domain::history::{CommitRecord, RECORD_FORMAT};
use crate::system::text::counted;
use crate::system::{errors, files, progress};
use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// Every line starts with this.
const START: &str = "{\"format\":";

pub struct Store<'a> {
    pub file: &'a Path,
}

/// Gives the store for a project whose settings name none.
pub fn default_file(root: &Path) -> Result<PathBuf> {
    let no_folder = || errors::wrong_input("this user has no folder for data", "Name a file with --store.");
    let name = format!(
        "{}-{:08x}.jsonl",
        files::file_name(root),
        xxhash_rust::xxh3::xxh3_64(root.as_os_str().as_encoded_bytes()) as u32
    );
    Ok(dirs::data_local_dir().ok_or_else(no_folder)?.join("jmhmin").join("history").join(name))
}

impl Store<'_> {
    /// Gives the records that were made with these settings. It refuses a file that is no store, since that would be
    /// added to.
    pub fn read(&self, settings: &Map<String, Value>) -> Result<Vec<CommitRecord>> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        if !self.file.exists() {
            return Ok(Vec::new());
        }
        let refuse = |cause: &str, remedy| errors::wrong_input(format!("{} {cause}", self.file.display()), remedy);
        if self.file.is_dir() {
            return Err(refuse("is a folder", "Give --store a file, such as jmhmin-history.jsonl."));
        }
        let bytes = files::read_up_to(self.file, files::LARGEST_RESULT)?;
        let (text, encoding, _) = encoding_rs::UTF_8.decode(&bytes);
        if encoding != encoding_rs::UTF_8 {
            return Err(refuse("is not UTF-8, so nothing can be added to it", "Save it as UTF-8."));
        }
        let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty()));
        let (mut records, mut damaged) = (Vec::new(), 0);
        for line in &lines {
            match (serde_json::from_str::<Versioned>(line), serde_json::from_str::<CommitRecord>(line)) {
                (Ok(Versioned { format }), _) if format != RECORD_FORMAT => {
                    return Err(errors::other_format(self.file.display(), format, RECORD_FORMAT));
                }
                (_, Ok(record)) => records.push(record),
                _ => damaged += 1,
            }
        }
        let is_cut_short = |line: &&str| {
            let is_open = serde_json::from_str::<Value>(line).is_err_and(|error| error.is_eof());
            is_open && (line.starts_with(START) || START.starts_with(line))
        };
        if records.is_empty() && !lines.iter().all(is_cut_short) {
            return Err(refuse("is no store of `jmhmin history`", "Give --store a file of its own."));
        } else if damaged > lines.iter().filter(|line| is_cut_short(line)).count() {
            let (count, file) = (counted(damaged, "damaged line"), self.file.display());
            progress::warn(format!("{file} has {count}. Any commit that now lacks its record is counted again"));
        }
        records.retain(|record| record.settings == *settings);
        Ok(records)
    }

    /// Adds a record in one write, while no other writer does.
    pub fn append(&self, record: &CommitRecord) -> Result<()> {
        files::make_folder(self.file.parent().unwrap_or(self.file))?;
        let mut file = files::lock(self.file, "another jmhmin that adds to this history")?;
        let line = serde_json::to_string(record)?;
        let mut append = || {
            let mut last = *b"\n";
            if file.metadata()?.len() > 0 {
                file.seek(SeekFrom::End(-1))?;
                file.read_exact(&mut last)?;
            }
            file.write_all(format!("{}{line}\n", if last == *b"\n" { "" } else { "\n" }).as_bytes())?;
            file.sync_data()
        };
        append().with_context(|| format!("can't write {}", self.file.display()))
    }

    /// Adds those of these records whose commits the store lacks.
    pub fn add_missing(&self, settings: &Map<String, Value>, records: &[CommitRecord]) -> Result<()> {
        let known = self.read(settings)?;
        let is_same = |a: &CommitRecord, b: &CommitRecord| (&a.commit, &a.not_built) == (&b.commit, &b.not_built);
        let mut missing = records.iter().filter(|record| !known.iter().any(|other| is_same(record, other)));
        missing.try_for_each(|record| self.append(record))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(commit: String) -> CommitRecord {
        CommitRecord { format: RECORD_FORMAT, commit, other_changes: vec!["größer".into()], ..Default::default() }
    }

    fn commits(file: &Path) -> Result<Vec<String>> {
        Ok(Store { file }.read(&Map::new())?.into_iter().map(|record| record.commit).collect())
    }

    #[test]
    fn a_kill_at_any_byte_costs_only_the_record_that_was_being_written() {
        let file = &tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let line = serde_json::to_vec(&record("cut".into())).unwrap();
        for length in 0..line.len() {
            files::write(file, &line[..length]).unwrap();
            assert!(commits(file).unwrap().is_empty());
            Store { file }.append(&record("next".into())).unwrap();
            assert_eq!(commits(file).unwrap(), ["next"]);
        }
    }

    #[test]
    fn writers_at_the_same_time_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let store = &Store { file: &folder.path().join("new/history.jsonl") };
        let names = Vec::from_iter((10..50).map(|number| number.to_string().repeat(5000)));
        std::thread::scope(|scope| {
            for part in names.chunks(10) {
                scope.spawn(move || part.iter().for_each(|name| store.append(&record(name.clone())).unwrap()));
            }
        });
        let mut found = commits(store.file).unwrap();
        found.sort();
        assert!(found == names);
    }

    #[test]
    fn format_1_opens_as_editors_save_it_and_other_files_are_refused() {
        let (file, sample) = (
            &tempfile::NamedTempFile::new().unwrap().into_temp_path(),
            include_str!("../../../tests/formats/1/history.jsonl"),
        );
        let read = |bytes: &[u8]| files::write(file, bytes).and_then(|()| Store { file }.read(&Map::new()));
        for text in [sample.to_owned(), format!("\u{feff}{}", sample.replace('\n', "\r\n\r\n"))] {
            let again =
                read(text.as_bytes()).unwrap().into_iter().map(|one| serde_json::to_string(&one).unwrap() + "\n");
            assert_eq!(again.collect::<String>(), sample);
        }
        for (bytes, cause) in [
            (&b"# Notes\n"[..], "is no store"),
            (b"{\n  \"format\": 1\n}\n", "is no store"),
            (b"{\"format\":2}\n", "has format 2"),
            (b"\xff\xfe{\0", "is not UTF-8"),
        ] {
            assert!(read(bytes).err().unwrap().to_string().contains(cause), "{cause}");
        }
    }
}
