//! A move from every position, in symbols.

use grundy_rules::Game;
use grundy_rules::ast::{Expr, Form};
use grundy_rules::ir::{Binary, Compare};
use grundy_rules::raise::Names;
use grundy_synthesis::Choice;

use super::case::Case;
use crate::formula::ClosedForm;

/// So many branches of a condition are looked at.
const BRANCHES: usize = 32;

pub struct Plan {
    pub choice: Choice,
    parts: Vec<Vec<Expr>>,
    legal: Vec<Expr>,
    /// That it is legal, and if there is a formula to say so, that it wins.
    pub exact: Expr,
}

/// `P(a, b)`, or that the values of the parts cancel; `one` words the outcome or the value of one part.
fn is_cold(parts: &[Vec<Expr>], by_values: bool, one: impl Fn(&[Expr]) -> Expr) -> Expr {
    let each = parts.iter().map(|part| one(part));
    if by_values { each.fold(Expr::from(0), |a, b| a ^ b).equals(0).tidied() } else { Expr::all(each) }
}

/// The parts as the target of a rule.
pub fn target(game: &Game, parts: &[Vec<Expr>]) -> Expr {
    let part = |part: &Vec<Expr>| Expr::from(Form::Tuple(part[game.free_params()..].to_vec()));
    parts.iter().map(part).reduce(|a, b| a + b).unwrap_or(Form::Tuple(Vec::new()).into())
}

/// Whether its shape alone shows that a term in the coordinates is never negative.
fn is_natural(term: &Expr) -> bool {
    match &term.ungrouped().form {
        Form::Name(_) => true,
        Form::Binary(Binary::Add | Binary::Mul | Binary::Div | Binary::Xor, a, b) => is_natural(a) && is_natural(b),
        Form::Binary(Binary::Mod, _, by) => is_natural(by),
        Form::Call(name, _) if name.text == "abs" => true,
        _ => term.constant().is_some_and(|own| own >= 0),
    }
}

/// The term without the sides of a `min` or `max` that never matter.
fn without_idle_bounds(term: Expr) -> Expr {
    let at_most = |a: &Expr, b: &Expr| is_natural(&(b.clone() - a.clone()).tidied());
    term.rewritten(&mut |node| {
        let Form::Call(name, all) = &node.form else { return node };
        let decides = |own: &&Expr| match name.text.as_str() {
            "min" => all.iter().all(|other| at_most(own, other)),
            "max" => all.iter().all(|other| at_most(other, own)),
            _ => false,
        };
        all.iter().find(decides).cloned().unwrap_or(node)
    })
}

/// The two ways that a choice can go, each with its condition.
fn ways(node: &Expr) -> Option<[(Expr, Expr); 2]> {
    let at_most = |a: &Expr, b: &Expr| a.clone().compare(Compare::Le, b.clone());
    Some(match &node.form {
        Form::If(parts) => [(parts[0].clone(), parts[1].clone()), (parts[0].clone().denied(), parts[2].clone())],
        Form::Call(name, all) => match (name.text.as_str(), &all[..]) {
            ("min", [a, b]) => [(at_most(a, b), a.clone()), (at_most(b, a), b.clone())],
            ("max", [a, b]) => [(at_most(b, a), a.clone()), (at_most(a, b), b.clone())],
            _ => return None,
        },
        _ => return None,
    })
}

impl Plan {
    /// The first of the formulas that applies says whether it wins.
    pub fn new(game: &Game, choice: Choice, formulas: &[&ClosedForm]) -> Option<Plan> {
        let (rule, mut names) = (&game.rules[choice.rule], Names::new(game));
        rule.variables().zip(&choice.values).for_each(|((_, slot), value)| names.set(slot, value.clone()));
        let (mut parts, legal) = names.rule(rule)?;
        parts.iter_mut().flatten().for_each(|term| *term = without_idle_bounds(term.clone()).tidied());
        let mut fitting =
            formulas.iter().filter(|form| form.level.is_none() || form.level == Some(0) && parts.len() < 2);
        let wins = fitting.find_map(|form| {
            let body = form.body()?;
            Some(is_cold(&parts, form.level.is_none(), |part| body.substituted(&game.coordinates, part)))
        });
        let exact = Expr::all(legal.iter().cloned().chain(wins)).tidied();
        Some(Plan { choice, parts, legal, exact })
    }

    /// `exact` for each way that its `if`, `min` and `max` can go. A case often needs only one of them.
    pub fn branches(&self) -> Vec<Expr> {
        let (mut open, mut done) = (vec![self.exact.clone()], Vec::new());
        while let Some(own) = open.pop().filter(|_| done.len() < BRANCHES) {
            let mut fork = None;
            own.each(&mut |node| fork = fork.take().or_else(|| Some((node.clone(), ways(node)?))));
            let Some((node, ways)) = fork else {
                done.push(own);
                continue;
            };
            let taken = |(test, side): (Expr, Expr)| {
                Expr::all([test, own.clone().rewritten(&mut |own| if own == node { side.clone() } else { own })])
                    .tidied()
            };
            open.extend(ways.map(taken));
        }
        done
    }

    /// That what it leaves is lost, whatever the formula.
    fn leaves_lost(&self, game: &Game) -> Expr {
        let by_values = self.parts.len() > 1;
        let one = |part: &[Expr]| Expr::call(if by_values { "G" } else { "P" }, part[game.free_params()..].to_vec());
        if self.parts.is_empty() { Expr::truth(!game.misere) } else { is_cold(&self.parts, by_values, one) }
    }

    /// That it wins, by its own rule.
    pub fn succeeds(&self, game: &Game) -> Expr {
        Expr::all(self.legal.iter().cloned().chain([self.leaves_lost(game)]))
    }

    /// That it wins, in words whose meaning the checker takes from the rules themselves.
    pub fn wins(&self, game: &Game) -> Expr {
        let target = target(game, &self.parts);
        let arguments = match target.form {
            Form::Tuple(members) if !members.is_empty() => members,
            _ => vec![target],
        };
        Expr::all([Expr::call("can_move", arguments), self.leaves_lost(game)])
    }

    pub fn case(&self, game: &Game, guard: &Expr) -> Case {
        let rule = &game.rules[self.choice.rule];
        let with =
            rule.variables().zip(&self.choice.values).map(|((name, _), value)| (name.to_owned(), value.to_string()));
        let lowers = |(name, left): (&String, &Expr)| {
            let (own, left) = (|| Expr::name(name), || left.clone());
            let ways = [
                left().compare(Compare::Lt, own()),
                own().compare(Compare::Gt, left()),
                (own() - left()).compare(Compare::Ge, 1),
            ];
            is_natural(&(own() - left()).tidied())
                || ways.map(Expr::tidied).iter().any(|way| *way == Expr::truth(true) || self.legal.contains(way))
        };
        Case {
            when: guard.to_string(),
            to: target(game, &self.parts).to_string(),
            rule: rule.label.clone(),
            with: with.collect(),
            lowers: self.parts.iter().all(|part| game.coordinates.iter().zip(part).all(lowers)),
            index: self.choice.rule,
        }
    }
}
