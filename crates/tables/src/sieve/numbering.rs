//! The tuples of a box, numbered in lexicographic order. The box is never held, so the numbers need not fit a `usize`.

use grundy_rules::ir::Term;
use grundy_rules::{Budget, Limit};

use crate::batch::{LANES, Machine};
use crate::grid::volume;

pub struct Numbering {
    pub last: Vec<i64>,
    pub size: u64,
}

impl Numbering {
    pub fn new(last: &[i64], budget: &Budget) -> Result<Numbering, Limit> {
        match volume(last) {
            size if size < 1 << 61 => Ok(Numbering { last: last.to_vec(), size: size as u64 }),
            needed => Err(Limit::Memory { needed, allowed: budget.memory() }),
        }
    }

    #[inline]
    pub fn contains(&self, tuple: &[i64]) -> bool {
        tuple.iter().zip(&self.last).all(|(coordinate, last)| (0..=*last).contains(coordinate))
    }

    /// It is linear, so the number of a sum is the sum of the numbers.
    #[inline]
    pub fn index(&self, tuple: &[i64]) -> u64 {
        tuple.iter().zip(&self.last).fold(0, |index, (&own, &last)| index * (last as u64 + 1) + own as u64)
    }

    /// Numbers the targets of a batch, and returns the `live` lanes whose target is in the box.
    pub fn place(&self, machine: &mut Machine, target: &[Term], live: u64, indices: &mut [u64; LANES]) -> u64 {
        let mut inside = live;
        for (axis, (term, &last)) in target.iter().zip(&self.last).enumerate() {
            let side = if axis == 0 { 0 } else { last as u64 + 1 };
            // A number wraps only in lanes outside the box.
            for (lane, (index, &value)) in indices.iter_mut().zip(machine.values(term, live)).enumerate() {
                *index = index.wrapping_mul(side).wrapping_add(value as u64);
                inside &= !(u64::from(value as u64 > last as u64) << lane);
            }
        }
        inside
    }

    #[inline]
    pub fn tuple(&self, mut index: u64, tuple: &mut [i64]) {
        for (own, &last) in tuple[1..].iter_mut().zip(&self.last[1..]).rev() {
            (*own, index) = ((index % (last as u64 + 1)) as i64, index / (last as u64 + 1));
        }
        tuple[0] = index as i64;
    }
}
