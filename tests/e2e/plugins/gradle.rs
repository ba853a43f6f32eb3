//! Tests the Gradle plugin's tasks.

use super::*;

#[test]
#[ignore = "slow"]
fn the_gradle_page_works_on_one_groovy_project_with_a_jmh_source_set() {
    let fixture = gradle_project();
    // Another test runs the check.
    let [_check, by_coverage, run, compare, features, redundant_and_evaluate, report, help] = commands("gradle.md");
    run_opening_command(&fixture, "gradle.md").says("Selected 2 benchmarks");
    build(&fixture, "gradle jmhMinimise").ok().says("Reusing configuration cache").says(":jmhMinimise UP-TO-DATE");
    fixture.edit("src/main/java/p/Calc.java", "return -a;", "return 0 - a;");
    build(&fixture, "gradle jmhMinimise").ok().says("Reusing configuration cache").says("Tracing 1 affected test");
    build(&fixture, &by_coverage).ok();
    assert_eq!(selection(&fixture, "build")["strategy"], "coverage");
    assert!(fixture.read("build/jmhmin/features.csv").contains("p.CalcTest#negates"));

    build(&fixture, &features).ok().says("  p.CalcTest#negates");
    let outcome = build(&fixture, &redundant_and_evaluate).ok();
    outcome.says("tree2:0.9").says("keeps all coverage").says("Predicted from the trace");
    build(&fixture, &run).ok().says("Wrote 2 results");
    fixture.write("earlier.json", fixture.read("build/jmhmin/results.json"));
    build(&fixture, &compare)
        .ok()
        .says("p.CalcBenchmark.sum (thrpt)")
        .says(".negates (avgt)")
        .never_says("compileJava");
    assert!(fixture.read("build/jmhmin/comparison.json").contains("p.CalcBenchmark.sum"));
    build(&fixture, &report).ok().says("build/jmhmin/report.html").never_says("compileJava");
    build(&fixture, &help).ok().says("--allow-noisy").says("The most benchmarks to pick.");
    let sabotaged = "gradle jmhRun -Pjmhmin.count=2 --quick --jmh-options='-wi 0 -i 1 -jvmArgsAppend -Dsabotage=1'";
    build(&fixture, sabotaged).exits(1).says(":jmhMinimise UP-TO-DATE").says("gave no result").says(".negates");

    // That plugin comes only from the plugin portal, so this stands in for its extension and its task.
    let stand_in = "interface Jmh { ListProperty<String> getIncludes() }
        def includes = extensions.create('jmh', Jmh).includes
        tasks.register('jmh') { inputs.property('includes', includes); doLast { println includes.get() } }";
    let wiring = snippet("gradle.md", "jmhmin { from");
    fixture.write("build.gradle", format!("{}\n{stand_in}\n{wiring}", fixture.read("build.gradle")));
    build(&fixture, "gradle jmh --quiet").ok().says(r"[^(?:p\.CalcBenchmark\.sum)$]");
}

#[test]
#[ignore = "slow"]
fn the_other_gradle_tasks_work_in_one_build_and_in_the_order_of_their_files() {
    let fixture = gradle_project();
    ["shard-of-run.json", "contest.csv"].iter().for_each(|name| add_stored_file(&fixture, name));
    let tasks = [
        "jmhCompare --before merged.json --after merged.json",
        "jmhMerge --files shard-of-run.json --merge-results merged.json",
        "jmhContestRun --shards 1",
        "jmhContestSample --min-complexity 1",
        "jmhContestRank --file contest.csv",
        "jmhMetrics --only methods --format csv",
        "jmhProject",
        "jmhNormalise --into ../shelf",
    ];
    build(&fixture, &format!("gradle {}", tasks.join(" ")))
        .ok()
        .says("Result: 1 ")
        .says("diligent")
        .says("method,p.Calc#sum(I)I,single")
        .says("test classes    build/classes/java/test")
        .never_says("Building with");
    assert!(fixture.read("build/jmhmin/shards/contest/plan.json").contains("p.Calc"));
    assert!(fixture.root.join("../shelf/single/build.xml").exists());
}

#[test]
#[ignore = "slow"]
fn a_gradle_task_fails_with_its_command_or_without_a_setting_or_the_binary() {
    let fixture = gradle_project();
    add_results(&fixture);
    build(
        &fixture,
        "gradle --continue jmhCompare --before fast.json --after slow.json jmhMerge jmhReport --executable ./absent",
    )
    .exits(1)
    .says("1 benchmark regressed")
    .says("jmhmin merge needs the setting `files`")
    .says("no executable file")
    .never_says("compileJava");
}

#[cfg(unix)]
#[test]
fn gradle_hands_each_command_its_settings_and_the_flags_of_the_build() {
    let fixture = gradle_project();
    fixture.edit("build.gradle", "count = 30", "count = 30; results = 'mine.json'; packages = ['p']; seed = 1");
    let calls = calls_of_the_binary(
        &fixture,
        "gradle jmhRun '--jmh-options=-jvmArgs \"-Da -Db\"' jmhCheck --seed 3 jmhEvaluate jmhReport -Pticket=1 -x jar \
         -Pjmhmin.budget=1m -Pjmhmin.test=A,B -Pjmhmin.checkResults=copy.json -Pjmhmin.seed=2",
    );
    assert_settings_arrived(&calls);
    let seed = |command: &str| starting_with(&["--seed"], &calls[command]);
    assert_eq!((seed("check"), seed("select")), (vec!["--seed=3"], vec!["--seed=2"]));
    let of_build = |command: &str| starting_with(&["--build-arg=-P", "--build-arg=--exclude"], &calls[command]);
    for command in ["select", "check"] {
        assert_eq!(of_build(command), ["--build-arg=-Pticket=1", "--build-arg=--exclude-task=jar"]);
    }
    assert!(of_build("report").is_empty(), "{calls:?}");
}

#[test]
#[ignore = "slow"]
fn the_gradle_plugin_covers_a_kotlin_multi_project_build() {
    let fixture = Fixture::copy("tests/fixtures/gradle", "my [new] café");
    add_to_gradle(&fixture, "gradle.kts");
    let toolchain =
        std::env::var("JDK25_HOME").map(|home| format!("-Ptoolchain=25 -Dorg.gradle.java.installations.paths={home}"));
    let line =
        format!("gradle jmhRun -Pjmhmin.cover=100% --jmh-options={BRIEFLY} {}", toolchain.as_deref().unwrap_or(""));
    build(&fixture, &line).ok().says("Wrote 2 results");
    build(&fixture, &line).ok().says(":jmhMinimise UP-TO-DATE").says("Measuring 2");
    assert!(toolchain.is_err() || fixture.read("build/jmhmin/results.json").contains("\"jdkVersion\": \"25"));

    std::fs::remove_dir_all(fixture.root.join("app/src/test/java")).unwrap();
    build(&fixture, &line).ok().says("Wrote 1 result ");
    assert!(!fixture.root.join("build/jmhmin/modules/app").exists());
}

#[test]
#[ignore = "slow"]
fn the_gradle_task_checks_a_change_that_only_another_module_tests() {
    let fixture = Fixture::new("gradle");
    add_to_gradle(&fixture, "gradle.kts");
    fixture.write("jmhmin.toml", "since = 'main'");
    let fixture = fixture.branched();
    // A selection for a change is never up to date, whatever names its base.
    for line in ["gradle jmhMinimise --since main", "gradle jmhMinimise", "gradle jmhMinimise"] {
        build(&fixture, line).ok().says("No code changed");
    }
    fixture.edit(
        "core/src/main/java/core/Calc.java",
        "return a + b;",
        &format!("for (int i = 0; i < 99; i++) {SLOW} return a + b;"),
    );
    build(&fixture, "gradle jmhCheck --base main --test AppCheck")
        .exits(1)
        .says("1 benchmark regressed: app.AppCheck#")
        .says("1. core.Calc#add(II)I")
        .says("Reproduce: gradle jmhCheck")
        .never_says("Widened");
}

#[test]
#[ignore = "slow"]
fn the_gradle_task_checks_a_change_whose_base_needs_the_same_properties_and_excluded_tasks() {
    let fixture = gradle_project();
    let demands = "project.property('ticket')
        def audit = tasks.register('audit') { doLast { throw new GradleException('refused') } }
        tasks.named('compileJava') { dependsOn audit }";
    fixture.edit("build.gradle", "repositories", &format!("{demands}\nrepositories"));
    let fixture = fixture.branched();
    fixture.edit("src/main/java/p/Calc.java", "return -a;", &format!("{SLOW} return -a;"));
    let check = snippet("gradle.md", "gradle jmhCheck");
    build_with_fake_measurer(&fixture, &format!("{check} --threshold 20% -Pticket=hush-hush -x audit"))
        .exits(1)
        .says("1 benchmark regressed: p.CalcTest#negates")
        .says("Reproduce: gradle jmhCheck")
        .says("--exclude-task=audit")
        .never_says("hush-hush");
}

#[test]
fn the_gradle_plugin_leaves_no_value_of_the_tests_settings_in_a_file() {
    let fixture = gradle_project();
    let settings =
        "test { environment 'GIVEN', System.getenv('FROM_CI') + 1; systemProperty 'url', System.getenv('FROM_CI') }";
    fixture.write("build.gradle", fixture.read("build.gradle") + settings);
    let mut gradle = tool(
        &fixture,
        &format!("gradle --no-configuration-cache jmhRun -Pjmhmin.count=1 -Pjmhmin.jmhOptions={BRIEFLY}"),
    );
    Outcome::of(gradle.env("FROM_CI", "Zq7-made-up")).ok();
    assert!(fixture.root.join("build/jmhmin/results.json").exists());
    assert_eq!(files_that_hold("Zq7-made-up", &fixture.root), Vec::<std::path::PathBuf>::new());
}
