//! Prints the outcomes as a Markdown table, and their totals.

use crate::case::Case;
use crate::common::timing::median;
use crate::outcome::Outcome;

pub fn print_header() {
    println!("| Case | Fix | Tuned on | Input | Slowdown | Exit status | Right first suspect | Seconds |");
    println!("|---|---|---|---|---|---|---|---|");
}

pub fn print_row(case: &Case, outcome: &Outcome) {
    let Case { name, fix, input, slowdown, .. } = case;
    let Outcome { status, seconds, .. } = outcome;
    let [tuned, right] = [case.tuned, outcome.has_right_suspect(case)].map(|is| if is { "yes" } else { "no" });
    println!("| {name} | {fix} | {tuned} | {input} | {slowdown}× | {status} | {right} | {seconds:.0} |");
}

/// Prints the totals of the tuned cases apart from the others, because only the others predict how new cases will do.
pub fn print_totals(results: &[(&Case, Outcome)]) {
    println!();
    for (title, kinds) in [("Tuned on", &[true][..]), ("Not tuned on", &[false]), ("All", &[true, false])] {
        let group: Vec<_> = results.iter().filter(|(case, _)| kinds.contains(&case.tuned)).collect();
        if group.is_empty() {
            continue;
        }
        let caught: Vec<_> = group.iter().filter(|(_, outcome)| outcome.is_caught()).collect();
        let seconds: Vec<_> = group.iter().map(|(_, outcome)| outcome.seconds).collect();
        let growing = || group.iter().map(|(_, outcome)| (outcome.seconds_of_growing(), outcome.seconds));
        println!(
            "{title}: {} of {} caught, {} with a right first suspect, {} without a verdict; \
             {:.0} s at the median, {:.0} s at most, and {:.0} s at the median after the builds. \
             Growing took {:.0} s and {:.0}% of a check at the median.",
            caught.len(),
            group.len(),
            caught.iter().filter(|(case, outcome)| outcome.has_right_suspect(case)).count(),
            group.iter().filter(|(_, outcome)| !outcome.has_verdict()).count(),
            median(seconds.clone()),
            seconds.into_iter().fold(0.0, f64::max),
            median(group.iter().map(|(_, outcome)| outcome.seconds_after_the_builds()).collect()),
            median(growing().map(|(part, _)| part).collect()),
            median(growing().map(|(part, whole)| 100.0 * part / whole).collect()),
        );
    }
}
