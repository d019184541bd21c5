//! Formulas with their meaning in a game.
//!
//! The meaning is always that of the printed text, which is what a reader and the checker get. So no fault of the
//! printer can make a false claim, and a formula that the parser would refuse is never offered.

use std::sync::Arc;

use grundy_rules::ast::{Connective, Expr, Form};
use grundy_rules::ir::{Binary, Compare, Cond, Measure, Node, Outcome, Slot, Term};
use grundy_rules::{Claim, Game, syntax};

use crate::trees::is_bare;

pub fn term(game: &Game, expr: &Expr) -> Option<Term> {
    game.parse_term("formula", &expr.to_string()).ok()
}

pub fn condition(game: &Game, expr: &Expr) -> Option<Cond> {
    game.parse_condition("formula", &expr.to_string()).ok()
}

/// Whether it has only sums, residues and comparisons, which a reader can check by hand.
pub fn is_linear(expr: &Expr) -> bool {
    let is_beyond = |form: &Form| match form {
        Form::Binary(Binary::Add | Binary::Sub, ..) => false,
        Form::Binary(Binary::Mul, a, b) => a.constant().or(b.constant()).is_none(),
        Form::Binary(Binary::Div | Binary::Mod, _, by) => by.constant().is_none(),
        Form::Call(name, _) => !["min", "max", "median", "abs", "can_move"].contains(&name.text.as_str()),
        Form::Binary(..) | Form::Ratio(..) | Form::Comprehension(_) => true,
        _ => false,
    };
    expr.count(is_beyond) == 0
}

/// That `body` is the level, or with `None` the function.
pub fn claim_of(level: Option<u64>, body: Expr) -> Expr {
    match level {
        Some(0) => Expr::name("P").connect(Connective::Iff, body),
        Some(value) => Expr::name("G").equals(value).connect(Connective::Iff, body),
        None => Expr::name("G").equals(body),
    }
}

/// A claim that gives a Grundy level, or the Grundy function, without asking about the game.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct ClosedForm {
    /// `P iff …`, `G == 1 iff …` or `G == …`.
    pub expr: Expr,
    pub claim: Cond,
    /// `None` for the function.
    pub level: Option<u64>,
    pub meaning: Meaning,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// The positions that satisfy `cond`; with `mirrored`, also their images under the game's symmetry.
    Set {
        cond: Cond,
        mirrored: bool,
    },
    Function(Term),
}

impl ClosedForm {
    /// The claim that `body` is the level, or with `None` the function.
    pub fn new(game: &Game, level: Option<u64>, body: Expr) -> Option<Arc<ClosedForm>> {
        ClosedForm::of(game, claim_of(level, body))
    }

    /// `None` if the claim is of another shape.
    pub fn of(game: &Game, expr: Expr) -> Option<Arc<ClosedForm>> {
        let claim = game.parse_claim("", "formula", &expr.to_string()).ok()?.formula;
        let (level, meaning) = read(&claim)?;
        Some(Arc::new(ClosedForm { expr, claim, level, meaning }))
    }

    /// Likewise for a claim that has been read.
    pub fn of_claim(claim: &Claim) -> Option<Arc<ClosedForm>> {
        let (level, meaning) = read(&claim.formula)?;
        Some(Arc::new(ClosedForm {
            expr: syntax::formula(&claim.text).ok()?,
            claim: claim.formula.clone(),
            level,
            meaning,
        }))
    }

    /// What [`ClosedForm::new`] makes it from, if it is a plain claim about the P-positions or the function.
    pub fn body(&self) -> Option<Expr> {
        let sides = match &self.expr.ungrouped().form {
            Form::Logic(Connective::Iff, sides) => [&sides[0], &sides[1]],
            Form::Chain(first, links) => [first, &links[0].1],
            _ => return None,
        };
        [sides, [sides[1], sides[0]]].into_iter().find_map(|[name, body]| match &name.ungrouped().form {
            Form::Name(name) if name == "P" || name == "G" => Some(body.ungrouped().clone()),
            Form::Name(name) if name == "N" => Some(!body.clone()),
            _ => None,
        })
    }

    /// Whether it says the same of every position.
    pub fn is_constant(&self) -> bool {
        matches!(self.meaning, Meaning::Set { cond: Cond::Const(_), .. } | Meaning::Function(Term::Const(_)))
    }
}

fn read(claim: &Cond) -> Option<(Option<u64>, Meaning)> {
    let is_value = |term: &Term| matches!(term, Term::Measure(Measure::Grundy, tuple) if is_bare(tuple));
    let level = |side: &Cond, other: &Cond| match side {
        _ if Node::Cond(other).asks_game() => None,
        Cond::Outcome(Outcome::P, tuple) if is_bare(tuple) => Some((0, other.clone())),
        Cond::Outcome(Outcome::N, tuple) if is_bare(tuple) => Some((0, other.clone().negated())),
        Cond::Compare(Compare::Eq, g, value) if is_value(g) => Some((value.constant()?.to_u64()?, other.clone())),
        _ => None,
    };
    match claim {
        Cond::Iff(a, b) => {
            level(a, b).or(level(b, a)).map(|(value, cond)| (Some(value), Meaning::Set { cond, mirrored: false }))
        }
        Cond::Compare(Compare::Eq, a, b) => {
            let formula = [(a, b), (b, a)].into_iter().find(|(g, other)| is_value(g) && !Node::Term(other).asks_game());
            formula.map(|(_, term)| (None, Meaning::Function(term.clone())))
        }
        // `a <= b implies (P iff …)` describes the set up to symmetry.
        Cond::Or(parts) if !parts[..parts.len() - 1].iter().any(|part| Node::Cond(part).asks_game()) => {
            let (last, unless) = parts.split_last()?;
            let (value, Meaning::Set { cond, .. }) = read(last)? else { return None };
            Some((
                value,
                Meaning::Set { cond: Cond::all([Cond::any(unless.to_vec()).negated(), cond]), mirrored: true },
            ))
        }
        _ => None,
    }
}

/// A set of positions that play may be unable to leave.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub expr: Expr,
    pub cond: Cond,
}

impl Region {
    /// `None` if the condition is not one on the coordinates, or holds everywhere.
    pub fn new(game: &Game, expr: Expr) -> Option<Region> {
        Some(Region { cond: condition(game, &expr).filter(|cond| *cond != Cond::Const(true))?, expr })
    }

    /// The game whose positions are those of the region.
    pub fn restrict(&self, game: &Game) -> Game {
        let mut inside = game.clone();
        (inside.domain, inside.symmetric) = (Cond::all([self.cond.clone(), game.domain.clone()]), Vec::new());
        inside
    }

    /// The positions at which these coordinates are at most so large.
    pub fn rows(game: &Game, tops: impl IntoIterator<Item = (Slot, u64)>) -> Option<Region> {
        let bound = |(slot, top): (Slot, u64)| {
            Expr::name(&game.coordinates[slot]).compare(if top == 0 { Compare::Eq } else { Compare::Le }, top)
        };
        Region::new(game, Expr::all(tops.into_iter().map(bound)))
    }
}
