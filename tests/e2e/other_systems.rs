//! Tests what jmhmin does for the sake of Windows and macOS, as far as Linux can imitate them.

use crate::harness::{Fixture, Outcome, SLOW, WHOLE_TESTS_ONLY};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

#[test]
fn a_compilers_message_is_not_garbled_by_the_code_page() {
    let code_page = ["stdout", "stderr", "sun.stdout", "sun.stderr"].map(|stream| format!("-D{stream}.encoding=Cp850"));
    for name in ["small", "vintage"] {
        let fixture = Fixture::new(name);
        fixture.write("src/main/java/p/Wrong.java", "package p; class Wrong { Caf\\u00e9 field; }");
        Outcome::of(fixture.command("project").env("JAVA_TOOL_OPTIONS", code_page.join(" "))).says("Café");
    }
}

#[test]
fn closing_the_input_interrupts_a_command_that_a_plugin_started() {
    let fixture = Fixture::new("small");
    let mut command = fixture.command("select");
    Outcome::of(command.env("JMHMIN_STOP_WITH_INPUT", "1").stdin(Stdio::null())).exits(130);
}

#[test]
#[ignore = "slow: it times a regression with JMH"]
fn a_machine_that_cannot_pin_says_so_and_still_checks() {
    let fixture = Fixture::traced();
    fixture.edit("src/main/java/p/Calc.java", "return -a;", &format!("{SLOW} return -a;"));
    let tools = tempfile::tempdir().unwrap();
    std::fs::write(tools.path().join("taskset"), "#!/bin/sh\nexit 1").unwrap();
    std::fs::set_permissions(tools.path().join("taskset"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", tools.path().display(), std::env::var("PATH").unwrap());
    let mut check = fixture.command(&format!("check {WHOLE_TESTS_ONLY}"));
    Outcome::of(check.env("PATH", path)).exits(1).says("not kept on one core").says("`taskset`");
}
