//! Takes the fragment shader's results to the tile.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use tercet_core::Blend;

use super::blend::blend;
use super::depth::{BLOCKS, DepthTile};
use super::fragments::per_quad;
use super::triangles::{Canvas, Quad};
use crate::pass::Pipeline;
use crate::target::{STRIDE, TilePixels};

/// Takes discarded pixels out of the quads' masks. With `depths`, the rest then test and write depth, in order.
pub(super) fn discard(
    canvas: &mut Canvas,
    pipeline: &Pipeline,
    quads: &mut [Quad],
    depths: &[[f32; 4]],
    tile: &mut DepthTile,
) {
    let kept = &canvas.machine.registers()[pipeline.shaders.fragment.outputs[4]].0;
    for (quad, kept) in quads.iter_mut().zip(kept.as_chunks::<4>().0) {
        quad.mask &= (0..4).map(|pixel| kept[pixel] as u16 & 1 << pixel).sum::<u16>();
    }
    for (quad, depths) in quads.iter_mut().zip(depths) {
        let place = usize::from(quad.place);
        let stored = &mut tile.blocks[place / 4 % BLOCKS][4 * (place % 4)..];
        for (pixel, (stored, &depth)) in stored.iter_mut().zip(depths).enumerate() {
            let passes = (quad.mask >> pixel & 1 != 0) & (depth <= *stored);
            *stored = if passes { depth } else { *stored };
            quad.mask &= !(u16::from(!passes) << pixel);
        }
    }
}

#[inline(always)]
pub(super) fn write<S: Simd>(simd: S, canvas: &mut Canvas, pipeline: &Pipeline, quads: &[Quad]) {
    let (registers, pixels) = (&*canvas.machine.registers(), &mut *canvas.tile.pixels);
    let (outputs, mode) = (&pipeline.shaders.fragment.outputs[..4], pipeline.state.blend);
    let channels = [0, 1, 2, 3].map(|channel| registers[outputs[channel]].0.as_chunks::<16>().0);
    for (vector, quads) in quads.as_chunks::<4>().0.iter().enumerate() {
        let mut source = u32x16::splat(simd, 0);
        for (channel, values) in channels.iter().enumerate() {
            source |= to_byte(u32x16::simd_from(simd, values[vector]).bitcast()) << (8 * channel as u32);
        }
        let mut starts = [0; 4];
        for (start, quad) in starts.iter_mut().zip(quads) {
            let (x, y) = quad.corner();
            *start = y * STRIDE + x;
        }

        if mode == Blend::Opaque && quads.iter().all(|quad| quad.mask == 0xf) {
            store(pixels, starts, source, 0..4);
            continue;
        }
        let masks = per_quad(
            simd,
            [quads[0].mask.into(), quads[1].mask.into(), quads[2].mask.into(), quads[3].mask.into()],
        );
        let drawn = (masks & u32x16::block_splat([1, 2, 4, 8].simd_into(simd))).simd_ne(0);
        // Quads in one place must see each other's results, so they go one at a time.
        let [a, b, c, d] = starts;
        if (a == b) | (a == c) | (a == d) | (b == c) | (b == d) | (c == d) {
            for quad in 0..4 {
                let destination = load(simd, pixels, [starts[quad]; 4]);
                store(
                    pixels,
                    starts,
                    drawn.select(blend(mode, source, destination), destination),
                    quad..quad + 1,
                );
            }
        } else {
            let destination = load(simd, pixels, starts);
            store(pixels, starts, drawn.select(blend(mode, source, destination), destination), 0..4);
        }
    }
}

/// The nearest of 0 to 255; what is not a number gives 0.
#[inline(always)]
fn to_byte<S: Simd>(value: f32x16<S>) -> u32x16<S> {
    let clamped = value.simd_gt(0.0).select(value, f32x16::splat(value.simd, 0.0)).min(1.0);
    (clamped * 255.0 + 0.5).to_int::<i32x16<S>>().bitcast()
}

#[inline(always)]
fn load<S: Simd>(simd: S, pixels: &TilePixels, starts: [usize; 4]) -> u32x16<S> {
    let mut lanes = [0; 16];
    for (quad, start) in lanes.as_chunks_mut::<4>().0.iter_mut().zip(starts) {
        quad[..2].copy_from_slice(&pixels[start..start + 2]);
        quad[2..].copy_from_slice(&pixels[start + STRIDE..start + STRIDE + 2]);
    }
    u32x16::simd_from(simd, lanes)
}

#[inline(always)]
fn store<S: Simd>(
    pixels: &mut TilePixels,
    starts: [usize; 4],
    colors: u32x16<S>,
    quads: std::ops::Range<usize>,
) {
    for quad in quads {
        let (start, colors) = (starts[quad], &colors.as_array()[4 * quad..]);
        pixels[start..start + 2].copy_from_slice(&colors[..2]);
        pixels[start + STRIDE..start + STRIDE + 2].copy_from_slice(&colors[2..4]);
    }
}
