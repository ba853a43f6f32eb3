//! Packages the picks for both sides, and sets up a duel for each.

use super::duel::Duel;
use super::fork::Contenders;
use super::{Study, barrier};
use crate::project::Module;
use crate::run::Launch;
use crate::suite::pool::Pool;
use crate::suite::{describe, package};
use crate::trace::Test;
use crate::{files, progress};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::PathBuf;

impl Study<'_> {
    /// `on_base` has each member of the pool as it runs on the base.
    pub(super) fn stage(&self, pool: &Pool, on_base: &[Test], picks: &[usize]) -> Result<Vec<Duel>> {
        let parts = pool.parts(picks)?;
        for module in parts.iter().map(|(test, _)| test.module).collect::<BTreeSet<_>>() {
            let (folder, sides) = (self.folder(module), self.sides(module));
            progress::say(format!("Compiling the benchmarks into {}", files::relative(&folder, &self.project.root)));
            let own: Vec<_> = parts.iter().filter(|(test, _)| test.module == module).collect();
            let versions = sides.each_ref().map(|(module, jar)| (module, jar.as_path()));
            package::for_versions(self.workspace, &folder, &own, versions)?;
        }
        picks.iter().map(|member| self.duel(pool, *member, &on_base[*member], picks.len())).collect()
    }

    fn duel(&self, pool: &Pool, member: usize, on_base: &Test, among: usize) -> Result<Duel> {
        let test = pool.members[member].0;
        let benchmark = describe::benchmark(self.workspace, self.index, pool, member);
        let listing = pool.listings.get(&(test.module, benchmark.name.clone()));
        let launch = |(module, jar): (Module, PathBuf), index, test| -> Result<Launch> {
            let directives = jar.with_extension(format!("{member}.directives"));
            let jvm_args = barrier::arguments(&module, index, test, &benchmark.name, &directives)?;
            Ok(Launch { module, jar, jvm_args })
        };
        let [base, head] = self.sides(test.module);
        let launches = [launch(base, &self.change.base.index, on_base)?, launch(head, self.index, test)?];
        let single_shot = listing.is_some_and(|listing| listing.timed_modes == 0);
        let sides = Contenders::new(benchmark, single_shot, launches, [on_base, test]);
        Ok(Duel::new(sides, self.request.verdicts.threshold(), among))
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
