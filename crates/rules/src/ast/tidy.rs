//! Tidying syntax without changing its meaning: like terms are collected, and constants and negations worked out.

use super::phrases::affine;
use super::tree::{Connective, Expr, Form};
use crate::Int;
use crate::ir::{Binary, Compare};

/// A constant, and multiples of terms that are no sums.
#[derive(Default)]
struct Sum {
    terms: Vec<(i64, Expr)>,
    constant: i64,
}

impl Sum {
    /// `None` if a number outgrows 64 bits.
    fn add(&mut self, factor: i64, expr: &Expr) -> Option<()> {
        match (&expr.form, expr.constant()) {
            (_, Some(value)) => self.constant = self.constant.checked_add(factor.checked_mul(value)?)?,
            (Form::Neg(a), _) => self.add(factor.checked_neg()?, a)?,
            (Form::Binary(op @ (Binary::Add | Binary::Sub), a, b), _) => {
                self.add(factor, a)?;
                self.add(if *op == Binary::Add { factor } else { factor.checked_neg()? }, b)?;
            }
            (Form::Binary(Binary::Mul, a, b), _) if let Some(by) = a.constant() => {
                self.add(factor.checked_mul(by)?, b)?
            }
            (Form::Binary(Binary::Mul, a, b), _) if let Some(by) = b.constant() => {
                self.add(factor.checked_mul(by)?, a)?
            }
            _ => match self.terms.iter_mut().find(|(_, term)| term == expr) {
                Some((own, _)) => *own = own.checked_add(factor)?,
                None => self.terms.push((factor, expr.clone())),
            },
        }
        Some(())
    }

    fn of(terms: &[(i64, &Expr)]) -> Option<Sum> {
        let mut sum = Sum::default();
        terms.iter().try_for_each(|(factor, term)| sum.add(*factor, term))?;
        sum.terms.retain(|(factor, _)| *factor != 0);
        (sum.constant != i64::MIN && sum.terms.iter().all(|(factor, _)| *factor != i64::MIN)).then_some(sum)
    }

    /// The terms that have this sign, without it.
    fn side(&self, sign: i64, constant: i64) -> Expr {
        affine(
            self.terms.iter().filter(|own| own.0.signum() == sign).map(|(factor, term)| (factor.abs(), term)),
            constant,
        )
    }
}

impl Compare {
    /// The comparison with its sides exchanged.
    #[must_use]
    pub fn mirrored(self) -> Compare {
        [Compare::Eq, Compare::Ne, Compare::Gt, Compare::Ge, Compare::Lt, Compare::Le][self as usize]
    }
}

/// `a op b` with no minus sign but that of a constant that stands alone.
fn comparison(a: &Expr, op: Compare, b: &Expr) -> Option<Expr> {
    let mut sum = Sum::of(&[(1, a), (-1, b)])?;
    let has = |sign| sum.terms.iter().any(|(factor, _)| factor.signum() == sign);
    let (left, right, mut op) = (has(1), has(-1), op);
    if left && right {
        (op, sum.constant) = match (op, sum.constant) {
            (Compare::Le, 1) => (Compare::Lt, 0),
            (Compare::Lt, -1) => (Compare::Le, 0),
            (Compare::Ge, -1) => (Compare::Gt, 0),
            (Compare::Gt, 1) => (Compare::Ge, 0),
            same => same,
        };
    }
    Some(match (left, right) {
        (false, false) => Expr::truth(op.holds(&sum.constant, &0)),
        (true, false) => sum.side(1, 0).compare(op, -sum.constant),
        (false, true) => sum.side(-1, 0).compare(op.mirrored(), sum.constant),
        (true, true) => sum.side(1, sum.constant.max(0)).compare(op, sum.side(-1, (-sum.constant).max(0))),
    })
}

/// The operands of `xor`, but for those that cancel.
fn nim_terms(expr: &Expr, terms: &mut Vec<Expr>) {
    match (&expr.form, terms.iter().position(|term| term == expr)) {
        (Form::Binary(Binary::Xor, a, b), _) => [a, b].into_iter().for_each(|own| nim_terms(own, terms)),
        (_, Some(twin)) => _ = terms.remove(twin),
        _ => terms.extend((expr.constant() != Some(0)).then(|| expr.clone())),
    }
}

/// The node in a plainer form, given that its children are tidy.
fn plainer(expr: &Expr) -> Option<Expr> {
    let number = |expr: &Expr| expr.constant().map(Int::from);
    Some(match &expr.form {
        Form::Tuple(only) if only.len() == 1 => only[0].clone(),
        Form::Neg(_) | Form::Binary(Binary::Add | Binary::Sub | Binary::Mul, ..) => {
            let sum = Sum::of(&[(1, expr)])?;
            let flat = affine(sum.terms.iter().map(|(factor, term)| (*factor, term)), sum.constant);
            Some(flat).filter(|flat| flat.tokens() <= expr.tokens())?
        }
        Form::Binary(op @ (Binary::Div | Binary::Mod | Binary::Xor), a, b)
            if let (Some(a), Some(b)) = (number(a), number(b)) =>
        {
            op.apply(&a, &b).ok()?.into()
        }
        Form::Binary(Binary::Div, a, by) if by.constant() == Some(1) && matches!(a.form, Form::Name(_)) => {
            (**a).clone()
        }
        Form::Binary(Binary::Xor, ..) => {
            let mut terms = Vec::new();
            nim_terms(expr, &mut terms);
            terms.into_iter().reduce(|a, b| a ^ b).unwrap_or(0.into())
        }
        Form::Chain(first, links) if links.len() == 1 => match (&first.form, &links[0]) {
            (Form::Tuple(own), (Compare::Eq, Expr { form: Form::Tuple(other), .. })) => {
                Expr::all(own.iter().zip(other).map(|(a, b)| a.clone().equals(b.clone()).tidied()))
            }
            (Form::Tuple(_), _) => return None,
            (_, (op, other)) => comparison(first, *op, other).filter(|own| own.tokens() <= expr.tokens())?,
        },
        Form::In { member, range, negated } if let Form::Set(members) = &range.form => {
            let (own, all) = (member.constant()?, members.iter().map(Expr::constant).collect::<Option<Vec<_>>>()?);
            Expr::truth(all.contains(&own) != *negated)
        }
        Form::Not(inner) => inner.clone().denied(),
        Form::Logic(Connective::And, parts) => Expr::all(parts.clone()),
        Form::Logic(Connective::Or, parts) => Expr::any(parts.clone()),
        Form::If(parts) => {
            let [test, a, b] = (**parts).clone();
            match (&test.form, &a.form, &b.form) {
                (Form::Truth(false), ..) => b,
                (Form::Truth(true), ..) => a,
                _ if a == b => a,
                (_, Form::Truth(true), _) => Expr::any([test, b]),
                (_, Form::Truth(false), _) => Expr::all([test.denied(), b]),
                (.., Form::Truth(true)) => Expr::any([test.denied(), a]),
                (.., Form::Truth(false)) => Expr::all([test, a]),
                _ => return None,
            }
        }
        _ => return None,
    })
}

impl Expr {
    /// The same wherever it is defined, and in no more words.
    #[must_use]
    pub fn tidied(self) -> Expr {
        self.rewritten(&mut |node| plainer(&node).unwrap_or(node))
    }

    /// The opposite condition, with `not` only where nothing else will do.
    #[must_use]
    pub fn denied(self) -> Expr {
        match self.form {
            Form::Truth(value) => Expr::truth(!value),
            Form::Not(inner) => *inner,
            Form::Chain(first, mut links) if links.len() == 1 => {
                links[0].0 = links[0].0.negated();
                Form::Chain(first, links).into()
            }
            Form::In { member, range, negated } => Form::In { member, range, negated: !negated }.into(),
            Form::Logic(Connective::And, parts) => Expr::any(parts.into_iter().map(Expr::denied)),
            Form::Logic(Connective::Or, parts) => Expr::all(parts.into_iter().map(Expr::denied)),
            _ => !self,
        }
    }
}
