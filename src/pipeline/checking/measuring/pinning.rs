//! Chooses the core on which both sides are timed, and says so where none can be chosen.

use crate::settings::OutputFolder;
use crate::system::{process, progress};
use std::process::Command;
use std::sync::OnceLock;

/// Gives the argument with which a JVM pins its measuring thread to a free core, if this machine allows that.
pub fn jvm_argument(out: &OutputFolder) -> Option<String> {
    static CAN_PIN: OnceLock<bool> = OnceLock::new();
    let core = current_core();
    let can_pin = CAN_PIN.get_or_init(|| {
        let obstacle = match core {
            None => Some("only Linux lets jmhmin choose a core"),
            Some(core) if !can_run_on(core, out) => Some("`taskset`, from util-linux, is missing or is refused"),
            Some(_) => None,
        };
        if let Some(obstacle) = obstacle {
            progress::say(format!("The two sides are not kept on one core, so times may vary more: {obstacle}"));
        }
        obstacle.is_none()
    });
    core.filter(|_| *can_pin).map(|core| format!("-Djmhmin.core={core}"))
}

fn can_run_on(core: u32, out: &OutputFolder) -> bool {
    let mut taskset = Command::new("taskset");
    taskset.args(["-c", &core.to_string(), "true"]);
    process::run(taskset, &out.log("taskset")).is_ok_and(|output| output.succeeded)
}

/// Gives the core that this thread runs on. This process may use that core, and Linux found it free.
fn current_core() -> Option<u32> {
    let status = std::fs::read_to_string("/proc/thread-self/stat").ok()?;
    status.rsplit_once(") ")?.1.split(' ').nth(36)?.parse().ok()
}
