//! A short disjunction of conjunctions that holds of some examples and of none of the others.
//!
//! Clauses are found one at a time, each by a beam search that adds the condition of highest information gain
//! (Quinlan's FOIL), and each is to cover as many of the members that are left as it can.

use grundy_rules::Budget;
use grundy_rules::ast::{Expr, Form};
use grundy_rules::ir::Compare;

use super::features::{Feature, Features, Shape};
use crate::formula::{affine, residue_test};
use crate::tuning::{BEAM, CLAUSE_LENGTH};

/// A condition on one feature.
#[derive(Clone, PartialEq)]
struct Atom {
    feature: usize,
    test: Test,
}

/// In terms of bins.
#[derive(Clone, PartialEq)]
enum Test {
    Is(u16),
    IsNot(u16),
    AtMost(u16),
    AtLeast(u16),
    Among(Vec<u16>),
}

#[derive(Clone)]
struct Clause {
    atoms: Vec<Atom>,
    /// The examples that it holds of: those still to be covered, and those that must not be.
    members: Vec<u32>,
    others: Vec<u32>,
}

struct Beam<'a> {
    features: &'a Features,
    logarithms: Vec<f32>,
    budget: &'a Budget,
}

/// `None` if there is none of at most about this size.
pub fn formula(
    features: &Features,
    members: Vec<u32>,
    others: Vec<u32>,
    longest: usize,
    budget: &Budget,
) -> Option<Expr> {
    if members.is_empty() || others.is_empty() {
        return Some(Expr::truth(!members.is_empty()));
    }
    let beam = Beam {
        features,
        budget,
        logarithms: (0..=members.len() + others.len()).map(|count| (count as f32).ln()).collect(),
    };
    let (mut left, mut clauses, mut length) = (members.clone(), Vec::<Vec<Atom>>::new(), 0);
    while !left.is_empty() {
        let clause = beam.best_clause(&left, &others)?;
        let atoms = beam.shortened(beam.pruned(clause.atoms, &others), &clause.members, &others);
        let (before, size) = (left.len(), beam.conjunction(&atoms).size() + 4);
        left.retain(|&example| !beam.holds(&atoms, example));
        length += size;
        // Later clauses cover no more than this one did.
        if length + left.len() / (before - left.len()) * size.min(25) > longest + 4 {
            return None;
        }
        clauses.push(atoms);
    }
    for index in (0..clauses.len()).rev() {
        let covered = |&example: &u32| {
            clauses.iter().enumerate().any(|(other, atoms)| other != index && beam.holds(atoms, example))
        };
        if members.iter().all(covered) {
            clauses.remove(index);
        }
    }
    clauses.sort_by_key(|atoms| beam.conjunction(atoms).size());
    Some(beam.factored(clauses))
}

impl Test {
    fn holds(&self, bin: u16) -> bool {
        match self {
            Test::Is(value) => bin == *value,
            Test::IsNot(value) => bin != *value,
            Test::AtMost(value) => bin <= *value,
            Test::AtLeast(value) => bin >= *value,
            Test::Among(values) => values.contains(&bin),
        }
    }
}

impl Beam<'_> {
    fn holds(&self, atoms: &[Atom], example: u32) -> bool {
        atoms.iter().all(|atom| atom.test.holds(self.features.all[atom.feature].bins[example as usize]))
    }

    fn best_clause(&self, members: &[u32], others: &[u32]) -> Option<Clause> {
        let mut beam = vec![Clause { atoms: Vec::new(), members: members.to_vec(), others: others.to_vec() }];
        let mut best: Option<(f32, Clause)> = None;
        let base = self.logarithms[members.len()] - self.logarithms[members.len() + others.len()];
        for _ in 0..CLAUSE_LENGTH {
            let mut next = Vec::new();
            for clause in &beam {
                let examples = clause.members.len() + clause.others.len();
                self.budget.spend((self.features.all.len() * (500 + 2 * examples)) as u64).ok()?;
                for atom in self.refinements(clause) {
                    let keep = |examples: &[u32]| {
                        examples
                            .iter()
                            .copied()
                            .filter(|&example| self.holds(std::slice::from_ref(&atom), example))
                            .collect()
                    };
                    next.push(Clause {
                        members: keep(&clause.members),
                        others: keep(&clause.others),
                        atoms: [&clause.atoms[..], &[atom]].concat(),
                    });
                }
            }
            let worth = |clause: &Clause| {
                self.gain(clause.members.len(), clause.others.len(), base)
                    * brevity(self.conjunction(&clause.atoms).size())
            };
            let mut next: Vec<(f32, Clause)> = next.into_iter().map(|clause| (worth(&clause), clause)).collect();
            next.sort_by(|a, b| b.0.total_cmp(&a.0));
            beam.clear();
            for (worth, clause) in next {
                let to_beat = best.as_ref().map_or(0.0, |(best, _)| *best);
                let promise =
                    self.gain(clause.members.len(), 0, base) * brevity(self.conjunction(&clause.atoms).size() + 10);
                if clause.others.is_empty() && worth > to_beat {
                    best = Some((worth, clause));
                } else if promise > to_beat
                    && beam.len() < BEAM
                    && !beam.iter().any(|known| known.members == clause.members && known.others == clause.others)
                {
                    beam.push(clause);
                }
            }
        }
        best.map(|(_, clause)| clause)
    }

    fn gain(&self, members: usize, others: usize, base: f32) -> f32 {
        if members == 0 {
            0.0
        } else {
            members as f32 * (self.logarithms[members] - self.logarithms[members + others] - base)
        }
    }

    /// The few conditions of highest gain, and the best that ends the clause.
    fn refinements(&self, clause: &Clause) -> Vec<Atom> {
        let (members, others) = (clause.members.len(), clause.others.len());
        let base = self.logarithms[members] - self.logarithms[members + others];
        let (mut ranked, mut closing) = (Vec::<(f32, Atom)>::new(), None::<(f32, Atom)>);
        for (index, feature) in self.features.all.iter().enumerate() {
            let mut best: Option<(f32, Test)> = None;
            self.tests(feature, &clause.members, &clause.others, &mut |(kept, wrong), extra, test| {
                let worth = self.gain(kept, wrong, base) * brevity(feature.length + extra);
                if wrong == 0 && worth > closing.as_ref().map_or(0.0, |(best, _)| *best) {
                    closing = Some((worth, Atom { feature: index, test: test() }));
                }
                if worth > best.as_ref().map_or(0.0, |(best, _)| *best) {
                    best = Some((worth, test()));
                }
            });
            ranked.extend(best.map(|(worth, test)| (worth, Atom { feature: index, test })));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(2 * BEAM).chain(closing).map(|(_, atom)| atom).collect()
    }

    fn bins(&self, feature: &Feature) -> usize {
        match feature.shape {
            Shape::Sum(_) => 2 * self.features.reach as usize + 3,
            Shape::Remainder(_, modulus) => modulus as usize,
            Shape::NimSum(_) => 5,
            Shape::Truth(_) => 2,
        }
    }

    /// Offers each test of the feature, with the members and others that it keeps, and what it adds to the length.
    fn tests(
        &self,
        feature: &Feature,
        members: &[u32],
        others: &[u32],
        offer: &mut impl FnMut((usize, usize), usize, &dyn Fn() -> Test),
    ) {
        let (mut counts, total) = (vec![(0, 0); self.bins(feature)], (members.len(), others.len()));
        members.iter().for_each(|&example| counts[usize::from(feature.bins[example as usize])].0 += 1);
        others.iter().for_each(|&example| counts[usize::from(feature.bins[example as usize])].1 += 1);
        let rest = |(members, others): (usize, usize)| (total.0 - members, total.1 - others);
        if let Shape::NimSum(_) = feature.shape {
            for (&count, bin) in counts[..4].iter().zip(0..) {
                offer(count, 2 * usize::from(bin), &|| Test::Is(bin));
                offer(rest(count), 2 * usize::from(bin) + 1, &|| Test::IsNot(bin));
            }
            return;
        }
        if !matches!(feature.shape, Shape::Sum(_)) {
            let mut order: Vec<u16> = (0..counts.len() as u16).filter(|&bin| counts[usize::from(bin)].0 > 0).collect();
            order.sort_by_key(|&bin| (1 << 20) * counts[usize::from(bin)].1 as u64 / counts[usize::from(bin)].0 as u64);
            let mut kept = (0, 0);
            for (rank, &bin) in order.iter().enumerate() {
                kept = (kept.0 + counts[usize::from(bin)].0, kept.1 + counts[usize::from(bin)].1);
                offer(kept, 3 * rank.min(counts.len().saturating_sub(rank + 2)), &|| {
                    Test::Among(order[..=rank].to_vec())
                });
            }
            return;
        }
        let (zero, mut below) = (self.features.reach as usize + 1, counts[0]);
        for (bin, &count) in counts.iter().enumerate().take(counts.len() - 1).skip(1) {
            // A threshold may lie anywhere in a run of empty bins; it is tried at the run's ends, and at 0.
            if count != (0, 0) || bin.abs_diff(zero) <= 1 {
                let extra = [0, 3, 4, 5][bin.abs_diff(zero).min(3)] + bin.abs_diff(zero) / 3;
                let (up_to, bin) = ((below.0 + count.0, below.1 + count.1), bin as u16);
                offer(count, extra, &|| Test::Is(bin));
                offer(rest(count), extra + 1, &|| Test::IsNot(bin));
                offer(up_to, extra + 1, &|| Test::AtMost(bin));
                offer(rest(below), extra + 1, &|| Test::AtLeast(bin));
                offer(below, extra + 1, &|| Test::AtMost(bin - 1));
                offer(rest(up_to), extra + 1, &|| Test::AtLeast(bin + 1));
                below = up_to;
            }
        }
    }

    /// Drops the conditions that the others make needless.
    fn pruned(&self, mut atoms: Vec<Atom>, others: &[u32]) -> Vec<Atom> {
        for index in (0..atoms.len()).rev() {
            let atom = atoms.remove(index);
            if others.iter().any(|&example| self.holds(&atoms, example)) {
                atoms.insert(index, atom);
            }
        }
        atoms
    }

    /// Replaces each condition by the shortest that does its job, given the others.
    fn shortened(&self, mut atoms: Vec<Atom>, members: &[u32], others: &[u32]) -> Vec<Atom> {
        for index in 0..if atoms.len() > 1 { atoms.len() } else { 0 } {
            let mut best = atoms.remove(index);
            let unwanted: Vec<u32> = others.iter().copied().filter(|&example| self.holds(&atoms, example)).collect();
            let (own, mut length) = (self.features.all[best.feature].length, self.condition(&best).size());
            for (feature, candidate) in self.features.all.iter().enumerate().filter(|(_, other)| other.length <= own) {
                self.tests(candidate, members, &unwanted, &mut |kept, _, test| {
                    let atom = (kept == (members.len(), 0)).then(|| Atom { feature, test: test() });
                    if let Some(atom) = atom.filter(|atom| self.condition(atom).size() < length) {
                        (length, best) = (self.condition(&atom).size(), atom);
                    }
                });
            }
            atoms.insert(index, best);
        }
        self.pruned(atoms, others)
    }

    /// The disjunction, with the conditions that all clauses share said once.
    fn factored(&self, mut clauses: Vec<Vec<Atom>>) -> Expr {
        let shared: Vec<Atom> = clauses[0]
            .iter()
            .filter(|atom| clauses.len() > 1 && clauses.iter().all(|atoms| atoms.len() > 1 && atoms.contains(atom)))
            .cloned()
            .collect();
        clauses.iter_mut().for_each(|atoms| atoms.retain(|atom| !shared.contains(atom)));
        Expr::all([self.conjunction(&shared), Expr::any(clauses.iter().map(|atoms| self.conjunction(atoms)))])
    }

    /// With equations that share a side joined, as in `a == b == c`.
    fn conjunction(&self, atoms: &[Atom]) -> Expr {
        let mut chains: Vec<Vec<Expr>> = Vec::new();
        for condition in atoms.iter().map(|atom| self.condition(atom)) {
            let sides = match condition.form {
                Form::Chain(first, mut links) if matches!(links[..], [(Compare::Eq, _)]) => {
                    vec![*first, links.remove(0).1]
                }
                _ => vec![condition],
            };
            let joins = |chain: &&mut Vec<Expr>| chain.len() > 1 && sides.iter().any(|side| chain.contains(side));
            match chains.iter_mut().find(joins) {
                Some(chain) => {
                    let new: Vec<Expr> = sides.into_iter().filter(|side| !chain.contains(side)).collect();
                    chain.extend(new);
                    chain.sort_by_key(|side| (self.first_coordinate(side).unwrap_or(usize::MAX), side.size()));
                }
                None => chains.push(sides),
            }
        }
        Expr::all(chains.into_iter().filter_map(|chain| chain.into_iter().reduce(Expr::equals)))
    }

    fn first_coordinate(&self, term: &Expr) -> Option<usize> {
        match &term.form {
            Form::Call(_, arguments) => self.first_coordinate(arguments.first()?),
            Form::Binary(_, a, b) => self.first_coordinate(a).or_else(|| self.first_coordinate(b)),
            _ => self.features.coordinates.iter().position(|column| column.expr == *term),
        }
    }

    fn condition(&self, Atom { feature, test }: &Atom) -> Expr {
        let feature = &self.features.all[*feature];
        let (op, bin) = match *test {
            Test::Is(bin) => (Compare::Eq, bin),
            Test::IsNot(bin) => (Compare::Ne, bin),
            Test::AtMost(bin) => (Compare::Le, bin),
            Test::AtLeast(bin) => (Compare::Ge, bin),
            // Only truths and remainders get this test, and they look at all its bins.
            Test::Among(_) => (Compare::Eq, 0),
        };
        let terms = match &feature.shape {
            Shape::Truth(expr) => return if test.holds(1) { expr.clone() } else { !expr.clone() },
            Shape::Remainder(expr, modulus) => {
                return residue_test(expr, &(0..*modulus as u16).map(|bin| test.holds(bin)).collect::<Vec<_>>());
            }
            Shape::NimSum(expr) => return expr.clone().compare(op, u32::from(bin)),
            Shape::Sum(terms) => terms,
        };
        let side = |sign: i64| {
            terms.iter().filter(move |(factor, _)| factor * sign > 0).map(move |(factor, term)| (factor * sign, term))
        };
        let (op, constant) = match (op, i64::from(bin) - self.features.reach - 1) {
            (Compare::Le, -1) => (Compare::Lt, 0),
            (Compare::Ge, 1) => (Compare::Gt, 0),
            (Compare::Le, 0) if side(-1).count() == 0 && feature.bins.iter().all(|&own| own >= bin) => (Compare::Eq, 0),
            other => other,
        };
        let (left, right) = if constant < 0 && side(-1).count() > 0 { (-constant, 0) } else { (0, constant) };
        affine(side(1), left).compare(op, affine(side(-1), right))
    }
}

/// Discounts the worth of a longer formula.
fn brevity(length: usize) -> f32 {
    1.0 / (1.0 + length as f32 / 150.0)
}
