//! The values of params: as the file or the settings give them, or in a family as terms over those that range.

use std::sync::Arc;
use std::time::Duration;

use crate::ast::{Expr, Form, Name};
use crate::eval::Evaluator;
use crate::ir::{Binder, Cond, Node, Range, Term};
use crate::lower::{Context, Lowerer};
use crate::scope::{Constant, Scope};
use crate::{Argument, Budget, Error, Family, Int, Limit, Result, Settings, Source, nearest, parser};

/// What loading may spend on all the params' values, and again on trying the symmetry.
pub fn loading_budget() -> Budget {
    Budget::default().with_time(Duration::from_secs(2))
}

/// The params in `free` range, in that order.
pub fn bind(scope: &mut Scope, params: &[(Name, Expr)], settings: &Settings, free: &[String]) -> Result<()> {
    let names = || params.iter().map(|(name, _)| name.text.as_str());
    if let Some(unknown) =
        settings.set.iter().map(|(set, _)| set).chain(free).find(|own| names().all(|name| name != *own))
    {
        let help = match nearest(unknown, names()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if params.is_empty() => "it has no params".to_owned(),
            None => format!("its params are: {}", crate::clipped(&names().collect::<Vec<_>>().join(", "))),
        };
        return Err(Error::input(format!("the game has no param `{unknown}`")).help(help));
    }
    let budget = loading_budget();
    for (name, expr) in params {
        let is_set = match &expr.form {
            Form::Set(_) | Form::Interval(..) => true,
            Form::Name(other) => matches!(scope.params.get(other), Some(Constant::Set(_) | Constant::Terms(_))),
            _ => false,
        };
        let slot = free.iter().position(|own| *own == name.text);
        let value = match settings.set.iter().rev().find(|(set, _)| *set == name.text) {
            _ if slot.is_some() && is_set => {
                return Err(Error::input(format!("`{}` is a set, and only a number can range", name.text))
                    .at(&scope.source, name.span));
            }
            _ if let Some(slot) = slot => Constant::Term(Term::Var(slot)),
            Some((_, text)) => {
                let text =
                    if is_set && !text.trim_start().starts_with('{') { format!("{{{text}}}") } else { text.clone() };
                let source = Source::of_argument(Argument::Param(name.text.clone()), &text);
                constant(scope, &source, &parser::expression(&source)?, is_set, &budget)?
            }
            None => constant(scope, &scope.source, expr, is_set, &budget)?,
        };
        scope.params.insert(name.text.clone(), value);
    }
    Ok(())
}

fn constant(scope: &Scope, source: &Arc<Source>, expr: &Expr, is_set: bool, budget: &Budget) -> Result<Constant> {
    let mut lowerer = Lowerer::new(scope, source, Context::Rule);
    lowerer.sees_coordinates = false;
    let value = |term: &Term| {
        Evaluator::new(&[], budget).number(term).map_err(|error| match error {
            Error::Limit(Limit::Time) => {
                Error::input("the params take longer than 2 s to work out").at(source, expr.span)
            }
            Error::Limit(limit) => {
                Error::input(format!("the param cannot be worked out: {limit}")).at(source, expr.span)
            }
            input => input.at(source, expr.span),
        })
    };
    // A term is pasted wherever the param stands, so it cannot have slots of its own.
    let follows = |term: &Term| match (0..scope.free).any(|slot| Node::Term(term).uses(slot)) {
        true if Node::Term(term).walk().any(|node| !node.binders().is_empty()) => {
            Err(Error::input("a param that follows one that ranges cannot have a quantifier")
                .at(source, expr.span)
                .help("make it a `def`"))
        }
        follows => Ok(follows),
    };
    if !is_set {
        let term = lowerer.number(expr)?;
        return if follows(&term)? { Ok(Constant::Term(term)) } else { value(&term).map(Constant::Number) };
    }
    let tuples = match &expr.form {
        Form::Interval(..) => lowerer.set(std::slice::from_ref(expr))?,
        _ => match lowerer.range(expr)? {
            Range::Set(tuples) => tuples,
            _ => return Err(lowerer.error("expected a set", expr.span)),
        },
    };
    if tuples.iter().flatten().map(follows).collect::<Result<Vec<_>>>()?.contains(&true) {
        return Ok(Constant::Terms(tuples));
    }
    let mut tuples = tuples.iter().map(|tuple| tuple.iter().map(value).collect()).collect::<Result<Vec<Vec<Int>>>>()?;
    tuples.sort();
    tuples.dedup();
    Ok(Constant::Set(tuples))
}

/// The family of these params, which the scope has made free.
pub fn family(scope: &Scope, params: &[String], given: &str) -> Result<Family> {
    let source = Source::new("given", given);
    let (expr, mut lowerer) = (parser::expression(&source)?, Lowerer::new(scope, &source, Context::Rule));
    let condition = lowerer.truth(&expr)?;
    if lowerer.positional {
        let error = lowerer.error("the condition on the params mentions a coordinate", expr.span);
        return Err(error.help("say that in the claim, with `implies`"));
    }
    Ok(Family { params: params.to_vec(), given: expr.to_string(), condition })
}

/// A claim that names no coordinate, made of every game of the family. Its slots end below `slots`.
pub fn for_all(family: &Family, formula: Cond, slots: usize) -> Cond {
    fn provided(given: Cond, formula: Cond) -> Cond {
        match formula {
            Cond::Forall(binder, body) => Cond::Forall(binder, provided(given, *body).into()),
            body => Cond::any([given.negated(), body]),
        }
    }
    let bound = Node::Cond(&family.condition)
        .walk()
        .flat_map(Node::binders)
        .flat_map(|binder| &binder.slots)
        .map(|slot| slot + 1);
    let (first, count) = (bound.fold(slots, usize::max), family.params.len());
    let body = provided(family.condition.clone(), formula)
        .substitute(&|slot| (slot < count).then_some(Term::Var(first + slot)));
    let binder = |(place, name): (usize, &String)| Binder {
        slots: vec![first + place],
        names: vec![name.clone()],
        range: Range::Naturals,
    };
    family.params.iter().enumerate().map(binder).rfold(body, |body, binder| Cond::Forall(binder.into(), body.into()))
}
