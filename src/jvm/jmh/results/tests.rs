//! Tests the readers of each of JMH's formats, on good files and on damaged ones.

use super::*;
use crate::domain::comparison;
use crate::domain::measurement::is_short_name_for;
use crate::settings::CompareOptions;
use crate::system::damaged_input;

fn parse(text: &str) -> Result<Vec<Measurement>, String> {
    parse_within(text, &mut Limits::default())
}

const JSON: &str = r#"[{"benchmark": "a.b.Sort.quick", "mode": "thrpt", "threads": 1, "jdkVersion": "17.0.2",
    "params": {"keys": "x, y  z"},
    "primaryMetric": {"score": 2.5, "scoreError": 0.5, "scoreUnit": "ops/us", "rawData": [[1.0, 3.0], [3.0, 3.0]]},
    "secondaryMetrics": {"·gc.alloc.rate.norm": {"score": 48.0}}},
  {"benchmark": "a.b.Sort.slow", "mode": "sample",
    "primaryMetric": {"score": 1.5, "scoreError": "NaN", "scoreUnit": "ms/op",
      "rawDataHistogram": [[[[1.0, 3], [3.0, 1]]], []]}}]"#;

const CSV: &str = r#""Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit","Param: keys"
"a.b.Sort.quick","thrpt",1,4,2.500000,0.500000,"ops/us","x, y  z"
"a.b.Sort.quick:gc.alloc.rate.norm","thrpt",1,4,48.000000,0.000000,"B/op","x, y  z"
"a.b.Sort.slow","sample",1,4,1.500000,NaN,"ms/op",
"a.b.Sort.slow:p0.50","sample",1,1,1.000000,NaN,"ms/op",
"#;

const TABLE: &str = "\
Benchmark                       (keys)    Mode  Cnt   Score   Error   Units
Sort.quick                     x, y  z   thrpt    4   2.500 ± 0.500  ops/us
Sort.quick:gc.alloc.rate.norm  x, y  z   thrpt    4  48.000 ± 0.001    B/op
Sort.quick:gc.count            x, y  z   thrpt    4     ≈ 0          counts
Sort.slow                          N/A  sample    4   1.500           ms/op
";

const LOG: &str = "\
# VM version: JDK 17.0.2, OpenJDK 64-Bit Server VM, 17.0.2+8
# Benchmark: a.b.Sort.quick
# Parameters: (keys = x, y  z)
# Warmup Fork: 1 of 1
Iteration   1: 9.000 ops/us
# Fork: 1 of 2
# Warmup Iteration   1: 0.100 ops/us
Iteration   1: the benchmark prints this
1.000 ops/us
Iteration   2: 3.000 ops/us
                 gc.alloc.rate.norm: 48.000 B/op
# Fork: 2 of 2
Iteration   1: 3.000 ops/us
Iteration   2: 3.000 ops/us
# Benchmark: a.b.Sort.slow
# Fork: 1 of 1
Iteration   1: 1.500 ±(99.9%) 0.010 ms/op
# Run complete. Total time: 00:00:09

";

fn with_decimal_commas(text: &str) -> String {
    regex::Regex::new(r"(\d)\.(\d)").unwrap().replace_all(text, "$1,$2").into_owned()
}

#[test]
fn every_format_gives_the_same_times_however_it_is_saved() {
    let quoted = regex::Regex::new(r",(\d+)\.(\d+)").unwrap().replace_all(CSV, ",\"$1,$2\"").into_owned();
    let semicolons = with_decimal_commas(&CSV.replace(',', ";").replace("x; y", "x, y"));
    let log = format!("{LOG}{TABLE}\nBenchmark result is saved to sort.json");
    let texts = [
        JSON.to_owned(),
        CSV.to_owned(),
        quoted,
        format!("sep=;\n{}\n;;;;;;;\n\n", semicolons.replace('"', "")),
        semicolons.replace(';', "\t"),
        CSV.replace(r#""Benchmark","Mode""#, "BENCHMARK , mode").replace(",1,4,", ",1.0,4.0,"),
        semicolons.lines().map(|line| line.rsplit(';').collect::<Vec<_>>().join(";") + "\n").collect(),
        CSV.replace("\",", "\", ").replace(",4,", " , 4 , ").replace("Param: ", "PARAM: "),
        TABLE.to_owned(),
        with_decimal_commas(TABLE).replace(['±', '≈'], "?"),
        TABLE.replace("\nSort.slow", "\n\nSort.slow"),
        log.lines().map(|line| format!("[\x1b[1mINFO\x1b[m] {line}\n")).collect(),
        log,
    ];
    for text in texts.iter().flat_map(|text| [text.clone(), text.replace('\n', "\r\n")]) {
        let all = parse(&text).unwrap_or_else(|e| panic!("{e} in {text}"));
        let facts: Vec<_> = all
            .iter()
            .map(|one| (&*one.mode, one.samples, one.nanos, one.error, one.allocated, one.params.len()))
            .collect();
        assert_eq!(
            facts,
            [("thrpt", 4, Some(400.0), Some(0.2), Some(48.0), 1), ("sample", 4, Some(1.5e6), None, None, 0)],
            "{text}"
        );
        assert_eq!(all[0].params["keys"], "x, y  z");
        assert!(is_short_name_for(&all[1].name, "a.b.Sort.slow"));
    }
}

#[test]
fn the_units_of_kotlinx_benchmark_are_read() {
    for text in [JSON, CSV, TABLE] {
        let all = parse(&text.replace("ops/us", "ops/sec").replace("ms/op", "sec/op")).unwrap();
        assert_eq!([all[0].nanos, all[1].nanos], [Some(4e8), Some(1.5e9)], "{text}");
    }
}

#[test]
fn a_header_in_capitals_pairs_with_a_clean_one() {
    let (header, rows) = CSV.split_once('\n').unwrap();
    let capitals = format!("{}\n{rows}", header.to_uppercase());
    for (before, after) in [(CSV, &*capitals), (&capitals, CSV)] {
        let compared =
            comparison::compare(parse(before).unwrap(), parse(after).unwrap(), &CompareOptions::default().criteria())
                .unwrap();
        assert_eq!(compared.rows_with(comparison::Verdict::Missing).len(), 0);
    }
}

#[test]
fn json_and_logs_give_each_forks_time() {
    for text in [JSON, &format!("{LOG}{TABLE}")] {
        let all = parse(text).unwrap();
        let rounded = |one: &Measurement| one.fork_means().into_iter().map(f64::round).collect::<Vec<_>>();
        assert_eq!((rounded(&all[0]), rounded(&all[1])), (vec![500.0, 333.0], vec![1.5e6]));
        assert_eq!(all[0].name, "a.b.Sort.quick");
        assert!(all[0].jdk.as_ref().unwrap().contains("17.0.2"));
    }
}

#[test]
fn a_value_that_was_edited_out_of_its_column_is_still_whole() {
    let table = "Benchmark  (path)  (n)  Mode  Cnt  Score  Units\nA.b  /a/much/longer/path  10  avgt  1.000  ns/op\n";
    assert_eq!(Vec::from_iter(parse(table).unwrap()[0].params.values()), ["10", "/a/much/longer/path"]);
}

#[test]
fn a_file_cut_anywhere_is_refused_or_loses_only_whole_results() {
    for text in [JSON, CSV, TABLE, &format!("{LOG}{TABLE}")] {
        let whole = parse(text).unwrap();
        for (end, _) in text.char_indices() {
            for (found, full) in parse(&text[..end]).unwrap_or_default().iter().zip(&whole) {
                assert_eq!(
                    (&found.name, found.nanos, found.error),
                    (&full.name, full.nanos, full.error),
                    "{}",
                    &text[..end]
                );
            }
        }
    }
    assert!(parse(&JSON[..200]).unwrap_err().contains("EOF"));
    assert!(parse(&CSV[..CSV.len() - 20]).unwrap_err().contains("cells"));
    assert!(parse(&TABLE[..TABLE.len() - 40]).unwrap_err().contains("cut short"));
    assert!(parse(LOG).unwrap_err().contains("ends before"));
}

#[test]
fn a_number_that_could_be_misread_is_refused() {
    assert!(parse(&CSV.replace("2.500000", "\"2.500,5\"")).unwrap_err().contains("must not be grouped"));
    assert!(parse(&with_decimal_commas(CSV).replace("99,9", "99.9")).unwrap_err().contains("decimal commas"));
    assert_eq!(parse(&TABLE.replace(" 1.500", "≈ 10⁻⁴")).unwrap()[1].nanos, None);
}

#[test]
fn every_format_gives_the_members_of_a_large_bundle() {
    let json = r##"[{"benchmark": "p.B.a", "mode": "avgt", "primaryMetric": {"score": 9.0, "scoreUnit": "us/op"},
        "secondaryMetrics": {"timeOf_T_a": {"score": 2.5, "scoreUnit": "us/op"}, "other": {"score": 1, "scoreUnit": "#"}}}]"##;
    let csv =
        "Benchmark;Mode;Score;Unit\np.B.a;avgt;9,0;us/op\np.B.a:other;avgt;1;#\np.B.a:timeOf_T_a;avgt;2,5;us/op\n";
    let table = "Benchmark       Mode  Cnt  Score   Error  Units\nB.a             avgt    4  9.000 ± 0.500  us/op\n\
        B.a:timeOf_T_a  avgt    4  2.500 ± 0.100  us/op\n";
    for text in [json, csv, table] {
        let [bundle] = &parse(text).unwrap()[..] else { panic!("{text}") };
        let members = Vec::from_iter(bundle.members.iter().map(|member| (member.name.as_str(), member.nanos)));
        assert_eq!((bundle.nanos, members), (Some(9000.0), vec![("timeOf_T_a", Some(2500.0))]), "{text}");
    }
}

#[test]
fn a_table_shortens_only_packages() {
    for (short, fits) in
        [("Sort.quick", true), ("o.a.b.Sort.quick", true), ("S.quick", false), ("x.b.Sort.quick", false)]
    {
        assert_eq!(is_short_name_for(short, "org.acme.b.Sort.quick"), fits, "{short}");
    }
}

proptest::proptest! {
    #![proptest_config(damaged_input::seeded())]

    #[test]
    fn fuzz_damaged_results_are_refused_or_give_times_that_can_be_compared(text in damaged_input::text(&[JSON, CSV, TABLE, LOG])) {
        let read = || parse(&text).unwrap_or_default();
        for one in read() {
            let mut times = one.nanos.into_iter().chain(one.forks.concat());
            proptest::prop_assert!(times.all(|nanos| nanos.is_finite() && nanos > 0.0), "{one:?}");
        }
        let same = comparison::compare(read(), read(), &CompareOptions::default().criteria());
        proptest::prop_assert!(same.iter().all(|same| same.rows_with(comparison::Verdict::Regressed).is_empty()));
    }
}
