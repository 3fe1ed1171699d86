//! Places stock sprites without running the vertex shader. It follows `sprite.wgsl` step by step.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use tercet_core::Depth;
use tercet_core::shader::layout::*;

use super::{Bins, SpriteQuad};
use crate::area::{Area, GUARD_BAND, PIXEL};
use crate::pass::Pass;

pub(super) struct SpriteBinner<'a> {
    draw: u32,
    viewport: Area,
    to_pixels: [f32; 16],
    instances: &'a [Instance],
    places: &'a [Place],
    bases: &'a [Basis],
    looks: &'a [Look],
}

impl<'a> SpriteBinner<'a> {
    /// `None` if the draw needs the shader: it has a material, tests depth, or is seen in perspective.
    #[inline(always)]
    pub fn new(pass: &Pass<'a>, draw: u32) -> Option<Self> {
        let pipeline = pass.pipeline(draw);
        if !pipeline.stock_sprites || pipeline.state.depth != Depth::Off {
            return None;
        }
        let view = &pass.frame.uniforms[pass.draws[draw as usize].uniforms[VIEW_BLOCK] as usize..];
        let m = bytemuck::pod_read_unaligned::<ViewBlock>(&view[..size_of::<ViewBlock>()]).world_to_pixels;
        ([m[3], m[7], m[11], m[15]] == [0.0, 0.0, 0.0, 1.0]).then(|| Self {
            draw,
            viewport: pass.viewport,
            to_pixels: m,
            instances: pass.table(INSTANCES_TABLE),
            places: pass.table(PLACES_TABLE),
            bases: pass.table(BASES_TABLE),
            looks: pass.table(LOOKS_TABLE),
        })
    }

    /// Takes sprites from the front of `instances`, up to and including the first that needs clipping. That
    /// one is returned for the shader to draw.
    #[inline(always)]
    pub fn bin_until_refused<S: Simd>(
        &self,
        simd: S,
        instances: &mut Range<u32>,
        bins: &mut Bins,
    ) -> Range<u32> {
        let (m, viewport) = (&self.to_pixels, self.viewport);
        // Eight lanes hold x and y of each of the four corners.
        let pairs = |x: f32, y: f32| f32x8::simd_from(simd, [x, y, x, y, x, y, x, y]);
        let to_pixels = [pairs(m[0], m[1]), pairs(m[4], m[5]), pairs(m[8], m[9]), pairs(m[12], m[13])];
        let middle = pairs(viewport.width() as f32, viewport.height() as f32) * 0.5;
        let offset = (pairs(viewport.left as f32, viewport.top as f32) * PIXEL as f32).to_int::<i32x8<S>>();

        for index in instances.by_ref() {
            let instance = self.instances[index as usize];
            let (origin, basis) = (self.places[instance.node()].origin, &self.bases[instance.node()]);
            let look = &self.looks[basis.look as usize];
            let [x0, y0, x1, y1] = look.quad;
            let (x, y) = match look.flags & Look::ROTATED {
                0 => ([x0, x0, x1, x1, x1, x1, x0, x0], [y0, y0, y0, y0, y1, y1, y1, y1]),
                _ => ([x0, x0, x0, x0, x1, x1, x1, x1], [y1, y1, y0, y0, y0, y0, y1, y1]),
            };
            let (x, y) = (f32x8::simd_from(simd, x), f32x8::simd_from(simd, y));

            // Corners pass through world space, so that sprites that meet there meet on screen.
            let world_x = x * basis.x[0] + y * basis.y[0] + origin[0];
            let world_y = x * basis.x[1] + y * basis.y[1] + origin[1];
            let world_z = x * basis.x[2] + y * basis.y[2] + origin[2];
            let pixels =
                world_x * to_pixels[0] + world_y * to_pixels[1] + world_z * to_pixels[2] + to_pixels[3];
            let depth = world_x * m[2] + world_y * m[6] + world_z * m[10] + m[14];
            if !((pixels - middle).abs().simd_lt(GUARD_BAND) & depth.simd_ge(0.0) & depth.simd_le(1.0))
                .all_true()
            {
                return index..index + 1;
            }

            let steps = (pixels * PIXEL as f32 + 0.5).floor().to_int::<i32x8<S>>();
            let steps = (steps & (PIXEL - 1)).simd_eq(PIXEL / 2).select(steps - 1, steps);
            let corners = bytemuck::cast((steps + offset).to_array());
            let area = Area::around(&corners).intersect(viewport);
            if !area.is_empty() {
                let quad =
                    SpriteQuad::new(corners, u32::from_le_bytes(basis.tint), basis.look, instance.slot());
                bins.add_sprite(self.draw, area, quad);
            }
        }
        0..0
    }
}
