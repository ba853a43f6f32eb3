//! Generates the source of the benchmark for one test, or for a bundle.

use super::body::{BenchmarkBody, escape, quote};
use super::file::GeneratedFile;
use super::name::{self, GeneratedName};
use super::timed_code;
use crate::domain::schedule::{Schedule, Schedules};
use crate::jvm::classes::ClassIndex;
use crate::jvm::embedded;
use crate::jvm::project::{Module, Project};
use crate::jvm::trace::TracedTest;
use crate::jvm::trace::call::Invocation;
use crate::system::files;
use anyhow::Result;
use askama::Template;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Template)]
#[template(path = "Benchmark.java.txt", escape = "none")]
struct BenchmarkTemplate<'a> {
    name: &'a GeneratedName,
    imports: &'a BTreeSet<String>,
    tests: Vec<String>,
    /// This is false for the members of a bundle, which JMH must not find.
    listed: bool,
    engine_because: Option<String>,
    schedule: Schedule,
    compiler_options: Vec<String>,
    /// This is the call that enables assertions.
    assertions: Option<String>,
    body: &'a BenchmarkBody,
    test_with_fixtures: &'a str,
}

#[derive(Template)]
#[template(path = "TestWithFixtures.java.txt", escape = "none")]
struct TestWithFixtures<'a> {
    body: &'a BenchmarkBody,
}

/// These options say how the benchmarks of one version of a project are written.
#[derive(Clone, Copy)]
pub struct SourceOptions<'a> {
    pub project: &'a Project,
    pub index: &'a ClassIndex,
    pub schedules: Schedules,
    /// This is set if the JIT compiler gets directives at launch, where its JDK has them.
    pub has_directives: bool,
    /// This is set if the test fails without the production code's assertions.
    pub all_assertions: bool,
}

impl SourceOptions<'_> {
    fn compiler_options(&self, tests: &[&TracedTest]) -> Vec<String> {
        if self.schedules.is_large_bundle(tests.len()) {
            return timed_code::LARGE_BUNDLE_OPTIONS.map(quote).into();
        }
        if self.has_directives && self.project.modules[tests[0].module].jdk.version() > 8 {
            return Vec::new();
        }
        let options: BTreeSet<_> =
            tests.iter().flat_map(|test| timed_code::dont_inline_options(self.index, test)).collect();
        let quiet = (!options.is_empty()).then(|| "-XX:CompileCommand=quiet".to_owned());
        quiet.iter().chain(&options).map(|option| quote(option)).collect()
    }

    fn assertions(&self, tests: &[&TracedTest]) -> Option<String> {
        let classes = tests.iter().flat_map(|test| timed_code::asserting_test_classes(self.index, test));
        let classes: Vec<_> = BTreeSet::from_iter(classes).into_iter().map(quote).collect();
        match self.project.modules[tests[0].module].has_assertions_enabled() {
            true if self.all_assertions => Some("enableEverywhere()".into()),
            true if !classes.is_empty() => Some(format!("enableIn({})", classes.join(", "))),
            _ => None,
        }
    }
}

/// This is the generated class of one benchmark.
pub struct BenchmarkSource {
    pub module: usize,
    pub name: GeneratedName,
    /// This changes with anything that its tests depend on.
    pub checksum: u64,
    pub all_assertions: bool,
    /// Only a bundle has members.
    pub members: Vec<BenchmarkSource>,
    pub is_large_bundle: bool,
    pub text: GeneratedFile,
}

impl BenchmarkSource {
    /// Generates the benchmark for some tests of one module. It gives nothing for a hand-written benchmark, which needs
    /// no source.
    pub fn generate(options: SourceOptions, tests: &[&TracedTest]) -> Result<Option<BenchmarkSource>> {
        let SourceOptions { project, schedules, all_assertions, .. } = options;
        let write = |tests: &[&TracedTest], body: &BenchmarkBody, listed: bool| -> Result<BenchmarkSource> {
            let (name, module) = (GeneratedName::in_project(project, tests), tests[0].module);
            let text = BenchmarkTemplate {
                name: &name,
                imports: &body.imports,
                tests: tests.iter().map(|test| escape(&test.id)).collect(),
                listed,
                engine_because: body.engine_because.as_deref().map(escape),
                schedule: schedules.for_tests(tests.len()),
                compiler_options: if listed { options.compiler_options(tests) } else { Vec::new() },
                assertions: options.assertions(tests),
                body,
                test_with_fixtures: TestWithFixtures { body }.render()?.trim(),
            }
            .render()?;
            Ok(BenchmarkSource {
                module,
                name,
                checksum: TracedTest::combined_checksum(tests),
                all_assertions,
                members: Vec::new(),
                is_large_bundle: schedules.is_large_bundle(tests.len()),
                text: text.into(),
            })
        };
        let (mut bodies, mut members) = (Vec::new(), Vec::new());
        for test in tests {
            let body = match test.outcome.profile().map(|profile| &profile.call) {
                Some(Invocation::Direct(plan)) => {
                    BenchmarkBody::direct(plan, &GeneratedName::in_project(project, &[test]).package)
                }
                Some(Invocation::Engine(why)) => BenchmarkBody::through_engine(&test.unique_id, why),
                _ => return Ok(None),
            };
            members.push(write(&[test], &body, tests.len() == 1)?);
            bodies.push(body);
        }
        if tests.len() == 1 {
            return Ok(members.pop());
        }
        let results = || name::member_results(tests.iter().map(|test| &test.id));
        let results = schedules.is_large_bundle(tests.len()).then(results);
        let body = BenchmarkBody::bundle(members.iter().map(|member| &member.name).zip(&bodies), results);
        Ok(Some(BenchmarkSource { members, ..write(tests, &body, true)? }))
    }

    /// Gives the classes that hold its tests' calls: the members of a bundle, or else the benchmark itself.
    pub fn callers(&self) -> &[BenchmarkSource] {
        if self.members.is_empty() { std::slice::from_ref(self) } else { &self.members }
    }

    /// Writes this class, without its members, below a source folder.
    pub fn write_in(&self, folder: &Path) -> Result<PathBuf> {
        let file = folder.join(self.name.file());
        files::write(&file, self.text.text())?;
        Ok(file)
    }
}

/// Gives the options that compile generated benchmarks for calls without JMH. The support classes go into the folder.
pub fn javac_options(module: &Module, support: &Path) -> Result<Vec<String>> {
    Ok([embedded::unpack_support(support)?, vec!["-proc:none".into()], module.preview_options()].concat())
}
