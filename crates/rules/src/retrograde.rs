//! The reference solver for games with draws: the least fixed points that define a win and a loss.
//!
//! Play may run off to infinity, so only a part of it is listed, and what lies beyond is bounded from both sides.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Budget, Ending, Game, Int, Position, Result};

/// Who wins, and in how many moves if the winner hurries and the loser stalls, where that is known.
pub type Verdict = (Ending, Option<u64>);

/// Solves positions of one game, remembering what it has found.
pub struct Retrograde<'a> {
    game: &'a Game,
    budget: Budget,
    memo: FxHashMap<Position, Verdict>,
}

/// A listed position. The first stands for all that are not listed, and the second for the empty sum.
#[derive(Default)]
struct Node {
    stop: Option<Ending>,
    options: usize,
    sources: Vec<usize>,
}

impl<'a> Retrograde<'a> {
    /// A solver that knows nothing yet.
    pub fn new(game: &'a Game, budget: &Budget) -> Self {
        Retrograde { game, budget: budget.clone(), memo: FxHashMap::default() }
    }

    /// Lists ever more of play, until it shows who wins, and with `exactly` in how many moves.
    pub fn solve(&mut self, position: &[Int], exactly: bool) -> Result<Verdict> {
        let (position, mut scale) = (self.game.canonical(position), 8u64);
        loop {
            match self.memo.get(&position) {
                Some(&known) if !exactly || known.0 == Ending::Draw || known.1.is_some() => return Ok(known),
                _ => scale = scale.saturating_mul(2),
            }
            let (positions, nodes) = self.list(&position, scale)?;
            let ([won, lost], [may_win, may_lose]) = (lengths(&nodes, false), lengths(&nodes, true));
            for (position, at) in positions.into_iter().zip(2..) {
                let verdict = match (won[at], lost[at]) {
                    (Some(_), _) => (Ending::Win, won[at].filter(|_| won[at] == may_win[at])),
                    (_, Some(_)) => (Ending::Lose, lost[at].filter(|_| lost[at] == may_lose[at])),
                    _ if may_win[at].or(may_lose[at]).is_none() => (Ending::Draw, None),
                    _ => continue,
                };
                let known = self.memo.entry(position).or_insert(verdict);
                known.1 = known.1.or(verdict.1);
            }
        }
    }

    /// The positions near the root, as far as the scale allows: in size, in number, and in the moves of each.
    fn list(&self, root: &Position, scale: u64) -> Result<(IndexSet<Position, FxBuildHasher>, Vec<Node>)> {
        let (game, budget, mut edges) = (self.game, &self.budget, 0u128);
        let bound = &(root.iter().sum::<Int>() + Int::from(8)) * &Int::from(scale / 8);
        let mut positions = IndexSet::from_iter([root.clone()]);
        let mut nodes = vec![Node::default(), Node { stop: Some(game.stuck()), ..Node::default() }, Node::default()];
        let mut at = 2;
        while let Some(position) = positions.get_index(at - 2).cloned() {
            let (mut stop, mut options) = (game.goal(&position, budget)?, Vec::new());
            let mut add = |found: crate::Move| {
                let is_cut = options.len() as u64 >= scale.saturating_mul(4);
                let is_full = positions.len() as u64 >= scale.saturating_mul(scale);
                options.push(match found.parts.into_iter().next() {
                    _ if is_cut => 0,
                    None => 1,
                    Some(part) if let Some(index) = positions.get_index_of(&part) => index + 2,
                    Some(part) if is_full || part.iter().sum::<Int>() > bound => 0,
                    Some(part) => positions.insert_full(part).0 + 2,
                });
                Ok(if is_cut { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            };
            if stop.is_none() {
                game.each_move(&position, budget, &mut add)?;
                stop = options.is_empty().then(|| game.stuck());
            }
            budget.spend(500 + 400 * options.len() as u64)?;
            options.sort_unstable();
            options.dedup();
            edges += options.len() as u128;
            budget.fits(16 * edges + (positions.len() + self.memo.len()) as u128 * (400 + 32 * root.len() as u128))?;
            nodes.resize_with(positions.len() + 2, Node::default);
            options.iter().for_each(|&option| nodes[option].sources.push(at));
            (nodes[at].stop, nodes[at].options) = (stop, options.len());
            at += 1;
        }
        Ok((positions, nodes))
    }
}

/// In how many moves each node is won, and in how many it is lost. A node is won if an option is lost, and lost if all are
/// won. If `hopeful`, what is not listed counts as both, so that the truth is included; otherwise as neither.
fn lengths(nodes: &[Node], hopeful: bool) -> [Vec<Option<u64>>; 2] {
    const WON: usize = 0;
    const LOST: usize = 1;
    let (mut lengths, mut queue) = ([vec![None; nodes.len()], vec![None; nodes.len()]], VecDeque::new());
    let mut open: Vec<usize> = nodes.iter().map(|node| node.options).collect();
    for (at, node) in nodes.iter().enumerate() {
        for (side, ending) in [(WON, Ending::Win), (LOST, Ending::Lose)] {
            if node.stop == Some(ending) || hopeful && at == 0 {
                lengths[side][at] = Some(0);
                queue.push_back((side, at, 0));
            }
        }
    }
    while let Some((side, at, length)) = queue.pop_front() {
        for &source in &nodes[at].sources {
            open[source] -= usize::from(side == WON);
            if (side == LOST || open[source] == 0) && lengths[1 - side][source].is_none() {
                lengths[1 - side][source] = Some(length + 1);
                queue.push_back((1 - side, source, length + 1));
            }
        }
    }
    lengths
}
