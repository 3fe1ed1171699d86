//! Fills the fragment shader's inputs. A vector holds four quads, which may be of four different triangles, so
//! the weights are worked out in the lanes, straight from the vertices, and triangles need no setup.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16, u8x64, u32x4, u32x16};

use super::Canvas;
use super::quads::Quad;
use super::triangles::Waiting;
use crate::area::{Area, PIXEL, SUBPIXEL_BITS, center};
use crate::binning::{Block, Job};
use crate::shader::{FragmentInput, LANES, Register, Shaders};

/// The vectors in a run of the shader.
const VECTORS: usize = LANES / 16;
/// More scalar varyings than the engine's programs have.
const MAX_VARYINGS: usize = 64;

/// The register of each input that the shader reads.
pub(super) struct Inputs {
    varyings: [u16; MAX_VARYINGS],
    count: usize,
    smooth: usize,
    position: [Option<usize>; 2],
    front: Option<usize>,
}

impl Inputs {
    pub fn of(shaders: &Shaders) -> Self {
        let count = shaders.vertex.outputs.len() - 4;
        let mut inputs = Self {
            varyings: [0; MAX_VARYINGS],
            count,
            smooth: shaders.smooth,
            position: [None; 2],
            front: None,
        };
        for &(input, register) in &shaders.fragment.inputs {
            match input {
                FragmentInput::Varying(varying) => inputs.varyings[varying as usize] = register as u16,
                FragmentInput::Position(axis) => inputs.position[axis as usize] = Some(register),
                FragmentInput::FrontFacing => inputs.front = Some(register),
            }
        }
        inputs
    }
}

pub(super) fn interpolate(canvas: &mut Canvas, inputs: &Inputs, waiting: &[Waiting], quads: &[Quad]) {
    dispatch!(canvas.pass.level, simd => fill_inputs(simd, canvas, inputs, waiting, quads));
}

#[inline(always)]
fn fill_inputs<S: Simd>(simd: S, canvas: &mut Canvas, inputs: &Inputs, waiting: &[Waiting], quads: &[Quad]) {
    let source = Source { jobs: canvas.jobs, waiting, stride: 1 + inputs.count.div_ceil(4) };
    let mut filler = Filler {
        simd,
        weights: [[f32x16::splat(simd, 0.0); 2]; VECTORS],
        inputs,
        origin: canvas.tile.whole,
        registers: canvas.machine.registers(),
    };
    let vectors = &quads.as_chunks::<4>().0[..(quads.len() / 4).min(VECTORS)];
    let mut first = 0;
    while let Some([a, b, c, d]) = vectors.get(first) {
        // Where one triangle has several vectors in a row, its vertices are spread over the lanes only once.
        let is_of_it = |quads: &&[Quad; 4]| {
            quads.iter().fold(0, |others, quad| others | (quad.triangle ^ a.triangle)) == 0
        };
        let has_two = vectors.get(first + 1).is_some_and(|next| next[3].triangle == a.triangle);
        let run = if has_two { vectors[first..].iter().take_while(is_of_it).count() } else { 0 };
        if run > 0 {
            filler.fill::<1>([source.corners(a)], first, &vectors[first..first + run]);
        } else {
            let corners = [source.corners(a), source.corners(b), source.corners(c), source.corners(d)];
            filler.fill::<4>(corners, first, &vectors[first..first + 1]);
        }
        first += run.max(1);
    }
}

struct Source<'a> {
    jobs: &'a [Job],
    waiting: &'a [Waiting],
    /// The blocks in a vertex.
    stride: usize,
}

/// The blocks of a triangle's vertices, and whether it faces the front.
type Corners<'a> = ([&'a [Block]; 3], bool);

impl<'a> Source<'a> {
    #[inline(always)]
    fn corners(&self, quad: &Quad) -> Corners<'a> {
        let Waiting { triangle, job, .. } = self.waiting[quad.triangle as usize];
        let (blocks, [a, b, c]) = (&self.jobs[job as usize].vertices.blocks, triangle.corners());
        (
            [&blocks[a..a + self.stride], &blocks[b..b + self.stride], &blocks[c..c + self.stride]],
            triangle.is_front(),
        )
    }
}

struct Filler<'a, S: Simd> {
    simd: S,
    /// Of the second and third corners, for each vector of a triangle's run.
    weights: [[f32x16<S>; 2]; VECTORS],
    inputs: &'a Inputs,
    origin: Area,
    registers: &'a mut [Register],
}

impl<S: Simd> Filler<'_, S> {
    /// Fills some vectors from `first` on: any number of one triangle, or one of four.
    #[inline(always)]
    fn fill<const TRIANGLES: usize>(
        &mut self,
        corners: [Corners; TRIANGLES],
        first: usize,
        vectors: &[[Quad; 4]],
    ) {
        let (simd, Inputs { varyings, count, smooth, position, front }) = (self.simd, self.inputs);
        let length = if TRIANGLES == 1 { vectors.len().min(VECTORS) } else { 1 };
        let places = [load(simd, &corners, 0, 0), load(simd, &corners, 1, 0), load(simd, &corners, 2, 0)];
        for (index, quads) in vectors[..length].iter().enumerate() {
            let at = per_quad(simd, [quads[0].word(), quads[1].word(), quads[2].word(), quads[3].word()])
                .cast_signed();
            let x = (((at & 0xff) + i32x16::block_splat([0, 1, 0, 1].simd_into(simd))) << SUBPIXEL_BITS)
                + center(self.origin.left);
            let y = (at & 0xff00)
                + i32x16::block_splat([0, 0, PIXEL, PIXEL].simd_into(simd))
                + center(self.origin.top);
            self.weights[index] = weigh(places, x, y);
            for (register, subpixels) in position.iter().zip([x, y]) {
                if let &Some(register) = register {
                    self.store(
                        register,
                        first + index,
                        subpixels.to_float::<f32x16<S>>() * (1.0 / PIXEL as f32),
                    );
                }
            }
            if let &Some(register) = front {
                let is_front = |quad: usize| -i32::from(corners[quad % TRIANGLES].1) as u32;
                self.store(
                    register,
                    first + index,
                    per_quad(simd, [is_front(0), is_front(1), is_front(2), is_front(3)]).bitcast(),
                );
            }
        }

        for (block, registers) in varyings[..*count].chunks(4).enumerate() {
            let (own, smooth) = (load(simd, &corners, 0, 1 + block), smooth.saturating_sub(4 * block));
            let (mut to_b, mut to_c) = (own, own);
            if smooth > 0 {
                (to_b, to_c) =
                    (load(simd, &corners, 1, 1 + block) - own, load(simd, &corners, 2, 1 + block) - own);
            }
            for index in 0..4 {
                let Some(&register) = registers.get(index) else { break };
                let (own, to_b, to_c) = (word(own, index), word(to_b, index), word(to_c, index));
                for vector in 0..length {
                    let [b, c] = self.weights[vector];
                    self.store(
                        register.into(),
                        first + vector,
                        if index < smooth { own + to_b * b + to_c * c } else { own },
                    );
                }
            }
        }
    }

    #[inline(always)]
    fn store(&mut self, register: usize, vector: usize, value: f32x16<S>) {
        self.registers[register].0.as_chunks_mut().0[vector % VECTORS] = *value.bitcast::<u32x16<S>>();
    }
}

/// The weights of the second and third corners at some pixel centres. Each corner's is the area that the pixel
/// makes with the other two, over the corner's w.
#[inline(always)]
fn weigh<S: Simd>(places: [f32x16<S>; 3], x: i32x16<S>, y: i32x16<S>) -> [f32x16<S>; 2] {
    let mut offsets = [[places[0]; 2]; 3];
    for (offset, place) in offsets.iter_mut().zip(places) {
        let (own_x, own_y): (i32x16<S>, i32x16<S>) = (word(place, 0).bitcast(), word(place, 1).bitcast());
        *offset = [(own_x - x).to_float(), (own_y - y).to_float()];
    }
    let [[ax, ay], [bx, by], [cx, cy]] = offsets;
    let a = (bx * cy - by * cx) * word(places[0], 3);
    let (b, c) = ((cx * ay - cy * ax) * word(places[1], 3), (ax * by - ay * bx) * word(places[2], 3));
    let scale = 1.0 / (a + b + c);
    [b * scale, c * scale]
}

/// One block of one corner. Each quad's lanes hold the block of that quad's triangle.
#[inline(always)]
fn load<S: Simd, const TRIANGLES: usize>(
    simd: S,
    corners: &[Corners; TRIANGLES],
    corner: usize,
    block: usize,
) -> f32x16<S> {
    let first = u32x4::simd_from(simd, corners[0].0[corner][block]);
    if TRIANGLES == 1 {
        return u32x16::block_splat(first).bitcast();
    }
    let other = |quad: usize| corners[quad % TRIANGLES].0[corner][block];
    first.combine(other(1)).combine(u32x4::simd_from(simd, other(2)).combine(other(3))).bitcast()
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
