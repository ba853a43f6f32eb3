//! Tests the Maven plugin's goals.

use super::*;

#[test]
#[ignore = "slow"]
fn the_maven_page_works_on_one_module() {
    let fixture = maven_project();
    // Another test runs the check.
    let [_check, run, compare, features, redundant_and_evaluate, report, help] = commands("maven.md");
    run_opening_command(&fixture, "maven.md").never_says("Building with Maven");
    build(&fixture, &run.replace("count=2", "count=1")).ok().says("Wrote 1 result ");
    fixture.write("earlier.json", fixture.read("target/jmhmin/results.json"));
    build(&fixture, &compare).ok().says("Result: 1 ").never_says("compile");
    build(&fixture, &features).ok().says("  p.OldTest#testAdds").says("Wrote the features");
    let outcome = build(&fixture, &redundant_and_evaluate).ok();
    outcome.says("tree2:0.9").says("keeps all coverage").says("Predicted from the trace");
    build(&fixture, &report).ok().says("target/jmhmin/report.html").never_says("compile");
    build(&fixture, &help).ok().says("jmhmin.allowNoisy");
}

#[test]
#[ignore = "slow"]
fn the_other_maven_goals_work_in_one_build() {
    let fixture = maven_project();
    ["shard-of-run.json", "contest.csv"].iter().for_each(|name| add_stored_file(&fixture, name));
    let goals = [
        "metrics -Djmhmin.only=methods",
        "project",
        "normalise -Djmhmin.into=../shelf",
        "contest-sample -Djmhmin.minComplexity=1",
        "contest-run -Djmhmin.shards=1",
        "contest-rank -Djmhmin.file=contest.csv",
        "merge -Djmhmin.files=shard-of-run.json -Djmhmin.mergeResults=merged.json",
    ];
    let outcome = build(&fixture, &format!("mvn jmhmin:{}", goals.join(" jmhmin:"))).ok();
    outcome
        .says("p.Calc#sum(I)I")
        .says("test classes    target/test-classes")
        .says("diligent")
        .never_says("Building with");
    assert!(fixture.root.join("../shelf/vintage/build.xml").exists());
    assert!(fixture.read("target/jmhmin/contest/benchmarks.list").contains("p.Calc"));
    assert!(fixture.read("target/jmhmin/shards/contest/plan.json").contains("p.Calc"));
    assert!(fixture.read("merged.json").contains("primaryMetric"));
}

#[test]
fn maven_compares_results_without_a_pom() {
    let fixture = maven_project();
    std::fs::remove_file(fixture.root.join("pom.xml")).unwrap();
    add_results(&fixture);
    let goal = format!("mvn dev.jmhmin:jmhmin-maven-plugin:{}:compare", env!("CARGO_PKG_VERSION"));
    build(&fixture, &format!("{goal} -Djmhmin.before=fast.json -Djmhmin.after=slow.json"))
        .exits(1)
        .says("jmhmin compare failed with exit status 1")
        .says("1 benchmark regressed");
    build(&fixture, &format!("{goal} -Djmhmin.after=slow.json")).exits(1).says("needs the setting `before`");
}

#[test]
fn a_maven_goal_needs_the_binary_unless_it_is_skipped() {
    let fixture = maven_project();
    build(&fixture, "mvn jmhmin:report -Djmhmin.skip -Djmhmin.executable=absent").ok().says("Skipped");
    let outcome = build(&fixture, "mvn jmhmin:report -Djmhmin.executable=./absent");
    outcome.exits(1).says("no executable file").says("leave it out");
}

#[cfg(unix)]
#[test]
fn maven_hands_each_command_its_settings_and_the_flags_of_the_build() {
    let fixture = maven_project();
    fixture.edit("pom.xml", "<count>", "<results>mine.json</results><package><name>p</name></package><count>");
    fixture.edit("pom.xml", "<build>", "<profiles><profile><id>unwanted</id></profile></profiles><build>");
    let calls = calls_of_the_binary(
        &fixture,
        "mvn jmhmin:run jmhmin:check jmhmin:evaluate jmhmin:report -Dticket=1 -P!unwanted -Djmhmin.budget=1m \
         -Djmhmin.test=A,B -Djmhmin.checkResults=copy.json '-Djmhmin.jmh-options=-jvmArgs \"-Da -Db\"'",
    );
    assert_settings_arrived(&calls);
    let of_build =
        |command: &str| starting_with(&["--build-arg=-Dticket", "--build-arg=-Djmhmin", "--profile"], &calls[command]);
    for command in ["select", "check"] {
        assert_eq!(of_build(command), ["--build-arg=-Dticket=1", "--profile=!unwanted"]);
    }
    assert!(of_build("report").is_empty(), "{calls:?}");
}

#[test]
#[ignore = "slow"]
fn a_parallel_reactor_selects_once_and_later_plugins_see_the_regex() {
    let fixture = Fixture::copy("tests/fixtures/reactor", "my [new] café");

    let inherited = snippet("maven.md", "<executions>").replace("<inherited>false</inherited>", "");
    add_to_maven(&fixture, &inherited);

    let before = tree(&fixture.root);
    let echo = "org.apache.maven.plugins:maven-help-plugin:3.5.1:evaluate -Dexpression=jmhmin.include -Doutput=target/echo.txt";
    let outcome = build(&fixture, &format!("mvn -T 2 -P spicy process-test-classes {echo}")).ok();
    assert_eq!(outcome.stderr.matches("Selected 2 benchmarks").count(), 1, "{}", outcome.stderr);
    let selection = selection(&fixture, "target");
    assert_eq!(picked(&selection), ["app.AppCheck#seesItsSurroundings", "core.CalcCheck#negates"].into());
    assert_eq!(fixture.read("target/echo.txt"), text(&selection["include"]));

    build(&fixture, &format!("mvn -T 2 -P spicy jmhmin:run -Djmhmin.jmhOptions={BRIEFLY}"))
        .ok()
        .says("Wrote 2 results");
    assert!(!fixture.read("target/jmhmin/results.json").contains("javaagent"));
    assert_eq!(tree(&fixture.root), before);
}

#[test]
#[ignore = "slow"]
fn an_external_parent_and_lombok_on_the_processor_path_do_no_harm() {
    let fixture = Fixture::new("vintage");
    let lombok = "<groupId>org.projectlombok</groupId><artifactId>lombok</artifactId><version>1.18.42</version>";
    let parent =
        "<parent><groupId>org.sonatype.oss</groupId><artifactId>oss-parent</artifactId><version>9</version></parent>";
    fixture.edit("pom.xml", "<dependencies>", &format!("{parent}<dependencies><dependency>{lombok}</dependency>"));
    let path = format!(
        "<configuration><annotationProcessorPaths><path>{lombok}</path></annotationProcessorPaths></configuration>"
    );
    fixture.edit("pom.xml", "<version>3.13.0</version>", &format!("<version>3.13.0</version>{path}"));
    fixture.edit(
        "src/main/java/p/Calc.java",
        "public class Calc {",
        "public class Calc { @lombok.Getter static int zero;",
    );
    fixture.edit("src/main/java/p/Calc.java", "return a + b;", "return a + b + getZero();");
    add_to_maven(&fixture, &snippet("maven.md", "<executions>"));
    build(&fixture, "mvn process-test-classes").ok();
    assert!(list(&selection(&fixture, "target")["benchmarks"][0]["covers"]).contains(&"p.Calc#getZero()I".into()));
    assert_eq!(list(&fixture.json("metrics --test OldTest")["tests"]).len(), 1);
}

#[test]
#[ignore = "slow"]
fn the_maven_goal_checks_a_reactor_whose_base_needs_the_same_profile() {
    let fixture = Fixture::copy("tests/fixtures/reactor", "my [new] café");
    add_to_maven(&fixture, "");
    let fixture = fixture.branched();
    fixture.edit("core/src/main/java/core/Calc.java", "return -a;", &format!("{SLOW} return -a;"));
    let check = snippet("maven.md", "mvn jmhmin:check");
    build_with_fake_measurer(&fixture, &format!("{check} -P spicy -Djmhmin.threshold=20%"))
        .exits(1)
        .says("1 benchmark regressed: core.CalcCheck#negates")
        .says("at core/src/main/java/core/Calc.java:")
        .says("Reproduce: mvn jmhmin:check")
        .says(" -Pspicy")
        .never_says("Widened");
}

#[test]
#[ignore = "slow"]
fn the_base_is_built_without_the_modules_that_maven_was_told_to_leave_out() {
    let fixture = Fixture::new("reactor");
    add_to_maven(&fixture, "");
    fixture.write("app/src/main/java/app/Broken.java", "not Java");
    // The plugin can't tell from its own settings that a base is to be built.
    fixture.write("jmhmin.toml", "since = 'main'");
    let fixture = fixture.branched();
    build(&fixture, "mvn -P spicy -pl core -am jmhmin:select jmhmin:check")
        .ok()
        .says("No code changed")
        .says("no code changed");
    fixture.edit("core/src/main/java/core/Calc.java", "return -a;", &format!("{SLOW} return -a;"));
    for modules in ["!app", "core"] {
        build(&fixture, &format!("mvn -P spicy -pl {modules} jmhmin:check -Djmhmin.threshold=20% -Dtoken=hush"))
            .exits(1)
            .says("1 benchmark regressed: core.CalcCheck#negates")
            .says("at core/src/main/java/core/Calc.java:")
            .says(&format!("--projects={modules}"))
            .never_says("hush");
    }
}
