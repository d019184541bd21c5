//! Marks options for a whole block of heaps at once, from splits whose parts both lie before the block.
//!
//! There are two ways. With few distinct values, `rows` tries one split for hundreds of heaps in an instruction,
//! but must do so for each value. With many, `stamps` is quicker, though it stores a byte for every split.

use grundy_rules::{Budget, Result};
use multiversion::multiversion;

use super::known::{Known, Lanes, WORDS};
use super::rows::Rows;
use super::stamps::Stamps;

/// Rows are used up to this variety: one over the chance that two recent heaps have the same value.
const VARIETY: u64 = 100;

enum Method {
    Rows(Rows),
    Stamps(Stamps),
}

pub struct Sieve {
    /// A power of 2 above every value.
    pub span: usize,
    method: Method,
    /// A row of lanes for each value. Once transposed, each 64 rows hold a word of values for each heap.
    marks: Vec<Lanes>,
    /// Common values below `complete` have been tried with the first `rare_used` rare heaps.
    pub complete: u32,
    pub rare_used: usize,
}

impl Sieve {
    /// A sieve for values below `span`, a power of 2. `held` bytes of the budget are in use already.
    pub fn new(known: &Known, values: &[u16], span: usize, held: u128, budget: &Budget) -> Result<Sieve> {
        let (span, recent) = (span.max(64), &values[values.len().saturating_sub(1 << 13)..]);
        let held = held + (span * size_of::<Lanes>()) as u128;
        budget.fits(held)?;
        let mut counts = vec![0u64; span];
        recent.iter().for_each(|&value| counts[usize::from(value)] += 1);
        let variety = (recent.len() as u64).pow(2) / counts.iter().map(|count| count * count).sum::<u64>();
        let method = match variety {
            ..=VARIETY => Method::Rows(Rows::new(known, values, span, held, budget)?),
            _ => Method::Stamps(Stamps::new(known, values, span)),
        };
        Ok(Sieve { span, method, marks: vec![[0; WORDS]; span], complete: 0, rare_used: 0 })
    }

    /// Whether the rare parts are tried right up to the block. Stamps leave out a group's length of heaps before it.
    pub fn reaches_block(&self) -> bool {
        matches!(self.method, Method::Rows(_))
    }

    /// Which of the values from `64 * word` are marked as options of the block's heap number `lane`.
    #[inline(always)]
    pub fn marks(&self, lane: usize, word: usize) -> u64 {
        self.marks.get((word << 6) | (lane % 64)).map_or(0, |row| row[lane / 64 % WORDS])
    }

    /// Marks options for the heaps from the end of `values` up to `end`.
    pub fn mark(&mut self, known: &Known, values: &[u16], end: usize, threads: usize, budget: &Budget) -> Result<()> {
        (self.complete, self.rare_used) = match &mut self.method {
            Method::Rows(rows) => rows.mark(&mut self.marks, known, values, threads, budget)?,
            Method::Stamps(stamps) => {
                stamps.mark(&mut self.marks, known, values, end, threads, budget)?;
                (u32::MAX, known.rare.len())
            }
        };
        // Neither way tells a split into equal parts from others. Its value is 0.
        if known.unequal {
            self.marks[0].fill(0);
        }
        self.marks.chunks_exact_mut(64).for_each(transpose);
        Ok(())
    }
}

/// Transposes each of the 64 by 64 squares of bits that stand side by side in 64 rows.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+bmi1+bmi2+popcnt", "x86_64+avx2+bmi1+bmi2+popcnt"))]
fn transpose(rows: &mut [Lanes]) {
    let mut keep = u64::from(u32::MAX);
    for half in [32, 16, 8, 4, 2, 1] {
        for square in rows.chunks_exact_mut(2 * half) {
            let (upper, lower) = square.split_at_mut(half);
            for (a, b) in upper.as_flattened_mut().iter_mut().zip(lower.as_flattened_mut()) {
                let exchanged = (*a >> half ^ *b) & keep;
                (*a, *b) = (*a ^ exchanged << half, *b ^ exchanged);
            }
        }
        keep ^= keep << (half / 2);
    }
}
