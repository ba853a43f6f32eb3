//! Reads and writes files, and computes their checksums. A file is written whole or not at all.

use crate::system::{errors, interrupt, progress};
use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs;
use std::fs::{File, TryLockError};
use std::hash::{Hash, Hasher};
use std::io::{BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

/// This is the size limit for what people write: settings, build files and sources.
pub const LARGEST_SOURCE: u64 = 32 << 20;
pub const LARGEST_RESULT: u64 = 512 << 20;

pub fn checksum(value: impl Hash) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Gives the checksum of a jar, or of the classes in a folder. It stays the same when they are compiled again.
pub fn checksum_of_code(entry: &Path) -> u64 {
    let code = under(entry).filter(|file| file == entry || has_extension(file, "class"));
    checksum(code.map(|file| checksum(read(&file).ok())).collect::<Vec<_>>())
}

/// Reads text as editors save it: in UTF-8, or in the encoding that a byte order mark names.
pub fn read_text(path: &Path) -> Result<String> {
    read_text_up_to(path, LARGEST_RESULT)
}

pub fn read_text_up_to(path: &Path, most: u64) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_up_to(path, most)?).0.into_owned())
}

/// Reads a file, and refuses one that has more than `most` bytes.
pub fn read_up_to(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let stated = path.metadata().map_or(0, |metadata| metadata.len());
    if stated <= most {
        // A pipe states no size.
        let read = File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
        read.with_context(|| format!("can't read {}", path.display()))?;
    }
    if stated.max(bytes.len() as u64) > most {
        let cause = format!("{} is larger than {} MiB, the limit for such a file", path.display(), most >> 20);
        return Err(errors::wrong_input(cause, "Check that it is the right file, and make it smaller."));
    }
    Ok(bytes)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("can't read {}", path.display()))
}

pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("can't create {}", path.display()))
}

/// Replaces a file in one step, and makes its folder if need be.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    make_folder(folder)?;
    let replace = || -> std::io::Result<()> {
        // Unlike the default, this gives the file the user's usual permissions.
        let mut temporary = tempfile::Builder::new().make_in(folder, |temporary| File::create_new(temporary))?;
        temporary.as_file_mut().write_all(content.as_ref())?;
        let mut temporary = temporary.into_temp_path();
        once_closed(|| fs::rename(&temporary, path))?;
        temporary.disable_cleanup(true);
        Ok(())
    };
    replace().with_context(|| format!("can't write {}", path.display()))
}

/// Adds to the end of a file, which is made if it is missing.
pub fn append(path: &Path, content: &str) -> Result<()> {
    make_folder(path.parent().unwrap_or(path))?;
    let file = File::options().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(content.as_bytes()))
        .with_context(|| format!("can't write {}", path.display()))
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(path, serde_json::to_string_pretty(value)? + "\n")
}

/// Writes compressed JSON with a checksum, so that damage shows.
pub fn write_compressed(path: &Path, value: &impl Serialize) -> Result<()> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 0)?;
    encoder.include_checksum(true)?;
    encoder.write_all(&serde_json::to_vec(value)?)?;
    write(path, encoder.finish()?)
}

/// Reads what [`write_compressed`] wrote. It gives nothing if the file is missing or damaged, and must be made again.
pub fn read_compressed<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let decoder = zstd::Decoder::new(File::open(path).ok()?).ok()?;
    serde_json::from_reader(BufReader::new(decoder)).ok()
}

/// Copies all that is below a folder, if it is there, into another.
pub fn copy_all(from: &Path, into: &Path) -> Result<()> {
    make_folder(into)?;
    for entry in WalkDir::new(from).follow_links(true).min_depth(1).into_iter().flatten() {
        let target = into.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() { make_folder(&target)? } else { copy(entry.path(), &target)? }
    }
    Ok(())
}

/// Moves a file or a folder, and replaces whatever is at the new path.
pub fn rename(from: &Path, to: &Path) -> Result<()> {
    remove(to)?;
    make_folder(to.parent().unwrap_or(to))?;
    once_closed(|| fs::rename(from, to)).with_context(|| format!("can't move {} to {}", from.display(), to.display()))
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::copy(from, to).map(drop).with_context(|| format!("can't copy {} to {}", from.display(), to.display()))
}

/// Removes a file or a folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    once_closed(|| match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    })
    .with_context(|| format!("can't remove {}", path.display()))
}

/// Removes a file that the user names, if it is there. A folder is refused.
pub fn remove_file(path: &Path) -> Result<()> {
    if !path.exists() {
        return Ok(());
    }
    once_closed(|| fs::remove_file(path)).with_context(|| format!("can't replace {}", path.display()))
}

/// Repeats a change for up to five seconds while its file is in use. Windows refuses to replace, move or remove such a
/// file, and a JVM that has been stopped, or a virus scanner, keeps its files open a little longer.
fn once_closed(change: impl Fn() -> std::io::Result<()>) -> std::io::Result<()> {
    for _ in 0..50 {
        match change() {
            Err(error) if errors::may_be_in_use(&error) => std::thread::sleep(Duration::from_millis(100)),
            result => return result,
        }
    }
    change()
}

/// Gives the entries of a folder, sorted. A missing folder has none.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name();
    entries.into_iter().flatten().map(walkdir::DirEntry::into_path).collect()
}

/// Gives the files at or below a path, sorted.
pub fn under(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Gives the part of a path below a folder, with forward slashes.
pub fn relative(path: &Path, folder: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/")
}

/// Writes a path as other programs print it, without `.` and with one separator between its parts. On Windows, a joined
/// path may have both kinds of slashes.
pub fn with_native_separators(path: &Path) -> PathBuf {
    path.components().collect()
}

/// Gives the top folder of the Git work tree that holds this folder.
pub fn repository_top(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

/// Resolves `.` and `..` in a path, without looking at the file system.
pub fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidy, part| {
        if part == Component::ParentDir {
            tidy.pop();
        } else {
            tidy.push(part);
        }
        tidy
    })
}

/// Gives a checksum that changes whenever a file at or below these paths does, without reading any.
pub fn checksum_of_metadata<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> u64 {
    let files = paths.into_iter().flat_map(|path| under(path.as_ref()));
    let metadata = files.map(|file| (fs::metadata(&file).ok().map(|m| (m.len(), m.modified().ok())), file));
    checksum(metadata.collect::<Vec<_>>())
}

/// Gives the latest time at which a file at or below these paths was modified.
pub fn last_change<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Option<SystemTime> {
    let files = paths.into_iter().flat_map(|path| under(path.as_ref()));
    files.filter_map(|file| fs::metadata(file).ok()?.modified().ok()).max()
}

/// Gives a folder in which all users of this machine can keep a lock. macOS and Windows give each user a temporary folder
/// of their own.
pub fn machine_folder() -> PathBuf {
    let shared = match std::env::consts::OS {
        "macos" => Some("/tmp".into()),
        "windows" => std::env::var_os("ProgramData").map(PathBuf::from),
        _ => None,
    };
    shared.unwrap_or_else(std::env::temp_dir)
}

/// Waits for a lock that lasts until the file is dropped or the process ends.
pub fn lock(path: &Path, holder: &str) -> Result<File> {
    // NFS locks only a file that is open for writing. But another user may own the file, and elsewhere reading is enough.
    // Windows does not lock a file that is open only for appending.
    let file = File::options().read(true).append(true).create(true).open(path).or_else(|e| File::open(path).or(Err(e)));
    let file = file.with_context(|| format!("can't open {}", path.display()))?;
    let mut announced = false;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(e)) => return Err(e).context(format!("can't lock {}", path.display())),
            Err(TryLockError::WouldBlock) if !announced => {
                progress::say(format!("Waiting for {holder} to finish"));
                announced = true;
            }
            Err(TryLockError::WouldBlock) => interrupt::pause(Duration::from_millis(100))?,
        }
    }
}

#[test]
fn a_lock_is_open_for_writing_even_if_its_file_was_there() {
    let file = tempfile::NamedTempFile::new().unwrap();
    lock(file.path(), "nobody").unwrap().write_all(b"x").unwrap();
    assert_eq!(read(file.path()).unwrap(), b"x");
}

#[cfg(windows)]
#[test]
fn a_file_is_replaced_once_another_program_has_closed_it() {
    use std::os::windows::fs::OpenOptionsExt;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.jar");
    write(&path, "old").unwrap();
    // A JVM shares its jars for reading and writing, but not for deleting.
    let held = File::options().read(true).share_mode(3).open(&path).unwrap();
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(300));
        drop(held);
    });
    write(&path, "new").unwrap();
    assert_eq!(read(&path).unwrap(), b"new");
}
