//! Names a compiled method as the JVM does, and writes it as Java does.

use super::{is_numbered, split_member};
use regex::Regex;
use std::fmt::Display;
use std::sync::LazyLock;

static TYPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\[*)(?:L([^;]*);|(\w))").expect("the pattern is valid"));

id! {
    /// A method's id has the form `p.Class#name(descriptor)`, such as `p.Calc#add(II)I`.
    MethodId
}

impl MethodId {
    pub fn new(class: &str, name: &str, descriptor: &impl Display) -> MethodId {
        MethodId(format!("{class}#{name}{descriptor}"))
    }

    /// Gives the name and the descriptor, such as `add(II)I`.
    pub fn signature(&self) -> &str {
        split_member(&self.0).1.unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.signature().rsplit_once('(').map_or(self.signature(), |(name, _)| name)
    }

    pub fn descriptor(&self) -> &str {
        &self.signature()[self.name().len()..]
    }

    pub fn is_constructor(&self) -> bool {
        self.name() == "<init>"
    }

    pub fn is_static_initialiser(&self) -> bool {
        self.name() == "<clinit>"
    }

    pub fn is_lambda(&self) -> bool {
        self.name().starts_with("lambda$")
    }

    /// Gives the name without the package and the parameters, as in `Map.get` or `new HashMap`.
    pub fn short_name(&self) -> String {
        let class = self.class().rsplit('.').next().unwrap_or_default();
        if self.is_constructor() { format!("new {class}") } else { format!("{class}.{}", self.name()) }
    }

    /// Gives `p.Calc.add(int, String[])` for `p.Calc#add(I[Ljava/lang/String;)V`.
    pub fn java_name(&self) -> String {
        let class = if is_numbered(self.class()) { self.class().into() } else { self.class().replace('$', ".") };
        let (name, parameters) = (self.name(), parameter_types(self.descriptor()).join(", "));
        match name.strip_prefix("lambda$").and_then(|rest| rest.rsplit_once('$')) {
            Some(("static" | "new" | "null", number)) => format!("lambda {number} in {class}"),
            Some((method, number)) => format!("lambda {number} in {class}.{method}"),
            None if self.descriptor().is_empty() => class,
            None if self.is_static_initialiser() => format!("the static initialiser of {class}"),
            None if self.is_constructor() => format!("new {class}({parameters})"),
            None => format!("{class}.{name}({parameters})"),
        }
    }
}

/// Gives the simple names of a descriptor's parameter types.
pub fn parameter_types(descriptor: &str) -> Vec<String> {
    let parameter = |found: regex::Captures| {
        let element = match found.get(3).map(|letter| letter.as_str()) {
            None => found[2].rsplit(['/', '$']).next().unwrap_or_default(),
            Some("Z") => "boolean",
            Some("B") => "byte",
            Some("C") => "char",
            Some("S") => "short",
            Some("I") => "int",
            Some("J") => "long",
            Some("F") => "float",
            Some(_) => "double",
        };
        format!("{element}{}", "[]".repeat(found[1].len()))
    };
    TYPE.captures_iter(descriptor.split(')').next().unwrap_or_default()).map(parameter).collect()
}

#[test]
fn each_kind_of_method_reads_as_in_source() {
    for (id, name) in [
        ("p.A$B#add(I[[JLjava/util/Map$Entry;[Ljava/lang/String;)Z", "p.A.B.add(int, long[][], Entry, String[])"),
        ("p.A$1#<init>(Lp/A;)V", "new p.A$1(A)"),
        ("p.A#<clinit>()V", "the static initialiser of p.A"),
        ("p.A#lambda$sum$0(I)Z", "lambda 0 in p.A.sum"),
    ] {
        assert_eq!(MethodId::from(id).java_name(), name);
    }
}
