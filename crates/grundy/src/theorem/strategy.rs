//! Winning moves at any size: one automaton for each rule, through which the position's digits are run.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use grundy_automata::{Arithmetic, Formula, Linear, Numeration, Relation, Var};
use grundy_rules::{Budget, Game, Int, Move, Result};
use num_bigint::{BigInt, BigUint};

use super::evidence::keep_largest;
use crate::logic::{self, Automata, Instance, Target, Translator, coordinates, limited, naturals, section};

/// The strategies that aim at a P-position and at a Grundy value, each built when it is first needed.
#[derive(Clone, Debug, Default)]
pub struct Strategies([OnceLock<Arc<Strategy>>; 2]);

#[derive(Debug)]
pub struct Strategy {
    numeration: Numeration,
    /// The tracks of the position, and then of the Grundy value aimed at, unless the aim is a P-position.
    given: Vec<Var>,
    families: Vec<Family>,
}

/// The moves of one instance of a rule.
#[derive(Debug)]
struct Family {
    naming: Naming,
    /// Over the position, the targets, `total` and the aim: the moves that reach the aim.
    wins: Relation,
    /// The track of the targets' sum.
    total: Option<Var>,
}

/// Finds the values of a rule's variables, given where the move goes.
#[derive(Debug)]
pub struct Naming {
    instance: Instance,
    /// Over the position, the targets and `variables`.
    made_with: Relation,
    /// The tracks that the values of the rule's variables depend on.
    variables: Vec<Var>,
}

impl Strategies {
    pub fn of(
        &self,
        game: &Game,
        aim: Option<&Int>,
        automata: impl FnOnce() -> Result<Automata>,
        budget: &Budget,
    ) -> Result<&Strategy> {
        let kept = &self.0[usize::from(aim.is_some())];
        if let Some(strategy) = kept.get() {
            return Ok(strategy);
        }
        let automata @ Automata { numeration, grundy, .. } = &automata()?;
        let strategy = limited(numeration, budget, |arithmetic| {
            let mut translator = Translator::new(arithmetic, game, None)?;
            let aim = aim.map(|_| translator.fresh());
            let target = match (aim, grundy) {
                (Some(aim), Some(function)) => Target::Value(function, aim),
                (Some(_), None) => return Err(logic::Obstacle::Unsupported("a sum, with no Grundy function")),
                (None, _) => Target::cold(automata),
            };
            let given: Vec<Var> = coordinates(game).into_iter().chain(aim).collect();
            let instances = translator.instances()?.into_iter();
            let families = instances.map(|instance| Family::new(instance, &given, target, &mut translator));
            Ok(Strategy { numeration: numeration.clone(), families: families.collect::<logic::Result<_>>()?, given })
        })?;
        Ok(kept.get_or_init(|| Arc::new(strategy)))
    }
}

impl Strategy {
    /// The `most` moves that reach the aim and leave the largest total.
    pub fn moves(
        &self,
        game: &Game,
        position: &[Int],
        aim: Option<&Int>,
        most: usize,
        budget: &Budget,
    ) -> Result<Vec<Move>> {
        let values = naturals(&[position, aim.cloned().as_slice()].concat());
        let (known, mut moves): (Vec<_>, _) = (self.given.iter().copied().zip(values).collect(), Vec::new());
        for family in &self.families {
            moves.extend(limited(&self.numeration, budget, |arithmetic| Ok(family.moves(&known, most, arithmetic)?))?);
        }
        keep_largest(game, &mut moves, most, budget);
        Ok(moves)
    }
}

fn increasing(groups: &[&[Var]]) -> Vec<Var> {
    let mut vars = groups.concat();
    vars.sort_unstable();
    vars.dedup();
    vars
}

impl Family {
    fn new(instance: Instance, given: &[Var], target: Target, translator: &mut Translator) -> logic::Result<Family> {
        let lands = translator.lands(&instance, target)?;
        let total =
            if instance.targets.len() > 1 { Some(translator.fresh()) } else { instance.targets.first().copied() };
        let sum: Linear = instance.targets.iter().map(|&var| Linear::var(var)).sum();
        let summed = total.map_or(Formula::Const(true), |total| Formula::equal(Linear::var(total), sum));
        let (game, arithmetic) = (translator.game, translator.arithmetic);
        let wins = Formula::all([translator.is_open()?, instance.relates(), lands]);
        let wins = Formula::all([Formula::of(&Arc::new(arithmetic.compile(&wins)?)), summed]);
        let wins = arithmetic.compile_over(&wins, &increasing(&[given, &instance.targets, total.as_slice()]))?;
        Ok(Family { naming: Naming::new(game, instance, arithmetic)?, wins, total })
    }

    fn moves(
        &self,
        known: &[(Var, BigUint)],
        most: usize,
        arithmetic: &Arithmetic,
    ) -> grundy_automata::Result<Vec<Move>> {
        let free: Vec<Var> =
            self.naming.instance.targets.iter().copied().filter(|&var| Some(var) != self.total).collect();
        let (mut moves, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        let mut with_total = |mut known: Vec<(Var, BigUint)>| {
            let given = known.len();
            section(&self.wins, &known, arithmetic).tuples(&free, &mut |targets| {
                known.truncate(given);
                known.extend(free.iter().copied().zip(targets));
                if let Some(found) = self.naming.name(&known, arithmetic)? {
                    let mut parts = found.parts.clone();
                    parts.sort();
                    moves.extend(seen.insert(parts).then_some(found));
                }
                Ok(if moves.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            })
        };
        let _stopped = match self.total {
            Some(total) => section(&self.wins, known, arithmetic)
                .values(total, true, &mut |sum| with_total([known, &[(total, sum)]].concat()))?,
            None => with_total(known.to_vec())?,
        };
        Ok(moves)
    }
}

impl Naming {
    pub fn new(game: &Game, instance: Instance, arithmetic: &Arithmetic) -> logic::Result<Naming> {
        let extra: Vec<Var> = instance.with.iter().flat_map(|case| case.hidden.clone()).collect();
        let variables = increasing(&[&instance.hidden, &extra]);
        let made_with =
            Formula::all(instance.with.iter().flat_map(|case| case.given.clone()).chain([instance.condition.clone()]));
        let all = increasing(&[&coordinates(game), &instance.targets, &variables]);
        Ok(Naming { made_with: arithmetic.compile_over(&made_with, &all)?, instance, variables })
    }

    /// How many parts the rule leaves.
    pub fn parts(&self) -> usize {
        self.instance.parts.len()
    }

    /// In a one-heap game, the rule's move from `heap` to these parts, if it has one.
    pub fn leaving(&self, heap: &Int, parts: &[Int], arithmetic: &Arithmetic) -> grundy_automata::Result<Option<Move>> {
        let vars = [0].into_iter().chain(self.instance.parts.iter().map(|part| part[0]));
        let known: Vec<_> = vars.zip(naturals(&[std::slice::from_ref(heap), parts].concat())).collect();
        self.name(&known, arithmetic)
    }

    /// The move with these values of the position and the targets, if there is one.
    fn name(&self, known: &[(Var, BigUint)], arithmetic: &Arithmetic) -> grundy_automata::Result<Option<Move>> {
        let values = section(&self.made_with, known, arithmetic).least(&self.variables)?;
        Ok(values.map(|values| {
            self.describe(&[known, &self.variables.iter().copied().zip(values).collect::<Vec<_>>()].concat())
        }))
    }

    fn describe(&self, known: &[(Var, BigUint)]) -> Move {
        let value = |var: Var| {
            known.iter().find(|(own, _)| *own == var).map(|(_, value)| BigInt::from(value.clone())).unwrap_or_default()
        };
        let evaluate = |form: &Linear| {
            Int::from(form.terms().iter().map(|(var, c)| value(*var) * c).sum::<BigInt>() + form.constant())
        };
        Move {
            rule: self.instance.rule,
            with: self.instance.with.iter().map(|case| evaluate(&case.value)).collect(),
            parts: self.instance.parts.iter().map(|part| part.iter().map(|&var| value(var).into()).collect()).collect(),
        }
    }
}
