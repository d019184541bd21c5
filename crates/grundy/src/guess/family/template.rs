//! Anti-unification (Plotkin, Reynolds): formulas that differ only in their numbers are instances of one formula.

use grundy_rules::ast::{Expr, Form};

use super::affine::fit;

/// Visits the numbers from left to right.
fn each_number(expr: &mut Expr, visit: &mut dyn FnMut(&mut Expr)) {
    let parts: Vec<&mut Expr> = match &mut expr.form {
        Form::Number(_) => return visit(expr),
        Form::Truth(_) | Form::Name(_) | Form::Comprehension(_) => Vec::new(),
        Form::Call(_, all) | Form::Tuple(all) | Form::Set(all) | Form::Logic(_, all) => all.iter_mut().collect(),
        Form::Neg(a) | Form::Not(a) | Form::Quantified { body: a, .. } => vec![a],
        Form::Interval(a, b) | Form::Binary(_, a, b) | Form::Ratio(a, b) | Form::In { member: a, range: b, .. } => {
            vec![a, b]
        }
        Form::Chain(first, links) => [&mut **first].into_iter().chain(links.iter_mut().map(|(_, own)| own)).collect(),
        Form::If(all) => all.iter_mut().collect(),
    };
    parts.into_iter().for_each(|part| each_number(part, visit));
}

/// The formula in the params that the most of these are instances of, and how many they are. Each comes with its params.
pub fn generalise(names: &[Expr], formulas: &[(Vec<i64>, Expr)]) -> Option<(Expr, usize)> {
    let split = |(_, formula): &(Vec<i64>, Expr)| {
        let (mut shape, mut numbers) = (formula.clone(), Vec::new());
        each_number(&mut shape, &mut |own| {
            let Form::Number(value) = std::mem::replace(own, 0.into()).form else { return };
            numbers.push(value.to_i64().filter(|value| *value < 1 << 30));
        });
        (shape, numbers)
    };
    let all: Vec<(Expr, Vec<Option<i64>>)> = formulas.iter().map(split).collect();
    let alike = |shape: &Expr| Vec::from_iter((0..all.len()).filter(|&place| all[place].0 == *shape));
    let group = all.iter().map(|(shape, _)| alike(shape)).max_by_key(Vec::len)?;
    // The smallest games may have the same shape by accident.
    (0..=group.len().checked_sub(names.len() + 2)?).take(3).find_map(|skipped| {
        let (group, (mut shape, numbers)) = (&group[skipped..], all[group[0]].clone());
        let term = |index: usize| {
            let points = group.iter().map(|&place| Some((&formulas[place].0[..], all[place].1[index]?)));
            fit(names, &points.collect::<Option<Vec<_>>>()?)
        };
        let mut terms = (0..numbers.len()).map(term).collect::<Option<Vec<Expr>>>()?.into_iter();
        each_number(&mut shape, &mut |own| terms.next().into_iter().for_each(|term| *own = term));
        Some((shape, group.len()))
    })
}
