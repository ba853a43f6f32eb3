//! Tests that tracing survives tests which fail, hang, exit or start threads, and says why each is rejected.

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

#[test]
fn once_tests_race_threads_each_jvm_is_left_two_cores() {
    let fixture = Fixture::new("small");
    let jobs = std::thread::available_parallelism().map_or(2, |cores| cores.get().max(2));
    let source = r#"package p;
        class NAME {
          @org.junit.jupiter.api.Test void races() throws Exception {
            long start = System.currentTimeMillis();
            Runnable spin = () -> { while (System.currentTimeMillis() < start + 600) {} };
            Thread other = new Thread(spin);
            other.start();
            spin.run();
            other.join();
            String span = start + " " + System.currentTimeMillis();
            java.nio.file.Files.write(java.nio.file.Paths.get("NAME.span"), span.getBytes());
          }
        }"#;
    let names: Vec<_> = (0..2 * jobs + 2).map(|number| format!("Race{number:03}Test")).collect();
    for name in &names {
        fixture.write(&format!("src/test/java/p/{name}.java"), source.replace("NAME", name));
    }
    fixture.run(&format!("features --test 'Race*' --jobs {jobs}")).ok();
    let span = |name: &String| -> Vec<u64> {
        fixture.read(&format!("{name}.span")).split(' ').map(|time| time.parse().unwrap()).collect()
    };
    // The first round started before anything was known.
    let later: Vec<_> = names[jobs..].iter().map(span).collect();
    let at_once = later.iter().map(|one| later.iter().filter(|other| (other[0]..other[1]).contains(&one[0])).count());
    assert!(at_once.max() <= Some(jobs / 2), "{later:?}");
}

#[test]
#[ignore = "slow"]
fn a_long_start_that_keeps_loading_classes_is_no_hang_unless_it_never_ends() {
    let fixture = Fixture::new("small");
    let source = r#"package p;
        class NAME {
          @org.junit.jupiter.api.BeforeAll static void start() throws Exception {
            for (long end = System.currentTimeMillis() + MILLIS; !started && System.currentTimeMillis() < end; ) {
              java.lang.reflect.Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[0], (a, b, c) -> null);
              Thread.sleep(1);
            }
            started = true;
          }
          static boolean started;
          @org.junit.jupiter.api.Test void adds() { Calc.add(1, 2); }
        }"#;
    for (name, millis) in [("LongStartTest", "6000"), ("EndlessStartTest", "600000")] {
        fixture.write(&format!("src/test/java/p/{name}.java"), source.replace("NAME", name).replace("MILLIS", millis));
    }
    let selection = fixture.json("select --test '*StartTest' --test-timeout 4s");
    assert_eq!(picked(&selection), ["p.LongStartTest#adds"].into());
    assert_eq!(rejected(&selection), BTreeMap::from([("p.EndlessStartTest#adds", "hangs")]));
}

#[test]
fn tracing_survives_an_agent_that_makes_the_jdk_call_production_code() {
    let fixture = Fixture::new("small");
    let byte_buddy = r#"["net.bytebuddy:byte-buddy:1.17.7", "net.bytebuddy:byte-buddy-agent:1.17.7", "#;
    fixture.edit("jmhmin.toml", "dependencies = [", &format!("dependencies = {byte_buddy}"));
    let source = r#"package p;
        import net.bytebuddy.*;
        import net.bytebuddy.asm.Advice;
        class AgentTest {
          @Advice.OnMethodEnter static void enter() {
            Runnable hook = (Runnable) System.getProperties().get("hook");
            if (hook != null) hook.run();
          }
          @org.junit.jupiter.api.Test void startsAThread() throws Exception {
            Calc.add(0, 0);
            System.getProperties().put("hook", (Runnable) () -> Calc.add(1, 2));
            net.bytebuddy.agent.ByteBuddyAgent.install();
            for (Class<?> type : new Class<?>[] {
                java.util.IdentityHashMap.class, ThreadLocal.class, java.util.ArrayList.class, java.util.HashMap.class}) {
              new ByteBuddy().with(net.bytebuddy.implementation.Implementation.Context.Disabled.Factory.INSTANCE)
                  .redefine(type)
                  .visit(Advice.to(AgentTest.class).on(method -> method.getInternalName().matches("get|add|isEmpty|<init>")))
                  .make()
                  .load(null, net.bytebuddy.dynamic.loading.ClassReloadingStrategy.fromInstalledAgent());
            }
            java.util.concurrent.FutureTask<Integer> task = new java.util.concurrent.FutureTask<>(() -> Calc.sum(3));
            new Thread(task).start();
            task.get();
          }
        }"#;
    fixture.write("src/test/java/p/AgentTest.java", source);
    fixture.run("features --test AgentTest").ok();
    assert_eq!(fixture.counts(".jmhmin", "p.AgentTest#startsAThread")["p.Calc#sum(I)I"].0, 1);
    let with_trees = fixture.json("redundant --test AgentTest");
    assert_eq!(with_trees["left_out"], serde_json::json!([]));
}

#[test]
fn a_crowd_of_tests_whose_benchmarks_all_fail_is_not_tried_to_the_last() {
    let fixture = Fixture::new("small");
    let test = |n| {
        format!(
            "@org.junit.jupiter.api.Test void test{n}() {{ for (int i = 0; i < 1000; i++) Calc.negate(i); check(); }}"
        )
    };
    let tests: String = (0..60).map(test).collect();
    let check = r#"void check() { assert new Throwable().getStackTrace().length > 30 : "it needs its engine"; }"#;
    fixture.write("src/test/java/p/CrowdTest.java", format!("package p; class CrowdTest {{ {check} {tests} }}"));
    let outcome = fixture.run("select --count 3 --bundle 1 --format json").ok();
    assert_eq!(outcome.stderr.matches("Timing a shortlist").count(), 5, "{}", outcome.stderr);
    let selection = outcome.json();
    assert!(!picked(&selection).is_empty());
    assert!((5..60).contains(&rejected(&selection).values().filter(|reason| **reason == "benchmark-fails").count()));
}
