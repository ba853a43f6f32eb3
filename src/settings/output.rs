//! Knows every path in the output folder, which one command at a time may use.

use crate::system::{errors, files, secrets};
use anyhow::{Context, Result};
use std::fs::File;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// The lock file also marks a folder as jmhmin's own.
const LOCK: &str = "jmhmin.lock";

/// jmhmin replaces these folders as it likes, so a folder that is not its own must not have them.
const OWN_FOLDERS: [&str; 11] = [
    "check",
    "classes",
    "contest",
    "evaluate",
    "generated",
    "logs",
    "modules",
    "redundant",
    "scratch",
    "shards",
    "trace",
];

/// Names the paths in the folder for a project's results, caches and logs, such as `target/jmhmin`.
pub struct OutputFolder {
    root: PathBuf,
    lock: Option<File>,
}

/// Names the files of one module's suite.
pub struct SuiteFiles {
    pub folder: PathBuf,
    pub jar: PathBuf,
    pub sources: PathBuf,
    /// This file holds a checksum of all that the jar was made from.
    pub checksum: PathBuf,
}

/// These functions open the folder.
impl OutputFolder {
    /// Locks the folder for a command, and removes the last command's logs.
    pub fn open(root: &Path) -> Result<OutputFolder> {
        let folder = OutputFolder::open_keeping_logs(root)?;
        files::remove(&folder.logs())?;
        Ok(folder)
    }

    /// Locks the folder, and keeps the last command's logs, since its error may have named one.
    pub fn open_keeping_logs(root: &Path) -> Result<OutputFolder> {
        if !OutputFolder::is_at(root)
            && let Some(taken) = OWN_FOLDERS.iter().find(|name| files::under(&root.join(name)).next().is_some())
        {
            return Err(errors::wrong_input(
                format!("{} already holds `{taken}`, which jmhmin did not write and would replace", root.display()),
                "Give --out a folder of its own.",
            ));
        }
        files::make_folder(root)?;
        let lock = files::lock(&root.join(LOCK), "another jmhmin in this project")?;
        let folder = OutputFolder { root: root.into(), lock: Some(lock) };
        // A command that was killed has left its scratch folders.
        files::remove(&folder.scratch_parent())?;
        Ok(folder)
    }

    /// Gives the paths without locking anything, for a command that only adds one file.
    pub fn unlocked(root: &Path) -> OutputFolder {
        OutputFolder { root: root.into(), lock: None }
    }

    /// Tells whether jmhmin has used this folder for its output.
    pub fn is_at(folder: &Path) -> bool {
        folder.join(LOCK).exists()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }
}

/// These paths hold results, which users may publish and later releases must be able to read.
impl OutputFolder {
    pub fn selection(&self) -> PathBuf {
        self.root.join("selection.json")
    }

    pub fn include_regex(&self) -> PathBuf {
        self.root.join("include.txt")
    }

    pub fn watched_methods(&self) -> PathBuf {
        self.root.join("watched.json")
    }

    /// Gives the files of a module's suite, or with no name those of a project that has one module.
    pub fn suite(&self, module: Option<&str>) -> SuiteFiles {
        SuiteFiles::in_folder(module.map_or(self.root.clone(), |name| self.module_suites().join(name)))
    }

    pub fn module_suites(&self) -> PathBuf {
        self.root.join("modules")
    }

    pub fn run_results(&self) -> PathBuf {
        self.root.join("results.json")
    }

    pub fn comparison(&self) -> PathBuf {
        self.root.join("comparison.json")
    }

    pub fn check_folder(&self) -> PathBuf {
        self.root.join("check")
    }

    pub fn check_json(&self) -> PathBuf {
        self.check_folder().join("check.json")
    }

    pub fn check_markdown(&self) -> PathBuf {
        self.check_folder().join("summary.md")
    }

    pub fn check_annotations(&self) -> PathBuf {
        self.check_folder().join("annotations.txt")
    }

    pub fn check_code_quality(&self) -> PathBuf {
        self.check_folder().join("code-quality.json")
    }

    pub fn check_junit(&self) -> PathBuf {
        self.check_folder().join("junit.xml")
    }

    /// Gives the folder for the profiles of the benchmark with this index in a check's plan.
    pub fn check_profiles(&self, index: usize) -> PathBuf {
        self.check_folder().join("profiles").join((index + 1).to_string())
    }

    pub fn bisect_json(&self) -> PathBuf {
        self.root.join("bisect.json")
    }

    pub fn history_json(&self) -> PathBuf {
        self.root.join("history.json")
    }

    /// Gives the file that has the name of the project, for a report that is made elsewhere.
    pub fn project_name(&self) -> PathBuf {
        self.root.join("project-name.txt")
    }

    pub fn evaluation(&self) -> PathBuf {
        self.root.join("evaluate").join("evaluation.json")
    }

    pub fn prediction(&self) -> PathBuf {
        self.root.join("evaluate").join("prediction.json")
    }

    pub fn features_json(&self) -> PathBuf {
        self.root.join("features.json")
    }

    pub fn features_csv(&self) -> PathBuf {
        self.root.join("features.csv")
    }

    pub fn redundant_tests(&self) -> PathBuf {
        self.root.join("redundant").join("redundant.json")
    }

    pub fn contest_list(&self) -> PathBuf {
        self.root.join("contest").join("benchmarks.list")
    }

    pub fn contest_results(&self) -> PathBuf {
        self.root.join("contest").join("results.csv")
    }

    pub fn contest_runs(&self) -> PathBuf {
        self.root.join("contest").join("runs")
    }

    pub fn report(&self) -> PathBuf {
        self.root.join("report.html")
    }

    pub fn plan(&self, command: &str) -> PathBuf {
        self.shards(command).join("plan.json")
    }

    pub fn shard_results(&self, command: &str, number: usize, of: usize) -> PathBuf {
        self.shards(command).join(format!("shard-{number}-of-{of}.json"))
    }

    fn shards(&self, command: &str) -> PathBuf {
        self.root.join("shards").join(command)
    }
}

/// These paths hold caches, which CI may keep between runs and jmhmin makes again when they are missing.
impl OutputFolder {
    pub fn stored_project(&self) -> PathBuf {
        self.root.join("project.json.zst")
    }

    /// Gives the folder for the classes of a module that jmhmin compiles itself.
    pub fn compiled_classes(&self, module: &str) -> PathBuf {
        self.root.join("classes").join(module)
    }

    pub fn traces(&self) -> PathBuf {
        self.root.join("trace")
    }

    /// Gives the folder for traces with call trees, which are kept apart since recording them slows the tests.
    pub fn traces_with_call_trees(&self) -> PathBuf {
        self.root.join("redundant").join("trace")
    }

    pub fn files_read_by_tests(&self) -> PathBuf {
        self.traces().join("files.json.zst")
    }

    pub fn trial_results(&self) -> PathBuf {
        self.traces().join("exercised.json.zst")
    }

    pub fn selection_checksum(&self) -> PathBuf {
        self.root.join("selection.checksum")
    }

    pub fn unfinished_run(&self) -> PathBuf {
        self.root.join("unfinished-run.json.zst")
    }

    pub fn evaluated_suites(&self) -> PathBuf {
        self.root.join("evaluate").join("suites")
    }

    pub fn mutant_measurements(&self) -> PathBuf {
        self.root.join("evaluate").join("measured.json.zst")
    }

    pub fn compiled_shard(&self, command: &str) -> PathBuf {
        self.shards(command).join("stage")
    }

    pub fn slurm_job(&self, command: &str) -> PathBuf {
        self.shards(command).join("slurm")
    }

    /// Gives the folder for compiled jars and built bases, which is used only where the user has no home folder.
    pub fn fallback_cache(&self) -> PathBuf {
        self.root.join("cache")
    }

    /// Gives the folder for copies of benchmark classes that are to run on another revision's production code.
    pub fn borrowed_classes(&self) -> PathBuf {
        self.root.join("borrowed-classes")
    }

    /// Gives the output folder for a snapshot's production code with the tests of another commit.
    pub fn with_other_tests(&self) -> PathBuf {
        self.root.join("other-tests")
    }

    /// Gives the output folder for a snapshot as the base of this commit.
    pub fn as_base_of(&self, commit: &str) -> PathBuf {
        self.root.join(format!("to-{commit}"))
    }

    pub fn unfinished_bisection(&self) -> PathBuf {
        self.root.join("unfinished-bisect.json.zst")
    }

    /// Gives the store of a history's shard on a cluster's node, from which a second try goes on.
    pub fn unfinished_history(&self) -> PathBuf {
        self.root.join("unfinished-history.jsonl")
    }

    /// Gives the output folders for the base's tests: on the base's production code, and on the head's.
    pub fn base_test_outputs(&self) -> [PathBuf; 2] {
        ["own-tests", "own-tests-on-head"].map(|name| self.root.join(name))
    }
}

/// These paths hold logs and scratch folders, which last for one command.
impl OutputFolder {
    pub fn logs(&self) -> PathBuf {
        self.root.join("logs")
    }

    pub fn log(&self, name: &str) -> PathBuf {
        self.logs().join(format!("{name}.log"))
    }

    /// Makes a new folder, which is removed when it is dropped.
    pub fn scratch(&self) -> Result<TempDir> {
        let parent = self.scratch_parent();
        files::make_folder(&parent)?;
        TempDir::new_in(&parent).with_context(|| format!("can't write in {}", parent.display()))
    }

    fn scratch_parent(&self) -> PathBuf {
        self.root.join("scratch")
    }
}

impl SuiteFiles {
    pub fn in_folder(folder: PathBuf) -> SuiteFiles {
        let [jar, sources, checksum] =
            ["benchmarks.jar", "generated", "benchmarks.checksum"].map(|name| folder.join(name));
        SuiteFiles { folder, jar, sources, checksum }
    }
}

impl Drop for OutputFolder {
    /// Hides secrets in the logs. A build may print a value before its description shows it to be private, and a JVM
    /// writes its own crash report.
    fn drop(&mut self) {
        if self.lock.is_none() || secrets::known_values().is_empty() {
            return;
        }
        for log in files::under(&self.logs()) {
            let text = files::read_text(&log).unwrap_or_default();
            let hidden = secrets::hide(&text);
            if hidden != text && files::write(&log, hidden).is_err() {
                let _ = files::remove(&log);
            }
        }
    }
}
