//! Building syntax. `/` stands for `//`, and `!` for `not`.

use std::ops::{Add, BitAnd, BitXor, Div, Mul, Neg, Not, Rem, Sub};

use super::tree::{Binding, Comprehension, Connective, Expr, Form, Name};
use crate::ir::{Binary, Compare};
use crate::{Int, Span};

impl From<Form> for Expr {
    fn from(form: Form) -> Expr {
        Expr { form, span: Span::default() }
    }
}

impl<T: Into<Int>> From<T> for Expr {
    fn from(value: T) -> Expr {
        let value: Int = value.into();
        let size = Expr::from(Form::Number(value.abs()));
        if value.is_negative() { -size } else { size }
    }
}

fn named(text: &str) -> Name {
    Name { text: text.to_owned(), span: Span::default() }
}

impl Expr {
    pub fn truth(value: bool) -> Expr {
        Form::Truth(value).into()
    }

    pub fn name(name: &str) -> Expr {
        Form::Name(name.to_owned()).into()
    }

    pub fn call(function: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        Form::Call(named(function), arguments.into_iter().collect()).into()
    }

    /// `function(body for variable at index in range if guard)`.
    pub fn aggregate(
        function: &str,
        body: Expr,
        (variable, index): (&str, Option<&str>),
        range: Expr,
        guard: Option<Expr>,
    ) -> Expr {
        let loops = vec![Binding { names: vec![named(variable)], index: index.map(named), range: Some(range) }];
        Form::Comprehension(Box::new(Comprehension { name: named(function), body, loops, guard })).into()
    }

    /// A tuple, or its only member.
    pub fn tuple(members: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
        let members: Vec<Expr> = members.into_iter().map(Into::into).collect();
        <[Expr; 1]>::try_from(members).map_or_else(|members| Form::Tuple(members).into(), |[only]| only)
    }

    pub fn binary(self, op: Binary, other: impl Into<Expr>) -> Expr {
        Form::Binary(op, self.into(), other.into().into()).into()
    }

    /// Like [`Expr::binary`], but also for the operators that are written as calls.
    pub fn apply(self, op: Binary, other: Expr) -> Expr {
        let name = match op {
            Binary::Min => "min",
            Binary::Max => "max",
            Binary::Gcd => "gcd",
            Binary::Valuation => "valuation",
            _ => return self.binary(op, other),
        };
        match self.form {
            Form::Call(own, all) if own.text == name && all.len() > 1 && op != Binary::Valuation => {
                Expr::call(name, all.into_iter().chain([other]))
            }
            _ => Expr::call(name, [self, other]),
        }
    }

    /// `self / other`.
    pub fn over(self, other: Expr) -> Expr {
        Form::Ratio(self.into(), other.into()).into()
    }

    /// `self op other`; if `self` is a comparison, a longer chain.
    pub fn compare(self, op: Compare, other: impl Into<Expr>) -> Expr {
        let (first, mut links) = match self.form {
            Form::Chain(first, links) => (first, links),
            _ => (self.into(), Vec::new()),
        };
        links.push((op, other.into()));
        Form::Chain(first, links).into()
    }

    pub fn equals(self, other: impl Into<Expr>) -> Expr {
        self.compare(Compare::Eq, other)
    }

    /// `self in {…}`, or `self == …` if there is one member; with `negated`, the opposite.
    pub fn among(self, members: impl IntoIterator<Item = impl Into<Expr>>, negated: bool) -> Expr {
        match <[Expr; 1]>::try_from(members.into_iter().map(Into::into).collect::<Vec<Expr>>()) {
            Ok([only]) => self.compare(if negated { Compare::Ne } else { Compare::Eq }, only),
            Err(none) if none.is_empty() => Expr::truth(negated),
            Err(all) => Form::In { member: self.into(), range: Box::new(Form::Set(all).into()), negated }.into(),
        }
    }

    /// The conjunction, flattened, with `true` and `false` folded away.
    pub fn all(parts: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::junction(Connective::And, parts)
    }

    /// The disjunction, likewise.
    pub fn any(parts: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::junction(Connective::Or, parts)
    }

    fn junction(connective: Connective, parts: impl IntoIterator<Item = Expr>) -> Expr {
        let (neutral, mut kept) = (connective == Connective::And, Vec::new());
        for part in parts {
            match part.form {
                Form::Truth(value) if value == neutral => {}
                Form::Truth(_) => return part,
                Form::Logic(own, inner) if own == connective => kept.extend(inner),
                _ => kept.push(part),
            }
        }
        if kept.len() > 1 { Form::Logic(connective, kept).into() } else { kept.pop().unwrap_or(Expr::truth(neutral)) }
    }

    pub fn choice(self, then: Expr, otherwise: Expr) -> Expr {
        Form::If(Box::new([self, then, otherwise])).into()
    }

    pub fn connect(self, connective: Connective, other: Expr) -> Expr {
        Form::Logic(connective, vec![self, other]).into()
    }

    /// `exists variables: self` or `forall variables: self`, over the naturals.
    pub fn quantified(self, exists: bool, variables: &[&str]) -> Expr {
        let binders =
            variables.iter().map(|name| Binding { names: vec![named(name)], index: None, range: None }).collect();
        if variables.is_empty() { self } else { Form::Quantified { exists, binders, body: self.into() }.into() }
    }

    /// Its value, if it is a plain number, perhaps with a sign.
    pub fn constant(&self) -> Option<i64> {
        match &self.ungrouped().form {
            Form::Number(value) => value.to_i64(),
            Form::Neg(inner) => inner.constant()?.checked_neg(),
            _ => None,
        }
    }

    /// The operands of this connective; or else the expression alone.
    pub fn operands(&self, connective: Connective) -> &[Expr] {
        match &self.ungrouped().form {
            Form::Logic(own, parts) if *own == connective => parts,
            _ => std::slice::from_ref(self.ungrouped()),
        }
    }

    /// Whether it is true or false, and no number. Of a `def`, that cannot be told here.
    pub fn is_condition(&self) -> bool {
        match &self.ungrouped().form {
            Form::Truth(_) | Form::Chain(..) | Form::In { .. } | Form::Not(_) | Form::Logic(..) => true,
            Form::Quantified { .. } => true,
            Form::If(parts) => parts[1].is_condition(),
            Form::Call(name, _) => ["ispow", "isfib", "isprime", "issquare"].contains(&name.text.as_str()),
            _ => false,
        }
    }

    /// The expression inside any brackets that only group.
    pub fn ungrouped(&self) -> &Expr {
        match &self.form {
            Form::Tuple(members) if members.len() == 1 => members[0].ungrouped(),
            _ => self,
        }
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident,)*) => {$(
        impl<T: Into<Expr>> $name<T> for Expr {
            type Output = Expr;
            fn $method(self, other: T) -> Expr {
                self.binary(Binary::$op, other)
            }
        }
    )*};
}
operators!(Add add Add, Sub sub Sub, Mul mul Mul, Div div Div, Rem rem Mod, BitAnd bitand And, BitXor bitxor Xor,);

impl Neg for Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        Form::Neg(self.into()).into()
    }
}

impl Not for Expr {
    type Output = Expr;
    fn not(self) -> Expr {
        Form::Not(self.into()).into()
    }
}
