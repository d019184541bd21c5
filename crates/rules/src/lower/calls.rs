//! Calls: of the built-in functions, of `def`s, and of `P`, `N`, `G` and `remoteness`.

use super::{Context, DRAWN, Lowerer, RESERVED, Typed};
use crate::ast::{Expr, Form, Function, Name};
use crate::ir::{Binary, Compare, Cond, Measure, Node, Outcome, Predicate, Term, Unary};
use crate::parser::SHORT_CHAIN;
use crate::{Result, Span};

#[derive(Clone, Copy)]
enum Builtin {
    Unary(Unary),
    Binary(Binary),
    /// Two or more arguments.
    Fold(Binary),
    Median,
    Predicate(Predicate),
    Round {
        up: bool,
    },
}

const BUILTINS: [(&str, Builtin); 18] = [
    ("min", Builtin::Fold(Binary::Min)),
    ("max", Builtin::Fold(Binary::Max)),
    ("median", Builtin::Median),
    ("gcd", Builtin::Fold(Binary::Gcd)),
    ("valuation", Builtin::Binary(Binary::Valuation)),
    ("abs", Builtin::Unary(Unary::Abs)),
    ("isqrt", Builtin::Unary(Unary::Isqrt)),
    ("popcount", Builtin::Unary(Unary::Popcount)),
    ("lowbit", Builtin::Unary(Unary::Lowbit)),
    ("highbit", Builtin::Unary(Unary::Highbit)),
    ("fib", Builtin::Unary(Unary::Fib)),
    ("zeck_low", Builtin::Unary(Unary::ZeckLow)),
    ("isprime", Builtin::Predicate(Predicate::Prime)),
    ("issquare", Builtin::Predicate(Predicate::Square)),
    ("isfib", Builtin::Predicate(Predicate::Fib)),
    ("ispow", Builtin::Predicate(Predicate::Pow)),
    ("floor", Builtin::Round { up: false }),
    ("ceil", Builtin::Round { up: true }),
];

impl<'a> Lowerer<'a> {
    pub(super) fn def(&self, name: &str) -> Option<&'a (Name, Function)> {
        self.scope.defs.get(name)
    }

    pub(super) fn call(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Result<Typed> {
        let text = name.text.as_str();
        if RESERVED.contains(&text) {
            return self.about_game(text, Some(arguments), span);
        }
        // A `def` hides a built-in of its name, so a new built-in never changes an old file.
        if let Some(def) = self.def(text) {
            return self.expand(def, arguments, span);
        }
        if text == DRAWN && self.context != Context::Rule && !self.is_variable(text) {
            return self.about_game(text, Some(arguments), span);
        }
        if text == "can_move" {
            return self.can_move(arguments, span).map(Typed::Truth);
        }
        if let Some(term) = self.short_aggregate(name, arguments, span)? {
            return Ok(Typed::Number(term));
        }
        if let Some(&(_, builtin)) = BUILTINS.iter().find(|(builtin, _)| *builtin == text) {
            return self.builtin(text, builtin, arguments, span);
        }
        Err(match text {
            _ if self.is_variable(text) => self.error(format!("`{text}` is a number, not a function"), span).help(
                format!("to multiply, write `{text} * {}`", self.source.text[name.span.end..span.end].trim_start()),
            ),
            "sqrt" => self.outside_floor(text, span).help("`isqrt(n)` is the square root rounded down"),
            "divisors" | "partitions" => self.error(format!("`{text}(n)` can only stand after `in`"), span),
            "sum" | "count" | "xor" => self
                .error(format!("`{text}` takes one range or list"), span)
                .help(format!("write `{text}(RANGE)`, or `{text}(X for x in RANGE)`")),
            _ => {
                let defs = self.scope.defs.keys().map(String::as_str);
                self.undeclared(text, name.span, defs.chain(BUILTINS.iter().map(|(name, _)| *name)).chain(RESERVED))
            }
        })
    }

    pub(super) fn arity(&self, name: &str, wanted: usize, given: usize, span: Span) -> Result<()> {
        if wanted == given {
            return Ok(());
        }
        let plural = if wanted == 1 { "" } else { "s" };
        Err(self.error(format!("`{name}` takes {wanted} argument{plural}, not {given}"), span))
    }

    fn builtin(&mut self, name: &str, builtin: Builtin, arguments: &[Expr], span: Span) -> Result<Typed> {
        let wanted = match builtin {
            Builtin::Fold(_) => arguments.len().max(2),
            Builtin::Median => 3,
            Builtin::Binary(_) | Builtin::Predicate(Predicate::Pow) => 2,
            _ => 1,
        };
        self.arity(name, wanted, arguments.len(), span)?;
        Ok(match builtin {
            Builtin::Round { up } => Typed::Number(self.rounded(&arguments[0], up)?),
            Builtin::Unary(op) => Typed::Number(Term::unary(op, self.number(&arguments[0])?)),
            Builtin::Binary(op) | Builtin::Fold(op) => {
                Typed::Number(self.fold(arguments, &mut Self::number, &|a, b| Term::binary(op, a, b))?)
            }
            Builtin::Median => {
                let (a, b) = (self.number(&arguments[0])?, self.number(&arguments[1])?);
                let low = Term::binary(Binary::Min, self.paste(&a, span)?, self.paste(&b, span)?);
                let capped = Term::binary(Binary::Min, Term::binary(Binary::Max, a, b), self.number(&arguments[2])?);
                Typed::Number(Term::binary(Binary::Max, low, capped))
            }
            Builtin::Predicate(op) => {
                let n = self.number(&arguments[0])?;
                let base = arguments.get(1).map_or(Ok(Term::number(0)), |base| self.number(base))?;
                Typed::Truth(Cond::predicate(op, n, base))
            }
        })
    }

    /// Lowers one or more arguments, and joins them by an associative operation into a shallow tree.
    pub(super) fn fold<T>(
        &mut self,
        arguments: &[Expr],
        lower: &mut dyn FnMut(&mut Self, &Expr) -> Result<T>,
        join: &dyn Fn(T, T) -> T,
    ) -> Result<T> {
        let split = match arguments.len() {
            1 => return lower(self, &arguments[0]),
            count @ ..=SHORT_CHAIN => count - 1,
            count => count / 2,
        };
        self.depth += 1;
        let (left, right) =
            (self.fold(&arguments[..split], lower, join)?, self.fold(&arguments[split..], lower, join)?);
        self.depth -= 1;
        Ok(join(left, right))
    }

    fn expand(&mut self, (name, def): &'a (Name, Function), arguments: &[Expr], span: Span) -> Result<Typed> {
        self.arity(&name.text, def.arguments.len(), arguments.len(), span)?;
        let values = self.numbers(arguments)?;
        if self.calls.contains(&name.text.as_str()) {
            return Err(self.error(format!("`{}` is defined in terms of itself", name.text), span));
        }
        if self.calls.is_empty() {
            self.caller_sees_coordinates = self.sees_coordinates;
        }
        let locals = def.arguments.iter().map(|argument| argument.text.clone()).zip(values).collect();
        let outer = (std::mem::replace(&mut self.locals, locals), self.source, self.sees_coordinates);
        (self.source, self.sees_coordinates) = (&self.scope.source, false);
        self.calls.push(&name.text);
        let body = self.typed(&def.body);
        self.calls.pop();
        (self.locals, self.source, self.sees_coordinates) = outer;
        body
    }

    pub(super) fn only_in_claims(&self, what: &str, span: Span) -> Result<()> {
        if self.context != Context::Rule {
            return Ok(());
        }
        let error = self.error(format!("{what} belongs to claims; the rules cannot use it"), span);
        Err(match self.calls.first() {
            Some(def) => error.help(format!("a rule reaches it through `def {def}`")),
            None => error,
        })
    }

    pub(super) fn about_game(&mut self, name: &str, arguments: Option<&[Expr]>, span: Span) -> Result<Typed> {
        self.only_in_claims(&format!("`{name}`"), span)?;
        let dimension = self.scope.coordinates.len();
        let tuple = match arguments {
            None if self.sees_coordinates => {
                self.positional = true;
                (0..dimension).map(|place| Term::Var(self.scope.free + place)).collect()
            }
            None => {
                let help = format!("name the position: `{name}({})`", self.scope.coordinates.join(", "));
                return Err(self.error(format!("a bare `{name}` has no position to speak of here"), span).help(help));
            }
            Some([only]) => {
                self.refuse_sum(name, only, span)?;
                self.tuple(only)?
            }
            Some(arguments) => self.numbers(arguments)?,
        };
        let is_flat = self.scope.list.is_some() && arguments.is_some();
        if !is_flat || tuple.len() < dimension {
            self.arity(name, dimension, tuple.len(), span)?;
        }
        let tuple = self.with_params(tuple);
        let measured =
            |measure, tuple| if is_flat { Term::Flat(Some(measure), tuple) } else { Term::Measure(measure, tuple) };
        let has = |outcome, tuple| match is_flat {
            true => Cond::compare(Compare::Eq, Term::Flat(None, tuple), Term::number(u64::from(outcome == Outcome::N))),
            false => Cond::Outcome(outcome, tuple),
        };
        Ok(match name {
            "P" => Typed::Truth(has(Outcome::P, tuple)),
            "N" => Typed::Truth(has(Outcome::N, tuple)),
            DRAWN => {
                let position = arguments.map_or(Ok(Cond::Const(true)), |_| self.is_position(&tuple, span))?;
                let decided = Cond::any([has(Outcome::P, tuple.clone()), has(Outcome::N, tuple)]);
                self.spend(Node::Cond(&decided).walk().count(), span)?;
                Typed::Truth(Cond::all([position, decided.negated()]))
            }
            "G" if let Some(error) = self.scope.no_grundy.clone().filter(|_| self.context == Context::Claim) => {
                return Err(error.at(self.source, span));
            }
            "G" => Typed::Number(measured(Measure::Grundy, tuple)),
            _ => Typed::Number(measured(Measure::Remoteness, tuple)),
        })
    }

    /// `P((1) + (2))` reads like a sum of games.
    fn refuse_sum(&self, name: &str, argument: &Expr, span: Span) -> Result<()> {
        let parts = summands(argument);
        if parts.len() < 2 || !parts.iter().all(|part| matches!(part.form, Form::Tuple(_))) {
            return Ok(());
        }
        let texts: Vec<&str> = parts.iter().map(|part| self.text(part)).collect();
        let inner: Vec<&str> = texts.iter().map(|text| &text[1..text.len() - 1]).collect();
        let total = match inner.iter().map(|text| text.parse::<u32>().map(u64::from)).sum::<Result<u64, _>>() {
            Ok(total) => total.to_string(),
            Err(_) => inner.join(" + "),
        };
        let test = match name {
            "P" => " == 0",
            "N" => " != 0",
            _ => "",
        };
        Err(self
            .error("a sum of bracketed terms has two readings here", span)
            .help(format!("for one heap, write `{name}({total})`"))
            .help(format!("for a sum of games, write `G{}{test}`", texts.join(" xor G"))))
    }
}

/// The operands of an unbracketed chain of `+`.
pub(crate) fn summands(expr: &Expr) -> Vec<&Expr> {
    match &expr.form {
        Form::Binary(Binary::Add, left, right) => [summands(left), summands(right)].concat(),
        _ => vec![expr],
    }
}
