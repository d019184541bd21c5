//! Marks options by storing a byte for each split, for a group of neighbouring heaps at a time.
//!
//! Every rare heap is tried as a part, which settles the common values. For the rest, a few heaps of each value are
//! tried, since the values that few splits reach are those that need an infrequent part.

use grundy_rules::{Budget, Result};
use multiversion::multiversion;
use rayon::prelude::*;

use super::known::{BLOCK, Known, Lanes, Part};

/// Heaps in a group. Their stamps for all values should fit in the nearest cache.
pub const GROUP: usize = 16;
/// Splits tried with a part of each value.
const SAMPLES: usize = 6;

/// For each value, a byte for each heap of the group. With a place for every `u16`, no index needs checking.
type Table = [[u8; GROUP]; 1 << 16];

pub struct Stamps {
    /// In increasing order.
    samples: Vec<Part>,
}

impl Stamps {
    pub fn new(known: &Known, values: &[u16], span: usize) -> Stamps {
        let mut wanted = vec![SAMPLES.div_ceil(known.splits.len()); span];
        let mut samples = Vec::new();
        // Smaller parts have their partners inside the block.
        for (heap, &value) in values.iter().enumerate().skip(BLOCK.min(values.len() / 4 + 1)) {
            if wanted[usize::from(value)] > 0 && (known.space.mask == 0 || known.space.is_common(value.into(), heap)) {
                wanted[usize::from(value)] -= 1;
                samples.push(Part { size: heap as u32, value });
            }
        }
        Stamps { samples }
    }

    /// Sets `marks`, a row for each value, for the heaps from the end of `values` up to `end`.
    pub fn mark(
        &self,
        marks: &mut [Lanes],
        known: &Known,
        values: &[u16],
        end: usize,
        threads: usize,
        budget: &Budget,
    ) -> Result<()> {
        let span = marks.len();
        let splits = (known.rare.len() + self.samples.len()) * known.splits.len();
        budget.spend(((end - values.len()) * splits / 2) as u64)?;
        let share = |firsts: &[usize]| {
            let mut table: Box<Table> = vec![[0; GROUP]; 1 << 16].try_into().expect("the length is the table's");
            let column = |&first: &usize| {
                budget.check()?;
                Ok(mark_word(known, &self.samples, values, first, &mut table, span))
            };
            firsts.iter().map(column).collect::<Result<Vec<_>>>()
        };
        let firsts: Vec<usize> = (values.len()..end).step_by(64).collect();
        let shares = match threads {
            1 => vec![share(&firsts)?],
            _ => firsts.par_chunks(firsts.len().div_ceil(2 * threads)).map(share).collect::<Result<_>>()?,
        };
        for (word, column) in shares.into_iter().flatten().enumerate() {
            marks.iter_mut().zip(column).for_each(|(lanes, bits)| lanes[word] = bits);
        }
        Ok(())
    }
}

/// For each value below `span`, which of the 64 heaps from `first` are seen to have it as an option.
/// The table is empty before and after.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+bmi1+bmi2+popcnt", "x86_64+avx2+bmi1+bmi2+popcnt"))]
fn mark_word(
    known: &Known,
    samples: &[Part],
    values: &[u16],
    first: usize,
    table: &mut Table,
    span: usize,
) -> Vec<u64> {
    let mut column = vec![0u64; span];
    for lane in (0..64).step_by(GROUP) {
        for split in &known.splits {
            // The sizes whose partners, for the whole group, lie between heap 1 and the block.
            let rest = first + lane - split.take;
            let least = (rest + GROUP).saturating_sub(values.len()).min(rest);
            for parts in [&known.rare[..], samples] {
                let rank = |size: usize| parts.partition_point(|part| (part.size as usize) < size);
                for part in &parts[rank(least)..rank(rest)] {
                    let partners = &values[rest.wrapping_sub(part.size as usize)..][..GROUP];
                    for (lane, &partner) in partners.iter().enumerate() {
                        table[usize::from(partner) ^ usize::from(part.value)][lane] = 1;
                    }
                }
            }
        }
        for (bits, stamps) in column.iter_mut().zip(table.iter_mut()) {
            for (half, bytes) in std::mem::take(stamps).as_chunks().0.iter().enumerate() {
                // The product gathers the lowest bit of each byte in its top byte.
                *bits |= (u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) << (lane + 8 * half);
            }
        }
    }
    column
}
