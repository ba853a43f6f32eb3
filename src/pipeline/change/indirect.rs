//! Finds the changes that no method shows, which are those to a dependency, a resource, or the annotations of a class.

use super::base_project::{LibraryPair, module_in_base};
use super::outline::{Bytecode, ClassOutline};
use crate::domain::ids::MethodId;
use crate::jvm::jar;
use crate::jvm::project::{Module, Project};
use crate::system::files;
use anyhow::Result;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// This is the kind of a change to the annotations of a class.
pub const ANNOTATED_CLASS: &str = "annotated class";

#[derive(Default)]
pub struct IndirectChanges {
    pub causes: Vec<IndirectChange>,
}

/// An indirect change may affect methods whose own code is the same.
pub struct IndirectChange {
    /// Says what kind of thing changed, such as "dependency".
    pub kind: &'static str,
    pub name: String,
    pub reason: String,
    /// Holds the methods that it may affect. If this is empty, it may affect any method.
    pub methods: BTreeSet<MethodId>,
}

impl IndirectChange {
    pub fn may_affect(&self, method: &MethodId) -> bool {
        self.methods.is_empty() || self.methods.contains(method)
    }
}

impl IndirectChanges {
    /// Finds the changed libraries and resources.
    pub fn find(head: &Project, base: &Project, libraries: &[LibraryPair], code: &Bytecode) -> Result<IndirectChanges> {
        let mut indirect = IndirectChanges::default();
        let mut resources = BTreeSet::new();
        for LibraryPair { base: old, head: new } in libraries.iter().filter(|pair| pair.base != pair.head) {
            if [old, new].into_iter().flatten().any(|entry| entry.is_file()) {
                indirect.add_jar(old.as_deref(), new.as_deref(), code)?;
            } else {
                resources.extend(differing_files(old.as_slice(), new.as_slice()));
            }
        }
        let build_changed = head
            .build_files
            .iter()
            .filter_map(|file| file.strip_prefix(&head.root).ok())
            .any(|file| files::read(&head.root.join(file)).ok() != files::read(&base.root.join(file)).ok());
        for module in &head.modules {
            let Some(old) = module_in_base(module, head, base) else { continue };
            // A build may put the date or its folder into a resource, though nobody changed a thing.
            let source = |module: &Module, name: &str| content(&module.resources, name);
            let edited = |name: &String| build_changed || source(old, name) != source(module, name);
            let built = differing_files(&old.classes, &module.classes);
            // On the module path, the descriptor decides which class provides a service.
            resources.extend(built.get("module-info.class").filter(|_| module.uses_module_path).cloned());
            resources.extend(
                built.into_iter().filter(|name| !name.ends_with(".class") && !jar::is_inert(name)).filter(edited),
            );
        }
        if let Some(first) = resources.first() {
            let more = if resources.len() > 1 { format!(" and {} more", resources.len() - 1) } else { String::new() };
            let reason = format!("the resource {first}{more} changed, which any method may read");
            let name = format!("{first}{more}");
            indirect.causes.push(IndirectChange { kind: "resource", name, reason, methods: BTreeSet::new() });
        }
        Ok(indirect)
    }

    /// Tells whether some indirect change may affect the method.
    pub fn includes(&self, method: &MethodId) -> bool {
        self.causes.iter().any(|cause| cause.may_affect(method))
    }

    /// Tells whether some indirect change lists this very method.
    pub fn lists(&self, method: &MethodId) -> bool {
        self.causes.iter().any(|cause| cause.methods.contains(method))
    }

    /// Adds a class if its annotations changed, since frameworks read them as they run to decide how to treat the
    /// class.
    pub fn add_annotations(&mut self, old: &ClassOutline, new: &ClassOutline) {
        if new.annotations.iter().all(|(member, now)| old.annotations.get(member).is_none_or(|was| was == now)) {
            return;
        }
        let methods: BTreeSet<_> =
            new.methods.iter().filter(|body| body.watchable).map(|body| body.id.clone()).collect();
        let reach = if methods.is_empty() { "any method may be affected" } else { "its methods count" };
        let reason = format!("the annotations of {} changed, so {reach}", new.name);
        self.causes.push(IndirectChange { kind: ANNOTATED_CLASS, name: new.name.clone(), reason, methods });
    }

    fn add_jar(&mut self, old: Option<&Path>, new: Option<&Path>, code: &Bytecode) -> Result<()> {
        let [before, after] = [old, new].map(|jar| jar.and_then(|jar| files::read(jar).ok()));
        if before.as_deref().map(jar::checksum_of_content) == after.as_deref().map(jar::checksum_of_content) {
            return Ok(());
        }
        let what = match (old.map(files::file_name), new.map(files::file_name)) {
            (Some(old), Some(new)) if old != new => format!("{old} became {new}"),
            (Some(_), Some(name)) => format!("{name} changed"),
            (Some(old), None) => format!("{old} was removed"),
            (None, new) => format!("{} was added", new.unwrap_or_default()),
        };
        let classes: HashSet<_> = [before, after].iter().flatten().flat_map(|bytes| jar::class_names(bytes)).collect();
        let calls_it = |id: &MethodId| classes.contains(id.class());
        let methods: BTreeSet<_> =
            code.methods().filter(|body| body.calls.iter().any(calls_it)).map(|body| body.id.clone()).collect();
        let reach = if methods.is_empty() { "any method may reach it" } else { "the methods that call it count" };
        let name = new.or(old).map(files::file_name).unwrap_or_default();
        self.causes.push(IndirectChange {
            kind: "dependency",
            name,
            reason: format!("the dependency {what}, so {reach}"),
            methods,
        });
        Ok(())
    }
}

/// Gives the names of the files that differ between two sets of folders.
fn differing_files(old: &[PathBuf], new: &[PathBuf]) -> BTreeSet<String> {
    let names =
        old.iter().chain(new).flat_map(|folder| files::under(folder).map(|file| files::relative(&file, folder)));
    names.collect::<BTreeSet<_>>().into_iter().filter(|name| content(old, name) != content(new, name)).collect()
}

fn content(folders: &[PathBuf], name: &str) -> Option<Vec<u8>> {
    folders.iter().find_map(|folder| files::read(&folder.join(name)).ok())
}
