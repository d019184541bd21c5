//! Syntax to boxes. Brackets are dropped where the layout groups, and added where a reader could not be expected to
//! know the language's precedence: around `mod`, between bitwise operators, and for `and` inside `or`.

use grundy_rules::ast::{Binding, Connective, Expr, Form};
use grundy_rules::ir::{Binary, Compare};

use super::math::Math::{self, Fenced, Function, Joint, Operator, Row, Symbol, Words};
use super::math::Sign;

const COMMA: Math = Operator(Sign(",", ","));
const MEMBER: Math = Operator(Sign("\\in", "∈"));

#[derive(Default)]
pub struct Layout<'a> {
    /// The arguments of a bare `P`, `N`, `G` or `remoteness`.
    pub coordinates: &'a [String],
    /// Whether it stands in a paragraph, where it must be low, and able to break.
    pub flows: bool,
}

fn round(inner: Math) -> Math {
    Fenced(Sign("(", "("), Box::new(inner), Sign(")", ")"))
}

fn curly(inner: Math) -> Math {
    Fenced(Sign("\\{", "{"), Box::new(inner), Sign("\\}", "}"))
}

fn floor(inner: Math) -> Math {
    Fenced(Sign("\\lfloor", "⌊"), Box::new(inner), Sign("\\rfloor", "⌋"))
}

fn joined(items: impl IntoIterator<Item = Math>, between: &Math) -> Math {
    Row(items.into_iter().flat_map(|item| [between.clone(), item]).skip(1).collect())
}

/// Without the brackets that only group.
fn bare(expr: &Expr) -> &Expr {
    match &expr.form {
        Form::Tuple(members) if members.len() == 1 => bare(&members[0]),
        _ => expr,
    }
}

/// `x1` is x with the index 1.
pub fn variable(name: &str) -> Math {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    if stem.chars().count() == 1 && stem.len() < name.len() {
        Math::Index(Box::new(Math::Variable(stem.to_owned())), Box::new(Math::Number(name[stem.len()..].to_owned())))
    } else {
        Math::Variable(name.to_owned())
    }
}

/// The name of something that the game determines.
fn measure(name: &str) -> Option<Math> {
    Some(match name {
        "P" => Symbol(Sign("\\mathcal{P}", "𝒫")),
        "N" => Symbol(Sign("\\mathcal{N}", "𝒩")),
        "G" => Symbol(Sign("\\mathcal{G}", "𝒢")),
        "remoteness" => Function(name.to_owned()),
        _ => return None,
    })
}

fn comparison(op: Compare) -> Math {
    Operator(match op {
        Compare::Eq => Sign("=", "="),
        Compare::Ne => Sign("\\ne", "≠"),
        Compare::Lt => Sign("<", "<"),
        Compare::Le => Sign("\\le", "≤"),
        Compare::Gt => Sign(">", ">"),
        Compare::Ge => Sign("\\ge", "≥"),
    })
}

/// How tightly the expression holds together once it is set: 4 is a unit, 3 a product, 2 a sum.
fn cohesion(expr: &Expr) -> u8 {
    match &bare(expr).form {
        Form::Binary(Binary::Div, ..) | Form::Number(_) | Form::Truth(_) | Form::Name(_) => 4,
        Form::Call(..) | Form::Comprehension(_) | Form::Tuple(_) | Form::Set(_) | Form::Interval(..) => 4,
        Form::Binary(Binary::Mul | Binary::Pow, ..) | Form::Ratio(..) => 3,
        Form::Binary(Binary::Add | Binary::Sub, ..) | Form::Neg(_) => 2,
        Form::Binary(..) | Form::If(_) => 1,
        _ => 0,
    }
}

/// Whether it may follow a number without a sign, as in 2n: it starts with no digit, fraction or minus.
fn follows_a_number(expr: &Expr) -> bool {
    match &bare(expr).form {
        Form::Number(_) | Form::Ratio(..) => false,
        Form::Binary(Binary::Mul | Binary::Pow, first, _) => follows_a_number(first),
        _ => true,
    }
}

impl Layout<'_> {
    pub fn of(&self, expr: &Expr) -> Math {
        match &bare(expr).form {
            Form::Number(value) => Math::Number(value.to_string()),
            Form::Truth(value) => Words(if *value { "true" } else { "false" }),
            Form::Name(name) if name == "phi" => Symbol(Sign("\\varphi", "φ")),
            Form::Name(name) => match measure(name) {
                Some(symbol) if self.coordinates.is_empty() => symbol,
                Some(symbol) => Row(vec![symbol, round(joined(self.coordinates.iter().map(|c| variable(c)), &COMMA))]),
                None => variable(name),
            },
            Form::Call(name, arguments) => self.call(&name.text, arguments),
            Form::Tuple(members) => round(self.list(members)),
            Form::Set(members) => curly(joined(members.iter().map(|member| self.of(member)), &Joint(Sign(",", ",")))),
            Form::Interval(low, high) => {
                curly(joined([self.of(low), Symbol(Sign("\\dots", "…")), self.of(high)], &COMMA))
            }
            Form::Neg(inner) => Row(vec![Symbol(Sign("-", "−")), self.holding(inner, 3)]),
            Form::Binary(op, a, b) => self.binary(*op, a, b),
            Form::Ratio(a, b) => self.fraction(a, b),
            Form::Chain(first, links) => {
                let links = links.iter().flat_map(|(op, next)| [comparison(*op), self.holding(next, 1)]);
                Row([self.holding(first, 1)].into_iter().chain(links).collect())
            }
            Form::In { member, range, negated } => {
                let sign = if *negated { Operator(Sign("\\notin", "∉")) } else { MEMBER };
                Row(vec![self.holding(member, 1), sign, self.of(range)])
            }
            Form::Not(inner) => Row(vec![Words("not "), self.holding(inner, 4)]),
            Form::Logic(connective, parts) => self.logic(*connective, parts),
            Form::If(parts) if self.flows => {
                let [test, yes, no] = parts.each_ref().map(|part| self.of(part));
                let [then, otherwise] = [Sign("\\text{ then }", "then"), Sign("\\text{ else }", "else")].map(Joint);
                round(Row(vec![Words("if "), test, then, yes, otherwise, no]))
            }
            Form::If(_) => self.cases(bare(expr)),
            Form::Comprehension(own) => {
                let clauses = own
                    .loops
                    .iter()
                    .map(|binding| self.binding(binding))
                    .chain(own.guard.iter().map(|guard| self.of(guard)));
                let inside = Row(vec![self.of(&own.body), Joint(Sign(":", ":")), joined(clauses, &COMMA)]);
                Row(vec![Function(own.name.text.clone()), round(inside)])
            }
            Form::Quantified { exists, binders, body } => {
                let sign = if *exists { Sign("\\exists", "∃") } else { Sign("\\forall", "∀") };
                let binders = joined(binders.iter().map(|binder| self.binding(binder)), &COMMA);
                Row(vec![Symbol(sign), binders, Joint(Sign(":", ":")), self.of(body)])
            }
        }
    }

    /// In brackets unless it has at least this cohesion.
    fn holding(&self, expr: &Expr, least: u8) -> Math {
        let has_brackets = self.flows && matches!(bare(expr).form, Form::If(_));
        if cohesion(expr) < least && !has_brackets { round(self.of(expr)) } else { self.of(expr) }
    }

    fn fraction(&self, above: &Expr, below: &Expr) -> Math {
        match self.flows {
            true => Row(vec![self.holding(above, 3), Symbol(Sign("/", "/")), self.holding(below, 4)]),
            false => Math::Fraction(Box::new(self.of(above)), Box::new(self.of(below))),
        }
    }

    fn list(&self, members: &[Expr]) -> Math {
        joined(members.iter().map(|member| self.of(member)), &COMMA)
    }

    fn binding(&self, binding: &Binding) -> Math {
        let names = joined(binding.names.iter().map(|name| variable(&name.text)), &COMMA);
        let names = if binding.names.len() > 1 { round(names) } else { names };
        let names =
            binding.index.iter().fold(names, |names, index| Row(vec![names, Words(" at "), variable(&index.text)]));
        match &binding.range {
            Some(range) => Row(vec![names, MEMBER, self.of(range)]),
            None => names,
        }
    }

    fn binary(&self, op: Binary, a: &Expr, b: &Expr) -> Math {
        let (sign, left, right) = match op {
            Binary::Div => return floor(self.fraction(a, b)),
            Binary::Pow => return Math::Power(Box::new(self.holding(a, 4)), Box::new(self.of(b))),
            Binary::Mul if matches!(a.form, Form::Number(_)) && follows_a_number(b) => {
                return Row(vec![self.of(a), self.holding(b, 3)]);
            }
            Binary::Mul => (Sign("\\cdot", "⋅"), 3, 3),
            Binary::Add => (Sign("+", "+"), 2, 3),
            Binary::Sub => (Sign("-", "−"), 2, 3),
            Binary::Mod => {
                (Sign("\\bmod", "mod"), 3, if matches!(bare(b).form, Form::Binary(Binary::Pow, ..)) { 3 } else { 4 })
            }
            Binary::Xor => (Sign("\\oplus", "⊕"), 3, 3),
            Binary::And => (Sign("\\mathbin{\\&}", "&"), 3, 3),
            // The parser writes the remaining operators as calls.
            _ => (Sign("\\mathbin{|}", "|"), 3, 3),
        };
        let continues = op != Binary::Mod && matches!(bare(a).form, Form::Binary(own, ..) if own == op);
        // The parser halves a long chain, and its second half needs no brackets unless it is subtracted.
        let is_half = op != Binary::Sub
            && matches!(b.form, Form::Binary(own, ..) if own == op && op != Binary::Mul || (op, own) == (Binary::Add, Binary::Sub));
        let (left, right) = (if continues { 0 } else { left }, if is_half { 0 } else { right });
        Row(vec![self.holding(a, left), Operator(sign), self.holding(b, right)])
    }

    fn logic(&self, connective: Connective, parts: &[Expr]) -> Math {
        let sign = match connective {
            Connective::And => Sign("\\text{ and }", "and"),
            Connective::Or => Sign("\\text{ or }", "or"),
            Connective::Implies => Sign("\\implies", "⟹"),
            Connective::Iff => Sign("\\iff", "⟺"),
        };
        let arrow = |connective| matches!(connective, Connective::Implies | Connective::Iff);
        let part = |(index, part): (usize, &Expr)| match &bare(part).form {
            Form::Logic(inner, _) if arrow(*inner) || !arrow(connective) => round(self.of(part)),
            Form::Quantified { .. } if index + 1 < parts.len() || !arrow(connective) => round(self.of(part)),
            _ => self.of(part),
        };
        joined(parts.iter().enumerate().map(part), &Joint(sign))
    }

    fn cases(&self, mut expr: &Expr) -> Math {
        let mut cases = Vec::new();
        while let Form::If(branches) = &expr.form {
            let [test, yes, no] = &**branches;
            cases.push((
                self.of(yes),
                Row(vec![Words(if cases.is_empty() { "if " } else { "else if " }), self.of(test)]),
            ));
            expr = bare(no);
        }
        cases.push((self.of(expr), Words("otherwise")));
        Math::Cases(cases)
    }

    fn call(&self, name: &str, arguments: &[Expr]) -> Math {
        let inner = Box::new(self.list(arguments));
        match (name, arguments) {
            ("abs", [_]) => Fenced(Sign("\\lvert", "|"), inner, Sign("\\rvert", "|")),
            ("floor", [_]) => floor(*inner),
            ("ceil", [_]) => Fenced(Sign("\\lceil", "⌈"), inner, Sign("\\rceil", "⌉")),
            ("sqrt", [_]) => Math::Root(inner),
            ("isqrt", [_]) => floor(Math::Root(inner)),
            ("fib", [_]) => Math::Index(Box::new(Math::Variable("F".to_owned())), inner),
            _ => {
                let own = || if name.chars().count() == 1 { variable(name) } else { Function(name.to_owned()) };
                Row(vec![measure(name).unwrap_or_else(own), round(*inner)])
            }
        }
    }
}
