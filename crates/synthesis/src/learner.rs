//! The search for a short formula: one that is right of large positions, mended where it errs, in each of a few cases.

use grundy_rules::Budget;
use grundy_rules::ast::Expr;
use grundy_rules::ir::Compare;
use rustc_hash::FxHashMap;

use crate::atoms::{self, HALF};
use crate::bank::Bank;
use crate::points::{Points, Set, spread, without};
use crate::{edits, sums};

/// The tests in one conjunction. Formulas in print have fewer.
const CONJUNCTS: usize = 4;
/// A coordinate with at most so many values is a kind of position, not a size.
const KINDS: usize = 4;
/// So many splits into two cases are tried at one place.
const SPLITS: usize = 24;

/// What a formula must give at each point.
pub enum Aim {
    /// True at just these.
    Set(Set),
    /// These numbers.
    Values(Vec<i32>),
}

/// A formula, and the points that matter at which it is wrong.
#[derive(Clone)]
struct Fit {
    expr: Expr,
    wrong: Set,
}

/// Looks for formulas that meet one aim.
pub struct Learner<'a> {
    points: &'a Points,
    bank: &'a Bank,
    aim: &'a Aim,
    budget: &'a Budget,
    truths: FxHashMap<Expr, Option<Set>>,
    fits: FxHashMap<Set, Vec<Fit>>,
}

impl Aim {
    fn mistakes(&self, points: &Points, expr: &Expr, index: impl Fn(usize) -> usize) -> Option<Set> {
        Some(match self {
            Aim::Set(wanted) => &points.holds(expr)? ^ &points.such_that(|at| wanted[index(at)]),
            Aim::Values(wanted) => {
                points.values(expr).map(|own| points.such_that(|at| own[at] != wanted[index(at)]))?
            }
        })
    }
}

/// The larger members, among which exceptions are rare.
fn typical(set: &Set, count: usize) -> Vec<usize> {
    let size = set.count_ones(..);
    spread(set.ones().skip(if size < 6 { 0 } else { size / 3 }), count)
}

impl<'a> Learner<'a> {
    /// Its searches end, with what they have, when the budget does.
    pub fn new(points: &'a Points, bank: &'a Bank, aim: &'a Aim, budget: &'a Budget) -> Self {
        Learner { points, bank, aim, budget, truths: FxHashMap::default(), fits: FxHashMap::default() }
    }

    fn spend(&self, expr: &Expr, points: usize) -> Option<()> {
        self.budget.spend((expr.tokens() * (300 + 2 * points)) as u64).ok()
    }

    fn mistakes(&self, expr: &Expr, care: &Set) -> Option<Set> {
        self.spend(expr, self.points.count())?;
        Some(&self.aim.mistakes(self.points, expr, |at| at)? & care)
    }

    fn holds(&mut self, test: &Expr) -> Option<Set> {
        if !self.truths.contains_key(test) {
            self.spend(test, self.points.count())?;
            self.truths.insert(test.clone(), self.points.holds(test));
        }
        self.truths[test].clone()
    }

    /// A formula that is right at the points of `care`, with all left out that it can do without there.
    pub fn shrink(&self, mut expr: Expr, care: &Set) -> Expr {
        // Most edits fail at one of a few points, which those that failed before add to.
        let mut few = spread(care.ones(), 2 * HALF);
        let mut quick = self.points.pick(&few);
        let mut is_right = |edited: Expr| {
            self.spend(&edited, few.len())?;
            self.aim.mistakes(&quick, &edited, |at| few[at]).filter(Set::is_clear)?;
            let Some(wrong) = self.mistakes(&edited, care)?.minimum() else { return Some(edited.tidied()) };
            few.push(wrong);
            quick = self.points.pick(&few);
            None
        };
        while let Some(shorter) = self.budget.check().ok().and_then(|()| edits::find(&expr, self.bank, &mut is_right)) {
            expr = shorter;
        }
        expr
    }

    /// The shortest formula found that is right at the points of `care`, and has at most `most` tokens and cases that
    /// are nested `depth` deep.
    pub fn learn(&mut self, care: &Set, most: usize, depth: usize) -> Option<Expr> {
        let mut best: Option<Expr> = None;
        for depth in 0..=depth {
            let most = best.as_ref().map_or(most, |best| best.tokens() - 1);
            // Two cases take more words than this.
            if depth == 0 || most > 6 * depth {
                best = self.solve(care, most, depth).or(best);
            }
        }
        best
    }

    fn solve(&mut self, care: &Set, mut most: usize, depth: usize) -> Option<Expr> {
        let (fits, mut best) = (self.fits(care)?, None);
        let mut offer = |this: &Self, expr: Expr, most: &mut usize| {
            // Shrinking seldom takes off more than a third.
            let expr = if 2 * expr.tokens() <= 3 * *most + 6 { this.shrink(expr.tidied(), care) } else { expr };
            if expr.tokens() <= *most {
                (*most, best) = (expr.tokens() - 1, Some(expr));
            }
        };
        for fit in fits.iter().filter(|fit| fit.wrong.is_clear()) {
            offer(self, fit.expr.clone(), &mut most);
        }
        for fit in fits.iter().filter(|fit| depth > 0 && !fit.wrong.is_clear()) {
            for (test, inside) in
                if fit.expr.tokens() + 4 <= most { self.enclosures(care, &fit.wrong) } else { Vec::new() }
            {
                let room = (most + 2).saturating_sub(fit.expr.tokens() + test.tokens());
                if let Some(mend) = (room > 0).then(|| self.solve(&inside, room, depth - 1)).flatten() {
                    offer(self, test.choice(mend, fit.expr.clone()), &mut most);
                }
            }
        }
        for (test, inside, cost) in if depth > 0 { self.splits(care, depth > 1) } else { Vec::new() } {
            let room = most.saturating_sub(test.tokens() + 1);
            let Some(then) = (room > 1).then(|| self.solve(&inside, room, depth - cost)).flatten() else { continue };
            // What both cases have may be said once.
            if let Some(otherwise) =
                self.solve(&without(care, &inside), room.saturating_sub(then.tokens() / 2), depth - cost)
            {
                offer(self, test.choice(then, otherwise), &mut most);
            }
        }
        best
    }

    /// Formulas without cases that are right at most points.
    fn fits(&mut self, care: &Set) -> Option<Vec<Fit>> {
        if let Some(known) = self.fits.get(care) {
            return self.budget.spend(2000).ok().map(|()| known.clone());
        }
        let mut fits = match self.aim {
            Aim::Set(wanted) => {
                let (inside, outside) = (care & wanted, without(care, wanted));
                let mut fits = vec![
                    Fit { expr: Expr::truth(false), wrong: inside.clone() },
                    Fit { expr: Expr::truth(true), wrong: outside.clone() },
                ];
                if !inside.is_clear() && !outside.is_clear() {
                    fits.extend(self.conjunctions(care, &inside, false));
                    // A conjunction holds at few points.
                    if outside.count_ones(..) < 3 * inside.count_ones(..) {
                        let denied = |Fit { expr, wrong }| Fit { expr: expr.denied(), wrong };
                        fits.extend(self.conjunctions(care, &outside, false).into_iter().map(denied));
                    }
                }
                let rarer = inside.count_ones(..).min(outside.count_ones(..));
                fits.retain(|fit| fit.wrong.count_ones(..) <= rarer);
                fits
            }
            Aim::Values(values) => {
                self.budget.spend(3 * self.bank.work(2 * HALF)).ok()?;
                let probes = typical(care, 2 * HALF);
                let target: Vec<i32> = probes.iter().map(|&at| values[at]).collect();
                let terms = sums::propose(self.bank, &self.points.pick(&probes), &target);
                terms.into_iter().filter_map(|expr| Some(Fit { wrong: self.mistakes(&expr, care)?, expr })).collect()
            }
        };
        // A longer formula is kept only if it errs less.
        fits.sort_by_cached_key(|fit| (fit.expr.tokens(), fit.wrong.count_ones(..)));
        let mut fewest = usize::MAX;
        fits.retain(|fit| {
            let before = fewest;
            fewest = fewest.min(fit.wrong.count_ones(..));
            fewest < before
        });
        fits.reverse();
        self.fits.insert(care.clone(), fits.clone());
        Some(fits)
    }

    /// Conjunctions that hold at most points of `wanted`, or with `all` at all of them, and at few others of `care`.
    fn conjunctions(&mut self, care: &Set, wanted: &Set, all: bool) -> Vec<Fit> {
        let (mut fits, mut open) = (Vec::new(), vec![(Vec::<Expr>::new(), care.clone())]);
        while let Some((parts, held)) = open.pop() {
            let (kept, foils) = (&held & wanted, without(&held, wanted));
            if foils.is_clear()
                || parts.len() >= if all { 2 } else { CONJUNCTS }
                || self.budget.spend(atoms::work(self.bank)).is_err()
            {
                continue;
            }
            let probes = if all { spread(kept.ones(), HALF) } else { typical(&kept, HALF) };
            let mut tests =
                atoms::propose(self.bank, &self.points.pick(&[probes, spread(foils.ones(), HALF)].concat()));
            tests.extend(self.bank.conditions.iter().flat_map(|own| [own.clone(), own.clone().denied()]));
            let mut scored = Vec::new();
            for test in tests {
                let Some(set) = self.holds(&test).map(|set| &set & &held) else { continue };
                let (lost, left) = (kept.difference_count(&set), foils.intersection_count(&set));
                let gain = ((foils.count_ones(..) + 1) as f64 / (left + 2 * lost + 1) as f64).ln();
                if gain > 0.0 && (lost == 0 || !all && 2 * lost < kept.count_ones(..)) {
                    scored.push((gain / (test.tokens() + 2) as f64, left + lost == 0, test, set));
                }
            }
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            scored.dedup_by(|a, b| a.3 == b.3);
            let (exact, width) = (scored.iter().position(|own| own.1), if parts.is_empty() && !all { 2 } else { 1 });
            for (_, (_, _, test, set)) in
                scored.into_iter().enumerate().filter(|(at, _)| Some(*at) == exact || *at < width)
            {
                let parts = [&parts[..], &[test]].concat();
                fits.push(Fit { expr: Expr::all(parts.clone()), wrong: &set ^ wanted });
                open.extend(exact.is_none().then_some((parts, set)));
            }
        }
        fits
    }

    /// Tests that hold at all the `wrong` points and at no more than half of `care`, each with its points there.
    fn enclosures(&mut self, care: &Set, wrong: &Set) -> Vec<(Expr, Set)> {
        let tests = self.conjunctions(care, wrong, true).into_iter().map(|fit| (fit.expr, &fit.wrong | wrong));
        tests.filter(|(_, inside)| 2 * inside.count_ones(..) <= care.count_ones(..) + 8 && inside != care).collect()
    }

    /// Ways to divide the points in two, each with the first half and the depth that it takes: by a kind of position,
    /// or if there is none and `any`, by a plain test.
    fn splits(&mut self, care: &Set, any: bool) -> Vec<(Expr, Set, usize)> {
        let kind = self.points.variables().into_iter().find_map(|variable| {
            let values = self.points.values(&variable)?;
            let (least, most) = (care.ones().map(|at| values[at]).min()?, care.ones().map(|at| values[at]).max()?);
            (least < most && values.iter().all(|&value| value < KINDS as i32)).then(|| variable.equals(least))
        });
        let mut tests = Vec::from_iter(kind.clone());
        if kind.is_none() && any {
            for leaf in self.bank.leaves.iter().map(|&id| self.bank.expr(id)) {
                let own = || leaf.clone();
                tests.extend([
                    own().equals(0),
                    (own() % 2).equals(0),
                    own().compare(Compare::Lt, 0),
                    own().compare(Compare::Le, 1),
                ]);
            }
            tests.extend(self.bank.conditions.iter().cloned());
            tests = tests.into_iter().map(Expr::tidied).collect();
            tests.sort_by_cached_key(Expr::tokens);
        }
        let mut splits: Vec<(Expr, Set, usize)> = Vec::new();
        for test in tests {
            let Some(inside) = self.holds(&test).map(|set| &set & care) else { continue };
            let is_new = splits.iter().all(|own| own.1 != inside && own.1 != without(care, &inside));
            if is_new && !inside.is_clear() && inside != *care && splits.len() < SPLITS {
                splits.push((test, inside, usize::from(kind.is_none())));
            }
        }
        splits
    }
}
