//! Positions as people type them: `4,6`, `(1,2)+(3,5)`, `10^100+1`.

use std::sync::Arc;

use crate::eval::Evaluator;
use crate::ir::Binary;
use crate::lexer::{is_blank, prefix};
use crate::{Budget, Error, Game, Int, Position, Result, Source, Span, arith, limits, show_position};

/// Reads one natural number, which may be an exact expression such as `10^100+1`. `origin` is shown in errors.
pub fn parse_number(origin: &str, text: &str) -> Result<Int> {
    let mut reader = Reader { source: Source::new(origin, text), at: 0, depth: 0, one_heap: true };
    let item = reader.sum()?;
    match (reader.peek(), item.numbers.as_slice()) {
        (None, [number]) if !number.is_negative() => Ok(number.clone()),
        _ => Err(reader.error("expected one natural number", 0, reader.source.text.len())),
    }
}

impl Game {
    /// Reads a position, or a sum of positions, as its parts.
    pub fn parse_position(&self, text: &str, budget: &Budget) -> Result<Vec<Position>> {
        let source = Source::new("position", text);
        let mut reader = Reader { source, at: 0, depth: 0, one_heap: self.dimension() == 1 };
        let items = reader.list(None)?;
        let whole = Span { start: 0, end: reader.source.text.len() };
        let numbers: Vec<Int> = items.iter().flat_map(|item| item.numbers.clone()).collect();
        let grouped =
            items.len() > 1 && items.iter().any(|item| item.shape == Shape::Bracketed && item.numbers.len() > 1);
        let mut groups = items
            .iter()
            .flat_map(|item| &item.groups)
            .filter(|_| grouped || items.iter().any(|item| item.groups.len() > 1));
        match groups.find(|&&length| length % self.dimension() != 0) {
            Some(&length) => Err(self.wrong_count(length)),
            None => self.parts(&numbers, budget),
        }
        .map_err(|error| if text.trim().is_empty() { error } else { error.at(&reader.source, whole) })
    }

    /// Cuts numbers into positions; `start` applies if there are exactly as many as it takes.
    pub fn parts(&self, numbers: &[Int], budget: &Budget) -> Result<Vec<Position>> {
        if let Some(negative) = numbers.iter().find(|number| number.is_negative()) {
            return Err(Error::input(format!("a coordinate cannot be negative, as {negative} is")));
        }
        if numbers.iter().any(|number| number.bits() > limits::NUMBER_BITS) {
            return Err(arith::too_large());
        }
        let parts = match &self.start {
            Some((count, tuple)) if *count == numbers.len() => {
                let mut evaluator =
                    Evaluator::new(&[vec![Int::ZERO; self.dimension()], numbers.to_vec()].concat(), budget);
                let opening = tuple.iter().map(|term| evaluator.number(term)).collect::<Result<_>>();
                vec![opening.map_err(|error| error.context("in `start`"))?]
            }
            _ if numbers.is_empty() || !numbers.len().is_multiple_of(self.dimension()) => {
                return Err(self.wrong_count(numbers.len()));
            }
            _ => numbers.chunks(self.dimension()).map(<[Int]>::to_vec).collect(),
        };
        for part in &parts {
            if !self.is_position(part, budget)? {
                let why =
                    if part.iter().any(Int::is_negative) { "a coordinate is negative" } else { "it fails `where`" };
                return Err(Error::input(format!("{} is not a position of {}: {why}", show_position(part), self.name)));
            }
        }
        Ok(parts)
    }

    fn wrong_count(&self, given: usize) -> Error {
        let plural = if given == 1 { " was" } else { "s were" };
        let message = format!(
            "a position of {} is ({}), but {given} number{plural} given",
            self.name,
            self.coordinates.join(", ")
        );
        Error::input(message).help(format!("give {}, or a multiple of that for a sum of games", self.dimension()))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// Plain digits.
    Bare,
    /// Plain digits joined by `+`: heaps, or their total?
    BareSum,
    Bracketed,
    Computed,
}

struct Item {
    numbers: Vec<Int>,
    /// The lengths of the tuples that `numbers` came from.
    groups: Vec<usize>,
    shape: Shape,
    start: usize,
}

struct Reader {
    source: Arc<Source>,
    at: usize,
    depth: usize,
    one_heap: bool,
}

impl Reader {
    fn rest(&self) -> &str {
        &self.source.text[self.at..]
    }

    fn peek(&mut self) -> Option<char> {
        self.at += prefix(self.rest(), is_blank);
        self.rest().chars().next()
    }

    fn eat(&mut self, spellings: &[&str]) -> bool {
        self.peek();
        let found = spellings.iter().find(|spelling| self.rest().starts_with(**spelling));
        self.at += found.map_or(0, |spelling| spelling.len());
        found.is_some()
    }

    fn error(&self, message: impl Into<String>, start: usize, end: usize) -> Error {
        Error::input(message).at(&self.source, Span { start, end })
    }

    fn expected(&mut self, what: &str) -> Error {
        let length = self.peek().map_or(0, char::len_utf8);
        self.error(format!("expected {what}"), self.at, self.at + length)
    }

    fn list(&mut self, close: Option<char>) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        while self.peek() != close {
            let item = self.sum()?;
            if item.shape == Shape::BareSum && close.is_none() {
                let text = self.source.text[item.start..self.at].trim();
                let heaps: Vec<&str> = text.split('+').map(str::trim).collect();
                return Err(self
                    .error(format!("`{text}` has two readings"), item.start, item.start + text.len())
                    .help(format!("for separate heaps, write `{}`", heaps.join(" ")))
                    .help(format!("for one heap, write `{}`", item.numbers[0])));
            }
            let start = item.start;
            items.push(item);
            if self.eat(&[","]) && self.one_heap && prefix(self.rest(), |c| c.is_ascii_digit()) == 3 {
                return Err(self.separator(start, self.at + 3, "a comma before three digits"));
            }
        }
        Ok(items)
    }

    fn separator(&self, start: usize, end: usize, what: &str) -> Error {
        let text = &self.source.text[start..end];
        let groups: Vec<&str> = text.split(|c| c == ',' || is_blank(c)).filter(|group| !group.is_empty()).collect();
        let plain = |digits: &str| digits.parse::<Int>().map_or(digits.to_owned(), |number| number.to_string());
        let apart: Vec<String> = groups.iter().map(|group| plain(group)).collect();
        let error = self
            .error(format!("{what} has two readings"), start, end)
            .help(format!("for one number, write `{}`", plain(&groups.concat())));
        if apart.len() > 1 { error.help(format!("for separate numbers, write `{}`", apart.join(" "))) } else { error }
    }

    fn apply(&self, op: Binary, left: &Item, right: &Item) -> Result<Item> {
        let ([a], [b]) = (left.numbers.as_slice(), right.numbers.as_slice()) else {
            return Err(self.error("a tuple can only be added to another tuple in brackets", left.start, self.at));
        };
        let value = op.apply(a, b).map_err(|error| error.at(&self.source, Span { start: left.start, end: self.at }))?;
        Ok(Item { numbers: vec![value], groups: vec![1], shape: Shape::Computed, start: left.start })
    }

    fn sum(&mut self) -> Result<Item> {
        let mut operands = vec![(Binary::Add, self.product()?)];
        loop {
            if self.eat(&["+"]) {
                operands.push((Binary::Add, self.product()?));
                continue;
            }
            // `5 -3` is two numbers, the second of them negative.
            let apart = self.source.text[..self.at].ends_with(is_blank);
            let sign = self.at;
            if !self.eat(&["-", "−"]) {
                break;
            }
            if apart && !self.rest().starts_with(is_blank) {
                return Err(self.error("a coordinate cannot be negative", sign, self.at));
            }
            operands.push((Binary::Sub, self.product()?));
        }
        let all =
            |shape| operands.len() > 1 && operands.iter().all(|(op, item)| *op == Binary::Add && item.shape == shape);
        let (tuples, bare) = (all(Shape::Bracketed), all(Shape::Bare));
        let mut total = operands.remove(0).1;
        for (op, item) in operands {
            if tuples {
                total.numbers.extend(item.numbers);
                total.groups.extend(item.groups);
            } else {
                total = self.apply(op, &total, &item)?;
            }
        }
        Ok(if bare { Item { shape: Shape::BareSum, ..total } } else { total })
    }

    fn product(&mut self) -> Result<Item> {
        let mut left = self.power()?;
        loop {
            let (op, exact) = match () {
                () if self.eat(&["*", "×", "·"]) => (Binary::Mul, false),
                () if self.eat(&["//"]) => (Binary::Div, false),
                () if self.eat(&["/"]) => (Binary::Div, true),
                () => return Ok(left),
            };
            let right = self.power()?;
            if exact && !self.apply(Binary::Mod, &left, &right)?.numbers[0].is_zero() {
                return Err(self.error("the division is not exact", left.start, self.at).help("`//` rounds down"));
            }
            left = self.apply(op, &left, &right)?;
        }
    }

    fn power(&mut self) -> Result<Item> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(self.expected(&format!("at most {} levels of nesting", limits::NESTING)));
        }
        let mut item = self.atom()?;
        if self.eat(&["^", "**"]) {
            let exponent = self.power()?;
            item = self.apply(Binary::Pow, &item, &exponent)?;
        }
        self.depth -= 1;
        Ok(item)
    }

    fn atom(&mut self) -> Result<Item> {
        let (first, start) = (self.peek(), self.at);
        let close = match first {
            Some('(') => ')',
            Some('{') => '}',
            Some('[') => ']',
            Some('0'..='9') => return self.literal(),
            Some('-' | '−') => return Err(self.expected("a natural number: a coordinate cannot be negative")),
            _ => return Err(self.expected("a number")),
        };
        self.at += 1;
        let items = self.list(Some(close))?;
        self.at += 1;
        let numbers: Vec<Int> = items.iter().flat_map(|item| item.numbers.clone()).collect();
        let nested = items.iter().all(|item| item.shape == Shape::Bracketed && item.numbers.len() > 1);
        let groups =
            if nested { items.into_iter().flat_map(|item| item.groups).collect() } else { vec![numbers.len()] };
        Ok(Item { numbers, groups, shape: Shape::Bracketed, start })
    }

    fn digits(&mut self) -> String {
        let start = self.at;
        self.at += prefix(self.rest(), |c| c.is_ascii_digit());
        self.source.text[start..self.at].to_owned()
    }

    /// `1000`, `1e18` or `1.5e3`.
    fn literal(&mut self) -> Result<Item> {
        let start = self.at;
        let whole = self.digits();
        if whole.len() > 1 && whole.starts_with('0') {
            let before = self.source.text[..start].trim_end_matches(|c| c == ',' || is_blank(c));
            let from = before.trim_end_matches(|c: char| c.is_ascii_digit()).len();
            return Err(self.separator(if from < before.len() { from } else { start }, self.at, "a leading zero"));
        }
        let mut part = |marks: &[char]| {
            self.rest().starts_with(marks).then(|| {
                self.at += 1;
                self.at += usize::from(self.rest().starts_with('+'));
                self.digits()
            })
        };
        let (fraction, exponent) = (part(&['.']), part(&['e', 'E']));
        let span = Span { start, end: self.at };
        if self.rest().starts_with(|c: char| c.is_alphanumeric() || matches!(c, '(' | '_' | '.')) {
            return Err(self.expected("`,`, a space or an operator"));
        }
        let value = scientific(&whole, fraction.as_deref(), exponent.as_deref())
            .map_err(|error| error.at(&self.source, span))?;
        let shape = if exponent.is_some() { Shape::Computed } else { Shape::Bare };
        Ok(Item { numbers: vec![value], groups: vec![1], shape, start })
    }
}

fn scientific(whole: &str, fraction: Option<&str>, exponent: Option<&str>) -> Result<Int> {
    let places = fraction.map_or(0, str::len);
    let shift = exponent.map_or(Ok(Int::ZERO), arith::decimal)? - places.into();
    if shift.is_negative() || fraction == Some("") {
        return Err(Error::input("a coordinate is a whole number").help("write it without a point or separators"));
    }
    let mantissa = arith::decimal(&format!("{whole}{}", fraction.unwrap_or_default()))?;
    Binary::Mul.apply(&mantissa, &Binary::Pow.apply(&10.into(), &shift)?)
}
