//! Decides how a large bundle's forks are spread over a run, and which of them count.
//!
//! A shared machine is slow for seconds at a time. Forks in a row would all be hit by one such moment, so they are
//! measured in rounds over the whole suite, and a fork that was visibly disturbed is measured again.

/// One start of JMH measures this many forks of a bundle.
pub const FORKS_IN_A_ROUND: u16 = 2;

/// Estimates of run time allow for this many forks for each one that is wanted.
pub const USUAL_FORKS_PER_WANTED: f64 = 1.7;

/// A fork was disturbed if its slowest iteration took more than this many times as long as its fastest.
const STEADY_SPREAD: f64 = 1.1;

/// A bundle that never runs steadily gets no more than this many forks for each one that is wanted.
const MOST_FORKS_PER_WANTED: usize = 2;

/// Gives how many forks to measure in the next round, after those with these times. It is 0 once there are enough.
pub fn forks_in_next_round(measured: &[Vec<f64>], wanted: u16) -> usize {
    forks_lacking(measured, wanted).min(FORKS_IN_A_ROUND.into())
}

/// Gives how many more forks are needed if all of them run steadily.
pub fn forks_lacking(measured: &[Vec<f64>], wanted: u16) -> usize {
    let (wanted, steady) = (usize::from(wanted), measured.iter().filter(|fork| spread(fork) <= STEADY_SPREAD).count());
    wanted.saturating_sub(steady).min((MOST_FORKS_PER_WANTED * wanted).saturating_sub(measured.len()))
}

/// Gives the indexes of the steadiest forks, in the order in which they were measured. How fast a fork was plays no
/// part, so the kept ones still show how much forks differ.
pub fn steadiest(measured: &[Vec<f64>], wanted: u16) -> Vec<usize> {
    let mut order: Vec<_> = (0..measured.len()).collect();
    order.sort_by(|a, b| spread(&measured[*a]).total_cmp(&spread(&measured[*b])));
    order.truncate(wanted.into());
    order.sort_unstable();
    order
}

fn spread(iterations: &[f64]) -> f64 {
    iterations.iter().copied().fold(0.0, f64::max) / iterations.iter().copied().fold(f64::INFINITY, f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives the forks that get measured if they come from this endless series, and those that count.
    fn run(series: &[[f64; 2]], wanted: u16) -> (usize, Vec<usize>) {
        let (mut series, mut measured) = (series.iter().cycle().map(|fork| fork.to_vec()), Vec::new());
        while let due @ 1.. = forks_in_next_round(&measured, wanted) {
            measured.extend(series.by_ref().take(due));
        }
        (measured.len(), steadiest(&measured, wanted))
    }

    #[test]
    fn only_disturbed_forks_are_replaced_and_never_slow_ones() {
        assert_eq!(run(&[[10.0, 10.5], [30.0, 29.0]], 3), (3, vec![0, 1, 2]));
        assert_eq!(run(&[[10.0, 10.5], [10.0, 14.0], [30.0, 29.0]], 3), (4, vec![0, 2, 3]));
    }

    #[test]
    fn a_bundle_that_is_never_steady_gets_twice_its_forks_and_keeps_the_best() {
        assert_eq!(run(&[[10.0, 20.0], [10.0, 12.0]], 2), (4, vec![1, 3]));
    }
}
