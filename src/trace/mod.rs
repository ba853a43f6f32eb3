//! What each test executes. Stored traces are reused as far as they still hold.

pub mod call;
mod harness;
mod record;
mod store;
mod tracer;
mod unit;

pub use record::{Listing, Outcome, Profile, Reason, Rejection};

use crate::classes::{Index, top_level};
use crate::java::share_out;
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
use tracer::{Jvm, Tracer};
use unit::Unit;

pub struct Trace {
    /// In order of module and name.
    pub tests: Vec<Test>,
    /// The hand-written benchmarks, by module and name.
    pub listings: BTreeMap<(usize, String), Listing>,
}

/// A test, or one case of a hand-written benchmark.
pub struct Test {
    pub module: usize,
    pub hand_written: bool,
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

/// Of the units that have a wanted class. `wanted` is also told whether the class holds hand-written benchmarks.
pub fn of(
    workspace: &Workspace,
    project: &Project,
    index: &Index,
    settings: &TraceSettings,
    wanted: impl Fn(&str, bool) -> bool,
) -> Result<Trace> {
    let folder = workspace.out.join("trace");
    if settings.retrace {
        files::remove(&folder)?;
    }
    let folder = folder.join("units");
    let file = |unit: &Unit| {
        let name = format!("{}/{}/{}", project.modules[unit.module].name, unit.name, unit.hand_written);
        folder.join(format!("{:016x}.json.zst", xxhash_rust::xxh3::xxh3_64(name.as_bytes())))
    };
    let mut units = unit::list(project, index, settings)?;
    let current: HashSet<_> = units.iter().map(file).collect();
    files::children(&folder).iter().filter(|file| !current.contains(*file)).try_for_each(|file| files::remove(file))?;
    units.retain(|unit| unit.members.iter().any(|class| wanted(class, unit.hand_written)));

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
    let whole = |hand_written| {
        due.iter().filter(|(work, only)| only.is_empty() && work.unit.hand_written == hand_written).count()
    };
    let single = due.iter().map(|(_, only)| only.len()).sum();
    let parts = [(whole(false), "test class"), (whole(true), "benchmark class"), (single, "affected test")];
    let parts: Vec<_> =
        parts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
    let progress = Progress::new(&format!("Tracing {}", parts.join(" and ")), due.len());
    let kind = |unit: &Unit| (unit.module, unit.hand_written);
    let units: Vec<_> = due.iter().map(|(work, _)| &work.unit).collect();
    let mut tracers = BTreeMap::new();
    for alike in units.chunk_by(|a, b| kind(a) == kind(b)) {
        let module = &project.modules[alike[0].module];
        if module.tools.asm.is_empty() {
            return Err(fault::failed(
                format!("the build resolved none of jmhmin's own jars for {}", module.name),
                "Name a folder that holds them with --jars.",
            ));
        }
        tracers.insert(kind(alike[0]), Tracer::new(workspace, module, alike, index, settings)?);
    }
    share_out(&due, settings.jobs(), |(last, jvm): &mut ((usize, bool), Jvm), (work, only)| {
        if std::mem::replace(last, kind(&work.unit)) != *last {
            *jvm = Jvm::default();
        }
        let mut trace = work.trace.lock().expect("one thread has each unit");
        tracers[last].trace(jvm, &work.unit, only, &mut trace, &progress)?;
        progress.step();
        trace.save(&work.file, &work.unit, index)
    })?;
    Ok(())
}

fn flatten(work: Vec<Work>) -> Trace {
    let (mut tests, mut listings) = (BTreeMap::new(), BTreeMap::new());
    for Work { unit: Unit { module, hand_written, name, .. }, trace, .. } in work {
        let trace = trace.into_inner().expect("no thread is left");
        listings.extend(trace.listings.into_iter().map(|listing| ((module, listing.name.clone()), listing)));
        for test in trace.tests {
            // A suite runs other classes' tests again. Those classes' own runs count.
            let own = top_level(&test.id) == name;
            let key = (module, test.id.clone(), hand_written);
            if own || !tests.contains_key(&key) {
                let checksum = files::checksum((trace.checksum, test.checksum, &test.unique_id));
                let (id, unique_id, outcome, fixture_nanos) =
                    (test.id, test.unique_id, test.outcome, trace.fixture_nanos);
                tests.insert(key, Test { module, hand_written, id, unique_id, outcome, fixture_nanos, checksum });
            }
        }
    }
    Trace { tests: tests.into_values().collect(), listings }
}
