//! Polynomials with integer coefficients.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use grundy_rules::Int;
use smallvec::SmallVec;

pub type Var = u32;

/// Variables in falling order, with repeats.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Monomial(SmallVec<[Var; 4]>);

/// `SmallVec` would clone one variable at a time.
impl Clone for Monomial {
    fn clone(&self) -> Monomial {
        Monomial(SmallVec::from_slice(self))
    }
}

impl std::ops::Deref for Monomial {
    type Target = [Var];
    fn deref(&self) -> &[Var] {
        &self.0
    }
}

/// The terms are nonzero, and rise in the graded lexicographic order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Poly(Vec<(Monomial, Int)>);

fn graded(a: &Monomial, b: &Monomial) -> Ordering {
    (a.len(), a).cmp(&(b.len(), b))
}

/// `a / b`, if that is a monomial.
fn without(a: &Monomial, b: &[Var]) -> Option<Monomial> {
    let mut rest = b.iter().all(|var| a.contains(var)).then(|| a.clone())?;
    for var in b {
        rest.0.remove(rest.iter().position(|own| own == var)?);
    }
    Some(rest)
}

/// `floor(a / b)`, and 0 if `b` is.
pub fn floor(a: &Int, b: &Int) -> Int {
    a.div_mod(b).unwrap_or_default().0
}

impl FromIterator<(Monomial, Int)> for Poly {
    fn from_iter<I: IntoIterator<Item = (Monomial, Int)>>(terms: I) -> Poly {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_by(|a, b| graded(&a.0, &b.0));
        terms.dedup_by(|later, earlier| {
            let is_like = later.0 == earlier.0;
            if is_like {
                earlier.1 = &earlier.1 + &later.1;
            }
            is_like
        });
        terms.retain(|(_, factor)| !factor.is_zero());
        Poly(terms)
    }
}

impl Poly {
    pub fn number(value: impl Into<Int>) -> Poly {
        Poly(Vec::from_iter(Some((Monomial::default(), value.into())).filter(|(_, value)| !value.is_zero())))
    }

    pub fn var(var: Var) -> Poly {
        Poly(vec![(Monomial(SmallVec::from_slice(&[var])), Int::ONE)])
    }

    pub fn terms(&self) -> &[(Monomial, Int)] {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn degree(&self) -> usize {
        self.0.last().map_or(0, |(monomial, _)| monomial.len())
    }

    /// The term without variables.
    pub fn offset(&self) -> Int {
        self.0.first().filter(|(monomial, _)| monomial.is_empty()).map_or(Int::ZERO, |(_, value)| value.clone())
    }

    pub fn constant(&self) -> Option<Int> {
        (self.degree() == 0).then(|| self.offset())
    }

    pub fn is_unit(&self) -> bool {
        self.constant().is_some_and(|value| value.abs() == Int::ONE)
    }

    /// With repeats.
    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.0.iter().flat_map(|(monomial, _)| monomial.iter().copied())
    }

    pub fn uses(&self, var: Var) -> bool {
        self.vars().any(|own| own == var)
    }

    /// The terms that have a variable of this kind.
    pub fn part(&self, is_kind: impl Fn(Var) -> bool) -> Poly {
        Poly(self.0.iter().filter(|(monomial, _)| monomial.iter().any(|&var| is_kind(var))).cloned().collect())
    }

    /// The `a` for which `self - a * var` is without `var`.
    pub fn coefficient(&self, var: Var) -> Poly {
        Poly(
            self.0.iter().filter_map(|(monomial, factor)| Some((without(monomial, &[var])?, factor.clone()))).collect(),
        )
    }

    pub fn scaled(&self, by: &Int) -> Poly {
        Poly(
            self.0.iter().filter(|_| !by.is_zero()).map(|(monomial, factor)| (monomial.clone(), factor * by)).collect(),
        )
    }

    /// The sum, with `change` made to each coefficient of the other.
    fn merged(&self, other: &Poly, change: impl Fn(&Int) -> Int) -> Poly {
        let (mut all, mut own) = (Vec::with_capacity(self.0.len() + other.0.len()), self.0.iter().peekable());
        for (monomial, factor) in &other.0 {
            all.extend(std::iter::from_fn(|| own.next_if(|(own, _)| graded(own, monomial).is_lt())).cloned());
            let like = own.next_if(|(own, _)| own == monomial);
            let factor = like.map_or_else(|| change(factor), |(_, own)| own + &change(factor));
            all.extend((!factor.is_zero()).then(|| (monomial.clone(), factor)));
        }
        all.extend(own.cloned());
        Poly(all)
    }

    pub fn plus(&self, value: impl Into<Int>) -> Poly {
        self + &Poly::number(value)
    }

    /// What is at least 0 just where this is not.
    pub fn denied(&self) -> Poly {
        (-self).plus(-1)
    }

    /// The greatest common divisor of the coefficients.
    pub fn content(&self) -> Int {
        self.0.iter().fold(Int::ZERO, |gcd, (_, factor)| gcd.gcd(factor))
    }

    /// With each coefficient divided, and rounded down.
    pub fn divided(&self, by: &Int) -> Poly {
        let terms = self.0.iter().map(|(monomial, factor)| (monomial.clone(), floor(factor, by)));
        Poly(terms.filter(|(_, factor)| !factor.is_zero()).collect())
    }

    /// The normal form of `self >= 0` over the integers: the coefficients of the variables have no common factor.
    pub fn tightened(self) -> Poly {
        let varying = self.0.iter().filter(|(monomial, _)| !monomial.is_empty());
        let gcd = varying.fold(Int::ZERO, |gcd, (_, factor)| gcd.gcd(factor));
        if gcd > Int::ONE { self.divided(&gcd) } else { self }
    }

    /// Whether `self >= 0` says as much as `other >= 0` of the same sum. Both are tightened.
    pub fn implies(&self, other: &Poly) -> bool {
        self.varying() == other.varying() && self.offset() <= other.offset()
    }

    /// The terms with variables.
    pub fn varying(&self) -> &[(Monomial, Int)] {
        &self.0[usize::from(self.0.first().is_some_and(|(monomial, _)| monomial.is_empty()))..]
    }

    /// Long division by the leading term of `by`, with coefficients rounded towards 0.
    pub fn div_rem(&self, by: &Poly) -> (Poly, Poly) {
        let (mut quotient, mut rest, mut done) = (Poly::default(), self.clone(), None::<Monomial>);
        let Some((lead, size)) = by.0.last() else { return (quotient, rest) };
        while let Some((monomial, factor)) =
            rest.0.iter().rfind(|(own, _)| done.as_ref().is_none_or(|done| graded(own, done).is_lt())).cloned()
        {
            if let Some(left) = without(&monomial, lead) {
                let times = floor(&factor.abs(), &size.abs());
                let times = if factor.is_negative() == size.is_negative() { times } else { -&times };
                let step: Poly = [(left, times)].into_iter().collect();
                (quotient, rest) = (&quotient + &step, &rest - &(&step * by));
            }
            done = Some(monomial);
        }
        (quotient, rest)
    }

    pub fn div_exact(&self, by: &Poly) -> Option<Poly> {
        Some(self.div_rem(by)).filter(|(_, rest)| rest.is_zero()).map(|(quotient, _)| quotient)
    }

    pub fn value(&self, of: &impl Fn(Var) -> Int) -> Int {
        let term =
            |(monomial, factor): &(Monomial, Int)| monomial.iter().fold(factor.clone(), |all, &var| all * of(var));
        self.0.iter().fold(Int::ZERO, |sum, own| sum + term(own))
    }

    pub fn substitute(&self, with: &impl Fn(Var) -> Option<Poly>) -> Poly {
        let factor = |all: Poly, &var: &Var| &all * &with(var).unwrap_or_else(|| Poly::var(var));
        self.0.iter().flat_map(|(monomial, size)| monomial.iter().fold(Poly::number(size.clone()), factor).0).collect()
    }
}

impl Add for &Poly {
    type Output = Poly;
    fn add(self, other: &Poly) -> Poly {
        self.merged(other, Int::clone)
    }
}

impl Neg for &Poly {
    type Output = Poly;
    fn neg(self) -> Poly {
        self.scaled(&Int::from(-1))
    }
}

impl Sub for &Poly {
    type Output = Poly;
    fn sub(self, other: &Poly) -> Poly {
        self.merged(other, |factor| -factor)
    }
}

impl Mul for &Poly {
    type Output = Poly;
    fn mul(self, other: &Poly) -> Poly {
        if let Some(factor) = self.constant() {
            return other.scaled(&factor);
        }
        let product = |(a, p): &(Monomial, Int), (b, q): &(Monomial, Int)| {
            let mut monomial = a.clone();
            monomial.0.extend_from_slice(b);
            monomial.0.sort_unstable_by(|a, b| b.cmp(a));
            (monomial, p * q)
        };
        self.0.iter().flat_map(|a| other.0.iter().map(move |b| product(a, b))).collect()
    }
}
