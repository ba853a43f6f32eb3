//! Checks the spectra and the metrics against worked examples, and the pipeline against brute force.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;

fn stage(text: &str) -> LikenessStage {
    text.parse().unwrap()
}

/// Reads a call tree in the notation `A(B(C), D)`.
fn tree(text: &str) -> CallTree {
    let (mut depth, mut calls) = (0, Vec::new());
    for letter in text.chars() {
        depth = depth + u32::from(letter == '(') - u32::from(letter == ')');
        calls.extend(letter.is_alphabetic().then_some(TreeCall { method: letter.into(), depth, arguments: 0 }));
    }
    CallTree::new(calls, |letter| char::from_u32(letter).unwrap().into())
}

/// Makes a token of each word, in which each letter is a part.
fn words(text: &str, stage: &LikenessStage) -> TestTokens {
    let part = |letter: char| xxhash_rust::xxh3::xxh3_64(letter.to_string().as_bytes());
    TestTokens::from_words(text.split(' ').map(|word| word.chars().map(part).collect::<Vec<_>>()), stage)
}

#[test]
fn spectra_follow_the_worked_example() {
    let tree = tree("A(B(C), D(C), B(D))");
    for (spectrum, dropped, expected) in [
        ("unique:1", "", "A B C D"),
        ("all:1", "", "A B C D C B D"),
        ("tree2:1", "", "A AB BC AD DC AB BD"),
        ("tree3:1", "", "A AB ABC AD ADC AB ABD"),
        ("tree2:1", "B", "A AC AD DC AD"),
    ] {
        let found = TestTokens::from_tree(&tree, &stage(spectrum), true, |name| name != dropped);
        assert_eq!(found.sequence, words(expected, &stage("all:1")).sequence, "{spectrum}");
    }
}

#[test]
fn metrics_follow_the_worked_examples() {
    let (levenshtein, monge_elkan) = (stage("all:0"), stage("all:0:monge-elkan"));
    let similarity = |stage: &LikenessStage, a, b| stage.similarity(&words(a, stage), &words(b, stage)).unwrap();
    assert!((similarity(&levenshtein, "k i t t e n", "k i t c h e n") - 5.0 / 7.0).abs() < 1e-12);
    assert!((similarity(&monge_elkan, "paul johnson", "johson paule") - 29.0 / 35.0).abs() < 1e-12);
    assert_eq!([&monge_elkan, &levenshtein].map(|stage| similarity(stage, "A B", "B A")), [1.0, 0.0]);
    let [less, more] = ["A", "A B"].map(|text| words(text, &monge_elkan));
    assert_eq!([monge_elkan.monge_elkan(&less, &more), monge_elkan.monge_elkan(&more, &less)], [Some(1.0), Some(0.5)]);
    assert_eq!(similarity(&monge_elkan, "A", "A B"), 0.5);
}

#[test]
fn a_stage_is_read_as_people_write_it_or_refused_with_the_reason() {
    for text in ["tree3:0.98", "Tree3: 98 %", "tree3:0,98:levenshtein"] {
        assert_eq!(stage(text).to_string(), "tree3:0.98");
    }
    for (text, reason) in [
        ("unique", "SPECTRUM:THRESHOLD"),
        ("tree0:1", "tree1 to tree100"),
        ("uniq:1", "no spectrum"),
        ("all:98", "from 0 to 1"),
        ("all:nan", "from 0 to 1"),
        ("all:1:jaccard", "no metric"),
    ] {
        assert!(text.parse::<LikenessStage>().unwrap_err().contains(reason), "{text}");
    }
}

#[test]
fn format_1_trees_still_open_whole() {
    let mut expected = tree("A(B(C), D(C), B(D))");
    expected.calls[1].arguments = u32::MAX;
    assert_eq!(CallTree::decode(include_bytes!("../../../tests/formats/1/tree.bin")).unwrap(), expected);
}

struct Trees(Vec<CallTree>);

impl TokenSource for Trees {
    fn tokens(&self, test: usize, stage: &LikenessStage) -> Result<TestTokens> {
        Ok(TestTokens::from_tree(&self.0[test], stage, true, |_| true))
    }

    fn check_progress(&self, _: usize) -> Result<()> {
        Ok(())
    }

    /// Allows so little memory that some tokens are held and others are read again.
    fn memory_limit(&self) -> usize {
        1000
    }
}

impl Trees {
    fn run_pipeline(&self, stages: &[LikenessStage]) -> (Vec<AlikeCluster>, Vec<StageSummary>) {
        find_alike(vec![AlikeCluster::new((0..self.0.len()).collect())], stages, self, || 0.0).unwrap()
    }
}

#[test]
fn a_thousand_equal_tests_are_one_cluster_and_those_without_calls_none() {
    let trees = Trees((0..2000).map(|test| tree(if test < 1000 { "A(B)" } else { "" })).collect());
    let (clusters, summaries) = trees.run_pipeline(&[stage("unique:0"), stage("tree3:0.98")]);
    assert_eq!((clusters.len(), clusters[0].equal_sets.len(), summaries[1].pairs_out), (1, 1, 499_500));
    assert_eq!(clusters[0].choose_representative(|test| usize::from(test == 7)).0, 7);
}

#[test]
fn the_test_to_keep_is_alike_to_the_most() {
    let trees = Trees(["ABCD", "ABCE", "ABFE", "AGFE", "ABCD"].map(tree).into());
    let (clusters, _) = trees.run_pipeline(&[stage("all:0.75")]);
    assert_eq!(
        clusters[0].choose_representative(|_| 0),
        (1, vec![(0, Some(0.75)), (2, Some(0.75)), (4, Some(0.75)), (3, None)])
    );
}

/// Works the similarity out straight from the definitions.
fn plain_similarity(a: &CallTree, b: &CallTree, stage: &LikenessStage) -> Option<f64> {
    let spectrum = |tree: &CallTree| {
        let (mut all, mut callers) = (Vec::new(), Vec::new());
        for call in &tree.calls {
            callers.truncate(call.depth as usize);
            callers.push(tree.name(call).to_owned());
            let length = if let Spectrum::Tree(length) = stage.spectrum { length } else { 1 };
            let mut word = callers[callers.len().saturating_sub(length)..].to_vec();
            word.extend((call.arguments != 0).then(|| format!("({})", call.arguments)));
            if stage.spectrum != Spectrum::Unique || !all.contains(&word) {
                all.push(word);
            }
        }
        all
    };
    fn by_edits<T: PartialEq>(a: &Vec<T>, b: &Vec<T>) -> f64 {
        1.0 - strsim::generic_levenshtein::<Vec<T>, Vec<T>, _, _>(a, b) as f64 / a.len().max(b.len()) as f64
    }
    let mean_best = |own: &[Vec<String>], other: &[Vec<String>]| {
        let best = |word| other.iter().map(|other| by_edits(word, other)).fold(0.0, f64::max);
        own.iter().map(best).sum::<f64>() / own.len() as f64
    };
    let (a, b) = (spectrum(a), spectrum(b));
    let similarity = match stage.metric {
        _ if a.is_empty() || b.is_empty() => return None,
        Metric::Levenshtein => by_edits(&a, &b),
        Metric::MongeElkan => mean_best(&a, &b).min(mean_best(&b, &a)),
    };
    Some(similarity).filter(|similarity| *similarity >= stage.threshold - 1e-12)
}

/// Makes suites of a few families, each of which has edited copies of one tree.
fn suites(longest: usize, edits: usize, families: usize) -> impl Strategy<Value = Trees> {
    let call =
        || (0..12u32, 0..4u32, 0..3u32).prop_map(|(method, depth, arguments)| TreeCall { method, depth, arguments });
    let copy = prop::collection::vec((any::<prop::sample::Index>(), 0..3, call()), 0..edits);
    let family = (prop::collection::vec(call(), 0..longest), prop::collection::vec(copy, 1..5));
    prop::collection::vec(family, 1..=families).prop_map(|families| {
        let mut trees = Vec::new();
        for (original, copies) in families {
            for edits in copies {
                let mut calls = original.clone();
                for (index, edit, call) in edits {
                    let index = index.index(calls.len() + 1);
                    let end = (index + usize::from(edit > 0)).min(calls.len());
                    calls.splice(index..end, (edit < 2).then_some(call));
                }
                let mut deepest = 0;
                for call in &mut calls {
                    call.depth = call.depth.min(deepest);
                    deepest = call.depth + 1;
                }
                trees.push(CallTree::new(calls, |method| format!("m{method}")));
            }
        }
        Trees(trees)
    })
}

impl std::fmt::Debug for Trees {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

fn stages(metrics: &'static str) -> impl Strategy<Value = Vec<LikenessStage>> {
    let text = ("(unique|all|tree2|tree3):(0|30|60|75|80|90|95|98|100)%:", metrics);
    prop::collection::vec(text.prop_map(|(start, metric)| stage(&(start + &metric))), 1..4)
}

fn equals_brute_force(trees: &Trees, stages: &[LikenessStage]) {
    let (clusters, summaries) = trees.run_pipeline(stages);
    let mut expected: Vec<_> = (0..trees.0.len()).flat_map(|b| (0..b).map(move |a| (a, b, 1.0))).collect();
    for (stage, summary) in stages.iter().zip(summaries) {
        assert_eq!(summary.pairs_in, expected.len() as u64);
        let judge = |(a, b, _): (usize, usize, f64)| Some((a, b, plain_similarity(&trees.0[a], &trees.0[b], stage)?));
        expected = expected.into_iter().filter_map(judge).collect();
        assert_eq!(summary.pairs_out, expected.len() as u64, "{stage}");
    }
    let mut found: Vec<_> = clusters.iter().flat_map(AlikeCluster::pairs).collect();
    found.sort_by_key(|pair| (pair.b, pair.a));
    assert_eq!(found.len(), expected.len());
    for (pair, (a, b, similarity)) in found.iter().zip(expected) {
        assert!((pair.a, pair.b) == (a, b) && (pair.similarity - similarity).abs() < 1e-9, "{pair:?}");
    }
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn any_pipeline_finds_what_brute_force_does(trees in suites(24, 4, 4), stages in stages("levenshtein|monge-elkan")) {
        equals_brute_force(&trees, &stages);
    }

    #[test]
    fn subsumers_are_those_of_brute_force(sets in prop::collection::vec(prop::collection::btree_set(0..7u32, 0..6), 0..20)) {
        let lists: Vec<Vec<u32>> = sets.iter().map(|set| set.iter().copied().collect()).collect();
        let found = find_subsumers(&lists.iter().map(Vec::as_slice).collect::<Vec<_>>(), 7);
        for (index, set) in sets.iter().enumerate() {
            let beats = |(other, more): (usize, &BTreeSet<u32>)| more.is_superset(set) && (more != set || other < index);
            prop_assert_eq!(found[index].is_some(), !set.is_empty() && sets.iter().enumerate().any(beats));
            prop_assert!(found[index].is_none_or(|other| beats((other, &sets[other])) && found[other].is_none()));
        }
    }
}

proptest! {
    #![proptest_config(config(60))]

    /// These traces are long enough for each of the banded and blocked algorithms.
    #[test]
    fn long_traces_agree_with_brute_force_too(trees in suites(500, 60, 1), stages in stages("levenshtein")) {
        equals_brute_force(&trees, &stages);
    }
}
