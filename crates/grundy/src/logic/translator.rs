//! The state of a translation: which tracks the variables have, and what is known of the game.

use std::sync::Arc;

use grundy_automata::{Arithmetic, Formula, Linear, Relation, Var};
use grundy_rules::bounds::{Bounds, Interval};
use grundy_rules::ir::{Cond, Node, Slot, Term};
use grundy_rules::{Game, limits};
use rustc_hash::FxHashMap;

use super::automata::Automata;
use super::case::Case;
use super::limits::Result;
use crate::formula::{ClosedForm, Meaning};

/// Each coordinate's track is followed by the tracks of what a move makes of it, one for each part. Automata stay
/// small when related tracks are neighbours.
pub const STRIDE: Var = 5;
const FIRST_FRESH: Var = STRIDE * limits::COORDINATES as Var;

/// The variables of the position that a formula speaks of.
pub fn coordinates(game: &Game) -> Vec<Var> {
    (0..game.dimension() as Var).map(|index| index * STRIDE).collect()
}

pub fn swapped(vars: &[Var], (i, j): (usize, usize)) -> Vec<Var> {
    let mut vars = vars.to_vec();
    vars.swap(i, j);
    vars
}

/// Something that may be a Grundy level, the Grundy function, or the classes of equal value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Candidate {
    Automaton(Arc<Relation>),
    Formula(Arc<ClosedForm>),
    /// As in [`Automata::classes`].
    Classes(Arc<Relation>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Must,
    May,
}

impl Mode {
    pub(super) fn flipped(self) -> Mode {
        if self == Mode::Must { Mode::May } else { Mode::Must }
    }
}

pub struct Translator<'a> {
    pub arithmetic: &'a Arithmetic<'a>,
    pub game: &'a Game,
    pub(super) known: Option<&'a Automata>,
    /// The set of positions, on variables from 0.
    pub positions: Arc<Relation>,
    pub(super) env: FxHashMap<Slot, Linear>,
    /// Those on the coordinates come from `where`, so a translation is right only of positions.
    pub(super) bounds: Bounds,
    next: Var,
}

impl<'a> Translator<'a> {
    /// What is known, if anything, is in the numeration of `arithmetic`.
    pub fn new(arithmetic: &'a Arithmetic<'a>, game: &'a Game, known: Option<&'a Automata>) -> Result<Self> {
        if game.list.is_some() {
            return Err(super::limits::Obstacle::Unsupported("any number of heaps"));
        }
        let vars = coordinates(game);
        let mut translator = Translator {
            arithmetic,
            game,
            known,
            positions: Arc::new(Relation::constant(true)),
            env: vars.iter().map(|&var| Linear::var(var)).enumerate().collect(),
            bounds: Bounds::naturals(vars.len()),
            next: FIRST_FRESH,
        };
        let domain = translator.cond(&game.domain, Mode::Must)?;
        translator.positions = translator.relation(&domain, &vars)?;
        translator.bounds = Bounds::of_positions(game);
        Ok(translator)
    }

    pub fn fresh(&mut self) -> Var {
        self.next += 1;
        self.next - 1
    }

    /// Makes a slot a free variable over the naturals.
    pub fn declare(&mut self, slot: Slot) -> Var {
        let var = self.fresh();
        self.env.insert(slot, Linear::var(var));
        self.bounds.set(slot, Interval::at_least(0));
        var
    }

    /// Lets translations assume a bound, which the caller then makes part of the formula.
    pub fn rely_on(&mut self, slot: Slot, interval: Interval) {
        self.bounds.set(slot, interval);
    }

    /// The term as a linear form, if it is just that.
    pub fn linear(&mut self, term: &Term) -> Result<Option<Linear>> {
        Ok(<[Case; 1]>::try_from(self.term(term)?).ok().filter(|[case]| case.given.is_empty()).map(|[case]| case.value))
    }

    /// The solutions over the increasing `vars`, renamed to 0, 1, ….
    pub fn relation(&self, formula: &Formula, vars: &[Var]) -> Result<Arc<Relation>> {
        let names: Vec<Var> = (0..vars.len() as Var).collect();
        Ok(Arc::new(self.arithmetic.compile_over(formula, vars)?.renamed(&names, &self.arithmetic.limits)?))
    }

    /// The coordinates name a position.
    pub fn is_position(&self) -> Formula {
        Formula::Apply(self.positions.clone(), coordinates(self.game))
    }

    /// Whether what is known settles everything that the node asks, so that the two modes agree.
    pub fn is_exact(&self, node: Node) -> bool {
        let Some(known) = self.known else { return true };
        node.walk().all(|node| match node {
            Node::Cond(Cond::Outcome(..)) => !known.is_partial,
            Node::Term(Term::Measure(..)) => !known.is_partial && known.grundy.is_some(),
            _ => true,
        })
    }

    /// The candidate's automaton, restricted to positions.
    pub fn candidate(&mut self, candidate: &Candidate) -> Result<Arc<Relation>> {
        let (mut vars, value, mut is_closed) = (coordinates(self.game), self.fresh(), true);
        let formula = match candidate {
            Candidate::Automaton(relation) | Candidate::Classes(relation) => {
                vars.extend((relation.vars().len() > vars.len()).then_some(value));
                Formula::Apply(relation.clone(), vars.clone())
            }
            Candidate::Formula(form) => match &form.meaning {
                Meaning::Set { cond, mirrored } => {
                    is_closed = !mirrored;
                    self.cond(cond, Mode::Must)?
                }
                Meaning::Function(term) => {
                    vars.push(value);
                    self.equate(Linear::var(value), term)?
                }
            },
        };
        let mut relation = self.relation(&Formula::all([self.is_position(), formula]), &vars)?;
        while !is_closed {
            let orders = self.game.swaps().into_iter().map(|swap| swapped(&vars, swap)).chain([vars.clone()]);
            let larger =
                self.relation(&Formula::any(orders.map(|order| Formula::Apply(relation.clone(), order))), &vars)?;
            is_closed = larger == std::mem::replace(&mut relation, larger.clone());
        }
        Ok(relation)
    }
}
