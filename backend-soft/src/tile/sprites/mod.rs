//! Integer kernels for sprites with the stock shader.
//!
//! This is the one deliberate second implementation of a material. The pixel tests hold it to `sprite.wgsl`.

mod blocks;
mod rows;

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use tercet_core::Blend;
use tercet_core::shader::layout::Look;

use super::Canvas;
use super::blend::{ALPHA, Channels, blend};
use super::depth::Tests;
use super::lanes::Shape;
use crate::area::{Area, Point};
use crate::binning::SpriteQuad;
use crate::simd::step;
use crate::target::Plane;
use crate::texture::Sheet;

/// A sprite in one tile.
struct Sprite<'a> {
    corners: &'a [Point; 4],
    /// Around the pixels that it may change in the tile, and the index in a plane of the first.
    area: Area,
    start: usize,
    /// With its origin at the frame's first texel.
    sheet: Sheet<'a>,
    /// The frame's size as it is stored.
    size: [i32; 2],
    nearest: bool,
}

/// How texels reach the tile. `PLAIN` promises no tint, no stencil and alpha blending, which most sprites have.
struct Paint<'a, S: Simd, const SAMPLES: usize, const PLAIN: bool> {
    planes: &'a mut [Plane; SAMPLES],
    /// The stencil, and what it must equal.
    stencil: Option<(&'a [Plane; SAMPLES], u32)>,
    tint: Channels<S>,
    /// Kept apart from a coloured tint: their product would be too coarse in 8 bits for faint sprites, whose
    /// errors add up as they overlap.
    opacity: Option<Channels<S>>,
    blend: Blend,
}

impl<S: Simd, const SAMPLES: usize, const PLAIN: bool> Paint<'_, S, SAMPLES, PLAIN> {
    #[inline(always)]
    fn apply(&mut self, shape: impl Shape, covered: [mask32x16<S>; SAMPLES], mut source: u32x16<S>) {
        step!(source.simd, {
            let (simd, mode) = (source.simd, if PLAIN { Blend::Alpha } else { self.blend });
            if !PLAIN {
                source = self.tint.times(source);
                if let Some(opacity) = self.opacity {
                    source = opacity.times(source);
                }
                if mode == Blend::Opaque {
                    source |= ALPHA;
                }
            }
            for (sample, (plane, mut covered)) in self.planes.iter_mut().zip(covered).enumerate() {
                if !PLAIN && let Some((stencil, level)) = self.stencil {
                    covered &= shape.load(simd, &stencil[sample]).simd_eq(level);
                }
                let destination = shape.load(simd, plane);
                shape.store(plane, covered.select(blend(mode, source, destination), destination));
            }
        })
    }

    #[inline(always)]
    fn draw(self, simd: S, sprite: &Sprite) {
        match rows::Placement::of(sprite, SAMPLES) {
            Some(placement) => rows::draw(simd, sprite, placement, self),
            None => blocks::draw(simd, sprite, self),
        }
    }
}

#[inline(always)]
pub(super) fn draw<S: Simd, const SAMPLES: usize>(
    simd: S,
    canvas: &mut Canvas,
    draw: u32,
    quads: &[SpriteQuad],
) {
    let Canvas { pass, tile, buffers, .. } = canvas;
    let (tests, blend) = (Tests::new(pass, draw, tile), pass.pipeline(draw).state.blend);
    if tests.stencil.is_some() {
        buffers.prepare::<SAMPLES>(&tests);
    }
    let stencil = buffers.stencil.first_chunk().zip(tests.stencil);
    let bindings = pass.frame.textures_of(&pass.draws[draw as usize]);
    // Neighbours often show the same frame.
    let mut last = None;
    for quad in quads {
        let (sheet, size, flags) = match last {
            Some((source, frame)) if source == quad.source => frame,
            _ => {
                let [x, y, width, height] = quad.source.area();
                let mut sheet = pass.store.textures[bindings[quad.source.slot()].texture].base();
                sheet.origin += y as usize * sheet.stride + x as usize;
                last.insert((quad.source, (sheet, [width as i32, height as i32], quad.source.flags()))).1
            }
        };
        let area = Area::around(&quad.corners, SAMPLES).intersect(tests.area);
        let (start, nearest) = (tile.offset(area.left, area.top), flags & Look::NEAREST != 0);
        let sprite = Sprite { corners: &quad.corners, area, start, sheet, size, nearest };
        let (first, second) = match quad.tint.to_le_bytes() {
            [.., u8::MAX] => (quad.tint, u32::MAX),
            [u8::MAX, u8::MAX, u8::MAX, alpha] => (u32::from_le_bytes([alpha; 4]), u32::MAX),
            [r, g, b, alpha] => (u32::from_le_bytes([r, g, b, u8::MAX]), u32::from_le_bytes([alpha; 4])),
        };
        let first = if flags & Look::ADDITIVE == 0 { first } else { first & !ALPHA };
        let tint = Channels::of(u32x16::splat(simd, first));
        let opacity = (second != u32::MAX).then_some(Channels::of(u32x16::splat(simd, second)));
        let planes = tile.planes.first_chunk_mut().expect("a tile has a plane for each sample");
        match (first, blend, stencil) {
            (u32::MAX, Blend::Alpha, None) => {
                Paint::<S, SAMPLES, true> { planes, stencil, tint, opacity, blend }.draw(simd, &sprite)
            }
            _ => Paint::<S, SAMPLES, false> { planes, stencil, tint, opacity, blend }.draw(simd, &sprite),
        }
    }
}
