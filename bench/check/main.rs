//! Measures `jmhmin check` on commons-lang3, with real JMH runs. Finished trials are kept, so a run can be resumed.
//!
//! `cargo bench --bench check`

#[path = "../common/mod.rs"]
mod common;

use anyhow::{Context, Result, ensure};
use common::files::work_folder;
use common::items;
use common::subject::Subject;
use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};

/// With this argument Maven compiles only the edited files. No figure includes the builds.
const BUILD_ARGUMENT: &str = "--build-arg=-Dmaven.compiler.useIncrementalCompilation=false";

/// Holds the edits of `changes.toml`.
#[derive(Deserialize)]
struct Changes {
    regression: Vec<Edit>,
    harmless: Vec<Edit>,
}

/// Gives a method a new body, or replaces pieces of text in its class.
#[derive(Clone, Deserialize)]
struct Edit {
    class: String,
    method: String,
    body: Option<String>,
    #[serde(default)]
    swap: Vec<(String, String)>,
}

/// Runs `check` after edits to one project, and keeps each result in a folder.
struct Trials {
    subject: Subject,
    results: PathBuf,
}

fn main() -> Result<()> {
    let Changes { regression, harmless } = toml::from_str(include_str!("changes.toml"))?;
    let trials = Trials::prepare(&work_folder("check")?)?;

    let five = trials.run("five", &[0, 8, 10, 12, 15].map(|index| harmless[index].clone()))?;
    let swap = vec![("/**".into(), "/**\n * Moved down by a line.".into())];
    let comments = trials.run("comments", &[Edit { swap, body: None, ..harmless[0].clone() }])?;
    let (mut slowed, mut refactored) = (Vec::new(), Vec::new());
    for (number, (slow, same)) in regression.iter().zip(&harmless).enumerate() {
        slowed.push(trials.run(&format!("regression-{number}"), std::slice::from_ref(slow))?);
        refactored.push(trials.run(&format!("harmless-{number}"), std::slice::from_ref(same))?);
    }

    let caught: Vec<_> =
        slowed.iter().zip(&regression).filter(|(trial, _)| !with_verdict(trial, "regressed").is_empty()).collect();
    let worst = |trial: &Value| {
        with_verdict(trial, "regressed").into_iter().max_by(|a, b| slowdown(a).total_cmp(&slowdown(b))).cloned()
    };
    let blames =
        |(trial, edit): &&(&Value, &Edit)| worst(trial).is_some_and(|row| edit.is_of_method(&row["suspects"][0]));
    let all = || slowed.iter().chain(&refactored);
    let verdicts = ["unchanged", "improved", "inconclusive", "regressed"].map(|verdict| {
        (verdict.to_owned(), json!(refactored.iter().map(|trial| with_verdict(trial, verdict).len()).sum::<usize>()))
    });
    let summary = json!({
        "five": {"changed": five["changed"], "benchmarks": rows(&five).len(), "status": five["status"], "seconds": five["seconds"]},
        "comments": {"benchmarks": rows(&comments).len(), "status": comments["status"], "seconds": comments["seconds"]},
        "regressions": {
            "caught": caught.len(),
            "with_the_right_first_suspect": caught.iter().filter(blames).count(),
            "measured_at_1.5_or_more": slowed.iter().filter(|trial| rows(trial).iter().any(|row| slowdown(row) >= 1.5)).count(),
            "seconds": spread(slowed.iter().map(seconds)),
        },
        "harmless": {
            "failed": refactored.iter().filter(|trial| trial["status"] != 0).count(),
            "measured": refactored.iter().filter(|trial| trial["resolution"].is_number()).count(),
            "verdicts": serde_json::Map::from_iter(verdicts),
            "seconds": spread(refactored.iter().map(seconds)),
        },
        "resolution": spread(all().filter_map(|trial| trial["resolution"].as_f64())),
    });
    println!("{summary:#}");
    Ok(())
}

impl Trials {
    /// Commits, builds and traces the base, unless an earlier run has done so.
    fn prepare(work: &Path) -> Result<Trials> {
        let trials = Trials { subject: Subject::prepare("commons-lang3", work)?, results: work.to_owned() };
        if !trials.subject.root.join(".git").exists() {
            fs::write(trials.subject.root.join(".gitignore"), "target\n")?;
            for step in ["init -b main", "add .", "-c user.name=bench -c user.email= commit -m base"] {
                trials.subject.git(step)?;
            }
        }
        if !work.join("five.json").exists() {
            trials.subject.git("checkout .")?;
            trials.subject.jmhmin(&format!("features {BUILD_ARGUMENT}"))?;
        }
        Ok(trials)
    }

    /// Runs one check, unless its result is stored. Gives the check's JSON, with its exit status added.
    fn run(&self, name: &str, edits: &[Edit]) -> Result<Value> {
        let file = self.results.join(format!("{name}.json"));
        if !file.exists() {
            self.subject.git("checkout .")?;
            edits.iter().try_for_each(|edit| edit.apply(&self.subject.root))?;
            let output = self.subject.command(&format!("check --base main {BUILD_ARGUMENT}")).output()?;
            let mut result: Value = serde_json::from_slice(&output.stdout)
                .with_context(|| format!("{name} gave no verdict:\n{}", String::from_utf8_lossy(&output.stderr)))?;
            result["status"] = output.status.code().into();
            fs::write(&file, format!("{result:#}"))?;
        }
        let result: Value = serde_json::from_slice(&fs::read(file)?)?;
        let row = |row: &Value| format!("{} {:.2}", row["verdict"].as_str().unwrap_or_default(), slowdown(row));
        let verdicts: Vec<_> = rows(&result).iter().map(row).collect();
        println!(
            "{name}, {}: exit {} after {:.0} s; {}",
            edits[0].name(),
            result["status"],
            seconds(&result),
            verdicts.join(", ")
        );
        Ok(result)
    }
}

impl Edit {
    fn name(&self) -> String {
        format!("{}#{}", self.class.replace('/', "."), self.method.split('(').next().unwrap_or_default())
    }

    /// Tells whether this is the id of the edited method.
    fn is_of_method(&self, method: &Value) -> bool {
        method.as_str().is_some_and(|id| id.contains(&format!(".{}(", self.name())))
    }

    fn apply(&self, root: &Path) -> Result<()> {
        let file = root.join(format!("src/main/java/org/apache/commons/lang3/{}.java", self.class));
        let mut source = encoding_rs::mem::decode_latin1(&fs::read(&file)?).into_owned();
        if let Some(body) = &self.body {
            let method = format!(r"(?m)^    \w[^\n=;]* {}[^\n;]*\{{\n((?s).*?)\n    \}}", regex::escape(&self.method));
            let old = Regex::new(&method)?.captures(&source).and_then(|found| found.get(1)).map(|old| old.range());
            source.replace_range(old.with_context(|| format!("{} is not there", self.name()))?, body);
        }
        for (old, new) in &self.swap {
            ensure!(source.contains(old), "{} has no `{old}`", self.class);
            source = source.replacen(old, new, 1);
        }
        Ok(fs::write(file, encoding_rs::mem::encode_latin1_lossy(&source))?)
    }
}

fn rows(trial: &Value) -> &[Value] {
    items(&trial["benchmarks"])
}

fn with_verdict<'a>(trial: &'a Value, verdict: &str) -> Vec<&'a Value> {
    rows(trial).iter().filter(|row| row["verdict"] == verdict).collect()
}

fn slowdown(row: &Value) -> f64 {
    row["slowdown"].as_f64().unwrap_or(f64::NAN)
}

/// Gives the time that a check took, except for its builds.
fn seconds(trial: &Value) -> f64 {
    ["selecting", "measuring"].iter().filter_map(|part| trial["seconds"][part].as_f64()).sum()
}

fn spread(values: impl Iterator<Item = f64>) -> Value {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    json!({"least": values.first(), "median": values.get(values.len() / 2), "most": values.last()})
}
