//! The games of a family with the smallest params, and their tables.

use grundy_algebra::{Decision, Problem, Stop};
use grundy_rules::bounds::Bounds;
use grundy_rules::eval::Evaluator;
use grundy_rules::ir::{Compare, Cond, Slot, Term};
use grundy_rules::{Budget, Error, Game, Int, Result};

use super::sample::Sample;
use crate::tuning;

/// The tuples that are tried for meeting the family's condition.
const MOST_TRIES: usize = 100_000;

/// A table of Grundy values in two coordinates grows until it has so many positions, or such a side.
const FEWEST_POINTS: usize = 12_000;
const LONGEST_SIDE: u64 = 600;

/// One game of a family.
pub struct Member {
    pub params: Vec<i64>,
    pub game: Game,
    pub sample: Sample,
}

/// The first values of the params that meet the family's condition, by rising sum.
pub fn first_params(family: &Game, count: usize, budget: &Budget) -> Result<Vec<Vec<Int>>> {
    let Some(own) = &family.family else { return Ok(Vec::new()) };
    let (mut bounds, mut found) = (Bounds::naturals(own.params.len()), Vec::new());
    let is_possible = bounds.assume(&own.condition, true);
    let lows: Vec<Int> = (0..own.params.len()).map(|slot| bounds.get(slot).low.unwrap_or_default()).collect();
    // The next way to share out a sum, or after the last one the first way for the next sum.
    let next = |steps: &Vec<u64>| {
        let (mut steps, last) = (steps.clone(), steps.len() - 1);
        let rest = std::mem::take(&mut steps[last]);
        let place = steps.iter().rposition(|&step| step > 0);
        place.into_iter().for_each(|place| steps[place] -= 1);
        steps[place.map_or(0, |place| place + 1)] = rest + 1;
        Some(steps)
    };
    for steps in std::iter::successors(is_possible.then(|| vec![0; lows.len()]), next).take(MOST_TRIES) {
        let values: Vec<Int> = lows.iter().zip(steps).map(|(low, step)| low + &step.into()).collect();
        budget.spend(300)?;
        if Evaluator::new(&values, budget).holds(&own.condition)? {
            found.push(values);
        }
        if found.len() == count {
            break;
        }
    }
    Ok(found)
}

impl Member {
    /// With a table that shows a few periods, if those grow in step with the params.
    pub fn new(family: &Game, params: Vec<i64>, level: Option<u64>, budget: &Budget) -> Result<Member> {
        let values: Vec<Int> = params.iter().map(|&value| value.into()).collect();
        let (game, size) = (family.member(&values)?, params.iter().sum::<i64>() as u64);
        let side = match game.dimension() {
            1 => 24 * size + 200,
            2 => (14 * size + 24).min(160),
            3 => (3 * size + 12).min(40),
            _ => 10,
        };
        let names = family.coordinates.iter().zip(&params).map(|(name, value)| format!("{name} = {value}"));
        let mut sample = Sample::take(&game, level, side, budget);
        // `where` may leave only a thin wedge of the box.
        let is_thin = |own: &Sample| {
            level.is_none()
                && game.dimension() == 2
                && own.points().len() < FEWEST_POINTS
                && own.reach() < Some(LONGEST_SIDE)
        };
        while let Some(reach) =
            sample.as_ref().ok().filter(|own| game.domain != Cond::Const(true) && is_thin(own)).and_then(Sample::reach)
        {
            sample = Sample::take(&game, level, 2 * (reach + 1), budget);
        }
        let sample =
            sample.map_err(|error| error.context(&format!("(with {})", names.collect::<Vec<_>>().join(", "))))?;
        Ok(Member { params, game, sample })
    }
}

/// The params of some game of the family.
pub fn example(game: &Game) -> Result<Vec<Int>> {
    let (Some(family), budget) = (&game.family, Budget::default().with_work(2 * tuning::FIRST_PROOF)) else {
        return Ok(Vec::new());
    };
    match first_params(game, 1, &budget.share(0.5)).map(|mut all| all.pop()) {
        Ok(Some(first)) => return Ok(first),
        Err(error @ Error::Input(_)) => return Err(error.context("in the condition on the params")),
        _ => {}
    }
    let (free, names): (Vec<Slot>, _) = ((0..family.params.len()).collect(), family.params.join(", "));
    let naturals = Cond::all(free.iter().map(|&slot| Cond::compare(Compare::Ge, Term::Var(slot), Term::number(0))));
    match (Problem { cond: family.condition.clone(), free: &free, params: free.len(), expansion: &|_| None })
        .decide(naturals, &budget)
    {
        Ok(Decision::Solution(values)) => Ok(values[..free.len()].to_vec()),
        Ok(Decision::Impossible(_)) => Err(Error::input(format!("no value of {names} meets `{}`", family.given))),
        Ok(Decision::Unknown) | Err(Stop::Unsupported(_) | Stop::Limit(_)) => {
            Err(Error::input(format!("no value of {names} was found that meets `{}`", family.given))
                .help("if there are large ones, add a lower bound near the first"))
        }
    }
}
