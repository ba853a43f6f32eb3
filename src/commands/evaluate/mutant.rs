//! Lists the sites where mutants can go, and draws mutants from them with a seed.

use crate::domain::ids::MethodId;
use crate::jvm::classes::{self, ClassIndex, SymbolNumber, class_file};
use crate::jvm::project::Project;
use crate::pipeline::metrics::ProjectMetrics;
use crate::pipeline::test_filter::TestFilter;
use crate::settings::{Design, EvaluateSettings, MetricSettings, MutantSize, Sites, Weight};
use crate::system::{errors, files};
use anyhow::Result;
use cafebabe::attributes::CodeData;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

const MUTANTS: usize = 200;

/// A batch slows one in this many sites.
const BATCH_PART: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct Site {
    /// The method's number is known only on the machine that draws the site.
    #[serde(skip)]
    pub number: SymbolNumber,
    pub method: MethodId,
    /// This is the site's index among the method's instructions.
    pub instruction: u32,
    pub file: Option<String>,
    pub line: Option<u16>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Mutant {
    #[serde(flatten)]
    pub site: Site,
    pub slowdown: MutantSize,
    /// Rounds count from 1.
    pub round: usize,
}

#[derive(Serialize, Deserialize)]
pub struct DrawnMutants {
    /// There were this many sites to draw from.
    pub sites: usize,
    pub mutants: Vec<Mutant>,
    /// Each range holds the mutants that go in together. In the design `single` that is one mutant.
    #[serde(rename = "trials")]
    pub batches: Vec<std::ops::Range<usize>>,
}

/// Gives every site with its weight, which is above 0.
pub fn sites(
    project: &Project,
    class_index: &ClassIndex,
    test_filter: &TestFilter,
    settings: &EvaluateSettings,
) -> Result<Vec<(Site, f64)>> {
    let analysis = settings
        .weight
        .map(|_| ProjectMetrics::measure(project, class_index, test_filter, &MetricSettings::default()))
        .transpose()?;
    let weight = |method: &str| {
        let Some((analysis, weight)) = analysis.as_ref().zip(settings.weight) else { return 1 };
        let metrics = analysis.sum([method].into_iter());
        match weight {
            Weight::Loc => metrics.loc,
            Weight::Loops => metrics.loops,
            Weight::Cyclomatic => metrics.cyclomatic,
        }
    };
    let methods = classes::read_code(project, class_index, |number, code, file| {
        let (method, opcodes) = (class_index.name(number), class_file::opcodes(code));
        let weight =
            Some(weight(method) as f64).filter(|weight| test_filter.in_scope[number as usize] && *weight > 0.0)?;
        let site = |index: usize| {
            let line = class_file::line(code, opcodes.get(index)?.0);
            Some((
                Site { number, method: method.into(), instruction: index as u32, file: file.map(String::from), line },
                weight,
            ))
        };
        let indices = if settings.sites == Some(Sites::Block) { blocks(code) } else { vec![0] };
        Some(indices.into_iter().filter_map(site).collect::<Vec<_>>())
    })?;
    let sites: Vec<_> = methods.into_iter().flat_map(|(_, sites)| sites).collect();
    match settings.weight {
        _ if !sites.is_empty() => Ok(sites),
        Some(_) => Err(errors::wrong_input("that --weight is 0 for every method", "Choose another, or leave it out.")),
        None => Err(errors::failed(
            "there is no production method to slow down",
            "Check the class folders with `jmhmin project`.",
        )),
    }
}

/// Gives the index of the first instruction, and of each that starts a line where control flow forks or joins.
fn blocks(code: &CodeData) -> Vec<usize> {
    let opcodes = class_file::opcodes(code);
    let jumps = opcodes.iter().flat_map(|(offset, opcode)| {
        class_file::jump_targets(opcode).into_iter().map(|jump| offset.saturating_add_signed(jump as isize))
    });
    let targets: HashSet<_> =
        jumps.chain(code.exception_table.iter().map(|handler| handler.handler_pc.into())).collect();
    let starts = |index: &usize| {
        let ((before, previous), (offset, _)) = (&opcodes[index - 1], &opcodes[*index]);
        let line = class_file::line(code, *offset);
        (targets.contains(offset) || class_file::jump(previous).is_some())
            && (line.is_none() || line != class_file::line(code, *before))
    };
    [0].into_iter().chain((1..opcodes.len()).filter(starts)).collect()
}

/// Draws the mutants. A site's chance follows from the seed and its own name, so a larger draw, or one after an edit,
/// has mostly the same sites.
pub fn draw(sites: &[(Site, f64)], sizes: &[MutantSize], settings: &EvaluateSettings) -> DrawnMutants {
    let wanted = settings.mutants.map(|count| count.get() as usize);
    let design = settings.design.unwrap_or_default();
    let (rounds, count) = match design {
        // Where there are few sites, each comes again with the other sizes.
        Design::Single => (1, wanted.unwrap_or(MUTANTS).min(sites.len() * sizes.len())),
        Design::Batch => {
            (settings.rounds(), wanted.unwrap_or((sites.len() + BATCH_PART / 2) / BATCH_PART).clamp(1, sites.len()))
        }
    };
    let mut mutants = Vec::new();
    for round in 1..=rounds {
        // Weighted sampling without replacement (Efraimidis and Spirakis, 2006).
        let random_key = |(site, weight): &(Site, f64)| {
            let bits = files::checksum((settings.seed.unwrap_or(0), round as u64, &site.method, site.instruction));
            -(bits as f64 / u64::MAX as f64).ln() / weight
        };
        let mut order: Vec<_> = sites.iter().map(|site| (random_key(site), &site.0)).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mutant = |index: usize, slowdown| Mutant { site: order[index].1.clone(), slowdown, round };
        match design {
            Design::Single => {
                let in_turn =
                    |drawn: usize| (drawn % sites.len(), (drawn % sites.len() + drawn / sites.len()) % sizes.len());
                mutants.extend((0..count).map(in_turn).map(|(index, size)| mutant(index, sizes[size])));
            }
            // In a batch of several sizes, the large mutants would get the small ones killed.
            Design::Batch => sizes.iter().for_each(|size| mutants.extend((0..count).map(|index| mutant(index, *size)))),
        }
    }
    let together = if design == Design::Batch { count } else { 1 };
    let batches = (0..mutants.len()).step_by(together).map(|first| first..first + together).collect();
    DrawnMutants { sites: sites.len(), mutants, batches }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn drawn(weights: &[f64], settings: &str) -> DrawnMutants {
        let site = |number| Site {
            number,
            method: MethodId::new("p.C", &format!("m{number}"), &"()V"),
            instruction: 0,
            file: None,
            line: None,
        };
        let sites: Vec<_> = (0..).map(site).zip(weights.iter().copied()).collect();
        let settings: EvaluateSettings = toml::from_str(settings).unwrap();
        draw(&sites, &settings.mutant_sizes().unwrap(), &settings)
    }

    fn pairs(draw: &DrawnMutants) -> Vec<(SymbolNumber, String)> {
        draw.mutants.iter().map(|mutant| (mutant.site.number, mutant.slowdown.to_string())).collect()
    }

    #[test]
    fn mutants_are_distinct_and_a_larger_draw_starts_with_the_smaller() {
        for sites in [3, 4, 8] {
            let all = pairs(&drawn(&vec![1.0; sites], ""));
            assert_eq!((all.len(), BTreeSet::from_iter(&all).len()), (4 * sites, 4 * sites));
            assert_eq!(pairs(&drawn(&vec![1.0; sites], "mutants = 5")), all[..5]);
        }
        assert_ne!(pairs(&drawn(&[1.0; 50], "seed = 1")), pairs(&drawn(&[1.0; 50], "")));
    }

    #[test]
    fn each_round_slows_another_hundredth_with_a_batch_for_each_size() {
        let draw = drawn(&[1.0; 1000], "design = 'batch'\nslowdown = '1us,1ms'");
        assert_eq!(draw.batches, [0..10, 10..20, 20..30, 30..40, 40..50, 50..60]);
        let (sites, sizes): (Vec<_>, Vec<_>) = pairs(&draw).into_iter().unzip();
        assert_eq!(
            (&sites[..10], &sizes[..20]),
            (&sites[10..20], &["1us", "1ms"].map(|size| vec![size.to_owned(); 10]).concat()[..])
        );
        assert!(draw.mutants.iter().map(|mutant| mutant.site.number).collect::<BTreeSet<_>>().len() > 25);
    }

    #[test]
    fn a_site_is_drawn_in_proportion_to_its_weight() {
        let is_heavy = |seed: &u32| pairs(&drawn(&[1.0, 6.0, 1.0], &format!("mutants = 1\nseed = {seed}")))[0].0 == 1;
        let share = (0..1000).filter(is_heavy).count() as f64 / 1000.0;
        assert!((share - 0.75).abs() < 0.04, "{share}");
    }
}
