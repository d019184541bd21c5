//! Positions to learn from, and what else a game tells of its formulas.

use grundy_rules::ast::Expr;
use grundy_rules::ir::Node;
use grundy_rules::raise::Names;
use grundy_rules::{Budget, Game, Int};
use grundy_synthesis::{Digits, Grammar};

use crate::guess::{Examples, View};
use crate::table::{Sample, first_params};
use crate::theorem::Theorem;

/// The games of a family that examples are drawn from.
const MEMBERS: usize = 12;

/// Positions with their labels, as in [`Examples`], by rising size.
#[derive(Clone)]
pub struct Labelled {
    pub rows: Vec<(Vec<i32>, i32)>,
    pub symmetric: bool,
}

pub fn integers(tuple: &[i32]) -> Vec<Int> {
    tuple.iter().map(|&value| value.into()).collect()
}

impl Labelled {
    /// About `size` of them, from a box whose side is `sides[n - 1]` if `n` coordinates are unbounded.
    pub fn draw(game: &Game, level: Option<u64>, sides: [u64; 5], size: usize, budget: &Budget) -> Option<Labelled> {
        let mut all = Labelled { rows: Vec::new(), symmetric: false };
        let mut add = |game: &Game, params: &[Int], size| {
            let free = grundy_tables::caps(game).iter().filter(|cap| cap.is_none_or(|cap| cap > 16)).count();
            let side = sides[free.clamp(1, 5) - 1] >> (free.saturating_sub(4) / 2).min(1);
            let sample = [side, side / 4, side / 16]
                .into_iter()
                .find_map(|side| Sample::take(game, level, side.max(2), &budget.share(0.35)).ok())?;
            let view = View::new(game, &sample, budget);
            let Examples { points, labels } = Examples::draw(&view, size, all.rows.len() as u64);
            for (point, label) in points.into_iter().zip(labels) {
                let whole = params.iter().map(Int::to_i64).chain(point.into_iter().map(Some));
                all.rows
                    .push((whole.map(|value| value?.try_into().ok()).collect::<Option<_>>()?, label.try_into().ok()?));
            }
            all.symmetric = view.symmetric && params.is_empty();
            Some(())
        };
        if game.family.is_none() {
            add(game, &[], size)?;
        }
        for params in first_params(game, MEMBERS, budget).ok()? {
            add(&game.member(&params).ok()?, &params, size / MEMBERS * 2)?;
        }
        all.sort();
        (!all.rows.is_empty()).then_some(all)
    }

    pub fn sort(&mut self) {
        self.rows
            .sort_by_cached_key(|(point, _)| (point.iter().map(|&value| i64::from(value)).sum::<i64>(), point.clone()));
        self.rows.dedup();
    }
}

/// What formulas about this theorem are made of.
pub fn grammar(theorem: &Theorem, known: Option<&Expr>, symmetric: bool) -> Grammar {
    let (game, numeration) = (theorem.game(), theorem.automata().map(|own| &own.numeration));
    let digits = match numeration.map(|own| (own.radix(), own.is_zeckendorf())) {
        Some((Some(base), _)) => Digits::Base(base as i32),
        Some((_, true)) => Digits::Fibonacci,
        _ => Digits::Other,
    };
    let names = Names::new(game);
    let seed = |node| if let Node::Term(term) = node { names.term(term) } else { None };
    let rules = game.trees().into_iter().flat_map(Node::walk).filter_map(seed).take(100);
    Grammar { digits, symmetric, seeds: known.cloned().into_iter().chain(rules).collect() }
}
