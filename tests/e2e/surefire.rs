//! Tests that Surefire's settings, and the options with which Maven starts, mean to jmhmin what they mean to Maven.

use crate::harness::{Fixture, Outcome, list, text};
use serde_json::{Value, json};
use std::path::Path;

fn configured(configuration: &str) -> Fixture {
    let fixture = Fixture::new("vintage");
    let version = "<version>3.5.2</version>";
    fixture.edit("pom.xml", version, &format!("{version}<configuration>{configuration}</configuration>"));
    fixture
}

/// Gives the file names on the module's class path, without versions.
fn class_path(module: &Value) -> Vec<&str> {
    let names =
        list(&module["classpath"]).iter().map(|entry| Path::new(text(entry)).file_name().unwrap().to_str().unwrap());
    names.map(|name| name.rsplit_once('-').filter(|_| name.ends_with(".jar")).map_or(name, |(stem, _)| stem)).collect()
}

#[test]
fn the_properties_file_has_javas_syntax_and_its_place_among_the_other_properties() {
    let fixture = configured(
        "<systemPropertiesFile>t.properties</systemPropertiesFile>
         <systemProperties><property><name>low</name><value>pom</value></property></systemProperties>
         <systemPropertyVariables><high>pom</high></systemPropertyVariables>",
    );
    fixture.run("project").ok().says("the tests lack the properties in").says("t.properties");
    fixture.write(
        "t.properties",
        b"url=a\\:b\r\nname=caf\\u00e9 \xe9\nlist=a,\\\n  b\nspaced value\n! no\nlow=file\nhigh=file",
    );
    let project = fixture.run("project --format json").never_says("lack").json();
    let mut arguments = Vec::from_iter(list(&project["modules"][0]["jvm_args"]).iter().map(text));
    arguments.retain(|argument| !argument.starts_with("-Dbasedir"));
    assert_eq!(
        arguments,
        ["-ea", "-Dhigh=pom", "-Dlist=a,b", "-Dlow=file", "-Dname=café é", "-Dspaced=value", "-Durl=a:b"]
    );
}

#[test]
fn the_class_path_follows_the_folders_and_the_excluded_and_added_dependencies() {
    let fixture = configured(
        "<classesDirectory>woven</classesDirectory><testClassesDirectory>checks</testClassesDirectory>
         <classpathDependencyExcludes><exclude>org.ham*:*</exclude></classpathDependencyExcludes>
         <additionalClasspathDependencies><dependency>
           <groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter-api</artifactId><version>5.13.4</version>
           <exclusions><exclusion><groupId>org.junit.platform</groupId><artifactId>*</artifactId></exclusion></exclusions>
         </dependency></additionalClasspathDependencies>
         <dependenciesToScan><dependency>junit:junit</dependency></dependenciesToScan>",
    );
    fixture.write("woven/empty", "");
    let project = fixture.run("project --format json").says("does not follow Surefire's dependenciesToScan").json();
    let module = &project["modules"][0];
    assert_eq!(class_path(module), ["checks", "woven", "junit", "junit-jupiter-api", "opentest4j", "apiguardian-api"]);
    assert_eq!(module["classes"], json!([fixture.root.join("woven")]));
    assert_eq!(module["test_classes"], json!([fixture.root.join("checks")]));
    fixture.run("project --no-build").ok().says("does not follow Surefire's classpathDependencyExcludes");
}

#[test]
fn an_excluded_scope_and_an_excluded_variable_do_not_reach_the_tests() {
    let fixture = configured(
        "<classpathDependencyScopeExclude>runtime</classpathDependencyScopeExclude>
         <excludedEnvironmentVariables><name>SEASON</name></excludedEnvironmentVariables>",
    );
    let library =
        "<dependency><groupId>org.opentest4j</groupId><artifactId>opentest4j</artifactId><version>1.3.0</version>";
    fixture.edit("pom.xml", "</dependencies>", &format!("{library}</dependency></dependencies>"));
    assert_eq!(
        class_path(&fixture.json("project")["modules"][0]),
        ["test-classes", "classes", "junit", "hamcrest-core"]
    );
    let test = "package p; public class SeasonTest { @org.junit.Test public void writes() throws Exception {
        new java.io.File(\"target/season-\" + System.getenv(\"SEASON\")).createNewFile(); } }";
    fixture.write("src/test/java/p/SeasonTest.java", test);
    Outcome::of(fixture.command("features --test SeasonTest").env("SEASON", "winter")).ok();
    assert!(fixture.root.join("target/season-null").exists());
}

#[test]
fn a_build_that_compiles_no_tests_says_how_to_override_that() {
    let fixture = Fixture::new("vintage");
    fixture.edit("pom.xml", "<properties>", "<properties><maven.test.skip>true</maven.test.skip>");
    let remedy = "--build-arg=-Dmaven.test.skip=false";
    fixture.run("select").exits(3).says("the build compiles no tests of vintage").says(remedy);
    fixture.run(&format!("project {remedy}")).ok().never_says("compiles no tests");
}

#[test]
fn a_quiet_maven_and_the_users_own_extension_work_with_an_empty_cache() {
    let fixture = Fixture::new("vintage");
    fixture.write(".mvn/maven.config", "--quiet\n-Dmaven.ext.class.path=own.jar\n");
    fixture.write("mvnw", "echo \"$@\" > called.txt\nexec mvn \"$@\"\n");
    Outcome::of(fixture.command("project").env("JMHMIN_CACHE", fixture.root.join("target/cache"))).ok();
    assert!(fixture.read("called.txt").contains("-Dmaven.ext.class.path=own.jar:"));
}
