//! Reads the project's compiled classes, and gives each method and class a number and a checksum.

pub mod annotations;
mod benchmarks;
pub mod canonical;
pub mod class_file;
mod constants;
mod summary;

pub use summary::ClassSummary;

use crate::domain::ids::MethodId;
use crate::jvm::project::Project;
use crate::system::{errors, files, progress};
use anyhow::Result;
use cafebabe::ClassFile;
use cafebabe::attributes::CodeData;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

/// A project may have this many methods of test code. Traces are held in memory, and grow with the tests.
const MAX_TEST_METHODS: usize = 500_000;

/// A symbol's number is its index in [`ClassIndex::symbols`].
pub type SymbolNumber = u32;

/// A symbol is a production method, a production class or a test class.
pub struct Symbol {
    /// The name has the form `p.Class` or `p.Class#name(descriptor)`.
    pub name: String,
    /// Changes when whatever ran this method, or used this class, may now behave differently.
    pub checksum: u64,
    /// Tells whether this is a method that a benchmark can watch. See [`class_file::is_watchable`].
    pub watchable: bool,
}

/// The index lists all that one version of the project has compiled.
pub struct ClassIndex {
    /// The production methods come first, then the production classes, and then the test classes.
    pub symbols: Vec<Symbol>,
    pub method_count: usize,
    pub first_test_class: usize,
    /// Holds each module's test classes by name. Hand-written benchmarks and their helpers are among them, wherever
    /// they are compiled to.
    pub test_classes: Vec<BTreeMap<String, ClassSummary>>,
    /// Names those of the test classes in which the build looks for no tests.
    pub outside_tests: BTreeSet<String>,
    /// Lists the files among the production classes that can't be parsed.
    pub unreadable: Vec<UnreadableClass>,
    method_ids: Vec<MethodId>,
    numbers: HashMap<String, SymbolNumber>,
}

/// Lists the classes that have each name, since two modules may each have a class of one name.
type ClassesOfEachName<'a> = BTreeMap<&'a str, Vec<&'a ClassSummary>>;

impl ClassIndex {
    pub fn read(project: &Project) -> Result<ClassIndex> {
        let (mut production, mut test_classes, mut outside_tests) = (Vec::new(), Vec::new(), BTreeSet::new());
        let mut unreadable = Vec::new();
        for module in &project.modules {
            let (mut main, failed) = read_with_failures(&module.classes, summary::summarise)?;
            unreadable.extend(failed.into_iter().inspect(UnreadableClass::warn));
            let mut others = read_all(&module.benchmark_classes)?;
            let mut tests = read_all(&module.test_classes)?;
            let marked = Vec::from_iter(main.keys().filter(|name| module.is_not_production(name)).cloned());
            others.extend(marked.iter().filter_map(|name| main.remove_entry(name)));
            others.append(&mut benchmarks::take_from(&mut main, &tests, project.only_uses_others(module)));
            outside_tests.extend(others.keys().cloned());
            others.append(&mut tests);
            production.push(main);
            test_classes.push(others);
            check_size(&test_classes)?;
        }
        let (mut code, tests) = (by_name(&production), by_name(&test_classes));
        code.retain(|name, _| !tests.contains_key(name));

        let mut methods: BTreeMap<MethodId, (Vec<u64>, bool)> = BTreeMap::new();
        for class in code.values().flatten() {
            for method in &class.methods {
                if let Some(checksum) = method.code {
                    let entry =
                        methods.entry(MethodId::new(&class.name, &method.name, &method.descriptor)).or_default();
                    entry.0.push(checksum);
                    entry.1 = method.watchable;
                }
            }
        }
        let method_ids: Vec<_> = methods.keys().cloned().collect();
        let method = |(id, (code, watchable)): (MethodId, _)| Symbol {
            name: id.to_string(),
            checksum: files::checksum(code),
            watchable,
        };
        let mut symbols: Vec<_> = methods.into_iter().map(method).collect();
        let method_count = symbols.len();
        let class = |name: &&str| Symbol {
            name: name.to_string(),
            checksum: checksum_with_supertypes(name, &code, &tests),
            watchable: false,
        };
        symbols.extend(code.keys().map(class));
        let first_test_class = symbols.len();
        symbols.extend(tests.keys().map(class));
        let numbers = symbols.iter().zip(0..).map(|(symbol, number)| (symbol.name.clone(), number)).collect();
        Ok(ClassIndex {
            symbols,
            method_count,
            first_test_class,
            test_classes,
            outside_tests,
            unreadable,
            method_ids,
            numbers,
        })
    }

    /// Gives the number of the method or class with this name.
    pub fn number(&self, name: &str) -> Option<SymbolNumber> {
        self.numbers.get(name).copied()
    }

    pub fn is_production(&self, class: &str) -> bool {
        self.number(class).is_some_and(|number| (number as usize) < self.first_test_class)
    }

    pub fn name(&self, number: SymbolNumber) -> &str {
        &self.symbols[number as usize].name
    }

    /// Gives the id of a symbol that is known to be a method.
    pub fn method(&self, number: SymbolNumber) -> &MethodId {
        &self.method_ids[number as usize]
    }

    /// Gives the ids of the methods among these symbols, each with its number.
    pub fn methods_among<'a>(&'a self, symbols: &[SymbolNumber]) -> impl Iterator<Item = (SymbolNumber, &'a MethodId)> {
        symbols.iter().filter_map(|number| Some((*number, self.method_ids.get(*number as usize)?)))
    }

    /// Gives a checksum that changes when any of these symbols does. Their order does not matter.
    pub fn checksum(&self, numbers: impl IntoIterator<Item = SymbolNumber>) -> u64 {
        let symbols = numbers.into_iter().map(|number| &self.symbols[number as usize]);
        symbols.fold(0, |sum, symbol| sum.wrapping_add(files::checksum((&symbol.name, symbol.checksum))))
    }

    /// Gives these test classes, and all classes that they refer to directly or through other test classes.
    pub fn referred_to(&self, module: usize, classes: &[String]) -> BTreeSet<SymbolNumber> {
        let mut found = BTreeSet::new();
        let mut next: Vec<&String> = classes.iter().collect();
        while let Some(name) = next.pop() {
            if self.number(name).is_some_and(|number| found.insert(number)) {
                next.extend(self.test_class(module, name).into_iter().flat_map(|class| &class.mentions));
            }
        }
        found
    }

    /// Gives a checksum of these test classes, and of the test classes that they refer to.
    pub fn checksum_of_tests(&self, module: usize, classes: &[String]) -> u64 {
        let used = self.referred_to(module, classes).into_iter();
        self.checksum(used.filter(|class| *class as usize >= self.first_test_class))
    }

    /// Gives a test class, and the test classes that it inherits from.
    pub fn with_supertypes<'a>(&'a self, module: usize, name: &'a str) -> Vec<&'a ClassSummary> {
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

    /// Gives the test classes among these symbols, as this module sees them.
    pub fn test_classes_among(&self, module: usize, symbols: &[SymbolNumber]) -> impl Iterator<Item = &ClassSummary> {
        let classes = symbols.iter().filter(|symbol| **symbol as usize >= self.first_test_class);
        classes.filter_map(move |class| self.test_class(module, self.name(*class)))
    }

    /// Gives the module's own test class of that name, or else another module's.
    fn test_class(&self, module: usize, name: &str) -> Option<&ClassSummary> {
        self.test_classes[module].get(name).or_else(|| self.test_classes.iter().find_map(|classes| classes.get(name)))
    }
}

fn check_size(test_classes: &[BTreeMap<String, ClassSummary>]) -> Result<()> {
    let methods: usize = test_classes.iter().flat_map(BTreeMap::values).map(|class| class.methods.len()).sum();
    if methods <= MAX_TEST_METHODS {
        return Ok(());
    }
    Err(errors::wrong_input(
        format!("the test classes have more than {MAX_TEST_METHODS} methods, the limit for one project"),
        "Run jmhmin on fewer modules at a time.",
    ))
}

fn by_name(modules: &[BTreeMap<String, ClassSummary>]) -> ClassesOfEachName<'_> {
    let mut classes = ClassesOfEachName::new();
    for (name, class) in modules.iter().flatten() {
        classes.entry(name).or_default().push(class);
    }
    classes
}

/// Gives a checksum of a class with its supertypes. It covers all of a test class, and the declarations and static
/// initialiser of any other.
fn checksum_with_supertypes(name: &str, code: &ClassesOfEachName, tests: &ClassesOfEachName) -> u64 {
    let mut seen = BTreeSet::new();
    let mut parts = Vec::new();
    let mut next = vec![name];
    while let Some(name) = next.pop() {
        for class in code.get(name).or(tests.get(name)).filter(|_| seen.insert(name)).into_iter().flatten() {
            let initialiser =
                class.methods.iter().find(|method| method.name == "<clinit>").and_then(|method| method.code);
            parts.push((
                if tests.contains_key(name) { class.checksum } else { class.declarations_checksum },
                initialiser,
            ));
            next.extend(class.supertypes.iter().map(String::as_str));
        }
    }
    files::checksum(parts)
}

/// Summarises each class in these folders, by name.
pub fn read_all(folders: &[PathBuf]) -> Result<BTreeMap<String, ClassSummary>> {
    read_with(folders, summary::summarise)
}

/// Gives what `read` makes of each production method's code. `read` is also given the path of the source file, relative
/// to its source folder.
pub fn read_code<T: Send>(
    project: &Project,
    index: &ClassIndex,
    read: impl Fn(SymbolNumber, &CodeData, Option<&str>) -> Option<T> + Sync,
) -> Result<Vec<(SymbolNumber, T)>> {
    let methods = |class: &ClassFile| {
        let (name, file) = (class_file::name(class), class_file::source_path(class));
        let methods = class.methods.iter().filter_map(|info| {
            let method = index.number(&MethodId::new(&name, &info.name, &info.descriptor))?;
            Some((method, read(method, class_file::code(info)?, file.as_deref())?))
        });
        methods.collect::<Vec<_>>()
    };
    let folders: Vec<_> = project.modules.iter().flat_map(|module| module.classes.clone()).collect();
    Ok(read_with(&folders, methods)?.into_values().flatten().collect())
}

/// Gives what `read` makes of each class in these folders, by name. It warns of the files that can't be parsed.
pub fn read_with<T: Send>(
    folders: &[PathBuf],
    read: impl for<'a> Fn(&'a ClassFile<'a>) -> T + Sync,
) -> Result<BTreeMap<String, T>> {
    let (classes, unreadable) = read_with_failures(folders, read)?;
    unreadable.iter().for_each(UnreadableClass::warn);
    Ok(classes)
}

/// This is a class file that can't be parsed.
pub struct UnreadableClass {
    pub file: PathBuf,
    /// This is a checksum of the file's bytes.
    pub checksum: u64,
    pub error: String,
}

impl UnreadableClass {
    fn warn(&self) {
        progress::warn(format!("{} is left out, since it is no valid class file: {}", self.file.display(), self.error));
    }
}

/// Gives what `read` makes of each class in these folders, by name, and the files that can't be parsed.
pub fn read_with_failures<T: Send>(
    folders: &[PathBuf],
    read: impl for<'a> Fn(&'a ClassFile<'a>) -> T + Sync,
) -> Result<(BTreeMap<String, T>, Vec<UnreadableClass>)> {
    // The folders are reversed, so that an earlier folder's class replaces a later one's.
    let paths =
        folders.iter().rev().flat_map(|folder| files::under(folder).map(|file| (files::relative(&file, folder), file)));
    let paths: Vec<_> = paths.filter(|(path, _)| holds_a_class(path)).collect();
    let parsed = paths.into_par_iter().map(|(path, file)| {
        let bytes = files::read(&file)?;
        let class = class_file::parse(&bytes, |class| {
            // A class file that is not where its name says is a resource.
            (path.strip_suffix(".class") == Some(&class.this_class)).then(|| (class_file::name(class), read(class)))
        });
        Ok(class.map_err(|error| UnreadableClass { file, checksum: files::checksum(&bytes), error: error.to_string() }))
    });
    let (mut classes, mut unreadable) = (BTreeMap::new(), Vec::new());
    for class in parsed.collect::<Result<Vec<_>>>()? {
        match class {
            Ok(class) => classes.extend(class),
            Err(file) => unreadable.push(file),
        }
    }
    Ok((classes, unreadable))
}

fn holds_a_class(path: &str) -> bool {
    let is_a_descriptor = ["module-info.class", "package-info.class"].iter().any(|name| path.ends_with(name));
    path.ends_with(".class") && !is_a_descriptor && !path.starts_with("META-INF/") && !path.contains("jmh_generated/")
}

#[cfg(test)]
mod tests;
