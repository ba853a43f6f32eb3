//! Finds what differs between a base revision and the work tree, by comparing their compiled code.

mod base;
mod base_project;
mod base_tests;
mod checkout;
mod ci;
mod commits;
mod diff;
mod fields;
mod git;
mod incomplete;
mod indirect;
mod inlining;
mod loops;
mod outline;
mod renames;
mod same_work;
mod snapshots;
mod summary;
mod test_actions;
mod uncounted;
mod unwatchable;

pub use base::while_building_base;
pub use base_tests::BaseTests;
pub use checkout::ProjectSource;
pub use commits::Repository;
pub use diff::ChangeKind;
pub use git::{Revision, default_branch, ignored_files};
pub use incomplete::refuse_a_project_without_modules;
pub use outline::Bytecode;
pub use same_work::TestWork;
pub use snapshots::{Snapshot, Snapshots};
pub use summary::ChangeSummary;

use crate::domain::ids::MethodId;
use crate::jvm::build::Workspace;
use crate::jvm::classes::ClassIndex;
use crate::jvm::project::Project;
use crate::jvm::trace::{ChosenTests, TraceInputs, TracedTest};
use crate::settings::{self, OutputFolder, SettingsFile, TraceSettings};
use crate::system::files;
use anyhow::Result;
use base::BuiltBase;
use diff::ChangedMethod;
use indirect::IndirectChanges;
use inlining::Inlining;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use unwatchable::UnwatchableFile;

/// No test is taken to read a file with one of these extensions as data.
const DOCUMENT_EXTENSIONS: [&str; 3] = ["md", "adoc", "rst"];

/// A change holds all that differs between the base and the head. It keeps the base's checkout locked.
pub struct Change {
    pub methods: BTreeMap<MethodId, ChangedMethod>,
    pub indirect: IndirectChanges,
    pub unwatchable: Vec<UnwatchableFile>,
    /// Holds the changed files that Git lists, except those that builds write.
    pub files: Vec<PathBuf>,
    /// This is the base's production code with the head's tests.
    pub base: ProjectVersion,
    /// This is the base's production code.
    pub base_code: Bytecode,
    pub base_settings: SettingsFile,
    /// This is the head's production code.
    pub head_code: Bytecode,
    pub inlining: Inlining,
    /// This is the base as its own build describes it, with its own tests.
    base_as_built: Project,
    /// Gives the id in the head of each of the base's methods that the head still has.
    head_ids: HashMap<MethodId, MethodId>,
    /// This is the same map the other way round.
    base_ids: HashMap<MethodId, MethodId>,
    /// A test that reaches none of these methods and classes of the head does what it did.
    affecting_symbols: HashSet<String>,
    base_tests: OnceLock<BaseTests>,
    _lock: Option<std::fs::File>,
}

/// A version is one side's production code, with the tests of the same side or of the other.
pub struct ProjectVersion {
    pub out: OutputFolder,
    pub project: Project,
    pub index: ClassIndex,
}

impl ProjectVersion {
    pub fn trace_inputs<'a>(&'a self, settings: &'a TraceSettings, wanted: &'a ChosenTests) -> TraceInputs<'a> {
        TraceInputs { out: &self.out, project: &self.project, index: &self.index, settings, wanted }
    }
}

impl Change {
    /// Checks the revision out, builds it, and compares it with the head.
    pub fn since(revision: &Revision, workspace: &Workspace, head: &Project, index: &ClassIndex) -> Result<Change> {
        refuse_a_project_without_modules(head)?;
        let outputs = head.modules.iter().map(|module| module.build_folder.as_path()).chain([workspace.out.root()]);
        let is_written = |file: &PathBuf| outputs.clone().any(|folder| file.starts_with(folder) && folder != head.root);
        let files = revision.changed_files(&workspace.out.log("git"))?.into_iter().filter(|file| !is_written(file));
        let files = files.collect();
        Change::between(base::build(workspace, revision)?, head, index, files)
    }

    /// Compares the head with a base that is built. The files are those that differ between the two.
    fn between(base: BuiltBase, head: &Project, index: &ClassIndex, files: Vec<PathBuf>) -> Result<Change> {
        let BuiltBase { out: base_out, settings: base_settings, project: base_as_built, lock } = base;
        incomplete::refuse_missing_classes(head, &base_as_built, &files)?;
        let combined = base_project::combine(head, index, &base_as_built, &base_out.borrowed_classes())?;
        let base_index = ClassIndex::read(&combined.project)?;
        incomplete::refuse_unreadable_classes(index, &base_index)?;
        let (old, code) = (Bytecode::read(&combined.project, &base_index)?, Bytecode::read(head, index)?);
        let mut diff = diff::diff(&old, &code);
        fields::add_readers(&mut diff, &old, &code);
        renames::mark_replacements(&mut diff, &old, &code);
        let mut indirect = IndirectChanges::find(head, &base_as_built, &combined.libraries, &code)?;
        for (before, now) in
            diff.classes.iter().filter_map(|pair| old.classes.get(&pair.base).zip(code.classes.get(&pair.head)))
        {
            indirect.add_annotations(before, now);
        }

        let removed = diff.methods.iter().filter(|(_, changed)| changed.kind == ChangeKind::OverrideRemoved);
        let lost_override: HashSet<_> = removed.map(|(id, _)| id.class()).collect();
        let subclasses = code
            .classes
            .keys()
            .filter(|class| code.with_supertypes(class).iter().any(|name| lost_override.contains(name)));
        let indirectly_changed = code.methods().map(|body| &body.id).filter(|id| indirect.includes(id));
        Ok(Change {
            affecting_symbols: diff
                .methods
                .keys()
                .chain(indirectly_changed)
                .map(MethodId::to_string)
                .chain(subclasses.cloned())
                .collect(),
            inlining: Inlining::find(head, &code, diff.methods.keys())?,
            unwatchable: unwatchable::find(head, index, &base_as_built, &files)?,
            base: ProjectVersion { out: base_out, project: combined.project, index: base_index },
            base_code: old,
            base_settings,
            methods: diff.methods,
            base_ids: diff.head_ids.iter().map(|(before, now)| (now.clone(), before.clone())).collect(),
            head_ids: diff.head_ids,
            indirect,
            files,
            head_code: code,
            base_as_built,
            base_tests: OnceLock::new(),
            _lock: lock,
        })
    }

    /// Gives the project's folder in the base's checkout.
    pub fn base_root(&self) -> &Path {
        &self.base_as_built.root
    }

    /// Tells whether both sides run the same production code, libraries and resources.
    pub fn is_empty(&self) -> bool {
        self.methods.is_empty() && self.indirect.causes.is_empty()
    }

    /// Tells whether the change may affect a test that was traced on the head's production code.
    pub fn affects(&self, index: &ClassIndex, test: &TracedTest) -> bool {
        // Nothing is known of a test whose JVM ended before it reported anything.
        test.reach.is_empty()
            || test.reach.iter().any(|symbol| self.affecting_symbols.contains(index.name(*symbol)))
            || !self.inlining.by_test(&test.id).is_empty()
    }

    /// Tells whether the change may affect a test in a way that the head's trace does not show: through a removed
    /// override, or through an inline function.
    pub fn affects_unseen(&self, index: &ClassIndex, test: &TracedTest) -> bool {
        let mut classes = test.reach.iter().filter(|symbol| **symbol as usize >= index.method_count);
        classes.any(|class| self.affecting_symbols.contains(index.name(*class)))
            || !self.inlining.by_test(&test.id).is_empty()
    }

    /// Gives the numbers of a method's instructions from the first that has changed to the last. Where some were only
    /// removed, it gives the one that followed them.
    pub fn changed_instructions(&self, method: &MethodId) -> Range<u32> {
        let old = self.id_in_base(method).and_then(|id| self.base_code.method(id));
        let kind = self.methods.get(method).map(|changed| &changed.kind);
        match (kind, self.head_code.method(method)) {
            (Some(ChangeKind::Edited | ChangeKind::Added | ChangeKind::Replaces(_)), Some(new)) => {
                diff::changed_range(old.map_or(&[], |old| &old.instructions), &new.instructions)
            }
            _ => 0..0,
        }
    }

    /// Gives the id that a method of the base has in the head. A removed method keeps its id.
    pub fn id_in_head<'a>(&'a self, method: &'a MethodId) -> &'a MethodId {
        self.head_ids.get(method).unwrap_or(method)
    }

    /// Gives the id that a method of the head had in the base, unless it is new.
    pub fn id_in_base<'a>(&'a self, method: &MethodId) -> Option<&'a MethodId> {
        self.base_ids.get(method)
    }

    /// Tells whether someone changed the method itself, and not only a field that it reads.
    pub fn is_changed_itself(&self, method: &MethodId) -> bool {
        self.methods.get(method).is_some_and(|changed| !matches!(changed.kind, ChangeKind::Reads(_)))
    }

    /// Says why a changed method may be slower on large inputs than its tests show.
    pub fn growth_of_loops(&self, method: &MethodId) -> Option<&'static str> {
        let before = self.base_code.method(self.id_in_base(method)?)?;
        self.head_code.method(method)?.loops.growth(&before.loops)
    }

    pub fn has_a_loop(&self, method: &MethodId) -> bool {
        self.head_code.method(method).is_some_and(|code| !code.loops.is_empty())
    }

    /// Gives the changed files that are no part of the build, and that a test may read.
    pub fn possible_data<'a>(&'a self, head: &'a Project) -> impl Iterator<Item = &'a PathBuf> {
        self.files.iter().filter(|file| {
            // A pom may name its whole module as a folder of resources.
            let resources =
                head.modules.iter().flat_map(|one| one.resources.iter().filter(|path| **path != one.folder));
            let name = files::file_name(file);
            !(unwatchable::is_source(file)
                || DOCUMENT_EXTENSIONS.iter().any(|extension| files::has_extension(file, extension))
                || name.starts_with(".git")
                || ["pom.xml", settings::SETTINGS_FILE].contains(&name.as_str())
                || name.contains(".gradle")
                || resources.into_iter().any(|folder| file.starts_with(folder)))
        })
    }

    /// Gives a method's source file, relative to the project, and the first line that changed, or else its first line.
    pub fn position(&self, head: &Project, method: &MethodId) -> (Option<String>, Option<u16>) {
        let file = self.head_code.class_of(method).and_then(|class| {
            let package = class.name.rsplit_once('.').map_or(String::new(), |(package, _)| package.replace('.', "/"));
            let below = Path::new(&package).join(class.source_file.as_ref()?);
            // A multi-release module has several sources of one name.
            let edited =
                self.files.iter().find(|file| file.ends_with(&below) && file.starts_with(&head.root) && file.exists());
            edited.map(|file| files::relative(file, &head.root)).or_else(|| head.source_file(&below))
        });
        let line = match self.methods.get(method) {
            Some(changed) => changed.line,
            None => self.head_code.method(method).and_then(|body| body.instructions.first()?.line),
        };
        (file, line)
    }

    /// Gives the changed methods except the watched ones. A static initialiser runs once, so it counts as watched if a
    /// watched method reads a field that it sets up.
    pub fn unwatched(&self, watched: &HashSet<&MethodId>) -> Vec<MethodId> {
        let sets_up = |class: &str| {
            let reads = |kind: &ChangeKind| matches!(kind, ChangeKind::Reads(field) if field.class() == class);
            watched.iter().filter_map(|id| self.methods.get(*id)).any(|changed| reads(&changed.kind))
        };
        let is_watched = |id: &MethodId| watched.contains(id) || id.is_static_initialiser() && sets_up(id.class());
        self.methods.keys().filter(|id| !is_watched(id)).cloned().collect()
    }
}

#[cfg(test)]
mod tests;
