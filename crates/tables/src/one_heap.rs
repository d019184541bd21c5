//! Tables of take-and-break games whose moves split, from the one-heap engine.

use grundy_heaps::{Misere, ProvedPeriod, Regularity, Sequence, Values};
use grundy_rules::ir::Outcome;
use grundy_rules::take_break::TakeBreak;
use grundy_rules::{Budget, Error, Game, Result};

use crate::Kind;
use crate::grid::{Cell, Cells, with_cells};

/// The game's moves, if this is the engine for them.
pub fn suits(game: &Game, kind: Kind) -> Option<TakeBreak> {
    (game.splits() && kind != Kind::Remoteness).then(|| TakeBreak::of(game))?
}

/// What [`table`] does, in a few words.
pub fn method(rules: &TakeBreak) -> &'static str {
    match rules.misere {
        true => "search over multisets of heaps",
        false if Sequence::is_octal(rules) => "sparse-space mex, until a period is proved",
        false => "mex over all splits, until a period is proved",
    }
}

/// The cells of the heaps below `len`.
pub fn table(rules: TakeBreak, len: usize, kind: Kind, budget: &Budget) -> Result<Cells> {
    let least = rules.least as usize;
    if rules.misere {
        let (cells, mut search) = (Cells::new(len, 2, budget)?, Misere::new(rules));
        for heap in least..len {
            budget.report(heap as u64, len as u64);
            let won = search.outcome(&[heap as u64], budget)? == Outcome::N;
            with_cells!(&cells, cells => cells[heap].set(1 + u32::from(won)));
        }
        return Ok(cells);
    }
    let (outer, mut sequence) = (budget.clone(), Sequence::new(rules)?);
    let budget = &budget.with_progress(Some(std::sync::Arc::new(move |done, _| outer.report(done, len as u64))));
    for prefix in (6..usize::BITS).map(|bits| 1usize << bits).take_while(|&prefix| prefix <= len / 4) {
        sequence.extend(prefix, budget)?;
        if let Regularity::Proved(proved) = sequence.period(budget)? {
            return repeated(&proved, least, len, kind, budget);
        }
    }
    sequence.extend(len, budget)?;
    match sequence.into_values() {
        Values::Narrow(values) => copied(&values, least, kind, budget),
        Values::Wide(values) => copied(&values, least, kind, budget),
    }
}

fn copied<T: Copy + Ord + Into<u32>>(values: &[T], least: usize, kind: Kind, budget: &Budget) -> Result<Cells> {
    let highest = values.iter().copied().max().map_or(0, Into::into);
    budget.fits((size_of_val(values) + values.len() * Cells::width(highest + 1)) as u128)?;
    filled(values.iter().map(|&value| value.into()), values.len(), highest.into(), least, kind, budget)
}

fn repeated(proved: &ProvedPeriod, least: usize, len: usize, kind: Kind, budget: &Budget) -> Result<Cells> {
    let (pattern, known): (_, Vec<u32>) = (proved.pattern(), proved.values().iter().collect());
    let (early, period) = known.split_at(pattern.preperiod as usize);
    let turns = (len as u64).saturating_sub(pattern.preperiod) / pattern.period;
    let highest =
        u64::from(known.iter().copied().max().unwrap_or(0)).saturating_add(turns.saturating_mul(pattern.saltus));
    // Outcomes need only that a value stays above 0, and values have been seen to fit.
    let rise = |turn: u64| u32::try_from(turn * pattern.saltus).unwrap_or(u32::MAX);
    let later = (0..).flat_map(|turn| period.iter().map(move |value| value.saturating_add(rise(turn))));
    filled(early.iter().copied().chain(later), len, highest, least, kind, budget)
}

fn filled(
    values: impl Iterator<Item = u32>,
    len: usize,
    highest: u64,
    least: usize,
    kind: Kind,
    budget: &Budget,
) -> Result<Cells> {
    let highest =
        u32::try_from(if kind == Kind::Outcome { 1 } else { highest }).ok().filter(|&highest| highest < u32::MAX);
    let highest = highest.ok_or_else(|| {
        Error::reach("the values outgrow the 32 bits of a table; a single heap of any size can still be solved")
    })?;
    let (cells, mut values) = (Cells::new(len, highest + 1, budget)?, values.skip(least));
    with_cells!(&cells, cells => for chunk in cells[least..].chunks(1 << 20) {
        budget.spend(2 * chunk.len() as u64)?;
        chunk.iter().zip(&mut values).for_each(|(cell, value)| cell.set(value.min(highest).wrapping_add(1)));
    });
    Ok(cells)
}
