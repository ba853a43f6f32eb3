//! Writes the copies into the folder of `--into`, together with their shared store of jars. A project appears there
//! whole or not at all.

use super::checksums::{self, CHECKSUMS_FILE, JMHMIN_OUTPUT};
use super::module_copy::ModuleCopy;
use crate::jvm::layout::LayoutProperties;
use crate::system::{errors, files, interrupt};
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// This folder beside the projects holds the jars that their `lib` folders link to.
pub const JAR_STORE: &str = "_jars";

/// Writes each copy into a folder of its module's name. With `copy_jars`, `lib` holds the jars themselves in place of
/// links.
pub fn write_copies(destination: &Path, copies: &[ModuleCopy], copy_jars: bool) -> Result<()> {
    files::make_folder(destination)?;
    let _lock = files::lock(&files::machine_folder().join("jmhmin-normalise.lock"), "another `jmhmin normalise`")?;
    let store = destination.join(JAR_STORE);
    if !copy_jars && !store.join(CHECKSUMS_FILE).exists() && !files::children(&store).is_empty() {
        return Err(not_written_by_jmhmin(&store));
    }
    copies.iter().try_for_each(|copy| check_replaceable(&destination.join(&copy.module.name), copy))?;
    let scratch = tempfile::Builder::new().prefix(".jmhmin-").tempdir_in(destination);
    let scratch = scratch.with_context(|| format!("can't write in {}", destination.display()))?;
    // `new` has the same layout as the destination, so the relative links to the jars already work there.
    let (new, old) = (scratch.path().join("new"), scratch.path().join("old"));
    let mut stored = BTreeSet::new();
    for copy in copies {
        let folder = new.join(&copy.module.name);
        copy.tree.write_to(&folder)?;
        for (name, jar) in &copy.lib.jars {
            let (content, target) = (files::read(jar)?, folder.join("lib").join(name));
            if copy_jars {
                files::write(&target, content)?;
                continue;
            }
            let sum = checksums::sha256(&content);
            let path = format!("{sum:.16}/{name}");
            files::write(&new.join(JAR_STORE).join(&path), content)?;
            link(&Path::new("../..").join(JAR_STORE).join(&path), &target)?;
            stored.insert((path, sum));
        }
        files::write(&folder.join(CHECKSUMS_FILE), checksums::list(&folder).concat())?;
    }
    interrupt::check_interrupt()?;
    if !stored.is_empty() {
        add_to_store(&new.join(JAR_STORE), &store, &stored)?;
    }
    files::make_folder(&old)?;
    for name in copies.iter().map(|copy| &copy.module.name) {
        let (target, traces) = (destination.join(name), JMHMIN_OUTPUT);
        if target.exists() {
            rename(&target, &old.join(name))?;
        }
        rename(&new.join(name), &target).or_else(|error| rename(&old.join(name), &target).and(Err(error)))?;
        if old.join(name).join(traces).exists() {
            rename(&old.join(name).join(traces), &target.join(traces))?;
        }
    }
    Ok(())
}

fn add_to_store(from: &Path, store: &Path, jars: &BTreeSet<(String, String)>) -> Result<()> {
    let listed = files::read_text(&store.join(CHECKSUMS_FILE)).unwrap_or_default();
    let known = listed.lines().filter_map(|line| line.split_once("  ")).map(|(sum, path)| (path.into(), sum.into()));
    let all: BTreeSet<_> = known.chain(jars.iter().cloned()).collect();
    // The list is written first, since it marks the store as jmhmin's.
    files::write(
        &store.join(CHECKSUMS_FILE),
        all.iter().map(|(path, sum)| format!("{sum}  {path}\n")).collect::<String>(),
    )?;
    for (path, _) in jars {
        let target = store.join(path);
        files::make_folder(target.parent().unwrap_or(store))?;
        rename(&from.join(path), &target)?;
    }
    Ok(())
}

/// Refuses to replace a folder unless it holds an unedited copy of the same project.
fn check_replaceable(folder: &Path, copy: &ModuleCopy) -> Result<()> {
    if fs::symlink_metadata(folder).is_err() {
        return Ok(());
    }
    let (Ok(properties), Ok(listed)) = (LayoutProperties::read(folder), files::read_text(&folder.join(CHECKSUMS_FILE)))
    else {
        return Err(not_written_by_jmhmin(folder));
    };
    let (listed, origin) = (BTreeSet::from_iter(listed.lines()), properties.text("origin"));
    // A jar that is gone from the store is no work of the user's.
    let is_edited = |line: &&String| !listed.contains(line.trim_end_matches('\n')) && !line.starts_with("missing");
    let cause = match checksums::list(folder).iter().find(is_edited).and_then(|line| line.split_once("  ")) {
        _ if origin != copy.origin() => format!("holds {origin}, and this is {}", copy.origin()),
        Some((_, path)) => format!("has been changed since it was normalised, as in {}", path.trim_end()),
        None => return Ok(()),
    };
    Err(errors::wrong_input(
        format!("{} {cause}", folder.display()),
        "Move or delete it, or give --into another folder.",
    ))
}

fn not_written_by_jmhmin(folder: &Path) -> anyhow::Error {
    let cause = format!("{} is already there, and jmhmin did not write it", folder.display());
    errors::wrong_input(cause, "Move it away, or give --into another folder.")
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).with_context(|| format!("can't move {} to {}", from.display(), to.display()))
}

fn link(original: &Path, path: &Path) -> Result<()> {
    #[cfg(unix)]
    let made = std::os::unix::fs::symlink(original, path);
    #[cfg(windows)]
    let made = std::os::windows::fs::symlink_file(original, path);
    made.map_err(|e| errors::failed(format!("can't make a symbolic link at {}: {e}", path.display()), "Pass --copy."))
}
