//! Packages the picks for both sides.

use super::barrier;
use super::lineup::{self, Lineup};
use crate::project::Project;
use crate::run::Launch;
use crate::suite::generated::Sources;
use crate::suite::package;
use crate::workspace::Workspace;
use crate::{files, progress};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;

pub fn launches(
    workspace: &Workspace,
    [base, head]: [&Project; 2],
    lineup: &Lineup,
    sources: &Sources,
    folder: &Path,
) -> Result<BTreeMap<String, Launch>> {
    let mut launches = BTreeMap::new();
    for (name, picks) in sources {
        let module = head.module_named(name)?;
        let folder = if head.modules.len() > 1 { folder.join(name) } else { folder.into() };
        // The base has its other modules as folders too, and a jar gives up its resources more slowly.
        let sides = [
            (base.modules[module].clone(), folder.join("base.jar")),
            (head.with_folders_for_jars(&head.modules[module]), folder.join("head.jar")),
        ];
        progress::say(format!("Compiling the benchmarks into {}", files::relative(&folder, &head.root)));
        package::for_versions(
            workspace,
            &folder,
            picks,
            &sides.each_ref().map(|(module, jar)| (module, jar.as_path())),
        )?;
        for (place, entry) in
            lineup.entries.iter().enumerate().filter(|(_, entry)| entry.sides.benchmark.module == *name)
        {
            for ((name, (module, jar)), directives) in
                lineup::launches(place).into_iter().zip(sides.clone()).zip(&entry.directives)
            {
                let file = jar.with_extension(format!("{place}.directives"));
                let jvm_args = barrier::arguments(&module, directives.as_ref(), &file)?;
                launches.insert(name, Launch { module, jar, jvm_args });
            }
        }
    }
    Ok(launches)
}
