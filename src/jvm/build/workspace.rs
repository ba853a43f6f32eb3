//! Opens a project: it finds the folder, the settings, the build tool and the output folder.

use super::model;
use super::origin::{ModelOrigin, find_tool};
use crate::jvm::layout;
use crate::jvm::project::Project;
use crate::settings::{BuildSettings, BuildTool, OutputFolder, Resolve, SettingsFile, SettingsLayer};
use crate::system::{errors, files, secrets};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Says which project a command is to work on, and where its output goes.
pub struct ProjectLocation {
    pub project: PathBuf,
    /// This is the output folder that `--out` names.
    pub out: Option<PathBuf>,
    /// This output folder is used if neither a flag nor a setting names one.
    pub default_out: Option<PathBuf>,
    /// These settings beat the project's `jmhmin.toml`.
    pub layers: Vec<SettingsLayer>,
    /// A plugin that starts jmhmin describes the project in these files.
    pub models: Vec<PathBuf>,
}

/// Holds an open project: its folder, its settings and its locked output folder.
pub struct Workspace {
    pub root: PathBuf,
    pub out: OutputFolder,
    pub settings_file: SettingsFile,
    /// These are the build flags as the command line gave them.
    pub build_flags: BuildSettings,
    /// These are the build flags, completed from the settings file.
    pub build: BuildSettings,
    /// This is `None` if `jmhmin.toml` lists the modules, or if the project is normalised.
    pub tool: Option<BuildTool>,
    /// This is the plugin's description of the project, if a plugin started jmhmin.
    plugin_model: Option<Project>,
}

impl Workspace {
    /// Opens a project, and refuses a folder that holds none.
    pub fn open(location: ProjectLocation, flags: &BuildSettings) -> Result<Workspace> {
        Workspace::open_at(location, flags, true, OutputFolder::open)
    }

    /// Opens a folder that need not hold a project. [`Workspace::in_project`] demands one later.
    pub fn open_anywhere(location: ProjectLocation, flags: &BuildSettings) -> Result<Workspace> {
        Workspace::open_at(location, flags, false, OutputFolder::open)
    }

    /// Opens a folder like [`Workspace::open_anywhere`], and keeps the last command's logs, since its error may have
    /// named one.
    pub fn for_reading(location: ProjectLocation, flags: &BuildSettings) -> Result<Workspace> {
        Workspace::open_at(location, flags, false, OutputFolder::open_keeping_logs)
    }

    /// Calls `work` with the workspace of `project`. A project other than this one has its own settings and output
    /// folder.
    pub fn in_project<T>(&self, project: &Path, work: impl FnOnce(&Workspace) -> Result<T>) -> Result<T> {
        if canonical_root(project)? != self.root {
            let location = ProjectLocation {
                project: project.into(),
                out: None,
                default_out: None,
                layers: Vec::new(),
                models: Vec::new(),
            };
            return work(&Workspace::open(location, &self.build_flags)?);
        }
        if self.is_normalised() && layout::find_projects(&self.root).is_empty() {
            find_tool(&self.root, self.build.tool)?;
        }
        work(self)
    }

    fn open_at(
        location: ProjectLocation,
        flags: &BuildSettings,
        needs_project: bool,
        open_output: fn(&Path) -> Result<OutputFolder>,
    ) -> Result<Workspace> {
        let ProjectLocation { project, out, default_out, layers, models } = location;
        let root = canonical_root(&project)?;
        let file = SettingsFile::read(&root, layers)?;
        let build = flags.resolve(&file)?;
        secrets::remember(&build.build_arg);
        let plugin_model = (!models.is_empty()).then(|| model::read(&models)).transpose()?;
        let tool = if let Some(model) = &plugin_model {
            Some(if model.tool == "gradle" { BuildTool::Gradle } else { BuildTool::Maven })
        } else {
            // A project with a build of its own may also hold normalised copies.
            let found = file.modules.is_empty().then(|| find_tool(&root, build.tool));
            found.filter(|tool| tool.is_ok() || needs_project && layout::find_projects(&root).is_empty()).transpose()?
        };
        let default = match tool {
            Some(BuildTool::Maven) => root.join("target").join("jmhmin"),
            Some(BuildTool::Gradle) => root.join("build").join("jmhmin"),
            None => root.join(".jmhmin"),
        };
        let out = open_output(&out.or(file.out.clone()).or(default_out).unwrap_or(default))?;
        if needs_project {
            files::write(&out.project_name(), files::file_name(&root))?;
        }
        Ok(Workspace { root, out, settings_file: file, build_flags: flags.clone(), build, tool, plugin_model })
    }

    /// Tells where the description of the project comes from.
    pub fn model_origin(&self) -> ModelOrigin<'_> {
        match (&self.plugin_model, self.tool) {
            (Some(model), _) => ModelOrigin::Plugin(model),
            (None, Some(_)) if self.build.no_build => ModelOrigin::BuildFiles,
            (None, Some(tool)) => ModelOrigin::Build(tool),
            (None, None) if self.settings_file.modules.is_empty() => ModelOrigin::Normalised,
            (None, None) => ModelOrigin::SettingsFile,
        }
    }

    /// Tells whether the folder is a normalised project, or holds several.
    pub fn is_normalised(&self) -> bool {
        matches!(self.model_origin(), ModelOrigin::Normalised)
    }

    /// Replaces the build flags. The build tool and the output folder stay as they are.
    pub fn set_build_flags(&mut self, flags: BuildSettings) -> Result<()> {
        self.build = flags.resolve(&self.settings_file)?;
        self.build_flags = flags;
        Ok(())
    }
}

/// Gives the canonical path of a project's folder, and refuses a path that is not a folder.
pub fn canonical_root(project: &Path) -> Result<PathBuf> {
    dunce::canonicalize(project).ok().filter(|root| root.is_dir()).ok_or_else(|| {
        errors::wrong_input(
            format!("{} is not a folder", project.display()),
            "Give the folder that holds pom.xml, build.gradle or jmhmin.toml.",
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(root: &Path, models: Vec<PathBuf>) -> Workspace {
        let location =
            ProjectLocation { project: root.into(), out: None, default_out: None, layers: Vec::new(), models };
        Workspace::open(location, &BuildSettings::default()).unwrap()
    }

    #[test]
    fn the_origin_of_the_model_follows_the_files_and_the_flags() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| files::write(&folder.path().join(name), text).unwrap();
        write(layout::PROPERTIES_FILE, "jmhmin.layout=1");
        assert!(matches!(open(folder.path(), Vec::new()).model_origin(), ModelOrigin::Normalised));

        write("pom.xml", "<project/>");
        let mut workspace = open(folder.path(), Vec::new());
        assert!(matches!(workspace.model_origin(), ModelOrigin::Build(BuildTool::Maven)));
        workspace.set_build_flags(BuildSettings { no_build: true, ..Default::default() }).unwrap();
        assert!(matches!(workspace.model_origin(), ModelOrigin::BuildFiles));

        write("jmhmin.toml", "[[module]]");
        assert!(matches!(open(folder.path(), Vec::new()).model_origin(), ModelOrigin::SettingsFile));
    }

    #[test]
    fn a_plugins_model_is_read_once_and_is_not_stored() {
        let folder = tempfile::tempdir().unwrap();
        let model = folder.path().join("model.json");
        files::write(&model, r#"{"format": 1, "tool": "gradle"}"#).unwrap();
        let workspace = open(folder.path(), vec![model.clone()]);
        assert_eq!(workspace.tool, Some(BuildTool::Gradle));
        files::remove(&model).unwrap();
        assert_eq!(crate::jvm::build::load(&workspace).unwrap().project.tool, "gradle");
        assert!(!workspace.out.stored_project().exists());
    }
}
