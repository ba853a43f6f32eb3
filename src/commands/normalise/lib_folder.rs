//! Collects the jars for the `lib` folder of a normalised project.

use crate::jvm::jar;
use crate::system::files;
use crate::system::text::free_name;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Holds the jars of one copy, each under a file name of its own.
pub struct LibFolder {
    /// This maps each file name in `lib` to the jar that it is taken from.
    pub jars: BTreeMap<String, PathBuf>,
    /// This maps each class path entry to its file name in `lib`.
    names: BTreeMap<PathBuf, String>,
    /// Jars that are made from class folders are written into this folder.
    scratch: PathBuf,
}

impl LibFolder {
    pub fn new(scratch: PathBuf) -> LibFolder {
        LibFolder { jars: BTreeMap::new(), names: BTreeMap::new(), scratch }
    }

    /// Adds a jar, or a folder of classes as a jar, and gives its path in the copy. Gives `None` if the entry is
    /// missing or empty.
    pub fn add(&mut self, entry: &Path) -> Result<Option<String>> {
        if !self.names.contains_key(entry) {
            if files::under(entry).next().is_none() {
                return Ok(None);
            }
            let name = files::file_name(entry).replace([':', ';', '$'], "_") + if entry.is_dir() { ".jar" } else { "" };
            // Two groups may have an artifact of one name and version.
            let name = free_name(&name, |number| format!("{number}_{name}"), |name| !self.jars.contains_key(name));
            let file = if entry.is_dir() { self.scratch.join(&name) } else { entry.into() };
            if entry.is_dir() {
                jar::write(&file, &[], Some(entry))?;
            }
            self.jars.insert(name.clone(), file);
            self.names.insert(entry.into(), name);
        }
        Ok(Some(format!("lib/{}", self.names[entry])))
    }
}
