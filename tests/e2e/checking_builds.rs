//! Tests `check` on changes that show only if an unusual build is read correctly.

use crate::harness::{Fixture, Outcome, SLOW, list, other_jdk, outcomes, text};

const CALC: &str = "src/main/java/p/Calc.java";

#[test]
fn a_gradle_build_without_the_java_plugin_is_no_pass() {
    let fixture = Fixture::new("gradle-single");
    fixture.write("build.gradle", "apply plugin: 'java-base'");
    fixture.branched().run("check").refuses(
        3,
        "gradle-single: none of its Gradle projects has the `java` plugin",
        "[[module]]",
    );
}

#[test]
#[ignore = "slow: it runs Gradle"]
fn gradle_builds_again_after_an_edit_to_an_included_build_or_an_applied_script() {
    let fixture = Fixture::new("gradle-single");
    fixture.write("settings.gradle", "rootProject.name = 'single'\nincludeBuild 'lib'");
    fixture.write("lib/settings.gradle", "");
    fixture.write("lib/build.gradle", "apply plugin: 'java'\ngroup = 'g'");
    fixture
        .write("lib/src/main/java/l/Lib.java", "package l; public class Lib { public static int one() { return 1; } }");
    fixture.write("scripts/more.gradle", "dependencies { implementation 'g:lib' }");
    let data = "tasks.register('data') { def made = file('build/data.txt'); doLast { made.parentFile.mkdirs(); made.text = '' } }";
    let script = format!("apply from: \"$rootDir/scripts/more.gradle\"\n{data}\ntest.dependsOn 'data'\n");
    fixture.write("build.gradle", fixture.read("build.gradle") + &script);
    fixture.write("src/main/java/p/User.java", "package p; class User { static int one() { return l.Lib.one(); } }");
    fixture.write(
        "src/test/java/p/UserTest.java",
        "package p; public class UserTest { @org.junit.Test public void uses() { User.one(); } }",
    );
    let fixture = fixture.branched();
    assert!(outcomes(&fixture.json("check")).is_empty());
    assert!(fixture.root.join("build/data.txt").exists());
    fixture.run("project").ok().never_says("Building");

    fixture.write("scripts/more.gradle", "dependencies { implementation 'g:lib:1' }");
    fixture.run("project").ok().says("Building");
    fixture.edit("lib/src/main/java/l/Lib.java", "return", &format!("{SLOW} return"));
    assert_eq!(outcomes(&fixture.run("check --format json").exits(1).printed()), [("lib.jar", "regressed")].into());
}

#[test]
#[ignore = "slow"]
fn the_variant_of_a_multi_release_class_that_the_tests_load_is_checked() {
    let fixture = Fixture::new("vintage").with_fake_measurer();
    let newer = "<executions><execution><id>11</id><goals><goal>compile</goal></goals><configuration><release>11</release>\
        <multiReleaseOutput>true</multiReleaseOutput><compileSourceRoots><root>${project.basedir}/src/main/java11</root>\
        </compileSourceRoots></configuration></execution></executions>";
    let first = "<configuration><classesDirectory>target/classes/META-INF/versions/11</classesDirectory>\
        <additionalClasspathElements><element>target/classes</element></additionalClasspathElements></configuration>";
    fixture.edit("pom.xml", "3.13.0</version>", &format!("3.13.0</version>{newer}"));
    fixture.edit("pom.xml", "3.5.2</version>", &format!("3.5.2</version>{first}"));
    let variants = ["src/main/java/p/Two.java", "src/main/java11/p/Two.java"];
    variants.iter().for_each(|file| fixture.write(file, "package p; class Two { static int two() { return 2; } }"));
    fixture.write(
        "src/test/java/p/TwoTest.java",
        "package p; public class TwoTest { @org.junit.Test public void is() { Two.two(); } }",
    );
    let fixture = fixture.branched();
    variants.iter().for_each(|file| fixture.edit(file, "return", &format!("{SLOW} return")));
    fixture.edit(variants[0], "return 2", "return 3");
    let report = fixture.run("check --test TwoTest --format json").exits(1).printed();
    assert_eq!(outcomes(&report), [("p.Two.two()", "regressed"), ("target/classes/p/Two.class", "not-checked")].into());
}

#[test]
#[ignore = "slow: it compiles Kotlin"]
fn kotlins_inline_functions_and_hyphenated_classes_are_checked() {
    let fixture = Fixture::new("kotlin");
    let file = "src/main/kotlin/p/Odd.kt";
    fixture.write(file, "@file:JvmName(\"-Odd\")\npackage p\ninline fun twice(f: () -> Int): Int { return f() + f() }\nfun one(): Int { return 1 }");
    let tests = "@org.junit.jupiter.api.Test fun inlines() { check(twice { 2 } == 4) }\n@org.junit.jupiter.api.Test fun calls() { one() }";
    fixture.write("src/test/kotlin/p/OddTest.kt", format!("package p\nclass OddTest {{ {tests} }}"));
    let fixture = fixture.branched();
    fixture.edit(file, "return f()", &format!("{SLOW} return f()"));
    fixture.edit(file, "return 1", &format!("{SLOW} return 1"));
    let report = fixture.run("check --format json").exits(1).printed();
    assert_eq!(outcomes(&report), [("p.-Odd.one()", "regressed"), ("p.-Odd.twice(Function0)", "regressed")].into());
}

#[test]
#[ignore = "needs MAVEN39_HOME"]
fn mavens_build_cache_does_not_leave_the_base_without_classes() {
    let fixture = Fixture::new("vintage");
    let cache = "<groupId>org.apache.maven.extensions</groupId><artifactId>maven-build-cache-extension</artifactId><version>1.2.0</version>";
    fixture.write(".mvn/extensions.xml", format!("<extensions><extension>{cache}</extension></extensions>"));
    let fixture = fixture.branched();
    let programs = std::path::Path::new(&std::env::var("MAVEN39_HOME").unwrap()).join("bin");
    let path = std::env::join_paths(
        [programs.clone()].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
    )
    .unwrap();
    let place = format!("-Dmaven.build.cache.location={}", fixture.root.with_file_name("cache").display());
    Outcome::of(fixture.program(programs.join("mvn").to_str().unwrap()).args([
        "-B",
        "package",
        "-Dmaven.test.failure.ignore",
        &place,
    ]))
    .ok();
    fixture.edit(CALC, "return -a;", "return 0 - a;");
    let selection =
        Outcome::of(fixture.command("select --since main --format json --build-arg").arg(place).env("PATH", path))
            .json();
    assert_eq!(list(&selection["since"]["changed"]).iter().map(text).collect::<Vec<_>>(), ["p.Calc#negate(I)I"]);
}

#[test]
#[ignore = "slow"]
fn production_code_beside_a_benchmark_stays_production_code() {
    let fixture = Fixture::new("suite");
    fixture.write("bench/src/main/java/p/App.java", "package p; class App { int one() { return 1; } }");
    let fixture = fixture.branched();
    fixture.edit("bench/src/main/java/p/App.java", "1", "2");
    fixture.edit("bench/src/main/java/p/Helper.java", "return Work", &format!("{SLOW} return Work"));
    let report = fixture.json("check");
    assert_eq!(
        outcomes(&report),
        [("bench/src/main/java/p/Helper.java", "not-checked"), ("p.App.one()", "not-checked")].into()
    );
}

#[test]
#[ignore = "needs JDK8_HOME"]
fn literals_are_not_folded_in_run_or_on_java_8() {
    let fixture = Fixture::new("small").with_normal_jvms();
    let rounds = "a = a * a % 1009 + 7;".repeat(12);
    let mix = format!("public class Calc {{ static int[] none = {{0}}; static int mix(int a) {{ {rounds} return a; }}");
    fixture.edit(CALC, "public class Calc {", &mix);
    fixture.edit(
        "src/test/java/p/CalcTest.java",
        "@Test",
        "@Test void mixes() { if (Calc.mix(3) < 0) throw new Error(); } @Test",
    );
    let (fixture, old) = (fixture.branched(), other_jdk("small", "JDK8_HOME"));
    fixture.run("select --test '#mixes'").ok();
    fixture.run("run -- -f 1 -wi 0 -i 1 -r 1s -jvmArgs '-XX:+UnlockDiagnosticVMOptions -XX:+PrintInlining'").ok();
    let log = fixture.read(".jmhmin/logs/jmh.log");
    assert!(log.lines().any(|line| line.contains("p.Calc::mix") && line.contains("disallowed by Compile")), "{log}");
    // One more addition, but the result is no longer known in advance.
    fixture.edit(CALC, "int mix(int a) {", "int mix(int a) { a += none[0];");
    assert_eq!(
        outcomes(&fixture.json(&format!("check --threshold 2x {old}"))),
        [("p.Calc.mix(int)", "unchanged")].into()
    );
}

#[cfg(unix)]
#[test]
fn the_copy_of_the_base_has_the_repositorys_branches_and_hash_format() {
    let fixture = Fixture::new("vintage");
    fixture.write("mvnw", "git log -1 origin/release main || exit 1\nexec mvn \"$@\"\n");
    let fixture = fixture.branched();
    fixture.git("update-ref refs/remotes/origin/release main");
    fixture.write("src/main/java/p/Unused.java", "package p; interface Unused {}");
    Outcome::of(fixture.command("check --base main").env("GIT_DEFAULT_HASH", "sha256"))
        .ok()
        .says("Checking out the base");
}
