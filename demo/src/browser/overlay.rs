//! The cards that lie over the picture: title, statistics, keys and any error.

use tercet::Result;
use tercet::prelude::*;

use super::lettering::{Face, Page, Pen, Style};
use crate::samples::palette::{AMBER, CREAM, INK, faded, hex};

/// A key and what it does.
pub type Hint = (&'static str, &'static str);

/// All that the overlay says.
pub struct Readout<'a> {
    pub title: &'a str,
    pub caption: &'a str,
    /// Each row's key, if it has one, its name and its value.
    pub table: &'a [(&'static str, &'static str, String)],
    pub hints: &'a [Hint],
}

/// Lays cards out in a window.
pub struct Overlay<'a> {
    pub pen: &'a mut Pen,
    /// In pixels.
    pub size: Vec2,
    /// The pixels to a unit.
    pub scale: f32,
}

/// In units: around the cards, and inside them.
const MARGIN: f32 = 12.0;
const TABLE_WIDTH: f32 = 216.0;
const CARD: Color = faded(INK, 0.92);
const DIM: Color = hex(0xb9bde0);

impl Overlay<'_> {
    pub fn write(mut self, readout: Option<Readout>, error: Option<&str>) -> Result<Page> {
        // In a small window, everything shrinks in steps, each of which has its own glyphs.
        let fits = (self.size / Vec2::new(640.0, 400.0)).min_element();
        self.scale = self.scale.min((fits * 8.0).floor() / 8.0).max(0.5);
        let mut bottom = self.size.y - self.units(MARGIN);
        if let Some(readout) = readout {
            self.heading(readout.title, readout.caption)?;
            self.table(readout.table)?;
            bottom = self.hints(readout.hints, bottom)? - self.units(MARGIN);
        }
        error.map(|error| self.error(error, bottom)).transpose()?;
        Ok(self.pen.turn_page())
    }

    fn units(&self, units: f32) -> f32 {
        (units * self.scale).round()
    }

    fn style(&self, face: Face, size: f32, color: Color) -> Style {
        Style { face, size: self.units(size), color }
    }

    fn heading(&mut self, title: &str, caption: &str) -> Result<()> {
        let room = (self.size.x - self.units(TABLE_WIDTH + 5.0 * MARGIN)).min(self.units(400.0));
        let parts =
            [(self.style(Face::Sans, 22.0, CREAM), title), (self.style(Face::Sans, 15.0, DIM), caption)];
        let wrapped =
            |(style, text)| self.pen.wrap(style, text, room).into_iter().map(move |line| (style, line));
        let lines: Vec<_> = parts.into_iter().flat_map(wrapped).collect();
        self.card(Vec2::splat(self.units(MARGIN)), &lines, CARD)
    }

    fn error(&mut self, message: &str, bottom: f32) -> Result<()> {
        let (style, margin) = (self.style(Face::Mono, 14.0, CREAM), self.units(MARGIN));
        let lines = self.pen.wrap(style, message, self.size.x - 4.0 * margin);
        let most = (self.size.y / 2.0 / style.line_height()) as usize;
        let lines: Vec<_> = lines.into_iter().take(most).map(|line| (style, line)).collect();
        let top = bottom - self.card_size(&lines).y;
        self.card(Vec2::new(margin, top), &lines, faded(hex(0x8c1d3c), 0.95))
    }

    fn card_size(&self, lines: &[(Style, &str)]) -> Vec2 {
        let width = lines.iter().map(|&(style, line)| self.pen.width(style, line)).fold(0.0, f32::max);
        let height = lines.iter().map(|(style, _)| style.line_height()).sum();
        Vec2::new(width, height) + 2.0 * self.padding()
    }

    fn padding(&self) -> Vec2 {
        Vec2::new(self.units(MARGIN), self.units(9.0))
    }

    fn card(&mut self, at: Vec2, lines: &[(Style, &str)], color: Color) -> Result<()> {
        self.pen.fill(at, self.card_size(lines), self.units(9.0), color)?;
        let mut at = at + self.padding();
        for &(style, line) in lines {
            self.pen.write(style, line, at)?;
            at.y += style.line_height();
        }
        Ok(())
    }

    fn table(&mut self, rows: &[(&str, &str, String)]) -> Result<()> {
        let (name_style, row_height) = (self.style(Face::Sans, 15.0, DIM), self.units(20.0));
        let size =
            Vec2::new(self.units(TABLE_WIDTH), row_height * rows.len() as f32 + 2.0 * self.padding().y);
        let corner = Vec2::new(self.size.x - size.x - self.units(MARGIN), self.units(MARGIN));
        self.pen.fill(corner, size, self.units(9.0), CARD)?;
        for (row, (key, name, value)) in rows.iter().enumerate() {
            let at = corner + self.padding() + Vec2::Y * row_height * row as f32;
            let indent = if key.is_empty() { 0.0 } else { self.key_cap(key, at)? };
            self.pen.write(name_style, name, at + Vec2::X * indent)?;
            let style = self.style(Face::Mono, 14.0, if key.is_empty() { CREAM } else { AMBER });
            let x = corner.x + size.x - self.padding().x - self.pen.width(style, value);
            self.pen.write(style, value, Vec2::new(x, at.y + self.units(1.0)))?;
        }
        Ok(())
    }

    /// Returns the top of their card.
    fn hints(&mut self, hints: &[Hint], bottom: f32) -> Result<f32> {
        let (style, gap) = (self.style(Face::Sans, 15.0, DIM), self.units(16.0));
        let widths: Vec<_> = hints
            .iter()
            .map(|(key, action)| self.key_advance(key) + self.pen.width(style, action) + gap)
            .collect();
        let size = Vec2::new(widths.iter().sum::<f32>() - gap, self.units(20.0)) + 2.0 * self.padding();
        let corner = Vec2::new(self.units(MARGIN), bottom - size.y);
        self.pen.fill(corner, size, self.units(9.0), CARD)?;
        let mut at = corner + self.padding();
        for ((key, action), width) in hints.iter().zip(widths) {
            let indent = self.key_cap(key, at)?;
            self.pen.write(style, action, at + Vec2::X * indent)?;
            at.x += width;
        }
        Ok(corner.y)
    }

    fn key_style(&self) -> Style {
        self.style(Face::Mono, 12.0, CREAM)
    }

    /// From the left of a key's cap to the text after it.
    fn key_advance(&self, key: &str) -> f32 {
        self.pen.width(self.key_style(), key) + self.units(16.0)
    }

    fn key_cap(&mut self, key: &str, at: Vec2) -> Result<f32> {
        let (advance, at) = (self.key_advance(key), at + Vec2::Y * self.units(2.0));
        self.pen.fill(
            at,
            Vec2::new(advance - self.units(6.0), self.units(16.0)),
            self.units(4.0),
            hex(0x454b88),
        )?;
        self.pen.write(self.key_style(), key, at + Vec2::X * self.units(5.0))?;
        Ok(advance)
    }
}
