//! Compiles a module that no build tool compiles, into the output folder.

use crate::project::Module;
use crate::workspace::Workspace;
use crate::{fault, files, progress};
use anyhow::Result;
use std::path::PathBuf;

/// Fills in the module's class folders, unless it names its own.
pub fn classes(
    workspace: &Workspace,
    module: &mut Module,
    built: Option<[PathBuf; 2]>,
    libraries: &[PathBuf],
    arguments: &[String],
    gaps: &[String],
) -> Result<()> {
    let sources = [&module.sources, &module.test_sources].map(|folders| java_files(folders));
    let fresh = |built: &[PathBuf; 2]| {
        built
            .iter()
            .zip(&sources)
            .all(|(classes, sources)| files::last_change([classes]) >= files::last_change(sources))
    };
    if let Some([main, test]) = built.filter(fresh) {
        (module.classes, module.test_classes) = (vec![main], vec![test]);
        return Ok(());
    }
    let mut options = vec!["-g".to_owned(), "-encoding".into(), module.encoding.clone().unwrap_or("UTF-8".into())];
    if let Some(release) = module.release.as_ref().filter(|_| module.jdk.version() > 8) {
        options.extend(["--release".into(), release.trim_start_matches("1.").to_owned()]);
    }
    // Newer compilers run the processors on the class path, such as Lombok, only when asked.
    options.extend((module.jdk.version() > 21).then(|| "-proc:full".to_owned()));
    options.extend_from_slice(arguments);

    let log = workspace.log("javac");
    for (part, sources) in ["main", "test"].into_iter().zip(sources) {
        let classpath = [&module.classes, libraries].concat();
        let folders = if part == "main" { &mut module.classes } else { &mut module.test_classes };
        if !folders.is_empty() {
            continue;
        }
        let folder = workspace.out.join("classes").join(&module.name).join(part);
        files::remove(&folder)?;
        folders.push(folder.clone());
        if sources.is_empty() {
            continue;
        }
        progress::say(format!("Compiling {} ({part})", module.name));
        let output = module.jdk.compile(&sources, &classpath, &options, &folder, &log)?;
        if !output.succeeded {
            let unknown: String = gaps.iter().map(|gap| format!("\n  without the build, {gap}")).collect();
            let remedy = match workspace.tool {
                Some(_) => "Fix the code, or leave out --no-build.",
                None => "Fix the code, or add what it lacks to jmhmin.toml.",
            };
            return Err(fault::failed(
                format!("the project does not compile:{}{unknown}", output.excerpt("error")),
                format!("{remedy} The whole output is in {}.", log.display()),
            ));
        }
    }
    Ok(())
}

/// Tests run on the class path, where a module descriptor would only be in the way.
fn java_files(folders: &[PathBuf]) -> Vec<PathBuf> {
    let all = folders.iter().flat_map(|folder| files::under(folder));
    all.filter(|file| files::has_extension(file, "java") && !file.ends_with("module-info.java")).collect()
}
