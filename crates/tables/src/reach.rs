//! Positions whose moves all leap to far smaller ones, so that a small table decides them.

use grundy_rules::bounds::Bounds;
use grundy_rules::{Game, Int};

/// A box counts as far smaller if it has at most this part of the tuples.
const LEAP: i64 = 64;
/// Below this the position's own box is small enough.
const NEAR: i64 = 4096;

/// The corner of a box that holds all the options of a position, if that is far smaller than the position's own.
pub fn leap(game: &Game, position: &[Int]) -> Option<Vec<u64>> {
    position.iter().find(|coordinate| **coordinate > NEAR.into())?;
    if game.irregularity().is_some() {
        return None;
    }
    let mut corner = vec![Int::ZERO; position.len()];
    for rule in &game.rules {
        let mut bounds = Bounds::exactly(position);
        rule.loops.iter().for_each(|binder| bounds.bind(binder));
        if bounds.assume(&rule.guard, true) {
            for (index, term) in rule.parts.iter().flat_map(|part| part.iter().enumerate()) {
                corner[index] = bounds.term(term).high?.max(corner[index].clone());
            }
        }
    }
    let volume = |sides: &[Int]| sides.iter().fold(Int::ONE, |volume, side| volume * (side + &Int::ONE));
    (volume(&corner) * LEAP.into() <= volume(position)).then(|| corner.iter().map(Int::to_u64).collect())?
}
