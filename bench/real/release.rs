//! Reads source files from the `sources` jar of a release.

use crate::case::source_path;
use crate::common::files::{work_folder, write};
use crate::common::subject::download;
use crate::java_file::JavaFile;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::Read;
use zip::ZipArchive;

/// Gives a class as it was in a release. The jar is kept, so that Maven starts only once for it.
pub fn read_class(artifact: &str, version: &str, class: &str) -> Result<JavaFile> {
    let coordinates = format!("{artifact}:{version}");
    let jar = work_folder("real")?.join(format!("sources/{}.jar", coordinates.replace(':', "-")));
    if !jar.exists() {
        let unfinished = jar.with_extension("part");
        write(&unfinished, &download(&coordinates, "jar:sources")?)?;
        fs::rename(unfinished, &jar)?;
    }
    let mut bytes = Vec::new();
    ZipArchive::new(File::open(jar)?)?
        .by_name(&source_path(class))
        .with_context(|| format!("{coordinates} has no class {class}"))?
        .read_to_end(&mut bytes)?;
    Ok(JavaFile::from_bytes(&bytes))
}
