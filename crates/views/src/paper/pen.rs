//! Formulas in sentences, and the notation that they use.

use std::cell::RefCell;
use std::fmt::Display;

use grundy::Game;
use grundy_rules::ast::{Expr, Form};
use grundy_rules::syntax;

use super::markup::Markup;
use crate::source::mentions;
use crate::typeset::{flowing, latex};

/// The words of the rule language that a reader may not know, each with a use and its meaning.
const NOTATION: [(&str, &str, &str); 15] = [
    ("xor", "x xor y", "is the nim-sum, binary addition without carries"),
    ("&", "x & y", "has the binary digits that both have"),
    ("|", "x | y", "has the binary digits that either has"),
    ("phi", "phi", "is the golden ratio"),
    ("lowbit", "lowbit(x)", "is the largest power of 2 that divides the number, and 0 for 0"),
    ("highbit", "highbit(x)", "is the largest power of 2 that does not exceed the number"),
    ("popcount", "popcount(x)", "counts the ones among the binary digits"),
    ("valuation", "valuation(x, p)", "is how often the second number divides the first"),
    ("ispow", "ispow(x, p)", "says that the first number is a power of the second"),
    ("isfib", "isfib(x)", "says that the number is a Fibonacci number"),
    ("issquare", "issquare(x)", "says that the number is a square"),
    ("isprime", "isprime(x)", "says that the number is prime"),
    (
        "zeck_low",
        "zeck_low(x)",
        "is the least term when the number is written as a sum of Fibonacci numbers, no two of them consecutive (Zeckendorf), and 0 for 0",
    ),
    ("median", "median(x, y, z)", "is the middle one of three numbers"),
    ("partitions", "partitions(x)", "are the ways to write the number as a sum"),
];

/// A longer formula is not set as cases, which cannot break.
const CASES_TOKENS: usize = 60;

pub struct Pen<'a> {
    pub game: &'a Game,
    pub markup: &'a dyn Markup,
    /// The name of its file.
    pub certificate: String,
    /// The formulas so far.
    written: RefCell<String>,
}

/// `a`, `a and b`, or `a, b and c`.
pub fn series(items: impl IntoIterator<Item = String>) -> String {
    let mut all = Vec::from_iter(items);
    let last = all.pop().unwrap_or_default();
    if all.is_empty() { last } else { format!("{} and {last}", all.join(", ")) }
}

pub fn capitalised(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().map_or(String::new(), |first| first.to_uppercase().chain(letters).collect())
}

impl<'a> Pen<'a> {
    pub fn new(game: &'a Game, markup: &'a dyn Markup, certificate: String) -> Self {
        Pen { game, markup, certificate, written: RefCell::default() }
    }

    /// The coordinates, without the params of a family.
    pub fn coordinates(&self) -> Vec<String> {
        let fixed = self.game.coordinates()[self.game.rules().free_params()..].iter().map(String::as_str);
        fixed.chain(self.game.list_name()).map(str::to_owned).collect()
    }

    fn noted(&self, formula: &dyn Display) -> String {
        let formula = formula.to_string();
        *self.written.borrow_mut() += &format!(" {formula}");
        formula
    }

    /// A formula of the rule language.
    pub fn math(&self, formula: impl Display) -> String {
        self.markup.math(&flowing(&self.noted(&formula), &self.coordinates()))
    }

    /// The same on a line of its own, with a full stop.
    pub fn display(&self, formula: impl Display) -> String {
        let formula = self.noted(&formula);
        let has_cases = |own: Expr| own.tokens() <= CASES_TOKENS && own.count(|form| matches!(form, Form::If(_))) > 0;
        let named = formula.replacen("G ==", &format!("G({}) ==", self.coordinates().join(", ")), 1);
        self.markup.display(&if syntax::formula(&formula).is_ok_and(has_cases) {
            latex(&named)
        } else {
            flowing(&formula, &self.coordinates()) + "."
        })
    }

    /// What a move leaves. A part of one number keeps its brackets, or a sum of games would read as a sum of numbers.
    pub fn target(&self, target: &Expr) -> String {
        match &target.form {
            Form::Binary(_, a, b) => format!("{} + {}", self.part(a), self.part(b)),
            Form::Tuple(members) if members.is_empty() => "nothing".to_owned(),
            _ => self.math(target),
        }
    }

    fn part(&self, part: &Expr) -> String {
        match &part.form {
            Form::Tuple(members) if members.len() == 1 => format!("({})", self.math(part)),
            _ => self.target(part),
        }
    }

    /// A message of the library, which has code between backticks.
    pub fn message(&self, plain: &str) -> String {
        let piece = |(at, own)| if at % 2 == 1 { self.markup.code(own) } else { self.markup.text(own) };
        plain.split('`').enumerate().map(piece).collect()
    }

    /// The position in general, such as `(a, b)`.
    pub fn position(&self) -> String {
        self.math(format!("({})", self.coordinates().join(", ")))
    }

    /// A paragraph on the notation of all that has been written.
    pub fn notation(&self) -> String {
        let written = self.written.take();
        let is_used = |word: &str| {
            if word.len() == 1 {
                written.contains(word)
            } else {
                mentions(&written, word) && !self.game.rules().declares(word)
            }
        };
        let used = NOTATION.iter().filter(|(word, ..)| is_used(word));
        let used: Vec<String> = used.map(|(_, sample, meaning)| format!("{} {meaning}", self.math(sample))).collect();
        if used.is_empty() { String::new() } else { format!("Here {}.\n\n", used.join("; ")) }
    }
}
