//! A winning move from every won position, as a few cases. First come moves that between them always win, and then
//! short conditions for choosing among them.

use grundy_rules::ast::{Connective, Expr};
use grundy_rules::{Budget, Game};
use grundy_synthesis::{Aim, Bank, Digits, Grammar, Learner, Points, Set, cover};

use super::case::Case;
use super::examples::{Labelled, grammar};
use super::inverses::inverses;
use super::lemma::{self, Lemma};
use super::lessons::Lessons;
use super::plan::Plan;
use crate::formula::{ClosedForm, is_linear};
use crate::search::Study;
use crate::theorem::Theorem;
use crate::tuning;

/// The most cases of a strategy.
const CASES: usize = 16;

/// That a position has a winning move. Under misère play, one without any move is won too.
fn has_winning_move(game: &Game) -> Expr {
    Expr::all([Expr::name("N")].into_iter().chain(game.misere.then(|| Expr::call("can_move", []))))
}

/// That some case applies wherever there is a winning move, and then that each case is right.
fn claims(game: &Game, plans: &[Plan], guards: &[Expr]) -> Vec<(String, Expr)> {
    let mut claims =
        vec![("cases".to_owned(), has_winning_move(game).connect(Connective::Implies, Expr::any(guards.to_vec())))];
    for (at, plan) in plans.iter().enumerate() {
        // A comparison of undefined terms is false, and so is its opposite; only `not` covers them.
        let earlier = guards[..at].iter().map(|guard| !guard.clone());
        let applies = Expr::all([Expr::name("N")].into_iter().chain(earlier).chain([guards[at].clone()]));
        claims.push((format!("case-{}", at + 1), applies.connect(Connective::Implies, plan.wins(game))));
    }
    claims
}

struct Search<'a> {
    study: &'a mut Study,
    game: &'a Game,
    formulas: Vec<&'a ClosedForm>,
    lessons: Lessons<'a>,
    budget: &'a Budget,
}

impl Search<'_> {
    /// `Some(None)` if the claim fails. Its counterexample is then among the lessons.
    fn attempt(&mut self, label: &str, claim: Expr) -> Option<Option<Lemma>> {
        match lemma::prove(self.study, label, claim, &self.budget.with_work(2 * tuning::FIRST_PROOF)) {
            Ok(lemma) => Some(Some(lemma)),
            Err(point) => self.lessons.add_around(&point?, &self.budget.with_work(tuning::GLANCE)).map(|()| None),
        }
    }

    fn points(&self) -> Points {
        Points::new(&self.game.coordinates, &self.lessons.tuples)
    }

    /// Moves of which one wins from every won position.
    fn moves(&mut self, bank: &Bank) -> Option<Vec<Plan>> {
        let (mut choices, budget) = (Vec::new(), self.budget.with_work(tuning::COVER));
        let cold = self.formulas.iter().find(|form| form.level == Some(0)).and_then(|form| form.body());
        let solved = cold.map_or(Vec::new(), |cold| inverses(self.game, &cold));
        for _ in 0..tuning::STRATEGY_ROUNDS {
            choices.extend(solved.iter().cloned());
            choices = cover(&self.points(), bank, &self.lessons.wins, &choices, CASES, &budget)?;
            let plans: Vec<Plan> =
                choices.iter().map(|own| Plan::new(self.game, own.clone(), &self.formulas)).collect::<Option<_>>()?;
            tracing::info!(
                "moves by {:?}",
                Vec::from_iter(choices.iter().map(|own| Expr::tuple(own.values.clone()).to_string()))
            );
            let enough = Expr::any(plans.iter().map(|plan| plan.succeeds(self.game)));
            if self.attempt("moves", has_winning_move(self.game).connect(Connective::Implies, enough))?.is_some() {
                return Some(plans);
            }
        }
        None
    }

    /// For each plan, a condition that holds where no later plan wins, and only where this one does. Those `known`
    /// stay as long as they fit. One that has had `tuning::GUARD_GUESSES` forerunners is not guessed again.
    fn guards(&self, plans: &[Plan], bank: &Bank, known: &mut [(Option<Expr>, usize)]) -> Vec<Expr> {
        let points = self.points();
        let won: Vec<Set> = plans.iter().map(|plan| plan.choice.wins(&points, &self.lessons.wins)).collect();
        let (mut left, mut guards) = (points.such_that(|_| true), Vec::new());
        for (at, (plan, (guard, guesses))) in plans.iter().zip(known).enumerate() {
            let care = points
                .such_that(|point| left[point] && !(won[at][point] && won[at + 1..].iter().any(|later| later[point])));
            let fits = |own: &Expr| points.holds(own).is_some_and(|set| (&set ^ &won[at]).is_disjoint(&care));
            if !guard.as_ref().is_some_and(fits) {
                let (aim, own) = (Aim::Set(won[at].clone()), self.budget.with_work(tuning::GUARD));
                let mut learner = Learner::new(&points, bank, &aim, &own);
                let reason = plan
                    .branches()
                    .into_iter()
                    .filter(fits)
                    .min_by_key(Expr::tokens)
                    .or(Some(plan.exact.clone()).filter(fits));
                let plain =
                    reason.filter(|_| *guesses < 2 * tuning::GUARD_GUESSES).map(|own| learner.shrink(own, &care));
                // The reason why the move wins says more than another test that is hardly shorter.
                let most = plain.as_ref().map_or(tuning::LONG_TOKENS / 2, |own| own.tokens() * 3 / 4);
                // A long test that fits few examples has learnt them by heart.
                let inside = care.intersection_count(&won[at]);
                let most = most.min(5 + inside.min(care.count_ones(..) - inside) / 2);
                let learnt = (most > 3 && *guesses < tuning::GUARD_GUESSES).then(|| learner.learn(&care, most, 1));
                (*guard, *guesses) = (learnt.flatten().or(plain), *guesses + 1);
            }
            let guard = guard.clone().unwrap_or(plan.exact.clone());
            left.difference_with(&points.holds(&guard).unwrap_or(won[at].clone()));
            guards.push(guard);
        }
        guards
    }

    fn cases(&mut self, plans: &[Plan], bank: &Bank) -> Option<(Vec<Case>, Vec<Lemma>)> {
        let mut known = vec![(None, 0); plans.len()];
        for _ in 0..tuning::STRATEGY_ROUNDS {
            let guards = self.guards(plans, bank, &mut known);
            let tried = claims(self.game, plans, &guards).into_iter().map(|(label, claim)| self.attempt(&label, claim));
            if let Some(lemmas) = tried.collect::<Option<Vec<Option<Lemma>>>>()?.into_iter().collect() {
                return Some((
                    plans.iter().zip(&guards).map(|(plan, guard)| plan.case(self.game, guard)).collect(),
                    lemmas,
                ));
            }
        }
        None
    }
}

/// The cases with their proof, or why there are none. `formula` is the one that the reader is shown.
pub fn strategy(
    study: &mut Study,
    theorem: &Theorem,
    formula: Option<&ClosedForm>,
    budget: &Budget,
) -> Result<(Vec<Case>, Vec<Lemma>), String> {
    if let Some(what) = theorem.game().irregularity().or(theorem.game().has_goal_rule().then_some("such goals")) {
        return Err(format!("none is sought in a game with {what}"));
    }
    if theorem.law().is_some() {
        return Err("none is sought from a recurrence or a valuation; `solve` gives the moves".to_owned());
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
    let (game, own) = (theorem.game(), [Some(0), None].map(|level| theorem.formula(level).map(|form| &**form)));
    let mut formulas: Vec<&ClosedForm> = formula.into_iter().chain(own.into_iter().flatten()).collect();
    // Where sums and residues are enough, a reader should not have to think of digits.
    formulas.sort_by_key(|form| !is_linear(&form.expr));
    let is_plain = formulas.first().is_some_and(|form| is_linear(&form.expr));
    for (stage, &(terms, scale)) in tuning::STRATEGY_STAGES.iter().enumerate() {
        let (sides, table) =
            (tuning::STRATEGY_SIDES.map(|side| side * (scale + 1) / 2), budget.with_work(scale * tuning::GLANCE));
        let examples = Labelled::draw(game, Some(0), sides, scale as usize * tuning::STRATEGY_EXAMPLES, &table)?;
        let full = grammar(theorem, formulas.first().and_then(|form| form.body()).as_ref(), examples.symmetric);
        let is_last = stage + 1 == tuning::STRATEGY_STAGES.len();
        let grammar = if is_plain && !is_last { Grammar { digits: Digits::Other, ..full } } else { full };
        let lessons = Lessons::new(theorem, &examples, &budget.with_work(4 * tuning::GLANCE));
        budget.spend(terms as u64 * tuning::TERM).ok()?;
        let mut bank = grammar.bank(&Points::new(&game.coordinates, examples.rows.iter().map(|row| &row.0)), terms);
        if is_plain {
            if stage == 0 {
                bank.keep_plain();
            }
            bank.extend(lessons.planes(budget));
        }
        let mut search = Search { study, game, formulas: formulas.clone(), lessons, budget };
        if let Some(found) = search.moves(&bank).and_then(|plans| search.cases(&plans, &bank)) {
            return Some(found);
        }
    }
    None
}
