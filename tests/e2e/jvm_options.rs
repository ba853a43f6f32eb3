//! Tests which JIT compilers and which garbage collector the JVMs get that trace and time tests.

use crate::harness::{Fixture, picked};

/// This expression tells whether the JVM that evaluates it has only the quick compiler.
const IS_QUICK: &str = "java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments()\
    .contains(\"-XX:TieredStopAtLevel=1\")";

fn add_test(fixture: &Fixture, class: &str, body: &str) {
    let source =
        format!("package p; class {class} {{ @org.junit.jupiter.api.Test void runs() throws Exception {{ {body} }} }}");
    fixture.write(&format!("src/test/java/p/{class}.java"), source);
}

#[test]
fn tracing_gets_the_optimising_compiler_only_after_tests_have_computed_for_long() {
    let jvms_after = |rounds: u32| {
        let fixture = Fixture::new("small").with_normal_jvms();
        let spin = "public static int spin(int n) { int sum = 0;
            for (int i = 0; i < n; i++) sum ^= i + 1 + 2 + 3 + 4 + 5 + 6 + 7 + 8; return sum; }";
        fixture.edit("src/main/java/p/Calc.java", "class Calc {", &format!("class Calc {{ {spin}"));
        // Both classes do the same, since the order in which they are traced is not fixed.
        for class in ["FirstTest", "SecondTest"] {
            add_test(
                &fixture,
                class,
                &format!("Calc.spin({rounds}); new java.io.File(\"jvms/\" + {IS_QUICK}).mkdirs();"),
            );
        }
        fixture.run("features --jobs 1 --test FirstTest --test SecondTest").ok();
        ["true", "false"].map(|is_quick| fixture.root.join("jvms").join(is_quick).exists())
    };
    assert_eq!(jvms_after(10), [true, false]);
    assert_eq!(jvms_after(900_000_000), [true, true]);
}

#[test]
fn a_test_is_not_too_slow_for_lack_of_the_optimising_compiler() {
    let fixture = Fixture::new("small").with_normal_jvms();
    let spin = "for (long end = System.nanoTime() + 120_000_000; System.nanoTime() < end; ) {}";
    add_test(&fixture, "HotTest", &format!("Calc.add(1, 1); if ({IS_QUICK}) {spin}"));
    assert_eq!(picked(&fixture.json("select --test HotTest")), ["p.HotTest#runs"].into());
}

#[test]
fn the_serial_collector_yields_to_one_that_the_tests_ask_for() {
    for (arguments, collector) in [("", "Copy"), ("'-XX:+UseParallelGC'", "PS Scavenge")] {
        let fixture = Fixture::new("small").with_normal_jvms();
        fixture.edit("jmhmin.toml", "[[module]]", &format!("[[module]]\njvm-args = [{arguments}]"));
        let all = "java.lang.management.ManagementFactory.getGarbageCollectorMXBeans()";
        let body = format!(
            "Calc.add(1, 1); {all}.stream().filter(one -> one.getName().equals({collector:?})).findAny().get();"
        );
        add_test(&fixture, "CollectorTest", &body);
        assert_eq!(picked(&fixture.json("select --test CollectorTest")), ["p.CollectorTest#runs"].into());
    }
}
