//! The inside of `floor` and `ceil`, where `/`, `phi` and `sqrt` are allowed.

use super::{Context, Lowerer, ungrouped};
use crate::ast::{Expr, Form};
use crate::ir::{Binary, Real, Term, Unary};
use crate::{Error, Int, Result, Span, Surd};

fn neg(a: Real) -> Real {
    Real::Neg(Box::new(a))
}

impl Lowerer<'_> {
    pub(super) fn outside_floor(&self, name: &str, span: Span) -> Error {
        self.error(format!("`{name}` gives no whole number, so it must stand inside `floor` or `ceil`"), span)
            .help("for example, `floor(n * phi)` or `ceil(n * sqrt(2))`")
    }

    pub(super) fn rounded(&mut self, expr: &Expr, up: bool) -> Result<Term> {
        Ok(match self.real(expr, &mut 0)? {
            Real::Term(term) => term,
            real if up => Term::unary(Unary::Neg, Term::floor(neg(real))),
            real => Term::floor(real),
        })
    }

    /// Whole subexpressions stay terms. `radicand` is that of the roots seen so far, or 0.
    fn real(&mut self, expr: &Expr, radicand: &mut u64) -> Result<Real> {
        self.depth += 1;
        self.within_depth(self.depth, expr.span)?;
        let real = self.real_form(ungrouped(expr), radicand);
        self.depth -= 1;
        real
    }

    fn real_form(&mut self, expr: &Expr, radicand: &mut u64) -> Result<Real> {
        Ok(match &expr.form {
            Form::Name(name) if name == "phi" && !self.is_variable(name) => {
                self.root(Surd::phi(), radicand, expr.span)?
            }
            Form::Call(name, arguments) if self.def(&name.text).is_none() => {
                match (name.text.as_str(), arguments.as_slice()) {
                    ("sqrt", _) => {
                        self.arity("sqrt", 1, arguments.len(), expr.span)?;
                        let root = self.sqrt(&arguments[0])?;
                        self.root(root, radicand, expr.span)?
                    }
                    ("abs", [a]) => match self.real(a, radicand)? {
                        Real::Term(a) => Real::Term(Term::unary(Unary::Abs, a)),
                        a => Real::Abs(Box::new(a)),
                    },
                    ("min" | "max", [_, _, ..]) => {
                        let op = if name.text == "min" { Binary::Min } else { Binary::Max };
                        self.fold(arguments, &mut |this, a| this.real(a, radicand), &|a, b| combine(op, a, b))?
                    }
                    _ => Real::Term(self.number(expr)?),
                }
            }
            Form::Neg(a) => combine(Binary::Sub, Real::Term(Term::number(0)), self.real(a, radicand)?),
            Form::Binary(op @ (Binary::Add | Binary::Sub | Binary::Mul), a, b) => {
                combine(*op, self.real(a, radicand)?, self.real(b, radicand)?)
            }
            Form::Binary(Binary::Pow, a, b) => match (self.real(a, radicand)?, self.number(b)?) {
                (Real::Term(a), b) => Real::Term(Term::binary(Binary::Pow, a, b)),
                (a, b) => Real::Pow(Box::new(a), b),
            },
            Form::Ratio(a, b) => {
                combine(Binary::Mul, self.real(a, radicand)?, Real::Inverse(Box::new(self.real(b, radicand)?)))
            }
            _ => Real::Term(self.number(expr)?),
        })
    }

    fn sqrt(&mut self, argument: &Expr) -> Result<Surd> {
        match self.number(argument)?.constant() {
            Some(value) => match value.to_i64().map(u32::try_from) {
                Some(Ok(value)) => Ok(Surd::sqrt(value)),
                _ => Err(self.error("`sqrt` takes a constant from 0 to 2**32 - 1", argument.span)),
            },
            None if self.context == Context::Def => Ok(Int::ONE.into()),
            None => Err(self
                .error("`sqrt` takes only a constant", argument.span)
                .help(format!("`isqrt({})` is the square root rounded down", self.text(argument)))),
        }
    }

    fn root(&self, root: Surd, radicand: &mut u64, span: Span) -> Result<Real> {
        if root.radicand != 0 && ![0, root.radicand].contains(&std::mem::replace(radicand, root.radicand)) {
            return Err(
                self.error("one `floor` or `ceil` may use `phi` or the `sqrt` of one constant, not of two", span)
            );
        }
        Ok(Real::Const(root))
    }
}

/// `op` is one of `Add`, `Sub`, `Mul`, `Min` and `Max`.
fn combine(op: Binary, a: Real, b: Real) -> Real {
    match (op, a, b) {
        (_, Real::Term(a), Real::Term(b)) => Real::Term(Term::binary(op, a, b)),
        (Binary::Add, a, b) => Real::Add(Box::new(a), Box::new(b)),
        (Binary::Sub, a, b) => Real::Add(Box::new(a), Box::new(neg(b))),
        (Binary::Mul, a, b) => Real::Mul(Box::new(a), Box::new(b)),
        (Binary::Min, a, b) => Real::Min(Box::new(a), Box::new(b)),
        (_, a, b) => neg(Real::Min(Box::new(neg(a)), Box::new(neg(b)))),
    }
}
