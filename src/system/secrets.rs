//! Keeps the values of the tests' settings and of build arguments out of files, since any of them may be a secret. They
//! reach JVMs at launch, and a file gets a name or a checksum in their place.

use serde_json::Value;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::RwLock;
use xxhash_rust::xxh3::xxh3_64;

pub const MASK: &str = "***";

/// A value of this length is hidden wherever it stands. A shorter one would be found all over any text, so it is hidden
/// only after its name.
pub const SHORTEST_HIDDEN_ANYWHERE: usize = 6;

/// The arguments that tune a JVM, or choose what to build, start with one of these.
const PUBLIC_ARGUMENTS: [&str; 21] = [
    "-X",
    "--add-",
    "--enable-",
    "--illegal-",
    "--patch-module",
    "--finalization",
    "--sun-misc-",
    "--projects",
    "--resume-from",
    "--exclude-task",
    "-Dfile.encoding=",
    "-Duser.language=",
    "-Duser.country=",
    "-Duser.variant=",
    "-Duser.timezone=",
    "-Djava.locale.providers=",
    "-Djava.security.manager=",
    "-Djmh.",
    // JMH's own JVM gets the private arguments too, and these would disturb it.
    "-Djava.io.tmpdir=",
    "-Dline.separator=",
    "-Dcom.sun.management.jmxremote.port=",
];

/// This maps each text to hide to its replacement. The longest comes first, since one value may hold another.
static HIDDEN: RwLock<BTreeMap<(Reverse<usize>, String), String>> = RwLock::new(BTreeMap::new());

static VALUES: RwLock<BTreeSet<String>> = RwLock::new(BTreeSet::new());

/// Splits an argument or `NAME=value` into its public start and its private rest, which may be empty.
pub fn split(argument: &str) -> (&str, &str) {
    let Some((name, value)) = argument.split_once('=') else { return (argument, "") };
    let tunes = PUBLIC_ARGUMENTS.iter().any(|start| argument.starts_with(start)) && !name.starts_with("-XX:On");
    // Such an argument follows `--add-opens`.
    let opens_a_package = !name.starts_with('-') && name.contains('/');
    let is_a_path = Path::new(value).is_absolute()
        && Path::new(value).ancestors().any(|folder| folder.parent().is_some() && folder.exists());
    let is_public = tunes || opens_a_package || is_a_path || ["true", "false"].contains(&value);
    argument.split_at(if is_public { argument.len() } else { name.len() + 1 })
}

pub fn is_private(argument: &str) -> bool {
    !split(argument).1.is_empty()
}

/// Gives an argument with the mask in place of its private value.
pub fn masked(argument: &str) -> String {
    if is_private(argument) { format!("{}{MASK}", split(argument).0) } else { argument.into() }
}

/// Has [`hide`] know the private values of these arguments from now on. A variable is given as `NAME=value`.
pub fn remember<T: AsRef<str>>(arguments: impl IntoIterator<Item = T>) {
    let (mut hidden, mut values) = (HIDDEN.write().expect(UNPOISONED), VALUES.write().expect(UNPOISONED));
    for argument in arguments.into_iter().filter(|argument| is_private(argument.as_ref())) {
        let (argument, value) = (argument.as_ref(), split(argument.as_ref()).1);
        // Logs have one line at a time, and `--define=name=value` has a value in its value.
        let parts = value.lines().chain([value]).chain(value.split_once('=').map(|(_, inner)| inner));
        let alone = parts.filter(|part| part.len() >= SHORTEST_HIDDEN_ANYWHERE).map(|part| (part, MASK.to_owned()));
        for (text, replacement) in alone.chain([(argument, masked(argument))]) {
            hidden.insert((Reverse(text.len()), text.into()), replacement);
        }
        values.insert(value.into());
    }
}

const UNPOISONED: &str = "nothing panics under this lock";

/// Masks the remembered values in what the user's build or code has printed.
pub fn hide(text: &str) -> String {
    let hidden = HIDDEN.read().expect(UNPOISONED);
    hidden.iter().fold(text.into(), |text: String, ((_, value), replacement)| text.replace(value, replacement))
}

/// Gives the private values that were remembered.
pub fn known_values() -> Vec<String> {
    VALUES.read().expect(UNPOISONED).iter().cloned().collect()
}

/// Puts a checksum in the place of each private value among the settings in some JSON, and gives those values.
pub fn withhold(json: &mut Value) -> BTreeSet<String> {
    let mut values = BTreeSet::new();
    replace_in(json, &mut |_, value| {
        values.insert(value.to_owned());
        placeholder(value)
    });
    values
}

/// Undoes [`withhold`] as far as these values allow, and gives the names of the settings that still lack theirs.
pub fn restore(json: &mut Value, values: &[String]) -> Vec<String> {
    let (known, mut lacking): (BTreeMap<_, _>, _) =
        (values.iter().map(|one| (placeholder(one), one)).collect(), Vec::new());
    replace_in(json, &mut |name, withheld| match known.get(withheld) {
        Some(value) => {
            remember([format!("{name}{value}")]);
            value.to_string()
        }
        None => {
            lacking.push(name.to_owned());
            withheld.into()
        }
    });
    lacking
}

fn placeholder(value: &str) -> String {
    format!("<withheld {:016x}>", xxh3_64(value.as_bytes()))
}

/// Replaces the private value of each argument and variable in some JSON, at any depth. `replacement` is given the
/// public start and the private value.
pub fn replace_in(json: &mut Value, replacement: &mut impl FnMut(&str, &str) -> String) {
    let mut replace = |name: &str, text: &mut Value| {
        let whole = format!("{name}{}", text.as_str().unwrap_or_default());
        if let (start, value) = split(&whole)
            && !value.is_empty()
        {
            *text = format!("{}{}", start.get(name.len()..).unwrap_or_default(), replacement(start, value)).into();
        }
    };
    let mut next = vec![("", json)];
    while let Some((key, value)) = next.pop() {
        match (key, value) {
            ("jvm_args" | "jvmArgs" | "build-arg", Value::Array(all)) => {
                all.iter_mut().for_each(|one| replace("", one))
            }
            ("environment", Value::Object(all)) => {
                all.iter_mut().for_each(|(name, one)| replace(&format!("{name}="), one))
            }
            (_, Value::Array(all)) => next.extend(all.iter_mut().map(|one| ("", one))),
            (_, Value::Object(all)) => next.extend(all.iter_mut().map(|(key, one)| (key.as_str(), one))),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn only_what_tunes_the_jvm_or_names_a_path_is_public() {
        let folder = format!("-Dbasedir={}/target/absent", std::env::current_dir().unwrap().display());
        for public in ["-Xmx1g", "-XX:MaxRAMPercentage=75", "java.base/java.lang=ALL-UNNAMED", "-Dfast=true", &folder] {
            assert_eq!(masked(public), public);
        }
        for name in ["-Dpin=", "-XX:OnError=", "-javaagent:a.jar=", "--define=", "-Pkey=", "TOKEN="] {
            assert_eq!(masked(&format!("{name}/Zm9v/YmFy==")), format!("{name}***"));
        }
    }

    #[test]
    fn a_value_is_hidden_alone_unless_it_is_short() {
        remember(["-Dfirst=walnut-one", "SECOND=walnut-one-two\nacorn-three", "-Dthird=x7"]);
        assert_eq!(hide("walnut-one-two, walnut-one, acorn-three, -Dthird=x7, x7"), "***, ***, ***, -Dthird=***, x7");
    }

    #[test]
    fn withheld_values_come_back_only_from_the_same_values() {
        let whole =
            json!({"modules": [{"jvm_args": ["-ea", "-Da=pecan=1"], "environment": {"B": "cashew"}, "name": "a=b"}]});
        let mut stored = whole.clone();
        let values = Vec::from_iter(withhold(&mut stored));
        assert!(!stored.to_string().contains("pecan") && !stored.to_string().contains("cashew"));
        assert_eq!(restore(&mut stored.clone(), &["cashew".into(), "pecan=2".into()]), ["-Da="]);
        assert_eq!((restore(&mut stored, &values), stored), (Vec::new(), whole));
    }
}
