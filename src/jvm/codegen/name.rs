//! Names generated benchmarks.

use crate::domain::ids::{TestId, split_member};
use crate::domain::measurement::MEMBER_PREFIX;
use crate::jvm::project::Project;
use crate::jvm::trace::TracedTest;
use crate::system::text::free_name;
use std::collections::{BTreeMap, HashSet};
use std::fmt;

/// Benchmarks for tests in the default package go into this one, since JMH refuses the default package.
const DEFAULT_PACKAGE: &str = "unnamed";

/// A name is cut to this length, since JMH joins two names into one file name.
const LONGEST_NAME: usize = 80;

/// These are Java's keywords, and the methods that a generated class has already.
const RESERVED_NAMES: &str = "abstract assert boolean break byte case catch char class const continue default do double else enum \
    extends false final finally float for goto if implements import instanceof int interface long native new null package \
    private protected public return short static strictfp super switch synchronized this throw throws transient true try \
    void volatile while clone finalize getClass hashCode notify notifyAll toString wait \
    beforeTrial beforeCall afterCall afterTrial";

/// A benchmark's name follows from the ids of its tests alone, so results stay comparable whatever else is picked.
pub struct GeneratedName {
    pub package: String,
    pub class: String,
    pub method: String,
}

impl GeneratedName {
    /// Gives the name of one test's benchmark, or of a bundle.
    pub fn in_project(project: &Project, tests: &[&TracedTest]) -> GeneratedName {
        let module = module_in_names(project, &project.modules[tests[0].module].name);
        let first = GeneratedName::for_test(&tests[0].id, module);
        if tests.len() == 1 {
            return first;
        }
        let class = without_hash(&first.class);
        let unique = hash(module, &tests.iter().map(|test| &*test.id).collect::<Vec<_>>().join("\n"));
        let (class, method) =
            (format!("{class}Bundle_{unique:08x}"), format!("{}And{}More", first.method, tests.len() - 1));
        GeneratedName { class, method, ..first }
    }

    /// Gives the name of the class that calls one test of the module with this name.
    pub fn in_module(project: &Project, module: &str, test: &TestId) -> GeneratedName {
        GeneratedName::for_test(test, module_in_names(project, module))
    }

    fn for_test(test: &TestId, module: Option<&str>) -> GeneratedName {
        let (class, method) = (test.class(), split_member(test).1.unwrap_or_default());
        let (package, class) = class.rsplit_once('.').unwrap_or((DEFAULT_PACKAGE, class));
        let invocation = method.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
        let method = identifier(method.split(['(', '[']).next().unwrap_or(method));
        let unique = hash(module, test);
        GeneratedName {
            package: package.to_owned(),
            class: format!("{}_{unique:08x}", identifier(class)),
            method: match invocation {
                Some((_, number)) => format!("{method}_{}", plain(number)),
                None if RESERVED_NAMES.split_whitespace().any(|taken| taken == method) => format!("{method}Test"),
                None => method,
            },
        }
    }

    pub fn qualified_class(&self) -> String {
        format!("{}.{}", self.package, self.class)
    }

    /// Gives the path of the source file below a source folder.
    pub fn file(&self) -> String {
        format!("{}.java", self.qualified_class().replace('.', "/"))
    }
}

/// Writes the name as JMH lists it.
impl fmt::Display for GeneratedName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.qualified_class(), self.method)
    }
}

/// Gives a pick's name as JMH lists it, and its parameters. A hand-written benchmark that failed is known only by its
/// id.
pub fn benchmark_name(project: &Project, tests: &[&TracedTest]) -> (String, BTreeMap<String, String>) {
    let test = tests[0];
    match test.outcome.profile().and_then(|profile| profile.call.benchmark_case()) {
        Some((name, params)) => (name.to_owned(), params.clone()),
        None if test.kind.is_benchmark() => (test.id.dotted(), BTreeMap::new()),
        None => (GeneratedName::in_project(project, tests).to_string(), BTreeMap::new()),
    }
}

/// Gives the names under which a large bundle of these tests reports the time of each.
pub fn member_results<'a>(tests: impl Iterator<Item = &'a TestId>) -> Vec<String> {
    let mut taken = HashSet::new();
    let result = |test| {
        let name = GeneratedName::for_test(test, None);
        let plain = format!("{MEMBER_PREFIX}{}_{}", without_hash(&name.class), name.method);
        free_name(&plain, |number| format!("{plain}_{number}"), |name| taken.insert(name.clone()))
    };
    tests.map(result).collect()
}

/// Gives the readable part of a generated class's simple name.
pub fn without_hash(class: &str) -> &str {
    class.rsplit_once('_').map_or(class, |(readable, _)| readable)
}

/// Gives a module's name if there are several modules, since two may have the same test.
fn module_in_names<'a>(project: &Project, module: &'a str) -> Option<&'a str> {
    (project.modules.len() > 1).then_some(module)
}

fn hash(module: Option<&str>, ids: &str) -> u32 {
    xxhash_rust::xxh3::xxh3_64(format!("{}/{ids}", module.unwrap_or("")).as_bytes()) as u32
}

fn plain(text: &str) -> String {
    text.chars().take(LONGEST_NAME).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}

fn identifier(text: &str) -> String {
    let prefix = if text.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "test" };
    format!("{prefix}{}", plain(text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::benchmark::include_regex;

    #[test]
    fn the_regex_lists_exactly_what_was_selected() {
        let regex = regex::Regex::new(&include_regex(["p.A.get", "p.B$C.put", "r.A.get"])).unwrap();
        let all = ["p.A.get", "p.A.getAll", "q.p.A.get", "pxA.get", "p.B$C.put", "p.A.put", "r.A.get", "r.B$C.put"];
        assert_eq!(
            all.into_iter().filter(|name| regex.is_match(name)).collect::<Vec<_>>(),
            ["p.A.get", "p.B$C.put", "r.A.get"]
        );
        assert_eq!(include_regex([]), "(?!)");
    }

    #[test]
    fn any_test_gets_a_java_name_of_its_own() {
        let tests = [
            "p.A$B#c",
            "p.A_B#c",
            "p.A#m(int[], long)[2.1]",
            "p.A#m(int[])",
            "A#adds, \"twice\"",
            "p.Ä#1st",
            "p.A#wait",
            "p.A",
        ];
        let names = tests.map(|test| GeneratedName::for_test(&test.into(), None));
        assert_eq!(
            names.each_ref().map(|name| name.method.as_str()),
            ["c", "c", "m_2_1", "m", "adds___twice_", "test1st", "waitTest", "test"]
        );
        assert_ne!(names[0].class, names[1].class);
        assert_eq!(names[4].package, "unnamed");
        assert_ne!(
            GeneratedName::for_test(&"p.A#m".into(), Some("core")).class,
            GeneratedName::for_test(&"p.A#m".into(), Some("app")).class
        );
    }
}
