//! Fills the fragment shader's inputs. A vector holds four quads, which may be of four different triangles, so
//! the weights are worked out in the lanes, straight from the vertices, and triangles need no setup.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16, u8x64, u32x4, u32x16};

use super::Canvas;
use super::triangles::{Quad, Waiting};
use crate::area::{PIXEL, center};
use crate::binning::Block;
use crate::shader::{FragmentInput, LANES, Register, Shaders};

/// The vectors in a run of the shader.
const VECTORS: usize = LANES / 16;

/// For each corner, its blocks in the triangle of each of four quads.
type Corners<'a> = [[&'a [Block]; 4]; 3];

pub(super) fn interpolate(canvas: &mut Canvas, shaders: &Shaders, waiting: &[Waiting], quads: &[Quad]) {
    dispatch!(canvas.pass.level, simd => fill_inputs(simd, canvas, shaders, waiting, quads));
}

#[inline(always)]
fn fill_inputs<S: Simd>(
    simd: S,
    canvas: &mut Canvas,
    shaders: &Shaders,
    waiting: &[Waiting],
    quads: &[Quad],
) {
    let stride = shaders.vertex.outputs.len().div_ceil(4);
    let (origin, registers) = (canvas.tile.whole, canvas.machine.registers());
    for (vector, quads) in quads.as_chunks::<4>().0.iter().enumerate() {
        let (mut corners, mut fronts, mut places): (Corners, _, _) =
            (Default::default(), [0; 4], [[0; 4]; 2]);
        let is_one_triangle = quads.iter().all(|quad| quad.triangle == quads[0].triangle);
        for (index, quad) in quads.iter().enumerate() {
            let (x, y) = quad.corner();
            (places[0][index], places[1][index]) = (x as u32, y as u32);
            if index == 0 || !is_one_triangle {
                let Waiting { triangle, job, .. } = waiting[quad.triangle as usize];
                let blocks = &canvas.jobs[job as usize].vertices.blocks;
                for (corner, first) in corners.iter_mut().zip(triangle.corners()) {
                    corner[index] = &blocks[first..first + stride];
                }
                fronts[index..].fill(if triangle.is_front() { u32::MAX } else { 0 });
            }
        }
        let x = (per_quad(simd, places[0]).bitcast::<i32x16<S>>()
            + i32x16::block_splat([0, 1, 0, 1].simd_into(simd)))
            * PIXEL;
        let y = (per_quad(simd, places[1]).bitcast::<i32x16<S>>()
            + i32x16::block_splat([0, 0, 1, 1].simd_into(simd)))
            * PIXEL;
        let lanes = Lanes { simd, corners, fronts, x: x + center(origin.left), y: y + center(origin.top) };
        match is_one_triangle {
            true => lanes.fill::<true>(shaders, registers, vector % VECTORS),
            false => lanes.fill::<false>(shaders, registers, vector % VECTORS),
        }
    }
}

struct Lanes<'a, S: Simd> {
    simd: S,
    corners: Corners<'a>,
    fronts: [u32; 4],
    /// Pixel centres, in subpixels.
    x: i32x16<S>,
    y: i32x16<S>,
}

impl<S: Simd> Lanes<'_, S> {
    /// With `ONE`, all quads are of the first one's triangle.
    #[inline(always)]
    fn fill<const ONE: bool>(&self, shaders: &Shaders, registers: &mut [Register], vector: usize) {
        let places = self.load::<ONE>(0);
        let mut offsets = [[f32x16::splat(self.simd, 0.0); 2]; 3];
        for (offset, &place) in offsets.iter_mut().zip(&places) {
            let (x, y): (i32x16<S>, i32x16<S>) = (word(place, 0).bitcast(), word(place, 1).bitcast());
            *offset = [(x - self.x).to_float(), (y - self.y).to_float()];
        }
        // Each corner's weight is the area that the pixel makes with the other two, over the corner's w.
        let [[ax, ay], [bx, by], [cx, cy]] = offsets;
        let areas = [bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx];
        let (a, b, c) =
            (areas[0] * word(places[0], 3), areas[1] * word(places[1], 3), areas[2] * word(places[2], 3));
        let scale = 1.0 / (a + b + c);
        let (weight_b, weight_c) = (b * scale, c * scale);

        let (mut loaded, mut values) = (0, places);
        for (input, register) in &shaders.fragment.inputs {
            let value = match *input {
                FragmentInput::Varying(varying) => {
                    let (block, index) = (1 + varying as usize / 4, varying as usize % 4);
                    if block != loaded {
                        (loaded, values) = (block, self.load::<ONE>(block));
                    }
                    let first = word(values[0], index);
                    match (varying as usize) < shaders.smooth {
                        true => {
                            first
                                + (word(values[1], index) - first) * weight_b
                                + (word(values[2], index) - first) * weight_c
                        }
                        false => first,
                    }
                }
                FragmentInput::FrontFacing => per_quad(self.simd, self.fronts).bitcast(),
                FragmentInput::Position(0) => self.x.to_float::<f32x16<S>>() * (1.0 / PIXEL as f32),
                FragmentInput::Position(1) => self.y.to_float::<f32x16<S>>() * (1.0 / PIXEL as f32),
                FragmentInput::Position(component) => {
                    let index = component as usize % 4;
                    let sum = areas[0] * word(places[0], index)
                        + areas[1] * word(places[1], index)
                        + areas[2] * word(places[2], index);
                    sum / (areas[0] + areas[1] + areas[2])
                }
            };
            value.bitcast::<u32x16<S>>().store_slice(&mut registers[*register].0[16 * vector..][..16]);
        }
    }

    /// One block of each corner. Each quad's lanes hold the block of that quad's triangle.
    #[inline(always)]
    fn load<const ONE: bool>(&self, block: usize) -> [f32x16<S>; 3] {
        let mut vectors = [f32x16::splat(self.simd, 0.0); 3];
        for (vector, quads) in vectors.iter_mut().zip(&self.corners) {
            let first = u32x4::simd_from(self.simd, quads[0][block]);
            *vector = match ONE {
                true => u32x16::block_splat(first).bitcast(),
                false => {
                    let third = u32x4::simd_from(self.simd, quads[2][block]);
                    first.combine(quads[1][block]).combine(third.combine(quads[3][block])).bitcast()
                }
            };
        }
        vectors
    }
}

/// For each word of a block, the bytes that copy it to all four lanes of its quad.
const WORDS: [[u8; 64]; 4] = {
    let (mut words, mut byte) = ([[0; 64]; 4], 0);
    while byte < 256 {
        words[byte / 64][byte % 64] = (byte / 64 * 4 + byte % 4) as u8;
        byte += 1;
    }
    words
};

#[inline(always)]
fn word<S: Simd>(blocks: f32x16<S>, index: usize) -> f32x16<S> {
    blocks.swizzle_dyn_within_blocks(u8x64::simd_from(blocks.simd, WORDS[index]))
}

#[inline(always)]
pub(super) fn per_quad<S: Simd>(simd: S, [a, b, c, d]: [u32; 4]) -> u32x16<S> {
    u32x16::simd_from(simd, [a, a, a, a, b, b, b, b, c, c, c, c, d, d, d, d])
}
