//! Gives the exported classes readable names, which stay the same from one export to the next.

use crate::domain::benchmark::Benchmark;
use crate::jvm::classes::ClassIndex;
use crate::jvm::codegen::name::{GeneratedName, without_hash};
use crate::jvm::project::Project;
use crate::system::text::{capitalised, free_name};
use std::collections::{BTreeMap, HashMap, HashSet};

/// This maps the simple name of each generated class to its exported one.
pub type ClassNames = HashMap<String, String>;

/// Names the classes of these benchmarks, as in `CalcTestSumsBenchmark` and `CalcTestBundle`. `given` has the names of
/// earlier exports by the generated classes' full names, and gets the new ones.
pub fn assign(
    project: &Project,
    index: &ClassIndex,
    benchmarks: &[&Benchmark],
    given: &mut BTreeMap<String, String>,
) -> ClassNames {
    // Some file systems ignore case.
    let key = |class: &str, name: &str| format!("{}.{name}", package_and_name(class).0).to_lowercase();
    let of_project = index.symbols[index.method_count..].iter().map(|class| class.name.to_lowercase());
    let mut taken: HashSet<_> = of_project.chain(given.iter().map(|(class, name)| key(class, name))).collect();
    let mut names = ClassNames::new();
    for benchmark in benchmarks {
        let callers = benchmark.tests.iter().map(|test| GeneratedName::in_module(project, &benchmark.module, test));
        let callers = callers.map(|name| (name.qualified_class(), capitalised(&name.method) + "Benchmark"));
        let bundle = (package_and_name(&benchmark.name).0.to_owned(), String::new());
        for (class, ending) in callers.chain((benchmark.tests.len() > 1).then_some(bundle)) {
            let generated = package_and_name(&class).1;
            let plain = format!("{}{ending}", without_hash(generated));
            let free =
                || free_name(&plain, |number| format!("{plain}{number}"), |name| taken.insert(key(&class, name)));
            names.insert(generated.to_owned(), given.entry(class.clone()).or_insert_with(free).clone());
        }
    }
    names
}

fn package_and_name(class: &str) -> (&str, &str) {
    class.rsplit_once('.').unwrap_or(("", class))
}
