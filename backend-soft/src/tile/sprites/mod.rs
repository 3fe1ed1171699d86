//! Integer kernels for sprites with the stock shader.
//!
//! This is the one deliberate second implementation of a material. The pixel tests hold it to `sprite.wgsl`.

mod blocks;
mod rows;

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use tercet_core::Blend;
use tercet_core::shader::layout::{LOOKS_TABLE, Look};

use super::Tile;
use super::blend::{Channels, blend};
use crate::area::{Area, Point};
use crate::binning::SpriteQuad;
use crate::pass::Pass;
use crate::texture::Sheet;

/// A sprite in one tile.
struct Sprite<'a> {
    corners: &'a [Point; 4],
    /// Around the pixels that it covers in the whole target, and in the tile.
    bounds: Area,
    area: Area,
    /// With its origin at the frame's first texel.
    sheet: Sheet<'a>,
    /// The frame's size as it is stored.
    size: [i32; 2],
    nearest: bool,
}

/// How texels reach the tile. `PLAIN` promises no tint and alpha blending, which most sprites have.
#[derive(Clone, Copy)]
struct Paint<S: Simd, const PLAIN: bool> {
    tint: Channels<S>,
    /// Kept apart from a coloured tint: their product would be too coarse in 8 bits for faint sprites, whose
    /// errors add up as they overlap.
    opacity: Option<Channels<S>>,
    blend: Blend,
}

impl<S: Simd, const PLAIN: bool> Paint<S, PLAIN> {
    #[inline(always)]
    fn apply(self, covered: mask32x16<S>, texels: u32x16<S>, destination: u32x16<S>) -> u32x16<S> {
        let blended = match PLAIN {
            true => blend(Blend::Alpha, texels, destination),
            false => {
                let mut source = self.tint.times(texels);
                if let Some(opacity) = self.opacity {
                    source = opacity.times(source);
                }
                blend(self.blend, source, destination)
            }
        };
        covered.select(blended, destination)
    }

    #[inline(always)]
    fn draw(self, simd: S, tile: &mut Tile, sprite: &Sprite) {
        match rows::Placement::of(sprite) {
            Some(placement) => rows::draw(simd, tile, sprite, placement, self),
            None => blocks::draw(simd, tile, sprite, self),
        }
    }
}

#[inline(always)]
pub(super) fn draw<S: Simd>(simd: S, pass: &Pass, tile: &mut Tile, draw: u32, quads: &[SpriteQuad]) {
    let (looks, blend) = (pass.table::<Look>(LOOKS_TABLE), pass.pipeline(draw).state.blend);
    let bindings = pass.frame.textures_of(&pass.draws[draw as usize]);
    // Neighbours often show the same frame.
    let mut last = None;
    for quad in quads {
        let (sheet, size, flags) = match last {
            Some((source, frame)) if source == quad.source => frame,
            _ => {
                let look = &looks[quad.look()];
                let [x, y, width, height] = look.area.map(|texels| texels as i32);
                let mut sheet = pass.store.textures[bindings[quad.slot()].texture].base();
                sheet.origin += y as usize * sheet.stride + x as usize;
                last.insert((quad.source, (sheet, [width, height], look.flags))).1
            }
        };
        let bounds = Area::around(&quad.corners);
        let sprite = Sprite {
            corners: &quad.corners,
            bounds,
            area: bounds.intersect(tile.area),
            sheet,
            size,
            nearest: flags & Look::NEAREST != 0,
        };
        let (first, second) = match quad.tint.to_le_bytes() {
            [.., u8::MAX] => (quad.tint, u32::MAX),
            [u8::MAX, u8::MAX, u8::MAX, alpha] => (u32::from_le_bytes([alpha; 4]), u32::MAX),
            [r, g, b, alpha] => (u32::from_le_bytes([r, g, b, u8::MAX]), u32::from_le_bytes([alpha; 4])),
        };
        let first = if flags & Look::ADDITIVE == 0 { first } else { first & 0x00ff_ffff };
        let tint = Channels::of(u32x16::splat(simd, first));
        let opacity = (second != u32::MAX).then_some(Channels::of(u32x16::splat(simd, second)));
        match (first, blend) {
            (u32::MAX, Blend::Alpha) => Paint::<S, true> { tint, opacity, blend }.draw(simd, tile, &sprite),
            _ => Paint::<S, false> { tint, opacity, blend }.draw(simd, tile, &sprite),
        }
    }
}
