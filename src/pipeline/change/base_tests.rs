//! Reads the base's own tests, which are needed where the change has edited or removed them.

use super::base_project::{self, module_in_base};
use super::{Change, ProjectVersion};
use crate::jvm::classes::ClassIndex;
use crate::jvm::project::{Module, Project};
use crate::settings::OutputFolder;
use anyhow::Result;
use std::sync::Arc;

/// Holds the base's tests on the production code of each side. Both versions have the head's modules in the head's
/// order, with its JVMs and its choice of tests.
#[derive(Clone)]
pub struct BaseTests {
    pub on_base: Arc<ProjectVersion>,
    pub on_head: Arc<ProjectVersion>,
}

impl BaseTests {
    /// Gives the base's tests for a change that was found in this head. They are read at the first call. The change then
    /// keeps them, and their output folders stay locked for as long as it keeps the base's checkout locked.
    pub fn for_change(change: &Change, head: &Project) -> Result<BaseTests> {
        if let Some(known) = change.base_tests.get() {
            return Ok(known.clone());
        }
        let tests = BaseTests::read(change, head)?;
        Ok(change.base_tests.get_or_init(|| tests).clone())
    }

    fn read(change: &Change, head: &Project) -> Result<BaseTests> {
        let own = |module: &Module| match module_in_base(module, head, &change.base_as_built) {
            Some(old) => Module {
                name: module.name.clone(),
                jdk: module.jdk.clone(),
                jvm_args: module.jvm_args.clone(),
                environment: module.environment.clone(),
                removed_variables: module.removed_variables.clone(),
                uses_module_path: module.uses_module_path,
                not_production: module.not_production.clone(),
                filter: module.filter.clone(),
                ..old.clone()
            },
            None => Module { name: module.name.clone(), jdk: module.jdk.clone(), ..Default::default() },
        };
        let project = Project { modules: head.modules.iter().map(own).collect(), ..change.base_as_built.clone() };
        let [on_base, on_head] = change.base.out.base_test_outputs().map(|root| OutputFolder::open(&root));
        let on_base = ProjectVersion { out: on_base?, index: ClassIndex::read(&project)?, project };
        let out = on_head?;
        let project = base_project::combine(&on_base.project, &on_base.index, head, &out.borrowed_classes())?.project;
        let on_head = ProjectVersion { out, index: ClassIndex::read(&project)?, project };
        Ok(BaseTests { on_base: Arc::new(on_base), on_head: Arc::new(on_head) })
    }

    /// Tells whether the head lacks one of these test classes of a module, or has other code in them or in the test
    /// classes that they refer to.
    pub fn differ(&self, head: &ClassIndex, module: usize, classes: &[String]) -> bool {
        self.on_base.index.checksum_of_tests(module, classes) != head.checksum_of_tests(module, classes)
    }
}
