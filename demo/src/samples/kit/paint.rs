//! Paints textures from distance functions, which gives every edge its antialiasing.

use tercet::Alpha;
use tercet::glam::Vec4;

use super::*;

/// One texel of a picture that is being painted, from back to front.
pub struct Texel {
    /// From the picture's centre, with y from -1 at the bottom to 1 at the top.
    pub at: Vec2,
    size: f32,
    premultiplied: Vec4,
}

impl Texel {
    /// Covers the places where `distance` is below 0.
    pub fn fill(&mut self, distance: f32, color: Color) {
        self.blur(distance, 0.75 * self.size, color);
    }

    /// The same, fading over `radius` to either side of the edge.
    pub fn blur(&mut self, distance: f32, radius: f32, color: Color) {
        let source = Vec4::from(color.premultiplied()) * ease(radius, -radius, distance);
        self.premultiplied = source + self.premultiplied * (1.0 - source.w);
    }

    /// Adds light that hides nothing, and dies away at a `reach` of 1.
    pub fn glow(&mut self, reach: f32, color: Color) {
        let strength = ease(1.0, 0.0, reach) / (1.0 + 12.0 * reach * reach);
        self.premultiplied += Vec4::from(color.premultiplied()).with_w(0.0) * strength;
    }
}

pub fn paint(width: u32, height: u32, painter: impl Fn(&mut Texel)) -> Result<Texture> {
    let size = 2.0 / height as f32;
    let texel = |x: u32, y: u32| {
        let at = Vec2::new(x as f32 + 0.5 - width as f32 / 2.0, height as f32 / 2.0 - y as f32 - 0.5) * size;
        let mut texel = Texel { at, size, premultiplied: Vec4::ZERO };
        painter(&mut texel);
        Color::from(texel.premultiplied.to_array()).to_bytes()
    };
    Ok(Texture::new(Image::from_fn(width, height, Alpha::Premultiplied, texel)?))
}

/// A square sprite one unit across that stays smooth at any size.
pub fn stamp(side: u32, painter: impl Fn(&mut Texel)) -> Result<Sprite> {
    Ok(Sprite::new(paint(side, side, painter)?).sized(1.0, 1.0).mipmaps(true))
}

/// A white light to tint.
pub fn halo() -> Result<Sprite> {
    Ok(Sprite::new(paint(128, 128, |texel| texel.glow(texel.at.length(), Color::WHITE))?).sized(1.0, 1.0))
}

/// The distance to a box around the origin.
pub fn rounded_box(point: Vec2, half_size: Vec2, radius: f32) -> f32 {
    let outside = point.abs() - half_size + radius;
    outside.max(Vec2::ZERO).length() + outside.max_element().min(0.0) - radius
}

/// The distance to an upright leaf around the origin, pointed at both ends.
pub fn leaf(point: Vec2, half_width: f32, half_length: f32) -> f32 {
    let radius = (half_width * half_width + half_length * half_length) / (2.0 * half_width);
    Vec2::new(point.x.abs() + radius - half_width, point.y).length() - radius
}
