//! Builds a copy of the project in the cache, as the user's own would be built.

use crate::jvm::build::workspace::ProjectLocation;
use crate::jvm::build::{self, Workspace};
use crate::jvm::embedded;
use crate::jvm::project::Project;
use crate::settings::{BuildSettings, DeclaredModule, OutputFolder, SETTINGS_FILE, SettingsLayer};
use crate::system::{errors, files};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// This file in a folder of the cache has the path that the folder belongs to.
const OWNER_FILE: &str = "project";

/// Says where the user's project is, and how any revision of it is built.
#[derive(Serialize, Deserialize)]
pub struct ProjectSource {
    pub root: PathBuf,
    /// This is the top folder of the user's work tree.
    pub top: PathBuf,
    pub build: BuildSettings,
    pub modules: Vec<DeclaredModule>,
}

impl ProjectSource {
    pub fn of(workspace: &Workspace, top: &Path) -> ProjectSource {
        ProjectSource {
            root: workspace.root.clone(),
            top: top.into(),
            build: BuildSettings { tool: workspace.tool, ..workspace.build.clone() },
            modules: workspace.settings_file.modules.clone(),
        }
    }

    /// Gives the project's folder in a copy of the work tree.
    pub fn root_in(&self, tree: &Path) -> PathBuf {
        tree.join(self.root.strip_prefix(&self.top).unwrap_or(Path::new("")))
    }

    /// Builds the project in a copy of the work tree. Its output folder is in `folder`.
    pub(super) fn build(&self, folder: &Path, tree: &Path) -> Result<(Workspace, Project)> {
        let (root, mut layers) = (self.root_in(tree), Vec::new());
        // The description may be newer than the revision, or not committed.
        if !self.modules.is_empty() && !root.join(SETTINGS_FILE).exists() {
            let modules = toml::to_string(&BTreeMap::from([("module", &self.modules)]))?;
            layers.push(SettingsLayer::new(SETTINGS_FILE.into(), &root, modules)?);
        }
        let out = Some(folder.join("out"));
        let location = ProjectLocation { project: root, out, default_out: None, layers, models: Vec::new() };
        let workspace = Workspace::open(location, &self.build)?;
        let project = build::load(&workspace)?.project;
        Ok((workspace, project))
    }
}

/// Gives the folder of this kind in the cache that belongs to a path, and removes those whose paths are gone.
pub(super) fn cache_folder(out: &OutputFolder, kind: &str, owner: &Path) -> Result<PathBuf> {
    let all = embedded::cache_folder(out.fallback_cache()).join(kind);
    for folder in files::children(&all) {
        if files::read_text(&folder.join(OWNER_FILE)).is_ok_and(|owner| !Path::new(&owner).exists()) {
            // Another jmhmin may be doing the same.
            let _ = files::remove(&folder);
        }
    }
    // The name is short, since Windows starts no program in a folder whose path has over 258 characters.
    let folder = all.join(format!("{:08x}", files::checksum(owner) as u32));
    files::write(&folder.join(OWNER_FILE), owner.to_string_lossy().as_bytes())?;
    Ok(folder)
}

/// Fails if a copy has its classes outside its folder. Two revisions would then be the same code, and never differ.
pub(super) fn refuse_classes_outside(project: &Project, folder: &Path) -> Result<()> {
    let (own, mut classes) = (dunce::canonicalize(folder)?, project.modules.iter().flat_map(|module| &module.classes));
    classes.find(|one| !one.starts_with(&own) && !one.starts_with(folder)).map_or(Ok(()), |shared| {
        Err(errors::wrong_input(
            format!("another revision's copy has its classes in {}, outside its own folder", shared.display()),
            "Make the build's output folders relative to the project.",
        ))
    })
}
