//! What the scheduler asks of a method.

use std::sync::Arc;

use grundy_automata::Numeration;
use grundy_rules::ast::Expr;
use grundy_rules::ir::Node;
use grundy_rules::{Budget, Game, Result};

use super::setback::Tried;
use crate::formula::{ClosedForm, affine, coordinates};
use crate::goal::Goal;
use crate::logic::{Candidate, needed_numerations, with_arithmetic};
use crate::proof::algebra::Gap;
use crate::proof::{Failure, WellFounded};
use crate::table::{Sample, Searcher};
use crate::theorem::{Algebraic, Automatic, Ranked, Theorem};
use crate::trees::rule_trees;

/// One way to find and prove a theorem. It may guess as it pleases, since it can return only what was proved.
///
/// It must decide nothing by the clock. `budget.spent()` is the work of the whole search so far.
pub trait ProofMethod {
    fn turn(&mut self, round: Round, shared: &mut Shared, budget: &Budget) -> Result<Turn>;

    /// The side that it would like for the next table, which may be the one proposed; `None` if it needs no tables.
    fn side(&self, _proposed: u64) -> Option<u64> {
        None
    }
}

/// Starts a method, if it suits the task.
pub type Start = for<'a> fn(&'a Task<'a>) -> Option<Box<dyn ProofMethod + 'a>>;

#[derive(Clone, Copy)]
pub enum Round<'a> {
    /// Before any table.
    Opening,
    Table(&'a Sample),
    /// After each method has seen the table: the time for dearer tries.
    Pause,
    /// No more tables will come. This round repeats while any method is waiting.
    Closing,
}

pub enum Turn {
    Proved(Theorem),
    /// It wants another turn.
    Waiting,
    /// It has nothing left to try.
    Done,
}

pub struct Shared<'a> {
    pub searcher: &'a mut Searcher,
    pub tried: Tried,
}

/// One level, or the Grundy function, of a game or a region of it.
#[derive(Clone)]
pub struct Task<'a> {
    /// The game, with the region made part of `where`.
    pub game: &'a Arc<Game>,
    pub is_region: bool,
    /// Unless automata could not show that play ends.
    pub founded: Option<&'a Arc<WellFounded>>,
    /// If a proof by algebra will do: the rankings that are known to work.
    pub rankings: Option<Vec<Vec<Expr>>>,
    /// What is wanted in the end.
    pub goal: Goal,
    /// `None` for the function.
    pub level: Option<u64>,
    /// The levels below.
    pub lower: Option<&'a Theorem>,
    /// The only numeration to use.
    pub numeration: Option<&'a Numeration>,
    /// The user's own formula.
    pub hint: Option<&'a Arc<ClosedForm>>,
    /// Whether a theorem will do that has neither automata nor a closed form.
    pub takes_laws: bool,
    /// Whether a formula is worth some more work once an automaton is proved.
    pub wants_formula: bool,
}

impl Task<'_> {
    /// Whether automata can be put to a proof: play is known to end, or need not.
    pub fn takes_automata(&self) -> bool {
        self.founded.is_some() || self.game.is_retrograde()
    }

    /// The numeration, if any, outside which the rules or the lower levels cannot be stated.
    pub fn required_numeration(&self) -> Option<Numeration> {
        // A level with a linear formula can be restated in any numeration.
        let is_linear = |form: &Arc<ClosedForm>| needed_numerations([Node::Cond(&form.claim)]).is_empty();
        let is_bound =
            |lower: &&Theorem| !(0..self.level.unwrap_or(0)).all(|n| lower.formula(Some(n)).is_some_and(is_linear));
        (self.numeration.cloned())
            .or_else(|| Some(self.lower.filter(is_bound)?.automata()?.numeration.clone()))
            .or_else(|| needed_numerations(rule_trees(self.game)).into_iter().next())
    }

    /// Tries to prove the candidate by automata of at most so many nodes.
    pub fn attempt(
        &self,
        candidate: &Candidate,
        numeration: &Numeration,
        nodes: usize,
        budget: &Budget,
    ) -> Result<Theorem, Failure> {
        let budget = budget.with_work(u64::MAX);
        let attempt = with_arithmetic(numeration, nodes, &budget, |arithmetic| match self.founded {
            Some(founded) => Automatic::prove(founded, self.level, self.lower, candidate, arithmetic),
            None if self.game.is_retrograde() => Ranked::prove(self.game, candidate, arithmetic, &budget),
            None => Err(Failure::NoRanking),
        });
        let tried = || match candidate {
            Candidate::Automaton(relation) | Candidate::Classes(relation) => {
                format!("an automaton of {} states", relation.states())
            }
            Candidate::Formula(form) => format!("`{:.200}`", form.expr.to_string()),
        };
        let end = || attempt.as_ref().map_or_else(|failure| failure.reason(&budget), |_| "proved".to_owned());
        tracing::info!(steps = budget.spent(), "tried {} in {numeration}: {}", tried(), end());
        attempt
    }

    /// Tries to prove the body of a formula by algebra, in `game`: that of the task, or a part of it.
    pub fn attempt_algebra(
        &self,
        game: &Arc<Game>,
        body: &Expr,
        more: &[Vec<Expr>],
        budget: &Budget,
    ) -> Result<Theorem, Gap> {
        let (known, budget) = (self.rankings.as_ref().ok_or(Gap::Undecided)?, budget.with_work(u64::MAX));
        let total = affine(coordinates(game)[game.free_params()..].iter().map(|name| (1, name)), 0);
        let attempt =
            Algebraic::prove(game, self.level, body.clone(), &[&[vec![total]], &known[..], more].concat(), &budget);
        let end = attempt.as_ref().map_or_else(Gap::to_string, |_| "proved".to_owned());
        tracing::info!(steps = budget.spent(), "tried `{:.400}` by algebra: {end}", body.to_string());
        attempt
    }

    /// Tries to prove a formula by automata, in the numeration that it, the rules or the lower levels ask for.
    pub fn attempt_formula(&self, form: &Arc<ClosedForm>, nodes: usize, budget: &Budget) -> Result<Theorem, Failure> {
        let own = self.numeration.cloned().or_else(|| needed_numerations([Node::Cond(&form.claim)]).into_iter().next());
        let numeration = own.or_else(|| self.required_numeration()).unwrap_or_else(Numeration::binary);
        self.attempt(&Candidate::Formula(form.clone()), &numeration, nodes, budget)
    }
}
