//! Packages the picks for both sides, and sets up a duel for each.

use super::duel::Duel;
use super::fork::Contenders;
use super::{Study, barrier};
use crate::project::Module;
use crate::run::{Launch, timing};
use crate::select::{Pick, alone};
use crate::stats::sequential::Series;
use crate::suite::pool::Pool;
use crate::suite::source::Source;
use crate::suite::{describe, package};
use crate::trace::Test;
use crate::{files, progress};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::PathBuf;

impl Study<'_> {
    /// `on_base` has each member of the pool as it runs on the base. A bundle's members get duels too, which wait for it.
    pub(super) fn stage(&self, pool: &Pool, on_base: &[Test], mut picks: Vec<Pick>) -> Result<Vec<Duel>> {
        let among = picks.len();
        let mut bundles = vec![None; among];
        for place in 0..among {
            for member in alone(&picks[place]) {
                if !picks.contains(&member) {
                    picks.push(member);
                    bundles.push(Some(place));
                }
            }
        }
        let parts = pool.parts(&picks)?;
        for module in parts.iter().map(|(test, _)| test.module).collect::<BTreeSet<_>>() {
            let (folder, sides) = (self.folder(module), self.sides(module));
            progress::say(format!("Compiling the benchmarks into {}", files::relative(&folder, &self.project.root)));
            let own: Vec<_> = parts.iter().filter(|(test, _)| test.module == module).collect();
            let versions = sides.each_ref().map(|(module, jar)| (module, jar.as_path()));
            package::for_versions(self.workspace, &folder, &own, &versions)?;
        }
        let duel = |(place, (pick, waits_for)): (usize, (Pick, _))| {
            let sides = self.contenders(pool, on_base, &pick, place, parts[place].1.as_ref())?;
            Ok(Duel::new(pick, sides, waits_for, Series::new(self.request.verdicts.threshold(), among)))
        };
        picks.into_iter().zip(bundles).enumerate().map(duel).collect()
    }

    fn contenders(
        &self,
        pool: &Pool,
        on_base: &[Test],
        pick: &[usize],
        place: usize,
        source: Option<&Source>,
    ) -> Result<Contenders> {
        let (old, new): (Vec<_>, _) = (pick.iter().map(|member| &on_base[*member]).collect(), pool.tests(pick));
        let classes = source.into_iter().flat_map(|source| source.members.iter().chain([source]));
        let generated: Vec<_> = classes.map(|class| class.name.qualified_class()).collect();
        let launch = |(module, jar): (Module, PathBuf), index, tests| -> Result<Launch> {
            let directives = jar.with_extension(format!("{place}.directives"));
            let jvm_args = barrier::arguments(&module, index, tests, &generated, &directives)?;
            Ok(Launch { module, jar, jvm_args })
        };
        let [base, head] = self.sides(new[0].module);
        let launches = [launch(base, &self.change.base.index, &old)?, launch(head, self.index, &new)?];
        let benchmark = describe::benchmark(self.workspace, self.index, pool, pick);
        Ok(Contenders::new(benchmark, timing::mode_for(pool.listing(pick)), launches, [&old, &new]))
    }

    /// The base's and the head's version of a module, each with its jar.
    fn sides(&self, module: usize) -> [(Module, PathBuf); 2] {
        let base = self.change.base.project.modules[module].clone();
        // The base has its other modules as folders too, and a jar gives up its resources more slowly.
        let head = self.project.with_folders_for_jars(&self.project.modules[module]);
        [(base, "base.jar"), (head, "head.jar")].map(|(side, jar)| (side, self.folder(module).join(jar)))
    }

    fn folder(&self, module: usize) -> PathBuf {
        let (all, modules) = (super::folder(self.workspace), &self.project.modules);
        if modules.len() > 1 { all.join(&modules[module].name) } else { all }
    }
}
