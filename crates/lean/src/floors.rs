//! `floor` of a linear form over a quadratic field, in terms of `⌊nβ⌋` for the field's unit `β`.

use grundy_automata::Numeration;
use grundy_rules::ir::{Binary, Real, Term};
use grundy_rules::{Int, Surd};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

/// `(whole + ⌊multiple * β⌋) / denominator`, rounded down, where `β² = trace * β + 1`.
pub struct Floor {
    pub whole: Term,
    pub multiple: Term,
    pub trace: u32,
    pub denominator: Int,
}

/// Each term with its coefficient.
fn summands(real: &Real) -> Option<Vec<(Surd, Term)>> {
    if let Some(value) = real.constant() {
        return Some(vec![(value, Term::number(1))]);
    }
    let (inner, factor) = match real {
        Real::Term(term) => return Some(vec![(Int::ONE.into(), term.clone())]),
        Real::Add(a, b) => return Some([summands(a)?, summands(b)?].concat()),
        Real::Neg(a) => (a, Surd::from(Int::from(-1))),
        Real::Mul(a, b) => b.constant().map(|factor| (a, factor)).or(a.constant().map(|factor| (b, factor)))?,
        _ => return None,
    };
    summands(inner)?.into_iter().map(|(own, term)| Some((own.times(&factor).ok()?, term))).collect()
}

fn total<'a>(parts: impl Iterator<Item = (BigInt, &'a Term)>) -> Term {
    let scaled = |factor: BigInt, term: &Term| match factor.is_one() {
        true => term.clone(),
        false => Term::binary(Binary::Mul, Term::number(factor), term.clone()),
    };
    let add = |sum: Option<Term>, (factor, term): (BigInt, &Term)| {
        let op = if factor.is_negative() { Binary::Sub } else { Binary::Add };
        Some(sum.map_or_else(|| scaled(factor.clone(), term), |sum| Term::binary(op, sum, scaled(factor.abs(), term))))
    };
    parts.filter(|(factor, _)| !factor.is_zero()).fold(None, add).unwrap_or(Term::number(0))
}

/// The error names what is in the way.
pub fn read(real: &Real) -> Result<Floor, &'static str> {
    let summands = summands(real).ok_or("a `floor` of something that is not linear")?;
    // The root is (2β - trace) / m, because trace² + 4 = m² radicand.
    let (trace, m) = match summands.iter().map(|(own, _)| own.radicand).max().filter(|&radicand| radicand > 0) {
        None => (0, 1),
        Some(radicand) => match Numeration::ostrowski(radicand).and_then(|own| own.unit()) {
            Some((trace, 1)) => (trace, ((trace * trace + 4) as u64 / radicand).isqrt()),
            _ => return Err("a square root whose field has no small unit of norm -1"),
        },
    };
    let common = summands.iter().fold(BigInt::one(), |lcm, (own, _)| lcm.lcm(&own.denominator.to_big()));
    let split = |own: &Surd| {
        let (scale, root) = (&common / own.denominator.to_big(), own.irrational.to_big());
        [(own.rational.to_big() * m - &root * trace) * &scale, root * 2 * scale]
    };
    let coefficients: Vec<[BigInt; 2]> = summands.iter().map(|(own, _)| split(own)).collect();
    let gcd = coefficients.iter().flatten().fold(&common * m, |gcd, own| gcd.gcd(own));
    let side = |at: usize| total(coefficients.iter().zip(&summands).map(|(own, (_, term))| (&own[at] / &gcd, term)));
    Ok(Floor { whole: side(0), multiple: side(1), trace: trace as u32, denominator: (&common * m / &gcd).into() })
}
