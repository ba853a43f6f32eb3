//! Reads a Gradle project's modules from its scripts, for `--no-build`.
//!
//! A script is a program, so only plain statements are understood. Any other statement that may matter is reported.

use super::UnresolvedModule;
use super::repository::Dependency;
use crate::jvm::build::workspace::Workspace;
use crate::jvm::project::Project;
use crate::system::files;
use anyhow::Result;
use regex::{Captures, Regex};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// These configurations end up on the class path of tests or benchmarks.
const CONFIGURATIONS: &str = "api implementation compileOnly runtimeOnly testImplementation testCompileOnly testRuntimeOnly jmh jmhImplementation";

/// These plugins add no sources, dependencies or test settings.
const PLAIN_PLUGINS: &str =
    "java java-library application maven-publish signing jacoco checkstyle pmd idea eclipse me.champeau.jmh dev.jmhmin";

/// These statements change nothing about which tests run, or how.
const IGNORED_TEST_SETTINGS: &str =
    "useJUnitPlatform useJUnit useTestNG maxParallelForks forkEvery finalizedBy failFast";

/// Holds one statement, with the headings of the blocks around it.
struct Statement {
    blocks: Vec<String>,
    text: String,
}

/// Reads the modules, and adds the scripts and whatever was not understood to `project`.
pub fn read(workspace: &Workspace, project: &mut Project) -> Result<Vec<UnresolvedModule>> {
    project.tool = "gradle, not run".into();
    let root = &workspace.root;
    let mut variables = BTreeMap::new();
    let properties = read_if_present(&root.join("gradle.properties"))?;
    variables.extend(
        properties.lines().filter_map(|line| line.split_once('=')).map(|(k, v)| (k.trim().into(), v.trim().into())),
    );
    let catalog = parse_catalog(&read_if_present(&root.join("gradle/libs.versions.toml"))?);
    let mut root_name = files::file_name(root);
    let mut paths = vec![String::new()];
    for statement in read_script(root, "settings", project, &mut variables)? {
        match statement.first_word() {
            "include" => paths.extend(statement.strings().iter().map(|path| path.trim_start_matches(':').to_owned())),
            "rootProject.name" => root_name = statement.strings().concat(),
            "includeBuild" | "project" => project.gaps.push(format!("`{}` is not followed", statement.text)),
            _ => {}
        }
    }
    let shared = read_script(root, "build", project, &mut variables)?;
    let mut modules = Vec::new();
    for path in paths {
        let folder = files::with_native_separators(&root.join(path.replace(':', "/")));
        let own =
            if path.is_empty() { Vec::new() } else { read_script(&folder, "build", project, &mut variables.clone())? };
        let applies = |s: &&Statement| s.is_in("allprojects") || s.is_in("subprojects") != path.is_empty();
        let mut unresolved = UnresolvedModule {
            class_folders: Some(["main", "test"].map(|set| folder.join("build/classes/java").join(set))),
            ..Default::default()
        };
        let name = if path.is_empty() { root_name.clone() } else { path.replace(':', "-") };
        unresolved.declared.folder = folder;
        for statement in shared.iter().filter(applies).chain(&own) {
            if apply(statement, &catalog, &mut unresolved).is_none() {
                project.gaps.push(format!("`{}` in {name} is not understood", statement.text));
            }
        }
        let has_sources = unresolved.declared.folder.join("src").is_dir() || unresolved.declared.sources.is_some();
        unresolved.declared.name = Some(name);
        modules.extend((has_sources || !path.is_empty()).then_some(unresolved));
    }
    Ok(modules)
}

/// Applies a statement to the module. Gives `None` if the statement may matter and is not understood.
fn apply(statement: &Statement, catalog: &BTreeMap<String, String>, unresolved: &mut UnresolvedModule) -> Option<()> {
    let (word, strings, declared) = (statement.first_word(), statement.strings(), &mut unresolved.declared);
    let among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let setting = word.rsplit('.').next().unwrap_or(word);
    if statement.is_in("buildscript") {
        return Some(());
    } else if statement.is_in("dependencies") && among(CONFIGURATIONS, word) {
        return add_dependency(statement, catalog, unresolved);
    } else if statement.is_in("plugins") || word == "apply" {
        return among(PLAIN_PLUGINS, strings.first().map_or(statement.text.trim_matches('`'), String::as_str))
            .then_some(());
    } else if statement.is_in("sourceSets") || word.starts_with("sourceSets") {
        let context = format!("{} {word}", statement.blocks.join(" "));
        let (folders, usual) = match (context.contains("main"), context.contains("test"), context.contains("resources"))
        {
            (true, false, false) => (&mut declared.sources, "src/main/java"),
            (true, false, true) => (&mut declared.resources, "src/main/resources"),
            (false, true, false) => (&mut declared.test_sources, "src/test/java"),
            (false, true, true) => (&mut declared.test_resources, "src/test/resources"),
            _ => return Some(()),
        };
        let replaces = setting == "setSrcDirs" || statement.text.contains(" = ");
        let folders =
            if replaces { folders.insert(Vec::new()) } else { folders.get_or_insert_with(|| vec![usual.into()]) };
        folders.extend(strings.iter().map(PathBuf::from));
        return (word.to_lowercase().contains("srcdir") && !strings.is_empty()).then_some(());
    }
    let in_test = statement
        .blocks
        .last()
        .is_some_and(|block| pattern(r"^(tasks\.)?test$|\bTest\b|.test.\)|^useJUnitPlatform").is_match(block));
    match (setting, strings.as_slice()) {
        ("encoding", [encoding]) => declared.encoding = Some(encoding.clone()),
        _ if word.contains("options.release") || setting == "targetCompatibility" => {
            declared.release = Some(pattern(r"(\d+)\D*$").captures(&statement.text)?[1].into());
        }
        _ if !in_test || among(IGNORED_TEST_SETTINGS, word) => {}
        _ if strings.iter().any(|text| text.contains('$')) => return None,
        ("jvmArgs", [_, ..]) => declared.jvm_args.extend(strings),
        ("maxHeapSize", [size]) => declared.jvm_args.push(format!("-Xmx{size}")),
        ("systemProperty", [key, value]) => drop(declared.properties.insert(key.clone(), value.clone())),
        ("environment", [key, value]) => drop(declared.environment.insert(key.clone(), value.clone())),
        ("include", [_, ..]) => declared.includes.extend(strings),
        ("exclude", [_, ..]) => declared.excludes.extend(strings),
        ("includeTags", [_, ..]) => declared.include_tags.extend(strings),
        ("excludeTags", [_, ..]) => declared.exclude_tags.extend(strings),
        _ => return None,
    }
    (!statement.is_in("filter")).then_some(())
}

fn add_dependency(
    statement: &Statement,
    catalog: &BTreeMap<String, String>,
    unresolved: &mut UnresolvedModule,
) -> Option<()> {
    let strings = statement.strings();
    if statement.text.contains("project(") {
        unresolved.declared.depends_on.push(strings.first()?.trim_start_matches(':').replace(':', "-"));
        return (!statement.text.contains("testFixtures")).then_some(());
    }
    let coordinates = match pattern(r"\blibs\.([\w.]+)").captures(&statement.text) {
        Some(alias) => catalog.get(&alias[1])?.clone(),
        // Joining also covers the long form, which names the group, the name and the version separately.
        None => strings.join(":"),
    };
    let dependency = Dependency::parse(&coordinates).filter(|_| !coordinates.contains(['$', '/', '*']))?;
    if statement.text.to_lowercase().contains("platform(") {
        unresolved.dependencies.managed.push(Dependency { scope: "import".into(), ..dependency });
    } else if dependency.artifact != "junit-platform-launcher" {
        unresolved.dependencies.direct.push(dependency);
    }
    Some(())
}

/// Gives the coordinates of each `libs.` alias in a version catalog.
fn parse_catalog(text: &str) -> BTreeMap<String, String> {
    let catalog = toml::Value::Table(text.parse().unwrap_or_default());
    let coordinates = |library: &toml::Value| {
        let text = |field| library.get(field).and_then(toml::Value::as_str);
        let referred = || catalog.get("versions")?.get(library.get("version")?.get("ref")?.as_str()?)?.as_str();
        let parts = [library.as_str(), text("module"), text("group"), text("name"), text("version").or_else(referred)];
        parts.into_iter().flatten().collect::<Vec<_>>().join(":")
    };
    let libraries = catalog.get("libraries").and_then(toml::Value::as_table).into_iter().flatten();
    libraries.map(|(alias, library)| (alias.replace(['-', '_'], "."), coordinates(library))).collect()
}

/// Gives the statements of a Groovy or Kotlin script. Variables that hold plain strings are filled in.
fn read_script(
    folder: &Path,
    name: &str,
    project: &mut Project,
    variables: &mut BTreeMap<String, String>,
) -> Result<Vec<Statement>> {
    let files = ["gradle", "gradle.kts"].map(|extension| folder.join(format!("{name}.{extension}")));
    let text = read_if_present(&files[0])? + &read_if_present(&files[1])?;
    project.build_files.extend(files);
    let token = pattern(r#"(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[,(\[]\s*|."#);
    let variable = pattern(r"\$\{?(\w+)\}?");
    let assignment = pattern(r#"^(?:def |val |var |ext\.)?(\w+)\s*=\s*["']([^"'$]*)["']$"#);
    let (mut statements, mut blocks, mut current) = (Vec::new(), Vec::new(), String::new());
    for token in token.find_iter(&text).map(|token| token.as_str()).chain(["\n"]) {
        if !matches!(token, "{" | "}" | ";" | "\n") {
            let is_comment = token.starts_with("//") || token.starts_with("/*");
            current.push_str(if is_comment { "" } else { token });
            continue;
        }
        let fill = |found: &Captures| variables.get(&found[1]).cloned().unwrap_or_else(|| found[0].to_owned());
        let text = variable.replace_all(std::mem::take(&mut current).trim(), fill).into_owned();
        variables.extend(assignment.captures(&text).map(|found| (found[1].to_owned(), found[2].to_owned())));
        let statement = Statement { blocks: blocks.clone(), text: text.clone() };
        // A dependency may open a block of its own.
        if !text.is_empty() && (token != "{" || statement.is_in("dependencies")) {
            statements.push(statement);
        }
        match token {
            "{" => blocks.push(text),
            "}" => drop(blocks.pop()),
            _ => {}
        }
    }
    Ok(statements)
}

impl Statement {
    fn is_in(&self, block: &str) -> bool {
        self.blocks.iter().any(|heading| heading == block)
    }

    fn first_word(&self) -> &str {
        self.text.trim_start_matches('"').split(|c: char| !c.is_alphanumeric() && c != '.').next().unwrap_or_default()
    }

    fn strings(&self) -> Vec<String> {
        // Kotlin quotes a configuration's name inside `subprojects`.
        let strings = pattern(r#""([^"]*)"|'([^']*)'"#);
        let found = strings.find_iter(&self.text).filter(|found| found.start() > 0);
        found.map(|found| found.as_str()[1..found.len() - 1].to_owned()).collect()
    }
}

fn read_if_present(file: &Path) -> Result<String> {
    if file.exists() { files::read_text_up_to(file, files::LARGEST_SOURCE) } else { Ok(String::new()) }
}

fn pattern(regex: &str) -> Regex {
    Regex::new(regex).expect("the pattern is valid")
}
