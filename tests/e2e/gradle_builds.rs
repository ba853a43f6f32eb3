//! Tests Gradle builds that are set up in less usual ways.

use crate::harness::{EVERYTHING, Fixture, Outcome, list, picked, text};

fn with_lines(lines: &str) -> Fixture {
    let fixture = Fixture::new("gradle-single");
    fixture.write("build.gradle", fixture.read("build.gradle") + lines);
    fixture
}

#[test]
#[ignore = "slow: it starts Gradle twice"]
fn a_further_test_suite_is_named_until_it_is_taken_in() {
    let fixture = with_lines(
        "testing.suites { integrationTest(JvmTestSuite) { useJUnit(); dependencies { implementation project() } } }",
    );
    let code = "package p; public class Wide { public static int twice(int n) { return 2 * n; } }";
    fixture.write("src/main/java/p/Wide.java", code);
    let test = "package p; public class WideTest { @org.junit.Test public void doubles() { Wide.twice(2); } }";
    fixture.write("src/integrationTest/java/p/WideTest.java", test);
    fixture.run("project").ok().says("pass --test-task integrationTest");
    let line = format!("{EVERYTHING} --test-task integrationTest --format json");
    let selection = fixture.run(&line).never_says("--test-task").json();
    assert!(picked(&selection).contains("p.WideTest#doubles"), "{selection}");
}

#[test]
#[ignore = "slow: it starts Gradle"]
fn isolated_projects_are_read_and_what_the_test_task_needs_is_made() {
    let fixture = with_lines(
        "tasks.register('data') { def made = layout.buildDirectory.file('data'); doLast { made.get().asFile.text = '1' } }
         test.dependsOn('data')",
    );
    fixture.write("gradle.properties", "org.gradle.unsafe.isolated-projects=true");
    fixture.write("settings.gradle", "include 'other'");
    fixture.write("other/build.gradle", "apply plugin: 'java'");
    assert_eq!(list(&fixture.json("project")["modules"]).len(), 2);
    assert_eq!(fixture.read("build/data"), "1");
}

#[test]
#[ignore = "slow: it starts Gradle three times"]
fn the_remedy_for_dependency_verification_works() {
    let fixture = Fixture::new("gradle-single");
    let recording = ["--no-daemon", "--write-verification-metadata", "sha256", "testClasses", "jmhClasses"];
    Outcome::of(fixture.program("gradle").args(recording)).ok();
    let remedy = "--build-arg=--write-verification-metadata=sha256";
    fixture.run("project").refuses(3, "dependency verification refuses", remedy);
    fixture.run(&format!("project {remedy}")).ok();
    assert!(fixture.read("gradle/verification-metadata.xml").contains("asm-tree"));
}

#[test]
#[ignore = "slow: it starts Gradle twice"]
fn android_code_is_refused_or_left_out_by_name() {
    let fixture = Fixture::new("gradle-single");
    fixture.write("settings.gradle", "include 'app'");
    // Android's plugin is not on Maven Central. It adds an extension of this name.
    fixture.write("app/build.gradle", "extensions.add('android', new Object())");
    fixture.run("project").ok().says("can't measure Android code, and leaves out app");
    fixture.write("build.gradle", "");
    fixture.run("project").refuses(3, "can't measure Android code, and this build has no other: app", "Move the code");
}

#[test]
#[ignore = "slow: it compiles Kotlin"]
fn the_jvm_target_of_kotlin_multiplatform_is_a_module() {
    let fixture = Fixture::new("kotlin-multiplatform");
    assert_eq!(Vec::from_iter(picked(&fixture.json("select"))), ["p.SumsTest#addsUp"]);
}

#[test]
#[ignore = "needs GRADLE7_HOME"]
fn version_7_names_no_jdk_for_its_tests_and_is_still_read() {
    let fixture = Fixture::new("gradle-single");
    let path = format!("{}/bin:{}", std::env::var("GRADLE7_HOME").unwrap(), std::env::var("PATH").unwrap());
    let project = Outcome::of(fixture.command("project --format json").env("PATH", path)).json();
    assert_eq!(text(&project["modules"][0]["name"]), "single");
}
