//! Runs a module's tests on the module path, as Surefire does: the tests are patched into the Java module that they
//! test, and the libraries that it does not require stay on the class path.
//!
//! The class path stays whole, since the JVM takes a package from a named module wherever one has it.

mod descriptor;

use crate::jvm::jar;
use crate::jvm::project::Module;
use crate::system::files;
use anyhow::Result;
use descriptor::Descriptor;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// This is one Java module on the module path.
struct NamedModule {
    descriptor: Descriptor,
    /// This jar or folder has the descriptor.
    location: PathBuf,
    /// These folders are patched into the module.
    patches: Vec<PathBuf>,
    /// Tells whether it holds the tests, or the production code that is built with them.
    is_own: bool,
}

/// Tells whether the tests may behave differently on the class path.
pub fn is_needed(module: &Module) -> bool {
    let needs_it = |named: &NamedModule| {
        let is_listed = |service: &String| {
            named.contents().any(|entry| jar::read_in(entry, &format!("META-INF/services/{service}")).is_ok())
        };
        !named.descriptor.provides.iter().all(is_listed)
            || named.descriptor.requires.iter().any(|name| name.starts_with("jdk.incubator."))
            || named.is_own && named.contents().any(|folder| asks_about_modules(folder))
    };
    module.jdk.version() > 8 && resolve(module).iter().any(needs_it)
}

fn asks_about_modules(folder: &Path) -> bool {
    let classes = files::under(folder).filter(|file| files::has_extension(file, "class"));
    classes
        .filter_map(|file| files::read(&file).ok())
        .any(|code| String::from_utf8_lossy(&code).contains("java/lang/Module"))
}

/// Gives the JVM's arguments for a module whose tests need the module path, and none for any other.
///
/// `generated` lists the jars and folders of jmhmin's own classes, such as benchmarks and mutants. Those that are in a
/// named module's packages are copied below `scratch`, and patched in.
pub fn arguments(module: &Module, generated: &[&Path], scratch: &Path) -> Result<Vec<String>> {
    let resolved = if module.uses_module_path { resolve(module) } else { Vec::new() };
    if resolved.is_empty() {
        return Ok(Vec::new());
    }
    let names = Vec::from_iter(resolved.iter().map(|named| named.descriptor.name.as_str()));
    let locations = std::env::join_paths(resolved.iter().map(|named| &named.location))?;
    let mut arguments =
        vec![format!("--module-path={}", locations.display()), format!("--add-modules={}", names.join(","))];
    for (named, name) in resolved.iter().zip(names) {
        let (packages, copies) = (named.packages(), scratch.join("module-patches").join(name));
        files::remove(&copies)?;
        for entry in generated {
            jar::copy_classes(entry, &copies, |class| packages.contains(package_of(class)))?;
        }
        let patches = Vec::from_iter([&copies].into_iter().chain(&named.patches).filter(|folder| folder.is_dir()));
        if !patches.is_empty() {
            arguments.push(format!("--patch-module={name}={}", std::env::join_paths(patches)?.display()));
        }
        arguments.push(format!("--add-reads={name}=ALL-UNNAMED"));
        // JUnit's launcher and jmhmin's workers are on the class path, and reach into these.
        if named.is_own || jar::is_part_of(&named.location, jar::JUNIT_ARTIFACTS) {
            arguments.extend(packages.iter().map(|package| format!("--add-opens={name}/{package}=ALL-UNNAMED")));
        }
    }
    Ok(arguments)
}

fn package_of(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}

/// Gives the module's own Java modules, all that they require, and the providers of the services that those use.
fn resolve(module: &Module) -> Vec<NamedModule> {
    let mut resolved = own_modules(module);
    if resolved.is_empty() {
        return resolved;
    }
    let library = |location: PathBuf| {
        Some(NamedModule { descriptor: Descriptor::read(&location)?, location, patches: Vec::new(), is_own: false })
    };
    let mut others: Vec<_> = module.test_classpath().into_iter().filter_map(library).collect();
    loop {
        let is_wanted = |other: &NamedModule| {
            let (Descriptor { name, provides, .. }, known) =
                (&other.descriptor, resolved.iter().map(|one| &one.descriptor));
            let serves = |user: &Descriptor| provides.iter().any(|service| user.uses.contains(service));
            known.clone().all(|one| one.name != *name)
                && known.into_iter().any(|one| one.requires.contains(name) || serves(one))
        };
        match others.iter().position(is_wanted) {
            Some(index) => resolved.push(others.remove(index)),
            None => return resolved,
        }
    }
}

/// Gives one Java module with both the tests and the production code, unless the tests declare another of their own.
fn own_modules(module: &Module) -> Vec<NamedModule> {
    // Every build puts the tests' own output first, with their resources.
    let is_main = |entry: &PathBuf| module.classes.contains(entry) || module.archives.contains(entry);
    let tests =
        Vec::from_iter(module.classpath.iter().take_while(|entry| !is_main(entry) && !entry.is_file()).cloned());
    let made_of = |folders: &[PathBuf]| {
        let (location, descriptor) = folders.iter().find_map(|folder| Some((folder, Descriptor::read(folder)?)))?;
        let patches = folders.iter().filter(|folder| *folder != location).cloned().collect();
        Some(NamedModule { descriptor, location: location.clone(), patches, is_own: true })
    };
    match (made_of(&tests), made_of(&module.classes)) {
        (Some(of_tests), main) if main.as_ref().is_none_or(|main| main.descriptor.name != of_tests.descriptor.name) => {
            [of_tests].into_iter().chain(main).collect()
        }
        _ => Vec::from_iter(made_of(&[tests, module.classes.clone()].concat())),
    }
}

impl NamedModule {
    fn contents(&self) -> impl Iterator<Item = &PathBuf> {
        self.patches.iter().chain([&self.location])
    }

    fn packages(&self) -> BTreeSet<String> {
        let classes = self.contents().flat_map(|entry| jar::paths_in(entry)).filter_map(|path| jar::class_at(&path));
        classes.map(|class| package_of(&class).to_owned()).filter(|package| !package.is_empty()).collect()
    }
}
