//! Tests that Surefire's settings, and the options with which Maven starts, mean to jmhmin what they mean to Maven.

use crate::harness::{Fixture, Outcome, jdk_program, list, text};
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
         <suiteXmlFiles><file>testng.xml</file></suiteXmlFiles>",
    );
    fixture.write("woven/empty", "");
    let project = fixture.run("project --format json").says("does not follow Surefire's suiteXmlFiles").json();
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
#[ignore = "slow: it starts with an empty cache"]
fn a_quiet_maven_and_the_users_own_extension_work_with_an_empty_cache() {
    let fixture = Fixture::new("vintage");
    fixture.write(".mvn/maven.config", "--quiet\n-Dmaven.ext.class.path=own.jar\n");
    fixture.write("mvnw", "echo \"$@\" > called.txt\nexec mvn \"$@\"\n");
    Outcome::of(fixture.command("project").env("JMHMIN_CACHE", fixture.root.join("target/cache"))).ok();
    assert!(fixture.read("called.txt").contains("-Dmaven.ext.class.path=own.jar:"));
}

#[test]
#[ignore = "slow: it packages a jar and traces it"]
fn tests_in_a_scanned_dependency_are_traced() {
    let fixture = configured("<dependenciesToScan><dependency>kit:*</dependency></dependenciesToScan>");
    fixture.write("src/main/java/p/Shared.java", "package p; public class Shared { public static void work() {} }");
    let test = "package kit; public class KitTest { @org.junit.Test public void works() { p.Shared.work(); } }";
    fixture.write("src/test/java/kit/KitTest.java", test);
    fixture.run("project").ok();
    let jar = ["cf", "kit.jar", "-C", "target/test-classes", "kit"];
    Outcome::of(jdk_program("jar").args(jar).current_dir(&fixture.root)).ok();
    for folder in ["src/test/java/kit", "target"] {
        std::fs::remove_dir_all(fixture.root.join(folder)).unwrap();
    }
    let dependency = "<dependency><groupId>kit</groupId><artifactId>kit</artifactId><version>1</version>
        <scope>system</scope><systemPath>${project.basedir}/kit.jar</systemPath></dependency>";
    fixture.edit("pom.xml", "<dependencies>", &format!("<dependencies>{dependency}"));
    fixture.run("features").ok();
    assert_eq!(fixture.methods_called_by("kit.KitTest#works"), ["p.Shared#work"]);
}

#[test]
#[ignore = "needs JDK25_HOME"]
fn the_toolchain_that_the_build_chooses_runs_the_tests() {
    let (fixture, home) = (Fixture::new("vintage").with_normal_jvms(), std::env::var("JDK25_HOME").unwrap());
    let plugin = "<plugin><artifactId>maven-toolchains-plugin</artifactId><version>3.2.0</version>
        <executions><execution><goals><goal>toolchain</goal></goals></execution></executions>
        <configuration><toolchains><jdk><version>25</version></jdk></toolchains></configuration></plugin>";
    fixture.edit("pom.xml", "<plugins>", &format!("<plugins>{plugin}"));
    let toolchains = format!(
        "<toolchains><toolchain><type>jdk</type><provides><version>25</version></provides>
         <configuration><jdkHome>{home}</jdkHome></configuration></toolchain></toolchains>"
    );
    fixture.write("toolchains.xml", toolchains);
    let project = fixture.json("project --build-arg=--toolchains --build-arg=toolchains.xml");
    assert!(project["modules"][0]["jdk"].to_string().contains(&home), "{project}");
}
