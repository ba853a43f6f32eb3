//! The model of detection: a slowdown of d in each call of a method is caught by a benchmark
//! when calls × d is more than a tenth of the benchmark's time.

/// The slowdowns that are looked for, in nanoseconds for each call.
pub const SLOWDOWNS: [u64; 5] = [100, 1_000, 10_000, 100_000, 1_000_000];

#[derive(Clone, Copy, Debug)]
pub struct Watch {
    pub method: u32,
    /// How many of the slowdowns would be caught. Catching one means catching all larger ones.
    pub caught: u8,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub watches: Vec<Watch>,
    pub nanos: u64,
    /// What it adds to the suite's run time.
    pub seconds: f64,
    /// It wins over another of equal worth.
    pub preferred: bool,
    /// Its place by a static metric, from 0 for the best.
    pub rank: usize,
}

impl Candidate {
    /// From the calls of each method, and the time of one run.
    pub fn new(calls: impl IntoIterator<Item = (u32, u64)>, nanos: u64, seconds: f64) -> Candidate {
        let watch = |(method, calls): (u32, u64)| {
            let caught = SLOWDOWNS.iter().filter(|slowdown| calls.saturating_mul(10 * *slowdown) > nanos).count();
            Watch { method, caught: caught as u8 }
        };
        Candidate { watches: calls.into_iter().map(watch).collect(), nanos, seconds, preferred: false, rank: 0 }
    }
}

/// Both are numbers of methods.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub covered: f64,
    /// Those in which a slowdown would be caught, as a mean over the sizes.
    pub caught: f64,
}

impl Score {
    pub fn of<'a>(suite: impl Iterator<Item = &'a Candidate>, methods: usize) -> Score {
        let mut best = vec![None; methods];
        for watch in suite.flat_map(|candidate| &candidate.watches) {
            best[watch.method as usize] = best[watch.method as usize].max(Some(watch.caught));
        }
        let caught: f64 = best.iter().flatten().map(|caught| f64::from(*caught)).sum();
        Score { covered: best.iter().flatten().count() as f64, caught: caught / SLOWDOWNS.len() as f64 }
    }
}
