//! Works out static metrics: those of each method from its source, and those of each test as sums over all the methods
//! that it can call.

mod call_graph;
mod compiled;
mod discover;
mod link;
mod nearness;
mod newer_syntax;
mod reachable;
pub mod sources;
mod syntax;

pub use nearness::Nearness;

use crate::domain::candidate_kind::CandidateKind;
use crate::domain::ids::{MethodId, TestId, top_level};
use crate::jvm::classes::ClassIndex;
use crate::jvm::project::Project;
use crate::pipeline::test_filter::TestFilter;
use crate::settings::MetricSettings;
use crate::system::progress;
use crate::system::text::first_few;
use anyhow::Result;
use compiled::CompiledProgram;
use serde::Serialize;
use std::collections::{BTreeSet, HashMap, HashSet};

/// Holds the lines of code, the loops and the cyclomatic complexity of a method, or their sums over several methods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct StaticMetrics {
    pub loc: u64,
    pub loops: u64,
    pub cyclomatic: u64,
}

impl StaticMetrics {
    pub fn to_array(self) -> [u64; 3] {
        [self.loc, self.loops, self.cyclomatic]
    }
}

impl std::ops::Add for StaticMetrics {
    type Output = StaticMetrics;

    fn add(self, other: StaticMetrics) -> StaticMetrics {
        StaticMetrics {
            loc: self.loc + other.loc,
            loops: self.loops + other.loops,
            cyclomatic: self.cyclomatic + other.cyclomatic,
        }
    }
}

impl std::iter::Sum for StaticMetrics {
    fn sum<I: Iterator<Item = StaticMetrics>>(all: I) -> StaticMetrics {
        all.fold(StaticMetrics::default(), |a, b| a + b)
    }
}

/// Holds the static metrics of a project's methods and tests.
#[derive(Default)]
pub struct ProjectMetrics {
    pub methods: Vec<MethodMetrics>,
    /// The tests are in order of module and name.
    pub tests: Vec<TestMetrics>,
    /// Maps the id of each compiled method and lambda to the index in `methods` of the method in which it was written.
    by_compiled_id: HashMap<MethodId, usize>,
}

/// Holds one method's metrics, and says where it is written.
pub struct MethodMetrics {
    pub module: usize,
    /// The id has a descriptor if the class files were read, and otherwise equals `written`.
    pub id: String,
    /// This is the id with the parameter types as they are in the source.
    pub written: String,
    pub file: String,
    pub line: usize,
    pub metrics: StaticMetrics,
}

/// Holds the sums for a test method with all its invocations, or for a hand-written benchmark with all its cases.
#[derive(Clone)]
pub struct TestMetrics {
    pub module: usize,
    pub kind: CandidateKind,
    pub id: TestId,
    pub metrics: StaticMetrics,
    /// This is the weighted sum of the three metrics, each scaled from 0 to 1 over all tests.
    pub combined: f64,
}

impl ProjectMetrics {
    /// Measures the methods from their sources alone. It gives no tests, since those need class files.
    pub fn measure_sources(project: &Project, is_wanted: impl Fn(&str) -> bool) -> Result<ProjectMetrics> {
        let files = sources::read(project)?;
        let all = files
            .iter()
            .flat_map(|file| file.source.methods.iter().map(move |written| MethodMetrics::new(file, written)));
        Ok(ProjectMetrics { methods: all.filter(|method| is_wanted(&method.id)).collect(), ..Default::default() })
    }

    /// Measures the production methods, and sums their metrics for each test.
    pub fn measure(
        project: &Project,
        class_index: &ClassIndex,
        test_filter: &TestFilter,
        settings: &MetricSettings,
    ) -> Result<ProjectMetrics> {
        let (files, program) = (sources::read(project)?, CompiledProgram::read(project, class_index)?);
        let all = files.iter().flat_map(|file| file.source.methods.iter().map(move |written| (file, written)));
        let (in_files, written): (Vec<_>, Vec<_>) = all.map(|(file, method)| (file, (file.module, method))).unzip();
        let links = link::link(&program, &written);
        let mut analysis = ProjectMetrics::default();
        let mut own = vec![StaticMetrics::default(); program.methods.len()];
        for (index, compiled) in program.methods.iter().enumerate() {
            if let Some(link) = links[index].filter(|link| test_filter.is_in_packages(&written[*link].1.class)) {
                let id = program.id(compiled).to_string();
                let method = MethodMetrics { id, ..MethodMetrics::new(in_files[link], written[link].1) };
                own[index] = method.metrics;
                analysis.register_ids(&program, index);
                analysis.methods.push(method);
            }
        }
        warn_of_missing_sources(&program, &files);

        let mut found = discover::find_tests(project, class_index, &program)?;
        found.retain(|test| test_filter.chosen.has_kind(test.kind));
        let roots: Vec<_> = found.iter().map(|test| test.roots.as_slice()).collect();
        let sums = reachable::sums(&call_graph::build(&program, settings.overrides), &own, &roots);
        for ((test, metrics), combined) in found.into_iter().zip(&sums).zip(combine(&sums, settings.weights())) {
            let discover::DiscoveredTest { module, kind, id, .. } = test;
            analysis.tests.push(TestMetrics { module, kind, id, metrics: *metrics, combined });
        }
        analysis.tests.retain(|test| test_filter.chosen.may_run(&test.id));
        Ok(analysis)
    }

    /// Sums the metrics of the methods that have these ids, or that hold these lambdas. Each method counts once.
    pub fn sum<'a>(&self, ids: impl Iterator<Item = &'a str>) -> StaticMetrics {
        let methods: HashSet<_> = ids.filter_map(|id| self.by_compiled_id.get(id)).collect();
        methods.into_iter().map(|method| self.methods[*method].metrics).sum()
    }

    /// Gives the index in `methods` of the method that has this id, or that holds this lambda.
    pub fn method_that_holds(&self, id: &str) -> Option<usize> {
        self.by_compiled_id.get(id).copied()
    }

    /// Maps the ids of a compiled method and its lambdas to the entry that is added to `methods` next.
    fn register_ids(&mut self, program: &CompiledProgram, compiled: usize) {
        let class = &program.classes[program.methods[compiled].class];
        let mut next = vec![compiled];
        while let Some(compiled) = next.pop().map(|index| &program.methods[index]) {
            if self.by_compiled_id.insert(program.id(compiled), self.methods.len()).is_none() {
                let lambdas = compiled.calls.iter().filter(|(id, _)| id.class() == class.name && id.is_lambda());
                next.extend(lambdas.filter_map(|(id, _)| program.declared(class, id.signature())));
            }
        }
    }
}

impl MethodMetrics {
    fn new(file: &sources::SourceFile, written: &syntax::SourceMethod) -> MethodMetrics {
        let (id, module, line, metrics) = (written.id(), file.module, written.line, written.metrics);
        MethodMetrics { module, written: id.clone(), id, file: file.path.clone(), line, metrics }
    }
}

/// Gives the weighted sum of each test's metrics. Each metric is first scaled so that its least sum is 0 and its
/// greatest 1.
fn combine(sums: &[StaticMetrics], weights: [f64; 3]) -> Vec<f64> {
    let weights = scaled_weights(sums, weights);
    let least = [0, 1, 2].map(|metric| sums.iter().map(|sum| sum.to_array()[metric]).min().unwrap_or(0));
    let value = |sum: &StaticMetrics| {
        (0..3).map(|metric| weights[metric] * (sum.to_array()[metric] - least[metric]) as f64).sum()
    };
    sums.iter().map(value).collect()
}

/// Divides each metric's weight by the span from its least sum to its greatest.
pub fn scaled_weights(sums: &[StaticMetrics], weights: [f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|metric| {
        let column = || sums.iter().map(|sum| sum.to_array()[metric]);
        weights[metric] / (column().max().unwrap_or(0) - column().min().unwrap_or(0)).max(1) as f64
    })
}

fn warn_of_missing_sources(program: &CompiledProgram, files: &[sources::SourceFile]) {
    let known: HashSet<_> = files.iter().flat_map(|file| &file.source.classes).map(|name| top_level(name)).collect();
    let classes = program.classes.iter().filter(|class| class.is_production).map(|class| top_level(&class.name));
    let missing = Vec::from_iter(classes.filter(|name| !known.contains(name)).collect::<BTreeSet<_>>());
    if !missing.is_empty() {
        progress::warn(format!(
            "these classes have no Java source, so their methods count as 0: {}",
            first_few(&missing, 3, str::to_owned)
        ));
    }
}

#[cfg(test)]
mod tests;
