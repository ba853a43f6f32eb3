//! Builds the base in the cache, where each project keeps its last few.

use super::checkout::{self, ProjectSource};
use super::git::Revision;
use crate::jvm::build::{ModelOrigin, Workspace};
use crate::jvm::project::Project;
use crate::settings::{BuildSettings, BuildTool, OutputFolder, SettingsFile};
use crate::system::{errors, files, interrupt, progress};
use anyhow::Result;
use std::fs::File;
use std::path::Path;
use std::time::SystemTime;

/// This file beside the checkout names its commit, once the checkout is complete.
const COMMIT_FILE: &str = "commit";

/// This folder beside the checkout holds earlier ones with their builds, each under its commit.
const EARLIER_BASES: &str = "earlier";
const MOST_EARLIER_BASES: usize = 2;
/// Each of those has the stored description of its project in this file.
const DESCRIPTION_FILE: &str = "project.json.zst";

/// This is a base that has been built. Its files are only safe to use while the lock is held.
pub struct BuiltBase {
    pub out: OutputFolder,
    pub settings: SettingsFile,
    pub project: Project,
    /// A snapshot needs none, since only one command uses it.
    pub lock: Option<File>,
}

/// Builds the head, and gives its project. Meanwhile it builds the base, so that [`build`] finds that done.
///
/// The base is built offline, since two Mavens may damage what they download into one repository. Gradle's builds take
/// turns, since a second daemon would cost more than it saves.
pub fn while_building_base(
    head: &Workspace,
    revision: &Revision,
    build_head: impl Fn() -> Result<Project>,
) -> Result<Project> {
    if !matches!(head.model_origin(), ModelOrigin::Build(BuildTool::Maven)) {
        return build_head();
    }
    let started = SystemTime::now();
    let (base, project) = std::thread::scope(|scope| {
        let base = scope.spawn(|| build_with(head, revision, BuildSettings { offline: true, ..head.build.clone() }));
        let project = build_head();
        (base.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), project)
    });
    let stored = base.as_ref().map(|base| base.out.stored_project());
    let has_run = stored.as_ref().map_or(true, |file| files::last_change([file]) >= Some(started));
    // The two builds may have wanted the same port or file.
    let project = project.or_else(|error| if has_run { build_head() } else { Err(error) })?;
    // Offline, a range of versions may have given an older library than the head has got.
    if let (Ok(base), Ok(file)) = (&base, stored)
        && has_run
        && base.project.library_names() != project.library_names()
    {
        files::remove(&file)?;
    }
    Ok(project)
}

/// Checks the revision out, unless the cache already has it, and builds it.
pub fn build(head: &Workspace, revision: &Revision) -> Result<BuiltBase> {
    build_with(head, revision, head.build.clone())
}

fn build_with(head: &Workspace, revision: &Revision, settings: BuildSettings) -> Result<BuiltBase> {
    let folder = checkout::cache_folder(&head.out, "bases", &head.root)?;
    let lock = files::lock(&folder.join("lock"), "another jmhmin with this project's base")?;
    // Gradle names a project after its folder.
    let tree = folder.join("tree").join(files::file_name(&revision.top));
    let current = files::read_text(&folder.join(COMMIT_FILE)).ok().filter(|_| tree.exists());
    if current.as_ref() != Some(&revision.commit) {
        files::remove(&folder.join(COMMIT_FILE))?;
        swap_checkouts(&folder, current.as_deref(), &revision.commit)?;
        if !tree.exists() {
            progress::say(format!("Checking out the base, {}", revision.short()));
            revision.check_out(&tree, &head.out.log("git"))?;
        }
        files::write(&folder.join(COMMIT_FILE), &revision.commit)?;
    }
    let source = ProjectSource {
        build: BuildSettings { tool: head.tool, ..settings },
        ..ProjectSource::of(head, &revision.top)
    };
    let (workspace, project) = source.build(&folder, &tree).or_else(|error| {
        interrupt::check_interrupt()?;
        Err(errors::wrap(
            error,
            &format!("the base, {}, does not build", revision.short()),
            &format!(
                "Choose a base that builds from its committed files alone. Its copy is in {}, and the logs are in {}.",
                source.root_in(&tree).display(),
                OutputFolder::unlocked(&folder.join("out")).logs().display()
            ),
        ))
    })?;
    checkout::refuse_classes_outside(&project, &folder)?;
    Ok(BuiltBase { out: workspace.out, settings: workspace.settings_file, project, lock: Some(lock) })
}

/// Moves the current checkout among the earlier ones, and the wanted one into its place if it is there. Every base is
/// used at the same path, since its build and its traces hold only for that.
fn swap_checkouts(folder: &Path, current: Option<&str>, wanted: &str) -> Result<()> {
    let (tree, earlier) = (folder.join("tree"), folder.join(EARLIER_BASES));
    let (stored, stored_in_tree) =
        (OutputFolder::unlocked(&folder.join("out")).stored_project(), tree.join(DESCRIPTION_FILE));
    if let Some(commit) = current {
        // The description goes with its checkout, and its time tells when that was last used.
        if let Ok(description) = files::read(&stored) {
            files::write(&stored_in_tree, description)?;
        }
        files::rename(&tree, &earlier.join(commit))?;
    }
    files::remove(&tree)?;
    if earlier.join(wanted).exists() {
        files::rename(&earlier.join(wanted), &tree)?;
        if stored_in_tree.is_file() {
            files::rename(&stored_in_tree, &stored)?;
        }
    }
    let mut all = files::children(&earlier);
    all.sort_by_cached_key(|one| std::cmp::Reverse(files::last_change([one.join(DESCRIPTION_FILE)])));
    all.iter().skip(MOST_EARLIER_BASES).try_for_each(|one| files::remove(one))
}
