//! The project's compiled classes, and a number and a checksum for each method and class.

pub mod class_file;

pub use class_file::Class;

use crate::project::Project;
use crate::{fault, files, progress};
use anyhow::Result;
use cafebabe::attributes::CodeData;
use rayon::prelude::*;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::LazyLock;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\d+").expect("the pattern is valid"));

/// Traces are held in memory, and grow with the tests.
const MOST_TEST_METHODS: usize = 500_000;

/// A place in [`Index::symbols`].
pub type Number = u32;

pub struct Symbol {
    /// `p.Class`, or `p.Class#name(descriptor)`.
    pub name: String,
    /// Changes when whatever ran this method, or used this class, may now behave differently.
    pub checksum: u64,
    pub watchable: bool,
}

pub struct Index {
    /// Production methods, then production classes, then test classes.
    pub symbols: Vec<Symbol>,
    pub methods: usize,
    pub first_test_class: usize,
    /// For each module, by name. Hand-written benchmarks and their helpers are among them, wherever they live.
    pub test_classes: Vec<BTreeMap<String, Class>>,
    /// Those of them in which the build looks for no tests.
    pub outside_tests: BTreeSet<String>,
    numbers: HashMap<String, Number>,
}

/// Two modules may each have a class of one name.
type ByName<'a> = BTreeMap<&'a str, Vec<&'a Class>>;

impl Index {
    pub fn read(project: &Project) -> Result<Index> {
        let (mut production, mut test_classes, mut outside_tests) = (Vec::new(), Vec::new(), BTreeSet::new());
        for module in &project.modules {
            let mut main = read_all(&module.classes)?;
            let mut others = read_all(&module.benchmark_classes)?;
            others.append(&mut benchmark_code(&mut main, project.only_uses_others(module)));
            outside_tests.extend(others.keys().cloned());
            others.append(&mut read_all(&module.test_classes)?);
            production.push(main);
            test_classes.push(others);
            check_size(&test_classes)?;
        }
        let (mut code, tests) = (by_name(&production), by_name(&test_classes));
        code.retain(|name, _| !tests.contains_key(name));

        let mut methods: BTreeMap<String, (Vec<u64>, bool)> = BTreeMap::new();
        for class in code.values().flatten() {
            for method in &class.methods {
                if let Some(checksum) = method.code {
                    let entry =
                        methods.entry(format!("{}#{}{}", class.name, method.name, method.descriptor)).or_default();
                    entry.0.push(checksum);
                    entry.1 = method.watchable;
                }
            }
        }
        let method = |(name, (code, watchable))| Symbol { name, checksum: files::checksum(code), watchable };
        let mut symbols: Vec<_> = methods.into_iter().map(method).collect();
        let methods = symbols.len();
        let class =
            |name: &&str| Symbol { name: name.to_string(), checksum: lineage(name, &code, &tests), watchable: false };
        symbols.extend(code.keys().map(class));
        let first_test_class = symbols.len();
        symbols.extend(tests.keys().map(class));
        let numbers = symbols.iter().zip(0..).map(|(symbol, number)| (symbol.name.clone(), number)).collect();
        Ok(Index { symbols, methods, first_test_class, test_classes, outside_tests, numbers })
    }

    pub fn number(&self, name: &str) -> Option<Number> {
        self.numbers.get(name).copied()
    }

    pub fn is_production(&self, class: &str) -> bool {
        self.number(class).is_some_and(|number| (number as usize) < self.first_test_class)
    }

    pub fn name(&self, number: Number) -> &str {
        &self.symbols[number as usize].name
    }

    /// Changes when any of these symbols does.
    pub fn checksum(&self, numbers: impl IntoIterator<Item = Number>) -> u64 {
        let symbols = numbers.into_iter().map(|number| &self.symbols[number as usize]);
        symbols.fold(0, |sum, symbol| sum.wrapping_add(files::checksum((&symbol.name, symbol.checksum))))
    }

    /// These test classes, and all classes that they refer to directly or through other test classes.
    pub fn referred_to(&self, module: usize, classes: &[String]) -> BTreeSet<Number> {
        let mut found = BTreeSet::new();
        let mut next: Vec<&String> = classes.iter().collect();
        while let Some(name) = next.pop() {
            if self.number(name).is_some_and(|number| found.insert(number)) {
                next.extend(self.test_class(module, name).into_iter().flat_map(|class| &class.mentions));
            }
        }
        found
    }

    /// A test class, and those that it inherits from.
    pub fn with_supertypes<'a>(&'a self, module: usize, name: &'a str) -> Vec<&'a Class> {
        let (mut classes, mut seen) = (Vec::new(), BTreeSet::new());
        let mut next = vec![name];
        while let Some(name) = next.pop() {
            if let Some(class) = self.test_class(module, name).filter(|_| seen.insert(name)) {
                classes.push(class);
                next.extend(class.supertypes.iter().map(String::as_str));
            }
        }
        classes
    }

    /// The module's own class of that name, or else another module's.
    fn test_class(&self, module: usize, name: &str) -> Option<&Class> {
        self.test_classes[module].get(name).or_else(|| self.test_classes.iter().find_map(|classes| classes.get(name)))
    }
}

fn check_size(test_classes: &[BTreeMap<String, Class>]) -> Result<()> {
    let methods: usize = test_classes.iter().flat_map(BTreeMap::values).map(|class| class.methods.len()).sum();
    if methods <= MOST_TEST_METHODS {
        return Ok(());
    }
    Err(fault::wrong_input(
        format!("the test classes have more than {MOST_TEST_METHODS} methods, the limit for one project"),
        "Run jmhmin on fewer modules at a time.",
    ))
}

/// The top-level class of a class, or of a test's id.
pub fn top_level(name: &str) -> &str {
    name.split(['#', '$']).next().unwrap_or(name)
}

/// The compiler numbers lambdas, accessors, and local and anonymous classes.
pub fn is_numbered(name: &str) -> bool {
    NUMBER.is_match(name)
}

pub fn unnumbered(text: &str) -> String {
    NUMBER.replace_all(text, "$$").into_owned()
}

/// Takes hand-written benchmarks out of a module's main classes. If it is there only for them, its helpers go too.
fn benchmark_code(main: &mut BTreeMap<String, Class>, only_uses_others: bool) -> BTreeMap<String, Class> {
    if only_uses_others && main.values().any(|class| class.has_benchmarks) {
        return std::mem::take(main);
    }
    let mut found = BTreeSet::new();
    loop {
        let is_benchmark_code = |class: &&Class| {
            class.mentions.iter().any(|name| name.starts_with("org.openjdk.jmh.annotations."))
                || class.supertypes.iter().any(|name| found.contains(top_level(name)))
        };
        let now: BTreeSet<_> =
            main.values().filter(is_benchmark_code).map(|class| top_level(&class.name).to_owned()).collect();
        if now == found {
            let (benchmarks, rest) =
                std::mem::take(main).into_iter().partition(|(name, _)| found.contains(top_level(name)));
            *main = rest;
            return benchmarks;
        }
        found = now;
    }
}

fn by_name(modules: &[BTreeMap<String, Class>]) -> ByName<'_> {
    let mut classes = ByName::new();
    for (name, class) in modules.iter().flatten() {
        classes.entry(name).or_default().push(class);
    }
    classes
}

/// A checksum of a class with its supertypes: all of a test class, and the shape and initialiser of any other.
fn lineage(name: &str, code: &ByName, tests: &ByName) -> u64 {
    let mut seen = BTreeSet::new();
    let mut parts = Vec::new();
    let mut next = vec![name];
    while let Some(name) = next.pop() {
        for class in code.get(name).or(tests.get(name)).filter(|_| seen.insert(name)).into_iter().flatten() {
            let initialiser =
                class.methods.iter().find(|method| method.name == "<clinit>").and_then(|method| method.code);
            parts.push((if tests.contains_key(name) { class.whole } else { class.shape }, initialiser));
            next.extend(class.supertypes.iter().map(String::as_str));
        }
    }
    files::checksum(parts)
}

pub fn read_all(folders: &[PathBuf]) -> Result<BTreeMap<String, Class>> {
    read_with(folders, |bytes| class_file::parse(bytes).map(|class| (class.name.clone(), class)))
}

/// What `read` makes of each production method's code. It is also told the source file, below its source folder.
pub fn read_code<T: Send>(
    project: &Project,
    index: &Index,
    read: impl Fn(Number, &CodeData, Option<&str>) -> Option<T> + Sync,
) -> Result<Vec<(Number, T)>> {
    let parse = |bytes: &[u8]| {
        let class = cafebabe::parse_class(bytes)?;
        let name = class.this_class.replace('/', ".");
        let file = class_file::source_path(&class);
        let methods = class.methods.iter().filter_map(|info| {
            let method = index.number(&format!("{name}#{}{}", info.name, info.descriptor))?;
            Some((method, read(method, class_file::code(info)?, file.as_deref())?))
        });
        let methods: Vec<_> = methods.collect();
        Ok((name, methods))
    };
    let folders: Vec<_> = project.modules.iter().flat_map(|module| module.classes.clone()).collect();
    Ok(read_with(&folders, parse)?.into_values().flatten().collect())
}

/// The classes in these folders by name, which `parse` gives with each.
pub fn read_with<T: Send>(
    folders: &[PathBuf],
    parse: impl Fn(&[u8]) -> Result<(String, T), cafebabe::ParseError> + Sync,
) -> Result<BTreeMap<String, T>> {
    let mut paths = Vec::new();
    // Reversed, so that an earlier folder's class replaces a later one's.
    for folder in folders.iter().rev() {
        paths.extend(
            files::under(folder)
                .filter(|file| {
                    let name = files::relative(file, folder);
                    // No class has a hyphen in its name, unlike META-INF, module-info and package-info.
                    name.ends_with(".class") && !name.contains('-') && !name.contains("jmh_generated/")
                })
                .map(|file| (folder, file)),
        );
    }
    let classes = paths.par_iter().map(|(folder, path)| {
        let bytes = files::read(path)?;
        match parse(&bytes) {
            // One that is not where its name says is a resource.
            Ok(class) => {
                Ok((files::relative(path, folder) == format!("{}.class", class.0.replace('.', "/"))).then_some(class))
            }
            Err(e) => {
                progress::warn(format!("{} is left out, since it is no valid class file: {e}", path.display()));
                Ok(None)
            }
        }
    });
    Ok(classes.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
