//! The rules as automata, which tell legal moves at any size, and with a theorem the winning ones.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_automata::{Formula, Numeration, Relation, Var};
use grundy_rules::{Budget, Error, Game, Int, Move, Position, Result};
use num_bigint::BigUint;

use crate::Proof;
use crate::game::require_game;
use crate::logic::{
    self, Instance, Obstacle, Target, Translator, coordinates, integer, limited, naturals, needed_numerations, section,
    with_arithmetic,
};
use crate::trees::rule_trees;

/// The moves of one instance of a rule.
#[derive(Clone, Debug)]
pub struct RuleAutomata {
    /// The index in the game's rules.
    pub rule: usize,
    /// The tracks of each part that a move leaves. A coordinate that it leaves alone keeps its track.
    pub parts: Vec<Vec<Var>>,
    /// Over the position and the parts.
    pub legal: Relation,
}

/// All that is needed to play perfectly at any size, by running digits through automata.
#[derive(Clone, Debug)]
pub struct Playbook {
    /// How numbers are written.
    pub numeration: Numeration,
    /// The tracks of the position that a move is made in.
    pub from: Vec<Var>,
    /// The track of the Grundy value that a move is to reach, if the theorem knows those; otherwise it is to reach a
    /// P-position.
    pub aim: Option<Var>,
    /// On tracks from 0: the positions, each followed by its Grundy value if there is an `aim`, and otherwise only
    /// the P-positions.
    pub answer: Arc<Relation>,
    /// Each rule, with the automaton of its moves that reach the aim.
    pub rules: Vec<(RuleAutomata, Relation)>,
}

fn explained<T>(built: logic::Result<T>, budget: &Budget) -> Result<T> {
    built.map_err(|obstacle| match obstacle {
        Obstacle::Stopped(_) => obstacle.limit(budget).into(),
        Obstacle::Unsupported(what) => Error::reach(format!(
            "the rules use {what}, so at this size a move can be checked only if it is given by rule"
        )),
    })
}

impl RuleAutomata {
    fn new(game: &Game, instance: &Instance, translator: &mut Translator) -> logic::Result<Self> {
        let mut vars = [coordinates(game), instance.targets.clone()].concat();
        vars.sort_unstable();
        let legal = Formula::all([translator.is_open()?, instance.relates(), translator.is_legal(instance)]);
        let legal = translator.arithmetic.compile_over(&legal, &vars)?;
        Ok(RuleAutomata { rule: instance.rule, parts: instance.parts.clone(), legal })
    }
}

impl Proof {
    /// The strategy that the theorem gives, if one was proved. It is for this project's own front ends, and may
    /// change in any release.
    #[doc(hidden)]
    pub fn playbook(&self, game: &crate::Game, budget: &Budget) -> Result<Option<Playbook>> {
        let (Some(theorem), game) = (&self.theorem, game.rules()) else { return Ok(None) };
        require_game("proof", theorem.game(), game)?;
        let Some(automata) = theorem.automata() else { return Ok(None) };
        let grundy = automata.grundy.as_ref().filter(|_| !game.misere);
        let answer = grundy.unwrap_or(&automata.levels[0]).clone();
        let built = with_arithmetic(&automata.numeration, usize::MAX, budget, |arithmetic| {
            let mut translator = Translator::new(arithmetic, game, None)?;
            let (aim, mut rules) = (grundy.map(|_| translator.fresh()), Vec::new());
            let target = aim.map_or(Target::cold(automata), |aim| Target::Value(&answer, aim));
            for instance in translator.instances()? {
                let lands = translator.lands(&instance, target)?;
                let own = RuleAutomata::new(game, &instance, &mut translator)?;
                let wins = Formula::all([Formula::of(&Arc::new(own.legal.clone())), lands]);
                let wins = arithmetic.compile_over(&wins, &[own.legal.vars(), aim.as_slice()].concat())?;
                rules.push((own, wins));
            }
            Ok((aim, rules))
        });
        let (aim, rules) = explained(built, budget)?;
        Ok(Some(Playbook { numeration: automata.numeration.clone(), from: coordinates(game), aim, answer, rules }))
    }
}

/// The legal moves of a game, without any theorem.
pub struct Legality {
    numeration: Numeration,
    from: Vec<Var>,
    rules: Vec<RuleAutomata>,
}

/// Of each rule, so many moves are listed.
const LISTED: usize = 4;

impl Legality {
    pub fn new(game: &Game, budget: &Budget) -> Result<Legality> {
        let numeration = needed_numerations(rule_trees(game)).into_iter().next().unwrap_or_else(Numeration::binary);
        let built = with_arithmetic(&numeration, usize::MAX, budget, |arithmetic| {
            let mut translator = Translator::new(arithmetic, game, None)?;
            translator.instances()?.iter().map(|instance| RuleAutomata::new(game, instance, &mut translator)).collect()
        });
        Ok(Legality { rules: explained(built, budget)?, from: coordinates(game), numeration })
    }

    /// A few moves of each rule, without the values of its variables. A pattern gives some coordinates of each part.
    pub fn moves(&self, from: &Position, pattern: Option<&[Vec<Option<Int>>]>, budget: &Budget) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        'rules: for own in self.rules.iter().filter(|own| pattern.is_none_or(|parts| parts.len() == own.parts.len())) {
            let mut known: Vec<(Var, BigUint)> = self.from.iter().copied().zip(naturals(from)).collect();
            for (&var, value) in own.parts.iter().flatten().zip(pattern.into_iter().flatten().flatten()) {
                let Some(value) = value else { continue };
                let Some(value) = value.to_big().to_biguint() else { continue 'rules };
                match known.iter().find(|(own, _)| *own == var) {
                    Some((_, kept)) if *kept != value => continue 'rules,
                    Some(_) => {}
                    None => known.push((var, value)),
                }
            }
            let is_free = |var: &Var| known.iter().all(|(own, _)| own != var);
            let (free, most) = (Vec::from_iter(own.legal.vars().iter().copied().filter(is_free)), moves.len() + LISTED);
            let mut list = |values: Vec<BigUint>| {
                let all: Vec<(Var, BigUint)> = known.iter().cloned().chain(free.iter().copied().zip(values)).collect();
                let value = |var: &Var| all.iter().find(|(own, _)| own == var).map(|(_, v)| integer(v.clone()));
                let parts = own.parts.iter().map(|part| part.iter().filter_map(value).collect()).collect();
                moves.push(Move { rule: own.rule, with: Vec::new(), parts });
                Ok(if moves.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            };
            let _enough = limited(&self.numeration, budget, |arithmetic| {
                Ok(section(&own.legal, &known, arithmetic).tuples(&free, &mut list)?)
            })?;
        }
        Ok(moves)
    }
}
