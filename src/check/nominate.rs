//! Which benchmarks to measure, and in what order. Beside the most sensitive ones and those with larger inputs, two
//! signs nominate a test: it executes more instructions, or it looks much slower in a short loop, as when the cost
//! hides in the JDK.

use super::work::Work;
use crate::change::Change;
use crate::progress::{Progress, counted};
use crate::select::{Limit, Pick};
use crate::suite::exercise::{Exerciser, Trial};
use crate::suite::focus::Focus;
use crate::suite::pool::Pool;
use anyhow::Result;
use std::collections::{BTreeMap, HashSet};

/// How many tests get a short loop on both sides, and how often.
const GLANCED_AT: usize = 30;
const GLANCES: usize = 3;

/// A longer test is not looped, since a change can make each call take seconds. Its traced time is good enough.
const QUICK_NANOS: u64 = 100_000_000;

/// Short loops are too rough to show less.
const PLAINLY_SLOWER: f64 = 2.0;

/// A call that executes this many times the instructions of another counts as having a larger input.
const LARGER_INPUT: f64 = 4.0;

/// How many such tests are tried for one method, should they fail as benchmarks.
const TRIES: usize = 3;

/// For each changed method, the tests that call it, and how often.
type Callers<'a> = BTreeMap<&'a str, Vec<(usize, f64)>>;

/// The most suspect first. The exercisers are the base's and the head's.
pub fn nominate(
    pool: &mut Pool,
    focus: &Focus,
    change: &Change,
    work: &[Work],
    [base, head]: [&mut Exerciser; 2],
    threshold: f64,
) -> Result<Vec<Pick>> {
    let mut picks = focus.pick(pool, head)?;
    let is_quick: Vec<_> = pool.candidates.iter().map(|candidate| candidate.nanos <= QUICK_NANOS).collect();
    let callers = callers(pool, focus);
    for ranking in with_larger_inputs(pool, &callers, work, &picks.concat()) {
        add_first_survivor(pool, head, ranking.into_iter().filter(|member| is_quick[*member]), &mut picks)?;
    }
    let (quick, long): (Vec<_>, Vec<_>) =
        worth_a_glance(pool, &callers, work).into_iter().partition(|member| is_quick[*member]);
    let mut glanced = glance(pool, &quick, [base, head])?;
    glanced.extend(long.into_iter().map(|member| (member, work[member].traced_slowdown)));
    let grown = pool
        .usable
        .iter()
        .map(|member| (*member, work[*member].growth()))
        .filter(|(_, growth)| *growth > 1.0 + threshold);
    let slower = glanced.into_iter().filter(|(_, slowdown)| *slowdown >= PLAINLY_SLOWER);
    let mut suspicion = BTreeMap::<usize, f64>::new();
    for mut signs in [grown.collect::<Vec<_>>(), slower.collect()] {
        signs.sort_by(|a, b| is_quick[b.0].cmp(&is_quick[a.0]).then(b.1.total_cmp(&a.1)));
        // One for each changed method is enough: the rest would show the same.
        let mut blamed = HashSet::new();
        for (member, sign) in signs {
            let known = suspicion.entry(member).or_default();
            *known = known.max(sign);
            let changed = work[member].methods.iter().filter(|(id, _)| change.methods.contains_key(**id));
            let likeliest = changed.max_by(|a, b| a.1.added().total_cmp(&b.1.added())).map(|(id, _)| *id);
            if blamed.contains(&likeliest) {
                continue;
            }
            if survives(pool, head, member)? && blamed.insert(likeliest) && !picks.contains(&vec![member]) {
                picks.push(vec![member]);
            }
        }
    }
    let of = |pick: &Pick| pick.iter().filter_map(|member| suspicion.get(member).copied()).fold(1.0, f64::max);
    picks.sort_by(|a, b| of(b).total_cmp(&of(a)));
    Ok(picks)
}

/// Unless a better one is picked already, or the suite is full.
fn add_first_survivor(
    pool: &mut Pool,
    head: &mut Exerciser,
    ranking: impl Iterator<Item = usize>,
    picks: &mut Vec<Pick>,
) -> Result<()> {
    if matches!(pool.goal.limit, Limit::Count(count) if picks.len() >= count) {
        return Ok(());
    }
    for member in ranking.take(TRIES) {
        if picks.contains(&vec![member]) {
            break;
        }
        if survives(pool, head, member)? {
            picks.push(vec![member]);
            break;
        }
    }
    Ok(())
}

fn survives(pool: &mut Pool, head: &mut Exerciser, member: usize) -> Result<bool> {
    if pool.usable.contains(&member) {
        pool.exercise(head, Trial::Alone, &[vec![member]])?;
    }
    Ok(pool.usable.contains(&member))
}

/// Sensitivity favours many short calls, and those hide a cost that grows with the input. This ranks each watched
/// method's tests with larger inputs by the share of their time that a quadratic cost would take.
fn with_larger_inputs(pool: &Pool, callers: &Callers, work: &[Work], picked: &[usize]) -> Vec<Vec<usize>> {
    let rank = |(method, callers): (&&str, &Vec<(usize, f64)>)| {
        let size = |(member, calls): &(usize, f64)| work[*member].instructions_in(method) / calls.max(1.0);
        let seen = callers.iter().filter(|(member, _)| picked.contains(member)).map(size).reduce(f64::max)?;
        let larger = callers.iter().filter(|caller| size(caller) > LARGER_INPUT * seen);
        let share = |caller @ (member, calls): &(usize, f64)| {
            (*member, calls * size(caller).powi(2) / pool.candidates[*member].nanos.max(1) as f64)
        };
        Some(ranked(larger.map(share).collect()))
    };
    callers.iter().filter_map(rank).collect()
}

/// The usable members that are tests.
fn generated<'a>(pool: &'a Pool) -> impl Iterator<Item = usize> + 'a {
    pool.usable.iter().copied().filter(|member| !pool.members[*member].0.hand_written)
}

fn callers<'a>(pool: &Pool, focus: &Focus<'a>) -> Callers<'a> {
    let mut callers = Callers::new();
    for member in generated(pool) {
        focus.calls(member).for_each(|(method, calls)| callers.entry(method).or_default().push((member, calls as f64)));
    }
    callers
}

fn ranked(mut scored: Vec<(usize, f64)>) -> Vec<usize> {
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.into_iter().map(|(member, _)| member).collect()
}

/// For each changed method in turn: the tests that spend the largest share in it, that give it the most to do,
/// and whose traced time grew most.
fn worth_a_glance(pool: &Pool, callers: &Callers, work: &[Work]) -> Vec<usize> {
    let mut rankings = vec![ranked(generated(pool).map(|member| (member, work[member].traced_slowdown)).collect())];
    for (method, callers) in callers {
        let by = |divisor: &dyn Fn(usize, f64) -> f64| {
            ranked(
                callers
                    .iter()
                    .map(|(member, calls)| (*member, work[*member].instructions_in(method) / divisor(*member, *calls)))
                    .collect(),
            )
        };
        rankings.extend([
            by(&|member, _| pool.candidates[member].nanos.max(1) as f64),
            by(&|_, calls| calls.max(1.0)),
            by(&|_, _| 1.0),
        ]);
    }
    let in_turn = (0..GLANCED_AT).flat_map(|rank| rankings.iter().filter_map(move |ranking| ranking.get(rank)));
    let mut seen = HashSet::new();
    in_turn.copied().filter(|member| seen.insert(*member) && pool.usable.contains(member)).take(GLANCED_AT).collect()
}

/// The head's best time over the base's, for each member that works on both.
fn glance(pool: &Pool, members: &[usize], sides: [&mut Exerciser; 2]) -> Result<Vec<(usize, f64)>> {
    // With one test there is nothing to choose.
    if pool.usable.len() < 2 || members.is_empty() {
        return Ok(Vec::new());
    }
    let mut sources = Vec::new();
    for member in members {
        sources.extend(pool.source(&[*member])?.map(|source| (*member, source)));
    }
    sources.sort_by_key(|(_, source)| source.module);
    let task = format!("Glancing at {} on both sides", counted(sources.len(), "test"));
    let progress = Progress::new(&task, 2 * GLANCES * sources.len());
    let mut best = BTreeMap::<usize, [Option<u64>; 2]>::new();
    for (side, exerciser) in sides.into_iter().enumerate() {
        for group in sources.chunk_by(|a, b| a.1.module == b.1.module) {
            let (members, rounds): (Vec<_>, Vec<_>) =
                group.iter().cycle().take(GLANCES * group.len()).map(|(member, source)| (*member, source)).unzip();
            for (member, verdict) in members.into_iter().zip(exerciser.exercise(Trial::Timing, &rounds, &progress)?) {
                let time = &mut best.entry(member).or_default()[side];
                *time = time.iter().copied().chain(verdict.ok()).min();
            }
        }
    }
    Ok(best.into_iter().filter_map(|(member, [base, head])| Some((member, head? as f64 / base? as f64))).collect())
}
