//! A drawing as a TikZ picture, whose text is set in the document's own font.

use grundy::{Error, Result};

use super::scene::{Area, Colour, Figure, Shape, baseline, layers};
use crate::typeset::{latex_text, portable};

/// TeX's usual memory holds so many shapes with ease.
const MOST_SHAPES: usize = 20_000;
/// TikZ takes time quadratic in the length of a path.
const PATH: usize = 40;
/// The pixels in a centimetre, at the size of the SVG.
const CENTIMETRE: f64 = 192.0 / 2.54;

fn paint([red, green, blue]: Colour) -> String {
    format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
}

/// With `sealed`, a hairline round each block keeps viewers from showing seams.
fn fill(colour: Colour, areas: &[Area], sealed: bool) -> String {
    let edge = if sealed { format!(",draw={},line width=0.2pt", paint(colour)) } else { String::new() };
    let rectangle = |own: &Area| format!(" ({},{}) rectangle ({},{})", own.x, own.y, own.right(), own.bottom());
    let path = |some: &[Area]| {
        format!("\\fill[fill={}{edge}]{};\n", paint(colour), some.iter().map(rectangle).collect::<String>())
    };
    areas.chunks(PATH).map(path).collect()
}

impl Figure {
    /// A `tikzpicture`, for `\input` in a document that uses the package `tikz`. It is an error if TeX could not hold it.
    pub fn tikz(&self) -> Result<String> {
        self.tikz_within(f64::MAX, f64::MAX)
    }

    /// Scaled down, if need be, to so many centimetres.
    pub(crate) fn tikz_within(&self, width: f64, height: f64) -> Result<String> {
        let unit = (1.0 / CENTIMETRE).min(width / f64::from(self.width)).min(height / f64::from(self.height));
        let too_many = || {
            Error::input(format!("the picture has more than the {MOST_SHAPES} shapes that TeX can hold"))
                .help("write a PDF, or plot less")
        };
        let mut room = MOST_SHAPES.checked_sub(self.shapes.len()).ok_or_else(too_many)?;
        let mut out = format!(
            "\\begin{{tikzpicture}}[x={unit:.6}cm,y=-{unit:.6}cm,inner sep=0,font=\\fontsize{{10}}{{12}}\\selectfont]\n"
        );
        out += &format!("\\useasboundingbox (0,0) rectangle ({},{});\n", self.width, self.height);
        for shape in &self.shapes {
            match *shape {
                Shape::Block(area, colour) => out += &fill(colour, &[area], false),
                Shape::Dot { x, y, radius, colour } => {
                    out += &format!("\\fill[fill={}] ({x},{y}) circle[radius={radius}];\n", paint(colour))
                }
                Shape::Cells { area, columns, ref cells } => {
                    for (colour, areas) in layers(area, columns, cells, room).ok_or_else(too_many)? {
                        room -= areas.len();
                        out += &fill(colour, &areas, true);
                    }
                }
                Shape::Text { x, y, size, anchor, colour, ref text } => {
                    // TeX's letters are narrower and lower than those that the drawing made room for.
                    let (scale, side) =
                        (f64::from(size) * unit * 3.6, ["base west", "base", "base east"][anchor as usize]);
                    let (text, y) = (portable(&latex_text(text)), baseline(y, size));
                    out += &format!(
                        "\\node[anchor={side},scale={scale:.2},text={}] at ({x},{y}) {{{text}}};\n",
                        paint(colour)
                    );
                }
            }
        }
        Ok(out + "\\end{tikzpicture}\n")
    }
}
