//! Positions as people type them: `4,6`, `(1,2)+(3,5)`, `10^100+1`, `1000 of 7`.

use std::sync::Arc;

use crate::ir::Binary;
use crate::lexer::{grouped_digits, is_blank, is_name_char, prefix};
use crate::{Budget, Error, Game, Int, Position, Result, Source, Span, arith, clipped, limits};

/// About what a number of a position costs, beside its digits, by the time that it is answered.
const NUMBER_BYTES: u128 = 200;

/// The blanks that typesetters and spreadsheets put between thousands.
const NARROW_BLANKS: [char; 4] = ['\u{a0}', '\u{202f}', '\u{2009}', '\u{2007}'];

/// Reads one natural number, which may be an exact expression such as `10^100+1`. `origin` is shown in errors.
pub fn parse_number(origin: &str, text: &str) -> Result<Int> {
    let budget = Budget::default();
    let mut reader = Reader::new(Source::new(origin, text), None, &budget);
    let item = reader.sum()?;
    match (reader.peek(), item.numbers.as_slice()) {
        (None, [number]) if !number.is_negative() => Ok(number.clone()),
        _ => Err(reader.error("expected one natural number", 0, reader.source.text.len())),
    }
}

impl Game {
    /// Reads a position, or a sum of positions, as its parts.
    pub fn parse_position(&self, text: &str, budget: &Budget) -> Result<Vec<Position>> {
        let mut reader = Reader::new(Source::new("position", text), Some(self), budget);
        let List { numbers, groups, items, tuples, is_sum } = reader.list(None)?;
        let whole = Span { start: 0, end: reader.source.text.len() };
        let grouped = is_sum || items > 1 && tuples > 0;
        match groups.iter().copied().find(|length| grouped && length % reader.dimension() != 0) {
            _ if self.list.is_some() => self.lists(text, &numbers, grouped.then_some(&groups[..]), budget),
            Some(length) => Err(self.wrong_count(length)),
            None => self.parts(&numbers, budget),
        }
        .map_err(|error| if text.trim().is_empty() { error } else { error.at(&reader.source, whole) })
    }

    /// One list; or a sum of them, if each stands in brackets, as in `(1, 2) + (3)`.
    fn lists(
        &self,
        text: &str,
        mut numbers: &[Int],
        groups: Option<&[usize]>,
        budget: &Budget,
    ) -> Result<Vec<Position>> {
        if text.trim().is_empty() {
            return Err(Error::input("no position was given").help("for the empty list, write `()`"));
        }
        let Some(groups) = groups.filter(|_| text.contains('(')) else { return self.parts(numbers, budget) };
        let lists = groups.iter().map(|&length| self.parts(numbers.split_off(..length).unwrap_or_default(), budget));
        Ok(lists.collect::<Result<Vec<_>>>()?.concat())
    }

    /// A warning, if the text is also a position when some of its separators are taken to stand between thousands.
    /// That is so of no-break spaces, and of commas where something else separates too. A plain space never counts.
    pub fn other_reading(&self, text: &str, budget: &Budget) -> Option<String> {
        let commas = text.trim().contains(['\t', ';']) || text.contains(", ");
        let joined = without_thousands(text, |c| NARROW_BLANKS.contains(&c) || commas && c == ',');
        let shown = |text: &str| clipped(&text.split(is_blank).collect::<Vec<_>>().join(" "));
        let other = (joined != text).then(|| self.parse_position(&joined, budget).ok())??;
        let own = self.parse_position(text, budget).ok()?;
        Some(format!(
            "`{}` is read as {}; for {}, write `{}`",
            shown(text),
            clipped(&crate::show_sum(&own)),
            clipped(&crate::show_sum(&other)),
            shown(&joined)
        ))
    }
}

/// The text without the separators of numbers such as `1,200,000`. A whole tuple such as `(1,200)` is left as it is.
pub fn without_thousands(text: &str, separates: impl Fn(char) -> bool) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        plain += &rest[..start];
        rest = &rest[start..];
        let run = rest[..prefix(rest, |c| c.is_ascii_digit() || separates(c))].trim_end_matches(&separates);
        rest = &rest[run.len()..];
        let mut groups = run.split(&separates);
        let is_grouped = groups.next().is_some_and(|first| first.len() <= 3 && !first.starts_with('0'))
            && groups.all(|group| group.len() == 3);
        let is_tuple = run.contains(',') && plain.ends_with('(') && rest.starts_with(')');
        plain.extend(run.chars().filter(|c| c.is_ascii_digit() || !is_grouped || is_tuple));
    }
    plain + rest
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// Plain digits.
    Bare,
    /// Plain digits joined by `+`: heaps, or their total?
    BareSum,
    Bracketed,
    Computed,
    /// `3 of 7`.
    Repeated,
}

struct Item {
    numbers: Vec<Int>,
    /// The lengths of the tuples that `numbers` came from.
    groups: Vec<usize>,
    shape: Shape,
    start: usize,
}

/// Items in a row.
#[derive(Default)]
struct List {
    numbers: Vec<Int>,
    groups: Vec<usize>,
    items: usize,
    /// How many items are tuples of several numbers.
    tuples: usize,
    /// Whether some item joins several tuples.
    is_sum: bool,
}

struct Reader<'a> {
    source: Arc<Source>,
    /// `None` where just a number is read.
    game: Option<&'a Game>,
    budget: &'a Budget,
    at: usize,
    depth: usize,
    /// The depth of the `of` whose right side this is.
    repeating: Option<usize>,
    /// The room that the numbers so far take.
    bytes: u128,
}

impl<'a> Reader<'a> {
    fn new(source: Arc<Source>, game: Option<&'a Game>, budget: &'a Budget) -> Self {
        Reader { source, game, budget, at: 0, depth: 0, repeating: None, bytes: 0 }
    }

    fn dimension(&self) -> usize {
        self.game.filter(|game| game.list.is_none()).map_or(1, Game::dimension)
    }

    /// Counts so many copies of the numbers against the budget.
    fn hold(&mut self, numbers: &[Int], copies: u128) -> Result<()> {
        let each: u128 = numbers.iter().map(|number| NUMBER_BYTES + u128::from(number.bits() / 8)).sum();
        self.bytes = self.bytes.saturating_add(each.saturating_mul(copies));
        Ok(self.budget.fits(self.bytes).and_then(|()| self.budget.check())?)
    }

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
        let first = self.peek().map_or(0, char::len_utf8);
        let word = &self.rest()[..prefix(self.rest(), char::is_alphanumeric).max(first)];
        let found = if word.is_empty() { String::new() } else { format!(", found `{}`", clipped(word).escape_debug()) };
        self.error(format!("expected {what}{found}"), self.at, self.at + word.len())
    }

    fn list(&mut self, close: Option<char>) -> Result<List> {
        let mut list = List::default();
        while self.peek() != close {
            let item = self.sum()?;
            if close.is_none() {
                self.refuse_bare_sum(&item)?;
            }
            list.items += 1;
            list.tuples += usize::from(item.shape == Shape::Bracketed && item.numbers.len() > 1);
            list.is_sum |= item.groups.len() > 1;
            list.numbers.extend(item.numbers);
            list.groups.extend(item.groups);
            if self.eat(&[","]) && self.dimension() == 1 && prefix(self.rest(), |c| c.is_ascii_digit()) == 3 {
                return Err(self.separator(item.start, self.at + 3, "a comma before three digits"));
            }
        }
        Ok(list)
    }

    fn refuse_bare_sum(&self, item: &Item) -> Result<()> {
        if item.shape != Shape::BareSum {
            return Ok(());
        }
        let text = self.source.text[item.start..self.at].trim();
        let heaps: Vec<&str> = text.split('+').map(str::trim).collect();
        Err(self
            .error(format!("`{}` has two readings", clipped(text)), item.start, item.start + text.len())
            .help(format!("for separate heaps, write `{}`", clipped(&heaps.join(" "))))
            .help(format!("for one heap, write `{}`", item.numbers[0])))
    }

    fn sees_of(&mut self) -> bool {
        self.peek().is_some() && self.rest().starts_with("of")
    }

    /// A product, or so many of a heap or a part.
    fn summand(&mut self) -> Result<Item> {
        let count = self.product()?;
        let Some(game) = self.game.filter(|_| self.repeating.is_none() && self.sees_of()) else { return Ok(count) };
        let [copies] = &count.numbers[..] else { return Err(self.error("expected a count", count.start, self.at)) };
        self.at += "of".len();
        self.repeating = Some(self.depth);
        let mut item = self.sum()?;
        self.refuse_bare_sum(&item)?;
        if let (false, [first]) = (item.shape == Shape::Bracketed, &item.numbers[..]) {
            item.numbers = self.rest_of_position(first)?;
        }
        self.repeating = None;
        if copies.is_negative() {
            return Err(self.error("a count cannot be negative", count.start, self.at));
        } else if game.start_arity() == Some(item.numbers.len()) {
            item.numbers = game.parts(&item.numbers, self.budget)?.concat();
        }
        let copies = copies.to_u64().unwrap_or(u64::MAX);
        self.hold(&item.numbers, copies.into())?;
        // Repeated heaps may fill the coordinates of one position, but a repeated tuple is a whole part.
        let total = item.numbers.len() * copies as usize;
        if item.numbers.len() > 1 && game.list.is_some() {
            let groups = vec![item.numbers.len(); copies as usize];
            let numbers = item.numbers.iter().cycle().take(total).cloned().collect();
            return Ok(Item { numbers, groups, shape: Shape::Repeated, start: count.start });
        } else if item.numbers.len() > 1 && item.numbers.len() % game.dimension() != 0 {
            return Err(game
                .wrong_count(item.numbers.len())
                .at(&self.source, Span { start: item.start, end: self.at }));
        }
        let numbers = item.numbers.iter().cycle().take(total).cloned().collect();
        Ok(Item { numbers, groups: vec![total], shape: Shape::Repeated, start: count.start })
    }

    /// The whole position if its other coordinates follow after commas, as in `3 of 4,6`, and else just `first`.
    fn rest_of_position(&mut self, first: &Int) -> Result<Vec<Int>> {
        let (after, mut numbers) = (self.at, vec![first.clone()]);
        while numbers.len() < self.dimension() && self.eat(&[","]) && self.peek().is_some_and(|c| c.is_ascii_digit()) {
            let item = self.sum()?;
            self.refuse_bare_sum(&item)?;
            numbers.extend(item.numbers);
        }
        if numbers.len() != self.dimension() || self.sees_of() {
            self.at = after;
            numbers.truncate(1);
        }
        Ok(numbers)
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
        if left.shape == Shape::Repeated || right.shape == Shape::Repeated {
            let error = self.error("`of` gives several heaps, which take no arithmetic", left.start, self.at);
            return Err(error.help("put a computed count in brackets, and separate other heaps by a space"));
        }
        self.budget.check()?;
        let ([a], [b]) = (left.numbers.as_slice(), right.numbers.as_slice()) else {
            return Err(self.error("a tuple can only be added to another tuple in brackets", left.start, self.at));
        };
        let value = op.apply(a, b).map_err(|error| error.at(&self.source, Span { start: left.start, end: self.at }))?;
        Ok(Item { numbers: vec![value], groups: vec![1], shape: Shape::Computed, start: left.start })
    }

    fn sum(&mut self) -> Result<Item> {
        let mut operands = vec![(Binary::Add, self.summand()?)];
        loop {
            let before = self.at;
            if self.eat(&["+"]) {
                let next = self.summand()?;
                // In `2 of (1) + (3)` and `2 of 1 + 3 of 7`, what is repeated ends before the `+`.
                if self.repeating == Some(self.depth) && (next.shape == Shape::Bracketed || self.sees_of()) {
                    self.at = before;
                    break;
                }
                operands.push((Binary::Add, next));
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
            operands.push((Binary::Sub, self.summand()?));
        }
        let all = |shapes: &[Shape]| {
            operands.len() > 1 && operands.iter().all(|(op, item)| *op == Binary::Add && shapes.contains(&item.shape))
        };
        let (tuples, bare) = (all(&[Shape::Bracketed, Shape::Repeated]), all(&[Shape::Bare]));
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
            self.hold(&item.numbers, 1)?;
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
            Some(_) if let Some(turn) = self.player() => {
                return Ok(Item { numbers: vec![turn.into()], groups: vec![1], shape: Shape::Computed, start });
            }
            Some('-' | '−') => {
                return Err(self.expected("a natural number").context("(a coordinate cannot be negative)"));
            }
            Some('\0' | '\u{fffd}') => return Err(self.expected("a number").help("save the file as UTF-8")),
            Some(other) if other.is_numeric() => return Err(self.expected("the digits 0 to 9")),
            _ if let Some([a, b]) = self.game.and_then(|game| game.endings.players.as_ref()) => {
                return Err(self.expected(&format!("a number, `{a}` or `{b}`")));
            }
            _ => return Err(self.expected("a number")),
        };
        self.at += 1;
        let List { numbers, groups, items, tuples, .. } = self.list(Some(close))?;
        self.at += 1;
        let groups = if tuples == items { groups } else { vec![numbers.len()] };
        Ok(Item { numbers, groups, shape: Shape::Bracketed, start })
    }

    /// The number of the player who is named here, in capitals or not.
    fn player(&mut self) -> Option<usize> {
        let (word, names) = (&self.rest()[..prefix(self.rest(), is_name_char)], self.game?.endings.players.as_ref()?);
        let alike = || names.iter().position(|name| name.to_lowercase() == word.to_lowercase());
        let found = names.iter().position(|name| name == word).or_else(alike)?;
        self.at += word.len();
        Some(found)
    }

    fn digits(&mut self) -> String {
        let start = self.at;
        self.at += grouped_digits(self.rest());
        self.source.text[start..self.at].replace('_', "")
    }

    /// `1000`, `1_000`, `12.0`, `1e18` or `1.5e3`.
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
        self.hold(std::slice::from_ref(&value), 1)?;
        let shape = if exponent.is_some() { Shape::Computed } else { Shape::Bare };
        Ok(Item { numbers: vec![value], groups: vec![1], shape, start })
    }
}

fn scientific(whole: &str, fraction: Option<&str>, exponent: Option<&str>) -> Result<Int> {
    // `1.000` may mean a thousand.
    let doubtful = fraction.is_some_and(|digits| digits.is_empty() || digits.len() == 3 && exponent.is_none());
    let fraction = fraction.unwrap_or_default().trim_end_matches('0');
    let shift = exponent.map_or(Ok(Int::ZERO), arith::decimal)? - fraction.len().into();
    if shift.is_negative() || doubtful {
        return Err(Error::input("a coordinate is a whole number").help("write it without a point or separators"));
    }
    let mantissa = arith::decimal(&format!("{whole}{fraction}"))?;
    Binary::Mul.apply(&mantissa, &Binary::Pow.apply(&10.into(), &shift)?)
}
