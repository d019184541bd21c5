//! The periods of the games of a family, and terms in the params that they are equal to.

use grundy_rules::Budget;

use super::affine::{dot, vectors};
use crate::guess::examples::View;
use crate::guess::features::Column;
use crate::table::Member;

/// A term must be the period of so many games, and of this part of them.
const FEWEST_VOTES: [usize; 2] = [3, 5];

/// The least step along the direction after which the far part of the table repeats, with its values all raised alike.
pub fn period(view: &View, direction: &[u64]) -> Option<u64> {
    let (side, dimension) = (view.sample.reach()? + 1, view.dimension());
    let far = |point: &[u64]| point.iter().zip(direction).all(|(value, step)| *step == 0 || *value >= side / 3);
    let value = |point: &[u64]| point.get(dimension).map_or(0, |&value| value as i64);
    (1..=side / 3).find(|&step| {
        let mut rise = None;
        let mut repeats = |point: &[u64], sign: i64| {
            let moved =
                point.iter().zip(direction).map(|(value, own)| value.saturating_add_signed(sign * (step * own) as i64));
            let moved: Vec<u64> = moved.collect();
            let is_inside = far(&moved) && moved.iter().zip(&view.sample.to).all(|(value, to)| value <= to);
            let change = view.find(&moved).map(|other| sign * (value(other) - value(point)));
            !is_inside
                || change.map_or_else(|| !view.is_position(&moved), |change| *rise.get_or_insert(change) == change)
        };
        view.sample.points().filter(|point| far(point)).all(|point| repeats(point, 1) && repeats(point, -1))
    })
}

/// Periods along the axes and the diagonal: the terms over `params`, and the numbers, that several games agree on.
pub fn moduli(members: &[&Member], params: &[Column], budget: &Budget) -> (Vec<Column>, Vec<i64>) {
    let mut periods: Vec<(Vec<i64>, i64)> = Vec::new();
    for member in members.iter().take_while(|member| budget.spend(1000 * member.sample.numbers.len() as u64).is_ok()) {
        let (view, dimension) = (View::new(&member.game, &member.sample, budget), member.game.dimension());
        let directions = (0..=dimension)
            .map(|axis| Vec::from_iter((0..dimension).map(|own| u64::from(own == axis || axis == dimension))));
        // The parity of the first param is one more term, for periods such as `2k + k % 2`.
        let terms = [&member.params[..params.len().min(3)], &[member.params[0] % 2]].concat();
        for own in
            directions.filter_map(|direction| period(&view, &direction)).map(|period| (terms.clone(), period as i64))
        {
            periods.extend((own.1 > 1 && !periods.contains(&own)).then_some(own));
        }
    }
    let columns = [&params[..params.len().min(3)], &[params[0].modulo(2)]].concat();
    let (mut terms, mut numbers) = (Vec::new(), Vec::new());
    while terms.len() + numbers.len() < 4 {
        let slopes = vectors(columns.len(), -1..=4).filter(|factors| factors[columns.len() - 1] <= 1);
        let lines = slopes.flat_map(|factors| {
            let offsets: Vec<i64> = periods.iter().map(|(terms, period)| period - dot(&factors, terms)).collect();
            let votes = |offset: &i64| offsets.iter().filter(|own| *own == offset).count();
            let size = factors.iter().map(|factor| factor.abs()).sum::<i64>() + 2 * factors[columns.len() - 1].abs();
            offsets.iter().max_by_key(|offset| votes(offset)).map(|offset| (votes(offset), -size, *offset, factors))
        });
        let is_enough =
            |(votes, ..): &(usize, _, _, _)| *votes >= FEWEST_VOTES[0] && votes * FEWEST_VOTES[1] >= members.len();
        let Some((_, size, offset, factors)) = lines.max().filter(is_enough) else { break };
        periods.retain(|(terms, period)| dot(&factors, terms) + offset != *period);
        if size == 0 { numbers.push(offset) } else { terms.push(Column::linear(&factors, &columns, offset)) }
    }
    (terms, numbers)
}
