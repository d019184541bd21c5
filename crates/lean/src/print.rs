//! Trees in Lean's own notation.

use grundy_rules::Int;

use crate::tree::{Notation, Op, Range, Tree};

// Lean's precedences.
const ARGUMENT: u32 = 1024;
const APPLIED: u32 = 1000;
pub const COMPARISON: u32 = 50;

pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    format!("[{}]", separated(items, ", "))
}

pub fn separated<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// As an argument.
pub fn integer(value: &Int) -> String {
    if value.is_negative() { format!("({value})") } else { value.to_string() }
}

/// Breaks a long line at spaces.
pub fn wrapped(line: &str) -> String {
    let (mut text, mut column) = (String::new(), 0);
    for (at, word) in line.split(' ').enumerate() {
        let width = word.chars().count();
        let (space, start) = if column + width >= 118 && column > 8 { ("\n      ", 6) } else { (" ", column + 1) };
        text += if at == 0 { "" } else { space };
        (text, column) = (text + word, start + width);
    }
    text
}

pub struct Printer<'a> {
    /// What a rule says of its target, given that as an argument.
    pub target: &'a dyn Fn(String) -> String,
    /// Whether a target is a list.
    pub sums: bool,
}

pub const PLAIN: Printer = Printer { target: &|target| target, sums: false };

/// Whether Lean can tell that it is an `Int`. It would take a bare numeral for a `Nat`, whose `-` stops at 0.
fn is_typed(tree: &Tree) -> bool {
    match tree {
        Tree::Op(Op::If, all) => all[1..].iter().any(is_typed),
        Tree::Op(Op::Truth(_) | Op::Le | Op::Lt | Op::Eq | Op::Mem(_), _) => true,
        Tree::Op(_, all) | Tree::Shown(Notation::Infix("*", _), all, _) => all.iter().any(is_typed),
        _ => true,
    }
}

impl Printer<'_> {
    pub fn text(&self, tree: &Tree) -> String {
        self.at(tree, 0, true)
    }

    pub fn argument(&self, tree: &Tree) -> String {
        self.at(tree, ARGUMENT, false)
    }

    /// As an argument.
    pub fn tuple(&self, tuple: &[Tree]) -> String {
        match tuple {
            [only] => self.argument(only),
            _ => format!("({})", separated(tuple.iter().map(|own| self.text(own)), ", ")),
        }
    }

    /// Where `least` is the loosest precedence allowed. A binder needs no brackets if nothing follows it.
    pub fn at(&self, tree: &Tree, least: u32, is_last: bool) -> String {
        let is_open = matches!(tree, Tree::Bound { .. } | Tree::Op(Op::If, _));
        let (text, own) = self.bare(tree, is_last || Self::precedence(tree) < least || is_open);
        match tree {
            Tree::Op(Op::If | Op::Min | Op::Max, _) if !is_typed(tree) => format!("({text} : Int)"),
            _ if own >= least || is_open && is_last && least <= COMPARISON + 1 => text,
            _ => format!("({text})"),
        }
    }

    fn precedence(tree: &Tree) -> u32 {
        match tree {
            Tree::Op(Op::Num(value), _) if value.is_negative() => 65,
            Tree::Var(_) | Tree::Op(Op::Num(_) | Op::Truth(_), _) | Tree::Shown(Notation::Template(_), ..) => ARGUMENT,
            Tree::Op(Op::Add | Op::Sub | Op::Neg, _) => 65,
            Tree::Op(Op::Mul(_) | Op::Div(_) | Op::Mod(_), _) => 70,
            Tree::Op(Op::Le | Op::Lt | Op::Eq | Op::Mem(_), _) | Tree::Target(_) => COMPARISON,
            Tree::Op(Op::Not, _) => 40,
            Tree::Op(Op::And, _) => 35,
            Tree::Op(Op::Or, _) => 30,
            Tree::Op(Op::Implies, _) => 25,
            Tree::Op(Op::Iff, _) => 20,
            Tree::Op(Op::If, _) | Tree::Bound { .. } => 0,
            Tree::Shown(Notation::Infix(_, precedence), ..) => *precedence,
            _ => APPLIED,
        }
    }

    fn bare(&self, tree: &Tree, is_last: bool) -> (String, u32) {
        let own = Self::precedence(tree);
        let infix = |sign: &str, all: &[Tree], (left, right): (u32, u32)| {
            let mut first = self.at(&all[0], own + left, false);
            if own == COMPARISON && !all.iter().any(is_typed) {
                first = format!("({first} : Int)");
            }
            format!("{first} {sign} {}", self.at(&all[1], own + right, is_last))
        };
        let applied =
            |head: &str, all: &[Tree]| format!("{head} {}", separated(all.iter().map(|a| self.argument(a)), " "));
        let text = match tree {
            Tree::Var(var) => var.name.to_string(),
            Tree::Op(op, all) => match op {
                Op::Num(value) => value.to_string(),
                Op::Truth(value) => if *value { "True" } else { "False" }.to_owned(),
                Op::Add => infix("+", all, (0, 1)),
                Op::Sub => infix("-", all, (0, 1)),
                Op::Neg => format!("-{}", self.at(&all[0], APPLIED, false)),
                Op::Mul(factor) => format!("{} * {}", integer(factor), self.at(&all[0], own + 1, false)),
                Op::Div(divisor) => format!("{} / {divisor}", self.at(&all[0], own, false)),
                Op::Mod(modulus) => format!("{} % {modulus}", self.at(&all[0], own, false)),
                Op::Min => applied("min", all),
                Op::Max => applied("max", all),
                Op::If => format!(
                    "if {} then {} else {}",
                    self.at(&all[0], 1, false),
                    self.at(&all[1], 1, false),
                    self.text(&all[2])
                ),
                Op::Le => infix("≤", all, (1, 1)),
                Op::Lt => infix("<", all, (1, 1)),
                Op::Eq => infix("=", all, (1, 1)),
                Op::Mem(values) => format!("{} ∈ {}", self.at(&all[0], own + 1, false), list(values)),
                Op::Not => format!("¬{}", self.at(&all[0], APPLIED, false)),
                Op::And => infix("∧", all, (1, 0)),
                Op::Or => infix("∨", all, (1, 0)),
                Op::Implies => infix("→", all, (1, 0)),
                Op::Iff => infix("↔", all, (1, 1)),
                Op::Abs | Op::Clamp => unreachable!("only a meaning has these"),
            },
            Tree::Bound { exists, var, range, body } => {
                let (sign, link, least) = if *exists { ("∃", "∧", 35) } else { ("∀", "→", 25) };
                let (mut names, mut body) = (var.name.to_string(), body);
                while let (Range::Integers, Tree::Bound { exists: same, var, range: Range::Integers, body: inner }) =
                    (range, &**body)
                    && same == exists
                {
                    (names, body) = (format!("{names} {}", var.name), inner);
                }
                let side = |tree: &Tree| self.at(tree, COMPARISON + 1, false);
                let tests = match range {
                    Range::Integers => return (format!("{sign} {names} : Int, {}", self.text(body)), own),
                    Range::Among(values) => {
                        return (format!("{sign} {names} ∈ ({} : List Int), {}", list(values), self.text(body)), own);
                    }
                    Range::Naturals => format!("0 ≤ {names}"),
                    Range::Between(low, high) => format!("{} ≤ {names} {link} {names} ≤ {}", side(low), side(high)),
                };
                format!("{sign} {names} : Int, {tests} {link} {}", self.at(body, least, true))
            }
            Tree::Shown(notation, all, _) => match notation {
                Notation::Helper(helper) => applied(helper.name(), all),
                Notation::Function(name) => applied(name, all),
                Notation::OfTuple(name) => format!("{name} {}", self.tuple(all)),
                Notation::Accepts => {
                    format!("automaton.Accepts numeration {}", list(all.iter().map(|own| self.text(own))))
                }
                Notation::Infix(sign, _) => infix(sign, all, ((own == COMPARISON).into(), 1)),
                Notation::Template(template) => {
                    let filled = all.iter().map(|own| self.argument(own)).chain([String::new()]);
                    template.split('#').zip(filled).map(|(words, argument)| words.to_owned() + &argument).collect()
                }
            },
            Tree::Target(parts) if self.sums => (self.target)(list(parts.iter().map(|part| self.tuple(part)))),
            Tree::Target(parts) => (self.target)(self.tuple(&parts[0])),
            Tree::Let(..) | Tree::Call(..) => unreachable!("only a meaning has these"),
        };
        (text, own)
    }
}
