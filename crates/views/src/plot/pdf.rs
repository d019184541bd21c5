//! A drawing as one page of PDF, with the letters that it uses embedded.

use std::collections::BTreeMap;

use ab_glyph::Font;
use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::types::{CidFontType, FontFlags, LineCapStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};
use subsetter::GlyphRemapper;

use super::scene::{Area, Colour, Figure, Shape, baseline, font, layers, text_width};

/// The points in a pixel, at the size of the SVG.
const POINT: f32 = 72.0 / 192.0;
/// More blocks of cells than this are embedded as an image.
const MOST_RECTANGLES: usize = 20_000;
/// ISO 32000 asks that a subset's name start with six capitals.
const FONT: Name = Name(b"GRUNDY+DejaVuSans");
const GLYPHS: SystemInfo = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

struct Page {
    pdf: Pdf,
    next: Ref,
    content: Content,
    images: Vec<(String, Ref)>,
    subset: GlyphRemapper,
    /// By their glyphs in the subset.
    letters: BTreeMap<u16, char>,
}

fn channels(colour: Colour) -> [f32; 3] {
    colour.map(|own| f32::from(own) / 255.0)
}

impl Page {
    fn paint(&mut self, colour: Colour) -> &mut Content {
        let [red, green, blue] = channels(colour);
        self.content.set_fill_rgb(red, green, blue).set_stroke_rgb(red, green, blue)
    }

    fn outline(&mut self, colour: Colour, areas: &[Area]) -> &mut Content {
        let rectangle = |own: &Area| [own.x, own.y, own.width, own.height].map(|length| length as f32);
        areas
            .iter()
            .map(rectangle)
            .fold(self.paint(colour), |content, [x, y, width, height]| content.rect(x, y, width, height))
    }

    fn image(&mut self, area: Area, columns: usize, cells: &[Option<Colour>]) {
        let (id, name) = (self.next.bump(), format!("I{}", self.images.len()));
        let bytes = compress_to_vec_zlib(&Vec::from_iter(cells.iter().flat_map(|cell| cell.unwrap_or([255; 3]))), 6);
        let mut image = self.pdf.image_xobject(id, &bytes);
        image
            .width(columns as i32)
            .height((cells.len() / columns) as i32)
            .bits_per_component(8)
            .filter(Filter::FlateDecode);
        image.color_space().device_rgb();
        let place = [area.width, 0, 0, -area.height, area.x, area.bottom()].map(|own| own as f32);
        self.content.save_state().transform(place).x_object(Name(name.as_bytes())).restore_state();
        self.images.push((name, id));
    }

    fn draw(&mut self, shape: &Shape) {
        match *shape {
            Shape::Block(area, colour) => _ = self.outline(colour, &[area]).fill_nonzero(),
            // A line of no length with round ends is a disc.
            Shape::Dot { x, y, radius, colour } => {
                let (x, y) = (x as f32, y as f32);
                self.paint(colour).set_line_width(2.0 * radius as f32).move_to(x, y).line_to(x, y).stroke();
            }
            Shape::Cells { area, columns, ref cells } => match layers(area, columns, cells, MOST_RECTANGLES) {
                // A hairline round each block keeps viewers from showing seams.
                Some(layers) => {
                    self.content.set_line_width(0.5);
                    layers
                        .iter()
                        .for_each(|(colour, areas)| _ = self.outline(*colour, areas).fill_nonzero_and_stroke());
                }
                None => self.image(area, columns, cells),
            },
            Shape::Text { x, y, size, anchor, colour, ref text } => {
                let (font, mut glyphs) = (font(), Vec::new());
                for letter in text.chars() {
                    let glyph = self.subset.remap(font.glyph_id(letter).0);
                    self.letters.insert(glyph, letter);
                    glyphs.extend(glyph.to_be_bytes());
                }
                let place = [1, 0, 0, -1, x - text_width(text, size) * anchor as i32 / 2, baseline(y, size)]
                    .map(|own| own as f32);
                self.paint(colour);
                self.content
                    .begin_text()
                    .set_font(Name(b"F"), size as f32)
                    .set_text_matrix(place)
                    .show(Str(&glyphs))
                    .end_text();
            }
        }
    }

    fn embed_font(&mut self) -> Ref {
        let [whole, glyphs, descriptor, file, unicode] = std::array::from_fn(|_| self.next.bump());
        let (font, mut meanings) = (font(), UnicodeCmap::new(Name(b"Custom"), GLYPHS));
        let thousandths = |length: f32| 1000.0 * length / font.units_per_em().unwrap_or(2048.0);
        self.pdf
            .type0_font(whole)
            .base_font(FONT)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(unicode);
        let mut own = self.pdf.cid_font(glyphs);
        own.subtype(CidFontType::Type2)
            .base_font(FONT)
            .system_info(GLYPHS)
            .font_descriptor(descriptor)
            .cid_to_gid_map_predefined(Name(b"Identity"));
        let mut widths = own.widths();
        for (&glyph, &letter) in &self.letters {
            widths.consecutive(glyph, [thousandths(font.h_advance_unscaled(font.glyph_id(letter)))]);
            meanings.pair(glyph, letter);
        }
        widths.finish();
        own.finish();
        let (ascent, descent) = (thousandths(font.ascent_unscaled()), thousandths(font.descent_unscaled()));
        let mut own = self.pdf.font_descriptor(descriptor);
        own.name(FONT).flags(FontFlags::SYMBOLIC).bbox(Rect::new(-1000.0, descent, 2000.0, ascent)).italic_angle(0.0);
        own.ascent(ascent).descent(descent).cap_height(ascent).stem_v(80.0).font_file2(file);
        own.finish();
        let bytes = subsetter::subset(dejavu::sans::regular(), 0, &self.subset).expect("the embedded font is valid");
        self.pdf
            .stream(file, &compress_to_vec_zlib(&bytes, 6))
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), bytes.len() as i32);
        self.pdf.cmap(unicode, &meanings.finish());
        whole
    }
}

impl Figure {
    /// The bytes of a PDF file of one page, which is as large as the picture.
    pub fn pdf(&self) -> Vec<u8> {
        let (mut next, (width, height)) = (Ref::new(1), (self.width as f32 * POINT, self.height as f32 * POINT));
        let [catalog, pages, only, stream, info] = std::array::from_fn(|_| next.bump());
        let (images, subset, letters) = Default::default();
        let mut page = Page { pdf: Pdf::new(), next, content: Content::new(), images, subset, letters };
        page.content.transform([POINT, 0.0, 0.0, -POINT, 0.0, height]).set_line_cap(LineCapStyle::RoundCap);
        self.shapes.iter().for_each(|shape| page.draw(shape));
        let (font, Page { mut pdf, content, images, .. }) = (page.embed_font(), page);
        pdf.catalog(catalog).pages(pages);
        pdf.document_info(info).title(TextStr(&self.description));
        pdf.pages(pages).kids([only]).count(1);
        let mut own = pdf.page(only);
        let mut resources =
            own.parent(pages).media_box(Rect::new(0.0, 0.0, width, height)).contents(stream).resources();
        resources.fonts().pair(Name(b"F"), font);
        resources.x_objects().pairs(images.iter().map(|(name, id)| (Name(name.as_bytes()), *id)));
        resources.finish();
        own.finish();
        pdf.stream(stream, &compress_to_vec_zlib(&content.finish(), 6)).filter(Filter::FlateDecode);
        pdf.finish()
    }
}
