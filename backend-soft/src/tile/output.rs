//! Takes the fragment shader's results to the tile.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use tercet_core::Blend;
use tercet_core::render_system::PixelFormat;

use super::Canvas;
use super::blend::{blend, blend_floats};
use super::fragments::per_quad;
use super::lanes::{Quads, Shape};
use super::quads::Quad;
use crate::pass::Pipeline;
use crate::pixel::{pack_bytes, pack_halves, unpack_halves};
use crate::target::{Plane, STRIDE};

/// Takes discarded pixels out of the quads' masks. With `depths`, which has an entry for each sample of each quad,
/// the rest then test and write depth, in order.
pub(super) fn discard<const SAMPLES: usize>(
    canvas: &mut Canvas,
    pipeline: &Pipeline,
    quads: &mut [Quad],
    depths: &[[f32; 4]],
) {
    let kept = &canvas.machine.registers()[pipeline.shaders.fragment.outputs[4]].0;
    for (quad, kept) in quads.iter_mut().zip(kept.as_chunks::<4>().0) {
        quad.mask &= (0..4).map(|pixel| kept[pixel] as u16 & 0x1111 << pixel).sum::<u16>();
    }
    let blocks = canvas.buffers.depth.get::<SAMPLES>();
    for (quad, depths) in quads.iter_mut().zip(depths.as_chunks::<SAMPLES>().0) {
        let (block, within) = quad.place();
        for (sample, (stored, depths)) in blocks[block].iter_mut().zip(depths).enumerate() {
            for (pixel, (stored, &depth)) in stored.0[4 * within..].iter_mut().zip(depths).enumerate() {
                let bit = 4 * sample + pixel;
                let passes = (quad.mask >> bit & 1 != 0) & (depth <= *stored);
                *stored = if passes { depth } else { *stored };
                quad.mask &= !(u16::from(!passes) << bit);
            }
        }
    }
}

#[inline(always)]
pub(super) fn write_color<S: Simd, const SAMPLES: usize>(
    simd: S,
    canvas: &mut Canvas,
    pipeline: &Pipeline,
    quads: &[Quad],
) {
    let (registers, planes) = (&*canvas.machine.registers(), &mut *canvas.tile.planes);
    let (outputs, mode) = (&pipeline.shaders.fragment.outputs[..4], pipeline.state.blend);
    let channels = [0, 1, 2, 3].map(|channel| registers[outputs[channel]].0.as_chunks::<16>().0);
    for (vector, quads) in quads.as_chunks().0.iter().enumerate() {
        let mut color = [f32x16::splat(simd, 0.0); 4];
        for (channel, values) in color.iter_mut().zip(channels) {
            *channel = u32x16::simd_from(simd, values[vector]).bitcast();
        }
        match canvas.pass.format {
            PixelFormat::Rgba8 => {
                let source = pack_bytes(color);
                update::<S, SAMPLES, 1>(
                    simd,
                    planes,
                    quads,
                    (mode == Blend::Opaque).then_some([source]),
                    #[inline(always)]
                    |[destination]| [blend(mode, source, destination)],
                );
            }
            PixelFormat::Rgba16Float => update::<S, SAMPLES, 2>(
                simd,
                planes,
                quads,
                if mode == Blend::Opaque { Some(pack_halves(color)) } else { None },
                #[inline(always)]
                |destination| pack_halves(blend_floats(mode, color, unpack_halves(destination))),
            ),
        }
    }
}

#[inline(always)]
pub(super) fn write_stencil<S: Simd, const SAMPLES: usize>(
    simd: S,
    canvas: &mut Canvas,
    count: u32,
    quads: &[Quad],
) {
    let count = [u32x16::splat(simd, count)];
    for quads in quads.as_chunks().0 {
        update::<S, SAMPLES, 1>(simd, &mut canvas.buffers.stencil, quads, Some(count), |_| count);
    }
}

/// Passes the samples that four quads draw through `mix`. `fixed` is its result, if that is the same for any input.
#[inline(always)]
fn update<S: Simd, const SAMPLES: usize, const WORDS: usize>(
    simd: S,
    planes: &mut [Plane],
    quads: &[Quad; 4],
    fixed: Option<[u32x16<S>; WORDS]>,
    mix: impl Fn([u32x16<S>; WORDS]) -> [u32x16<S>; WORDS],
) {
    let samples = &mut planes.as_chunks_mut::<WORDS>().0[..SAMPLES];
    let shape = Quads([quads[0].start(), quads[1].start(), quads[2].start(), quads[3].start()]);
    if let Some(words) = fixed {
        for (sample, planes) in samples.iter_mut().enumerate() {
            for (plane, words) in planes.iter_mut().zip(words) {
                for ((quad, start), words) in
                    quads.iter().zip(shape.0).zip(words.as_array().as_chunks::<4>().0)
                {
                    replace(plane, start, usize::from(quad.mask >> (4 * sample)), words);
                }
            }
        }
        return;
    }

    let masks = [quads[0].mask.into(), quads[1].mask.into(), quads[2].mask.into(), quads[3].mask.into()];
    // Quads in one place must see each other's results, so they go one at a time.
    let [a, b, c, d] = shape.0;
    let overlap = (a == b) | (a == c) | (a == d) | (b == c) | (b == d) | (c == d);
    let masks = per_quad(simd, masks);
    for (sample, planes) in samples.iter_mut().enumerate() {
        let drawn =
            ((masks >> (4 * sample as u32)) & u32x16::block_splat([1, 2, 4, 8].simd_into(simd))).simd_ne(0);
        for turn in 0..if overlap { 4 } else { 1 } {
            let mut old = [masks; WORDS];
            for (words, plane) in old.iter_mut().zip(&*planes) {
                *words = shape.load(simd, plane);
            }
            let new = mix(old);
            for (word, plane) in planes.iter_mut().enumerate() {
                let words = drawn.select(new[word], old[word]);
                match overlap {
                    true => shape.store_some(plane, words, turn..turn + 1),
                    false => shape.store(plane, words),
                }
            }
        }
    }
}

/// Replaces those pixels of a quad that have their bit in the low four of `mask`, a row at a time and with no branch.
#[inline(always)]
fn replace(plane: &mut Plane, start: usize, mask: usize, words: &[u32; 4]) {
    const ROW_MASKS: [[u32; 2]; 4] = [[0, 0], [u32::MAX, 0], [0, u32::MAX], [u32::MAX, u32::MAX]];
    for (row, words) in words.as_chunks::<2>().0.iter().enumerate() {
        let Some(pixels) = plane[start + row * STRIDE..].first_chunk_mut::<2>() else { continue };
        let [old, new, mask] =
            [*pixels, *words, ROW_MASKS[mask >> (2 * row) & 3]].map(bytemuck::cast::<_, u64>);
        *pixels = bytemuck::cast(old ^ ((old ^ new) & mask));
    }
}
