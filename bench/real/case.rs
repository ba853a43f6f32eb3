//! Reads the cases of `cases.toml`, whose first lines explain the keys.

use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::BTreeMap;

/// A case describes how to undo one performance fix on a recent release.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    pub tuned: bool,
    pub fix: String,
    pub artifact: String,
    pub base: String,
    pub older: String,
    pub methods: Vec<MemberName>,
    #[serde(default)]
    pub needs: Vec<MemberName>,
    #[serde(default)]
    pub renamed: BTreeMap<String, String>,
    #[serde(default)]
    pub leave_out: Vec<String>,
    pub input: String,
    pub slowdown: f64,
}

/// Names a field, a method or all of a method's overloads, as in `a.b.C#m` or `a.b.C#m(int[],char)`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct MemberName {
    pub class: String,
    pub member: String,
}

pub fn read_all() -> Result<Vec<Case>> {
    #[derive(Deserialize)]
    struct Cases {
        case: Vec<Case>,
    }
    Ok(toml::from_str::<Cases>(include_str!("cases.toml"))?.case)
}

/// Gives the path of a class's source file, below the root of the sources.
pub fn source_path(class: &str) -> String {
    format!("{}.java", class.replace('.', "/"))
}

impl Case {
    pub fn base_coordinates(&self) -> String {
        format!("{}:{}", self.artifact, self.base)
    }

    /// Gives the methods that are right as a first suspect, as `a.b.C#m`. Overloads share one id.
    pub fn method_ids(&self) -> Vec<String> {
        let id = |name: &MemberName| format!("{}#{}", name.class, name.member.split('(').next().unwrap_or_default());
        let mut ids: Vec<_> = self.methods.iter().map(id).collect();
        ids.dedup();
        ids
    }
}

impl TryFrom<String> for MemberName {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<MemberName> {
        let (class, member) = text.split_once('#').with_context(|| format!("write {text} as a.b.Class#member"))?;
        Ok(MemberName { class: class.to_owned(), member: member.to_owned() })
    }
}
