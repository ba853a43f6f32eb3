//! Lists the units of a project. A unit is a top-level test class with the classes in it, and is traced and stored as
//! one.

use crate::domain::candidate_kind::CandidateKind;
use crate::domain::ids::{TestId, top_level};
use crate::jvm::build_filter_matcher::BuildFilterMatcher;
use crate::jvm::classes::ClassIndex;
use crate::jvm::project::{Module, Project};
use crate::jvm::{embedded, jar};
use crate::settings::{TraceSettings, cache_key};
use crate::system::{files, progress};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

pub struct TraceUnit {
    pub module: usize,
    /// A class with both tests and benchmarks has a unit for each kind.
    pub kind: CandidateKind,
    /// This is the name of the top-level class.
    pub name: String,
    /// These are all the classes in the unit.
    pub members: Vec<String>,
    /// These classes are given to the engine.
    pub engine_classes: Vec<String>,
    /// The build filters out each `Class#method` in this list.
    pub excluded_by_build: Vec<TestId>,
    /// The build asks this of a test's tags and engine.
    pub tag_condition: Option<String>,
    /// Unless this is empty, only each `Class#method` in it is traced.
    pub only_methods: Vec<String>,
    /// The checksum changes with the unit's code, with what that code refers to, and with the JVM around it.
    pub checksum: u64,
}

impl TraceUnit {
    /// Tells whether this is the unit of that module, kind and top-level class.
    pub fn is(&self, module: usize, kind: CandidateKind, class: &str) -> bool {
        (self.module, self.kind, self.name.as_str()) == (module, kind, class)
    }
}

/// Gives the units of all modules. Within a module, those of one kind are together.
pub fn list(project: &Project, index: &ClassIndex, settings: &TraceSettings) -> Result<Vec<TraceUnit>> {
    let (mut units, mut contents) = (Vec::new(), HashMap::new());
    for (module_index, module) in project.modules.iter().enumerate() {
        let classes = &index.test_classes[module_index];
        if classes.is_empty() {
            continue;
        }
        let matcher = BuildFilterMatcher::new(&module.filter)?;
        let environment_checksum = environment_checksum(project, module, settings, &mut contents)?;
        let mut groups: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for name in classes.keys() {
            groups.entry(top_level(name)).or_default().push(name.clone());
        }
        let mut found = Vec::new();
        for (name, members) in groups {
            let excluded_by_build = matcher.methods_left_out(index, module_index, &members);
            for kind in CandidateKind::ALL {
                let taken = |name: &&String| match kind {
                    CandidateKind::Benchmark => {
                        index.with_supertypes(module_index, name).iter().any(|class| class.has_benchmarks)
                    }
                    CandidateKind::Test => {
                        classes[*name].stands_alone && !index.outside_tests.contains(*name) && matcher.takes_class(name)
                    }
                };
                let engine_classes: Vec<_> = members.iter().filter(taken).cloned().collect();
                if !engine_classes.is_empty() {
                    let code = index.checksum(index.referred_to(module_index, &members));
                    let tag_condition = matcher.condition(&engine_classes);
                    let checksum = files::checksum((
                        environment_checksum,
                        code,
                        &engine_classes,
                        &excluded_by_build,
                        &tag_condition,
                    ));
                    let (name, members, excluded_by_build) =
                        (name.to_owned(), members.clone(), excluded_by_build.clone());
                    found.push(TraceUnit {
                        module: module_index,
                        kind,
                        name,
                        members,
                        engine_classes,
                        excluded_by_build,
                        tag_condition,
                        only_methods: Vec::new(),
                        checksum,
                    });
                }
            }
        }
        let is_framework =
            |entry: &PathBuf| ["junit", "testng"].iter().any(|name| files::file_name(entry).starts_with(name));
        if !module.classpath.iter().any(is_framework) {
            if found.iter().all(|unit| unit.kind.is_test()) {
                progress::warn(format!(
                    "the tests of {} are left out: their class path has neither JUnit nor TestNG",
                    module.name
                ));
            }
            found.retain(|unit| unit.kind.is_benchmark());
        }
        // One kind after the other, since each has JVMs of its own.
        found.sort_by_key(|unit| unit.kind);
        units.extend(found);
    }
    Ok(units)
}

/// Gives a checksum of all that can change what a test does, except the project's classes. `known` holds the checksums
/// of class path entries, which modules share.
fn environment_checksum<'a>(
    project: &'a Project,
    module: &'a Module,
    settings: &TraceSettings,
    known: &mut HashMap<&'a PathBuf, u64>,
) -> Result<u64> {
    let mut contents = Vec::new();
    for path in module.classpath.iter().chain(&module.benchmark_needs).flat_map(|entry| project.folders_for_jar(entry))
    {
        if !known.contains_key(path) {
            known.insert(path, content_checksum(project, path)?);
        }
        contents.push(known[path]);
    }
    let jvm = (
        module.jdk.checksum(),
        &module.jvm_args,
        &module.environment,
        &module.removed_variables,
        &module.working_folder,
        module.uses_module_path,
        &module.tools.junit,
        &module.tools.jmh,
        &module.tools.asm,
    );
    Ok(files::checksum((contents, jvm, serde_json::to_string(&cache_key(settings)?)?, embedded::runtime_checksum())))
}

/// Gives a checksum that changes with any jar or resource on the tests' class paths.
pub fn checksum_of_class_paths(project: &Project) -> Result<u64> {
    let entries = project.modules.iter().flat_map(|module| module.classpath.iter().chain(&module.benchmark_needs));
    let paths: BTreeSet<_> = entries.flat_map(|entry| project.folders_for_jar(entry)).collect();
    Ok(files::checksum(paths.into_iter().map(|path| content_checksum(project, path)).collect::<Result<Vec<_>>>()?))
}

/// Gives the checksum of a jar or a folder. It goes by content, since a CI cache does not keep the times of files.
fn content_checksum(project: &Project, path: &PathBuf) -> Result<u64> {
    if path.is_file() {
        return Ok(files::checksum(files::read(path)?));
    }
    let mut own =
        project.modules.iter().flat_map(|module| [&module.classes, &module.test_classes, &module.benchmark_classes]);
    let indexed = own.any(|folders| folders.contains(path));
    let is_relevant = |file: &PathBuf| {
        let name = files::relative(file, path);
        !(indexed && name.ends_with(".class") && name != "module-info.class" || jar::is_inert(&name))
    };
    let sums = files::under(path).filter(is_relevant).map(|file| Ok(files::checksum((files::read(&file)?, file))));
    Ok(files::checksum(sums.collect::<Result<Vec<_>>>()?))
}
