//! The two passes of retrograde analysis over a part of play.
//!
//! The first takes what lies beyond for a draw, so what it decides is true, with lengths that are not too short. The second
//! takes it for both won and lost at once, so it finds all that may be true, with lengths that are not too long.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use grundy_rules::{Budget, Ending, Result};

use super::graph::Graph;

/// In how many moves each node is won, and in how many it is lost.
pub struct Lengths {
    pub won: Vec<u32>,
    pub lost: Vec<u32>,
}

impl Lengths {
    pub const NEVER: u32 = u32::MAX;
}

/// What must be, and what may be.
pub fn bounds(graph: &Graph, budget: &Budget) -> Result<(Lengths, Lengths)> {
    let nodes = graph.given.len();
    budget.spend(20 * graph.options.len() as u64 + 200 * nodes as u64)?;
    let (mut ends, mut sources) = (vec![0u32; nodes + 1], vec![0u32; graph.options.len()]);
    graph.options.iter().for_each(|&option| ends[option as usize + 1] += 1);
    (0..nodes).for_each(|node| ends[node + 1] += ends[node]);
    let starts = ends.clone();
    for node in 0..nodes {
        for &option in graph.options_of(node) {
            sources[ends[option as usize] as usize] = node as u32;
            ends[option as usize] += 1;
        }
    }
    let sources = |node: usize| &sources[starts[node] as usize..ends[node] as usize];
    Ok((pass(graph, sources, false), pass(graph, sources, true)))
}

fn pass<'a>(graph: &Graph, sources: impl Fn(usize) -> &'a [u32], is_hopeful: bool) -> Lengths {
    let nodes = graph.given.len();
    let mut lengths = Lengths { won: vec![Lengths::NEVER; nodes], lost: vec![Lengths::NEVER; nodes] };
    let mut open: Vec<u32> = (0..nodes).map(|node| graph.options_of(node).len() as u32).collect();
    let given = graph.given.iter().enumerate().filter_map(|(node, given)| {
        let given = given.filter(|given| given.ending != Ending::Draw)?;
        Some((if is_hopeful { given.least } else { given.length }, given.ending == Ending::Win, node))
    });
    let beyond = [true, false].into_iter().filter(|_| is_hopeful).map(|is_won| (0, is_won, Graph::BEYOND));
    // Nodes are taken by rising length, so a win has its shortest option, and a loss its longest.
    let mut queue: BinaryHeap<_> = given.chain(beyond).map(Reverse).collect();
    while let Some(Reverse((length, is_won, node))) = queue.pop() {
        *if is_won { &mut lengths.won[node] } else { &mut lengths.lost[node] } = length;
        for source in sources(node).iter().map(|&source| source as usize) {
            open[source] -= u32::from(is_won);
            if is_won && open[source] == 0 || !is_won && lengths.won[source] == Lengths::NEVER {
                lengths.won[source] = if is_won { lengths.won[source] } else { length + 1 };
                queue.push(Reverse((length + 1, !is_won, source)));
            }
        }
    }
    lengths
}
