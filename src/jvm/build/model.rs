//! Reads the model files, in which jmhmin's code inside Maven or Gradle describes a project.

use crate::jvm::project::Project;
use crate::system::{errors, files};
use anyhow::Result;
use serde_json::Value;
use std::path::PathBuf;

/// This is the version of the model files, and of the JSON that `jmhmin project` prints.
pub const FORMAT: u32 = 1;

/// Joins model files into one project. Maven describes a whole reactor in one file, and Gradle each project in one.
pub fn read(models: &[PathBuf]) -> Result<Project> {
    let mut whole = Project { format: FORMAT, ..Default::default() };
    for file in models {
        let mismatch = |cause: String| {
            let version = env!("CARGO_PKG_VERSION");
            errors::wrong_input(
                cause,
                format!("Use version {version} of the plugin, which `jmhmin install-plugins` installs."),
            )
        };
        let unreadable = |e| mismatch(format!("the plugin's description of the project can't be read: {e}"));
        let model: Value = serde_json::from_slice(&files::read(file)?).map_err(unreadable)?;
        if model["format"] != FORMAT {
            return Err(mismatch(format!(
                "the plugin writes model format {}, and this jmhmin reads format {FORMAT}",
                model["format"]
            )));
        }
        let part: Project = serde_json::from_value(model).map_err(unreadable)?;
        whole.tool = part.tool;
        whole.build_files.extend(part.build_files);
        whole.modules.extend(part.modules);
        whole.unbuilt.extend(part.unbuilt);
        whole.warnings.extend(part.warnings);
        whole.android_projects.extend(part.android_projects);
        whole.included_builds.extend(part.included_builds);
    }
    whole.included_builds.sort();
    whole.included_builds.dedup();
    whole.build_files.sort();
    whole.build_files.dedup();
    Ok(whole)
}
