//! Functions of a heap's prime factors, as formulas and by a sieve.

use grundy_rules::ast::Expr;
use grundy_rules::{Budget, Result, syntax};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    Nothing,
    Exponents,
    Primes,
    Divisors,
    NimSum,
    Highest,
    /// How many primes there are up to the least factor, or up to the greatest.
    LeastRank,
    GreatestRank,
}

/// A feature, perhaps of the odd primes only, plus a constant, perhaps modulo a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub feature: Feature,
    pub is_odd: bool,
    pub more: i64,
    pub modulus: Option<i64>,
}

/// A value for the heap 1, and a piece for the other even and odd heaps.
#[derive(Clone, Debug, PartialEq)]
pub struct Factored {
    pub one: i64,
    pub pieces: [Piece; 2],
}

/// The factors of the numbers up to a bound.
#[derive(Debug)]
pub struct Sieve {
    primes: Vec<u32>,
    /// For each number from 2, the index of its least prime.
    least: Vec<u32>,
}

impl Sieve {
    /// Each composite number is struck out once, by its least prime (Gries and Misra).
    pub fn new(last: u32, budget: &Budget) -> Result<Sieve> {
        budget.fits(5 * u128::from(last)).and_then(|()| budget.spend(10 * u64::from(last)))?;
        let (mut primes, mut least) = (Vec::new(), vec![u32::MAX; last as usize + 1]);
        for number in 2..=last {
            if least[number as usize] == u32::MAX {
                least[number as usize] = primes.len() as u32;
                primes.push(number);
            }
            let multiples = primes.iter().map_while(|prime| prime.checked_mul(number).filter(|&own| own <= last));
            for (multiple, index) in multiples.zip(0..=least[number as usize]) {
                least[multiple as usize] = index;
            }
        }
        Ok(Sieve { primes, least })
    }

    pub fn covers(&self, number: u32) -> bool {
        (number as usize) < self.least.len()
    }

    /// The rank of each prime factor, from 1, with its exponent.
    fn factors(&self, mut number: u32) -> impl Iterator<Item = (i64, i64)> {
        std::iter::from_fn(move || {
            let (index, mut exponent) = (Some(self.least[number as usize]).filter(|_| number > 1)?, 0);
            while self.least[number as usize] == index {
                (number, exponent) = (number / self.primes[index as usize], exponent + 1);
            }
            Some((i64::from(index) + 1, exponent))
        })
    }
}

impl Feature {
    pub const ALL: [Feature; 8] = {
        use Feature::*;
        [Nothing, Exponents, Primes, Divisors, NimSum, Highest, LeastRank, GreatestRank]
    };
}

impl Piece {
    pub fn of(&self, heap: u32, sieve: &Sieve) -> i64 {
        let mut factors = sieve.factors(heap).filter(|&(rank, _)| rank > 1 || !self.is_odd);
        let own = match self.feature {
            Feature::Nothing => 0,
            Feature::Exponents => factors.map(|own| own.1).sum(),
            Feature::Primes => factors.count() as i64,
            Feature::Divisors => factors.map(|own| own.1 + 1).product(),
            Feature::NimSum => factors.fold(0, |sum, own| sum ^ own.1),
            Feature::Highest => factors.map(|own| own.1).fold(0, i64::max),
            Feature::LeastRank => factors.next().map_or(0, |own| own.0),
            Feature::GreatestRank => factors.last().map_or(0, |own| own.0),
        } + self.more;
        self.modulus.map_or(own, |modulus| own.rem_euclid(modulus))
    }

    /// `p` and `q` are names that hide nothing.
    fn expr(&self, [n, p, q]: [&str; 3]) -> Option<Expr> {
        let primes = format!(
            "for {p} in divisors({n}) if isprime({p}){}",
            if self.is_odd { format!(" and {p} > 2") } else { String::new() }
        );
        let own = match self.feature {
            Feature::Nothing => return Some(self.more.into()),
            Feature::Exponents => format!("sum(valuation({n}, {p}) {primes})"),
            Feature::Primes => format!("count({p} {primes})"),
            Feature::Divisors if self.is_odd => format!("count({p} for {p} in divisors({n}) if {p} % 2 == 1)"),
            Feature::Divisors => format!("count(divisors({n}))"),
            Feature::NimSum => format!("xor(valuation({n}, {p}) {primes})"),
            Feature::Highest => format!("max(valuation({n}, {p}) {primes})"),
            Feature::LeastRank => format!("count({q} for {q} in 2..min({p} {primes}) if isprime({q}))"),
            Feature::GreatestRank => format!("count({q} for {q} in 2..max({p} {primes}) if isprime({q}))"),
        };
        let own = super::affine([(1, &syntax::formula(&own).ok()?)], self.more);
        Some(self.modulus.into_iter().fold(own, |own, modulus| own % modulus))
    }
}

impl Factored {
    /// Of a heap from 1 on.
    pub fn of(&self, heap: u32, sieve: &Sieve) -> i64 {
        if heap == 1 { self.one } else { self.pieces[heap as usize % 2].of(heap, sieve) }
    }

    /// The heap's name comes first. `zero` is the value of the empty heap, if that is a position.
    pub fn expr(&self, names: [&str; 3], zero: Option<i64>, sieve: &Sieve) -> Option<Expr> {
        let (heap, [even, odd]) = (|| Expr::name(names[0]), self.pieces);
        // The empty heap has no divisors.
        let at_zero = even.of(1, sieve) - i64::from(even.feature == Feature::Divisors);
        let mut cases = Vec::from_iter(zero.filter(|&own| own != at_zero).map(|own| (heap().equals(0), own.into())));
        cases.extend((self.one != odd.of(1, sieve)).then(|| (heap().equals(1), self.one.into())));
        cases.extend((even != odd).then_some(((heap() % 2).equals(0), even.expr(names)?)));
        cases.push((Expr::truth(true), odd.expr(names)?));
        super::cases(cases)
    }
}
