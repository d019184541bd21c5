//! The theorem on a game's openings, in words.

use grundy_rules::ast::{Connective, Expr, Form};
use grundy_rules::ir::{Binary, Compare};
use grundy_rules::syntax;

/// The condition in words, where there are plain ones.
fn words(cond: &Expr, math: &dyn Fn(&str) -> String) -> String {
    let set = |expr: &Expr| math(&expr.to_string());
    match &cond.ungrouped().form {
        Form::Call(name, all) if name.text == "isfib" => format!("{} is a Fibonacci number", set(&all[0])),
        Form::Call(name, all) if name.text == "ispow" => format!("{} is a power of {}", set(&all[0]), set(&all[1])),
        Form::Logic(Connective::Or, parts) if parts.iter().all(|part| part.operands(Connective::And).len() == 1) => {
            parts.iter().map(|part| words(part, math)).collect::<Vec<_>>().join(" or ")
        }
        Form::Chain(first, links)
            if let (Form::Binary(Binary::Mod, own, by), [(Compare::Eq, rest)]) = (&first.form, &links[..]) =>
        {
            match (by.constant(), rest.constant()) {
                (Some(2), Some(rest)) => {
                    format!("{} is {}", set(own.ungrouped()), if rest == 0 { "even" } else { "odd" })
                }
                (_, Some(0)) => format!("{} is a multiple of {}", set(own.ungrouped()), set(by.ungrouped())),
                _ => set(cond),
            }
        }
        _ => set(cond),
    }
}

/// The sentence for [`Proof::openings`](grundy::Proof::openings). `math` sets a formula.
pub fn sentence(claim: &str, math: &dyn Fn(&str) -> String) -> Option<String> {
    let Form::Quantified { body, .. } = syntax::formula(claim).ok()?.form else { return None };
    let (stated, given) = body.operands(Connective::Implies).split_last()?;
    let [Expr { form: Form::Call(_, position), .. }, cond] = stated.operands(Connective::Iff) else { return None };
    let given: String = given.iter().map(|own| format!(" with {}", math(&own.to_string()))).collect();
    let outcome = match cond.form {
        Form::Truth(loses) => format!("always {}", if loses { "loses" } else { "wins" }),
        _ => format!("loses iff {}", words(cond, math)),
    };
    Some(format!(
        "From the opening {}{given}, the first player {outcome}.",
        math(&Expr::from(Form::Tuple(position.clone())).to_string())
    ))
}
