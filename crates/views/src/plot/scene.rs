//! A drawing, and its PNG and SVG. Lengths are PNG pixels; the SVG is shown at half that size.

use std::collections::BTreeMap;
use std::fmt::Write;

use ab_glyph::{Font, FontRef, PxScale, ScaleFont, point};
use base64::Engine;

use crate::markup::escape;

pub type Colour = [u8; 3];

/// Which part of a text stands at its `x`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Area {
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Area {
        Area { x, y, width, height }
    }

    pub fn right(&self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(&self) -> i32 {
        self.y + self.height
    }
}

#[derive(Clone, Debug)]
pub enum Shape {
    Block(Area, Colour),
    Dot {
        x: i32,
        y: i32,
        radius: i32,
        colour: Colour,
    },
    /// `y` is the middle of a digit's height.
    Text {
        x: i32,
        y: i32,
        size: i32,
        anchor: Anchor,
        colour: Colour,
        text: String,
    },
    /// Rows from the top, which divide the area evenly. `None` is left clear.
    Cells {
        area: Area,
        columns: usize,
        cells: Vec<Option<Colour>>,
    },
}

/// A finished plot.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(super) width: i32,
    pub(super) height: i32,
    /// What it shows, for those who cannot see it.
    pub(super) description: String,
    pub(super) shapes: Vec<Shape>,
}

/// The SVG draws up to this many runs of equal cells as rectangles, and embeds more as an image.
const MOST_RECTANGLES: usize = 2500;

pub fn font() -> FontRef<'static> {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is valid")
}

/// `size` is the em, as in CSS.
fn scale(font: &FontRef, size: i32) -> PxScale {
    PxScale::from(size as f32 * font.height_unscaled() / font.units_per_em().unwrap_or(2048.0))
}

/// In the font's units.
struct Widths {
    em: u16,
    missing: u16,
    /// Sorted.
    of: &'static [(char, u16)],
}

static WIDTHS: Widths = include!(concat!(env!("OUT_DIR"), "/widths.rs"));

pub fn text_width(text: &str, size: i32) -> i32 {
    let width =
        |own: char| WIDTHS.of.binary_search_by_key(&own, |entry| entry.0).map_or(WIDTHS.missing, |at| WIDTHS.of[at].1);
    (text.chars().map(|own| f64::from(width(own))).sum::<f64>() * f64::from(size) / f64::from(WIDTHS.em)).ceil() as i32
}

pub fn baseline(y: i32, size: i32) -> i32 {
    y + size * 36 / 100
}

/// The cells as blocks, with equal neighbours in a row joined.
fn blocks(area: Area, columns: usize, cells: &[Option<Colour>]) -> impl Iterator<Item = (Area, Colour)> {
    let (width, height) = (area.width / columns as i32, area.height / (cells.len() / columns) as i32);
    cells.chunks(columns).zip(0..).flat_map(move |(row, y): (_, i32)| {
        let runs = row.chunk_by(|a, b| a == b).scan(area.x, move |x, run| {
            let block = Area::new(*x, area.y + y * height, width * run.len() as i32, height);
            *x = block.right();
            Some(run[0].map(|colour| (block, colour)))
        });
        runs.flatten()
    })
}

/// The cells as blocks by colour, to be painted in this order; `None` if there are more than `most`. The commonest colour
/// lies under the others, which saves blocks and hides seams.
pub fn layers(area: Area, columns: usize, cells: &[Option<Colour>], most: usize) -> Option<Vec<(Colour, Vec<Area>)>> {
    let mut by_colour = BTreeMap::<Colour, Vec<Area>>::new();
    blocks(area, columns, cells)
        .take(2 * most + 1)
        .for_each(|(block, colour)| by_colour.entry(colour).or_default().push(block));
    let mut layers = Vec::from_iter(by_colour);
    let count = |layers: &[(Colour, Vec<Area>)]| layers.iter().map(|own| own.1.len()).sum::<usize>();
    (count(&layers) <= 2 * most).then_some(())?;
    layers.sort_by_key(|(_, blocks)| std::cmp::Reverse(blocks.len()));
    if let Some((_, lowest)) = layers.first_mut().filter(|_| !cells.contains(&None)) {
        *lowest = vec![area];
    }
    (count(&layers) <= most).then_some(layers)
}

fn encode(width: usize, kind: png::ColorType, bytes: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, (bytes.len() / width / kind.samples()) as u32);
    encoder.set_color(kind);
    // 192 dots an inch, which gives the size of the SVG.
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: 7559, yppu: 7559, unit: png::Unit::Meter }));
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(bytes));
    written.expect("whole rows of pixels can be written to memory");
    file
}

struct Canvas {
    width: i32,
    pixels: Vec<Colour>,
}

impl Canvas {
    fn blend(&mut self, x: i32, y: i32, colour: Colour, cover: f32) {
        if (0..self.width).contains(&x)
            && y >= 0
            && let Some(pixel) = self.pixels.get_mut((y * self.width + x) as usize)
        {
            *pixel = if cover >= 1.0 { colour } else { mix(*pixel, colour, f64::from(cover.max(0.0))) };
        }
    }

    fn paint(&mut self, area: Area, colour: Colour, cover: impl Fn(i32, i32) -> f32) {
        for y in area.y..area.bottom() {
            (area.x..area.right()).for_each(|x| self.blend(x, y, colour, cover(x, y)));
        }
    }

    fn draw(&mut self, shape: &Shape, font: &FontRef) {
        match *shape {
            Shape::Block(area, colour) => self.paint(area, colour, |_, _| 1.0),
            Shape::Dot { x, y, radius, colour } => {
                let cover = |u: i32, v: i32| radius as f32 + 0.5 - ((u - x) as f32 + 0.5).hypot((v - y) as f32 + 0.5);
                self.paint(Area::new(x - radius, y - radius, 2 * radius, 2 * radius), colour, cover);
            }
            Shape::Cells { area, columns, ref cells } => {
                blocks(area, columns, cells).for_each(|(area, colour)| self.paint(area, colour, |_, _| 1.0))
            }
            Shape::Text { x, y, size, anchor, colour, ref text } => {
                let scaled = font.as_scaled(scale(font, size));
                let mut pen = point((x - text_width(text, size) * anchor as i32 / 2) as f32, baseline(y, size) as f32);
                for id in text.chars().map(|c| font.glyph_id(c)) {
                    if let Some(glyph) = font.outline_glyph(id.with_scale_and_position(scaled.scale, pen)) {
                        let corner = glyph.px_bounds().min;
                        glyph.draw(|u, v, cover| {
                            self.blend(corner.x as i32 + u as i32, corner.y as i32 + v as i32, colour, cover)
                        });
                    }
                    pen.x += scaled.h_advance(id);
                }
            }
        }
    }
}

/// The colour that is `part` of the way from `a` to `b`.
pub fn mix(a: Colour, b: Colour, part: f64) -> Colour {
    std::array::from_fn(|i| (f64::from(a[i]) + (f64::from(b[i]) - f64::from(a[i])) * part).round() as u8)
}

pub fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn rectangle((Area { x, y, width, height }, colour): (Area, Colour)) -> String {
    format!("<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"{}\"/>", hex(colour))
}

fn element(shape: &Shape) -> String {
    match *shape {
        Shape::Block(area, colour) => rectangle((area, colour)),
        Shape::Dot { x, y, radius, colour } => {
            format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{}\"/>", hex(colour))
        }
        Shape::Text { x, y, size, anchor, colour, ref text } => format!(
            "<text x=\"{x}\" y=\"{}\" font-size=\"{size}\" text-anchor=\"{}\" fill=\"{}\">{}</text>",
            baseline(y, size),
            ["start", "middle", "end"][anchor as usize],
            hex(colour),
            escape(text)
        ),
        Shape::Cells { area, columns, ref cells } => {
            // Small multiples share the allowance by their width.
            let most = MOST_RECTANGLES * area.width as usize / 1000 * area.width as usize / 1000;
            if blocks(area, columns, cells).nth(most).is_none() {
                // Without crisp edges, seams show between the cells.
                let cells: String = blocks(area, columns, cells).map(rectangle).collect();
                return format!("<g shape-rendering=\"crispEdges\">{cells}</g>");
            }
            let bytes: Vec<u8> =
                cells.iter().flat_map(|cell| cell.map_or([0; 4], |[r, g, b]| [r, g, b, 255])).collect();
            let image = base64::prelude::BASE64_STANDARD.encode(encode(columns, png::ColorType::Rgba, &bytes));
            let Area { x, y, width, height } = area;
            format!(
                "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"none\" \
                 image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\" \
                 href=\"data:image/png;base64,{image}\"/>"
            )
        }
    }
}

impl Figure {
    /// The bytes of a PNG file.
    pub fn png(&self) -> Vec<u8> {
        let mut canvas = Canvas { width: self.width, pixels: vec![[255; 3]; (self.width * self.height) as usize] };
        let font = font();
        self.shapes.iter().for_each(|shape| canvas.draw(shape, &font));
        encode(self.width as usize, png::ColorType::Rgb, canvas.pixels.as_flattened())
    }

    /// An `<svg>` element, which is a whole SVG file too.
    pub fn svg(&self) -> String {
        let (width, height) = (self.width, self.height);
        let mut out = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{}\" height=\"{}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans, Verdana, sans-serif\">\n\
             <title>{}</title>\n{}\n",
            width / 2,
            height / 2,
            escape(&self.description),
            rectangle((Area::new(0, 0, width, height), [255; 3]))
        );
        for shape in &self.shapes {
            let _infallible = writeln!(out, "{}", element(shape));
        }
        out + "</svg>\n"
    }
}
