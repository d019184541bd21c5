//! The Walsh–Hadamard transform of how often each Grundy value occurs.
//!
//! The low bits of the values are transformed as arrays. Where the values rise for ever in steps, as in Nim, nearly all
//! the blocks of an array are alike, so each higher bit has only a few different blocks to combine, and the characters
//! that agree on those are carried as one.

use grundy_rules::{Budget, Int, Result};
use num_bigint::BigInt;
use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

use super::census::Census;

/// Values up to this many bits are kept in one array.
const ARRAY_BITS: u64 = 16;

/// For each character of the values, its sum over the positions of a sum of games, one with each census.
pub struct Spectrum {
    /// Each sum, with the number of characters that have it.
    pub sums: Vec<(BigInt, BigInt)>,
    /// There are `2^bits` characters.
    pub bits: u64,
}

impl Spectrum {
    pub fn of(summands: &[Census], budget: &Budget) -> Result<Spectrum> {
        let bits = summands.iter().map(|census| census.highest().bits()).max().unwrap_or(0);
        let early = summands.iter().map(|census| Int::from(census.early()).bits()).max().unwrap_or(0);
        // With an odd factor in a step, hardly any characters agree.
        let is_plain = summands.iter().all(|census| census.step == 0 || census.step.is_power_of_two());
        let low = bits.min(if is_plain { early } else { early.max(ARRAY_BITS) });
        // From the top down: the different blocks of each size, and the two halves of each among those of the next.
        let (mut blocks, mut halves): (Vec<(usize, Int)>, _) =
            ((0..summands.len()).map(|own| (own, Int::ZERO)).collect(), Vec::new());
        for size in (low..bits).rev().map(|bit| Int::from(BigInt::one() << bit)) {
            let (mut places, mut next) = (FxHashMap::default(), Vec::new());
            let mut place = |own: usize, start: Int| {
                let alike = summands[own].first_alike(&start, &size);
                *places.entry((own, alike)).or_insert_with(|| {
                    next.push((own, start));
                    next.len() - 1
                })
            };
            halves.push(
                blocks
                    .iter()
                    .map(|(own, start)| [place(*own, start.clone()), place(*own, start + &size)])
                    .collect::<Vec<_>>(),
            );
            budget.spend(500 * blocks.len() as u64)?;
            blocks = next;
        }
        budget.fits((blocks.len() as u128 * 256) << low)?;
        let array = |(own, start): &(usize, Int)| transformed(summands[*own].block(start, 1 << low), budget);
        let mut arrays = blocks.iter().map(array).collect::<Result<Vec<_>>>()?;
        // The sums over each block, for the characters of the bits so far.
        let mut states: FxHashMap<Vec<Int>, Int> = FxHashMap::default();
        for _ in 0..1usize << low {
            add(&mut states, arrays.iter_mut().filter_map(Vec::pop).collect(), &Int::ONE);
        }
        for halves in halves.iter().rev() {
            let cells = 2 * states.len() * halves.len();
            budget.fits(cells as u128 * u128::from(128 + bits / 4))?;
            for (done, (sums, times)) in std::mem::take(&mut states).into_iter().enumerate() {
                if done % 64 == 0 {
                    budget.spend(64 * 100 * halves.len() as u64)?;
                }
                add(&mut states, halves.iter().map(|&[low, high]| &sums[low] + &sums[high]).collect(), &times);
                add(&mut states, halves.iter().map(|&[low, high]| &sums[low] - &sums[high]).collect(), &times);
            }
        }
        let mut sums = std::collections::BTreeMap::new();
        for (own, times) in states {
            *sums.entry(own.iter().map(Int::to_big).product()).or_insert_with(BigInt::zero) += times.to_big();
        }
        Ok(Spectrum { sums: sums.into_iter().collect(), bits })
    }
}

fn add(states: &mut FxHashMap<Vec<Int>, Int>, sums: Vec<Int>, times: &Int) {
    let known = states.entry(sums).or_default();
    *known = &*known + times;
}

fn transformed(mut terms: Vec<Int>, budget: &Budget) -> Result<Vec<Int>> {
    for half in (0..terms.len().ilog2()).map(|bit| 1 << bit) {
        budget.spend(5 * terms.len() as u64)?;
        let pairs = terms.chunks_mut(2 * half).map(|block| block.split_at_mut(half));
        for (low, high) in pairs.flat_map(|(low, high)| low.iter_mut().zip(high)) {
            (*low, *high) = (&*low + &*high, &*low - &*high);
        }
    }
    Ok(terms)
}
