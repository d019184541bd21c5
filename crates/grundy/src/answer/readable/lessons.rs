//! The examples that a strategy is learnt from.

use std::ops::ControlFlow;

use grundy_rules::ast::Expr;
use grundy_rules::{Budget, Int, Position};
use grundy_synthesis::Wins;
use rustc_hash::FxHashMap;

use super::examples::{Labelled, integers};
use crate::guess::planes_through;
use crate::theorem::Theorem;
use crate::tuning;

/// Won positions, and their winning moves.
pub struct Lessons<'a> {
    theorem: &'a Theorem,
    pub tuples: Vec<Vec<i32>>,
    pub wins: Wins,
    values: FxHashMap<Position, Option<Int>>,
}

impl<'a> Lessons<'a> {
    /// The smallest of the won examples come first, and there are as many as there is work for.
    pub fn new(theorem: &'a Theorem, examples: &Labelled, budget: &Budget) -> Self {
        let wins = vec![Vec::new(); theorem.game().rules.len()];
        let mut lessons = Lessons { theorem, tuples: Vec::new(), wins, values: FxHashMap::default() };
        let _all = examples.rows.iter().filter(|row| row.1 == 0).try_for_each(|row| lessons.add(row.0.clone(), budget));
        lessons
    }

    /// Affine functions, rounded down, that give a winning value of some rule's variable from many of the positions.
    pub fn planes(&self, budget: &Budget) -> Vec<Expr> {
        let (game, mut planes) = (self.theorem.game(), Vec::new());
        for (rule, wins) in game.rules.iter().zip(&self.wins) {
            for variable in 0..rule.variables().count() {
                let own =
                    self.tuples.iter().zip(wins).filter_map(|(tuple, all)| Some((&tuple[..], all.first()?[variable])));
                planes.extend(planes_through(&game.coordinates, &Vec::from_iter(own), budget));
            }
        }
        planes
    }

    fn is_cold(&mut self, parts: &[Position], budget: &Budget) -> grundy_rules::Result<bool> {
        let mut sum = Some(Int::from(u64::from(parts.is_empty() && self.theorem.game().misere)));
        for part in parts {
            if !self.values.contains_key(part) {
                self.values.insert(part.clone(), self.theorem.value(part, budget)?);
            }
            sum = sum.zip(self.values[part].as_ref()).map(|(sum, value)| &sum ^ value);
        }
        Ok(sum == Some(Int::ZERO))
    }

    fn add(&mut self, tuple: Vec<i32>, budget: &Budget) -> Option<()> {
        let (game, position) = (self.theorem.game(), integers(&tuple));
        let mut own = vec![Vec::new(); game.rules.len()];
        let visit = &mut |found: grundy_rules::Move| {
            budget.spend(tuning::MOVE / 4)?;
            if self.is_cold(&found.parts, budget)? {
                own[found.rule].extend(
                    found.with.iter().map(|value| value.to_i64()?.try_into().ok()).collect::<Option<Vec<i32>>>(),
                );
            }
            Ok(ControlFlow::Continue(()))
        };
        game.each_move(&position, budget, visit).ok()?;
        self.wins.iter_mut().zip(own).for_each(|(all, own)| all.push(own));
        self.tuples.push(tuple);
        Some(())
    }

    /// Adds the position, and the won ones next to it, which likely need the same case.
    pub fn add_around(&mut self, tuple: &[i32], budget: &Budget) -> Option<()> {
        self.add(tuple.to_vec(), budget)?;
        for (axis, step) in (0..tuple.len()).flat_map(|axis| [-1, 1, 2].map(|step| (axis, step))) {
            let mut near = tuple.to_vec();
            near[axis] += step;
            let position = integers(&near);
            if self.theorem.game().is_position(&position, budget).ok()?
                && !self.tuples.contains(&near)
                && !self.is_cold(&[position], budget).ok()?
            {
                self.add(near, budget)?;
            }
        }
        Some(())
    }
}
