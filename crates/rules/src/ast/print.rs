//! Syntax to text that the parser reads as the same tree, but for the brackets that were added to group.

use std::fmt;

use super::tree::{Binding, Connective, Expr, Form};
use crate::ir::{Binary, Compare};

/// How tightly a form holds together. `if` and the quantifiers are `Open`: they take in all that follows them.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Open,
    Iff,
    Implies,
    Or,
    And,
    Not,
    Comparison,
    Bitwise,
    Sum,
    Product,
    /// `2n`.
    Multiple,
    Signed,
    Power,
    Atom,
}

impl Compare {
    /// How the language spells it.
    pub fn sign(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">="][self as usize]
    }
}

/// The sign, its level, and the least levels of its operands. Bitwise operands get brackets for the reader's sake.
fn operator(op: Binary) -> (&'static str, Level, Level, Level) {
    match op {
        Binary::Add => (" + ", Level::Sum, Level::Sum, Level::Product),
        Binary::Sub => (" - ", Level::Sum, Level::Sum, Level::Product),
        Binary::Mul => (" * ", Level::Product, Level::Product, Level::Multiple),
        Binary::Div => (" // ", Level::Product, Level::Product, Level::Power),
        Binary::Mod => (" % ", Level::Product, Level::Product, Level::Power),
        Binary::Pow => (" ** ", Level::Power, Level::Atom, Level::Power),
        Binary::And => (" & ", Level::Bitwise, Level::Multiple, Level::Multiple),
        Binary::Xor => (" xor ", Level::Bitwise, Level::Multiple, Level::Multiple),
        // The other operators are written as calls.
        _ => (" | ", Level::Bitwise, Level::Multiple, Level::Multiple),
    }
}

/// The word, its level, and the least level of its operands.
fn connective(connective: Connective) -> (&'static str, Level, Level) {
    match connective {
        Connective::Iff => (" iff ", Level::Iff, Level::Implies),
        Connective::Implies => (" implies ", Level::Implies, Level::Or),
        Connective::Or => (" or ", Level::Or, Level::And),
        Connective::And => (" and ", Level::And, Level::Not),
    }
}

/// Whether `a * b` needs no sign. A name such as `e3` or `_0` would look like more of the number.
fn is_multiple(a: &Expr, b: &Expr) -> bool {
    matches!(a.form, Form::Number(_))
        && match &b.form {
            Form::Name(name) => !name.starts_with(['e', 'E', '_']),
            Form::Call(name, _) => !name.text.starts_with(['e', 'E', '_']) && name.text != "xor",
            Form::Tuple(_) => true,
            _ => level(b) < Level::Multiple,
        }
}

fn level(expr: &Expr) -> Level {
    match &expr.form {
        Form::If(_) | Form::Quantified { .. } => Level::Open,
        Form::Logic(own, _) => connective(*own).1,
        Form::Not(_) => Level::Not,
        Form::Chain(..) | Form::In { .. } => Level::Comparison,
        Form::Binary(Binary::Mul, a, b) if is_multiple(a, b) => Level::Multiple,
        Form::Binary(op, ..) => operator(*op).1,
        Form::Ratio(..) => Level::Product,
        Form::Neg(_) => Level::Signed,
        _ => Level::Atom,
    }
}

/// Receives each piece of the text, and whether it is the name of a variable.
struct Printer<F>(F);

impl<F: FnMut(&str, bool)> Printer<F> {
    fn put(&mut self, text: &str) -> &mut Self {
        (self.0)(text, false);
        self
    }

    fn list(&mut self, open: &str, members: &[Expr], close: &str) -> &mut Self {
        self.put(open);
        for (index, member) in members.iter().enumerate() {
            self.put(if index == 0 { "" } else { ", " }).form(member, true);
        }
        self.put(close)
    }

    /// In brackets if it is below the `least` level. If it comes `last`, an open form has nothing to take in.
    fn part(&mut self, expr: &Expr, least: Level, last: bool) -> &mut Self {
        if level(expr) >= least || last && level(expr) == Level::Open {
            self.form(expr, last)
        } else {
            self.put("(").form(expr, true).put(")")
        }
    }

    fn operand(&mut self, expr: &Expr, least: Level) -> &mut Self {
        self.part(expr, least, false)
    }

    fn binding(&mut self, binding: &Binding) {
        self.form(&Expr::tuple(binding.names.iter().map(|name| Expr::name(&name.text))), false);
        binding.index.iter().for_each(|index| _ = self.put(" at ").form(&Expr::name(&index.text), false));
        binding.range.iter().for_each(|range| _ = self.put(" in ").operand(range, Level::Bitwise));
    }

    fn form(&mut self, expr: &Expr, last: bool) -> &mut Self {
        match &expr.form {
            Form::Number(value) => self.put(&value.to_string()),
            Form::Truth(value) => self.put(if *value { "true" } else { "false" }),
            Form::Name(name) => {
                (self.0)(name, true);
                self
            }
            Form::Call(name, arguments) => self.put(&name.text).list("(", arguments, ")"),
            Form::Tuple(members) => self.list("(", members, ")"),
            Form::Set(members) => self.list("{", members, "}"),
            Form::Interval(low, high) => self.operand(low, Level::Bitwise).put("..").operand(high, Level::Bitwise),
            Form::Neg(inner) => self.put("-").operand(inner, Level::Multiple),
            Form::Binary(Binary::Mul, a, b) if is_multiple(a, b) => self.form(a, false).operand(b, Level::Atom),
            Form::Binary(op, a, b) => {
                let (sign, own, left, right) = operator(*op);
                let continues = own == Level::Bitwise && matches!(a.form, Form::Binary(inner, ..) if inner == *op);
                self.operand(a, if continues { own } else { left }).put(sign).operand(b, right)
            }
            Form::Ratio(a, b) => self.operand(a, Level::Product).put(" / ").operand(b, Level::Power),
            Form::Chain(first, links) => {
                links.iter().zip(1..).fold(self.operand(first, Level::Bitwise), |this, ((op, next), count)| {
                    this.put(" ").put(op.sign()).put(" ").part(next, Level::Bitwise, last && count == links.len())
                })
            }
            Form::In { member, range, negated } => {
                let word = if *negated { " not in " } else { " in " };
                self.operand(member, Level::Bitwise).put(word).operand(range, Level::Bitwise)
            }
            Form::Not(inner) => self.put("not ").part(inner, Level::Not, last),
            Form::Logic(own, parts) => parts.iter().zip(1..).fold(self, |this, (part, count)| {
                let (word, _, least) = connective(*own);
                this.put(if count == 1 { "" } else { word }).part(part, least, last && count == parts.len())
            }),
            Form::If(parts) => {
                self.put("if ").operand(&parts[0], Level::Iff).put(" then ").operand(&parts[1], Level::Iff);
                self.put(" else ").form(&parts[2], true)
            }
            Form::Quantified { exists, binders, body } => {
                self.put(if *exists { "exists " } else { "forall " });
                for (index, binder) in binders.iter().enumerate() {
                    self.put(if index == 0 { "" } else { ", " }).binding(binder);
                }
                self.put(": ").form(body, true)
            }
            Form::Comprehension(own) => {
                self.put(&own.name.text).put("(").form(&own.body, true);
                own.loops.iter().for_each(|binding| self.put(" for ").binding(binding));
                own.guard.iter().for_each(|guard| _ = self.put(" if ").form(guard, true));
                self.put(")")
            }
        }
    }
}

impl Expr {
    /// How much there is to read: the width of the text if every variable were one letter, so that names decide nothing.
    pub fn size(&self) -> usize {
        let mut size = 0;
        Printer(|piece: &str, is_name| size += if is_name { 1 } else { piece.len() }).form(self, true);
        size
    }

    /// Its words, numbers and signs, without brackets and commas.
    pub fn tokens(&self) -> usize {
        let (mut count, is_mute) = (0, |c: char| " (){},".contains(c));
        Printer(|piece: &str, _| count += piece.split(is_mute).filter(|word| !word.is_empty()).count())
            .form(self, true);
        count
    }

    /// Whether it reads as one word, such as `n`, `2n` or `min(a, b)`.
    pub fn is_word(&self) -> bool {
        level(self) >= Level::Multiple
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut result = Ok(());
        Printer(|piece: &str, _| result = result.and_then(|()| f.write_str(piece))).binding(self);
        result
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut result = Ok(());
        Printer(|piece: &str, _| result = result.and_then(|()| f.write_str(piece))).form(self, true);
        result
    }
}
