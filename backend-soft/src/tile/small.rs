//! Small opaque triangles, which are most of those in a detailed model.
//!
//! Setting one up costs more than its few pixels do, so 16 are set up at once, one to a lane. The arithmetic is that
//! of `edges` and `walk` in 32 bits, and gives the same coverage and the same depths.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use super::edges::BLOCK;
use super::lanes::{BLOCKS, COLUMNS, QUAD_ORDER, Vector};
use crate::area::{Area, PIXEL, SUBPIXEL_BITS};
use crate::binning::{Triangle, Vertices};

/// A triangle is small if it is narrower and lower than this, in subpixels. Its products then fit in 32 bits.
const SMALL: i32 = 48 * PIXEL;

pub(super) struct SmallTriangles<S: Simd> {
    /// A bit for each lane whose triangle is small, and whose blocks are wholly within the scissor.
    pub lanes: u32,
    /// Around the blocks of all lanes.
    pub area: Area,
    /// For each side, its value at the first pixel, and its change across and down.
    edges: [[i32x16<S>; 3]; 3],
    /// The same for depth.
    depth: [f32x16<S>; 3],
    first_block: i32x16<S>,
    /// In pixels.
    width: i32x16<S>,
    blocks: i32x16<S>,
}

impl<S: Simd> SmallTriangles<S> {
    /// Sets up the first 16 of `triangles`, or as many as there are. `tile` is the whole tile.
    #[inline(always)]
    pub fn new(simd: S, vertices: &Vertices, triangles: &[Triangle], scissor: Area, tile: Area) -> Self {
        let [a, b, c] = vertices.gather_places(simd, triangles);
        let (x, y) = ([a[0], b[0], c[0]], [a[1], b[1], c[1]]);
        let (min_x, max_x) = (x[0].min(x[1]).min(x[2]), x[0].max(x[1]).max(x[2]));
        let (min_y, max_y) = (y[0].min(y[1]).min(y[2]), y[0].max(y[1]).max(y[2]));
        let (left, top) =
            (first_pixel(min_x).max(scissor.left) & -BLOCK, first_pixel(min_y).max(scissor.top) & -BLOCK);
        let right = (first_pixel(max_x).min(scissor.right) + (BLOCK - 1)) & -BLOCK;
        let bottom = (first_pixel(max_y).min(scissor.bottom) + (BLOCK - 1)) & -BLOCK;
        let taken = (max_x - min_x).max(max_y - min_y).simd_lt(SMALL)
            & (left.simd_ge(scissor.left) & top.simd_ge(scissor.top))
            & (right.simd_le(scissor.right) & bottom.simd_le(scissor.bottom));

        let (center_x, center_y) = ((left << SUBPIXEL_BITS) + PIXEL / 2, (top << SUBPIXEL_BITS) + PIXEL / 2);
        let mut edges = [[left; 3]; 3];
        for (from, edge) in edges.iter_mut().enumerate() {
            let to = (from + 1) % 3;
            let (across, down) = (y[from] - y[to], x[to] - x[from]);
            let exact = across * (center_x - x[from]) + down * (center_y - y[from]);
            let is_top_or_left = across.simd_gt(0) | (across.simd_eq(0) & down.simd_ge(0));
            *edge = [is_top_or_left.select(exact, exact - 1) >> SUBPIXEL_BITS, across, down];
        }

        let (bx, by, cx, cy) = (x[1] - x[0], y[1] - y[0], x[2] - x[0], y[2] - y[0]);
        let (z, scale) = (a[2].bitcast::<f32x16<S>>(), PIXEL as f32 / float(bx * cy - by * cx));
        let (bz, cz) = (b[2].bitcast::<f32x16<S>>() - z, c[2].bitcast::<f32x16<S>>() - z);
        let (across, down) =
            ((bz * float(cy) - cz * float(by)) * scale, (cz * float(bx) - bz * float(cx)) * scale);
        let start =
            z + (across * float(center_x - x[0]) + down * float(center_y - y[0])) * (1.0 / PIXEL as f32);

        Self {
            lanes: taken.to_bitmask() as u32,
            area: Area {
                left: left.reduce_min(),
                top: top.reduce_min(),
                right: right.reduce_max(),
                bottom: bottom.reduce_max(),
            },
            edges,
            depth: [start, across, down],
            first_block: ((top - tile.top) >> 2) * COLUMNS as i32 + ((left - tile.left) >> 2),
            width: right - left,
            blocks: ((right - left) * (bottom - top)) >> 4,
        }
    }

    /// Tests and writes the depth of one lane's triangle, and leaves its number where it wins.
    #[inline(always)]
    pub fn draw(&self, lane: usize, number: u32, depths: &mut [Vector<f32>], winners: &mut [Vector<u32>]) {
        let (simd, lane) = (self.width.simd, lane % 16);
        let (depths, winners, number) =
            (&mut depths[..BLOCKS], &mut winners[..BLOCKS], u32x16::splat(simd, number));
        let ([start, across, down], [a, b, c]) = (&self.depth, &self.edges);
        let (first, width) = (self.first_block[lane] as usize, self.width[lane]);
        // One loop rather than two, since each loop's end is a branch that cannot be predicted.
        let (mut x, mut y) = (0, 0);
        for _ in 0..self.blocks[lane] {
            let (columns, rows) =
                (i32x16::simd_from(simd, QUAD_ORDER[0]) + x, i32x16::simd_from(simd, QUAD_ORDER[1]) + y);
            let signs = (columns * a[1][lane] + rows * a[2][lane] + a[0][lane])
                | (columns * b[1][lane] + rows * b[2][lane] + b[0][lane])
                | (columns * c[1][lane] + rows * c[2][lane] + c[0][lane]);
            let depth = float(columns) * across[lane] + (float(rows) * down[lane] + start[lane]);

            let block = (first + y as usize / 4 * COLUMNS + x as usize / 4) % BLOCKS;
            let stored = f32x16::simd_from(simd, depths[block].0);
            let passed = signs.simd_ge(0) & depth.simd_le(stored);
            depths[block].0 = *passed.select(depth, stored);
            winners[block].0 = *passed.select(number, u32x16::simd_from(simd, winners[block].0));

            let wraps = -i32::from(x + BLOCK == width);
            (x, y) = ((x + BLOCK) & !wraps, y + (BLOCK & wraps));
        }
    }
}

#[inline(always)]
fn first_pixel<S: Simd>(subpixels: i32x16<S>) -> i32x16<S> {
    (subpixels + (PIXEL / 2 - 1)) >> SUBPIXEL_BITS
}

#[inline(always)]
fn float<S: Simd>(value: i32x16<S>) -> f32x16<S> {
    value.to_float()
}
