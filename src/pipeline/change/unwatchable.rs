//! Finds the changed files whose effect neither side's production classes show, so that no benchmark can watch them.

use super::base_project::module_in_base;
use crate::domain::ids::top_level;
use crate::jvm::build::MULTI_RELEASE_FOLDER;
use crate::jvm::classes::{self, ClassIndex, class_file};
use crate::jvm::project::{Module, Project};
use crate::system::files;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const SOURCE_EXTENSIONS: [&str; 4] = ["java", "kt", "scala", "groovy"];

/// This is a changed file that no benchmark can watch.
pub struct UnwatchableFile {
    /// This is the file's path, relative to the project.
    pub name: String,
    /// Gives the reason and the remedy.
    pub reason: &'static str,
}

pub fn is_source(file: &Path) -> bool {
    SOURCE_EXTENSIONS.iter().any(|extension| files::has_extension(file, extension))
}

/// Lists the changed sources and class files that no benchmark can watch.
pub fn find(head: &Project, index: &ClassIndex, base: &Project, changed: &[PathBuf]) -> Result<Vec<UnwatchableFile>> {
    let mut found = Vec::new();
    let mut add = |file: &Path, reason| found.push(UnwatchableFile { name: files::relative(file, &head.root), reason });
    for module in &head.modules {
        let Some(old) = module_in_base(module, head, base) else { continue };
        let before = variants_not_loaded(old)?;
        let differs = |(file, sum): &(PathBuf, u64)| {
            before.get(&old.folder.join(files::relative(file, &module.folder))) != Some(sum)
        };
        for (file, _) in variants_not_loaded(module)?.into_iter().filter(differs) {
            add(&file, "the tests load another variant of this class. Put its folder first on their class path");
        }
    }
    let is_built_apart = |file: &PathBuf| {
        file.starts_with(head.root.join("buildSrc")) || head.included_builds.iter().any(|other| file.starts_with(other))
    };
    let mut compiled = CompiledSources::default();
    for file in changed.iter().filter(|file| is_source(file) && file.starts_with(&head.root) && !is_built_apart(file)) {
        match find_role(file, head, index, &mut compiled)? {
            SourceRole::BenchmarkHelper => add(
                file,
                "only benchmarks use it, so both sides run the head's version. Give it a test, or move it to another module",
            ),
            SourceRole::OutsideModules => {
                add(file, "it is in no module that jmhmin builds. `jmhmin project` lists the modules")
            }
            SourceRole::Known => {}
        }
    }
    Ok(found)
}

/// Gives a checksum of each class of a multi-release module that the tests' class path hides or leaves out, by its
/// file.
fn variants_not_loaded(module: &Module) -> Result<BTreeMap<PathBuf, u64>> {
    let versions: Vec<_> =
        module.classes.iter().flat_map(|folder| files::children(&folder.join(MULTI_RELEASE_FOLDER))).collect();
    let (mut loaded, mut others) = (BTreeSet::new(), BTreeMap::new());
    let unused = versions.iter().filter(|folder| !module.classes.contains(folder));
    for folder in module.classes.iter().chain(unused).filter(|_| !versions.is_empty()) {
        for (name, class) in classes::read_all(std::slice::from_ref(folder))? {
            if !module.classes.contains(folder) || !loaded.insert(name.clone()) {
                others.insert(folder.join(name.replace('.', "/") + ".class"), class.checksum);
            }
        }
    }
    Ok(others)
}

/// Says what a changed source file is to the project.
enum SourceRole {
    /// It belongs to a module, or has been deleted.
    Known,
    /// It is a helper of hand-written benchmarks, among a module's main sources.
    BenchmarkHelper,
    /// It belongs to no module that jmhmin builds.
    OutsideModules,
}

fn find_role(
    source: &Path,
    project: &Project,
    index: &ClassIndex,
    compiled: &mut CompiledSources,
) -> Result<SourceRole> {
    let is_under = |folders: &[PathBuf]| folders.iter().any(|folder| source.starts_with(folder));
    for (module, classes) in project.modules.iter().zip(&index.test_classes) {
        let own = classes.values().filter(|class| class.source.as_ref().is_some_and(|path| source.ends_with(path)));
        let own: Vec<_> = own.collect();
        let is_a_helper = own.iter().any(|class| index.outside_tests.contains(top_level(&class.name)))
            && !own.iter().any(|class| module.is_not_production(&class.name))
            && !own.iter().flat_map(|class| &class.mentions).any(|name| name.starts_with("org.openjdk.jmh."));
        if is_under(&module.sources) && is_a_helper {
            return Ok(SourceRole::BenchmarkHelper);
        }
        let folders = [&module.sources, &module.test_sources, &module.benchmark_sources, &module.resources];
        if !own.is_empty() || folders.iter().any(|folders| is_under(folders)) {
            return Ok(SourceRole::Known);
        }
    }
    if !source.exists() {
        return Ok(SourceRole::Known);
    }
    // A build's description may leave out a folder of sources, such as Kotlin's, whose classes are there all the same.
    for module in project.modules.iter().filter(|module| source.starts_with(module.folder.join("src"))) {
        if compiled.names_in(module)?.contains(&files::file_name(source)) {
            return Ok(SourceRole::Known);
        }
    }
    Ok(SourceRole::OutsideModules)
}

/// Remembers from which source files each module's classes were compiled, so that they are parsed at most once.
#[derive(Default)]
struct CompiledSources {
    by_module: BTreeMap<String, BTreeSet<String>>,
}

impl CompiledSources {
    fn names_in(&mut self, module: &Module) -> Result<&BTreeSet<String>> {
        if !self.by_module.contains_key(&module.name) {
            let folders = [&module.classes[..], &module.test_classes].concat();
            let (sources, _) =
                classes::read_with_failures(&folders, |class| class_file::source_file(class).map(String::from))?;
            self.by_module.insert(module.name.clone(), sources.into_values().flatten().collect());
        }
        Ok(&self.by_module[&module.name])
    }
}
