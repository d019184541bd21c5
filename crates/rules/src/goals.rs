//! What goals, draws and roles make of a game.
//!
//! Without draws, a goal is an `end if`, or else a move to the empty sum, which turns the result round. So every engine
//! for ordinary games applies. The other games are *retrograde*: they are solved backwards from where play stops.

use crate::ending::no_grundy;
use crate::eval::Evaluator;
use crate::ir::{Cond, Node, Slot, Term};
use crate::{Budget, Cause, Ending, Endings, Error, Game, Int, Result, Rule, Span, show_position};

impl Game {
    /// The result for a player who has no move.
    pub fn stuck(&self) -> Ending {
        if self.misere { Ending::Win } else { Ending::Lose }
    }

    /// That a goal gives the other result than having no move does.
    fn contrary(&self) -> Cond {
        self.endings.stops(if self.misere { Ending::Lose } else { Ending::Win })
    }

    /// Whether only retrograde analysis solves it. Then `end` holds at every goal, and `rules` are the true moves.
    pub fn is_retrograde(&self) -> bool {
        self.endings.has_draws() || self.list.is_some() && self.contrary() != Cond::Const(false)
    }

    /// Whether the last of `rules` is no move, but stands for goals.
    pub fn has_goal_rule(&self) -> bool {
        !self.is_retrograde() && self.contrary() != Cond::Const(false)
    }

    /// A goal need not be as symmetric as the moves are. Unless each evidently is, no engine may use the symmetry.
    pub(crate) fn forget_broken_symmetry(&mut self) {
        let keeps = |cond: &Cond, (i, j): (Slot, Slot)| {
            let swap = |slot| [(i, j), (j, i)].into_iter().find(|own| own.0 == slot).map(|own| Term::Var(own.1));
            let parts = if let Cond::And(parts) | Cond::Or(parts) = cond { parts } else { std::slice::from_ref(cond) };
            parts.iter().all(|part| parts.contains(&part.substitute(&swap)))
        };
        if !self.swaps().into_iter().all(|swap| self.endings.goals.iter().all(|(_, cond)| keeps(cond, swap))) {
            self.symmetric.clear();
        }
    }

    /// Adds that rule, if it is needed.
    pub(crate) fn encode_goals(&mut self) {
        if self.has_goal_rule() {
            let guard = self.contrary();
            let elsewhere = |cond: &mut Cond| *cond = Cond::all([guard.clone().negated(), cond.clone()]);
            self.rules.iter_mut().map(|rule| &mut rule.guard).chain([&mut self.end]).for_each(elsewhere);
            let (label, span) = ("goal".to_owned(), Span::default());
            self.rules.push(Rule { label, span, loops: Vec::new(), guard, parts: Vec::new(), spreads: Vec::new() });
        }
    }

    /// The ordinary game with the true moves, in which a goal only stops play. It may well have cycles.
    pub fn bare(&self) -> Game {
        let mut bare = Game { endings: Endings::default(), ..self.clone() };
        if self.has_goal_rule() {
            bare.end = Cond::any(bare.rules.pop().map(|rule| rule.guard).into_iter().chain([bare.end]));
        }
        bare
    }

    /// The result for the player to move, if a goal stops play at the position.
    pub fn goal(&self, position: &[Int], budget: &Budget) -> Result<Option<Ending>> {
        for (ending, cond) in &self.endings.goals {
            if self.test(cond, "a goal", position, budget)? {
                return Ok(Some(*ending));
            }
        }
        Ok(None)
    }

    /// Whether the guard opens with a test that fails whatever the loops are, such as of whose turn it is. The loops of
    /// one player's rule may be very long at the other's positions.
    pub(crate) fn is_barred(&self, rule: &Rule, evaluator: &mut Evaluator) -> bool {
        let is_outer = |cond: &&Cond| !rule.variables().any(|(_, slot)| Node::Cond(cond).uses(slot));
        let mut tests = rule.guard.conjuncts().iter().take_while(is_outer).map(|cond| evaluator.holds(cond));
        !self.endings.is_plain() && tests.find(|holds| *holds != Ok(true)) == Some(Ok(false))
    }

    /// Fails, with the reason, unless positions have Grundy values.
    pub fn require_grundy(&self) -> Result<()> {
        if self.offers_grundy() { Ok(()) } else { Err(no_grundy(&self.endings)) }
    }

    /// Fails, with the reason, unless positions can be played side by side.
    pub fn require_sums(&self) -> Result<()> {
        let refusal = |what| Error::input(format!("{} cannot be played in a sum: it has {what}", self.name));
        self.endings.objection().map_or(Ok(()), |what| Err(refusal(what).because(Cause::NoGrundy)))
    }

    /// How many coordinates there are but for `turn`.
    pub fn heap_count(&self) -> usize {
        self.dimension() - usize::from(self.endings.players.is_some())
    }

    /// The name of the player to move, in a game with `players`.
    pub fn mover(&self, position: &[Int]) -> Option<&str> {
        let names = self.endings.players.as_ref()?;
        Some(names.get(usize::try_from(position.get(self.dimension() - 1)?.to_u64()?).ok()?)?)
    }

    /// `(4, 6)`, or with `players` `(4, alice)`.
    pub fn show(&self, position: &[Int]) -> String {
        let Some(mover) = self.mover(position) else { return show_position(position) };
        let mut words: Vec<String> = position.iter().map(Int::to_string).collect();
        mover.clone_into(&mut words[self.dimension() - 1]);
        format!("({})", words.join(", "))
    }
}
