//! The sentences of `Lowering.lean`, whose meaning Lean can unfold to the proposition that a tree prints as.

use grundy_rules::Int;

use crate::print::{integer, list};
use crate::refusal::{Result, unsupported};
use crate::tree::{Op, Range, Symbol, Tree, Var, number};

/// A term or a condition. Variable 0 is the one that was bound last.
pub enum Sentence {
    Var(usize),
    Op(Op, Vec<Sentence>),
    Bound {
        exists: bool,
        pivot: Box<Sentence>,
        body: Box<Sentence>,
    },
    Bind(Box<Sentence>, Box<Sentence>),
    /// On so many of the variables that were bound last.
    Call(Symbol, usize),
}

/// The tree as `rest + var` or, with `true`, as `rest - var`, where `rest` is linear in variables of the scope.
fn isolated(tree: &Tree, var: &Var, scope: &[Option<Var>]) -> Option<(Tree, bool)> {
    let is_rest = |tree: &Tree| {
        tree.walk().all(|node| match node {
            Tree::Var(own) => scope.iter().flatten().any(|known| known == own),
            _ => matches!(node, Tree::Op(Op::Num(_) | Op::Add | Op::Sub | Op::Neg | Op::Mul(_), _)),
        })
    };
    match tree {
        Tree::Var(own) if own == var => Some((number(0), false)),
        Tree::Op(op @ (Op::Add | Op::Sub), all) if is_rest(&all[1]) => {
            isolated(&all[0], var, scope).map(|(rest, minus)| (op.clone().of([rest, all[1].clone()]), minus))
        }
        Tree::Op(op @ (Op::Add | Op::Sub), all) if is_rest(&all[0]) => isolated(&all[1], var, scope)
            .map(|(rest, minus)| (op.clone().of([all[0].clone(), rest]), minus != (*op == Op::Sub))),
        _ => None,
    }
}

/// A pivot that turns a coordinate of a move's target into a plain variable, which spares an automaton that adds.
fn pivot(var: &Var, body: &Tree, scope: &[Option<Var>]) -> Tree {
    let bound = body.walk().filter_map(|node| if let Tree::Let(_, values, _) = node { Some(values) } else { None });
    match bound.flatten().find_map(|value| isolated(value, var, scope)) {
        Some((rest, true)) => rest,
        Some((Tree::Op(Op::Num(Int::ZERO), _), _)) | None => number(-1),
        Some((rest, false)) => number(-1).minus(rest),
    }
}

/// Binds each value in turn, and then names them for the body.
fn binding(
    values: &[Tree],
    names: &[Var],
    scope: &mut Vec<Option<Var>>,
    body: impl FnOnce(&mut Vec<Option<Var>>) -> Result<Sentence>,
) -> Result<Sentence> {
    let (outer, mut bound) = (scope.len(), Vec::new());
    for value in values {
        bound.push(Sentence::of(value, scope)?);
        scope.push(None);
    }
    scope[outer..].iter_mut().zip(names).for_each(|(place, name)| *place = Some(name.clone()));
    let body = body(scope)?;
    scope.truncate(outer);
    Ok(bound.into_iter().rfold(body, |body, value| Sentence::Bind(value.into(), body.into())))
}

impl Sentence {
    /// The innermost variable of the scope is its last.
    pub fn of(tree: &Tree, scope: &mut Vec<Option<Var>>) -> Result<Sentence> {
        Ok(match tree {
            Tree::Var(var) => {
                Sentence::Var(scope.iter().rev().position(|own| own.as_ref() == Some(var)).expect("it is in scope"))
            }
            Tree::Op(op, all) => {
                Sentence::Op(op.clone(), all.iter().map(|own| Sentence::of(own, scope)).collect::<Result<_>>()?)
            }
            Tree::Bound { exists, var, range, body } => {
                let (own, link) = (var.tree(), if *exists { Op::And } else { Op::Implies });
                let tests = match range {
                    Range::Integers => Vec::new(),
                    Range::Naturals => vec![own.is_natural()],
                    Range::Between(low, high) => vec![low.at_most(&own), own.at_most(&**high)],
                    Range::Among(values) => vec![Op::Mem(values.clone()).of([own])],
                };
                let is_move = *exists && !matches!(range, Range::Integers | Range::Naturals);
                let pivot = Sentence::of(&if is_move { pivot(var, body, scope) } else { number(-1) }, scope)?;
                scope.push(Some(var.clone()));
                let tests = tests.iter().map(|test| Sentence::of(test, scope)).collect::<Result<Vec<_>>>()?;
                let body = Sentence::of(body, scope)?;
                scope.pop();
                let body = tests.into_iter().rfold(body, |body, test| Sentence::Op(link.clone(), vec![test, body]));
                Sentence::Bound { exists: *exists, pivot: pivot.into(), body: body.into() }
            }
            Tree::Let(vars, values, body) => binding(values, vars, scope, |scope| Sentence::of(body, scope))?,
            Tree::Call(symbol, all) => binding(all, &[], scope, |_| Ok(Sentence::Call(*symbol, all.len())))?,
            Tree::Shown(_, _, Ok(meaning)) => Sentence::of(meaning, scope)?,
            Tree::Shown(_, _, Err(construct)) => return unsupported(*construct),
            Tree::Target(_) => unreachable!("a target is replaced by what is asked of it"),
        })
    }

    /// Appends it as an argument. `index` gives a symbol's place in the signature.
    pub fn write(&self, text: &mut String, index: &mut dyn FnMut(Symbol) -> usize) {
        let less_one = |value: &Int| format!(" {}", value - &Int::ONE);
        let plain = |name: &str| (name.to_owned(), String::new());
        let ((head, tail), children): (_, Vec<&Sentence>) = match self {
            Sentence::Var(at) => (plain(&format!("var {at}")), Vec::new()),
            Sentence::Call(symbol, _) => (plain(&format!("call {}", index(*symbol))), Vec::new()),
            Sentence::Bind(value, body) => (plain("bind"), vec![value, body]),
            Sentence::Bound { exists, pivot, body } => (plain(if *exists { "ex" } else { "all" }), vec![pivot, body]),
            Sentence::Op(op, all) => {
                let words = match op {
                    Op::Num(value) => plain(&format!("num {}", integer(value))),
                    Op::Mul(factor) => plain(&format!("mul {}", integer(factor))),
                    Op::Div(divisor) => ("div".to_owned(), less_one(divisor)),
                    Op::Mod(modulus) => ("mod".to_owned(), less_one(modulus)),
                    Op::Mem(values) => ("mem".to_owned(), format!(" {}", list(values))),
                    Op::Truth(value) => plain(if *value { "tt" } else { "ff" }),
                    Op::If => plain("ite"),
                    Op::Implies => plain("imp"),
                    other => plain(&format!("{other:?}").to_lowercase()),
                };
                (words, all.iter().collect())
            }
        };
        *text += &format!("(.{head}");
        for child in children {
            text.push(' ');
            child.write(text, index);
        }
        *text += &format!("{tail})");
    }
}
