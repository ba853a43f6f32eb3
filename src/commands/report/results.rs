//! Gathers whatever results an output folder holds, for one page.

use super::stored::{StoredEvaluation, StoredFeatures, StoredRedundancy, StoredVerdicts};
use crate::commands::bisect::report::BisectReport;
use crate::commands::contest::rank::{ContestRanking, Unmeasured};
use crate::commands::contest::record::RunRecords;
use crate::commands::contest::table;
use crate::domain::history::HistoryReport;
use crate::domain::measurement::Measurement;
use crate::jvm::jmh::results;
use crate::pipeline::selection::json::Selection;
use crate::pipeline::selection::watched::WatchedFile;
use crate::settings::OutputFolder;
use crate::system::{errors, files};
use anyhow::{Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Holds each result that the output folder has.
#[derive(Default)]
pub struct StoredResults {
    pub selection: Option<Selection>,
    pub watched: Option<WatchedFile>,
    pub run: Option<Vec<Measurement>>,
    pub check: Option<StoredVerdicts>,
    pub comparison: Option<StoredVerdicts>,
    pub bisection: Option<BisectReport>,
    pub history: Option<HistoryReport>,
    pub evaluations: Vec<StoredEvaluation>,
    pub features: Option<StoredFeatures>,
    pub redundant: Option<StoredRedundancy>,
    pub contest: Option<ContestRanking>,
    /// These files were read. Each comes with the time at which it was written.
    pub sources: Vec<(String, Option<SystemTime>)>,
    pub warnings: Vec<String>,
}

impl StoredResults {
    /// Reads all results. A file that cannot be read gives a warning, and only its own section is left out.
    pub fn read(out: &OutputFolder) -> Result<StoredResults> {
        let mut all = StoredResults::default();
        all.selection = all.read_file(out, out.selection(), read_json);
        all.watched = all.read_file(out, out.watched_methods(), read_json);
        all.run = all.read_file(out, out.run_results(), results::read);
        all.check = all.read_file(out, out.check_json(), read_json);
        all.comparison = all.read_file(out, out.comparison(), read_json);
        all.bisection = all.read_file(out, out.bisect_json(), read_json);
        all.history = all.read_file(out, out.history_json(), read_json);
        for file in [out.evaluation(), out.prediction()] {
            let evaluation = all.read_file(out, file, read_json);
            all.evaluations.extend(evaluation);
        }
        all.features = all.read_file(out, out.features_json(), read_json);
        all.redundant = all.read_file(out, out.redundant_tests(), read_json);
        all.contest = all.read_file(out, out.contest_results(), read_ranking);
        if all.sources.is_empty() {
            let why: String = all.warnings.iter().map(|warning| format!("\n  {warning}")).collect();
            return Err(errors::failed(
                format!("{} holds no results to report{why}", out.root().display()),
                "Run `select`, `check` or another command first, or name their output folder with --out.",
            ));
        }
        let names = all.selection.iter().flat_map(|selection| &selection.benchmarks).map(|benchmark| &benchmark.name);
        all.watched.take_if(|watched| !watched.picks.iter().map(|pick| &pick.name).eq(names));
        if all.selection.is_some() && all.watched.is_none() {
            let name = files::file_name(&out.watched_methods());
            all.warnings.push(format!("The curve and the map need this selection's {name}. Select again."));
        }
        Ok(all)
    }

    /// Reads one file if it exists, and adds it to the sources or to the warnings.
    fn read_file<T>(&mut self, out: &OutputFolder, file: PathBuf, read: fn(&Path) -> Result<T>) -> Option<T> {
        let name = file.exists().then(|| files::relative(&file, out.root()))?;
        let found = read(&file).inspect_err(|cause| {
            self.warnings.push(format!("{name} is left out: {cause:#}. Run the command that writes it again."));
        });
        self.sources.extend(found.is_ok().then(|| (name, files::last_change([&file]))));
        found.ok()
    }
}

fn read_json<T: DeserializeOwned>(file: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let text = files::read_text(file)?;
    let Versioned { format } = serde_json::from_str(&text)?;
    ensure!(format == 1, "it has format {format}, and this jmhmin reads 1");
    Ok(serde_json::from_str(&text)?)
}

fn read_ranking(csv: &Path) -> Result<ContestRanking> {
    let records = Some(RunRecords::beside(csv)).filter(|file| file.exists()).map(|file| RunRecords::read(&file));
    ContestRanking::new(table::read(csv)?, Unmeasured::Drop, records.transpose()?.as_ref().map(|all| &all.runs[..]))
}
