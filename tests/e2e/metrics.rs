//! Tests `metrics`, and the strategies that rank by it.

use crate::harness::{Fixture, by_id, list, other_jdk, picked, rejected, text};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const NEWER_JAVA: &str = include_str!("../fixtures/metrics/Newer.java.txt");

fn loc_loops_cyclomatic(row: &Value) -> [u64; 3] {
    ["loc", "loops", "cyclomatic"].map(|metric| row[metric].as_u64().unwrap())
}

/// Gives each row's figures, by its id without the package.
fn figures(rows: &Value) -> BTreeMap<&str, [u64; 3]> {
    by_id(rows).into_iter().map(|(id, row)| (id.trim_start_matches("p."), loc_loops_cyclomatic(row))).collect()
}

#[test]
fn sums_follow_the_worked_examples_and_run_no_test() {
    let fixture = Fixture::new("metrics");
    let report = fixture.run("metrics --format json").never_says("Tracing").never_says("warning").json();
    assert_eq!(figures(&report["methods"])["Examples#decides(II)I"], [9, 0, 4]);
    let expected = BTreeMap::from([
        ("ExamplesTest#lines", [7, 0, 2]),
        ("ExamplesTest#loops", [12, 3, 5]),
        ("ExamplesTest#decisions(int)", [15, 0, 6]),
        ("ExamplesTest#recursion", [6, 0, 2]),
        ("ExamplesTest#lambda", [7, 0, 3]),
        ("ExamplesTest#oldLambda", [0, 0, 0]),
        ("ExamplesTest#virtual", [3, 0, 1]),
        ("ExamplesTest#inherited", [4, 0, 1]),
        ("ExamplesTest#fails", [22, 0, 8]),
    ]);
    assert_eq!(figures(&report["tests"]), expected);
    assert_eq!(by_id(&report["tests"])["p.ExamplesTest#loops"]["combined"], 12.0 / 22.0 + 1.0 + 5.0 / 8.0);

    let report = fixture.json("metrics --overrides --executed --weights 0,2,0 --sort combined");
    assert_eq!(figures(&report["tests"])["ExamplesTest#virtual"], [7, 0, 2]);
    assert_eq!(
        (text(&report["tests"][0]["id"]), &report["tests"][0]["combined"]),
        ("p.ExamplesTest#loops", &json!(2.0))
    );
    let executed = |test: &str| by_id(&report["tests"])[&*format!("p.ExamplesTest#{test}")]["executed"].clone();
    assert_eq!(
        ["loops", "virtual", "oldLambda"].map(|test| loc_loops_cyclomatic(&executed(test))),
        [[7, 2, 3], [4, 0, 1], [7, 0, 3]]
    );
    assert_eq!(executed("fails"), Value::Null);

    let table = fixture.run("metrics --only tests --sort loc").ok().stdout;
    assert_eq!(table.lines().nth(1), Some(" 22      0           8     2.000  p.ExamplesTest#fails"));
    let csv = fixture.run("metrics --format csv").ok().stdout;
    assert!(
        csv.starts_with(
            "kind,id,module,loc,loops,cyclomatic,combined\nmethod,p.Examples#decides(II)I,metrics,9,0,4,\n"
        )
    );
    fixture.run("metrics --sort size").refuses(2, "no column `size`", "id, loc, loops");
    fixture.run("metrics --weights 1,1").exits(2).says("write them as 2,1,0.5");
}

#[test]
fn executed_sums_rank_with_and_without_overlap() {
    let fixture = Fixture::new("small");
    let tests = "@Test void all() { Calc.sum(2); Calc.negate(1); }
        @Test void never() { if (Calc.negate(1) > 0) { Calc.sum(2); p.text.Words.shout(\"a\"); p.text.Words.twice(\"a\"); } } @Test";
    fixture.edit("src/test/java/p/CalcTest.java", "@Test", tests);
    let picks = |strategy: &str| {
        let selection = fixture.json(&format!("select --count 2 --strategy {strategy}"));
        Vec::from_iter(list(&selection["benchmarks"]).iter().map(|pick| text(&pick["tests"][0]).to_owned()))
    };
    assert_eq!(picks("loc")[0], "p.CalcTest#never");
    assert_eq!(picks("executed-loc"), ["p.CalcTest#all", "p.CalcTest#sums"]);
    let added = picks("added-combined");
    assert!(added[0] == "p.CalcTest#all" && added[1].starts_with("p.text.WordsTest"), "{added:?}");
}

#[test]
#[ignore = "slow"]
fn static_strategies_run_only_their_picks() {
    let fixture = Fixture::new("metrics");
    let outcome = fixture.run("select --strategy loc --count 2 --format json").says("only the top 4 tests ran");
    let selection = outcome.says("Tracing 2 top-ranked tests").says("Tracing 1 top-ranked test").json();
    assert_eq!(picked(&selection), ["p.ExamplesTest#decisions(int)[1]", "p.ExamplesTest#loops"].into());
    assert_eq!(rejected(&selection), [("p.ExamplesTest#fails", "fails")].into());
    assert_eq!((&selection["partial"], &selection["predicted"]["random_detection"]), (&json!(true), &Value::Null));

    fixture.run("select --strategy loc --count 2 --retrace").ok().says("Trying 1 benchmark");

    let first = |flags: &str| text(&fixture.json(&format!("select {flags}"))["benchmarks"][0]["tests"][0]).to_owned();
    assert_eq!(first("--strategy loops --budget 20s --keep kept.json"), "p.ExamplesTest#loops");
    assert_eq!(first("--strategy cyclomatic --count 1 --keep kept.json"), "p.ExamplesTest#loops");
    assert_eq!(
        first("--strategy combined --weights 1,0,1 --count 1 --test '#decisions(int)[2]'"),
        "p.ExamplesTest#decisions(int)[2]"
    );
    let whole = fixture.json("select --strategy combined --count 1 --features");
    assert_eq!((picked(&whole), &whole["partial"]), (["p.ExamplesTest#loops"].into(), &json!(false)));
    assert!(fixture.read(".jmhmin/features.csv").contains("p.ExamplesTest#recursion"));

    // The curve goes on past the picks in the order of the ranking, as a larger suite would.
    let watched: Value = serde_json::from_str(&fixture.read(".jmhmin/watched.json")).unwrap();
    let larger = fixture.json("select --strategy combined --count 3 --features");
    assert_eq!(watched["curve"][2]["covered"], larger["methods"]["covered"]);
}

#[test]
fn the_tests_found_without_a_jvm_are_those_that_the_engines_find() {
    for name in ["jupiter", "vintage"] {
        let fixture = Fixture::new(name);
        let (features, metrics) = (fixture.json("features"), fixture.json("metrics"));
        let traced = list(&features["tests"]).iter().chain(list(&features["not_run"])).map(|test| text(&test["id"]));
        let methods = traced.map(|id| id.strip_suffix(']').map_or(id, |id| id.rsplit_once('[').unwrap().0));
        assert_eq!(by_id(&metrics["tests"]).into_keys().collect::<BTreeSet<_>>(), methods.collect());
    }
}

#[test]
fn sources_alone_are_enough_in_the_builds_encoding_and_with_one_that_is_broken() {
    let fixture = Fixture::new("vintage");
    fixture.edit("pom.xml", "UTF-8", "Cp1252");
    fixture.write(
        "src/main/java/p/Caf.java",
        b"package p;\r\nclass Caf\xe9 {\r\nvoid pr\xeat(int[] a, String... b) {\r\n}\r\n}",
    );
    fixture
        .write("src/main/java/p/Broken.java", "package p;\nclass Broken {\nvoid broken() { if }\nvoid whole() {}\n}");
    fixture.write("target/generated-sources/parser/p/Made.java", "package p; class Made { Made() { for (;;); } }");
    let outcome = fixture.run("metrics --no-build --format json").says("src/main/java/p/Broken.java:3 does not parse");
    let report = outcome.says("no tests are listed").never_says("Compiling").json();
    let methods = figures(&report["methods"]);
    assert_eq!(methods["Café#prêt(int[], String...)"], [2, 0, 1]);
    assert_eq!((methods["Made#<init>()"], methods["Broken#whole()"]), ([1, 1, 2], [1, 0, 1]));
    fixture.run("metrics").refuses(3, "Broken.java", "With --no-build");
    fixture.edit("pom.xml", "Cp1252", "IBM037");
    fixture.run("metrics --no-build").refuses(2, "IBM037", "standard name");
}

#[test]
fn each_compiled_method_gets_its_own_source_even_on_one_line_and_without_line_numbers() {
    let fixture = Fixture::new("metrics");
    let ifs = |count| "if (on) on = false; ".repeat(count);
    let source = format!(
        "package p; public class Line<T extends Number> {{ static boolean on; void m(int a) {{ {} }} void m(T a) {{ {} }} \
         void m(java.util.List<int[]>... a) {{ {} }} class In {{ In(Line<T> a) {{ {} }} In() {{ {} }} }} \
         enum E {{ A(1); E(int a) {{ {} }} static E valueOf(int a) {{ return A; }} }} \
         Object a = new Object() {{ void é() {{ {} }} }}, b = new Object() {{ void é() {{ {} }} }}; }}",
        ifs(1),
        ifs(2),
        ifs(3),
        ifs(4),
        ifs(5),
        ifs(6),
        ifs(7),
        ifs(8)
    );
    fixture.write("src/main/java/p/Line.java", source);
    let expected = BTreeMap::from([
        ("Line#m(I)V", 2),
        ("Line#m(Ljava/lang/Number;)V", 3),
        ("Line#m([Ljava/util/List;)V", 4),
        ("Line$In#<init>(Lp/Line;Lp/Line;)V", 5),
        ("Line$In#<init>(Lp/Line;)V", 6),
        ("Line$E#<init>(Ljava/lang/String;II)V", 7),
        ("Line$E#valueOf(I)Lp/Line$E;", 1),
        ("Line$1#é()V", 8),
        ("Line$2#é()V", 9),
    ]);
    for more in ["", "compiler-args = ['-g:none']"] {
        fixture.write("jmhmin.toml", fixture.read("jmhmin.toml") + more);
        let report = fixture.json("metrics --only methods");
        let own = figures(&report["methods"]).into_iter().filter(|(id, _)| id.starts_with("Line"));
        assert_eq!(own.map(|(id, [.., cyclomatic])| (id, cyclomatic)).collect::<BTreeMap<_, _>>(), expected);
    }
}

fn newer_java(fixture: Fixture, flags: &str) -> Vec<[u64; 3]> {
    fixture.write("src/main/java/Newer.java", NEWER_JAVA);
    let report = fixture.run(&format!("metrics --only methods --format json {flags}")).never_says("warning").json();
    list(&report["methods"])
        .iter()
        .filter(|row| text(&row["id"]).starts_with("Newer"))
        .map(loc_loops_cyclomatic)
        .collect()
}

/// These are in order of name: count, describe, main, text, and the constructors of Base and Child.
const NEWER_FIGURES: [[u64; 3]; 6] = [[4, 1, 2], [11, 0, 8], [3, 0, 2], [6, 0, 1], [1, 0, 1], [4, 0, 2]];

#[test]
fn java_25_is_read_from_source() {
    assert_eq!(newer_java(Fixture::new("metrics"), "--no-build"), NEWER_FIGURES);
}

#[test]
#[ignore = "needs JDK25_HOME"]
fn java_25_is_paired_with_what_its_compiler_makes() {
    assert_eq!(
        newer_java(Fixture::new("metrics").with_normal_jvms(), &other_jdk("metrics", "JDK25_HOME")),
        NEWER_FIGURES
    );
}
