//! Fetches the jars with which tests are measured: JUnit, JaCoCo, PIT, and jmhmin's own code for each.

use crate::jvm::build::{self, Workspace};
use crate::jvm::embedded::EmbeddedJar;
use crate::jvm::jar;
use crate::jvm::jdk::Jdk;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const JUNIT: [&str; 4] = [
    "junit:junit:4.13.2",
    "org.junit.platform:junit-platform-launcher:1.13.4",
    "org.junit.vintage:junit-vintage-engine:5.13.4",
    "org.junit.jupiter:junit-jupiter:5.13.4",
];
const JACOCO: [&str; 2] = ["org.jacoco:org.jacoco.core:0.8.16", "org.jacoco:org.jacoco.agent:0.8.16:runtime"];
const PIT_FOR_JUPITER: &str = "org.pitest:pitest-junit5-plugin:1.2.3";

/// This is the last PIT that runs on Java 8. It can't read the classes of the newest JDKs.
const PIT: &str = "org.pitest:pitest-entry:1.17.4";
const NEWER_PIT: &str = "org.pitest:pitest-entry:1.30.2";
const NEWER_PIT_FROM: u32 = 22;

const PIT_PLUGINS: [(&str, &str); 3] = [
    ("META-INF/services/org.pitest.mutationtest.MutationResultListenerFactory", "dev.jmhmin.contest.PitRunner"),
    (
        "META-INF/services/org.pitest.mutationtest.build.MutationInterceptorFactory",
        "dev.jmhmin.contest.PitMutantSampler",
    ),
    ("META-INF/services/org.pitest.mutationtest.build.TestPrioritiserFactory", "dev.jmhmin.contest.PitTestLimiter"),
];

#[derive(Clone, Serialize, Deserialize)]
pub struct ContestLibraries {
    pub junit: Vec<PathBuf>,
    #[serde(rename = "referee")]
    pub test_runner: PathBuf,
    /// This is JaCoCo's agent.
    pub agent: Vec<PathBuf>,
    /// This list, like those for PIT, ends with jmhmin's own code that uses the library.
    pub jacoco: Vec<PathBuf>,
    pit: Vec<PathBuf>,
    newer_pit: Vec<PathBuf>,
    pub pit_for_jupiter: Vec<PathBuf>,
}

impl ContestLibraries {
    pub fn fetch(workspace: &Workspace, jdks: &[&Jdk]) -> Result<ContestLibraries> {
        let with_own = |mut jars: Vec<PathBuf>, name, classes, resources| {
            jars.push(EmbeddedJar { name, classes, manifest: &[], resources }.compile_for_any_jdk(
                &workspace.out,
                workspace.build.jdk.as_deref(),
                || Ok(jars.clone()),
            )?);
            anyhow::Ok(jars)
        };
        // One fetch serves all but the newer PIT.
        build::resolve_libraries(workspace, &[&JUNIT[..], &JACOCO, &[PIT, PIT_FOR_JUPITER]].concat())?;
        let (junit, old) = (build::resolve_libraries(workspace, &JUNIT)?, build::resolve_libraries(workspace, &[PIT])?);
        let runner_jar =
            EmbeddedJar { name: "referee.jar", classes: &["contest/ContestTestRunner"], ..Default::default() };
        let classes = ["contest/PitRunner", "contest/PitMutantSampler", "contest/PitTestLimiter"];
        let pit = with_own(old, "mutation.jar", &classes, &PIT_PLUGINS)?;
        let mut newer_pit = Vec::new();
        if jdks.iter().any(|jdk| jdk.version() >= NEWER_PIT_FROM) {
            newer_pit = build::resolve_libraries(workspace, &[NEWER_PIT])?;
            newer_pit.extend(pit.last().cloned());
        }
        let mut pit_for_jupiter = build::resolve_libraries(workspace, &[PIT_FOR_JUPITER])?;
        pit_for_jupiter.retain(|jar| jar::is_part_of(jar, &["pitest-junit5"]));
        Ok(ContestLibraries {
            test_runner: runner_jar
                .compile_for_any_jdk(&workspace.out, workspace.build.jdk.as_deref(), || Ok(junit.clone()))?,
            agent: build::resolve_libraries(workspace, &JACOCO[1..])?,
            jacoco: with_own(
                build::resolve_libraries(workspace, &JACOCO[..1])?,
                "covered.jar",
                &["contest/JacocoCoverage"],
                &[],
            )?,
            junit,
            pit,
            newer_pit,
            pit_for_jupiter,
        })
    }

    /// Quotes a JVM argument if the JDK needs the newer PIT, which writes arguments into a file as they are.
    pub fn argument_for_pit(jdk: &Jdk, argument: &str) -> String {
        if jdk.version() < NEWER_PIT_FROM { argument.into() } else { Jdk::quote_argument(argument) }
    }

    /// Gives the PIT that suits the JDK.
    pub fn pit(&self, jdk: &Jdk) -> &[PathBuf] {
        if jdk.version() < NEWER_PIT_FROM { &self.pit } else { &self.newer_pit }
    }
}
