//! The duels of a check, with all that is needed to measure them and to explain the outcome.

use super::duel::{self, Duel};
use super::fork::{Contenders, FIRST_WARM_UP};
use super::{Report, Seconds};
use crate::compare::{Comparison, Evidence, Row, Verdict};
use crate::progress::counted;
use crate::select::Pick;
use crate::settings::{CheckSettings, Rule, VerdictSettings};
use crate::shards::{Stage, Unit, Work};
use crate::stats::sequential::{LOOKS, Series};
use crate::suite::selection::Since;
use crate::workspace::Workspace;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use statrs::statistics::{Data, Median};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Serialize, Deserialize)]
pub struct Lineup {
    pub check: CheckSettings,
    pub verdicts: VerdictSettings,
    /// As it is before anything is measured.
    pub since: Since,
    pub seconds: Seconds,
    /// The picks, most suspect first, and then the members of bundles.
    pub entries: Vec<Entry>,
    pub members: BTreeMap<usize, Member>,
    pub bystanders: Vec<Bystander>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub pick: Pick,
    /// The place of its bundle. It is not measured unless that shows a regression.
    pub waits_for: Option<usize>,
    /// The one changed method that it calls, if a regression in another duel with the same makes this one needless.
    pub about: Option<String>,
    pub sides: Contenders,
    /// For the JIT compiler of each side.
    pub directives: [Option<Value>; 2],
}

/// A test or a hand-written benchmark in some pick.
#[derive(Serialize, Deserialize)]
pub struct Member {
    pub id: String,
    /// The head's instructions over the base's.
    pub growth: f64,
    /// The changed methods that it watches.
    pub watches: Vec<String>,
    pub suspects: Vec<Evidence>,
    pub reproduce: String,
}

/// A test that runs on one side only.
#[derive(Serialize, Deserialize)]
pub struct Bystander {
    pub row: Row,
    /// A test that merely fails is the test run's business, unless that leaves one of these methods unwatched.
    pub only_if_unwatched: Option<Vec<String>>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    /// By place.
    duels: BTreeMap<usize, Fought>,
    seconds: f64,
}

#[derive(Serialize, Deserialize)]
struct Fought {
    row: Row,
    spared: bool,
    unmeasured: bool,
    resolution: Option<f64>,
}

/// The names of an entry's launches, the base's first.
pub fn launches(place: usize) -> [String; 2] {
    ["base", "head"].map(|side| format!("{side} {place}"))
}

impl Work for Lineup {
    const COMMAND: &'static str = "check";

    type Findings = Findings;

    /// A duel stays with those that it may start or spare.
    fn units(&self) -> Vec<Unit> {
        let mut units = BTreeMap::<_, Unit>::new();
        for (place, entry) in self.entries.iter().enumerate() {
            let leader = entry.waits_for.unwrap_or(place);
            let unit = units.entry(self.entries[leader].about.as_ref().ok_or(leader)).or_default();
            unit.places.push(place);
            if entry.waits_for.is_none() {
                unit.seconds += LOOKS[0] as f64 * entry.sides.expected_seconds(FIRST_WARM_UP);
            }
        }
        units.into_values().collect()
    }

    fn measure(&self, workspace: &Workspace, stage: &Stage, places: &[usize]) -> Result<Findings> {
        // False alarms are held down over the picks of all shards.
        let series = Series::new(self.verdicts.threshold(), self.picks().count());
        let duel = |place: &usize| {
            let [base, head] = launches(*place);
            Ok(Duel::new(*place, &self.entries[*place], [stage.launch(&base)?, stage.launch(&head)?], series.clone()))
        };
        let mut duels = places.iter().map(duel).collect::<Result<Vec<_>>>()?;
        let seconds = duel::fight(workspace, &mut duels, &self.check)?;
        let fought = |duel: &Duel| Fought {
            row: duel.row(),
            spared: duel.spared,
            unmeasured: duel.is_unmeasured(),
            resolution: duel.series.resolution(),
        };
        Ok(Findings { duels: duels.iter().map(|duel| (duel.place, fought(duel))).collect(), seconds })
    }
}

impl Lineup {
    fn picks(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.entries.iter().enumerate().filter(|(_, entry)| entry.waits_for.is_none())
    }

    /// If these are not the findings of all shards, the others' picks are taken to watch what they call.
    pub fn report(&self, parts: Vec<Findings>, is_whole: bool) -> Report {
        let measuring = parts.iter().map(|part| part.seconds).sum();
        let mut found: BTreeMap<_, _> = parts.into_iter().flat_map(|part| part.duels).collect();
        let elsewhere: Vec<_> = self.picks().filter(|(place, _)| !is_whole && !found.contains_key(place)).collect();
        let mut duels: Vec<_> =
            self.entries.iter().enumerate().filter_map(|(place, entry)| Some((entry, found.remove(&place)?))).collect();
        let regressed = duels.iter().filter(|(_, duel)| duel.row.verdict == Verdict::Regressed);
        let slower: Vec<_> = regressed.map(|(entry, _)| entry.pick.clone()).collect();
        // A bundle's members are timed only to name the slower ones.
        duels.retain(|(entry, _)| entry.waits_for.is_none() || slower.contains(&entry.pick));
        let spared = duels.extract_if(.., |(_, duel)| duel.spared).map(|(_, duel)| duel.row.label()).collect();

        let compared = duels.iter().filter(|(_, duel)| duel.row.verdict != Verdict::New).map(|(entry, _)| *entry);
        let members = compared.chain(elsewhere.into_iter().map(|(_, entry)| entry)).flat_map(|entry| &entry.pick);
        let watched: BTreeSet<_> = members.flat_map(|member| &self.members[member].watches).collect();
        let mut since = self.since.clone();
        since.unwatched.retain(|method| !watched.contains(method));
        let matters = |one: &&Bystander| {
            let methods = one.only_if_unwatched.as_ref();
            is_whole && methods.is_none_or(|methods| methods.iter().any(|method| since.unwatched.contains(method)))
        };
        let rows = duels.iter().map(|(entry, duel)| self.explain(duel.row.clone(), &entry.pick, &slower));
        let rows = rows.chain(self.bystanders.iter().filter(matters).map(|one| one.row.clone())).collect();
        let resolutions: Vec<_> = duels.iter().filter_map(|(_, duel)| duel.resolution).collect();
        let mut report = Report {
            comparison: Comparison::new(Rule::Forks, self.verdicts.threshold(), rows, Vec::new()),
            since,
            unmeasured: duels.iter().filter(|(_, duel)| duel.unmeasured).map(|(_, duel)| duel.row.label()).collect(),
            spared,
            resolution: (!resolutions.is_empty()).then(|| Data::new(resolutions).median()),
            seconds: Seconds { measuring, ..self.seconds },
        };
        report.comparison.warnings = warnings(&report, is_whole);
        report
    }

    /// With suspects if it has regressed. A bundle's are those of its likeliest test, which comes first.
    fn explain(&self, mut row: Row, pick: &[usize], slower: &[Pick]) -> Row {
        if row.verdict != Verdict::Regressed {
            return row;
        }
        let sign = |member: usize| (slower.contains(&vec![member]), self.members[&member].growth);
        let likeliest = pick.iter().fold(pick[0], |best, next| if sign(*next) > sign(best) { *next } else { best });
        let Member { id, suspects, reproduce, .. } = &self.members[&likeliest];
        row.tests.sort_by_key(|test| test != id);
        row.suspects = suspects.iter().map(|suspect| suspect.method.clone()).collect();
        (row.evidence, row.reproduce) = (suspects.clone(), Some(reproduce.clone()));
        if pick.len() > 1 {
            let note = if sign(likeliest).0 {
                "its first test is slower alone too"
            } else {
                "none of its tests proved slower alone"
            };
            row.note = Some(note.into());
        }
        row
    }
}

fn warnings(report: &Report, is_whole: bool) -> Vec<String> {
    let Comparison { threshold, benchmarks, .. } = &report.comparison;
    let has_changed = !report.since.changed.is_empty() || !report.since.widened.is_empty();
    let mut warnings = Vec::new();
    if is_whole && has_changed && benchmarks.iter().all(|row: &Row| row.verdict == Verdict::New) {
        warnings.push("nothing was measured: no usable test runs the changed code on both sides".to_owned());
    }
    if !report.unmeasured.is_empty() {
        let count = counted(report.unmeasured.len(), "benchmark");
        warnings.push(format!("the budget left {count} unmeasured. Raise --budget to measure more"));
    }
    if report.resolution.is_some_and(|resolution| resolution > 2.0 * threshold) {
        warnings.push("the times were too noisy to show slowdowns near the threshold".to_owned());
    }
    warnings
}
