//! Example positions, and the values of expressions on all of them at once.
//!
//! Numbers have 32 bits and wrap, and reals are floats. That can spoil a guess, but never a proof.

use grundy_rules::ast::{Connective, Expr, Form};
use grundy_rules::ir::{Binary, Unary};

/// Some of the points, by index.
pub type Set = fixedbitset::FixedBitSet;

/// Tuples of named coordinates.
#[derive(Clone)]
pub struct Points {
    pub(crate) names: Vec<String>,
    columns: Vec<Vec<i32>>,
}

/// Sets each `a[i]` to `a[i] op b[i]`. What is undefined gives 0.
pub(crate) fn combine(op: Binary, a: &mut [i32], b: impl Iterator<Item = i32>) {
    fn each(a: &mut [i32], b: impl Iterator<Item = i32>, op: impl Fn(i32, i32) -> i32) {
        a.iter_mut().zip(b).for_each(|(a, b)| *a = op(*a, b));
    }
    let valuation = |n: i32, base: i32| {
        std::iter::successors(Some(n), |n| Some(n / base.max(2)))
            .take_while(|&n| n != 0 && n % base.max(2) == 0)
            .count()
    };
    match op {
        Binary::Add => each(a, b, i32::wrapping_add),
        Binary::Sub => each(a, b, i32::wrapping_sub),
        Binary::Mul => each(a, b, i32::wrapping_mul),
        Binary::Div => each(a, b, |a, b| a.checked_div_euclid(b).unwrap_or(0)),
        Binary::Mod => each(a, b, |a, b| a.checked_rem_euclid(b).unwrap_or(0)),
        Binary::Pow => each(a, b, |a, b| a.wrapping_pow(b.unsigned_abs())),
        Binary::And => each(a, b, |a, b| a & b),
        Binary::Or => each(a, b, |a, b| a | b),
        Binary::Xor => each(a, b, |a, b| a ^ b),
        Binary::Min => each(a, b, i32::min),
        Binary::Max => each(a, b, i32::max),
        Binary::Gcd => each(a, b, |a, b| gcd(a.into(), b.into()) as i32),
        Binary::Valuation => each(a, b, |a, b| valuation(a, b) as i32),
    }
}

pub(crate) fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// The functions that [`transform`] knows.
const FUNCTIONS: [Unary; 5] = [Unary::Abs, Unary::Popcount, Unary::Lowbit, Unary::Highbit, Unary::ZeckLow];

pub(crate) fn transform(op: Unary, values: &mut [i32]) {
    for value in values {
        let size = value.unsigned_abs();
        *value = match op {
            Unary::Popcount => size.count_ones(),
            Unary::Lowbit => size & size.wrapping_neg(),
            Unary::Highbit => size.checked_ilog2().map_or(0, |place| 1 << place),
            Unary::ZeckLow => zeck_low(size),
            _ => size,
        } as i32;
    }
}

fn zeck_low(mut rest: u32) -> u32 {
    let (mut term, mut next) = (1u64, 2);
    while next <= rest.into() {
        (term, next) = (next, term + next);
    }
    while rest != 0 && term != rest.into() {
        rest = rest.checked_sub(term as u32).unwrap_or(rest);
        (term, next) = (next - term, term);
    }
    rest
}

pub(crate) fn is_fibonacci(n: i32) -> bool {
    n >= 0 && zeck_low(n as u32) == n as u32
}

pub(crate) fn is_power(n: i32, base: i32) -> bool {
    n > 0 && n.checked_ilog(base).is_some_and(|exponent| base.pow(exponent) == n)
}

/// Rounds down, taking a value just below a whole number for that number.
pub(crate) fn floor(value: f64) -> i32 {
    (value + 1e-9).floor() as i32
}

impl Points {
    /// The learner takes later points for more typical, so they should come by rising size.
    pub fn new<'a>(names: &[String], tuples: impl IntoIterator<Item = &'a Vec<i32>>) -> Points {
        let mut columns = vec![Vec::new(); names.len()];
        for tuple in tuples {
            columns.iter_mut().zip(tuple).for_each(|(column, &value)| column.push(value));
        }
        Points { names: names.to_vec(), columns }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }

    pub(crate) fn variables(&self) -> Vec<Expr> {
        self.names.iter().map(|name| Expr::name(name)).collect()
    }

    /// The points whose index passes the test.
    pub fn such_that(&self, test: impl Fn(usize) -> bool) -> Set {
        let count = self.count();
        let block = |first: usize| {
            (first..count.min(first + usize::BITS as usize)).rfold(0, |bits, at| bits << 1 | usize::from(test(at)))
        };
        Set::with_capacity_and_blocks(count, (0..count).step_by(usize::BITS as usize).map(block))
    }

    pub(crate) fn pick(&self, indices: &[usize]) -> Points {
        let columns = self.columns.iter().map(|column| indices.iter().map(|&at| column[at]).collect()).collect();
        Points { names: self.names.clone(), columns }
    }

    /// The values of a term. `None` if it has something that only the interpreter knows.
    pub fn values(&self, expr: &Expr) -> Option<Vec<i32>> {
        let fold = |op, all: &[&Expr]| {
            let mut values = self.values(all.first()?)?;
            all[1..]
                .iter()
                .try_for_each(|next| self.values(next).map(|next| combine(op, &mut values, next.into_iter())))?;
            Some(values)
        };
        match &expr.ungrouped().form {
            Form::Number(value) => Some(vec![value.to_i64()?.try_into().ok()?; self.count()]),
            Form::Name(name) => Some(self.columns[self.names.iter().position(|own| own == name)?].clone()),
            Form::Neg(a) => fold(Binary::Sub, &[&0.into(), a]),
            Form::Binary(op, a, b) => fold(*op, &[a, b]),
            Form::If(parts) => {
                let (test, a, mut b) = (self.holds(&parts[0])?, self.values(&parts[1])?, self.values(&parts[2])?);
                test.ones().for_each(|at| b[at] = a[at]);
                Some(b)
            }
            Form::Call(name, arguments) => match (name.text.as_str(), &Vec::from_iter(arguments)[..]) {
                ("min", all) => fold(Binary::Min, all),
                ("max", all) => fold(Binary::Max, all),
                ("gcd", all) => fold(Binary::Gcd, all),
                ("valuation", all) => fold(Binary::Valuation, all),
                ("median", [a, b, c]) => {
                    let (a, b, c) = (self.values(a)?, self.values(b)?, self.values(c)?);
                    Some((0..a.len()).map(|at| c[at].clamp(a[at].min(b[at]), a[at].max(b[at]))).collect())
                }
                ("floor", [a]) => Some(self.reals(a)?.into_iter().map(floor).collect()),
                ("ceil", [a]) => Some(self.reals(a)?.into_iter().map(|value| floor(-value).wrapping_neg()).collect()),
                (name, [a]) => {
                    let (op, mut values) = (FUNCTIONS.into_iter().find(|op| op.name() == name)?, self.values(a)?);
                    transform(op, &mut values);
                    Some(values)
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub(crate) fn reals(&self, expr: &Expr) -> Option<Vec<f64>> {
        let both = |a, b, op: fn(f64, f64) -> f64| {
            Some(self.reals(a)?.into_iter().zip(self.reals(b)?).map(|(a, b)| op(a, b)).collect())
        };
        match &expr.ungrouped().form {
            Form::Name(name) if name == "phi" && !self.names.contains(name) => {
                Some(vec![std::f64::consts::GOLDEN_RATIO; self.count()])
            }
            Form::Call(name, all) if name.text == "sqrt" => both(all.first()?, all.first()?, |a, _| a.sqrt()),
            Form::Neg(a) => both(a, a, |a, _| -a),
            Form::Ratio(a, b) => both(a, b, |a, b| a / b),
            Form::Binary(Binary::Add, a, b) => both(a, b, |a, b| a + b),
            Form::Binary(Binary::Sub, a, b) => both(a, b, |a, b| a - b),
            Form::Binary(Binary::Mul, a, b) => both(a, b, |a, b| a * b),
            Form::Binary(Binary::Pow, a, b) => both(a, b, f64::powf),
            _ => Some(self.values(expr)?.into_iter().map(f64::from).collect()),
        }
    }

    /// The points at which a condition holds. `None` as for [`Points::values`].
    pub fn holds(&self, expr: &Expr) -> Option<Set> {
        let all = |value| self.such_that(|_| value);
        Some(match &expr.ungrouped().form {
            Form::Truth(value) => all(*value),
            Form::Not(a) => &self.holds(a)? ^ &all(true),
            Form::Logic(Connective::And, parts) => {
                parts.iter().try_fold(all(true), |set, part| Some(&set & &self.holds(part)?))?
            }
            Form::Logic(Connective::Or, parts) => {
                parts.iter().try_fold(all(false), |set, part| Some(&set | &self.holds(part)?))?
            }
            Form::Logic(Connective::Iff, parts) => {
                parts.iter().try_fold(all(true), |set, part| Some(&set ^ &self.holds(&!part.clone())?))?
            }
            Form::If(parts) => {
                let (test, a, b) = (self.holds(&parts[0])?, self.holds(&parts[1])?, self.holds(&parts[2])?);
                &b ^ &(&test & &(&a ^ &b))
            }
            Form::Chain(first, links) => {
                let (mut set, mut left) = (all(true), self.values(first)?);
                for (op, next) in links {
                    let right = self.values(next)?;
                    set &= self.such_that(|at| op.holds(&left[at], &right[at]));
                    left = right;
                }
                set
            }
            Form::In { member, range, negated } => {
                let (Form::Set(members), own) = (&range.form, self.values(member)?) else { return None };
                let members: Vec<Vec<i32>> = members.iter().map(|one| self.values(one)).collect::<Option<_>>()?;
                self.such_that(|at| members.iter().any(|one| one[at] == own[at]) != *negated)
            }
            Form::Call(name, arguments) => {
                let (own, base) = (self.values(arguments.first()?)?, arguments.get(1).and_then(Expr::constant));
                match (name.text.as_str(), base) {
                    ("isfib", None) => self.such_that(|at| is_fibonacci(own[at])),
                    ("ispow", Some(base @ 2..1000)) => self.such_that(|at| is_power(own[at], base as i32)),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }
}

/// Exactly `count` members, evenly spaced and perhaps repeated; none of an empty set.
pub(crate) fn spread(members: impl IntoIterator<Item = usize>, count: usize) -> Vec<usize> {
    let all: Vec<usize> = members.into_iter().collect();
    // A whole stride would fall into step with a period, so each pick is moved by a different part of it.
    let place = |at: usize| (at as f64 + (at as f64 * std::f64::consts::GOLDEN_RATIO).fract()) * all.len() as f64;
    let index = |at| if all.len() <= count { at % all.len().max(1) } else { place(at) as usize / count };
    (0..count).filter_map(|at| all.get(index(at)).copied()).collect()
}

/// The members of `set` that are not in `other`.
pub(crate) fn without(set: &Set, other: &Set) -> Set {
    set ^ &(set & other)
}
