//! A shorter formula for a theorem, and one for the positions that play starts from.

use grundy_heaps::Pattern;
use grundy_rules::ast::{Connective, Expr, Form};
use grundy_rules::ir::{Compare, Cond};
use grundy_rules::raise::Names;
use grundy_rules::{Budget, Int};
use grundy_synthesis::{Aim, Digits, Grammar, Learner, Points};

use super::examples::{Labelled, grammar, integers};
use super::lemma::{self, Lemma};
use crate::formula::{ClosedForm, claim_of, is_linear};
use crate::guess::graphs;
use crate::guess::rays::rays;
use crate::search::Study;
use crate::table::Sample;
use crate::theorem::Theorem;
use crate::tuning;

/// The search for one formula.
struct Search<'a> {
    label: &'a str,
    names: Vec<String>,
    examples: Labelled,
    grammar: Grammar,
    is_function: bool,
    /// A formula that is right, and may be shortened.
    known: Option<Expr>,
    /// The most tokens that are of any use.
    most: usize,
    /// What a formula claims.
    claim: &'a dyn Fn(Expr) -> Expr,
    /// The label of a counterexample.
    truth: &'a dyn Fn(&[i32]) -> Option<i32>,
}

impl Search<'_> {
    fn guess(&self, budget: &Budget) -> Option<Expr> {
        let rows = &self.examples.rows;
        let points = Points::new(&self.names, rows.iter().map(|row| &row.0));
        let aim = match self.is_function {
            true => Aim::Values(rows.iter().map(|row| row.1).collect()),
            false => Aim::Set(points.such_that(|at| rows[at].1 == 1)),
        };
        let (all, mut best) = (points.such_that(|_| true), None::<Expr>);
        for (stage, (size, depth)) in tuning::SYNTHESIS_STAGES.into_iter().enumerate() {
            // A stage that can build its terms but hardly look at them is not worth starting.
            let cost = size as u64 * tuning::TERM;
            if stage > 0 && budget.work_left().is_some_and(|left| left < 3 * cost) || budget.spend(cost).is_err() {
                break;
            }
            let (bank, own) = (self.grammar.bank(&points, size), budget.share(if stage == 0 { 0.7 } else { 0.5 }));
            let most = best.as_ref().map_or(self.most, |best| best.tokens() - 1);
            let mut learner = Learner::new(&points, &bank, &aim, &own);
            best = learner.learn(&all, most, depth).or(best);
            if let Some(known) = self.known.clone().filter(|_| stage == 0) {
                let shrunk = Learner::new(&points, &bank, &aim, &budget.share(0.7)).shrink(known, &all);
                best =
                    best.into_iter().chain([shrunk]).filter(|own| own.tokens() <= self.most).min_by_key(Expr::tokens);
            }
            if best.as_ref().is_some_and(|best| best.tokens() <= tuning::SHORT_TOKENS) {
                break;
            }
        }
        best
    }

    /// Guesses with so much work each time, and learns from the counterexamples.
    fn run(mut self, study: &mut Study, work: u64, budget: &Budget) -> Option<Lemma> {
        for _ in 0..tuning::SYNTHESIS_ROUNDS {
            let claim = (self.claim)(self.guess(&budget.with_work(work))?);
            match lemma::prove(study, self.label, claim, &budget.with_work(tuning::FIRST_PROOF)) {
                Ok(lemma) => return Some(lemma),
                Err(point) => self.examples.rows.push((point.clone()?, (self.truth)(&point?)?)),
            }
            self.examples.sort();
        }
        None
    }
}

/// A formula of the level, or with `None` of the function, that is much shorter than the one known.
pub fn shorter(study: &mut Study, theorem: &Theorem, level: Option<u64>, budget: &Budget) -> Option<Lemma> {
    let (game, known) = (theorem.game(), theorem.formula(level).and_then(|form| ClosedForm::body(form)));
    let tokens = theorem.formula(level).map_or(usize::MAX, |form| form.expr.tokens() - 2).min(tuning::LONG_TOKENS);
    (theorem.automata().is_some() && game.family.is_none() && tokens > tuning::SHORT_TOKENS).then_some(())?;
    let (work, mut sides) = (tuning::shortening(tokens), tuning::FORMULA_SIDES);
    sides[0] = theorem.period().map_or(0, |own| 3 * (own.preperiod + own.period)).clamp(sides[0], 4 * sides[0]);
    let examples =
        Labelled::draw(game, level, sides, tuning::FORMULA_EXAMPLES, &budget.with_work(work.max(tuning::FIRST_TEST)))?;
    let truth = |point: &[i32]| {
        let value = theorem.value(&integers(point), budget).ok()?;
        level.map_or_else(
            || value.as_ref()?.to_i64()?.try_into().ok(),
            |level| Some((value == Some(level.into())).into()),
        )
    };
    let claim = |body| claim_of(level, body);
    let known = known.filter(|known| known.tokens() <= 2 * tuning::LONG_TOKENS);
    let search = |grammar, most: usize| Search {
        label: "formula",
        names: game.coordinates.clone(),
        grammar,
        examples: examples.clone(),
        is_function: level.is_none(),
        known: known.clone(),
        most: most.min(tuning::LONG_TOKENS / 2),
        claim: &claim,
        truth: &truth,
    };
    let (full, length) =
        (grammar(theorem, known.as_ref(), examples.symmetric), |lemma: &Lemma| lemma.claim.tokens() - 2);
    let is_plain = known.as_ref().is_some_and(is_linear);
    let mut best = level
        .filter(|_| tokens > tuning::LONG_TOKENS / 2)
        .and_then(|level| graph(study, theorem, level, tokens, budget));
    let fewest = |best: &Option<Lemma>| best.as_ref().map_or(tokens, length);
    if is_plain {
        let plain = Grammar { digits: Digits::Other, ..full.clone() };
        best = search(plain, fewest(&best) * 5 / 6).run(study, work / 2, budget).or(best);
    }
    // Where sums and residues are enough, digits are worth the reader's trouble only if they save many words.
    let most = if is_plain { fewest(&best).saturating_sub(1) * 3 / 4 } else { fewest(&best) * 5 / 6 };
    // A line of irrational slope has no formula in sums and residues.
    let is_hopeless =
        || level.is_some() && full.digits == Digits::Other && known.is_none() && is_sloped(theorem, level, budget);
    let is_worth =
        !is_hopeless() && fewest(&best) > tuning::SHORT_TOKENS && !(is_plain && full.digits == Digits::Other);
    is_worth.then(|| search(full, most).run(study, work, budget)).flatten().or(best)
}

fn is_sloped(theorem: &Theorem, level: Option<u64>, budget: &Budget) -> bool {
    let is_unusual = theorem.automata().is_some_and(|own| own.numeration.radix().is_none());
    is_unusual
        && Sample::take(theorem.game(), level, tuning::SLOPE_SIDE, &budget.with_work(tuning::FIRST_TEST))
            .is_ok_and(|sample| rays(&sample).iter().any(|ray| ray.polynomial().is_none_or(|own| own.len() > 2)))
}

/// A formula of fewer `tokens` that gives one coordinate from the others.
fn graph(study: &mut Study, theorem: &Theorem, level: u64, tokens: usize, budget: &Budget) -> Option<Lemma> {
    let (game, own) = (theorem.game(), budget.with_work(tuning::GLANCE));
    let sample =
        Sample::take(game, Some(level), *tuning::GRAPH_SIDES.get(game.dimension().checked_sub(2)?)?, &own).ok()?;
    let mut bodies = graphs(game, &sample, &own);
    bodies.retain(|body| body.tokens() < tokens * 5 / 6);
    bodies.sort_by_key(Expr::tokens);
    let prove =
        |body| lemma::prove(study, "formula", claim_of(Some(level), body), &budget.with_work(tuning::FIRST_PROOF)).ok();
    bodies.into_iter().find_map(prove)
}

/// Who wins from the positions of `start`, as in `forall m: m >= 1 implies (P(m, m - 1) iff isfib(m))`.
pub fn openings(study: &mut Study, theorem: &Theorem, formula: Option<&Expr>, budget: &Budget) -> Option<Lemma> {
    let game = theorem.game();
    let (count, tuple) = game.start().filter(|(count, _)| (1..=3).contains(count) && game.list.is_none())?;
    let mut names = Names::new(game);
    let own: Vec<String> = (0..count).map(|at| names.declare(game.dimension() + at, ["m", "k", "j"][at])).collect();
    let position: Vec<Expr> = names.terms(tuple)?.into_iter().map(Expr::tidied).collect();
    let mut there = Names::new(game);
    position.iter().enumerate().for_each(|(slot, term)| there.set(slot, term.clone()));
    let naturals = position.iter().filter(|term| term.tokens() > 1).map(|term| term.clone().compare(Compare::Ge, 0));
    let is_position = Expr::all(naturals.chain([there.cond(&game.domain)?])).tidied();

    let truth = |point: &[i32]| {
        let env = [vec![Int::ZERO; game.dimension()], integers(point)].concat();
        let mut evaluator = grundy_rules::eval::Evaluator::new(&env, budget);
        let position: Vec<Int> = tuple.iter().map(|term| evaluator.number(term).ok()).collect::<Option<_>>()?;
        game.is_position(&position, budget).ok()?.then(|| theorem.is_cold(&position, budget).ok().map(i32::from))?
    };
    let side = [1500, 36, 11][count - 1];
    let point = |index: i32| Vec::from_iter((0..count as u32).map(|at| index / i32::pow(side, at) % side));
    let rows = (0..i32::pow(side, count as u32))
        .map(point)
        .filter_map(|point| Some((point.clone(), truth(&point)?)))
        .collect();
    let mut examples = Labelled { rows, symmetric: false };
    examples.sort();
    examples.rows.first()?;

    let claim = |body: Expr| {
        let outcome = Expr::call("P", position.clone()).connect(Connective::Iff, body);
        let stated = if is_position == Expr::truth(true) {
            outcome
        } else {
            is_position.clone().connect(Connective::Implies, outcome)
        };
        stated.quantified(false, &Vec::from_iter(own.iter().map(String::as_str)))
    };
    // A bound variable of the formula might hide one of these names.
    let is_plain = |body: &&Expr| body.count(|form| matches!(form, Form::Quantified { .. })) == 0;
    let known = formula.filter(is_plain).map(|body| body.substituted(&game.coordinates, &position).tidied());
    let search = Search {
        label: "openings",
        names: own.clone(),
        grammar: grammar(theorem, known.as_ref(), false),
        examples,
        is_function: false,
        most: known.as_ref().map_or(usize::MAX, Expr::tokens).min(tuning::LONG_TOKENS / 2),
        known,
        claim: &claim,
        truth: &truth,
    };
    search.run(study, tuning::shortening(tuning::LONG_TOKENS / 2), budget)
}

/// The period of one heap's Grundy values, if their formula is a chain of `if` that a table would tell better.
pub fn period(study: &mut Study, theorem: &Theorem, formula: &Expr, budget: &Budget) -> Option<(Pattern, Lemma)> {
    let ([name], 2..) = (&theorem.game().coordinates[..], formula.count(|form| matches!(form, Form::If(_)))) else {
        return None;
    };
    let value = |heap: u64| theorem.value(&[heap.into()], budget).ok()??.to_u64();
    (theorem.game().domain == Cond::Const(true) && theorem.game().list.is_none()).then_some(())?;
    let pattern = grundy_heaps::observe(&(0..tuning::FORMULA_SIDES[0]).map(value).collect::<Option<Vec<u64>>>()?)?;
    let (heap, of) = (|| Expr::name(name), |heap| Expr::call("G", [heap]));
    let repeats = of(heap() + pattern.period).equals(of(heap()) + pattern.saltus).tidied();
    let claim = heap().compare(Compare::Ge, pattern.preperiod).connect(Connective::Implies, repeats);
    Some((pattern, lemma::prove(study, "period", claim, &budget.with_work(tuning::FIRST_PROOF)).ok()?))
}
