//! What differs between a base revision and the work tree, by comparing compiled code.

mod base;
mod diff;
mod fields;
mod git;
mod graft;
mod outline;
mod widen;

pub use diff::How;
pub use git::Revision;
pub use outline::Code;

use crate::classes::{Index, Number};
use crate::project::Project;
use crate::settings::TraceSettings;
use crate::trace::{self, Test};
use crate::workspace::Workspace;
use anyhow::Result;
use diff::Changed;
use std::collections::{BTreeMap, HashMap, HashSet};
use widen::Widening;

pub struct Change {
    pub methods: BTreeMap<String, Changed>,
    pub widening: Widening,
    pub base: Base,
    /// The head's.
    pub code: Code,
    /// The head's name of each of the base's methods that it still has.
    names: HashMap<String, String>,
    /// A test that reaches none of these symbols of the head does what it did.
    marks: HashSet<Number>,
}

/// The base's production code, under the head's tests.
pub struct Base {
    pub workspace: Workspace,
    pub project: Project,
    pub index: Index,
    pub code: Code,
    _lock: std::fs::File,
}

impl Change {
    pub fn since(revision: &Revision, workspace: &Workspace, head: &Project, index: &Index) -> Result<Change> {
        let (base_workspace, built, lock) = base::build(workspace, revision)?;
        let graft = graft::graft(head, index, &built, &base_workspace.out.join("grafted"))?;
        let base_index = Index::read(&graft.project)?;
        let (old, code) = (Code::read(&graft.project, &base_index)?, Code::read(head, index)?);
        let mut diff = diff::diff(&old, &code);
        fields::follow(&mut diff, &old, &code);
        let widening = Widening::find(head, &built, &graft.libraries, &code)?;

        let removed = diff.methods.iter().filter(|(_, changed)| changed.how == How::OverrideRemoved);
        let bereft: HashSet<_> = removed.filter_map(|(id, _)| id.split('#').next()).collect();
        let heirs = code.0.keys().filter(|class| code.lineage(class).iter().any(|name| bereft.contains(name)));
        let wider = code.methods().map(|body| &body.id).filter(|id| widening.includes(id));
        let marks = diff.methods.keys().chain(heirs).chain(wider).filter_map(|name| index.number(name)).collect();
        let base =
            Base { workspace: base_workspace, project: graft.project, index: base_index, code: old, _lock: lock };
        Ok(Change { methods: diff.methods, widening, base, code, names: diff.names, marks })
    }

    pub fn is_empty(&self) -> bool {
        self.methods.is_empty() && self.widening.reasons.is_empty()
    }

    pub fn affects(&self, test: &Test) -> bool {
        // Nothing is known of one that took its JVM down without a word.
        test.reach.is_empty() || test.reach.iter().any(|symbol| self.marks.contains(symbol))
    }

    /// These tests of the head, as they run on the base.
    pub fn trace_base(&self, settings: &TraceSettings, tests: &[&Test]) -> Result<Vec<Option<Test>>> {
        trace::of_these(&self.base.workspace, &self.base.project, &self.base.index, settings, tests)
    }

    /// The head's name for a method of the base.
    pub fn name_now(&self, method: Number) -> &str {
        let name = self.base.index.name(method);
        self.names.get(name).map_or(name, String::as_str)
    }

    pub fn name_before<'a>(&'a self, method: &str) -> Option<&'a str> {
        self.names.iter().find(|(_, now)| *now == method).map(|(before, _)| before.as_str())
    }

    /// The file, relative to the project, and the first line that changed, or else the method's first.
    pub fn position(&self, head: &Project, method: &str) -> (Option<String>, Option<u16>) {
        let file = self.code.class_of(method).and_then(|class| {
            let package = class.name.rsplit_once('.').map_or(String::new(), |(package, _)| package.replace('.', "/"));
            head.source_file(&std::path::Path::new(&package).join(class.source_file.as_ref()?))
        });
        let line = match self.methods.get(method) {
            Some(changed) => changed.line,
            None => self.code.method(method).and_then(|body| body.steps.first()?.line),
        };
        (file, line)
    }

    /// The changed methods but for these. A static initialiser runs once, and is watched through what it sets up.
    pub fn unwatched(&self, watched: &HashSet<&str>) -> Vec<String> {
        let sets_up = |class: &str| {
            let reads = |how: &How| matches!(how, How::Reads(field) if field.split('#').next() == Some(class));
            watched.iter().filter_map(|id| self.methods.get(*id)).any(|changed| reads(&changed.how))
        };
        let is_watched = |id: &str| watched.contains(id) || id.strip_suffix("#<clinit>()V").is_some_and(sets_up);
        self.methods.keys().filter(|id| !is_watched(id)).cloned().collect()
    }
}

#[cfg(test)]
mod tests;
