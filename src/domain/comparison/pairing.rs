//! Finds which result before a change belongs to which result after it.

use crate::domain::benchmark::name_with_params;
use crate::domain::measurement::{Measurement, Params, is_short_name_for};
use std::collections::{BTreeSet, HashMap};

/// Identifies a benchmark by its name, its mode and its parameters.
type BenchmarkKey = (String, String, Params);

/// Holds one benchmark's results before and after a change. At least one of the two is there.
pub struct MeasurementPair {
    pub before: Option<Measurement>,
    pub after: Option<Measurement>,
}

impl MeasurementPair {
    pub fn both(&self) -> Option<(&Measurement, &Measurement)> {
        self.before.as_ref().zip(self.after.as_ref())
    }
}

/// Gives the pairs in the first file's order, followed by the benchmarks that only the second file has.
pub fn pair_up(
    mut before: Vec<Measurement>,
    mut after: Vec<Measurement>,
    warnings: &mut Vec<String>,
) -> Vec<MeasurementPair> {
    expand_short_names(&mut before, &after);
    expand_short_names(&mut after, &before);
    restore_case_of_parameters(&mut before, &after);
    restore_case_of_parameters(&mut after, &before);
    tell_thread_counts_apart(&mut before, &mut after);
    let (before, after) = (merge_repeats(before, warnings), merge_repeats(after, warnings));
    let indexes: HashMap<_, usize> = before.iter().map(key).zip(0..).collect();
    let mut pairs: Vec<_> = before.into_iter().map(|one| MeasurementPair { before: Some(one), after: None }).collect();
    for one in after {
        match indexes.get(&key(&one)) {
            Some(index) => pairs[*index].after = Some(one),
            None => pairs.push(MeasurementPair { before: None, after: Some(one) }),
        }
    }
    for (before, after) in pairs.iter().filter_map(MeasurementPair::both) {
        if let Some((old, new)) = before.threads.zip(after.threads).filter(|(old, new)| old != new) {
            warnings.push(format!(
                "{} ran with {old} and then {new} threads",
                name_with_params(&before.name, &before.params)
            ));
        }
    }
    pairs
}

fn key(one: &Measurement) -> BenchmarkKey {
    (one.name.clone(), one.mode.clone(), one.params.clone())
}

/// Replaces each short name from a text table by the other file's full name, if only one fits.
fn expand_short_names(side: &mut [Measurement], other: &[Measurement]) {
    fn class_and_method(name: &str) -> &str {
        name.rmatch_indices('.').nth(1).map_or(name, |(dot, _)| &name[dot + 1..])
    }
    let mut by_class_and_method: HashMap<&str, BTreeSet<&str>> = HashMap::new();
    for one in other {
        by_class_and_method.entry(class_and_method(&one.name)).or_default().insert(&one.name);
    }
    for one in side {
        let alike = by_class_and_method.get(class_and_method(&one.name)).into_iter().flatten();
        if let [full] = alike.filter(|full| is_short_name_for(&one.name, full)).collect::<Vec<_>>()[..] {
            one.name = full.to_string();
        }
    }
}

/// Gives each parameter that a header spells in capitals the spelling that the other file has for it.
fn restore_case_of_parameters(side: &mut [Measurement], other: &[Measurement]) {
    let names = other.iter().flat_map(|one| one.params.keys().map(|name| (one.name.as_str(), name)));
    let names: BTreeSet<_> = names.collect();
    let by_capitals: HashMap<_, _> =
        names.iter().map(|(benchmark, name)| ((*benchmark, name.to_uppercase()), *name)).collect();
    for one in side {
        for name in
            Vec::from_iter(one.params.keys().filter(|name| !names.contains(&(one.name.as_str(), *name))).cloned())
        {
            let spelled = by_capitals.get(&(one.name.as_str(), name.clone())).map(|spelled| spelled.to_string());
            if let Some(spelled) = spelled.filter(|spelled| !one.params.contains_key(spelled)) {
                let value = one.params.remove(&name).unwrap_or_default();
                one.params.insert(spelled, value);
            }
        }
    }
}

/// Makes the number of threads a parameter of each benchmark that one file has with several numbers of threads.
fn tell_thread_counts_apart(before: &mut [Measurement], after: &mut [Measurement]) {
    let mut several = BTreeSet::new();
    for side in [&*before, &*after] {
        let mut counts = HashMap::new();
        several
            .extend(side.iter().filter(|one| *counts.entry(key(one)).or_insert(one.threads) != one.threads).map(key));
    }
    for one in before.iter_mut().chain(after) {
        if let Some(threads) = one.threads.filter(|_| several.contains(&key(one))) {
            one.params.insert("(threads)".into(), threads.to_string());
        }
    }
}

/// Merges the results of a benchmark that a file holds more than once, as joined files do. Each repeat counts as
/// further forks.
fn merge_repeats(side: Vec<Measurement>, warnings: &mut Vec<String>) -> Vec<Measurement> {
    let (mut merged, mut indexes) = (Vec::<Measurement>::new(), HashMap::new());
    for one in side {
        let index = *indexes.entry(key(&one)).or_insert(merged.len());
        let Some(first) = merged.get_mut(index) else {
            merged.push(one);
            continue;
        };
        add_as_forks(first, &one);
        let warning = format!(
            "a file holds {} more than once, so those runs count as forks of one",
            name_with_params(&one.name, &one.params)
        );
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    merged
}

fn add_as_forks(first: &mut Measurement, repeat: &Measurement) {
    let as_forks = |one: &Measurement| match one.nanos {
        Some(nanos) if one.forks.is_empty() => vec![vec![nanos]],
        _ => one.forks.clone(),
    };
    let (own, more) = (as_forks(first), as_forks(repeat));
    let share = more.len() as f64 / (own.len() + more.len()).max(1) as f64;
    first.nanos = first.nanos.zip(repeat.nanos).map(|(a, b)| a + share * (b - a)).or(first.nanos).or(repeat.nanos);
    first.forks = [own, more].concat();
    let members = first.members.iter_mut().zip(&repeat.members);
    members.filter(|(first, repeat)| first.name == repeat.name).for_each(|(first, repeat)| add_as_forks(first, repeat));
}
