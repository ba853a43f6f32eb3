//! Finds how long a fork took to warm up, from the time that its JIT compiler worked in each iteration.

use serde_json::Value;

/// In a steady fork, the compiler works for no more than this share of the time.
const STEADY_COMPILER_SHARE: f64 = 0.1;

/// JMH's compiler profiler has the first of these names for its metric up to version 1.37, and the second after it.
const METRICS: [&str; 2] = ["compiler.time.profiled", "compiler.time.measurement"];

/// Gives the number of iterations after which the compiler stayed nearly idle in every window of this many iterations.
/// The row is JMH's JSON for a fork that ran with `-prof comp`. It gives nothing if the row lacks the compiler's times.
pub fn iterations_needed(row: &Value, window: usize, iteration_seconds: f64) -> Option<usize> {
    Some(first_steady_iteration(&compiler_seconds(row)?, window, iteration_seconds))
}

/// Gives the seconds that the compiler reports for each iteration.
fn compiler_seconds(row: &Value) -> Option<Vec<f64>> {
    let mut metrics = row["secondaryMetrics"].as_object()?.iter();
    let (_, metric) = metrics.find(|(name, _)| METRICS.iter().any(|known| name.ends_with(known)))?;
    metric["rawData"][0].as_array()?.iter().map(|millis| Some(millis.as_f64()? / 1e3)).collect()
}

fn first_steady_iteration(compiler_seconds: &[f64], window: usize, iteration_seconds: f64) -> usize {
    let limit = STEADY_COMPILER_SHARE * window as f64 * iteration_seconds;
    let is_busy = |start: &usize| compiler_seconds[*start..].iter().take(window).sum::<f64>() > limit;
    (0..compiler_seconds.len()).rfind(is_busy).map_or(0, |last| last + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quiet_spell_before_a_long_compilation_is_not_yet_steady() {
        let mut compiler_seconds = [0.002; 40];
        compiler_seconds[..4].fill(0.06);
        assert_eq!(first_steady_iteration(&compiler_seconds, 20, 0.05), 3);
        compiler_seconds[27] = 0.3;
        assert_eq!(first_steady_iteration(&compiler_seconds, 20, 0.05), 28);
        assert_eq!(first_steady_iteration(&[], 20, 0.05), 0);
    }

    #[test]
    fn both_names_of_the_metric_are_read_and_a_missing_one_is_not_steady() {
        let needed = |name: &str| {
            iterations_needed(&serde_json::json!({"secondaryMetrics": {name: {"rawData": [[90, 90, 0, 0]]}}}), 1, 0.1)
        };
        assert_eq!(["·compiler.time.profiled", "compiler.time.measurement"].map(needed), [Some(2); 2]);
        assert_eq!(needed("compiler.time.total"), None);
    }
}
