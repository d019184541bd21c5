//! Values against one coordinate, with the period where one is proved.

use grundy::{Budget, Kind, Pattern, Result};

use super::data::{Data, Show};
use super::frame::{COLD, INK, LABEL, Sheet, blue, ticks};
use super::scene::{Anchor, Area, Colour, Figure, Shape};
use crate::extras::proved_period;
use crate::words::OUTCOMES;

pub const WIDTH: i32 = 1320;
/// Between the frame and the outermost marks.
const INSET: i32 = 18;
/// Up to this many values are drawn as dots; more share squares of [`GRAIN`] pixels.
pub const MOST_DOTS: u64 = 2000;
pub const GRAIN: i32 = 3;
/// Behind every other period.
const BAND: Colour = [0xe9, 0xeb, 0xee];

/// Where `value` falls when 0 to `last` are spread over `length`.
pub fn spread(value: u64, last: u64, length: i32) -> i32 {
    INSET + (value as f64 / last.max(1) as f64 * f64::from(length - 2 * INSET)).round() as i32
}

pub fn draw(data: &Data, budget: &Budget) -> Result<Figure> {
    let (coordinate, measure) = (data.free[0], data.measure());
    let (name, last) = (&data.game.coordinates()[coordinate], data.to[coordinate] - data.from[coordinate]);
    let mut high = u64::from(data.show != Show::Cold);
    let mut has_cold = false;
    data.each(|_, value| (high, has_cold) = (high.max(value), has_cold || data.is_cold(value)));
    let area = Area::new(0, 0, WIDTH, (high.min(9) as i32 * 60 + 60).max(if high > 0 { 150 } else { 36 }));
    let (across, up) = (|value| spread(value, last, WIDTH), |value| spread(value, high, area.height));

    let mut sheet = Sheet::default();
    let mut key = vec![(COLD, "P-position: the player to move loses".to_owned())];
    key.extend((data.show != Show::Cold).then(|| (blue(0.7), "N-position".to_owned())));
    key.retain(|(colour, _)| !data.is_longest && (has_cold || *colour != COLD));
    key.extend(data.thirds());
    let mut notes = Vec::new();
    if data.show == Show::Values(Kind::Grundy)
        && data.from[coordinate] == 0
        && let Some(period) = proved_period(data.game, last.saturating_mul(4).max(5000), budget)?
        && let Some(Pattern { preperiod, period, saltus }) = period.pattern
    {
        let rise = if saltus > 0 { format!(", rising by {saltus}") } else { String::new() };
        let words = format!("period {period} from {name} = {preperiod}{rise} (proved)");
        let edge = |value: u64| match value {
            0 => 0,
            _ if value > last => WIDTH,
            _ => (across(value - 1) + across(value)) / 2,
        };
        // Periods too narrow to be told apart are shaded as one.
        let step = if (edge(preperiod + period) - edge(preperiod)) < 8 { last + 1 } else { period };
        for start in (preperiod..=last).step_by(2 * step as usize) {
            sheet.block(edge(start), 0, edge(start + step) - edge(start), area.height, BAND);
        }
        if preperiod <= last {
            sheet.block(edge(preperiod) - 1, 0, 2, area.height, INK);
            key.push((BAND, words));
        } else {
            notes.push(format!("Beyond this plot: {words}."));
        }
    }
    let colour = |value| if data.is_cold(value) { COLD } else { data.third(value).map_or(blue(0.7), |own| own.0) };
    if last <= MOST_DOTS {
        let radius = (WIDTH / (last as i32 + 1)).clamp(3, 8);
        data.each(|tuple, value| {
            let (x, y) = (across(tuple[coordinate]), area.height - up(value));
            sheet.shapes.push(Shape::Dot { x, y, radius, colour: colour(value) });
        });
    } else {
        let columns = (WIDTH / GRAIN) as usize;
        let mut cells: Vec<Option<Colour>> = vec![None; columns * (area.height / GRAIN) as usize];
        // Few levels leave room for taller marks.
        let reach = if high < 20 { 2 } else { 0 };
        data.each(|tuple, value| {
            let (x, y) = (across(tuple[coordinate]) / GRAIN, (area.height - up(value)) / GRAIN);
            for y in y - reach..=y + reach {
                let cell = &mut cells[y as usize * columns + x as usize];
                *cell = cell.filter(|&old| old == COLD).or(Some(colour(value)));
            }
        });
        sheet.shapes.push(Shape::Cells { area, columns, cells });
        let size = (last + 1).div_ceil(((WIDTH - 2 * INSET) / GRAIN) as u64);
        notes.push(format!("Each column marks all that occurs among about {size} values of {name}."));
    }

    sheet.outline(area);
    sheet.ticks_below(area, data.span(coordinate), across);
    match measure {
        Some(measure) => {
            ticks((0, high), 11).for_each(|value| sheet.tick_beside(area, up(value), value));
            sheet.text((0, -26), LABEL - 2, Anchor::Start, INK, measure);
        }
        None => (0..=high).zip(OUTCOMES).for_each(|(value, label)| sheet.tick_beside(area, up(value), label)),
    }
    sheet.text((WIDTH / 2, area.height + 64), LABEL, Anchor::Middle, INK, name);
    sheet.key(0, area.height + 112, &key);
    Ok(sheet.finish(&data.title(), &notes))
}
