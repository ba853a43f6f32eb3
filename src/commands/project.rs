//! `jmhmin project`.

use super::{Common, Host};
use crate::files;
use crate::project::{self, Project};
use anyhow::Result;
use askama::Template;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Show {
    #[command(flatten)]
    common: Common,
}

#[derive(Template)]
#[template(path = "project.txt")]
struct Page<'a> {
    project: &'a Project,
    modules: Vec<(&'a str, Vec<String>)>,
}

impl Show {
    pub fn execute(&self, host: &Host) -> Result<()> {
        let project = project::load(&self.common.open(host)?)?.project;
        let modules = project.modules.iter().map(|module| (module.name.as_str(), facts(&project, module))).collect();
        self.common.output.print(&project, || Ok(Page { project: &project, modules }.render()?))
    }
}

fn facts(project: &Project, module: &project::Module) -> Vec<String> {
    let path = |path: &PathBuf| {
        Some(files::relative(path, &project.root)).filter(|path| !path.is_empty()).unwrap_or(".".into())
    };
    let paths = |paths: &[PathBuf]| paths.iter().filter(|path| path.exists()).map(path).collect();
    let filter = &module.filter;
    let facts: [(&str, Vec<String>); 17] = [
        ("sources", paths(&module.sources)),
        ("test sources", paths(&module.test_sources)),
        ("benchmarks", paths(&module.benchmark_sources)),
        ("resources", paths(&module.resources)),
        ("classes", paths(&module.classes)),
        ("test classes", paths(&module.test_classes)),
        ("JDK", vec![format!("{} ({})", module.jdk.version(), module.jdk.home.display())]),
        ("release", module.release.iter().cloned().collect()),
        ("encoding", module.encoding.iter().cloned().collect()),
        ("working folder", vec![path(&module.working_folder)]),
        ("JVM arguments", module.jvm_args.clone()),
        ("environment", module.environment.keys().cloned().collect()),
        ("includes", [&filter.includes[..], &filter.include_names].concat()),
        ("excludes", [&filter.excludes[..], &filter.exclude_names].concat()),
        ("tags", filter.include_tags.clone()),
        ("excluded tags", filter.exclude_tags.clone()),
        ("class path", paths(&module.classpath)),
    ];
    let lines = |(label, values): (&'static str, Vec<String>)| {
        values
            .into_iter()
            .enumerate()
            .map(move |(line, value)| format!("{:16}{value}", if line == 0 { label } else { "" }))
    };
    facts.into_iter().flat_map(lines).collect()
}
