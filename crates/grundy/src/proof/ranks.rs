//! The obligations of the P-positions of a game with draws.
//!
//! Call a position won if play stops there with a win, or it has a move into the set. The set must be just the positions
//! at which play stops with a loss, or all of whose moves reach won ones. Then it holds every P-position, by induction on
//! the length of best play. It holds no other if it has a ranking: each move from it has a reply into it that lowers the rank.

use std::sync::Arc;

use grundy_automata::{Arithmetic, Formula, Linear, Relation, Var, learn};
use grundy_rules::ast::Expr;
use grundy_rules::ir::{Compare, Cond, Term};
use grundy_rules::{Budget, Ending, Game};

use super::failure::{Failure, refuse};
use crate::formula;
use crate::logic::{Candidate, Instance, Mode, Obstacle, Translator, coordinates};
use crate::table::{self, Sample};
use crate::tuning;

type Result<T> = std::result::Result<T, Failure>;

/// Who wins each position. Each automaton is on variables from 0.
#[derive(Debug)]
pub struct Partition {
    pub positions: Arc<Relation>,
    pub lost: Arc<Relation>,
    pub won: Arc<Relation>,
    pub drawn: Arc<Relation>,
    /// Each lost position, followed by its rank.
    pub ranks: Arc<Relation>,
    /// Each position, followed by the rank of any lost option.
    pub replies: Arc<Relation>,
    /// The rank as a term, if it was found as one.
    pub rank: Option<Expr>,
}

struct Moves<'a> {
    translator: Translator<'a>,
    instances: Vec<Instance>,
    open: Formula,
    vars: Vec<Var>,
}

impl<'a> Moves<'a> {
    fn new(bare: &'a Game, arithmetic: &'a Arithmetic) -> Result<Self> {
        let mut translator = Translator::new(arithmetic, bare, None)?;
        let (instances, open) = (translator.instances()?, translator.is_open()?);
        if instances.iter().any(|instance| instance.parts.len() != 1) {
            return Err(Obstacle::Unsupported("a move to `()` beside draws").into());
        }
        Ok(Moves { translator, instances, open, vars: coordinates(bare) })
    }

    fn settle(&self, formula: Formula) -> Result<Formula> {
        Ok(Formula::of(&Arc::new(self.translator.arithmetic.compile(&formula)?)))
    }

    /// The positions with a move to one of which `then` holds. It speaks of the coordinates, and of the `more` tracks.
    fn before(&self, then: Formula, more: &[Var]) -> Result<Formula> {
        let then = Formula::all([self.translator.is_position(), then]);
        let (set, mut found) = (self.translator.relation(&then, &[&self.vars, more].concat())?, Formula::Const(false));
        for instance in &self.instances {
            let reaches = instance.reaches(Formula::Apply(set.clone(), [&instance.parts[0], more].concat()));
            found = self.settle(Formula::any([found, Formula::all([self.open.clone(), reaches])]))?;
        }
        Ok(found)
    }
}

/// Fails if automata cannot follow the rules.
pub fn require_automatic(game: &Game, arithmetic: &Arithmetic) -> Result<()> {
    Moves::new(&game.bare(), arithmetic).map(drop)
}

/// Proves that the candidate is the set of P-positions.
pub fn prove(game: &Game, candidate: &Candidate, arithmetic: &Arithmetic, budget: &Budget) -> Result<Partition> {
    let bare = game.bare();
    let mut moves = Moves::new(&bare, arithmetic)?;
    let (lost, vars, position) =
        (moves.translator.candidate(candidate)?, moves.vars.clone(), moves.translator.is_position());
    if lost.vars().len() != vars.len() {
        return Err(Failure::Wrong);
    }
    let mut stops = |ending| moves.translator.cond(&game.endings.stops(ending), Mode::Must);
    let [wins, loses, draws] = [stops(Ending::Win)?, stops(Ending::Lose)?, stops(Ending::Draw)?];
    let (is_lost, goes_on) =
        (Formula::Apply(lost.clone(), vars.clone()), !Formula::any([wins.clone(), loses.clone(), draws]));
    let stuck = if game.misere { !moves.before(Formula::Const(true), &[])? } else { Formula::Const(false) };
    let has_won =
        moves.settle(Formula::all([position.clone(), Formula::any([wins, Formula::all([goes_on.clone(), stuck])])]))?;
    let is_won = moves.settle(Formula::any([has_won.clone(), moves.before(is_lost.clone(), &[])?]))?;
    let is_forced = Formula::all([goes_on, !has_won.clone(), !moves.before(!is_won.clone(), &[])?]);
    refuse(arithmetic, [position.clone(), !Formula::iff(is_lost.clone(), Formula::any([loses, is_forced]))])?;

    let slot = crate::trees::free_slot(game, game.trees());
    let (rank, lower) = (moves.translator.declare(slot), moves.translator.fresh());
    let ranked = [&vars[..], &[rank]].concat();
    let lowers = |moves: &Moves, graph: Formula| -> Result<[Arc<Relation>; 2]> {
        let graph = moves.settle(Formula::all([is_lost.clone(), graph]))?;
        refuse(arithmetic, [is_lost.clone(), !Formula::exists(vec![rank], graph.clone())])?;
        let replies = moves.translator.relation(&moves.before(graph.clone(), &[rank])?, &ranked)?;
        let reply = Formula::Apply(replies.clone(), [&vars[..], &[lower]].concat());
        let gains =
            Formula::exists(vec![lower], Formula::all([reply, Formula::less(Linear::var(lower), Linear::var(rank))]));
        refuse(arithmetic, [graph.clone(), moves.before(!Formula::any([has_won.clone(), gains]), &[rank])?])?;
        Ok([moves.translator.relation(&graph, &ranked)?, replies])
    };
    let partition = |moves: &Moves, [ranks, replies]: [Arc<Relation>; 2], rank| {
        let drawn = Formula::all([position.clone(), !is_lost.clone(), !is_won.clone()]);
        let (won, drawn) = (moves.translator.relation(&is_won, &vars)?, moves.translator.relation(&drawn, &vars)?);
        Ok(Partition {
            positions: moves.translator.positions.clone(),
            lost: lost.clone(),
            won,
            drawn,
            ranks,
            replies,
            rank,
        })
    };
    for expr in plain_ranks(game, arithmetic.numeration.radix() == Some(2)) {
        let Some(term) = formula::term(game, &expr) else { continue };
        let graph = moves.translator.cond(&Cond::compare(Compare::Eq, Term::Var(slot), term), Mode::Must)?;
        match lowers(&moves, graph) {
            Err(Failure::Wrong) => {}
            found => return partition(&moves, found?, Some(expr)),
        }
    }
    let own = budget.with_work(tuning::RANK_TABLES);
    for side in table::sides(game) {
        let Ok(sample) = Sample::of_lengths(game, side, &own) else { break };
        for graph in learnt_ranks(&sample, arithmetic)? {
            match lowers(&moves, Formula::Apply(Arc::new(graph), ranked.clone())) {
                Err(Failure::Wrong) => {}
                found => return partition(&moves, found?, None),
            }
        }
        if sample.reach().is_none() {
            break;
        }
    }
    Err(Failure::NoRanking)
}

fn plain_ranks(game: &Game, has_bits: bool) -> Vec<Expr> {
    let names = &formula::coordinates(game)[..game.heap_count()];
    let mut ranks = names.to_vec();
    if let [first, second, ..] = names {
        ranks.extend([formula::affine(names.iter().map(|name| (1, name)), 0), Expr::call("max", names.to_vec())]);
        ranks.extend([Expr::call("min", names.to_vec()), Expr::call("abs", [first.clone() - second.clone()])]);
    }
    ranks.extend(names.iter().filter(|_| has_bits).map(|name| Expr::call("lowbit", [name.clone()])));
    ranks
}

/// Guesses at the rounds that best play lasts; or, where that is about the number of digits, at the place value of those.
fn learnt_ranks(sample: &Sample, arithmetic: &Arithmetic) -> Result<Vec<Relation>> {
    if sample.reach().is_none() {
        let tuples = sample.points().map(|point| point.iter().map(|&number| number.into()).collect());
        return Ok(vec![arithmetic.finite(sample.width, &tuples.collect::<Vec<_>>())?]);
    }
    let (places, length) = (arithmetic.numeration.small_places(), sample.length(arithmetic.numeration));
    let placed = |point: &[u64]| {
        let (rounds, position) = point.split_last()?;
        Some([position, &[*places.get(*rounds as usize)?]].concat())
    };
    let by_places = sample.points().map(placed).collect::<Option<Vec<_>>>().map(|points| points.concat());
    let guesses =
        [&sample.numbers].into_iter().chain(&by_places).map(|own| learn(arithmetic, sample.width, length, own));
    let guesses = guesses.collect::<grundy_automata::Result<Vec<_>>>()?.into_iter().flatten();
    Ok(guesses.map(|own| own.relation).filter(|own| own.states() <= tuning::PLAUSIBLE_STATES / 5).collect())
}
