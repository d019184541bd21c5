//! The arithmetic of linear forms.

use std::borrow::Borrow;

use crate::Int;

/// What a form is a sum of.
pub trait Atom: Clone + PartialEq {
    /// The type of its multiples.
    type Weight: Clone + Default + PartialEq + From<i64>;

    /// The variable with this index.
    fn variable(index: usize) -> Self;

    /// Its place in a form.
    fn rank(&self) -> impl Ord + use<Self>;

    /// `a + factor * b`, unless that is too large for a weight, or if `constant` for the constant.
    fn sum(a: &Self::Weight, factor: &Self::Weight, b: &Self::Weight, constant: bool) -> Option<Self::Weight>;

    /// `a + factor * b`, where [`Atom::sum`] fails.
    fn overflow(a: &Weighted<Self>, factor: &Self::Weight, b: &Weighted<Self>) -> Weighted<Self>;
}

/// A constant plus multiples of atoms. As a constraint, it says that its value is at least 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Weighted<A, W = <A as Atom>::Weight> {
    /// By rank. No weight is 0.
    pub terms: Vec<(A, W)>,
    /// The constant.
    pub constant: W,
}

impl<A, W: Default> Default for Weighted<A, W> {
    fn default() -> Self {
        Weighted { terms: Vec::new(), constant: W::default() }
    }
}

impl<A: Atom<Weight = W>, W: Clone + Default + PartialEq + From<i64>> Weighted<A, W> {
    /// One variable.
    pub fn variable(index: usize) -> Self {
        Weighted { terms: vec![(A::variable(index), 1.into())], constant: W::default() }
    }

    /// A constant.
    pub fn number(value: W) -> Self {
        Self::default().plus(value, &Weighted { terms: Vec::new(), constant: 1.into() })
    }

    /// The value, if there is no atom.
    pub fn as_number(&self) -> Option<W> {
        self.terms.is_empty().then(|| self.constant.clone())
    }

    /// The weight of a variable.
    pub fn weight(&self, index: usize) -> W {
        self.terms.iter().find(|term| term.0 == A::variable(index)).map(|term| term.1.clone()).unwrap_or_default()
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: impl Borrow<W>, other: &Self) -> Self {
        let (factor, zero) = (factor.borrow(), W::default());
        let exact = || {
            let mut terms = Vec::with_capacity(self.terms.len() + other.terms.len());
            terms.extend_from_slice(&self.terms);
            for (atom, weight) in &other.terms {
                match terms.iter_mut().find(|known| known.0 == *atom) {
                    Some(known) => known.1 = A::sum(&known.1, factor, weight, false)?,
                    None => terms.push((atom.clone(), A::sum(&zero, factor, weight, false)?)),
                }
            }
            terms.retain(|term| term.1 != zero);
            if !self.terms.is_empty() && !other.terms.is_empty() {
                terms.sort_by_key(|term| term.0.rank());
            }
            Some(Weighted { terms, constant: A::sum(&self.constant, factor, &other.constant, true)? })
        };
        exact().unwrap_or_else(|| A::overflow(self, factor, other))
    }

    /// `self - other`.
    pub fn minus(&self, other: &Self) -> Self {
        self.plus(W::from(-1), other)
    }

    /// `factor * self`.
    pub fn times(&self, factor: impl Borrow<W>) -> Self {
        Self::default().plus(factor, self)
    }

    /// `-self`.
    pub fn negated(&self) -> Self {
        Self::default().minus(self)
    }

    /// `self + by`.
    pub fn offset(&self, by: i64) -> Self {
        self.plus(W::from(by), &Weighted { terms: Vec::new(), constant: 1.into() })
    }

    /// What is at least 0 exactly when this is not.
    pub fn opposite(&self) -> Self {
        self.negated().offset(-1)
    }

    /// With `value` in the place of an atom.
    pub fn replace(&self, atom: &A, value: &Self) -> Self {
        let Some(index) = self.terms.iter().position(|term| term.0 == *atom) else { return self.clone() };
        let mut rest = self.clone();
        let (_, weight) = rest.terms.remove(index);
        rest.plus(weight, value)
    }

    /// With 0 in the place of a variable.
    pub fn without(&self, index: usize) -> Self {
        let terms = self.terms.iter().filter(|term| term.0 != A::variable(index)).cloned().collect();
        Weighted { terms, constant: self.constant.clone() }
    }
}

/// A form in variables, with weights of any size.
pub type Linear = Weighted<usize>;

impl Atom for usize {
    type Weight = Int;

    fn variable(index: usize) -> usize {
        index
    }

    fn rank(&self) -> impl Ord + use<> {
        *self
    }

    fn sum(a: &Int, factor: &Int, b: &Int, _: bool) -> Option<Int> {
        Some(a + &(factor * b))
    }

    fn overflow(_: &Linear, _: &Int, _: &Linear) -> Linear {
        unreachable!("every sum is exact")
    }
}

impl Linear {
    /// Whether the variable occurs.
    pub fn uses(&self, variable: usize) -> bool {
        self.terms.iter().any(|term| term.0 == variable)
    }

    /// The greatest common divisor of the weights; 1 if there are none.
    pub fn content(&self) -> Int {
        self.terms.iter().fold(Int::ZERO, |gcd, term| gcd.gcd(&term.1)).max(Int::ONE)
    }

    /// The same constraint on integers, in lowest terms.
    pub fn tightened(mut self) -> Linear {
        let content = self.content();
        for number in self.terms.iter_mut().map(|term| &mut term.1).chain([&mut self.constant]) {
            *number = number.div_mod(&content).unwrap_or_default().0;
        }
        self
    }
}
