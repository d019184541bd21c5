//! Scans ahead, on all cores, for the values that the sieve left unmarked.
//!
//! A heap's value is nearly always common, so every smaller one that is not must be found among its splits. Those whose
//! parts both lie before the block can be searched for all its heaps at once.

use grundy_rules::{Budget, Result};
use multiversion::multiversion;
use rayon::prelude::*;

use super::known::Known;
use super::scan::Mirror;
use super::sieve::Sieve;

/// Heaps that a thread takes at a time.
const SHARE: usize = 64;

/// What is known of the unmarked values of one heap.
#[derive(Clone, Copy, Default)]
pub struct Surveyed {
    /// Those below this are options.
    pub reached: u32,
    /// Whether no split that lies before the block has that value.
    pub is_missed: bool,
}

/// For each heap from the end of `values` up to `end`; and the work that it took.
pub fn survey(
    known: &Known,
    values: &[u16],
    end: usize,
    tools: (&Sieve, &Mirror),
    parallel: bool,
    budget: &Budget,
) -> Result<(Vec<Surveyed>, usize)> {
    let mut heaps = vec![Surveyed::default(); end - values.len()];
    let share = |(index, heaps): (usize, &mut [Surveyed])| {
        budget.check()?;
        Ok(survey_share(known, values, tools, index * SHARE, heaps))
    };
    let work: Result<usize> = match parallel {
        true => heaps.par_chunks_mut(SHARE).enumerate().map(share).sum(),
        false => heaps.chunks_mut(SHARE).enumerate().map(share).sum(),
    };
    Ok((heaps, work?))
}

/// The steps that a scan is charged. Where it stops depends on the threads, so only its result counts.
#[inline(always)]
pub fn scan_work(known: &Known, heap: usize, found: bool) -> usize {
    if found { 30 + heap / 1024 } else { heap / 32 * known.splits.len() }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+bmi1+bmi2+popcnt", "x86_64+avx2+bmi1+bmi2+popcnt"))]
fn survey_share(
    known: &Known,
    values: &[u16],
    tools: (&Sieve, &Mirror),
    first: usize,
    heaps: &mut [Surveyed],
) -> usize {
    let ((sieve, mirror), mut work) = (tools, 0);
    for (lane, own) in (first..).zip(heaps) {
        let heap = values.len() + lane;
        'words: for word in 0..sieve.span / 64 {
            let mut open = !sieve.marks(lane, word);
            while open != 0 {
                own.reached = (word << 6) as u32 | open.trailing_zeros();
                if known.space.is_common(own.reached, heap) {
                    break 'words;
                }
                own.is_missed = true;
                for &split in &known.splits {
                    own.is_missed = own.is_missed && !mirror.far_split(values, heap, split, own.reached as u16);
                }
                work += scan_work(known, heap, !own.is_missed);
                if own.is_missed {
                    break 'words;
                }
                open &= open - 1;
            }
        }
    }
    work
}
