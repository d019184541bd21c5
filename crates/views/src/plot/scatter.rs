//! A number for each P-position, against one coordinate: the gap before it, or the value of an expression.

use grundy::{Budget, Error, Int, Result};

use super::data::Data;
use super::frame::{COLD, INK, LABEL, Sheet, ticks};
use super::scene::{Anchor, Area, Figure, Shape};
use super::series::{GRAIN, MOST_DOTS, WIDTH, spread};

const HEIGHT: i32 = 600;
/// A real number is drawn to one part in so many.
const FINE: i64 = 1000;

/// How far each P-position of a line lies from the one before.
pub fn gaps(data: &Data) -> Figure {
    let mut cold = Vec::new();
    data.each(|tuple, value| cold.extend(data.is_cold(value).then_some(tuple[data.free[0]])));
    cold.sort_unstable();
    let points =
        Vec::from_iter(cold.iter().scan(0, |last, &own| Some((own, (own - std::mem::replace(last, own)) as i64))));
    let note = format!("{} P-positions. The first gap is from the left edge.", cold.len());
    draw(data, &points, ("gap before each P-position", 1), &[note])
}

/// An expression over the coordinates, which may be a real one.
pub fn derived(data: &Data, text: &str, budget: &Budget) -> Result<Figure> {
    let (game, swaps) = (data.game.rules(), data.game.rules().swaps());
    let real =
        |error| game.parse_term("of", &format!("floor({FINE} * ({text}))")).map(|term| (term, FINE)).map_err(|_| error);
    let (term, unit) = game.parse_term("of", text).map(|term| (term, 1)).or_else(real)?;
    let mut positions = Vec::new();
    data.each(|tuple, _| positions.push(Vec::from_iter(tuple.iter().zip(&data.from).map(|(own, first)| own + first))));
    positions.retain(|own| swaps.iter().all(|&(i, j)| own[i] <= own[j]));
    let point = |position: &Vec<u64>| {
        let value =
            game.evaluator(&Vec::from_iter(position.iter().map(|&own| Int::from(own))), budget).number(&term)?;
        let value = value.to_i64().filter(|own| own.unsigned_abs() < 1 << 62);
        let across = position[data.free[0]] - data.from[data.free[0]];
        Ok((across, value.ok_or_else(|| Error::input(format!("`{text}` is too large to draw at {position:?}")))?))
    };
    let points = positions.iter().map(point).collect::<Result<Vec<_>>>()?;
    let order = if swaps.is_empty() { "" } else { ", in ascending order of their heaps" };
    Ok(draw(data, &points, (text, unit), &[format!("{} P-positions{order}.", points.len())]))
}

/// A point's height counts in parts of `unit`.
fn draw(data: &Data, points: &[(u64, i64)], (name, unit): (&str, i64), notes: &[String]) -> Figure {
    let (first, last) = data.span(data.free[0]);
    let (low, high) = points.iter().fold(points.first().map_or((0, 0), |own| (own.1, own.1)), |(low, high), own| {
        (own.1.min(low), own.1.max(high))
    });
    let (area, mut sheet) = (Area::new(0, 0, WIDTH, HEIGHT), Sheet::default());
    let (across, up) =
        (|own| spread(own, last - first, WIDTH), |own: i64| spread(own.abs_diff(low), high.abs_diff(low), HEIGHT));
    let places = points.iter().map(|&(x, y)| (across(x), HEIGHT - up(y)));
    if points.len() as u64 <= MOST_DOTS {
        sheet.shapes.extend(places.map(|(x, y)| Shape::Dot { x, y, radius: 4, colour: COLD }));
    } else {
        let (columns, mut cells) = ((WIDTH / GRAIN) as usize, vec![None; (WIDTH / GRAIN * HEIGHT / GRAIN) as usize]);
        places.for_each(|(x, y)| cells[(y / GRAIN) as usize * columns + (x / GRAIN) as usize] = Some(COLD));
        sheet.shapes.push(Shape::Cells { area, columns, cells });
    }
    sheet.outline(area);
    sheet.ticks_below(area, (first, last), across);
    let step = ticks((0, high.abs_diff(low)), 10).nth(1).unwrap_or(1) as i64;
    for value in (-(-low).div_euclid(step)..=high.div_euclid(step)).map(|own| own * step) {
        sheet.tick_beside(
            area,
            up(value),
            if unit == 1 { value.to_string() } else { (value as f64 / unit as f64).to_string() },
        );
    }
    sheet.text((0, -26), LABEL - 2, Anchor::Start, INK, grundy_rules::clipped(name));
    sheet.text((WIDTH / 2, HEIGHT + 64), LABEL, Anchor::Middle, INK, &data.game.coordinates()[data.free[0]]);
    sheet.finish(&data.title(), notes)
}
