//! Lists the commits between two revisions, and tells which of them may change production code.

use super::DOCUMENT_EXTENSIONS;
use super::git::{self, DEEPEN, Git};
use crate::domain::commit::Commit;
use crate::jvm::build::Workspace;
use crate::jvm::jar;
use crate::settings::OutputFolder;
use crate::system::{errors, files};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// The line of a commit starts with this character in the log, and no path does, since Git quotes it there.
const HEADER_MARK: char = '\u{1}';

/// Outside the source folders, a path that starts with one of these is for Git or for CI.
const NOT_BUILT: [&str; 4] = [".github/", ".gitlab", ".gitignore", "jmhmin-history.jsonl"];

const BUILD_FILE_ENDINGS: [&str; 6] =
    ["pom.xml", ".gradle", ".gradle.kts", "gradle.properties", ".versions.toml", "-wrapper.properties"];

/// Reads the history of the user's repository.
pub struct Repository<'a> {
    /// This is the top folder of the user's work tree.
    pub top: PathBuf,
    out: &'a OutputFolder,
    log: PathBuf,
}

impl<'a> Repository<'a> {
    pub fn of(workspace: &'a Workspace) -> Result<Repository<'a>> {
        let (out, log) = (&workspace.out, workspace.out.log("git"));
        Ok(Repository { top: Git { folder: &workspace.root, log: &log }.top()?, out, log })
    }

    /// Gives the full name of the commit that a revision stands for.
    pub fn resolve(&self, revision: &str) -> Result<String> {
        // A CI server's clone has the other branches only under origin.
        let git = self.git();
        match git
            .commit(revision)?
            .map_or_else(|| git.commit(&format!("origin/{revision}")), |found| Ok(Some(found)))?
        {
            Some(commit) => Ok(commit),
            None => Err(git::no_such_revision(revision, git.is_shallow()?)),
        }
    }

    /// Gives the latest commit that both have among their ancestors, if there is one.
    pub fn merge_base(&self, one: &str, other: &str) -> Result<Option<String>> {
        self.git().last_line(&["merge-base", one, other])
    }

    /// Gives the older commit, and then the main line from there to the newer one. A merge stands for all that it brought
    /// in. Errors call the two by the given names.
    pub fn line(&self, [older, newer]: [&str; 2], names: [&str; 2]) -> Result<Vec<Commit>> {
        let [older_name, newer_name] = names;
        let remedy = match self.merge_base(older, newer)? {
            Some(base) if base == older => {
                return Ok(
                    [self.log(&["-1", older])?, self.log(&["--reverse", &format!("{older}..{newer}")])?].concat()
                );
            }
            Some(base) if base == newer => {
                format!("{older_name} is the later of the two. Name an earlier commit for it.")
            }
            Some(base) => format!("Name a commit that both have, such as {base:.10}."),
            None if self.git().is_shallow()? => DEEPEN.into(),
            None => "Name two commits of one history.".into(),
        };
        Err(errors::wrong_input(format!("{older_name} is no ancestor of {newer_name}"), remedy))
    }

    /// Gives the full names of a commit and of those before it on its main line, with the latest first.
    pub fn ancestors(&self, commit: &str) -> Result<Vec<String>> {
        Ok(self.log_text(&["--format=%H", commit])?.lines().map(String::from).collect())
    }

    fn log(&self, arguments: &[&str]) -> Result<Vec<Commit>> {
        let format = ["--format=%x01%H %P%x09%cs%x09%s", "-m", "--root", "--name-only", "--no-renames"];
        let text = self.log_text(&[&format, arguments].concat())?;
        let commit = |entry: &str| {
            let (header, paths) = entry.split_once('\n').unwrap_or((entry, ""));
            let [hashes, date, subject] = Vec::from_iter(header.splitn(3, '\t')).try_into().ok()?;
            let mut hashes = hashes.split_whitespace().map(String::from);
            let code = Vec::from_iter(paths.lines().filter(|path| !path.is_empty() && may_change_code(path)));
            let may_change_code = !code.is_empty();
            let is_of_the_build = |path: &&str| BUILD_FILE_ENDINGS.iter().any(|ending| path.ends_with(ending));
            let changes_only_the_build = may_change_code && code.iter().all(is_of_the_build);
            let (date, subject) = (date.into(), subject.into());
            Some(Commit {
                hash: hashes.next()?,
                merged: hashes.nth(1),
                date,
                subject,
                may_change_code,
                changes_only_the_build,
            })
        };
        Ok(format!("\n{text}").split(&format!("\n{HEADER_MARK}")).filter_map(commit).collect())
    }

    /// The text goes through a file, since only the last lines of a program's output are kept.
    fn log_text(&self, arguments: &[&str]) -> Result<String> {
        let scratch = self.out.scratch()?;
        let file = scratch.path().join("log.txt");
        let options = ["log", "--first-parent", "--no-show-signature", "--no-color", "--encoding=UTF-8"];
        let output =
            self.git().run(&[&options[..], &[&format!("--output={}", file.display())], arguments, &["--"]].concat())?;
        if !output.succeeded {
            return Err(errors::failed(format!("Git can't list the commits:{}", output.excerpt("")), DEEPEN));
        }
        files::read_text(&file)
    }

    fn git(&self) -> Git<'_> {
        Git { folder: &self.top, log: &self.log }
    }
}

/// Tells whether a change to this path may give other production classes, resources or libraries. In doubt it may.
fn may_change_code(path: &str) -> bool {
    let folders = Vec::from_iter(path.rsplit_once('/').map_or("", |(folders, _)| folders).split('/'));
    match folders.iter().position(|folder| ["src", "resources"].contains(folder)) {
        Some(at) => !matches!(folders[at..], ["src", "test" | "site" | "changes", ..]),
        None => {
            let is_a_document =
                DOCUMENT_EXTENSIONS.iter().any(|extension| files::has_extension(Path::new(path), extension));
            !is_a_document && !jar::is_usual_document(path) && !NOT_BUILT.iter().any(|start| path.starts_with(start))
        }
    }
}

#[test]
fn only_documents_tests_and_files_for_ci_are_known_to_change_no_code() {
    for path in ["README.md", "docs/a.adoc", ".github/workflows/a.yml", "core/src/test/java/A.java", "CHANGES"] {
        assert!(!may_change_code(path), "{path}");
    }
    for path in ["pom.xml", "src/main/resources/a.md", "src/main/java/src/test/A.java", "lib/a.jar", "\"caf\\351.md\""]
    {
        assert!(may_change_code(path), "{path}");
    }
}
