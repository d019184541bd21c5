//! Small changes that make an expression shorter. Most change its meaning, so each must be tried on the examples.

use grundy_rules::ast::{Connective, Expr, Form};
use grundy_rules::ir::{Binary, Compare};

use crate::bank::Bank;

/// Calls `visit` with the expression as each edit leaves it, outer edits first, until it gives something.
pub(crate) fn find<T>(expr: &Expr, bank: &Bank, visit: &mut dyn FnMut(Expr) -> Option<T>) -> Option<T> {
    let tokens = expr.tokens();
    let mut own: Vec<Expr> =
        of_node(expr, bank).into_iter().map(Expr::tidied).filter(|own| own.tokens() < tokens).collect();
    own.sort_by_cached_key(Expr::tokens);
    own.into_iter().find_map(&mut *visit).or_else(|| {
        children(expr)
            .iter()
            .enumerate()
            .find_map(|(at, child)| find(child, bank, &mut |new| visit(with_child(expr, at, new))))
    })
}

fn children(expr: &Expr) -> Vec<Expr> {
    expr.clone().children_mut().into_iter().map(|child| std::mem::replace(child, 0.into())).collect()
}

fn with_child(expr: &Expr, at: usize, child: Expr) -> Expr {
    let mut changed = expr.clone();
    *changed.children_mut()[at] = child;
    changed
}

/// The lists that lack one member.
fn all_but_one(all: &[Expr]) -> impl Iterator<Item = Vec<Expr>> {
    (0..all.len()).map(|at| [&all[..at], &all[at + 1..]].concat())
}

fn of_node(expr: &Expr, bank: &Bank) -> Vec<Expr> {
    let mut edits: Vec<Expr> =
        children(expr).into_iter().filter(|own| own.is_condition() == expr.is_condition()).collect();
    match &expr.form {
        Form::Set(_) | Form::Tuple(_) | Form::Interval(..) | Form::Quantified { .. } => return Vec::new(),
        Form::Logic(own @ (Connective::And | Connective::Or), parts) => {
            edits.extend(all_but_one(parts).filter(|rest| rest.len() > 1).map(|rest| Form::Logic(*own, rest).into()));
            for (i, j) in (0..parts.len()).flat_map(|j| (0..j).map(move |i| (i, j))) {
                for both in merged(*own, &parts[i], &parts[j]) {
                    edits.push(
                        Form::Logic(*own, [&parts[..i], &[both], &parts[i + 1..j], &parts[j + 1..]].concat()).into(),
                    );
                }
            }
        }
        Form::If(parts) => {
            let [test, a, b] = &**parts;
            edits.extend(factored(test, a, b));
            if expr.is_condition() {
                let sides = [(test.clone(), a, b), (test.clone().denied(), b, a)];
                for (test, a, b) in sides.map(|(test, a, b)| (test, a.clone(), b.clone())) {
                    edits.extend([Expr::any([a.clone(), b.clone()]), Expr::all([a.clone(), b.clone()])]);
                    edits.push(Expr::any([Expr::all([test.clone(), a.clone()]), b.clone()]));
                    edits.push(Expr::all([Expr::any([test.denied(), a]), b]));
                }
            }
        }
        Form::Call(name, all) if name.text == "abs" => edits.extend(all.iter().map(|own| -own.clone())),
        Form::Call(name, all) if all.len() > 2 && ["min", "max"].contains(&name.text.as_str()) => {
            edits.extend(all_but_one(all).map(|rest| Expr::call(&name.text, rest)));
        }
        Form::Chain(first, links) if links.len() == 2 => {
            edits.push((**first).clone().compare(links[0].0, links[0].1.clone()));
            edits.push(links[0].1.clone().compare(links[1].0, links[1].1.clone()));
        }
        _ => {}
    }
    edits.extend(if expr.is_condition() {
        vec![Expr::truth(true), Expr::truth(false)]
    } else {
        Vec::from_iter(bank.like(expr))
    });
    edits
}

/// `if c then f(x) else f(y)` as `f(if c then x else y)`.
fn factored(test: &Expr, a: &Expr, b: &Expr) -> Option<Expr> {
    let choice = |a: &Expr, b: &Expr| factored(test, a, b).unwrap_or_else(|| test.clone().choice(a.clone(), b.clone()));
    let (own, other) = (children(a), children(b));
    let at =
        (0..own.len().min(other.len())).find(|&at| own[at] != other[at] && with_child(a, at, other[at].clone()) == *b);
    match (&a.form, &b.form, at) {
        (Form::In { .. }, _, Some(1)) => None,
        (.., Some(at)) => Some(with_child(a, at, choice(&own[at], &other[at]))),
        (Form::Binary(op @ (Binary::Add | Binary::Xor), rest, last), ..) if **rest == *b => {
            Some(b.clone().binary(*op, choice(last, &0.into())))
        }
        (_, Form::Binary(op @ (Binary::Add | Binary::Xor), rest, last), _) if **rest == *a => {
            Some(a.clone().binary(*op, choice(&0.into(), last)))
        }
        _ => None,
    }
}

/// Ways to say `a and b`, or `a or b`, in one.
fn merged(connective: Connective, a: &Expr, b: &Expr) -> Vec<Expr> {
    let mut ways = Vec::new();
    if let (Form::Chain(x, own), Form::Chain(y, other)) = (&a.form, &b.form)
        && let ([(op, u)], [(next, v)]) = (&own[..], &other[..])
    {
        let both_ways =
            |x: &Expr, op: Compare, y: &Expr| [(x.clone(), op, y.clone()), (y.clone(), op.mirrored(), x.clone())];
        for ((x, op, middle), (same, next, y)) in
            both_ways(x, *op, u).into_iter().flat_map(|own| both_ways(y, *next, v).map(|other| (own.clone(), other)))
        {
            let rises = |op| matches!(op, Compare::Lt | Compare::Le);
            let is_equal = (op, next) == (Compare::Eq, Compare::Eq);
            match connective {
                _ if middle != same => {}
                Connective::And if rises(op) && rises(next) || is_equal => {
                    ways.push(x.compare(op, middle).compare(next, y))
                }
                Connective::Or if is_equal => ways.push(middle.among([x, y], false)),
                _ => {}
            }
        }
    }
    // A part that both have is said once.
    let inner = if connective == Connective::And { Connective::Or } else { Connective::And };
    let (own, other) = (a.operands(inner), b.operands(inner));
    let common: Vec<Expr> = own.iter().filter(|part| other.contains(part)).cloned().collect();
    let rest = |all: &[Expr]| {
        Expr::from(Form::Logic(inner, all.iter().filter(|part| !common.contains(part)).cloned().collect()))
    };
    if !common.is_empty() {
        let apart = Form::Logic(connective, vec![rest(own), rest(other)]).into();
        ways.push(Form::Logic(inner, [common.clone(), vec![apart]].concat()).into());
    }
    ways
}
