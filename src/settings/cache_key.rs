//! Turns settings into the keys of caches and plans, so that no setting can be forgotten there.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value};

/// These settings change how the work is done or where a copy goes, and never the result.
const WITHOUT_EFFECT: [&str; 3] = ["jobs", "retrace", "export"];

/// Gives every setting that is set and can change a result, by its key in `jmhmin.toml`.
pub fn cache_key(settings: &impl Serialize) -> Result<Map<String, Value>> {
    let mut all: Map<String, Value> = serde_json::from_value(serde_json::to_value(settings)?)?;
    all.retain(|key, value| is_set(value) && !WITHOUT_EFFECT.contains(&key.as_str()));
    Ok(all)
}

/// Tells whether a setting has another value than that of a flag which is left out.
pub(super) fn is_set(value: &Value) -> bool {
    !value.is_null() && *value != false && !value.as_array().is_some_and(Vec::is_empty)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::SelectOptions;
    use clap::{Args, Command, FromArgMatches};

    #[test]
    fn every_flag_of_select_changes_its_key_unless_it_has_no_effect() {
        let command = SelectOptions::augment_args(Command::new("select"));
        for flag in command.get_arguments() {
            let name = flag.get_long().unwrap();
            let choices = flag.get_possible_values().into_iter().map(|choice| format!("={}", choice.get_name()));
            let mut values = ["", "=1", "=1s", "=1,2,3"].map(String::from).into_iter().chain(choices);
            let parse = |value| command.clone().try_get_matches_from(["select", &format!("--{name}{value}")]).ok();
            let options = SelectOptions::from_arg_matches(&values.find_map(parse).expect(name)).unwrap();
            let expected = if ["jobs", "retrace", "export"].contains(&name) { vec![] } else { vec![name] };
            assert_eq!(Vec::from_iter(cache_key(&options).unwrap().keys()), expected);
        }
    }
}
