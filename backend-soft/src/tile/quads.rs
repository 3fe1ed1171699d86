//! The 2×2 quads that the fragment shader runs on, and how a block's coverage becomes them.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{u32x4, u32x16};

use super::lanes::{BLOCKS, COLUMNS};
use crate::target::{STRIDE, TILE_HEIGHT, TILE_WIDTH};

/// In the visibility buffer, a sample that no triangle has won.
pub(super) const NOBODY: u32 = u32::MAX;

/// 2×2 pixels of one triangle.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Quad {
    /// An index into the waiting triangles.
    pub triangle: u32,
    /// The column and row in the tile of its top left pixel.
    pub x: u8,
    pub y: u8,
    /// For each sample in turn, a bit for each pixel where it is drawn.
    pub mask: u16,
}

impl Quad {
    /// The index in a plane of its top left pixel.
    #[inline(always)]
    pub fn start(self) -> usize {
        usize::from(self.y) % TILE_HEIGHT as usize * STRIDE + usize::from(self.x) % TILE_WIDTH as usize
    }

    /// Its block's index, and its place among that block's quads.
    #[inline(always)]
    pub fn place(self) -> (usize, usize) {
        let (x, y) = (usize::from(self.x), usize::from(self.y));
        ((y / 4 * COLUMNS + x / 4) % BLOCKS, (y & 2) | (x >> 1 & 1))
    }

    /// x in the low byte, y in the next, and the mask above them.
    #[inline(always)]
    pub fn word(self) -> u32 {
        u32::from(self.x) | u32::from(self.y) << 8 | u32::from(self.mask) << 16
    }
}

/// Appends those quads of a block that have any of `lanes`, 16 to a sample, with no branch on which they are.
#[inline(always)]
pub(super) fn push_quads<const SAMPLES: usize>(
    quads: &mut Vec<Quad>,
    triangle: u32,
    block: usize,
    lanes: u64,
) {
    let (first, mut kept) = (quads.len(), 0);
    let (x, y) = (4 * (block % COLUMNS) as u8, 4 * (block / COLUMNS) as u8);
    quads.extend_from_slice(&[Quad::default(); 4]);
    let room = &mut quads[first..first + 4];
    for within in 0..4 {
        let mask = (0..SAMPLES)
            .map(|sample| ((lanes >> (16 * sample + 4 * within)) as u16 & 0xf) << (4 * sample))
            .sum();
        room[kept % 4] =
            Quad { triangle, x: x + 2 * (within as u8 % 2), y: y + 2 * (within as u8 / 2), mask };
        kept += usize::from(mask != 0);
    }
    quads.truncate(first + kept);
}

/// Writes a quad for each triangle that won a pixel in each quarter of a block, with no branch, and returns how
/// many there are. `room` holds at least 16.
#[inline(always)]
pub(super) fn split_block<S: Simd>(
    winners: u32x16<S>,
    [column, row]: [usize; 2],
    room: &mut [Quad],
) -> usize {
    let (simd, none) = (winners.simd, u32x16::splat(winners.simd, 0));
    let bits = u32x16::block_splat(u32x4::simd_from(simd, [1, 2, 4, 8]));
    // Each pixel finds the others of its quarter that the same triangle won. The first of them speaks for all.
    let mask = bits
        | winners
            .simd_eq(winners.slide_within_blocks::<1>(winners))
            .select(bits.slide_within_blocks::<1>(bits), none)
        | winners
            .simd_eq(winners.slide_within_blocks::<2>(winners))
            .select(bits.slide_within_blocks::<2>(bits), none)
        | winners
            .simd_eq(winners.slide_within_blocks::<3>(winners))
            .select(bits.slide_within_blocks::<3>(bits), none);
    let speaks = (mask & (bits - 1)).simd_eq(0) & winners.simd_ne(NOBODY);

    let quarters = u32x16::simd_from(
        simd,
        [0, 0, 0, 0, 2, 2, 2, 2, 0x200, 0x200, 0x200, 0x200, 0x202, 0x202, 0x202, 0x202],
    );
    let words = (mask << 16) | (quarters + (4 * column + ((4 * row) << 8)) as u32);
    let (low, high) = winners.compress(speaks).interleave(words.compress(speaks));
    room[..16].copy_from_slice(&bytemuck::cast::<_, [Quad; 16]>([*low, *high]));
    speaks.to_bitmask().count_ones() as usize
}
