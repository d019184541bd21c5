//! Moves that solve an equation of the formula for the variable of a rule, as one would by hand: first without regard
//! to rounding, and then with each way to round.

use grundy_rules::Game;
use grundy_rules::ast::phrases::affine;
use grundy_rules::ast::{Expr, Form};
use grundy_rules::ir::{Binary, Compare};
use grundy_rules::raise::Names;
use grundy_synthesis::Choice;

/// The most planes of one term, and the largest denominator of a solution.
const PLANES: usize = 32;
const DENOMINATOR: i64 = 24;

/// A coefficient for each name, and then a constant.
type Plane = Vec<f64>;

/// The affine functions that the term stays close to, one for each choice of its branches.
fn planes(term: &Expr, names: &[String]) -> Vec<Plane> {
    let unit =
        |at: usize, value: f64| vec![Vec::from_iter((0..=names.len()).map(|own| if own == at { value } else { 0.0 }))];
    let scaled = |term: &Expr, by: f64| {
        Vec::from_iter(planes(term, names).iter().map(|own| Vec::from_iter(own.iter().map(|own| own * by))))
    };
    let sums = |a: Vec<Plane>, b: Vec<Plane>| {
        a.iter().flat_map(|a| b.iter().map(move |b| a.iter().zip(b).map(|(a, b)| a + b).collect())).collect()
    };
    let mut all = match (&term.ungrouped().form, term.constant()) {
        (_, Some(value)) => unit(names.len(), value as f64),
        (Form::Name(name), _) => names.iter().position(|own| own == name).map_or(Vec::new(), |at| unit(at, 1.0)),
        (Form::Neg(a), _) => scaled(a, -1.0),
        (Form::Binary(Binary::Add, a, b), _) => sums(scaled(a, 1.0), scaled(b, 1.0)),
        (Form::Binary(Binary::Sub, a, b), _) => sums(scaled(a, 1.0), scaled(b, -1.0)),
        (Form::Binary(Binary::Mul, a, b), _) if let Some(by) = a.constant() => scaled(b, by as f64),
        (Form::Binary(Binary::Div, a, b), _) if let Some(by @ 1..) = b.constant() => scaled(a, 1.0 / by as f64),
        (Form::Binary(Binary::Mod, ..), _) => unit(0, 0.0),
        (Form::If(parts), _) => [scaled(&parts[1], 1.0), scaled(&parts[2], 1.0)].concat(),
        (Form::Call(name, all), _) if name.text == "abs" => [scaled(&all[0], 1.0), scaled(&all[0], -1.0)].concat(),
        (Form::Call(name, all), _) if ["min", "max"].contains(&name.text.as_str()) => {
            all.iter().flat_map(|own| planes(own, names)).collect()
        }
        _ => Vec::new(),
    };
    all.truncate(PLANES);
    all
}

/// The terms near the value of the last name at which the plane is 0.
fn roundings(plane: &Plane, coordinates: &[Expr]) -> Option<Vec<Expr>> {
    let (slopes, [own, constant]) = plane.split_last_chunk()?;
    let is_whole = |value: f64| (value - value.round()).abs() < 1e-6;
    let by = (1..=DENOMINATOR)
        .find(|&by| own.abs() > 1e-6 && slopes.iter().all(|slope| is_whole(slope / own * by as f64)))?;
    let terms =
        slopes.iter().map(|slope| (-slope / own * by as f64).round() as i64).zip(coordinates).filter(|own| own.0 != 0);
    let (whole, inner): (Vec<_>, Vec<_>) = terms.partition(|own| own.0 % by == 0);
    let (sign, middle) = (if inner.iter().all(|own| own.0 < 0) { -1 } else { 1 }, (-constant / own).round() as i64);
    let term = |(rest, shift): (i64, i64)| {
        let rounded = Expr::from(Form::Binary(
            Binary::Div,
            affine(inner.iter().map(|own| (sign * own.0, own.1)), rest).into(),
            Expr::from(by).into(),
        ));
        affine(
            whole.iter().map(|own| (own.0 / by, own.1)).chain((by > 1).then_some((sign, &rounded))),
            middle.saturating_add(shift),
        )
    };
    Some((0..by).flat_map(|rest| (-2..=2).map(move |shift| (rest, shift))).map(term).collect())
}

/// For each rule with one variable, the values that may bring a position to one that meets `cold`.
pub fn inverses(game: &Game, cold: &Expr) -> Vec<Choice> {
    let (coordinates, mut choices) = (Vec::from_iter(game.coordinates.iter().map(|name| Expr::name(name))), Vec::new());
    for (index, rule) in game.rules.iter().enumerate().filter(|(_, rule)| rule.variables().count() == 1) {
        let mut names = Names::new(game);
        let variable = rule.variables().map(|(name, slot)| names.declare(slot, name));
        let (all, mut solved) = (Vec::from_iter(game.coordinates.iter().cloned().chain(variable)), Vec::new());
        let Some(Ok([part])) = names.rule(rule).map(|(parts, _)| <[_; 1]>::try_from(parts)) else { continue };
        cold.substituted(&game.coordinates, &part).each(&mut |node| {
            if let Form::Chain(left, links) = &node.form
                && let [(Compare::Eq, right)] = &links[..]
            {
                solved.extend(planes(&((**left).clone() - right.clone()), &all));
            }
        });
        for value in solved.iter().filter_map(|plane| roundings(plane, &coordinates)).flatten() {
            let choice = Choice { rule: index, values: vec![value] };
            choices.extend((!choices.contains(&choice)).then_some(choice));
        }
    }
    choices
}
