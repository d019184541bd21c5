//! Sets in which each column of binary digits must be of an allowed kind, as in Moore's Nim.

use std::collections::BTreeSet;

use grundy_rules::ast::{Connective, Expr};

use super::examples::View;
use crate::formula::{affine, coordinates};

pub fn formula(view: &View) -> Option<Expr> {
    let (names, side) = (coordinates(view.game), view.sample.reach()? + 1);
    let is_cube = view.sample.to.iter().all(|&to| to + 1 == side) && side.is_power_of_two() && side >= 8;
    let bits = Some(side.ilog2()).filter(|_| is_cube && names.len() <= 8)?;
    let column =
        |point: &[u64], bit: u32| point.iter().rev().fold(0u8, |digits, value| digits << 1 | (value >> bit & 1) as u8);
    let mut seen = [false; 256];
    view.sample.points().for_each(|point| (0..bits).for_each(|bit| seen[usize::from(column(point, bit))] = true));
    let allowed: Vec<u8> = (0..=u8::MAX).filter(|&digits| seen[usize::from(digits)]).collect();
    // Every point is made of allowed columns, so the two sets are equal if they are equally large.
    if allowed.len().checked_pow(bits) != Some(view.count()) || !seen[0] {
        return None;
    }
    let variable = view.power_name()?;
    let power = Expr::name(variable);
    let (times, digits) = (|by: u32| affine([(by.into(), &power)], 0), names.iter().map(|x| x.clone() & power.clone()));
    let test = if view.symmetric {
        let weights: BTreeSet<u32> = allowed.iter().map(|digits| digits.count_ones()).collect();
        digits.reduce(|sum, digit| sum + digit)?.among(weights.into_iter().map(times), false)
    } else {
        let tuple = |digits: &u8| Expr::tuple((0..names.len()).map(|axis| times(u32::from(digits >> axis & 1))));
        Expr::tuple(digits).among(allowed.iter().map(tuple), false)
    };
    Some(Expr::call("ispow", [power, 2.into()]).connect(Connective::Implies, test).quantified(false, &[variable]))
}
