//! Input past a stated limit is refused before it costs memory or time.

use crate::harness::{Fixture, Outcome};
use std::fs::File;

/// The system ends it at 300 MiB of data or 10 s on a processor, and it then has no exit status.
fn capped(fixture: &Fixture, line: &str) -> Outcome {
    let mut shell = fixture.program("sh");
    shell.args(["-c", r#"ulimit -d 307200 && ulimit -t 10 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_jmhmin")]);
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
        ("a.json", "compare a.json a.json", 512),
        ("a.json", "merge a.json", 512),
        ("a.json", "select --keep a.json", 512),
    ] {
        let fixture = Fixture::new("vintage");
        File::create(fixture.root.join(file)).unwrap().set_len((mebibytes << 20) + 1).unwrap();
        capped(&fixture, line).exits(2).says(&format!("{file} is larger than {mebibytes} MiB"));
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
    for (line, limit) in
        [("run --shards 1001", "1000"), ("contest run --runs 1001", "1000"), ("redundant --stage tree101:0.9", "100")]
    {
        capped(&fixture, line).exits(2).says(limit);
    }
}
