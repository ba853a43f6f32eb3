//! Holds the Java sources that are inside the binary. The user's JDK compiles them once, into a cache.

use crate::jvm::jar;
use crate::jvm::jdk::Jdk;
use crate::settings::OutputFolder;
use crate::system::threads::map_in_parallel;
use crate::system::{errors, files};
use anyhow::Result;
use include_dir::{Dir, File, include_dir};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// These are the source folders, each with its path in the repository.
static ROOTS: [(&str, Dir); 3] = [
    ("runtime/src/main/java", include_dir!("$CARGO_MANIFEST_DIR/runtime/src/main/java")),
    ("maven-plugin/src/main/java", include_dir!("$CARGO_MANIFEST_DIR/maven-plugin/src/main/java")),
    ("gradle-plugin/src/main/java", include_dir!("$CARGO_MANIFEST_DIR/gradle-plugin/src/main/java")),
];

const PLUGIN_BUILDS: [(&str, &str); 3] = [
    ("maven-plugin/pom.xml", include_str!("../../maven-plugin/pom.xml")),
    ("gradle-plugin/build.gradle", include_str!("../../gradle-plugin/build.gradle")),
    ("gradle-plugin/settings.gradle", include_str!("../../gradle-plugin/settings.gradle")),
];

/// A source set is a part of the embedded sources that compiles by itself. Whatever is made from one set is cached
/// under that set's checksum, and javac is shown no other source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SourceSet {
    /// Generated benchmarks call these classes.
    Support,
    /// These classes run beside the user's code: the support classes, the tracer and the other workers.
    Runtime,
    /// This adds the plugins, and the classes that only builds use.
    All,
}

impl SourceSet {
    /// Gives a checksum that changes with any source in the set.
    pub fn checksum(self) -> u64 {
        self.checksum_among(sources().into_iter().map(|(_, file)| file))
    }

    fn checksum_among<'a>(self, all: impl Iterator<Item = &'a File<'a>>) -> u64 {
        files::checksum(all.filter(|file| self.contains(file.path())).map(File::contents).collect::<Vec<_>>())
    }

    fn contains(self, source: &Path) -> bool {
        let is_in = |package: &str| source.starts_with(Path::new("dev/jmhmin").join(package));
        match self {
            SourceSet::Support => is_in("support"),
            SourceSet::Runtime => is_in("model/Json.java") || !["model", "maven", "gradle"].into_iter().any(is_in),
            SourceSet::All => true,
        }
    }

    /// Writes the sources out, and gives the options with which javac compiles those that it needs.
    fn unpack(self, folder: &Path) -> Result<Vec<String>> {
        for (_, file) in sources().into_iter().filter(|(_, file)| self.contains(file.path())) {
            files::write(&folder.join(file.path()), file.contents())?;
        }
        let folder = folder.to_string_lossy();
        Ok(["-encoding", "UTF-8", "-implicit:class", "-sourcepath", &folder].map(String::from).to_vec())
    }
}

/// This describes a jar that is compiled from embedded sources.
#[derive(Default, Hash)]
pub struct EmbeddedJar<'a> {
    pub name: &'a str,
    /// These are paths below `dev/jmhmin`. All classes that they use are compiled too.
    pub classes: &'a [&'a str],
    pub manifest: &'a [(&'a str, &'a str)],
    pub resources: &'a [(&'a str, &'a str)],
}

/// These workers call generated benchmarks without JMH. They share a jar, since each jar costs a run of javac.
pub const BENCHMARK_CALLERS: EmbeddedJar = EmbeddedJar {
    name: "benchmark-callers.jar",
    classes: &["exercise/TrialRunner", "exercise/GrowingJvm", "exercise/MethodTimer", "exercise/BenchmarkCounter"],
    manifest: &[],
    resources: &[],
};

impl EmbeddedJar<'_> {
    /// Compiles the jar for Java 8, so that whichever JVM runs the build can load it. The class path is asked for only
    /// if the jar is not in the cache.
    pub fn compile_for_any_jdk(
        &self,
        out: &OutputFolder,
        jdk_home: Option<&Path>,
        classpath: impl FnOnce() -> Result<Vec<PathBuf>>,
    ) -> Result<PathBuf> {
        let jdk = Jdk::find(jdk_home)?;
        let options: &[&str] = if jdk.version() > 8 { &["--release", "8"] } else { &[] };
        self.cached(out, &jdk, 0, options, classpath)
    }

    /// Compiles the jar for one JDK, against exactly these jars.
    pub fn compile_for(&self, out: &OutputFolder, jdk: &Jdk, jars: &[PathBuf]) -> Result<PathBuf> {
        let names: Vec<_> = jars.iter().map(|jar| jar.file_name()).collect();
        self.cached(out, jdk, files::checksum((jdk.checksum(), names)), &[], || Ok(jars.to_vec()))
    }

    fn source_files(&self) -> impl Iterator<Item = PathBuf> {
        self.classes.iter().map(|class| format!("dev/jmhmin/{class}.java").into())
    }

    fn source_set(&self) -> SourceSet {
        let is_runtime = self.source_files().all(|file| SourceSet::Runtime.contains(&file));
        if is_runtime { SourceSet::Runtime } else { SourceSet::All }
    }

    fn cached(
        &self,
        out: &OutputFolder,
        jdk: &Jdk,
        variant: u64,
        options: &[&str],
        classpath: impl FnOnce() -> Result<Vec<PathBuf>>,
    ) -> Result<PathBuf> {
        let key = files::checksum((self, variant, self.source_set().checksum()));
        let jar = cache_folder(out.fallback_cache()).join(format!("{key:016x}")).join(self.name);
        // Both sides of a check ask for a jar at the same moment, and only one should compile it.
        static LOCKS: Mutex<BTreeMap<u64, Arc<Mutex<()>>>> = Mutex::new(BTreeMap::new());
        let lock = LOCKS.lock().expect("nothing panics under this lock").entry(key).or_default().clone();
        let _held = lock.lock().expect("nothing panics under this lock");
        if jar::is_intact(&jar) {
            return Ok(jar);
        }
        let scratch = out.scratch()?;
        let (sources, classes) = (scratch.path().join("sources"), scratch.path().join("classes"));
        let mut all_options = self.source_set().unpack(&sources)?;
        all_options.extend(["-proc:none"].iter().chain(options).map(|option| option.to_string()));
        let wanted: Vec<_> = self.source_files().map(|file| sources.join(file)).collect();
        let output = jdk.compile(&wanted, &classpath()?, &all_options, &classes, &out.log("javac"))?;
        if !output.succeeded {
            return Err(errors::failed(
                format!(
                    "the JDK in {} can't compile jmhmin's {}:{}",
                    jdk.home.display(),
                    self.name,
                    output.excerpt("error")
                ),
                "If a jar is named as damaged or a package as missing, delete that jar so that it is fetched again, \
                 or complete the folder given to --jars.",
            ));
        }
        for (name, content) in self.resources {
            files::write(&classes.join(name), content)?;
        }
        // Another jmhmin may have made the jar meanwhile, and Windows does not replace one that a JVM is using.
        if !jar::is_intact(&jar) {
            jar::write(&jar, self.manifest, Some(&classes))?;
        }
        Ok(jar)
    }
}

/// Compiles several jars at once for one JDK, each against its own libraries.
pub fn compile_all<const N: usize>(
    out: &OutputFolder,
    jdk: &Jdk,
    jars: [(&EmbeddedJar, &[PathBuf]); N],
) -> Result<[PathBuf; N]> {
    let compiled = map_in_parallel(&jars, N, |(), (jar, libraries)| jar.compile_for(out, jdk, libraries))?;
    Ok(compiled.try_into().expect("each jar has a path"))
}

/// Writes out the classes that generated benchmarks call, and gives the options with which javac finds them.
pub fn unpack_support(folder: &Path) -> Result<Vec<String>> {
    SourceSet::Support.unpack(folder)
}

/// Gives the checksum of the runtime, under which traces and other results of workers are cached.
pub fn runtime_checksum() -> u64 {
    SourceSet::Runtime.checksum()
}

/// Writes both plugins out as projects that their build tools can build.
pub fn unpack_plugins(folder: &Path) -> Result<()> {
    for (root, file) in sources() {
        files::write(&folder.join(root).join(file.path()), file.contents())?;
    }
    PLUGIN_BUILDS.iter().try_for_each(|(name, text)| files::write(&folder.join(name), text))
}

/// Gives the sources of these packages under `dev/jmhmin`, each with its path.
pub fn packages(names: &[&str]) -> Vec<(String, &'static [u8])> {
    let is_wanted = |file: &&File| names.iter().any(|name| file.path().starts_with(format!("dev/jmhmin/{name}")));
    let wanted = sources().into_iter().map(|(_, file)| file).filter(is_wanted);
    wanted.map(|file| (files::relative(file.path(), Path::new("")), file.contents())).collect()
}

fn sources() -> Vec<(&'static str, &'static File<'static>)> {
    let mut folders: Vec<_> = ROOTS.iter().map(|(root, folder)| (*root, folder)).collect();
    let mut found = Vec::new();
    while let Some((root, folder)) = folders.pop() {
        folders.extend(folder.dirs().map(|folder| (root, folder)));
        found.extend(folder.files().map(|file| (root, file)));
    }
    found
}

/// Gives the folder for what projects share. The fallback is for a user without a home folder.
pub fn cache_folder(fallback: PathBuf) -> PathBuf {
    let chosen = std::env::var_os("JMHMIN_CACHE").and_then(|folder| std::path::absolute(folder).ok());
    chosen.or_else(|| Some(dirs::cache_dir()?.join("jmhmin"))).unwrap_or(fallback)
}

#[cfg(test)]
mod tests {
    use super::*;
    use SourceSet::{All, Runtime, Support};

    #[test]
    fn an_edit_changes_the_checksums_of_only_the_sets_that_hold_the_source() {
        let changed_by_editing = |start: &str| {
            let mut all: Vec<_> = sources().into_iter().map(|(_, file)| file.clone()).collect();
            let edited = all.iter_mut().find(|file| file.path().starts_with(format!("dev/jmhmin/{start}"))).unwrap();
            *edited = File::new(edited.path().to_str().unwrap(), b"edited");
            Vec::from_iter(
                [Support, Runtime, All].into_iter().filter(|set| set.checksum_among(all.iter()) != set.checksum()),
            )
        };
        for for_builds in ["maven", "gradle", "model/Binary.java", "model/Tools.java"] {
            assert_eq!(changed_by_editing(for_builds), [All], "{for_builds}");
        }
        for for_workers in ["recorder", "trace", "model/Json.java"] {
            assert_eq!(changed_by_editing(for_workers), [Runtime, All], "{for_workers}");
        }
        assert_eq!(changed_by_editing("support"), [Support, Runtime, All]);
        assert_eq!(runtime_checksum(), Runtime.checksum());
    }

    #[test]
    fn only_a_jar_for_builds_depends_on_the_plugins() {
        let set_of = |class| EmbeddedJar { classes: &[class], ..Default::default() }.source_set();
        assert_eq!(["recorder/Agent", "maven/ModelExtension", "model/Tools"].map(set_of), [Runtime, All, All]);
    }

    #[test]
    fn no_source_imports_a_class_from_outside_its_set() {
        let import = regex::Regex::new(r"(?m)^import (?:static )?(dev\.jmhmin\.[a-z.]+[A-Z]\w*)").unwrap();
        for set in [Support, Runtime] {
            for (_, file) in sources().into_iter().filter(|(_, file)| set.contains(file.path())) {
                for found in import.captures_iter(file.contents_utf8().unwrap()) {
                    let imported = format!("{}.java", found[1].replace('.', "/"));
                    assert!(set.contains(imported.as_ref()), "{:?} imports {imported}", file.path());
                }
            }
        }
    }
}
