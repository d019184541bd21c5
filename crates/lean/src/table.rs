//! Lists of numbers as the functions of `Tables.lean`.

use num_bigint::BigUint;

/// The entries of a block.
const BLOCK: usize = 64;
/// Up to so many bits, the kernel shifts a whole table sooner than it finds a block.
const SMALL: u64 = 8192;

fn width(entries: &[BigUint]) -> u64 {
    entries.iter().map(BigUint::bits).max().unwrap_or(0)
}

pub fn numeral(entries: &[BigUint], width: u64) -> BigUint {
    match entries {
        [] => BigUint::ZERO,
        [only] => only.clone(),
        _ => {
            let (low, high) = entries.split_at(entries.len() / 2);
            numeral(low, width) | numeral(high, width) << (low.len() as u64 * width)
        }
    }
}

fn big<T: Clone + Into<BigUint>>(entries: &[T]) -> Vec<BigUint> {
    entries.iter().cloned().map(Into::into).collect()
}

/// The bits of an entry, and all entries as one numeral.
pub fn packed<T: Clone + Into<BigUint>>(entries: &[T]) -> (u64, String) {
    let entries = big(entries);
    (width(&entries), format!("{:#x}", numeral(&entries, width(&entries))))
}

fn forks(blocks: Vec<&[BigUint]>, width: u64) -> String {
    let every_other = |first: usize| forks(blocks.iter().copied().skip(first).step_by(2).collect(), width);
    match blocks[..] {
        [only] => format!("(leaf {:#x})", numeral(only, width)),
        _ => format!("(fork {}\n  {})", every_other(0), every_other(1)),
    }
}

/// As an argument.
pub fn table<T: Clone + Into<BigUint>>(entries: &[T]) -> String {
    let entries = big(entries);
    match width(&entries) {
        0 => "(leaf 0)".to_owned(),
        width if entries.len() <= BLOCK || entries.len() as u64 * width <= SMALL => {
            format!("(packed {width} {:#x})", numeral(&entries, width))
        }
        width => format!("(blocks {width} {})", forks(entries.chunks(BLOCK).collect(), width)),
    }
}
