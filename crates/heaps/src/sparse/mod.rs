//! The engine for games that take a bounded number and leave at most two heaps.
//!
//! Heaps are done a block at a time. First `sieve` marks, for the whole block at once and on all cores, options
//! whose parts both lie before the block, and `survey` scans for more. Then each heap in turn tries its unmarked values in increasing order,
//! and `scan` looks for a split that has that value; the first value without one is the mex. A mark is always a
//! real option, and a value is only declared absent after every split that could have it has been seen, so nothing
//! is speculative. The sparse space makes that last step short: a common value needs a rare part.

mod known;
mod rows;
mod scan;
mod sieve;
mod stamps;
mod survey;

use grundy_rules::take_break::TakeBreak;
use grundy_rules::{Budget, Error, Result};
use multiversion::multiversion;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::space::{Census, Space, split_parity};
use known::{BLOCK, Known, Part, Split, TAKE};
use scan::Mirror;
use sieve::Sieve;
use survey::{Surveyed, scan_work, survey};

/// The engine stops short of a value this large.
pub const VALUES: u32 = 1 << 15;
/// Up to so many options within a block's length are marked one by one, rather than scanned for.
const NEARBY: usize = 32;
/// A block is surveyed if the scans of the last one took so many steps.
const SURVEYED: usize = 1 << 15;
/// Shorter sequences are not worth starting threads for.
const THREADED: usize = 1 << 14;

/// The first heap that the engine can do, if it suits the game. From there on every family applies in full.
pub fn first_heap(rules: &TakeBreak) -> Option<usize> {
    let parts = rules.families.iter().map(|family| family.parts).max();
    let from = rules.families.iter().map(|f| f.last.filter(|&last| last <= TAKE).map(|last| f.from.max(last + 256)));
    from.collect::<Option<Vec<u64>>>()?.into_iter().max().filter(|_| parts == Some(2))?.try_into().ok()
}

pub struct Sparse {
    known: Known,
    parity: Option<usize>,
    census: Census,
    /// How many heaps the census has seen.
    counted: usize,
    /// The length at which the space is next chosen anew.
    review: usize,
    sieve: Option<Sieve>,
    mirror: Mirror,
    /// The work of the last block's scans.
    scanned: usize,
    pool: Option<ThreadPool>,
}

impl Sparse {
    pub fn new(rules: &TakeBreak) -> Sparse {
        let mut known = Known { unequal: rules.families.iter().any(|family| family.unequal), ..Known::default() };
        for family in &rules.families {
            let takes = family.takes(TAKE).map(|take| take as usize);
            match family.parts {
                1 => known.takes.extend(takes),
                2 => known.splits.extend(takes.map(|take| Split { take, unequal: family.unequal })),
                _ => {}
            }
        }
        let (census, sieve, mirror) = Default::default();
        Sparse {
            known,
            parity: split_parity(rules),
            census,
            counted: 0,
            review: 0,
            sieve,
            mirror,
            scanned: 0,
            pool: None,
        }
    }

    /// Extends `values` to `len`, or to just before the first value of [`VALUES`] or more.
    pub fn extend(&mut self, values: &mut Vec<u16>, len: usize, budget: &Budget) -> Result<()> {
        if values.len() >= len {
            return Ok(());
        }
        budget.fits(Self::bytes(len))?;
        values.reserve_exact(len - values.len());
        let threads = if len >= THREADED { budget.threads() } else { 1 };
        let pool = match self.pool.take().filter(|pool| pool.current_num_threads() == threads) {
            None if threads > 1 => {
                let failed = |error| {
                    Error::reach(format!("threads could not be started: {error}"))
                        .advise(grundy_rules::Remedy::OneThread)
                };
                Some(ThreadPoolBuilder::new().num_threads(threads).build().map_err(failed)?)
            }
            pool => pool,
        };
        let result = match &pool {
            Some(pool) => pool.install(|| self.blocks(values, len, threads, budget)),
            None => self.blocks(values, len, 1, budget),
        };
        self.pool = pool;
        result
    }

    /// The values and their mirror image.
    fn bytes(len: usize) -> u128 {
        len as u128 * 13 / 4
    }

    fn blocks(&mut self, values: &mut Vec<u16>, len: usize, threads: usize, budget: &Budget) -> Result<()> {
        while values.len() < len {
            budget.spend(500 * self.census.span() as u64)?;
            budget.report(values.len() as u64, len as u64);
            for (heap, &value) in values.iter().enumerate().skip(self.counted) {
                self.census.count(value.into(), heap);
            }
            self.counted = values.len();
            let span = self.census.span();
            let mut sieve = match self.sieve.take().filter(|sieve| values.len() < self.review && span <= sieve.span) {
                Some(sieve) => sieve,
                None => {
                    self.choose_space(values);
                    self.review = values.len() + values.len() / 4;
                    let held = Self::bytes(len) + 16 * self.known.rare.len() as u128;
                    Sieve::new(&self.known, values, span, held, budget)?
                }
            };
            // The mirror holds the smaller part of every split, so a block may at most double the sequence.
            let end = len.min(values.len() + BLOCK).min(2 * values.len() - 2);
            sieve.mark(&self.known, values, end, threads, budget)?;
            self.mirror.cover(values, end / 2);
            let (tools, parallel) = ((&sieve, &self.mirror), threads > 1);
            let ahead = (self.scanned >= SURVEYED).then(|| survey(&self.known, values, end, tools, parallel, budget));
            let (surveyed, work) = ahead.transpose()?.unwrap_or_default();
            budget.spend(work as u64)?;
            self.scanned = work + finish_block(&mut self.known, values, end, tools, &surveyed, parallel, budget)?;
            self.sieve = Some(sieve);
            if values.len() < end {
                break;
            }
        }
        Ok(())
    }

    fn choose_space(&mut self, values: &[u16]) {
        let (best, rare) = self.census.best_space(self.parity);
        // With more rare heaps than this, trying them all costs more than scanning for each value.
        let pays = rare <= values.len() as u64 / 5;
        let space = if pays { best } else { Space::default() };
        if space != self.known.space {
            let heaps = values.iter().enumerate().skip(1).take(if space.mask == 0 { 0 } else { usize::MAX });
            let rare = heaps.filter(|&(heap, &value)| !space.is_common(value.into(), heap));
            self.known.rare = rare.map(|(heap, &value)| Part { size: heap as u32, value }).collect();
            self.known.space = space;
        }
    }
}

/// Finds the values of the heaps up to `end`, for which the sieve has been marked. Returns the work of its scans.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+bmi1+bmi2+popcnt", "x86_64+avx2+bmi1+bmi2+popcnt"))]
fn finish_block(
    known: &mut Known,
    values: &mut Vec<u16>,
    end: usize,
    tools: (&Sieve, &Mirror),
    surveyed: &[Surveyed],
    parallel: bool,
    budget: &Budget,
) -> Result<usize> {
    let ((sieve, mirror), mut scanned) = (tools, 0);
    let (start, space) = (values.len(), known.space);
    let mut direct: Vec<Part> = known.takes.iter().map(|&take| Part { size: take as u32, value: 0 }).collect();
    let nearby = &known.rare[..known.rare.partition_point(|rare| (rare.size as usize) < BLOCK)];
    // Whether `direct` holds every split that has a rare part, and a part inside the block.
    let mut covers_block =
        nearby.len() * known.splits.len() <= NEARBY && sieve.reaches_block() && start > 2 * BLOCK + TAKE as usize;
    if covers_block {
        let moves = |rare: &Part, split: &Split| Part { size: rare.size + split.take as u32, value: rare.value };
        direct.extend(nearby.iter().flat_map(|rare| known.splits.iter().map(move |split| moves(rare, split))));
    }
    let (sieved, before) = (sieve.rare_used, known.rare.len());

    let (mut one_word, mut work) = (sieve.span == 64, 0);
    for heap in start..end {
        let lane = heap.wrapping_sub(start);
        let Surveyed { reached, is_missed } = surveyed.get(lane).copied().unwrap_or_default();
        let (mut word, mut below) = (reached as usize / 64, !(u64::MAX << (reached % 64)));
        let mex = 'mex: loop {
            let mut marked = sieve.marks(lane, word) | std::mem::take(&mut below);
            let options = direct.iter().map(|part| values[heap.wrapping_sub(part.size as usize)] ^ part.value);
            if one_word && word == 0 {
                options.for_each(|value| marked |= 1 << (value % 64));
            } else {
                options.for_each(|value| marked |= u64::from(usize::from(value / 64) == word) << (value % 64));
            }
            let mut open = !marked;
            while open != 0 {
                let value = (word << 6) as u32 | open.trailing_zeros();
                if value >= VALUES {
                    return Ok(scanned);
                }
                let sought = value as u16;
                let found = if is_missed && value == reached {
                    known.splits.iter().any(|&split| mirror.near_split(values, split, start, sought))
                } else if !space.is_common(value, heap) {
                    if lane % 64 == 0 || heap >= 1 << 22 {
                        budget.spend(std::mem::take(&mut work) as u64)?;
                    }
                    let found = known.splits.iter().any(|&split| mirror.any_split(values, split, sought, parallel));
                    (work, scanned) = (work + scan_work(known, heap, found), scanned + scan_work(known, heap, found));
                    found
                } else if value >= sieve.complete || value == 0 && known.unequal {
                    work += known.rare.len();
                    scan::with_part(values, &known.rare, &known.splits, sought)
                } else {
                    !covers_block && known.splits.iter().any(|&split| mirror.near_split(values, split, start, sought))
                        || scan::with_part(values, &known.rare[sieved..before], &known.splits, sought)
                };
                if !found {
                    break 'mex sought;
                }
                open &= open.wrapping_sub(1);
            }
            word += 1;
        };
        values.push(mex);
        one_word &= mex < 64;
        if space.mask != 0 && !space.is_common(mex.into(), heap) {
            known.rare.push(Part { size: heap as u32, value: mex });
            covers_block = false;
        }
    }
    budget.spend((work + (end - start) * (20 + direct.len())) as u64)?;
    Ok(scanned)
}
