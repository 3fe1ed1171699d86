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
use crate::memory::prefetch;
use crate::target::{Plane, STRIDE};
use crate::texture::Sheet;
use blocks::Blocks;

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
    slot: usize,
    tint: Tint,
}

/// The colours that texels are multiplied by, one after the other.
#[derive(Clone, Copy, PartialEq)]
struct Tint(u32, u32);

impl Tint {
    #[inline(always)]
    fn new(straight: u32, adds: bool) -> Self {
        let (first, second) = match straight.to_le_bytes() {
            [.., u8::MAX] => (straight, u32::MAX),
            [u8::MAX, u8::MAX, u8::MAX, alpha] => (u32::from_le_bytes([alpha; 4]), u32::MAX),
            [r, g, b, alpha] => (u32::from_le_bytes([r, g, b, u8::MAX]), u32::from_le_bytes([alpha; 4])),
        };
        Self(if adds { first & !ALPHA } else { first }, second)
    }
}

/// What the sprites of one draw are painted on.
struct Surface<'a, const SAMPLES: usize> {
    planes: &'a mut [Plane; SAMPLES],
    /// The stencil, and what it must equal.
    stencil: Option<(&'a [Plane; SAMPLES], u32)>,
    blend: Blend,
}

impl<const SAMPLES: usize> Surface<'_, SAMPLES> {
    #[inline(always)]
    fn is_plain(&self, tint: Tint) -> bool {
        tint == Tint(u32::MAX, u32::MAX) && self.blend == Blend::Alpha && self.stencil.is_none()
    }

    #[inline(always)]
    fn paint<S: Simd, const PLAIN: bool>(
        &mut self,
        simd: S,
        Tint(first, second): Tint,
    ) -> Paint<'_, S, SAMPLES, PLAIN> {
        let tint = Channels::of(u32x16::splat(simd, first));
        let opacity = (second != u32::MAX).then_some(Channels::of(u32x16::splat(simd, second)));
        Paint { planes: self.planes, stencil: self.stencil, tint, opacity, blend: self.blend }
    }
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
    let whole = tile.whole;
    let planes = tile.planes.first_chunk_mut().expect("a tile has a plane for each sample");
    let (mut surface, mut blocks) = (Surface { planes, stencil, blend }, None::<Blocks<S, SAMPLES>>);
    // Neighbours often show the same frame.
    let mut last = None;
    for (index, quad) in quads.iter().enumerate() {
        prefetch(quads, index + 16);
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
        let start = (area.top - whole.top) as usize * STRIDE + (area.left - whole.left) as usize;
        let (nearest, tint) = (flags & Look::NEAREST != 0, Tint::new(quad.tint, flags & Look::ADDITIVE != 0));
        let sprite = Sprite {
            corners: &quad.corners,
            area,
            start,
            sheet,
            size,
            nearest,
            slot: quad.source.slot(),
            tint,
        };
        let Some(placement) = rows::Placement::of(&sprite, SAMPLES) else {
            blocks
                .get_or_insert_with(
                    #[inline(always)]
                    || Blocks::new(simd, sheet),
                )
                .add(simd, &sprite, &mut surface);
            continue;
        };
        if let Some(blocks) = &mut blocks {
            blocks.flush(simd, &mut surface);
        }
        match surface.is_plain(tint) {
            true => rows::draw(simd, &sprite, placement, surface.paint::<S, true>(simd, tint)),
            false => rows::draw(simd, &sprite, placement, surface.paint::<S, false>(simd, tint)),
        }
    }
    if let Some(blocks) = &mut blocks {
        blocks.flush(simd, &mut surface);
    }
}
