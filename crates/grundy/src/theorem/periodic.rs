//! Evidence by a periodicity theorem for take-and-break games.

use std::sync::{Arc, OnceLock};

use grundy_automata::Numeration;
use grundy_heaps::{Argument, Pattern, ProvedPeriod};
use grundy_rules::ast::Expr;
use grundy_rules::take_break::{Family, TakeBreak};
use grundy_rules::{Budget, Error, Game, Int, Move, Result};

use super::evidence::{ProofEvidence, keep_largest, spaced};
use super::statement::Theorem;
use super::strategy::{Naming, Strategies};
use crate::formula::{self, ClosedForm};
use crate::goal::Goal;
use crate::logic::{self, Automata, Translator, limited};
use crate::table::Heap;

#[derive(Clone, Debug)]
pub struct Periodic {
    game: Arc<Game>,
    rules: TakeBreak,
    proved: Arc<ProvedPeriod>,
    automata: Option<Automata>,
    strategies: Strategies,
    /// The largest value before the end of the first period.
    top: u32,
    namings: OnceLock<Arc<Vec<Naming>>>,
}

impl Periodic {
    /// The theorem of the game's own sequence, if that has proved its period.
    pub fn theorem(game: &Arc<Game>, heap: &Heap) -> Option<Theorem> {
        let (rules, proved) = (heap.sequence().rules().clone(), heap.proved()?.clone());
        let (top, strategies, namings) = (proved.values().iter().max()?, Strategies::default(), OnceLock::new());
        Some(Periodic { game: game.clone(), rules, proved, automata: None, strategies, top, namings }.stated())
    }

    fn stated(self) -> Theorem {
        Theorem::new(&self.game.clone(), None, Vec::new(), self)
    }

    /// With bounded takes, the heaps to leave come from the period alone, however long it is. The rules are then asked
    /// only how to name the move.
    fn bounded_moves(&self, heap: &Int, aim: &Int, most: usize, budget: &Budget) -> Result<Vec<Move>> {
        let Periodic { game, rules, proved, .. } = self;
        let size = heap.to_u64().unwrap_or(u64::MAX);
        let families = rules.families.iter().filter(|family| size >= family.from);
        let mut takes: Vec<(u64, &Family)> =
            families.flat_map(|family| family.takes(size).map(move |take| (take, family))).collect();
        takes.sort_unstable();
        let mut leaves: Vec<Vec<Int>> = Vec::new();
        for same in takes.chunk_by(|a, b| a.0 == b.0) {
            for (take, family) in same {
                leaves.extend(proved.splits(family, &(heap - &Int::from(*take)), aim, most, budget)?);
            }
            leaves.sort();
            leaves.dedup();
            if leaves.len() >= most {
                break;
            }
        }
        let mut moves = limited(&Numeration::binary(), budget, |arithmetic| {
            if self.namings.get().is_none() {
                let instances = Translator::new(arithmetic, game, None)?.instances()?.into_iter();
                let namings = instances.map(|instance| Naming::new(game, instance, arithmetic));
                let _made_meanwhile = self.namings.set(Arc::new(namings.collect::<logic::Result<_>>()?));
            }
            let mut moves = Vec::new();
            for naming in self.namings.get().into_iter().flat_map(|namings| namings.iter()) {
                for heaps in &leaves {
                    // The least arrangement that the rule has stands for all.
                    for parts in arrangements(heaps, naming.parts(), rules.least == 0) {
                        if let Some(found) = naming.leaving(heap, &parts, arithmetic)? {
                            moves.push(found);
                            break;
                        }
                    }
                }
            }
            Ok(moves)
        })?;
        keep_largest(game, &mut moves, most, budget);
        Ok(moves)
    }
}

impl ProofEvidence for Periodic {
    fn settles(&self, _: Goal) -> bool {
        true
    }

    fn value(&self, position: &[Int], _: &Budget) -> Result<Option<Int>> {
        Ok(Some(self.proved.grundy(&position[0])))
    }

    fn moves(&self, position: &[Int], aim: Option<&Int>, most: usize, budget: &Budget) -> Result<Vec<Move>> {
        // In a long sum most parts have no winning move, and this is the quickest way to see it.
        let Pattern { preperiod, period, saltus } = self.proved.pattern();
        let turns = (&position[0] - &(preperiod + 1).into()).div_mod(&period.into()).unwrap_or_default().0;
        if !self.game.splits() && aim > Some(&(turns.max(Int::ZERO) * saltus.into() + self.top.into())) {
            return Ok(Vec::new());
        }
        if self.rules.families.iter().all(|family| family.last.is_some()) {
            return self.bounded_moves(&position[0], aim.unwrap_or(&Int::ZERO), most, budget);
        }
        let automata = || {
            let goal = if aim.is_some() { Goal::Grundy } else { Goal::Outcomes };
            let theorem = limited(&Numeration::binary(), budget, |own| self.clone().stated().compiled(goal, own))?;
            theorem.automata().cloned().ok_or_else(|| Error::reach("the period has no automaton"))
        };
        self.strategies.of(&self.game, aim, automata, budget)?.moves(&self.game, position, aim, most, budget)
    }

    fn ranking(&self) -> Vec<Expr> {
        formula::coordinates(&self.game)
    }

    fn certificate(&self) -> String {
        let proved = &self.proved;
        let Pattern { preperiod, period, saltus } = proved.pattern();
        let argument = match proved.argument() {
            Argument::Repetition => "repetition".to_owned(),
            Argument::Growth => "growth".to_owned(),
            Argument::Covering { block, floor } => format!("covering {block} {floor}"),
        };
        let mut text = format!("period {preperiod} {period} {saltus}\nchecked {}\nby {argument}\n", proved.checked());
        let values = proved.values();
        let line = |first: usize| {
            format!("values {}\n", spaced((first..values.len().min(first + 32)).map(|heap| values.at(heap))))
        };
        text.extend((0..values.len()).step_by(32).map(line));
        text
    }

    /// Where moves split, winning moves need the function, so a short one comes with the levels.
    fn formulas(&self, goal: Goal) -> Vec<Arc<ClosedForm>> {
        let whole = goal == Goal::Grundy || self.game.splits() && self.proved.values().len() <= 1000;
        let name = Expr::name(&self.game.coordinates[0]);
        let form = |level| ClosedForm::new(&self.game, level, formula::of_period(&self.proved, level, &name)?);
        (0..=goal.level().unwrap_or(0)).map(Some).chain(whole.then_some(None)).filter_map(form).collect()
    }

    fn automata(&self) -> Option<&Automata> {
        self.automata.as_ref()
    }

    fn recast(&self, automata: Automata) -> Option<Arc<dyn ProofEvidence>> {
        Some(Arc::new(Periodic { automata: Some(automata), ..self.clone() }))
    }

    fn period(&self) -> Option<Pattern> {
        Some(self.proved.pattern())
    }
}

/// The ways to write the heaps as so many parts, in any order, filling up with empty heaps if those are positions.
fn arrangements(heaps: &[Int], parts: usize, empty: bool) -> Vec<Vec<Int>> {
    if heaps.len() > parts || heaps.len() < parts && !empty {
        return Vec::new();
    }
    let mut all = vec![Vec::new()];
    for heap in heaps.iter().chain(std::iter::repeat(&Int::ZERO)).take(parts) {
        let with = |old: &Vec<Int>, at: usize| [&old[..at], std::slice::from_ref(heap), &old[at..]].concat();
        all = all.iter().flat_map(|old| (0..=old.len()).map(move |at| with(old, at))).collect();
    }
    all.sort();
    all.dedup();
    all
}
