//! Reads `jmhmin.toml` and any tables of settings that override it, and merges them with the flags.

use super::build::BuildSettings;
use super::cache_key::is_set;
use super::contest::Generator;
use super::options::{
    BisectOptions, CheckOptions, EvaluateOptions, HistoryOptions, RedundantOptions, SampleOptions, SelectOptions,
};
use crate::domain::comparison::AcceptedSlowdown;

use super::jmh::RunSettings;
use super::module::DeclaredModule;
use super::shards::SlurmSettings;
use super::trace::CustomFeature;
use crate::system::{errors, files};
use anyhow::Result;
use clap::{Arg, Args, Command};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::any::TypeId;
use std::path::{Path, PathBuf};

pub const SETTINGS_FILE: &str = "jmhmin.toml";
/// Each of these keys limits the size of a suite, and only one of them may be set.
const LIMIT_KEYS: [&str; 3] = ["count", "budget", "cover"];

/// Holds the keys that belong to no group of flags.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct CommonKeys {
    format: Option<u32>,
    out: Option<PathBuf>,
    module: Vec<DeclaredModule>,
    generator: Vec<Generator>,
    /// These settings are for `check` alone, whose budget and count mean other things than those of `select`.
    check: Option<toml::Table>,
    bisect: Option<toml::Table>,
    history: Option<toml::Table>,
    evaluate: Option<toml::Table>,
    contest: Option<toml::Table>,
    redundant: Option<toml::Table>,
}

/// Holds one table of settings, whose paths are relative to `folder`.
#[derive(Clone)]
pub struct SettingsLayer {
    name: String,
    folder: PathBuf,
    text: String,
    keys: Vec<String>,
}

/// Holds the settings of `jmhmin.toml`, together with the tables that override them.
#[derive(Clone, Default)]
pub struct SettingsFile {
    /// Each layer beats those before it.
    layers: Vec<SettingsLayer>,
    pub out: Option<PathBuf>,
    pub modules: Vec<DeclaredModule>,
    pub generators: Vec<Generator>,
}

impl SettingsLayer {
    /// Parses a table of settings, and refuses an unknown key. Errors call the table by `name`.
    pub fn new(name: String, folder: &Path, text: String) -> Result<SettingsLayer> {
        let layer = SettingsLayer { name, folder: folder.to_owned(), text, keys: Vec::new() };
        let (table, name): (toml::Table, _) = (layer.decode()?, &layer.name);
        // Bytes that were not UTF-8 do no harm in a comment.
        if table.to_string().contains(char::REPLACEMENT_CHARACTER) {
            return Err(errors::wrong_input(format!("{name} is not UTF-8"), "Save it as UTF-8."));
        }
        if let Some(format) = table.get("format").filter(|format| format.as_integer().is_some_and(|format| format != 1))
        {
            return Err(errors::other_format(name, format, 1));
        }
        let with_slurm_keys = |own: Vec<String>| [own, keys::<SlurmSettings>()].concat();
        let command_tables = [
            ("check", with_slurm_keys(keys::<CheckOptions>())),
            ("bisect", keys::<BisectOptions>()),
            ("history", with_slurm_keys(keys::<HistoryOptions>())),
            ("evaluate", with_slurm_keys(keys::<EvaluateOptions>())),
            ("redundant", keys::<RedundantOptions>()),
            ("contest", with_slurm_keys(keys::<SampleOptions>())),
        ];
        let mut all =
            [keys::<CommonKeys>(), keys::<BuildSettings>(), keys::<SelectOptions>(), keys::<RunSettings>()].concat();
        all.extend(command_tables.iter().flat_map(|(_, own)| own.clone()));
        check_keys(&table, &all, name)?;
        for (list, known) in [
            ("generator", keys::<Generator>()),
            ("module", keys::<DeclaredModule>()),
            ("accept", keys::<AcceptedSlowdown>()),
            ("feature", keys::<CustomFeature>()),
        ] {
            let entries = table.get(list).and_then(toml::Value::as_array).into_iter().flatten();
            for entry in entries.filter_map(toml::Value::as_table) {
                check_keys(entry, &known, &format!("a [[{list}]] of {name}"))?;
            }
        }
        for (command, known) in command_tables {
            if let Some(own) = table.get(command).and_then(toml::Value::as_table) {
                check_keys(own, &known, &format!("[{command}] in {name}"))?;
            }
        }
        Ok(SettingsLayer { keys: table.keys().cloned().collect(), ..layer })
    }

    fn decode<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|e| {
            errors::wrong_input(
                format!("{} is not valid: {}", self.name, e.to_string().trim_end()),
                "Correct that line. A Windows path needs 'single quotes' or forward slashes.",
            )
        })
    }
}

impl SettingsFile {
    /// Reads the `jmhmin.toml` in `root`, which `layers` override. A missing file counts as an empty one.
    pub fn read(root: &Path, mut layers: Vec<SettingsLayer>) -> Result<SettingsFile> {
        let path = root.join(SETTINGS_FILE);
        let text = if path.exists() { files::read_text_up_to(&path, files::LARGEST_SOURCE)? } else { String::new() };
        layers.insert(0, SettingsLayer::new(SETTINGS_FILE.into(), root, text)?);
        let mut file = SettingsFile { layers, ..Default::default() };
        let common: CommonKeys = file.merge(&CommonKeys::default(), &["out"])?;
        (file.out, file.modules, file.generators) = (common.out, common.module, common.generator);
        Ok(file)
    }

    /// Lists the folders of the files that the settings come from.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.layers.iter().map(|layer| layer.folder.as_path())
    }

    /// Gives the file with a preset's settings over all others.
    pub(super) fn with_preset(&self, preset: &str) -> Result<SettingsFile> {
        let mut file = self.clone();
        file.layers.push(SettingsLayer::new("the preset".into(), Path::new(""), preset.into())?);
        Ok(file)
    }

    /// Gives the file with a command's own tables, such as `[check]`, over the other settings.
    pub fn for_command(&self, command: &str) -> Result<SettingsFile> {
        let mut file = self.clone();
        for layer in &self.layers {
            if let Some(own) = layer.decode::<toml::Table>()?.remove(command) {
                let name = format!("[{command}] in {}", layer.name);
                file.layers.push(SettingsLayer::new(name, &layer.folder, toml::to_string(&own)?)?);
            }
        }
        Ok(file)
    }

    /// Gives one group of flags, with the file's values where no flag was given.
    pub(super) fn fill_in<T: Args + Default + Serialize + DeserializeOwned>(&self, flags: &T) -> Result<T> {
        let definition = T::augment_args(Command::default());
        let paths =
            definition.get_arguments().filter(|flag| flag.get_value_parser().type_id() == TypeId::of::<PathBuf>());
        self.merge(flags, &paths.filter_map(Arg::get_long).collect::<Vec<_>>())
    }

    /// Lays the flags over the file's values. The values of `path_keys` are relative to the folder of their file.
    fn merge<T: Default + Serialize + DeserializeOwned>(&self, flags: &T, path_keys: &[&str]) -> Result<T> {
        let mut merged = serde_json::to_value(T::default())?;
        for layer in &self.layers {
            let mut values = serde_json::to_value(layer.decode::<T>()?)?;
            for key in path_keys {
                let paths = match values.get_mut(key) {
                    Some(Value::Array(paths)) => paths.iter_mut().collect(),
                    path => Vec::from_iter(path),
                };
                for path in paths {
                    if let Value::String(path) = path {
                        *path = layer.folder.join(&path).to_string_lossy().into_owned();
                    }
                }
            }
            overlay(&mut merged, &values, |key, _| layer.keys.iter().any(|given| given == key));
        }
        overlay(&mut merged, &serde_json::to_value(flags)?, |_, value| is_set(value));
        Ok(serde_json::from_value(merged)?)
    }
}

/// Copies the values that are given into `merged`. Any limit on the size of a suite replaces any other such limit. This
/// does not apply to the budget and the count of `check`, which limit different things.
fn overlay(merged: &mut Value, values: &Value, is_given: impl Fn(&str, &Value) -> bool) {
    let has_all = LIMIT_KEYS.iter().all(|key| values.get(key).is_some());
    let limited = has_all && LIMIT_KEYS.iter().any(|key| !values[key].is_null());
    for (key, value) in values.as_object().into_iter().flatten() {
        if is_given(key, value) || limited && LIMIT_KEYS.contains(&key.as_str()) {
            merged[key] = value.clone();
        }
    }
}

/// Lists the keys that a group of settings has in `jmhmin.toml`.
fn keys<T: Default + Serialize>() -> Vec<String> {
    let fields = serde_json::to_value(T::default()).unwrap_or_default();
    fields.as_object().into_iter().flat_map(|fields| fields.keys().cloned()).collect()
}

fn check_keys(table: &toml::Table, known: &[String], table_name: &str) -> Result<()> {
    let Some(unknown) = table.keys().find(|key| !known.contains(key)) else { return Ok(()) };
    let nearest = known.iter().min_by_key(|key| strsim::damerau_levenshtein(key, unknown));
    Err(errors::wrong_input(
        format!("{table_name} has the unknown key `{unknown}`"),
        format!("Did you mean `{}`?", nearest.map_or("", String::as_str)),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::selector::{Limit, Strategy};
    use crate::settings::select::{SelectSettings, SizeSettings};
    use crate::settings::*;

    fn read(text: &str) -> Result<SettingsFile> {
        SettingsFile::read(
            Path::new("/p"),
            vec![SettingsLayer::new(SETTINGS_FILE.into(), Path::new("/p"), text.to_owned())?],
        )
    }

    fn limit(text: &str) -> Result<Limit> {
        read(text)?.fill_in(&SizeSettings::default())?.limit()
    }

    fn refusal(text: &str) -> String {
        let (message, status) = errors::explain(&limit(text).unwrap_err());
        assert_eq!(status, 2, "{message}");
        message
    }

    #[test]
    fn a_flag_beats_the_file_and_any_limit_beats_any_other() {
        let file = read("count = 7\nstrategy = 'coverage'\nkeep = 'k.json'").unwrap();
        let flags = SizeSettings { budget: "2m".parse().ok(), ..Default::default() };
        assert_eq!(flags.resolve(&file).unwrap().limit().unwrap(), Limit::Budget(120.0));
        let merged = SelectSettings::default().resolve(&file).unwrap();
        assert_eq!(merged.strategy, Some(Strategy::Coverage));
        assert_eq!(merged.keep, Some(Path::new("/p").join("k.json")));
    }

    #[test]
    fn a_preset_beats_the_general_settings_and_yields_to_those_for_evaluate() {
        let file = read("forks = 7\nwarmups = 7\n[evaluate]\nwarmups = 2\nslowdown = ['1ms', '0.01s']").unwrap();
        let file =
            file.with_preset("forks = 1\nwarmups = 5\nslowdown = '5ms'").unwrap().for_command("evaluate").unwrap();
        let schedule = JmhSettings::default().resolve(&file).unwrap().schedules().single;
        assert_eq!((schedule.forks, schedule.warmups), (1, 2));
        let sizes = EvaluateSettings::default().resolve(&file).unwrap().mutant_sizes().unwrap();
        assert_eq!(sizes.iter().map(ToString::to_string).collect::<Vec<_>>(), ["1ms", "10ms"]);
        assert!(refusal("[evaluate]\nmutant = 1").contains("Did you mean `mutants`?"));
    }

    #[test]
    fn check_may_have_a_budget_of_its_own_beside_a_count_for_select() {
        let text = "count = 7\nthreshold = '1,5x'\n[check]\nbudget = '90s'";
        assert_eq!(limit(text).unwrap(), Limit::Count(7));
        let file = read(text).unwrap().for_command("check").unwrap();
        assert_eq!(CheckSettings::default().resolve(&file).unwrap().budget().as_secs(), 90);
        let counted = file.fill_in(&serde_json::from_str::<CheckSettings>(r#"{"count": 3}"#).unwrap()).unwrap();
        assert_eq!((counted.count(), counted.budget().as_secs()), (3, 90));
        assert_eq!(VerdictSettings::default().resolve(&file).unwrap().threshold(), 0.5);
        assert!(refusal("[check]\nbugdet = '1m'").contains("Did you mean `budget`?"));
    }

    #[test]
    fn a_share_may_be_written_in_any_usual_way() {
        for share in ["'92.5%'", "'92,5 %'", "0.925"] {
            assert_eq!(limit(&format!("cover = {share}")).unwrap(), Limit::Cover(0.925));
        }
    }

    #[test]
    fn mistakes_are_named() {
        assert!(refusal("cuont = 3").contains("Did you mean `count`?"));
        assert!(refusal("allow_noisy = true").contains("Did you mean `allow-noisy`?"));
        assert!(refusal("[[module]]\nsoures = []").contains("Did you mean `sources`?"));
        assert!(refusal("\ncount = 0").contains("line 2"));
        assert!(refusal("cover = 90").contains("write it as 90%"));
        assert!(refusal("budget = 10").contains("write it as 500ms"));
        assert!(refusal("count = 1\nbudget = '1m'").contains("more than one"));
        assert!(refusal("format = 2\nnovel = 1").contains("Upgrade jmhmin"));
        assert!(refusal("format = '1'").contains("expected u32"));
    }
}
