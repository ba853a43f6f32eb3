//! Tests that input past a stated limit is refused before it costs memory or time.

use crate::harness::{Fixture, Outcome};
use std::fs::File;

/// Runs jmhmin so that the system ends it at 300 MiB of data or 10 s on a processor, and it then has no exit status.
fn capped(fixture: &Fixture, line: &str) -> Outcome {
    capped_at(300, 10, fixture, line)
}

fn capped_at(mebibytes: u32, seconds: u32, fixture: &Fixture, line: &str) -> Outcome {
    let mut shell = fixture.program("sh");
    let script = format!(r#"ulimit -d {} && ulimit -t {seconds} && exec "$0" "$@""#, mebibytes << 10);
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_jmhmin")]);
    Outcome::of(shell.args(shlex::split(line).unwrap()).env("RAYON_NUM_THREADS", "2"))
}

#[test]
fn each_kind_of_file_is_refused_past_its_size() {
    for (file, line, mebibytes) in [
        ("jmhmin.toml", "select", 32),
        ("pom.xml", "project --no-build", 32),
        ("build.gradle", "project --no-build --tool gradle", 32),
        ("src/main/java/p/Calc.java", "metrics --no-build", 32),
        ("a.list", "contest sample --from-list a.list", 64),
        ("a.csv", "contest rank a.csv", 256),
        ("a.json", "compare a.json a.json", 128),
        ("a.json", "merge a.json", 512),
        ("a.json", "select --keep a.json", 512),
    ] {
        let fixture = Fixture::new("vintage");
        File::create(fixture.root.join(file)).unwrap().set_len((mebibytes << 20) + 1).unwrap();
        capped(&fixture, line).exits(2).says(&format!("{file} is larger than {mebibytes} MiB"));
    }
}

#[test]
#[ignore = "slow: it reads several files of 128 MiB"]
fn a_dense_result_file_just_under_the_size_limit_is_refused_within_a_gibibyte() {
    let result = |data: &str| {
        format!(r#"{{"benchmark":"a.B.c","mode":"avgt","primaryMetric":{{"score":1,"scoreUnit":"ns/op"{data}}}}}"#)
    };
    let (before_data, after_data) = result("@").split_once('@').map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
    let header = "Benchmark,Mode,Threads,Samples,Score,Score Error (99.9%),Unit\n";
    for (name, start, repeated, end) in [
        ("values.json", format!(r#"[{before_data},"rawData":[["#), "1,".to_owned(), format!("1]]{after_data}]")),
        ("results.json", "[".to_owned(), result("") + ",", result("") + "]"),
        ("rows.csv", header.to_owned(), "a.B.c,avgt,1,5,1,1,ns/op\n".to_owned(), String::new()),
        ("cells.csv", header.to_owned(), ",".to_owned(), String::new()),
        ("lines.txt", "# JMH version: 1.37\n".to_owned(), "\n".to_owned(), String::new()),
    ] {
        let fixture = Fixture::new("vintage");
        fixture.write(name, [start, repeated.repeat(((128 << 20) - 1000) / repeated.len()), end].concat());
        capped_at(1024, 300, &fixture, &format!("compare {name} {name}")).refuses(2, name, "more");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let deep = |open: &str| open.repeat(100_000);
    for (file, content, line, cause) in [
        ("pom.xml", deep("<a>"), "project --no-build", "200"),
        ("jmhmin.toml", format!("where = '{}'", deep("(")), "features", "nested more than 50 deep"),
        ("jmhmin.toml", format!("test = {}", deep("[")), "select", "recurs"),
        ("a.json", format!("[{{\"primaryMetric\": {}", deep("[")), "compare a.json a.json", "damaged"),
        ("a.list", deep("{a="), "contest sample --from-list a.list", "should stand"),
    ] {
        let fixture = Fixture::new("vintage");
        fixture.write(file, content);
        capped(&fixture, line).exits(2).says(cause);
    }
}

#[test]
fn counts_past_their_limits_are_refused() {
    let fixture = Fixture::new("vintage");
    for (line, limit) in [
        ("run --shards 1001", "1000"),
        ("contest run --runs 1001", "1000"),
        ("redundant --stage tree101:0.9", "100"),
        ("redundant --max-calls 10000001", "10000000"),
        ("select --max-invocations 65536", "too large"),
        ("select --max-cases 65536", "too large"),
    ] {
        capped(&fixture, line).exits(2).says(limit);
    }
}

/// Makes the class file of an abstract class with that many abstract methods, which javac would take long to write.
fn class_file(name: &str, methods: u16) -> Vec<u8> {
    let numbers = |numbers: &[u16]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_be_bytes()));
    let text = |text: &str| [&[1], &numbers(&[text.len() as u16])[..], text.as_bytes()].concat();
    let class = |name: u16| [vec![7], numbers(&[name])].concat();
    let mut parts = vec![numbers(&[0xCAFE, 0xBABE, 0, 52, methods + 6])];
    parts.extend([text(name), class(1), text("java/lang/Object"), class(3), text("()V")]);
    parts.extend((0..methods).map(|method| text(&format!("t{method}"))));
    parts.push(numbers(&[0x421, 2, 4, 0, 0, methods]));
    parts.extend((0..methods).map(|method| numbers(&[0x401, method + 6, 5, 0])));
    parts.push(numbers(&[0]));
    parts.concat()
}

#[test]
fn too_many_tests_are_refused() {
    let fixture = Fixture::new("vintage");
    fixture.write("jmhmin.toml", "[[module]]\ntest-classes = ['compiled']");
    for name in (0..21).map(|number| format!("Many{number}Test")) {
        fixture.write(&format!("compiled/{name}.class"), class_file(&name, 24_000));
    }
    // This compiles the sources, for which a JVM needs more than the cap.
    fixture.run("project").ok();
    capped(&fixture, "select").refuses(2, "more than 500000 methods", "fewer modules");
}
