//! Compiles a plan's benchmarks into a jar for each side.

use super::compiler_directives;
use super::plan::{self, CheckPlan};
use crate::domain::side::{PerSide, Side};
use crate::jvm::classes::ClassIndex;
use crate::jvm::codegen::generated::GeneratedSources;
use crate::jvm::cost_agent;
use crate::jvm::jmh::Launch;
use crate::jvm::package;
use crate::jvm::project::Project;
use crate::pipeline::change::{BaseTests, Change};
use crate::settings::OutputFolder;
use crate::system::{files, progress};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;

/// This ending marks the sources that call the base's version of a module's tests. It also names their folder.
const BASE_TESTS: &str = "/base-tests";

/// Gives the key in [`GeneratedSources`] for the sources that call the base's version of a module's tests.
pub fn base_tests_key(module: &str) -> String {
    format!("{module}{BASE_TESTS}")
}

/// Compiles the sources into this folder, and gives each side of each benchmark under its [`plan::launch_name`].
pub fn compile_both_sides(
    out: &OutputFolder,
    change: &Change,
    (head, head_index): (&Project, &ClassIndex),
    plan: &CheckPlan,
    sources: &GeneratedSources,
    folder: &Path,
) -> Result<BTreeMap<String, Launch>> {
    let needs_base_tests = sources.keys().any(|key| key.ends_with(BASE_TESTS));
    let base_tests = needs_base_tests.then(|| BaseTests::for_change(change, head)).transpose()?;
    let mut launches = BTreeMap::new();
    for (key, generated) in sources {
        let module_name = key.strip_suffix(BASE_TESTS).unwrap_or(key);
        let module_index = head.module_named(module_name)?;
        let folder = if head.modules.len() > 1 { folder.join(module_name) } else { folder.into() };
        let (test_origin, built, folder) = match base_tests.as_ref().filter(|_| key.ends_with(BASE_TESTS)) {
            Some(tests) => {
                let built = PerSide { base: &tests.on_base, head: &tests.on_head };
                (Side::Base, built.map(|one| (&one.project, &one.index)), folder.join(&BASE_TESTS[1..]))
            }
            None => (
                Side::Head,
                PerSide { base: (&change.base.project, &change.base.index), head: (head, head_index) },
                folder,
            ),
        };
        // Both sides have their other modules as folders, since resources load more slowly from a jar.
        let modules = built.map(|(project, _)| project.with_folders_for_jars(&project.modules[module_index]));
        let jars = PerSide::from_fn(|side| folder.join(format!("{side}.jar")));
        progress::say(format!("Compiling the benchmarks into {}", files::relative(&folder, &head.root)));
        // The sources are compiled against the last version, which must be the one whose tests they call.
        let versions = [test_origin.other(), test_origin].map(|side| (&modules[side], jars[side].as_path()));
        package::package_for_versions(out, &folder, generated, &versions)?;

        let mut class_lists = PerSide::<Vec<String>>::default();
        let benchmarks = plan.benchmarks.iter().enumerate();
        for (index, planned) in benchmarks.filter(|(_, planned)| planned.pair.benchmark.module == module_name) {
            for side in Side::BOTH.into_iter().filter(|side| planned.test_version.origin_for(*side) == test_origin) {
                let (module, jar) = (modules[side].clone(), jars[side].clone());
                let file = jar.with_extension(format!("{index}.directives"));
                let mut jvm_args = compiler_directives::write(&module, planned.directives[side].as_ref(), &file)?;
                if planned.method_timing.as_ref().is_some_and(|timing| timing.grown_input.is_some()) {
                    if class_lists[side].is_empty() {
                        class_lists[side] = write_class_lists(built[side].1, &folder.join(format!("{side}-lists")))?;
                    }
                    jvm_args.extend(class_lists[side].clone());
                }
                launches.insert(plan::launch_name(side, index), Launch { jvm_args, ..Launch::new(module, jar) });
            }
        }
    }
    Ok(launches)
}

/// Gives the arguments from which a JVM that grows inputs learns which classes are tests, and which they call.
fn write_class_lists(index: &ClassIndex, folder: &Path) -> Result<Vec<String>> {
    Ok(vec![cost_agent::production_classes_argument(folder, index)?, cost_agent::test_classes_argument(folder, index)?])
}
