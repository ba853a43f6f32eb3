//! Lists what a method of test code does, and leaves out the values that it expects.

use crate::domain::ids::{MethodId, parameter_types, unnumbered};
use crate::jvm::classes::{canonical, class_file};
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::{LiteralConstant, Loadable};
use cafebabe::{ClassFile, MethodInfo};
use std::collections::{BTreeSet, HashMap};

/// The methods of the classes whose names start like this compare a result with what is expected.
const ASSERTIONS: [&str; 10] = [
    "org.junit.Assert",
    "org.junit.jupiter.api.Assertions",
    "junit.framework.",
    "org.testng.Assert",
    "org.assertj.",
    "org.hamcrest.",
    "com.google.common.truth.",
    "kotlin.test.",
    "io.kotest.matchers.",
    "org.skyscreamer.jsonassert.",
];

/// An action is one thing that test code does.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// It calls a method. Only the arguments that are plain constants or variables are listed.
    Call { id: MethodId, arguments: Vec<Action> },
    /// It makes a lambda of this method.
    Lambda(MethodId),
    /// It calls test code whose actions are already listed. The number tells which method, in the order of the list.
    CallAgain(usize),
    /// It pushes a constant that only assertions use.
    ExpectedValue,
    /// It makes this kind of jump. The distance is left out, since it changes with the code in between.
    Jump(u8),
    /// It executes another instruction, which has this canonical text and may push a constant number.
    Instruction { text: String, number: Option<f64> },
}

impl Action {
    /// Tells whether two arguments are the same, or are equal numbers of different types.
    pub fn has_the_value_of(&self, other: &Action) -> bool {
        match (self, other) {
            (Action::Instruction { number: Some(own), .. }, Action::Instruction { number: Some(its), .. }) => {
                own == its
            }
            _ => self == other,
        }
    }
}

/// An effect is what an instruction does to the stack and the variables.
#[derive(Clone, Copy)]
enum StackEffect {
    Constant,
    Load(u16),
    Store(u16),
    Conversion,
    /// It makes one value of two.
    Binary,
    /// It makes one value of another.
    Unary,
    ArrayStore,
    Dup,
    Unknown,
}

/// This is what is known of a value on the stack or in a variable.
#[derive(Clone, Default)]
struct TrackedValue {
    /// Holds the indexes of the instructions that pushed the constants from which the value is made. It is a set,
    /// since a list would double with each element of an array, and with each `x = x + x`.
    constants: BTreeSet<usize>,
    /// This is the one instruction that pushed the value, if the value is a constant or a variable.
    pushed_by: Option<usize>,
    /// Tells whether the project's code made the value, or the value is a lambda.
    is_of_project: bool,
}

/// Follows constants through straight code. A constant of which it loses track counts as an input.
#[derive(Default)]
struct ConstantFlow {
    stack: Vec<TrackedValue>,
    variables: HashMap<u16, TrackedValue>,
    /// Holds the instructions whose constants reach an assertion.
    expected: BTreeSet<usize>,
    /// Holds the instructions whose constants may steer the project's work.
    inputs: BTreeSet<usize>,
}

/// Lists the actions of a method. `is_of_project` tells whether a class is production or test code of the project.
pub fn list_actions(file: &ClassFile, info: &MethodInfo, is_of_project: impl Fn(&str) -> bool) -> Vec<Action> {
    let Some(code) = class_file::code(info) else { return Vec::new() };
    let (bootstraps, opcodes) = (class_file::bootstraps(file), class_file::opcodes(code));
    let texts = canonical::listing(code, bootstraps).instructions;
    let instruction =
        |index: usize| Action::Instruction { text: texts[index].clone(), number: number(&opcodes[index].1) };
    let (mut flow, mut actions) = (ConstantFlow::default(), Vec::new());
    // For each call, this holds the instructions that pushed its arguments.
    let mut arguments = HashMap::new();
    for (index, (_, opcode)) in opcodes.iter().enumerate() {
        let callee = class_file::callees(opcode, bootstraps).pop().map(|(id, _)| id);
        actions.push(match (opcode, callee) {
            (Opcode::Invokedynamic(site), lambda) => {
                let value = flow.merge(parameter_types(&site.name_and_type.descriptor).len());
                flow.inputs.extend(value.constants.iter().filter(|_| lambda.is_some()));
                flow.stack.push(TrackedValue { is_of_project: value.is_of_project || lambda.is_some(), ..value });
                Some(lambda.map_or_else(|| instruction(index), Action::Lambda))
            }
            (_, Some(id)) if is_boxing(&id) => None,
            (_, Some(id)) => {
                let has_receiver = !matches!(opcode, Opcode::Invokestatic(_));
                let is_assertion = is_assertion(&id, has_receiver);
                arguments.insert(index, flow.call(&id, has_receiver, &is_of_project));
                // Which overload of an assertion is called depends on the expected value.
                let id = if is_assertion { MethodId::new(id.class(), id.name(), &"") } else { id };
                Some(Action::Call { id, arguments: Vec::new() })
            }
            // The call of its constructor says what the object is.
            (Opcode::New(_), _) => {
                flow.stack.push(TrackedValue::default());
                None
            }
            _ => {
                let effect = stack_effect(opcode);
                flow.follow(index, effect);
                match (effect, canonical::jump_kind(opcode)) {
                    (StackEffect::Conversion, _) => None,
                    (StackEffect::Constant, _) => Some(instruction(index)),
                    (_, Some(kind)) => Some(Action::Jump(kind)),
                    _ => Some(Action::Instruction { text: unnumbered(&texts[index]), number: None }),
                }
            }
        });
    }
    let is_expected = |index: &usize| flow.expected.contains(index) && !flow.inputs.contains(index);
    let argument = |index: &usize| if is_expected(index) { Action::ExpectedValue } else { instruction(*index) };
    let listed_as_arguments: BTreeSet<_> = arguments.values().flatten().collect();
    let others = actions.into_iter().enumerate().filter(|(index, _)| !listed_as_arguments.contains(index));
    let finish = |(index, action): (usize, Option<Action>)| match action? {
        Action::Call { id, .. } => {
            Some(Action::Call { id, arguments: arguments[&index].iter().map(argument).collect() })
        }
        _ if is_expected(&index) => Some(Action::ExpectedValue),
        action => Some(action),
    };
    others.filter_map(finish).collect()
}

fn is_boxing(id: &MethodId) -> bool {
    id.starts_with("java.lang.") && id.name() == "valueOf" && id.class() != "java.lang.String"
}

fn is_assertion(id: &MethodId, has_receiver: bool) -> bool {
    // JUnit 3's assertions are inherited, so a call names the test's own class.
    let is_inherited = !has_receiver && ["assertEquals", "assertSame"].contains(&id.name());
    is_inherited || ASSERTIONS.iter().any(|start| id.starts_with(start))
}

fn stack_effect(opcode: &Opcode) -> StackEffect {
    use Opcode::*;
    match opcode {
        Ldc(_) | LdcW(_) | Ldc2W(_) | AconstNull | Getstatic(_) => StackEffect::Constant,
        _ if number(opcode).is_some() => StackEffect::Constant,
        Aload(slot) | Dload(slot) | Fload(slot) | Iload(slot) | Lload(slot) => StackEffect::Load(*slot),
        Astore(slot) | Dstore(slot) | Fstore(slot) | Istore(slot) | Lstore(slot) => StackEffect::Store(*slot),
        Checkcast(_) | D2f | D2i | D2l | F2d | F2i | F2l | I2b | I2c | I2d | I2f | I2l | I2s | L2d | L2f | L2i => {
            StackEffect::Conversion
        }
        Dadd | Dsub | Dmul | Ddiv | Drem | Fadd | Fsub | Fmul | Fdiv | Frem | Iadd | Isub | Imul | Idiv | Irem
        | Iand | Ior | Ixor | Ishl | Ishr | Iushr | Ladd | Lsub | Lmul | Ldiv | Lrem | Land | Lor | Lxor | Lshl
        | Lshr | Lushr | Aaload | Baload | Caload | Daload | Faload | Iaload | Laload | Saload => StackEffect::Binary,
        Getfield(_) | Arraylength | Dneg | Fneg | Ineg | Lneg | Newarray(_) | Anewarray(_) => StackEffect::Unary,
        Aastore | Bastore | Castore | Dastore | Fastore | Iastore | Lastore | Sastore => StackEffect::ArrayStore,
        Dup => StackEffect::Dup,
        _ => StackEffect::Unknown,
    }
}

/// Gives the finite number that an instruction pushes as a constant.
fn number(opcode: &Opcode) -> Option<f64> {
    use Opcode::*;
    let number = match opcode {
        IconstM1 => -1.0,
        Iconst0 | Lconst0 | Fconst0 | Dconst0 => 0.0,
        Iconst1 | Lconst1 | Fconst1 | Dconst1 => 1.0,
        Iconst2 | Fconst2 => 2.0,
        Iconst3 => 3.0,
        Iconst4 => 4.0,
        Iconst5 => 5.0,
        Bipush(value) => f64::from(*value),
        Sipush(value) => f64::from(*value),
        Ldc(constant) | LdcW(constant) | Ldc2W(constant) => match constant {
            Loadable::LiteralConstant(LiteralConstant::Integer(value)) => f64::from(*value),
            Loadable::LiteralConstant(LiteralConstant::Long(value)) => *value as f64,
            // Going by the digits makes `0.1f` equal to `0.1`.
            Loadable::LiteralConstant(LiteralConstant::Float(value)) => value.to_string().parse().ok()?,
            Loadable::LiteralConstant(LiteralConstant::Double(value)) => *value,
            _ => return None,
        },
        _ => return None,
    };
    Some(number).filter(|number| number.is_finite())
}

impl ConstantFlow {
    fn pop(&mut self, count: usize) -> Vec<TrackedValue> {
        self.stack.split_off(self.stack.len().saturating_sub(count))
    }

    /// Makes one value of the topmost ones. A constant that is combined with the project's results may steer its work.
    fn merge(&mut self, count: usize) -> TrackedValue {
        let parts = self.pop(count);
        let is_of_project = parts.iter().any(|part| part.is_of_project);
        let constants: BTreeSet<_> = parts.into_iter().flat_map(|part| part.constants).collect();
        self.inputs.extend(constants.iter().filter(|_| is_of_project));
        TrackedValue { constants, pushed_by: None, is_of_project }
    }

    /// Follows the instruction at this index, which is no call.
    fn follow(&mut self, index: usize, effect: StackEffect) {
        let pushed = match effect {
            StackEffect::Constant => {
                TrackedValue { constants: [index].into(), pushed_by: Some(index), is_of_project: false }
            }
            StackEffect::Load(slot) => {
                TrackedValue { pushed_by: Some(index), ..self.variables.get(&slot).cloned().unwrap_or_default() }
            }
            StackEffect::Binary => self.merge(2),
            StackEffect::Unary => self.merge(1),
            StackEffect::Dup => TrackedValue { pushed_by: None, ..self.stack.last().cloned().unwrap_or_default() },
            // The array is that of an initialiser, and is on the stack twice.
            StackEffect::ArrayStore if self.stack.len() > 3 => self.merge(4),
            StackEffect::Store(slot) => {
                let value = self.merge(1);
                let earlier = self.variables.insert(slot, value);
                return self.inputs.extend(earlier.into_iter().flat_map(|value| value.constants));
            }
            StackEffect::Conversion => return,
            StackEffect::ArrayStore | StackEffect::Unknown => {
                return self.inputs.extend(self.stack.drain(..).flat_map(|value| value.constants));
            }
        };
        self.stack.push(pushed);
    }

    /// Follows a call, and gives the instructions that pushed constants or variables as its arguments.
    fn call(&mut self, id: &MethodId, has_receiver: bool, is_of_project: impl Fn(&str) -> bool) -> Vec<usize> {
        let count = parameter_types(id.descriptor()).len() + usize::from(has_receiver);
        let (returns, is_assertion) = (!id.descriptor().ends_with('V'), is_assertion(id, has_receiver));
        let operands = &self.stack[self.stack.len().saturating_sub(count)..];
        let arguments = operands.iter().filter_map(|value| value.pushed_by).collect();
        if is_assertion || is_of_project(id.class()) || !returns && !id.is_constructor() {
            let constants: Vec<_> = self.pop(count).into_iter().flat_map(|value| value.constants).collect();
            if is_assertion { &mut self.expected } else { &mut self.inputs }.extend(constants);
            self.stack.extend(returns.then(|| TrackedValue { is_of_project: !is_assertion, ..Default::default() }));
        } else {
            // A new object is on the stack twice.
            let value = self.merge(count + usize::from(!returns));
            self.stack.push(value);
        }
        arguments
    }
}

#[cfg(test)]
mod tests {
    use super::StackEffect::{ArrayStore, Binary, Constant, Dup};
    use super::*;

    #[test]
    fn a_value_that_is_merged_with_itself_holds_each_constant_once() {
        for (step, constants) in [(&[Dup, Constant, Constant, ArrayStore][..], 33), (&[Dup, Binary], 1)] {
            let mut flow = ConstantFlow::default();
            let code = [Constant].into_iter().chain(step.repeat(16));
            code.enumerate().for_each(|(index, effect)| flow.follow(index, effect));
            assert_eq!(Vec::from_iter(flow.stack.iter().map(|value| value.constants.len())), [constants]);
        }
    }
}
