//! Formulas to automata (Büchi–Bruyère).
//!
//! Every automaton made here accepts only greedy strings on its tracks, and leading zeros never matter to it. So it
//! stands for a set of tuples of naturals.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::Hash;
use std::rc::Rc;

use grundy_rules::{Budget, Error, Int, Result};
use rustc_hash::FxHashMap;

use crate::dfa::{Dfa, Keep, Step, Track, sorted};
use crate::formula::{Formula, Linear, Test, residue};
use crate::numeration::Numeration;
use crate::runs;

/// An automaton read one digit at a time: the node after a node and a digit. The first nodes are the states.
pub type Trie = FxHashMap<(usize, u8), usize>;

/// The coefficients and the constant of a linear form, and what is asked of it.
type Atom = (Vec<i64>, Int, Test);

/// The decision procedure of one numeration.
pub struct Decider<'a> {
    pub numeration: &'a Numeration,
    pub budget: &'a Budget,
    pub digits: u8,
    /// On track 0; `None` if every string of bits is greedy.
    greedy: Option<Dfa>,
    /// On tracks from 0.
    atoms: RefCell<FxHashMap<Atom, Rc<Dfa>>>,
}

impl<'a> Decider<'a> {
    pub fn new(numeration: &'a Numeration, budget: &'a Budget) -> Result<Self> {
        let (greedy, digits) = numeration.greedy(budget)?;
        let greedy = Some(greedy).filter(|_| !numeration.is_base(&2.into()));
        Ok(Decider { numeration, budget, digits, greedy, atoms: RefCell::default() })
    }

    /// Rejects the strings that are not greedy on one of the tracks.
    fn restrict(&self, dfa: Dfa, tracks: &[Track]) -> Result<Dfa> {
        let Some(greedy) = &self.greedy else { return Ok(dfa) };
        let one = |dfa: Dfa, &track| dfa.product(&greedy.renamed(&[track], self.budget)?, Keep::Both, self.budget);
        tracks.iter().try_fold(dfa, one)
    }

    fn on_greedy(&self, dfa: Dfa) -> Result<Dfa> {
        let tracks = dfa.tracks.clone();
        self.restrict(dfa, &tracks)
    }

    /// The relation on tracks `0..width` of a machine to which leading zeros do not matter.
    pub fn machine<K: Clone + Eq + Hash>(
        &self,
        width: usize,
        start: K,
        step: Step<K>,
        accepts: impl Fn(&K) -> bool,
    ) -> Result<Rc<Dfa>> {
        let dfa = self.on_greedy(Dfa::build((width, self.digits), start, step, accepts, self.budget)?)?;
        let unmoved = dfa.is_empty() || dfa.next(dfa.start, |_| 0) == Some(dfa.start);
        crate::reject::ensure(unmoved, "leading zeros matter to an automaton").map(|()| dfa.into())
    }

    /// The set of these naturals.
    pub fn finite(&self, members: &[Int]) -> Result<Rc<Dfa>> {
        let (mut trie, mut ends) = (Trie::from_iter([((0, 0), 0)]), BTreeSet::new());
        for member in members {
            self.budget.spend(1000)?;
            self.budget.fits(u128::from(member.bits()).pow(2) / 8 + 100 * trie.len() as u128)?;
            ends.insert(self.numeration.digits_of(member).into_iter().fold(0, |node, digit| {
                let new = trie.len();
                *trie.entry((node, digit)).or_insert(new)
            }));
        }
        self.machine(1, 0, &|&node, _, digit| Ok(trie.get(&(node, digit)).copied()), |node| ends.contains(node))
    }

    /// The members of a set on one track, unless there are more than `most`.
    pub fn members(&self, set: &Dfa, most: usize) -> Option<Vec<Int>> {
        let (mut members, mut words) = (Vec::new(), vec![(set.start, Vec::new())]);
        // Each word leads on to a member, so a word as long as there are states shows infinitely many.
        for length in 0..=set.len() {
            let mut longer = Vec::new();
            for (state, word) in words {
                members.extend(set.accepts(state).then(|| self.numeration.value_of(&word)));
                for digit in u8::from(length == 0)..self.digits {
                    longer.extend(set.next(state, |_| digit).map(|next| (next, [&word[..], &[digit]].concat())));
                }
            }
            match longer.len() {
                count if members.len() + count > most || self.budget.spend(1000).is_err() => break,
                0 => return Some(members),
                _ => words = longer,
            }
        }
        None
    }

    fn combine(&self, a: &Dfa, b: &Dfa, keep: Keep) -> Result<Dfa> {
        // A word that is kept on the say of one operand may be anything on the tracks that only the other has.
        let widened = |own: &Dfa, other: &Dfa, alone: bool| {
            let new: Vec<Track> = other.tracks.iter().copied().filter(|t| alone && !own.tracks.contains(t)).collect();
            self.restrict(own.clone(), &new)
        };
        widened(a, b, keep.of(true, false))?.product(&widened(b, a, keep.of(false, true))?, keep, self.budget)
    }

    fn atom(&self, form: &Linear, test: &Test) -> Result<Dfa> {
        let small = |factor: &Int| factor.to_i64().filter(|factor| factor.unsigned_abs() < 1 << 24);
        let factors = form.factors.values().map(small).collect::<Option<Vec<i64>>>();
        let key = (factors.ok_or(Error::reach("a coefficient is too large"))?, form.constant.clone(), test.clone());
        let known = self.atoms.borrow().get(&key).cloned();
        let dfa = known.map_or_else(|| self.new_atom(&key.0, &key.1, test).map(Rc::new), Ok)?;
        let mut atoms = self.atoms.borrow_mut();
        if atoms.len() == 256 {
            atoms.clear();
        }
        atoms.entry(key).or_insert(dfa).renamed(&form.factors.keys().copied().collect::<Vec<_>>(), self.budget)
    }

    fn new_atom(&self, factors: &[i64], constant: &Int, test: &Test) -> Result<Dfa> {
        let linear = |factors: &[i64], constant| {
            self.on_greedy(self.numeration.linear(factors, constant, *test == Test::Zero, self.digits, self.budget)?)
        };
        match (test, constant.to_i64()) {
            (Test::Residue(modulus, residues), _) => {
                let offset = residue(constant, *modulus);
                let wanted = |sum: i64| residues.binary_search(&((sum + offset) % modulus)).is_ok();
                self.on_greedy(self.numeration.congruence(factors, *modulus, wanted, self.digits, self.budget)?)
            }
            (_, Some(constant @ -50..=50)) => linear(factors, constant),
            // A large constant would cost as many states as it is large, so it is read from a track.
            _ => {
                let (track, sign) = (factors.len() as Track, if constant.is_negative() { -1 } else { 1 });
                let fixed = self.finite(&[constant.abs()])?.renamed(&[track], self.budget)?;
                self.combine(&linear(&[factors, &[sign]].concat(), 0)?, &fixed, Keep::Both)?.project(track, self.budget)
            }
        }
    }

    /// The formula's solutions, on some of its tracks; the others do not matter.
    pub fn compile(&self, formula: &Formula) -> Result<Dfa> {
        match formula {
            Formula::Const(value) => Ok(Dfa::constant(*value)),
            Formula::Atom(form, test) => self.atom(form, test),
            Formula::In(dfa, tracks) => dfa.renamed(tracks, self.budget),
            Formula::Differ(sides) => self.combine(&self.compile(&sides[0])?, &self.compile(&sides[1])?, Keep::OnlyOne),
            Formula::All(_) => self.eliminate(&[], formula.clone()),
            Formula::Not(inner) => match &**inner {
                Formula::All(parts) => self.union(&[], parts),
                _ => self.combine(&Dfa::constant(true), &self.compile(inner)?, Keep::OnlyFirst),
            },
        }
    }

    /// The formula as one automaton.
    pub fn settle(&self, formula: &Formula) -> Result<Formula> {
        self.compile(formula).map(Formula::from)
    }

    pub fn is_possible(&self, parts: impl IntoIterator<Item = Formula>) -> Result<bool> {
        Ok(!self.compile(&Formula::all(parts))?.is_empty())
    }

    /// Some values of the `hidden` tracks satisfy all the parts.
    pub fn exists(&self, hidden: &[Track], parts: impl IntoIterator<Item = Formula>) -> Result<Formula> {
        let body = Formula::all(parts);
        if hidden.is_empty() { Ok(body) } else { self.eliminate(hidden, body).map(Formula::from) }
    }

    /// Some values of `hidden` make one of the `denied` false.
    fn union(&self, hidden: &[Track], denied: &[Formula]) -> Result<Dfa> {
        if let [only] = denied {
            return self.eliminate(hidden, !only.clone());
        }
        let (left, right) = denied.split_at(denied.len() / 2);
        self.combine(&self.union(hidden, left)?, &self.union(hidden, right)?, Keep::Either)
    }

    /// Solves equations for hidden tracks where it can, and projects each other one out of the conjuncts that have it.
    fn eliminate(&self, hidden: &[Track], mut body: Formula) -> Result<Dfa> {
        while let Some((track, value)) = solution(hidden, &body) {
            self.budget.spend(1000)?;
            let solved = body.substitute(&|own| if own == track { value.clone() } else { Linear::track(own) });
            body = Formula::all([solved, Formula::atom(value, Test::Natural)]);
        }
        if let Some(dfa) = self.by_runs(hidden, body.conjuncts())? {
            return Ok(dfa);
        }
        let mut factors = Vec::new();
        for part in body.conjuncts() {
            factors.push(match part {
                Formula::Not(inner) => match &**inner {
                    Formula::All(denied) if body.conjuncts().len() == 1 => return self.union(hidden, denied),
                    Formula::All(_) => (self.compile(part)?, Keep::Both),
                    _ => (self.compile(inner)?, Keep::OnlyFirst),
                },
                _ => (self.compile(part)?, Keep::Both),
            });
        }
        loop {
            let neighbours = |track: &Track| {
                let having = factors.iter().filter(|(dfa, _)| dfa.tracks.contains(track));
                sorted(having.flat_map(|(dfa, _)| dfa.tracks.clone()).collect())
            };
            let scopes = hidden.iter().map(|track| (*track, neighbours(track))).filter(|(_, scope)| !scope.is_empty());
            let Some((track, scope)) = scopes.min_by_key(|(_, scope)| scope.len()) else { return self.join(factors) };
            // A conjunct that adds no track can only leave less to project.
            let having;
            (having, factors) = factors.into_iter().partition(|(dfa, _)| dfa.tracks.iter().all(|t| scope.contains(t)));
            let projected = self.join(having)?.project(track, self.budget)?;
            if projected.is_empty() {
                return Ok(Dfa::constant(false));
            }
            factors.push((projected, Keep::Both));
        }
    }

    /// The same by [`runs`], where linear atoms alone tie the hidden tracks to the others, and would be dear to build.
    fn by_runs(&self, hidden: &[Track], parts: &[Formula]) -> Result<Option<Dfa>> {
        if hidden.len() < 2 || self.numeration.is_any_base() {
            return Ok(None);
        }
        let tracks = |parts: &[Formula], in_atoms: bool| {
            let mut all = BTreeSet::new();
            parts.iter().for_each(|part| part.tracks(in_atoms, &mut all));
            all
        };
        let has = |part: &Formula, wanted: bool| {
            tracks(std::slice::from_ref(part), true).iter().any(|own| hidden.contains(own) == wanted)
        };
        let (having, outer): (Vec<_>, Vec<_>) = parts.iter().cloned().partition(|part| has(part, true));
        let (ties, inner): (Vec<_>, Vec<_>) = having.into_iter().partition(|part| has(part, false));
        let (tied, shown): (Vec<_>, Vec<_>) = tracks(&ties, true).into_iter().partition(|own| hidden.contains(own));
        let is_wide = ties.chunks(1).any(|tie| tracks(tie, true).len() >= 4);
        let is_read = tracks(&inner, false).is_superset(&tied.iter().copied().collect());
        let Some(cases) = runs::cases(&Formula::all(ties)).filter(|_| is_wide && is_read) else { return Ok(None) };
        let untied: Vec<Track> = hidden.iter().copied().filter(|own| !tied.contains(own)).collect();
        let (mut found, allowed) = (Dfa::constant(false), self.compile(&Formula::all(outer))?);
        for case in cases {
            let (atoms, plain): (Vec<_>, Vec<_>) =
                case.into_iter().partition(|atom| has(atom, true) && has(atom, false));
            let (own, others): (Vec<_>, Vec<_>) = plain.into_iter().partition(|atom| has(atom, true));
            let witnesses =
                self.restrict(self.eliminate(&untied, Formula::all(inner.iter().cloned().chain(own)))?, &tied)?;
            let mut among = self.restrict(self.compile(&Formula::all(others))?, &shown)?;
            if allowed.tracks.iter().all(|own| shown.contains(own)) {
                among = self.combine(&among, &allowed, Keep::Both)?;
            }
            let Some(reached) = runs::project(&among, &witnesses, &atoms, self.numeration, self.digits, self.budget)?
            else {
                return Ok(None);
            };
            found = self.combine(&found, &reached, Keep::Either)?;
        }
        self.combine(&found, &allowed, Keep::Both).map(Some)
    }

    /// Intersects with, or takes away, each factor; first those that add the fewest tracks.
    fn join(&self, mut factors: Vec<(Dfa, Keep)>) -> Result<Dfa> {
        let mut joined = Dfa::constant(true);
        loop {
            let cost = |(dfa, keep): &(Dfa, Keep)| {
                let new = dfa.tracks.iter().filter(|track| !joined.tracks.contains(track)).count();
                (*keep != Keep::Both && new > 0, new, dfa.len())
            };
            let Some(index) = (0..factors.len()).min_by_key(|&index| cost(&factors[index])) else { return Ok(joined) };
            let (dfa, keep) = factors.swap_remove(index);
            let first = keep == Keep::Both && joined.tracks.is_empty() && !joined.is_empty();
            joined = if first { dfa } else { self.combine(&joined, &dfa, keep)? };
        }
    }
}

/// A hidden track, and the value that a conjunct gives it.
fn solution(hidden: &[Track], body: &Formula) -> Option<(Track, Linear)> {
    let (mut read, mut found) = (BTreeSet::new(), Vec::new());
    body.tracks(false, &mut read);
    // A multiple of a sum has far more carries than a multiple of one track.
    let is_scaled = |track| {
        let scales = |form: &Linear| form.factors.get(&track).is_some_and(|factor| factor.abs() != Int::ONE);
        body.conjuncts().iter().any(|part| matches!(part, Formula::Atom(form, Test::Zero) if scales(form)))
    };
    for part in body.conjuncts() {
        let Formula::Atom(form, Test::Zero) = part else { continue };
        for (&track, unit) in form.factors.iter().filter(|(track, own)| hidden.contains(track) && own.abs() == Int::ONE)
        {
            let value = Linear::track(track) - &form.times(unit);
            let possible = !read.contains(&track) || value.as_track().is_some();
            found.extend((possible && (value.factors.len() < 2 || !is_scaled(track))).then_some((track, value)));
        }
    }
    found.into_iter().min_by_key(|(track, value)| (value.factors.len(), Reverse(*track)))
}
