//! Text and rounded boxes, as quads. Lengths are pixels from the top left, so that glyphs stay crisp.

use std::collections::hash_map::{Entry, HashMap};

use ab_glyph::{Font, FontRef, GlyphId, ScaleFont, point};
use tercet::prelude::*;
use tercet::{Aabb, Alpha, Commands, EngineError, Quad, Rect, Renderable, Result};

/// A glyph is drawn for this many places within a pixel, which keeps the spacing even.
const PHASES: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Face {
    Sans,
    Mono,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub face: Face,
    /// The height of a line's letters, from descender to ascender.
    pub size: f32,
    pub color: Color,
}

impl Style {
    pub fn line_height(self) -> f32 {
        (self.size * 1.3).round()
    }
}

/// What was written, with its top left at the node and y up.
#[derive(Default)]
pub struct Page(Vec<(Sprite, Quad)>);

impl Renderable for Page {
    fn bounds(&self) -> Option<Aabb> {
        None
    }

    fn submit(&self, commands: &mut Commands) -> Result<(), EngineError> {
        self.0.iter().try_for_each(|(paint, quad)| commands.quads(paint, [*quad]))
    }
}

/// A picture, and its place from the pen's on the baseline.
type Glyph = (Sprite, ab_glyph::Rect);

/// Writes pages. Each glyph is a texture of its own: the engine packs them, and draws them all at once.
pub struct Pen {
    fonts: [FontRef<'static>; 2],
    /// By face, size, glyph and phase. A blank one is `None`.
    glyphs: HashMap<(Face, u32, GlyphId, u32), Option<Glyph>>,
    /// By radius.
    discs: HashMap<u32, Sprite>,
    page: Page,
}

impl Pen {
    pub fn new() -> Self {
        let font = |bytes| FontRef::try_from_slice(bytes).expect("the built-in fonts are valid");
        let fonts = [epaint_default_fonts::UBUNTU_LIGHT, epaint_default_fonts::HACK_REGULAR].map(font);
        Self { fonts, glyphs: HashMap::new(), discs: HashMap::new(), page: Page::default() }
    }

    /// Takes what has been written.
    pub fn turn_page(&mut self) -> Page {
        std::mem::take(&mut self.page)
    }

    pub fn width(&self, style: Style, text: &str) -> f32 {
        let font = self.fonts[style.face as usize].as_scaled(style.size);
        text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
    }

    /// Breaks text into lines no wider than `room`, between words where it can.
    pub fn wrap<'a>(&self, style: Style, text: &'a str, room: f32) -> Vec<&'a str> {
        let mut lines = Vec::new();
        for mut rest in text.lines() {
            while let Some(full) = self.overflow(style, rest, room) {
                let end = rest[..full].rfind(' ').map_or(full, |space| space + 1);
                lines.push(rest[..end].trim_end());
                rest = &rest[end..];
            }
            lines.push(rest);
        }
        lines
    }

    /// Writes one line, whose top left is `at`.
    pub fn write(&mut self, style: Style, text: &str, at: Vec2) -> Result<()> {
        let font = self.fonts[style.face as usize].as_scaled(style.size);
        let baseline = (at.y + (style.line_height() - style.size) / 2.0 + font.ascent()).round();
        let mut x = at.x.round();
        for id in text.chars().map(|letter| font.glyph_id(letter)) {
            let phase = (x.rem_euclid(1.0) * PHASES as f32) as u32;
            let key = (style.face, style.size.to_bits(), id, phase);
            if let Entry::Vacant(entry) = self.glyphs.entry(key) {
                let glyph = id.with_scale_and_position(style.size, point(phase as f32 / PHASES as f32, 0.0));
                entry.insert(font.outline_glyph(glyph).map(rasterize).transpose()?);
            }
            if let Some((sprite, area)) = &self.glyphs[&key] {
                let quad =
                    Quad::new(x.floor() + area.min.x, -baseline - area.max.y, area.width(), area.height());
                self.page.0.push((sprite.clone(), quad.color(style.color)));
            }
            x += font.h_advance(id);
        }
        Ok(())
    }

    /// Fills a rounded box, from the nine slices of a disc.
    pub fn fill(&mut self, at: Vec2, size: Vec2, radius: f32, color: Color) -> Result<()> {
        let (at, size) = (at.round(), size.round());
        let corner = radius.min(size.min_element() / 2.0).max(0.0) as u32;
        let radius = corner as f32;
        if let Entry::Vacant(entry) = self.discs.entry(corner) {
            let beyond = |texel: u32| (texel.abs_diff(corner) as f32 - 0.5).max(0.0);
            let coverage = |x, y| {
                if x == corner || y == corner { 1.0 } else { radius + 0.5 - beyond(x).hypot(beyond(y)) }
            };
            entry.insert(mask(2 * corner + 1, 2 * corner + 1, coverage)?);
        }
        // Along one axis: each slice's first texel and their number, then its first pixel and their number.
        let slices = |start: f32, length: f32| {
            let middle = (corner, 1, start + radius, length - 2.0 * radius);
            [(0, corner, start, radius), middle, (corner + 1, corner, start + length - radius, radius)]
        };
        for (column, columns, x, width) in slices(at.x, size.x) {
            for (row, rows, y, height) in slices(at.y, size.y) {
                let quad =
                    Quad::new(x, -y - height, width, height).part(Rect::new(column, row, columns, rows));
                self.page.0.push((self.discs[&corner].clone(), quad.color(color)));
            }
        }
        Ok(())
    }

    /// Where the first letter that does not fit starts. The first of all always fits.
    fn overflow(&self, style: Style, line: &str, room: f32) -> Option<usize> {
        let mut width = 0.0;
        line.char_indices().find_map(|(start, letter)| {
            width += self.width(style, letter.encode_utf8(&mut [0; 4]));
            (width > room && start > 0).then_some(start)
        })
    }
}

fn rasterize(glyph: ab_glyph::OutlinedGlyph) -> Result<Glyph> {
    let area = glyph.px_bounds();
    let (width, height) = ((area.width() as u32).max(1), (area.height() as u32).max(1));
    let mut coverage = vec![0.0; (width * height) as usize];
    // Blending works on sRGB values, which would leave light strokes on a dark ground too thin.
    glyph.draw(|x, y, covered| coverage[(y * width + x) as usize] = covered.max(0.0).powf(0.65));
    Ok((mask(width, height, |x, y| coverage[(y * width + x) as usize])?, area))
}

fn mask(width: u32, height: u32, coverage: impl Fn(u32, u32) -> f32) -> Result<Sprite> {
    let texel = |x, y| [(coverage(x, y) * 255.0 + 0.5) as u8; 4];
    Ok(Sprite::new(Texture::new(Image::from_fn(width, height, Alpha::Premultiplied, texel)?))
        .filter(Filter::Nearest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_or_else_inside_them() {
        let (pen, style) = (Pen::new(), Style { face: Face::Mono, size: 14.0, color: Color::WHITE });
        let room = pen.width(style, "12345678") + 0.5;
        assert_eq!(
            pen.wrap(style, "one two three\nfür/längere/pfade", room),
            ["one two", "three", "für/läng", "ere/pfad", "e"]
        );
        assert_eq!(pen.wrap(style, "ab", -1.0), ["a", "b"]);
    }
}
