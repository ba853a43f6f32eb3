//! Finds the merge base, and copies its files out. The user's work tree, index and references are only read.

use super::ci;
use crate::jvm::build::Workspace;
use crate::system::process::{self, ProcessOutput};
use crate::system::{errors, files};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

/// These revisions are tried in order where nothing names a base.
const USUAL_BASES: [&str; 3] = ["origin/HEAD", "main", "master"];

/// Git sets these variables inside a hook, where they would direct every command at the user's repository.
const HOOK_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

/// These settings make the copy whole, and keep Git from running or writing anything on the user's side.
const ISOLATING_SETTINGS: [&str; 6] = [
    "core.longpaths=true",
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "submodule.recurse=false",
];

pub(super) const DEEPEN: &str = "Fetch the history with `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`. \
                                 On GitHub Actions set `fetch-depth: 0`, and on GitLab `GIT_DEPTH: 0`.";

/// This version gave `git rev-parse` the option `--end-of-options`.
const OLDEST_VERSION: [u32; 2] = [2, 30];

/// A revision is a commit in the user's repository.
pub struct Revision {
    /// This is the full name of the commit.
    pub commit: String,
    /// This is the top folder of the user's work tree.
    pub top: PathBuf,
    /// Tells whether this is the commit that is checked out.
    pub is_head: bool,
}

/// Runs Git in one folder.
pub(super) struct Git<'a> {
    pub folder: &'a Path,
    pub log: &'a Path,
}

impl Revision {
    /// Finds the merge base of `HEAD` and the given revision. Without one, it takes the revision that CI implies, or
    /// else the usual main branch.
    pub fn merge_base(workspace: &Workspace, given: Option<&str>) -> Result<Revision> {
        let git = Git { folder: &workspace.root, log: &workspace.out.log("git") };
        let (top, shallow) = (git.top()?, git.is_shallow()?);
        let implied = ci::base();
        let names = match (given, implied.as_deref()) {
            (Some(name), _) => vec![name],
            (None, Some(name)) if shallow => vec![name],
            // After a forced push, no clone has the commit before it.
            (None, implied) => implied.into_iter().chain(USUAL_BASES).collect(),
        };
        // A CI server's clone has the other branches only under origin.
        for name in names.iter().flat_map(|name| [name.to_string(), format!("origin/{name}")]) {
            let Some(commit) = git.commit(&name)? else { continue };
            return match git.last_line(&["merge-base", "HEAD", &commit])? {
                Some(commit) => Ok(Revision { is_head: git.commit("HEAD")?.as_ref() == Some(&commit), commit, top }),
                None if shallow => Err(errors::wrong_input(
                    format!("this shallow clone does not reach back to where HEAD left `{name}`"),
                    DEEPEN,
                )),
                None => Err(errors::wrong_input(
                    format!("HEAD and `{name}` have no commit in common"),
                    "Name a revision of the history that is checked out.",
                )),
            };
        }
        Err(no_such_revision(&names.join("`, `"), shallow))
    }

    /// Gives the start of the commit's name, for messages.
    pub fn short(&self) -> &str {
        self.commit.get(..10).unwrap_or(&self.commit)
    }

    /// Gives the files of the work tree that may differ from this revision, deleted ones included. Ignored files are
    /// left out.
    pub fn changed_files(&self, log: &Path) -> Result<BTreeSet<PathBuf>> {
        // Unlike `diff` against the work tree, this leaves the index alone. It has two letters before each path.
        let status = ["--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"];
        let uncommitted = Git { folder: &self.top, log }.paths(&status)?;
        let uncommitted = uncommitted.iter().filter_map(|entry| entry.get(3..)).map(|path| self.top.join(path));
        Ok(self.committed_changes(log)?.into_iter().chain(uncommitted).collect())
    }

    /// Gives the files that differ between this revision and `HEAD`.
    pub fn committed_changes(&self, log: &Path) -> Result<BTreeSet<PathBuf>> {
        let diff = ["diff", "--name-only", "-z", "--no-renames", &self.commit, "HEAD", "--"];
        Ok(Git { folder: &self.top, log }.paths(&diff)?.iter().map(|path| self.top.join(path)).collect())
    }

    /// Copies the revision's files into an empty folder.
    pub fn check_out(&self, into: &Path, log: &Path) -> Result<()> {
        Git { folder: &self.top, log }.check_out(&self.commit, into)
    }
}

pub(super) fn no_such_revision(name: &str, is_shallow: bool) -> anyhow::Error {
    match is_shallow {
        true => errors::wrong_input(format!("this shallow clone has no revision `{name}`"), DEEPEN),
        false => errors::wrong_input(
            format!("the repository has no revision `{name}`"),
            "Name a branch, tag or commit. `git branch --all` lists the branches, and `git fetch` gets those that are missing.",
        ),
    }
}

/// Gives the files and folders below this one that Git ignores. There are none where the folder is no part of a
/// repository.
pub fn ignored_files(folder: &Path, log: &Path) -> Result<BTreeSet<PathBuf>> {
    let git = Git { folder, log };
    if files::repository_top(folder).is_none() || git.run(&["check-ignore", "--quiet", "."])?.succeeded {
        return Ok(BTreeSet::new());
    }
    let listed = git.paths(&["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"])?;
    Ok(listed.iter().map(|path| folder.join(path)).collect())
}

/// Gives the branch that origin names as its default. Otherwise it is `main`, unless there is only a `master`.
pub fn default_branch(top: &Path) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    let git = Git { folder: top, log: &scratch.path().join("git.log") };
    let of_origin = git.last_line(&["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"])?;
    if let Some(name) = of_origin.as_deref().and_then(|name| name.strip_prefix("refs/remotes/origin/")) {
        return Ok(name.into());
    }
    Ok(if git.commit("main")?.is_none() && git.commit("master")?.is_some() { "master" } else { "main" }.into())
}

/// Fails if this output of `git version` names a version that is too old.
fn refuse_an_old_version(stated: &str) -> Result<()> {
    let version = stated.strip_prefix("git version ").unwrap_or_default();
    let numbers: Vec<u32> = version.split('.').map_while(|number| number.parse().ok()).collect();
    if numbers.is_empty() || numbers[..] >= OLDEST_VERSION[..] {
        return Ok(());
    }
    let [major, minor] = OLDEST_VERSION;
    Err(errors::failed(format!("Git {version} is too old"), format!("Install Git {major}.{minor} or later.")))
}

impl Git<'_> {
    /// Gives the top folder of the work tree. It refuses a folder outside any, and a Git that is too old.
    pub fn top(&self) -> Result<PathBuf> {
        refuse_an_old_version(&self.last_line(&["version"])?.unwrap_or_default())?;
        let found = self.run(&["rev-parse", "--show-toplevel"])?;
        let top = found.lines.last().filter(|_| found.succeeded).and_then(|top| dunce::canonicalize(top).ok());
        top.ok_or_else(|| {
            errors::wrong_input(
                format!("Git finds no repository for {}:{}", self.folder.display(), found.excerpt("")),
                "Work in a clone of the project. Without Git, `jmhmin run` on both versions and `jmhmin compare` them.",
            )
        })
    }

    pub fn is_shallow(&self) -> Result<bool> {
        Ok(self.last_line(&["rev-parse", "--is-shallow-repository"])?.is_some_and(|answer| answer == "true"))
    }

    /// Copies a commit's files, with its submodules. The copy gets a repository of its own that borrows the objects,
    /// since many builds ask Git for their version or for a branch.
    fn check_out(&self, commit: &str, into: &Path) -> Result<()> {
        let failure = |output: ProcessOutput| {
            errors::failed(
                format!("Git can't check {commit:.10} out of {}:{}", self.folder.display(), output.excerpt("")),
                "Fetch what is missing, with `git fetch` or `git submodule update --init --recursive`.",
            )
        };
        let require_success =
            |output: ProcessOutput| if output.succeeded { Ok(output.lines) } else { Err(failure(output)) };
        let (copy, own) = (Git { folder: into, log: self.log }, into.join(".git"));
        files::make_folder(into)?;
        let hash = if commit.len() == 64 { "--object-format=sha256" } else { "--object-format=sha1" };
        require_success(copy.run(&["init", "--quiet", "--template=", hash])?)?;
        let common =
            self.folder.join(require_success(self.run(&["rev-parse", "--git-common-dir"])?)?.pop().unwrap_or_default());
        files::write(&own.join("objects/info/alternates"), format!("{}\n", common.join("objects").display()))?;
        if let Ok(shallow) = files::read(&common.join("shallow")) {
            files::write(&own.join("shallow"), shallow)?;
        }
        let is_wanted =
            |line: &String| [" refs/heads/", " refs/remotes/", " refs/tags/"].iter().any(|kind| line.contains(kind));
        let references = self.run(&["show-ref"])?.lines.into_iter().filter(is_wanted);
        files::write(&own.join("packed-refs"), references.map(|line| line + "\n").collect::<String>())?;
        files::write(&own.join("HEAD"), format!("{commit}\n"))?;

        // The user's repository writes the files, since it knows the filters and where to fetch missing objects.
        let mut read = self.command()?;
        read.env("GIT_INDEX_FILE", own.join("index")).arg("--work-tree").arg(into);
        read.args(["read-tree", "--reset", "-u", commit]);
        require_success(process::run(read, self.log)?)?;

        let listed = copy.run(&["config", "--file", ".gitmodules", "--get-regexp", r"^submodule\..*\.path$"])?;
        for (_, path) in listed.lines.iter().filter(|_| listed.succeeded).filter_map(|line| line.split_once(".path ")) {
            // The build does not need a submodule that the user has not checked out.
            let folder = self.folder.join(path);
            if let Some(pinned) = self.last_line(&["rev-parse", "--verify", &format!("{commit}:{path}")])?
                && folder.join(".git").exists()
                && !path.contains("..")
            {
                Git { folder: &folder, log: self.log }.check_out(&pinned, &into.join(path))?;
            }
        }
        Ok(())
    }

    /// Gives the paths that a command lists under `-z`. Warnings have lines of their own, and are left out.
    pub fn paths(&self, arguments: &[&str]) -> Result<Vec<String>> {
        let output = self.run(arguments)?;
        if !output.succeeded {
            let cause = format!("Git can't list the files of {}:{}", self.folder.display(), output.excerpt(""));
            return Err(errors::failed(cause, "Make `git status` work there."));
        }
        let lines = output.lines.iter().filter(|line| line.contains('\0'));
        Ok(lines.flat_map(|line| line.split_terminator('\0')).map(String::from).collect())
    }

    /// Gives the full name of the commit that a name stands for, if there is one.
    pub fn commit(&self, name: &str) -> Result<Option<String>> {
        self.last_line(&["rev-parse", "--quiet", "--verify", "--end-of-options", &format!("{name}^{{commit}}")])
    }

    /// Gives a command's last line, which comes after any warnings, or nothing if the command fails.
    pub fn last_line(&self, arguments: &[&str]) -> Result<Option<String>> {
        let mut output = self.run(arguments)?;
        Ok(output.lines.pop().filter(|_| output.succeeded))
    }

    pub fn run(&self, arguments: &[&str]) -> Result<ProcessOutput> {
        let mut git = self.command()?;
        git.args(arguments);
        process::run(git, self.log)
    }

    fn command(&self) -> Result<Command> {
        let missing = |_| errors::failed("`git` is not on the PATH", "Install Git, which finds the base of a change.");
        let mut git = Command::new(which::which("git").map_err(missing)?);
        git.current_dir(self.folder).args(ISOLATING_SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        // The copy's references are written as plain files.
        git.env("GIT_DEFAULT_REF_FORMAT", "files");
        for name in HOOK_VARIABLES {
            git.env_remove(name);
        }
        Ok(git)
    }
}

#[test]
fn only_a_version_that_is_known_to_be_too_old_is_refused() {
    for accepted in ["git version 2.30.0", "git version 2.39.5 (Apple Git-154)", "git version 3.0.windows.1", "unknown"]
    {
        assert!(refuse_an_old_version(accepted).is_ok(), "{accepted}");
    }
    for refused in ["1.8.3.1", "2.9.5", "2.29.3"] {
        let error = refuse_an_old_version(&format!("git version {refused}")).unwrap_err();
        assert!(error.to_string().contains(&format!("Git {refused} is too old")), "{error}");
    }
}
