//! Builds commits in the cache, several at a time, for `bisect` and `history`.

use super::base::BuiltBase;
use super::checkout::{self, ProjectSource};
use super::git::Revision;
use super::{Change, ProjectVersion, base_project, refuse_a_project_without_modules};
use crate::jvm::build::Workspace;
use crate::jvm::classes::ClassIndex;
use crate::jvm::project::Project;
use crate::jvm::trace::{ChosenTests, TraceInputs};
use crate::settings::{OutputFolder, TraceSettings};
use crate::system::{errors, files, interrupt, progress};
use anyhow::Result;
use std::path::PathBuf;

/// This file beside a checkout is there once the checkout is complete.
const COMPLETE_FILE: &str = "complete";

/// Holds the built commits of one output folder, whose lock protects them too. They stay after an interruption.
pub struct Snapshots<'a> {
    source: &'a ProjectSource,
    folder: PathBuf,
    git_log: PathBuf,
    /// The logs of the commits that do not build are kept in this folder.
    logs: PathBuf,
}

/// A snapshot is a commit that is checked out and built.
pub struct Snapshot {
    pub revision: Revision,
    pub workspace: Workspace,
    pub project: Project,
    pub index: ClassIndex,
    tree: PathBuf,
}

impl<'a> Snapshots<'a> {
    pub fn open(source: &'a ProjectSource, out: &OutputFolder) -> Result<Snapshots<'a>> {
        let folder = checkout::cache_folder(out, "snapshots", out.root())?.join("commits");
        Ok(Snapshots { source, folder, git_log: out.log("git"), logs: out.logs() })
    }

    /// Builds a commit, unless that is done. A commit that does not build gives the reason instead.
    pub fn build(&self, commit: &str) -> Result<Result<Snapshot, String>> {
        let revision = Revision { commit: commit.into(), top: self.source.top.clone(), is_head: false };
        let folder = self.folder.join(revision.short());
        // Gradle names a project after its folder.
        let tree = folder.join("tree").join(files::file_name(&revision.top));
        if !folder.join(COMPLETE_FILE).exists() {
            files::remove(&folder)?;
            revision.check_out(&tree, &self.git_log)?;
            files::write(&folder.join(COMPLETE_FILE), "")?;
        }
        let built = progress::quietly(|| self.source.build(&folder, &tree));
        match built.and_then(|built| refuse_a_project_without_modules(&built.1).map(|()| built)) {
            Ok((workspace, project)) => {
                checkout::refuse_classes_outside(&project, &folder)?;
                Ok(Ok(Snapshot { index: ClassIndex::read(&project)?, revision, workspace, project, tree }))
            }
            Err(error) => {
                interrupt::check_interrupt()?;
                if !errors::is_caused_by_the_project(&error) {
                    return Err(error);
                }
                let logs = self.logs.join(revision.short());
                files::copy_all(&OutputFolder::unlocked(&folder.join("out")).logs(), &logs)?;
                files::remove(&folder)?;
                Ok(Err(format!("{error:#}")))
            }
        }
    }

    /// Builds a commit that the command can't do without. The error calls it by this name.
    pub fn build_needed(&self, commit: &str, name: &str) -> Result<Snapshot> {
        self.build(commit)?.map_err(|cause| self.not_built(commit, name, &cause))
    }

    /// Gives the error for a commit that the command can't do without.
    pub fn not_built(&self, commit: &str, name: &str, cause: &str) -> anyhow::Error {
        errors::failed(
            format!("{name}, {commit:.10}, does not build: {cause}"),
            format!(
                "Choose commits that build from their committed files alone, or pass what they need, such as --jdk. The \
                 logs are in {}.",
                self.logs.join(format!("{commit:.10}")).display()
            ),
        )
    }

    /// Removes a snapshot from the disk.
    pub fn discard(&self, snapshot: Snapshot) -> Result<()> {
        let folder = self.folder.join(snapshot.revision.short());
        drop(snapshot);
        files::remove(&folder)
    }

    /// Removes all snapshots, once none is in use.
    pub fn discard_all(self) -> Result<()> {
        files::remove(&self.folder)
    }
}

impl Snapshot {
    pub fn trace_inputs<'a>(&'a self, settings: &'a TraceSettings, wanted: &'a ChosenTests) -> TraceInputs<'a> {
        TraceInputs { out: &self.workspace.out, project: &self.project, index: &self.index, settings, wanted }
    }

    /// Gives this commit's production code with the tests of another.
    pub fn with_tests_of(&self, other: &Snapshot) -> Result<ProjectVersion> {
        let out = OutputFolder::unlocked(&self.workspace.out.with_other_tests());
        let mut project =
            base_project::combine(&other.project, &other.index, &self.project, &out.borrowed_classes())?.project;
        for module in &mut project.modules {
            let own = base_project::module_in_base(module, &other.project, &self.project);
            (module.sources, module.resources) =
                own.map(|own| (own.sources.clone(), own.resources.clone())).unwrap_or_default();
        }
        (project.root, project.build_files) = (self.project.root.clone(), self.project.build_files.clone());
        Ok(ProjectVersion { index: ClassIndex::read(&project)?, out, project })
    }

    /// Finds what differs from an earlier commit. The project and the index are this commit's own, or those of
    /// [`Snapshot::with_tests_of`].
    pub fn change_since(&self, earlier: &Snapshot, project: &Project, index: &ClassIndex) -> Result<Change> {
        let since = Revision { commit: earlier.revision.commit.clone(), top: self.tree.clone(), is_head: false };
        let files = Vec::from_iter(since.committed_changes(&self.workspace.out.log("git"))?);
        let base = BuiltBase {
            out: OutputFolder::unlocked(&earlier.workspace.out.as_base_of(self.revision.short())),
            settings: earlier.workspace.settings_file.clone(),
            project: earlier.project.clone(),
            lock: None,
        };
        Change::between(base, project, index, files)
    }
}
