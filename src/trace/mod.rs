//! What each test executes. Stored traces are reused as far as they still hold.

pub mod call;
mod record;
mod store;
mod tracer;
mod unit;

pub use record::{Outcome, Profile, Reason, Rejection};

use crate::classes::Index;
use crate::java::{Worker, share_out};
use crate::progress::{Progress, counted};
use crate::project::Project;
use crate::settings::TraceSettings;
use crate::workspace::Workspace;
use crate::{fault, files};
use anyhow::Result;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Mutex;
use store::UnitTrace;
use tracer::Tracer;
use unit::Unit;

pub struct Test {
    pub module: usize,
    pub id: String,
    pub unique_id: String,
    pub outcome: Outcome,
    /// The time of its class's fixtures.
    pub fixture_nanos: u64,
    /// Changes when anything that it depends on does.
    pub checksum: u64,
}

/// A unit's trace, and the tests that must be traced again: all of them if the list is empty.
struct Work {
    unit: Unit,
    file: PathBuf,
    trace: Mutex<UnitTrace>,
    stale: Option<Vec<String>>,
}

/// Every test of the units that have a wanted class, in order of module and name.
pub fn tests(
    workspace: &Workspace,
    project: &Project,
    index: &Index,
    settings: &TraceSettings,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<Test>> {
    let folder = workspace.out.join("trace");
    if settings.retrace {
        files::remove(&folder)?;
    }
    let folder = folder.join("units");
    let file = |unit: &Unit| {
        let name = format!("{}/{}", project.modules[unit.module].name, unit.name);
        folder.join(format!("{:016x}.json.zst", xxhash_rust::xxh3::xxh3_64(name.as_bytes())))
    };
    let mut units = unit::list(project, index, settings)?;
    let current: HashSet<_> = units.iter().map(file).collect();
    files::children(&folder).iter().filter(|file| !current.contains(*file)).try_for_each(|file| files::remove(file))?;
    units.retain(|unit| unit.members.iter().any(|class| wanted(class)));

    let load = |unit: Unit| {
        let file = file(&unit);
        let (trace, stale) = match UnitTrace::load(&file, &unit, index) {
            Some((trace, stale)) if !stale.iter().any(String::is_empty) => {
                (trace, Some(stale).filter(|s| !s.is_empty()))
            }
            _ => (UnitTrace::default(), Some(Vec::new())),
        };
        Work { unit, file, trace: Mutex::new(trace), stale }
    };
    let work: Vec<_> = units.into_par_iter().map(load).collect();
    refresh(workspace, project, index, settings, &work)?;
    Ok(flatten(work))
}

fn refresh(
    workspace: &Workspace,
    project: &Project,
    index: &Index,
    settings: &TraceSettings,
    all: &[Work],
) -> Result<()> {
    let due: Vec<_> = all.iter().filter_map(|work| Some((work, work.stale.as_ref()?))).collect();
    if due.is_empty() {
        return Ok(());
    }
    let whole = due.iter().filter(|(_, only)| only.is_empty()).count();
    let single = due.iter().map(|(_, only)| only.len()).sum();
    let parts = [(whole, "test class"), (single, "affected test")].into_iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = parts.map(|(count, noun)| counted(count, noun)).collect();
    let progress = Progress::new(&format!("Tracing {}", parts.join(" and ")), due.len());
    let mut tracers = BTreeMap::new();
    for (number, module) in project.modules.iter().enumerate() {
        if due.iter().any(|(work, _)| work.unit.module == number) {
            if module.tools.asm.is_empty() {
                return Err(fault::failed(
                    format!("the build resolved none of jmhmin's own jars for {}", module.name),
                    "Name a folder that holds them with --jars.",
                ));
            }
            tracers.insert(number, Tracer::new(workspace, module, index, settings)?);
        }
    }
    share_out(&due, settings.jobs(), |(module, jvm): &mut (usize, Option<Worker>), (work, only)| {
        if std::mem::replace(module, work.unit.module) != work.unit.module {
            *jvm = None;
        }
        let mut trace = work.trace.lock().expect("one thread has each unit");
        tracers[module].trace(jvm, &work.unit, only, &mut trace, &progress)?;
        progress.step();
        trace.save(&work.file, &work.unit, index)
    })?;
    Ok(())
}

fn flatten(work: Vec<Work>) -> Vec<Test> {
    let mut tests = BTreeMap::new();
    for Work { unit, trace, .. } in work {
        let trace = trace.into_inner().expect("no thread is left");
        for test in trace.tests {
            // A suite runs other classes' tests again. Those classes' own runs count.
            let own = test.id.split(['#', '$']).next() == Some(&unit.name);
            let key = (unit.module, test.id.clone());
            if own || !tests.contains_key(&key) {
                let checksum = files::checksum((trace.checksum, test.checksum, &test.unique_id));
                let (id, unique_id, outcome) = (test.id, test.unique_id, test.outcome);
                tests.insert(
                    key,
                    Test { module: unit.module, id, unique_id, outcome, fixture_nanos: trace.fixture_nanos, checksum },
                );
            }
        }
    }
    tests.into_values().collect()
}
