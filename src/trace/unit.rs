//! A unit is a top-level test class with the classes in it. It is traced, and stored, as one.

use crate::classes::Index;
use crate::java::embedded;
use crate::project::{Module, Project};
use crate::settings::TraceSettings;
use crate::{files, progress};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Builds write these anew each time, often with the date, and tests don't depend on them.
const VOLATILE: [&str; 6] = [
    "META-INF/MANIFEST.MF",
    "META-INF/maven/",
    "META-INF/build-info.properties",
    "META-INF/BenchmarkList",
    "META-INF/CompilerHints",
    "git.properties",
];

pub struct Unit {
    pub module: usize,
    pub name: String,
    /// Every class in it.
    pub members: Vec<String>,
    /// The classes to give to the engine.
    pub selected: Vec<String>,
    /// Each `Class#method` that the build filters out.
    pub without: Vec<String>,
    /// Changes with the unit's code, with what that refers to, and with the JVM around it.
    pub checksum: u64,
}

pub fn list(project: &Project, index: &Index, settings: &TraceSettings) -> Result<Vec<Unit>> {
    let mut units = Vec::new();
    for (number, module) in project.modules.iter().enumerate() {
        let classes = &index.test_classes[number];
        if classes.is_empty() {
            continue;
        }
        if !module.classpath.iter().any(|entry| files::file_name(entry).starts_with("junit")) {
            progress::warn(format!("the tests of {} are left out: JUnit is not on their class path", module.name));
            continue;
        }
        let matcher = module.filter.matcher()?;
        let surroundings = surroundings(project, module, settings)?;
        let mut groups: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for name in classes.keys() {
            groups.entry(name.split('$').next().unwrap_or(name)).or_default().push(name.clone());
        }
        for (name, members) in groups {
            let taken = |name: &&String| classes[*name].stands_alone && matcher.takes_class(name);
            let selected: Vec<_> = members.iter().filter(taken).cloned().collect();
            if selected.is_empty() {
                continue;
            }
            let mut without = Vec::new();
            for class in &members {
                let methods = method_names(index, number, class).into_iter();
                without.extend(
                    methods
                        .filter(|method| !matcher.takes_method(class, method))
                        .map(|method| format!("{class}#{method}")),
                );
            }
            let code = index.checksum(index.referred_to(number, &members));
            let checksum = files::checksum((surroundings, code, &selected, &without));
            units.push(Unit { module: number, name: name.to_owned(), members, selected, without, checksum });
        }
    }
    Ok(units)
}

/// Inherited ones too.
fn method_names<'a>(index: &'a Index, module: usize, class: &'a str) -> BTreeSet<&'a str> {
    let (mut names, mut seen) = (BTreeSet::new(), BTreeSet::new());
    let mut next = vec![class];
    while let Some(name) = next.pop() {
        if let Some(class) = index.test_class(module, name).filter(|_| seen.insert(name)) {
            names.extend(class.methods.iter().map(|method| method.name.as_str()));
            next.extend(class.supertypes.iter().map(String::as_str));
        }
    }
    names
}

/// A checksum of all but the project's classes that can change what a test does.
fn surroundings(project: &Project, module: &Module, settings: &TraceSettings) -> Result<u64> {
    let mut contents = Vec::new();
    for entry in &module.classpath {
        let maker = project.modules.iter().find(|other| other.archives.contains(entry));
        for place in maker.map_or(std::slice::from_ref(entry), |maker| &maker.classes) {
            let indexed = project.modules.iter().any(|m| m.classes.contains(place) || m.test_classes.contains(place));
            contents.push(if place.is_file() { files::stamp([place]) } else { resources(place, indexed)? });
        }
    }
    let jvm = (module.jdk.stamp(), &module.jvm_args, &module.environment, &module.working_folder, &module.tools.junit);
    let tags = (&module.filter.include_tags, &module.filter.exclude_tags);
    Ok(files::checksum((contents, jvm, tags, settings.limits(), embedded::checksum())))
}

fn resources(folder: &Path, without_classes: bool) -> Result<u64> {
    let counts = |file: &PathBuf| {
        let name = files::relative(file, folder);
        !(without_classes && name.ends_with(".class") || VOLATILE.iter().any(|volatile| name.starts_with(volatile)))
    };
    let sums = files::under(folder).filter(counts).map(|file| Ok(files::checksum((files::read(&file)?, file))));
    Ok(files::checksum(sums.collect::<Result<Vec<_>>>()?))
}
