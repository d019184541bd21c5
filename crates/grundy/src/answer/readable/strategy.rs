//! A winning move from every won position, as a few cases.

use std::ops::ControlFlow;

use grundy_rules::ast::{Connective, Expr, Form, Names};
use grundy_rules::{Budget, Game, Int, Position};
use grundy_synthesis::{Aim, Bank, Choice, Learner, Points, Set, Wins, cover};
use rustc_hash::FxHashMap;

use super::case::Case;
use super::examples::{Labelled, grammar, integers};
use super::lemma::{self, Lemma};
use crate::formula::ClosedForm;
use crate::search::Study;
use crate::theorem::Theorem;
use crate::tuning;

/// The most cases of a strategy.
const CASES: usize = 16;

/// A move from every position, in symbols.
struct Plan {
    choice: Choice,
    parts: Vec<Vec<Expr>>,
    /// That it is legal, and if there is a formula to say so, that it wins.
    exact: Expr,
}

/// `P(a, b)`, or that the values of the parts cancel; `one` words the outcome or the value of one part.
fn is_cold(parts: &[Vec<Expr>], by_values: bool, one: impl Fn(&[Expr]) -> Option<Expr>) -> Option<Expr> {
    let each: Vec<Expr> = parts.iter().map(|part| one(part)).collect::<Option<_>>()?;
    Some(if by_values {
        each.into_iter().fold(Expr::from(0), |a, b| a ^ b).equals(0).tidied()
    } else {
        Expr::all(each)
    })
}

impl Plan {
    fn new(game: &Game, choice: Choice, formulas: &[&ClosedForm]) -> Option<Plan> {
        let (rule, mut names) = (&game.rules[choice.rule], Names::new(game));
        rule.variables().zip(&choice.values).for_each(|((_, slot), value)| names.set(slot, value.clone()));
        let (parts, legal) = names.rule(rule)?;
        let wins = formulas
            .iter()
            .filter(|form| form.level.is_none() || form.level == Some(0) && parts.len() < 2)
            .find_map(|form| {
                let body = form.body()?;
                is_cold(&parts, form.level.is_none(), |part| Some(body.substituted(&game.coordinates, part)))
            });
        Some(Plan { choice, parts, exact: Expr::all(legal.into_iter().chain(wins)).tidied() })
    }

    fn target(&self, game: &Game) -> Expr {
        let part = |part: &Vec<Expr>| Expr::from(Form::Tuple(part[game.free_params()..].to_vec()));
        self.parts.iter().map(part).reduce(|a, b| a + b).unwrap_or(Form::Tuple(Vec::new()).into())
    }

    /// The claim that it is legal and wins.
    fn wins(&self, game: &Game) -> Option<Expr> {
        let (target, by_values) = (self.target(game), self.parts.len() > 1);
        let one =
            |part: &[Expr]| Some(Expr::call(if by_values { "G" } else { "P" }, part[game.free_params()..].to_vec()));
        let arguments = match target.form {
            Form::Tuple(members) if !members.is_empty() => members,
            _ => vec![target],
        };
        let cold =
            if self.parts.is_empty() { Expr::truth(!game.misere) } else { is_cold(&self.parts, by_values, one)? };
        Some(Expr::all([Expr::call("can_move", arguments), cold]))
    }
}

/// Won positions, and their winning moves.
struct Lessons<'a> {
    theorem: &'a Theorem,
    tuples: Vec<Vec<i32>>,
    wins: Wins,
    values: FxHashMap<Position, Option<Int>>,
}

impl Lessons<'_> {
    fn is_cold(&mut self, parts: &[Position], budget: &Budget) -> grundy_rules::Result<bool> {
        let mut sum = Some(Int::from(u64::from(parts.is_empty() && self.theorem.game().misere)));
        for part in parts {
            if !self.values.contains_key(part) {
                self.values.insert(part.clone(), self.theorem.value(part, budget)?);
            }
            sum = sum.zip(self.values[part].as_ref()).map(|(sum, value)| &sum ^ value);
        }
        Ok(sum == Some(Int::ZERO))
    }

    fn add(&mut self, tuple: Vec<i32>, budget: &Budget) -> Option<()> {
        let (game, position) = (self.theorem.game(), integers(&tuple));
        let mut own = vec![Vec::new(); game.rules.len()];
        let visit = &mut |found: grundy_rules::Move| {
            budget.spend(tuning::MOVE / 4)?;
            if self.is_cold(&found.parts, budget)? {
                own[found.rule].extend(
                    found.with.iter().map(|value| value.to_i64()?.try_into().ok()).collect::<Option<Vec<i32>>>(),
                );
            }
            Ok(ControlFlow::Continue(()))
        };
        game.each_move(&position, budget, visit).ok()?;
        self.wins.iter_mut().zip(own).for_each(|(all, own)| all.push(own));
        self.tuples.push(tuple);
        Some(())
    }

    /// Adds the position, and the won ones next to it, which likely need the same case.
    fn add_around(&mut self, tuple: &[i32], budget: &Budget) -> Option<()> {
        self.add(tuple.to_vec(), budget)?;
        for (axis, step) in (0..tuple.len()).flat_map(|axis| [-1, 1, 2].map(|step| (axis, step))) {
            let mut near = tuple.to_vec();
            near[axis] += step;
            let position = integers(&near);
            if self.theorem.game().is_position(&position, budget).ok()?
                && !self.tuples.contains(&near)
                && !self.is_cold(&[position], budget).ok()?
            {
                self.add(near, budget)?;
            }
        }
        Some(())
    }
}

/// For each plan, a condition that holds where no later plan wins, and only where this one does.
fn guards(plans: &[Plan], points: &Points, bank: &Bank, wins: &Wins, budget: &Budget) -> Vec<Expr> {
    let won: Vec<Set> = plans.iter().map(|plan| plan.choice.wins(points, wins)).collect();
    let (mut left, mut guards) = (points.such_that(|_| true), Vec::new());
    for (at, plan) in plans.iter().enumerate() {
        let care = points
            .such_that(|point| left[point] && !(won[at][point] && won[at + 1..].iter().any(|later| later[point])));
        let (aim, own) = (Aim::Set(won[at].clone()), budget.with_work(tuning::GUARD));
        let mut learner = Learner::new(points, bank, &aim, &own);
        let is_right = points.holds(&plan.exact).is_some_and(|set| (&set ^ &won[at]).is_disjoint(&care));
        let plain = is_right.then(|| learner.shrink(plan.exact.clone(), &care));
        // The reason why the move wins says more than another test that is hardly shorter.
        let most = plain.as_ref().map_or(tuning::LONG_TOKENS / 2, |own| own.tokens() * 3 / 4);
        let guard = (most > 3).then(|| learner.learn(&care, most, 1)).flatten().or(plain).unwrap_or(plan.exact.clone());
        left.difference_with(&points.holds(&guard).unwrap_or(won[at].clone()));
        guards.push(guard);
    }
    guards
}

/// That some case applies wherever there is a winning move, and then that each case is right.
fn claims(game: &Game, plans: &[Plan], guards: &[Expr]) -> Option<Vec<(String, Expr)>> {
    let moves = Expr::all([Expr::name("N")].into_iter().chain(game.misere.then(|| Expr::call("can_move", []))));
    let mut claims = vec![("cases".to_owned(), moves.connect(Connective::Implies, Expr::any(guards.to_vec())))];
    for (at, plan) in plans.iter().enumerate() {
        let earlier = guards[..at].iter().map(|guard| guard.clone().denied());
        let applies = Expr::all([Expr::name("N")].into_iter().chain(earlier).chain([guards[at].clone()]));
        claims.push((format!("case-{}", at + 1), applies.connect(Connective::Implies, plan.wins(game)?)));
    }
    Some(claims)
}

/// The cases with their proof, or why there are none. `formula` is the one that the reader is shown.
pub fn strategy(
    study: &mut Study,
    theorem: &Theorem,
    formula: Option<&ClosedForm>,
    budget: &Budget,
) -> Result<(Vec<Case>, Vec<Lemma>), String> {
    if let Some(what) = theorem.game().irregularity() {
        return Err(format!("cases are not sought in a game with {what}"));
    }
    let found = search(study, theorem, formula, budget);
    // What was found in haste might differ from what more time would find, and cases are referred to by number.
    budget.check().map_err(|limit| limit.to_string())?;
    found.ok_or_else(|| format!("none of at most {CASES} short cases was found and proved"))
}

fn search(
    study: &mut Study,
    theorem: &Theorem,
    formula: Option<&ClosedForm>,
    budget: &Budget,
) -> Option<(Vec<Case>, Vec<Lemma>)> {
    let (game, table) = (theorem.game(), budget.with_work(tuning::GLANCE));
    let examples = Labelled::draw(game, Some(0), tuning::STRATEGY_SIDES, tuning::STRATEGY_EXAMPLES, &table)?;
    let formulas: Vec<&ClosedForm> = formula.into_iter().chain(theorem.formula(None).map(|own| &**own)).collect();
    let grammar = grammar(theorem, formulas.first().and_then(|form| form.body()).as_ref(), examples.symmetric);
    let mut lessons =
        Lessons { theorem, tuples: Vec::new(), wins: vec![Vec::new(); game.rules.len()], values: FxHashMap::default() };
    let listing = budget.with_work(4 * tuning::GLANCE);
    // The smallest come first, and the search goes on with as many as there is work for.
    let _all = examples.rows.iter().filter(|row| row.1 == 0).try_for_each(|row| lessons.add(row.0.clone(), &listing));
    let everywhere = Points::new(&game.coordinates, examples.rows.iter().map(|row| &row.0));
    for size in tuning::STRATEGY_TERMS {
        budget.spend(size as u64 * tuning::TERM).ok()?;
        let (bank, mut choices) = (grammar.bank(&everywhere, size), Vec::new());
        for round in 0..tuning::STRATEGY_ROUNDS {
            let points = Points::new(&game.coordinates, &lessons.tuples);
            let Some(found) = cover(&points, &bank, &lessons.wins, &choices, CASES, &budget.with_work(tuning::COVER))
            else {
                break;
            };
            choices = found;
            let plans: Vec<Plan> =
                choices.iter().map(|own| Plan::new(game, own.clone(), &formulas)).collect::<Option<_>>()?;
            let guards = match round < tuning::STRATEGY_ROUNDS * 2 / 3 {
                true => guards(&plans, &points, &bank, &lessons.wins, budget),
                false => plans.iter().map(|plan| plan.exact.clone()).collect(),
            };
            let (mut lemmas, mut faults) = (Vec::new(), Vec::new());
            for (label, claim) in claims(game, &plans, &guards)? {
                match lemma::prove(study, &label, claim, &budget.with_work(2 * tuning::FIRST_PROOF)) {
                    Ok(lemma) => lemmas.push(lemma),
                    Err(point) => faults.push(point?),
                }
            }
            if faults.is_empty() {
                return Some((
                    plans.iter().zip(guards).map(|(plan, guard)| case(game, plan, &guard)).collect(),
                    lemmas,
                ));
            }
            faults.iter().try_for_each(|point| lessons.add_around(point, &budget.with_work(tuning::GLANCE)))?;
        }
    }
    None
}

fn case(game: &Game, plan: &Plan, guard: &Expr) -> Case {
    let rule = &game.rules[plan.choice.rule];
    let with = rule.variables().zip(&plan.choice.values).map(|((name, _), value)| (name.to_owned(), value.to_string()));
    Case {
        when: guard.to_string(),
        to: plan.target(game).to_string(),
        rule: rule.label.clone(),
        with: with.collect(),
        index: plan.choice.rule,
    }
}
