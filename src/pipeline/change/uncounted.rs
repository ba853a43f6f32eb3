//! Finds the changes that can make code slower without making it execute more.

use super::indirect::{ANNOTATED_CLASS, IndirectChange};
use super::outline::{Bytecode, MethodOutline};
use super::{Change, ChangeKind};
use crate::domain::ids::MethodId;

/// HotSpot inlines no method whose code has more bytes than the first of these, and compiles none beyond the second.
const SIZE_LIMITS: [(usize, &str); 2] =
    [(325, "it has grown too large to be inlined"), (8000, "it has grown too large to be compiled")];

impl Change {
    /// Says why counts can't clear a method, if its change is of a kind that they miss.
    pub fn what_counts_miss(&self, method: &MethodId) -> Option<&'static str> {
        let is_annotated = |cause: &&IndirectChange| cause.kind == ANNOTATED_CLASS;
        if self.indirect.causes.iter().filter(is_annotated).any(|cause| cause.may_affect(method)) {
            return Some("a framework may treat its class differently");
        }
        let before = self.id_in_base(method).and_then(|id| self.base_code.method(id));
        let code = BothVersions { base: &self.base_code, head: &self.head_code };
        code.what_counts_miss(&self.methods.get(method)?.kind, before, self.head_code.method(method)?)
    }
}

/// Holds the production code of both sides.
pub(super) struct BothVersions<'a> {
    pub base: &'a Bytecode,
    pub head: &'a Bytecode,
}

impl BothVersions<'_> {
    pub fn what_counts_miss(
        &self,
        kind: &ChangeKind,
        before: Option<&MethodOutline>,
        now: &MethodOutline,
    ) -> Option<&'static str> {
        match (kind, before) {
            _ if now.is_inline() => Some("its code is compiled into its callers"),
            _ if self.uses_a_field_with_other_modifiers(now) => {
                Some("it uses a field whose `volatile` or `final` changed")
            }
            (ChangeKind::OtherSupertypes, _) => Some("its class is a further target of virtual calls"),
            (_, None) => self.overrides(now).then_some("it is a further target of a virtual call"),
            (_, Some(before)) if now.locks > before.locks => Some("it takes a further lock"),
            (_, Some(before)) if now.annotations != before.annotations => Some("a framework may treat it differently"),
            (_, Some(before)) if self.makes_another_subtype(before, now) => {
                Some("it creates a further target of virtual calls")
            }
            (_, Some(before)) => {
                let is_crossed = |(limit, _): &(usize, _)| before.code_bytes <= *limit && now.code_bytes > *limit;
                SIZE_LIMITS.into_iter().rfind(is_crossed).map(|(_, reason)| reason)
            }
        }
    }

    fn uses_a_field_with_other_modifiers(&self, method: &MethodOutline) -> bool {
        let modifiers = |code: &Bytecode, class: &str, name: &str| {
            let fields = &code.classes.get(class)?.modifiers;
            fields.iter().find(|(field, _)| field.name() == name).map(|(_, flags)| *flags)
        };
        method.reads.iter().any(|field| {
            self.head.with_supertypes(field.class()).into_iter().any(|class| {
                let [before, now] = [self.base, self.head].map(|code| modifiers(code, class, field.name()));
                before.zip(now).is_some_and(|(before, now)| before != now)
            })
        })
    }

    /// Tells whether a method overrides or implements one of the project's.
    fn overrides(&self, method: &MethodOutline) -> bool {
        let supertypes = self.head.with_supertypes(method.id.class());
        let supertypes = supertypes.into_iter().filter(|name| *name != method.id.class());
        let mut inherited = supertypes.filter_map(|name| self.head.classes.get(name)).flat_map(|one| &one.methods);
        method.overridable && inherited.any(|other| other.overridable && other.signature == method.signature)
    }

    /// Tells whether a method now constructs a class that it did not before, and that overrides some method.
    fn makes_another_subtype(&self, before: &MethodOutline, now: &MethodOutline) -> bool {
        let was_made = |class: &str| before.calls.iter().any(|id| id.is_constructor() && id.class() == class);
        let made = now.calls.iter().filter(|id| id.is_constructor() && !was_made(id.class()));
        made.filter_map(|id| self.head.class_of(id)).flat_map(|class| &class.methods).any(|one| self.overrides(one))
    }
}
