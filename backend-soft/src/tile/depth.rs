//! A tile's depth, and the walk over a triangle's blocks that tests against it.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};

use super::Tile;
use super::edges::{BLOCK, Edges, LaneOrder};
use crate::area::{Area, PIXEL, center, signed_area};
use crate::binning::Block;
use crate::target::{TILE_HEIGHT, TILE_WIDTH};

/// The blocks in a row of a tile, and in the whole of it.
pub(super) const COLUMNS: usize = (TILE_WIDTH / BLOCK) as usize;
pub(super) const BLOCKS: usize = COLUMNS * (TILE_HEIGHT / BLOCK) as usize;

/// A block's lanes go quad by quad, as the fragment shader wants them.
pub(super) const QUAD_ORDER: LaneOrder =
    [[0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3], [0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3]];

/// More than rounding can move a depth.
const SLACK: f32 = 1e-6;

#[repr(C, align(64))]
pub(crate) struct DepthTile {
    /// Outside the viewport depth is minus infinity, so the depth test is the scissor test too.
    pub(super) blocks: [[f32; 16]; BLOCKS],
    /// No depth in the tile is greater.
    farthest: f32,
}

/// What a triangle does with depth as it is walked.
#[derive(Clone, Copy)]
pub(super) struct DepthUse {
    pub test: bool,
    pub write: bool,
}

impl DepthTile {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self { blocks: [[1.0; 16]; BLOCKS], farthest: 1.0 })
    }

    #[inline(always)]
    pub(super) fn clear<S: Simd>(&mut self, simd: S, tile: &Tile) {
        self.farthest = 1.0;
        let Area { left, top, right, bottom } = tile.area;
        for (index, block) in self.blocks.iter_mut().enumerate() {
            let x =
                i32x16::simd_from(simd, QUAD_ORDER[0]) + (tile.whole.left + BLOCK * (index % COLUMNS) as i32);
            let y =
                i32x16::simd_from(simd, QUAD_ORDER[1]) + (tile.whole.top + BLOCK * (index / COLUMNS) as i32);
            let inside = x.simd_ge(left) & x.simd_lt(right) & y.simd_ge(top) & y.simd_lt(bottom);
            *block =
                inside.select(f32x16::splat(simd, 1.0), f32x16::splat(simd, f32::NEG_INFINITY)).to_array();
        }
    }

    /// Calls `visit` with each block that the triangle may cover, the lanes that pass, and their depth.
    /// Returns the area of the blocks visited, if there were any.
    #[inline(always)]
    pub(super) fn walk<S: Simd>(
        &mut self,
        simd: S,
        tile: &Tile,
        [a, b, c]: [Block; 3],
        usage: DepthUse,
        mut visit: impl FnMut(usize, mask32x16<S>, f32x16<S>),
    ) -> Option<Area> {
        let corners = [[a[0] as i32, a[1] as i32], [b[0] as i32, b[1] as i32], [c[0] as i32, c[1] as i32]];
        let bounds = Area::around(&corners).intersect(tile.area);
        let area = Area {
            left: bounds.left & -BLOCK,
            top: bounds.top & -BLOCK,
            right: (bounds.right + BLOCK - 1) & -BLOCK,
            bottom: (bounds.bottom + BLOCK - 1) & -BLOCK,
        };
        let mut row_edges = Edges::new(simd, &corners, area, &QUAD_ORDER)?;

        // Depth is a plane: its value at the area's first pixel, and its change per pixel across and down.
        let (mut start, mut across, mut down) = (f32::MIN, 0.0, 0.0);
        if usage.test {
            let [from, to_b, to_c] = corners;
            let offset = |to: [i32; 2]| ((to[0] - from[0]) as f32, (to[1] - from[1]) as f32);
            let ((bx, by), (cx, cy), (x, y)) =
                (offset(to_b), offset(to_c), offset([center(area.left), center(area.top)]));
            let (z, scale) = (f32::from_bits(a[2]), PIXEL as f32 / signed_area(from, to_b, to_c) as f32);
            let (bz, cz) = (f32::from_bits(b[2]) - z, f32::from_bits(c[2]) - z);
            (across, down) = ((bz * cy - cz * by) * scale, (cz * bx - bz * cx) * scale);
            start = z + (across * x + down * y) / PIXEL as f32;

            let (right, bottom) = (across * area.width() as f32, down * area.height() as f32);
            let (middle, reach) =
                (start + (right + bottom) / 2.0, (right.abs() + bottom.abs()) / 2.0 + SLACK);
            if middle - reach > self.farthest {
                return None;
            }
            if usage.write && row_edges.covers_all && bounds == tile.area {
                self.farthest = self.farthest.min(middle + reach);
            }
        }

        let columns = i32x16::simd_from(simd, QUAD_ORDER[0]).to_float::<f32x16<S>>();
        let mut rows = i32x16::simd_from(simd, QUAD_ORDER[1]).to_float::<f32x16<S>>();
        let first_column = ((area.left - tile.whole.left) / BLOCK) as usize;
        for row in (area.top - tile.whole.top) as usize / 4..(area.bottom - tile.whole.top) as usize / 4 {
            let (mut edges, mut columns, row_depth) = (row_edges, columns, rows * down + start);
            let first = row * COLUMNS + first_column;
            for index in (first..first + area.width() as usize / 4).map(|index| index % BLOCKS) {
                let (depth, stored) =
                    (columns * across + row_depth, f32x16::simd_from(simd, self.blocks[index]));
                let passed = edges.inside() & depth.simd_le(stored);
                if usage.write {
                    self.blocks[index] = passed.select(depth, stored).to_array();
                }
                visit(index, passed, depth);
                edges.step(0);
                columns += BLOCK as f32;
            }
            row_edges.step(1);
            rows += BLOCK as f32;
        }
        Some(area)
    }
}
