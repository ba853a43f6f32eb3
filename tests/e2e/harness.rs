//! Copies fixtures, runs jmhmin and other programs in them, and reads what those print.

use crate::quick_jvms;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{Mutex, PoisonError};
use tempfile::TempDir;
use walkdir::WalkDir;

/// This statement makes any small method many times slower, though it adds few instructions. It allocates, so the fake
/// measurer sees it too.
pub const SLOW: &str = "java.util.regex.Pattern.compile(\"(a|b)+c\").matcher(\"ababab\").find();";

/// With these flags no method is measured by itself, so that JMH times whole tests.
pub const WHOLE_TESTS_ONLY: &str = "--method-threshold 1000000x --allocation-threshold 1000000x";

/// This command picks every usable test, so that each is generated, compiled and exercised.
pub const EVERYTHING: &str = "select --strategy total-coverage --count 999";

/// These options of JMH give the shortest run that still forks.
pub const BRIEFLY: &str = "-- -f 1 -wi 0 -i 1 -r 20ms";

/// These are the folders for [`Fixture::traced`] that no test is using.
static IDLE_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A fixture is a copy of a Java project that one test may edit and run commands in.
pub struct Fixture {
    pub root: PathBuf,
    /// The locks of jmhmin and JMH go here, so that tests do not wait for each other.
    temporary: TempDir,
    has_quick_jvms: bool,
    has_fake_measurer: bool,
    /// A shared folder goes to the next test when this one ends.
    shared_folder: Option<PathBuf>,
    _own_folder: Option<TempDir>,
}

impl Drop for Fixture {
    fn drop(&mut self) {
        // A test that has failed may have left a process running there.
        IDLE_FOLDERS.lock().unwrap().extend(self.shared_folder.take().filter(|_| !std::thread::panicking()));
    }
}

/// An outcome is how a program ended, and what it printed.
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Fixture {
    /// Copies a folder of `tests/fixtures`.
    pub fn new(name: &str) -> Fixture {
        Fixture::copy(&format!("tests/fixtures/{name}"), name)
    }

    /// Copies a folder of this repository into a folder of the given name.
    pub fn copy(source: &str, name: &str) -> Fixture {
        let parent = TempDir::new().unwrap();
        Fixture::at(dunce::canonicalize(parent.path()).unwrap().join(name), Some(parent)).filled_from(source)
    }

    /// Gives the fixture `small` already branched, built and traced, which saves starting several JVMs. Its base is
    /// cached too, once one test has checked a change.
    ///
    /// A trace holds for one path only. So tests take turns in a few folders, and each is restored from a backup.
    pub fn traced() -> Fixture {
        let idle = IDLE_FOLDERS.lock().unwrap().pop();
        let folder = idle.unwrap_or_else(Fixture::prepare_shared_folder);
        fs::remove_dir_all(folder.join("work")).unwrap();
        Outcome::of(Command::new("cp").args(["-a", "backup", "work"]).current_dir(&folder)).ok();
        let mut fixture = Fixture::at(folder.join("work/small"), None);
        fixture.shared_folder = Some(folder);
        fixture
    }

    fn prepare_shared_folder() -> PathBuf {
        let folder = dunce::canonicalize(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep()).unwrap();
        let fixture = Fixture::at(folder.join("work/small"), None).filled_from("tests/fixtures/small").branched();
        fixture.run("features").ok();
        Outcome::of(Command::new("cp").args(["-a", "work", "backup"]).current_dir(&folder)).ok();
        folder
    }

    fn at(root: PathBuf, _own_folder: Option<TempDir>) -> Fixture {
        let temporary = TempDir::new().unwrap();
        Fixture { root, temporary, has_quick_jvms: true, has_fake_measurer: false, shared_folder: None, _own_folder }
    }

    fn filled_from(self, source: &str) -> Fixture {
        for (path, content) in tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join(source)) {
            self.write(&path, content);
        }
        self
    }

    /// Starts JVMs as a user's machine would, and measures only while no other such test does. A test needs this if it
    /// is about the optimising compiler or close timings, or if it uses another JDK.
    pub fn with_normal_jvms(mut self) -> Fixture {
        self.has_quick_jvms = false;
        self
    }

    /// Makes `check` judge a benchmark by the bytes that it allocates, which is quick and has no noise.
    pub fn with_fake_measurer(mut self) -> Fixture {
        self.has_fake_measurer = true;
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Replaces the first occurrence of a text, which must be there.
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no `{old}`");
        self.write(path, text.replacen(old, new, 1));
    }

    /// Prepares a call of jmhmin. The line is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.quick_program(env!("CARGO_BIN_EXE_jmhmin"));
        command.args(shlex::split(line).unwrap());
        command.envs(self.has_fake_measurer.then_some(("JMHMIN_FAKE_MEASURER", "1")));
        command
    }

    /// Prepares a call of a program whose JVMs start quickly and share no lock with other tests.
    pub fn quick_program(&self, program: &str) -> Command {
        let (mut command, temporary) = (self.program(program), self.temporary.path());
        if self.has_quick_jvms {
            let options = format!("{} \"-Djava.io.tmpdir={}\"", quick_jvms::options(), temporary.display());
            command.env("JAVA_TOOL_OPTIONS", options).env("TMPDIR", temporary);
        }
        command
    }

    /// Prepares a call of any program in the fixture's folder.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("JMHMIN_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env("XDG_DATA_HOME", self.temporary.path());
        // They would name a base of the repository in which these tests run.
        let of_ci = |name: &String| ["GITHUB_", "CI_"].iter().any(|start| name.starts_with(start));
        std::env::vars().map(|(name, _)| name).filter(of_ci).for_each(|name| _ = command.env_remove(name));
        // These builds are too short for the optimising compiler to pay.
        let brief = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
        command.env("MAVEN_OPTS", brief).env("GRADLE_OPTS", format!("{brief} \"-Dorg.gradle.jvmargs={brief}\""));
        command
    }

    /// Runs Git, and gives its standard output.
    pub fn git(&self, line: &str) -> String {
        let mut git = self.program("git");
        git.args(["-c", "user.name=test", "-c", "user.email=", "-c", "protocol.file.allow=always"]);
        Outcome::of(git.args(shlex::split(line).unwrap())).ok().stdout
    }

    /// Commits everything to main, and goes on in a branch.
    pub fn branched(self) -> Fixture {
        self.write(".gitignore", "target\nbuild\n.gradle\n.kotlin\n.jmhmin\n");
        for line in ["init -b main", "add .", "commit -m base", "switch -c change"] {
            self.git(line);
        }
        self
    }

    /// Commits everything, and gives the commit's full name.
    pub fn commit(&self, subject: &str) -> String {
        self.git("add .");
        self.git(&format!("commit --allow-empty -m {}", shlex::try_quote(subject).unwrap()));
        self.git("rev-parse HEAD").trim().into()
    }

    /// Replaces the first occurrence of a text, and commits that. It gives the commit's full name.
    pub fn commit_edit(&self, path: &str, old: &str, new: &str) -> String {
        self.edit(path, old, new);
        self.commit(&format!("Write {new:.30}"))
    }

    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --format json")).json()
    }

    /// Reads from the stored trace how many calls and instructions each method has in one warm run of a test.
    pub fn counts(&self, out: &str, test: &str) -> BTreeMap<String, (u64, u64)> {
        for file in fs::read_dir(self.root.join(out).join("trace/units")).unwrap() {
            let bytes = zstd::decode_all(fs::File::open(file.unwrap().path()).unwrap()).unwrap();
            let unit: Value = serde_json::from_slice(&bytes).unwrap();
            if let Some(found) = list(&unit["trace"]["tests"]).iter().find(|found| found["id"] == test) {
                let counts: Vec<(usize, u64, u64)> =
                    serde_json::from_value(found["outcome"]["passed"]["counts"].clone()).unwrap();
                return counts
                    .into_iter()
                    .map(|(m, calls, work)| (text(&unit["symbols"][m]).to_owned(), (calls, work)))
                    .collect();
            }
        }
        panic!("{test} is not in the trace");
    }

    /// Gives the production methods that a Maven project's test calls, without their descriptors.
    pub fn methods_called_by(&self, test: &str) -> Vec<String> {
        let methods = self.counts("target/jmhmin", test).into_keys();
        methods.map(|method| method.split('(').next().unwrap().to_owned()).collect()
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Outcome {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn ok(self) -> Outcome {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Outcome {
        assert_eq!(self.status, Some(status), "{}\n{}", self.stderr, self.stdout);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Outcome {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Outcome {
        assert!(!self.stderr.contains(text), "`{text}` in:\n{}", self.stderr);
        self
    }

    /// Asserts that there is one error message, and nothing that a script could take for a result.
    #[track_caller]
    pub fn refuses(self, status: i32, cause: &str, remedy: &str) {
        let outcome = self.exits(status).says(cause).says(remedy);
        assert_eq!(outcome.stderr.lines().filter(|line| line.starts_with("error: ")).count(), 1, "{}", outcome.stderr);
        assert_eq!(outcome.stdout, "");
    }

    #[track_caller]
    pub fn json(self) -> Value {
        self.ok().printed()
    }

    /// Gives the printed JSON, whatever the exit status.
    #[track_caller]
    pub fn printed(self) -> Value {
        let value: Value = serde_json::from_str(&self.stdout).unwrap();
        assert_eq!(value["format"], 1);
        value
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Outcome {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Outcome { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

/// Reads the files of a project, without what builds write.
pub fn tree(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let written = ["target", "build", ".gradle", ".kotlin", ".jmhmin"];
    let entries =
        WalkDir::new(root).into_iter().filter_entry(|entry| !written.iter().any(|name| entry.file_name() == *name));
    let files = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    files.map(|path| (path.strip_prefix(root).unwrap().to_str().unwrap().to_owned(), fs::read(path).unwrap())).collect()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn by_id(rows: &Value) -> BTreeMap<&str, &Value> {
    list(rows).iter().map(|row| (text(&row["id"]), row)).collect()
}

/// Gives the tests that the selected benchmarks call.
pub fn picked(selection: &Value) -> BTreeSet<&str> {
    list(&selection["benchmarks"]).iter().flat_map(|benchmark| list(&benchmark["tests"])).map(text).collect()
}

/// Gives each row's verdict, by its test or else its name.
pub fn verdicts(report: &Value) -> BTreeMap<&str, &str> {
    let rows = list(&report["benchmarks"]).iter();
    rows.map(|row| (row["tests"][0].as_str().unwrap_or(text(&row["name"])), text(&row["verdict"]))).collect()
}

/// Gives each change's outcome, by its name.
pub fn outcomes(report: &Value) -> BTreeMap<&str, &str> {
    let changes = list(&report["methods"]).iter().chain(list(&report["other_changes"]));
    changes.map(|change| (text(&change["name"]), text(&change["outcome"]))).collect()
}

/// Finds the files at or below a path that hold this text, also inside jars and compressed files.
pub fn files_that_hold(wanted: &str, path: &Path) -> Vec<PathBuf> {
    let holds = |bytes: &[u8]| bytes.windows(wanted.len()).any(|window| window == wanted.as_bytes());
    let is_in = |file: &PathBuf| {
        let bytes = fs::read(file).unwrap_or_default();
        let mut content = zstd::decode_all(&bytes[..]).unwrap_or_default();
        if let Ok(mut jar) = zip::ZipArchive::new(std::io::Cursor::new(&bytes)) {
            for entry in 0..jar.len() {
                std::io::copy(&mut jar.by_index(entry).unwrap(), &mut content).unwrap();
            }
        }
        holds(&bytes) || holds(&content)
    };
    let files = WalkDir::new(path).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.map(walkdir::DirEntry::into_path).filter(is_in).collect()
}

/// Gives the reason for each rejected test.
pub fn rejected(selection: &Value) -> BTreeMap<&str, &str> {
    list(&selection["rejected"]).iter().map(|row| (text(&row["test"]), text(&row["reason"]))).collect()
}

/// Gives the flag for the JDK that a variable names. The usual JDK first fetches the fixture's jars, once, since a
/// downloaded JDK may not trust the Maven mirror's certificate.
pub fn other_jdk(fixture: &str, variable: &str) -> String {
    static FETCHED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut fetched = FETCHED.lock().unwrap_or_else(PoisonError::into_inner);
    if !fetched.contains(fixture) {
        Fixture::new(fixture).run("project").ok();
        fetched.insert(fixture.into());
    }
    format!("--jdk '{}'", std::env::var(variable).unwrap())
}

/// Prepares a call of one of the JDK's programs.
pub fn jdk_program(name: &str) -> Command {
    Command::new(Path::new(java().get_program()).with_file_name(name))
}

pub fn java() -> Command {
    Command::new(std::env::var_os("JAVA_HOME").map_or("java".into(), |home| Path::new(&home).join("bin/java")))
}
