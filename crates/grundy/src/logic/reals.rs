//! `floor` of a linear form with coefficients in a quadratic field.
//!
//! Let `β² = tβ + s` be the unit that the numeration is built on. Appending a zero digit multiplies by `β` up to an
//! error that the greedy digits confine to an interval of length 1, so for `n >= 1`, `floor(nβ)` is `shift(n - 1) + t`
//! if `s = 1`, and `shift(n) - 1` if `s = -1`. If `β` is the numeration's continued fraction, it is `shift(n - 1)`. Every
//! other multiple of the field's root is rational in that.

use std::sync::Arc;

use grundy_automata::{Digitwise, Formula, Linear, Numeration, Relation};
use grundy_rules::Surd;
use grundy_rules::ir::Real;
use num_bigint::BigInt;
use num_integer::Integer;

use super::case::Case;
use super::limits::{Obstacle, Result};
use super::translator::Translator;

/// Where `case` applies, the real is `(case.value + root * sqrt(radicand)) / denominator`.
#[derive(Clone)]
struct Form {
    case: Case,
    root: Linear,
    radicand: u64,
    denominator: BigInt,
}

impl Form {
    fn scaled(self, factor: &Surd) -> Form {
        let (p, q, radicand) =
            (factor.rational.to_big(), factor.irrational.to_big(), self.radicand.max(factor.radicand));
        let (a, b) = (self.case.value.clone(), self.root);
        Form {
            case: self.case.valued(a.clone() * p.clone() + b.clone() * (&q * radicand)),
            root: a * q + b * p,
            radicand,
            denominator: self.denominator * factor.denominator.to_big(),
        }
    }

    fn plus(&self, other: &Form) -> Form {
        let sum = |a: &Linear, b: &Linear| a.clone() * other.denominator.clone() + b.clone() * self.denominator.clone();
        Form {
            case: self.case.clone().and(&other.case).valued(sum(&self.case.value, &other.case.value)),
            root: sum(&self.root, &other.root),
            radicand: self.radicand.max(other.radicand),
            denominator: &self.denominator * &other.denominator,
        }
    }
}

fn whole(case: Case) -> Form {
    Form { case, root: Linear::default(), radicand: 0, denominator: 1.into() }
}

impl Translator<'_> {
    fn real(&mut self, real: &Real) -> Result<Vec<Form>> {
        if let Some(value) = real.constant() {
            return Ok(vec![whole(Case::of(Linear::number(1))).scaled(&value)]);
        }
        let nonlinear = Obstacle::Unsupported("a `floor` of something that is not linear");
        let (inner, factor) = match real {
            Real::Term(term) => return Ok(self.term(term)?.into_iter().map(whole).collect()),
            Real::Add(a, b) => {
                let (left, right) = (self.real(a)?, self.real(b)?);
                if left.len() * right.len() > 1024 {
                    return Err(nonlinear);
                }
                return Ok(left.iter().flat_map(|a| right.iter().map(|b| a.plus(b))).collect());
            }
            Real::Neg(a) => (a, Surd::from(grundy_rules::Int::from(-1))),
            Real::Mul(a, b) => {
                b.constant().map(|factor| (a, factor)).or(a.constant().map(|factor| (b, factor))).ok_or(nonlinear)?
            }
            _ => return Err(nonlinear),
        };
        Ok(self.real(inner)?.into_iter().map(|form| form.scaled(&factor)).collect())
    }

    pub(super) fn floor(&mut self, real: &Real) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for Form { case, root, radicand, denominator } in self.real(real)? {
            if root == Linear::default() {
                cases.extend(self.divide(case, &denominator, false, false));
                continue;
            }
            // sqrt(radicand) = (2aβ - t) / m, because t² + 4as = m² radicand.
            let in_field = |[lead, trace, sign]: [i64; 3]| {
                let square = (trace * trace + 4 * lead * sign) as u64;
                Some((lead, trace, (square / radicand).isqrt())).filter(|(_, _, m)| m * m * radicand == square)
            };
            let (lead, trace, m) = self.arithmetic.numeration.irrational().and_then(in_field).ok_or_else(|| {
                Obstacle::Unsupported(match Numeration::ostrowski(radicand) {
                    Some(_) => "`phi` or `sqrt` outside its own Ostrowski numeration",
                    None => "a square root whose numeration needs more than the limit of 250 digits",
                })
            })?;
            let ([rest, multiple], denominator) =
                lowest_terms([case.value.clone() * m - root.clone() * trace, root * (2 * lead)], denominator * m);
            let beatty = self.beatty()?;
            for (case, negative) in Self::by_sign(vec![case.valued(multiple)], false, 0) {
                let ((case, n), floor) = (self.on_track(case), self.fresh());
                let case = case.hiding(floor).given(Formula::Apply(beatty.clone(), vec![n, floor]));
                let case =
                    case.valued(rest.clone() + if negative { -Linear::var(floor) + -1 } else { Linear::var(floor) });
                cases.extend(if denominator == 1.into() {
                    vec![case]
                } else {
                    self.divide(case, &denominator, false, false)
                });
            }
        }
        Ok(cases)
    }

    /// The pairs `(n, floor(nβ))`.
    fn beatty(&self) -> Result<Arc<Relation>> {
        let [n, floor, before, after] = [0, 1, 2, 3].map(Linear::var);
        let (back, offset) = match self.arithmetic.numeration.unit() {
            Some((trace, 1)) => (1, trace),
            Some(_) => (0, -1),
            None => (1, 0),
        };
        let positive = Formula::all([
            Formula::less(Linear::default(), n.clone()),
            Formula::equal(n.clone(), before + back),
            Formula::Apply(Arc::new(self.arithmetic.digitwise(Digitwise::Shift)?), vec![2, 3]),
            Formula::equal(floor.clone(), after + offset),
        ]);
        self.relation(
            &Formula::any([Formula::equal(n + floor, Linear::default()), Formula::exists(vec![2, 3], positive)]),
            &[0, 1],
        )
    }
}

fn lowest_terms(forms: [Linear; 2], denominator: BigInt) -> ([Linear; 2], BigInt) {
    let numbers = forms.iter().flat_map(|form| form.terms().iter().map(|(_, c)| c).chain([form.constant()]));
    let gcd = numbers.fold(denominator.clone(), |gcd, number| gcd.gcd(number));
    let cut = |form: Linear| {
        form.terms().iter().map(|(var, c)| Linear::var(*var) * (c / &gcd)).sum::<Linear>()
            + Linear::number(form.constant() / &gcd)
    };
    (forms.map(cut), denominator / &gcd)
}
