//! Terms as piecewise linear forms over natural variables.

use std::sync::Arc;

use grundy_automata::{Digitwise, Formula, Linear, Stop, Var};
use grundy_rules::Int;
use grundy_rules::ir::{Binary, Measure, Term, Unary};
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::case::{
    Case, Counter, MOST_CASES, UNROLL, by_low_bits, is_count, remainder, valuation_up_to, with_counts_modulo,
};
use super::limits::{Obstacle, Result};
use super::translator::{Mode, Translator};

impl Translator<'_> {
    pub(super) fn term(&mut self, term: &Term) -> Result<Vec<Case>> {
        if let Some((inner, modulus)) = remainder(term).filter(|(inner, _)| !is_count(inner))
            && let Some(congruent) = with_counts_modulo(inner, modulus)
        {
            return self.term(&Term::binary(Binary::Mod, congruent, Term::number(modulus)));
        }
        let mut cases = match term {
            Term::Const(value) => vec![Case::of(Linear::number(value.to_big()))],
            Term::Var(slot) => vec![Case::of(self.env[slot].clone())],
            Term::If(test, a, b) => {
                let (yes, no) = (self.cond(test, Mode::May)?, !self.cond(test, Mode::Must)?);
                let mut cases: Vec<Case> = self.term(a)?.into_iter().map(|case| case.given(yes.clone())).collect();
                cases.extend(self.term(b)?.into_iter().map(|case| case.given(no.clone())));
                cases
            }
            Term::Floor(real) => self.floor(real)?,
            Term::Measure(Measure::Grundy, tuple) => self.value_of(tuple, false)?,
            Term::Measure(Measure::Remoteness, _) => return Err(Obstacle::Unsupported("`remoteness`")),
            Term::Flat(..) => return Err(Obstacle::Unsupported("a list")),
            Term::Aggregate(_) => return Err(Obstacle::Unsupported("an aggregate over a range that is not short")),
            Term::Unary(op, a) => match self.unary(*op, a) {
                Err(Obstacle::Unsupported(what)) => self.by_values(a, what, &|value| Term::unary(*op, value))?,
                other => other?,
            },
            Term::Binary(op, a, b) => match (remainder(term), self.binary(*op, a, b)) {
                (Some((count, modulus)), Err(_)) if is_count(count) => self.counted(count, Counter::Modulo(modulus))?,
                (_, Err(Obstacle::Unsupported(what))) => self
                    .by_values(b, what, &|value| Term::binary(*op, (**a).clone(), value))
                    .or_else(|_| self.by_values(a, what, &|value| Term::binary(*op, value, (**b).clone())))?,
                (_, other) => other?,
            },
        };
        cases.retain(Case::is_possible);
        if cases.len() > MOST_CASES { Err(Stop::TooLarge.into()) } else { Ok(cases) }
    }

    /// Translates `whole(part)` by trying each value of a `part` that has few.
    fn by_values(&mut self, part: &Term, what: &'static str, whole: &dyn Fn(Term) -> Term) -> Result<Vec<Case>> {
        let values = self.bounds.term(part).members(UNROLL).filter(|_| part.constant().is_none());
        let (values, mut cases) = (values.ok_or(Obstacle::Unsupported(what))?, Vec::new());
        for value in values {
            let is_value = self.equate(Linear::number(value.to_big()), part)?;
            cases.extend(self.term(&whole(Term::Const(value)))?.into_iter().map(|case| case.given(is_value.clone())));
        }
        Ok(cases)
    }

    /// The case with its value moved to a variable, so that it does not apply where it is negative.
    pub(super) fn on_track(&mut self, case: Case) -> (Case, Var) {
        match case.value.as_var() {
            Some(var) => (case, var),
            None => {
                let var = self.fresh();
                let named = Formula::equal(Linear::var(var), case.value.clone());
                (case.hiding(var).given(named), var)
            }
        }
    }

    /// The cases split by sign: the absolute value less `offset` if negative, and whether it is.
    pub(super) fn by_sign(cases: Vec<Case>, natural: bool, offset: i64) -> Vec<(Case, bool)> {
        let split = |case: Case| {
            let (value, zero) = (case.value.clone(), Linear::default());
            let below = case.clone().given(Formula::less(value.clone(), zero.clone())).valued(-value.clone() + -offset);
            [Some((case.given(Formula::at_most(zero, value)), false)), (!natural).then_some((below, true))]
        };
        cases.into_iter().flat_map(split).flatten().filter(|(case, _)| case.is_possible()).collect()
    }

    fn signed(&mut self, term: &Term, offset: i64) -> Result<Vec<(Case, bool)>> {
        Ok(Self::by_sign(self.term(term)?, self.bounds.term(term).is_natural(), offset))
    }

    fn unary(&mut self, op: Unary, a: &Term) -> Result<Vec<Case>> {
        let numeration = self.arithmetic.numeration;
        let kind = match op {
            Unary::Neg => {
                return Ok(self.term(a)?.into_iter().map(|case| Case { value: -case.value.clone(), ..case }).collect());
            }
            Unary::Abs => return Ok(self.signed(a, 0)?.into_iter().map(|(case, _)| case).collect()),
            Unary::Lowbit if numeration.radix() == Some(2) => Digitwise::Lowest,
            Unary::Highbit if numeration.radix() == Some(2) => Digitwise::Highest,
            Unary::ZeckLow if numeration.is_zeckendorf() => Digitwise::Lowest,
            Unary::Lowbit | Unary::Highbit => {
                return Err(Obstacle::Unsupported("`lowbit` or `highbit` outside base 2"));
            }
            Unary::ZeckLow => return Err(Obstacle::Unsupported("`zeck_low` outside the Zeckendorf numeration")),
            Unary::Isqrt => return Err(Obstacle::Unsupported("`isqrt`")),
            Unary::Popcount => return Err(Obstacle::Unsupported("`popcount` as a number")),
            Unary::Fib => return Err(Obstacle::Unsupported("`fib` of a variable (where `isfib` may do instead)")),
        };
        let relation = Arc::new(self.arithmetic.digitwise(kind)?);
        let mut cases = Vec::new();
        for (case, _) in self.signed(a, 0)? {
            let ((case, x), y) = (self.on_track(case), self.fresh());
            cases.push(case.hiding(y).given(Formula::Apply(relation.clone(), vec![x, y])).valued(Linear::var(y)));
        }
        Ok(cases)
    }

    fn binary(&mut self, op: Binary, a: &Term, b: &Term) -> Result<Vec<Case>> {
        if matches!(op, Binary::And | Binary::Or | Binary::Xor) {
            return self.bitwise(op, a, b);
        }
        let (left, right) = (self.term(a)?, self.term(b)?);
        if left.len() * right.len() > MOST_CASES {
            return Err(Stop::TooLarge.into());
        }
        let naturals = self.bounds.term(a).is_natural() && self.bounds.term(b).is_natural();
        let mut cases = Vec::new();
        for (left, right) in left.iter().flat_map(|left| right.iter().map(move |right| (left, right))) {
            let (case, x, y) = (left.clone().and(right), left.value.clone(), right.value.clone());
            match (op, x.as_constant().cloned(), y.as_constant().cloned()) {
                (Binary::Add, ..) => cases.push(case.valued(x + y)),
                (Binary::Sub, ..) => cases.push(case.valued(x - y)),
                (Binary::Mul, Some(factor), _) => cases.push(case.valued(y * factor)),
                (Binary::Mul, _, Some(factor)) => cases.push(case.valued(x * factor)),
                (Binary::Mul, ..) => return Err(Obstacle::Unsupported("a product of two variables")),
                (Binary::Div | Binary::Mod, _, Some(divisor)) if !divisor.is_zero() => {
                    cases.extend(self.divide(case, &divisor, op == Binary::Mod, naturals));
                }
                (Binary::Div | Binary::Mod, _, Some(_)) => return Err(Obstacle::Unsupported("division by zero")),
                (Binary::Div | Binary::Mod, ..) => return Err(Obstacle::Unsupported("division by a variable")),
                (Binary::Min | Binary::Max, ..) => {
                    let (low, high) = if op == Binary::Min { (x.clone(), y.clone()) } else { (y.clone(), x.clone()) };
                    let ways = [(Formula::at_most(low.clone(), high.clone()), x), (Formula::less(high, low), y)];
                    if naturals {
                        let var = self.fresh();
                        let ways =
                            ways.map(|(when, value)| Formula::all([when, Formula::equal(Linear::var(var), value)]));
                        cases.push(case.hiding(var).given(Formula::any(ways)).valued(Linear::var(var)));
                    } else {
                        cases.extend(ways.map(|(when, value)| case.clone().given(when).valued(value)));
                    }
                }
                (Binary::Pow, _, Some(exponent)) if exponent == 1.into() => cases.push(case),
                (Binary::Pow, Some(_), Some(_)) => {
                    return Err(Obstacle::Unsupported("a power with a negative exponent, or too large to compute"));
                }
                (Binary::Pow, None, Some(_)) => return Err(Obstacle::Unsupported("a power of a variable")),
                (Binary::Pow, ..) => {
                    return Err(Obstacle::Unsupported("a variable exponent (where `ispow` may do instead)"));
                }
                (Binary::Gcd, ..) => return Err(Obstacle::Unsupported("`gcd`")),
                _ => return Err(Obstacle::Unsupported("`valuation` as a number")),
            }
        }
        Ok(cases)
    }

    /// The quotient, or the remainder, of the case's value by a constant other than 0.
    pub(super) fn divide(&mut self, case: Case, divisor: &BigInt, remainder: bool, natural: bool) -> Vec<Case> {
        let (var, sign) = (self.fresh(), divisor.signum());
        let (value, divisor, case) = (case.value.clone() * sign.clone(), divisor.abs(), case.hiding(var));
        let below = |rest: Linear| Formula::less(rest, Linear::number(divisor.clone()));
        if let Some(modulus) = u32::try_from(&divisor).ok().filter(|&modulus| remainder && modulus < 1 << 22) {
            let congruent = Formula::residue(value - Linear::var(var), modulus, &[0]);
            return vec![case.given(congruent).given(below(Linear::var(var))).valued(Linear::var(var) * sign)];
        }
        let one_sign = |quotient: Linear| {
            let rest = value.clone() - quotient.clone() * divisor.clone();
            let case = case.clone().given(Formula::at_most(Linear::default(), rest.clone())).given(below(rest.clone()));
            case.valued(if remainder { rest * sign.clone() } else { quotient })
        };
        let signs = if natural && sign.is_positive() || value.is_natural() { 1 } else { 2 };
        [Linear::var(var), -Linear::var(var) + -1].into_iter().take(signs).map(one_sign).collect()
    }

    /// A negative operand is the complement of a natural one, as in two's complement.
    fn bitwise(&mut self, op: Binary, a: &Term, b: &Term) -> Result<Vec<Case>> {
        if self.arithmetic.numeration.radix() != Some(2) {
            let split = [(a, b), (b, a)].into_iter().find_map(|(own, mask)| by_low_bits(op, own, mask.constant()?));
            let is_few = |own: &Term| own.constant().is_none() && self.bounds.term(own).members(UNROLL).is_some();
            return match split.filter(|_| !is_few(a) && !is_few(b)) {
                Some(split) => self.term(&split),
                None => Err(Obstacle::Unsupported("a bitwise operator outside base 2")),
            };
        }
        let bit = |x: bool, y: bool| match op {
            Binary::And => x && y,
            Binary::Or => x || y,
            _ => x != y,
        };
        let (left, right, mut cases) = (self.signed(a, 1)?, self.signed(b, 1)?, Vec::new());
        if left.len() * right.len() > MOST_CASES {
            return Err(Stop::TooLarge.into());
        }
        for ((left, p), (right, q)) in left.iter().flat_map(|left| right.iter().map(move |right| (left, right))) {
            let negative = bit(*p, *q);
            let table = (0..4).map(|xy| u8::from(bit(*p != (xy >= 2), *q != (xy % 2 == 1)) != negative) << xy).sum();
            let relation = Arc::new(self.arithmetic.digitwise(Digitwise::Boolean(table))?);
            let ((left, x), (right, y), z) = (self.on_track(left.clone()), self.on_track(right.clone()), self.fresh());
            let case = left.and(&right).hiding(z).given(Formula::Apply(relation, vec![x, y, z]));
            cases.push(case.valued(if negative { -Linear::var(z) + -1 } else { Linear::var(z) }));
        }
        Ok(cases)
    }

    /// `popcount(x)` or `valuation(x, p)`, as far as `counter` asks.
    pub(super) fn counted(&mut self, count: &Term, counter: Counter) -> Result<Vec<Case>> {
        let unsupported = Obstacle::Unsupported("`popcount` or `valuation` in this form");
        let (inner, base, trailing_zeros) = match count {
            Term::Binary(_, inner, base) => (inner, base.constant().and_then(Int::to_i64), true),
            Term::Unary(_, inner) => (inner, Some(2), false),
            _ => return Err(unsupported),
        };
        let wrap = match counter {
            Counter::Modulo(modulus) => Some((modulus, 0)),
            Counter::Beyond(top) => {
                top.to_i64().filter(|&top| top < UNROLL).map(|top| (top.max(0) as u32 + 2, top.max(0) as u32 + 1))
            }
        };
        let Some(wrap) =
            wrap.filter(|wrap| base.is_some() && base == self.arithmetic.numeration.radix() && wrap.0 <= 300)
        else {
            let saturated = wrap.filter(|wrap| trailing_zeros && wrap.1 > 0).zip(base);
            let by_residues = saturated.and_then(|(wrap, base)| valuation_up_to(inner, base, wrap.1));
            return self.term(by_residues.as_ref().unwrap_or(count));
        };
        let mut cases = Vec::new();
        for (case, _) in self.signed(inner, 0)? {
            let (case, var) = self.on_track(case);
            for value in 0..wrap.0 {
                let relation = Arc::new(self.arithmetic.digitwise(Digitwise::Count { trailing_zeros, value, wrap })?);
                cases.push(case.clone().given(Formula::Apply(relation, vec![var])).valued(Linear::number(value)));
            }
        }
        Ok(cases)
    }

    /// `G` of the tuple, as far as the theorem knows it; elsewhere, any value that it allows. With `only_zero`, the
    /// caller needs to know no more than whether the value is 0.
    pub(super) fn value_of(&mut self, tuple: &[Term], only_zero: bool) -> Result<Vec<Case>> {
        let known = self.known.ok_or(Obstacle::Unsupported("a question about the game, with no theorem"))?;
        let (mut at, mut vars) = (Case::default(), Vec::new());
        for term in tuple {
            let (case, var) = match <[Case; 1]>::try_from(self.term(term)?) {
                Ok([only]) => self.on_track(only),
                Err(cases) => {
                    let var = self.fresh();
                    let ways =
                        cases.iter().map(|case| case.such_that(Formula::equal(Linear::var(var), case.value.clone())));
                    (Case::default().hiding(var).given(Formula::any(ways)), var)
                }
            };
            at = at.and(&case);
            vars.push(var);
        }
        let (g, mut cases) = (self.fresh(), Vec::new());
        let holds = |relation: &Arc<_>| Formula::Apply(Arc::clone(relation), vars.clone());
        let open = at.clone().hiding(g).valued(Linear::var(g));
        if let Some(grundy) = known.grundy.as_ref().filter(|_| !only_zero) {
            cases.push(open.clone().given(Formula::Apply(grundy.clone(), [&vars[..], &[g]].concat())));
        } else {
            let levels = &known.levels[..if only_zero { 1 } else { known.levels.len() }];
            cases.extend(
                levels
                    .iter()
                    .zip(0..)
                    .map(|(level, value)| at.clone().given(holds(level)).valued(Linear::number(value))),
            );
            let valued = known.won.as_ref().unwrap_or(&known.positions);
            let above = Formula::all(levels.iter().map(|level| !holds(level)).chain([holds(valued)]));
            cases.push(open.clone().given(above).valued(Linear::var(g) + levels.len() as i64));
        }
        if known.is_partial {
            cases.push(open.given(holds(&self.positions)).given(!holds(&known.positions)));
        }
        Ok(cases)
    }
}
