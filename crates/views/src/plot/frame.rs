//! What all plots share: the palette, the title, the axes and the legend.

use super::scene::{Anchor, Area, Colour, Figure, Shape, mix, text_width};

// Vermilion (from Okabe and Ito's palette) against blues that differ in lightness: no kind of colour blindness
// confuses them.
pub const COLD: Colour = [0xd5, 0x5e, 0x00];
pub const HOT: Colour = [0xdd, 0xe9, 0xf3];
pub const INK: Colour = [0x22, 0x26, 0x2b];
pub const MUTED: Colour = [0x5b, 0x63, 0x6d];
pub const WHITE: Colour = [255; 3];
const BLUES: [Colour; 4] = [HOT, [0x7f, 0xb4, 0xd8], [0x2b, 0x6f, 0xad], [0x0b, 0x25, 0x52]];

pub const SMALL: i32 = 22;
pub const LABEL: i32 = 26;
const TITLE: i32 = 30;
const MARGIN: i32 = 24;

/// From the lightest blue at 0 to the darkest at 1.
pub fn blue(part: f64) -> Colour {
    let along = part.clamp(0.0, 1.0) * 3.0;
    let stop = (along as usize).min(2);
    mix(BLUES[stop], BLUES[stop + 1], along - stop as f64)
}

/// Round numbers from `first` to `last`, at most about `most` of them.
pub fn ticks((first, last): (u64, u64), most: i32) -> impl Iterator<Item = u64> {
    let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    let step = steps.into_iter().find(|step| (last - first) / step < most.max(2) as u64).unwrap_or(u64::MAX);
    (first.div_ceil(step)..=last / step).map(move |index| index * step)
}

/// Shapes around the origin; [`Sheet::finish`] adds the title and crops.
#[derive(Default)]
pub struct Sheet {
    pub shapes: Vec<Shape>,
}

impl Sheet {
    pub fn text(&mut self, (x, y): (i32, i32), size: i32, anchor: Anchor, colour: Colour, text: impl ToString) {
        self.shapes.push(Shape::Text { x, y, size, anchor, colour, text: text.to_string() });
    }

    pub fn block(&mut self, x: i32, y: i32, width: i32, height: i32, colour: Colour) {
        self.shapes.push(Shape::Block(Area::new(x, y, width, height), colour));
    }

    /// A line just outside the area.
    pub fn outline(&mut self, area: Area) {
        for y in [area.y - 2, area.bottom()] {
            self.block(area.x - 2, y, area.width + 4, 2, MUTED);
        }
        for x in [area.x - 2, area.right()] {
            self.block(x, area.y, 2, area.height, MUTED);
        }
    }

    /// Ticks below the area. `offset` gives the distance from the left edge of a value so much above the first.
    pub fn ticks_below(&mut self, area: Area, (first, last): (u64, u64), offset: impl Fn(u64) -> i32) {
        for value in ticks((first, last), (area.width / (text_width(&last.to_string(), SMALL) + 28)).min(13)) {
            let x = area.x + offset(value - first);
            self.block(x - 1, area.bottom(), 2, 10, MUTED);
            self.text((x, area.bottom() + 28), SMALL, Anchor::Middle, INK, value);
        }
    }

    /// One tick left of the area, `offset` above its lower edge.
    pub fn tick_beside(&mut self, area: Area, offset: i32, label: impl ToString) {
        self.block(area.x - 10, area.bottom() - offset - 1, 10, 2, MUTED);
        self.text((area.x - 16, area.bottom() - offset), SMALL, Anchor::End, INK, label);
    }

    /// Swatches with their meanings, in a row.
    pub fn key(&mut self, mut x: i32, y: i32, entries: &[(Colour, String)]) {
        for (colour, meaning) in entries {
            self.outline(Area::new(x + 2, y - 10, 20, 20));
            self.block(x + 2, y - 10, 20, 20, *colour);
            self.text((x + 34, y), SMALL, Anchor::Start, INK, meaning);
            x += text_width(meaning, SMALL) + 70;
        }
    }

    /// The scale of blues, from `low` at the bottom to `high`.
    pub fn colour_bar(&mut self, area: Area, low: u64, high: u64, name: &str) {
        let steps = (high - low + 1).min(area.height as u64 / 4) as i32;
        let area = Area { height: area.height / steps * steps, ..area };
        let cells = (0..steps).rev().map(|step| Some(blue(f64::from(step) / f64::from((steps - 1).max(1))))).collect();
        self.shapes.push(Shape::Cells { area, columns: 1, cells });
        self.outline(area);
        for value in ticks((0, high), (area.height / 60).min(10)).filter(|&value| value >= low) {
            let up = ((value - low) as f64 + 0.5) / (high - low + 1) as f64 * f64::from(area.height);
            let y = area.bottom() - up as i32;
            self.block(area.right(), y - 1, 10, 2, MUTED);
            self.text((area.right() + 16, y), SMALL, Anchor::Start, INK, value);
        }
        self.text((area.x - 2, area.y - 26), SMALL, Anchor::Start, INK, name);
    }

    /// The left, top, right and bottom of all that is drawn.
    pub fn extent(&self) -> [i32; 4] {
        let area = |shape: &Shape| match *shape {
            Shape::Block(area, _) | Shape::Cells { area, .. } => area,
            Shape::Dot { x, y, radius, .. } => Area::new(x - radius, y - radius, 2 * radius, 2 * radius),
            Shape::Text { x, y, size, anchor, ref text, .. } => {
                let width = text_width(text, size);
                Area::new(x - width * anchor as i32 / 2, y - size / 2, width, size)
            }
        };
        let edges = self.shapes.iter().map(area).map(|area| [area.x, area.y, area.right(), area.bottom()]);
        edges.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]).unwrap_or_default()
    }

    /// Puts the title above and the notes below, both starting at x = 0.
    pub fn finish(mut self, title: &str, notes: &[String]) -> Figure {
        let [_, top, _, bottom] = self.extent();
        let mut shown: String = title.chars().take(70).collect();
        shown.extend((shown.len() < title.len()).then_some('…'));
        self.text((0, top - 36), TITLE, Anchor::Start, INK, shown);
        for (note, line) in notes.iter().zip(1..) {
            self.text((0, bottom + 32 * line), SMALL, Anchor::Start, MUTED, note);
        }
        self.crop(title.to_owned())
    }

    fn crop(mut self, description: String) -> Figure {
        let [left, top, right, bottom] = self.extent();
        let (dx, dy) = (MARGIN - left, MARGIN - top);
        for shape in &mut self.shapes {
            let (Shape::Block(Area { x, y, .. }, _)
            | Shape::Cells { area: Area { x, y, .. }, .. }
            | Shape::Dot { x, y, .. }
            | Shape::Text { x, y, .. }) = shape;
            (*x, *y) = (*x + dx, *y + dy);
        }
        let even = |length: i32| (length + MARGIN + 1) & !1;
        Figure { width: even(right + dx), height: even(bottom + dy), description, shapes: self.shapes }
    }
}

impl Figure {
    /// The same without its title, for use above a caption.
    #[must_use]
    pub fn untitled(mut self) -> Figure {
        self.shapes.retain(|shape| !matches!(shape, Shape::Text { size: TITLE, .. }));
        Sheet { shapes: self.shapes }.crop(self.description)
    }
}
