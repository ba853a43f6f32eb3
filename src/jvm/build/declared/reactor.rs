//! Reads a Maven project's modules from their poms alone, for `--no-build`.

use super::UnresolvedModule;
use super::pom::{self, Pom};
use super::repository::{Dependencies, Repository};
use super::xml::XmlElement;
use crate::jvm::build::workspace::Workspace;
use crate::jvm::project::Project;
use crate::jvm::project::surefire::SurefireExecution;
use crate::settings::DeclaredModule;
use crate::system::errors;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// A plugin that is bound to one of these phases makes code or files that only the build can supply.
const GENERATING_PHASES: [&str; 4] =
    ["generate-sources", "generate-test-sources", "process-sources", "process-test-sources"];

/// Each of these Surefire settings skips all tests, and so does the property beside it.
const SKIP_SETTINGS: [(&str, &str); 3] =
    [("skip", "maven.test.skip"), ("skipTests", "skipTests"), ("skipExec", "maven.test.skip.exec")];

/// Of these Surefire settings, jmhmin follows some only if Maven runs, and the others not at all.
const UNFOLLOWED_SETTINGS: [&str; 9] = [
    "additionalClasspathDependencies",
    "additionalClasspathElements",
    "classesDirectory",
    "classpathDependencyExcludes",
    "classpathDependencyScopeExclude",
    "dependenciesToScan",
    "suiteXmlFiles",
    "systemProperties",
    "testClassesDirectory",
];

/// Reads the modules, and adds the poms and whatever could not be worked out to `project`.
pub fn read(
    workspace: &Workspace,
    repository: &mut Repository,
    project: &mut Project,
) -> Result<Vec<UnresolvedModule>> {
    project.tool = "maven, not run".into();
    let mut poms: Vec<Pom> = Vec::new();
    let mut next = vec![workspace.root.clone()];
    while let Some(path) = next.pop() {
        let file = dunce::canonicalize(if path.is_dir() { path.join("pom.xml") } else { path.clone() });
        let file = file.map_err(|_| {
            errors::wrong_input(format!("the module {} has no pom", path.display()), "Correct <modules>.")
        })?;
        if poms.iter().all(|pom| pom.files[0] != file) {
            let pom = repository.read_pom(&file)?;
            next.extend(pom.root.children_at("modules").iter().map(|module| file.with_file_name(module.text.trim())));
            project.build_files.extend(pom.files.iter().cloned());
            project.gaps.extend(pom.gaps.iter().cloned());
            repository.add_project_pom(&pom);
            poms.push(pom);
        }
    }
    poms.retain(|pom| pom.root.text_at("packaging") != Some("pom"));
    Ok(poms.iter().map(|pom| read_module(pom, &poms, &mut project.gaps)).collect())
}

fn read_module(pom: &Pom, all: &[Pom], gaps: &mut Vec<String>) -> UnresolvedModule {
    let root = &pom.root;
    let name = root.text_at("artifactId").unwrap_or("project");
    let folder = pom.files[0].parent().unwrap_or(Path::new("."));
    let mut dependencies = Dependencies::from_pom(pom);
    let siblings = dependencies.direct.extract_if(.., |needed| {
        all.iter().any(|pom| {
            pom.root.text_at("groupId") == Some(&needed.group)
                && pom.root.text_at("artifactId") == Some(&needed.artifact)
        })
    });
    let depends_on = siblings.map(|sibling| {
        if !sibling.classifier.is_empty() {
            gaps.push(format!("{name} lacks {sibling}"));
        }
        sibling.artifact
    });
    let depends_on = depends_on.collect();
    for plugin in root.children_at("build/plugins") {
        let artifact = plugin.text_at("artifactId").unwrap_or_default();
        let generates =
            |execution: &XmlElement| execution.text_at("phase").is_some_and(|phase| GENERATING_PHASES.contains(&phase));
        if artifact != "build-helper-maven-plugin" && plugin.children_at("executions").iter().any(generates) {
            gaps.push(format!("{name} lacks whatever {artifact} generates"));
        }
    }
    let compiler = PluginConfiguration {
        pom,
        configuration: pom.plugin("maven-compiler-plugin").at("configuration").cloned().unwrap_or_default(),
    };
    let release =
        compiler.text("release", "maven.compiler.release").or(compiler.text("target", "maven.compiler.target"));
    let resources = |path: &str| {
        let folders = root.children_at(path).iter().filter(|resource| resource.at("targetPath").is_none());
        Some(folders.filter_map(|resource| resource.text_at("directory")).map(PathBuf::from).collect::<Vec<_>>())
            .filter(|all| !all.is_empty())
    };
    let target = folder.join(root.text_at("build/directory").unwrap_or("target"));
    let output = |path, usual| root.text_at(path).map_or_else(|| target.join(usual), |given| folder.join(given));
    let declared = DeclaredModule {
        name: Some(name.to_owned()),
        folder: folder.to_owned(),
        sources: Some(sources(pom, "build/sourceDirectory", "src/main/java", "add-source")),
        test_sources: Some(sources(pom, "build/testSourceDirectory", "src/test/java", "add-test-source")),
        resources: resources("build/resources"),
        test_resources: resources("build/testResources"),
        // Maven has no such source set. Where a pom adds that folder, it is among the others.
        benchmark_sources: Some(Vec::new()),
        depends_on,
        encoding: compiler.text("encoding", "project.build.sourceEncoding"),
        release: release.map(toml::Value::String),
        compiler_args: compiler.list("compilerArgs").into_iter().filter(|argument| argument != "-Werror").collect(),
        ..Default::default()
    };
    let class_folders =
        [output("build/outputDirectory", "classes"), output("build/testOutputDirectory", "test-classes")];
    UnresolvedModule { declared, dependencies, class_folders: Some(class_folders), surefire: surefire(pom, gaps) }
}

fn sources(pom: &Pom, path: &str, usual: &str, goal: &str) -> Vec<PathBuf> {
    let helper = pom.plugin("build-helper-maven-plugin");
    let added = executions_of(&helper, goal).flat_map(|execution| execution.children_at("configuration/sources"));
    [pom.root.text_at(path).unwrap_or(usual)]
        .into_iter()
        .chain(added.map(|source| source.text.trim()))
        .map(PathBuf::from)
        .collect()
}

fn executions_of<'a>(plugin: &'a XmlElement, goal: &str) -> impl Iterator<Item = &'a XmlElement> {
    let has_goal =
        move |execution: &&XmlElement| execution.children_at("goals").iter().any(|found| found.text.trim() == goal);
    plugin.children_at("executions").iter().filter(has_goal)
}

fn surefire(pom: &Pom, gaps: &mut Vec<String>) -> Vec<SurefireExecution> {
    let plugin = pom.plugin("maven-surefire-plugin");
    let is_default = |execution: &&XmlElement| execution.text_at("id") == Some("default-test");
    let default = plugin.children_at("executions").iter().find(is_default).unwrap_or(&plugin);
    let others = executions_of(&plugin, "test").filter(|execution| !is_default(execution));
    let execution = |execution: &XmlElement| {
        let mut configuration = execution.at("configuration").cloned().unwrap_or_default();
        pom::inherit(&mut configuration, plugin.at("configuration").unwrap_or(&XmlElement::default()));
        let settings = PluginConfiguration { pom, configuration };
        let mut unknown = Vec::new();
        let mut pairs = |element| {
            let pairs = settings.configuration.children_at(element).iter();
            pairs
                .map(|pair| (pair.name.clone(), pom::remove_undefined_properties(pair.text.trim(), &mut unknown)))
                .collect()
        };
        let (properties, environment) = (pairs("systemPropertyVariables"), pairs("environmentVariables"));
        let arg_line =
            settings.text("argLine", "argLine").map(|line| pom::remove_undefined_properties(&line, &mut unknown));
        gaps.extend(unknown.iter().map(|name| format!("the test JVM lacks the property {name}")));
        let is_set = |(element, property): &&(&str, &str)| settings.text(element, property).as_deref() == Some("true");
        let skipped_by = SKIP_SETTINGS.iter().find(is_set).map(|(_, property)| property.to_string());
        let unfollowed = UNFOLLOWED_SETTINGS.into_iter().filter(|setting| settings.configuration.at(setting).is_some());
        SurefireExecution {
            scanned: Vec::new(),
            skip: skipped_by.is_some(),
            skipped_by,
            unfollowed: unfollowed.map(String::from).collect(),
            default_properties: Default::default(),
            removed_variables: settings.list("excludedEnvironmentVariables"),
            arg_line,
            assertions: settings.text("enableAssertions", "enableAssertions"),
            working_folder: settings.text("workingDirectory", ""),
            properties,
            properties_file: settings.text("systemPropertiesFile", ""),
            parameters: settings.text("properties/configurationParameters", ""),
            environment,
            test: settings.text("test", "test"),
            includes: settings.list("includes"),
            excludes: settings.list("excludes"),
            includes_file: settings.text("includesFile", ""),
            excludes_file: settings.text("excludesFile", ""),
            groups: settings.text("groups", "groups"),
            excluded_groups: settings.text("excludedGroups", "excludedGroups"),
            include_engines: settings.list("includeJUnit5Engines"),
            exclude_engines: settings.list("excludeJUnit5Engines"),
        }
    };
    [default].into_iter().chain(others).map(execution).collect()
}

/// Holds a plugin's `<configuration>`, together with the pom whose properties give its defaults.
struct PluginConfiguration<'a> {
    pom: &'a Pom,
    configuration: XmlElement,
}

impl PluginConfiguration<'_> {
    fn text(&self, element: &str, property: &str) -> Option<String> {
        self.configuration
            .text_at(element)
            .or_else(|| self.pom.root.text_at(&format!("properties/{property}")))
            .map(String::from)
    }

    fn list(&self, element: &str) -> Vec<String> {
        self.configuration.children_at(element).iter().map(|item| item.text.trim().to_owned()).collect()
    }
}
