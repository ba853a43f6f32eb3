//! Defines the plan, which says what is to be measured, and by which shard. Its file has no path of the machine that
//! made it.

use super::{PlannedWork, Planner};
use crate::jvm::classes::{ClassIndex, SymbolNumber};
use crate::jvm::codegen::generated::GeneratedSources;
use crate::settings::cache_key;
use crate::system::text::{counted, rough_duration};
use crate::system::{errors, files};
use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::fmt;
use std::path::{Path, PathBuf};

/// This is the format of the files of plans and shards. Format 2 adds fields to format 1, whose defaults are what
/// format 1 meant.
pub const FORMAT: u32 = 2;

/// A unit holds benchmarks that stay on one machine, with the seconds that they are expected to take.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct WorkUnit {
    #[serde(rename = "places")]
    pub indexes: Vec<usize>,
    pub seconds: f64,
}

/// These are the code and the settings that a plan is made from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanInputs {
    /// This is a checksum of the compiled code and tests.
    pub code: String,
    /// This holds only the settings that are given.
    pub settings: Map<String, Value>,
}

/// A plan divides one command's work among shards.
#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    /// This is a checksum of the other fields.
    pub id: String,
    pub command: String,
    #[serde(rename = "basis")]
    pub inputs: PlanInputs,
    pub shards: Vec<WorkUnit>,
    work: Value,
}

/// A plan's file holds the plan and the generated sources of its benchmarks.
#[derive(Serialize, Deserialize)]
pub struct PlanFile {
    format: u32,
    pub plan: Plan,
    pub sources: GeneratedSources,
}

/// This is what `--shards` prints. Other programs rely on these fields.
#[derive(Serialize)]
pub struct PlanOverview {
    format: u32,
    plan: PathBuf,
    id: String,
    shards: Vec<ShardLoad>,
    #[serde(skip)]
    item_noun: &'static str,
}

#[derive(Serialize)]
struct ShardLoad {
    shard: usize,
    benchmarks: usize,
    seconds: f64,
}

impl PlanInputs {
    pub fn new(index: &ClassIndex, settings: &impl Serialize) -> Result<PlanInputs> {
        PlanInputs::of_code(index.checksum(0..index.symbols.len() as SymbolNumber), settings)
    }

    pub fn of_code(code: u64, settings: &impl Serialize) -> Result<PlanInputs> {
        Ok(PlanInputs { code: format!("{code:016x}"), settings: cache_key(settings)? })
    }
}

/// Divides the units among shards. It takes the longest unit first, and gives each to the shard with the least so far.
/// No shard then takes more than 4/3 of what the best split needs (Graham, 1969).
pub fn balance(mut units: Vec<WorkUnit>, count: usize) -> Vec<WorkUnit> {
    let mut shards = vec![WorkUnit::default(); count];
    units.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    for unit in units {
        let load = |a: &&mut WorkUnit, b: &&mut WorkUnit| {
            a.seconds.total_cmp(&b.seconds).then(a.indexes.len().cmp(&b.indexes.len()))
        };
        let lightest = shards.iter_mut().min_by(load).expect("there is a shard");
        lightest.indexes.extend(unit.indexes);
        lightest.seconds += unit.seconds;
    }
    shards.iter_mut().for_each(|shard| shard.indexes.sort());
    shards
}

impl Plan {
    fn checksum(&self) -> String {
        let mut content = serde_json::json!([self.command, self.inputs, self.shards, self.work]);
        content.sort_all_objects();
        format!("{:016x}", files::checksum(content.to_string()))
    }

    /// Fails if the plan no longer matches its id.
    pub fn check(&self, file: &Path) -> Result<()> {
        if self.id == self.checksum() {
            return Ok(());
        }
        Err(errors::wrong_input(
            format!("the plan in {} has been edited or damaged", file.display()),
            "Use the file as jmhmin wrote it.",
        ))
    }

    pub fn work<W: PlannedWork>(&self) -> Result<W> {
        W::deserialize(&self.work).map_err(|e| {
            errors::wrong_input(format!("the plan can't be read: {e}"), "Use one version of jmhmin on all machines.")
        })
    }

    /// Gives the indexes of a shard's benchmarks. Shards are numbered from 1.
    pub fn indexes(&self, shard: usize) -> &[usize] {
        &self.shards[shard - 1].indexes
    }

    /// Tells whether a call that names no plan can go on with this one.
    pub fn suits(&self, inputs: &PlanInputs, count: usize, planner: &impl Planner) -> bool {
        self.inputs == *inputs && self.shards.len() == count && self.work().is_ok_and(|work| planner.still_holds(&work))
    }

    pub fn overview(&self, plan: PathBuf, item_noun: &'static str) -> PlanOverview {
        let load = |(shard, unit): (usize, &WorkUnit)| ShardLoad {
            shard,
            benchmarks: unit.indexes.len(),
            seconds: unit.seconds.round(),
        };
        PlanOverview {
            format: 1,
            plan,
            item_noun,
            id: self.id.clone(),
            shards: (1..).zip(&self.shards).map(load).collect(),
        }
    }
}

impl PlanFile {
    pub fn make<P: Planner>(count: usize, planner: &mut P) -> Result<PlanFile> {
        let (work, sources) = planner.plan()?;
        let mut plan = Plan {
            id: String::new(),
            command: P::Work::COMMAND.into(),
            inputs: planner.inputs()?,
            shards: balance(work.units(), count),
            work: serde_json::to_value(work)?,
        };
        plan.id = plan.checksum();
        Ok(PlanFile { format: FORMAT, plan, sources })
    }

    pub fn read(file: &Path) -> Result<PlanFile> {
        let remedy = "Give the file that `--shards N` saves.";
        let saved: PlanFile = decode(read_json(file, "plan", remedy)?, file, "plan", remedy)?;
        saved.plan.check(file)?;
        Ok(saved)
    }

    /// Reads the plan that the user names, and refuses one for other code or settings. Its settings need not be given
    /// again.
    pub fn follow<P: Planner>(file: &Path, count: Option<usize>, planner: &P) -> Result<PlanFile> {
        let (saved, inputs) = (PlanFile::read(file)?, planner.inputs()?);
        let Plan { command, shards, inputs: planned, .. } = &saved.plan;
        let other = inputs.settings.iter().find(|(key, value)| planned.settings.get(*key) != Some(*value));
        let (cause, remedy) = match other {
            _ if command != P::Work::COMMAND => (format!("is for `{command}`"), "Give it to that command"),
            _ if count.is_some_and(|count| count != shards.len()) => {
                (format!("has {}", counted(shards.len(), "shard")), "Give that number")
            }
            _ if planned.code != inputs.code => {
                ("was made for other code".into(), "Check out the same commit, and build it with the same JDK")
            }
            Some((key, _)) => (format!("was made with another `{key}`"), "Leave that setting out"),
            None => return Ok(saved),
        };
        Err(errors::wrong_input(
            format!("the plan in {} {cause}", file.display()),
            format!("{remedy}, or make a new plan with --shards."),
        ))
    }
}

/// Reads a file that the user names. Errors call the expected content `what`.
pub fn read_json(file: &Path, what: &str, remedy: &str) -> Result<Value> {
    let text = files::read_text(file).map_err(|e| errors::wrong_input(format!("{e:#}"), remedy))?;
    serde_json::from_str(&text)
        .map_err(|e| errors::wrong_input(format!("{} is no {what}: {e}", file.display()), remedy))
}

/// Reads the JSON of a file as a type, and refuses a format that is newer than [`FORMAT`].
pub fn decode<T: DeserializeOwned>(json: Value, file: &Path, what: &str, remedy: &str) -> Result<T> {
    if let Some(format) = json["format"].as_u64().filter(|format| *format > FORMAT.into()) {
        return Err(errors::other_format(file.display(), format, FORMAT));
    }
    serde_json::from_value(json)
        .map_err(|e| errors::wrong_input(format!("{} is no {what}: {e}", file.display()), remedy))
}

impl fmt::Display for PlanOverview {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for ShardLoad { shard, benchmarks, seconds } in &self.shards {
            let (count, benchmarks) = (self.shards.len(), counted(*benchmarks, self.item_noun));
            writeln!(f, "{shard}/{count}: {benchmarks}, an estimated {}", rough_duration(*seconds))?;
        }
        write!(f, "The plan is in {}", self.plan.display())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn each_unit_is_in_one_shard_and_the_longest_is_near_the_best_of_all_splits() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..200 {
            let (units, count) = (random.random_range(0..8u32), random.random_range(1..4usize));
            let seconds: Vec<_> = (0..units).map(|_| f64::from(random.random_range(0..30))).collect();
            let unit =
                |(unit, seconds): (usize, &f64)| WorkUnit { indexes: vec![2 * unit, 2 * unit + 1], seconds: *seconds };
            let shards = balance(seconds.iter().enumerate().map(unit).collect(), count);
            let mut indexes: Vec<_> = shards.iter().flat_map(|shard| shard.indexes.clone()).collect();
            assert!(indexes.chunks(2).all(|pair| pair[0] / 2 == pair[1] / 2));
            indexes.sort();
            assert_eq!(indexes, Vec::from_iter(0..2 * seconds.len()));
            let longest = |split: usize| {
                let mut loads = vec![0.0; count];
                (0..units).for_each(|unit| loads[split / count.pow(unit) % count] += seconds[unit as usize]);
                loads.into_iter().fold(0.0, f64::max)
            };
            let best = (0..count.pow(units)).map(longest).fold(f64::MAX, f64::min);
            assert!(shards.iter().all(|shard| 3.0 * shard.seconds <= 4.0 * best), "{seconds:?}");
        }
    }
}
