//! Holds Surefire's settings as Maven reports them.

use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Holds the configuration of one execution, with its properties filled in.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct SurefireExecution {
    pub skip: bool,
    /// This is the property that stands for the setting which skips the tests.
    pub skipped_by: Option<String>,
    /// These settings are given, and jmhmin does not follow them.
    pub unfollowed: Vec<String>,
    /// These are the jars and folders that `dependenciesToScan` names.
    pub scanned: Vec<PathBuf>,
    pub arg_line: Option<String>,
    pub assertions: Option<String>,
    pub working_folder: Option<String>,
    /// These are the `systemProperties`, over which the properties file takes precedence.
    pub default_properties: BTreeMap<String, String>,
    /// These take precedence over the properties file.
    pub properties: BTreeMap<String, String>,
    pub properties_file: Option<String>,
    /// These are the JUnit Platform's configuration parameters, which it also reads from system properties.
    pub parameters: Option<String>,
    pub environment: BTreeMap<String, String>,
    pub removed_variables: Vec<String>,
    pub test: Option<String>,
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
    pub includes_file: Option<String>,
    pub excludes_file: Option<String>,
    pub groups: Option<String>,
    pub excluded_groups: Option<String>,
    pub include_engines: Vec<String>,
    pub exclude_engines: Vec<String>,
}
