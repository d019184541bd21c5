//! The partitions of a number, each held as one natural number so that a variable can have it as its value.
//!
//! The code is read from its lowest bit, starting at the size 1: a 0 raises the size, and a 1 is a part of that size.

use num_bigint::BigInt;

use crate::{Error, Int, Result};

/// A larger number has more than 10^30 partitions.
const LARGEST: u64 = 1000;

/// The codes of the partitions, from the number itself down to all ones. A negative number has none.
pub fn of(n: &Int) -> Result<impl Iterator<Item = Int> + use<>> {
    if *n > LARGEST.into() {
        return Err(Error::reach(format!("a number above {LARGEST} has too many partitions to try them one by one")));
    }
    let first = n.to_u64().map(|n| if n == 0 { Vec::new() } else { vec![n] });
    Ok(std::iter::successors(first, |parts| next(parts)).map(|parts| code(&parts)))
}

/// Lowers the last part above 1, and shares what is left among parts that are no larger.
fn next(parts: &[u64]) -> Option<Vec<u64>> {
    let place = parts.iter().rposition(|&part| part > 1)?;
    let (size, total) = (parts[place] - 1, parts[place..].iter().sum::<u64>());
    let rest = std::iter::repeat_n(size, (total / size) as usize).chain(Some(total % size).filter(|&part| part > 0));
    Some(parts[..place].iter().copied().chain(rest).collect())
}

fn code(parts: &[u64]) -> Int {
    let mut code = BigInt::ZERO;
    parts.iter().rev().zip(0..).for_each(|(part, smaller)| code.set_bit(part - 1 + smaller, true));
    code.into()
}

/// The parts, the largest first.
pub fn members(code: &Int) -> Vec<u64> {
    let code = code.to_big();
    let ones = (0..code.bits()).filter(|&bit| code.bit(bit));
    let mut parts: Vec<u64> = ones.zip(0..).map(|(bit, smaller)| bit + 1 - smaller).collect();
    parts.reverse();
    parts
}
