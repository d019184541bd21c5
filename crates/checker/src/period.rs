//! Periods of take-and-break games, by the three theorems of `docs/periods.md`, in the same letters.

use std::collections::BTreeMap;

use grundy_rules::ir::Compare;
use grundy_rules::{Budget, Error, Game, Int, Result};

use crate::families::{Family, Reading};
use crate::formula::{Formula, Linear, Test};
use crate::reject::ensure;
use crate::translator::{Knowledge, Translator, VALUE};

pub enum Argument {
    Repetition,
    Growth,
    Covering { block: u64, floor: u64 },
}

/// Every number is below 2^32, and `values` ends with the first period.
pub struct Period {
    pub preperiod: u64,
    pub period: u64,
    pub saltus: u64,
    /// `L`.
    pub checked: u64,
    pub argument: Argument,
    pub values: Vec<u32>,
}

/// The least common multiple of two positive numbers, or more than any `L`.
fn lcm(a: u64, b: u64) -> u64 {
    let gcd = Int::from(a).gcd(&b.into()).to_u64().unwrap_or(1);
    (a / gcd).saturating_mul(b).min(1 << 40)
}

/// Visits each way in which the family leaves `rest` counters, with the parts in increasing order.
fn each_split(family: &Family, rest: usize, mut visit: impl FnMut(&[usize])) {
    match family.parts {
        0 if rest == 0 => visit(&[]),
        1 if rest > 0 => visit(&[rest]),
        2 => (1..=rest / 2).filter(|a| !family.unequal || 2 * a != rest).for_each(|a| visit(&[a, rest - a])),
        3 => (1..=rest / 3).for_each(|a| (a..=(rest - a) / 2).for_each(|b| visit(&[a, b, rest - a - b]))),
        _ => {}
    }
}

/// Each family that applies to the heap, with each number of counters that it may leave.
fn rests(rules: &Reading, heap: usize) -> impl Iterator<Item = (&Family, usize)> {
    let families = rules.families.iter().filter(move |family| heap as u64 >= family.from);
    families.flat_map(move |family| family.takes(heap as u64).map(move |take| (family, heap - take as usize)))
}

/// `J`, `t` and `F`.
fn extremes(rules: &Reading) -> [u64; 3] {
    let most = |of: fn(&Family) -> u64| rules.families.iter().map(of).fold(0, u64::max).min(1 << 40);
    let j = most(|family| family.parts as u64 + u64::from(family.unequal)).max(1);
    [j, most(|family| family.last.unwrap_or(family.first)), most(|family| family.from)]
}

/// Those of the endless families.
fn steps(rules: &Reading) -> Vec<u64> {
    rules.families.iter().filter(|family| family.last.is_none()).map(|family| family.step).collect()
}

/// The least `L` of Theorem 1.
pub fn repetition_needs(rules: &Reading, preperiod: u64, period: u64) -> u64 {
    let ([j, t, f], steps) = (extremes(rules), steps(rules));
    let p = steps.iter().copied().fold(period, lcm);
    (j * (preperiod.max(1) + p) + t + if steps.is_empty() { 0 } else { p }).max(f + p)
}

impl Period {
    pub fn statement(&self, game: &Game) -> String {
        let (n, Period { preperiod, period, saltus, .. }) = (&game.coordinates[0], self);
        let rise = if *saltus == 0 { String::new() } else { format!(" + {saltus}") };
        format!("{n} >= {preperiod} implies G({n} + {period}) == G({n}){rise}")
    }

    /// The pattern's value of a heap, continued for ever.
    pub fn value(&self, heap: &Int) -> Int {
        let turns = (heap - &self.preperiod.into()).div_mod(&self.period.into()).unwrap_or_default().0.max(Int::ZERO);
        let index = (heap - &(&turns * &self.period.into())).to_u64().expect("the heap lies in the first period");
        Int::from(self.values[index as usize]) + turns * self.saltus.into()
    }

    /// Likewise, but never above 2^32.
    fn at(&self, heap: u64) -> u64 {
        let turns = heap.saturating_sub(self.preperiod) / self.period;
        (u64::from(self.values[(heap - turns * self.period) as usize]) + turns.saturating_mul(self.saltus).min(1 << 32))
            .min(1 << 32)
    }

    /// The Grundy function as a formula, or with `only_zero` just its zeros.
    pub fn knowledge(&self, translator: &Translator, only_zero: bool) -> Result<Knowledge> {
        let (decider, heap, value) = (translator.decider, Linear::track(0), Linear::track(VALUE));
        // Along a residue class, `period * G(n) - saltus * n` is constant.
        let [period, saltus] = [if self.saltus == 0 { 1 } else { self.period }, self.saltus].map(Int::from);
        let (mut early, mut late) = (BTreeMap::<_, Vec<Int>>::new(), BTreeMap::<_, Vec<i64>>::new());
        for (n, &own) in (0..).zip(&self.values).filter(|(_, own)| !only_zero || **own == 0) {
            match n < self.preperiod {
                true => early.entry(own).or_default().push(n.into()),
                false => late
                    .entry(&period * &own.into() - &saltus * &n.into())
                    .or_default()
                    .push((n - self.preperiod) as i64),
            }
        }
        let mut ways = Vec::new();
        for (own, heaps) in early {
            ways.push(Formula::all([
                Formula::In(decider.finite(&heaps)?, vec![0]),
                Formula::equal(&value, &Linear::number(own)),
            ]));
        }
        let beyond = heap.clone() - &Linear::number(self.preperiod);
        for (constant, offsets) in late {
            ways.push(Formula::all([
                Formula::compare(&beyond, Compare::Ge, &Linear::default()),
                Formula::atom(beyond.clone(), Test::Residue(self.period as i64, offsets.into())),
                Formula::equal(&(value.times(&period) - &heap.times(&saltus)), &Linear::number(constant)),
            ]));
        }
        let graph = decider.settle(&Formula::all([translator.positions.clone(), Formula::any(ways)]))?;
        let known = Knowledge::of(graph, decider)?;
        Ok(Knowledge { function: known.function.filter(|_| !only_zero), ..known })
    }

    pub fn check(&self, game: &Game, budget: &Budget) -> Result<()> {
        let rules = Reading::of(game, budget)?;
        let ([j, t, f], steps) = (extremes(&rules), steps(&rules));
        ensure(!rules.misere || j == 1, "under misère play, Grundy values do not decide a sum")?;
        ensure(self.preperiod >= rules.least, "the period starts at a heap that is no position")?;

        let (e, l, p) = (self.preperiod.max(1), self.checked, steps.iter().copied().fold(self.period, lcm));
        ensure(l >= f + p && l >= e + p, "too few heaps are checked")?;
        let s = self.saltus * (p / self.period);
        budget.fits(20 * u128::from(l))?;
        let values: Vec<u32> = (0..l).map(|heap| self.at(heap).min(u32::MAX.into()) as u32).collect();
        ensure(values.iter().all(|&value| value < 1 << 28), "a value is too large")?;
        obeys_mex(&rules, &values, budget)?;
        let sufficient = match self.argument {
            Argument::Repetition => s == 0 && l >= repetition_needs(&rules, self.preperiod, self.period),
            Argument::Growth => {
                let early = (0..e + p).map(|heap| self.at(heap)).fold(0, u64::max);
                s > 0
                    && j == 1
                    && l >= e + 2 * p + t
                    && (l - p - t..l - t).all(|heap| self.at(heap) > early.saturating_add(s))
            }
            Argument::Covering { block, floor } => {
                let plain = !rules.misere && rules.families.iter().all(|family| !family.unequal);
                ensure(s > 0 && plain && block.is_power_of_two(), "the covering argument does not apply")?;
                let early = values[..e as usize].iter().fold(0, |a, b| a | b);
                let covered = |times: u64| {
                    let k = lcm(block, s * times);
                    let q = p.saturating_mul(k / s).min(1 << 40);
                    ensure(
                        k < 1 << 32 && l >= e.max(f) + 2 * q && floor + k > early.into(),
                        "too few heaps are checked",
                    )?;
                    let at = |heap| covers(&rules, &values, heap as usize, e as usize, block, floor..floor + k, budget);
                    (l - 2 * q..l).try_for_each(at)
                };
                // The rules may spell an endless family with a multiple of its least step, which makes `P` a multiple
                // of ours. Adding such a family changes no move, so the theorem holds with any multiple.
                let mut verdict = covered(1);
                for times in (2..=l / (2 * p)).filter(|_| !steps.is_empty()) {
                    if matches!(verdict, Err(Error::Input(_))) {
                        verdict = match covered(times) {
                            Err(Error::Input(_)) => verdict,
                            other => other,
                        };
                    }
                }
                verdict?;
                !self.carry_fits(&rules, e as usize, budget)?
            }
        };
        ensure(sufficient, "the theorem's conditions are not met, so the period may fail later")
    }

    /// Condition 3 of Theorem 3.
    pub fn carry_fits(&self, rules: &Reading, e: usize, budget: &Budget) -> Result<bool> {
        let (end, moving) = (e + self.period as usize, u64::MAX << self.saltus.trailing_zeros());
        let majority = |[x, y, z]: [u64; 3]| x & (y | z) | y & z;
        let mut fits = false;
        for family in &rules.families {
            for rest in 1..=family.parts * end {
                budget.spend(30 + (rest as u64).pow(family.parts as u32 - 1))?;
                each_split(family, rest, |parts| {
                    if !(e..end).contains(&parts[parts.len() - 1]) {
                        return;
                    }
                    let (mut cleared, mut set, mut total) = ([0; 3], [0; 3], 0);
                    for (index, &part) in parts.iter().enumerate() {
                        let (value, unknown) = (self.at(part as u64), if part >= e { moving } else { 0 });
                        (cleared[index], set[index], total) = (value & !unknown, value | unknown, total + value);
                    }
                    // The values rise by at least 1 in each period, so later heaps have `δ < 0`.
                    for take in family.takes(end as u64 + total * self.period / self.saltus) {
                        let Some(excess) = total.checked_sub(self.at(rest as u64 + take)) else { continue };
                        let carry = excess / 2;
                        fits |= excess % 2 == 0 && majority(cleared) & !carry == 0 && carry & !majority(set) == 0;
                    }
                });
            }
        }
        Ok(fits)
    }
}

/// Condition 2 of Theorem 3, at one heap. `middle` is the values that need a free option.
fn covers(
    rules: &Reading,
    values: &[u32],
    heap: usize,
    e: usize,
    block: u64,
    middle: std::ops::Range<u64>,
    budget: &Budget,
) -> Result<()> {
    let value = |part: usize| u64::from(values[part]);
    let mut found = vec![false; values[heap] as usize];
    for (family, rest) in rests(rules, heap) {
        budget.spend(30 + (rest as u64).saturating_pow(family.parts.max(1) as u32 - 1))?;
        each_split(family, rest, |parts| {
            let (sum, endless) = (parts.iter().fold(0, |sum, &part| sum ^ value(part)), family.last.is_none());
            let regular = &parts[parts.partition_point(|&part| part < e)..];
            let rising = regular.iter().any(|&part| sum ^ value(part) < block);
            let paired = (0..regular.len()).any(|i| (0..i).any(|j| value(regular[i]) ^ value(regular[j]) < block));
            let serves = match () {
                () if sum < middle.start => endless || paired,
                () if sum < middle.end => endless && rising || paired && regular.len() == 3,
                () => rising,
            };
            found.get_mut(sum as usize).into_iter().for_each(|found| *found |= serves);
        });
    }
    ensure(
        value(heap) >= middle.end && !found.contains(&false),
        &format!("heap {heap} lacks an option of the kind needed"),
    )
}

/// Checks that each value is the mex of its options' values.
///
/// A mask sorts the heaps into two classes, by the parity of some bits of the value and the heap. Where two parts must
/// be of different classes to reach a value, it is enough to try the heaps of the rarer class (Berlekamp's sparse
/// spaces). Any mask is sound; a good one is quick.
pub fn obeys_mex(rules: &Reading, values: &[u32], budget: &Budget) -> Result<()> {
    let key = |value: u32, heap: usize| (value as usize % 1024) << 1 | (heap % 2);
    let mut counts = [0usize; 2048];
    values.iter().enumerate().for_each(|(heap, &value)| counts[key(value, heap)] += 1);
    let used = counts.iter().rposition(|&count| count > 0).map_or(1, |last| (last + 1).next_power_of_two());
    let odd_keys =
        |mask: usize| (0..used).filter(|key| (key & mask).count_ones() % 2 == 1).map(|key| counts[key]).sum();
    let mask = (0..used).max_by_key(|&mask| -> usize { odd_keys(mask) }).unwrap_or(0);
    let is_odd = |value: u32, heap: usize| (key(value, heap) & mask).count_ones() % 2 == 1;
    let rare: Vec<usize> = (1..values.len()).filter(|&heap| !is_odd(values[heap], heap)).collect();

    let mut seen = Vec::new();
    for (heap, &own) in values.iter().enumerate() {
        budget.spend(100 + rare.len() as u64)?;
        budget.fits(own.into())?;
        // Values above the heap's own do not matter, and share the last place.
        seen.clear();
        seen.resize(own as usize + 2, false);
        let see = |seen: &mut [bool], value: u32| seen[(value as usize).min(own as usize + 1)] = true;
        let mut unfinished = Vec::new();
        for (family, rest) in rests(rules, heap) {
            if family.parts == 2 && is_odd(own, rest) {
                let parts =
                    rare.iter().take_while(|&&part| part < rest).filter(|&&part| !family.unequal || 2 * part != rest);
                parts.for_each(|&part| see(&mut seen, values[part] ^ values[rest - part]));
                unfinished.push((rest, rest.saturating_sub(family.unequal.into()) / 2));
            } else {
                let sum = |parts: &[usize]| parts.iter().map(|&part| values[part]).reduce(|a, b| a ^ b);
                each_split(family, rest, |parts| see(&mut seen, sum(parts).unwrap_or(rules.misere.into())));
            }
            if family.parts > 1 && rest % 64 == 0 {
                budget.spend(64 * rest as u64)?;
            }
        }
        // The other splits cannot have the heap's own value, and are tried only until all smaller ones are seen.
        for first in (1..=heap / 2).step_by(64).take_while(|_| !unfinished.is_empty()) {
            if !seen[..own as usize].contains(&false) {
                break;
            }
            for &(rest, last) in &unfinished {
                (first..=last.min(first + 63)).for_each(|part| see(&mut seen, values[part] ^ values[rest - part]));
            }
        }
        let mex = match rules.misere && !seen.contains(&true) {
            true => Some(1),
            false => seen.iter().position(|seen| !seen),
        };
        ensure(mex == Some(own as usize), &format!("heap {heap} does not have the value {own}"))?;
    }
    Ok(())
}
