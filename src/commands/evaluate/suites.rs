//! Gathers the suites that are scored: those that strategies pick, and those that the user names.

use super::reach::{MutantReach, MutatedMethods};
use crate::domain::benchmark::Benchmark;
use crate::domain::ids::TestId;
use crate::domain::schedule::Schedule;
use crate::domain::selector::{Pick, Strategy, single_picks};
use crate::jvm::codegen::generated::{self, GeneratedSources};
use crate::jvm::codegen::name::benchmark_name;
use crate::jvm::trace::{self, TracedTest};
use crate::jvm::trial_runner::{Trial, TrialRunner};
use crate::pipeline::candidates::ranking::Ranking;
use crate::pipeline::candidates::{CandidatePool, PickRules};
use crate::pipeline::selection;
use crate::pipeline::selection::keep_file::{self, KeptBenchmark};
use crate::settings::{EvaluateOptions, OutputFolder};
use crate::system::text::{counted, first_few};
use crate::system::{errors, progress};
use anyhow::Result;
use serde::{Deserialize, Serialize};

/// This is a benchmark of one suite or of several.
#[derive(Serialize, Deserialize)]
pub struct SuiteBenchmark {
    pub benchmark: Benchmark,
    #[serde(skip)]
    pick: Pick,
    pub mode: String,
    pub schedule: Schedule,
    /// The checksum changes with anything that its tests depend on.
    pub checksum: u64,
    pub reach: MutantReach,
}

#[derive(Serialize, Deserialize)]
pub struct EvaluatedSuite {
    /// This is an index into [`Suites::groups`].
    #[serde(rename = "entry")]
    pub group: usize,
    /// These are indices into [`Suites::benchmarks`].
    #[serde(rename = "benches")]
    pub benchmarks: Vec<usize>,
    /// This is an estimate of what one run of the suite takes.
    pub seconds: f64,
}

/// A group is one row of the scores. It has one suite, or for the strategy `random` several.
#[derive(Serialize, Deserialize)]
pub struct SuiteGroup {
    pub name: String,
    pub is_random: bool,
}

/// These are all suites of an evaluation. A benchmark that several of them have is listed once.
#[derive(Default, Serialize, Deserialize)]
pub struct Suites {
    #[serde(rename = "entries")]
    pub groups: Vec<SuiteGroup>,
    #[serde(rename = "suites")]
    pub all: Vec<EvaluatedSuite>,
    #[serde(rename = "benches")]
    pub benchmarks: Vec<SuiteBenchmark>,
}

/// This is a suite that the user names, as far as it is known before the build.
pub enum UserSuite {
    Selection(Vec<KeptBenchmark>),
    HandWritten,
    Include(fancy_regex::Regex),
}

impl UserSuite {
    pub fn from_options(options: &EvaluateOptions) -> Result<Vec<UserSuite>> {
        let mut all = Vec::new();
        if let Some(file) = &options.evaluate.selection {
            if !file.is_file() {
                let cause = format!("{} is not a file", file.display());
                return Err(errors::wrong_input(cause, "Give a selection.json, or a file of `select --keep`."));
            }
            all.push(UserSuite::Selection(keep_file::read(file)?));
        }
        all.extend(options.evaluate.hand_written.then_some(UserSuite::HandWritten));
        if let Some(text) = &options.evaluate.include {
            let refuse =
                |e| errors::wrong_input(format!("--include is no regex: {e}"), "Write it as you would for JMH.");
            all.push(UserSuite::Include(fancy_regex::Regex::new(text).map_err(refuse)?));
        }
        Ok(all)
    }

    /// Gives the suite's name and its usable picks, and warns of the tests that it has lost.
    fn picks(&self, out: &OutputFolder, pool: &CandidatePool) -> (&'static str, Vec<Pick>) {
        let mut own: Vec<_> = single_picks(&pool.usable());
        own.retain(|pick| pool.test(pick[0]).kind.is_benchmark());
        match self {
            UserSuite::Selection(kept) => {
                let lost = kept.iter().flat_map(|pick| pick.missing_ids(pool));
                warn_of_lost_tests("the selection's", &lost.collect::<Vec<_>>());
                ("selection", keep_file::picks(pool, kept))
            }
            UserSuite::HandWritten => {
                let lost = pool
                    .rejected()
                    .iter()
                    .filter(|(test, _)| test.kind.is_benchmark())
                    .map(|(test, _)| test.id.clone());
                warn_of_lost_tests("the hand-written", &lost.collect::<Vec<_>>());
                ("hand-written", own)
            }
            UserSuite::Include(regex) => {
                let selected = selection::stored(out).map(|selection| selection.benchmarks).unwrap_or_default();
                let generated = selected.iter().filter(|benchmark| !benchmark.is_hand_written());
                own.extend(keep_file::picks(pool, &generated.map(KeptBenchmark::from_benchmark).collect::<Vec<_>>()));
                own.retain(|pick| {
                    regex.is_match(&benchmark_name(pool.project(), &pool.tests(pick)).0).unwrap_or(false)
                });
                ("include", own)
            }
        }
    }
}

fn warn_of_lost_tests(whose: &str, lost: &[TestId]) {
    if !lost.is_empty() {
        let some = first_few(lost, 3, str::to_owned);
        progress::warn(format!("{} of {whose} suite are gone, filtered out or not usable: {some}", lost.len()));
    }
}

impl Suites {
    /// Picks and tries every suite. All suites draw on one pool, so a test that fails for one is lost to the next too.
    pub fn pick_all(
        out: &OutputFolder,
        pool: &mut CandidatePool,
        options: &EvaluateOptions,
        user_suites: &[UserSuite],
        mutated: &MutatedMethods,
    ) -> Result<Suites> {
        let (mut suites, settings, usual) = (Suites::default(), &options.evaluate, pool.rules());
        let mut trial_runner = TrialRunner::new(out, pool.project(), &options.suite.trace)?;
        trial_runner.uses_only_stored_results = settings.predict;
        for suite in user_suites {
            let (name, mut picks) = suite.picks(out, pool);
            let trials = pool.try_picks(&mut trial_runner, Trial::Alone, &picks)?;
            pool.learn_times(&trials.passed);
            let fails = |pick: &mut Pick| !pick.iter().all(|member| pool.is_usable(*member));
            let failed = picks.extract_if(.., fails).map(|pick| pool.test(pick[0]).id.clone());
            warn_of_lost_tests("the given", &failed.collect::<Vec<_>>());
            if picks.is_empty() {
                return Err(errors::failed(
                    format!("--{name} leaves no usable benchmark"),
                    "`jmhmin select --format json` lists the usable picks, and why others are rejected.",
                ));
            }
            suites.groups.push(SuiteGroup { name: name.into(), is_random: false });
            suites.add(out, pool, picks, mutated);
        }
        for choice in settings.strategy_choices() {
            let (strategy, name) = (choice.strategy, String::from(choice));
            let (is_random, bundle) =
                (strategy == Strategy::Random, choice.bundle.unwrap_or(options.suite.size.bundle(strategy)));
            let count = if is_random { settings.random_suites() } else { 1 };
            progress::say(format!("Picking {} for {name}", counted(count, "suite")));
            let ranking = Ranking::for_pool(pool, &options.suite.metrics, strategy)?;
            suites.groups.push(SuiteGroup { name, is_random });
            for suite in 0..count as u64 {
                pool.set_rules(
                    PickRules { strategy, bundle, seed: usual.seed.wrapping_add(suite), ..usual },
                    ranking.clone(),
                );
                let (picks, _) = pool.pick(&mut trial_runner, &pool.all_targets(), &[])?;
                if picks.is_empty() {
                    return Err(pool.nothing_usable());
                }
                suites.add(out, pool, picks, mutated);
            }
        }
        Ok(suites)
    }

    /// Adds a suite to the latest group.
    fn add(&mut self, out: &OutputFolder, pool: &CandidatePool, picks: Vec<Pick>, mutated: &MutatedMethods) {
        let seconds = pool.cost(&picks);
        let index_of = |pick: Pick| {
            self.benchmarks.iter().position(|bench| bench.pick == pick).unwrap_or_else(|| {
                self.benchmarks.push(SuiteBenchmark {
                    benchmark: pool.benchmark(out, &pick).for_a_plan(),
                    mode: trace::jmh_mode(pool.listing(&pick)).into(),
                    schedule: pool.rules().schedules.for_tests(pick.len()),
                    checksum: TracedTest::combined_checksum(&pool.tests(&pick)),
                    reach: MutantReach::of_pick(pool, &pick, mutated),
                    pick,
                });
                self.benchmarks.len() - 1
            })
        };
        let benchmarks = picks.into_iter().map(index_of).collect();
        self.all.push(EvaluatedSuite { group: self.groups.len() - 1, benchmarks, seconds });
    }

    pub fn sources(&self, pool: &CandidatePool) -> Result<GeneratedSources> {
        let picks: Vec<_> = self.benchmarks.iter().map(|bench| bench.pick.clone()).collect();
        Ok(generated::by_module(pool.project(), &pool.pick_sources(&picks)?))
    }
}
