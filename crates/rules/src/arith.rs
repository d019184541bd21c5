//! The operators and functions of the language, on exact integers.

pub use crate::primes::divisors;
use crate::primes::is_prime;
use crate::{Error, Int, Result, limits};

/// An operator on two numbers. `Div` and `Mod` round down; `And`, `Or` and `Xor` are bitwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    And,
    Or,
    Xor,
    Min,
    Max,
    Gcd,
    Valuation,
}

/// A function of one number. `Isqrt` and `Fib` are errors below 0; those on digits ignore the sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Unary {
    Neg,
    Abs,
    Isqrt,
    Popcount,
    Lowbit,
    Highbit,
    Fib,
    ZeckLow,
}

impl Unary {
    /// How the language spells it.
    pub fn name(self) -> &'static str {
        match self {
            Unary::Neg => "-",
            Unary::Abs => "abs",
            Unary::Isqrt => "isqrt",
            Unary::Popcount => "popcount",
            Unary::Lowbit => "lowbit",
            Unary::Highbit => "highbit",
            Unary::Fib => "fib",
            Unary::ZeckLow => "zeck_low",
        }
    }
}

/// `isprime`, `issquare`, `isfib` and `ispow`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Predicate {
    Prime,
    Square,
    Fib,
    Pow,
}

/// The error for a number beyond [`limits::NUMBER_BITS`].
pub fn too_large() -> Error {
    Error::input(format!("a number is larger than the limit of 2**{}", limits::NUMBER_BITS))
}

pub(crate) fn division_by_zero() -> Error {
    Error::input("division by zero")
}

pub(crate) fn negative_exponent(exponent: &Int) -> Error {
    Error::input(format!("negative exponent {exponent}"))
}

pub(crate) fn bounded(value: Int) -> Result<Int> {
    if value.bits() > limits::NUMBER_BITS { Err(too_large()) } else { Ok(value) }
}

/// Reads decimal digits, refusing at once those too long to be within the limit.
pub(crate) fn decimal(digits: &str) -> Result<Int> {
    if let Ok(small) = digits.parse::<u64>() {
        return Ok(small.into());
    } else if digits.len() as u64 > limits::NUMBER_BITS / 3 {
        return Err(too_large());
    }
    bounded(digits.parse().map_err(|_| Error::input(format!("`{digits}` is not a number")))?)
}

impl Binary {
    /// The operator's value.
    #[inline]
    pub fn apply(self, a: &Int, b: &Int) -> Result<Int> {
        Ok(match self {
            Binary::Add => a + b,
            Binary::Sub => a - b,
            Binary::Mul => bounded(a * b)?,
            Binary::Div => a.div_mod(b).ok_or_else(division_by_zero)?.0,
            Binary::Mod => a.div_mod(b).ok_or_else(division_by_zero)?.1,
            Binary::Pow => power(a, b)?,
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::Min => a.min(b).clone(),
            Binary::Max => a.max(b).clone(),
            Binary::Gcd => a.gcd(b),
            Binary::Valuation => valuation(a, b)?,
        })
    }
}

impl Unary {
    /// The function's value.
    pub fn apply(self, n: &Int) -> Result<Int> {
        Ok(match self {
            Unary::Neg => -n,
            Unary::Abs => n.abs(),
            Unary::Isqrt | Unary::Fib if n.is_negative() => {
                return Err(Error::input(format!("`{}` of the negative number {n}", self.name())));
            }
            Unary::Isqrt => isqrt(n),
            Unary::Popcount => n.to_u64().map_or_else(|| n.to_big().magnitude().count_ones(), popcount).into(),
            Unary::Lowbit => n & &-n,
            Unary::Highbit if n.is_zero() => Int::ZERO,
            Unary::Highbit => power(&2.into(), &(n.bits() - 1).into())?,
            Unary::Fib => fib(n)?,
            Unary::ZeckLow => zeck_low(&n.abs()),
        })
    }
}

fn popcount(n: u64) -> u64 {
    n.count_ones().into()
}

impl Predicate {
    /// The predicate's value. Only `ispow` looks at `base`.
    pub fn apply(self, n: &Int, base: &Int) -> Result<bool> {
        Ok(match self {
            _ if n.is_negative() => false,
            Predicate::Prime => is_prime(n)?,
            Predicate::Square => is_square(n),
            // Gessel: n is a Fibonacci number iff 5n² + 4 or 5n² - 4 is a square.
            Predicate::Fib => [4, -4].iter().any(|&four| is_square(&(n * n * Int::from(5) + Int::from(four)))),
            Predicate::Pow => is_power(n, base),
        })
    }
}

fn power(base: &Int, exponent: &Int) -> Result<Int> {
    if exponent.is_negative() {
        return Err(negative_exponent(exponent));
    }
    if base.bits() <= 1 {
        let odd = !(exponent & &Int::ONE).is_zero();
        return Ok(match () {
            () if exponent.is_zero() => Int::ONE,
            () if odd => base.clone(),
            () => base.abs(),
        });
    }
    let exponent = exponent.to_u64().filter(|e| e.saturating_mul(base.bits() - 1) <= limits::NUMBER_BITS);
    let exponent = exponent.ok_or_else(too_large)? as u32;
    match base.to_i64().and_then(|base| base.checked_pow(exponent)) {
        Some(small) => Ok(small.into()),
        None => bounded(base.to_big().pow(exponent).into()),
    }
}

/// The integer square root of a natural number.
pub(crate) fn isqrt(n: &Int) -> Int {
    n.to_u64().map_or_else(|| n.to_big().sqrt().into(), |small| small.isqrt().into())
}

fn is_square(n: &Int) -> bool {
    !n.is_negative() && {
        let root = isqrt(n);
        &root * &root == *n
    }
}

fn fib(index: &Int) -> Result<Int> {
    let index = index.to_u64().filter(|&index| index < 2 * limits::NUMBER_BITS).ok_or_else(too_large)?;
    // Doubling: F(2k) = F(k)(2F(k+1) - F(k)) and F(2k+1) = F(k)² + F(k+1)².
    let (mut a, mut b) = (Int::ZERO, Int::ONE);
    for bit in (0..u64::BITS - index.leading_zeros()).rev() {
        let (even, odd) = (&a * &(&(&b + &b) - &a), &a * &a + &b * &b);
        (a, b) = if index >> bit & 1 == 1 { (odd.clone(), even + odd) } else { (even, odd) };
    }
    bounded(a)
}

fn zeck_low(n: &Int) -> Int {
    let (mut term, mut next) = (Int::ONE, Int::from(2));
    while next <= *n {
        (next, term) = (&term + &next, next);
    }
    let mut rest = n.clone();
    while !rest.is_zero() && rest != term {
        if term < rest {
            rest = &rest - &term;
        }
        (term, next) = (&next - &term, term);
    }
    rest
}

/// Divides `n`, not 0, by `base`, at least 2 in size, as often as possible: how often, and what is left.
fn strip(n: &Int, base: &Int) -> (u64, Int) {
    let (mut count, mut rest) = (0, n.clone());
    while let Some((quotient, _)) = rest.div_mod(base).filter(|(_, remainder)| remainder.is_zero()) {
        (count, rest) = (count + 1, quotient);
    }
    (count, rest)
}

fn valuation(n: &Int, p: &Int) -> Result<Int> {
    if *p < 2.into() {
        return Err(Error::input(format!("`valuation` needs a base of at least 2, not {p},")));
    }
    Ok(if n.is_zero() { Int::ZERO } else { strip(n, p).0.into() })
}

fn is_power(n: &Int, base: &Int) -> bool {
    if n.is_zero() || base.bits() <= 1 { *n == Int::ONE || n == base } else { strip(n, base).1 == Int::ONE }
}
