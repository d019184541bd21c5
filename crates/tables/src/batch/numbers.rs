//! The language's functions on machine integers. `None` stands for an overflow or an error.

use grundy_rules::ir::{Binary, Predicate, Unary};
use grundy_rules::{Budget, Int, arith};

/// Numbers below this may be factored by table.
const SIEVED: usize = 1 << 25;
/// Factoring one number costs as much as sieving so many.
const FACTORING: usize = 128;

/// All that fit.
static FIBONACCI: [i64; 93] = {
    let (mut all, mut index) = ([1; 93], 3);
    all[0] = 0;
    while index < all.len() {
        all[index] = all[index - 1] + all[index - 2];
        index += 1;
    }
    all
};

#[inline]
pub fn binary(op: Binary, a: i64, b: i64) -> Option<i64> {
    match op {
        Binary::Add => a.checked_add(b),
        Binary::Sub => a.checked_sub(b),
        Binary::Mul => a.checked_mul(b),
        Binary::Div if b > 0 => Some(a.div_euclid(b)),
        Binary::Mod if b > 0 => Some(a.rem_euclid(b)),
        Binary::And => Some(a & b),
        Binary::Or => Some(a | b),
        Binary::Xor => Some(a ^ b),
        Binary::Min => Some(a.min(b)),
        Binary::Max => Some(a.max(b)),
        Binary::Pow if a == 2 && (0..63).contains(&b) => Some(1 << b),
        _ => exact(op, a, b),
    }
}

#[inline(never)]
fn exact(op: Binary, a: i64, b: i64) -> Option<i64> {
    // A power that is sure to overflow is not worth working out.
    if op == Binary::Pow && b > 63 && a.unsigned_abs() > 1 {
        return None;
    } else if op == Binary::Pow && (0..64).contains(&b) {
        return a.checked_pow(b as u32);
    }
    op.apply(&a.into(), &b.into()).ok()?.to_i64()
}

pub fn unary(op: Unary, a: i64) -> Option<i64> {
    match op {
        Unary::Neg => a.checked_neg(),
        Unary::Abs => a.checked_abs(),
        Unary::Fib => FIBONACCI.get(usize::try_from(a).ok()?).copied(),
        _ => op.apply(&a.into()).ok()?.to_i64(),
    }
}

/// A sieve of Eratosthenes that grows on demand.
#[derive(Default)]
pub struct Factors {
    /// The least prime factor of each composite number; 0 for the others.
    least: Vec<u16>,
    /// How many numbers have been beyond it since it last grew.
    missed: usize,
}

impl Factors {
    /// Whether the table reaches `n`, after growing it if that is allowed and has come to pay.
    fn reaches(&mut self, n: i64, budget: &Budget) -> bool {
        let Some(n) = usize::try_from(n).ok().filter(|&n| n < SIEVED) else { return false };
        if n >= self.least.len() {
            let size = (n + 1).next_power_of_two();
            self.missed += 1;
            if self.missed * FACTORING < size || budget.fits(16 * size as u128).is_err() {
                return false;
            }
            (self.least, self.missed) = (vec![0; size], 0);
            for prime in 2..=size.isqrt() {
                if self.least[prime] == 0 {
                    let multiples = self.least.iter_mut().skip(prime * prime).step_by(prime);
                    multiples.filter(|least| **least == 0).for_each(|least| *least = prime as u16);
                }
            }
        }
        true
    }

    pub fn predicate(&mut self, op: Predicate, n: i64, base: i64, budget: &Budget) -> Option<bool> {
        if op == Predicate::Prime && self.reaches(n, budget) {
            return Some(n >= 2 && self.least[n as usize] == 0);
        }
        type Pair = (i64, i64);
        let climbs_to_n = |next: fn(Pair, i64) -> Option<Pair>, start| {
            std::iter::successors(Some(start), |&pair| next(pair, base)).find(|pair| pair.0 >= n).map(|pair| pair.0)
                == Some(n)
        };
        match op {
            Predicate::Fib if n < 1 << 61 => Some(climbs_to_n(|(a, b), _| Some((b, a.checked_add(b)?)), (0, 1))),
            Predicate::Pow if base >= 2 => Some(climbs_to_n(|(a, b), base| Some((a.checked_mul(base)?, b)), (1, 0))),
            _ => op.apply(&n.into(), &base.into()).ok(),
        }
    }

    /// The positive divisors, in no order.
    pub fn divisors(&mut self, n: i64, budget: &Budget) -> grundy_rules::Result<Vec<i64>> {
        if n < 1 || !self.reaches(n, budget) {
            // How far the table reaches differs from thread to thread, and the work charged must not.
            let budget = if n < SIEVED as i64 { budget.unmetered() } else { budget.clone() };
            return Ok(arith::divisors(&n.into(), &budget)?.iter().filter_map(Int::to_i64).collect());
        }
        let (mut all, mut rest) = (Vec::with_capacity(32), n as u32);
        all.push(1);
        while rest > 1 {
            let prime = Some(u32::from(self.least[rest as usize])).filter(|&least| least > 0).unwrap_or(rest);
            let coprime = all.len();
            while rest.is_multiple_of(prime) {
                rest /= prime;
                for index in all.len() - coprime..all.len() {
                    all.push(all[index] * i64::from(prime));
                }
            }
        }
        Ok(all)
    }
}
