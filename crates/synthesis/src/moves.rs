//! A few moves, each a rule with terms for its variables, one of which wins from every example.

use std::cmp::Reverse;

use grundy_rules::Budget;
use grundy_rules::ast::Expr;
use grundy_rules::ast::phrases::affine;

use crate::bank::{Bank, Id, Matrix};
use crate::points::{Points, Set, spread, without};

/// Terms are ranked on so many examples, and the best few are then tried on all.
const PROBES: usize = 48;
const BEAM: usize = 4;
/// So many examples are each made the one that a move must win from, with so many of their winning values.
const PIVOTS: usize = 3;
const VALUES: usize = 3;
/// A larger constant beside a term is an accident.
const CONSTANT: u32 = 40;
/// The work of trying a move with its coordinates in another order.
const IMAGE: u64 = 200_000;

/// For each rule and each point, the values of the rule's variables that win there.
pub type Wins = Vec<Vec<Vec<Vec<i32>>>>;

/// A move from every position.
#[derive(Clone, PartialEq)]
pub struct Choice {
    /// The rule's index.
    pub rule: usize,
    /// Its variables, as terms.
    pub values: Vec<Expr>,
}

impl Choice {
    /// The points that it wins from.
    pub fn wins(&self, points: &Points, wins: &Wins) -> Set {
        let columns: Option<Vec<Vec<i32>>> = self.values.iter().map(|value| points.values(value)).collect();
        let is_own = |at: usize, values: &[i32]| {
            columns
                .as_ref()
                .is_some_and(|columns| columns.iter().zip(values).all(|(column, value)| column[at] == *value))
        };
        points.such_that(|at| wins[self.rule][at].iter().any(|values| is_own(at, values)))
    }

    fn tokens(&self) -> usize {
        self.values.iter().map(Expr::tokens).sum()
    }

    /// The same terms with the coordinates exchanged, in any rule where they win about as often as this move's `won`.
    /// Many games have symmetries that `symmetric` cannot state, such as those of a ring.
    fn images(&self, won: &Set, points: &Points, wins: &Wins) -> Vec<(Choice, Set)> {
        let (names, mut images) = (&points.names, Vec::new());
        for order in orders(names.len()) {
            let renamed = Vec::from_iter(order.iter().map(|&at| Expr::name(&names[at])));
            let terms = Vec::from_iter(self.values.iter().map(|own| own.substituted(names, &renamed)));
            let Some(columns) = terms.iter().map(|own| points.values(own)).collect::<Option<Vec<_>>>() else {
                continue;
            };
            for (rule, places) in
                (0..wins.len()).flat_map(|rule| orders(terms.len()).into_iter().map(move |own| (rule, own)))
            {
                let is_own = |at: usize, values: &[i32]| places.iter().map(|&place| &columns[place][at]).eq(values);
                let own = points.such_that(|at| wins[rule][at].iter().any(|values| is_own(at, values)));
                if 2 * own.count_ones(..) > won.count_ones(..) {
                    images.push((
                        Choice { rule, values: places.iter().map(|&place| terms[place].clone()).collect() },
                        own,
                    ));
                }
            }
        }
        images
    }
}

/// The permutations of so many things; of more than five, only the identity.
fn orders(count: usize) -> Vec<Vec<usize>> {
    let insert = |shorter: Vec<Vec<usize>>, new: usize| {
        let first = if count > 5 { new } else { 0 };
        shorter
            .iter()
            .flat_map(|own| (first..=new).rev().map(move |at| [&own[..at], &[new], &own[at..]].concat()))
            .collect()
    };
    (0..count).fold(vec![Vec::new()], insert)
}

/// Each token must earn its place by a share of the points, or long terms would win by accident.
fn merit(points: usize, tokens: usize) -> usize {
    points * 10_000 / (24 + tokens)
}

/// At most `most` moves that between them win from every point that has a winning move, found greedily. The search
/// starts from the moves `known`.
pub fn cover(
    points: &Points,
    bank: &Bank,
    wins: &Wins,
    known: &[Choice],
    most: usize,
    budget: &Budget,
) -> Option<Vec<Choice>> {
    let mut left = points.such_that(|at| wins.iter().any(|rule| !rule[at].is_empty()));
    let mut pool: Vec<(Choice, Set)> = known.iter().map(|own| (own.clone(), own.wins(points, wins))).collect();
    let (all, mut chosen) = (left.clone(), Vec::<(Choice, Set)>::new());
    let is_enough = pool.iter().fold(all.clone(), |left, own| without(&left, &own.1)).is_clear();
    while !left.is_clear() && chosen.len() < 2 * most {
        if !is_enough {
            let probes = spread(left.ones(), PROBES);
            budget.spend(bank.work(PROBES)).ok()?;
            let search = Search { bank, matrix: bank.at(&points.pick(&probes)), budget };
            for (rule, pivot) in (0..wins.len()).flat_map(|rule| (0..PIVOTS).map(move |pivot| (rule, pivot))) {
                let open: Vec<Vec<&[i32]>> =
                    probes.iter().map(|&at| wins[rule][at].iter().map(Vec::as_slice).collect()).collect();
                let pivots = spread((0..PROBES).rev().filter(|&at| !open[at].is_empty()), PIVOTS);
                for values in pivots.get(pivot).map_or(Some(Vec::new()), |&pivot| search.assign(&open, pivot))? {
                    let choice = Choice { rule, values };
                    if pool.iter().all(|own| own.0 != choice) {
                        pool.push((choice.clone(), choice.wins(points, wins)));
                    }
                }
            }
        }
        let best =
            pool.iter().min_by_key(|(choice, won)| Reverse(merit(won.intersection_count(&left), choice.tokens())))?;
        left = without(&left, &best.1);
        chosen.push(best.clone());
        if !is_enough {
            let (best, won) = best.clone();
            budget.spend(IMAGE * orders(points.names.len()).len() as u64).ok()?;
            for image in best.images(&won, points, wins) {
                pool.extend(pool.iter().all(|own| own.0 != image.0).then_some(image));
            }
        }
    }
    // Later moves may have made an earlier one needless.
    for at in (0..chosen.len()).rev() {
        let others = chosen.iter().enumerate().filter(|own| own.0 != at);
        if others.fold(all.clone(), |left, (_, own)| without(&left, &own.1)).is_clear() {
            chosen.remove(at);
        }
    }
    (left.is_clear() && chosen.len() <= most).then(|| chosen.into_iter().map(|own| own.0).collect())
}

struct Search<'a> {
    bank: &'a Bank,
    /// At the probes.
    matrix: Matrix,
    budget: &'a Budget,
}

/// `constant + base + sign * term`, where the base is a coordinate or nothing.
#[derive(Clone, Copy)]
struct Value {
    constant: i32,
    base: Option<Id>,
    sign: i32,
    term: Id,
}

impl Search<'_> {
    fn at(&self, value: Value, probe: usize) -> i32 {
        let base = value.base.map_or(0, |base| self.matrix[base][probe]);
        self.matrix[value.term][probe].wrapping_mul(value.sign).wrapping_add(base).wrapping_add(value.constant)
    }

    /// The best terms for the variables that are left in `open`, which has the winning values at each probe. They win
    /// at the pivot.
    fn assign(&self, open: &[Vec<&[i32]>], pivot: usize) -> Option<Vec<Vec<Expr>>> {
        if open[pivot][0].is_empty() {
            return Some(vec![Vec::new()]);
        }
        let mut all = Vec::new();
        for value in self.best(open, pivot)? {
            let rest = |(probe, rows): (usize, &Vec<&'_ [i32]>)| -> Vec<Vec<i32>> {
                rows.iter().filter(|row| row[0] == self.at(value, probe)).map(|row| row[1..].to_vec()).collect()
            };
            let rest: Vec<Vec<Vec<i32>>> = open.iter().enumerate().map(rest).collect();
            let rest: Vec<Vec<&[i32]>> = rest.iter().map(|rows| rows.iter().map(Vec::as_slice).collect()).collect();
            let terms = [
                value.base.map(|base| (1, self.bank.expr(base))),
                Some((value.sign.into(), self.bank.expr(value.term))),
            ];
            let own =
                affine(terms.iter().flatten().map(|(factor, term)| (*factor, term)), value.constant.into()).tidied();
            all.extend(self.assign(&rest, pivot)?.into_iter().map(|others| [vec![own.clone()], others].concat()));
        }
        Some(all)
    }

    /// The best terms for the first variable, no two of which agree at all the probes.
    fn best(&self, open: &[Vec<&[i32]>], pivot: usize) -> Option<Vec<Value>> {
        let firsts = |rows: &Vec<&[i32]>| {
            let mut values: Vec<i32> = rows.iter().map(|row| row[0]).collect();
            values.sort_unstable();
            values.dedup();
            values
        };
        let allowed: Vec<Vec<i32>> = open.iter().map(firsts).collect();
        // Modulo 64, which rules out most terms without a search.
        let residues =
            Vec::from_iter(allowed.iter().map(|all| all.iter().fold(0u64, |set, own| set | 1 << (own & 63))));
        let live: Vec<usize> = (0..open.len()).filter(|&probe| !allowed[probe].is_empty()).collect();
        let heaps = self.bank.leaves.iter().filter(|&&id| self.bank.tokens[id] == 1);
        let shapes: Vec<(Option<Id>, i32)> =
            [(None, 1), (None, -1)].into_iter().chain(heaps.map(|&id| (Some(id), -1))).collect();
        let (mut found, mut best) = (Vec::new(), 0);
        let mut goals: Vec<i32> =
            spread(0..allowed[pivot].len(), VALUES).into_iter().map(|at| allowed[pivot][at]).collect();
        goals.sort_unstable();
        goals.dedup();
        for goal in goals {
            self.budget.spend((shapes.len() * self.bank.terms.len()) as u64 * (4 + live.len() as u64)).ok()?;
            let terms = self
                .bank
                .terms
                .iter()
                .flat_map(|&term| shapes.iter().map(move |&(base, sign)| Value { constant: 0, base, sign, term }));
            for mut value in std::iter::once(Value { constant: 0, base: None, sign: 0, term: 0 }).chain(terms) {
                value.constant = goal.wrapping_sub(self.at(value, pivot));
                let tokens = self.bank.tokens[value.term]
                    + usize::from(value.sign < 0)
                    + 2 * usize::from(value.constant != 0 && value.sign != 0);
                if value.constant.unsigned_abs() > CONSTANT && value.sign != 0 || 2 * merit(live.len(), tokens) < best {
                    continue;
                }
                let own = || live.iter().map(|&probe| (probe, self.at(value, probe)));
                let bound = own().map(|(probe, own)| (residues[probe] >> (own & 63) & 1) as usize).sum();
                if 2 * merit(bound, tokens) < best {
                    continue;
                }
                let hits = own().filter(|(probe, own)| allowed[*probe].binary_search(own).is_ok()).count();
                best = best.max(merit(hits, tokens));
                found.extend((2 * merit(hits, tokens) >= best).then_some((Reverse(merit(hits, tokens)), value)));
            }
        }
        found.sort_by_key(|own| own.0);
        let mut kept: Vec<Value> = Vec::new();
        for (_, value) in found {
            // Several variables multiply the beam, so it is narrower for each.
            if kept.len() >= (BEAM + 1).saturating_sub(open[pivot][0].len()).max(2) {
                break;
            } else if kept.iter().all(|&own| live.iter().any(|&probe| self.at(own, probe) != self.at(value, probe))) {
                kept.push(value);
            }
        }
        Some(kept)
    }
}
