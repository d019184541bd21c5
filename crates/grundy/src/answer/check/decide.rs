//! Deciding a claim by automata: find a theorem that answers its questions, and compile its counterexamples.

use std::sync::Arc;

use grundy_automata::{Arithmetic, Formula, Linear, Numeration, Var};
use grundy_rules::bounds::Bounds;
use grundy_rules::ir::{Binary, Binder, Compare, Cond, Measure, Node, Term};
use grundy_rules::{Budget, Game, Int, Result};

use super::algebra;
use super::finding::{Decision, Reasoning};
use super::statement::Statement;
use crate::formula::Region;
use crate::logic::{
    self, Automata, Mode, Obstacle, Translator, coordinates, example, needed_numerations, with_arithmetic,
};
use crate::search::{Hindrance, Request, Setback, Study};
use crate::trees::{free_slot, is_parametric};
use crate::{Goal, tuning};

pub fn decide(study: &mut Study, statement: &Statement, budget: &Budget) -> Result<Result<Decision, Setback>> {
    let by_algebra = match is_parametric(&study.game).then(|| algebra::decide(study, statement, budget)).transpose()? {
        Some(Ok(decision)) => return Ok(Ok(decision)),
        Some(Err(setback)) => setback,
        None => None,
    };
    let settled = with_theorems(study, statement, budget, |translator| counterexample(statement, translator))?;
    let blame = |setback| match (obstacle(&study.game, statement), &needed_numerations(trees(statement))[..]) {
        (None, _) => setback,
        (Some(_), [one, other, ..]) => Hindrance::Mixed(one.to_string(), other.to_string()).into(),
        (Some(what), _) => Hindrance::Question(what).into(),
    };
    // Where only algebra could follow the claim, its setback is the one to tell.
    let is_beyond = |own: &Setback| matches!(own.cause, Hindrance::Rules(_) | Hindrance::Question(_));
    let nearest = |own: Setback| by_algebra.filter(|_| is_beyond(&own)).unwrap_or(own);
    Ok(settled
        .map(|(counterexample, reasoning)| Decision { counterexample, reasoning })
        .map_err(blame)
        .map_err(nearest))
}

/// What in the statement no theorem could help with. That is the cause to name, even if none was found.
fn obstacle(game: &Game, statement: &Statement) -> Option<&'static str> {
    let needed = needed_numerations(trees(statement).chain([Node::Cond(&game.domain)])).into_iter().next();
    let (numeration, budget) =
        (needed.unwrap_or_else(Numeration::binary), Budget::default().with_work(tuning::FIRST_TEST));
    with_arithmetic(&numeration, tuning::FIRST_NODES, &budget, |arithmetic| {
        let positions = Translator::new(arithmetic, game, None).ok()?.positions;
        let (numeration, levels) = (numeration.clone(), vec![positions.clone()]);
        let any = Automata { numeration, positions, is_partial: false, levels, won: None, grundy: None, classes: None };
        let mut translator = Translator::new(arithmetic, game, Some(&any)).ok()?;
        match failure(game, statement, &mut translator).and_then(|(fails, ..)| translator.cond(&fails, Mode::May)) {
            Err(Obstacle::Unsupported(what)) => Some(what),
            _ => None,
        }
    })
}

/// Tries `work` with one theorem after another that might answer the statement's questions, until it gives something.
pub fn with_theorems<T>(
    study: &mut Study,
    statement: &Statement,
    budget: &Budget,
    work: impl Fn(&mut Translator) -> logic::Result<Option<T>>,
) -> Result<Result<(T, Reasoning), Setback>> {
    let (game, mut setback) = (study.game.clone(), Hindrance::Unsettled.into());
    let asks = trees(statement).any(Node::asks_game);
    let requests = if asks { requests(&game, statement).into_iter().map(Some).collect() } else { vec![None] };
    let needed = needed_numerations(trees(statement).chain([Node::Cond(&game.domain)])).into_iter().next();
    for (index, request) in requests.iter().enumerate() {
        let own = if index + 1 == requests.len() { budget.rest() } else { budget.share(0.5) };
        let theorem = match request.as_ref().map(|request| study.theorem(request, &own)).transpose()?.transpose() {
            Ok(theorem) => theorem,
            Err(own) => {
                setback = own;
                continue;
            }
        };
        let known = theorem.as_ref().and_then(|theorem| theorem.automata());
        let numeration = known.map(|own| own.numeration.clone()).or(needed.clone()).unwrap_or_else(Numeration::binary);
        let attempt = |arithmetic: &Arithmetic| work(&mut Translator::new(arithmetic, &game, known)?);
        setback = match with_arithmetic(&numeration, usize::MAX, budget, attempt) {
            Ok(Some(answer)) => return Ok(Ok((answer, Reasoning::Automata(numeration, theorem)))),
            Ok(None) => Hindrance::Unsettled.into(),
            Err(Obstacle::Unsupported(what)) => return Ok(Err(Hindrance::Question(what).into())),
            Err(stopped) => Hindrance::Limit(stopped.limit(budget)).into(),
        };
        tracing::info!("not settled in {numeration}: {setback}");
    }
    Ok(Err(setback))
}

fn trees(statement: &Statement) -> impl Iterator<Item = Node<'_>> {
    statement
        .binders
        .iter()
        .flat_map(|binder| binder.range.terms())
        .map(Node::Term)
        .chain([Node::Cond(&statement.body)])
}

/// The theorems that might settle the statement, the cheapest first.
fn requests(game: &Game, statement: &Statement) -> Vec<Request> {
    let nodes = || trees(statement).flat_map(Node::walk);
    let is_value = |term: &Term| matches!(term, Term::Measure(Measure::Grundy, _));
    let uses = nodes().filter(|node| matches!(node, Node::Term(term) if is_value(term))).count();
    // `G` that is only ever compared with small constants needs only the lowest levels.
    let compared = |node| match node {
        Node::Cond(Cond::Compare(op, a, b)) if is_value(a) || is_value(b) => {
            let strict =
                matches!((op, is_value(a)), (Compare::Lt | Compare::Ge, true) | (Compare::Gt | Compare::Le, false));
            Some(a.constant().or(b.constant())?.to_u64()?.saturating_sub(strict.into()))
        }
        Node::Cond(Cond::Member(a, values)) if is_value(a) => values.last()?.to_u64(),
        _ => None,
    };
    let levels: Vec<u64> = nodes().filter_map(compared).filter(|&level| level <= tuning::FEW_LEVELS).collect();
    let goals = match levels.iter().max() {
        _ if uses == 0 => vec![Goal::Outcomes],
        Some(&top) if levels.len() == uses => vec![Goal::Value(top), Goal::Grundy],
        _ => vec![Goal::Grundy],
    };
    let numeration = needed_numerations(trees(statement)).into_iter().next();
    let regions: Vec<Option<Region>> = region(game, statement).map(Some).into_iter().chain([None]).collect();
    let request = |goal, region: &Option<Region>| Request {
        goal,
        region: region.clone(),
        numeration: numeration.clone(),
        needs_proof: false,
        needs_automata: true,
        needs_algebra: false,
        hint: statement.hint.clone(),
        wants_formula: false,
    };
    regions.iter().flat_map(|region| goals.iter().map(move |&goal| request(goal, region))).collect()
}

/// A region that holds every position that a counterexample can ask about, if some coordinate stays small there.
fn region(game: &Game, statement: &Statement) -> Option<Region> {
    let mut bounds = statement.suspects.clone()?;
    let mut tops: Vec<Option<Int>> = vec![Some(Int::ZERO); game.dimension()];
    for node in trees(statement).flat_map(Node::walk) {
        match node {
            Node::Cond(Cond::Outcome(_, tuple)) | Node::Term(Term::Measure(_, tuple)) => {
                for (top, term) in tops.iter_mut().zip(tuple) {
                    *top = top.take().zip(bounds.term(term).high).map(|(a, b)| a.max(b));
                }
            }
            _ => node.binders().iter().for_each(|binder| bounds.bind(binder)),
        }
    }
    let own = Bounds::of_positions(game);
    let is_narrower =
        |slot, top: u64| top <= tuning::HIGHEST_ROW && own.get(slot).high.is_none_or(|high| high > top.into());
    let tops = tops.iter().enumerate().filter_map(|(slot, top)| Some((slot, top.as_ref()?.max(&Int::ZERO).to_u64()?)));
    Region::rows(game, tops.filter(|&(slot, top)| is_narrower(slot, top)))
}

/// `None` if the theorem does not settle it; otherwise the least counterexample, if there is one.
fn counterexample(statement: &Statement, translator: &mut Translator) -> logic::Result<Option<Option<Vec<Int>>>> {
    let arithmetic = translator.arithmetic;
    let (fails, vars, offsets) = failure(translator.game, statement, translator)?;
    let exact = translator.is_exact(Node::Cond(&fails));
    let mut compile = |mode| {
        let domain = if statement.positional { translator.is_position() } else { Formula::Const(true) };
        logic::Result::Ok(Arc::new(arithmetic.compile(&Formula::all([domain, translator.cond(&fails, mode)?]))?))
    };
    let possible = compile(Mode::May)?;
    if possible.is_empty() {
        return Ok(Some(None));
    }
    let certain = if exact { possible } else { compile(Mode::Must)? };
    let sum = translator.fresh();
    let summed = Formula::equal(Linear::var(sum), vars.iter().map(|&var| Linear::var(var)).sum());
    let least = example(&Formula::all([Formula::of(&certain), summed]), &[&[sum], &vars[..]].concat(), arithmetic)?;
    Ok(least.map(|values| Some(values[1..].iter().zip(&offsets).map(|(value, offset)| value + offset).collect())))
}

/// That the statement fails, over one track for each variable; and what to add to a track to get the variable.
fn failure(
    game: &Game,
    statement: &Statement,
    translator: &mut Translator,
) -> logic::Result<(Cond, Vec<Var>, Vec<Int>)> {
    let mut vars = if statement.positional { coordinates(game) } else { Vec::new() };
    let (mut offsets, mut bounds) = (vec![Int::ZERO; vars.len()], Bounds::naturals(game.dimension()));
    let mut fails = statement.body.clone().negated();
    let outer = &statement.binders[vars.len()..];
    outer.iter().for_each(|binder| bounds.bind(binder));
    // The variables stay bound, so that they may be unrolled; each is tied to a free track in a slot above all others.
    let first = statement.variables().map(|(_, slot)| slot + 1).fold(free_slot(game, trees(statement)), usize::max);
    for (&slot, twin) in outer.iter().flat_map(|binder| &binder.slots).zip(first..) {
        let offset =
            bounds.get(slot).low.ok_or(Obstacle::Unsupported("a variable with no lower bound"))?.min(Int::ZERO);
        let shifted = Term::binary(Binary::Add, Term::Var(twin), Term::Const(offset.clone()));
        fails = Cond::all([Cond::compare(Compare::Eq, Term::Var(slot), shifted), fails]);
        vars.push(translator.declare(twin));
        offsets.push(offset);
    }
    let bind = |body, binder: &Binder| Cond::Exists(Box::new(binder.clone()), Box::new(body));
    Ok((outer.iter().rev().fold(fails, bind), vars, offsets))
}
