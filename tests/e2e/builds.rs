//! Tests that jmhmin reads Maven and Gradle builds as the tools do, and runs tests with the settings that they give.

use crate::harness::{BRIEFLY, EVERYTHING, Fixture, Outcome, jdk_program, list, picked, text, tree};
use serde_json::{Value, json};
use std::path::Path;

/// The tests of these fixtures check their own JVM, folder and resources.
fn selects_and_runs_both_modules(fixture: &Fixture, flags: &str, out: &str) {
    let before = tree(&fixture.root);
    let selection = fixture.json(&format!("{EVERYTHING} {flags}"));
    assert_eq!(selection["rejected"], json!([]));
    assert_eq!(picked(&selection), ["app.AppCheck#seesItsSurroundings", "core.CalcCheck#negates"].into());
    let app = &selection["benchmarks"][0];
    assert_eq!(app["covers"], json!(["app.App#total()I", "core.Calc#add(II)I", "core.Calc#sum(I)I"]));
    assert_eq!(Path::new(text(&app["jar"])), fixture.root.join(out).join("modules/app/benchmarks.jar"));

    fixture.run(&format!("run {BRIEFLY}")).ok().never_says("Building").says("Wrote 2 results");
    let results = fixture.read(&format!("{out}/results.json"));
    assert!(results.contains("-Xmx200m") && !results.contains("javaagent"), "{results}");
    assert_eq!(tree(&fixture.root), before);
}

fn module<'a>(project: &'a Value, name: &str) -> &'a Value {
    list(&project["modules"]).iter().find(|module| module["name"] == name).unwrap()
}

fn jar_names(module: &Value) -> Vec<&str> {
    let names =
        list(&module["classpath"]).iter().map(|entry| Path::new(text(entry)).file_name().unwrap().to_str().unwrap());
    let mut jars: Vec<_> = names.filter(|name| name.ends_with(".jar")).collect();
    jars.sort_unstable();
    jars
}

#[test]
fn a_maven_reactor_works_in_an_awkward_folder() {
    let fixture = Fixture::copy("tests/fixtures/reactor", "my [new] café");
    selects_and_runs_both_modules(&fixture, "-P spicy", "target/jmhmin");
    let shown = fixture.run("project -P spicy").ok().stdout;
    for fact in ["extra", "ISO-8859-1", "-Dflavour=spicy", "**/*Check.class", "network", "junit-jupiter-api-5.13.4.jar"]
    {
        assert!(shown.contains(fact), "no {fact} in {shown}");
    }
}

#[test]
fn without_the_build_a_reactor_reads_as_maven_reads_it() {
    let built = Fixture::new("reactor").json("project -P spicy");
    let fixture = Fixture::new("reactor");
    let read = fixture.run("project -P spicy --no-build --format json").says("lacks the property undefined").json();
    for name in ["core", "app"] {
        let (built, read) = (module(&built, name), module(&read, name));
        assert_eq!(jar_names(read), jar_names(built));
        for field in ["encoding", "release", "filter", "environment"] {
            assert_eq!(read[field], built[field], "{field}");
        }
    }
    assert!(text(&module(&read, "core")["sources"][1]).ends_with("extra"));
    selects_and_runs_both_modules(&fixture, "-P spicy --no-build", "target/jmhmin");
    assert!(!fixture.root.join("core/target").exists());
}

#[test]
#[ignore = "slow: it runs Gradle"]
fn a_gradle_build_in_both_dsls_works_with_and_without_gradle() {
    let fixture = Fixture::copy("tests/fixtures/gradle", "my [new] café");
    selects_and_runs_both_modules(&fixture, "", "build/jmhmin");
    fixture.edit("core/src/main/java/core/Calc.java", "return -a;", "return 0 - a;");
    fixture.run(EVERYTHING).ok().says("Tracing 1 affected test\n");

    let fixture = Fixture::new("gradle");
    fixture.edit("core/build.gradle", "id 'java-library'", "id 'java-library'\n    id 'antlr'");
    fixture.run("project --no-build").ok().says("`id 'antlr'` in core is not understood");
    selects_and_runs_both_modules(&fixture, "--no-build", "build/jmhmin");
}

#[test]
#[ignore = "needs JDK25_HOME"]
fn a_gradle_toolchain_is_used_throughout() {
    let jdk = std::env::var("JDK25_HOME").unwrap();
    let fixture = Fixture::new("gradle").with_normal_jvms();
    fixture.edit(
        "gradle.properties",
        "org.",
        &format!("toolchain=25\norg.gradle.java.installations.paths={jdk}\norg."),
    );
    fixture.edit(
        "app/build.gradle.kts",
        "options.encoding",
        "options.compilerArgs.add(\"--enable-preview\"); options.encoding",
    );
    fixture.edit("app/src/main/java/app/App.java", "Calc.sum(10)", "Calc.sum(10) instanceof byte small ? small : 0");
    selects_and_runs_both_modules(&fixture, "", "build/jmhmin");
    assert!(fixture.read("build/jmhmin/results.json").contains("\"jdkVersion\": \"25"));
}

#[test]
#[ignore = "needs JDK8_HOME"]
fn surefire_can_name_another_jvm_even_java_8() {
    let fixture = Fixture::new("vintage").with_normal_jvms();
    let jvm = format!("<configuration><jvm>{}/bin/java</jvm></configuration>", std::env::var("JDK8_HOME").unwrap());
    fixture.edit("pom.xml", "<version>3.5.2</version>", &format!("<version>3.5.2</version>{jvm}"));
    assert_eq!(picked(&fixture.json(EVERYTHING)).len(), 8);
    fixture.run(&format!("run {BRIEFLY}")).ok();
    assert!(fixture.read("target/jmhmin/results.json").contains("\"jdkVersion\": \"1.8"));
}

#[cfg(unix)]
#[test]
fn the_wrapper_is_used_and_given_the_build_options() {
    let fixture = Fixture::new("vintage");
    fixture.run("project").ok();
    fixture.write("mvnw", "echo \"$@\" > called.txt\nexec mvn \"$@\"\n");
    let settings = std::fs::read_to_string(dirs::home_dir().unwrap().join(".m2/settings.xml"));
    fixture.write("own.xml", settings.unwrap_or("<settings/>".into()));
    fixture.run("project --offline -P fast --settings own.xml --build-arg -Da=b").ok();
    let called = fixture.read("called.txt");
    for option in ["--offline", "-Pfast", "own.xml", "-Da=b"] {
        assert!(called.contains(option), "no {option} in {called}");
    }
    fixture.write("mvnw", "echo 'wget: Failed to fetch it'; exit 1");
    fixture.run("project").refuses(3, "wrapper can't start Maven", "--no-wrapper");
    fixture.run("project --no-wrapper").ok();
}

#[test]
fn a_folder_of_jars_and_a_huge_class_path_need_no_repository() {
    let fixture = Fixture::new("small");
    let project = fixture.json("project");
    let small = module(&project, "small");
    let tools = ["asm", "jmh", "junit"].iter().flat_map(|role| list(&small["tools"][role])).map(|jar| ("tools", jar));
    for (folder, jar) in tools.chain(list(&small["classpath"]).iter().map(|jar| ("lib", jar))) {
        let jar = Path::new(text(jar));
        if let Ok(bytes) = std::fs::read(jar) {
            fixture.write(&format!("{folder}/{}", jar.file_name().unwrap().display()), bytes);
        }
    }
    for n in 0..700 {
        fixture.write(&format!("more/{n:0200}/empty.txt"), "");
    }
    fixture.write("jmhmin.toml", "jars = 'tools'\n[[module]]\nclasspath = ['lib/*.jar', 'more/*']\n");
    let selection = fixture.json("select --count 1 --bundle 1 --offline --build-arg=-Dmaven.repo.local=nowhere");
    assert_eq!(picked(&selection), ["p.CalcTest#sums"].into());
    fixture.run(&format!("run {BRIEFLY}")).ok();
    fixture.run("select --jars lib").refuses(2, "has no jar of asm", "leave out --jars");
}

#[test]
fn a_module_that_needs_a_packaged_one_is_left_out_but_other_failures_stop_all() {
    let fixture = Fixture::new("reactor");
    std::fs::remove_file(fixture.root.join("core/src/main/java/module-info.java")).unwrap();
    fixture.write("app/src/main/java/module-info.java", "module app { requires core; requires other; }");
    let project = fixture.run("project --format json").says("app is left out").json();
    assert_eq!((list(&project["modules"]).len(), &project["modules"][0]["name"]), (1, &json!("core")));
    fixture.write("app/src/main/java/module-info.java", "module app { exports absent; }");
    fixture.run("project").refuses(3, "does not compile", "Fix the code");
}

#[test]
fn tests_may_be_compiled_in_another_phase_and_the_commit_is_no_part_of_their_jvm() {
    let fixture = Fixture::new("vintage");
    let moved =
        "<executions><execution><id>default-testCompile</id><phase>process-classes</phase></execution></executions>";
    fixture.edit("pom.xml", "<version>3.13.0</version>", &format!("<version>3.13.0</version>{moved}"));
    let shown = fixture.run("project --build-arg=-Dgit.commit.id=abc --build-arg=-Dmode=odd").ok().stdout;
    assert!(shown.contains("-Dmode=odd") && !shown.contains("git.commit"), "{shown}");
}

#[test]
fn benchmarks_that_a_build_skips_are_warned_of_but_not_those_that_the_settings_leave_out() {
    let (built, declared) = (Fixture::new("reactor"), Fixture::new("small"));
    built.write("core/src/jmh/java/Old.java", "class Old {}");
    built.run("project --no-build").ok().says("the build does not compile");
    declared.write("src/jmh/java/Old.java", "class Old {}");
    declared.edit("jmhmin.toml", "[[module]]", "[[module]]\nbenchmark-sources = []");
    declared.run("project").ok().never_says("warning");
}

#[cfg(unix)]
#[test]
fn the_jdk_behind_a_shim_is_found() {
    let fixture = Fixture::new("small");
    for name in ["java", "javac"] {
        let (shim, real) = (format!("tools/bin/{name}"), which::which(jdk_program(name).get_program()).unwrap());
        fixture.write(&shim, format!("#!/bin/sh\nexec {real:?} \"$@\"\n"));
        Outcome::of(fixture.program("chmod").args(["+x", &shim])).ok();
    }
    let path = format!("{}:{}", fixture.root.join("tools/bin").display(), std::env::var("PATH").unwrap());
    let project =
        Outcome::of(fixture.command("project --format json").env_remove("JAVA_HOME").env("PATH", path)).json();
    assert!(Path::new(text(&project["modules"][0]["jdk"])).join("lib/modules").is_file());
}

#[test]
#[ignore = "slow: it fetches another ASM"]
fn a_setting_names_the_version_of_asm() {
    let fixture = Fixture::new("vintage");
    fixture.run("project --asm '9 <'").refuses(2, "is no version of ASM", "Give --asm");
    let tools = fixture.json("project --asm 9.8")["modules"][0]["tools"].to_string();
    assert!(tools.contains("asm-tree-9.8.jar") && tools.contains("asm-9.8.jar"), "{tools}");
    fixture.run("features --asm 9.8").ok();
}
