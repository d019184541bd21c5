//! The obligations of a theorem about Grundy values, derived from the rules.
//!
//! Play must end. Then, by induction along it, a set is the level above the known ones if it avoids them, no move stays
//! in it, and every other position outside them has a move into it; and a relation is the Grundy function if it gives
//! every position a value, no move keeps a value, and every smaller value is reached.

use std::rc::Rc;

use grundy_rules::eval::Evaluator;
use grundy_rules::ir::{Binary, Compare, Cond, Outcome, Term};
use grundy_rules::{Budget, Game, Int, Result};

use crate::decide::Decider;
use crate::dfa::{Dfa, Track};
use crate::formula::{Formula, Linear};
use crate::numeration::Numeration;
use crate::play::Play;
use crate::read::{Automaton, TheoremText};
use crate::reject::ensure;
use crate::translator::{Knowledge, Mode, SPACING, VALUE, coordinates, said_of};

/// A theorem whose obligations have been met.
pub struct Theorem {
    pub numeration: Numeration,
    pub knowledge: Knowledge,
    region: Cond,
    levels: Vec<Rc<Dfa>>,
    function: Option<Rc<Dfa>>,
    /// With draws, the lost positions and the won ones, on the tracks of the coordinates.
    sets: Option<[Rc<Dfa>; 2]>,
}

impl Theorem {
    pub fn check(game: &Game, text: &TheoremText, budget: &Budget) -> Result<Theorem> {
        ensure(!game.misere || !game.splits(), "under misère play, Grundy values do not decide a sum")?;
        ensure(game.offers_grundy() || text.levels.len() == 1, "the game has no Grundy values")?;
        let region = text.region.map_or(Ok(Cond::Const(true)), |region| game.parse_condition("region", region))?;
        Play::new(&Decider::new(&text.ranking_numeration, budget)?, game, &region)?.ends(&text.ranking)?;

        let decider = Decider::new(&text.numeration, budget)?;
        let mut play = Play::new(&decider, game, &region)?;
        let mut knowledge = Knowledge {
            region: text.region.map(|_| play.covered.clone()),
            levels: Vec::new(),
            won: None,
            function: None,
        };
        let (mut levels, mut function) = (Vec::new(), None);
        for level in &text.levels {
            let (dfa, set) = play.read(level, coordinates(game))?;
            match &text.classes {
                Some(classes) => {
                    let (_, graph) = play.read(classes, [coordinates(game), vec![VALUE]].concat())?;
                    play.is_lowest_class(&set, &graph)?;
                }
                None => play.is_level(&set, &knowledge.levels)?,
            }
            knowledge.levels.push(set);
            levels.push(dfa);
        }
        if let Some(automaton) = &text.function {
            let (dfa, graph) = play.read(automaton, [coordinates(game), vec![VALUE]].concat())?;
            play.is_function(&graph)?;
            (knowledge, function) =
                (Knowledge { region: knowledge.region, ..Knowledge::of(graph, &decider)? }, Some(dfa));
        }
        Ok(Theorem { numeration: text.numeration.clone(), knowledge, region, levels, function, sets: None })
    }

    pub fn of_sets(numeration: Numeration, knowledge: Knowledge, sets: [Rc<Dfa>; 2]) -> Theorem {
        Theorem {
            numeration,
            knowledge,
            region: Cond::Const(true),
            levels: Vec::new(),
            function: None,
            sets: Some(sets),
        }
    }

    /// If the game has draws: who wins a position, or `None` for a draw.
    pub fn outcome(&self, position: &[Int]) -> Option<Option<Outcome>> {
        let sets = self.sets.as_ref()?;
        let words: Vec<Vec<u8>> = position.iter().map(|number| self.numeration.digits_of(number)).collect();
        let has = |set: &Dfa| {
            let digit = |track: Track, place| words[(track / SPACING) as usize].iter().rev().nth(place).copied();
            let step = |state, place| set.next(state, |track| digit(track, place).unwrap_or(0));
            let places = (0..words.iter().map(Vec::len).fold(1, usize::max)).rev();
            { places }.try_fold(set.start, step).is_some_and(|state| set.accepts(state))
        };
        Some(sets.iter().zip([Outcome::P, Outcome::N]).find(|(set, _)| has(set)).map(|(_, outcome)| outcome))
    }

    /// Of a position in the region: its value and `true`, or else a number that its value is not below and `false`.
    pub fn value(&self, position: &[Int], budget: &Budget) -> Result<Option<(Int, bool)>> {
        if self.sets.is_some() || !Evaluator::new(position, budget).holds(&self.region)? {
            return Ok(None);
        }
        budget.fits(position.iter().map(|number| u128::from(number.bits()).pow(2) / 8).sum())?;
        let words: Vec<Vec<u8>> = position.iter().map(|number| self.numeration.digits_of(number)).collect();
        let digit = |track: Track, place: usize| {
            words.get(track as usize).map(|word| word.len().checked_sub(place + 1).map_or(0, |index| word[index]))
        };
        let mut length = words.iter().map(Vec::len).fold(1, usize::max);
        let Some(function) = &self.function else {
            let has = |level: &Rc<Dfa>| {
                let step = |state, place| level.next(state, |track| digit(track, place).unwrap_or(0));
                (0..length).rev().try_fold(level.start, step).is_some_and(|state| level.accepts(state))
            };
            return Ok(Some(
                self.levels.iter().position(has).map_or((self.levels.len().into(), false), |v| (v.into(), true)),
            ));
        };
        // The function is total, so some length has room for the value.
        let digits = self.numeration.greedy(budget)?.1;
        loop {
            let mut runs = std::collections::BTreeMap::from([(function.start, Vec::new())]);
            for place in (0..length).rev() {
                budget.spend(1000)?;
                for (state, word) in std::mem::take(&mut runs) {
                    for own in 0..digits {
                        let next = function.next(state, |track| digit(track, place).unwrap_or(own));
                        runs.extend(next.map(|next| (next, [&word[..], &[own]].concat())));
                    }
                }
            }
            if let Some((_, word)) = runs.iter().find(|(state, _)| function.accepts(**state)) {
                return Ok(Some((self.numeration.value_of(word), true)));
            }
            length *= 2;
        }
    }
}

impl Knowledge {
    /// From the Grundy function of all positions.
    pub fn of(function: Formula, decider: &Decider) -> Result<Knowledge> {
        let cold = decider.exists(&[VALUE], [function.clone(), is(VALUE, 0)])?;
        Ok(Knowledge { region: None, levels: vec![cold], won: None, function: Some(function) })
    }
}

fn is(track: Track, value: usize) -> Formula {
    Formula::equal(&Linear::track(track), &Linear::number(value))
}

impl Play<'_> {
    /// Each part that a move leaves is in the region, and ranks lower. So play ends, by the multiset order.
    fn ends(&mut self, ranking: &[&str]) -> Result<()> {
        // Slots that no term of the language has.
        let later = |slot: usize| usize::MAX - slot;
        let (dimension, mut lowers) = (self.game.dimension(), Cond::Const(false));
        for text in ranking.iter().rev() {
            let before = Term::binary(Binary::Max, self.game.parse_term("ranking", text)?, Term::number(0));
            let after = before.substitute(&|slot| (slot < dimension).then(|| Term::Var(later(slot))));
            let compare = |op| Cond::compare(op, after.clone(), before.clone());
            lowers = Cond::any([compare(Compare::Lt), Cond::all([compare(Compare::Le), lowers])]);
        }
        let next: Vec<Track> = coordinates(self.game).iter().map(|track| track + 1).collect();
        self.translator.env.extend(next.iter().enumerate().map(|(slot, &track)| (later(slot), Linear::track(track))));
        let arrived = said_of(&self.covered, &next, VALUE);
        let stays = !self.translator.assuming(&arrived, |translator| translator.cond(&lowers, Mode::Must))?;
        let outside = self.decider.settle(&Formula::all([self.translator.positions.clone(), !self.covered.clone()]))?;
        for moves in &self.moves {
            for part in &moves.parts {
                let moved = |track: Track| if track % SPACING == 1 { part[(track / SPACING) as usize] } else { track };
                let stays = stays.substitute(&|track| Linear::track(moved(track)));
                let leaves = said_of(&outside, part, VALUE);
                for (fault, complaint) in [(leaves, "leaves the region"), (stays, "does not lower the ranking")] {
                    // Most faults are impossible even among tuples that are no positions, which is quicker to see.
                    if self.regional
                        || self.decider.is_possible([self.translator.such_that(&moves.case, fault.clone())?])?
                    {
                        let faulty = self.reach(moves, Formula::all([fault, self.is_legal(moves)]))?;
                        self.never([faulty], &format!("a move of rule `{}` {complaint}", moves.rule.label))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The automaton, and its relation on these tracks.
    pub fn read(&self, automaton: &Automaton, tracks: Vec<Track>) -> Result<(Rc<Dfa>, Formula)> {
        let step = |&node: &usize, _, digit| Ok(automaton.trie.get(&(node, digit)).copied());
        let dfa = self.decider.machine(tracks.len(), 0, &step, |&state| automaton.accepting[state])?;
        let relation = Formula::In(dfa.clone(), tracks);
        self.never(
            [relation.clone(), !self.covered.clone()],
            "an automaton accepts a tuple that the theorem does not cover",
        )?;
        Ok((dfa, relation))
    }

    /// The tuples that an obligation need be shown of. The rules are closed under the declared swaps. If all the sets are
    /// too, those in ascending order will do, which outside a base saves much.
    fn sorted(&self, sets: [&Formula; 2]) -> Result<Formula> {
        let mut ascents = Vec::new();
        for (i, j) in self.game.swaps().into_iter().filter(|_| !self.decider.numeration.is_any_base()) {
            let mut mirror = coordinates(self.game);
            ascents.push(Formula::compare(&Linear::track(mirror[i]), Compare::Le, &Linear::track(mirror[j])));
            mirror.swap(i, j);
            for set in sets.into_iter().chain([&self.open, &self.covered]) {
                if self.decider.is_possible([set.clone(), !said_of(set, &mirror, VALUE)])? {
                    return Ok(Formula::Const(true));
                }
            }
        }
        Ok(Formula::all(ascents))
    }

    fn is_level(&self, set: &Formula, lower: &[Formula]) -> Result<()> {
        ensure(!self.game.splits(), "where moves split, only the whole Grundy function can be certified")?;
        let (value, misere) = (lower.len(), self.game.misere);
        let free = Formula::all(lower.iter().map(|level| !level.clone()).chain([self.covered.clone()]));
        self.never([set.clone(), !free.clone()], &format!("level {value} meets a lower one"))?;
        let mut owing = Formula::all([free, !set.clone()]);
        if misere && value == 0 {
            let has_move = self.has_move()?;
            self.never(
                [set.clone(), !has_move.clone()],
                "under misère play, a position without moves is not in level 0",
            )?;
            owing = Formula::all([owing, has_move]);
        }
        let sorted = self.sorted([set, &owing])?;
        let staying = Formula::all([set.clone(), sorted.clone()]);
        owing = Formula::all([owing, sorted]);
        for moves in &self.moves {
            // A move that leaves nothing leaves what a position without moves is worth.
            let lands = moves
                .parts
                .first()
                .map_or(Formula::Const(value == usize::from(misere)), |part| said_of(set, part, VALUE));
            // Only these tuples matter below, and `runs` need explore no others.
            let suits = matches!(set, Formula::In(dfa, _) if crate::runs::suits(self.decider.digits, dfa));
            let wanted = match self.decider.numeration.is_any_base() || moves.case.hidden.len() < 3 || !suits {
                true => Formula::Const(true),
                false => self.decider.settle(&Formula::any([staying.clone(), owing.clone()]))?,
            };
            let reaches = self.reach(moves, Formula::all([lands, wanted]))?;
            self.never(
                [staying.clone(), reaches.clone()],
                &format!("a move of rule `{}` stays in level {value}", moves.rule.label),
            )?;
            owing = self.decider.settle(&Formula::all([owing, !reaches]))?;
        }
        self.never([owing], &format!("a position outside the levels up to {value} has no move into level {value}"))
    }

    fn is_function(&mut self, graph: &Formula) -> Result<()> {
        let (own, here, misere) = (self.translator.fresh(), coordinates(self.game), self.game.misere);
        self.never(
            [self.covered.clone(), !self.decider.exists(&[VALUE], [graph.clone()])?],
            "a position has no value",
        )?;
        let ordinary = if misere { self.has_move()? } else { Formula::Const(true) };
        self.never(
            [graph.clone(), !ordinary.clone(), !is(VALUE, 1)],
            "under misère play, a position without moves has value 1",
        )?;
        let below = Formula::compare(&Linear::track(VALUE), Compare::Lt, &Linear::track(own));
        let mut owing = self.decider.exists(&[own], [said_of(graph, &here, own), below, ordinary])?;
        for index in 0..self.moves.len() {
            let lands = match self.moves[index].parts.clone().split_first() {
                Some((first, others)) => self.nim_sum(graph, first, others)?,
                None => is(VALUE, misere.into()),
            };
            let (reaches, label) = (self.reach(&self.moves[index], lands)?, &self.moves[index].rule.label);
            self.never([graph.clone(), reaches.clone()], &format!("a move of rule `{label}` keeps the value"))?;
            owing = self.decider.settle(&Formula::all([owing, !reaches]))?;
        }
        self.never([owing], "a position has no move to some smaller value")
    }

    /// [`VALUE`] is the nim-sum of the parts' values.
    fn nim_sum(&mut self, graph: &Formula, first: &[Track], others: &[Vec<Track>]) -> Result<Formula> {
        let mut sum = said_of(graph, first, VALUE);
        for part in others {
            let step = |&odd: &bool, track, digit| Ok(Some(odd != (digit == 1)).filter(|&odd| track < 2 || !odd));
            let (left, right) = (self.translator.fresh(), self.translator.fresh());
            let xor = if self.decider.numeration.is_base(&2.into()) {
                Formula::In(self.decider.machine(3, false, &step, |_| true)?, vec![VALUE, left, right])
            } else {
                // Numbers below 16 are closed under the nim-sum, so a table of them is enough.
                let is_large = Formula::compare(&Linear::track(VALUE), Compare::Ge, &Linear::number(16));
                self.never([graph.clone(), is_large], "moves that split need base 2, or values below 16")?;
                let entry =
                    |pair: usize| [is(left, pair / 16), is(right, pair % 16), is(VALUE, (pair / 16) ^ (pair % 16))];
                self.decider.settle(&Formula::any((0..256).map(entry).map(Formula::all)))?
            };
            let earlier = sum.substitute(&|track| Linear::track(if track == VALUE { left } else { track }));
            sum = self.decider.exists(&[left, right], [earlier, said_of(graph, part, right), xor])?;
        }
        Ok(sum)
    }
}
