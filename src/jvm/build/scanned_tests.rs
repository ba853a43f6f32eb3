//! Adds the tests that Surefire's `dependenciesToScan` finds in a module's dependencies.

use crate::domain::ids::top_level;
use crate::jvm::build_filter_matcher::BuildFilterMatcher;
use crate::jvm::jar;
use crate::jvm::project::Module;
use crate::settings::OutputFolder;
use crate::system::files;
use anyhow::Result;
use std::path::PathBuf;

/// Copies the test classes in these jars and folders into one more folder of the module's test classes. The other
/// classes there stay what they were, which may be another module's production code.
pub fn add(out: &OutputFolder, module: &mut Module, dependencies: &[PathBuf]) -> Result<()> {
    if dependencies.is_empty() {
        return Ok(());
    }
    let (matcher, copies) =
        (BuildFilterMatcher::new(&module.filter)?, out.compiled_classes(&module.name).join("scanned"));
    files::remove(&copies)?;
    for dependency in dependencies {
        jar::copy_classes(dependency, &copies, |class| matcher.takes_class(top_level(class)))?;
    }
    module.test_classes.extend(copies.exists().then_some(copies));
    Ok(())
}
