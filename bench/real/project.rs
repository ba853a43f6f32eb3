//! Keeps a recent release as a Git repository, and undoes a fix in its work tree.

use crate::case::{Case, source_path};
use crate::common::subject::{Subject, assemble};
use crate::common::timing::timed;
use crate::java_file::JavaFile;
use crate::release;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

/// A project has its base on `main`. All cases of one release share it, so that jmhmin's caches stay warm.
pub struct Project {
    pub subject: Subject,
}

impl Project {
    /// Gives a case's project in a folder, and makes it if it is missing. Its base lacks the tests that any case of the
    /// same release leaves out, so that a case's result does not depend on which others are run.
    pub fn open(case: &Case, all: &[Case], folder: &Path) -> Result<Project> {
        let coordinates = case.base_coordinates();
        let of_release = all.iter().filter(|other| other.base_coordinates() == coordinates);
        let left_out: BTreeSet<_> = of_release.flat_map(|other| &other.leave_out).map(String::as_str).collect();
        let message = format!("Add {coordinates}\n\n{}", Vec::from_iter(left_out.iter().copied()).join("\n"));

        let name = format!("{}-{}", case.artifact.rsplit(':').next().unwrap_or_default(), case.base);
        let root = folder.join(&name);
        if !root.exists() {
            fs::create_dir_all(folder)?;
            let unfinished = tempfile::tempdir_in(folder)?;
            assemble(&coordinates, missing_property(&case.artifact), unfinished.path())?;
            for test in left_out {
                remove_test(unfinished.path(), test).with_context(|| format!("could not leave out {test}"))?;
            }
            commit_base(unfinished.path(), &message)?;
            fs::rename(unfinished.keep(), &root)?;
        }
        let committed = String::from_utf8(git(&root, &["log", "-1", "--format=%B", "main"])?)?;
        ensure!(committed.trim() == message.trim(), "{} leaves out other tests; delete it", root.display());
        Ok(Project { subject: Subject { name, root } })
    }

    /// Undoes a case's fix, runs an action, and restores the base.
    pub fn with_regression<T>(&self, case: &Case, action: impl FnOnce(&Project) -> Result<T>) -> Result<T> {
        // An interrupted run may have left its edits.
        self.restore_base()?;
        let result = self.undo_fix(case).and_then(|()| action(self));
        self.restore_base()?;
        result
    }

    /// Gives the difference between the base and the work tree.
    pub fn patch(&self) -> Result<Vec<u8>> {
        git(&self.subject.root, &["diff", "--no-color", "--no-ext-diff", "--src-prefix=a/", "--dst-prefix=b/", "main"])
    }

    /// Gives Git's checksum of the base's files.
    pub fn base_checksum(&self) -> Result<Vec<u8>> {
        git(&self.subject.root, &["rev-parse", "main^{tree}"])
    }

    fn undo_fix(&self, case: &Case) -> Result<()> {
        for name in case.methods.iter().chain(&case.needs) {
            let older = release::read_class(&case.artifact, &case.older, &name.class)?;
            let path = self.subject.root.join("src/main/java").join(source_path(&name.class));
            edit(&path, |file| file.put_back(&name.member, &older, &case.renamed))?;
        }
        ensure!(!self.patch()?.is_empty(), "the methods are the same in {} and {}", case.older, case.base);
        Ok(())
    }

    fn restore_base(&self) -> Result<()> {
        git(&self.subject.root, &["checkout", "main", "--", "."]).map(drop)
    }
}

/// Gives any property without which an artifact's tests do not start.
fn missing_property(artifact: &str) -> &'static str {
    match artifact {
        // Its pom refers to this property, which only JaCoCo's plugin sets.
        "commons-io:commons-io" => "<argLine></argLine>",
        _ => "",
    }
}

/// Removes `a.b.C#m` from its class, or deletes the class `a.b.C`.
fn remove_test(root: &Path, test: &str) -> Result<()> {
    let path = |class| root.join("src/test/java").join(source_path(class));
    match test.split_once('#') {
        Some((class, method)) => edit(&path(class), |file| file.remove(method)),
        None => Ok(fs::remove_file(path(test))?),
    }
}

fn edit(path: &Path, change: impl FnOnce(&mut JavaFile) -> Result<()>) -> Result<()> {
    let mut file = JavaFile::from_bytes(&fs::read(path).with_context(|| format!("could not read {}", path.display()))?);
    change(&mut file).with_context(|| format!("could not edit {}", path.display()))?;
    Ok(fs::write(path, file.to_bytes())?)
}

fn commit_base(root: &Path, message: &str) -> Result<()> {
    fs::write(root.join(".gitignore"), "/target\n")?;
    git(root, &["init", "-b", "main"])?;
    // Some tests compare the line ends of their resources.
    git(root, &["config", "core.autocrlf", "false"])?;
    git(root, &["add", "."])?;
    git(root, &["-c", "user.name=bench", "-c", "user.email=", "commit", "-m", message]).map(drop)
}

fn git(root: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    Ok(timed(Command::new("git").args(arguments).current_dir(root))?.1)
}
