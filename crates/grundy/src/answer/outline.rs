//! The usual proof that a set is that of the P-positions, in steps: no move joins two of its members, and the strategy
//! reaches one from every other position.

use grundy_rules::ast::{Connective, Expr, Form};
use grundy_rules::ir::{Compare, Cond, Term};
use grundy_rules::raise::Names;
use grundy_rules::{Budget, Rule, syntax};

use super::readable::{Case, Clash, Referee, Step, target};
use crate::formula::{ClosedForm, is_linear};
use crate::game::require_game;
use crate::search::Study;
use crate::{Game, Proof, tuning};

/// A proof in steps. Where a step is missing, the reader is left with the theorem's own evidence.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// The theorem in the form that the steps use, if that is another.
    pub restated: Option<(Expr, Step)>,
    /// The P-positions are those that meet one of these conditions. For a Grundy function, they are its cases.
    pub kinds: Vec<Expr>,
    /// That the formula is as symmetric as the game, so that one copy of each rule is enough.
    pub symmetry: Option<Step>,
    /// Why no move joins two P-positions, or keeps the Grundy value.
    pub rules: Option<Vec<Obstacles>>,
    /// Under misère play: that every P-position has a move.
    pub moves: Option<Step>,
    /// That some case of the strategy applies to every other position, and where each one leads.
    pub strategy: Option<(Step, Vec<Landing>)>,
}

/// What keeps one rule from joining two P-positions.
#[derive(Clone, Debug)]
pub struct Obstacles {
    /// The rule's label, or its number.
    pub label: String,
    /// What it leaves.
    pub to: Expr,
    /// Each with the kinds that it keeps apart, from and to.
    pub clashes: Vec<(Vec<(usize, usize)>, Clash)>,
}

/// That a case of the strategy is legal, and reaches a P-position.
#[derive(Clone, Debug)]
pub struct Landing {
    /// What its rule demands, but for what every position meets.
    pub legal: Vec<Expr>,
    /// If it is always the same.
    pub kind: Option<usize>,
    /// The claim.
    pub step: Step,
}

/// The cases of a term, each with its condition.
fn pieces(term: &Expr) -> Vec<(Expr, Expr)> {
    let Form::If(parts) = &term.ungrouped().form else { return vec![(Expr::truth(true), term.ungrouped().clone())] };
    let under =
        |test: Expr, side| pieces(side).into_iter().map(move |(cond, own)| (Expr::all([test.clone(), cond]), own));
    under(parts[0].clone(), &parts[1]).chain(under(parts[0].clone().denied(), &parts[2])).collect()
}

/// The condition as a disjunction of a few conjunctions, if it is one.
fn clauses(cond: &Expr) -> Vec<Expr> {
    let both = |a: &[Expr], b: &[Expr]| {
        Vec::from_iter(a.iter().flat_map(|a| b.iter().map(|b| Expr::all([a.clone(), b.clone()]))))
    };
    let all = match &cond.ungrouped().form {
        Form::Logic(Connective::Or, parts) => return parts.iter().flat_map(clauses).collect(),
        Form::If(parts) => {
            let sides = [(parts[0].clone(), &parts[1]), (parts[0].clone().denied(), &parts[2])];
            sides.into_iter().flat_map(|(test, side)| both(&[test], &clauses(side))).collect()
        }
        Form::Chain(first, links) if let [(op, last)] = &links[..] => {
            let clause = |(cond, own): (Expr, Expr)| Expr::all([cond, (**first).clone().compare(*op, own)]);
            Some(pieces(last)).filter(|own| own.len() > 1).into_iter().flatten().map(clause).collect()
        }
        _ => Vec::new(),
    };
    if (1..=tuning::KINDS).contains(&all.len()) { all } else { vec![cond.ungrouped().clone()] }
}

/// The conjuncts, with `a <= b <= c` as two.
fn facts(conds: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
    let links = |fact: &Expr| match &fact.form {
        Form::Chain(first, links) => {
            let lefts = [&**first].into_iter().chain(links.iter().map(|link| &link.1));
            lefts.zip(links).map(|(left, (op, right))| left.clone().compare(*op, right.clone()).tidied()).collect()
        }
        _ => vec![fact.clone()],
    };
    let mut all = Vec::new();
    for fact in Expr::all(conds).tidied().operands(Connective::And).iter().flat_map(links) {
        all.extend((!all.contains(&fact) && fact != Expr::truth(true)).then_some(fact));
    }
    all
}

struct Outliner<'a> {
    game: &'a grundy_rules::Game,
    referee: Referee<'a>,
    /// The condition on the P-positions, or the Grundy value.
    body: Expr,
    kinds: Vec<Expr>,
    /// For a Grundy function, the value of each kind.
    values: Vec<Expr>,
}

impl Outliner<'_> {
    fn at(&self, formula: &Expr, part: &[Expr]) -> Expr {
        formula.substituted(&self.game.coordinates, part).tidied()
    }

    /// That what a move leaves meets the condition. Leaving nothing wins, unless play is misère.
    fn reaches(&self, cond: &Expr, parts: &[Vec<Expr>]) -> Option<Expr> {
        match parts {
            [] => Some(Expr::truth(!self.game.misere)),
            [part] => Some(self.at(cond, part)),
            _ => None,
        }
    }

    /// That what a move leaves is of the kind `to`, and so of the same outcome or value as a position of the kind `from`.
    fn joins(&self, from: usize, to: usize, parts: &[Vec<Expr>]) -> Option<Vec<Expr>> {
        let Some(before) = self.values.get(from) else { return Some(vec![self.reaches(&self.kinds[to], parts)?]) };
        let nothing = Expr::from(u64::from(parts.is_empty() && self.game.misere));
        let after = parts.iter().map(|part| self.at(&self.values[to], part)).fold(nothing, |a, b| a ^ b);
        Some(parts.iter().map(|part| self.at(&self.kinds[to], part)).chain([before.clone().equals(after)]).collect())
    }

    fn symmetry(&mut self) -> Option<Step> {
        let same = |(i, j): (usize, usize)| {
            let mut swapped: Vec<Expr> = self.game.coordinates.iter().map(|name| Expr::name(name)).collect();
            swapped.swap(i, j);
            let (own, other) = (self.body.clone(), self.at(&self.body, &swapped));
            if self.values.is_empty() { own.connect(Connective::Iff, other) } else { own.equals(other) }
        };
        let claims: Vec<Expr> = self.game.swaps().into_iter().map(same).collect();
        (!claims.is_empty()).then(|| self.referee.prove(Expr::all(claims)))?
    }

    fn obstacles(&mut self, rule: &Rule) -> Option<Obstacles> {
        // The steps range over the naturals, so they would miss a move with a negative variable.
        let naturals = Cond::all(
            rule.variables().map(|(_, slot)| Cond::Compare(Compare::Ge, Term::Var(slot), Term::Const(0.into()))),
        );
        let naturals = rule.loops.iter().rfold(naturals, |body, own| Cond::Forall(own.clone().into(), body.into()));
        let mut names = Names::new(self.game);
        self.referee.holds(names.cond(&naturals)?).then_some(())?;
        let variables: Vec<String> = rule.variables().map(|(name, slot)| names.declare(slot, name)).collect();
        let (variables, (parts, legal)) = (Vec::from_iter(variables.iter().map(String::as_str)), names.rule(rule)?);

        let mut clashes: Vec<(Vec<(usize, usize)>, Clash)> = Vec::new();
        let count = self.kinds.len();
        for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
            let all = facts([vec![self.kinds[from].clone()], legal.clone(), self.joins(from, to, &parts)?].concat());
            let is_enough = |own: &Clash| own.forced.is_none() && own.facts.iter().all(|fact| all.contains(fact));
            match clashes.iter_mut().find(|own| is_enough(&own.1)) {
                Some(known) => known.0.push((from, to)),
                None => clashes.push((vec![(from, to)], self.referee.clash(&all, &variables)?)),
            }
        }
        Some(Obstacles { label: rule.label.clone(), to: target(self.game, &parts), clashes })
    }

    fn strategy(&mut self, cases: &[Case]) -> Option<(Step, Vec<Landing>)> {
        let guards: Vec<Expr> = cases.iter().map(|case| syntax::formula(&case.when).ok()).collect::<Option<_>>()?;
        let (outside, mut landings) = (!self.body.clone(), Vec::new());
        let moves =
            Expr::all([outside.clone()].into_iter().chain(self.game.misere.then(|| Expr::call("can_move", []))));
        let covered = self.referee.prove(moves.connect(Connective::Implies, Expr::any(guards.clone())))?;
        for (at, case) in cases.iter().enumerate() {
            let (rule, mut names) = (&self.game.rules[case.index], Names::new(self.game));
            for ((_, slot), (_, value)) in rule.variables().zip(&case.with) {
                names.set(slot, syntax::formula(value).ok()?);
            }
            let ((parts, legal), earlier) = (names.rule(rule)?, guards[..at].iter().map(|guard| !guard.clone()));
            let applies = Expr::all([outside.clone()].into_iter().chain(earlier).chain([guards[at].clone()]));
            let aims = self.kinds.iter().cloned().enumerate().map(|(kind, cond)| (Some(kind), cond));
            let (kind, step) =
                aims.chain([(None, self.body.clone())]).collect::<Vec<_>>().into_iter().find_map(|(kind, cond)| {
                    let wins = Expr::all(legal.iter().cloned().chain([self.reaches(&cond, &parts)?]));
                    Some((kind, self.referee.prove(applies.clone().connect(Connective::Implies, wins))?))
                })?;
            let legal = legal.into_iter().filter(|own| !self.referee.holds(own.clone())).collect();
            landings.push(Landing { legal, kind, step });
        }
        Some((covered, landings))
    }
}

impl Game {
    /// Proves the steps of the proof, and adds them to its certificate. It is for this project's own front ends, and may
    /// change in any release.
    #[doc(hidden)]
    pub fn outline(&self, proof: &mut Proof, budget: &Budget) -> Option<Outline> {
        let (game, theorem) = (self.rules(), proof.theorem.clone()?);
        require_game("proof", theorem.game(), game)
            .ok()
            .filter(|()| game.irregularity().is_none() && !game.has_goal_rule() && theorem.law().is_none())?;
        let shown = ClosedForm::of(game, syntax::formula(proof.formula.as_ref()?).ok()?)
            .filter(|own| own.level.unwrap_or(0) == 0)?;
        // A longer formula in sums and residues gives steps that a reader can check.
        let forms =
            [&shown].into_iter().chain(theorem.formula(shown.level)).filter_map(|form| Some((form, form.body()?)));
        // A bound variable of the formula might hide one of a rule's.
        let is_plain = |body: &Expr| {
            body.tokens() <= tuning::LONG_TOKENS / 2 && body.count(|form| matches!(form, Form::Quantified { .. })) == 0
        };
        let (form, body) = forms.filter(|own| is_plain(&own.1)).min_by_key(|own| !is_linear(&own.1))?;
        let (kinds, values) = match (form.level, clauses(&body), pieces(&body)) {
            (Some(_), kinds, _) => (if kinds.len() > tuning::KINDS { vec![body.clone()] } else { kinds }, Vec::new()),
            // The parts of a split need not be of one kind.
            (None, _, pieces) if pieces.len() <= tuning::KINDS && !game.splits() => pieces.into_iter().unzip(),
            (None, ..) => (vec![Expr::truth(true)], vec![body.clone()]),
        };
        let referee = Referee { study: Study::of(self, budget), budget, lemmas: Vec::new() };
        let mut outliner = Outliner { game, referee, body, kinds, values };

        let restated =
            if *form == shown { None } else { Some((form.expr.clone(), outliner.referee.prove(form.expr.clone())?)) };
        let symmetry = outliner.symmetry();
        let mut rules: Vec<&Rule> = game.rules.iter().collect();
        rules.dedup_by_key(|rule| symmetry.as_ref().map_or(Err(std::ptr::from_ref(*rule)), |_| Ok(rule.span)));
        let rules = (rules.len() <= tuning::OUTLINED_RULES)
            .then(|| rules.into_iter().map(|rule| outliner.obstacles(rule)).collect());
        let has_moves = outliner.body.clone().connect(Connective::Implies, Expr::call("can_move", []));
        let moves = (game.misere && form.level.is_some()).then(|| outliner.referee.prove(has_moves)).flatten();
        let cases = proof.strategy.as_ref().and_then(|own| own.as_ref().ok()).filter(|_| form.level.is_some());
        let strategy = cases.and_then(|cases| outliner.strategy(cases));
        proof.lemmas.retain(|own| !own.label.starts_with("step-"));
        proof.lemmas.extend(outliner.referee.lemmas);
        proof.checked = false;
        Some(Outline { restated, kinds: outliner.kinds, symmetry, rules: rules.flatten(), moves, strategy })
    }
}
