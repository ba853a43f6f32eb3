//! Runs two forks that are alive at once and take turns on one core. The cores of a shared machine each run faster or
//! slower for a second or so. That spoils a comparison of whole forks, but hardly one of neighbouring iterations.

use super::pinning;
use crate::domain::side::{PerSide, Side};
use crate::settings::OutputFolder;
use crate::system::{files, interrupt};
use anyhow::Result;
use statrs::statistics::Statistics;
use std::time::Duration;

/// Runs a fork of each side. `run_fork` is given the side, and the JVM arguments that make the fork take turns.
pub fn run_in_turns<T: Send>(
    out: &OutputFolder,
    first: Side,
    run_fork: impl Fn(Side, Vec<String>) -> Result<T> + Sync,
) -> Result<PerSide<T>> {
    let (scratch, pinning) = (out.scratch()?, pinning::jvm_argument(out));
    let run = |side: Side| {
        // The executor waits for a file named 0 and one named 1.
        let number = u8::from(side == Side::Head);
        let properties = [
            "jmh.executor=CUSTOM".into(),
            "jmh.executor.class=dev.jmhmin.support.AlternatingExecutor".into(),
            // The first fork holds JMH's lock for both.
            format!("jmh.ignoreLock={}", side != first),
            format!("jmhmin.turns={}", scratch.path().display()),
            format!("jmhmin.side={number}"),
        ];
        let arguments = properties.iter().map(|property| format!("-D{property}"));
        let result = run_fork(side, arguments.chain(pinning.clone()).collect());
        // The other must not wait for a side that has failed.
        files::write(&scratch.path().join(number.to_string()), "")?;
        result
    };
    std::thread::scope(|scope| {
        let leader = scope.spawn(|| run(first));
        while !leader.is_finished() && !scratch.path().join("locks").exists() {
            interrupt::pause(Duration::from_millis(10))?;
        }
        let follower = run(first.other());
        Ok(PerSide::starting_with(first, leader.join().expect("a fork does not panic")?, follower?))
    })
}

/// Gives each side's mean time over the turns. It leaves out the fifth with the highest ratios and the fifth with the
/// lowest, since in those turns the core changed its speed.
pub fn typical_times(PerSide { base, head }: PerSide<&[f64]>) -> PerSide<f64> {
    let mut turns: Vec<_> = base.iter().zip(head).map(|(&base, &head)| PerSide { base, head }).collect();
    turns.sort_by(|a, b| a.ratio().total_cmp(&b.ratio()));
    let outer = turns.len() / 5;
    PerSide::from_fn(|side| turns[outer..turns.len() - outer].iter().map(|turn| turn[side]).geometric_mean())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_that_slow_the_core_leave_the_ratio_alone() {
        let speed = |moment: usize| if (7..18).contains(&moment) || moment > 30 { 170.0 } else { 100.0 };
        let base: Vec<_> = (0..20).map(|turn| speed(2 * turn)).collect();
        let head: Vec<_> = (0..20).map(|turn| 1.2 * speed(2 * turn + 1)).collect();
        let PerSide { base, head } = typical_times(PerSide { base: &base, head: &head });
        assert!((head / base - 1.2).abs() < 1e-9);
    }
}
