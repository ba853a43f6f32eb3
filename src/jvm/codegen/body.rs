//! Turns a test's call plan into the statements of a benchmark, each in the phase where it belongs.

use super::name::GeneratedName;
use crate::jvm::trace::call::{Argument, CallPlan, CallStep};
use std::collections::BTreeSet;

const SUPPORT: &str = "dev.jmhmin.support";

/// A generated file imports these, so a test class of the same name needs its package.
const IMPORTED: &str = "Access Benchmark BenchmarkMode Console Expected Fork Level Measurement MethodHandle Mode \
    OutputTimeUnit Rows Rules Scope Setup State Statement TearDown TempFolders TimeUnit Warmup";

/// A body holds the Java declarations and statements of one benchmark, without their semicolons.
#[derive(Default)]
pub struct BenchmarkBody {
    /// This says why the test runs through the engine, if it does.
    pub engine_because: Option<String>,
    pub imports: BTreeSet<String>,
    pub fields: Vec<String>,
    pub before_trial: Vec<String>,
    pub before_call: Vec<String>,
    pub construct: Vec<String>,
    pub rules: Vec<String>,
    pub before_each: Vec<String>,
    pub test: String,
    pub expects_exception: bool,
    pub after_each: Vec<String>,
    pub after_call: Vec<String>,
    pub after_trial: Vec<String>,
    /// A large bundle reports the time of each member under one of these names.
    pub member_results: Vec<String>,
}

impl BenchmarkBody {
    /// Gives the body that has the JUnit engine run a test.
    pub fn through_engine(unique_id: &str, why: &str) -> BenchmarkBody {
        let mut body = BenchmarkBody { engine_because: Some(why.to_owned()), ..BenchmarkBody::new() };
        body.uses("Engine");
        body.fields.push("Engine engine".into());
        body.before_trial.push(format!("engine = new Engine({})", quote(unique_id)));
        body.test = "engine.run()".into();
        body
    }

    /// Gives the body that calls a test and its fixtures itself, for a class in this package.
    pub fn direct(plan: &CallPlan, package: &str) -> BenchmarkBody {
        let mut writer = BodyWriter { plan, package, body: BenchmarkBody::new() };
        writer.write();
        writer.body
    }

    /// Gives the body that calls several members in turn. Each member keeps its own class, and is torn down before
    /// those that were set up earlier. With `member_results`, it times each member and reports it under its name there.
    pub fn bundle<'a>(
        members: impl Iterator<Item = (&'a GeneratedName, &'a BenchmarkBody)>,
        member_results: Option<Vec<String>>,
    ) -> BenchmarkBody {
        let (mut body, mut calls) = (BenchmarkBody::new(), Vec::new());
        for (index, (name, own)) in members.enumerate() {
            let (class, member) = (name.qualified_class(), format!("member{index}"));
            let call = |phase: &[String], method: &str| (!phase.is_empty()).then(|| format!("{member}.{method}()"));
            body.fields.push(format!("{class} {member}"));
            body.before_trial.extend([format!("{member} = new {class}()"), format!("{member}.beforeTrial()")]);
            body.before_call.extend(call(&own.before_call, "beforeCall"));
            calls.push(format!("{member}.{}()", name.method));
            calls.extend(member_results.is_some().then(|| "clock.endMember()".to_owned()));
            body.after_call.splice(0..0, call(&own.after_call, "afterCall"));
            body.after_trial.splice(0..0, call(&own.after_trial, "afterTrial"));
        }
        if let Some(results) = &member_results {
            body.uses("MemberClock");
            body.fields.push(format!("final MemberClock clock = new MemberClock({})", results.len()));
            body.construct.push("clock.startCall()".into());
        }
        BenchmarkBody { test: calls.join(";\n"), member_results: member_results.unwrap_or_default(), ..body }
    }

    fn new() -> BenchmarkBody {
        let mut body = BenchmarkBody::default();
        body.uses("Console");
        body
    }

    fn uses(&mut self, support: &str) {
        self.imports.insert(format!("{SUPPORT}.{support}"));
    }
}

/// This says whether a value lasts for a whole JMH trial or for one call of the benchmark.
#[derive(Clone, Copy, PartialEq)]
enum Lifetime {
    Trial,
    Call,
}

struct BodyWriter<'a> {
    plan: &'a CallPlan,
    package: &'a str,
    body: BenchmarkBody,
}

impl BodyWriter<'_> {
    fn write(&mut self) {
        let plan = self.plan;
        self.instances();
        self.rules();
        for step in &plan.before_all {
            let statement = self.step(step, Lifetime::Trial);
            self.body.before_trial.push(statement);
        }
        self.source();
        let inject = self.steps(&plan.inject, Lifetime::Call);
        self.body.construct.extend(inject);
        self.body.before_each = self.steps(&plan.before_each, Lifetime::Call);
        self.body.test = self.step(&plan.test, Lifetime::Call);
        self.body.after_each = self.steps(&plan.after_each, Lifetime::Call);
        let after_all = self.steps(&plan.after_all, Lifetime::Trial);
        self.body.after_trial.splice(0..0, after_all);
        if let Some(expected) = &plan.expected {
            self.body.uses("Access");
            self.body.uses("Expected");
            self.body.fields.push(format!("static final Class<?> EXPECTED = Access.type({})", quote(expected)));
            self.body.expects_exception = true;
        }
    }

    fn instances(&mut self) {
        let plan = self.plan;
        for (level, constructor) in plan.instances.iter().enumerate() {
            let members = plan.inject.iter().chain(&plan.before_all).chain(&plan.before_each).chain([&plan.test]);
            let mut members =
                members.chain(&plan.after_each).chain(&plan.after_all).filter(|step| step.instance == Some(level));
            let class = constructor.visible_in.as_ref().or_else(|| members.find_map(|step| step.visible_in.as_ref()));
            let class = class.map_or("Object", |class| shortest_name(class, self.package)).to_owned();
            let cast = if constructor.visible_in.is_some() { String::new() } else { format!("({class}) ") };
            let variable = self.variable(level);
            if level < plan.shared {
                let made = self.step(constructor, Lifetime::Trial);
                self.body.fields.push(format!("{class} {variable}"));
                self.body.before_trial.push(format!("{variable} = {cast}{made}"));
            } else {
                let made = self.step(constructor, Lifetime::Call);
                self.body.construct.push(format!("{class} {variable} = {cast}{made}"));
            }
        }
    }

    fn rules(&mut self) {
        let plan = self.plan;
        let Some(constructor) = plan.instances.first().filter(|_| plan.rules.len() + plan.class_rules.len() > 0) else {
            return;
        };
        self.body.uses("Access");
        self.body.uses("Rules");
        self.body.fields.push("Rules rules".into());
        self.body.before_trial.push(format!(
            "rules = new Rules(Access.type({}), {})",
            quote(&constructor.owner),
            quote(&plan.test.name)
        ));
        for rule in self.steps(&plan.class_rules, Lifetime::Trial) {
            self.body.before_trial.push(format!("rules.openClassRule({rule})"));
        }
        if !plan.class_rules.is_empty() {
            self.body.after_trial.push("rules.closeClassRules()".into());
        }
        self.body.rules = self.steps(&plan.rules, Lifetime::Call);
        if !plan.rules.is_empty() {
            self.body.imports.insert("org.junit.runners.model.Statement".into());
        }
    }

    fn source(&mut self) {
        let Some(source) = &self.plan.source else { return };
        let made = self.step(&source.step, Lifetime::Trial);
        let rows = if source.step.name == "<init>" { format!("Rows.provided({made})") } else { made };
        self.body.uses("Rows");
        self.body.fields.push("Object[] row".into());
        let phase = if source.fresh { &mut self.body.before_call } else { &mut self.body.before_trial };
        phase.push(format!("row = Rows.at({rows}, {})", source.row));
    }

    fn steps(&mut self, steps: &[CallStep], lifetime: Lifetime) -> Vec<String> {
        steps.iter().map(|step| self.step(step, lifetime)).collect()
    }

    /// Gives the expression for a step. It uses a method handle if the benchmark can't see the member.
    fn step(&mut self, step: &CallStep, lifetime: Lifetime) -> String {
        let arguments: Vec<_> = step.arguments.iter().map(|argument| self.argument(argument, lifetime)).collect();
        let receiver = step.instance.map(|level| self.variable(level));
        let Some(class) = &step.visible_in else {
            let all: Vec<_> = receiver.into_iter().chain(arguments).collect();
            return format!("{}.invoke({})", self.handle(step), all.join(", "));
        };
        let (class, name, arguments) = (shortest_name(class, self.package), &step.name, arguments.join(", "));
        match (&step.descriptor, receiver) {
            (_, None) if name == "<init>" => format!("new {class}({arguments})"),
            (_, Some(outer)) if name == "<init>" => {
                format!("{outer}.new {}({arguments})", class.rsplit('.').next().unwrap_or(class))
            }
            (Some(_), receiver) => format!("{}.{name}({arguments})", receiver.as_deref().unwrap_or(class)),
            (None, receiver) if arguments.is_empty() => format!("{}.{name}", receiver.as_deref().unwrap_or(class)),
            (None, receiver) => format!("{}.{name} = {arguments}", receiver.as_deref().unwrap_or(class)),
        }
    }

    /// Declares a method handle for a step, and gives its name.
    fn handle(&mut self, step: &CallStep) -> String {
        let member = format!("{}, {}", quote(&step.owner), quote(&step.name));
        let lookup = match &step.descriptor {
            Some(descriptor) => format!("method({member}, {})", quote(descriptor)),
            None if step.arguments.is_empty() => format!("getter({member})"),
            None => format!("setter({member})"),
        };
        let name = format!("HANDLE_{}", self.body.fields.len());
        self.body.uses("Access");
        self.body.imports.insert("java.lang.invoke.MethodHandle".into());
        self.body.fields.push(format!("static final MethodHandle {name} = Access.{lookup}"));
        name
    }

    fn argument(&mut self, argument: &Argument, lifetime: Lifetime) -> String {
        match argument {
            Argument::Literal(code) => code.clone(),
            Argument::Constant { cast, code } => {
                let name = format!("value{}", self.body.fields.len());
                self.body.fields.push(format!("final {cast} {name} = {code}"));
                name
            }
            // Reflection widens numbers, and a cast does not.
            Argument::Column { index, cast } if matches!(cast.as_str(), "long" | "float" | "double") => {
                format!("((Number) row[{index}]).{cast}Value()")
            }
            Argument::Column { index, cast } => format!("({}) row[{index}]", shortest_name(cast, self.package)),
            Argument::TempFolder { as_file } => self.temp_folder(*as_file, lifetime),
        }
    }

    fn temp_folder(&mut self, as_file: bool, lifetime: Lifetime) -> String {
        self.body.uses("TempFolders");
        let body = &mut self.body;
        let (folders, before, after) = match lifetime {
            Lifetime::Trial => ("trialFolders", &mut body.before_trial, &mut body.after_trial),
            Lifetime::Call => ("callFolders", &mut body.before_call, &mut body.after_call),
        };
        let declaration = format!("final TempFolders {folders} = new TempFolders()");
        if !body.fields.contains(&declaration) {
            body.fields.push(declaration);
            after.push(format!("{folders}.delete()"));
        }
        let name = format!("folder{}", body.fields.len());
        let (class, conversion) = if as_file { ("java.io.File", ".toFile()") } else { ("java.nio.file.Path", "") };
        body.fields.push(format!("{class} {name}"));
        before.push(format!("{name} = {folders}.make(){conversion}"));
        name
    }

    fn variable(&self, level: usize) -> String {
        if level + 1 == self.plan.instances.len() { "instance".into() } else { format!("outer{level}") }
    }
}

/// Gives a class's name without its package where that is unambiguous.
fn shortest_name<'a>(class: &'a str, package: &str) -> &'a str {
    let rest = class.strip_prefix(package).and_then(|rest| rest.strip_prefix('.'));
    let unambiguous = |rest: &&str| {
        let top = rest.split(['.', '[']).next().unwrap_or(rest);
        top.starts_with(char::is_uppercase) && !IMPORTED.split_whitespace().any(|imported| imported == top)
    };
    rest.filter(unambiguous).unwrap_or(class)
}

/// Writes any text as a Java string literal.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text))
}

/// Makes any text safe inside a Java string, or a line comment.
pub fn escape(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        // The escape is octal, since javac would turn a Unicode escape back into a line break.
        '\0'..' ' => format!("\\{:03o}", c as u32),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}
