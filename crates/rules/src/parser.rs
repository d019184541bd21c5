//! Tokens to expressions, by precedence climbing. Spellings with two readings are refused here.

use std::sync::Arc;

use crate::ast::{Binding, Comprehension, Connective, Expr, Form, Name};
use crate::ir::{Binary, Compare};
use crate::lexer::{self, Kind, Token};
use crate::{Error, Result, Source, Span, foreign, limits};

const CONNECTIVES: [(&str, Connective); 4] =
    [("iff", Connective::Iff), ("implies", Connective::Implies), ("or", Connective::Or), ("and", Connective::And)];

const COMPARISONS: [(&str, Compare); 6] = [
    ("==", Compare::Eq),
    ("!=", Compare::Ne),
    ("<", Compare::Lt),
    ("<=", Compare::Le),
    (">", Compare::Gt),
    (">=", Compare::Ge),
];

/// Sign, binding strength and operator; `None` is `/`.
const ARITHMETIC: [(&str, u8, Option<Binary>); 10] = [
    ("|", 0, Some(Binary::Or)),
    ("xor", 1, Some(Binary::Xor)),
    ("&", 2, Some(Binary::And)),
    ("+", 3, Some(Binary::Add)),
    ("-", 3, Some(Binary::Sub)),
    ("*", 4, Some(Binary::Mul)),
    ("//", 4, Some(Binary::Div)),
    ("%", 4, Some(Binary::Mod)),
    ("mod", 4, Some(Binary::Mod)),
    ("/", 4, None),
];

/// A chain of at most so many operators groups to the left.
pub(crate) const SHORT_CHAIN: usize = 32;

pub(crate) struct Parser<'a> {
    source: &'a Arc<Source>,
    tokens: Vec<Token>,
    at: usize,
    depth: usize,
}

/// Parses a whole source as one expression.
pub(crate) fn expression(source: &Arc<Source>) -> Result<Expr> {
    let mut parser = Parser::new(source, Span { start: 0, end: source.text.len() })?;
    let expr = parser.expression()?;
    parser.finish()?;
    Ok(expr)
}

/// The tree of a chain. Passes over trees are recursive, so a long chain that may be regrouped is halved.
fn joined(first: Expr, mut links: Vec<(Option<Binary>, Expr)>, regroups: bool) -> Expr {
    let link = |left: Expr, (op, right): (Option<Binary>, Expr)| {
        let (span, a, b) = (left.span.to(right.span), Box::new(left), Box::new(right));
        Expr { form: if let Some(op) = op { Form::Binary(op, a, b) } else { Form::Ratio(a, b) }, span }
    };
    if !regroups || links.len() <= SHORT_CHAIN {
        return links.into_iter().fold(first, link);
    }
    let mut rest = links.split_off(links.len() / 2);
    let (op, middle) = rest.remove(0);
    if op == Some(Binary::Sub) {
        rest.iter_mut().for_each(|(own, _)| *own = if *own == op { Some(Binary::Add) } else { op });
    }
    link(joined(first, links, true), (op, joined(middle, rest, true)))
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Arc<Source>, span: Span) -> Result<Self> {
        Ok(Parser { source, tokens: lexer::tokens(source, span)?, at: 0, depth: 0 })
    }

    pub fn peek(&self) -> &Token {
        &self.tokens[self.at]
    }

    pub fn sees(&self, sign: &str) -> bool {
        self.sees_ahead(0, sign)
    }

    fn sees_ahead(&self, ahead: usize, sign: &str) -> bool {
        matches!(self.tokens.get(self.at + ahead), Some(Token { kind: Kind::Sign(seen), .. }) if *seen == sign)
    }

    pub fn eat(&mut self, sign: &str) -> bool {
        let seen = self.sees(sign);
        self.at += usize::from(seen);
        seen
    }

    pub fn expect(&mut self, sign: &str) -> Result<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&format!("`{}`", sign.replace("==", "=")))) }
    }

    pub fn error(&self, message: impl Into<String>, span: Span) -> Error {
        Error::input(message).at(self.source, span)
    }

    pub fn expected(&self, what: &str) -> Error {
        let token = self.peek();
        match token.kind {
            Kind::End => self
                .error(format!("expected {what}, but the statement ends here"), token.span)
                .help("to continue a statement on the next line, indent that line"),
            Kind::Sign(sign @ ("->" | "...")) => self
                .error(
                    format!("`{}` is not part of the language of expressions", token.span.of(self.source)),
                    token.span,
                )
                .help(if sign == "->" { "write `implies`" } else { "write `lo..hi`; both ends are included" }),
            _ => self.error(format!("expected {what}, found `{}`", token.span.of(self.source)), token.span),
        }
    }

    pub fn finish(&self) -> Result<()> {
        match self.peek().kind {
            Kind::End => Ok(()),
            _ => Err(self.expected("the end of the statement")),
        }
    }

    /// From `start` to the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    fn node(&self, start: Span, form: Form) -> Expr {
        Expr { form, span: self.since(start) }
    }

    pub fn name(&mut self) -> Result<Name> {
        let Token { kind: Kind::Name(text), span } = self.peek().clone() else { return Err(self.expected("a name")) };
        self.at += 1;
        Ok(Name { text, span })
    }

    /// Names between commas, with or without brackets around them.
    pub fn names(&mut self) -> Result<Vec<Name>> {
        let bracketed = self.eat("(");
        let mut names = Vec::new();
        while !(bracketed && names.is_empty() && self.sees(")")) && (names.is_empty() || self.eat(",")) {
            names.push(self.name()?);
        }
        if bracketed {
            self.expect(")")?;
        }
        Ok(names)
    }

    /// The tokens that are left. A statement may turn a name among them into one of its own keywords.
    pub fn rest(&mut self) -> &mut [Token] {
        &mut self.tokens[self.at..]
    }

    /// `at i`, if that comes next.
    pub fn index(&mut self) -> Result<Option<Name>> {
        let seen = matches!(&self.peek().kind, Kind::Name(word) if word == "at");
        self.at += usize::from(seen);
        seen.then(|| self.name()).transpose()
    }

    /// Any number of `for` clauses, and then at most one `if`.
    pub fn clauses(&mut self) -> Result<(Vec<Binding>, Option<Expr>)> {
        let mut loops = Vec::new();
        while self.eat("for") {
            let start = self.peek().span;
            let binding = self.nested(Self::binding)?;
            if binding.range.is_none() {
                return Err(self.expected("`in`").help("give each variable its range: `for i in 1..a for j in 1..b`"));
            }
            if loops.len() == limits::NESTING {
                return Err(self.error(format!("at most {} `for` clauses may be nested", limits::NESTING), start));
            }
            loops.push(binding);
        }
        Ok((loops, if self.eat("if") { Some(self.expression()?) } else { None }))
    }

    /// `x`, `x in RANGE`, `x at i in LIST` or `(i, j) in SET`.
    pub fn binding(&mut self) -> Result<Binding> {
        let names = if self.sees("(") { self.names()? } else { vec![self.name()?] };
        if names.is_empty() {
            return Err(self.expected("a name"));
        }
        Ok(Binding { names, index: self.index()?, range: if self.eat("in") { Some(self.range()?) } else { None } })
    }

    fn deeper(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            let message = format!("the expression is nested deeper than the limit of {}", limits::NESTING);
            return Err(self.error(message, self.peek().span));
        }
        Ok(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.depth;
        self.deeper()?;
        let result = parse(self);
        self.depth = depth;
        result
    }

    pub fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| parser.logic(0))
    }

    fn logic(&mut self, level: usize) -> Result<Expr> {
        let Some(&(sign, connective)) = CONNECTIVES.get(level) else { return self.negation() };
        let first = self.logic(level + 1)?;
        if !self.sees(sign) {
            return Ok(first);
        }
        let (start, mut parts) = (first.span, vec![first]);
        while self.eat(sign) {
            parts.push(self.logic(level + 1)?);
        }
        if connective == Connective::Iff && parts.len() > 2 {
            return Err(self
                .error("a chain of `iff` has two readings", self.since(start))
                .help("write `(A iff B) and (B iff C)`, or `(A iff B) iff C`"));
        }
        Ok(self.node(start, Form::Logic(connective, parts)))
    }

    fn negation(&mut self) -> Result<Expr> {
        let start = self.peek().span;
        if self.eat("not") {
            let inner = self.nested(Self::negation)?;
            return Ok(self.node(start, Form::Not(Box::new(inner))));
        }
        let first = self.arithmetic(0)?;
        let negated = self.sees("not") && self.sees_ahead(1, "in");
        self.at += usize::from(negated);
        if self.eat("in") {
            let range = Box::new(self.range()?);
            return Ok(self.node(start, Form::In { member: Box::new(first), range, negated }));
        }
        let mut links = Vec::new();
        while let Some(&(sign, op)) = COMPARISONS.iter().find(|(sign, _)| self.sees(sign)) {
            self.at += 1;
            let from = self.at;
            let right = self.arithmetic(0)?;
            if matches!(op, Compare::Eq | Compare::Ne) {
                self.refuse_congruence(links.last().map_or(&first, |(_, left)| left), sign, from)?;
            }
            links.push((op, right));
        }
        Ok(if links.is_empty() { first } else { self.node(start, Form::Chain(Box::new(first), links)) })
    }

    /// `n = 0 mod 4` and `n = 0 (mod 4)`, where the right side began at token `from`.
    fn refuse_congruence(&mut self, left: &Expr, sign: &str, from: usize) -> Result<()> {
        let mut open = 0;
        let bare = (from..self.at).find(|&index| {
            match self.tokens[index].kind {
                Kind::Sign("(" | "{") => open += 1,
                Kind::Sign(")" | "}") => open -= 1,
                _ => {}
            }
            open == 0 && self.tokens[index].kind == Kind::Sign("mod")
        });
        let (right_end, modulus) = match bare {
            Some(index) => (index, self.since(self.tokens[index + 1].span)),
            None if self.sees("(") && self.sees_ahead(1, "mod") => {
                self.at += 2;
                (self.at - 2, self.arithmetic(0)?.span)
            }
            None => return Ok(()),
        };
        let right = self.tokens[from].span.to(self.tokens[right_end - 1].span);
        let [a, b, m] = [left.span, right, modulus].map(|span| self.operand_text(span));
        let congruence = if b == "0" { format!("{a} % {m} {sign} 0") } else { format!("({a} - {b}) % {m} {sign} 0") };
        Err(self
            .error("`mod` on the right of `=` has two readings", left.span.to(modulus))
            .help(format!("for a congruence, write `{congruence}`"))
            .help(format!("for a remainder, write `{a} {sign} {b} % {m}`")))
    }

    /// The text, bracketed unless it is one word.
    fn operand_text(&self, span: Span) -> String {
        let text = span.of(self.source);
        if text.chars().all(lexer::is_name_char) { text.to_owned() } else { format!("({text})") }
    }

    pub fn range(&mut self) -> Result<Expr> {
        let low = self.arithmetic(0)?;
        self.interval_from(low)
    }

    fn interval_from(&mut self, low: Expr) -> Result<Expr> {
        if !self.eat("..") {
            return Ok(low);
        }
        let high = self.arithmetic(0)?;
        Ok(self.node(low.span, Form::Interval(Box::new(low), Box::new(high))))
    }

    /// An expression, or `lo..hi`.
    pub fn member(&mut self) -> Result<Expr> {
        let low = self.expression()?;
        self.interval_from(low)
    }

    pub fn arithmetic(&mut self, strength: u8) -> Result<Expr> {
        let mut left = self.signed()?.0;
        while let Some(&(_, own, _)) = ARITHMETIC.iter().find(|(sign, own, _)| *own >= strength && self.sees(sign)) {
            left = self.chain(left, own)?;
        }
        Ok(left)
    }

    /// `first`, and the operators of this strength that follow it.
    fn chain(&mut self, first: Expr, strength: u8) -> Result<Expr> {
        let (start, mut links) = (first.span, Vec::new());
        while let Some(&(sign, _, op)) = ARITHMETIC.iter().find(|(sign, own, _)| *own == strength && self.sees(sign)) {
            let left = self.since(start);
            self.at += 1;
            let (right, factor) = if strength < 4 { (self.arithmetic(strength + 1)?, None) } else { self.signed()? };
            if let Some(factor) = factor.filter(|_| sign != "*") {
                return Err(self.two_groupings(left, sign, &right, factor));
            }
            links.push((op, right));
        }
        let regroups = strength < 4 || links.iter().all(|(op, _)| *op == Some(Binary::Mul));
        if !regroups && links.len() > limits::NESTING {
            let message = format!("a chain that divides has more than the limit of {} operators", limits::NESTING);
            return Err(self.error(message, self.since(start)));
        }
        Ok(joined(first, links, regroups))
    }

    fn two_groupings(&self, left: Span, sign: &str, right: &Expr, factor: usize) -> Error {
        if let Some(error) = foreign::number(self.source, factor) {
            return error;
        }
        let (a, whole) = (left.of(self.source), right.span.of(self.source));
        let (number, rest) = whole.split_at(factor - right.span.start);
        self.error(format!("`{a} {sign} {whole}` can be grouped in two ways"), left.to(right.span))
            .help(format!("write `{a} {sign} ({whole})` or `({a} {sign} {}) * {rest}`", number.trim_end()))
    }

    /// Signs, powers and products such as `3n`. With the latter comes the byte at which the second factor starts.
    fn signed(&mut self) -> Result<(Expr, Option<usize>)> {
        let start = self.peek().span;
        if self.eat("-") {
            let (inner, factor) = self.nested(Self::signed)?;
            return Ok((self.node(start, Form::Neg(Box::new(inner))), factor));
        }
        let base = self.atom()?;
        let next = self.peek().span;
        let juxtaposed = (matches!(self.peek().kind, Kind::Name(_)) || self.sees("(") && !self.sees_ahead(1, "mod"))
            && !self.source.text[base.span.end..next.start].contains('\n');
        if juxtaposed && matches!(base.form, Form::Number(_)) {
            let factor = self.nested(Self::signed)?.0;
            return Ok((
                self.node(start, Form::Binary(Binary::Mul, Box::new(base), Box::new(factor))),
                Some(next.start),
            ));
        }
        if juxtaposed && next.start == base.span.end {
            return Err(self.expected("an operator").help("only a number multiplies without a sign; write `*`"));
        }
        let caret = self.eat("^");
        if !caret && !self.eat("**") {
            return Ok((base, None));
        }
        let (exponent, factor) = self.nested(Self::signed)?;
        if caret {
            let (a, b) = (base.span.of(self.source), exponent.span.of(self.source));
            return Err(self
                .error("`^` has two readings", next)
                .help(format!("write `{a} xor {b}` for the nim-sum, or `{a} ** {b}` for the power")));
        }
        if let Some(factor) = factor {
            return Err(self.two_groupings(base.span, "**", &exponent, factor));
        }
        Ok((self.node(start, Form::Binary(Binary::Pow, Box::new(base), Box::new(exponent))), None))
    }

    /// The members up to the closing bracket, of which the first may have been read.
    fn list(&mut self, first: Option<Expr>, close: &str) -> Result<Vec<Expr>> {
        let mut members = Vec::from_iter(first);
        loop {
            if !members.is_empty() && !self.eat(",") && !self.sees(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            } else if self.eat(close) {
                return Ok(members);
            }
            members.push(self.member()?);
        }
    }

    /// What follows `name(`.
    fn call(&mut self, name: Name) -> Result<Form> {
        match if self.sees(")") { None } else { Some(self.member()?) } {
            Some(body) if self.sees("for") => self.comprehension(name, body),
            first => Ok(Form::Call(name, self.list(first, ")")?)),
        }
    }

    fn comprehension(&mut self, name: Name, body: Expr) -> Result<Form> {
        let (loops, guard) = self.clauses()?;
        if !self.eat(")") {
            let help = format!("this reads `{}(X for i in RANGE for j in RANGE if COND)`", name.text);
            return Err(self.expected("`)`").help(help));
        }
        Ok(Form::Comprehension(Box::new(Comprehension { name, body, loops, guard })))
    }

    fn atom(&mut self) -> Result<Expr> {
        let Token { mut kind, span } = self.peek().clone();
        if self.sees("xor") && self.sees_ahead(1, "(") {
            kind = Kind::Name("xor".to_owned());
        }
        if !matches!(
            kind,
            Kind::Number(_) | Kind::Name(_) | Kind::Sign("(" | "{" | "true" | "false" | "if" | "forall" | "exists")
        ) {
            let error = self.expected("an expression");
            return Err(if self.sees("|") { error.help("write an absolute value as `abs(x)`") } else { error });
        }
        self.at += 1;
        let form = match kind {
            Kind::Number(value) => Form::Number(value),
            Kind::Name(text) if !self.sees_ahead(1, "mod") && self.eat("(") => self.call(Name { text, span })?,
            Kind::Name(text) => Form::Name(text),
            Kind::Sign("(") => Form::Tuple(self.list(None, ")")?),
            Kind::Sign("{") => Form::Set(self.list(None, "}")?),
            Kind::Sign("if") => {
                let test = self.expression()?;
                self.expect("then")?;
                let yes = self.expression()?;
                self.expect("else")?;
                Form::If(Box::new([test, yes, self.expression()?]))
            }
            Kind::Sign(word @ ("forall" | "exists")) => self.quantified(word == "exists")?,
            other => Form::Truth(other == Kind::Sign("true")),
        };
        Ok(self.node(span, form))
    }

    fn quantified(&mut self, exists: bool) -> Result<Form> {
        let (depth, mut binders) = (self.depth, Vec::new());
        while binders.is_empty() || self.eat(",") {
            self.deeper()?;
            binders.push(self.binding()?);
        }
        self.expect(":")?;
        let body = Box::new(self.expression()?);
        self.depth = depth;
        Ok(Form::Quantified { exists, binders, body })
    }
}
