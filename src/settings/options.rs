//! Gathers the groups of settings that each command takes into one value.
//!
//! A field of a group is all that a setting needs. It becomes a flag, a key of `jmhmin.toml`, a setting of both
//! plugins, and a part of the key of every cache that its group affects.

use super::commits::{BisectSettings, HistorySettings};
use super::contest::{ContestSettings, ListSettings, SampleSettings};
use super::evaluate::EvaluateSettings;
use super::file::SettingsFile;
use super::jmh::JmhSettings;
use super::redundant::RedundantSettings;
use super::select::{MetricSettings, SelectSettings, SizeSettings, TestFilterSettings, WhereSettings};
use super::trace::TraceSettings;
use super::verdicts::{CheckSettings, CompareSettings, VerdictSettings};
use crate::domain::comparison::Criteria;
use crate::domain::cost::Metric;
use anyhow::Result;
use clap::Args;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Completes flags from `jmhmin.toml`.
pub trait Resolve: Sized {
    /// Gives these flags, with the file's values where no flag was given.
    fn resolve(&self, file: &SettingsFile) -> Result<Self>;
}

impl<Group: Args + Default + Serialize + DeserializeOwned> Resolve for Group {
    fn resolve(&self, file: &SettingsFile) -> Result<Group> {
        file.fill_in(self)
    }
}

/// Defines a struct of groups. The name after `in` is the table of `jmhmin.toml` whose keys beat those at the top
/// level.
macro_rules! options {
    ($(#[$doc:meta] $name:ident $(in $table:literal)? { $($field:ident: $group:ty),+ $(,)? })+) => {$(
        #[$doc]
        #[derive(Args, Default, Serialize)]
        #[group(skip)]
        #[command(about = None, long_about = None)]
        pub struct $name {$(
            #[command(flatten)]
            #[serde(flatten)]
            pub $field: $group,
        )+}

        impl Resolve for $name {
            fn resolve(&self, file: &SettingsFile) -> Result<$name> {
                $(let file = &file.for_command($table)?;)?
                Ok($name { $($field: self.$field.resolve(file)?),+ })
            }
        }
    )+};
}

options! {
    /// These settings shape a suite, whichever strategy picks it.
    SuiteOptions {
        size: SizeSettings,
        test_filter: TestFilterSettings,
        filter: WhereSettings,
        metrics: MetricSettings,
        trace: TraceSettings,
        jmh: JmhSettings,
    }

    /// These are the settings of `select`.
    SelectOptions { select: SelectSettings, suite: SuiteOptions }

    /// These are the settings of `compare`.
    CompareOptions { compare: CompareSettings, verdicts: VerdictSettings }

    /// These are the settings of `check`.
    CheckOptions in "check" {
        check: CheckSettings,
        verdicts: VerdictSettings,
        test_filter: TestFilterSettings,
        trace: TraceSettings,
    }

    /// These are the settings of `bisect`.
    BisectOptions in "bisect" { bisect: BisectSettings, test_filter: TestFilterSettings, trace: TraceSettings }

    /// These are the settings of `history`.
    HistoryOptions in "history" { history: HistorySettings, test_filter: TestFilterSettings, trace: TraceSettings }

    /// These are the settings of `evaluate`.
    EvaluateOptions in "evaluate" { evaluate: EvaluateSettings, compare: CompareSettings, suite: SuiteOptions }

    /// These are the settings of `metrics`.
    MetricsOptions { metrics: MetricSettings, test_filter: TestFilterSettings, trace: TraceSettings }

    /// These are the settings of `features`.
    FeaturesOptions { filter: WhereSettings, test_filter: TestFilterSettings, trace: TraceSettings }

    /// These are the settings of `redundant`.
    RedundantOptions in "redundant" { likeness: RedundantSettings, test_filter: TestFilterSettings, trace: TraceSettings }

    /// These are the settings of `contest sample`.
    SampleOptions in "contest" { list: ListSettings, sample: SampleSettings, contest: ContestSettings }

    /// These are the settings of `contest run`.
    ContestOptions in "contest" { list: ListSettings, contest: ContestSettings }
}

impl EvaluateOptions {
    /// Resolves the flags with the chosen preset, which beats the file's top level and yields to `[evaluate]`.
    pub fn resolve_with_preset(&self, file: &SettingsFile) -> Result<EvaluateOptions> {
        let preset = self.evaluate.resolve(&file.for_command("evaluate")?)?.preset;
        self.resolve(&file.with_preset(preset.map_or("", |preset| preset.settings()))?)
    }
}

impl CompareOptions {
    pub fn criteria(&self) -> Criteria {
        Criteria {
            rule: self.compare.rule.unwrap_or_default(),
            error_factor: self.compare.error_factor(),
            threshold: self.verdicts.threshold(),
            threshold_for_time_alone: self.verdicts.threshold_for_time_alone(),
            allocation_threshold: self.verdicts.allocation_threshold(),
        }
    }
}

impl BisectOptions {
    /// Gives the settings with which two commits are judged.
    pub fn for_checks(&self) -> CheckOptions {
        let BisectSettings { threshold, method_threshold, allocation_threshold, no_growing, .. } = self.bisect;
        let mut options =
            CheckOptions { test_filter: self.test_filter.clone(), trace: self.trace.clone(), ..Default::default() };
        (options.verdicts.threshold, options.verdicts.allocation_threshold) = (threshold, allocation_threshold);
        (options.check.method_threshold, options.check.no_growing) = (method_threshold, no_growing);
        options
    }
}

impl CheckOptions {
    /// Gives the threshold for the changed methods, as a share such as 0.5 for 50%.
    pub fn threshold_for(&self, metric: Metric) -> f64 {
        self.given_threshold(metric).unwrap_or_else(|| self.default_threshold(metric))
    }

    /// Gives the threshold for a grown input, or for a method that is a minor part of a change. By default it is twice as high.
    pub fn doubled_threshold_for(&self, metric: Metric) -> f64 {
        self.given_threshold(metric).unwrap_or_else(|| 2.0 * self.default_threshold(metric))
    }

    fn given_threshold(&self, metric: Metric) -> Option<f64> {
        let is_for_bytes = metric == Metric::Allocation;
        if is_for_bytes { self.verdicts.allocation_threshold } else { self.check.method_threshold }.map(|given| given.0)
    }

    fn default_threshold(&self, metric: Metric) -> f64 {
        if metric == Metric::Allocation {
            self.verdicts.allocation_threshold()
        } else {
            self.verdicts.threshold().max(0.5)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{BuildSettings, RunSettings, SettingsLayer};
    use clap::Command;
    use serde_json::json;
    use std::any::TypeId;
    use std::path::{Path, PathBuf};

    /// Gives the settings of a project in `/project` whose Cargo manifest in `/crate` holds this text.
    fn read(text: &str) -> SettingsFile {
        let layer = SettingsLayer::new("Cargo.toml".into(), Path::new("/crate"), text.into()).unwrap();
        SettingsFile::read(Path::new("/project"), vec![layer]).unwrap()
    }

    #[test]
    fn a_flag_beats_the_evaluate_table_which_beats_a_preset_which_beats_the_top_level() {
        // The preset has 1 fork, 5 warm-ups, 10 iterations and 5 random suites, and no number of controls.
        let top = "forks = 7\nwarmups = 7\niterations = 7\ncontrols = 7";
        let table = "[evaluate]\nwarmups = 2\niterations = 2";
        let preset = "preset = 'nordqvist'";
        for (text, preset_flag) in [
            (format!("{preset}\n{top}\n{table}"), None),
            (format!("preset = 'lochbaum'\n{top}\n{table}\n{preset}"), None),
            (format!("{top}\n{table}\npreset = 'lochbaum'"), Some("nordqvist")),
        ] {
            let evaluate = serde_json::from_value(json!({"preset": preset_flag})).unwrap();
            let mut flags = EvaluateOptions { evaluate, ..Default::default() };
            flags.suite.jmh = serde_json::from_value(json!({"iterations": 9})).unwrap();
            let options = flags.resolve_with_preset(&read(&text)).unwrap();
            let schedule = options.suite.jmh.schedules().single;
            assert_eq!((schedule.forks, schedule.warmups, schedule.iterations), (1, 2, 9), "{text}");
            assert_eq!((options.evaluate.random_suites(), options.evaluate.controls()), (5, 7), "{text}");
        }
    }

    /// Asserts that each path among these settings is relative to its file, and gives the keys of those paths.
    fn resolved_paths<T: Args + Default + Serialize + Resolve>(table: &str) -> Vec<String> {
        let command = T::augment_args(Command::default());
        let paths = command.get_arguments().filter(|flag| flag.get_value_parser().type_id() == TypeId::of::<PathBuf>());
        let keys: Vec<_> = paths.map(|flag| flag.get_long().unwrap().to_owned()).collect();
        for key in &keys {
            let is_list = serde_json::to_value(T::default()).unwrap()[key].is_array();
            let (value, expected) = (if is_list { "['a/b']" } else { "'a/b'" }, Path::new("/crate").join("a/b"));
            let resolved = T::default().resolve(&read(&format!("{table}\n{key} = {value}"))).unwrap();
            let expected = if is_list { json!([expected]) } else { json!(expected) };
            assert_eq!(serde_json::to_value(resolved).unwrap()[key], expected, "{table} {key}");
        }
        keys
    }

    #[test]
    fn every_path_is_relative_to_the_file_that_names_it() {
        assert_eq!(resolved_paths::<BuildSettings>(""), ["settings", "jdk", "jars", "extra-tests"]);
        assert_eq!(resolved_paths::<SelectOptions>(""), ["keep", "export"]);
        assert_eq!(resolved_paths::<RunSettings>(""), ["results"]);
        for table in ["", "[evaluate]"] {
            assert_eq!(resolved_paths::<EvaluateOptions>(table), ["selection"]);
        }
        for table in ["", "[contest]"] {
            assert_eq!(resolved_paths::<SampleOptions>(table), ["list"]);
            assert_eq!(resolved_paths::<ContestOptions>(table), ["list"]);
        }
        assert_eq!(read("out = 'a/b'").out, Some(Path::new("/crate").join("a/b")));
    }
}
