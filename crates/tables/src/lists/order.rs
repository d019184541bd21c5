//! The positions of a game with a list, each once.

use std::ops::ControlFlow;

use grundy_rules::{Budget, Game, Int, Result};

/// Receives a flat position, and says whether to go on.
pub type Visit<'a> = &'a mut dyn FnMut(&[Int]) -> Result<ControlFlow<()>>;

/// The work of trying one number of a tuple.
const NUMBER: u64 = 20;

/// From this place on, the numbers of a tuple rise.
fn rising_from(game: &Game) -> usize {
    if game.list.as_ref().is_some_and(|list| list.symmetric) { game.dimension() } else { usize::MAX }
}

fn offer(game: &Game, tuple: &[u64], budget: &Budget, visit: Visit) -> Result<ControlFlow<()>> {
    let tuple: Vec<Int> = tuple.iter().map(|&number| number.into()).collect();
    budget.spend(NUMBER * (5 + tuple.len() as u64))?;
    if game.is_position(&tuple, budget)? { visit(&tuple) } else { Ok(ControlFlow::Continue(())) }
}

/// Visits the positions with as many numbers as `last`, each at most its own, in lexicographic order. The heaps of a
/// multiset rise, from any that are empty; they must have one bound.
pub fn each_in_box(game: &Game, last: &[u64], budget: &Budget, visit: Visit) -> Result<()> {
    let (mut tuple, rising) = (vec![0; last.len()], rising_from(game));
    while offer(game, &tuple, budget, visit)?.is_continue() {
        let Some(place) = (0..last.len()).rfind(|&place| tuple[place] < last[place]) else { break };
        tuple[place] += 1;
        let least = if place >= rising { tuple[place] } else { 0 };
        tuple[place + 1..].fill(least);
    }
    Ok(())
}

/// About how many tuples [`each_in_box`] tries.
pub fn size_of_box(game: &Game, last: &[u64]) -> f64 {
    let factor = |(place, &last): (usize, &u64)| {
        let rank = place.saturating_sub(rising_from(game)) as f64 + 1.0;
        (last as f64 + rank) / rank
    };
    last.iter().enumerate().map(factor).product()
}

/// Visits the positions whose numbers add up to `total`: the fewest heaps first, and then in lexicographic order. An
/// ordered list may have empty heaps, so it is given at most `longest`. Returns whether the visitor stopped it.
pub fn each_of_total(
    game: &Game,
    total: u64,
    longest: usize,
    budget: &Budget,
    visit: Visit,
) -> Result<ControlFlow<()>> {
    let most = if rising_from(game) == usize::MAX { longest } else { total as usize };
    for heaps in 0..=most {
        if fill(game, &mut Vec::new(), (game.dimension() + heaps, total), budget, visit)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

/// Goes on with so many numbers of this sum.
fn fill(
    game: &Game,
    tuple: &mut Vec<u64>,
    (count, sum): (usize, u64),
    budget: &Budget,
    visit: Visit,
) -> Result<ControlFlow<()>> {
    if count == 0 {
        return if sum == 0 { offer(game, tuple, budget, visit) } else { Ok(ControlFlow::Continue(())) };
    }
    let (least, most) = match tuple.get(rising_from(game)..) {
        Some(heaps) => (heaps.last().copied().unwrap_or(1), sum / count as u64),
        None => (0, sum),
    };
    for number in if count == 1 { least.max(sum) } else { least }..=most {
        tuple.push(number);
        let flow = fill(game, tuple, (count - 1, sum - number), budget, visit)?;
        tuple.pop();
        if flow.is_break() {
            return Ok(flow);
        }
    }
    Ok(ControlFlow::Continue(()))
}
