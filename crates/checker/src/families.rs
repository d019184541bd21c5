//! Reads a game as a take-and-break game, from the automaton of its moves.
//!
//! How the rules are spelt plays no part. A family is kept only if the automaton holds all of its moves, and the
//! reading ends only when no move is left over, so the families are exactly the game's moves.

use std::collections::{BTreeMap, BTreeSet};

use grundy_rules::ir::{Compare, Cond};
use grundy_rules::{Budget, Error, Game, Int, Result};

use crate::decide::Decider;
use crate::dfa::Track;
use crate::formula::{Formula, Linear};
use crate::numeration::Numeration;
use crate::play::Play;
use crate::reject::ensure;

const HEAP: Track = 0;
/// The sizes of the parts, of which the missing ones are 0. `Play` has the tracks before them.
const PARTS: [Track; 3] = [4, 5, 6];
const TAKE: Track = 7;
const OTHER: Track = 8;
/// No take or least heap may be this large, and no certificate checks so many heaps.
const FAR: u64 = 1 << 40;
/// How many different least heaps the moves to one number of parts may have.
const ROUNDS: usize = 256;
const LONGEST_CYCLE: usize = 1 << 13;
const UNREAD: &str = "the rules are not those of a take-and-break game";

/// From any heap of at least `from` counters: take one of `first`, `first + step`, … up to `last`, and leave the rest
/// as exactly `parts` non-empty heaps, in any way; if `unequal`, as two that differ.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    pub parts: usize,
    pub unequal: bool,
    pub from: u64,
    pub first: u64,
    pub step: u64,
    pub last: Option<u64>,
}

impl Family {
    /// The numbers up to `most` that may be taken.
    pub fn takes(&self, most: u64) -> impl Iterator<Item = u64> + use<> {
        (self.first..=self.last.unwrap_or(most).min(most)).step_by(self.step as usize)
    }
}

/// A game whose every move takes something or splits the heap, so that play ends.
pub struct Reading {
    pub families: Vec<Family>,
    /// The least heap that is a position, 0 or 1. All larger heaps are positions.
    pub least: u64,
    pub misere: bool,
}

fn is(form: &Linear, op: Compare, number: u64) -> Formula {
    Formula::compare(form, op, &Linear::number(number))
}

impl Reading {
    pub fn of(game: &Game, budget: &Budget) -> Result<Reading> {
        ensure(game.dimension() == 1, UNREAD)?;
        let binary = Numeration::new(vec![2], vec![1])?;
        let decider = Decider::new(&binary, budget)?;
        let play = Play::new(&decider, game, &Cond::Const(true))
            .map_err(|error| if matches!(error, Error::Input(_)) { Error::input(UNREAD) } else { error })?;
        let absent = !play.covered.clone();
        ensure(!decider.is_possible([absent.clone(), is(&Linear::track(HEAP), Compare::Ge, 1)])?, UNREAD)?;
        let (moves, mut families) = (sorted_moves(&play)?, Vec::new());
        for parts in 0..=PARTS.len() {
            cover(&decider, &moves, parts, &mut families)?;
        }
        ensure(families.iter().all(|family| family.first > 0 || family.parts > 1), UNREAD)?;
        Ok(Reading { families, least: decider.is_possible([absent])?.into(), misere: game.misere })
    }
}

/// The heap that a move starts from.
fn total() -> Linear {
    PARTS.iter().fold(Linear::track(TAKE), |sum, &part| sum + &Linear::track(part))
}

/// The legal moves, over the take and the parts in increasing order.
fn sorted_moves(play: &Play) -> Result<Formula> {
    let (decider, sizes, mut ways) = (play.decider, PARTS.map(Linear::track), Vec::new());
    for moves in &play.moves {
        ensure(moves.parts.len() <= PARTS.len(), UNREAD)?;
        let size = |index: usize| moves.parts.get(index).map_or(Linear::default(), |part| Linear::track(part[0]));
        let leaves = (0..PARTS.len()).map(|index| Formula::equal(&sizes[index], &size(index)));
        ways.push(play.reach(moves, Formula::all(leaves.chain([play.is_legal(moves)])))?);
    }
    let written = decider.settle(&Formula::any(ways))?;
    let grows = Formula::compare(&(total() - &Linear::track(TAKE)), Compare::Gt, &Linear::track(HEAP));
    ensure(!decider.is_possible([written.clone(), grows])?, UNREAD)?;
    let written = decider.exists(&[HEAP], [written, Formula::equal(&Linear::track(HEAP), &total())])?;
    let permuted = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]].map(|order: [usize; 3]| {
        let moved = |track| PARTS.iter().position(|&part| part == track).map_or(track, |index| PARTS[order[index]]);
        let permuted = written.substitute(&|track| Linear::track(moved(track)));
        decider.settle(&Formula::all([ascending(), permuted]))
    });
    decider.settle(&Formula::any(permuted.into_iter().collect::<Result<Vec<_>>>()?))
}

fn ascending() -> Formula {
    let sizes = PARTS.map(Linear::track);
    Formula::all(sizes.windows(2).map(|pair| Formula::compare(&pair[0], Compare::Le, &pair[1])))
}

/// Adds families that have just the moves to so many non-empty parts.
fn cover(decider: &Decider, moves: &Formula, parts: usize, families: &mut Vec<Family>) -> Result<()> {
    let (take, sizes) = (Linear::track(TAKE), PARTS.map(Linear::track));
    let filled = (0..3).map(|index| is(&sizes[index], if index + parts < 3 { Compare::Eq } else { Compare::Ne }, 0));
    let splits = decider.settle(&Formula::all(filled.chain([ascending()])))?;
    let mut left = decider.settle(&Formula::all([moves.clone(), splits.clone()]))?;
    'rounds: for _ in 0..ROUNDS {
        if left.is_false() {
            return Ok(());
        }
        let first = least(decider, &left, &take)?;
        let heap = least(decider, &Formula::all([left.clone(), is(&take, Compare::Eq, first)]), &total())?;
        for unequal in [false, true].into_iter().filter(|&unequal| !unequal || parts == 2) {
            let from = if heap <= first + parts as u64 + u64::from(unequal) { 0 } else { heap };
            let differ = if unequal { !Formula::equal(&sizes[1], &sizes[2]) } else { Formula::Const(true) };
            let ways = Formula::all([splits.clone(), differ, is(&total(), Compare::Ge, from)]);
            // The takes after which every one of these ways is a move.
            let takes = decider.settle(&!decider.exists(&PARTS, [ways.clone(), !moves.clone()])?)?;
            if decider.is_possible([takes.clone(), is(&take, Compare::Eq, first)])? {
                let family = |(first, step, last)| Family { parts, unequal, from, first, step, last };
                families.extend(progressions(decider, &takes)?.into_iter().map(family));
                left = decider.settle(&Formula::all([left, !Formula::all([takes, ways])]))?;
                continue 'rounds;
            }
        }
        break;
    }
    Err(Error::input(UNREAD))
}

/// The least value of a form over the moves, of which there are some.
fn least(decider: &Decider, moves: &Formula, form: &Linear) -> Result<u64> {
    let (other, own) = (Linear::track(OTHER), Linear::track(HEAP));
    let values = decider.exists(&[&PARTS[..], &[TAKE]].concat(), [moves.clone(), Formula::equal(&own, form)])?;
    let smaller = [values.substitute(&|_| other.clone()), Formula::compare(&other, Compare::Lt, &own)];
    let found = members(decider, &Formula::all([values, !decider.exists(&[OTHER], smaller)?]))?;
    found.and_then(|found| found.first().copied()).ok_or(Error::input(UNREAD))
}

/// The members of a set on one track, in increasing order, unless they are too many or too large.
fn members(decider: &Decider, set: &Formula) -> Result<Option<Vec<u64>>> {
    let set = decider.compile(set)?;
    let found = if set.is_empty() { Some(Vec::new()) } else { decider.members(&set, 1 << 20) };
    decider.budget.check()?;
    let small = |member: &Int| member.to_u64().filter(|&member| member < FAR);
    Ok(found.and_then(|found| found.iter().map(small).collect()).map(crate::dfa::sorted))
}

/// The first member, the step and the last member of arithmetic progressions whose union is the set of takes.
fn progressions(decider: &Decider, takes: &Formula) -> Result<Vec<(u64, u64, Option<u64>)>> {
    let other = Linear::track(OTHER);
    // The takes at which a run in steps of `by` ends.
    let ends = |by: i64| {
        let next = Formula::equal(&other, &(Linear::track(TAKE) + &Linear::number(by)));
        let goes_on = decider.exists(&[OTHER], [takes.substitute(&|_| other.clone()), next])?;
        members(decider, &Formula::all([takes.clone(), !goes_on]))
    };
    let cycle = if ends(1)?.is_some() { 1 } else { guess_cycle(decider, takes)? };
    let (Some(firsts), Some(lasts)) = (ends(-(cycle as i64))?, ends(cycle as i64)?) else {
        return Err(Error::input(UNREAD));
    };
    let lasts: BTreeSet<(u64, u64)> = lasts.into_iter().map(|last| (last % cycle, last)).collect();
    let (mut runs, mut endless) = (Vec::new(), BTreeMap::new());
    for &first in &firsts {
        match lasts.range((first % cycle, first)..(first % cycle, FAR)).next() {
            Some(&(_, last)) => runs.push((first, cycle, Some(last))),
            None => drop(endless.insert(first % cycle, first)),
        }
    }
    // A shorter step can spare the later runs, and the theorems need fewer heaps where runs start early.
    let mut open = endless.clone();
    for first in crate::dfa::sorted(endless.values().copied().collect()) {
        let turn = |step: u64| (0..cycle / step).map(move |index| first + index * step);
        let fits = |&step: &u64| {
            cycle % step == 0 && turn(step).all(|take| endless.get(&(take % cycle)).is_some_and(|&own| own <= take))
        };
        if open.contains_key(&(first % cycle)) {
            let step = (1..cycle).find(fits).unwrap_or(cycle);
            runs.push((first, step, None));
            for take in turn(step) {
                open.remove(&(take % cycle));
            }
        }
    }
    Ok(runs)
}

/// The period that the takes show far out. A wrong guess leaves endlessly many runs, and so is rejected.
fn guess_cycle(decider: &Decider, takes: &Formula) -> Result<u64> {
    let set = decider.compile(takes)?;
    let has = |take: u64| {
        let step = |state, bit: u32| set.next(state, |_| (take >> bit & 1) as u8);
        (0..=FAR.ilog2()).rev().try_fold(set.start, step).is_some_and(|state| set.accepts(state))
    };
    let sample: Vec<bool> = (FAR..).take(2 * LONGEST_CYCLE).map(has).collect();
    let cycle = (1..=LONGEST_CYCLE).find(|&cycle| sample[cycle..] == sample[..sample.len() - cycle]);
    cycle.map(|cycle| cycle as u64).ok_or(Error::input(UNREAD))
}
