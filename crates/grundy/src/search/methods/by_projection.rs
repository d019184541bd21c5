//! For a game in which each move also sets some coordinates at will, such as a ban on the reply.
//!
//! The mover then wins by reaching the other coordinates of any P-position. Their set is often far simpler than the
//! P-positions themselves, so it is learnt, and the P-positions are worked out as those with no move into it.

use std::sync::Arc;

use grundy_automata::{Arithmetic, Formula, Limits, Numeration, Relation, learn};
use grundy_rules::ir::{Node, Term};
use grundy_rules::{Budget, Game, Result, Rule};

use crate::guess;
use crate::logic::{self, Candidate, Target, Translator, coordinates, with_arithmetic};
use crate::search::method::{ProofMethod, Round, Shared, Task, Turn};
use crate::tuning;

struct ByProjection<'a> {
    task: &'a Task<'a>,
    /// The axes that are not set at will.
    kept: Vec<usize>,
    /// For each numeration, the length last learnt from, the guess, and whether that has been tried.
    guesses: Vec<(Numeration, usize, Relation, bool)>,
}

pub fn start<'a>(task: &'a Task<'a>) -> Option<Box<dyn ProofMethod + 'a>> {
    let game = task.founded.filter(|_| task.level == Some(0) && !task.game.splits()).map(|_| task.game)?;
    let is_chosen = |axis: usize, rule: &Rule| match rule.parts.first().map(|part| (part, &part[axis])) {
        Some((part, &Term::Var(slot))) if slot >= game.dimension() => {
            !Node::Cond(&rule.guard).uses(slot) && part.iter().filter(|term| Node::Term(term).uses(slot)).count() == 1
        }
        other => other.is_none(),
    };
    let kept: Vec<usize> =
        (0..game.dimension()).filter(|&axis| !game.rules.iter().all(|rule| is_chosen(axis, rule))).collect();
    (1..game.dimension()).contains(&kept.len()).then(|| Box::new(ByProjection { task, kept, guesses: Vec::new() }) as _)
}

impl ProofMethod for ByProjection<'_> {
    fn turn(&mut self, round: Round, _: &mut Shared, budget: &Budget) -> Result<Turn> {
        let sample = match round {
            Round::Table(sample) => sample,
            Round::Closing => return Ok(Turn::Done),
            _ => return Ok(Turn::Waiting),
        };
        let mut points: Vec<Vec<u64>> =
            sample.points().map(|own| self.kept.iter().map(|&axis| own[axis]).collect()).collect();
        budget.spend(200 * points.len() as u64)?;
        points.sort_unstable();
        points.dedup();
        let (task, numbers, room) = (self.task, points.concat(), Limits::fitting(budget.memory()));
        let suggested = || [guess::sloped_numerations(sample), guess::numerations(task.game, sample)].concat();
        for numeration in task.required_numeration().map_or_else(suggested, |only| vec![only]) {
            let (length, before) =
                (sample.length(&numeration), self.guesses.iter().position(|own| own.0 == numeration));
            if before.is_some_and(|index| self.guesses[index].1 == length) {
                continue;
            }
            let before = before.map(|index| self.guesses.swap_remove(index));
            let learnt =
                with_arithmetic(&numeration, room, budget, |own| learn(own, self.kept.len(), length, &numbers));
            let Some(guess) = learnt.ok().flatten().map(|own| own.relation) else { continue };
            tracing::debug!(states = guess.states(), "learnt from {length} digits in {numeration}");
            // Only a guess that comes up twice is worth its proof.
            let was_tried = before.filter(|own| own.2 == guess).map(|own| own.3);
            if was_tried == Some(false) {
                let nodes = 100 * tuning::FIRST_NODES;
                let cold = with_arithmetic(&numeration, nodes, budget, |own| {
                    without_move_into(&guess, &self.kept, task.game, own)
                });
                let attempt = |cold| task.attempt(&Candidate::Automaton(cold), &numeration, nodes, budget).ok();
                if let Some(theorem) = cold.ok().and_then(attempt) {
                    return Ok(Turn::Proved(theorem));
                }
            }
            self.guesses.push((numeration, length, guess, was_tried.is_some()));
        }
        Ok(Turn::Waiting)
    }
}

/// The P-positions, if `projection` holds their `kept` coordinates.
fn without_move_into(
    projection: &Relation,
    kept: &[usize],
    game: &Game,
    arithmetic: &Arithmetic,
) -> logic::Result<Arc<Relation>> {
    let (mut translator, vars) = (Translator::new(arithmetic, game, None)?, coordinates(game));
    let within = Formula::Apply(Arc::new(projection.clone()), kept.iter().map(|&axis| vars[axis]).collect());
    let aims = translator.relation(&Formula::all([translator.is_position(), within]), &vars)?;
    let (open, mut cold, mut moves) = (translator.is_open()?, translator.is_position(), Vec::new());
    for instance in translator.instances()? {
        let wins =
            Formula::all([open.clone(), instance.reaches(translator.lands(&instance, Target::Level(&aims, 0))?)]);
        cold = Formula::of(&Arc::new(arithmetic.compile(&Formula::all([cold, !wins]))?));
        moves.push(instance.reaches(translator.is_legal(&instance)));
    }
    let has_move = game.misere.then(|| Formula::all([open, Formula::any(moves)]));
    translator.relation(&Formula::all([cold].into_iter().chain(has_move)), &vars)
}
