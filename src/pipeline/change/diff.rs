//! Finds the methods that differ between two versions of the code.

use super::outline::{Bytecode, ClassOutline, CompilerHelper, InstructionOutline, MethodOutline};
use crate::domain::ids::{FieldId, MethodId, is_numbered, unnumbered};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

/// A class may override these methods of `java.lang.Object`.
const OBJECT_METHODS: [&str; 4] =
    ["equals(Ljava/lang/Object;)Z", "hashCode()I", "toString()Ljava/lang/String;", "clone()Ljava/lang/Object;"];

/// Says why a method counts as changed.
#[derive(Clone, Debug, PartialEq)]
pub enum ChangeKind {
    Edited,
    Added,
    /// It takes the place of this method of the base, which had another name, class or signature.
    Replaces(MethodId),
    /// It was removed, and its calls now go to an inherited method.
    OverrideRemoved,
    /// It holds a lambda that changed.
    HoldsLambda,
    /// It is a constructor of a class that now extends or implements something else.
    OtherSupertypes,
    /// It reads this field, which is now declared or initialised in another way.
    Reads(FieldId),
}

#[derive(Debug)]
pub struct ChangedMethod {
    pub kind: ChangeKind,
    /// This is the line of the first changed instruction.
    pub line: Option<u16>,
}

/// A diff lists the changed methods, and pairs the methods and classes of the two sides.
#[derive(Default)]
pub struct Diff {
    pub methods: BTreeMap<MethodId, ChangedMethod>,
    /// Gives the id in the head of each of the base's methods that the head still has.
    pub head_ids: HashMap<MethodId, MethodId>,
    /// Holds each of the head's classes that stems from one of the base's.
    pub classes: Vec<ClassPair>,
}

/// Names a class on both sides. The names differ where the compiler numbered it differently.
pub struct ClassPair {
    pub base: String,
    pub head: String,
}

/// Walks through the head's code, and compares each class and method with its partner in the base.
struct DiffWalker<'a> {
    base: &'a Bytecode,
    head: &'a Bytecode,
    diff: Diff,
    seen: HashSet<*const ()>,
}

pub fn diff(base: &Bytecode, head: &Bytecode) -> Diff {
    let mut walker = DiffWalker { base, head, diff: Diff::default(), seen: HashSet::new() };
    // Numbered classes are paired by the code that uses them. Names are left for those that nothing uses.
    for numbered in [false, true] {
        for (name, class) in head.classes.iter().filter(|(name, _)| is_numbered(name) == numbered) {
            walker.compare_classes(base.classes.get(name), class);
        }
    }
    walker.diff
}

/// Gives the new instructions that lie between what both versions have at their start and at their end. It gives at
/// least one, unless the old ones go on where the new ones end.
pub fn changed_range(old: &[InstructionOutline], new: &[InstructionOutline]) -> Range<u32> {
    let start = equal_at_start(old.iter(), new.iter());
    let end = new.len() - equal_at_start(old[start..].iter().rev(), new[start..].iter().rev());
    start as u32..end.max(start + 1).min(new.len()) as u32
}

fn equal_at_start<'a, I: Iterator<Item = &'a InstructionOutline>>(old: I, new: I) -> usize {
    old.zip(new).take_while(|(a, b)| a.checksum == b.checksum).count()
}

impl DiffWalker<'_> {
    fn first_visit<T>(&mut self, item: &T) -> bool {
        self.seen.insert(std::ptr::from_ref(item).cast())
    }

    fn compare_classes(&mut self, old: Option<&ClassOutline>, new: &ClassOutline) {
        if !self.first_visit(new) {
            return;
        }
        let old_methods = old.map_or(&[][..], |old| &old.methods);
        for numbered in [false, true] {
            for body in new.methods.iter().filter(|body| body.is_numbered == numbered) {
                let same = |other: &&MethodOutline| {
                    if numbered { other.id == body.id } else { other.signature == body.signature }
                };
                self.compare_methods(old_methods.iter().find(same), body);
            }
        }
        let Some(old) = old else { return };
        self.diff.classes.push(ClassPair { base: old.name.clone(), head: new.name.clone() });
        let kept = |body: &MethodOutline| {
            new.methods.iter().any(|other| other.signature == body.signature && !other.instructions.is_empty())
        };
        for body in old_methods
            .iter()
            .filter(|body| body.watchable && !kept(body) && self.may_override(old, body))
            .collect::<Vec<_>>()
        {
            self.record_change(body, ChangeKind::OverrideRemoved, None);
        }
        let supertypes =
            |class: &ClassOutline| class.supertypes.iter().map(|name| unnumbered(name)).collect::<BTreeSet<_>>();
        if supertypes(old) != supertypes(new) {
            for constructor in new.methods.iter().filter(|body| body.id.is_constructor()) {
                self.record_change(constructor, ChangeKind::OtherSupertypes, None);
            }
        }
    }

    /// Compares a method with its partner, and tells whether it changed. A change to an accessor counts as one to its
    /// caller, since nobody wrote the accessor.
    fn compare_methods(&mut self, old: Option<&MethodOutline>, new: &MethodOutline) -> bool {
        let mut edited = old.is_none_or(|old| old.checksum != new.checksum);
        if !self.first_visit(new) {
            return edited;
        }
        if let Some(old) = old {
            self.diff.head_ids.insert(old.id.clone(), new.id.clone());
        }
        let mut holds_lambda = false;
        for (before, after) in self.pair_helpers(old.map_or(&[], |old| &old.helpers), &new.helpers) {
            if let Some(helper) = self.head.helper_method(after) {
                let changed = self.compare_methods(before.and_then(|old| self.base.helper_method(old)), helper);
                *(if helper.watchable { &mut holds_lambda } else { &mut edited }) |= changed;
            } else if let Some(class) = self.head.helper_class(after) {
                self.compare_classes(before.and_then(|old| self.base.helper_class(old)), class);
            }
        }
        let is_initialiser = new.id.is_static_initialiser();
        match old {
            _ if !new.watchable && !is_initialiser => {}
            None if is_initialiser && new.only_sets_up_assertions() => {}
            None => self.record_change(new, ChangeKind::Added, None),
            Some(old) if edited => {
                let same = equal_at_start(old.instructions.iter(), new.instructions.iter());
                self.record_change(new, ChangeKind::Edited, new.instructions.get(same).and_then(|step| step.line));
            }
            Some(_) if holds_lambda && !is_initialiser => self.record_change(new, ChangeKind::HoldsLambda, None),
            Some(_) => {}
        }
        edited || holds_lambda
    }

    /// Gives each new helper its partner among the old ones. They are paired by order, unless one was added or removed.
    /// Then those with the same code are paired first.
    fn pair_helpers<'h>(
        &self,
        old: &'h [CompilerHelper],
        new: &'h [CompilerHelper],
    ) -> Vec<(Option<&'h CompilerHelper>, &'h CompilerHelper)> {
        if old.len() == new.len() {
            return old.iter().map(Some).zip(new).collect();
        }
        let content = |code: &Bytecode, helper: &CompilerHelper| match code.helper_method(helper) {
            Some(body) => vec![body.checksum],
            None => code
                .helper_class(helper)
                .into_iter()
                .flat_map(|class| &class.methods)
                .map(|body| body.checksum)
                .collect(),
        };
        let mut left: Vec<_> = old.iter().collect();
        let mut pairs: Vec<_> = new.iter().map(|after| (None, after)).collect();
        for exactly in [true, false] {
            for (before, after) in pairs.iter_mut().filter(|(before, _)| before.is_none()) {
                let fits = |other: &&CompilerHelper| match exactly {
                    true => content(self.base, other) == content(self.head, after),
                    false => unnumbered(other.name()) == unnumbered(after.name()),
                };
                *before = left.iter().position(fits).map(|index| left.remove(index));
            }
        }
        pairs
    }

    /// Tells whether a method of the base may override another. What a library's class declares is not known here, so
    /// any method may override one of those.
    fn may_override(&self, class: &ClassOutline, body: &MethodOutline) -> bool {
        let declares = |name: &str| match self.base.classes.get(name) {
            Some(parent) => parent.methods.iter().any(|other| other.overridable && other.signature == body.signature),
            None if name == "java.lang.Object" => OBJECT_METHODS.contains(&body.signature.as_str()),
            None => true,
        };
        body.overridable
            && self.base.with_supertypes(&class.name).into_iter().any(|name| name != class.name && declares(name))
    }

    fn record_change(&mut self, body: &MethodOutline, kind: ChangeKind, line: Option<u16>) {
        let first =
            body.instructions.first().and_then(|step| step.line).filter(|_| kind != ChangeKind::OverrideRemoved);
        self.diff.methods.entry(body.id.clone()).or_insert(ChangedMethod { kind, line: line.or(first) });
    }
}

impl std::fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            ChangeKind::Edited => f.write_str("edited"),
            ChangeKind::Added => f.write_str("added"),
            ChangeKind::Replaces(old) => write!(f, "replaces {old}"),
            ChangeKind::OverrideRemoved => f.write_str("removed, so an inherited method runs instead"),
            ChangeKind::HoldsLambda => f.write_str("holds a changed lambda"),
            ChangeKind::OtherSupertypes => f.write_str("its class has other supertypes"),
            ChangeKind::Reads(field) => write!(f, "reads {field}, which is set up differently"),
        }
    }
}
