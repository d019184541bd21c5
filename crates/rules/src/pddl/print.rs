//! Terms and conditions in the rule language. `names` holds the spelling of each variable.

use super::formula::Formula;
use super::reasoner::divide;
use crate::linear::Linear;
use crate::{Int, limits};

pub fn term(term: &Linear, names: &[String]) -> String {
    let multiple = |&(variable, ref coefficient): &(usize, Int)| {
        let (size, name) = (coefficient.abs(), &names[variable]);
        (coefficient.is_negative(), if size == Int::ONE { name.clone() } else { format!("{size}{name}") })
    };
    let mut summands: Vec<(bool, String)> = term.terms.iter().map(multiple).collect();
    if !term.constant.is_zero() || summands.is_empty() {
        summands.push((term.constant.is_negative(), term.constant.abs().to_string()));
    }
    summands.sort_by_key(|&(negative, _)| negative);
    let sign = |index, negative| [["", "-"], [" + ", " - "]][usize::from(index > 0)][usize::from(negative)];
    summands.iter().enumerate().flat_map(|(index, (negative, text))| [sign(index, *negative), text]).collect()
}

/// The term, in brackets unless it is a bare name or natural number.
fn operand(value: &Linear, names: &[String]) -> String {
    let text = term(value, names);
    let bare = !text.contains([' ', '-']) && value.terms.iter().all(|(_, coefficient)| *coefficient == Int::ONE);
    if bare { text } else { format!("({text})") }
}

/// `numerator // divisor`, for a positive divisor.
pub fn quotient(numerator: &Linear, divisor: &Int, names: &[String]) -> String {
    match numerator.as_number() {
        Some(number) => divide(&number, divisor).0.to_string(),
        None if *divisor == Int::ONE => term(numerator, names),
        None => format!("{} // {divisor}", operand(numerator, names)),
    }
}

pub fn set(values: &[Int]) -> String {
    format!("{{{}}}", values.iter().map(Int::to_string).collect::<Vec<_>>().join(", "))
}

/// `min` or `max` of the terms, nested so that no call has more arguments than the language allows.
pub fn extreme(function: &str, terms: &[String]) -> String {
    match terms {
        [only] => only.clone(),
        _ if terms.len() <= limits::NESTING / 8 => format!("{function}({})", terms.join(", ")),
        _ => {
            let (left, right) = terms.split_at(terms.len() / 2);
            format!("{function}({}, {})", extreme(function, left), extreme(function, right))
        }
    }
}

/// `difference sign 0` with no negative coefficient; `mirrored` is the sign for the sides exchanged.
fn comparison(difference: &Linear, sign: &str, mirrored: &str, names: &[String]) -> String {
    let mut left = Linear { terms: difference.terms.clone(), constant: Int::ZERO };
    left.terms.retain(|(_, coefficient)| !coefficient.is_negative());
    if left.terms.is_empty() {
        return comparison(&difference.negated(), mirrored, sign, names);
    }
    format!("{} {sign} {}", term(&left, names), term(&left.minus(difference), names))
}

pub fn formula(cond: &Formula, names: &[String]) -> String {
    if let Some((variable, values)) = cond.as_membership() {
        return format!("{} in {}", names[variable], set(&values));
    }
    match cond {
        Formula::AtLeastZero(t) if t.constant == -&Int::ONE => comparison(&t.offset(1), ">", "<", names),
        Formula::AtLeastZero(t) => comparison(t, ">=", "<=", names),
        Formula::Zero(t) => comparison(t, "==", "==", names),
        Formula::NonZero(t) => comparison(t, "!=", "!=", names),
        Formula::Residue([a, m, r]) => {
            let defined = if m.as_number().is_some() { String::new() } else { format!("{} != 0 and ", term(m, names)) };
            format!("{defined}{} % {} == {}", operand(a, names), operand(m, names), term(r, names))
        }
        Formula::And(all) | Formula::Or(all) => {
            let (word, empty) = if matches!(cond, Formula::And(_)) { (" and ", "true") } else { (" or ", "false") };
            let part = |part: &Formula| match part {
                Formula::And(_) | Formula::Or(_) if part.as_membership().is_none() => {
                    format!("({})", formula(part, names))
                }
                _ => formula(part, names),
            };
            if all.is_empty() { empty.to_owned() } else { all.iter().map(part).collect::<Vec<_>>().join(word) }
        }
    }
}
