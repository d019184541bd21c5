//! Theorem 3 of `docs/periods.md`: arithmetic periodicity where moves split, as in hexadecimal games.
//!
//! Nim-sums do not commute with adding a saltus, so the two halves of the mex rule are shown apart. `keeps_no_value`
//! rules out an option of the heap's own value by its carries. `floor` finds, for every smaller value, an option of
//! a kind that can be moved up to all later heaps.

use grundy_rules::take_break::TakeBreak;
use grundy_rules::{Budget, Result};
use num_integer::Integer;

use crate::hypothesis::{Hypothesis, Shape};
use crate::plain::{each_split, effort};
use crate::{Argument, Pattern, Values};

/// The check takes cubic time, so it looks at no more heaps than this.
const HEAPS: usize = 1 << 12;

/// Kinds of option. A free one is also of the other two kinds.
const WAITING: u8 = 1;
const RISING: u8 = 2;
const FREE: u8 = 7;

/// The theorem's parameters and `L`, if some choice of them meets its conditions.
pub fn covering(
    rules: &TakeBreak,
    values: &Values,
    hypothesis: &Hypothesis,
    shape: &Shape,
    budget: &Budget,
) -> Result<Option<(Argument, u64)>> {
    if rules.families.iter().any(|family| family.unequal) {
        return Ok(None);
    }
    let values: Vec<u64> = values.iter().take(HEAPS).map(u64::from).collect();
    for block in (0..HEAPS.ilog2()).map(|bit| 1u64 << bit) {
        let rise = block.lcm(&hypothesis.saltus);
        let stride = hypothesis.period * (rise / hypothesis.saltus);
        if hypothesis.start.max(shape.from) + 2 * stride > values.len() as u64 {
            break;
        }
        let check = Check { rules, values: &values, start: hypothesis.start as usize, block, budget };
        if let Some(floor) = check.floor(rise as usize, 2 * stride as usize)? {
            let proved = check.keeps_no_value(hypothesis.pattern)?;
            return Ok(proved.then_some((Argument::Covering { block, floor }, values.len() as u64)));
        }
    }
    Ok(None)
}

struct Check<'a> {
    rules: &'a TakeBreak,
    values: &'a [u64],
    /// `e`. Heaps from here on are regular.
    start: usize,
    /// `B`.
    block: u64,
    budget: &'a Budget,
}

impl Check<'_> {
    /// A `v₀` that meets the conditions on the last `window` heaps.
    fn floor(&self, rise: usize, window: usize) -> Result<Option<u64>> {
        let heaps = self.values.len() - window..self.values.len();
        let least = self.values[heaps.clone()].iter().min().map_or(0, |&least| least as usize);
        let early = self.values[..self.start].iter().fold(0, |bits, value| bits | value) as usize;
        let mut floors: Vec<usize> = ((early + 1).saturating_sub(rise)..(least + 1).saturating_sub(rise)).collect();
        for heap in heaps {
            if floors.is_empty() {
                break;
            }
            let kinds = self.kinds(heap)?;
            let waiting = kinds.iter().take_while(|&kind| kind & WAITING != 0).count();
            let rising = kinds.iter().rposition(|kind| kind & RISING == 0).map_or(0, |last| last + 1);
            floors.retain(|&floor| {
                (rising..=waiting).contains(&floor) && kinds[floor..floor + rise].iter().all(|&kind| kind == FREE)
            });
        }
        Ok(floors.first().map(|&floor| floor as u64))
    }

    /// For each value below the heap's, the kinds of option that have it.
    fn kinds(&self, heap: usize) -> Result<Vec<u8>> {
        let mut kinds = vec![0; self.values[heap] as usize];
        let (value, regular) = (|part: usize| self.values[part], |part: usize| part >= self.start);
        for family in &self.rules.families {
            for take in family.takes(heap as u64) {
                self.budget.spend(effort(family, heap - take as usize))?;
                each_split(family, heap - take as usize, |parts| {
                    let sum = parts.iter().fold(0, |sum, &part| sum ^ value(part));
                    let Some(kind) = kinds.get_mut(sum as usize) else { return };
                    let rises = parts.iter().any(|&part| regular(part) && sum ^ value(part) < self.block);
                    let close = |a: usize, b: usize| regular(a) && regular(b) && value(a) ^ value(b) < self.block;
                    let (paired, all_three) = match *parts {
                        [a, b] => (close(a, b), false),
                        [a, b, c] => (close(a, b) || close(a, c) || close(b, c), regular(a)),
                        _ => (false, false),
                    };
                    let endless = family.last.is_none();
                    *kind |= if endless && rises || paired && all_three { FREE } else { 0 };
                    *kind |= if endless || paired { WAITING } else { 0 } | if rises { RISING } else { 0 };
                });
            }
        }
        Ok(kinds)
    }

    /// Whether no option with a regular part, however large its parts, has the value of the heap that it comes from.
    fn keeps_no_value(&self, Pattern { period, saltus, .. }: Pattern) -> Result<bool> {
        let (start, end) = (self.start as u64, self.start + period as usize);
        let turns = |heap: u64| (heap - start) / period;
        let extended = |heap: u64| self.values[(start + (heap - start) % period) as usize] + turns(heap) * saltus;
        // Adding the saltus leaves a value's bits below the saltus's lowest bit as they are.
        let free = u64::MAX << saltus.trailing_zeros();
        let majority = |[a, b, c]: [u64; 3]| a & b | a & c | b & c;
        let mut kept = false;
        for family in &self.rules.families {
            for rest in 1..=family.parts * (end - 1) {
                self.budget.spend(effort(family, rest))?;
                each_split(family, rest, |parts| {
                    if !parts.last().is_some_and(|largest| (self.start..end).contains(largest)) {
                        return;
                    }
                    let (mut least, mut most) = ([0; 3], [0; 3]);
                    for (index, &part) in parts.iter().enumerate() {
                        let unknown = if part >= self.start { free } else { 0 };
                        (least[index], most[index]) = (self.values[part] & !unknown, self.values[part] | unknown);
                    }
                    let total: u64 = parts.iter().map(|&part| self.values[part]).sum();
                    let heaps = family.takes(u64::MAX).map(|take| rest as u64 + take);
                    // A sum of three numbers exceeds their nim-sum by twice their bitwise majority.
                    kept |= heaps
                        .take_while(|&heap| turns(heap) * saltus <= total)
                        .filter_map(|heap| total.checked_sub(extended(heap)).filter(|excess| excess % 2 == 0))
                        .any(|excess| majority(least) & !(excess / 2) == 0 && (excess / 2) & !majority(most) == 0);
                });
            }
        }
        Ok(!kept)
    }
}
