//! Describes a project and its modules, in the same form for Maven, Gradle and `jmhmin.toml`.

mod filter;
mod module;
pub mod surefire;

pub use filter::BuildFilter;
pub use module::{JavacSettings, Module, ModuleMetadata, ToolJars};

use crate::system::{errors, files};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Holds what a build says about a project.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Project {
    pub format: u32,
    /// This names where the description comes from, such as `maven` or `gradle, not run`.
    pub tool: String,
    pub root: PathBuf,
    pub build_files: Vec<PathBuf>,
    pub modules: Vec<Module>,
    /// Each of these messages names something that could not be worked out without running the build.
    pub gaps: Vec<String>,
    /// Each of these messages names a way in which the tests do not run as they were written to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// These are the folders of the modules that build only once other modules are packaged.
    pub unbuilt: Vec<PathBuf>,
    /// These are the folders of the other Gradle builds that this build includes.
    pub included_builds: Vec<PathBuf>,
    /// These Gradle projects are for Android, and are left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub android_projects: Vec<String>,
}

impl Project {
    /// Gives the file names of the jars on the class paths, except those that the project builds.
    pub fn library_names(&self) -> BTreeSet<String> {
        let entries = self.modules.iter().flat_map(|module| &module.classpath);
        let jars =
            entries.filter(|entry| files::has_extension(entry, "jar") && self.module_that_builds(entry).is_none());
        jars.map(|jar| files::file_name(jar)).collect()
    }

    /// Gives the index of the module with this name, or an error that lists the modules.
    pub fn module_named(&self, name: &str) -> Result<usize> {
        let names: Vec<_> = self.modules.iter().map(|module| module.name.as_str()).collect();
        names.iter().position(|known| *known == name).ok_or_else(|| {
            errors::wrong_input(
                format!("there is no module `{name}`"),
                format!("The modules are {}.", names.join(", ")),
            )
        })
    }

    /// Finds a production source by its path below a source folder, and gives its path from the project's root.
    pub fn source_file(&self, below: &Path) -> Option<String> {
        let mut files = self.modules.iter().flat_map(|module| &module.sources).map(|folder| folder.join(below));
        files.find(|file| file.is_file()).map(|file| files::relative(&file, &self.root))
    }

    /// Gives the index of the module whose production classes this class path entry holds.
    pub fn module_that_builds(&self, entry: &PathBuf) -> Option<usize> {
        self.modules.iter().position(|module| module.classes.contains(entry) || module.archives.contains(entry))
    }

    /// Gives a module's class folders in place of its jar. Any other class path entry is given back as it is.
    pub fn folders_for_jar<'a>(&'a self, entry: &'a PathBuf) -> &'a [PathBuf] {
        let module = self.modules.iter().find(|module| module.archives.contains(entry));
        module.map_or(std::slice::from_ref(entry), |module| &module.classes)
    }

    /// Gives a copy of the module whose class paths have other modules' class folders in place of their jars.
    pub fn with_folders_for_jars(&self, module: &Module) -> Module {
        let unpack =
            |entries: &[PathBuf]| entries.iter().flat_map(|entry| self.folders_for_jar(entry)).cloned().collect();
        Module {
            classpath: unpack(&module.classpath),
            benchmark_needs: unpack(&module.benchmark_needs),
            ..module.clone()
        }
    }

    /// Tells whether this module depends on another one, while no module depends on this one.
    pub fn only_uses_others(&self, module: &Module) -> bool {
        let uses = |user: &Module, used: &Module| {
            user.name != used.name
                && used.classes.iter().chain(&used.archives).any(|output| user.classpath.contains(output))
        };
        self.modules.iter().any(|other| uses(module, other)) && !self.modules.iter().any(|other| uses(other, module))
    }
}
