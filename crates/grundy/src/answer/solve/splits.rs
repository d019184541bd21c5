//! Winning moves of a take-and-break game that splits, read off its sequence of values.
//!
//! The heaps to leave are found first, at a nanosecond a split. The rules are then asked only how to name the moves.

use grundy_heaps::Sequence;
use grundy_rules::take_break::Family;
use grundy_rules::{Budget, Int, Move, Result};
use grundy_tables::Lister;

use crate::search::Study;
use crate::theorem::keep_largest;
use crate::tuning;

/// What a move takes, and the smaller of the two heaps that it leaves, of which either may be empty.
type Way = (u64, u64);

/// The `most` moves to a nim-sum of `aim` that leave the largest total; `None` if the game or the heap does not suit.
pub fn moves(
    study: &Study,
    lister: &mut Lister,
    position: &[Int],
    aim: &Int,
    most: usize,
    budget: &Budget,
) -> Result<Option<Vec<Move>>> {
    let (Some(own), Some(heap)) = (&study.searcher.heap, position[0].to_u64()) else { return Ok(None) };
    let sequence = own.sequence();
    let is_known = (tuning::FEW_SPLITS..sequence.values().len() as u64).contains(&heap);
    if !is_known || sequence.rules().families.iter().map(|family| family.parts).max() != Some(2) {
        return Ok(None);
    }
    let mut ways = aim.to_u64().map_or(Ok(Vec::new()), |aim| ways(sequence, heap, aim, most, budget))?;
    // The loops of a rule most likely count what is taken, or one of the heaps.
    let near = ways.iter().map(|(take, smaller)| take + smaller).max().unwrap_or(0) + 8;
    let mut larger: Vec<i64> = ways.iter().map(|(take, smaller)| (heap - take - smaller) as i64).collect();
    larger.sort_unstable();
    let mut moves = Vec::new();
    for window in [near, u64::MAX] {
        if ways.is_empty() {
            break;
        }
        lister.each_sought(position, window, Some(&larger), &mut |found| {
            let sizes = found.numbers.iter().filter_map(Int::to_u64);
            let (total, larger) = sizes.fold((0, 0), |(total, larger), size| (total + size, size.max(larger)));
            if let Ok(index) = ways.binary_search(&(heap - total, total - larger)) {
                ways.remove(index);
                moves.push(found.to_move(1));
            }
            Ok(!ways.is_empty())
        })?;
    }
    keep_largest(&study.game, &mut moves, most, budget);
    Ok(Some(moves))
}

/// The first `most` ways, in increasing order.
fn ways(sequence: &Sequence, heap: u64, aim: u64, most: usize, budget: &Budget) -> Result<Vec<Way>> {
    let value = |heap: u64| if heap == 0 { 0 } else { sequence.values().at(heap as usize) };
    let mut ways = Vec::new();
    for family in sequence.rules().families.iter().filter(|family| heap >= family.from) {
        let known = ways.len();
        for take in family.takes(heap) {
            let (rest, wanted) = (heap - take, most - (ways.len() - known));
            let smaller = match family {
                Family { parts: 2, unequal, .. } => 1..(rest + 2 - u64::from(*unequal)) / 2,
                Family { parts, .. } => 0..u64::from((rest == 0) == (*parts == 0)),
            };
            let tried = smaller.end;
            let wins = smaller.filter(|&smaller| u64::from(value(smaller) ^ value(rest - smaller)) == aim);
            ways.extend(wins.take(wanted).map(|smaller| (take, smaller)));
            if ways.len() - known == most {
                break;
            } else if tried > 1 {
                budget.spend(tried)?;
            }
        }
    }
    ways.sort_unstable();
    ways.dedup();
    ways.truncate(most);
    Ok(ways)
}
