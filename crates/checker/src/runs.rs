//! The subset construction for a witness that an automaton accepts, and that linear atoms tie to the other tracks.
//!
//! A run is a state of that automaton with the worth of each atom so far. A run is dropped only if another in the set
//! accepts all that it does. Runs whose atoms all hold for good are kept as the lengths of the words that they accept.

use std::cell::RefCell;
use std::rc::Rc;

use grundy_rules::{Budget, Result};
use rustc_hash::FxHashMap;

use crate::dfa::{Dfa, Track, sorted};
use crate::formula::{Formula, Test};
use crate::fraction::Window;
use crate::numeration::Numeration;

const MOST_CASES: usize = 64;
const MOST_ATOMS: usize = 8;
const MOST_LETTERS: usize = 1 << 13;

/// The worth of an atom that holds whatever follows.
const HOLDS: u32 = u32::MAX;

/// A state, and for each atom the number of its worth.
type Run = (u32, [u32; MOST_ATOMS]);
/// Bit `n`: a word of `n` more letters is accepted outright. And the other runs.
type Set = (u128, Vec<Run>);
/// What a letter adds to each atom; and in a continued fraction, a digit of its place, unless all are 0.
type Letter = ([i64; MOST_ATOMS], u8);

/// The formula as a short disjunction of conjunctions of equations and inequalities, if it is one.
pub fn cases(formula: &Formula) -> Option<Vec<Vec<Formula>>> {
    let all = match formula {
        Formula::Const(value) => vec![Vec::new(); usize::from(*value)],
        Formula::Atom(_, Test::Zero | Test::Natural) => vec![vec![formula.clone()]],
        Formula::All(parts) => parts.iter().try_fold(vec![Vec::new()], |all: Vec<Vec<Formula>>, part| {
            let own = cases(part).filter(|own| own.len() * all.len() <= MOST_CASES)?;
            Some(all.iter().flat_map(|case| own.iter().map(|more| [&case[..], more].concat())).collect())
        })?,
        Formula::Not(inner) => match &**inner {
            Formula::All(parts) => parts.iter().map(|part| cases(&!part.clone())).collect::<Option<Vec<_>>>()?.concat(),
            Formula::Atom(form, Test::Zero) => [form.complement(), form.negated().complement()]
                .map(|side| vec![Formula::Atom(side, Test::Natural)])
                .into(),
            _ => return None,
        },
        _ => return None,
    };
    Some(all).filter(|all| all.len() <= MOST_CASES)
}

struct Atom {
    tracks: Vec<Track>,
    factors: Vec<i64>,
    constant: i64,
    exactly: bool,
    worths: Vec<Window>,
    numbers: FxHashMap<Window, u32>,
    steps: FxHashMap<(u32, i32, u8), Option<u32>>,
}

impl Atom {
    fn new(formula: &Formula) -> Option<Atom> {
        let Formula::Atom(form, test) = formula else { return None };
        let small = |own: &grundy_rules::Int| own.to_i64().filter(|own| (-100..=100).contains(own));
        Some(Atom {
            tracks: form.factors.keys().copied().collect(),
            factors: form.factors.values().map(small).collect::<Option<_>>()?,
            constant: small(&form.constant)?,
            exactly: *test == Test::Zero,
            worths: vec![Window::default()],
            numbers: FxHashMap::from_iter([(Window::default(), 0)]),
            steps: FxHashMap::default(),
        })
    }

    /// `None` if the atom fails whatever follows.
    fn step(&mut self, worth: u32, units: i64, digit: u8, numeration: &Numeration) -> Result<Option<u32>> {
        if worth == HOLDS {
            return Ok(Some(HOLDS));
        } else if let Some(&known) = self.steps.get(&(worth, units as i32, digit)) {
            return Ok(known);
        }
        let next = numeration.read(&self.worths[worth as usize], 0, digit, units)?.and_then(|window| match numeration
            .settles(&window, &self.factors, self.constant, self.exactly)
        {
            Some(holds) => holds.then_some(HOLDS),
            None => Some(*self.numbers.entry(window).or_insert_with(|| {
                self.worths.push(window);
                self.worths.len() as u32 - 1
            })),
        });
        self.steps.insert((worth, units as i32, digit), next);
        Ok(next)
    }

    fn holds(&self, worth: u32) -> bool {
        let sum = || self.worths[worth as usize][0] + self.constant;
        worth == HOLDS || sum() == 0 || sum() > 0 && !self.exactly
    }

    fn is_implied(&self, worth: u32, by: u32, numeration: &Numeration) -> bool {
        let surplus = || std::array::from_fn(|m| self.worths[worth as usize][m] - self.worths[by as usize][m]);
        worth == by || worth == HOLDS || by != HOLDS && !self.exactly && numeration.floor(&surplus(), 1).is_some()
    }
}

struct Sets<'a> {
    numeration: &'a Numeration,
    budget: &'a Budget,
    atoms: Vec<Atom>,
    /// For each state of the witnesses, its moves, and the lengths of the words that it accepts.
    moves: Vec<Vec<(Letter, u32)>>,
    lengths: Vec<u128>,
    /// The length `again.1` is accepted just as `again.0` is, so it has no bit.
    again: (usize, usize),
    all: Vec<Rc<Set>>,
    numbers: FxHashMap<Rc<Set>, u32>,
    steps: FxHashMap<(u32, usize), u32>,
    runs: usize,
}

impl Sets<'_> {
    fn after(&mut self, set: &Set, (units, shown): &Letter) -> Result<Set> {
        let mut next = (set.0 >> 1 | (set.0 >> self.again.0 & 1) << (self.again.1 - 1), Vec::new());
        for (state, worths) in &set.1 {
            'moves: for ((own, hidden), target) in &self.moves[*state as usize] {
                if shown != hidden && *shown != 0 && *hidden != 0 {
                    continue;
                }
                let mut worths = *worths;
                for (index, atom) in self.atoms.iter_mut().enumerate() {
                    match atom.step(worths[index], units[index] + own[index], *shown.max(hidden), self.numeration)? {
                        Some(worth) => worths[index] = worth,
                        None => continue 'moves,
                    }
                }
                match worths == [HOLDS; MOST_ATOMS] {
                    true => next.0 |= self.lengths[*target as usize],
                    false => next.1.push((*target, worths)),
                }
            }
        }
        Ok(next)
    }

    /// Drops the runs that add nothing, and numbers what is left.
    fn number(&mut self, (lengths, mut runs): Set) -> Result<u32> {
        runs.retain(|(state, _)| self.lengths[*state as usize] & !lengths != 0);
        let covers = |own: &Run, other: &Run| {
            self.atoms
                .iter()
                .enumerate()
                .all(|(index, atom)| atom.is_implied(own.1[index], other.1[index], self.numeration))
        };
        let (mut kept, mut first): (Vec<Run>, _) = (Vec::new(), 0);
        for run in sorted(runs) {
            first = if kept.last().is_some_and(|last| last.0 == run.0) { first } else { kept.len() };
            if !kept[first..].iter().any(|own| covers(own, &run)) {
                kept.extract_if(first.., |own| covers(&run, own)).count();
                kept.push(run);
            }
        }
        let steps =
            self.steps.len() + self.atoms.iter().map(|atom| atom.steps.len() + 5 * atom.worths.len()).sum::<usize>();
        self.budget.spend(1000)?;
        self.budget.fits(50 * (self.runs + steps) as u128)?;
        Ok(*self.numbers.entry(Rc::new((lengths, kept))).or_insert_with_key(|set| {
            self.runs += 2 + set.1.len();
            self.all.push(set.clone());
            self.all.len() as u32 - 1
        }))
    }
}

/// For each state, the lengths of the words that it accepts, up to where they repeat.
fn lengths(witnesses: &Dfa, moves: &[Vec<(Letter, u32)>]) -> Option<(Vec<u128>, (usize, usize))> {
    let mut all: Vec<u128> = (0..moves.len() as u32).map(|state| witnesses.accepts(state).into()).collect();
    for length in 1..128 {
        for state in 0..moves.len() {
            all[state] |=
                u128::from(moves[state].iter().any(|(_, to)| all[*to as usize] >> (length - 1) & 1 == 1)) << length;
        }
        if let Some(earlier) =
            (0..length).find(|earlier| all.iter().all(|bits| (bits >> earlier ^ bits >> length) & 1 == 0))
        {
            return Some((all.iter().map(|bits| bits & !(1 << length)).collect(), (earlier, length)));
        }
    }
    None
}

/// The members of `among` that some member of `witnesses` makes all the atoms true of. Between them, those two have
/// each track once, and accept only greedy strings. `None` if there are too many letters or atoms.
pub fn project(
    among: &Dfa,
    witnesses: &Dfa,
    atoms: &[Formula],
    numeration: &Numeration,
    digits: u8,
    budget: &Budget,
) -> Result<Option<Dfa>> {
    if !suits(digits, witnesses) {
        return Ok(None);
    }
    let count =
        |dfa: &Dfa| usize::from(digits).checked_pow(dfa.tracks.len() as u32).filter(|&count| count <= MOST_LETTERS);
    let atoms = atoms.iter().map(Atom::new).collect::<Option<Vec<Atom>>>().filter(|all| all.len() <= MOST_ATOMS);
    let (Some(shown), Some(hidden), Some(atoms)) = (count(among), count(witnesses), atoms) else { return Ok(None) };
    // A letter is numbered by its digits, the first track's highest.
    let digit = |dfa: &Dfa, code: usize, track: Track| {
        let later = dfa.tracks.iter().rev().position(|&own| own == track);
        later.map_or(0, |later| (code / usize::from(digits).pow(later as u32) % usize::from(digits)) as u8)
    };
    let letter = |dfa: &Dfa, code: usize| -> Letter {
        let sum = |atom: &Atom| {
            atom.tracks
                .iter()
                .zip(&atom.factors)
                .map(|(&own, factor)| factor * numeration.count(digit(dfa, code, own)))
                .sum()
        };
        let first = dfa.tracks.iter().map(|&own| digit(dfa, code, own)).max().unwrap_or(0);
        let place = numeration.fraction().and_then(|own| Some(own.digit(own.place(first)?, 1)));
        (std::array::from_fn(|index| atoms.get(index).map_or(0, sum)), place.unwrap_or(0))
    };
    let mut moves = Vec::new();
    for state in 0..witnesses.len() as u32 {
        budget.spend(1000)?;
        let each = |code| Some((code, witnesses.next(state, |own| digit(witnesses, code, own))?));
        moves.push(Vec::from_iter((0..hidden).filter_map(each).map(|(code, to)| (letter(witnesses, code), to))));
        budget.fits(100 * moves.len() as u128 * moves[state as usize].len() as u128)?;
    }
    let (Some((lengths, again)), letters) =
        (lengths(witnesses, &moves), Vec::from_iter((0..shown).map(|code| letter(among, code))))
    else {
        return Ok(None);
    };
    let first = (witnesses.start, std::array::from_fn(|index| if index < atoms.len() { 0 } else { HOLDS }));
    let (all, numbers, steps) = Default::default();
    let mut sets = Sets { numeration, budget, atoms, moves, lengths, again, all, numbers, steps, runs: 0 };
    let (empty, mut start) = (sets.number((0, Vec::new()))?, sets.number((0, vec![first]))?);
    // The witness may be longer than the other numbers.
    loop {
        let known = sets.all[start as usize].clone();
        let (lengths, runs) = sets.after(&known, &letters[0])?;
        let wider = sets.number((lengths | known.0, [runs, known.1.clone()].concat()))?;
        if std::mem::replace(&mut start, wider) == wider {
            break;
        }
    }
    let sets = RefCell::new(sets);
    let step = |&(state, set, code): &(u32, u32, usize), track: usize, own: u8| {
        let (code, sets) = (code * usize::from(digits) + usize::from(own), &mut *sets.borrow_mut());
        if track + 1 < among.tracks.len() {
            return Ok(Some((state, set, code)));
        }
        let Some(state) = among.next(state, |own| digit(among, code, own)) else { return Ok(None) };
        if !sets.steps.contains_key(&(set, code)) {
            let next = sets.after(&sets.all[set as usize].clone(), &letters[code])?;
            let next = sets.number(next)?;
            sets.steps.insert((set, code), next);
        }
        Ok(Some((state, sets.steps[&(set, code)], 0)).filter(|key| key.1 != empty))
    };
    let accepts = |&(state, set, _): &(u32, u32, usize)| {
        let sets = sets.borrow();
        let ends = |(own, worths): &Run| {
            witnesses.accepts(*own) && sets.atoms.iter().zip(worths).all(|(atom, &worth)| atom.holds(worth))
        };
        among.accepts(state) && (sets.all[set as usize].0 & 1 == 1 || sets.all[set as usize].1.iter().any(ends))
    };
    Dfa::build((among.tracks.len(), digits), (among.start, start, 0), &step, accepts, budget)?
        .renamed(&among.tracks, budget)
        .map(Some)
}

/// With few digits the atoms' automata are small, and with many states the sets of runs are not.
pub fn suits(digits: u8, witnesses: &Dfa) -> bool {
    digits > 3 || witnesses.len() <= 200
}
