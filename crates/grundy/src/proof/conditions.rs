//! Deciding the obligations of a candidate, in a game where play is proved to end.

use std::sync::Arc;

use grundy_automata::{Arithmetic, Formula, Linear, Numeration, Relation, Var};
use grundy_rules::{Budget, Game};

use super::classes;
use super::failure::{Failure, refuse};
use super::obligations::{Fact, obligations};
use super::termination::{self, Ranking};
use crate::formula::Region;
use crate::logic::{
    Automata, Candidate, Obstacle, Target, Translator, coordinates, example, needed_numerations, swapped,
    with_arithmetic,
};
use crate::trees::rule_trees;

type Result<T> = std::result::Result<T, Failure>;

/// A game, or a region of one, in which play has been proved to end.
#[derive(Debug)]
pub struct WellFounded {
    whole: Arc<Game>,
    region: Option<Region>,
    game: Arc<Game>,
    ranking: Ranking,
}

impl WellFounded {
    /// Proves that play stays in the region, and ends.
    pub fn new(game: &Arc<Game>, region: Option<&Region>, budget: &Budget) -> Result<WellFounded> {
        let inside = region.map_or_else(|| game.clone(), |region| Arc::new(region.restrict(game)));
        let mut outcome = Err(Failure::NoRanking);
        for numeration in needed_numerations(rule_trees(game)).into_iter().chain([Numeration::binary()]) {
            outcome = with_arithmetic(&numeration, usize::MAX, budget, |arithmetic| {
                let mut whole = Translator::new(arithmetic, game, None)?;
                require_symmetry(game, &mut whole)?;
                if region.is_some() {
                    require_closed(game, &inside, &mut whole)?;
                }
                termination::rank(&inside, arithmetic, budget)
            });
            if !matches!(outcome, Err(Failure::Obstacle(Obstacle::Unsupported(_)))) {
                break;
            }
        }
        outcome.map(|ranking| WellFounded { whole: game.clone(), region: region.cloned(), game: inside, ranking })
    }

    /// The game, with the region made part of `where`.
    pub fn game(&self) -> &Arc<Game> {
        &self.game
    }

    /// The whole game, and the region.
    pub fn subject(&self) -> (&Arc<Game>, Option<&Region>) {
        (&self.whole, self.region.as_ref())
    }

    pub fn ranking(&self) -> &Ranking {
        &self.ranking
    }

    /// Proves that the candidate is the level above the proved levels `lower`, or with `None` the Grundy function.
    pub fn prove(
        &self,
        lower: Option<&[Arc<Relation>]>,
        candidate: &Candidate,
        arithmetic: &Arithmetic,
    ) -> Result<Automata> {
        if self.game.misere && self.game.splits() {
            return Err(Obstacle::Unsupported("misère play with moves that split").into());
        }
        let mut translator = Translator::new(arithmetic, &self.game, None)?;
        let (own, level) = (translator.candidate(candidate)?, lower.map(|lower| lower.len() as u64));
        if own.vars().len() != self.game.dimension() + usize::from(level.is_none()) {
            return Err(Failure::Wrong);
        }
        if let Candidate::Classes(_) = candidate {
            return classes::prove(own, translator, self.region.is_some());
        }
        let (vars, [value, given]) = (coordinates(&self.game), [translator.fresh(), translator.fresh()]);
        let valued = |value: Var| Formula::Apply(own.clone(), [&vars[..], &[value]].concat());
        let has_value = |test| Formula::exists(vec![given], Formula::all([valued(given), test]));
        let here = |set: &Arc<Relation>| Formula::Apply(set.clone(), vars.clone());
        let compiled = |formula: Formula| Result::Ok(Formula::of(&Arc::new(arithmetic.compile(&formula)?)));

        let (open, instances) = (compiled(translator.is_open()?)?, translator.instances()?);
        let target = level.map_or(Target::Value(&own, value), |level| Target::Level(&own, level));
        let (mut has_move, mut staying, mut owing) = (None, Formula::Const(false), Formula::Const(false));
        for obligation in obligations(level, self.game.misere) {
            if has_move.is_none() && obligation.truth(Fact::HasMove).is_some() {
                let moves = instances.iter().map(|instance| instance.reaches(translator.is_legal(instance)));
                has_move = Some(compiled(Formula::all([open.clone(), Formula::any(moves)]))?);
            }
            let literal = |&(fact, truth): &(Fact, bool)| {
                let formula = match fact {
                    Fact::Position => translator.is_position(),
                    Fact::Member => level.map_or_else(|| valued(value), |_| here(&own)),
                    Fact::Lower => Formula::any(lower.into_iter().flatten().map(here)),
                    Fact::Valued => has_value(Formula::Const(true)),
                    Fact::Above => has_value(Formula::less(Linear::var(value), Linear::var(given))),
                    Fact::NotOne => has_value(!Formula::equal(Linear::var(given), Linear::number(1))),
                    Fact::HasMove => has_move.clone()?,
                    Fact::Arrives => return None,
                };
                Some(if truth { formula } else { !formula })
            };
            let suspects = compiled(Formula::all(obligation.never.iter().filter_map(literal)))?;
            match obligation.truth(Fact::Arrives) {
                Some(true) => staying = suspects,
                Some(false) => owing = suspects,
                None => refuse(arithmetic, [suspects])?,
            }
        }
        // Antichains explore only the tuples that are still in question.
        let is_narrowed = arithmetic.numeration.radix().is_none() && level.is_some();
        if is_narrowed
            && let Some(sorted) =
                first_of_orbits(&self.game, [&here(&own), &open, &owing, &translator.is_position()], arithmetic)?
        {
            staying = compiled(Formula::all([staying, sorted.clone()]))?;
            owing = compiled(Formula::all([owing, sorted]))?;
        }
        // `Arrives` is a disjunction over the rules, whose automaton can be far larger than those of its parts.
        for instance in &instances {
            let wanted =
                if is_narrowed { Formula::any([staying.clone(), owing.clone()]) } else { Formula::Const(true) };
            let reaches =
                compiled(Formula::all([compiled(wanted)?, instance.reaches(translator.lands(instance, target)?)]))?;
            let arrives = compiled(Formula::all([open.clone(), reaches]))?;
            refuse(arithmetic, [staying.clone(), arrives.clone()])?;
            owing = compiled(Formula::all([owing, !arrives]))?;
        }
        refuse(arithmetic, [owing])?;
        let automata = Automata {
            numeration: arithmetic.numeration.clone(),
            positions: translator.positions,
            is_partial: self.region.is_some(),
            levels: lower.map_or(Vec::new(), |lower| [lower, std::slice::from_ref(&own)].concat()),
            grundy: lower.is_none().then_some(own),
            won: None,
            classes: None,
        };
        Ok(automata.with_levels(0, arithmetic)?)
    }
}

/// That the coordinates of each symmetric group ascend, if the sets are as symmetric as the rules. An obligation that fails
/// then fails at such a tuple.
fn first_of_orbits(game: &Game, sets: [&Formula; 4], arithmetic: &Arithmetic) -> Result<Option<Formula>> {
    let (vars, swaps) = (coordinates(game), game.swaps());
    for (set, &(i, j)) in sets.iter().flat_map(|set| swaps.iter().map(move |swap| (*set, swap))) {
        let other =
            |var: Var| [(i, j), (j, i)].iter().find(|pair| vars[pair.0] == var).map_or(var, |pair| vars[pair.1]);
        if arithmetic.satisfiable(&Formula::all([set.clone(), !set.map(&mut Linear::clone, &other)]))? {
            return Ok(None);
        }
    }
    let ascends = |&(i, j): &(usize, usize)| Formula::at_most(Linear::var(vars[i]), Linear::var(vars[j]));
    Ok((!swaps.is_empty()).then(|| Formula::all(swaps.iter().map(ascends))))
}

/// A game that contradicts its own declaration of `symmetric` is bad input.
fn require_symmetry(game: &Game, translator: &mut Translator) -> Result<()> {
    let vars = coordinates(game);
    if game.symmetric.is_empty() {
        return Ok(());
    }
    let open = translator.is_open()?;
    for (clause, set) in [("where", translator.positions.clone()), ("end if", translator.relation(&open, &vars)?)] {
        for swap in game.swaps() {
            let differs = Formula::all([
                Formula::Apply(set.clone(), vars.clone()),
                !Formula::Apply(set.clone(), swapped(&vars, swap)),
            ]);
            if let Some(tuple) = example(&differs, &vars, translator.arithmetic)? {
                return Err(Failure::Fault(game.asymmetry(clause, &tuple, swap)));
            }
        }
    }
    Ok(())
}

/// No move of the whole game leaves the region.
fn require_closed(game: &Game, inside: &Game, whole: &mut Translator) -> Result<()> {
    let region = Translator::new(whole.arithmetic, inside, None)?.positions;
    let from = Formula::all([whole.is_open()?, Formula::Apply(region.clone(), coordinates(game))]);
    for instance in whole.instances()? {
        let outside = Formula::any(instance.parts.iter().map(|part| !Formula::Apply(region.clone(), part.clone())));
        refuse(whole.arithmetic, [from.clone(), instance.condition.clone(), whole.is_legal(&instance), outside])?;
    }
    Ok(())
}
