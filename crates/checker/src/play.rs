//! The moves of a game as formulas.

use grundy_rules::ir::{Cond, Term};
use grundy_rules::{Game, Result, Rule};

use crate::decide::Decider;
use crate::dfa::Track;
use crate::formula::Formula;
use crate::reject::ensure;
use crate::terms::Case;
use crate::translator::{Mode, SPACING, Translator, VALUE, coordinates, said_of};

/// Moves of one rule: where the case applies, the coordinates lead to these tuples, provided that all are positions.
pub struct Moves<'a> {
    pub rule: &'a Rule,
    pub case: Case,
    pub parts: Vec<Vec<Track>>,
}

/// A game in one numeration.
pub struct Play<'a> {
    pub translator: Translator<'a>,
    pub decider: &'a Decider<'a>,
    pub game: &'a Game,
    /// The positions in the region.
    pub covered: Formula,
    /// Those of them that `end if` does not stop. `moves` is right only from these.
    pub open: Formula,
    pub regional: bool,
    pub moves: Vec<Moves<'a>>,
}

/// Adds the moves of a rule whose first loops are bound, within `outer`.
fn expand<'a>(
    translator: &mut Translator,
    (game, rule): (&Game, &'a Rule),
    (depth, outer): (usize, &Case),
    into: &mut Vec<Moves<'a>>,
) -> Result<()> {
    if let Some(binder) = rule.loops.get(depth) {
        return translator.each_binding(binder, Mode::Must, &mut |translator, range| {
            expand(translator, (game, rule), (depth + 1, &outer.and(&range)), into)
        });
    }
    translator.decider.budget.fits(4000 * into.len() as u128)?;
    ensure(rule.parts.len() < SPACING as usize, "a move leaves too many parts")?;
    let guard = translator.cond(&rule.guard, Mode::Must)?;
    if guard.is_false() {
        return Ok(());
    }
    let (mut case, mut parts) = (outer.given(guard.clone()), vec![coordinates(game); rule.parts.len()]);
    for (index, part) in rule.parts.iter().enumerate() {
        for (slot, term) in part.iter().enumerate().filter(|(slot, term)| **term != Term::Var(*slot)) {
            parts[index][slot] += index as Track + 1;
            case = case.and(&translator.assuming(&guard, |translator| translator.equate(parts[index][slot], term))?);
            case.hidden.push(parts[index][slot]);
        }
    }
    into.push(Moves { rule, case, parts });
    Ok(())
}

impl<'a> Play<'a> {
    pub fn new(decider: &'a Decider<'a>, game: &'a Game, region: &Cond) -> Result<Self> {
        let mut translator = Translator::new(decider, game)?;
        let inside = translator.cond(region, Mode::Must)?;
        let covered = decider.settle(&Formula::all([translator.positions.clone(), inside]))?;
        translator.context.push(covered.clone());
        let open = decider.settle(&Formula::all([covered.clone(), !translator.cond(&game.end, Mode::Must)?]))?;
        translator.context.push(open.clone());
        let mut moves = Vec::new();
        for rule in &game.rules {
            expand(&mut translator, (game, rule), (0, &Case::default()), &mut moves)?;
        }
        Ok(Play { translator, decider, game, covered, open, regional: *region != Cond::Const(true), moves })
    }

    /// The positions with one of these moves after which `then` holds.
    pub fn reach(&self, moves: &Moves, then: Formula) -> Result<Formula> {
        // In a region, knowing the source early can keep the projections small.
        let then = if self.regional { Formula::all([self.open.clone(), then]) } else { then };
        self.decider.settle(&Formula::all([self.open.clone(), self.translator.such_that(&moves.case, then)?]))
    }

    pub fn never<const N: usize>(&self, parts: [Formula; N], complaint: &str) -> Result<()> {
        ensure(!self.decider.is_possible(parts)?, complaint)
    }

    pub fn is_legal(&self, moves: &Moves) -> Formula {
        Formula::all(moves.parts.iter().map(|part| said_of(&self.translator.positions, part, VALUE)))
    }

    pub fn has_move(&self) -> Result<Formula> {
        let each = self.moves.iter().map(|moves| self.reach(moves, self.is_legal(moves)));
        self.decider.settle(&Formula::any(each.collect::<Result<Vec<_>>>()?))
    }
}
