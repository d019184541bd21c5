//! `exists y: W(y) and L₁(x, y) and L₂(x, y) …` for linear `L`, determinised in one pass.
//!
//! Outside an integer base, the automaton of one linear constraint on four tracks may have 10^5 nodes, and their product
//! far more. Here none is built. A *run* is a state of `W` with the worth of each constraint so far, and a state of the
//! result is a set of runs. Two simulations keep those sets small (De Wulf, Doyen, Henzinger and Raskin's antichains):
//! a run that is ahead on every inequality replaces one that is behind, and of a run whose constraints are all sure to
//! hold, only the lengths of its completions matter.

use std::cell::RefCell;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::balance::Balance;
use crate::numeration::{ORDER, Worth};
use crate::relation::{DEAD, Node};
use crate::{Limits, Numeration, Relation, Result, Stop, Var};

pub(crate) const MOST_CONSTRAINTS: usize = 7;
/// With so few digits the constraints' automata are small, and with so many states the sets of runs are not.
const FEW_DIGITS: usize = 3;
const MANY_STATES: usize = 200;
/// Each set of runs is stepped once for each letter.
const MOST_LETTERS: usize = 1 << 12;

/// A state of `W`, and then one of each [`Counter`].
type Run = [u32; 1 + MOST_CONSTRAINTS];
/// Bit `n` stands for the length `n`, and from [`Witnesses::cycle`] on also for those that are whole cycles longer.
type Lengths = u128;
type Subset = (Lengths, Vec<Run>);

const SURE: u32 = 0;
const START: u32 = 1;
const FAILED: u32 = u32::MAX - 1;
const UNTRIED: u32 = u32::MAX;

/// One of the `L`.
pub(crate) struct Constraint {
    pub vars: Vec<Var>,
    pub coefficients: Vec<i64>,
    pub constant: i64,
    pub equality: bool,
}

/// A letter on some of the tracks.
struct Letter {
    /// What it adds to each constraint.
    units: [i64; MOST_CONSTRAINTS],
    /// The first digit of its phase, or 0 if it shows none.
    phase: u8,
}

impl Letter {
    fn new(vars: &[Var], digits: &[u8], constraints: &[Constraint], numeration: &Numeration) -> Letter {
        let count = |var: &Var| vars.binary_search(var).map_or(0, |track| i64::from(numeration.count(digits[track])));
        let sum = |own: &Constraint| own.vars.iter().zip(&own.coefficients).map(|(var, c)| c * count(var)).sum();
        let phase = numeration.fraction().and_then(|own| digits.iter().find_map(|&digit| own.phase(digit)));
        Letter {
            units: std::array::from_fn(|index| constraints.get(index).map_or(0, sum)),
            phase: phase.map_or(0, |phase| numeration.digit(phase, 1)),
        }
    }
}

/// The automaton of a constraint, on the units that a letter adds, as far as it has been needed.
struct Counter {
    balance: Balance,
    /// By state, from [`START`].
    worths: IndexSet<Worth, FxBuildHasher>,
    next: Vec<u32>,
    /// The units of a letter are from `least` to below `least + width`.
    least: i64,
    width: usize,
}

impl Counter {
    fn new(constraint: &Constraint, numeration: &Numeration) -> Counter {
        let balance = Balance::new(&constraint.coefficients, constraint.constant, constraint.equality);
        let most = (0..numeration.digits()).map(|digit| i64::from(numeration.count(digit as u8))).fold(1, i64::max);
        let (least, width) = (-balance.loss * most, ((balance.gain + balance.loss) * most + 1) as usize);
        Counter { balance, worths: IndexSet::from_iter([[0; ORDER]]), next: vec![UNTRIED; width], least, width }
    }

    fn worth(&self, state: u32) -> &Worth {
        &self.worths[(state - START) as usize]
    }

    #[inline]
    fn step(&mut self, state: u32, units: i64, phase: u8, numeration: &Numeration) -> Result<u32> {
        if state == SURE {
            return Ok(SURE);
        }
        let slot = (state - START) as usize * self.width + (units - self.least) as usize;
        // Only a worth of nothing has no phase of its own, and then the letter's counts.
        let is_open = phase != 0 && state == START;
        if self.next[slot] != UNTRIED && !is_open {
            return Ok(self.next[slot]);
        }
        let shifted = numeration.shifted(self.worth(state));
        let placed = numeration.read(&shifted, if is_open { phase } else { 0 }, 0).unwrap_or(shifted);
        let worth = Some(numeration.plus(&placed, units))
            .filter(|own| own[..numeration.initial().len()].iter().any(|&v| v != 0));
        let worth = worth.unwrap_or([0; ORDER]);
        let target = match self.balance.verdict(numeration, &worth)? {
            Some(holds) => [FAILED, SURE][usize::from(holds)],
            None => self.worths.insert_full(worth).0 as u32 + START,
        };
        self.next.resize(self.worths.len() * self.width, UNTRIED);
        if !is_open {
            self.next[slot] = target;
        }
        Ok(target)
    }

    /// Whether every continuation that satisfies the constraint from `other` does so from `state`.
    fn is_ahead(&self, state: u32, other: u32, numeration: &Numeration) -> bool {
        let lead = || std::array::from_fn(|index| self.worth(state)[index] - self.worth(other)[index]);
        state == other || state == SURE || other != SURE && !self.balance.equality && numeration.never_falls(&lead())
    }
}

/// `W`, state by state.
struct Witnesses {
    moves: Vec<Vec<(Letter, u32)>>,
    /// Of the words that each state accepts.
    lengths: Vec<Lengths>,
    /// The bit that follows the last one, and the last one.
    cycle: (usize, usize),
}

impl Witnesses {
    /// `None` if the lengths take too long to repeat.
    fn new(relation: &Relation, constraints: &[Constraint], numeration: &Numeration) -> Option<Witnesses> {
        let states = relation.transitions();
        let mut layers: Vec<Vec<bool>> = vec![states.iter().map(|state| state.0).collect()];
        let first = loop {
            let last = layers.last().filter(|_| layers.len() <= Lengths::BITS as usize)?;
            let longer: Vec<bool> = states.iter().map(|state| state.1.iter().any(|&(_, to)| last[to])).collect();
            match layers.iter().position(|layer| *layer == longer) {
                Some(first) => break first,
                None => layers.push(longer),
            }
        };
        let lengths = |state: usize| layers.iter().rev().fold(0, |bits, layer| bits << 1 | Lengths::from(layer[state]));
        let read = |(digits, to): &(Vec<u8>, usize)| {
            (Letter::new(relation.vars(), digits, constraints, numeration), *to as u32)
        };
        Some(Witnesses {
            moves: states.iter().map(|state| state.1.iter().map(read).collect()).collect(),
            lengths: (0..states.len()).map(lengths).collect(),
            cycle: (first, layers.len() - 1),
        })
    }
}

struct Determiniser<'a> {
    numeration: &'a Numeration,
    limits: &'a Limits<'a>,
    witnesses: Witnesses,
    counters: Vec<Counter>,
    subsets: IndexSet<Subset, FxBuildHasher>,
    /// How many runs they hold.
    held: usize,
}

impl Determiniser<'_> {
    /// The successors of a set of runs, not yet thinned.
    fn step(&mut self, index: usize, letter: &Letter) -> Result<Subset> {
        let ((lengths, runs), (first, last)) = (&self.subsets[index], self.witnesses.cycle);
        let (mut lengths, mut next, mut work) = (lengths >> 1 | (lengths >> first & 1) << last, Vec::new(), 100);
        for run in runs {
            let moves = &self.witnesses.moves[run[0] as usize];
            work += 8 * moves.len();
            'moves: for (own, target) in moves {
                if own.phase != letter.phase && own.phase.min(letter.phase) != 0 {
                    continue;
                }
                let (mut after, phase): (Run, _) = ([SURE; 1 + MOST_CONSTRAINTS], own.phase.max(letter.phase));
                for (index, counter) in self.counters.iter_mut().enumerate() {
                    after[1 + index] =
                        counter.step(run[1 + index], own.units[index] + letter.units[index], phase, self.numeration)?;
                    if after[1 + index] == FAILED {
                        continue 'moves;
                    }
                }
                if after == [SURE; 1 + MOST_CONSTRAINTS] {
                    lengths |= self.witnesses.lengths[*target as usize];
                } else {
                    after[0] = *target;
                    next.push(after);
                }
            }
        }
        self.limits.spend(work + 60 * next.len())?;
        Ok((lengths, next))
    }

    /// The number of the set that is left when no run simulates another.
    fn intern(&mut self, (lengths, mut runs): Subset) -> Result<usize> {
        runs.retain(|run| self.witnesses.lengths[run[0] as usize] & !lengths != 0);
        runs.sort_unstable();
        runs.dedup();
        let covers = |run: &Run, other: &Run| {
            self.counters.iter().zip(1..).all(|(counter, at)| counter.is_ahead(run[at], other[at], self.numeration))
        };
        let (mut kept, mut work): (Vec<Run>, _) = (Vec::new(), 0);
        for alike in runs.chunk_by(|a, b| a[0] == b[0]) {
            let first = kept.len();
            for run in alike {
                work += 10 * (kept.len() - first);
                if !kept[first..].iter().any(|own| covers(own, run)) {
                    kept.extract_if(first.., |own| covers(run, own)).for_each(drop);
                    kept.push(*run);
                }
            }
        }
        let size = kept.len();
        let (index, is_new) = self.subsets.insert_full((lengths, kept));
        self.held += if is_new { size } else { 0 };
        let tables: usize = self.counters.iter().map(|counter| counter.next.len()).sum();
        if self.held / 8 + tables / 64 > self.limits.nodes {
            return Err(Stop::TooLarge);
        }
        self.limits.spend(work).map(|()| index)
    }

    /// The witness may be longer than the other numbers, which then start with zeros that the result does not read.
    fn start(&mut self, zeros: &Letter) -> Result<usize> {
        let mut run = [SURE; 1 + MOST_CONSTRAINTS];
        run[1..=self.counters.len()].fill(START);
        let mut index = self.intern((0, vec![run]))?;
        loop {
            let (lengths, runs) = self.step(index, zeros)?;
            let known = &self.subsets[index];
            let wider = self.intern((lengths | known.0, [&runs[..], &known.1].concat()))?;
            if wider == std::mem::replace(&mut index, wider) {
                return Ok(index);
            }
        }
    }

    fn accepts(&self, index: usize) -> bool {
        let holds = |(counter, &state): (&Counter, &u32)| state == SURE || counter.balance.holds(counter.worth(state));
        let ends = |run: &Run| {
            self.witnesses.lengths[run[0] as usize] & 1 == 1 && self.counters.iter().zip(&run[1..]).all(holds)
        };
        self.subsets[index].0 & 1 == 1 || self.subsets[index].1.iter().any(ends)
    }
}

/// The members of `among` for which some member of `witnesses` meets the constraints, which mention no other variables.
/// `None` if this method does not suit them.
pub(crate) fn project(
    among: &Relation,
    witnesses: &Relation,
    constraints: &[Constraint],
    (numeration, limits): (&Numeration, &Limits),
) -> Result<Option<Relation>> {
    let (digits, tracks) = (numeration.digits(), among.vars.len());
    if digits <= FEW_DIGITS && witnesses.states() > MANY_STATES {
        return Ok(None);
    }
    let count = digits
        .checked_pow(tracks as u32)
        .filter(|&count| count <= MOST_LETTERS && constraints.len() <= MOST_CONSTRAINTS);
    let Some((count, witnesses)) =
        count.and_then(|count| Some((count, Witnesses::new(witnesses, constraints, numeration)?)))
    else {
        return Ok(None);
    };
    let letter = |code: usize| {
        let digits: Vec<u8> = (0..tracks as u32).rev().map(|track| (code / digits.pow(track) % digits) as u8).collect();
        Letter::new(&among.vars, &digits, constraints, numeration)
    };
    let letters: Vec<Letter> = (0..count).map(letter).collect();
    let counters = constraints.iter().map(|own| Counter::new(own, numeration)).collect();
    let mut sets = Determiniser { numeration, limits, witnesses, counters, subsets: IndexSet::default(), held: 0 };
    let (start, sets, mut known) = (sets.start(&letters[0])?, RefCell::new(sets), FxHashMap::default());
    // A key is a node of `among`, a set of runs, and the digits of the present letter so far.
    let step = |&(node, index, code): &(Node, u32, u32), track: usize, digit: u8| {
        let (node, code) = (among.step(node, digit), code * digits as u32 + u32::from(digit));
        if node == DEAD || track + 1 < tracks {
            return Ok((node != DEAD).then_some((node, index, code)));
        } else if let Some(&target) = known.get(&(index, code)) {
            return Ok(Option::map(target, |target| (node, target, 0)));
        }
        let sets = &mut *sets.borrow_mut();
        let next = sets.step(index as usize, &letters[code as usize])?;
        let target = if next.0 == 0 && next.1.is_empty() { None } else { Some(sets.intern(next)? as u32) };
        known.insert((index, code), target);
        Ok(target.map(|target| (node, target, 0)))
    };
    let accepts = |&(node, index, _): &(Node, u32, u32)| among.accepts(node) && sets.borrow().accepts(index as usize);
    Relation::explore(among.vars.clone(), digits, (among.start(), start as u32, 0), step, accepts, limits).map(Some)
}
