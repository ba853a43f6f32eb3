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

    /// Gives the options with which JMH's fork records. JMH's own profiler for JFR fails on a path with a space.
    pub fn jmh_options(&self) -> [String; 2] {
        ["-jvmArgsPrepend".into(), self.jvm_arguments().map(|argument| format!("\"{argument}\"")).join(" ")]
    }

    /// Gives the arguments with which a JVM records from its start, until it exits or [`Recording::dump`] is called.
    pub fn jvm_arguments(&self) -> [String; 3] {
        let (settings, file) = (self.settings(), self.file());
        let paths = format!("settings='{}',filename='{}'", settings.display(), file.display());
        [
            "-XX:+UnlockDiagnosticVMOptions".into(),
            // Without this, samples in inlined methods are charged to the nearest safepoint.
            "-XX:+DebugNonSafepoints".into(),
            format!("-XX:StartFlightRecording=name=jmhmin,disk=false,dumponexit=true,{paths}"),
        ]
    }

    /// Has a running JVM write what it has recorded.
    pub fn dump(&self, jdk: &Jdk, process_id: u32, log: &Path) -> Result<()> {
        let mut jcmd = jdk.jcmd();
        jcmd.args([&process_id.to_string(), "JFR.dump", "name=jmhmin"]);
        jcmd.arg(format!("filename='{}'", self.file().display()));
        process::run(jcmd, log).map(drop)
    }

    /// Moves the recording to this path, and tells whether there was one.
    pub fn keep_as(&self, path: &Path) -> Result<bool> {
        // The JVM makes an empty file as it starts.
        let is_there = self.file().metadata().is_ok_and(|file| file.len() > 0);
        if is_there { files::rename(&self.file(), path).map(|()| true) } else { Ok(false) }
    }

    fn file(&self) -> PathBuf {
        self.folder.join("profile.jfr")
    }

    fn settings(&self) -> PathBuf {
        self.folder.join("profile.jfc")
    }
}
