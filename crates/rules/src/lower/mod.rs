//! Syntax to typed trees: names are resolved, `def`s expanded, and numbers told from truth values.

mod aggregates;
mod calls;
mod moves;
mod options;
mod ranges;
mod reals;

pub(crate) use calls::summands;

use std::sync::Arc;

use crate::ast::{Connective, Expr, Form, Name};
use crate::ir::{Binary, Compare, Cond, Node, Slot, Term, Unary};
use crate::scope::{Constant, Scope};
use crate::{Error, Result, Rule, Source, Span, foreign, limits, nearest};

/// What makes a move legal.
#[derive(Clone, Copy)]
pub(crate) struct Moves<'a> {
    pub domain: &'a Cond,
    pub end: &'a Cond,
    pub rules: &'a [Rule],
}

/// What kind of statement an expression stands in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Context {
    Rule,
    Claim,
    /// A `def` checked by itself, whose arguments may yet turn out to be constants.
    Def,
}

pub(crate) enum Typed {
    Number(Term),
    Truth(Cond),
}

pub(crate) struct Lowerer<'a> {
    scope: &'a Scope,
    source: &'a Arc<Source>,
    context: Context,
    /// The game's moves, once they have been read.
    pub moves: Option<Moves<'a>>,
    /// Variables and arguments, innermost last.
    locals: Vec<(String, Term)>,
    /// Whether the coordinates are in scope.
    pub sees_coordinates: bool,
    /// Whether they were in scope where the outermost `def` was called. A list cannot be passed, so a `def` sees it.
    caller_sees_coordinates: bool,
    /// The slots whose variables are partitions.
    partitions: Vec<Slot>,
    /// Whether a coordinate, the list, or a bare `P`, `N`, `G` or `remoteness`, was used.
    pub positional: bool,
    /// Slots handed out so far.
    pub slots: usize,
    /// The `def`s being expanded.
    calls: Vec<&'a str>,
    /// Nodes made so far.
    pub nodes: usize,
    depth: usize,
}

const RESERVED: [&str; 4] = ["P", "N", "G", "remoteness"];

/// The third outcome. It is an ordinary name in a file that declares it.
const DRAWN: &str = "D";

/// Refuses a name that the language keeps for itself.
pub(crate) fn declarable(name: &Name, source: &Arc<Source>) -> Result<()> {
    if !RESERVED.contains(&name.text.as_str()) {
        return Ok(());
    }
    let other = if name.text.len() == 1 { name.text.to_lowercase() } else { "r".to_owned() };
    Err(Error::input(format!("`{}` is reserved for claims about positions", name.text))
        .at(source, name.span)
        .help(format!("choose another name, such as `{other}`")))
}

/// Refuses reserved and repeated names.
pub(crate) fn distinct<'a>(names: impl IntoIterator<Item = &'a Name>, source: &Arc<Source>) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    names.into_iter().try_for_each(|name| match seen.insert(&name.text) {
        true => declarable(name, source),
        false => Err(Error::input(format!("`{}` is declared twice", name.text))
            .at(source, name.span)
            .help("choose another name")),
    })
}

/// The expression inside any grouping brackets.
pub(crate) fn ungrouped(mut expr: &Expr) -> &Expr {
    while let Form::Tuple(members) = &expr.form
        && let [inner] = members.as_slice()
    {
        expr = inner;
    }
    expr
}

impl<'a> Lowerer<'a> {
    pub fn new(scope: &'a Scope, source: &'a Arc<Source>, context: Context) -> Self {
        Lowerer {
            scope,
            source,
            context,
            moves: None,
            locals: Vec::new(),
            sees_coordinates: true,
            caller_sees_coordinates: false,
            partitions: Vec::new(),
            positional: false,
            slots: scope.free + scope.coordinates.len(),
            calls: Vec::new(),
            nodes: 0,
            depth: 0,
        }
    }

    pub fn error(&self, message: impl Into<String>, span: Span) -> Error {
        Error::input(message).at(self.source, span)
    }

    fn text(&self, expr: &Expr) -> &'a str {
        expr.span.of(self.source)
    }

    /// Brings a variable into scope in a fresh slot.
    pub fn declare(&mut self, name: &str) -> Slot {
        self.slots += 1;
        self.locals.push((name.to_owned(), Term::Var(self.slots - 1)));
        self.slots - 1
    }

    fn spend(&mut self, nodes: usize, span: Span) -> Result<()> {
        self.nodes = self.nodes.saturating_add(nodes);
        if self.nodes > limits::NODES {
            return Err(self.error(format!("the statement expands to more than {} parts", limits::NODES), span));
        }
        self.scope.spend(nodes).map_err(|error| error.at(self.source, span))
    }

    /// Counts a tree that is pasted in, so that `def`s cannot multiply size or depth past the limits.
    fn paste(&mut self, term: &Term, span: Span) -> Result<Term> {
        let (mut level, mut depth) = (vec![Node::Term(term)], self.depth);
        while !level.is_empty() {
            self.spend(level.len(), span)?;
            (level, depth) = (level.into_iter().flat_map(Node::children).collect(), depth + 1);
        }
        self.within_depth(depth, span).map(|()| term.clone())
    }

    fn within_depth(&self, depth: usize, span: Span) -> Result<()> {
        match depth > 2 * limits::NESTING {
            true => {
                Err(self.error(format!("the expression is nested deeper than the limit of {}", limits::NESTING), span))
            }
            false => Ok(()),
        }
    }

    pub fn number(&mut self, expr: &Expr) -> Result<Term> {
        match self.typed(expr)? {
            Typed::Number(term) => Ok(term),
            Typed::Truth(_) => Err(self
                .error("expected a number, found a truth value", expr.span)
                .help(format!("write `(if {} then 1 else 0)`; compare truth values with `iff`", self.text(expr)))),
        }
    }

    pub fn numbers(&mut self, exprs: &[Expr]) -> Result<Vec<Term>> {
        exprs.iter().map(|expr| self.number(expr)).collect()
    }

    pub fn truth(&mut self, expr: &Expr) -> Result<Cond> {
        if let Typed::Truth(cond) = self.typed(expr)? {
            return Ok(cond);
        }
        let error = self.error("expected a truth value, found a number", expr.span);
        Err(match &ungrouped(expr).form {
            Form::Binary(Binary::Or, d, n) => {
                let bracketed = |expr: &Expr| match expr.form {
                    Form::Binary(..) => format!("({})", self.text(expr)),
                    _ => self.text(expr).to_owned(),
                };
                error.help(format!("`|` is bitwise; for \"divides\", write `{} % {} == 0`", bracketed(n), bracketed(d)))
            }
            _ => error.help(format!("compare it, as in `{} != 0`", self.text(expr))),
        })
    }

    /// A number as a 1-tuple, or a tuple.
    pub fn tuple(&mut self, expr: &Expr) -> Result<Vec<Term>> {
        match &ungrouped(expr).form {
            Form::Tuple(members) => self.numbers(members),
            _ => Ok(vec![self.number(expr)?]),
        }
    }

    /// The position with these coordinates, in the same game of the family.
    pub fn with_params(&self, tuple: Vec<Term>) -> Vec<Term> {
        (0..self.scope.free).map(Term::Var).chain(tuple).collect()
    }

    pub fn typed(&mut self, expr: &Expr) -> Result<Typed> {
        self.spend(1, expr.span)?;
        self.depth += 1;
        self.within_depth(self.depth, expr.span)?;
        let typed = self.form(ungrouped(expr));
        self.depth -= 1;
        if let Ok(Typed::Number(Term::Const(value))) = &typed {
            // Folding a large number takes time as the square of its words.
            self.spend((value.bits() as usize / 64).pow(2) / 1024, expr.span)?;
        }
        typed
    }

    fn form(&mut self, expr: &Expr) -> Result<Typed> {
        use Typed::{Number, Truth};
        Ok(match &expr.form {
            Form::Number(value) => Number(Term::Const(value.clone())),
            Form::Truth(value) => Truth(Cond::Const(*value)),
            Form::Name(name) => self.name(name, expr.span)?,
            Form::Call(name, arguments) => self.call(name, arguments, expr.span)?,
            Form::Neg(a) => Number(Term::unary(Unary::Neg, self.number(a)?)),
            Form::Binary(op, a, b) => Number(Term::binary(*op, self.number(a)?, self.number(b)?)),
            Form::Chain(first, links) => Truth(self.chain(first, links)?),
            Form::In { member, range, negated } => Truth(self.membership(member, range, *negated)?),
            Form::Not(a) => Truth(self.truth(a)?.negated()),
            Form::Logic(connective, parts) => Truth(self.logic(*connective, parts)?),
            Form::If(parts) => self.choice(parts)?,
            Form::Quantified { exists, binders, body } => Truth(self.quantified(*exists, binders, body)?),
            Form::Comprehension(own) => Number(self.comprehension(own, expr.span)?),
            Form::Ratio(..) | Form::Tuple(_) | Form::Set(_) | Form::Interval(..) => return Err(self.misplaced(expr)),
        })
    }

    fn misplaced(&self, expr: &Expr) -> Error {
        match &expr.form {
            Form::Ratio(a, b) => {
                let (a, b) = (self.text(a), self.text(b));
                self.error("`/` does not say how to round", expr.span)
                    .help(format!("write `{a} // {b}` to round down, or `ceil({a} / {b})` to round up"))
            }
            Form::Tuple(_) => self.error("a tuple can only be compared, with `==`, `!=` or `in`", expr.span),
            _ => self.error("a set or range can only stand after `in`", expr.span),
        }
    }

    fn choice(&mut self, [test, yes, no]: &[Expr; 3]) -> Result<Typed> {
        let test = self.truth(test)?;
        Ok(match self.typed(yes)? {
            Typed::Number(yes) => Typed::Number(Term::choice(test, yes, self.number(no)?)),
            Typed::Truth(yes) => Typed::Truth(Cond::choice(test, yes, self.truth(no)?)),
        })
    }

    fn logic(&mut self, connective: Connective, parts: &[Expr]) -> Result<Cond> {
        let mut conds = parts.iter().map(|part| self.truth(part)).collect::<Result<Vec<_>>>()?;
        let last = conds.split_off(conds.len() - 1);
        Ok(match connective {
            Connective::And => Cond::all(conds.into_iter().chain(last)),
            Connective::Or => Cond::any(conds.into_iter().chain(last)),
            Connective::Implies => Cond::any(conds.into_iter().map(Cond::negated).chain(last)),
            Connective::Iff => Cond::Iff(Box::new(Cond::all(conds)), Box::new(Cond::all(last))),
        })
    }

    fn chain(&mut self, first: &Expr, links: &[(Compare, Expr)]) -> Result<Cond> {
        let (mut left, mut conds) = (self.tuple(first)?, Vec::new());
        for (op, expr) in links {
            let right = self.tuple(expr)?;
            let span = first.span.to(expr.span);
            if left.len() != right.len() {
                return Err(self.error(format!("this compares {} numbers with {}", left.len(), right.len()), span));
            }
            conds.push(match (left.as_slice(), right.as_slice(), op) {
                ([a], [b], _) => Cond::compare(*op, a.clone(), b.clone()),
                (_, _, Compare::Eq) => equal(&left, &right),
                (_, _, Compare::Ne) => if_defined(left.iter().chain(&right), equal(&left, &right).negated()),
                _ => return Err(self.error("tuples compare only with `==`, `!=` and `in`", span)),
            });
            left = right.iter().map(|term| self.paste(term, span)).collect::<Result<_>>()?;
        }
        Ok(Cond::all(conds))
    }

    fn param(&self, name: &str) -> Option<&'a Constant> {
        self.scope.params.get(name)
    }

    fn coordinate(&self, name: &str) -> Option<Slot> {
        let place = self.scope.coordinates.iter().position(|declared| declared == name);
        place.filter(|_| self.sees_coordinates).map(|place| self.scope.free + place)
    }

    fn local(&self, name: &str) -> Option<&Term> {
        self.locals.iter().rev().find(|(declared, _)| declared == name).map(|(_, term)| term)
    }

    fn is_variable(&self, name: &str) -> bool {
        self.local(name).is_some() || self.coordinate(name).is_some() || self.param(name).is_some()
    }

    fn name(&mut self, name: &str, span: Span) -> Result<Typed> {
        if self.list(name, span)?.is_some() {
            return Err(self
                .error(format!("`{name}` is a list, not a number"), span)
                .help(format!("write `sum({name})`, `count({name})` or `for x in {name}`")));
        }
        if let Some(term) = self.local(name).cloned() {
            return self.paste(&term, span).map(Typed::Number);
        }
        if let Some(slot) = self.coordinate(name) {
            self.positional = true;
            return Ok(Typed::Number(Term::Var(slot)));
        }
        match self.param(name) {
            Some(Constant::Number(value)) => Ok(Typed::Number(Term::Const(value.clone()))),
            Some(Constant::Term(term)) => self.paste(term, span).map(Typed::Number),
            Some(Constant::Set(_) | Constant::Terms(_)) => {
                Err(self.error(format!("`{name}` is a set, so it can only stand after `in`"), span))
            }
            None if RESERVED.contains(&name) => self.about_game(name, None, span),
            None if self.def(name).is_some() => self.call(&Name { text: name.to_owned(), span }, &[], span),
            None if let Some(number) = self.scope.players.iter().flatten().position(|own| own == name) => {
                Ok(Typed::Number(Term::number(number)))
            }
            None if name == "phi" => Err(self.outside_floor(name, span)),
            None if self.scope.coordinates.iter().any(|declared| declared == name) => {
                Err(self.error(format!("the coordinate `{name}` is not in scope here"), span).help(
                    "a `def` or `start` sees only its arguments, params and defs; pass the coordinate as an argument",
                ))
            }
            None if name == DRAWN && self.context != Context::Rule => self.about_game(name, None, span),
            None => {
                let coordinates = self.scope.coordinates.iter().filter(|_| self.sees_coordinates);
                let variables =
                    (self.locals.iter().rev().map(|(name, _)| name)).chain(coordinates).chain(self.scope.params.keys());
                let variables = variables.chain(self.scope.players.iter().flatten());
                let reserved = RESERVED.into_iter().filter(|_| self.context != Context::Rule);
                Err(self.undeclared(name, span, variables.map(String::as_str).chain(reserved).chain(["true", "false"])))
            }
        }
    }

    fn undeclared<'n>(&self, name: &str, span: Span, declared: impl Iterator<Item = &'n str>) -> Error {
        if let Some(error) = foreign::number(self.source, span.start) {
            return error;
        }
        let error = self.error(format!("nothing declares `{name}`"), span);
        match nearest(name, declared) {
            Some(near) => error.help(format!("did you mean `{near}`?")),
            None => error,
        }
    }
}

fn equal(left: &[Term], right: &[Term]) -> Cond {
    Cond::all(left.iter().zip(right).map(|(a, b)| Cond::compare(Compare::Eq, a.clone(), b.clone())))
}

/// `cond`, but false if one of the terms is undefined; `t == t` is true exactly where `t` is defined.
fn if_defined<'t>(terms: impl IntoIterator<Item = &'t Term>, cond: Cond) -> Cond {
    let partial = terms.into_iter().filter(|term| Node::Term(term).asks_game());
    Cond::all(partial.map(|term| Cond::Compare(Compare::Eq, term.clone(), term.clone())).chain([cond]))
}
