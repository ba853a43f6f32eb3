//! Writes a made-up project of any size, as a Git repository.

use crate::common::files::write;
use crate::common::subject::Subject;
use anyhow::Result;
use std::path::Path;

const TESTS_IN_A_CLASS: usize = 25;

const SETTINGS: &str = "[[module]]\nname = \"made-up\"\ndependencies = [\"org.junit.jupiter:junit-jupiter:5.13.4\"]\n";

/// Each test of the project calls one method of its own, and each of those calls one that all share.
pub struct MadeUpProject {
    pub subject: Subject,
    tests: usize,
}

impl MadeUpProject {
    pub fn commit(root: &Path, tests: usize) -> Result<MadeUpProject> {
        let project = MadeUpProject { subject: Subject { name: format!("{tests} tests"), root: root.into() }, tests };
        write(&root.join("jmhmin.toml"), SETTINGS.as_bytes())?;
        write(&root.join(".gitignore"), b"target\n.jmhmin\n")?;
        project.edit_shared_method(false)?;
        project.edit_methods(0)?;
        for class in 0..tests / TESTS_IN_A_CLASS {
            let test = |n| format!("@org.junit.jupiter.api.Test void t{n}() {{ C{class}.m{n}(\"some text\"); }}\n");
            project.write_class(
                "test",
                &format!("C{class}Test"),
                &String::from_iter((0..TESTS_IN_A_CLASS).map(test)),
            )?;
        }
        for step in ["init -b main", "add .", "-c user.name=bench -c user.email= commit -m base"] {
            project.subject.git(step)?;
        }
        Ok(project)
    }

    /// Writes the method that every test reaches, with or without a harmless edit.
    pub fn edit_shared_method(&self, is_edited: bool) -> Result<()> {
        let result = if is_edited { "next + 31 * sum + 1 - 1" } else { "31 * sum + next" };
        self.write_class("main", "Shared", &format!("static int mix(int sum, char next) {{ return {result}; }}"))
    }

    /// Writes all other methods. This many of them, each in another class if there are enough, get a harmless edit.
    pub fn edit_methods(&self, edited: usize) -> Result<()> {
        let classes = self.tests / TESTS_IN_A_CLASS;
        for class in 0..classes {
            let method = |n: usize| {
                let result = if n * classes + class < edited { "sum + 0 * sum" } else { "sum" };
                let body = "for (int i = 0; i < text.length(); i++) { sum = Shared.mix(sum, text.charAt(i)); }";
                format!("static int m{n}(String text) {{ int sum = {n}; {body} return {result}; }}\n")
            };
            self.write_class("main", &format!("C{class}"), &String::from_iter((0..TESTS_IN_A_CLASS).map(method)))?;
        }
        Ok(())
    }

    fn write_class(&self, set: &str, name: &str, members: &str) -> Result<()> {
        let file = self.subject.root.join(format!("src/{set}/java/p/{name}.java"));
        write(&file, format!("package p;\nclass {name} {{\n{members}}}\n").as_bytes())
    }
}
