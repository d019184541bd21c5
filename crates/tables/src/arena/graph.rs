//! A finite part of play, listed breadth first.

use grundy_rules::{Budget, Ending, Game, Int, Position, Result};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::standing::Standing;
use crate::Lister;

/// How far one round looks.
pub struct Reach {
    /// The largest number of a position.
    bound: Int,
    /// The values that are tried at each end of a loop.
    pub window: u64,
    /// The moves that are listed beyond those of the roots.
    moves: u64,
}

impl Reach {
    /// The moves have grown past any memory by then, so if few are listed, play runs off on a thin path.
    pub const ROUNDS: u32 = 24;

    pub fn new(roots: &[Position], round: u32) -> Reach {
        let largest = roots.iter().flatten().max().cloned().unwrap_or_default();
        let bound = &(largest + Int::from(16)) * &Int::from(1u64 << round.min(60));
        let moves = 4u64.saturating_pow(round).saturating_mul(1024);
        let window = bound.to_u64().unwrap_or(u64::MAX).min(moves.max(roots.len() as u64));
        Reach { bound, window, moves }
    }
}

pub fn node_bytes(position: &Position) -> u128 {
    120 + position.iter().map(|number| 16 + u128::from(number.bits() / 8)).sum::<u128>()
}

pub struct Graph {
    /// Those of the nodes from [`Graph::ROOTS`] on, starting with the roots.
    pub positions: IndexSet<Position, FxBuildHasher>,
    /// For each node, what is known of it without its options.
    pub given: Vec<Option<Standing>>,
    /// The options of node `i` are `options[starts[i]..starts[i + 1]]`.
    pub starts: Vec<u32>,
    pub options: Vec<u32>,
    /// How many moves were looked at. A position costs as much as some more.
    pub listed: u64,
    /// Whether every move of each root was.
    pub has_whole_roots: bool,
}

impl Graph {
    /// Stands for all positions that are not listed.
    pub const BEYOND: usize = 0;
    const EMPTY_SUM: usize = 1;
    pub const ROOTS: usize = 2;

    pub fn list(
        game: &Game,
        lister: &mut Lister,
        (roots, reach): (&[Position], &Reach),
        settled: &dyn Fn(&[Int]) -> Option<Standing>,
        budget: &Budget,
    ) -> Result<Graph> {
        let over = |ending: Ending| Standing { ending, length: 0, least: 0 };
        let mut graph = Graph {
            positions: roots.iter().cloned().collect(),
            given: vec![None, Some(over(game.stuck()))],
            starts: vec![0; 3],
            options: Vec::new(),
            listed: 0,
            has_whole_roots: true,
        };
        let (mut own, mut allowed) = (Vec::new(), u64::MAX);
        while let Some(position) = graph.positions.get_index(graph.given.len() - Graph::ROOTS).cloned() {
            let is_root = graph.given.len() - Graph::ROOTS < roots.len();
            allowed = if is_root { u64::MAX } else { allowed.min(graph.listed.saturating_add(reach.moves)) };
            let mut given = settled(&position)
                .map_or_else(|| Ok(game.goal(&position, budget)?.map(over)), |own| Result::<_>::Ok(Some(own)))?;
            if given.is_none() {
                let is_whole =
                    graph.listed < allowed && graph.add_options(game, lister, (&position, reach), &mut own)?;
                graph.has_whole_roots &= is_whole || !is_root;
                own.extend((!is_whole).then_some(Graph::BEYOND as u32));
                given = own.is_empty().then(|| over(game.stuck()));
            }
            budget.spend(300 + 60 * own.len() as u64)?;
            own.sort_unstable();
            own.dedup();
            graph.options.append(&mut own);
            graph.given.push(given);
            graph.starts.push(graph.options.len() as u32);
            // Past 2^31 moves, the numbers of the nodes would not fit.
            let edges = if graph.options.len() >> 31 == 0 { 12 * graph.options.len() as u128 } else { u128::MAX / 2 };
            budget.fits(edges + graph.positions.len() as u128 * node_bytes(&position))?;
        }
        Ok(graph)
    }

    /// Returns whether they are all.
    fn add_options(
        &mut self,
        game: &Game,
        lister: &mut Lister,
        (position, reach): (&Position, &Reach),
        options: &mut Vec<u32>,
    ) -> Result<bool> {
        let (mut count, most) = (0, reach.moves.max(reach.window).saturating_mul(64));
        let longest = lister.each(position, reach.window, &mut |found| {
            let node = match found.numbers {
                [] if game.list.is_none() => Graph::EMPTY_SUM,
                numbers if numbers.iter().any(|number| *number > reach.bound) => Graph::BEYOND,
                numbers if let Some(index) = self.positions.get_index_of(numbers) => index + Graph::ROOTS,
                numbers => self.positions.insert_full(numbers.to_vec()).0 + Graph::ROOTS,
            };
            options.extend((options.last() != Some(&(node as u32))).then_some(node as u32));
            count += 1;
            Ok(count < most)
        })?;
        self.listed += count + 15;
        Ok(count < most && longest <= reach.window.saturating_mul(2))
    }

    pub fn options_of(&self, node: usize) -> &[u32] {
        &self.options[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    /// Positions of which each has a move to the next, and the last to the first.
    pub fn cycle(&self) -> Option<Vec<Position>> {
        let (mut is_open, mut is_seen) = (vec![false; self.given.len()], vec![false; self.given.len()]);
        let mut path = Vec::<(usize, usize)>::new();
        for root in Graph::ROOTS..self.given.len() {
            path.extend((!is_seen[root]).then_some((root, 0)));
            while let Some((node, next)) = path.pop() {
                (is_seen[node], is_open[node]) = (true, next < self.options_of(node).len());
                let Some(option) = self.options_of(node).get(next).map(|&option| option as usize) else { continue };
                path.push((node, next + 1));
                if is_open[option] {
                    let cycle = path.iter().skip_while(|(own, _)| *own != option);
                    return Some(cycle.map(|(own, _)| self.positions[own - Graph::ROOTS].clone()).collect());
                }
                path.extend((!is_seen[option]).then_some((option, 0)));
            }
        }
        None
    }
}
