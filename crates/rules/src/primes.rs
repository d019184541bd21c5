//! Primes and divisors: the test of Miller and Rabin, and Pollard's rho method.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::{Budget, Error, Int, Result};

const BASES: [u32; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];

/// A natural number, in a machine word or not.
trait Natural: Integer + Clone + From<u32> {
    /// `self * other % modulus`, where both are below the modulus.
    fn times(&self, other: &Self, modulus: &Self) -> Self;
}

impl Natural for u64 {
    fn times(&self, other: &u64, modulus: &u64) -> u64 {
        let wide = || (u128::from(*self) * u128::from(*other) % u128::from(*modulus)) as u64;
        self.checked_mul(*other).map_or_else(wide, |product| product % modulus)
    }
}

impl Natural for BigUint {
    fn times(&self, other: &BigUint, modulus: &BigUint) -> BigUint {
        self * other % modulus
    }
}

/// Whether `n`, which is odd and above the base, is a strong probable prime.
fn passes<T: Natural>(n: &T, base: u32) -> bool {
    let last = n.clone() - T::one();
    let (mut odd, mut twos) = (last.clone(), 0);
    while odd.is_even() {
        (odd, twos) = (odd / 2.into(), twos + 1);
    }
    let (mut power, mut square) = (T::one(), T::from(base));
    while !odd.is_zero() {
        power = if odd.is_odd() { power.times(&square, n) } else { power };
        (odd, square) = (odd / 2.into(), square.times(&square, n));
    }
    power.is_one() || std::iter::successors(Some(power), |x| Some(x.times(x, n))).take(twos).any(|x| x == last)
}

/// The first 4 bases are exact below 2^31, the first 9 below 2^61, and all below 2^81 (Sorenson and Webster). Above
/// that, only "composite" is certain.
pub(crate) fn is_prime(n: &Int) -> Result<bool> {
    if let Some(n) = n.to_u64() {
        let bases = &BASES[..[(31, 4), (61, 9)].iter().find(|(bits, _)| n >> bits == 0).map_or(13, |own| own.1)];
        let factor = BASES.into_iter().map(u64::from).find(|&base| n.is_multiple_of(base));
        return Ok(factor.map_or_else(|| n > 1 && bases.iter().all(|&base| passes(&n, base)), |factor| factor == n));
    }
    let n = n.to_big().into_parts().1;
    if BASES.iter().any(|&base| n.is_multiple_of(&base.into())) {
        return Ok(false);
    }
    match n.bits() > 4096 || BASES.iter().all(|&base| passes(&n, base)) {
        true if n.bits() > 81 => Err(Error::reach("primes are recognised only below 2**81")),
        prime => Ok(prime),
    }
}

/// A proper divisor of a composite number. `steps` is the work of one multiplication.
fn split<T: Natural>(n: &T, steps: u64, budget: &Budget) -> Result<T> {
    let (mut shift, mut stride) = (T::one(), 32);
    loop {
        // `x² + shift`, without passing `n` on the way.
        let next = |x: &T| match (x.times(x, n), n.clone() - shift.clone()) {
            (square, room) if square < room => square + shift.clone(),
            (square, room) => square - room,
        };
        let (mut slow, mut fast, mut divisor) = (T::from(2), T::from(2), T::one());
        while divisor.is_one() {
            budget.spend(4 * stride * steps)?;
            let mut product = T::one();
            for _ in 0..stride {
                (slow, fast) = (next(&slow), next(&next(&fast)));
                product = product.times(&(slow.clone().max(fast.clone()) - slow.clone().min(fast.clone())), n);
            }
            divisor = product.gcd(n);
        }
        if divisor != *n {
            return Ok(divisor);
        }
        // All the factors showed within one stride.
        (shift, stride) = (shift + T::one(), stride.div_ceil(4));
    }
}

/// The prime factors of a positive number, each as often as it divides it, in increasing order.
fn factors(n: &Int, budget: &Budget) -> Result<Vec<Int>> {
    let (mut primes, mut rest) = (Vec::new(), n.clone());
    // The test for primes fails on large numbers, so those lose more of their factors first.
    for count in 2u64.. {
        if count >= 64 && rest.bits() <= 4096 {
            break;
        } else if count.is_multiple_of(64) {
            budget.spend(64 * rest.bits())?;
        }
        let trial = Int::from(count);
        while let Some((quotient, _)) = rest.div_mod(&trial).filter(|(_, remainder)| remainder.is_zero()) {
            rest = quotient;
            primes.push(trial.clone());
        }
    }
    let mut open = vec![rest];
    while let Some(rest) = open.pop() {
        if is_prime(&rest)? {
            primes.push(rest);
        } else if rest != Int::ONE {
            let whole = rest.to_big().into_parts().1;
            let part: Int = match whole.to_u64() {
                Some(small) => split(&small, 10, budget)?.into(),
                None => num_bigint::BigInt::from(split(&whole, 100 + whole.bits().pow(2) / 2048, budget)?).into(),
            };
            open.extend([rest.div_mod(&part).unwrap_or_default().0, part]);
        }
    }
    primes.sort();
    Ok(primes)
}

/// The positive divisors of `n` in increasing order; none for `n < 1`.
pub fn divisors(n: &Int, budget: &Budget) -> Result<Vec<Int>> {
    if *n < Int::ONE {
        return Ok(Vec::new());
    }
    let mut all = vec![Int::ONE];
    for equal in factors(n, budget)?.chunk_by(Int::eq) {
        let known = all.len();
        budget.fits(known as u128 * (equal.len() as u128 + 1) * u128::from(32 + n.bits() / 8))?;
        for index in 0..known * equal.len() {
            all.push(&all[index] * &equal[0]);
        }
    }
    all.sort();
    Ok(all)
}
