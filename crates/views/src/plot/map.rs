//! Two coordinates as a map, repeated in panels for the values of any others.

use super::data::{Data, Show};
use super::frame::{COLD, HOT, INK, LABEL, SMALL, Sheet, WHITE, blue, ticks};
use super::scene::{Anchor, Area, Colour, Figure, Shape, mix};

/// The most pixels along each side of all panels together.
const SIDE: i32 = 1100;
const MOST_PANELS: u64 = 64;
/// Cells at least this wide have their value written in.
const LEGIBLE: i32 = 34;

/// A coordinate, cut into bins of equal size.
struct Axis {
    coordinate: usize,
    last: u64,
    size: u64,
}

impl Axis {
    fn new(coordinate: usize, last: u64, most_bins: u64) -> Axis {
        Axis { coordinate, last, size: (last + 1).div_ceil(most_bins) }
    }

    fn bins(&self) -> usize {
        (self.last / self.size + 1) as usize
    }

    fn bin(&self, tuple: &[u64]) -> usize {
        (tuple[self.coordinate] / self.size) as usize
    }

    /// How far along the middle of a value lies, if each bin takes `cell` pixels.
    fn offset(&self, value: u64, cell: i32) -> i32 {
        ((value as f64 + 0.5) / self.size as f64 * f64::from(cell)) as i32
    }
}

#[derive(Clone, Copy, Default)]
struct Bin {
    positions: u64,
    cold: u64,
    sum: u64,
    /// The colour of a draw in it.
    third: Option<Colour>,
}

/// The axes that tell panels apart, as far as there are positions, and binned if need be.
fn panel_axes(data: &Data) -> Vec<Axis> {
    let mut axes: Vec<Axis> = data.free[2..].iter().map(|&coordinate| Axis::new(coordinate, 0, 1)).collect();
    if !axes.is_empty() {
        data.each(|tuple, _| axes.iter_mut().for_each(|axis| axis.last = axis.last.max(tuple[axis.coordinate])));
    }
    while axes.iter().fold(1u64, |all, axis| all.saturating_mul(axis.bins() as u64)) > MOST_PANELS {
        axes.iter_mut().max_by_key(|axis| axis.bins()).into_iter().for_each(|axis| axis.size *= 2);
    }
    axes
}

fn panel_label(data: &Data, axes: &[Axis], mut panel: usize) -> String {
    let mut values = Vec::new();
    for axis in axes.iter().rev() {
        let first = (panel % axis.bins()) as u64 * axis.size;
        let last = (first + axis.size - 1).min(axis.last);
        let [first, last] = [first, last].map(|own| own + data.from[axis.coordinate]);
        values.insert(0, if first == last { first.to_string() } else { format!("{first}–{last}") });
        panel /= axis.bins();
    }
    match axes {
        [only] => format!("{} = {}", data.game.coordinates()[only.coordinate], values[0]),
        _ => values.join(", "),
    }
}

/// How bins become colours.
struct Palette {
    has_values: bool,
    /// The values at the two ends of the blues.
    low: u64,
    high: u64,
    /// Whether a bin with a P-position is painted as one. If they are too many for that, it shows its mean.
    marks_cold: bool,
    /// The most P-positions in a bin.
    most_cold: u64,
}

impl Palette {
    fn colour(&self, bin: &Bin) -> Option<Colour> {
        Some(match bin {
            Bin { positions: 0, .. } => return None,
            Bin { cold: 1.., .. } if self.marks_cold => COLD,
            _ if self.has_values => {
                let mean = bin.sum as f64 / bin.positions as f64;
                blue((mean - self.low as f64) / (self.high - self.low).max(1) as f64)
            }
            Bin { cold: 0, third, .. } => third.unwrap_or(HOT),
            _ => mix(HOT, COLD, 0.2 + 0.8 * bin.cold as f64 / self.most_cold as f64),
        })
    }
}

pub fn draw(data: &Data) -> Figure {
    let outer = panel_axes(data);
    let panels: usize = outer.iter().map(Axis::bins).product();
    let columns = match &outer[..] {
        [_, .., inner] if (4..=8).contains(&inner.bins()) => inner.bins(),
        _ => (1..).find(|columns| columns * columns >= panels).unwrap_or(1),
    };
    let side = SIDE / columns as i32;
    // A lone P-position needs a few pixels to be seen.
    let most_bins = (side / if data.measure().is_some() || panels > 1 { 2 } else { 3 }) as u64;
    let [across, up] =
        [0, 1].map(|index| data.free[index]).map(|own| Axis::new(own, data.to[own] - data.from[own], most_bins));
    let (wide, tall) = (across.bins(), up.bins());

    let (mut bins, mut high) = (vec![Bin::default(); panels * wide * tall], 0);
    data.each(|tuple, value| {
        let panel = outer.iter().fold(0, |panel, axis| panel * axis.bins() + axis.bin(tuple));
        let bin = &mut bins[(panel * tall + tall - 1 - up.bin(tuple)) * wide + across.bin(tuple)];
        (bin.positions, bin.cold, bin.sum) =
            (bin.positions + 1, bin.cold + u64::from(data.is_cold(value)), bin.sum + value);
        bin.third = data.third(value).map(|(colour, _)| colour).or(bin.third);
        high = high.max(value);
    });
    let binned = outer.iter().chain([&across, &up]).any(|axis| axis.size > 1);
    let sparse = bins.iter().filter(|bin| bin.cold > 0).count() * 20 <= bins.len();
    let by_parity = data.show == Show::Values(grundy::Kind::Remoteness);
    let marks_cold = !by_parity && (sparse || !binned);
    let low = u64::from(marks_cold && !binned);
    let most_cold = bins.iter().map(|bin| bin.cold).max().unwrap_or(0);
    let palette = Palette { has_values: data.measure().is_some(), low, high: high.max(low), marks_cold, most_cold };

    let mut cell = [wide, tall].map(|count| (side / count as i32).min(72));
    if wide.max(tall) <= 4 * wide.min(tall) {
        cell = [cell[0].min(cell[1]); 2];
    }
    let (width, height) = (cell[0] * wide as i32, cell[1] * tall as i32);
    let mut sheet = Sheet::default();
    for (panel, bins) in bins.chunks(wide * tall).enumerate() {
        let (column, row) = ((panel % columns) as i32, (panel / columns) as i32);
        let area = Area::new(column * (width + 28), row * (height + 56), width, height);
        let cells: Vec<Option<Colour>> = bins.iter().map(|bin| palette.colour(bin)).collect();
        sheet.shapes.push(Shape::Cells { area, columns: wide, cells: cells.clone() });
        sheet.outline(area);
        if palette.has_values && !binned && cell[0].min(cell[1]) >= LEGIBLE && high < 1000 {
            for (index, (bin, colour)) in bins.iter().zip(cells).enumerate() {
                let Some([_, green, _]) = colour else { continue };
                let (x, y) = ((index % wide) as i32 * cell[0], (index / wide) as i32 * cell[1]);
                let middle = (area.x + x + cell[0] / 2, area.y + y + cell[1] / 2);
                let size = (cell[0].min(cell[1]) * 9 / 20).min(SMALL);
                sheet.text(middle, size, Anchor::Middle, if green < 140 { WHITE } else { INK }, bin.sum);
            }
        }
        if !outer.is_empty() {
            let label = panel_label(data, &outer, panel);
            let size = if outer.len() > 1 && columns > 5 { 15 } else { SMALL };
            sheet.text((area.x + width / 2, area.y - 20), size, Anchor::Middle, INK, label);
        }
        if row == ((panels - 1) / columns) as i32 {
            sheet.ticks_below(area, data.span(across.coordinate), |value| across.offset(value, cell[0]));
        }
        for value in ticks(data.span(up.coordinate), (height / 50).min(13)).filter(|_| column == 0) {
            sheet.tick_beside(area, up.offset(value - data.from[up.coordinate], cell[1]), value);
        }
    }

    let names = data.game.coordinates();
    let (right, bottom) = (columns as i32 * (width + 28) - 28, panels.div_ceil(columns) as i32 * (height + 56) - 56);
    sheet.text((sheet.extent()[0] - 18, bottom / 2), LABEL, Anchor::End, INK, &names[up.coordinate]);
    sheet.text((right / 2, bottom + 64), LABEL, Anchor::Middle, INK, &names[across.coordinate]);
    let mut key = Vec::new();
    match data.measure() {
        Some(name) => sheet.colour_bar(Area::new(right + 40, 0, 28, bottom.clamp(200, 700)), low, palette.high, name),
        None if data.show != Show::Cold => key.push((HOT, "N-position".to_owned())),
        None => {}
    }
    let cold = match (marks_cold, binned) {
        (true, false) => Some("P-position: the player to move loses".to_owned()),
        (true, true) => Some("bin with a P-position".to_owned()),
        (false, _) => (!palette.has_values).then(|| format!("{most_cold} P-positions in a bin (paler: fewer)")),
    };
    key.extend(data.thirds());
    key.splice(..0, cold.filter(|_| most_cold > 0).map(|meaning| (COLD, meaning)));
    if data.show != Show::Cold && bins.iter().any(|bin| bin.positions == 0) {
        key.push((WHITE, "no position".to_owned()));
    }
    sheet.key(0, (bottom + 112).max(240), &key);

    let mut notes = Vec::new();
    if outer.len() > 1 {
        let names: Vec<&str> = outer.iter().map(|axis| names[axis.coordinate].as_str()).collect();
        notes.push(format!("Panels are labelled with {}.", names.join(", ")));
    }
    if binned {
        let sizes: Vec<String> = [&across, &up].into_iter().chain(&outer).map(|axis| axis.size.to_string()).collect();
        let mean = if palette.has_values { "; blue shows the mean of a bin" } else { "" };
        notes.push(format!("In bins of {} tuples{mean}.", sizes.join(" × ")));
    }
    sheet.finish(&data.title(), &notes)
}
