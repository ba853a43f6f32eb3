//! Makes a jar of slowed classes that goes in front of the benchmarks. `instrument/Mutator.java` is the other end.

use super::mutant::Mutant;
use crate::jvm::embedded::EmbeddedJar;
use crate::jvm::jmh::Launch;
use crate::jvm::project::Project;
use crate::jvm::worker::{Reply, Worker};
use crate::jvm::{jar, package};
use crate::settings::{MutantSize, Operator, OutputFolder};
use crate::system::errors;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};
use std::time::Duration;

const MUTATOR: EmbeddedJar =
    EmbeddedJar { name: "mutator.jar", classes: &["instrument/Mutator"], manifest: &[], resources: &[] };

#[derive(Serialize)]
struct MutationRequest<'a> {
    operator: Operator,
    /// The slowed classes are written into this folder.
    output_folder: &'a Path,
    mutants: Vec<RequestedMutant<'a>>,
}

#[derive(Serialize)]
struct RequestedMutant<'a> {
    class_file: PathBuf,
    /// This is the method's name with its descriptor.
    method: &'a str,
    instruction: u32,
    /// The unit depends on the operator: nanoseconds of spinning, milliseconds of sleep, bytes, or a factor.
    amount: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Event {
    Written {},
    Failed { detail: String },
}

pub struct Injector<'a> {
    out: &'a OutputFolder,
    project: &'a Project,
    operator: Operator,
    /// Each module has a worker, since each calibrates spinning on its own JDK.
    workers: BTreeMap<String, Worker>,
}

impl<'a> Injector<'a> {
    pub fn new(out: &'a OutputFolder, project: &'a Project, operator: Operator) -> Injector<'a> {
        Injector { out, project, operator, workers: BTreeMap::new() }
    }

    /// Gives the same launch with these mutants in it, or says why they can't go in. The files are written into the
    /// folder.
    pub fn inject(&mut self, launch: &Launch, mutants: &[&Mutant], folder: &Path) -> Result<Result<Launch, String>> {
        let (module, classes) = (&launch.module, folder.join("classes"));
        let classpath = self.project.with_folders_for_jars(module).benchmark_classpath();
        let mut request = MutationRequest { operator: self.operator, output_folder: &classes, mutants: Vec::new() };
        for Mutant { site, slowdown, .. } in mutants {
            let (class, method) = (site.method.class(), site.method.signature());
            let mut files = classpath.iter().map(|entry| entry.join(format!("{}.class", class.replace('.', "/"))));
            let Some(class_file) = files.find(|file| file.is_file()) else {
                return Ok(Err(format!(" {class} is in no class folder of {}", module.name)));
            };
            let amount = match *slowdown {
                MutantSize::Time(time) if self.operator == Operator::Sleep => time.as_millis() as f64,
                MutantSize::Time(time) => time.as_nanos() as f64,
                MutantSize::Bytes(bytes) => bytes as f64,
                MutantSize::Factor(factor) => factor,
            };
            request.mutants.push(RequestedMutant { class_file, method, instruction: site.instruction, amount });
        }
        let log = self.out.log("mutator");
        let worker = match self.workers.entry(module.name.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => {
                let (asm, launcher) = (&module.tools.asm, folder.join("mutate.jar"));
                let classpath = [vec![MUTATOR.compile_for(self.out, &module.jdk, asm)?], asm.clone()].concat();
                jar::write_runnable(&launcher, "dev.jmhmin.instrument.Mutator", &classpath, None)?;
                vacant.insert(Worker::start(module.worker_command(self.out, &[], &launcher), &log)?)
            }
        };
        worker.send(&request)?;
        match worker.reply_within(Duration::from_secs(90))? {
            Reply::Event(Event::Written {}) => {}
            Reply::Event(Event::Failed { detail }) => return Ok(Err(format!(" {detail}"))),
            Reply::Died(_) | Reply::Stuck => {
                return Err(errors::failed(
                    "the JVM that makes mutants has stopped",
                    format!("See {}.", log.display()),
                ));
            }
        }
        let jar = folder.join("mutants.jar");
        jar::write_runnable(&jar, package::MAIN, std::slice::from_ref(&launch.jar), Some(&classes))?;
        Ok(Ok(Launch { jar, wrapped_jar: Some(launch.jar.clone()), ..launch.clone() }))
    }
}
