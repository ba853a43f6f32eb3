//! Tests `--on slurm` against a real Slurm on this machine, which `scripts/with-slurm` starts.

use crate::harness::{Fixture, Outcome};
use crate::shards::{names, rows};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const RUN: &str = "run --on slurm --shards 3 --sbatch-arg --comment=test --format json -- -f 1 -wi 0 -i 1 -r 2s";

/// Gives the id and the state of each of this fixture's jobs.
fn queue(fixture: &Fixture) -> Vec<(String, String)> {
    let listed = Outcome::of(Command::new("squeue").args(["--noheader", "--array", "--format=%i %T %Z"])).ok().stdout;
    let own = listed.lines().filter(|line| line.contains(fixture.root.to_str().unwrap()));
    own.map(|line| line.split(' ').map(String::from))
        .map(|mut words| (words.next().unwrap(), words.next().unwrap()))
        .collect()
}

fn until<T>(found: impl Fn() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        match found() {
            Some(found) => return found,
            None => std::thread::sleep(Duration::from_millis(200)),
        }
    }
}

/// Starts jmhmin, waits until a shard runs, and gives the id of that shard's job too.
fn start(fixture: &Fixture) -> (Child, String) {
    let child = fixture.command(RUN).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    (child, until(|| queue(fixture).into_iter().find(|(_, state)| state == "RUNNING")).0)
}

fn signal(child: Child, name: &str) -> Outcome {
    Outcome::of(Command::new("kill").args(["-s", name, &child.id().to_string()])).ok();
    child.wait_with_output().unwrap().into()
}

#[test]
#[ignore = "slow: it waits for a file as long as NFS may take"]
fn shards_outlive_a_killed_job_and_a_closed_terminal_but_not_ctrl_c() {
    let fixture = Fixture::copy("tests/fixtures/small", "it's 100%a $(small)");
    if std::env::var_os("JMHMIN_TEST_SLURM").is_none()
        && !Command::new("sinfo").output().is_ok_and(|ended| ended.status.success())
    {
        return eprintln!("no Slurm runs here, so this test is left out");
    }
    let selection = fixture.json("select --strategy total-coverage --count 4");
    fixture.run("run --on slurm --partition nowhere").refuses(3, "Slurm refuses the job", "--partition");

    signal(start(&fixture).0, "INT").exits(130).says("Cancelled the jobs");
    until(|| queue(&fixture).is_empty().then_some(()));

    signal(start(&fixture).0, "HUP").never_says("Cancelled the jobs");
    assert!(!queue(&fixture).is_empty());

    let (child, _) = start(&fixture);
    std::thread::sleep(Duration::from_secs(2));
    let (victim, _) = until(|| queue(&fixture).into_iter().rfind(|(_, state)| state == "RUNNING"));
    Outcome::of(Command::new("scancel").args(["--full", "--signal=KILL", &victim])).ok();
    let outcome = Outcome::from(child.wait_with_output().unwrap()).says("submitted before").says("is submitted again");
    assert_eq!(names(&outcome.json()), names(&selection));
    assert_eq!(rows(&fixture, ".jmhmin/results.json"), names(&selection));

    let failing = fixture.run("run --on slurm --shards 1 --retries 1 -- -nonsense");
    failing.refuses(3, "1 shard failed 2 times. The first is 1/1", "shard-1.log");
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_also_checks_and_evaluates() {
    if std::env::var_os("JMHMIN_TEST_SLURM").is_none() {
        return eprintln!("this test runs under scripts/with-slurm");
    }
    let fixture = Fixture::new("small").branched();
    let briefly = "--forks 2 --warmups 1 --iterations 2 --iteration-time 30ms --controls 0 --rule stdev";
    let line = format!("evaluate --on slurm --shards 2 --shared-nodes --strategy coverage --slowdown 1ms {briefly}");
    assert_eq!(fixture.json(&line)["suites"][0]["killed"], 5);
    fixture.edit("src/main/java/p/Calc.java", "return -a;", &format!("{} return -a;", crate::harness::SLOW));
    let report = fixture.run("check --on slurm --format json").exits(1).printed();
    assert_eq!(report["benchmarks"][0]["suspects"][0], "p.Calc#negate(I)I");
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_also_holds_a_contest() {
    if std::env::var_os("JMHMIN_TEST_SLURM").is_none() {
        return eprintln!("this test runs under scripts/with-slurm");
    }
    let fixture = Fixture::new("contest");
    fixture.run("contest sample").ok();
    let ranking = fixture.json("contest run --on slurm --shards 2");
    assert_eq!((&ranking["combined"]["rounds"], &ranking["tools"][0]["name"]), (&2.into(), &"diligent".into()));
    assert!(fixture.read(".jmhmin/contest/results.tests/diligent/p.Triangle/TriangleMade0.java").contains("isosceles"));
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_also_counts_a_history() {
    if std::env::var_os("JMHMIN_TEST_SLURM").is_none() {
        return eprintln!("this test runs under scripts/with-slurm");
    }
    let fixture = crate::history::drifting(3);
    let report = fixture.json("history --since main --on slurm --shards 2 --shared-nodes --store .jmhmin/store.jsonl");
    assert_eq!(
        (&report["drift"][0]["test"], fixture.read(".jmhmin/store.jsonl").lines().count()),
        (&"p.CalcTest#negates".into(), 3)
    );
}
