//! Signed counts of multisets, exactly or modulo any number.

use grundy_rules::{Budget, Error, Result};
use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// The coefficient of `x^k` in `(1 - x)^-p (1 + x)^-q`, where `total = p + q` and `excess = p - q`. That is
/// `(1 ± x)^d / (1 - x²)^m` with `d = |p - q|` and `m = max(p, q)`, so it is a sum of products of two binomials.
pub fn multisets(total: &BigInt, excess: &BigInt, k: u64, modulus: Option<&BigInt>, budget: &Budget) -> Result<BigInt> {
    let (d, m): (BigInt, BigInt) = (excess.abs(), (total + excess.abs()) / 2);
    if m.is_zero() || k % 2 == 1 && d.is_zero() {
        return Ok(u8::from(k == 0).into());
    }
    let (mut term, mut j, mut pairs) = (Ratio::new(modulus), k % 2, k / 2);
    term.scale(if j == 1 { d.clone() } else { BigInt::one() }, BigInt::one());
    let fewer = (&m - 1u8).to_u64().map_or(pairs, |other| other.min(pairs));
    for step in 0..fewer {
        budget.check()?;
        term.scale(&m - 1u8 + pairs - step, (step + 1).into());
    }
    term.add_to_sum();
    while pairs > 0 && BigInt::from(j + 2) <= d {
        budget.check()?;
        term.scale((&d - j) * (&d - j - 1u8) * pairs, BigInt::from(j + 1) * (j + 2) * (&m - 1u8 + pairs));
        term.add_to_sum();
        (j, pairs) = (j + 2, pairs - 1);
    }
    let sum = term.sum().ok_or_else(|| Error::reach("the modulus has large factors that could not be separated"))?;
    Ok(if excess.is_negative() && k % 2 == 1 { -sum } else { sum })
}

/// An integer that is built by multiplying and dividing, and a running sum of its values: exactly, or modulo any
/// number. The modulus's primes are kept apart as exponents, so that what is divided by is invertible.
struct Ratio<'a> {
    modulus: Option<&'a BigInt>,
    /// Each with its exponent, and its powers so far. The exponents stay small (Kummer).
    primes: Vec<(BigInt, i64, Vec<BigInt>)>,
    numerator: BigInt,
    denominator: BigInt,
    /// Over the same denominator.
    sum: BigInt,
}

impl<'a> Ratio<'a> {
    fn new(modulus: Option<&'a BigInt>) -> Self {
        let (mut rest, mut primes) = (modulus.cloned().unwrap_or_else(BigInt::one), Vec::new());
        for trial in 2u32..1 << 20 {
            if rest.to_u64().is_some_and(|rest| u64::from(trial).pow(2) > rest) {
                break;
            }
            primes.extend((&rest % trial).is_zero().then(|| (trial.into(), 0, vec![BigInt::one()])));
            while (&rest % trial).is_zero() {
                rest /= trial;
            }
        }
        primes.extend((!rest.is_one()).then_some((rest, 0, vec![BigInt::one()])));
        Ratio { modulus, primes, numerator: BigInt::one(), denominator: BigInt::one(), sum: BigInt::zero() }
    }

    /// Both are positive, and the result is whole.
    fn scale(&mut self, mut up: BigInt, mut down: BigInt) {
        let Some(modulus) = self.modulus else {
            self.numerator = &self.numerator * up / down;
            return;
        };
        for (prime, exponent, _) in &mut self.primes {
            for (number, sign) in [(&mut up, 1), (&mut down, -1)] {
                while prime.to_u64().map_or_else(|| &*number % &*prime, |small| &*number % small).is_zero() {
                    *number /= &*prime;
                    *exponent += sign;
                }
            }
        }
        self.numerator = &self.numerator * up % modulus;
        self.denominator = &self.denominator * &down % modulus;
        self.sum = &self.sum * down % modulus;
    }

    fn add_to_sum(&mut self) {
        let mut value = self.numerator.clone();
        for (prime, exponent, powers) in &mut self.primes {
            while powers.len() as i64 <= *exponent {
                powers.push(&powers[powers.len() - 1] * &*prime);
            }
            value *= &powers[(*exponent).max(0) as usize];
        }
        self.sum += value;
    }

    fn sum(&self) -> Option<BigInt> {
        self.modulus
            .map_or(Some(self.sum.clone()), |modulus| Some(&self.sum * self.denominator.modinv(modulus)? % modulus))
    }
}
