//! Has Java Flight Recorder record a JVM that jmhmin times.

use crate::jvm::jdk::Jdk;
use crate::system::{files, process};
use anyhow::Result;
use std::path::{Path, PathBuf};

const SETTINGS: &str = include_str!("../../templates/profile.jfc");

/// A recording is made in a scratch folder, which holds its settings and then its file.
pub struct Recording {
    folder: PathBuf,
}

impl Recording {
    pub fn in_folder(folder: &Path) -> Result<Recording> {
        let recording = Recording { folder: folder.into() };
        files::write(&recording.settings(), SETTINGS)?;
        Ok(recording)
    }

    /// Gives the options with which JMH records the measured iterations of its fork.
    pub fn jmh_options(&self) -> [String; 2] {
        ["-prof".into(), format!("jfr:dir={};configName={}", self.folder.display(), self.settings().display())]
    }

    /// Gives the arguments with which a JVM records from its start, until [`Recording::dump`] is called.
    pub fn jvm_arguments(&self) -> [String; 3] {
        [
            "-XX:+UnlockDiagnosticVMOptions".into(),
            // Without this, samples in inlined methods are charged to the nearest safepoint.
            "-XX:+DebugNonSafepoints".into(),
            format!("-XX:StartFlightRecording=name=jmhmin,disk=false,settings='{}'", self.settings().display()),
        ]
    }

    /// Has a running JVM write what it has recorded.
    pub fn dump(&self, jdk: &Jdk, process_id: u32, log: &Path) -> Result<()> {
        let mut jcmd = jdk.jcmd();
        jcmd.args([&process_id.to_string(), "JFR.dump", "name=jmhmin"]);
        jcmd.arg(format!("filename='{}'", self.folder.join("profile.jfr").display()));
        process::run(jcmd, log).map(drop)
    }

    /// Moves the recording to this path, and tells whether there was one.
    pub fn keep_as(&self, path: &Path) -> Result<bool> {
        let found = files::under(&self.folder).find(|file| files::has_extension(file, "jfr"));
        found.map_or(Ok(false), |file| files::rename(&file, path).map(|()| true))
    }

    fn settings(&self) -> PathBuf {
        self.folder.join("profile.jfc")
    }
}
