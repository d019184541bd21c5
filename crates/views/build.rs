//! Lists the widths of the font's characters, so that a program that only lays figures out need not carry the font.

use std::error::Error;
use std::path::Path;

use ab_glyph::{Font, FontRef};

fn main() -> Result<(), Box<dyn Error>> {
    let font = FontRef::try_from_slice(dejavu::sans::regular())?;
    let width = |glyph| font.h_advance_unscaled(glyph) as u16;
    let mut widths: Vec<(char, u16)> = font.codepoint_ids().map(|(glyph, own)| (own, width(glyph))).collect();
    widths.sort_unstable();
    let (em, missing) = (font.units_per_em().ok_or("the font has no em")? as u16, width(ab_glyph::GlyphId(0)));
    println!("cargo::rerun-if-changed=build.rs");
    let text = format!("Widths {{ em: {em}, missing: {missing}, of: &{widths:?} }}");
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("widths.rs"), text)?)
}
