//! Reads classes in the detail that comparing two versions needs. The compiler numbers lambdas, accessors and anonymous
//! classes by their position in the file, so those numbers are left out of every checksum.

use super::loops::Loops;
use crate::domain::ids::{FieldId, MethodId, is_numbered, unnumbered};
use crate::jvm::classes::{self, ClassIndex, annotations, canonical, class_file};
use crate::jvm::project::Project;
use crate::system::files::checksum;
use anyhow::Result;
use cafebabe::attributes::{AttributeData, CodeData};
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::{Loadable, MemberRef};
use cafebabe::{ClassFile, FieldAccessFlags, MethodAccessFlags, MethodInfo};
use std::collections::{BTreeMap, BTreeSet};

/// Holds the outlines of one side's classes, by name.
pub struct Bytecode {
    pub classes: BTreeMap<String, ClassOutline>,
}

/// An outline holds what is compared of a class.
pub struct ClassOutline {
    pub name: String,
    pub supertypes: Vec<String>,
    pub source_file: Option<String>,
    /// Holds those modifiers of each field that change what reading it costs.
    pub modifiers: BTreeMap<FieldId, FieldAccessFlags>,
    /// Holds a checksum of the annotations on each field and each method without code. The class's own have an empty
    /// key.
    pub annotations: BTreeMap<String, u64>,
    pub methods: Vec<MethodOutline>,
}

/// An outline holds what is compared of a method.
#[derive(Default)]
pub struct MethodOutline {
    pub id: MethodId,
    /// This is the name and descriptor, without the compiler's numbers.
    pub signature: String,
    /// Tells whether the compiler made up the name, as it does for a lambda.
    pub is_numbered: bool,
    pub watchable: bool,
    pub overridable: bool,
    pub checksum: u64,
    pub instructions: Vec<InstructionOutline>,
    /// Lists the numbered methods and classes that it uses, in order.
    pub helpers: Vec<CompilerHelper>,
    pub calls: BTreeSet<MethodId>,
    pub reads: BTreeSet<FieldId>,
    /// Names the inline functions of Kotlin whose code it holds. Such a function holds its own.
    pub inlines: BTreeSet<String>,
    pub loops: Loops,
    pub code_bytes: usize,
    /// Counts its `synchronized` blocks, and its own modifier.
    pub locks: usize,
    /// This is a checksum of the annotations that a framework may read.
    pub annotations: u64,
    /// Only a constructor or a static initialiser has these.
    pub assignments: Vec<Assignment>,
}

/// A helper is a method or a class that the compiler made for a method, and gave a number.
pub enum CompilerHelper {
    Method(MethodId),
    Class(String),
}

impl CompilerHelper {
    pub fn name(&self) -> &str {
        match self {
            CompilerHelper::Method(id) => id,
            CompilerHelper::Class(name) => name,
        }
    }
}

/// An outline holds what is compared of an instruction.
pub struct InstructionOutline {
    /// This is zero for a jump, whose length changes with whatever it jumps over.
    pub checksum: u64,
    pub line: Option<u16>,
}

/// An assignment is a stretch of instructions that ends by setting a field of the class.
#[derive(Default)]
pub struct Assignment {
    pub checksum: u64,
    /// Holds the field that it sets, and those that it reads and so may fill.
    pub fields: BTreeSet<FieldId>,
    pub calls: BTreeSet<MethodId>,
}

impl MethodOutline {
    pub fn name(&self) -> &str {
        self.id.name()
    }

    /// Tells whether this is an inline function of Kotlin.
    pub fn is_inline(&self) -> bool {
        self.inlines.contains(self.name())
    }

    /// Tells whether this is a static initialiser that javac made for the class's `assert` statements alone.
    pub fn only_sets_up_assertions(&self) -> bool {
        self.calls.iter().all(|id| id.name() == "desiredAssertionStatus")
            && matches!(&self.assignments[..], [rest] if rest.fields.is_empty())
    }
}

impl Bytecode {
    /// Reads the project's production classes.
    pub fn read(project: &Project, index: &ClassIndex) -> Result<Bytecode> {
        let mut all = BTreeMap::new();
        for module in &project.modules {
            let (read, _) = classes::read_with_failures(&module.classes, outline_class)?;
            for (name, class) in read.into_iter().filter(|(name, _)| index.is_production(name)) {
                // Two modules may each have a class of one name, and a change to either must show.
                let key = if all.contains_key(&name) { format!("{name}@{}", module.name) } else { name };
                all.insert(key, class);
            }
        }
        Ok(Bytecode { classes: all })
    }

    /// Reads the project's tests and hand-written benchmarks.
    pub fn read_tests(project: &Project) -> Result<Bytecode> {
        let folders =
            project.modules.iter().flat_map(|module| module.test_classes.iter().chain(&module.benchmark_classes));
        let (classes, _) = classes::read_with_failures(&Vec::from_iter(folders.cloned()), outline_class)?;
        Ok(Bytecode { classes })
    }

    pub fn methods(&self) -> impl Iterator<Item = &MethodOutline> {
        self.classes.values().flat_map(|class| &class.methods)
    }

    pub fn method(&self, id: &MethodId) -> Option<&MethodOutline> {
        self.class_of(id)?.methods.iter().find(|body| body.id == *id)
    }

    pub fn helper_method(&self, helper: &CompilerHelper) -> Option<&MethodOutline> {
        if let CompilerHelper::Method(id) = helper { self.method(id) } else { None }
    }

    pub fn helper_class(&self, helper: &CompilerHelper) -> Option<&ClassOutline> {
        if let CompilerHelper::Class(name) = helper { self.classes.get(name) } else { None }
    }

    pub fn class_of(&self, method: &MethodId) -> Option<&ClassOutline> {
        self.classes.get(method.class())
    }

    /// Gives the names of the class and of all that it inherits from, whether the project has them or not.
    pub fn with_supertypes<'a>(&'a self, class: &'a str) -> BTreeSet<&'a str> {
        let (mut found, mut next) = (BTreeSet::new(), vec![class]);
        while let Some(name) = next.pop() {
            if found.insert(name) {
                next.extend(self.classes.get(name).into_iter().flat_map(|class| &class.supertypes).map(String::as_str));
            }
        }
        found
    }
}

fn outline_class(file: &ClassFile) -> ClassOutline {
    let name = class_file::name(file);
    // The JIT compiler takes only a static field that is final for a constant.
    let modifiers = file.fields.iter().map(|field| {
        let is_static = field.access_flags.contains(FieldAccessFlags::STATIC);
        let constant = if is_static { FieldAccessFlags::FINAL } else { FieldAccessFlags::empty() };
        (FieldId::new(&name, &field.name), field.access_flags & (FieldAccessFlags::VOLATILE | constant))
    });
    let fields = file.fields.iter().map(|field| (field.name.to_string(), &field.attributes));
    let without_code = file.methods.iter().filter(|info| class_file::code(info).is_none());
    let without_code = without_code.map(|info| (format!("{}{}", info.name, info.descriptor), &info.attributes));
    let annotated = fields.chain(without_code).chain([(String::new(), &file.attributes)]);
    ClassOutline {
        supertypes: class_file::supertypes(file),
        source_file: class_file::source_file(file).map(String::from),
        modifiers: modifiers.collect(),
        annotations: annotated
            .map(|(member, attributes)| (member, annotations::checksum_for_frameworks(attributes)))
            .collect(),
        methods: file.methods.iter().map(|info| outline_method(file, &name, info)).collect(),
        name,
    }
}

/// Gives the names of the functions that were inlined. Kotlin's compiler marks each one's code with a local variable.
fn inlined_functions(code: &CodeData) -> BTreeSet<String> {
    let variables = code.attributes.iter().flat_map(|attribute| match &attribute.data {
        AttributeData::LocalVariableTable(variables) => variables.as_slice(),
        _ => &[],
    });
    let names = variables.filter_map(|variable| variable.name.strip_prefix("$i$f$"));
    names.filter_map(|name| name.split('\\').next()).map(String::from).collect()
}

fn outline_method(file: &ClassFile, class: &str, info: &MethodInfo) -> MethodOutline {
    let mut body = MethodOutline {
        id: MethodId::new(class, &info.name, &info.descriptor),
        signature: unnumbered(&format!("{}{}", info.name, info.descriptor)),
        is_numbered: is_numbered(&info.name),
        watchable: class_file::is_watchable(info),
        overridable: !info.access_flags.intersects(MethodAccessFlags::STATIC | MethodAccessFlags::PRIVATE)
            && !info.name.starts_with('<'),
        ..Default::default()
    };
    let Some(code) = class_file::code(info) else { return body };
    body.inlines = inlined_functions(code);
    // Kotlin calls these synthetic, though someone wrote them: default arguments, and reified functions.
    body.watchable |= info.name.ends_with("$default") || body.is_inline();
    let bootstraps = class_file::bootstraps(file);
    body.loops = Loops::find(code, bootstraps);
    let listing = canonical::listing(code, bootstraps);
    let (mut sums, mut assignment, mut super_called) = (Vec::new(), Assignment::default(), false);
    for ((offset, opcode), text) in class_file::opcodes(code).iter().zip(listing.instructions) {
        let sum = checksum(if holds_users_text(opcode) { text } else { unnumbered(&text) });
        sums.push(sum);
        let jumps = class_file::jump(opcode).is_some();
        body.instructions
            .push(InstructionOutline { checksum: if jumps { 0 } else { sum }, line: class_file::line(code, *offset) });
        assignment.checksum = checksum((assignment.checksum, sum));
        let mut ends_assignment = false;
        match opcode {
            Opcode::Getstatic(field) | Opcode::Getfield(field) => {
                body.reads.insert(field_id(field));
                assignment.fields.insert(field_id(field));
            }
            Opcode::Putstatic(field) | Opcode::Putfield(field) => {
                // Only a call can fill a field that is read, as in `TABLE.put(key, value)`.
                if assignment.calls.is_empty() {
                    assignment.fields.clear();
                }
                assignment.fields.insert(field_id(field));
                ends_assignment = true;
            }
            Opcode::Invokespecial(method) if method.name_and_type.name == "<init>" && info.name == "<init>" => {
                let own =
                    *method.class_name == *file.this_class || file.super_class.as_deref() == Some(&method.class_name);
                ends_assignment = own && !std::mem::replace(&mut super_called, true);
            }
            _ => {}
        }
        for (called, _) in class_file::callees(opcode, bootstraps) {
            let owner = called.class();
            if is_numbered(called.name()) {
                body.helpers.push(CompilerHelper::Method(called.clone()));
            } else if is_numbered(owner) && owner != class && called.is_constructor() {
                body.helpers.push(CompilerHelper::Class(owner.into()));
            }
            assignment.calls.insert(called.clone());
            body.calls.insert(called);
        }
        // A switch on an enum has its table in a numbered class.
        if let Opcode::Getstatic(field) = opcode
            && is_numbered(&field.class_name)
            && *field.class_name != *file.this_class
        {
            body.helpers.push(CompilerHelper::Class(field.class_name.replace('/', ".")));
        }
        if ends_assignment {
            body.assignments.push(std::mem::take(&mut assignment));
        }
    }
    body.assignments.push(assignment);
    if info.name.starts_with('<') {
        body.assignments.retain(|one| !one.fields.iter().any(|field| field.ends_with(class_file::ASSERTIONS_FIELD)));
        // Moving a field moves its assignment.
        sums = body.assignments.iter().map(|assignment| assignment.checksum).collect();
        sums.sort_unstable();
    } else {
        body.assignments = Vec::new();
    }
    let locks = info.access_flags.contains(MethodAccessFlags::SYNCHRONIZED);
    let attributes = unnumbered(&canonical::visible_attributes(&info.attributes));
    let blocks = class_file::opcodes(code).iter().filter(|(_, opcode)| matches!(opcode, Opcode::Monitorenter));
    (body.code_bytes, body.locks) = (code.code.len(), blocks.count() + usize::from(locks));
    body.annotations = annotations::checksum_for_frameworks(&info.attributes);
    body.checksum = checksum((locks, attributes, sums, listing.exception_handlers));
    body
}

/// Tells whether the instruction holds a literal, in which `$1` is no number of the compiler's.
fn holds_users_text(opcode: &Opcode) -> bool {
    match opcode {
        Opcode::Ldc(constant) | Opcode::LdcW(constant) => matches!(constant, Loadable::LiteralConstant(_)),
        Opcode::Invokedynamic(site) => site.name_and_type.name == "makeConcatWithConstants",
        _ => false,
    }
}

fn field_id(field: &MemberRef) -> FieldId {
    FieldId::new(&field.class_name.replace('/', "."), &field.name_and_type.name)
}
