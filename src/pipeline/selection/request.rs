//! Resolves the flags and the settings file into all that `select` is asked to do.

use super::keep_file::{self, KeptBenchmark};
use crate::jvm::build::Workspace;
use crate::pipeline::candidates::PickRules;
use crate::pipeline::change::Revision;
use crate::pipeline::features::where_condition::WhereCondition;
use crate::settings::{Resolve, SelectOptions};
use anyhow::Result;

/// A request holds the settings of one selection. They are checked before the project is built.
pub struct SelectRequest {
    pub options: SelectOptions,
    pub rules: PickRules,
    pub condition: WhereCondition,
    /// These are the benchmarks in the file of `--keep`.
    pub kept: Vec<KeptBenchmark>,
    /// This is the base that `--since` names.
    pub since: Option<Revision>,
}

impl SelectRequest {
    /// Takes what the flags leave open from the settings file.
    pub fn resolve(workspace: &Workspace, flags: &SelectOptions) -> Result<SelectRequest> {
        let mut options = flags.resolve(&workspace.settings_file)?;
        // The picks for one change must not replace those that the settings file keeps.
        options.select.keep.take_if(|_| options.select.since.is_some());
        let (select, suite) = (&options.select, &options.suite);
        let condition = WhereCondition::new(&suite.filter, &suite.trace)?;
        let strategy = select.strategy.unwrap_or_default();
        let kept = select.keep.as_deref().map(keep_file::read).transpose()?.unwrap_or_default();
        let rules = PickRules {
            strategy,
            limit: suite.size.limit()?,
            bundle: suite.size.bundle_beside_kept(strategy, kept.iter().map(|pick| pick.ids().len()).max()),
            seed: select.seed.unwrap_or(0),
            schedules: suite.jmh.schedules(),
            annotated: select.annotated,
        };
        let since = select.since.as_deref().map(|name| Revision::merge_base(workspace, Some(name))).transpose()?;
        Ok(SelectRequest { options, rules, condition, kept, since })
    }
}
