//! `select --export` writes the suite as a Maven or Gradle module that builds and runs without jmhmin.

mod build_files;
mod libraries;
mod names;
mod record;
mod sources;

use crate::domain::benchmark::Benchmark;
use crate::jvm::build::{self, Workspace};
use crate::jvm::classes::ClassIndex;
use crate::jvm::project::{Module, Project};
use crate::pipeline::selection::json::Selection;
use crate::pipeline::selection::keep_file;
use crate::settings::SelectOptions;
use crate::system::text::{counted, first_few};
use crate::system::{errors, files, progress};
use anyhow::Result;
use build_files::ModuleBuild;
use record::ExportRecord;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Unless `--keep` names another file, this one in the exported folder holds the selection steady.
const KEEP_FILE: &str = "benchmarks.json";

/// This maps paths below the exported folder to their text.
type ExportedFiles = BTreeMap<String, String>;

pub struct Export<'a> {
    workspace: &'a Workspace,
    folder: PathBuf,
    record: ExportRecord,
    /// This is the folder's own file for the selection, if the settings name no other.
    keep_file: Option<PathBuf>,
}

impl<'a> Export<'a> {
    /// Prepares the export that the settings ask for, if any, and has them keep the picks of an earlier one.
    pub fn prepare(workspace: &'a Workspace, options: &mut SelectOptions) -> Result<Option<Export<'a>>> {
        let settings = &mut options.select;
        // The picks for one change must not replace those that the settings file exports.
        let Some(folder) = settings.export.as_ref().filter(|_| settings.since.is_none()) else { return Ok(None) };
        let folder = files::without_dots(folder);
        let record = ExportRecord::read(&folder)?;
        let keep_file = settings.keep.is_none().then(|| folder.join(KEEP_FILE));
        if let Some(file) = keep_file.as_ref().filter(|file| file.exists()) {
            settings.keep = Some(file.clone());
        }
        Ok(Some(Export { workspace, folder, record, keep_file }))
    }

    /// Writes the module, or one for each of the project's modules that has picks.
    pub fn write(mut self, selection: &Selection) -> Result<()> {
        let project = build::load(self.workspace)?.project;
        self.refuse_unsuitable(&project)?;
        let (own, generated): (Vec<_>, Vec<_>) = selection.benchmarks.iter().partition(|one| one.is_hand_written());
        let has_picks = |module: &&Module| generated.iter().any(|benchmark| benchmark.module == module.name);
        let modules: Vec<_> = project.modules.iter().filter(has_picks).collect();
        if modules.is_empty() {
            let cause = "all picks are hand-written benchmarks, which the project has already";
            return Err(errors::failed(cause, "Pass --from tests to export benchmarks that are made from tests."));
        }
        let renamed = names::assign(&project, &ClassIndex::read(&project)?, &generated, &mut self.record.names);
        let (mut all, mut builds) = (ExportedFiles::new(), Vec::new());
        for module in modules {
            let below = if project.modules.len() > 1 { format!("{}/", module.name) } else { String::new() };
            let build = ModuleBuild::new(&project, module, &self.folder.join(&below))?;
            let sources = sources::for_module(&self.workspace.out, &project, &build, &renamed)?;
            all.extend(sources.into_iter().chain(build.files()?).map(|(path, text)| (below.clone() + &path, text)));
            builds.push(build);
        }
        all.extend(build_files::for_whole_folder(&project, &self.folder, &builds)?);
        let edited = self.record.replace_files(&self.folder, &all)?;
        self.keep_file.iter().try_for_each(|file| keep_file::write(file, &selection.benchmarks))?;
        self.report(generated.len(), &own, &edited);
        Ok(())
    }

    fn refuse_unsuitable(&self, project: &Project) -> Result<()> {
        let class_folders = project.modules.iter().flat_map(|module| &module.classpath);
        let is_compiled_here =
            class_folders.filter(|entry| entry.is_dir()).any(|entry| entry.starts_with(self.workspace.out.root()));
        if is_compiled_here || !["maven", "gradle"].iter().any(|tool| project.tool.starts_with(tool)) {
            return Err(errors::wrong_input(
                "an exported module has Maven or Gradle compile the tests, and these are compiled by jmhmin",
                "Export from a Maven or Gradle project, without --no-build and --extra-tests.",
            ));
        }
        let folders = project.modules.iter().flat_map(|module| module.sources.iter().chain(&module.test_sources));
        match folders.into_iter().find(|sources| self.folder.starts_with(sources)) {
            Some(sources) => Err(errors::wrong_input(
                format!("{} is inside the source folder {}", self.folder.display(), sources.display()),
                "Give --export a folder of its own, such as benchmarks.",
            )),
            None => Ok(()),
        }
    }

    fn report(&self, exported: usize, hand_written: &[&Benchmark], edited: &[String]) {
        let folder = files::relative(&self.folder, &self.workspace.root);
        progress::say(format!(
            "Exported {} to {folder}. Its README.md says how to run them.",
            counted(exported, "benchmark")
        ));
        if !hand_written.is_empty() {
            let count = counted(hand_written.len(), "hand-written pick");
            progress::say(format!("The export leaves out {count}, since the project has those already."));
        }
        if !edited.is_empty() {
            progress::warn(format!(
                "{} in {folder} would have changed, but jmhmin leaves what you have edited: {}. \
                 Delete such a file to have it written again.",
                counted(edited.len(), "file"),
                first_few(edited, 5, str::to_owned)
            ));
        }
    }
}

/// Gives the way from a folder to a path, with forward slashes.
fn path_from(folder: &Path, path: &Path) -> Result<String> {
    let way = pathdiff::diff_paths(path, folder).filter(|way| way.is_relative()).ok_or_else(|| {
        let cause = format!("no relative path leads from {} to {}", folder.display(), path.display());
        errors::wrong_input(cause, "Export to a folder on the project's drive.")
    })?;
    let way = files::relative(&way, Path::new(""));
    Ok(if way.is_empty() { ".".into() } else { way })
}
