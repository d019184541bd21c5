//! The functions that a numeration makes automatic: those on digits, and multiples of its quadratic unit.

use std::rc::Rc;

use grundy_rules::ir::{Binary, Compare, Cond, Real, Term, Unary};
use grundy_rules::{Int, Result, Surd};

use crate::dfa::Dfa;
use crate::formula::{Formula, Linear, Test};
use crate::fraction::{Fraction, Window};
use crate::terms::Case;
use crate::translator::Translator;

impl Translator<'_> {
    /// Of a natural number whose digits are 0 and 1: its first, or else its last, 1 alone.
    pub fn one_digit(&mut self, cases: impl Iterator<Item = Case>, first: bool, into: &mut Vec<Case>) -> Result<()> {
        // A state: the argument's digit in this letter, whether it has had a 1, and whether the result has.
        let step = |&(own, seen, kept): &(bool, bool, bool), track, digit| {
            let one = digit == 1;
            let allowed = if first { one == (own && !seen) } else { !(kept && own) && (own || !one) };
            Ok(if track == 0 { Some((one, seen, kept)) } else { allowed.then_some((false, seen || own, kept || one)) })
        };
        let relation = self.decider.machine(2, (false, false, false), &step, |&(_, seen, kept)| seen == kept)?;
        for case in cases {
            let ((case, argument), result) = (self.on_track(case), self.fresh());
            into.push(case.defining(result, Formula::In(relation.clone(), vec![argument, result])));
        }
        Ok(())
    }

    /// In base 2. A negative number has the opposite bits of its complement, without end.
    pub fn bitwise(&mut self, op: Binary, case: &Case, [x, y]: [&Linear; 2], into: &mut Vec<Case>) -> Result<()> {
        let bit = |a: bool, b: bool| match op {
            Binary::And => a && b,
            Binary::Or => a || b,
            _ => a != b,
        };
        for (left, x_negative) in case.clone().valued(x.clone()).by_sign(Linear::complement) {
            for (right, y_negative) in left.clone().valued(y.clone()).by_sign(Linear::complement) {
                let negative = bit(x_negative, y_negative);
                let step = |&so_far: &bool, track, digit| {
                    Ok(match (track, digit == 1) {
                        (0, one) => Some(one != x_negative),
                        (1, one) => Some(bit(so_far, one != y_negative)),
                        (_, one) => (so_far == (one != negative)).then_some(false),
                    })
                };
                let relation = self.decider.machine(3, false, &step, |_| true)?;
                let operands = vec![left.value.clone(), right.value.clone()];
                let ((case, tracks), result) = (self.on_tracks(right, operands), self.fresh());
                let value = if negative { Linear::track(result).complement() } else { Linear::track(result) };
                into.push(
                    case.defining(result, Formula::In(relation, vec![tracks[0], tracks[1], result])).valued(value),
                );
            }
        }
        Ok(())
    }

    /// In any numeration, with a constant. The other operand is a multiple of `2^k` plus a remainder, where the constant's
    /// bits from `k` on are all alike. They make of the multiple what 0 or -1 would.
    pub fn masked(&mut self, op: Binary, case: &Case, own: &Linear, mask: &Int, into: &mut Vec<Case>) -> Result<()> {
        let (modulus, mut rests) = (Int::from(1i64 << (mask.bits() + 1)), Vec::new());
        self.divide(&case.clone().valued(own.clone()), &modulus, true, &mut rests);
        for (case, rest) in
            rests.iter().flat_map(|case| (0..1i64 << (mask.bits() + 1)).map(move |rest| (case, Int::from(rest))))
        {
            let low = op.apply(&rest, mask)?;
            let factor = quotient(&(op.apply(&(&rest + &modulus), mask)? - low.clone()), &modulus);
            let (rest, low) = (Linear::number(rest), Linear::number(low));
            into.push(
                case.given(Formula::equal(&case.value, &rest)).valued((own.clone() - &rest).times(&factor) + &low),
            );
        }
        Ok(())
    }

    /// `popcount` or `valuation` in its own base, on a counter that falls back to `reset` when it would reach `end`.
    pub fn counted(&mut self, count: &Term, end: usize, reset: usize) -> Result<Option<Vec<Case>>> {
        let is_base = |radix: &Int| self.decider.numeration.is_base(radix);
        let (inner, of_zeros) = match count {
            Term::Unary(Unary::Popcount, inner) if is_base(&2.into()) => (inner, false),
            Term::Binary(Binary::Valuation, inner, base) if base.constant().is_some_and(is_base) => (inner, true),
            _ => return Ok(None),
        };
        // The counter is `None` during the leading zeros.
        let step = |counter: &Option<usize>, _, digit| {
            let bumped = |counter: usize| if counter + 1 == end { reset } else { counter + 1 };
            Ok(Some(match (of_zeros, digit) {
                (true, 0) => counter.map(bumped),
                (true, _) => Some(0),
                (false, 0) => *counter,
                (false, _) => Some(bumped(counter.unwrap_or(0))),
            }))
        };
        let mut cases = Vec::new();
        for (case, _) in self.term(inner)?.iter().flat_map(|case| case.by_sign(Linear::negated)) {
            let (case, track) = self.on_track(case);
            for value in 0..end {
                let set = self.decider.machine(1, None, &step, |counter| counter.unwrap_or(0) == value)?;
                cases.push(case.given(Formula::In(set, vec![track])).valued(Linear::number(value)));
            }
        }
        Ok(Some(cases))
    }

    /// Something with the sign of `count - bound`, or if `mirrored` of `bound - count`.
    pub fn count_against(&mut self, count: &Term, bound: &Int, mirrored: bool) -> Result<Vec<Case>> {
        let above = bound.to_i64().filter(|&bound| bound < 300).map(|bound| bound.max(0) as usize + 1);
        let counted = above.map_or(Ok(None), |above| self.counted(count, above + 1, above))?;
        let difference = |case: Case| {
            let excess = case.value.clone() - &Linear::number(bound.clone());
            case.valued(if mirrored { excess.negated() } else { excess })
        };
        let simpler = above.and_then(|above| by_divisibility(count, above));
        Ok(counted
            .map_or_else(|| self.term(simpler.as_ref().unwrap_or(count)), Ok)?
            .into_iter()
            .map(difference)
            .collect())
    }

    /// `floor(real)`, if the real is `(rest + multiple * β) / denominator` for whole terms and the numeration's unit or
    /// continued fraction `β`, where `aβ² = tβ + s`.
    pub fn linear_floor(&mut self, real: &Real) -> Result<Option<Vec<Case>>> {
        let Some(summands) = summands(real) else { return Ok(None) };
        let (t, s) = self.decider.numeration.unit().unwrap_or((0, 0));
        let [a, t, s] = self.decider.numeration.fraction().map_or(Ok([1, t, s]), Fraction::equation)?;
        let (mut fractions, mut denominator) = (Vec::new(), Int::ONE);
        for (term, Surd { rational, irrational, radicand, denominator: under }) in summands {
            // `2aβ - t` is the root of `t² + 4as`, which must be `m²` times the radicand.
            let square = (t * t + 4 * a * s) as u64;
            let m = square.checked_div(radicand).map_or(1, u64::isqrt);
            if radicand != 0 && (m == 0 || m * m * radicand != square) {
                return Ok(None);
            }
            let m = Int::from(m);
            let parts = [&rational * &m - &irrational * &t.into(), &irrational * &(2 * a).into(), under * m];
            let common = parts[0].gcd(&parts[1]).gcd(&parts[2]);
            let parts = parts.map(|part| quotient(&part, &common));
            denominator = Binary::Mul.apply(&denominator, &quotient(&parts[2], &denominator.gcd(&parts[2])))?;
            fractions.push((term, parts));
        }
        let mut cases = Vec::new();
        for (case, values) in self.tuple(fractions.iter().map(|(term, _)| term))? {
            let sum = |index: usize| {
                let scaled = |(value, (_, parts)): (&Linear, &(Term, [Int; 3]))| {
                    value.times(&(&parts[index] * &quotient(&denominator, &parts[2])))
                };
                values.iter().zip(&fractions).map(scaled).fold(Linear::default(), |sum, part| sum + &part)
            };
            for whole in self.times_unit(case.valued(sum(1)), t, s)? {
                let numerator = sum(0) + &whole.value;
                match denominator == Int::ONE {
                    true => cases.push(whole.valued(numerator)),
                    false => self.divide(&whole.valued(numerator), &denominator, false, &mut cases),
                }
            }
        }
        Ok(Some(cases))
    }

    /// `floor(nβ)`. With a 0 appended to its digits, `n` becomes `floor((n + 1)β) - t` if `s` is 1, and `ceil(nβ)` if
    /// `s` is -1; `docs/certificates.md` has the proof.
    fn times_unit(&mut self, case: Case, t: i64, s: i64) -> Result<Vec<Case>> {
        if case.value == Linear::default() {
            return Ok(vec![case]);
        }
        let step = |&owed: &u8, track, digit| Ok(if track == 0 { (digit == owed).then_some(0) } else { Some(digit) });
        let [before, after, size, floor] = [(); 4].map(|()| self.fresh());
        let (shift, (earlier, more)) = match self.decider.numeration.fraction() {
            Some(fraction) => (self.by_numerators(fraction)?, (1, 0)),
            None => (self.decider.machine(2, 0, &step, |&owed| owed == 0)?, if s == 1 { (1, t) } else { (0, -1) }),
        };
        let graph = self.decider.exists(
            &[before, after],
            [
                Formula::In(shift, vec![before, after]),
                Formula::equal(&Linear::track(size), &(Linear::track(before) + &Linear::number(earlier))),
                Formula::equal(&Linear::track(floor), &(Linear::track(after) + &Linear::number(more))),
            ],
        )?;
        let is_zero = Formula::atom(case.value.clone(), Test::Zero);
        let mut cases = vec![case.given(is_zero.clone()).valued(Linear::default())];
        for (case, negative) in case.given(!is_zero).by_sign(Linear::negated) {
            let (case, own) = self.on_track(case);
            let case =
                case.defining(floor, graph.substitute(&|track| Linear::track(if track == size { own } else { track })));
            // `nβ` is irrational, so the floor of its negation is one below the negation of its floor.
            cases.push(if negative { case.valued(Linear::track(floor).complement()) } else { case });
        }
        Ok(cases)
    }

    /// The pairs `(n, z)` where `z` has the digits of `n` with the numerators for place values. Then `z` is
    /// `floor((n + 1)α)` (Ostrowski). No numerator exceeds its denominator, so `n` weighs at most as `a n` would.
    fn by_numerators(&self, fraction: &Fraction) -> Result<Rc<Dfa>> {
        let (numeration, weights, [a, ..]) = (self.decider.numeration, fraction.numerators()?, fraction.equation()?);
        let step = |window: &Window, track: usize, digit: u8| {
            let [x, y] =
                if track == 0 { fraction.place(digit).map_or([0; 2], |place| weights[place]) } else { [-a, 0] };
            let Some(mut next) = numeration.read(window, track, digit, x * numeration.count(digit))? else {
                return Ok(None);
            };
            next[1] += y * numeration.count(digit);
            Ok((track == 0 || numeration.settles(&next, &[a, -a], 0, true).is_none()).then_some(next))
        };
        self.decider.machine(2, Window::default(), &step, |window| window[0] == 0)
    }
}

/// A valuation, or `most` if that is less, as the number of powers of its base that divide.
fn by_divisibility(count: &Term, most: usize) -> Option<Term> {
    let Term::Binary(Binary::Valuation, inner, base) = count else { return None };
    let base = base
        .constant()?
        .to_i64()
        .filter(|&base| base >= 2 && base.checked_pow(most as u32).is_some_and(|top| top <= 4096))?;
    let unless = |term: Term, then: usize, otherwise| {
        Term::choice(Cond::compare(Compare::Ne, term, Term::number(0)), Term::number(then), otherwise)
    };
    let rest = |power: usize| Term::binary(Binary::Mod, (**inner).clone(), Term::number(base.pow(power as u32)));
    let counted = (0..most).rfold(Term::number(most), |higher, power| unless(rest(power + 1), power, higher));
    Some(Term::choice(Cond::compare(Compare::Eq, (**inner).clone(), Term::number(0)), Term::number(0), counted))
}

fn quotient(number: &Int, divisor: &Int) -> Int {
    number.div_mod(divisor).expect("the divisor is positive").0
}

/// The real as a sum of whole terms, each times a constant.
pub fn summands(real: &Real) -> Option<Vec<(Term, Surd)>> {
    let scaled = |real: &Real, by: Surd| -> Option<Vec<_>> {
        summands(real)?.into_iter().map(|(term, factor)| Some((term, factor.times(&by).ok()?))).collect()
    };
    match (real, real.constant()) {
        (_, Some(value)) => Some(vec![(Term::number(1), value)]),
        (Real::Term(term), _) => Some(vec![(term.clone(), Int::ONE.into())]),
        (Real::Neg(a), _) => scaled(a, Int::from(-1).into()),
        (Real::Add(a, b), _) => Some([summands(a)?, summands(b)?].concat()),
        (Real::Mul(a, b), _) => a.constant().map_or_else(|| scaled(a, b.constant()?), |factor| scaled(b, factor)),
        _ => None,
    }
}
