//! Polynomials over the integers.

use std::collections::BTreeMap;

use grundy_rules::{Budget, Error, Int, Result};

use crate::reject::ensure;

/// These keep a hostile certificate from outgrowing the memory between two looks at the budget.
const HIGHEST_DEGREE: usize = 32;
const MOST_TERMS: usize = 10_000;
const MOST_BITS: u64 = 1 << 19;

/// The coefficient, never 0, of each sorted list of variables.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Poly(BTreeMap<Vec<usize>, Int>);

impl Poly {
    pub fn number(value: impl Into<Int>) -> Poly {
        Poly::default().with(Vec::new(), value.into())
    }

    pub fn variable(index: usize) -> Poly {
        Poly::default().with(vec![index], Int::ONE)
    }

    /// Terms such as `-2x0x3`, between spaces. The variables are below `count`.
    pub fn read(text: &str, count: usize) -> Result<Poly> {
        let malformed = || Error::input("a polynomial is malformed, or has an unknown variable");
        text.split(' ').try_fold(Poly::default(), |sum, term| {
            let mut words = term.split('x');
            let factor =
                words.next().filter(|word| word.len() as u64 <= MOST_BITS / 4).and_then(|word| word.parse().ok());
            let variables: Option<Vec<usize>> =
                words.map(|word| word.parse().ok().filter(|&index| index < count)).collect();
            let (factor, variables) = factor.zip(variables).ok_or_else(malformed)?;
            ensure(variables.len() <= HIGHEST_DEGREE && sum.0.len() < MOST_TERMS, "a polynomial is too large")?;
            Ok(sum.with(variables, factor))
        })
    }

    fn with(mut self, mut variables: Vec<usize>, factor: Int) -> Poly {
        variables.sort_unstable();
        let total = self.0.remove(&variables).unwrap_or_default() + factor;
        self.0.extend((!total.is_zero()).then_some((variables, total)));
        self
    }

    pub fn size(&self) -> usize {
        self.0.values().map(|factor| 1 + factor.bits() as usize / 512).sum()
    }

    pub fn constant(&self) -> Option<Int> {
        self.0.keys().all(Vec::is_empty).then(|| self.0.values().sum())
    }

    pub fn plus(&self, other: &Poly) -> Poly {
        other.0.iter().fold(self.clone(), |sum, (variables, factor)| sum.with(variables.clone(), factor.clone()))
    }

    pub fn minus(&self, other: &Poly) -> Poly {
        other.0.iter().fold(self.clone(), |sum, (variables, factor)| sum.with(variables.clone(), -factor))
    }

    /// `self - 1`, which is at least 0 just where this is positive.
    pub fn less_one(&self) -> Poly {
        self.minus(&Poly::number(1))
    }

    /// `-self - 1`, which is at least 0 just where this is negative.
    pub fn opposite(&self) -> Poly {
        Poly::number(-1).minus(self)
    }

    pub fn times(&self, other: &Poly, budget: &Budget) -> Result<Poly> {
        let size = self.size() * other.size();
        ensure(size <= MOST_TERMS, "a polynomial is too large")?;
        budget.spend(200 * size as u64)?;
        let mut product = Poly::default();
        for ((a, p), (b, q)) in self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b))) {
            ensure(
                a.len() + b.len() <= HIGHEST_DEGREE && p.bits() + q.bits() <= MOST_BITS,
                "a polynomial is too large",
            )?;
            product = product.with([&a[..], b].concat(), p * q);
        }
        Ok(product)
    }

    /// A polynomial `p` without a constant term or common factor, and a number `c`, such that this one is at least 0
    /// at integers just where `p + c` is.
    pub fn normal(&self) -> (Poly, Int) {
        let mut terms = self.0.clone();
        let constant = terms.remove(&Vec::new()).unwrap_or_default();
        let gcd = terms.values().fold(Int::ZERO, |gcd, factor| gcd.gcd(factor));
        let divided = |value: &Int| value.div_mod(&gcd).map_or(value.clone(), |(quotient, _)| quotient);
        terms.values_mut().for_each(|factor| *factor = divided(factor));
        (Poly(terms), divided(&constant))
    }
}
