use crate::harness::{EVERYTHING, Fixture, picked, rejected};
use std::collections::BTreeMap;

#[test]
fn each_unfit_test_is_rejected_with_its_reason_and_the_rest_go_on() {
    let fixture = Fixture::new("unfit");
    let selection = fixture.json(&format!("{EVERYTHING} --exclude-test ThreadsTest"));
    let expected = BTreeMap::from([
        ("p.BrokenFixtureTest#adds", "fails"),
        ("p.FatalFixtureTest#adds", "exits"),
        ("p.MixedTest#aborts", "aborted"),
        ("p.MixedTest#disabled", "disabled"),
        ("p.MixedTest#exits", "exits"),
        ("p.MixedTest#fails", "fails"),
        ("p.MixedTest#failsAfterManyCalls", "benchmark-fails"),
        ("p.MixedTest#halts", "exits"),
        ("p.MixedTest#hangs", "hangs"),
        ("p.MixedTest#isSlow", "too-slow"),
        ("p.MixedTest#passesOnce", "passes-once"),
        ("p.MixedTest#reachesNothing", "no-production-code"),
        ("p.MixedTest#rows(int)[2]", "exits"),
        ("p.MixedTest#rows(int)[4]", "over-cap"),
        ("p.MixedTest#runsOutOfMemory", "fails"),
        ("p.MixedTest#sleeps", "noisy"),
        ("p.MixedTest#waits", "noisy"),
    ]);
    assert_eq!(rejected(&selection), expected);
    let good = [
        "p.MixedTest#aGoodOneBefore",
        "p.MixedTest#rows(int)[1]",
        "p.MixedTest#rows(int)[3]",
        "p.MixedTest#zGoodOneAfter",
    ];
    assert_eq!(picked(&selection), good.into());

    assert_eq!(
        picked(&fixture.json("select --test '#sleeps' --exclude-test ThreadsTest --allow-noisy")),
        ["p.MixedTest#sleeps"].into()
    );
    fixture.run("select --test MixedTest#fails").refuses(3, "1 fails, such as p.MixedTest#fails", "Fix those");
    assert!(!fixture.root.join(".jmhmin/include.txt").exists());
}

#[test]
fn calls_count_for_the_test_whose_thread_makes_them() {
    let fixture = Fixture::new("unfit");
    let selection = fixture.json("select --count 1 --strategy coverage --test ThreadsTest");
    assert_eq!(
        rejected(&selection),
        BTreeMap::from([("p.ThreadsTest#aLeaksAThread", "noisy"), ("p.ThreadsTest#cStartsAPool", "noisy"),])
    );
    // By javap: add has 4 instructions. sum has 4 before its loop, 3 in the condition, 6 in the body and 2 after.
    let sum_of = |n: u64| {
        BTreeMap::from([("p.Calc#add(II)I".to_owned(), (n, 4 * n)), ("p.Calc#sum(I)I".to_owned(), (1, 9 + 9 * n))])
    };
    for (test, n) in [("bRunsBesideTheLeak", 10), ("cStartsAPool", 4), ("dHasATimeOutThread", 3)] {
        assert_eq!(fixture.counts(".jmhmin", &format!("p.ThreadsTest#{test}")), sum_of(n), "{test}");
    }
}

#[test]
fn a_method_too_large_for_its_probes_is_still_counted() {
    let fixture = Fixture::new("small");
    let branches = "if (a > 7) { a = -a; }".repeat(4500);
    fixture.edit("src/main/java/p/Calc.java", "return -a;", &format!("{branches} return -a;"));
    fixture.run("select --strategy coverage --test CalcTest").ok().never_says("warning");
    assert_eq!(fixture.counts(".jmhmin", "p.CalcTest#negates")["p.Calc#negate(I)I"].0, 1);
}
